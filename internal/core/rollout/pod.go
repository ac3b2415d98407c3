package rollout

import (
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// maxErrorLength bounds what a container's last words add to a status.
const maxErrorLength = 900

// Pod is what matters here of a workload's pod.
type Pod struct {
	Name         string
	TemplateHash string
	Terminating  bool
	// ReadySince is zero while the pod is not ready.
	ReadySince time.Time
	// Failure says why a container cannot run. It is empty for a pod that is merely slow.
	Failure string
	// Unschedulable holds the scheduler's reason while no node takes the pod.
	Unschedulable string
	// ConfigMaps names those that the pod mounts; Claims names its volumes that are claims.
	ConfigMaps, Claims []string
}

// Ready reports whether the pod is ready.
func (p Pod) Ready() bool { return !p.ReadySince.IsZero() }

// FromPod summarises pod.
func FromPod(pod *corev1.Pod) Pod {
	p := Pod{
		Name:         pod.Name,
		TemplateHash: pod.Annotations[HashAnnotation],
		Terminating:  pod.DeletionTimestamp != nil || pod.Status.Phase == corev1.PodFailed || pod.Status.Phase == corev1.PodSucceeded,
		ConfigMaps:   MountedConfigMaps(&pod.Spec),
	}
	for _, volume := range pod.Spec.Volumes {
		if volume.PersistentVolumeClaim != nil {
			p.Claims = append(p.Claims, volume.Name)
		}
	}
	for _, c := range pod.Status.Conditions {
		switch {
		case c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue:
			p.ReadySince = c.LastTransitionTime.Time
			if p.ReadySince.IsZero() {
				p.ReadySince = pod.CreationTimestamp.Time
			}
		case c.Type == corev1.PodScheduled && c.Reason == corev1.PodReasonUnschedulable:
			p.Unschedulable = c.Message
		}
	}
	for _, container := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if p.Failure = failure(container); p.Failure != "" {
			break
		}
	}
	return p
}

// MountedConfigMaps names the ConfigMaps among the volumes of spec.
func MountedConfigMaps(spec *corev1.PodSpec) []string {
	var names []string
	for _, volume := range spec.Volumes {
		if volume.ConfigMap != nil {
			names = append(names, volume.ConfigMap.Name)
		}
	}
	return names
}

// failure says why a container cannot run. One exit is forgiven; the second is a crash loop.
func failure(c corev1.ContainerStatus) string {
	if exit := c.State.Terminated; exit != nil && c.RestartCount > 0 && !c.Ready {
		return crash(c.Name, exit)
	}
	if exit := c.LastTerminationState.Terminated; exit != nil && c.State.Running != nil && c.RestartCount > 1 && !c.Ready {
		return crash(c.Name, exit)
	}
	waiting := c.State.Waiting
	if waiting == nil {
		return ""
	}
	switch waiting.Reason {
	case "CrashLoopBackOff", "RunContainerError":
		if exit := c.LastTerminationState.Terminated; exit != nil {
			return crash(c.Name, exit)
		}
	case "ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "InvalidImageName":
		return fmt.Sprintf("container %s cannot pull image %s (%s): %s", c.Name, c.Image, waiting.Reason, oneLine(waiting.Message))
	case "CreateContainerConfigError", "CreateContainerError":
	default:
		return ""
	}
	return fmt.Sprintf("container %s cannot start (%s): %s", c.Name, waiting.Reason, oneLine(waiting.Message))
}

func crash(container string, exit *corev1.ContainerStateTerminated) string {
	if exit.Reason == "OOMKilled" {
		return fmt.Sprintf("container %s ran out of memory: raise its memory limit", container)
	}
	text := fmt.Sprintf("container %s exited with code %d", container, exit.ExitCode)
	if line := errorLine(exit.Message); line != "" {
		text += ": " + line
	}
	return text
}

// errorLine picks the cause out of a container's last log lines. The collector prints it after
// "Error:", over several lines, and some releases repeat it. Other programs end with it.
func errorLine(log string) string {
	log = strings.TrimSpace(log)
	const repeat = "collector server run finished with error:"
	if at := strings.LastIndex("\n"+log, "\nError:"); at >= 0 {
		cause, _, repeated := strings.Cut(log[at:], repeat)
		if end := strings.LastIndexByte(cause, '\n'); repeated && end >= 0 {
			cause = cause[:end]
		}
		return oneLine(cause)
	}
	if _, cause, found := strings.Cut(log, repeat); found {
		return oneLine(cause)
	}
	return oneLine(log[strings.LastIndexByte(log, '\n')+1:])
}

func oneLine(text string) string {
	text = strings.Join(strings.Fields(text), " ")
	if len(text) > maxErrorLength {
		text = text[:maxErrorLength] + "..."
	}
	return strings.ToValidUTF8(text, "")
}

// census counts the live pods of one template.
type census struct {
	ready, failing int
	// failure and unschedulable describe the first such pod.
	failure, unschedulable string
}

func count(pods []Pod, hash string) census {
	var c census
	for _, pod := range pods {
		switch {
		case pod.Terminating || pod.TemplateHash != hash:
		case pod.Failure != "":
			if c.failing++; c.failing == 1 {
				c.failure = fmt.Sprintf("pod %s: %s", pod.Name, pod.Failure)
			}
		case pod.Ready():
			c.ready++
		case pod.Unschedulable != "" && c.unschedulable == "":
			c.unschedulable = fmt.Sprintf("pod %s cannot be scheduled: %s", pod.Name, oneLine(pod.Unschedulable))
		}
	}
	return c
}
