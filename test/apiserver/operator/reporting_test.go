package operator_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/otelkeeper/otelkeeper/test/recorded"
	"github.com/otelkeeper/otelkeeper/test/testenv"
)

// The watcher of optional APIs is one of the manager's runnables, and has no logger but its context's.
func TestARunnableReachesTheLog(t *testing.T) {
	operator := env.RunOperator(t)
	crd := recorded.CRD("monitoring.coreos.com", "PodMonitor")
	env.Apply(t, "", crd)
	defer env.Kubectl(t, crd, "delete", "--filename=-")
	testenv.Eventually(t, func() error {
		if !strings.Contains(operator.Logs(), "The cluster's APIs changed") {
			return errors.New("the log does not tell of the new API")
		}
		return nil
	})
	noErrors(t, operator)
}

// The alerts fire on the states "reconciling" and "stalled". An unmanaged collector never gets a
// status, and must be in neither.
func TestAnUnmanagedCollectorFiresNoAlert(t *testing.T) {
	namespace := env.Namespace(t)
	env.Apply(t, namespace, validCollector+"  managementState: unmanaged\n")
	operator := env.RunOperator(t)
	here := `resource_namespace="` + namespace + `"`
	testenv.Eventually(t, func() error {
		all := operator.Metric(t, "otelkeeper_resource_state", here)
		unmanaged := operator.Metric(t, "otelkeeper_resource_state", here, `state="unmanaged"`, `reason="Unmanaged"`)
		if all != 1 || unmanaged != 1 {
			return fmt.Errorf("the collector has %v series, of which %v say unmanaged; want one that does", all, unmanaged)
		}
		return nil
	})
}
