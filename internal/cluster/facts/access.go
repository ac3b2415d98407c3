package facts

import (
	"context"
	"fmt"
	"strings"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/util/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/otelkeeper/otelkeeper/internal/core/objects"
)

const (
	// A refusal is not believed for long, as someone is likely to be granting the right.
	accessDeniedFor  = 5 * time.Second
	accessAllowedFor = 5 * time.Minute
	accessCacheSize  = 8192
	// maxReviews bounds what one resource can make the operator ask. Further rights count as missing.
	maxReviews = 256
)

// Access asks the API server what ServiceAccounts may do, and remembers the answers for a while.
type Access struct {
	writer  client.Writer
	answers *cache.LRUExpireCache
}

// NewAccess returns an Access that creates its SubjectAccessReviews through writer.
func NewAccess(writer client.Writer) *Access {
	return &Access{writer: writer, answers: cache.NewLRUExpireCache(accessCacheSize)}
}

type accessQuestion struct {
	namespace, account, scope string
	group, resource, verb     string
}

// Held returns the part of rights that their ServiceAccount has. It never fails: a review that does
// leaves the warning about every right, which is better than stopping the rollout.
func (a *Access) Held(ctx context.Context, rights objects.Rights) ([]rbacv1.PolicyRule, error) {
	var questions []accessQuestion
	for _, rule := range rights.Rules {
		for _, group := range rule.APIGroups {
			for _, resource := range rule.Resources {
				for _, verb := range rule.Verbs {
					questions = append(questions, accessQuestion{rights.Namespace, rights.Account, rights.Scope, group, resource, verb})
				}
			}
		}
	}
	var held []rbacv1.PolicyRule
	for _, q := range questions[:min(len(questions), maxReviews)] {
		allowed, err := a.allowed(ctx, q)
		if err != nil {
			log.FromContext(ctx).V(1).Info("Cannot tell which rights are held", "cause", err.Error())
			return nil, nil
		}
		if allowed {
			held = append(held, rbacv1.PolicyRule{APIGroups: []string{q.group}, Resources: []string{q.resource}, Verbs: []string{q.verb}})
		}
	}
	return held, nil
}

func (a *Access) allowed(ctx context.Context, q accessQuestion) (bool, error) {
	if answer, known := a.answers.Get(q); known {
		return answer == true, nil
	}
	resource, subresource, _ := strings.Cut(q.resource, "/")
	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User:   "system:serviceaccount:" + q.namespace + ":" + q.account,
		Groups: []string{"system:serviceaccounts", "system:serviceaccounts:" + q.namespace, "system:authenticated"},
		ResourceAttributes: &authorizationv1.ResourceAttributes{
			Namespace: q.scope, Group: q.group, Resource: resource, Subresource: subresource, Verb: q.verb,
		},
	}}
	if err := a.writer.Create(ctx, review); err != nil {
		return false, fmt.Errorf("review the access of ServiceAccount %s: %w", q.account, err)
	}
	lifetime := accessDeniedFor
	if review.Status.Allowed {
		lifetime = accessAllowedFor
	}
	a.answers.Add(q, review.Status.Allowed, lifetime)
	return review.Status.Allowed, nil
}
