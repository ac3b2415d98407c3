package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/otelkeeper/otelkeeper/api/v1beta1"
	"github.com/otelkeeper/otelkeeper/internal/core/images"
	"github.com/otelkeeper/otelkeeper/test/testenv"
)

const (
	misspeltSetting = "spec: {config: {exporters: {debug: {verbositty: basic}}}}"
	correctSetting  = "spec: {config: {exporters: {debug: {verbositty: null, sampling_initial: 3}}}}"
)

// editedCollector is a collector named otel that a test changes step by step.
type editedCollector struct {
	testing.TB
	namespace string
}

// newEditedCollector returns once the collector serves. members are more lines of its spec.
func newEditedCollector(t testing.TB, members string) editedCollector {
	t.Helper()
	c := editedCollector{t, newNamespace(t)}
	waitReady(t, env.Apply(t, c.namespace, `
apiVersion: opentelemetry.io/v1beta1
kind: OpenTelemetryCollector
metadata: {name: otel}
spec:
  config:
    receivers: {otlp: {protocols: {grpc: {}, http: {}}}}
    exporters: {debug: {verbosity: basic}}
    service: {pipelines: {traces: {receivers: [otlp], exporters: [debug]}}}
  `+members)...)
	return c
}

func (c editedCollector) edit(patch string) {
	c.Helper()
	body, err := yaml.YAMLToJSON([]byte(patch))
	testenv.Must(c, err)
	col := &v1beta1.OpenTelemetryCollector{}
	col.Namespace, col.Name = c.namespace, "otel"
	testenv.Must(c, env.Client.Patch(c.Context(), col, client.RawPatch(types.MergePatchType, body)))
}

// awaitReason waits until the current spec's Ready condition has a reason and mentions a text.
func (c editedCollector) awaitReason(reason, mention string) {
	c.Helper()
	start := time.Now()
	testenv.Eventually(c, func() error {
		var col v1beta1.OpenTelemetryCollector
		testenv.Must(c, env.Get(c, c.namespace, "otel", &col))
		ready := meta.FindStatusCondition(col.Status.Conditions, v1beta1.ConditionReady)
		if ready == nil || ready.ObservedGeneration != col.Generation || ready.Reason != reason || !strings.Contains(ready.Message, mention) {
			return fmt.Errorf("want %s with %q, got %+v", reason, mention, ready)
		}
		c.Logf("%s after %s: %s", reason, time.Since(start).Round(time.Second), ready.Message)
		return nil
	})
}

func (c editedCollector) pods() []corev1.Pod {
	c.Helper()
	return listPods(c, c.namespace, collectorPods(c.namespace, "otel"))
}

// awaitPods waits until there are as many pods as before, all serving, of which kept are the same.
func (c editedCollector) awaitPods(before []corev1.Pod, kept int) {
	c.Helper()
	testenv.Eventually(c, func() error {
		pods, same := c.pods(), 0
		for _, pod := range pods {
			if !podServes(pod) {
				return fmt.Errorf("pod %s does not serve", pod.Name)
			}
			if slices.ContainsFunc(before, func(old corev1.Pod) bool { return old.UID == pod.UID }) {
				same++
			}
		}
		if len(pods) != len(before) || same != kept {
			return fmt.Errorf("%d pods, %d of them old; want %d and %d", len(pods), same, len(before), kept)
		}
		return nil
	})
}

// replace makes an edit, and waits until it has replaced every pod.
func (c editedCollector) replace(patch string) {
	c.Helper()
	before := c.pods()
	c.edit(patch)
	c.awaitPods(before, 0)
	c.awaitReason("Serving", "")
}

func TestCollectorChangesFailNoExport(t *testing.T) {
	t.Parallel()
	c := newEditedCollector(t, "")
	tagImage(t, images.Defaults().Collector, "localhost/another-collector:2")
	streamExports(t, c.namespace, "otel-collector")
	c.replace("spec: {image: 'localhost/another-collector:2'}")
	c.replace("spec: {config: {exporters: {debug: {verbosity: normal}}}}")
	c.replace("metadata: {labels: {team: shop, app.kubernetes.io/name: renamed}}")
}

func TestCollectorBadChangesFailNoExport(t *testing.T) {
	t.Parallel()
	c := newEditedCollector(t, "")
	streamExports(t, c.namespace, "otel-collector")
	serving := c.pods()
	for _, bad := range []struct{ patch, reason, mention string }{
		{misspeltSetting, "RolledBack", "verbositty"},
		{"spec: {config: {exporters: {debug: {verbositty: null}, nosuch: {}}}}", "RolledBack", `unknown type: "nosuch"`},
		{"spec: {config: {exporters: {nosuch: null}}, image: 'localhost/absent:1', imagePullPolicy: Never}", "RolledBack", "localhost/absent:1"},
		{"spec: {image: null, imagePullPolicy: null, nodeSelector: {absent: label}}", "Unschedulable", "node affinity/selector"},
	} {
		c.edit(bad.patch)
		c.awaitReason(bad.reason, bad.mention)
		if !slices.ContainsFunc(c.pods(), func(pod corev1.Pod) bool { return pod.UID == serving[0].UID && podServes(pod) }) {
			t.Fatalf("the serving pod was lost to %s", bad.patch)
		}
	}
	c.edit("spec: {nodeSelector: null, config: {exporters: {debug: {verbosity: normal}}}}")
	c.awaitPods(serving, 0)
	c.awaitReason("Serving", "")
}

func TestCollectorBadChangeCostsOnePod(t *testing.T) {
	t.Parallel()
	for name, members := range map[string]string{
		"DaemonSet":   "mode: daemonset",
		"StatefulSet": "mode: statefulset\n  replicas: 2\n  podManagementPolicy: OrderedReady",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := newEditedCollector(t, members)
			before := c.pods()
			c.edit(misspeltSetting)
			c.awaitReason("RolledBack", "verbositty")
			c.awaitPods(before, len(before)-1)
			c.replace(correctSetting)
		})
	}
}

func TestCollectorBadChangeIsRolledBackByTheNextOperator(t *testing.T) {
	c := newEditedCollector(t, "")
	streamExports(t, c.namespace, "otel-collector")
	serving := c.pods()
	// The missing Secret keeps the new pod from starting, and so from failing, until the operator is gone.
	c.edit("spec: {volumes: [{name: gate, secret: {secretName: gate}}], volumeMounts: [{name: gate, mountPath: /gate}], args: {no-such-flag: x}}")
	c.awaitReason("Progressing", "")
	stopOperator(t)
	env.Kubectl(t, "", "create", "secret", "generic", "gate", "-n", c.namespace)
	startOperator(t)
	c.awaitReason("RolledBack", "no-such-flag")
	c.awaitPods(serving, 1)
}

func TestCollectorImmutableFieldsChangeOnePodAtATime(t *testing.T) {
	t.Parallel()
	c := newEditedCollector(t, "mode: statefulset\n  replicas: 2")
	for i := range 2 {
		env.Apply(t, "", fmt.Sprintf(`
apiVersion: v1
kind: PersistentVolume
metadata: {name: %[1]s-%[2]d}
spec:
  capacity: {storage: 1Mi}
  accessModes: [ReadWriteOnce]
  claimRef: {namespace: %[1]s, name: data-otel-collector-%[2]d}
  hostPath: {path: %[3]q}`, c.namespace, i, t.TempDir()))
	}
	streamExports(t, c.namespace, "otel-collector")

	before := c.pods()
	c.edit("spec: {podManagementPolicy: OrderedReady}")
	c.awaitReason("Serving", "")
	c.awaitPods(before, 2)

	c.replace(`spec: {podManagementPolicy: null, serviceName: other, volumeClaimTemplates: [
  {metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Mi}}}}]}`)
	for _, pod := range c.pods() {
		if pod.Spec.Subdomain != "other" || !strings.Contains(pod.Spec.String(), "data-"+pod.Name) {
			t.Errorf("pod %s lacks the new service name or its claim", pod.Name)
		}
	}
}

func TestCollectorWithAnOldConfigReceivesSpans(t *testing.T) {
	t.Parallel()
	namespace := newNamespace(t)
	env.Kubectl(t, `
apiVersion: opentelemetry.io/v1alpha1
kind: OpenTelemetryCollector
metadata: {name: otel}
spec:
  config: |
    receivers:
      otlp:
        protocols:
          grpc:
          http:
    processors:
    exporters:
      logging:
        loglevel: debug
    extensions:
      memory_ballast:
        size_mib: 16
    service:
      extensions: [memory_ballast]
      telemetry:
        metrics:
          address: 0.0.0.0:8888
      pipelines:
        traces:
          receivers: [otlp]
          exporters: [logging]
`, "apply", "-n", namespace, "-f", "-")
	editedCollector{t, namespace}.awaitReason("Serving", "")
	streamExports(t, namespace, "otel-collector")
	waitSpan(t, namespace, collectorPods(namespace, "otel"), map[string]string{"service.name": "steady"})
	if listed := env.Kubectl(t, "", "get", "otelcol", "otel", "-n", namespace, "-o", "jsonpath={.status.migrations}"); !strings.Contains(listed, "logging") {
		t.Errorf("status.migrations does not name the logging exporter: %s", listed)
	}
}
