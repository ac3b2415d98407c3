package owned

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
)

var (
	writes = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
		Name: "otelkeeper_child_writes_total",
		Help: "Generated objects applied or deleted. A steady rate means that something else keeps changing them.",
	}, []string{"kind", "verb"})

	rollbacks = promauto.With(metrics.Registry).NewCounter(prometheus.CounterOpts{
		Name: "otelkeeper_rollbacks_total",
		Help: "Workloads put back to their last good pod template.",
	})
)
