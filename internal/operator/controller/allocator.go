package controller

import (
	"context"
	"errors"
	"time"

	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/otelkeeper/otelkeeper/api/v1alpha1"
	"github.com/otelkeeper/otelkeeper/api/v1beta1"
	"github.com/otelkeeper/otelkeeper/internal/cluster/facts"
	"github.com/otelkeeper/otelkeeper/internal/core/objects"
	"github.com/otelkeeper/otelkeeper/internal/core/objects/allocator"
	"github.com/otelkeeper/otelkeeper/internal/operator/mtls"
	"github.com/otelkeeper/otelkeeper/internal/operator/owned"
)

// allocatorRecheck is how soon a change is noticed in what no watch covers: rights, certificates
// and the API server's addresses.
const allocatorRecheck = 20 * time.Second

// RegisterAllocator adds the TargetAllocator controller to the manager.
func RegisterAllocator(shared Shared) error {
	mgr := shared.Manager
	a := allocators{Shared: shared, live: mgr.GetAPIReader(), access: facts.NewAccess(mgr.GetClient())}
	edited := predicate.Or[client.Object](predicate.GenerationChangedPredicate{}, predicate.LabelChangedPredicate{}, predicate.AnnotationChangedPredicate{})
	return register(shared, kind[*v1alpha1.TargetAllocator]{
		gvk:    v1alpha1.GroupVersion.WithKind("TargetAllocator"),
		object: func() *v1alpha1.TargetAllocator { return &v1alpha1.TargetAllocator{} },
		list:   func() client.ObjectList { return &v1alpha1.TargetAllocatorList{} },
		policy: func(ta *v1alpha1.TargetAllocator) policy {
			return policy{unmanaged: ta.Spec.ManagementState == v1beta1.Unmanaged, replicas: ta.Spec.Replicas}
		},
		plan:   a.plan,
		status: func(ta *v1alpha1.TargetAllocator) *v1beta1.Status { return &ta.Status.Status },
		report: func(ta *v1alpha1.TargetAllocator, _ objects.Plan, workload *owned.Workload) {
			reportWorkload(&ta.Status, ta.Spec.Image, workload)
		},
		watches: []source.Source{
			source.Kind[client.Object](mgr.GetCache(), &v1beta1.OpenTelemetryCollector{}, handler.EnqueueRequestsFromMapFunc(allocatorsOf), edited),
		},
	})
}

// allocatorsOf returns the allocators that may take their jobs from a collector.
func allocatorsOf(_ context.Context, object client.Object) []reconcile.Request {
	var requests []reconcile.Request
	add := func(name string) {
		requests = append(requests, reconcile.Request{NamespacedName: types.NamespacedName{Namespace: object.GetNamespace(), Name: name}})
	}
	if col, ok := object.(*v1beta1.OpenTelemetryCollector); ok && col.Spec.TargetAllocator.Enabled {
		add(col.Name)
	}
	if name := object.GetLabels()[allocator.LinkLabel]; name != "" {
		add(name)
	}
	return requests
}

type allocators struct {
	Shared
	live   client.Reader
	access *facts.Access
}

func (a allocators) plan(ctx context.Context, ta *v1alpha1.TargetAllocator) (objects.Plan, time.Duration, error) {
	f, err := a.gather(ctx, ta)
	if err != nil {
		return objects.Plan{}, 0, err
	}
	plan := allocator.Build(ta, f)
	// Also for an invalid spec: the last good pods need their certificates renewed.
	if link := (allocator.Link{Name: ta.Name, MTLS: ta.Spec.MTLS, Cluster: f.Cluster}); link.SelfIssued() {
		keeper := mtls.Keeper{Reader: a.live, Writer: client.WithFieldOwner(a.Manager.GetClient(), owned.FieldManager)}
		if err = keeper.Keep(ctx, ta, link, time.Now()); errors.As(err, &mtls.ForeignSecretError{}) {
			plan = objects.Plan{Report: plan.Report}
			plan.Errorf("spec.mtls", "%v", err)
			err = nil
		}
	}
	return plan, allocatorRecheck, err
}

func (a allocators) gather(ctx context.Context, ta *v1alpha1.TargetAllocator) (allocator.Facts, error) {
	f, err := facts.Allocator(ctx, a.Manager.GetClient(), ta, a.Settings, a.Cluster.Current())
	if err != nil {
		return f, err
	}
	if f.SelectedName, err = facts.SelectedName(ctx, a.live, ta); err != nil {
		return f, err
	}
	if ptr.Deref(ta.Spec.NetworkPolicy.Enabled, false) {
		// Without the right to read them, the addresses are unknown and the policy leaves egress alone.
		if f.APIServers, err = facts.APIServers(ctx, a.live); err != nil && !apierrors.IsForbidden(err) {
			return f, err
		}
	}
	f.Held = map[string][]rbacv1.PolicyRule{}
	for _, rights := range allocator.Rights(ta, f) {
		// A review that fails leaves the warning about every right, and must not stop the rollout.
		f.Held[rights.Scope], _ = a.access.Held(ctx, rights)
	}
	return f, nil
}
