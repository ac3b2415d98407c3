// Package controller keeps the children and the status of collectors, allocators and bridges.
// One reconciler owns the flow; each kind states only its differences.
package controller

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/otelkeeper/otelkeeper/api/v1beta1"
	"github.com/otelkeeper/otelkeeper/internal/core/objects"
	"github.com/otelkeeper/otelkeeper/internal/operator/owned"
)

const (
	workers     = 4
	passTimeout = time.Minute

	// childDelay gathers the changes of a resource's children and pods into one pass.
	childDelay = time.Second
	// How soon to look again: after a race, while another operator runs, and after a refusal.
	raceDelay    = time.Second
	pausedDelay  = 10 * time.Second
	refusedDelay = 20 * time.Second

	// upstreamFinalizer is the OpenTelemetry Operator's. With that operator gone, nothing else
	// would release it.
	upstreamFinalizer = "opentelemetrycollector.opentelemetry.io/finalizer"
)

// Shared is what the controllers of all kinds use.
type Shared struct {
	Manager  manager.Manager
	Settings objects.Settings
	Cluster  owned.Cluster
	Index    *owned.Index
	// Paused returns why nothing may be written, or "".
	Paused func() string
}

// kind is what sets one kind of resource apart.
type kind[T client.Object] struct {
	gvk    schema.GroupVersionKind
	object func() T
	list   func() client.ObjectList
	policy func(T) policy
	// plan gathers facts and builds. If recheck is set, the facts may be out of date by then.
	plan func(context.Context, T) (plan objects.Plan, recheck time.Duration, err error)
	// status points to the part that every kind has, and report fills in the rest.
	// The workload is nil if there is none.
	status func(T) *v1beta1.Status
	report func(T, objects.Plan, *owned.Workload)
	// watches are what else wakes a resource, beside itself and its children.
	watches []source.Source
}

// policy is what a spec says about the care of its children.
type policy struct {
	unmanaged     bool
	replicas      *int32
	oldConfigMaps int
}

type reconciler[T client.Object] struct {
	Shared
	kind   kind[T]
	client client.Client
	syncer *owned.Syncer
	status *statusWriter
}

// register adds the controller of a kind to the manager.
func register[T client.Object](shared Shared, k kind[T]) error {
	mgr := shared.Manager
	r := &reconciler[T]{Shared: shared, kind: k, client: mgr.GetClient(), syncer: owned.NewSyncer(shared.Index), status: newStatusWriter(mgr)}
	c, err := controller.New(strings.ToLower(k.gvk.Kind), mgr, controller.Options{
		Reconciler:              r,
		MaxConcurrentReconciles: workers,
		RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](raceDelay, refusedDelay),
	})
	if err != nil {
		return fmt.Errorf("make the %s controller: %w", k.gvk.Kind, err)
	}
	itself := source.Kind[client.Object](mgr.GetCache(), k.object(), &handler.EnqueueRequestForObject{})
	for _, s := range append(k.watches, itself, source.Func(r.watchSurroundings)) {
		if err := c.Watch(s); err != nil {
			return fmt.Errorf("add a watch to the %s controller: %w", k.gvk.Kind, err)
		}
	}
	return nil
}

// watchSurroundings wakes a resource when its children change, and all when the cluster's APIs do.
func (r *reconciler[T]) watchSurroundings(ctx context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
	wake := func(name types.NamespacedName) { queue.AddAfter(reconcile.Request{NamespacedName: name}, childDelay) }
	r.Cluster.OnChange(func() {
		all := r.kind.list()
		err := r.client.List(ctx, all, client.UnsafeDisableDeepCopy)
		if err == nil {
			err = meta.EachListItem(all, func(item runtime.Object) error {
				if object, ok := item.(client.Object); ok {
					wake(client.ObjectKeyFromObject(object))
				}
				return nil
			})
		}
		if err != nil && ctx.Err() == nil {
			log.FromContext(ctx).Error(err, "Cannot list resources after a change of the cluster's APIs", "kind", r.kind.gvk.Kind)
		}
	})
	r.Index.Listen(ctx, r.kind.gvk.Kind, wake)
	return nil
}

// Reconcile makes one pass over a resource. Only an unexpected failure is an error.
func (r *reconciler[T]) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	if r.Paused() != "" {
		return reconcile.Result{RequeueAfter: pausedDelay}, nil
	}
	passCtx, cancel := context.WithTimeout(ctx, passTimeout)
	defer cancel()
	recheck, err := r.pass(passCtx, request.NamespacedName)
	switch {
	case ctx.Err() != nil:
		return reconcile.Result{}, nil // The operator is stopping; the next leader goes on.
	case owned.Transient(err):
		log.FromContext(ctx).V(1).Info("Trying again", "cause", err.Error())
		recheck = raceDelay
	case owned.Refusal(err) != "":
		recheck = soonest(recheck, refusedDelay)
	case err != nil:
		return reconcile.Result{}, err
	}
	return reconcile.Result{RequeueAfter: recheck}, nil
}

func (r *reconciler[T]) pass(ctx context.Context, name types.NamespacedName) (recheck time.Duration, err error) {
	object := r.kind.object()
	if err := r.client.Get(ctx, name, object); client.IgnoreNotFound(err) != nil {
		return 0, err
	} else if err != nil {
		r.status.forget(name)
		return 0, r.syncer.Sweep(ctx, r.kind.gvk, name)
	}
	if err := r.releaseFinalizer(ctx, object); err != nil {
		return 0, err
	}
	policy := r.kind.policy(object)
	if policy.unmanaged || object.GetDeletionTimestamp() != nil {
		return 0, nil
	}

	var outcome owned.Outcome
	plan, recheck, err := r.plan(ctx, object)
	planned := err == nil
	observed := r.kind.status(object).ObservedGeneration
	edited := observed > 0 && object.GetGeneration() > observed
	if planned {
		outcome, err = r.syncer.Sync(ctx, owned.Owner{
			Object:        object,
			Kind:          r.kind.gvk,
			Replicas:      policy.replicas,
			OldConfigMaps: policy.oldConfigMaps,
			Edited:        edited,
		}, plan, time.Now())
	}
	if owned.Transient(err) && !errors.Is(err, owned.ErrRetry) {
		return 0, err
	}

	updated, _ := object.DeepCopyObject().(T)
	describe(r.kind.status(updated), object.GetGeneration(), plan, outcome, err)
	if edited && err != nil && (!planned || outcome.Workload != nil && outcome.Workload.Unclaimed) {
		// Nothing else tells the next pass that a workload which upstream left lacks this edit.
		r.kind.status(updated).ObservedGeneration = observed
	}
	if planned {
		r.kind.report(updated, plan, outcome.Workload)
	}
	wait, statusErr := r.status.write(ctx, object, updated, r.kind.status(object), r.kind.status(updated))
	if statusErr != nil {
		return 0, statusErr
	}
	return soonest(recheck, outcome.Recheck, wait), err
}

// plan turns a builder's panic into that resource's error.
func (r *reconciler[T]) plan(ctx context.Context, object T) (plan objects.Plan, recheck time.Duration, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			log.FromContext(ctx).Error(nil, "Panic while rendering", "panic", cause, "stack", string(debug.Stack()))
			plan = objects.Plan{}
			plan.Errorf("spec", "the operator failed to render it (%v): please report this as a bug", cause)
		}
	}()
	return r.kind.plan(ctx, object)
}

func (r *reconciler[T]) releaseFinalizer(ctx context.Context, object T) error {
	if !slices.Contains(object.GetFinalizers(), upstreamFinalizer) {
		return nil
	}
	before, _ := object.DeepCopyObject().(T)
	object.SetFinalizers(slices.DeleteFunc(object.GetFinalizers(), func(f string) bool { return f == upstreamFinalizer }))
	patch := client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{})
	if err := r.client.Patch(ctx, object, patch, client.FieldOwner(owned.FieldManager)); err != nil {
		return fmt.Errorf("remove finalizer %s: %w", upstreamFinalizer, err)
	}
	return nil
}

// soonest returns the shortest of the waits that are set.
func soonest(waits ...time.Duration) time.Duration {
	if waits = slices.DeleteFunc(waits, func(d time.Duration) bool { return d <= 0 }); len(waits) == 0 {
		return 0
	}
	return slices.Min(waits)
}
