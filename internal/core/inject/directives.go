package inject

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	corev1 "k8s.io/api/core/v1"

	"github.com/otelkeeper/otelkeeper/internal/core/finding"
	"github.com/otelkeeper/otelkeeper/internal/core/kube"
)

const (
	// lateListVar lists the directives whose values the attach script takes from variables that
	// start with latePrefix.
	lateListVar = "OTELKEEPER_DIRECTIVES"
	latePrefix  = "OTELKEEPER_DIRECTIVE_"

	instancePlaceholder = "<<SID-PLACEHOLDER>>"
)

var (
	directiveName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]*$`)
	plainValue    = regexp.MustCompile(`^[A-Za-z0-9._:/@=,+-]+$`)
	configPath    = regexp.MustCompile(`^[A-Za-z0-9._/-]*$`)
)

// configureAttach gives the attach container the module's config for t.
func (j *job) configureAttach(s server, e *environment, t *target) *Problem {
	e.addIfUnset(slices.Concat(j.Source.section.Env, j.Source.common.Env)...)
	e.addIfUnset(podField(podIPVar, "status.podIP"), podField(nodeIPVar, "status.hostIP"))

	values := map[string]string{}
	for name, value := range j.directives(t) {
		values[s.directivePrefix+name] = value
	}
	var late []string
	for _, attr := range j.Source.section.Attrs {
		if attr.ValueFrom == nil {
			values[attr.Name] = attr.Value
		} else {
			late = append(late, attr.Name)
			e.add(corev1.EnvVar{Name: latePrefix + attr.Name, ValueFrom: attr.ValueFrom})
		}
	}
	name := s.directivePrefix + "ServiceName"
	overridden := hasVariable(j.Source.section.Attrs, name)
	if !overridden && slices.ContainsFunc(t.env.named(serviceNameVar, ""), onlyKubeletKnows) {
		late = append(late, name)
		e.copyFrom(t.env, serviceNameVar, latePrefix+name)
	}
	if len(late) > 0 {
		e.add(literal(lateListVar, strings.Join(late, " ")))
	}

	text := s.preamble
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if fix := directiveFix(values[name]); fix != "" {
			return NewProblem(ReasonInvalidValue, "the value for %s, %q, %s", name, values[name], fix)
		}
		text += name + " " + quoteDirective(values[name]) + s.directiveEnd + "\n"
	}
	e.add(literal(s.configVar, text), podField(s.instanceVar, "metadata.name"))
	e.order()
	return nil
}

// onlyKubeletKnows reports whether a variable's value cannot be known at admission.
func onlyKubeletKnows(v corev1.EnvVar) bool {
	return v.ValueFrom != nil || len(kube.EnvReferences(v.Value)) > 0
}

// directives returns the module's settings, which name the service just as t's variables do.
func (j *job) directives(t *target) map[string]string {
	stated := func(key string) string {
		return cmp.Or(t.env.statedAttribute(key), kube.EscapeEnvPart(j.pod.Annotations[attributePrefix+key]))
	}
	name := cmp.Or(t.env.statedAttribute(serviceName), j.serviceName(t.Container))
	for _, v := range t.env.named(serviceNameVar, "") {
		if !onlyKubeletKnows(v) {
			name = cmp.Or(v.Value, name)
		}
	}
	values := map[string]string{
		"Enabled": "ON", "OtelSpanExporter": "otlp", "ResolveBackends": "ON", "TraceAsError": "ON",
		"OtelExporterEndpoint": cmp.Or(j.Source.Endpoint, "http://localhost:4317/"),
		"ServiceName":          name,
		"ServiceNamespace":     cmp.Or(stated(serviceNamespace), j.pod.Namespace),
		"ServiceInstanceId":    cmp.Or(stated(serviceInstanceID), instancePlaceholder),
	}
	if ca := tlsVars(j.Source.TLS)[0].Value; ca != "" {
		values["OtelSslEnabled"], values["OtelSslCertificatePath"] = "ON", ca
	}
	return values
}

// statedAttribute returns an attribute that is written out in the variable, ready to be a value.
func (e *environment) statedAttribute(key string) string {
	for pair := range strings.SplitSeq(e.entries[e.last(attributesVar)].Value, ",") {
		name, value, _ := strings.Cut(pair, "=")
		if strings.TrimSpace(name) == key && !strings.Contains(value, "$") {
			if text, err := url.PathUnescape(strings.TrimSpace(value)); err == nil {
				return kube.EscapeEnvPart(text)
			}
		}
	}
	return ""
}

// directiveFix says what keeps a value out of a server's config, where quotes would not contain it.
func directiveFix(value string) string {
	switch {
	case strings.ContainsFunc(value, unicode.IsControl):
		return "has a line break or another control character: remove it"
	case strings.Contains(value, "${"):
		return "has ${, which Apache would replace with a variable: remove it"
	}
	return ""
}

func quoteDirective(value string) string {
	if value == instancePlaceholder || plainValue.MatchString(value) {
		return value
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(value) + `"`
}

func validateServer(r *finding.Report, field string, sec section) {
	validateEnv(r, field+".attrs", sec.Attrs)
	for i, attr := range sec.Attrs {
		at := fmt.Sprintf("%s.attrs[%d]", field, i)
		if !directiveName.MatchString(attr.Name) {
			r.Errorf(at+".name", "%q cannot be a directive: use letters, digits and _", attr.Name)
		}
		if fix := directiveFix(attr.Value); fix != "" {
			r.Errorf(at+".value", "%s", fix)
		}
	}
	if sec.ServerConfig == "" {
		return
	}
	at, folder := field+".configPath", sec.ServerConfig
	if field == "spec.nginx" {
		at, folder = field+".configFile", path.Dir(sec.ServerConfig)
	}
	// A copy is mounted over the folder, and must hide neither the whole image nor the module.
	mountable := path.IsAbs(folder) && folder != "/" && !strings.HasPrefix(folder, path.Dir(moduleFolder))
	if !mountable || !configPath.MatchString(sec.ServerConfig) {
		r.Errorf(at, "%q cannot be used: give an absolute path in the server's own config folder, of letters, digits and ._/-",
			sec.ServerConfig)
	}
}
