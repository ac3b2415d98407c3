package inject

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// Successor returns the pod that would reach the webhook in place of one that is injected already.
// spec is that of the workload's template. What the workload's controller or another webhook added
// to the running pod is there by name, since a list of containers or a sidecar's mount may need it.
func Successor(pod *corev1.Pod, spec corev1.PodSpec, s Selection) *corev1.Pod {
	next := &corev1.Pod{ObjectMeta: pod.ObjectMeta, Spec: *spec.DeepCopy()}
	next.Labels, next.Annotations = maps.Clone(pod.Labels), maps.Clone(pod.Annotations)
	delete(next.Labels, LabelInjection)
	delete(next.Annotations, AnnotationSuspended)

	volumes, containers := spec.Volumes, slices.Concat(spec.InitContainers, spec.Containers)
	for _, c := range s.Choices {
		if c.Source != nil {
			volumes = slices.Concat(volumes, c.Source.sidecar.Volumes)
			containers = slices.Concat(containers, c.Source.sidecar.InitContainers)
		}
	}
	for _, v := range pod.Spec.Volumes {
		declared := slices.ContainsFunc(volumes, func(known corev1.Volume) bool { return known.Name == v.Name })
		if !declared && !AgentVolume(v.Name) {
			next.Spec.Volumes = append(next.Spec.Volumes, emptyDir(v.Name, nil))
		}
	}
	withOthers := func(own, running []corev1.Container) []corev1.Container {
		for _, c := range running {
			declared := slices.ContainsFunc(containers, func(known corev1.Container) bool { return known.Name == c.Name })
			if !declared && !AddedContainer(c.Name) {
				own = append(own, corev1.Container{Name: c.Name, SecurityContext: c.SecurityContext})
			}
		}
		return own
	}
	next.Spec.InitContainers = withOthers(next.Spec.InitContainers, pod.Spec.InitContainers)
	next.Spec.Containers = withOthers(next.Spec.Containers, pod.Spec.Containers)
	return next
}
