package controller

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/otelkeeper/otelkeeper/api/v1alpha1"
	"github.com/otelkeeper/otelkeeper/internal/core/inject"
	"github.com/otelkeeper/otelkeeper/internal/core/objects"
	"github.com/otelkeeper/otelkeeper/internal/operator/owned"
)

// SetupInstrumentations adds the controller that says in an Instrumentation's status whether it is
// valid. It leaves the counts of pods to their own writer.
func SetupInstrumentations(mgr manager.Manager, settings inject.Settings, paused func() string) error {
	status := newStatusWriter(mgr)
	return builder.ControllerManagedBy(mgr).For(&v1alpha1.Instrumentation{}).
		Complete(reconcile.Func(func(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
			if paused() != "" {
				return reconcile.Result{RequeueAfter: 10 * time.Second}, nil
			}
			before := &v1alpha1.Instrumentation{}
			if err := mgr.GetClient().Get(ctx, request.NamespacedName, before); err != nil {
				status.forget(request.NamespacedName)
				return reconcile.Result{}, client.IgnoreNotFound(err)
			}
			after, blocked := before.DeepCopy(), inject.BlockedUpgrades(before, settings)
			describe(&after.Status.Status, before.Generation, objects.Plan{Report: inject.Validate(before, settings)}, owned.Outcome{}, nil)
			after.Status.UpgradeBlockedVersions = blocked
			wait, err := status.write(ctx, before, after, &before.Status.Status, &after.Status.Status)
			for language, message := range blocked {
				if wait == 0 && err == nil && before.Status.UpgradeBlockedVersions[language] != message {
					status.recorder.Eventf(before, nil, corev1.EventTypeWarning, "UpgradeBlocked", "Upgrade-"+language, "%s", clip(message, maxEventNote))
				}
			}
			return reconcile.Result{RequeueAfter: wait}, client.IgnoreNotFound(err)
		}))
}
