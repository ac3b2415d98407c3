package objects_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"regexp"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"pgregory.net/rapid"

	"github.com/otelkeeper/otelkeeper/api/v1alpha1"
	"github.com/otelkeeper/otelkeeper/api/v1beta1"
	"github.com/otelkeeper/otelkeeper/internal/core/kube"
	"github.com/otelkeeper/otelkeeper/internal/core/objects"
	"github.com/otelkeeper/otelkeeper/internal/core/objects/allocator"
	"github.com/otelkeeper/otelkeeper/internal/core/objects/collector"
	"github.com/otelkeeper/otelkeeper/test/testenv"
)

// revision is all that an edit, or a new setting of the operator, may change.
type revision struct {
	meta     metav1.ObjectMeta
	spec     v1beta1.CommonSpec
	port     int
	settings objects.Settings
}

func drawRevision(t *rapid.T, name, namespace string) revision {
	keys := rapid.SampledFrom([]string{
		objects.LabelName, objects.LabelVersion, objects.LabelInstance, objects.LabelComponent, objects.LabelPartOf, objects.LabelManagedBy,
		"operator.opentelemetry.io/collector-service-type", "team",
	})
	entries := rapid.MapOf(keys, rapid.StringMatching(`[a-c]{1,2}`))
	r := revision{settings: objects.DefaultSettings(), port: rapid.IntRange(4000, 4003).Draw(t, "port")}
	r.meta = metav1.ObjectMeta{Name: name, Namespace: namespace, Labels: entries.Draw(t, "labels"), Annotations: entries.Draw(t, "annotations")}
	r.spec.Image = rapid.StringMatching(`((host(:5000)?/)?otelcol(:0\.15[0-8]\.0)?)?`).Draw(t, "image")
	r.spec.PodAnnotations = entries.Draw(t, "podAnnotations")
	r.spec.NetworkPolicy.Enabled = new(true)
	r.spec.Observability.Metrics = v1beta1.Metrics{EnableMetrics: true, ExtraLabels: entries.Draw(t, "extraLabels")}
	r.settings.LabelsFilter = []*regexp.Regexp{regexp.MustCompile(rapid.SampledFrom([]string{"^$", "kubernetes.io", ".*"}).Draw(t, "filter"))}
	return r
}

var everyAPI = objects.Cluster{Minor: 34, ServiceMonitors: true}

func (r revision) collector(mode v1beta1.Mode) objects.Plan {
	config := fmt.Sprintf(`{"receivers":{"zipkin":{"endpoint":":%d"}},"exporters":{"prometheus":{"endpoint":":8889"}},
		"service":{"pipelines":{"metrics":{"receivers":["zipkin"],"exporters":["prometheus"]}}}}`, r.port)
	spec := v1beta1.CollectorSpec{CommonSpec: r.spec, Mode: mode, Config: v1beta1.RawJSON{Raw: json.RawMessage(config)}}
	return collector.Build(&v1beta1.OpenTelemetryCollector{ObjectMeta: r.meta, Spec: spec}, collector.Facts{Settings: r.settings, Cluster: everyAPI})
}

func (r revision) allocator(selectedName string) objects.Plan {
	ta := &v1alpha1.TargetAllocator{ObjectMeta: r.meta, Spec: v1alpha1.TargetAllocatorSpec{CommonSpec: r.spec}}
	return allocator.Build(ta, allocator.Facts{Settings: r.settings, Cluster: everyAPI, SelectedName: selectedName})
}

func TestSelectorsMatchOldAndNewPodsAfterAnyEdit(t *testing.T) {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		testenv.Must(t, flag.Set("rapid.seed", "1"))
	}
	rapid.Check(t, func(t *rapid.T) {
		name, namespace := rapid.StringMatching(`[a-z]([a-z.]{0,39}[a-z])?`).Draw(t, "name"), rapid.StringMatching(`[a-z]{1,63}`).Draw(t, "namespace")
		before, after := drawRevision(t, name, namespace), drawRevision(t, name, namespace)
		for _, mode := range []v1beta1.Mode{v1beta1.ModeDeployment, v1beta1.ModeDaemonSet, v1beta1.ModeStatefulSet} {
			checkSelectors(t, before.collector(mode), after.collector(mode))
		}
		first := before.allocator("")
		checkSelectors(t, first, after.allocator(templateOf(first).Labels[objects.LabelName]))
	})
}

func checkSelectors(t *rapid.T, plans ...objects.Plan) {
	for _, plan := range plans {
		if len(plan.Errors) > 0 {
			t.Fatal(plan.Err())
		}
	}
	for _, plan := range plans {
		for _, object := range plan.Objects {
			for _, other := range plans {
				if selector, selects := podSelector(object); selects && !matches(selector, templateOf(other).Labels) {
					t.Fatalf("%s selects %v, and so misses pods with %v", keyOf(object), selector, templateOf(other).Labels)
				}
				if monitor, ok := object.(*unstructured.Unstructured); ok && monitoredServices(monitor, other) != 1 {
					t.Fatalf("%s selects %d Services", keyOf(object), monitoredServices(monitor, other))
				}
			}
		}
	}
}

func podSelector(object kube.Object) (map[string]string, bool) {
	switch o := object.(type) {
	case *corev1.Service:
		return o.Spec.Selector, true
	case *appsv1.Deployment:
		return o.Spec.Selector.MatchLabels, true
	case *appsv1.DaemonSet:
		return o.Spec.Selector.MatchLabels, true
	case *appsv1.StatefulSet:
		return o.Spec.Selector.MatchLabels, true
	case *policyv1.PodDisruptionBudget:
		return o.Spec.Selector.MatchLabels, true
	case *networkingv1.NetworkPolicy:
		return o.Spec.PodSelector.MatchLabels, true
	}
	return nil, false
}

func monitoredServices(monitor *unstructured.Unstructured, plan objects.Plan) (count int) {
	selector, _, _ := unstructured.NestedStringMap(monitor.Object, "spec", "selector", "matchLabels")
	for _, object := range plan.Objects {
		if service, ok := object.(*corev1.Service); ok && matches(selector, service.Labels) {
			count++
		}
	}
	return count
}

// matches is false for a selector that does not tell one resource from another.
func matches(selector, set map[string]string) bool {
	return selector[objects.LabelInstance] != "" && labels.SelectorFromValidatedSet(selector).Matches(labels.Set(set))
}
