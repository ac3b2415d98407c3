// Package route says where a sender's telemetry goes, and whether anything there takes it. A
// sender is whatever exports OTLP from a pod: an agent, or an exporter of a collector.
//
// Locate says which objects matter to a sender, the caller reads them into Facts, and Resolve gives
// the Route. A verdict is a value: the words for it are the caller's.
package route

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/otelkeeper/otelkeeper/internal/core/kube"
)

// Sender is an OTLP exporter in a pod.
type Sender struct {
	// Namespace is the pod's.
	Namespace string
	// Endpoint is as the sender reads it, and Protocol is such as grpc or http/protobuf. Each is
	// empty if it is not known.
	Endpoint, Protocol string
	// Sidecar names the collector that runs in the pod, if one does.
	Sidecar types.NamespacedName
	// SharesLocalhost is true if another program, in the pod or on its node, may listen on localhost.
	SharesLocalhost bool
}

// Facts is what is known of the places that a sender may send to.
type Facts struct {
	// Complete is true of a cluster, where what was not found does not exist. Files may rely on
	// objects that are elsewhere.
	Complete bool
	// Collectors must hold those in the namespace of the sender's Destination. Others only serve as
	// an Alternative.
	Collectors []Collector
	Services   []corev1.Service
	// Namespaces lists some that are known to exist, and Forbidden those whose Services may not be read.
	Namespaces, Forbidden []string
}

// Route is one hop.
type Route struct {
	Sender      Sender
	Destination Destination
	// Receiver is what was found at the destination, or nil.
	Receiver *Receiver
	Verdict  Verdict
	// Alternative is a port that would take what the sender exports, for a broken route: one of the
	// receiver's, or with no receiver, one of the nearest collector that has any. It may be nil.
	Alternative *Port
}

// Receiver is a collector, or a Service that is no collector's.
type Receiver struct {
	kube.Ref

	// Port is the one that the sender names, or nil if the receiver has no such port.
	Port *Port
	// ExternalName is the host that a Service of that type stands for.
	ExternalName string
}

// Verdict says whether a route works.
type Verdict string

// Reaches is the verdict on a route in which nothing is wrong.
const Reaches Verdict = "Reaches"

// The verdicts on a broken route.
const (
	// InvalidURL and InvalidPort are for an endpoint that the sender cannot read.
	InvalidURL  Verdict = "InvalidURL"
	InvalidPort Verdict = "InvalidPort"
	// NothingListens is for localhost in a pod that has only the sender.
	NothingListens Verdict = "NothingListens"
	// NoSuchService is for a host that can only be a Service's name.
	NoSuchService Verdict = "NoSuchService"
	// NoSuchPort is for a receiver that lacks the port.
	NoSuchPort Verdict = "NoSuchPort"
	// NotOTLP is for the port of a component that takes another protocol.
	NotOTLP Verdict = "NotOTLP"
	// WrongTransport is for gRPC sent to a port for HTTP, or the reverse.
	WrongTransport Verdict = "WrongTransport"
	// CollectorNotReady is for the right port of a collector that has errors or is not ready.
	CollectorNotReady Verdict = "CollectorNotReady"
)

// The verdicts on a route that cannot be checked. It is neither healthy nor broken.
const (
	// AddressUnknown is for an endpoint that only the running pod knows.
	AddressUnknown Verdict = "AddressUnknown"
	// NotAService is for an IP address, or a host that no Service can have.
	NotAService Verdict = "NotAService"
	// OutsideCluster is for a host such as example.com, which no Service turned out to have.
	OutsideCluster Verdict = "OutsideCluster"
	// ExternalName is for a Service that stands for another host.
	ExternalName Verdict = "ExternalName"
	// SidecarUnknown is for a sidecar whose collector is not among the facts.
	SidecarUnknown Verdict = "SidecarUnknown"
	// SharedLocalhost is for localhost where another program may listen without declaring its port.
	SharedLocalhost Verdict = "SharedLocalhost"
	// ServiceForbidden is for a Service that may not be read.
	ServiceForbidden Verdict = "ServiceForbidden"
	// ServiceElsewhere is for a Service that incomplete facts lack, as they do any other receiver.
	ServiceElsewhere Verdict = "ServiceElsewhere"
)

// Broken reports whether what is sent is known not to arrive.
func (v Verdict) Broken() bool {
	return slices.Contains([]Verdict{
		InvalidURL, InvalidPort, NothingListens, NoSuchService, NoSuchPort, NotOTLP, WrongTransport, CollectorNotReady,
	}, v)
}
