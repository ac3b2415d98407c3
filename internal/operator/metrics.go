package operator

import (
	"context"
	"errors"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/otelkeeper/otelkeeper/api/v1alpha1"
	"github.com/otelkeeper/otelkeeper/api/v1beta1"
	"github.com/otelkeeper/otelkeeper/internal/core/version"
)

// scrapeTimeout bounds the wait for a cache that is still filling.
const scrapeTimeout = 2 * time.Second

func setupMetrics(_ context.Context, e *env) error {
	info := prometheus.NewGauge(prometheus.GaugeOpts{
		Name: "otelkeeper_build_info", Help: "Always 1.", ConstLabels: prometheus.Labels{"version": version.Version},
	})
	info.Set(1)
	if e.settings.Metrics.Components {
		if err := metrics.Registry.Register(newComponentMetrics(e.manager.GetCache())); err != nil {
			return err
		}
	}
	return errors.Join(metrics.Registry.Register(info), metrics.Registry.Register(newResourceMetrics(e.manager.GetCache())))
}

// resourceMetrics reads the stored resources at each scrape, so every replica gives the same answer
// and none can drift.
type resourceMetrics struct {
	cache client.Reader
	state *prometheus.Desc
}

func newResourceMetrics(cache client.Reader) resourceMetrics {
	return resourceMetrics{cache: cache, state: prometheus.NewDesc("otelkeeper_resource_state",
		"1 for each resource, with its state (ready, reconciling or stalled) and the reason of its Ready condition.",
		[]string{"kind", "resource_namespace", "name", "state", "reason"}, nil)}
}

func (m resourceMetrics) Describe(out chan<- *prometheus.Desc) { out <- m.state }

func (m resourceMetrics) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), scrapeTimeout)
	defer cancel()
	for _, list := range []client.ObjectList{
		&v1beta1.OpenTelemetryCollectorList{}, &v1alpha1.InstrumentationList{}, &v1alpha1.TargetAllocatorList{}, &v1alpha1.OpAMPBridgeList{},
	} {
		if m.cache.List(ctx, list, client.UnsafeDisableDeepCopy) != nil {
			return // The cache is still filling, and the other metrics are worth having meanwhile.
		}
		_ = meta.EachListItem(list, func(item runtime.Object) error { // It fails only for what is not a list.
			kind, object, status := statusOf(item)
			state, reason := stateOf(object, status)
			out <- prometheus.MustNewConstMetric(m.state, prometheus.GaugeValue, 1, kind, object.Namespace, object.Name, state, reason)
			return nil
		})
	}
}

func statusOf(item runtime.Object) (kind string, object *metav1.ObjectMeta, status v1beta1.Status) {
	switch o := item.(type) {
	case *v1beta1.OpenTelemetryCollector:
		return "OpenTelemetryCollector", &o.ObjectMeta, o.Status.Status
	case *v1alpha1.Instrumentation:
		return "Instrumentation", &o.ObjectMeta, o.Status.Status
	case *v1alpha1.TargetAllocator:
		return "TargetAllocator", &o.ObjectMeta, o.Status.Status
	default:
		bridge := o.(*v1alpha1.OpAMPBridge)
		return "OpAMPBridge", &bridge.ObjectMeta, bridge.Status.Status
	}
}

func stateOf(object *metav1.ObjectMeta, status v1beta1.Status) (state, reason string) {
	ready := meta.FindStatusCondition(status.Conditions, v1beta1.ConditionReady)
	switch {
	case ready == nil || status.ObservedGeneration != object.Generation:
		return "reconciling", "NotObserved"
	case meta.IsStatusConditionTrue(status.Conditions, v1beta1.ConditionStalled):
		return "stalled", ready.Reason
	case ready.Status == metav1.ConditionTrue:
		return "ready", ready.Reason
	default:
		return "reconciling", ready.Reason
	}
}
