// Package collector_test runs the operator against a real API server and the real workload
// controllers. There is no node: a fake kubelet writes the pods' statuses.
package collector_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/cli-utils/pkg/kstatus/status"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/otelkeeper/otelkeeper/api/v1beta1"
	"github.com/otelkeeper/otelkeeper/internal/core/kube"
	"github.com/otelkeeper/otelkeeper/test/testenv"
)

const (
	// granted are the namespaces with automatic RBAC.
	granted = "rbac,rbac-x,x,rights"
	flags   = "--auto-rbac-namespaces=" + granted

	// quiet is how long the operator is watched for a write that it must not make. It acts on a
	// child's change after one second.
	quiet = 2500 * time.Millisecond
)

var (
	env      *testenv.Env
	operator *testenv.Operator
)

func TestMain(m *testing.M) {
	testenv.Main(m, testenv.Options{
		Controllers: []string{"deployment", "replicaset", "statefulset", "garbagecollector", "namespace"},
		ChartValues: []string{"autoRBACNamespaces={" + granted + "}"},
	}, func(e *testenv.Env) (err error) {
		env = e
		operator, err = e.StartOperator(flags)
		return err
	})
}

// fixture is a collector named otel in a namespace of its own.
type fixture struct {
	*testing.T
	namespace, name string
}

// newFixture fails the test if the operator logs an error about its namespace.
func newFixture(t *testing.T) fixture {
	t.Helper()
	return fixtureIn(t, env.Namespace(t), "otel")
}

func fixtureIn(t *testing.T, namespace, name string) fixture {
	t.Helper()
	env.Apply(t, "", "{apiVersion: v1, kind: Namespace, metadata: {name: "+namespace+"}}")
	t.Cleanup(func() {
		for _, line := range operator.Errors() {
			if strings.Contains(line, `"`+namespace+`"`) || !strings.Contains(line, `"namespace"`) {
				t.Errorf("the operator logged %s", line)
			}
		}
	})
	return fixture{t, namespace, name}
}

const baseSpec = `
config:
  receivers: {otlp: {protocols: {grpc: {}}}}
  exporters: {debug: {}}
  service: {pipelines: {traces: {receivers: [otlp], exporters: [debug]}}}
`

// manifest returns the collector with the members of spec over those of baseSpec.
func (f fixture) manifest(spec string) string {
	f.Helper()
	members := map[string]any{}
	for _, text := range []string{baseSpec, spec} {
		var more map[string]any
		testenv.Must(f, yaml.Unmarshal([]byte(text), &more))
		for key, value := range more {
			members[key] = value
		}
	}
	text, err := yaml.Marshal(map[string]any{
		"apiVersion": "opentelemetry.io/v1beta1", "kind": kube.KindCollector,
		"metadata": map[string]string{"name": f.name, "namespace": f.namespace}, "spec": members,
	})
	testenv.Must(f, err)
	return string(text)
}

// apply applies the collector, and waits until its status is about that spec.
func (f fixture) apply(spec string) *v1beta1.OpenTelemetryCollector {
	f.Helper()
	env.Apply(f, f.namespace, f.manifest(spec))
	return f.awaitReason("", "")
}

// awaitReason waits for a current status whose Ready condition has a reason and mentions a text.
func (f fixture) awaitReason(reason, mention string) *v1beta1.OpenTelemetryCollector {
	f.Helper()
	return awaitObject(f, f.name, func(col *v1beta1.OpenTelemetryCollector) error {
		ready := meta.FindStatusCondition(col.Status.Conditions, v1beta1.ConditionReady)
		if ready == nil || col.Status.ObservedGeneration != col.Generation ||
			reason != "" && ready.Reason != reason || !strings.Contains(ready.Message, mention) {
			return fmt.Errorf("want reason %q and %q at generation %d, got %+v", reason, mention, col.Generation, col.Status)
		}
		return nil
	})
}

// awaitObject waits until an object exists and passes check, which may be nil.
func awaitObject[T any, P interface {
	*T
	client.Object
}](f fixture, name string, check func(P) error) P {
	f.Helper()
	var object P
	testenv.Eventually(f, func() error {
		object = new(T)
		if err := env.Get(f, f.namespace, name, object); err != nil || check == nil {
			return err
		}
		return check(object)
	})
	return object
}

func (f fixture) deployment(check func(*appsv1.Deployment) error) *appsv1.Deployment {
	f.Helper()
	return awaitObject(f, f.name+"-collector", check)
}

func (f fixture) awaitGone(name string, into client.Object) {
	f.Helper()
	testenv.Eventually(f, func() error {
		if err := env.Get(f, f.namespace, name, into); !apierrors.IsNotFound(err) {
			return errors.Join(fmt.Errorf("%T %s is still there", into, name), err)
		}
		return nil
	})
}

func (f fixture) kubectl(args ...string) string {
	f.Helper()
	return env.Kubectl(f, "", append([]string{"--namespace", f.namespace}, args...)...)
}

// patch merges YAML into an object, as someone other than the operator.
func (f fixture) patch(object client.Object, text string) {
	f.Helper()
	patch, err := yaml.YAMLToJSON([]byte(text))
	testenv.Must(f, err)
	testenv.Must(f, env.Client.Patch(f.Context(), object, client.RawPatch(types.MergePatchType, patch), client.FieldOwner("neighbour")))
}

func (f fixture) writes(since time.Time) []testenv.Request {
	f.Helper()
	return env.Writes(f, testenv.Filter{Since: since, User: testenv.OperatorUser, Namespace: f.namespace})
}

// expectNoChildWrites watches the operator for a while. Status may still follow the pods.
func (f fixture) expectNoChildWrites(since time.Time) {
	f.Helper()
	testenv.Consistently(f, quiet, func() error {
		for _, write := range f.writes(since) {
			if write.Resource != "opentelemetrycollectors/status" {
				return fmt.Errorf("the operator wrote: %s", write)
			}
		}
		return nil
	})
}

// startPods plays the kubelet once. Between calls new pods stay pending, so a test can look at a
// rollout that is half done.
func (f fixture) startPods() {
	f.Helper()
	kubelet := testenv.Kubelet{Env: env, Namespace: f.namespace, ReadyFor: time.Minute}
	testenv.Must(f, kubelet.StartPods(f.Context()))
}

// run plays the kubelet until the Ready condition has a reason.
func (f fixture) run(reason string) *v1beta1.OpenTelemetryCollector {
	f.Helper()
	return awaitObject(f, f.name, func(col *v1beta1.OpenTelemetryCollector) error {
		f.startPods()
		ready := meta.FindStatusCondition(col.Status.Conditions, v1beta1.ConditionReady)
		if ready == nil || ready.Reason != reason || col.Status.ObservedGeneration != col.Generation {
			return fmt.Errorf("want reason %s, got %+v", reason, col.Status)
		}
		return nil
	})
}

// expectKstatus checks what Flux and other users of kstatus make of a collector.
func (f fixture) expectKstatus(col *v1beta1.OpenTelemetryCollector, want status.Status) {
	f.Helper()
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(col)
	testenv.Must(f, err)
	got, err := status.Compute(&unstructured.Unstructured{Object: content})
	testenv.Must(f, err)
	if got.Status != want {
		f.Errorf("kstatus says %s (%s), want %s", got.Status, got.Message, want)
	}
}

func imageIs(want string) func(*appsv1.Deployment) error {
	return func(d *appsv1.Deployment) error {
		return testenv.Equal("the image", d.Spec.Template.Spec.Containers[0].Image, want)
	}
}

func replicasAre(want int32) func(*appsv1.Deployment) error {
	return func(d *appsv1.Deployment) error { return testenv.Equal("replicas", *d.Spec.Replicas, want) }
}

func portsAre(want string) func(*corev1.Service) error {
	return func(s *corev1.Service) error {
		var ports []string
		for _, port := range s.Spec.Ports {
			ports = append(ports, fmt.Sprintf("%s=%d", port.Name, port.Port))
		}
		return testenv.Equal("the list of ports", strings.Join(ports, " "), want)
	}
}
