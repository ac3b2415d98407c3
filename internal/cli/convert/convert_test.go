package convert_test

import (
	"strings"
	"testing"

	"github.com/otelkeeper/otelkeeper/internal/cli/convert"
	"github.com/otelkeeper/otelkeeper/internal/cli/manifest"
)

const (
	header    = "apiVersion: opentelemetry.io/v1alpha1\nkind: OpenTelemetryCollector\nmetadata: {name: a}\nspec:\n"
	pipelines = "    service: {pipelines: {}}\n"
)

// specs maps v1alpha1 specs to text that their conversion must have. Whole files are in the
// command line's tests.
var specs = map[string]string{
	"  config: |\n    processors:\n" + pipelines:                                                                          "processors: {}",
	"  config: |\n    receivers:\n      host: {scrapers: {cpu: }, endpoint: }\n" + pipelines:                              "{scrapers: {cpu: {}}, endpoint: null}",
	"  config: |\n    x-p: &p {grpc: }\n    receivers: {otlp: {protocols: *p}}\n" + pipelines:                             "&p {grpc: {}}",
	"  config: |\n    exporters:\n      e:\n        on: off\n        text: |\n          a\n\n          b\n\n" + pipelines: "\"on\": \"off\"\n        text: |\n          a\n\n          b\n\n    service",
	"  maxReplicas: 2\n  autoscaler:\n    maxReplicas: 3 # stale\n  config: |\n" + pipelines:                              "# stale\n  autoscaler:\n    maxReplicas: 2\n",
	"  updateStrategy: {} # unused\n  config: |\n" + pipelines:                                                            "# unused\n  config:",
	"  targetAllocator: {filterStrategy: none}\n  config: |\n" + pipelines:                                                `filterStrategy: ""`,
	"  config: {service: {pipelines: {}}}\n":                                                                              "opentelemetry.io/v1beta1",
	"  env:\n    - name: A\n      value: >\n        a\n        b\n  config: |\n" + pipelines:                              "  env:\n    - name: A",
}

func TestFile(t *testing.T) {
	for spec, want := range specs {
		file := manifest.Parse("f", []byte(header+spec))
		converted, problems := convert.File(file)
		if converted != 1 || !strings.Contains(file.Text(), want) {
			t.Errorf("%s\nwant %q in:\n%s\n%v", spec, want, file.Text(), problems)
		}
	}
}

func TestLineEndsStayAndTheEncodingIsPlainUTF8(t *testing.T) {
	file := manifest.Parse("f", []byte("\ufeff"+strings.ReplaceAll(header+"  config: |\n"+pipelines, "\n", "\r\n")))
	convert.File(file)
	want := strings.ReplaceAll(strings.Replace(header, "v1alpha1", "v1beta1", 1)+"  config:\n"+pipelines, "\n", "\r\n")
	if got := file.Bytes(); string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzFile(f *testing.F) {
	for spec := range specs {
		f.Add(spec)
	}
	f.Fuzz(func(t *testing.T, spec string) {
		file := manifest.Parse("f", []byte(header+spec))
		before := file.Text()
		if converted, _ := convert.File(file); converted == 0 {
			if file.Text() != before {
				t.Errorf("changed without a word to\n%s", file.Text())
			}
			return
		}
		again := manifest.Parse("f", []byte(file.Text()))
		if converted, _ := convert.File(again); converted > 0 || len(again.Problems) > len(file.Problems) {
			t.Errorf("a second run converted %d, with %v, in\n%s", converted, again.Problems, file.Text())
		}
	})
}
