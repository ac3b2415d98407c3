package inject

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/otelkeeper/otelkeeper/internal/core/objects"
)

// Facts is everything beyond the pod that shapes its injection.
type Facts struct {
	Selection

	Cluster objects.Cluster
	// Owners holds the pod's owners, and then those of its ReplicaSet or Job.
	Owners []metav1.OwnerReference
	// OwnerProblem, if set, is why Owners may be incomplete.
	OwnerProblem *Problem
	// EnvKeys describes those of EnvSources that could be read.
	EnvKeys map[EnvSource]EnvKeys
}

// EnvSource is a ConfigMap or a Secret in the pod's namespace.
type EnvSource struct {
	Secret bool
	Name   string
}

// EnvKeys holds the keys of an EnvSource, each with the result of NamesService for its value.
type EnvKeys map[string]bool

// NamesService reports whether value, read as resource attributes, sets service.name.
func NamesService(value string) bool {
	return strings.Contains(value, serviceName) && attributeKeys(value)[serviceName]
}

// SourceOf returns the object that from names, if it is of a kind that we know.
func SourceOf(from corev1.EnvFromSource) (EnvSource, bool) {
	switch {
	case from.ConfigMapRef != nil:
		return EnvSource{Name: from.ConfigMapRef.Name}, true
	case from.SecretRef != nil:
		return EnvSource{Secret: true, Name: from.SecretRef.Name}, true
	}
	return EnvSource{}, false
}

// keySource returns the object and the key that a variable reads, if it reads one.
func keySource(from *corev1.EnvVarSource) (source EnvSource, key string, ok bool) {
	switch {
	case from == nil:
	case from.ConfigMapKeyRef != nil:
		return EnvSource{Name: from.ConfigMapKeyRef.Name}, from.ConfigMapKeyRef.Key, true
	case from.SecretKeyRef != nil:
		return EnvSource{Secret: true, Name: from.SecretKeyRef.Name}, from.SecretKeyRef.Key, true
	}
	return EnvSource{}, "", false
}

func (s EnvSource) optionalKey(key string) *corev1.EnvVarSource {
	object := corev1.LocalObjectReference{Name: s.Name}
	if s.Secret {
		selector := &corev1.SecretKeySelector{LocalObjectReference: object, Key: key, Optional: new(true)}
		return &corev1.EnvVarSource{SecretKeyRef: selector}
	}
	selector := &corev1.ConfigMapKeySelector{LocalObjectReference: object, Key: key, Optional: new(true)}
	return &corev1.EnvVarSource{ConfigMapKeyRef: selector}
}

func isKey(key string) bool { return len(validation.IsConfigMapKey(key)) == 0 }

// EnvSources returns the objects whose keys matter to the containers that will be instrumented.
func EnvSources(pod *corev1.Pod, s Selection) []EnvSource {
	var sources []EnvSource
	note := func(source EnvSource, ok bool) {
		if ok && !slices.Contains(sources, source) {
			sources = append(sources, source)
		}
	}
	for _, c := range s.Choices {
		if c.Problem != nil || c.Language == Sidecar {
			continue
		}
		containers, _ := findTargets(pod, c.Containers)
		for _, container := range containers {
			for _, from := range container.EnvFrom {
				note(SourceOf(from))
			}
			for _, v := range slices.Concat(container.Env, c.Source.section.Env, c.Source.common.Env) {
				source, _, ok := keySource(v.ValueFrom)
				note(source, ok && v.Name == attributesVar)
			}
		}
	}
	return sources
}
