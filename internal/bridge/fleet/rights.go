package fleet

import (
	"context"
	"fmt"
	"path"

	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/otelkeeper/otelkeeper/internal/core/kube"
	"github.com/otelkeeper/otelkeeper/internal/core/objects"
)

// CheckRights returns an error that names each of rules that the bridge lacks. It asks about itself,
// which needs no right, where cluster.Allowed would need one.
func (f *Fleet) CheckRights(ctx context.Context, rules []rbacv1.PolicyRule) error {
	var missing []rbacv1.PolicyRule
	for _, rule := range rules {
		for _, right := range kube.RightsOf(rule) {
			question := &authorizationv1.SelfSubjectAccessReview{}
			question.Spec.ResourceAttributes = &right
			review, err := f.reviews.Create(ctx, question, metav1.CreateOptions{})
			if err != nil {
				return fmt.Errorf("ask the API server for the bridge's rights: %w", err)
			}
			if !review.Status.Allowed {
				missing = addRight(missing, right)
			}
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("the bridge's capabilities need %s: "+
			"apply what `otelkeeper render --roles` prints for it, or turn capabilities off", objects.DescribeRules(missing))
	}
	return nil
}

// addRight joins a right to the last rule if that is about the same resource, so that the message names it once.
func addRight(rules []rbacv1.PolicyRule, right kube.Right) []rbacv1.PolicyRule {
	resource := path.Join(right.Resource, right.Subresource)
	if last := len(rules) - 1; last >= 0 && rules[last].APIGroups[0] == right.Group && rules[last].Resources[0] == resource {
		rules[last].Verbs = append(rules[last].Verbs, right.Verb)
		return rules
	}
	return append(rules, rbacv1.PolicyRule{
		APIGroups: []string{right.Group}, Resources: []string{resource}, Verbs: []string{right.Verb},
	})
}
