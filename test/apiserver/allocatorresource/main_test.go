// Package allocatorresource_test covers the operator's side of the target allocator.
package allocatorresource_test

import (
	"fmt"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/otelkeeper/otelkeeper/api/v1alpha1"
	"github.com/otelkeeper/otelkeeper/test/testenv"
)

var (
	env      *testenv.Env
	operator *testenv.Operator
)

func TestMain(m *testing.M) {
	// The tests say where the API servers are.
	options := testenv.Options{APIServerFlags: map[string]string{"endpoint-reconciler-type": "none"}}
	testenv.Main(m, options, func(e *testenv.Env) (err error) {
		env = e
		operator, err = e.StartOperator()
		return err
	})
}

type fixture struct {
	t         *testing.T
	namespace string
}

func newFixture(t *testing.T) fixture {
	t.Parallel()
	return fixture{t, env.Namespace(t)}
}

// allocator applies the TargetAllocator "scrapers".
func (f fixture) allocator(labels, spec string) {
	env.Apply(f.t, f.namespace, fmt.Sprintf(
		"{apiVersion: opentelemetry.io/v1alpha1, kind: TargetAllocator, metadata: {name: scrapers, labels: {%s}}, spec: {%s}}", labels, spec))
}

const linked = "opentelemetry.io/target-allocator: scrapers"

// collector applies a collector with one job.
func (f fixture) collector(name, labels, job, spec string) {
	env.Apply(f.t, f.namespace, fmt.Sprintf(`
apiVersion: opentelemetry.io/v1beta1
kind: OpenTelemetryCollector
metadata: {name: %s, labels: {%s}}
spec:
  mode: statefulset
  config:
    receivers: {prometheus: {config: {scrape_configs: [{job_name: %s}]}}}
    exporters: {debug: {}}
    service: {pipelines: {metrics: {receivers: [prometheus], exporters: [debug]}}}
  %s`, name, labels, job, spec))
}

// awaitText waits until what read returns passes testenv.Contains.
func (f fixture) awaitText(read func() (string, error), parts ...string) {
	f.t.Helper()
	testenv.Eventually(f.t, func() error {
		text, err := read()
		if err != nil {
			return err
		}
		return testenv.Contains(text, parts...)
	})
}

func (f fixture) status() (string, error) {
	var ta v1alpha1.TargetAllocator
	err := env.Get(f.t, f.namespace, "scrapers", &ta)
	return fmt.Sprint(ta.Status), err
}

func (f fixture) file(configMap string) (string, error) {
	var object corev1.ConfigMap
	err := env.Get(f.t, f.namespace, configMap, &object)
	return fmt.Sprint(object.Data), err
}

func (f fixture) allocatorConfig() (string, error) { return f.file("scrapers-targetallocator") }

// collectorPods returns the volumes and the config of the pods of the collector "otel".
func (f fixture) collectorPods() (string, error) {
	var workload appsv1.StatefulSet
	if err := env.Get(f.t, f.namespace, "otel-collector", &workload); err != nil {
		return "", err
	}
	volumes := workload.Spec.Template.Spec.Volumes
	config, err := f.file(volumes[0].ConfigMap.Name)
	return fmt.Sprint(volumes, config), err
}

// poke brings forward the pass that the operator would make within its next period.
func (f fixture) poke(read func() (string, error)) func() (string, error) {
	pokes := 0
	return func() (string, error) {
		pokes++
		patch := fmt.Sprintf(`{"metadata":{"annotations":{"otelkeeper.dev/test-poke":"%d"}}}`, pokes)
		env.Kubectl(f.t, "", "patch", "-n", f.namespace, "targetallocator/scrapers", "--type=merge", "-p", patch)
		return read()
	}
}
