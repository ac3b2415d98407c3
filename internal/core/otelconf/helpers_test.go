package otelconf_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.opentelemetry.io/collector/confmap"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/otelkeeper/otelkeeper/internal/core/finding"
	"github.com/otelkeeper/otelkeeper/internal/core/images"
	"github.com/otelkeeper/otelkeeper/internal/core/otelconf"
)

var defaultImage = images.Defaults().Collector

// tester is what testing.T and rapid.T share.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
	Errorf(format string, args ...any)
}

func asString(text string) []byte {
	raw, _ := json.Marshal(text)
	return raw
}

// parse reads a string config that must be well formed.
func parse(t tester, text string) *otelconf.Config {
	t.Helper()
	c, report := otelconf.Parse(asString(text), "")
	if c == nil {
		t.Fatalf("Parse: %v\n%s", report.Err(), text)
	}
	return c
}

// meaning is what the collector's own loader makes of a config file.
func meaning(t tester, text string) any {
	t.Helper()
	retrieved, err := confmap.NewRetrievedFromYAML([]byte(text))
	if err != nil {
		t.Fatalf("confmap: %v\n%s", err, text)
	}
	raw, err := retrieved.AsRaw()
	if err != nil {
		t.Fatalf("confmap: %v\n%s", err, text)
	}
	return raw
}

func sameMeaning(t tester, want, got string) {
	t.Helper()
	if diff := cmp.Diff(meaning(t, want), meaning(t, got)); diff != "" {
		t.Errorf("config (-want +got):\n%s\n%s", diff, got)
	}
}

// wantFindings checks that each finding contains its wanted text, and that there are no others.
func wantFindings(t tester, what string, got []finding.Finding, want ...string) {
	t.Helper()
	lines := finding.Strings(got)
	ok := len(lines) == len(want)
	for i := 0; ok && i < len(want); i++ {
		ok = strings.Contains(lines[i], want[i])
	}
	if !ok {
		t.Errorf("%s:\n got %q\nwant %q", what, lines, want)
	}
}

func wantEqual[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func portLines(c *otelconf.Config) []string {
	var lines []string
	for _, p := range c.Ports() {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s %d/%s %s", p.Name, p.Number, p.Protocol, p.AppProtocol)))
	}
	return lines
}

func grantLines(rules []rbacv1.PolicyRule) []string {
	var lines []string
	for _, rule := range rules {
		for _, resource := range rule.Resources {
			for _, verb := range rule.Verbs {
				lines = append(lines, verb+" "+rule.APIGroups[0]+"/"+resource)
			}
		}
	}
	return lines
}

// enabling returns a config in which one component, given as "id: settings", is in use.
func enabling(kind otelconf.Kind, definition string) string {
	id, _, _ := strings.Cut(definition, ":")
	sections := map[otelconf.Kind]string{otelconf.Receiver: "nop: {}", otelconf.Exporter: "nop: {}"}
	lists := map[otelconf.Kind]string{otelconf.Receiver: "nop", otelconf.Exporter: "nop"}
	sections[kind], lists[kind] = definition, id
	return fmt.Sprintf(`{receivers: {%s}, processors: {%s}, exporters: {%s}, extensions: {%s},
  service: {extensions: [%s], pipelines: {logs: {receivers: [%s], processors: [%s], exporters: [%s]}}}}`,
		sections[otelconf.Receiver], sections[otelconf.Processor], sections[otelconf.Exporter], sections[otelconf.Extension],
		lists[otelconf.Extension], lists[otelconf.Receiver], lists[otelconf.Processor], lists[otelconf.Exporter])
}

// nopService completes a config that defines nop as a receiver and an exporter, or tests neither.
const nopService = "\nservice: {pipelines: {logs: {receivers: [nop], exporters: [nop]}}}\n"
