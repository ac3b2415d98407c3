package otelconf

import (
	"slices"
	"strings"
)

// listener says where in a component's settings the address of one server stands.
type listener struct {
	// block is the path, with dots, to the mapping that holds the address. Empty is the top.
	block string
	// name follows the component's ID in the port's name.
	name string
	// port is used if the address gives none, and is written into the config.
	port        int32
	udp         bool
	appProtocol string
	presence    presence
}

// presence says when a listener exists.
type presence int

const (
	// always: whenever the component is enabled.
	always presence = iota
	// ifBlock: when its block's key is there, even with a null.
	ifBlock
	// ifAddress: when its address is set.
	ifAddress
	// ifEnabled: when its address is set, and the first key of its block has enabled: true.
	ifEnabled
	// ifLocal: when its address is set and looks like one of the pod's own.
	ifLocal
)

func (l listener) path() []string {
	if l.block == "" {
		return nil
	}
	return strings.Split(l.block, ".")
}

// protocol is one of the servers of a receiver that has a protocols block.
func protocol(key string, port int32, appProtocol string) listener {
	return listener{block: "protocols." + key, name: key, port: port, appProtocol: appProtocol, presence: ifBlock}
}

func udpProtocol(key string, port int32) listener {
	l := protocol(key, port, "")
	l.udp = true
	return l
}

const healthCheck = "health_check"

// listeners is the table of the components that are known to listen.
var listeners = map[Kind]map[string][]listener{
	Receiver: {
		"otlp":       {protocol("grpc", 4317, "grpc"), protocol("http", 4318, "http")},
		"skywalking": {protocol("grpc", 11800, "grpc"), protocol("http", 12800, "http")},
		"loki":       {protocol("grpc", 9095, "grpc"), protocol("http", 3100, "http")},
		"jaeger": {
			protocol("grpc", 14250, "grpc"), protocol("thrift_http", 14268, "http"),
			udpProtocol("thrift_compact", 6831), udpProtocol("thrift_binary", 6832),
		},
		"zipkin":         {{port: 9411, appProtocol: "http"}},
		"awsxray":        {{port: 2000, udp: true}},
		"statsd":         {{port: 8125, udp: true}},
		"carbon":         {{port: 2003}},
		"wavefront":      {{port: 2003}},
		"collectd":       {{port: 8081}},
		"influxdb":       {{port: 8086}},
		"sapm":           {{port: 7276}},
		"signalfx":       {{port: 9943}},
		"splunk_hec":     {{port: 8088}},
		"fluent_forward": {{port: 8006}},
		"fluentforward":  {{port: 8006}},
		"tcp_log":        {{}},
		"tcplog":         {{}},
		"udp_log":        {{udp: true}},
		"udplog":         {{udp: true}},
		"syslog":         {{block: "tcp", name: "tcp", presence: ifBlock}, {block: "udp", name: "udp", udp: true, presence: ifBlock}},
		"otelarrow":      {{block: "protocols.grpc", name: "grpc", appProtocol: "grpc", presence: ifAddress}},
		"prometheus":     {{block: "api_server.server_config", presence: ifEnabled}},
	},
	Exporter: {
		"prometheus": {{port: 8888}},
	},
	Extension: {
		healthCheck:    {{port: 13133}},
		"jaeger_query": {{block: "http", port: 16686}, {block: "grpc", name: "2", presence: ifAddress}},
		"pprof":        {{presence: ifLocal}},
		"zpages":       {{presence: ifLocal}},
	},
}

// scrapers are the receivers whose endpoint is another program's, even where it looks local. They
// are listed without underscores, which the collector has been adding to its names.
var scrapers = []string{
	"aerospike", "apache", "apachespark", "bigip", "chrony", "cloudfoundry", "couchdb", "dockerstats",
	"elasticsearch", "expvar", "filelog", "flinkmetrics", "googlecloudpubsub", "haproxy", "httpcheck", "jmx",
	"k8scluster", "k8sevents", "k8sobjects", "kubeletstats", "memcached", "mysql", "nginx", "nsxt", "ntp",
	"oracledb", "podmanstats", "postgresql", "prometheussimple", "pulsar", "purefa", "purefb", "rabbitmq",
	"redis", "riak", "saphana", "snmp", "sshcheck", "vcenter", "zookeeper",
}

// listenersOf returns the servers that a type of component may run.
func listenersOf(kind Kind, typ string) []listener {
	if known, ok := listeners[kind][typ]; ok {
		return known
	}
	if kind != Receiver || slices.Contains(scrapers, withoutUnderscores(typ)) {
		return nil
	}
	return []listener{{presence: ifLocal}}
}

func withoutUnderscores(typ string) string { return strings.ReplaceAll(typ, "_", "") }

// site is one listener of one enabled component.
type site struct {
	listener
	kind Kind
	id   ID
}

// keys is the path from the config's root to the mapping that holds the address.
func (s site) keys() []string {
	return append([]string{s.kind.Section(), string(s.id)}, s.path()...)
}

// sites returns the listeners that exist, in a fixed order.
func (c *Config) sites() []site {
	var sites []site
	for _, kind := range []Kind{Receiver, Exporter, Extension} {
		for _, id := range c.Enabled(kind) {
			for _, l := range listenersOf(kind, id.Type()) {
				if l.exists(c.settings(kind, id)) {
					sites = append(sites, site{listener: l, kind: kind, id: id})
				}
			}
		}
	}
	return sites
}

func (l listener) exists(settings object) bool {
	_, hasBlock := lookup(settings, l.path()...)
	_, value := addressIn(objectAt(settings, l.path()...))
	switch l.presence {
	case always:
		return true
	case ifBlock:
		return hasBlock
	case ifAddress:
		return value != nil
	case ifEnabled:
		return value != nil && at[bool](settings, l.path()[0], "enabled")
	default:
		text, _ := value.(string)
		a := parseAddress(text)
		return text != "" && !a.isURL && a.scope <= onVariable
	}
}

// addressIn returns the key and the value of a block's address. The value is nil if it is unset.
func addressIn(block object) (key string, value any) {
	for _, key := range []string{"endpoint", "listen_address"} {
		if value := block[key]; value != nil && value != "" {
			return key, value
		}
	}
	return "endpoint", nil
}
