package telemetry

import (
	"context"
	"errors"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"

	"github.com/otelkeeper/otelkeeper/internal/allocator/allocation"
	"github.com/otelkeeper/otelkeeper/internal/allocator/problem"
)

// State is what the gauges show. It is read at each collection, so no gauge is ever out of date,
// and none outlives its job or collector.
type State struct {
	Summary    allocation.Summary
	Discovered map[string]int
	Problems   []problem.Problem
}

type observe func(value int, attributes ...attribute.KeyValue)

type gauge struct {
	name, description string
	read              func(*State, observe)
}

func (m *Metrics) gauges() []gauge {
	return []gauge{
		{prefix + "targets", "Targets discovered, before relabelling.", func(s *State, observe observe) {
			for job, count := range s.Discovered {
				observe(count, attribute.String("job_name", job))
			}
		}},
		{prefix + "targets_remaining", "Distinct targets after relabelling.", func(s *State, observe observe) {
			observe(s.Summary.Targets)
		}},
		{prefix + "targets_unassigned", "Targets that no collector can take.", func(s *State, observe observe) {
			observe(s.Summary.Unassigned)
		}},
		{prefix + "targets_per_collector", "Targets that a collector owns.", func(s *State, observe observe) {
			for _, c := range s.Summary.Collectors {
				observe(c.Targets, attribute.String("collector_name", c.Name), m.strategy)
			}
		}},
		{prefix + "collectors_discovered", "Collector pods that are scheduled and not terminating.", func(s *State, observe observe) {
			observe(len(s.Summary.Collectors))
		}},
		{prefix + "collectors_allocatable", "Collectors that may be given targets.", func(s *State, observe observe) {
			observe(count(s.Summary.Collectors, func(c allocation.CollectorSummary) bool { return c.Eligible }), m.strategy)
		}},
		{ownPrefix + "targets_moving", "Targets that a former collector has yet to hand over.", func(s *State, observe observe) {
			observe(s.Summary.Moving)
		}},
		{ownPrefix + "jobs_waiting", "Jobs that are not served, as their discovery has not answered.", func(s *State, observe observe) {
			observe(count(s.Summary.Jobs, func(j allocation.JobSummary) bool { return !j.Complete }))
		}},
		{ownPrefix + "problems", "Problems listed at /problems.", func(s *State, observe observe) {
			for _, kind := range problem.Kinds {
				observe(count(s.Problems, func(p problem.Problem) bool { return p.Kind == kind }), attribute.String("kind", string(kind)))
			}
		}},
	}
}

func count[T any](list []T, match func(T) bool) (n int) {
	for _, item := range list {
		if match(item) {
			n++
		}
	}
	return n
}

// Watch adds the gauges.
func (m *Metrics) Watch(state func() State) error {
	gauges := m.gauges()
	instruments := make([]metric.Int64ObservableGauge, len(gauges))
	observables := make([]metric.Observable, len(gauges))
	errs := make([]error, len(gauges))
	for i, g := range gauges {
		instruments[i], errs[i] = m.meter.Int64ObservableGauge(g.name, metric.WithDescription(g.description))
		observables[i] = instruments[i]
	}
	_, err := m.meter.RegisterCallback(func(_ context.Context, observer metric.Observer) error {
		s := state()
		for i, g := range gauges {
			g.read(&s, func(value int, attributes ...attribute.KeyValue) {
				observer.ObserveInt64(instruments[i], int64(value), metric.WithAttributes(attributes...))
			})
		}
		return nil
	}, observables...)
	return errors.Join(errors.Join(errs...), err)
}
