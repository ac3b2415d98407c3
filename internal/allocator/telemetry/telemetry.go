// Package telemetry is the allocator's own metrics, served to Prometheus and pushed over OTLP.
package telemetry

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"go.opentelemetry.io/otel/attribute"
	otelprometheus "go.opentelemetry.io/otel/exporters/prometheus"
	"go.opentelemetry.io/otel/metric"
	sdk "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/resource"

	"github.com/otelkeeper/otelkeeper/internal/allocator/allocation"
	"github.com/otelkeeper/otelkeeper/internal/allocator/config"
	"github.com/otelkeeper/otelkeeper/internal/core/version"
)

// The prefix and the scope are the OpenTelemetry Operator's, so that dashboards go on working.
const (
	prefix    = "opentelemetry_allocator_"
	ownPrefix = "otelkeeper_allocator_"
	scope     = "targetallocator"
)

const maxJobSeries = 2000

// The sources of a change of the jobs.
const (
	FromConfig   = "EventSourceConfigMap"
	FromMonitors = "EventSourcePrometheusCR"
)

// Metrics records what the allocator does.
type Metrics struct {
	// Registry also takes the metrics of libraries.
	Registry *prometheus.Registry

	provider *sdk.MeterProvider
	meter    metric.Meter
	strategy attribute.KeyValue

	allocating, updates, groups, requests metric.Float64Histogram
	events                                metric.Int64Counter

	mu   sync.Mutex
	jobs map[string]bool
}

// New returns metrics that must be shut down.
func New(ctx context.Context, settings *config.Telemetry, strategy allocation.Strategy) (*Metrics, error) {
	m := &Metrics{Registry: prometheus.NewRegistry(), strategy: attribute.String("strategy", string(strategy)), jobs: map[string]bool{}}
	m.Registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	exporter, err := otelprometheus.New(otelprometheus.WithRegisterer(m.Registry))
	if err != nil {
		return nil, err
	}
	identity, err := resource.New(ctx, resource.WithTelemetrySDK(), resource.WithHost(), resource.WithAttributes(
		attribute.String("service.name", "otelkeeper-allocator"),
		attribute.String("service.version", version.Version)), resource.WithFromEnv())
	if err != nil && !errors.Is(err, resource.ErrPartialResource) {
		return nil, err
	}
	// A DaemonSet can have more collectors than the SDK's default limit of series.
	options := []sdk.Option{sdk.WithReader(exporter), sdk.WithResource(identity), sdk.WithCardinalityLimit(0)}
	for i, reader := range settings.Metrics.Readers {
		periodic, err := newReader(ctx, reader.Periodic)
		if err != nil {
			return nil, fmt.Errorf("telemetry.metrics.readers[%d]: %w", i, err)
		}
		options = append(options, sdk.WithReader(periodic))
	}
	m.provider = sdk.NewMeterProvider(options...)
	m.meter = m.provider.Meter(scope)
	return m, m.createInstruments()
}

func (m *Metrics) createInstruments() (err error) {
	histogram := func(name, description string) metric.Float64Histogram {
		h, e := m.meter.Float64Histogram(prefix+name, metric.WithDescription(description),
			metric.WithExplicitBucketBoundaries(0.0001, 0.001, 0.01, 0.1, 0.5, 1, 5, 30))
		err = errors.Join(err, e)
		return h
	}
	m.allocating = histogram("time_to_allocate", "Seconds taken to apply a change of targets or collectors.")
	m.updates = histogram("process_targets_duration_seconds", "Seconds taken by all jobs for one update from discovery.")
	m.groups = histogram("process_target_groups_duration_seconds", "Seconds taken by one job for one target group.")
	m.requests = histogram("http_duration_seconds", "Seconds taken to answer a request.")
	events, e := m.meter.Int64Counter(prefix+"events", metric.WithDescription("Changes of the jobs."))
	m.events = events
	return errors.Join(err, e)
}

// Handler serves the metrics.
func (m *Metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.Registry, promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError})
}

// Shutdown pushes the last values.
func (m *Metrics) Shutdown(ctx context.Context) error { return m.provider.Shutdown(ctx) }

func record(h metric.Float64Histogram, took time.Duration, attributes ...attribute.KeyValue) {
	h.Record(context.Background(), took.Seconds(), metric.WithAttributes(attributes...))
}

// Allocated records a change of the table.
func (m *Metrics) Allocated(method string, took time.Duration) {
	record(m.allocating, took, attribute.String("method", method), m.strategy)
}

// UpdateProcessed records all jobs' work on what a provider sent.
func (m *Metrics) UpdateProcessed(took time.Duration) { record(m.updates, took) }

// GroupProcessed records one job's work on one group.
func (m *Metrics) GroupProcessed(job string, took time.Duration) {
	record(m.groups, took, attribute.String("job_name", m.jobLabel(job)))
}

// jobLabel is empty once there have been maxJobSeries jobs. The SDK cannot drop a histogram's
// series, so those of deleted jobs would otherwise pile up.
func (m *Metrics) jobLabel(job string) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.jobs[job] && len(m.jobs) >= maxJobSeries {
		return ""
	}
	m.jobs[job] = true
	return job
}

// Served records a request. route is a pattern, not the path that was asked for.
func (m *Metrics) Served(route string, took time.Duration) {
	record(m.requests, took, attribute.String("path", route))
}

// JobsChanged counts a change of the jobs.
func (m *Metrics) JobsChanged(source string) {
	m.events.Add(context.Background(), 1, metric.WithAttributes(attribute.String("source", source)))
}
