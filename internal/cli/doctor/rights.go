package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/otelkeeper/otelkeeper/deploy"
	"github.com/otelkeeper/otelkeeper/internal/cli/installed"
)

// checkRights asks the API server, for each right in the shipped roles, whether the operator has it.
func (d *Doctor) checkRights(ctx context.Context) Check {
	rights, err := d.neededRights()
	if err != nil {
		return unknown(err)
	}
	account := installed.Name
	if d.deployment != nil {
		account = d.deployment.Spec.Template.Spec.ServiceAccountName
	}
	var missing []string
	for _, right := range rights {
		review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
			User:               "system:serviceaccount:" + d.namespace + ":" + account,
			Groups:             []string{"system:authenticated", "system:serviceaccounts", "system:serviceaccounts:" + d.namespace},
			ResourceAttributes: &right,
		}}
		if err := d.client.Create(ctx, review); err != nil {
			return unknown(err)
		}
		if !review.Status.Allowed {
			missing = append(missing, describeRight(right))
		}
	}
	if len(missing) > 0 {
		slices.Sort(missing)
		return Problem.saying("ServiceAccount %s may not %s: apply its roles again", account, some(slices.Compact(missing)))
	}
	return OK.saying("ServiceAccount %s has all that it needs", account)
}

func describeRight(r authorizationv1.ResourceAttributes) string {
	text := r.Verb + " " + strings.TrimSuffix(schema.GroupResource{Group: r.Group, Resource: r.Resource}.String()+"/"+r.Subresource, "/")
	if r.Namespace != "" {
		return text + " in " + r.Namespace
	}
	return text
}

func (d *Doctor) neededRights() ([]authorizationv1.ResourceAttributes, error) {
	objects, err := deploy.Objects(deploy.Options{Namespace: d.namespace, AutoRBACNamespaces: d.settings.Build.AutoRBACNamespaces})
	if err != nil {
		return nil, err
	}
	var rights []authorizationv1.ResourceAttributes
	for _, object := range objects {
		if !strings.HasSuffix(object.GetKind(), "Role") {
			continue
		}
		var role rbacv1.Role
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &role); err != nil {
			return nil, fmt.Errorf("decode role %s: %w", object.GetName(), err)
		}
		for _, rule := range role.Rules {
			for _, right := range expand(rule) {
				for _, right.Namespace = range d.namespacesOf(role, right) {
					rights = append(rights, right)
				}
			}
		}
	}
	return rights, nil
}

func expand(rule rbacv1.PolicyRule) []authorizationv1.ResourceAttributes {
	var rights []authorizationv1.ResourceAttributes
	var right authorizationv1.ResourceAttributes
	if len(rule.ResourceNames) > 0 {
		right.Name = rule.ResourceNames[0]
	}
	for _, right.Group = range rule.APIGroups {
		for _, resource := range rule.Resources {
			right.Resource, right.Subresource, _ = strings.Cut(resource, "/")
			for _, right.Verb = range rule.Verbs {
				rights = append(rights, right)
			}
		}
	}
	return rights
}

// namespacesOf returns where a right is needed; "" is everywhere. With watched namespaces, the main
// role's rights on what lies in a namespace are granted in those alone.
func (d *Doctor) namespacesOf(role rbacv1.Role, right authorizationv1.ResourceAttributes) []string {
	if role.Namespace != "" || role.Name != installed.Name || len(d.settings.WatchNamespaces) == 0 || right.Name != "" {
		return []string{role.Namespace}
	}
	kind, err := d.client.RESTMapper().KindFor(schema.GroupVersionResource{Group: right.Group, Resource: right.Resource})
	if err != nil {
		return nil // The cluster does not serve it.
	}
	if mapping, err := d.client.RESTMapper().RESTMapping(kind.GroupKind()); err == nil && mapping.Scope.Name() == meta.RESTScopeNameRoot {
		return []string{""}
	}
	return d.settings.WatchNamespaces
}
