package recorded_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/internal/core/kube"
	"github.com/otelkeeper/otelkeeper/internal/core/objects"
	"github.com/otelkeeper/otelkeeper/test/recorded"
	"github.com/otelkeeper/otelkeeper/test/testenv"
)

var optionalKinds = map[string][]string{
	"monitoring.coreos.com":     {"ServiceMonitor", "PodMonitor"},
	"gateway.networking.k8s.io": {"HTTPRoute"},
	"cert-manager.io":           {"Issuer", "Certificate"},
	"route.openshift.io":        {"Route"},
}

// generatedKinds is all that the operator may make. Secrets are here to show that it makes none.
var generatedKinds = map[string][]string{
	"v1":                           {"ConfigMap", "Service", "ServiceAccount", "Secret"},
	"apps/v1":                      {"Deployment", "DaemonSet", "StatefulSet"},
	"autoscaling/v2":               {"HorizontalPodAutoscaler"},
	"policy/v1":                    {"PodDisruptionBudget"},
	"networking.k8s.io/v1":         {"Ingress", "NetworkPolicy"},
	"rbac.authorization.k8s.io/v1": {"ClusterRole", "ClusterRoleBinding"},
	"opentelemetry.io/v1alpha1":    {kube.KindAllocator},
	"monitoring.coreos.com/v1":     {"ServiceMonitor", "PodMonitor"},
	"gateway.networking.k8s.io/v1": {"HTTPRoute"},
	"cert-manager.io/v1":           {"Issuer", "Certificate"},
	"route.openshift.io/v1":        {"Route"},
}

// needsMinor lists the cases whose input uses a field that older clusters lack.
var needsMinor = map[string]int{"pod-fields": 33, "service-fields": 31, "all-fields": 31, "statefulset-storage": 27}

const surroundings = `
apiVersion: v1
kind: Namespace
metadata: {name: rejected}
---
apiVersion: v1
kind: Namespace
metadata: {name: scratch}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: kubernetes, namespace: default}
addressType: IPv4
endpoints: [{addresses: [10.244.0.1]}]
ports: [{name: https, port: 6443}]
`

func TestRecordings(t *testing.T) {
	env := testenv.New(t, testenv.Options{
		APIServerFlags: map[string]string{"endpoint-reconciler-type": "none", "service-cluster-ip-range": "10.96.0.0/16"},
		ChartValues:    []string{"autoRBACNamespaces={*}"},
	})
	env.Apply(t, "", surroundings)
	for group, kinds := range optionalKinds {
		for _, kind := range kinds {
			env.Apply(t, "", recorded.CRD(group, kind))
		}
	}
	env.Kubectl(t, "", "wait", "--for=condition=Established", "--timeout=2m", "crd", "--all")
	admitted := createRejected(t, env)
	operator := env.RunOperator(t, "--auto-rbac-namespaces=*")

	// All are created first, so that the operator works on while one case is compared.
	all := slices.Concat(recorded.Cases(t, "collector"), recorded.Cases(t, "allocator"), recorded.Cases(t, "bridge"))
	var cases []recorded.Case
	for _, c := range all {
		if env.Minor >= needsMinor[c.Name] {
			c.Upstream = asStoredHere(t, env, c.Upstream)
			cases = append(cases, c)
			create(t, env, c)
		}
	}
	met, generations := map[string]bool{}, map[string]map[string]int64{}
	for _, c := range cases {
		t.Run("as written/"+c.Namespace, func(t *testing.T) {
			generations[c.Namespace] = awaitMatch(t, env, c, met)
			storeAsUpstream(t, env, c)
		})
	}
	for _, c := range cases {
		written, matched := generations[c.Namespace]
		if !matched {
			continue
		}
		t.Run("as upstream stored it/"+c.Namespace, func(t *testing.T) {
			c.Input = c.Stored
			if stored := awaitMatch(t, env, c, met); !maps.Equal(written, stored) {
				t.Errorf("upstream's defaults changed a workload: generations %v, then %v", written, stored)
			}
		})
	}
	t.Run("rejected with the operator down", func(t *testing.T) { checkStalled(t, env, admitted) })
	t.Run("rejected with the operator up", func(t *testing.T) { checkRefused(t, env) })

	for _, difference := range recorded.Differences {
		if !met[difference.Name] && len(generations) == len(all) {
			t.Errorf("no recording shows the difference %q", difference.Name)
		}
	}
	if errors := operator.Errors(); len(errors) > 0 {
		t.Errorf("the operator logged errors:\n%s", strings.Join(errors, "\n"))
	}
}

func create(t *testing.T, env *testenv.Env, c recorded.Case) {
	env.Apply(t, "", "{apiVersion: v1, kind: Namespace, metadata: {name: "+c.Namespace+"}}")
	for _, input := range c.Input {
		testenv.Must(t, env.Client.Create(t.Context(), input.DeepCopy(), client.FieldValidation("Strict")))
	}
}

// asStoredHere passes recorded objects through an API server of another version, which has other
// defaults and may reorder an autoscaler's metrics.
func asStoredHere(t *testing.T, env *testenv.Env, objects []*unstructured.Unstructured) []*unstructured.Unstructured {
	for _, object := range objects {
		if env.Minor != recorded.Minor && (object.GetAPIVersion() == "apps/v1" || object.GetKind() == "HorizontalPodAutoscaler") {
			trial := object.DeepCopy()
			trial.SetNamespace("scratch")
			trial.SetOwnerReferences(nil)
			testenv.Must(t, env.Client.Create(t.Context(), trial, client.DryRunAll))
			object.Object["spec"] = trial.Object["spec"]
		}
	}
	return objects
}

// storeAsUpstream gives the resources the specs that upstream's webhooks left.
func storeAsUpstream(t *testing.T, env *testenv.Env, c recorded.Case) {
	for _, stored := range c.Stored {
		testenv.Eventually(t, func() error {
			live := stored.DeepCopy()
			testenv.Must(t, env.Get(t, c.Namespace, stored.GetName(), live))
			live.Object["spec"] = stored.Object["spec"]
			return env.Client.Update(t.Context(), live, client.FieldValidation("Strict"))
		})
	}
}

// awaitMatch returns the generations of the workloads.
func awaitMatch(t *testing.T, env *testenv.Env, c recorded.Case, met map[string]bool) map[string]int64 {
	generations := map[string]int64{}
	testenv.Eventually(t, func() error {
		if err := observed(t, env, c.Input); err != nil {
			return err
		}
		live := generated(t, env, c.Namespace)
		diff, differences := c.Diff(live, env.Minor)
		if diff != "" {
			return fmt.Errorf("(-recorded +ours)\n%s", diff)
		}
		for _, name := range differences {
			met[name] = true
		}
		for _, object := range live {
			if object.GetAPIVersion() == "apps/v1" {
				generations[object.GetKind()+"/"+object.GetName()] = object.GetGeneration()
			}
		}
		return nil
	})
	return generations
}

// observed returns nil once the operator has acted on the managed ones of resources.
func observed(t *testing.T, env *testenv.Env, resources []*unstructured.Unstructured) error {
	for _, resource := range resources {
		live := resource.DeepCopy()
		testenv.Must(t, env.Get(t, resource.GetNamespace(), resource.GetName(), live))
		state, _, _ := unstructured.NestedString(live.Object, "spec", "managementState")
		seen, _, _ := unstructured.NestedInt64(live.Object, "status", "observedGeneration")
		if message := stalled(live); message != "" {
			return fmt.Errorf("%s is stalled: %s", live.GetKind(), message)
		} else if state != "unmanaged" && seen != live.GetGeneration() {
			return fmt.Errorf("%s has no status for generation %d", live.GetKind(), live.GetGeneration())
		}
	}
	return nil
}

func generated(t *testing.T, env *testenv.Env, namespace string) []*unstructured.Unstructured {
	var found []*unstructured.Unstructured
	for version, kinds := range generatedKinds {
		for _, kind := range kinds {
			var list unstructured.UnstructuredList
			list.SetGroupVersionKind(schema.FromAPIVersionAndKind(version, kind+"List"))
			testenv.Must(t, env.Client.List(t.Context(), &list, client.InNamespace(namespace), client.MatchingLabels{objects.LabelManagedBy: objects.ManagedBy}))
			for _, object := range list.Items {
				if object.GetNamespace() != "" || strings.HasPrefix(object.GetLabels()[objects.LabelInstance], namespace+".") {
					found = append(found, &object)
				}
			}
		}
	}
	return found
}

// stalled returns the message of a resource's Stalled condition.
func stalled(resource *unstructured.Unstructured) string {
	conditions, _, _ := unstructured.NestedSlice(resource.Object, "status", "conditions")
	for _, item := range conditions {
		if condition, ok := item.(map[string]any); ok && condition["type"] == "Stalled" && condition["status"] == "True" {
			return fmt.Sprint(condition["message"])
		}
	}
	return ""
}
