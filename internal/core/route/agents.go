package route

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/otelkeeper/otelkeeper/internal/core/inject"
	"github.com/otelkeeper/otelkeeper/internal/core/kube"
)

// Agent is the sender that an injected agent is.
type Agent struct {
	Sender

	Container string
	Language  inject.Language
	// Signal is set where one signal has settings of its own.
	Signal string
	// Only is set if the agent has no exporter for the other transport.
	Only Transport
}

const otlpPrefix = "OTEL_EXPORTER_OTLP_"

// defaultEndpoints are where an SDK sends unless it is told otherwise.
var defaultEndpoints = map[Transport]string{GRPC: "http://localhost:4317", HTTP: "http://localhost:4318"}

// AgentsOf returns the senders in an injected pod, where decisions say what it got.
func AgentsOf(pod *corev1.Pod, decisions []inject.Decision) []Agent {
	var agents []Agent
	sidecar := sidecarOf(decisions)
	for _, d := range decisions {
		for _, c := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
			if exportsFrom(d, c.Name) {
				sender := Sender{Namespace: pod.Namespace, Sidecar: sidecar, SharesLocalhost: sharesLocalhost(pod, c.Name)}
				agents = append(agents, agentsIn(&c, d, sender)...)
			}
		}
	}
	return agents
}

func sidecarOf(decisions []inject.Decision) types.NamespacedName {
	for _, d := range decisions {
		if d.Language == inject.Sidecar && len(d.Containers) > 0 {
			namespace, name, _ := strings.Cut(d.Source, "/")
			return types.NamespacedName{Namespace: namespace, Name: name}
		}
	}
	return types.NamespacedName{}
}

func exportsFrom(d inject.Decision, container string) bool {
	switch d.Language {
	case inject.Sidecar:
		return false
	case inject.Go:
		// This agent runs beside the application.
		return container == d.Language.AgentContainer()
	default:
		return slices.Contains(d.Containers, container)
	}
}

// sharesLocalhost reports whether any program of the user's runs beside the sender's container.
func sharesLocalhost(pod *corev1.Pod, sender string) bool {
	isOther := func(c corev1.Container) bool { return c.Name != sender && !inject.AddedContainer(c.Name) }
	// An init container keeps running only if it has a restart policy.
	keepsRunning := func(c corev1.Container) bool { return isOther(c) && c.RestartPolicy != nil }
	return pod.Spec.HostNetwork ||
		slices.ContainsFunc(pod.Spec.Containers, isOther) ||
		slices.ContainsFunc(pod.Spec.InitContainers, keepsRunning)
}

// agentsIn returns one sender for the signals that share their settings, and one for each other.
func agentsIn(c *corev1.Container, d inject.Decision, sender Sender) []Agent {
	exporter, env := d.Language.Exporter(d.Image), variablesOf(c)
	common := Agent{Sender: sender, Container: c.Name, Language: d.Language}
	if exporter.OneProtocol {
		common.Only = TransportOf(exporter.DefaultProtocol)
	}
	common.Endpoint, common.Protocol = env[otlpPrefix+"ENDPOINT"], exporter.DefaultProtocol
	if exporter.IgnoresVariables {
		// A running pod's decision has no endpoint, but injection has put the same one in the variable.
		common.Endpoint = cmp.Or(d.Endpoint, common.Endpoint, defaultEndpoints[TransportOf(common.Protocol)])
		return []Agent{common}
	}
	common.Protocol = cmp.Or(env[otlpPrefix+"PROTOCOL"], common.Protocol)

	var agents []Agent
	for _, signal := range []string{"TRACES", "METRICS", "LOGS"} {
		if chosen := env["OTEL_"+signal+"_EXPORTER"]; chosen != "" && !strings.Contains(chosen, "otlp") {
			continue
		}
		agent := common
		agent.Endpoint = cmp.Or(env[otlpPrefix+signal+"_ENDPOINT"], common.Endpoint)
		agent.Protocol = cmp.Or(env[otlpPrefix+signal+"_PROTOCOL"], common.Protocol)
		if agent != common {
			agent.Signal = strings.ToLower(signal)
		}
		// With envFrom, an unset variable may be set after all.
		if agent.Endpoint == "" && len(c.EnvFrom) == 0 {
			agent.Endpoint = defaultEndpoints[TransportOf(agent.Protocol)]
		}
		if !slices.Contains(agents, agent) {
			agents = append(agents, agent)
		}
	}
	return agents
}

// maxInserted bounds a value that is put into another, so that variables that double each other stay small.
const maxInserted = 256

// variablesOf expands a container's variables. One that only the kubelet knows stays a reference.
func variablesOf(c *corev1.Container) map[string]string {
	values, insertable := map[string]string{}, map[string]string{}
	for _, v := range c.Env {
		value := kube.ExpandEnv(v.Value, insertable)
		if v.ValueFrom != nil {
			value = kube.EnvReference(v.Name)
		}
		values[v.Name], insertable[v.Name] = value, value
		if len(value) >= maxInserted {
			delete(insertable, v.Name)
		}
	}
	return values
}
