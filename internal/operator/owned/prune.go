package owned

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/internal/core/kube"
	"github.com/otelkeeper/otelkeeper/internal/core/rollout"
)

// prune deletes the children that the plan does not hold and no pod needs.
func (p *pass) prune(ctx context.Context, planned map[*kind][]kube.Object, s *step) error {
	children := p.index.children(p.key)
	inherited := slices.ContainsFunc(children, func(r *record) bool { return r.kind == clusterRoles && (r.upstream || r.inherited != "") })
	var doomed, configs []*record
	for _, r := range children {
		switch {
		case r.DeletionTimestamp != nil, slices.ContainsFunc(planned[r.kind], func(o kube.Object) bool { return o.GetName() == r.Name }):
		case r.kind.clusterScoped && inherited, !r.kind.clusterScoped && r.ownerUID != p.owner.GetUID():
		case r.kind == configMaps:
			configs = append(configs, r)
		case r.kind.expendable || !s.guarding():
			doomed = append(doomed, r)
		}
	}
	var errs []error
	for _, r := range append(doomed, p.surplusConfigs(configs, s)...) {
		errs = append(errs, p.remove(ctx, r))
	}
	return errors.Join(errs...)
}

// surplusConfigs returns the old ConfigMaps beyond the newest few that nothing mounts.
func (p *pass) surplusConfigs(old []*record, s *step) []*record {
	if len(old) <= p.owner.OldConfigMaps || !p.index.synced(pods) {
		return nil
	}
	mounted := map[string]bool{}
	if s != nil {
		names := slices.Concat(s.current.record.workload.configMaps, rollout.MountedConfigMaps(&s.lastGood.Template.Spec))
		for _, pod := range p.index.pods(s.current.record) {
			names = append(names, pod.ConfigMaps...)
		}
		for _, name := range names {
			mounted[name] = true
		}
	}
	slices.SortFunc(old, func(a, b *record) int {
		// Creation times are whole seconds; within one, the later write has the higher version.
		return cmp.Or(b.CreationTimestamp.Compare(a.CreationTimestamp.Time),
			cmp.Compare(len(b.ResourceVersion), len(a.ResourceVersion)), cmp.Compare(b.ResourceVersion, a.ResourceVersion))
	})
	return slices.DeleteFunc(old[p.owner.OldConfigMaps:], func(r *record) bool { return mounted[r.Name] })
}

// Sweep deletes the cluster-scoped children of a resource that is gone. The garbage collector
// cannot, as they have no owner reference, and a finalizer would make deletion depend on us.
func (s *Syncer) Sweep(ctx context.Context, ownerKind schema.GroupVersionKind, name types.NamespacedName) error {
	key := ownerKey{ownerKind.Kind, name}
	s.carry(key, carriedState{})
	orphans := slices.DeleteFunc(s.index.children(key), func(r *record) bool { return !r.kind.clusterScoped })
	if len(orphans) == 0 {
		return nil
	}
	owner := &metav1.PartialObjectMetadata{}
	owner.SetGroupVersionKind(ownerKind)
	if err := s.client.Get(ctx, name, owner); !apierrors.IsNotFound(err) {
		return err
	}
	var errs []error
	for _, r := range orphans {
		errs = append(errs, s.remove(ctx, r))
	}
	return errors.Join(errs...)
}

// remove deletes the very object that r describes, and no later one of its name.
func (s *Syncer) remove(ctx context.Context, r *record, options ...client.DeleteOption) error {
	if err := s.client.Delete(ctx, r.stub(), append(options, client.Preconditions{UID: &r.UID})...); err != nil {
		return client.IgnoreNotFound(fmt.Errorf("delete %s %s: %w", r.kind.Kind, r.Name, err))
	}
	writes.WithLabelValues(r.kind.Kind, "delete").Inc()
	return nil
}
