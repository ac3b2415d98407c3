package controller

import (
	"context"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/otelkeeper/otelkeeper/internal/cluster/facts"
	"github.com/otelkeeper/otelkeeper/internal/core/inject"
	"github.com/otelkeeper/otelkeeper/internal/core/objects"
	"github.com/otelkeeper/otelkeeper/internal/operator/owned"
)

// SetupPolicies has the leader say in each InjectionPolicy's status whether it is valid. It is no
// ordinary controller, which could not start without the CRD.
func SetupPolicies(mgr manager.Manager, policies *facts.PolicyWatcher) error {
	return mgr.Add(manager.RunnableFunc(func(ctx context.Context) error {
		for {
			var retry <-chan time.Time
			if err := describePolicies(ctx, newStatusWriter(mgr), policies.Current()); err != nil && ctx.Err() == nil {
				mgr.GetLogger().Error(err, "Cannot write the status of an InjectionPolicy")
				retry = time.After(10 * time.Second)
			}
			// The pause bounds the rate of writes, and lets the watch bring back those just made.
			select {
			case <-ctx.Done():
			case <-time.After(statusInterval):
			}
			select {
			case <-ctx.Done():
				return nil
			case <-policies.Changed():
			case <-retry:
			}
		}
	}))
}

// describePolicies writes the statuses that changed, and returns the last failure.
func describePolicies(ctx context.Context, status *statusWriter, policies *inject.Policies) (failure error) {
	for _, before := range policies.All() {
		after := before.DeepCopy()
		describe(&after.Status.Status, before.Generation, objects.Plan{Report: inject.ValidatePolicy(before)}, owned.Outcome{}, nil)
		if _, err := status.write(ctx, before, after, &before.Status.Status, &after.Status.Status); client.IgnoreNotFound(err) != nil {
			failure = err
		}
	}
	return failure
}
