package config

import (
	"errors"
	"fmt"
	"regexp"
)

// Telemetry says where the allocator sends its own metrics, beside serving them.
type Telemetry struct {
	Metrics struct {
		Readers []struct {
			Periodic *PeriodicReader `yaml:"periodic"`
		} `yaml:"readers"`
	} `yaml:"metrics"`
}

// PeriodicReader pushes metrics to one OTLP endpoint.
type PeriodicReader struct {
	// Interval and Timeout are in milliseconds. Zero is the SDK's default.
	Interval uint32 `yaml:"interval"`
	Timeout  uint32 `yaml:"timeout"`
	Exporter struct {
		GRPC *OTLP `yaml:"otlp_grpc"`
		HTTP *OTLP `yaml:"otlp_http"`
	} `yaml:"exporter"`
}

// OTLP is an endpoint that takes metrics.
type OTLP struct {
	Endpoint string `yaml:"endpoint"`
	Headers  []struct {
		Name  string `yaml:"name"`
		Value string `yaml:"value"`
	} `yaml:"headers"`
	TemporalityPreference string `yaml:"temporality_preference"`
	TLS                   struct {
		Insecure bool `yaml:"insecure"`
	} `yaml:"tls"`
}

// OTLP returns the reader's endpoint, whichever protocol it has.
func (r *PeriodicReader) OTLP() *OTLP {
	if r.Exporter.GRPC != nil {
		return r.Exporter.GRPC
	}
	return r.Exporter.HTTP
}

func (t *Telemetry) validate() error {
	var errs []error
	for i, reader := range t.Metrics.Readers {
		key := fmt.Sprintf("telemetry.metrics.readers[%d].periodic.exporter", i)
		switch r := reader.Periodic; {
		case r == nil || (r.Exporter.GRPC == nil) == (r.Exporter.HTTP == nil):
			errs = append(errs, fmt.Errorf("%s: set one of otlp_grpc and otlp_http", key))
		case r.OTLP().Endpoint == "":
			errs = append(errs, fmt.Errorf("%s: set its endpoint", key))
		default:
			errs = append(errs, oneOf(key+": temporality_preference", r.OTLP().TemporalityPreference,
				"", "cumulative", "delta", "low_memory"))
		}
	}
	return errors.Join(errs...)
}

var variableReference = regexp.MustCompile(`\$\{env:(\w+)\}`)

// expand replaces each ${env:NAME}.
func (t *Telemetry) expand(getenv func(string) string) {
	expand := func(s *string) {
		*s = variableReference.ReplaceAllStringFunc(*s, func(reference string) string {
			return getenv(variableReference.FindStringSubmatch(reference)[1])
		})
	}
	for _, reader := range t.Metrics.Readers {
		if reader.Periodic == nil || reader.Periodic.OTLP() == nil {
			continue
		}
		otlp := reader.Periodic.OTLP()
		expand(&otlp.Endpoint)
		expand(&otlp.TemporalityPreference)
		for i := range otlp.Headers {
			expand(&otlp.Headers[i].Value)
		}
	}
}
