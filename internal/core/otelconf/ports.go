package otelconf

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
)

// Port is a port on which a component listens.
type Port struct {
	// Name is valid for a container's port, and unique.
	Name        string          `json:"name"`
	Number      int32           `json:"number"`
	Protocol    corev1.Protocol `json:"protocol"`
	AppProtocol string          `json:"appProtocol,omitempty"`
	Kind        Kind            `json:"kind"`
	ID          ID              `json:"component"`
	// Reachable is true if the kubelet is sure to find a TCP listener there, on the pod's address.
	Reachable bool `json:"reachable"`
}

// binding is a site whose port is known or assumed.
type binding struct {
	site
	address  address
	number   int32
	protocol corev1.Protocol
	where    path
}

type portKey struct {
	number   int32
	protocol corev1.Protocol
}

func (b binding) key() portKey { return portKey{b.number, b.protocol} }

// Ports returns the ports of the enabled components, sorted by name. No two have the same number
// and protocol. Validate reports on the listeners that are left out.
func (c *Config) Ports() []Port {
	var ports []Port
	seen, names := map[portKey]bool{}, map[string]bool{}
	for _, b := range c.bindings(new(reporter)) {
		if seen[b.key()] {
			continue
		}
		seen[b.key()] = true
		name := b.portName(names)
		names[name] = true
		ports = append(ports, Port{
			Name: name, Number: b.number, Protocol: b.protocol, AppProtocol: b.appProtocol, Kind: b.kind, ID: b.id,
			// An unknown receiver's endpoint may look local and still be one that it dials.
			Reachable: b.protocol == corev1.ProtocolTCP && b.address.scope <= onPodIP && !b.address.portVaries && b.presence != ifLocal,
		})
	}
	slices.SortFunc(ports, func(a, b Port) int { return cmp.Compare(a.Name, b.Name) })
	return ports
}

func (b binding) portName(taken map[string]bool) string {
	name := string(b.id)
	if b.name != "" {
		name += "-" + b.name
	}
	name = strings.ReplaceAll(strings.ReplaceAll(name, "/", "-"), "_", "-")
	// Names of this form are kept for the port of that number.
	if !taken[name] && !strings.HasPrefix(name, "port-") && len(validation.IsValidPortName(name)) == 0 {
		return name
	}
	name = fmt.Sprintf("port-%d", b.number)
	if taken[name] {
		name += "-" + strings.ToLower(string(b.protocol))
	}
	return name
}

func (c *Config) bindings(r *reporter) []binding {
	var bindings []binding
	for _, s := range c.sites() {
		if b, ok := c.bind(s, r); ok {
			bindings = append(bindings, b)
		}
	}
	return bindings
}

// bind works out a site's port, and reports why if it cannot.
func (c *Config) bind(s site, r *reporter) (binding, bool) {
	block, ok := c.block(s, r)
	transport := at[string](block, "transport")
	if !ok || strings.HasPrefix(transport, "unix") {
		return binding{}, false
	}
	key, value := addressIn(block)
	if value == nil && s.port == 0 {
		key = "listen_address"
	}
	b := binding{site: s, protocol: corev1.ProtocolTCP, where: configPath.key(s.keys()...).key(key)}
	if strings.HasPrefix(transport, "udp") || (s.udp && !strings.HasPrefix(transport, "tcp")) {
		b.protocol = corev1.ProtocolUDP
	}
	endpoint, isText := value.(string)
	if value != nil && !isText {
		r.errorf(b.where, "is %s: write host:port as a string, such as 0.0.0.0:%d", describe(value), s.examplePort())
		return binding{}, false
	}
	b.address = parseAddress(endpoint)
	b.number = b.choosePort(endpoint, r)
	return b, b.number != 0
}

// block returns the mapping that holds a site's address, which may be nil. It is not ok if
// something other than a mapping stands on the way there.
func (c *Config) block(s site, r *reporter) (block object, ok bool) {
	block, where := c.root, configPath
	for _, key := range s.keys() {
		where = where.key(key)
		if !checkSettings(block[key], where, r) {
			return nil, false
		}
		block = objectAt(block, key)
	}
	return block, true
}

// checkSettings reports whether value is a mapping or null, and otherwise says what follows.
func checkSettings(value any, where path, r *reporter) bool {
	if _, ok := value.(object); ok || value == nil {
		return true
	}
	if text, _ := value.(string); hasVariable(text) {
		r.warnf(where, "is a variable, so its ports are unknown: list them in spec.ports")
	} else {
		r.errorf(where, "is %s: write a mapping of settings, or {} for the defaults", describe(value))
	}
	return false
}

func (b binding) choosePort(endpoint string, r *reporter) int32 {
	a := b.address
	switch number := portNumber(a.port); {
	case a.scope == onSocket:
		return 0
	case number != 0:
		return number
	case a.portVaries && b.port != 0:
		r.warnf(b.where,
			"has its port in a variable, so %d is assumed: give the variable a default, as in ${env:PORT:-%[1]d}, or list the port in spec.ports",
			b.port)
	case a.portVaries:
		r.warnf(b.where,
			"has its port in a variable, so it is not exposed: give the variable a default, as in ${env:PORT:-%d}, or list the port in spec.ports",
			b.examplePort())
	case b.presence == ifLocal, endpoint == "" && b.port != 0:
	case a.port == "0":
		// The system picks a port, which nothing outside can know.
		return 0
	default:
		r.errorf(b.where, "needs a port from 1 to 65535: write host:port, such as 0.0.0.0:%d", b.examplePort())
		return 0
	}
	return b.port
}

func (l listener) examplePort() int32 { return cmp.Or(l.port, 5140) }

// HealthCheck says how to probe the health_check extension.
type HealthCheck struct {
	Port int32
	Path string
	TLS  bool
	// ClientAuth is true if the server demands a certificate or credentials. The kubelet has
	// neither, so it can only check that the port is open.
	ClientAuth bool
}

// HealthCheck returns the first enabled health_check extension, by ID, that does not listen on
// loopback only.
func (c *Config) HealthCheck() (HealthCheck, bool) {
	for _, b := range c.bindings(new(reporter)) {
		if !b.isHealthCheck() || b.address.scope == onLoopback {
			continue
		}
		settings := c.settings(b.kind, b.id)
		urlPath := assumeDefaults(at[string](settings, "path"))
		if urlPath == "" || strings.Contains(urlPath, unknown) {
			urlPath = "/"
		}
		return HealthCheck{
			Port: b.number, Path: urlPath,
			TLS:        len(objectAt(settings, "tls")) > 0,
			ClientAuth: at[string](settings, "tls", "client_ca_file") != "" || len(objectAt(settings, "auth")) > 0,
		}, true
	}
	return HealthCheck{}, false
}

func (s site) isHealthCheck() bool { return s.kind == Extension && s.id.Type() == healthCheck }
