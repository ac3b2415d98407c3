package controller

import (
	"context"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/api/v1alpha1"
	"github.com/otelkeeper/otelkeeper/api/v1beta1"
	"github.com/otelkeeper/otelkeeper/internal/core/objects"
	"github.com/otelkeeper/otelkeeper/internal/core/objects/bridge"
	"github.com/otelkeeper/otelkeeper/internal/operator/owned"
)

// RegisterBridge adds the controller of OpAMPBridges.
func RegisterBridge(shared Shared) error {
	return register(shared, kind[*v1alpha1.OpAMPBridge]{
		gvk:    v1alpha1.GroupVersion.WithKind("OpAMPBridge"),
		object: func() *v1alpha1.OpAMPBridge { return &v1alpha1.OpAMPBridge{} },
		list:   func() client.ObjectList { return &v1alpha1.OpAMPBridgeList{} },
		policy: func(br *v1alpha1.OpAMPBridge) policy { return policy{replicas: br.Spec.Replicas} },
		plan: func(_ context.Context, br *v1alpha1.OpAMPBridge) (objects.Plan, time.Duration, error) {
			return bridge.Build(br, bridge.Facts{Settings: shared.Settings, Cluster: shared.Cluster.Current()}), 0, nil
		},
		status: func(br *v1alpha1.OpAMPBridge) *v1beta1.Status { return &br.Status.Status },
		report: func(br *v1alpha1.OpAMPBridge, _ objects.Plan, workload *owned.Workload) {
			reportWorkload(&br.Status, br.Spec.Image, workload)
		},
	})
}
