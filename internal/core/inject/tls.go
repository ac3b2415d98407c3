package inject

import (
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/otelkeeper/otelkeeper/api/v1alpha1"
	"github.com/otelkeeper/otelkeeper/internal/core/kube"
)

// TLSObjects returns the Secret and the ConfigMap that a pod in namespace mounts for this source.
func (s *Source) TLSObjects(namespace string) []kube.Ref {
	var refs []kube.Ref
	if s.TLS.SecretName != "" {
		refs = append(refs, kube.Ref{Kind: "Secret", Namespace: namespace, Name: s.TLS.SecretName})
	}
	if s.TLS.ConfigMapName != "" {
		refs = append(refs, kube.Ref{Kind: "ConfigMap", Namespace: namespace, Name: s.TLS.ConfigMapName})
	}
	return refs
}

// TLSObjectMissing is the problem with one of TLSObjects that does not exist. The agent is left out,
// because the kubelet would keep the whole pod waiting for the volume.
func TLSObjectMissing(object kube.Ref) *Problem {
	return NewProblem(ReasonTLSObjectMissing,
		"spec.exporter.tls names %s %s: create it in the pod's namespace, %s", object.Kind, object.Name, object.Namespace)
}

// AwaitsTLSObjects reports whether the existence of TLSObjects matters to the state of a pod that
// exists. One that has mounted its certificates is not made stale by their loss.
func AwaitsTLSObjects(pod metav1.Object) bool {
	annotations := pod.GetAnnotations()
	return annotations[AnnotationHash] == "" || slices.Contains(Reasons(annotations[AnnotationReason]), ReasonTLSObjectMissing)
}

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
		source := corev1.VolumeSource{ConfigMap: &corev1.ConfigMapVolumeSource{LocalObjectReference: object}}
		j.mountObject(t, "configmap", tls.ConfigMapName, source)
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
