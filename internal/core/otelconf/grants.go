package otelconf

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
)

// grant is one verb on one resource.
type grant struct{ group, resource, verb string }

type grants map[grant]bool

func (g grants) add(group string, resources, verbs []string) {
	for _, resource := range resources {
		for _, verb := range verbs {
			g[grant{group, resource, verb}] = true
		}
	}
}

// rules returns one rule for each group and set of verbs, with everything sorted.
func (g grants) rules() []rbacv1.PolicyRule {
	type target struct{ group, name string }
	verbsOn := map[target][]string{}
	for one := range g {
		t := target{one.group, one.resource}
		verbsOn[t] = append(verbsOn[t], one.verb)
	}
	resourcesOf := map[target][]string{}
	for t, verbs := range verbsOn {
		slices.Sort(verbs)
		rule := target{t.group, strings.Join(verbs, " ")}
		resourcesOf[rule] = append(resourcesOf[rule], t.name)
	}
	var rules []rbacv1.PolicyRule
	for _, rule := range slices.SortedFunc(maps.Keys(resourcesOf), func(a, b target) int {
		return cmp.Or(cmp.Compare(a.group, b.group), cmp.Compare(a.name, b.name))
	}) {
		slices.Sort(resourcesOf[rule])
		rules = append(rules, rbacv1.PolicyRule{
			APIGroups: []string{rule.group}, Resources: resourcesOf[rule], Verbs: strings.Fields(rule.name),
		})
	}
	return rules
}

// Within returns the part of rules that held covers. Both are about resources, not URLs.
func Within(rules, held []rbacv1.PolicyRule) []rbacv1.PolicyRule { return filter(rules, held, true) }

// Beyond returns the part of rules that held does not cover.
func Beyond(rules, held []rbacv1.PolicyRule) []rbacv1.PolicyRule { return filter(rules, held, false) }

func filter(rules, held []rbacv1.PolicyRule, covered bool) []rbacv1.PolicyRule {
	all := grants{}
	for _, rule := range rules {
		for _, group := range rule.APIGroups {
			all.add(group, rule.Resources, rule.Verbs)
		}
	}
	maps.DeleteFunc(all, func(one grant, _ bool) bool { return slices.ContainsFunc(held, one.coveredBy) != covered })
	return all.rules()
}

func (g grant) coveredBy(rule rbacv1.PolicyRule) bool {
	return len(rule.ResourceNames) == 0 &&
		containsAny(rule.APIGroups, g.group, rbacv1.APIGroupAll) &&
		containsAny(rule.Resources, g.resource, rbacv1.ResourceAll) &&
		containsAny(rule.Verbs, g.verb, rbacv1.VerbAll)
}
