package census

import (
	"strings"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/otelkeeper/otelkeeper/internal/cluster/selfcheck"
	"github.com/otelkeeper/otelkeeper/internal/core/kube"
	"github.com/otelkeeper/otelkeeper/internal/core/podstate"
	"github.com/otelkeeper/otelkeeper/internal/core/restart"
)

var (
	podsDesc = prometheus.NewDesc("otelkeeper_pods",
		"Running pods that ask for injection or were injected, by state.", []string{"state"}, nil)
	resourcePodsDesc = prometheus.NewDesc("otelkeeper_resource_pods",
		"The same for each Instrumentation, sidecar collector and InjectionPolicy that has pods.", []string{"kind", "resource_namespace", "name", "state"}, nil)
	workloadsDesc = prometheus.NewDesc("otelkeeper_affected_workloads",
		"Workloads with pods that are not current, by whether they are restarting or why not.", []string{"restart"}, nil)
	misplacedDesc = prometheus.NewDesc("otelkeeper_misplaced_annotation_workloads",
		"Workloads with an inject annotation on themselves and not on their pod template.", nil, nil)
	reachableDesc = prometheus.NewDesc("otelkeeper_webhook_reachable",
		"1 if the last dry run through the API server reached the pod webhook, else 0.", nil, nil)
)

// metrics serves gauges from a snapshot, so a scrape never sees half a census, and a replica that
// does not lead serves none.
type metrics struct {
	gauges      atomic.Pointer[[]prometheus.Metric]
	check       atomic.Pointer[selfcheck.Result]
	restarts    *prometheus.CounterVec
	suspensions prometheus.Counter
}

func newMetrics() *metrics {
	m := &metrics{
		restarts: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "otelkeeper_workload_restarts_total", Help: "Rolling restarts begun, by the state of the pods that called for them.",
		}, []string{"state"}),
		suspensions: prometheus.NewCounter(prometheus.CounterOpts{
			Name: "otelkeeper_injection_suspensions_total", Help: "Restarts that were undone by suspending injection.",
		}),
	}
	for _, state := range podstate.PodStates() {
		if state != podstate.StateCurrent {
			m.restarts.WithLabelValues(label(state))
		}
	}
	return m
}

// Metrics returns the healer's metrics, to be registered.
func (h *Healer) Metrics() prometheus.Collector { return h.metrics }

func label(state podstate.State) string { return strings.ToLower(string(state)) }

func (m *metrics) Describe(out chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{podsDesc, resourcePodsDesc, workloadsDesc, misplacedDesc, reachableDesc} {
		out <- desc
	}
	m.restarts.Describe(out)
	m.suspensions.Describe(out)
}

func (m *metrics) Collect(out chan<- prometheus.Metric) {
	if gauges := m.gauges.Load(); gauges != nil {
		for _, gauge := range *gauges {
			out <- gauge
		}
	}
	if check := m.check.Load(); check != nil && !check.Since.IsZero() {
		reachable := 0
		if check.Passed {
			reachable = 1
		}
		out <- gauge(reachableDesc, reachable)
	}
	m.restarts.Collect(out)
	m.suspensions.Collect(out)
}

func gauge[N int | int32](desc *prometheus.Desc, value N, labels ...string) prometheus.Metric {
	return prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, float64(value), labels...)
}

func (m *metrics) setCheck(check selfcheck.Result) { m.check.Store(&check) }

func (m *metrics) countAction(d restart.Decision) {
	switch d.Action {
	case restart.ActionRestart:
		m.restarts.WithLabelValues(label(d.Record.Cause)).Inc()
	case restart.ActionSuspend:
		m.suspensions.Inc()
	}
}

func (m *metrics) setCensus(c *podstate.Census, misplaced int, standing func(kube.Ref, *podstate.Verdict) podstate.RestartNote) {
	gauges := []prometheus.Metric{gauge(misplacedDesc, misplaced)}
	for _, state := range podstate.PodStates() {
		gauges = append(gauges, gauge(podsDesc, c.All.Pods(state), label(state)))
		for resource, tally := range c.ByResource() {
			if n := tally.Pods(state); n > 0 {
				gauges = append(gauges, gauge(resourcePodsDesc, n, resource.Kind, resource.Namespace, resource.Name, label(state)))
			}
		}
	}
	for reason, n := range c.All.WorkloadsByRestartReason(standing) {
		gauges = append(gauges, gauge(workloadsDesc, n, reason))
	}
	m.gauges.Store(&gauges)
}
