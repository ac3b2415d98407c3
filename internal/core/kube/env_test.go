package kube_test

import (
	"slices"
	"testing"

	"github.com/otelkeeper/otelkeeper/internal/core/kube"
)

func TestExpandEnv(t *testing.T) {
	variables := map[string]string{"A": "1", "B": "$(A)"}
	for _, c := range []struct {
		text, want string
		references []string
	}{
		{"$(A):$(A)", "1:1", []string{"A", "A"}},
		{"$(B)", "$(A)", []string{"B"}},
		{"$(UNDEFINED)", "$(UNDEFINED)", []string{"UNDEFINED"}},
		{"$$(A)", "$(A)", nil},
		{"$$$(A)", "$1", []string{"A"}},
		{"$(A $$", "$(A $", nil},
		{"$A ${A} $", "$A ${A} $", nil},
	} {
		if got := kube.ExpandEnv(c.text, variables); got != c.want {
			t.Errorf("%q expands to %q, want %q", c.text, got, c.want)
		}
		if got := kube.EnvReferences(c.text); !slices.Equal(got, c.references) {
			t.Errorf("%q refers to %q, want %q", c.text, got, c.references)
		}
	}
}

func TestEscapedTextSurvivesTheKubelet(t *testing.T) {
	variables := map[string]string{"A": "1"}
	var check func(text string)
	check = func(text string) {
		if got := kube.ExpandEnv(kube.EscapeEnv(text), variables); got != text {
			t.Errorf("the value %q becomes %q", text, got)
		}
		if got := kube.ExpandEnv(kube.EscapeEnvPart(text)+kube.EnvReference("A"), variables); got != text+"1" {
			t.Errorf("the part %q, followed by a reference, becomes %q", text, got)
		}
		if len(text) < 6 {
			for _, next := range "$(A)" {
				check(text + string(next))
			}
		}
	}
	check("")
}
