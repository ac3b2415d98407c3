package children

import (
	"context"
	"fmt"

	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/internal/core/kube"
	"github.com/otelkeeper/otelkeeper/internal/core/objects"
	"github.com/otelkeeper/otelkeeper/internal/core/rollout"
)

// applyOther applies a child other than the workload, in a form that suits all running pods.
func (p *pass) applyOther(ctx context.Context, kind *objects.ChildKind, rendered kube.Object, needs rollout.Needs) error {
	object, _ := rendered.DeepCopyObject().(kube.Object)
	cached := p.index.Get(kind, object)
	needs.Adjust(object)
	if role, isRole := object.(*rbacv1.ClusterRole); isRole && cached != nil {
		if err := p.keepUpstreamRules(ctx, role, cached); err != nil {
			return err
		}
	}
	manifest, err := p.applier.Manifest(kind, object)
	if err != nil || manifest.Matches(cached) {
		return err
	}

	// The child is new or has changed, and pods of the last good template may depend on how it was.
	deferred := needs.DefersUpdate(kind)
	if cached == nil {
		deferred = needs.DefersCreation(kind)
	}
	if deferred {
		p.warnf("%s %s follows the spec once the new pods are proven", kind.Kind, object.GetName())
		return nil
	}
	if needs.Merges(kind) {
		live, err := p.readWhole(ctx, kind, object)
		if err != nil {
			return err
		}
		rollout.Merge(object, live)
		manifest, err = p.applier.Manifest(kind, object)
		if err != nil || manifest.Matches(cached) {
			return err
		}
	}

	current, err := p.applier.Read(ctx, kind, client.ObjectKeyFromObject(object))
	if err != nil {
		return err
	}
	// A ServiceAccount that was made beforehand, say to give it a cloud role, is used as it is.
	if kind == objects.ServiceAccounts && current.Record != nil && current.Record.Foreign() {
		return nil
	}
	_, err = p.applier.Write(ctx, current, manifest)

	// The API server lets nobody grant a right that they lack, and upstream held more than we do.
	upstreamsRole := kind.ClusterScoped && cached != nil && cached.FromUpstream
	if upstreamsRole && apierrors.IsForbidden(err) {
		p.warnf("%s %s grants more than the operator may, so it stays as it is: keep it up to date yourself", kind.Kind, cached.Name)
		return nil
	}
	return err
}

// readWhole reads more than the metadata of the object that is named like child. The result is empty
// if there is none.
func (p *pass) readWhole(ctx context.Context, kind *objects.ChildKind, child kube.Object) (kube.Object, error) {
	empty, err := p.client.Scheme().New(kind.GroupVersionKind)
	live, _ := empty.(kube.Object)
	if err == nil {
		err = p.client.Get(ctx, client.ObjectKeyFromObject(child), live)
	}
	if client.IgnoreNotFound(err) != nil {
		return nil, fmt.Errorf("read %s %s: %w", kind.Kind, child.GetName(), err)
	}
	return live, nil
}
