package operator

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/api/v1alpha1"
	"github.com/otelkeeper/otelkeeper/api/v1beta1"
	"github.com/otelkeeper/otelkeeper/internal/settings"
)

// crdPatience covers an install that creates the CRDs and the operator at once.
const crdPatience = 15 * time.Second

func ourKinds() []client.Object {
	return []client.Object{&v1beta1.OpenTelemetryCollector{}, &v1alpha1.Instrumentation{}, &v1alpha1.TargetAllocator{}, &v1alpha1.OpAMPBridge{}}
}

func awaitCRDs(ctx context.Context, c client.Client) error {
	end := time.Now().Add(crdPatience)
	for missing := ourKinds(); len(missing) > 0; {
		switch _, err := c.IsObjectNamespaced(missing[0]); {
		case err == nil:
			missing = missing[1:]
		case !meta.IsNoMatchError(err):
			return fmt.Errorf("reach the API server: %w", err)
		case time.Now().After(end) || ctx.Err() != nil:
			return fmt.Errorf("a CRD is not installed ('otelkeeper manifests' prints it): %w", err)
		default:
			slog.Info("Waiting for a CRD", "reason", err.Error())
			time.Sleep(time.Second)
		}
	}
	return nil
}

func cacheOptions(s settings.Settings) cache.Options {
	trimmed := cache.ByObject{Transform: cache.TransformStripManagedFields()}
	ourWebhooks := cache.ByObject{Field: fields.OneTermEqualSelector("metadata.name", s.Webhook.Configuration)}
	options := cache.Options{
		// Else a stray read would quietly load every object of its kind in the cluster.
		ReaderFailOnMissingInformer: true,
		ByObject:                    map[client.Object]cache.ByObject{},
	}
	options.ByObject[&corev1.Namespace{}] = trimmed
	options.ByObject[&v1beta1.OpenTelemetryCollector{}] = trimmed
	options.ByObject[&v1alpha1.Instrumentation{}] = trimmed
	options.ByObject[&admissionregistrationv1.MutatingWebhookConfiguration{}] = ourWebhooks
	options.ByObject[&admissionregistrationv1.ValidatingWebhookConfiguration{}] = ourWebhooks
	if len(s.WatchNamespaces) > 0 {
		options.DefaultNamespaces = map[string]cache.Config{}
	}
	for _, namespace := range s.WatchNamespaces {
		options.DefaultNamespaces[namespace] = cache.Config{}
	}
	return options
}

// setupCache asks for what every replica reads, so that none is ready before it has it.
func setupCache(ctx context.Context, e *env) error {
	for _, object := range append(ourKinds(), metadataOf(corev1.SchemeGroupVersion.WithKind("Namespace"))) {
		if _, err := e.manager.GetCache().GetInformer(ctx, object); err != nil {
			return fmt.Errorf("watch %T: %w", object, err)
		}
	}
	return nil
}

func metadataOf(kind schema.GroupVersionKind) *metav1.PartialObjectMetadata {
	object := &metav1.PartialObjectMetadata{}
	object.SetGroupVersionKind(kind)
	return object
}
