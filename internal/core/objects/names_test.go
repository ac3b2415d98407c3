package objects_test

import (
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/otelkeeper/otelkeeper/internal/core/objects"
)

func TestShorten(t *testing.T) {
	a, b := strings.Repeat("a", 70), strings.Repeat("b", 70)
	for _, c := range []struct{ first, second, want string }{
		{"shop", "otel", "shop.otel"},
		{a[:10], b[:60], "aa." + b[:60]},
		{a[:10], b[:62], b[:62]},
		{a[:10], b, b[:62]},
		{"100%s", "%d", "100%s.%d"},
	} {
		if got := objects.Shorten("%s.%s", c.first, c.second); got != c.want {
			t.Errorf("Shorten(%q, %q) = %q, want %q", c.first, c.second, got, c.want)
		}
	}
}

func versionLabel(image string) string {
	owner := objects.NewOwner(&metav1.ObjectMeta{Name: "otel"}, objects.Collector, image, objects.Settings{}, objects.Cluster{})
	return owner.Meta("otel").Labels[objects.LabelVersion]
}

func TestVersionLabel(t *testing.T) {
	digest := strings.Repeat("ab", 32)
	for image, want := range map[string]string{
		"":                                "latest",
		"otelcol":                         "latest",
		"otelcol:1.2":                     "1.2",
		"otelcol:1.2@sha256:" + digest:    "1.2",
		"otelcol@sha256:" + digest:        digest[:63],
		"registry.example:5000/otelcol":   "latest",
		"registry.example:5000/otelcol:1": "1",
		"otelcol:_next":                   "next",
	} {
		if got := versionLabel(image); got != want {
			t.Errorf("%q: got %q, want %q", image, got, want)
		}
	}
}

func FuzzNamesAndLabels(f *testing.F) {
	for _, seed := range []string{"otel", "Gateway.EU", "zürich", "\xff", "a:1/b:2@sha256:3", strings.Repeat("é-", 40)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if name := objects.Name("%s-collector", text); len(validation.IsDNS1123Label(name)) > 0 {
			t.Errorf("%q is no DNS label", name)
		}
		if version := versionLabel(text); version == "" || len(validation.IsValidLabelValue(version)) > 0 {
			t.Errorf("%q is no label value", version)
		}
	})
}
