package crdschema

import (
	"encoding/json"
	"regexp"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// TestOnlyKnownKeywordsAreUsed fails when a marker on the API types brings in a rule that the
// checker would pass over. Its verdicts are compared with a real API server's in test/apiserver.
func TestOnlyKnownKeywordsAreUsed(t *testing.T) {
	known := []string{
		"type", "description", "properties", "additionalProperties", "items", "required", "default", "enum", "format", "pattern",
		"minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems", "x-kubernetes-int-or-string", "x-kubernetes-list-type",
		"x-kubernetes-list-map-keys", "x-kubernetes-map-type", "x-kubernetes-preserve-unknown-fields",
	}
	var visit func(s props, field string)
	visit = func(s props, field string) {
		for name, property := range s.Properties {
			visit(property, field+"."+name)
		}
		if s.Items != nil {
			visit(*s.Items.Schema, field+"[]")
		}
		if s.AdditionalProperties != nil {
			visit(*s.AdditionalProperties.Schema, field+".*")
		}
		s.Properties, s.Items, s.AdditionalProperties = nil, nil, nil
		if s.XIntOrString {
			s.AnyOf = nil
		}
		// The collector's Validate repeats its CEL rules.
		if field == "OpenTelemetryCollector.spec" {
			s.XValidations = nil
		}
		var keywords map[string]any
		if err := json.Unmarshal([]byte(asJSON(s)), &keywords); err != nil {
			t.Fatal(err)
		}
		for keyword := range keywords {
			if !slices.Contains(known, keyword) {
				t.Errorf("%s uses %s", field, keyword)
			}
		}
		if _, err := regexp.Compile(s.Pattern); err != nil || !slices.Contains([]string{"", "int32", "int64", "duration", "date-time"}, s.Format) {
			t.Errorf("%s has format %q and pattern %q: %v", field, s.Format, s.Pattern, err)
		}
	}
	for kind, crd := range load(t) {
		for _, version := range crd.Spec.Versions {
			visit(*version.Schema.OpenAPIV3Schema, kind)
		}
	}
}

func load(t *testing.T) Schemas {
	t.Helper()
	schemas, err := Load()
	if err != nil || len(schemas) == 0 {
		t.Fatal(schemas, err)
	}
	return schemas
}

func TestClaims(t *testing.T) {
	schemas := load(t)
	for name, want := range map[[2]string]bool{
		{"opentelemetry.io/v1beta1", "OpenTelemetryCollector"}: true,
		{"opentelemetry.io/v1beta1", "Collector"}:              true,
		{"opentelemtry.io/v1beta1", "OpenTelemetryCollector"}:  true,
		{"v1alpha1", "Instrumentation"}:                        true,
		{"agents.example/v1", "Instrumentation"}:               false,
		{"v1", "Service"}:                                      false,
	} {
		if got := schemas.Claims(schema.FromAPIVersionAndKind(name[0], name[1])); got != want {
			t.Errorf("Claims(%v) = %t", name, got)
		}
	}
}
