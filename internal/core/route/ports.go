package route

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/otelkeeper/otelkeeper/api/v1beta1"
	"github.com/otelkeeper/otelkeeper/internal/core/objects"
	"github.com/otelkeeper/otelkeeper/internal/core/otelconf"
)

const localhost = "localhost"

// Collector is a collector as a sender sees it.
type Collector struct {
	types.NamespacedName

	// Ready is false if it has errors, or if the cluster says that it is not ready.
	Ready bool
	Ports []Port
}

// Port is a place where a collector or a Service can be reached.
type Port struct {
	// Host is a Service as name.namespace, or localhost for a sidecar.
	Host        string          `json:"host"`
	Name        string          `json:"name"`
	Number      int32           `json:"number"`
	Protocol    corev1.Protocol `json:"protocol"`
	AppProtocol string          `json:"appProtocol,omitempty"`
	// Component is the one that listens there, if the config shows it.
	Component otelconf.ID `json:"component,omitempty"`
}

// Transport is what carries OTLP. It is empty if it is not known.
type Transport string

// The transports.
const (
	GRPC Transport = "gRPC"
	HTTP Transport = "HTTP"
)

// TransportOf reads a sender's protocol or a port's appProtocol.
func TransportOf(protocol string) Transport {
	switch {
	case protocol == "grpc" || strings.HasSuffix(protocol, "h2c"):
		return GRPC
	case strings.HasPrefix(protocol, "http"):
		return HTTP
	}
	return ""
}

// PortsOf returns the ports of a collector's plan. A plan with errors has none.
func PortsOf(mode v1beta1.Mode, plan objects.Plan) []Port {
	if plan.Config == nil {
		return nil
	}
	listeners := plan.Config.Ports()
	var ports []Port
	if mode == v1beta1.ModeSidecar {
		for _, l := range listeners {
			ports = append(ports, Port{
				Host: localhost, Name: l.Name, Number: l.Number, Protocol: l.Protocol, AppProtocol: l.AppProtocol, Component: l.ID,
			})
		}
	}
	for _, object := range plan.Objects {
		if service, ok := object.(*corev1.Service); ok {
			ports = append(ports, servicePorts(service, listeners)...)
		}
	}
	return ports
}

func servicePorts(service *corev1.Service, listeners []otelconf.Port) []Port {
	var ports []Port
	for _, p := range service.Spec.Ports {
		port := Port{
			Host:        hostOf(types.NamespacedName{Namespace: service.Namespace, Name: service.Name}),
			Name:        p.Name,
			Number:      p.Port,
			Protocol:    cmp.Or(p.Protocol, corev1.ProtocolTCP),
			AppProtocol: ptr.Deref(p.AppProtocol, ""),
		}
		for _, l := range listeners {
			if l.Protocol == port.Protocol && targets(p, l) {
				port.Component, port.AppProtocol = l.ID, l.AppProtocol
			}
		}
		ports = append(ports, port)
	}
	return ports
}

// targets reports whether a Service's port leads to a listener, by name or by number.
func targets(p corev1.ServicePort, listener otelconf.Port) bool {
	if name := p.TargetPort.StrVal; name != "" {
		return listener.Name == name
	}
	return listener.Number == cmp.Or(p.TargetPort.IntVal, p.Port)
}

func hostOf(service types.NamespacedName) string { return service.Name + "." + service.Namespace }

// portsOf returns the ports of one of the collector's Services.
func (c Collector) portsOf(service types.NamespacedName) []Port {
	return slices.DeleteFunc(slices.Clone(c.Ports), func(p Port) bool { return p.Host != hostOf(service) })
}

func (p Port) takesOTLP() bool {
	return p.Component.Type() == "otlp" || p.Component.Type() == "otelarrow"
}

func firstPort(ports []Port, wanted func(Port) bool) *Port {
	i := slices.IndexFunc(ports, wanted)
	if i < 0 {
		return nil
	}
	return &ports[i]
}
