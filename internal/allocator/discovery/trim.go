package discovery

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
)

// trim takes from an object what no label is made of. A test holds the result against Prometheus's
// own discovery, which sees whole objects.
func trim(object any) {
	switch o := object.(type) {
	case *corev1.Pod:
		trimPod(o)
	case *discoveryv1.EndpointSlice:
		trimSlice(o)
	case *corev1.Node:
		o.Status = corev1.NodeStatus{
			Addresses: o.Status.Addresses, Conditions: o.Status.Conditions, DaemonEndpoints: o.Status.DaemonEndpoints,
		}
	case *appsv1.ReplicaSet:
		o.Labels, o.Annotations, o.Spec, o.Status = nil, nil, appsv1.ReplicaSetSpec{}, appsv1.ReplicaSetStatus{}
	case *batchv1.Job:
		o.Labels, o.Annotations, o.Spec, o.Status = nil, nil, batchv1.JobSpec{}, batchv1.JobStatus{}
	}
}

func trimPod(pod *corev1.Pod) {
	pod.Spec = corev1.PodSpec{
		NodeName:       pod.Spec.NodeName,
		Containers:     trimContainers(pod.Spec.Containers),
		InitContainers: trimContainers(pod.Spec.InitContainers),
	}
	status := corev1.PodStatus{
		Phase: pod.Status.Phase, PodIP: pod.Status.PodIP, HostIP: pod.Status.HostIP,
		ContainerStatuses:     trimStatuses(pod.Status.ContainerStatuses),
		InitContainerStatuses: trimStatuses(pod.Status.InitContainerStatuses),
	}
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodReady {
			status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: condition.Status}}
		}
	}
	pod.Status = status
}

// trimContainers leaves no spare capacity, as discoverers append to the list and now share it.
func trimContainers(containers []corev1.Container) []corev1.Container {
	trimmed := make([]corev1.Container, len(containers))
	for i, c := range containers {
		trimmed[i] = corev1.Container{Name: c.Name, Image: c.Image, Ports: c.Ports}
	}
	return trimmed
}

func trimStatuses(statuses []corev1.ContainerStatus) []corev1.ContainerStatus {
	trimmed := make([]corev1.ContainerStatus, len(statuses))
	for i, s := range statuses {
		trimmed[i] = corev1.ContainerStatus{Name: s.Name, ContainerID: s.ContainerID}
	}
	return trimmed
}

func trimSlice(slice *discoveryv1.EndpointSlice) {
	slice.Endpoints = slices.Clone(slice.Endpoints) // Decoding leaves up to half of the list spare.
	for i := range slice.Endpoints {
		endpoint := &slice.Endpoints[i]
		endpoint.Hints = nil
		if ref := endpoint.TargetRef; ref != nil {
			*ref = corev1.ObjectReference{Kind: same(ref.Kind, "Pod"), Namespace: same(ref.Namespace, slice.Namespace), Name: ref.Name}
		}
	}
}

// same returns the copy that is held anyway, if the two are equal.
func same(s, held string) string {
	if s == held {
		return held
	}
	return s
}
