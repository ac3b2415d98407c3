package inject

import (
	"path"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/otelkeeper/otelkeeper/api/v1alpha1"
)

func tlsMountPath(kind, name string) string { return "/otel-auto-instrumentation-" + kind + "-" + name }

// tlsVars returns the variables for the CA, the client certificate and its key. Some may be empty.
func tlsVars(tls v1alpha1.ExporterTLS) []corev1.EnvVar {
	file := func(name, folder string) string {
		if name == "" || path.IsAbs(name) {
			return name
		}
		return folder + "/" + name
	}
	secret := tlsMountPath("secret", tls.SecretName)
	trust := secret
	if tls.ConfigMapName != "" {
		trust = tlsMountPath("configmap", tls.ConfigMapName)
	}
	return []corev1.EnvVar{
		literal("OTEL_EXPORTER_OTLP_CERTIFICATE", file(tls.CAFile, trust)),
		literal("OTEL_EXPORTER_OTLP_CLIENT_CERTIFICATE", file(tls.CertFile, secret)),
		literal("OTEL_EXPORTER_OTLP_CLIENT_KEY", file(tls.KeyFile, secret)),
	}
}

// mountTLS mounts the exporter's certificates in t.
func (j *job) mountTLS(t *target) {
	tls := j.Source.TLS
	if tls.SecretName != "" {
		j.mountObject(t, "secret", tls.SecretName, corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: tls.SecretName}})
	}
	if tls.ConfigMapName != "" {
		object := corev1.LocalObjectReference{Name: tls.ConfigMapName}
		j.mountObject(t, "configmap", tls.ConfigMapName, corev1.VolumeSource{ConfigMap: &corev1.ConfigMapVolumeSource{LocalObjectReference: object}})
	}
}

func (j *job) mountObject(t *target, kind, name string, source corev1.VolumeSource) {
	at := tlsMountPath(kind, name)
	if t.mounted(at) {
		return
	}
	volume, ok := j.tlsVolumes[at]
	if !ok {
		volume = "otel-auto-" + kind + "-" + strings.ReplaceAll(name, ".", "-")
		volume = j.freeVolumeName(strings.TrimRight(volume[:min(len(volume), validation.DNS1123LabelMaxLength)], "-"))
		j.tlsVolumes[at] = volume
		j.volumes = append(j.volumes, corev1.Volume{Name: volume, VolumeSource: source})
	}
	t.mount(corev1.VolumeMount{Name: volume, MountPath: at, ReadOnly: true})
}
