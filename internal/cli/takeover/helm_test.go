package takeover

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"
)

const (
	theirCRD = "---\n# Source: a/templates/crds.yaml\napiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: a.opentelemetry.io}\n"
	otherCRD = "---\napiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: a.example.com}\n"
	resource = "---\napiVersion: opentelemetry.io/v1beta1\nkind: OpenTelemetryCollector\nspec:\n  config: |\n    ---\n    a: b\n"
)

// stored returns a manifest as it is read back from a record.
func stored(t *testing.T, r *record) *record {
	t.Helper()
	encoded, err := r.encode()
	if err != nil {
		t.Fatal(err)
	}
	read, err := readRecord(encoded)
	if err != nil {
		t.Fatal(err)
	}
	return read
}

func recordOf(t *testing.T, manifest string) *record {
	t.Helper()
	return stored(t, &record{fields: map[string]json.RawMessage{"version": json.RawMessage("9007199254740993")}, documents: []string{manifest}})
}

func TestOnlyUpstreamsCRDsAreMarked(t *testing.T) {
	r := recordOf(t, otherCRD+theirCRD+resource)
	if !r.keepCRDs() || !r.holdsResources() || recordOf(t, theirCRD).holdsResources() {
		t.Error("the CRD or the resource was not recognised")
	}
	r = stored(t, r)
	want := otherCRD + `---
# Source: a/templates/crds.yaml
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    helm.sh/resource-policy: keep
  name: a.opentelemetry.io
` + resource
	if got := strings.Join(r.documents, "---\n"); got != want || string(r.fields["version"]) != "9007199254740993" {
		t.Errorf("got version %s and:\n%s", r.fields["version"], got)
	}
}

func FuzzRecord(f *testing.F) {
	for _, seed := range []string{"", theirCRD, theirCRD + otherCRD + resource, "--- \r\n[", "H4sI", "---\nkind: CustomResourceDefinition\nmetadata: {name: a.opentelemetry.io, annotations: 1}"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if r, err := readRecord([]byte(text)); (r == nil) == (err == nil) {
			t.Errorf("got %v and %v", r, err)
		}
		if !utf8.ValidString(text) {
			return
		}
		r := recordOf(t, text)
		r.keepCRDs()
		if again := stored(t, r); again.keepCRDs() {
			t.Errorf("a second run would change it again: %q", again.documents)
		}
	})
}
