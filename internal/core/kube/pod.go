package kube

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// UnfinishedPods is a field selector for the pods for which Finished is false.
const UnfinishedPods = "status.phase!=Succeeded,status.phase!=Failed"

// Finished reports whether a pod's containers have ended and will not be started again.
func Finished(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}

// Active reports whether a pod has neither finished nor been told to stop.
func Active(pod *corev1.Pod) bool { return pod.DeletionTimestamp == nil && !Finished(pod) }

// Condition returns a pod's condition of that type, or nil.
func Condition(pod *corev1.Pod, conditionType corev1.PodConditionType) *corev1.PodCondition {
	i := slices.IndexFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == conditionType })
	if i < 0 {
		return nil
	}
	return &pod.Status.Conditions[i]
}

// Ready reports whether a pod is ready.
func Ready(pod *corev1.Pod) bool {
	ready := Condition(pod, corev1.PodReady)
	return ready != nil && ready.Status == corev1.ConditionTrue
}

// ReadySince returns when a pod became ready, or the zero time if it is not.
func ReadySince(pod *corev1.Pod) time.Time {
	if !Ready(pod) {
		return time.Time{}
	}
	// The node stamps the condition and the API server the pod, and the node's clock may be behind.
	since := Condition(pod, corev1.PodReady).LastTransitionTime.Time
	if created := pod.CreationTimestamp.Time; created.After(since) {
		return created
	}
	return since
}

// ContainerStatuses returns the statuses of a pod's init containers, and then those of the others.
func ContainerStatuses(pod *corev1.Pod) []corev1.ContainerStatus {
	return slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses)
}

// Fault is why the kubelet cannot run a container that is waiting.
type Fault int

// The faults.
const (
	// NoFault is for a container that runs, has ended, or is merely on its way.
	NoFault Fault = iota
	// CannotPull is for an image that the node cannot get or may not use.
	CannotPull
	// CannotStart is for a container that the node cannot create or start, as when its Secret is missing.
	CannotStart
	// CrashLoop is for a container that keeps exiting.
	CrashLoop
)

// faults has the kubelet's reasons for a waiting container.
var faults = map[string]Fault{
	"ErrImagePull":              CannotPull,
	"ImagePullBackOff":          CannotPull,
	"ErrImageNeverPull":         CannotPull,
	"InvalidImageName":          CannotPull,
	"ImageInspectError":         CannotPull,
	"RegistryUnavailable":       CannotPull,
	"SignatureValidationFailed": CannotPull,

	"CreateContainerConfigError": CannotStart,
	"CreateContainerError":       CannotStart,
	"RunContainerError":          CannotStart,
	"ImageVolumeMountFailed":     CannotStart,

	"CrashLoopBackOff": CrashLoop,
}

// FaultOf says what keeps a container waiting. With any fault, its State.Waiting is set.
func FaultOf(container corev1.ContainerStatus) Fault {
	if container.State.Waiting == nil {
		return NoFault
	}
	return faults[container.State.Waiting.Reason]
}
