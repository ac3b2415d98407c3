package route

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/otelkeeper/otelkeeper/internal/core/kube"
)

// Resolve finds what listens at a sender's endpoint, and judges whether it takes what is sent.
func Resolve(s Sender, f Facts) Route {
	destination, verdict := Locate(s)
	r := Route{Sender: s, Destination: destination, Verdict: verdict}
	switch destination.Place {
	case AtSender:
		r.Verdict, r.Alternative = NothingListens, f.Alternative(s, destination.Namespace)
	case AtSidecar:
		r.toSidecar(f)
	case AtService:
		r.toService(f)
	}
	return r
}

func (r *Route) toSidecar(f Facts) {
	i := slices.IndexFunc(f.Collectors, func(c Collector) bool { return c.NamespacedName == r.Destination.NamespacedName })
	if i < 0 {
		r.Verdict = SidecarUnknown
		return
	}
	r.connect(refTo(kube.KindCollector, f.Collectors[i].NamespacedName), f.Collectors[i].Ports)
}

func (r *Route) toService(f Facts) {
	to := r.Destination
	// A collector's plan comes before the Service: it knows which component is behind each port, and
	// it is all that files have.
	for _, c := range f.collectorsIn(to.Namespace) {
		ports := c.portsOf(to.NamespacedName)
		if len(ports) == 0 {
			continue
		}
		r.connect(refTo(kube.KindCollector, c.NamespacedName), ports)
		if r.Verdict == Reaches && !c.Ready {
			r.Verdict = CollectorNotReady
		}
		return
	}
	ref := refTo("Service", to.NamespacedName)
	switch service := f.service(to.NamespacedName); {
	case service == nil:
		r.toMissingService(f)
	case service.Spec.Type == corev1.ServiceTypeExternalName:
		r.Verdict, r.Receiver = ExternalName, &Receiver{Ref: ref, ExternalName: service.Spec.ExternalName}
	default:
		r.connect(ref, servicePorts(service, nil))
	}
}

// toMissingService calls a Service missing only where nothing else can explain its absence, since
// a correct setup must draw no warning.
func (r *Route) toMissingService(f Facts) {
	namespace := r.Destination.Namespace
	namespaceExists := slices.Contains(f.Namespaces, namespace) || len(f.collectorsIn(namespace)) > 0
	alternative := f.Alternative(r.Sender, namespace)
	switch {
	case slices.Contains(f.Forbidden, namespace):
		r.Verdict = ServiceForbidden
	case r.Destination.MayBePublic && !namespaceExists:
		r.Verdict = OutsideCluster
	case !f.Complete && alternative == nil:
		r.Verdict = ServiceElsewhere
	default:
		r.Verdict, r.Alternative = NoSuchService, alternative
	}
}

// connect compares the sender with the ports of the receiver that its host names.
func (r *Route) connect(receiver kube.Ref, ports []Port) {
	port := firstPort(ports, func(p Port) bool { return p.Number == r.Destination.Port && p.Protocol == corev1.ProtocolTCP })
	r.Receiver, r.Verdict = &Receiver{Ref: receiver, Port: port}, r.Sender.judge(port)
	if r.Verdict.Broken() {
		r.Alternative = firstPort(ports, r.Sender.suits)
	}
}

// judge gives a port the benefit of the doubt wherever its protocol or the sender's is unknown.
func (s Sender) judge(port *Port) Verdict {
	if port == nil {
		return NoSuchPort
	}
	speaks, listens := TransportOf(s.Protocol), TransportOf(port.AppProtocol)
	switch {
	case port.Component != "" && port.AppProtocol != "" && !port.takesOTLP():
		return NotOTLP
	case speaks != "" && listens != "" && speaks != listens:
		return WrongTransport
	}
	return Reaches
}

// suits reports whether a port can be recommended to the sender.
func (s Sender) suits(p Port) bool {
	// Of a Service that is no collector's, only the declared protocol is known.
	mayTakeOTLP := p.takesOTLP() || (p.Component == "" && p.AppProtocol != "")
	speaks := TransportOf(s.Protocol)
	return mayTakeOTLP && (speaks == "" || speaks == TransportOf(p.AppProtocol))
}

// Alternative returns a port of a collector's Service that would take what s exports, one in
// namespace if there is any. It returns nil if there is none.
func (f Facts) Alternative(s Sender, namespace string) *Port {
	for _, c := range slices.Concat(f.collectorsIn(namespace), f.Collectors) {
		if port := firstPort(c.Ports, s.suits); port != nil && port.Host != localhost {
			return port
		}
	}
	return nil
}

func (f Facts) collectorsIn(namespace string) []Collector {
	var found []Collector
	for _, c := range f.Collectors {
		if c.Namespace == namespace {
			found = append(found, c)
		}
	}
	return found
}

func (f Facts) service(name types.NamespacedName) *corev1.Service {
	i := slices.IndexFunc(f.Services, func(s corev1.Service) bool { return s.Namespace == name.Namespace && s.Name == name.Name })
	if i < 0 {
		return nil
	}
	return &f.Services[i]
}

func refTo(kind string, name types.NamespacedName) kube.Ref {
	return kube.Ref{Kind: kind, Namespace: name.Namespace, Name: name.Name}
}
