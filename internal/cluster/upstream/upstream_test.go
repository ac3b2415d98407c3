package upstream

import (
	"testing"

	admissionv1 "k8s.io/api/admissionregistration/v1"
)

func TestAnotherProjectsHookIsNotUpstreams(t *testing.T) {
	for _, c := range []struct {
		name, group string
		want        bool
	}{
		{"mopentelemetrycollectorbeta.kb.io", Group, true},
		{"vinstrumentationcreateupdate.kb.io", Group, true},
		{"minstrumentation.kb.io", "vendor.example.com", false},
		{"vpolicy.kb.io", Group, false},
		{"validate.otelkeeper.dev", Group, false},
	} {
		rules := []admissionv1.RuleWithOperations{{Rule: admissionv1.Rule{APIGroups: []string{c.group}}}}
		if got := isHook(c.name, rules); got != c.want {
			t.Errorf("%s on %s: got %t", c.name, c.group, got)
		}
	}
}
