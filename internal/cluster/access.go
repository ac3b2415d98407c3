package cluster

import (
	"context"
	"fmt"
	"strings"

	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Right is one verb on one resource: what one access review asks about.
type Right = authorizationv1.ResourceAttributes

// Expand returns each right that a rule grants, for all namespaces. The first of the rule's
// resource names stands for them all.
func Expand(rule rbacv1.PolicyRule) []Right {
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

// Subject is a user, with the groups whose rights count as the user's.
type Subject struct {
	User   string
	Groups []string
}

// ServiceAccount returns the subject that the API server sees in the account's token.
func ServiceAccount(namespace, name string) Subject {
	return Subject{
		User:   "system:serviceaccount:" + namespace + ":" + name,
		Groups: []string{"system:serviceaccounts", "system:serviceaccounts:" + namespace, "system:authenticated"},
	}
}

// Allowed asks the API server whether a subject has a right.
func Allowed(ctx context.Context, c client.Writer, subject Subject, right Right) (bool, error) {
	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User: subject.User, Groups: subject.Groups, ResourceAttributes: &right,
	}}
	if err := c.Create(ctx, review); err != nil {
		return false, fmt.Errorf("review the rights of %s: %w", subject.User, err)
	}
	return review.Status.Allowed, nil
}
