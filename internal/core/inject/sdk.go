package inject

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/otelkeeper/otelkeeper/internal/core/kube"
)

const (
	nodeIPVar      = "OTEL_NODE_IP"
	podIPVar       = "OTEL_POD_IP"
	serviceNameVar = "OTEL_SERVICE_NAME"
	endpointVar    = "OTEL_EXPORTER_OTLP_ENDPOINT"
	samplerVar     = "OTEL_TRACES_SAMPLER"
	samplerArgVar  = "OTEL_TRACES_SAMPLER_ARG"
	attributesVar  = "OTEL_RESOURCE_ATTRIBUTES"
	podNameVar     = attributesVar + "_POD_NAME"
	podUIDVar      = attributesVar + "_POD_UID"
	nodeNameVar    = attributesVar + "_NODE_NAME"
)

var sdkOnly = language{
	name:          SDK,
	containersKey: prefix + "sdk-container-names",
	// The application brings its own SDK, whose default is not known.
	exporter: func(string) Exporter { return Exporter{} },
	inject: func(j *job) {
		for _, t := range j.targets {
			fits := j.attach(t, nil)
			if fits {
				j.configure(t, t.Container, runtimeEnv{})
			}
		}
	},
}

// runtimeEnv holds the variables that load an agent.
type runtimeEnv struct {
	// path is a search path, which is set before the common variables so that they can refer to it.
	path *hook
	// vars are set after the common variables, in order.
	vars []runtimeVar
}

// runtimeVar is a hook, or with no join function a plain default.
type runtimeVar struct {
	hook

	value string
}

func byDefault(name, value string) runtimeVar {
	return runtimeVar{hook: hook{name: name}, value: value}
}

func (r runtimeEnv) hooks() []string {
	var names []string
	if r.path != nil {
		names = append(names, r.path.name)
	}
	for _, v := range r.vars {
		if v.join != nil {
			names = append(names, v.name)
		}
	}
	return names
}

// configure gives t the variables of an agent and of the SDK. They describe app, which is t itself
// unless the agent runs beside the application.
func (j *job) configure(t *target, app *corev1.Container, runtime runtimeEnv) {
	e, config, hooks := t.env, &j.Source.common, runtime.hooks()
	for _, v := range []corev1.EnvVar{podField(podIPVar, "status.podIP"), podField(nodeIPVar, "status.hostIP")} {
		if !e.isSet(v.Name) {
			e.insert(0, v)
		}
	}
	e.setConfigured(j.Source.section.Env, hooks)
	// A search path that the common variables set themselves is merged after them, or they would find it taken.
	pathIsCommon := runtime.path != nil && hasVariable(config.Env, runtime.path.name)
	if runtime.path != nil && !pathIsCommon {
		e.merge(*runtime.path, allSources)
	}
	e.setConfigured(config.Env, hooks)
	if pathIsCommon {
		e.merge(*runtime.path, allSources)
	}
	for _, v := range runtime.vars {
		if v.join != nil {
			e.merge(v.hook, allSources)
		} else {
			e.setDefault(literal(v.name, v.value))
		}
	}
	j.configureSDK(t, app)
	e.moveLast(attributesVar)
	e.order()
}

func (j *job) configureSDK(t *target, app *corev1.Container) {
	e, config := t.env, &j.Source.common
	generated, given := j.attributes(app), e.givenAttributes()
	maps.DeleteFunc(generated, func(key, _ string) bool { return given[key] })
	if !given[serviceName] {
		e.setDefault(literal(serviceNameVar, j.serviceName(app)))
	}
	for _, v := range append([]corev1.EnvVar{literal(endpointVar, config.Exporter.Endpoint)}, tlsVars(j.Source.TLS)...) {
		if v.Value != "" {
			e.setDefault(v)
		}
	}
	e.addIfUnset(podField(podNameVar, "metadata.name"))
	if generated[podUIDKey] == kube.EnvReference(podUIDVar) {
		e.addIfUnset(podField(podUIDVar, "metadata.uid"))
	}
	if generated[nodeNameKey] == kube.EnvReference(nodeNameVar) {
		e.addIfUnset(podField(nodeNameVar, "spec.nodeName"))
	}
	if len(config.Propagators) > 0 {
		names := make([]string, len(config.Propagators))
		for i, p := range config.Propagators {
			names[i] = string(p)
		}
		e.setDefault(literal("OTEL_PROPAGATORS", strings.Join(names, ",")))
	}
	// A sampler and an argument from different hands would not fit.
	if config.Sampler.Type != "" && !e.isSet(samplerVar) && !e.isSet(samplerArgVar) {
		e.setDefault(literal(samplerVar, string(config.Sampler.Type)))
		if config.Sampler.Argument != "" {
			e.setDefault(literal(samplerArgVar, config.Sampler.Argument))
		}
	}
	e.addAttributes(generated)
}

// givenAttributes returns the keys that the attributes variable is known to have. Of a value in a
// ConfigMap or a Secret, all that is known is whether it names the service.
func (e *environment) givenAttributes() map[string]bool {
	given, helper := map[string]bool{}, helperPrefix+attributesVar
	sources := slices.Concat(e.named(attributesVar, helper), e.named(helper, helper))
	i := e.last(attributesVar)
	if i >= 0 {
		given = attributeKeys(e.entries[i].Value)
	}
	if i < 0 || e.entries[i].origin == added {
		sources = append(sources, e.envFromRefs(attributesVar, helper, sourcesWithKey)...)
	}
	for _, v := range sources {
		if source, key, ok := keySource(v.ValueFrom); ok && e.known[source][key] {
			given[serviceName] = true
		}
	}
	return given
}

func (e *environment) addAttributes(generated attributes) {
	if len(generated) == 0 {
		return
	}
	ours := generated.String()
	// SDKs warn of an empty item, so one of our pairs stands in for an absent value.
	neutral, _, _ := strings.Cut(ours, ",")
	e.merge(hook{name: attributesVar, neutral: neutral, join: func(existing string) string {
		if existing == kube.EnvReference(helperPrefix+attributesVar) {
			// Its keys are unknown. Of two equal keys an SDK keeps the later, so the user's go last.
			return ours + "," + existing
		}
		return joined(",", strings.TrimRight(existing, ", \n"), ours)
	}}, sourcesWithKeyOrUnread)
}
