package facts

import (
	"context"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/api/v1alpha1"
	"github.com/otelkeeper/otelkeeper/api/v1beta1"
	"github.com/otelkeeper/otelkeeper/internal/core/objects"
	"github.com/otelkeeper/otelkeeper/internal/core/objects/allocator"
	"github.com/otelkeeper/otelkeeper/internal/core/objects/collector"
)

// Allocator reads what building ta depends on, except for the facts that only a live cluster has.
func Allocator(ctx context.Context, reader client.Reader, ta *v1alpha1.TargetAllocator, settings objects.Settings, cluster objects.Cluster) (allocator.Facts, error) {
	collectors, err := collectorsOf(ctx, reader, ta)
	f := allocator.Facts{Settings: settings, Cluster: cluster, Collectors: collectors}
	if len(collectors) == 1 {
		f.CollectorInvalid = collector.Validate(&collectors[0], collector.Facts{Settings: settings, Cluster: cluster}).Err() != nil
	}
	return f, err
}

func collectorsOf(ctx context.Context, reader client.Reader, ta *v1alpha1.TargetAllocator) ([]v1beta1.OpenTelemetryCollector, error) {
	if owner := metav1.GetControllerOf(ta); owner != nil && owner.Kind == "OpenTelemetryCollector" {
		var col v1beta1.OpenTelemetryCollector
		if err := reader.Get(ctx, client.ObjectKey{Namespace: ta.Namespace, Name: owner.Name}, &col); err != nil {
			return nil, wrapUnlessGone(err, "get OpenTelemetryCollector "+owner.Name)
		}
		return []v1beta1.OpenTelemetryCollector{col}, nil
	}
	var linked v1beta1.OpenTelemetryCollectorList
	if err := reader.List(ctx, &linked, client.InNamespace(ta.Namespace), client.MatchingLabels{allocator.LinkLabel: ta.Name}); err != nil {
		return nil, fmt.Errorf("list the collectors of TargetAllocator %s: %w", ta.Name, err)
	}
	slices.SortFunc(linked.Items, func(a, b v1beta1.OpenTelemetryCollector) int { return strings.Compare(a.Name, b.Name) })
	return linked.Items, nil
}

// SelectedName reads allocator.Facts.SelectedName.
func SelectedName(ctx context.Context, reader client.Reader, ta *v1alpha1.TargetAllocator) (string, error) {
	var live appsv1.Deployment
	name := allocator.WorkloadName(ta.Name)
	if err := reader.Get(ctx, client.ObjectKey{Namespace: ta.Namespace, Name: name}, &live); err != nil || live.Spec.Selector == nil {
		return "", wrapUnlessGone(err, "get Deployment "+name)
	}
	return live.Spec.Selector.MatchLabels[objects.LabelName], nil
}

// APIServers reads allocator.Facts.APIServers. The API servers keep this one EndpointSlice themselves.
func APIServers(ctx context.Context, reader client.Reader) ([]netip.AddrPort, error) {
	var slice discoveryv1.EndpointSlice
	if err := reader.Get(ctx, client.ObjectKey{Namespace: metav1.NamespaceDefault, Name: "kubernetes"}, &slice); err != nil {
		return nil, wrapUnlessGone(err, "get the API server's EndpointSlice")
	}
	var servers []netip.AddrPort
	for _, endpoint := range slice.Endpoints {
		for _, text := range endpoint.Addresses {
			address, err := netip.ParseAddr(text)
			if err != nil {
				return nil, nil //nolint:nilerr // A slice of host names gives no addresses to allow.
			}
			for _, port := range slice.Ports {
				if port.Port != nil {
					servers = append(servers, netip.AddrPortFrom(address, uint16(*port.Port)))
				}
			}
		}
	}
	return servers, nil
}

func wrapUnlessGone(err error, action string) error {
	if client.IgnoreNotFound(err) == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", action, err)
}
