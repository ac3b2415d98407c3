package objects_test

import (
	"slices"
	"testing"

	"github.com/otelkeeper/otelkeeper/api/v1beta1"
	"github.com/otelkeeper/otelkeeper/internal/core/objects"
	"github.com/otelkeeper/otelkeeper/internal/core/objects/collector"
	"github.com/otelkeeper/otelkeeper/internal/core/otelconf"
)

func TestThePlanHasTheMigratedConfigAndTheSidecarHashesTheDeclaredOne(t *testing.T) {
	col := decode[v1beta1.OpenTelemetryCollector](t, `
metadata: {name: otel, namespace: shop}
spec:
  mode: sidecar
  config:
    receivers: {otlp: {protocols: {grpc: {}}}}
    exporters: {logging: {}}
    service: {pipelines: {traces: {receivers: [otlp], exporters: [logging]}}}
`, nil)
	facts := collector.Facts{Settings: objects.DefaultSettings()}
	declared, _ := objects.DeclaredConfig(col)
	if got := declared.Enabled(otelconf.Exporter); !slices.Equal(got, []otelconf.ID{"logging"}) {
		t.Errorf("the declared config has exporters %v", got)
	}
	plan := collector.Build(col, facts)
	if got := plan.Config.Enabled(otelconf.Exporter); !slices.Equal(got, []otelconf.ID{"debug"}) {
		t.Errorf("the plan's config has exporters %v", got)
	}
	if got, want := plan.Config.YAML(), configOf(plan); got != want {
		t.Errorf("the plan's config is\n%s\nand its ConfigMap holds\n%s", got, want)
	}
	if parts, _ := collector.Sidecar(col, facts); parts.ConfigHash != declared.Hash() {
		t.Errorf("the sidecar hashes %s, want %s", parts.ConfigHash, declared.Hash())
	}
}
