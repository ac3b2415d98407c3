package bridge

import (
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/otelkeeper/otelkeeper/api/v1beta1"
	"github.com/otelkeeper/otelkeeper/internal/core/kube"
)

// Rules returns the rights that these capabilities use, in every namespace.
func (c Capabilities) Rules() []rbacv1.PolicyRule {
	var rules []rbacv1.PolicyRule
	grant := func(group string, resources []string, verbs ...string) {
		rules = append(rules, rbacv1.PolicyRule{APIGroups: []string{group}, Resources: resources, Verbs: verbs})
	}
	collectors := []string{kube.Collector.Plural}
	switch {
	case c[AcceptsRemoteConfig]:
		grant(v1beta1.GroupVersion.Group, collectors, "get", "list", "create", "update", "delete")
	case c[ReportsEffectiveConfig] || c[ReportsHealth] || c[AcceptsRestartCommand]:
		grant(v1beta1.GroupVersion.Group, collectors, "list")
	}
	if c[ReportsHealth] {
		grant("", []string{"pods"}, "list")
	}
	if c[AcceptsRestartCommand] {
		grant("apps", []string{"daemonsets", "deployments", "statefulsets"}, "get", "patch")
	}
	return rules
}
