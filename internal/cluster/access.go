package cluster

import (
	"context"
	"fmt"

	authorizationv1 "k8s.io/api/authorization/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/internal/core/kube"
)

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
func Allowed(ctx context.Context, c client.Writer, subject Subject, right kube.Right) (bool, error) {
	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User: subject.User, Groups: subject.Groups, ResourceAttributes: &right,
	}}
	if err := c.Create(ctx, review); err != nil {
		return false, fmt.Errorf("review the rights of %s: %w", subject.User, err)
	}
	return review.Status.Allowed, nil
}
