package route

import (
	"cmp"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/types"
)

// Place is the sort of thing that an endpoint names.
type Place string

// The places.
const (
	// AtService is a host that is, or may be, the name of a Service.
	AtService Place = "Service"
	// AtSidecar is localhost in a pod that has a sidecar collector.
	AtSidecar Place = "Sidecar"
	// AtSender is localhost in a pod where nothing but the sender runs.
	AtSender Place = "Sender"
)

// Destination is where an endpoint leads, as far as the sender alone tells.
type Destination struct {
	Place Place
	// Namespace and Name are those of the Service, or of the sidecar's collector. AtSender has only
	// the sender's namespace.
	types.NamespacedName

	Port int32
	// MayBePublic is true for a host with two labels, which is name.namespace or a public domain.
	MayBePublic bool
}

// Locate reads a sender's endpoint. Where that alone settles the route, it returns the verdict in
// place of a destination, and no facts are needed.
func Locate(s Sender) (Destination, Verdict) {
	if s.Endpoint == "" || strings.Contains(s.Endpoint, "$(") {
		return Destination{}, AddressUnknown
	}
	host, port, verdict := splitEndpoint(s)
	if verdict != "" {
		return Destination{}, verdict
	}
	ip, _ := netip.ParseAddr(host)
	isLocal := host == localhost || ip.IsLoopback()
	switch {
	case isLocal && s.Sidecar.Name != "":
		return Destination{Place: AtSidecar, NamespacedName: s.Sidecar, Port: port}, ""
	case isLocal && s.SharesLocalhost:
		return Destination{}, SharedLocalhost
	case isLocal:
		return Destination{Place: AtSender, NamespacedName: types.NamespacedName{Namespace: s.Namespace}, Port: port}, ""
	case ip.IsValid():
		return Destination{}, NotAService
	}
	service, mayBePublic := serviceAt(host, s.Namespace)
	if service.Name == "" {
		return Destination{}, NotAService
	}
	return Destination{Place: AtService, NamespacedName: service, Port: port, MayBePublic: mayBePublic}, ""
}

var defaultPorts = map[string]string{"http": "80", "https": "443"}

func splitEndpoint(s Sender) (host string, port int32, invalid Verdict) {
	text := s.Endpoint
	// gRPC exporters also take a bare host:port.
	if !strings.Contains(text, "://") && TransportOf(s.Protocol) != HTTP {
		text = "http://" + text
	}
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || defaultPorts[u.Scheme] == "" {
		return "", 0, InvalidURL
	}
	number, err := strconv.ParseUint(cmp.Or(u.Port(), defaultPorts[u.Scheme]), 10, 16)
	if err != nil {
		return "", 0, InvalidPort
	}
	return strings.ToLower(strings.TrimSuffix(u.Hostname(), ".")), int32(number), ""
}

// serviceAt returns the Service that a pod in namespace may mean by a host. It has no name if there is none.
func serviceAt(host, namespace string) (service types.NamespacedName, mayBePublic bool) {
	labels := strings.Split(host, ".")
	svc := slices.Index(labels, "svc")
	// The name and the namespace come before svc, and the cluster's domain or nothing after it.
	isQualified := svc >= 2 && (svc == len(labels)-1 || labels[svc+1] == "cluster")
	switch {
	case len(labels) == 1:
		return types.NamespacedName{Namespace: namespace, Name: host}, false
	case isQualified:
		return types.NamespacedName{Namespace: labels[svc-1], Name: labels[svc-2]}, false
	case len(labels) == 2:
		return types.NamespacedName{Namespace: labels[1], Name: labels[0]}, true
	}
	return types.NamespacedName{}, false
}
