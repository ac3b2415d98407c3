package otelconf_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"testing"

	"sigs.k8s.io/yaml"
)

type migrationCase struct {
	Since          int
	From, To       map[string]any
	Args, ToArgs   map[string]string
	Warning, Error string
}

func migrationCases(t testing.TB) []migrationCase {
	t.Helper()
	data, err := os.ReadFile("testdata/migrations.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var cases []migrationCase
	if err := yaml.UnmarshalStrict(data, &cases); err != nil {
		t.Fatal(err)
	}
	return cases
}

func withPipelines(config map[string]any) string {
	service := map[string]any{"pipelines": map[string]any{}}
	own, _ := config["service"].(map[string]any)
	maps.Copy(service, own)
	whole := map[string]any{}
	maps.Copy(whole, config)
	whole["service"] = service
	text, _ := json.Marshal(whole)
	return string(text)
}

func officialImage(minor int) string {
	return fmt.Sprintf("otel/opentelemetry-collector-contrib:0.%d.0", minor)
}

func TestMigrations(t *testing.T) {
	for _, tc := range migrationCases(t) {
		t.Run(fmt.Sprint(tc.Since), func(t *testing.T) {
			from := parse(t, withPipelines(tc.From))
			want := from
			if tc.To != nil {
				want = parse(t, withPipelines(tc.To))
			}
			got := from.Migrate(officialImage(tc.Since), tc.Args)
			wantEqual(t, "config", want.YAML(), got.Config.YAML())
			wantEqual(t, "args", fmt.Sprint(tc.ToArgs), fmt.Sprint(got.Args))
			wantFindings(t, "warnings", got.Warnings, optional(tc.Warning)...)
			wantFindings(t, "errors", got.Errors, optional(tc.Error)...)
			if changed := tc.To != nil || !maps.Equal(tc.Args, tc.ToArgs); changed != (len(got.Applied) > 0) {
				t.Errorf("described as %q", got.Applied)
			}
			wantEqual(t, "a second time", nil, got.Config.Migrate(officialImage(tc.Since), got.Args).Applied)

			early := from.Migrate(officialImage(tc.Since-1), tc.Args)
			wantEqual(t, "for the release before", nil, early.Applied)
			wantFindings(t, "for the release before", append(early.Errors, early.Warnings...))
		})
	}
}

func TestOldConfigSuitsTheDefaultImage(t *testing.T) {
	old := parse(t, `
receivers:
  otlp:
    protocols:
      grpc:
      http:
processors:
exporters:
  logging:
service:
  pipelines:
    traces: {receivers: [otlp], processors: [], exporters: [logging]}`)
	got := old.Migrate(defaultImage, map[string]string{"metrics-addr": ":9000"})
	wantEqual(t, "applied", []string{
		"spec.args.metrics-addr: became service.telemetry.metrics.address (collector 0.43.0)",
		"spec.config.exporters.logging: became exporter debug (collector 0.111.0)",
		"spec.config.service.telemetry.metrics.address: became a Prometheus reader under readers (collector 0.123.0)",
	}, got.Applied)
	c := got.Config.WithDefaults(defaultImage)
	wantFindings(t, "errors", c.Validate().Errors)
	if port, listens := c.MetricsPort(); port != 9000 || !listens {
		t.Errorf("MetricsPort = %d, %t", port, listens)
	}

	custom := old.Migrate("registry.example/collector:0.158.0", nil)
	wantEqual(t, "for a custom image", old.YAML(), custom.Config.YAML())
	wantEqual(t, "for a custom image", nil, custom.Applied)
	wantFindings(t, "for a custom image", custom.Warnings, "exporters.logging: does not work from collector 0.111.0 on, and is not migrated")
}
