package fleet

import (
	"context"
	"fmt"

	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/otelkeeper/otelkeeper/internal/core/objects"
)

// CheckRights returns an error that names each of rules that the bridge lacks. A rule must have
// one API group.
func (f *Fleet) CheckRights(ctx context.Context, rules []rbacv1.PolicyRule) error {
	var missing []rbacv1.PolicyRule
	for _, rule := range rules {
		for _, resource := range rule.Resources {
			verbs, err := f.denied(ctx, rule.APIGroups[0], resource, rule.Verbs)
			if err != nil {
				return fmt.Errorf("ask the API server for the bridge's rights: %w", err)
			}
			if len(verbs) > 0 {
				missing = append(missing, rbacv1.PolicyRule{APIGroups: rule.APIGroups, Resources: []string{resource}, Verbs: verbs})
			}
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("the bridge's capabilities need %s: apply what `otelkeeper render --roles` prints for it, or turn capabilities off", objects.DescribeRules(missing))
	}
	return nil
}

func (f *Fleet) denied(ctx context.Context, group, resource string, verbs []string) ([]string, error) {
	var denied []string
	for _, verb := range verbs {
		review, err := f.reviews.Create(ctx, &authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{
			ResourceAttributes: &authorizationv1.ResourceAttributes{Group: group, Resource: resource, Verb: verb},
		}}, metav1.CreateOptions{})
		if err != nil {
			return nil, err
		}
		if !review.Status.Allowed {
			denied = append(denied, verb)
		}
	}
	return denied, nil
}
