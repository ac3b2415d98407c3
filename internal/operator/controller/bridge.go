package controller

import (
	"context"
	"time"

	"github.com/otelkeeper/otelkeeper/api/v1alpha1"
	"github.com/otelkeeper/otelkeeper/internal/core/kube"
	"github.com/otelkeeper/otelkeeper/internal/core/objects"
	"github.com/otelkeeper/otelkeeper/internal/core/objects/bridge"
	"github.com/otelkeeper/otelkeeper/internal/operator/children"
)

// SetupBridges adds the controller of OpAMPBridges.
func SetupBridges(shared Shared) error {
	return register(shared, kind[*v1alpha1.OpAMPBridge]{
		Kind: kube.Bridge,
		owner: func(br *v1alpha1.OpAMPBridge) children.Owner {
			return children.Owner{Container: bridge.ContainerName, Replicas: br.Spec.Replicas}
		},
		plan: func(_ context.Context, br *v1alpha1.OpAMPBridge) (objects.Plan, time.Duration, error) {
			return bridge.Build(br, shared.Facts.Bridge()), 0, nil
		},
		report: func(br *v1alpha1.OpAMPBridge, _ objects.Plan, workload *children.Workload) {
			reportImage(&br.Status, br.Spec.Image, workload)
		},
	})
}
