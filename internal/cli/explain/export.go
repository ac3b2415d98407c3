package explain

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/otelkeeper/otelkeeper/internal/core/inject"
)

// Export is where the agent of one container sends its telemetry.
type Export struct {
	Container string          `json:"container"`
	Language  inject.Language `json:"language"`
	// Signal is set where one signal has settings of its own.
	Signal string `json:"signal,omitempty"`
	// Endpoint and Protocol are empty if they cannot be known.
	Endpoint string `json:"endpoint,omitempty"`
	Protocol string `json:"protocol,omitempty"`
	// Reaches says what was found at the endpoint, or why it was not checked.
	Reaches string `json:"reaches,omitempty"`
}

const (
	protocolGRPC = "grpc"
	protocolHTTP = "http/protobuf"
	otlpPrefix   = "OTEL_EXPORTER_OTLP_"
)

var javaOne = regexp.MustCompile(`/autoinstrumentation-java:1\.`)

// agentProtocol returns what an agent speaks unless it is told otherwise. Of an application's own
// SDK that is not known.
func agentProtocol(d inject.Decision) string {
	switch {
	case d.Language == inject.SDK:
		return ""
	case isWebServer(d.Language), javaOne.MatchString(d.Image):
		return protocolGRPC
	default:
		return protocolHTTP
	}
}

// isWebServer reports whether the agent is set up by directives, and speaks gRPC only.
func isWebServer(language inject.Language) bool {
	return language == inject.ApacheHTTPD || language == inject.Nginx
}

func (w *Workload) addExports(ctx context.Context, r *resolver, pod *corev1.Pod) error {
	containers := slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers)
	for _, d := range w.Decisions {
		if d.Language == inject.Sidecar {
			if len(d.Containers) > 0 {
				r.sidecar = d.Source
			}
			continue
		}
		for _, c := range containers {
			exports := slices.Contains(d.Containers, c.Name)
			if d.Language == inject.Go {
				// The Go agent exports from a container of its own.
				exports = holdsAgent(c, inject.Go)
			}
			if exports {
				w.Exports = append(w.Exports, exportsOf(&c, d)...)
			}
		}
	}
	for i := range w.Exports {
		problem, err := r.check(ctx, &w.Exports[i], pod)
		if err != nil {
			return err
		}
		if problem != "" && !slices.Contains(w.Problems, problem) {
			w.Problems = append(w.Problems, problem)
		}
	}
	return nil
}

// variable returns the value that a container's variable has, with references to earlier ones expanded.
func variable(c *corev1.Container, name string) (string, bool) {
	values := map[string]string{}
	for _, v := range c.Env {
		if v.ValueFrom != nil {
			values[v.Name] = "$(" + v.Name + ")"
			continue
		}
		values[v.Name] = reference.ReplaceAllStringFunc(v.Value, func(match string) string {
			// Only short values are put in, so that variables that double each other stay small.
			if value, ok := values[match[2:len(match)-1]]; ok && len(value) < 256 {
				return value
			}
			return match
		})
	}
	value, ok := values[name]
	return value, ok
}

var reference = regexp.MustCompile(`\$\([^)]+\)`)

func exportsOf(c *corev1.Container, d inject.Decision) []Export {
	get := func(name string) string { value, _ := variable(c, name); return value }
	common := Export{Container: c.Name, Language: d.Language, Endpoint: get(otlpPrefix + "ENDPOINT"), Protocol: agentProtocol(d)}
	if isWebServer(d.Language) {
		common.Endpoint = cmp.Or(d.Endpoint, common.Endpoint, defaultEndpoint(protocolGRPC))
		return []Export{common}
	}
	common.Protocol = cmp.Or(get(otlpPrefix+"PROTOCOL"), common.Protocol)
	var exports []Export
	for _, signal := range []string{"TRACES", "METRICS", "LOGS"} {
		if exporter := get("OTEL_" + signal + "_EXPORTER"); exporter != "" && !strings.Contains(exporter, "otlp") {
			continue
		}
		e := common
		e.Endpoint, e.Protocol = cmp.Or(get(otlpPrefix+signal+"_ENDPOINT"), e.Endpoint), cmp.Or(get(otlpPrefix+signal+"_PROTOCOL"), e.Protocol)
		if e != common {
			e.Signal = strings.ToLower(signal)
		}
		// With envFrom, an unset variable may be set after all.
		if e.Endpoint == "" && len(c.EnvFrom) == 0 {
			e.Endpoint = defaultEndpoint(e.Protocol)
		}
		if !slices.Contains(exports, e) {
			exports = append(exports, e)
		}
	}
	return exports
}

func defaultEndpoint(protocol string) string {
	return map[string]string{"grpc": "http://localhost:4317", "http": "http://localhost:4318"}[family(protocol)]
}

// family returns grpc, http or nothing, for an exporter's protocol or a port's appProtocol.
func family(protocol string) string {
	switch {
	case protocol == protocolGRPC || strings.HasSuffix(protocol, "h2c"):
		return protocolGRPC
	case strings.HasPrefix(protocol, "http"):
		return "http"
	default:
		return ""
	}
}

// target splits an endpoint. gRPC exporters also take a bare host:port.
func (e *Export) target() (host string, port int32, err error) {
	text := e.Endpoint
	if !strings.Contains(text, "://") && family(e.Protocol) != "http" {
		text = "http://" + text
	}
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return "", 0, fmt.Errorf("%q is not a URL: write it as http://host:port", e.Endpoint)
	}
	number, err := strconv.ParseUint(cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme]), 10, 16)
	if err != nil {
		return "", 0, fmt.Errorf("%q has no valid port: write it as http://host:port", e.Endpoint)
	}
	return strings.ToLower(strings.TrimSuffix(u.Hostname(), ".")), int32(number), nil
}
