package explain

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/api/v1beta1"
	"github.com/otelkeeper/otelkeeper/internal/cli/preview"
	"github.com/otelkeeper/otelkeeper/internal/core/inject"
)

// resolver finds what listens at an endpoint. It only reads objects: it sends nothing there.
type resolver struct {
	*preview.Operator

	// live is true if Reader holds everything that exists.
	live bool
	// sidecar is the namespace/name of the pod's collector.
	sidecar string
	// explained caches collectors by namespace, where "" is all that can be read.
	explained map[string][]*Collector
}

// check fills in what an export reaches, and returns its problem if it has one.
func (r *resolver) check(ctx context.Context, e *Export, pod *corev1.Pod) (problem string, err error) {
	if e.Endpoint == "" || strings.Contains(e.Endpoint, "$(") {
		e.Reaches = "not checked: the address is known only in the running pod"
		return "", nil
	}
	host, port, err := e.target()
	if err != nil {
		return fmt.Sprintf("The endpoint %v.", err), nil
	}
	if ip, _ := netip.ParseAddr(host); host == localhost || ip.IsLoopback() {
		return r.checkLocal(ctx, e, port, pod)
	}
	service, certain := serviceAt(host, pod.Namespace)
	if service.Name == "" {
		e.Reaches = "not checked: not the name of a Service"
		return "", nil
	}
	return r.checkService(ctx, e, service, port, certain)
}

// serviceAt returns the Service that a host may name. name.namespace may also be a public domain.
func serviceAt(host, namespace string) (service client.ObjectKey, certain bool) {
	if _, err := netip.ParseAddr(host); err == nil {
		return client.ObjectKey{}, false
	}
	labels := strings.Split(host, ".")
	switch i := slices.Index(labels, "svc"); {
	case len(labels) == 1:
		return client.ObjectKey{Namespace: namespace, Name: host}, true
	case i >= 2 && (i == len(labels)-1 || labels[i+1] == "cluster"):
		return client.ObjectKey{Namespace: labels[i-1], Name: labels[i-2]}, true
	case len(labels) == 2:
		return client.ObjectKey{Namespace: labels[1], Name: labels[0]}, false
	default:
		return client.ObjectKey{}, false
	}
}

func (r *resolver) checkLocal(ctx context.Context, e *Export, port int32, pod *corev1.Pod) (string, error) {
	if namespace, name, ok := strings.Cut(r.sidecar, "/"); ok {
		collectors, err := r.collectors(ctx, namespace)
		if i := slices.IndexFunc(collectors, func(c *Collector) bool { return c.Name == name }); i >= 0 {
			return e.match("the sidecar from collector "+r.sidecar, port, collectors[i].Ports), nil
		}
		e.Reaches = "not checked: the sidecar's collector could not be read"
		return "", err
	}
	// Another container may listen without declaring its port.
	if others := slices.Concat(pod.Spec.Containers, pod.Spec.InitContainers); pod.Spec.HostNetwork || slices.ContainsFunc(others, func(c corev1.Container) bool {
		return c.Name != e.Container && !inject.AddedContainer(c.Name) && (c.RestartPolicy != nil || hasContainer(pod.Spec.Containers, c.Name))
	}) {
		e.Reaches = "not checked: another program in the pod or on its node may listen there"
		return "", nil
	}
	hint, err := r.suggest(ctx, e, pod.Namespace)
	return fmt.Sprintf("Nothing in the pod listens at %s: inject a sidecar, or set the Instrumentation's spec.exporter.endpoint%s.", e.Endpoint, hint), err
}

func hasContainer(containers []corev1.Container, name string) bool {
	return slices.ContainsFunc(containers, func(c corev1.Container) bool { return c.Name == name })
}

func (r *resolver) checkService(ctx context.Context, e *Export, key client.ObjectKey, port int32, certain bool) (string, error) {
	collectors, err := r.collectors(ctx, key.Namespace)
	if err != nil {
		return "", err
	}
	for _, c := range collectors {
		if ports := c.portsAt(key.Name + "." + key.Namespace); len(ports) > 0 {
			return cmp.Or(e.match("collector "+c.Namespace+"/"+c.Name, port, ports), c.notReady()), nil
		}
	}
	var service corev1.Service
	switch err := r.Reader.Get(ctx, key, &service); {
	case err == nil && service.Spec.Type == corev1.ServiceTypeExternalName:
		e.Reaches = "Service " + key.String() + ", which stands for " + service.Spec.ExternalName
	case err == nil:
		return e.match("Service "+key.String(), port, servicePorts(&service, nil)), nil
	case apierrors.IsForbidden(err):
		e.Reaches = "not checked: Services in namespace " + key.Namespace + " could not be read"
	case !apierrors.IsNotFound(err):
		return "", fmt.Errorf("get Service %s: %w", key, err)
	default:
		return r.missingService(ctx, e, key, certain || len(collectors) > 0)
	}
	return "", nil
}

func (r *resolver) missingService(ctx context.Context, e *Export, key client.ObjectKey, certain bool) (string, error) {
	if !certain && r.live {
		certain = r.Reader.Get(ctx, client.ObjectKey{Name: key.Namespace}, &corev1.Namespace{}) == nil
	}
	hint, err := r.suggest(ctx, e, key.Namespace)
	switch {
	case !certain:
		e.Reaches = "not checked: no Service has this name, so it is taken to be outside the cluster"
	case !r.live && hint == "":
		e.Reaches = "not checked: the files have no such Service, and no collector to send to"
	default:
		return fmt.Sprintf("The endpoint %s matches no collector: there is no Service %s. Create it, or change the endpoint%s.", e.Endpoint, key, hint), err
	}
	return "", err
}

// match compares an export with the ports of what it reaches.
func (e *Export) match(what string, number int32, ports []Port) (problem string) {
	i := slices.IndexFunc(ports, func(p Port) bool { return p.Number == number && p.Protocol == corev1.ProtocolTCP })
	advice := "add the receiver's protocol to the collector's config"
	if j := slices.IndexFunc(ports, e.suits); j >= 0 {
		advice = fmt.Sprintf("use port %d", ports[j].Number)
	}
	if i < 0 {
		return fmt.Sprintf("The endpoint %s matches no port of %s: %s.", e.Endpoint, what, advice)
	}
	port := ports[i]
	e.Reaches = strings.TrimSuffix(what+", port "+port.Name, ", port ")
	speaks, listens := family(e.Protocol), family(port.AppProtocol)
	switch {
	case port.Component != "" && port.AppProtocol != "" && !port.isOTLP():
		return fmt.Sprintf("Port %d of %s belongs to %s, which does not take OTLP: %s.", number, what, port.Component, advice)
	case speaks != "" && listens != "" && speaks != listens:
		// Neither the web servers' agents nor Python's image have another exporter.
		if !isWebServer(e.Language) && (e.Language != inject.Python || listens != protocolGRPC) {
			advice += ", or set " + otlpPrefix + "PROTOCOL to " + map[string]string{"grpc": protocolGRPC, "http": protocolHTTP}[listens]
		}
		names := map[string]string{"grpc": "gRPC", "http": "HTTP"}
		return fmt.Sprintf("The %s agent speaks %s, and port %d of %s takes %s: %s.", e.Language, names[speaks], number, what, names[listens], advice)
	}
	return ""
}

func (p Port) isOTLP() bool { return p.Component.Type() == "otlp" || p.Component.Type() == "otelarrow" }

func (e *Export) suits(p Port) bool {
	speaks := family(e.Protocol)
	return (p.isOTLP() || p.Component == "" && p.AppProtocol != "") && (speaks == "" || speaks == family(p.AppProtocol))
}

// suggest returns " to URL" for a collector that would take the export, the nearest first.
func (r *resolver) suggest(ctx context.Context, e *Export, namespace string) (string, error) {
	for _, scope := range []string{namespace, ""} {
		collectors, err := r.collectors(ctx, scope)
		if err != nil {
			return "", err
		}
		for _, c := range collectors {
			if i := slices.IndexFunc(c.Ports, e.suits); i >= 0 && c.Mode != v1beta1.ModeSidecar {
				return fmt.Sprintf(" to http://%s:%d", c.Ports[i].Host, c.Ports[i].Number), nil
			}
		}
	}
	return "", nil
}

func (r *resolver) collectors(ctx context.Context, namespace string) ([]*Collector, error) {
	if explained, ok := r.explained[namespace]; ok {
		return explained, nil
	}
	var list v1beta1.OpenTelemetryCollectorList
	if err := r.Reader.List(ctx, &list, client.InNamespace(namespace)); err != nil && !preview.Unreadable(err) && !meta.IsNoMatchError(err) {
		return nil, fmt.Errorf("list collectors: %w", err)
	}
	var explained []*Collector
	for i := range list.Items {
		c, err := OfCollector(ctx, r.Operator, &list.Items[i])
		if err != nil {
			return nil, err
		}
		explained = append(explained, c)
	}
	if r.explained == nil {
		r.explained = map[string][]*Collector{}
	}
	r.explained[namespace] = explained
	return explained, nil
}

func (c *Collector) portsAt(host string) []Port {
	return slices.DeleteFunc(slices.Clone(c.Ports), func(p Port) bool { return p.Host != host })
}

func (c *Collector) notReady() string {
	if c.Fine() {
		return ""
	}
	return fmt.Sprintf("Collector %s/%s is not ready: see 'otelkeeper explain -n %[1]s otelcol/%[2]s'.", c.Namespace, c.Name)
}
