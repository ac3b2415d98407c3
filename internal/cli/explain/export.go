package explain

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/otelkeeper/otelkeeper/internal/core/inject"
	"github.com/otelkeeper/otelkeeper/internal/core/kube"
	"github.com/otelkeeper/otelkeeper/internal/core/route"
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

func (w *Workload) addExports(ctx context.Context, g *gatherer, pod *corev1.Pod) error {
	for _, agent := range route.AgentsOf(pod, w.Decisions) {
		facts, err := g.gather(ctx, agent.Sender)
		if err != nil {
			return err
		}
		r := route.Resolve(agent.Sender, facts)
		w.Exports = append(w.Exports, Export{
			Container: agent.Container, Language: agent.Language, Signal: agent.Signal,
			Endpoint: agent.Endpoint, Protocol: agent.Protocol, Reaches: describeReach(r),
		})
		if !r.Verdict.Broken() {
			continue
		}
		if problem := describeProblem(agent, r); !slices.Contains(w.Problems, problem) {
			w.Problems = append(w.Problems, problem)
		}
	}
	return nil
}

// unchecked says why a route with such a verdict was not checked.
var unchecked = map[route.Verdict]string{
	route.AddressUnknown:   "the address is known only in the running pod",
	route.NotAService:      "not the name of a Service",
	route.OutsideCluster:   "no Service has this name, so it is taken to be outside the cluster",
	route.SidecarUnknown:   "the sidecar's collector could not be read",
	route.SharedLocalhost:  "another program in the pod or on its node may listen there",
	route.ServiceElsewhere: "the files have no such Service, and no collector to send to",
}

// describeReach says what was found at the endpoint, or why it was not checked.
func describeReach(r route.Route) string {
	switch {
	case unchecked[r.Verdict] != "":
		return "not checked: " + unchecked[r.Verdict]
	case r.Verdict == route.ServiceForbidden:
		return "not checked: Services in namespace " + r.Destination.Namespace + " could not be read"
	case r.Verdict == route.ExternalName:
		return describeReceiver(r) + ", which stands for " + r.Receiver.ExternalName
	case r.Receiver == nil || r.Receiver.Port == nil:
		return ""
	case r.Receiver.Port.Name == "":
		return describeReceiver(r)
	}
	return describeReceiver(r) + ", port " + r.Receiver.Port.Name
}

func describeReceiver(r route.Route) string {
	name := r.Receiver.Namespace + "/" + r.Receiver.Name
	switch {
	case r.Destination.Place == route.AtSidecar:
		return "the sidecar from collector " + name
	case r.Receiver.Kind == kube.KindCollector:
		return "collector " + name
	}
	return r.Receiver.String()
}

// describeProblem says what is wrong with a broken route, and how to fix it.
func describeProblem(agent route.Agent, r route.Route) string {
	endpoint, port := agent.Endpoint, r.Destination.Port
	switch r.Verdict {
	case route.InvalidURL:
		return fmt.Sprintf("The endpoint %q is not a URL: write it as http://host:port.", endpoint)
	case route.InvalidPort:
		return fmt.Sprintf("The endpoint %q has no valid port: write it as http://host:port.", endpoint)
	case route.NothingListens:
		return fmt.Sprintf("Nothing in the pod listens at %s: inject a sidecar, or set the Instrumentation's spec.exporter.endpoint%s.",
			endpoint, toAlternative(r))
	case route.NoSuchService:
		return fmt.Sprintf("The endpoint %s matches no collector: there is no Service %s. Create it, or change the endpoint%s.",
			endpoint, r.Destination.NamespacedName, toAlternative(r))
	case route.NoSuchPort:
		return fmt.Sprintf("The endpoint %s matches no port of %s: %s.", endpoint, describeReceiver(r), portAdvice(r))
	case route.NotOTLP:
		return fmt.Sprintf("Port %d of %s belongs to %s, which does not take OTLP: %s.",
			port, describeReceiver(r), r.Receiver.Port.Component, portAdvice(r))
	case route.WrongTransport:
		return describeWrongTransport(agent, r)
	case route.CollectorNotReady:
		return fmt.Sprintf("Collector %s/%s is not ready: see 'otelkeeper explain -n %[1]s otelcol/%[2]s'.",
			r.Receiver.Namespace, r.Receiver.Name)
	default:
		return fmt.Sprintf("The endpoint %s does not work: %s.", endpoint, r.Verdict)
	}
}

// protocols holds the value of OTEL_EXPORTER_OTLP_PROTOCOL to advise for each transport.
var protocols = map[route.Transport]string{route.GRPC: inject.ProtocolGRPC, route.HTTP: inject.ProtocolHTTP}

func describeWrongTransport(agent route.Agent, r route.Route) string {
	speaks, listens := route.TransportOf(agent.Protocol), route.TransportOf(r.Receiver.Port.AppProtocol)
	advice := portAdvice(r)
	if agent.Only == "" || agent.Only == listens {
		advice += ", or set OTEL_EXPORTER_OTLP_PROTOCOL to " + protocols[listens]
	}
	return fmt.Sprintf("The %s agent speaks %s, and port %d of %s takes %s: %s.",
		agent.Language, speaks, r.Destination.Port, describeReceiver(r), listens, advice)
}

func portAdvice(r route.Route) string {
	if r.Alternative == nil {
		return "add the receiver's protocol to the collector's config"
	}
	return fmt.Sprintf("use port %d", r.Alternative.Number)
}

// toAlternative ends advice to change an endpoint with " to URL", if there is a collector to send to.
func toAlternative(r route.Route) string {
	if r.Alternative == nil {
		return ""
	}
	return fmt.Sprintf(" to http://%s:%d", r.Alternative.Host, r.Alternative.Number)
}
