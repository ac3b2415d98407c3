package otelconf_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/otelkeeper/otelkeeper/internal/core/otelconf"
)

func TestTextKeepsItsMeaning(t *testing.T) {
	for name, receivers := range map[string]string{
		"empty components":  "  otlp:\n    protocols:\n      grpc:\n      http: ~\n  zipkin:",
		"anchors":           "  a: &tls {ca: x, list: [1, 2]}\n  b: *tls",
		"merge keys":        "  a: &a {x: 1, w: 1}\n  b: &b {x: 2, z: 2}\n  c:\n    w: 3\n    <<: [*a, *b]\n  d: {<<: *b, z: null}",
		"comments and CRLF": "  # one\r\n  a: # two\r\n    text: |\r\n      line\r\n       more\r\n",
		"variables":         "  a: {e: '${env:IP}:${env:P:-4317}', d: $$1, f: '${file:/x}'}",
		"IPv6":              "  a: {e: '[::]:4317', f: '::1'}",
		"large integers":    "  a: {i: 22000000, j: 9007199254740993, k: -9223372036854775808}",
		"floats":            "  a: {f: 1.0, g: 12.5, h: 1e21, i: -.inf, j: -0.0}",
		"look-alikes":       `  a: ['true', 'no', "0123", '1e3', 'null', '~', '', '2024-01-01', '1_000', '0x1F', '1.2', '12:30', '<<', '- a', "a\nb"]`,
		"bare yes":          "  a: {b: yes, c: off}",
		"odd keys":          "  a: {'<<': 1, '': 2, 'a: b': 3, '1': 4, ? " + strings.Repeat("k", 2000) + " : {x: 5}}",
		"nested lists":      "  a: [[1, [2, {}]], [], {b: [{c: d, e: f}]}]",
	} {
		t.Run(name, func(t *testing.T) {
			text := "exporters: {}\nreceivers:\n" + receivers + nopService
			sameMeaning(t, text, parse(t, text).YAML())
		})
	}
}

func TestStringAndObjectAgree(t *testing.T) {
	text := parse(t, "\ufeffreceivers:\n  a: {n: 18446744073709551615, day: 2024-01-01}\nprocessors:\nx-shared: &x 1"+nopService)
	object, _ := otelconf.Parse([]byte(`{"receivers":{"a":{"n":18446744073709551615,"day":"2024-01-01"}},"exporters":{},
		"service":{"extensions":[],"pipelines":{"logs":{"receivers":["nop"],"processors":[],"exporters":["nop"]}}}}`), "")
	wantEqual(t, "YAML", text.YAML(), object.YAML())
	wantEqual(t, "hash", text.Hash(), object.Hash())
	if !strings.Contains(text.YAML(), "18446744073709551615") {
		t.Errorf("the integer changed:\n%s", text.YAML())
	}
}

func TestParseErrors(t *testing.T) {
	for text, want := range map[string]string{
		"":                                "spec.config: is empty",
		"[a]":                             "spec.config: is a list",
		"a: 1\n b: 2":                     "is not valid YAML: line 2",
		"receivers:\n  a:\n  a:":          "line 3: the key a is repeated",
		"receivers: {a: {{ .Values.x }}}": "line 1: a key must be plain text",
		"receivers: {<<: 1}":              "<< needs a mapping",
		"receivers: {a: !!int x}":         "does not suit its tag",
		"receivers: {a: !!binary /w==}":   "binary data",
		"receivers: {}":                   "spec.config.service.pipelines: is required",
		"receivers: [otlp]" + nopService:  "spec.config.receivers: is a list",
		"service: x":                      "spec.config.service: is a string",
		"service: {pipelines: {logs: }}":  "spec.config.service.pipelines.logs: is empty",
		"service: {pipelines: {logs: {receivers: a, exporters: [b]}}}":     "logs.receivers: is a string: write a list",
		"service: {pipelines: {logs: {receivers: [a], exporters: []}}}":    "logs.exporters: is required",
		"service: {pipelines: {logs: {receivers: [a: ], exporters: [b]}}}": "logs.receivers[0]: is a mapping",
	} {
		c, report := otelconf.Parse(asString(text), "")
		wantFindings(t, text, report.Errors, want)
		if c != nil {
			t.Errorf("%s: got a config despite errors", text)
		}
	}
	for raw, want := range map[string]string{"": "is empty", "7": "is a number", "{": "not valid JSON", `{"a":1e999}`: "out of range"} {
		_, report := otelconf.Parse([]byte(raw), "")
		wantFindings(t, raw, report.Errors, want)
	}
}

func TestParseWarnings(t *testing.T) {
	_, report := otelconf.Parse(asString("exporter: {}\nx-a: 1\nreceivers:\n  a:"+nopService+"---\nmore: 1"), "")
	wantFindings(t, "string", report.Warnings, "only the first YAML document", "spec.config.exporter: is unknown")

	_, report = otelconf.Parse([]byte(`{"receivers":{"otlp":{"protocols":{"grpc":null}}},"exporters":{"debug":null},"service":{"pipelines":{}}}`), "")
	wantFindings(t, "object", report.Warnings, "spec.config.exporters.debug: is null", "spec.config.receivers.otlp.protocols.grpc: is null")
}

func TestNullsAreRestored(t *testing.T) {
	const (
		pipelines = `"pipelines":{"logs":{"receivers":["otlp"],"exporters":["debug"]}}`
		service   = `"service":{` + pipelines + `}`
		applied   = `{"receivers":{"otlp":{"protocols":{"grpc":null,"http":null}}},"exporters":{"debug":null},` + service + `}`
		frozen    = `"service":{"telemetry":{"metrics":{"readers":[{"pull":{"exporter":{"prometheus":{"host":"0.0.0.0","port":8888}}}}]}},` + pipelines + `}`
		edited    = `{"receivers":{"otlp":{"protocols":{"grpc":{"endpoint":":1"}}}},"exporters":{},` + service + `}`
		dropped   = `{"receivers":{"otlp":{"protocols":{}}},"exporters":{},` + service + `}`
	)
	annotation := `{"spec":{"config":` + applied + `}}`
	for name, tc := range map[string]struct{ stored, annotation, want string }{
		"after a create":                  {dropped, annotation, applied},
		"after an update":                 {`{` + service + `}`, annotation, applied},
		"beside defaults in the resource": {`{"receivers":{"otlp":{"protocols":{"grpc":{"endpoint":"0.0.0.0:4317"}}}},` + frozen + `}`, annotation, applied},
		"not after another tool's edit":   {edited, annotation, edited},
		"not from a broken annotation":    {dropped, annotation[1:], dropped},
		"not from a string config":        {dropped, `{"spec":{"config":"exporters: {debug: }"}}`, dropped},
	} {
		t.Run(name, func(t *testing.T) {
			got, _ := otelconf.Parse([]byte(tc.stored), tc.annotation)
			want, _ := otelconf.Parse([]byte(tc.want), "")
			wantEqual(t, "config", want.WithDefaults(defaultImage).YAML(), got.WithDefaults(defaultImage).YAML())
		})
	}
}

func aliasBomb() string {
	text := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 30; i++ {
		text += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 10))
	}
	return text
}

func TestLimits(t *testing.T) {
	nested := func(n int) string { return strings.Repeat("[", n) + strings.Repeat("]", n) }
	for name, tc := range map[string]struct {
		raw  []byte
		want string
	}{
		"long text":         {asString("a: " + strings.Repeat("x", otelconf.MaxBytes)), "limit of 1 MiB"},
		"long object":       {[]byte(`{"a":"` + strings.Repeat("x", otelconf.MaxBytes) + `"}`), "limit of 1 MiB"},
		"many values":       {asString("a: [" + strings.Repeat("1,", 500_000) + "]"), "limit of 25000 values"},
		"just too many":     {asString("a: [" + strings.Repeat("1,", otelconf.MaxValues) + "]"), "limit of 25000 values"},
		"dense pairs":       {asString("a: [" + strings.Repeat(`"a":1,`, 24_990) + "]"), "limit of 25000 values"},
		"bare keys":         {asString("a: {" + strings.Repeat("a,", 49_990) + "}"), "is repeated"},
		"many JSON values":  {[]byte(`{"a":[` + strings.Repeat("{},", 300_000) + `1]}`), "limit of 25000 values"},
		"deep text":         {asString("a: " + nested(otelconf.MaxDepth+1)), "limit of 64 levels"},
		"deep object":       {[]byte(`{"a":` + nested(5000) + `}`), "limit of 64 levels"},
		"alias bomb":        {asString(aliasBomb()), "limit of 25000 values"},
		"long alias":        {asString("a: &a " + strings.Repeat("x", 100_000) + "\nb: [" + strings.Repeat("*a,", 1000) + "]"), "limit of 1 MiB"},
		"anchor in itself":  {asString("a: &a {b: *a}"), "limit of 64 levels"},
		"merge into itself": {asString("a: &a {<<: *a}"), "limit of 64 levels"},
	} {
		t.Run(name, func(t *testing.T) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, report := otelconf.Parse(tc.raw, "")
			runtime.ReadMemStats(&after)
			wantFindings(t, "errors", report.Errors, tc.want)
			if mib := (after.TotalAlloc - before.TotalAlloc) >> 20; mib > 32 {
				t.Errorf("refusing it allocated %d MiB", mib)
			}
		})
	}
}

func TestFindingsAreBounded(t *testing.T) {
	long := strings.Repeat("k", 200_000)
	raw := `{"receivers":{"` + long + `\n":[` + strings.Repeat("null,", 20_000) + `null]},"service":{"pipelines":{}}}`
	_, report := otelconf.Parse([]byte(raw), "")
	if size := len(fmt.Sprint(report)); size > 20_000 || !strings.Contains(fmt.Sprint(report), "19951 more warnings") {
		t.Errorf("the report has %d warnings in %d bytes", len(report.Warnings), size)
	}
}
