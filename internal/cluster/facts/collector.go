// Package facts does every read that the pure packages depend on, through a client.Reader that a
// cluster or files can back.
package facts

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/api/v1alpha1"
	"github.com/otelkeeper/otelkeeper/api/v1beta1"
	"github.com/otelkeeper/otelkeeper/internal/core/objects"
	"github.com/otelkeeper/otelkeeper/internal/core/objects/allocator"
	"github.com/otelkeeper/otelkeeper/internal/core/objects/collector"
)

// Collector reads what building col depends on.
func Collector(ctx context.Context, reader client.Reader, col *v1beta1.OpenTelemetryCollector, settings objects.Settings, cluster objects.Cluster) (collector.Facts, error) {
	f := collector.Facts{Settings: settings, Cluster: cluster}
	if cluster.Routes {
		namespace := &metav1.PartialObjectMetadata{}
		namespace.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("Namespace"))
		if err := reader.Get(ctx, client.ObjectKey{Name: col.Namespace}, namespace); client.IgnoreNotFound(err) != nil {
			return f, fmt.Errorf("get Namespace %s: %w", col.Namespace, err)
		}
		f.NamespaceAnnotations = namespace.Annotations
	}
	if name := col.Labels[allocator.LinkLabel]; name != "" {
		linked := &v1alpha1.TargetAllocator{}
		switch err := reader.Get(ctx, client.ObjectKey{Namespace: col.Namespace, Name: name}, linked); {
		case err == nil:
			f.Allocator = linked
		case !apierrors.IsNotFound(err):
			return f, fmt.Errorf("get TargetAllocator %s: %w", name, err)
		}
	}
	return f, nil
}
