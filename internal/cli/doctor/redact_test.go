package doctor

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"
)

func decode(t *testing.T, text string) (value any) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestOnlyHarmlessValuesStay(t *testing.T) {
	r := newRedactor()
	got := r.object("", decode(t, `
kind: OpenTelemetryCollector
metadata: {name: otel, labels: {team: shop}, annotations: {name: secret-1}, managedFields: [{manager: a}]}
spec:
  replicas: 2
  image: collector:1
  futureField: secret-2
  alias: collector:1
  env: [{name: TOKEN, value: 'secret"3'}]
  additionalContainers: [{args: [--token=secret-4, secret-5]}]
  config: |
    exporters: {otlp/vendor: {headers: {name: secret-6, pin: 1234, labels: secret-7}, odd: {1: secret-8}}, debug: }
    service: {pipelines: {traces: {exporters: [otlp/vendor]}}, telemetry: {resource: {a: secret-9}}}
status:
  conditions: [{reason: InvalidSpec, message: 'spec.config.exporters.otlp/vendor: "secret-6" is odd'}, {message: 'it said: secret'}]`))
	want := decode(t, `
kind: OpenTelemetryCollector
metadata: {name: otel, labels: {team: shop}, annotations: {name: <removed>}, managedFields: <removed>}
spec:
  replicas: 2
  image: collector:1
  futureField: <removed>
  alias: <removed>
  env: [{name: TOKEN, value: <removed>}]
  additionalContainers: [{args: [--token=<removed>, <removed>]}]
  config:
    exporters: {otlp/vendor: {headers: {name: <removed>, pin: <removed>, labels: <removed>}, odd: <removed>}, debug: null}
    service: {pipelines: {traces: {exporters: [otlp/vendor]}}, telemetry: {resource: {a: <removed>}}}
status:
  conditions: [{reason: InvalidSpec, message: 'spec.config.exporters.otlp/vendor: <removed>'}, {message: <removed>}]`)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	log := r.log(`{"error":"collector:1 otlp/vendor: bad secret-4, secret\"3 and \"secret\\\"3\""}`)
	if strings.Contains(log, "secret") || !strings.Contains(log, "collector:1 otlp/vendor") {
		t.Errorf("got the log %s, want the names and no value", log)
	}
}
