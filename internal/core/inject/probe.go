package inject

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	// AnnotationProbe marks a pod that is created in a dry run to see whether the webhook answers.
	AnnotationProbe = "otelkeeper.dev/probe"

	annotationProbeAnswer = "otelkeeper.dev/probe-answer"
)

// ProbePod returns a pod to create in a dry run, which passes any Pod Security level and quota.
func ProbePod(namespace string) *corev1.Pod {
	little := cpuAndMemory("10m", "16Mi")
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			GenerateName: "otelkeeper-probe-", Namespace: namespace,
			// A webhook's selector can see only the label.
			Annotations: map[string]string{AnnotationProbe: "true"}, Labels: map[string]string{AnnotationProbe: "true"},
		},
		Spec: corev1.PodSpec{
			AutomountServiceAccountToken: new(false),
			Containers: []corev1.Container{{
				Name: "probe", Image: "otelkeeper.dev/probe:never-run",
				Resources: corev1.ResourceRequirements{Requests: little, Limits: little},
				SecurityContext: &corev1.SecurityContext{
					RunAsNonRoot: new(true), AllowPrivilegeEscalation: new(false), ReadOnlyRootFilesystem: new(true),
					Capabilities:   &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
					SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
				},
			}},
		},
	}
}

// AnswerProbe returns the patch with which the webhook answers a ProbePod.
func AnswerProbe(s Settings) []Operation {
	var p patch
	existing := map[string]string{AnnotationProbe: "true"}
	p.members("/metadata/annotations", existing, map[string]string{annotationProbeAnswer: s.Fingerprint()})
	return p
}

// ProbeAnswer returns the Fingerprint of the settings of the replica that answered a ProbePod, or
// nothing if none did.
func ProbeAnswer(created *corev1.Pod) string { return created.Annotations[annotationProbeAnswer] }
