package allocation

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/otelkeeper/otelkeeper/test/allocatorenv"
	"github.com/otelkeeper/otelkeeper/test/testenv"
)

func TestTargetsFollowTheCollectors(t *testing.T) {
	t.Parallel()
	namespace := withCollector(t)
	var all []string
	for i := range 30 {
		all = append(all, fmt.Sprintf("10.0.0.%d:80", 10+i))
	}
	r := start(t, namespace, `
handover_delay: 0s
collector_not_ready_grace_period: 2s
config: {scrape_configs: [{job_name: a, static_configs: [{targets: ["`+strings.Join(all, `","`)+`"]}]}]}`)
	const scope = `otel_scope_name="targetallocator",otel_scope_schema_url="",otel_scope_version=""`
	allocatable := func(n int) string {
		return fmt.Sprintf(`opentelemetry_allocator_collectors_allocatable{%s,strategy="consistent-hashing"} %d`, scope, n)
	}

	second := allocatorenv.AddCollector(t, env, namespace, "c1", "n1")
	r.awaitText("/metrics", allocatable(2), "!otelkeeper_allocator_targets_moving{"+scope+"} 0")
	testenv.Must(t, r.serves("a", "c0", all...))
	moved, err := r.Addresses("a", "c1")
	testenv.Must(t, err)
	r.awaitServed("a", "c0", slices.DeleteFunc(slices.Clone(all), func(a string) bool { return slices.Contains(moved, a) })...)
	r.awaitText("/metrics",
		`opentelemetry_allocator_targets{job_name="a",`+scope+`} 30`,
		`opentelemetry_allocator_targets_remaining{`+scope+`} 30`,
		fmt.Sprintf(`opentelemetry_allocator_targets_per_collector{collector_name="c1",%s,strategy="consistent-hashing"} %d`, scope, len(moved)),
		`opentelemetry_allocator_collectors_discovered{`+scope+`} 2`,
		`opentelemetry_allocator_time_to_allocate_count{method="SetCollectors",`+scope+`,strategy="consistent-hashing"}`,
		`opentelemetry_allocator_process_targets_duration_seconds_count{`+scope+`}`,
		`opentelemetry_allocator_process_target_groups_duration_seconds_count{job_name="a",`+scope+`}`,
		`opentelemetry_allocator_http_duration_seconds_count{`+scope+`,path="/jobs/:job_id/targets"}`,
		`opentelemetry_allocator_events_total{`+scope+`,source=`,
		"prometheus_sd_kubernetes_events_total", "go_goroutines", "process_cpu_seconds_total")

	// Nothing but the end of the grace period follows this write.
	second.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionFalse, LastTransitionTime: metav1.Now()}}
	testenv.Must(t, env.Client.Status().Update(t.Context(), second))
	r.awaitServed("a", "c0", all...)
	r.awaitServed("a", "c1")

	// With no kubelet, a deleted pod stays terminating.
	env.Kubectl(t, "", "-n", namespace, "delete", "pod", "c0", "--wait=false")
	r.awaitServed("a", "c0")
	r.awaitText("/metrics", allocatable(0), "opentelemetry_allocator_targets_unassigned{"+scope+"} 30", `!collector_name="c0"`)
	allocatorenv.AddCollector(t, env, namespace, "c2", "n2")
	r.awaitServed("a", "c2", all...)
	r.awaitText("/metrics", "opentelemetry_allocator_targets_unassigned{"+scope+"} 0")
}
