// Package snapshot puts what a live OpenTelemetry Operator 0.158 left in a cluster into a test's.
// That operator itself does not run: a Deployment that sleeps stands for it, and its webhooks fail.
package snapshot

import (
	"regexp"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/test/testenv"
)

const (
	// Namespace holds the snapshot's resources.
	Namespace = "telemetry"
	// OperatorNamespace holds the operator.
	OperatorNamespace = "opentelemetry-operator-system"
	// Operator names the operator's Deployment, and its Helm release.
	Operator = "opentelemetry-operator"
)

// Chart returns the path of a chart that has the shape of that operator's.
func Chart() string { return testenv.Path("test/snapshot/testdata/chart") }

// Objects returns the users' resources, and then what was generated for them.
func Objects(t testing.TB) string {
	t.Helper()
	return testenv.ReadFile(t, testenv.Path("test/snapshot/testdata/objects.yaml"))
}

// InstallPlain applies the chart's objects as a plain manifest.
func InstallPlain(t testing.TB, env *testenv.Env, values ...string) {
	t.Helper()
	env.Apply(t, "", "{apiVersion: v1, kind: Namespace, metadata: {name: "+OperatorNamespace+"}}")
	rendered := env.Run(t, "", "helm", append([]string{"template", Operator, Chart(), "--namespace", OperatorNamespace}, values...)...)
	testenv.Must(t, rendered.Err())
	env.Kubectl(t, rendered.Stdout, "apply", "--filename=-")
}

// AddWebhooks adds the recorded webhook configurations, and the conversion webhook of the collector's CRD.
func AddWebhooks(t testing.TB, env *testenv.Env) {
	t.Helper()
	for _, object := range testenv.Objects(t, testenv.ReadFile(t, testenv.Path("test/snapshot/testdata/leftovers.yaml"))) {
		if object.GetKind() != "CustomResourceDefinition" {
			testenv.Must(t, env.Client.Create(t.Context(), object))
			continue
		}
		unstructured.RemoveNestedField(object.Object, "spec", "versions") // The recording has no schemas.
		patch, err := object.MarshalJSON()
		testenv.Must(t, err)
		testenv.Must(t, env.Client.Patch(t.Context(), object, client.RawPatch(client.Merge.Type(), patch)))
	}
}

// Replay creates those of the objects whose names begin with prefix, with their recorded field
// managers, owners and status, and returns them as stored.
func Replay(t testing.TB, env *testenv.Env, objects, prefix string) []*unstructured.Unstructured {
	t.Helper()
	env.Apply(t, "", "{apiVersion: v1, kind: Namespace, metadata: {name: "+Namespace+"}}")
	var stored []*unstructured.Unstructured
	var uids []string
	// An allocator is recorded last, and owns what comes before it.
	documents := regexp.MustCompile(`(?m)^---\n`).Split(objects, -1)
	for _, owners := range []bool{true, false} {
		for _, document := range documents {
			object := testenv.Objects(t, strings.NewReplacer(uids...).Replace(document))[0]
			isOwner := object.GroupVersionKind().Group == "opentelemetry.io"
			if isOwner != owners || !strings.HasPrefix(object.GetName(), prefix) || object.GetKind() == "ServiceMonitor" {
				continue
			}
			created := create(t, env, object)
			stored, uids = append(stored, created), append(uids, string(object.GetUID()), string(created.GetUID()))
		}
	}
	return stored
}

func create(t testing.TB, env *testenv.Env, recorded *unstructured.Unstructured) *unstructured.Unstructured {
	t.Helper()
	object := recorded.DeepCopy()
	object.SetUID("")
	object.SetResourceVersion("")
	object.SetManagedFields(nil)
	if address, _, _ := unstructured.NestedString(object.Object, "spec", "clusterIP"); address != "None" {
		unstructured.RemoveNestedField(object.Object, "spec", "clusterIP")
		unstructured.RemoveNestedField(object.Object, "spec", "clusterIPs")
	}
	testenv.Eventually(t, func() error { return env.Client.Create(t.Context(), object) }) // Its CRD may be new.
	if status, ok := recorded.Object["status"].(map[string]any); ok && recorded.GroupVersionKind().Group == "opentelemetry.io" {
		// Upstream reports a generation for a collector, and none for an allocator.
		if status["observedGeneration"] != nil {
			status["observedGeneration"] = object.GetGeneration()
		}
		object.Object["status"] = status
		testenv.Must(t, env.Client.Status().Update(t.Context(), object))
	}
	// A create makes its sender the manager of every field. An update that changes nothing else does not.
	testenv.Must(t, retry.RetryOnConflict(retry.DefaultRetry, func() error {
		testenv.Must(t, env.Get(t, object.GetNamespace(), object.GetName(), object))
		object.SetManagedFields(recorded.GetManagedFields())
		return env.Client.Update(t.Context(), object)
	}))
	return object
}
