package controller

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/version"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/otelkeeper/otelkeeper/api/v1alpha1"
	"github.com/otelkeeper/otelkeeper/api/v1beta1"
	"github.com/otelkeeper/otelkeeper/internal/cluster/facts"
	"github.com/otelkeeper/otelkeeper/internal/core/images"
	"github.com/otelkeeper/otelkeeper/internal/core/objects"
	"github.com/otelkeeper/otelkeeper/internal/core/objects/allocator"
	"github.com/otelkeeper/otelkeeper/internal/core/objects/collector"
	"github.com/otelkeeper/otelkeeper/internal/operator/owned"
)

// rightsRecheck is how soon rights that an administrator grants by hand are noticed.
const rightsRecheck = time.Minute

// RegisterCollector adds the OpenTelemetryCollector controller to the manager.
func RegisterCollector(shared Shared) error {
	c := collectors{Shared: shared, reader: shared.Manager.GetClient(), access: facts.NewAccess(shared.Manager.GetClient())}
	return register(shared, kind[*v1beta1.OpenTelemetryCollector]{
		gvk:    v1beta1.GroupVersion.WithKind("OpenTelemetryCollector"),
		object: func() *v1beta1.OpenTelemetryCollector { return &v1beta1.OpenTelemetryCollector{} },
		list:   func() client.ObjectList { return &v1beta1.OpenTelemetryCollectorList{} },
		policy: collectorPolicy,
		plan:   c.plan,
		status: func(col *v1beta1.OpenTelemetryCollector) *v1beta1.Status { return &col.Status.Status },
		report: reportCollector,
		watches: []source.Source{
			source.Kind[client.Object](shared.Manager.GetCache(), &v1alpha1.TargetAllocator{}, handler.EnqueueRequestsFromMapFunc(c.served)),
		},
	})
}

type collectors struct {
	Shared
	reader client.Reader
	access *facts.Access
}

func collectorPolicy(col *v1beta1.OpenTelemetryCollector) policy {
	spec, _ := collector.Normalize(col.Spec)
	replicas := spec.Replicas
	if scaler := spec.Autoscaler; replicas != nil && scaler != nil && scaler.MinReplicas != nil {
		replicas = new(max(*replicas, *scaler.MinReplicas))
	}
	return policy{unmanaged: spec.ManagementState == v1beta1.Unmanaged, replicas: replicas, oldConfigMaps: max(spec.ConfigVersions, 1)}
}

func (c collectors) plan(ctx context.Context, col *v1beta1.OpenTelemetryCollector) (plan objects.Plan, recheck time.Duration, err error) {
	f, err := facts.Collector(ctx, c.reader, col, c.Settings, c.Cluster.Current())
	if err != nil {
		return plan, 0, err
	}
	if plan = collector.Build(col, f); len(plan.Manual) > 0 {
		// A review that fails leaves the warning about every right, and must not stop the rollout.
		if f.Held, err = c.access.Held(ctx, collector.Rights(col, f)); err == nil && len(f.Held) > 0 {
			plan = collector.Build(col, f)
		}
		recheck = rightsRecheck
	}
	return plan, recheck, c.warnOfAllocator(ctx, col, &plan)
}

// warnOfAllocator passes on an allocator's trouble, since its collector's pods look well meanwhile.
func (c collectors) warnOfAllocator(ctx context.Context, col *v1beta1.OpenTelemetryCollector, plan *objects.Plan) error {
	link := col.Labels[allocator.LinkLabel]
	if link == "" && !col.Spec.TargetAllocator.Enabled {
		return nil
	}
	var ta v1alpha1.TargetAllocator
	if err := c.reader.Get(ctx, types.NamespacedName{Namespace: col.Namespace, Name: cmp.Or(link, col.Name)}, &ta); err != nil {
		return client.IgnoreNotFound(err)
	}
	if stalled := meta.FindStatusCondition(ta.Status.Conditions, v1beta1.ConditionStalled); stalled != nil {
		plan.Warnf("spec.targetAllocator", "TargetAllocator %s is stalled: %s", ta.Name, stalled.Message)
	}
	return nil
}

// served returns the collectors that an allocator may belong to.
func (c collectors) served(ctx context.Context, ta client.Object) []reconcile.Request {
	requests := []reconcile.Request{{NamespacedName: client.ObjectKeyFromObject(ta)}}
	var linked v1beta1.OpenTelemetryCollectorList
	// The cache fails only before it has started, and then every collector is yet to be looked at.
	_ = c.reader.List(ctx, &linked, client.InNamespace(ta.GetNamespace()),
		client.MatchingLabelsSelector{Selector: labels.SelectorFromValidatedSet(labels.Set{allocator.LinkLabel: ta.GetName()})})
	for i := range linked.Items {
		requests = append(requests, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(&linked.Items[i])})
	}
	return requests
}

func reportCollector(col *v1beta1.OpenTelemetryCollector, plan objects.Plan, workload *owned.Workload) {
	status := &col.Status
	held := col.Spec.UpgradeStrategy == v1beta1.UpgradeNone || workload != nil && workload.Adopted
	if len(plan.Errors) == 0 {
		status.Migrations = plan.Migrations
		status.Scale.MinReplicas = plan.MinReplicas
		if collector.Mode(col) == v1beta1.ModeSidecar {
			status.Image = plan.Image
		}
		if !held || !olderThanDefault(status.Version) {
			status.Version = images.CollectorVersion
		}
	}
	if workload != nil {
		status.Image = workload.Image
		status.Scale.Replicas = workload.Total
		status.Scale.StatusReplicas = fmt.Sprintf("%d/%d", workload.Ready, workload.Total)
		status.Scale.Selector = labels.Set(workload.Selector).String()
	}
}

// olderThanDefault is false for what is no version. Upstream stops reconciling a collector whose
// status.version is not one up to its own, so nothing else may be left there.
func olderThanDefault(text string) bool {
	v, err := version.ParseSemantic(text)
	return err == nil && v.LessThan(version.MustParseSemantic(images.CollectorVersion))
}
