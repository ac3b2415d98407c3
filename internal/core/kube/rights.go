package kube

import (
	"strings"

	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
)

// Right is one verb on one resource: what one access review asks about.
type Right = authorizationv1.ResourceAttributes

// RightsOf returns each right that a rule grants, for all namespaces. The first of the rule's
// resource names stands for them all.
func RightsOf(rule rbacv1.PolicyRule) []Right {
	var name string
	if len(rule.ResourceNames) > 0 {
		name = rule.ResourceNames[0]
	}
	var rights []Right
	for _, group := range rule.APIGroups {
		for _, path := range rule.Resources {
			resource, subresource, _ := strings.Cut(path, "/")
			for _, verb := range rule.Verbs {
				rights = append(rights, Right{Group: group, Resource: resource, Subresource: subresource, Name: name, Verb: verb})
			}
		}
	}
	return rights
}
