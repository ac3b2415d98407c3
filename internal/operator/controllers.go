package operator

import (
	"context"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/internal/operator/controller"
	"github.com/otelkeeper/otelkeeper/internal/operator/owned"
)

// setupControllers adds the controllers of the kinds that have children.
func setupControllers(_ context.Context, e *env) error {
	mgr := e.manager
	watching, err := client.NewWithWatch(mgr.GetConfig(), client.Options{Scheme: mgr.GetScheme(), Mapper: mgr.GetRESTMapper(), HTTPClient: mgr.GetHTTPClient()})
	if err != nil {
		return fmt.Errorf("make a client for generated objects: %w", err)
	}
	scope := owned.Scope{Namespaces: e.settings.WatchNamespaces, ClusterRoles: len(e.settings.Build.AutoRBACNamespaces) > 0}
	index := owned.NewIndex(watching, scope, e.cluster)
	if err := mgr.Add(index); err != nil {
		return err
	}
	shared := controller.Shared{Manager: mgr, Settings: e.settings.Build, Cluster: e.cluster, Index: index, Paused: e.paused}
	for _, register := range []func(controller.Shared) error{
		controller.RegisterCollector,
		controller.RegisterAllocator,
		controller.RegisterBridge,
	} {
		if err := register(shared); err != nil {
			return err
		}
	}
	return nil
}
