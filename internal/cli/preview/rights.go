package preview

import (
	"context"
	"fmt"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/internal/core/objects"
)

// held returns the rules that are bound to a ServiceAccount where it needs rights, as far as they
// can be read. The operator asks the API server, which files cannot answer.
func (o *Operator) held(ctx context.Context, rights objects.Rights) ([]rbacv1.PolicyRule, error) {
	if len(rights.Rules) == 0 {
		return nil, nil
	}
	bindings, err := o.bindings(ctx, rights.Scope)
	if err != nil {
		return nil, err
	}
	var rules []rbacv1.PolicyRule
	for _, binding := range bindings {
		if !slices.ContainsFunc(binding.Subjects, func(s rbacv1.Subject) bool {
			return s.Kind == rbacv1.ServiceAccountKind && s.Namespace == rights.Namespace && s.Name == rights.Account
		}) {
			continue
		}
		var role rbacv1.Role
		var clusterRole rbacv1.ClusterRole
		if ref := binding.RoleRef; ref.Kind == "Role" {
			err = o.Reader.Get(ctx, client.ObjectKey{Namespace: rights.Scope, Name: ref.Name}, &role)
		} else {
			err = o.Reader.Get(ctx, client.ObjectKey{Name: ref.Name}, &clusterRole)
		}
		if err != nil && !Unreadable(err) {
			return nil, fmt.Errorf("get %s %s: %w", binding.RoleRef.Kind, binding.RoleRef.Name, err)
		}
		rules = slices.Concat(rules, role.Rules, clusterRole.Rules)
	}
	return rules, nil
}

// bindings returns those that hold in a namespace, or with none those that hold everywhere.
func (o *Operator) bindings(ctx context.Context, namespace string) ([]rbacv1.RoleBinding, error) {
	var local rbacv1.RoleBindingList
	if namespace != "" {
		if err := o.Reader.List(ctx, &local, client.InNamespace(namespace)); err != nil && !Unreadable(err) {
			return nil, fmt.Errorf("list RoleBindings: %w", err)
		}
	}
	if o.clusterBindings == nil {
		o.clusterBindings = &rbacv1.ClusterRoleBindingList{}
		if err := o.Reader.List(ctx, o.clusterBindings); err != nil && !Unreadable(err) {
			return nil, fmt.Errorf("list ClusterRoleBindings: %w", err)
		}
	}
	for _, binding := range o.clusterBindings.Items {
		local.Items = append(local.Items, rbacv1.RoleBinding(binding))
	}
	return local.Items, nil
}
