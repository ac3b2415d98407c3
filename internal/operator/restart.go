package operator

import (
	"context"
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/metadata"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/otelkeeper/otelkeeper/api/v1alpha1"
	"github.com/otelkeeper/otelkeeper/api/v1beta1"
	"github.com/otelkeeper/otelkeeper/internal/cluster/selfcheck"
	"github.com/otelkeeper/otelkeeper/internal/operator/census"
)

// setupRestart adds the search for stale and missed pods, and their restarts.
func setupRestart(ctx context.Context, e *env) error {
	s, log, recorder := e.settings, e.manager.GetLogger().WithName("restart"), e.manager.GetEventRecorder("otelkeeper")
	metadataClient, err := metadata.NewForConfigAndClient(e.manager.GetConfig(), e.manager.GetHTTPClient())
	if err != nil {
		return fmt.Errorf("make the metadata client: %w", err)
	}
	paused := func() bool { return e.paused() != "" }
	h := census.New(census.Options{
		Settings: s.Restart, Namespaces: s.WatchNamespaces,
		Client: e.manager.GetClient(), Live: e.live, Metadata: metadataClient, Pods: e.pods,
		Paused: paused, Recorder: recorder, Log: log,
		Check: selfcheck.New(selfcheck.Options{
			Client: e.live, Namespace: s.Namespace, PodName: s.PodName,
			Configuration: s.Webhook.Configuration, Service: s.Webhook.Service, Fingerprint: s.Inject.Fingerprint(),
			Off: func() bool { return !s.Webhook.Enabled || paused() }, Recorder: recorder, Log: log,
		}),
	})
	if err := metrics.Registry.Register(h.Metrics()); err != nil {
		return fmt.Errorf("register the pods' metrics: %w", err)
	}
	if err := feedHealer(ctx, e, h); err != nil {
		return err
	}
	return e.manager.Add(h)
}

// feedHealer tells the healer of the changes that bear on what pods would get.
func feedHealer(ctx context.Context, e *env, h *census.Healer) error {
	resourceChanged := func(object client.Object) {
		if collector, ok := object.(*v1beta1.OpenTelemetryCollector); !ok || collector.Spec.Mode == v1beta1.ModeSidecar {
			h.ResourceChanged()
		}
	}
	// A namespace has no pods when it comes or goes.
	namespaces := toolscache.ResourceEventHandlerFuncs{UpdateFunc: onEdit(func(o client.Object) { h.NamespaceChanged(o.GetName()) }).OnUpdate}
	for object, handler := range map[client.Object]toolscache.ResourceEventHandler{
		&v1alpha1.Instrumentation{}:                                 onEdit(resourceChanged),
		&v1beta1.OpenTelemetryCollector{}:                           onEdit(resourceChanged),
		metadataOf(corev1.SchemeGroupVersion.WithKind("Namespace")): namespaces,
	} {
		informer, err := e.manager.GetCache().GetInformer(ctx, object)
		if err == nil {
			_, err = informer.AddEventHandler(handler)
		}
		if err != nil {
			return fmt.Errorf("watch %T: %w", object, err)
		}
	}
	return nil
}

// onEdit calls changed for every change but one to the status.
func onEdit(changed func(client.Object)) toolscache.ResourceEventHandler {
	notify := func(item any) {
		if unknown, ok := item.(toolscache.DeletedFinalStateUnknown); ok {
			item = unknown.Obj
		}
		if object, ok := item.(client.Object); ok {
			changed(object)
		}
	}
	return toolscache.ResourceEventHandlerDetailedFuncs{
		AddFunc: func(item any, initial bool) {
			if !initial {
				notify(item)
			}
		},
		DeleteFunc: notify,
		UpdateFunc: func(before, after any) {
			a, _ := before.(client.Object)
			b, _ := after.(client.Object)
			if a.GetUID() != b.GetUID() || a.GetGeneration() != b.GetGeneration() ||
				!maps.Equal(a.GetLabels(), b.GetLabels()) || !maps.Equal(a.GetAnnotations(), b.GetAnnotations()) {
				notify(before)
				notify(after)
			}
		},
	}
}
