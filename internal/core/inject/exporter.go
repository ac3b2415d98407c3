package inject

// The values of OTEL_EXPORTER_OTLP_PROTOCOL that every agent with that transport takes.
const (
	ProtocolGRPC = "grpc"
	ProtocolHTTP = "http/protobuf"
)

// Exporter says how an agent sends OTLP.
type Exporter struct {
	// DefaultProtocol is used unless a variable chooses another. It is empty if it is not known.
	DefaultProtocol string
	// OneProtocol is true if the agent's image has no exporter for any other.
	OneProtocol bool
	// IgnoresVariables is true for an agent that has the Instrumentation's endpoint in its own
	// config, and sends everything there.
	IgnoresVariables bool
}

// Exporter describes the language's agent, as it is in image.
func (name Language) Exporter(image string) Exporter {
	if l := languageNamed(name); l != nil && l.exporter != nil {
		return l.exporter(image)
	}
	return Exporter{DefaultProtocol: ProtocolHTTP}
}
