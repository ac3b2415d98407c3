package restart

import (
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/otelkeeper/otelkeeper/internal/core/podstate"
)

// crashLoopRestarts is how many restarts make a crash loop. One is common in an application that
// starts before its database.
const crashLoopRestarts = 2

// Pod is what a decision needs to know of one pod that has not finished.
type Pod struct {
	Name    string
	UID     types.UID
	Created time.Time
	Verdict podstate.Verdict
	// Injected is true if we added something to it, and Hash is its injection hash.
	Injected bool
	Hash     string
	// Stamp is its AnnotationRestartedAt.
	Stamp string
	// Images are the images that it runs or mounts.
	Images      []string
	Terminating bool
	// Started is true once a node has taken it on, unless the application's own image cannot be pulled.
	Started bool
	// ReadySince is zero while it is not ready.
	ReadySince time.Time
	// Troubled is true if it is failing in any way, or crashed a short while ago.
	Troubled bool
	// Failure describes a lasting failure that injection could be the cause of.
	Failure string
}

// NewPod describes a pod of workload w.
func NewPod(pod *corev1.Pod, verdict podstate.Verdict, w Workload, now time.Time) Pod {
	actual := podstate.ActualOf(pod)
	p := Pod{
		Name: pod.Name, UID: pod.UID, Created: pod.CreationTimestamp.Time, Verdict: verdict,
		Injected: actual.Injected(), Hash: actual.Hash, Stamp: pod.Annotations[AnnotationRestartedAt], Images: podstate.ImagesOf(pod),
		Terminating: pod.DeletionTimestamp != nil, Started: pod.Status.StartTime != nil,
	}
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodReady && condition.Status == corev1.ConditionTrue {
			p.ReadySince = later(condition.LastTransitionTime.Time, p.Created)
		}
	}
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		p.Troubled = p.Troubled || troubled(status, now)
		if slices.Contains(w.Containers, status.Name) && p.lacksOwnImage(status.State.Waiting) {
			p.Started = false
		} else if p.Failure == "" {
			p.Failure = p.failure(status, now)
		}
	}
	return p
}

func (p Pod) ready() bool { return !p.ReadySince.IsZero() }

func (p Pod) failure(status corev1.ContainerStatus, now time.Time) string {
	if status.RestartCount >= crashLoopRestarts && !status.Ready {
		return fmt.Sprintf("container %s of pod %s keeps crashing", status.Name, p.Name)
	}
	waiting := status.State.Waiting
	if !cannotStart(waiting) || now.Sub(p.Created) < startGrace {
		return ""
	}
	return fmt.Sprintf("container %s of pod %s cannot start: %s", status.Name, p.Name, waiting.Reason)
}

// lacksOwnImage reads the message, since an image volume that cannot be pulled also shows on the
// container that mounts it.
func (p Pod) lacksOwnImage(waiting *corev1.ContainerStateWaiting) bool {
	return waiting != nil && cannotPull(waiting) && !slices.ContainsFunc(p.Verdict.Desired.Parts, func(part podstate.Part) bool {
		return part.Image != "" && strings.Contains(waiting.Message, part.Image)
	})
}

func troubled(status corev1.ContainerStatus, now time.Time) bool {
	if waiting := status.State.Waiting; cannotStart(waiting) || waiting != nil && waiting.Reason == "CrashLoopBackOff" {
		return true
	}
	if ended := status.State.Terminated; ended != nil {
		return ended.ExitCode != 0
	}
	last := status.LastTerminationState.Terminated
	return last != nil && now.Sub(last.FinishedAt.Time) < troubleTime
}

func cannotPull(waiting *corev1.ContainerStateWaiting) bool {
	return slices.Contains([]string{
		"ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "InvalidImageName", "ImageInspectError",
		"RegistryUnavailable", "SignatureValidationFailed",
	}, waiting.Reason)
}

func cannotStart(waiting *corev1.ContainerStateWaiting) bool {
	return waiting != nil && (cannotPull(waiting) || slices.Contains([]string{
		"CreateContainerConfigError", "CreateContainerError", "RunContainerError", "ImageVolumeMountFailed",
	}, waiting.Reason))
}

// healthy reports whether a failure after a restart would be news. A large workload always has a
// few pods in trouble, so up to a tenth may be.
func healthy(pods []Pod) bool {
	return count(pods, func(p Pod) bool { return p.Troubled }) <= len(pods)/10 && slices.ContainsFunc(pods, Pod.ready)
}

// starting reports whether more than a tenth of the pods have yet to show whether they work.
func starting(pods []Pod, now time.Time) bool {
	return count(pods, func(p Pod) bool { return !p.ready() && !p.Troubled && now.Sub(p.Created) < stallTime }) > len(pods)/10
}

func count(pods []Pod, matches func(Pod) bool) int {
	n := 0
	for _, pod := range pods {
		if matches(pod) {
			n++
		}
	}
	return n
}

func filter(pods []Pod, matches func(Pod) bool) []Pod {
	return slices.DeleteFunc(slices.Clone(pods), func(p Pod) bool { return !matches(p) })
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
