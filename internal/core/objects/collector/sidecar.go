package collector

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/otelkeeper/otelkeeper/api/v1beta1"
	"github.com/otelkeeper/otelkeeper/internal/core/finding"
	"github.com/otelkeeper/otelkeeper/internal/core/kube"
)

// SidecarLabel marks a pod that has a sidecar. Its value is the collector's objects.Instance.
const SidecarLabel = "sidecar.opentelemetry.io/injected"

const configVariable = "OTEL_CONFIG"

// maxSidecarConfig is what Linux allows one variable, less its name. Beyond it the sidecar cannot
// start, and the application waits for it for ever.
const maxSidecarConfig = 128<<10 - len(configVariable+"=\x00")

// SidecarParts is what a sidecar collector adds to a pod.
type SidecarParts struct {
	// Container is the collector. Its last variable holds the config.
	Container corev1.Container
	// InitContainers run before it.
	InitContainers []corev1.Container
	Volumes        []corev1.Volume
	// ConfigHash is the hash of the declared config, which no migration changes.
	ConfigHash string
}

// Sidecar validates col and returns its parts, which are empty if the report has errors.
func Sidecar(col *v1beta1.OpenTelemetryCollector, f Facts) (SidecarParts, finding.Report) {
	c, report := resolve(col, f)
	if c != nil && c.spec.Mode != v1beta1.ModeSidecar {
		report.Errorf("spec.mode", "is %s: only a collector in sidecar mode can be injected", c.spec.Mode)
	}
	if len(report.Errors) > 0 {
		return SidecarParts{}, report
	}
	container := c.container(append(c.flags(), "--config=env:"+configVariable), nil)
	container.Env = slices.DeleteFunc(container.Env, func(v corev1.EnvVar) bool { return v.Name == configVariable })
	container.Env = append(container.Env, corev1.EnvVar{Name: configVariable, Value: kube.EscapeEnv(c.config.YAML())})
	return SidecarParts{
		Container:      container,
		InitContainers: c.spec.InitContainers,
		Volumes:        c.userVolumes(),
		ConfigHash:     c.declared.Hash(),
	}, report
}

func (c *collector) validateSidecar(r *finding.Report) {
	file := c.config.YAML()
	if len(file) > maxSidecarConfig {
		r.Errorf("spec.config", "is %d bytes, and a sidecar's must fit an environment variable of %d: move part of it to spec.configmaps",
			len(file), maxSidecarConfig)
		return
	}
	for _, variable := range c.spec.Env {
		if strings.Contains(file, kube.EnvReference(variable.Name)) {
			r.Warnf("spec.config", "$(%s) reaches the collector as it is written: for the variable's value, write ${env:%[1]s}",
				variable.Name)
		}
	}
}
