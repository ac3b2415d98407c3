package explain

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/api/v1beta1"
	"github.com/otelkeeper/otelkeeper/internal/cli/preview"
	"github.com/otelkeeper/otelkeeper/internal/core/route"
)

// gatherer reads the facts of routes. It only reads objects: it sends nothing to an endpoint.
type gatherer struct {
	*preview.Operator

	// complete is true if Reader holds everything that exists.
	complete bool
	// collectors holds those that were read, by namespace.
	collectors map[string][]route.Collector
}

func fromCluster(o *preview.Operator) *gatherer {
	return &gatherer{Operator: o, complete: true, collectors: map[string][]route.Collector{}}
}

func fromFiles(o *preview.Operator) *gatherer {
	return &gatherer{Operator: o, collectors: map[string][]route.Collector{}}
}

// gather reads what matters to one sender.
func (g *gatherer) gather(ctx context.Context, sender route.Sender) (route.Facts, error) {
	f := route.Facts{Complete: g.complete}
	to, verdict := route.Locate(sender)
	if verdict != "" {
		return f, nil
	}
	near, err := g.collectorsIn(ctx, to.Namespace)
	f.Collectors = near
	if err != nil || to.Place == route.AtSidecar {
		return f, err
	}
	if to.Place == route.AtService {
		if err := g.readService(ctx, to, &f); err != nil {
			return f, err
		}
	}
	// Building every collector of a cluster is slow, so it is the last resort in the search for advice.
	foundNothing := len(f.Services) == 0 && len(f.Forbidden) == 0
	if foundNothing && f.Alternative(sender, to.Namespace) == nil {
		all, err := g.collectorsIn(ctx, metav1.NamespaceAll)
		f.Collectors = slices.Concat(near, all)
		return f, err
	}
	return f, nil
}

func (g *gatherer) readService(ctx context.Context, to route.Destination, f *route.Facts) error {
	var service corev1.Service
	switch err := g.Reader.Get(ctx, to.NamespacedName, &service); {
	case err == nil:
		f.Services = append(f.Services, service)
	case apierrors.IsForbidden(err):
		f.Forbidden = append(f.Forbidden, to.Namespace)
	case !apierrors.IsNotFound(err):
		return fmt.Errorf("get Service %s: %w", to.NamespacedName, err)
	case to.MayBePublic && g.complete:
		// A namespace that cannot be read counts as absent, which leaves the route unchecked.
		if err := g.Reader.Get(ctx, client.ObjectKey{Name: to.Namespace}, &corev1.Namespace{}); err == nil {
			f.Namespaces = append(f.Namespaces, to.Namespace)
		}
	}
	return nil
}

// collectorsIn returns none where the user may not list them.
func (g *gatherer) collectorsIn(ctx context.Context, namespace string) ([]route.Collector, error) {
	if known, ok := g.collectors[namespace]; ok {
		return known, nil
	}
	var list v1beta1.OpenTelemetryCollectorList
	err := g.Reader.List(ctx, &list, client.InNamespace(namespace))
	if err != nil && !preview.Unreadable(err) && !meta.IsNoMatchError(err) {
		return nil, fmt.Errorf("list collectors: %w", err)
	}
	var found []route.Collector
	for i := range list.Items {
		col := &list.Items[i]
		c, err := OfCollector(ctx, g.Operator, col)
		if err != nil {
			return nil, err
		}
		found = append(found, route.Collector{NamespacedName: client.ObjectKeyFromObject(col), Ready: c.Fine(), Ports: c.Ports})
	}
	g.collectors[namespace] = found
	return found, nil
}
