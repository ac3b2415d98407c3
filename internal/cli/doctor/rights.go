package doctor

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/otelkeeper/otelkeeper/deploy"
	"github.com/otelkeeper/otelkeeper/internal/cli/installed"
	"github.com/otelkeeper/otelkeeper/internal/cluster"
	"github.com/otelkeeper/otelkeeper/internal/core/kube"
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
		allowed, err := cluster.Allowed(ctx, d.client, cluster.ServiceAccount(d.namespace, account), right)
		if err != nil {
			return unknown(err)
		}
		if !allowed {
			missing = append(missing, describeRight(right))
		}
	}
	if len(missing) > 0 {
		slices.Sort(missing)
		return Problem.saying("ServiceAccount %s may not %s: apply its roles again", account, some(slices.Compact(missing)))
	}
	return OK.saying("ServiceAccount %s has all that it needs", account)
}

func describeRight(r kube.Right) string {
	text := r.Verb + " " + path.Join(schema.GroupResource{Group: r.Group, Resource: r.Resource}.String(), r.Subresource)
	if r.Namespace != "" {
		return text + " in " + r.Namespace
	}
	return text
}

func (d *Doctor) neededRights() ([]kube.Right, error) {
	objects, err := deploy.Objects(deploy.Options{Namespace: d.namespace, AutoRBACNamespaces: d.settings.Build.AutoRBACNamespaces})
	if err != nil {
		return nil, err
	}
	var rights []kube.Right
	for _, object := range objects {
		if !strings.HasSuffix(object.GetKind(), "Role") {
			continue
		}
		var role rbacv1.Role
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &role); err != nil {
			return nil, fmt.Errorf("decode role %s: %w", object.GetName(), err)
		}
		for _, rule := range role.Rules {
			for _, right := range kube.RightsOf(rule) {
				for _, namespace := range d.namespacesOf(role, right) {
					right.Namespace = namespace
					rights = append(rights, right)
				}
			}
		}
	}
	return rights, nil
}

// namespacesOf returns where a right is needed; "" is everywhere. With watched namespaces, the main
// role's rights on what lies in a namespace are granted in those alone.
func (d *Doctor) namespacesOf(role rbacv1.Role, right kube.Right) []string {
	if role.Namespace != "" || role.Name != installed.Name || len(d.settings.WatchNamespaces) == 0 || right.Name != "" {
		return []string{role.Namespace}
	}
	kind, err := d.client.RESTMapper().KindFor(schema.GroupVersionResource{Group: right.Group, Resource: right.Resource})
	if err != nil {
		return nil // The cluster does not serve it.
	}
	mapping, err := d.client.RESTMapper().RESTMapping(kind.GroupKind())
	if err == nil && mapping.Scope.Name() == meta.RESTScopeNameRoot {
		return []string{""}
	}
	return d.settings.WatchNamespaces
}
