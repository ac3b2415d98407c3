// Package rollout decides which pod template a workload runs. The last good template stays at hand
// until a new one is proven, and comes back if the new one fails. The package is pure.
package rollout

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

// HashAnnotation on a pod template, and so on its pods, identifies what it was rendered from.
const HashAnnotation = "otelkeeper.dev/template-hash"

// Workload is what matters here of a Deployment, a DaemonSet or a StatefulSet.
type Workload struct {
	// TemplateHash is empty for a template that another operator wrote.
	TemplateHash string
	// Observed is true once the workload's controller has counted pods for its current spec.
	Observed bool
	// Pod counts: wanted, existing, of the current template, ready, and ready for long enough.
	Desired, Total, Updated, Ready, Available int32
	// Blocked says why the workload's controller makes no progress, if it tells.
	Blocked string
	// OnDelete is true if pods are replaced only when someone deletes them.
	OnDelete bool
	// Ordered is true if no pod is replaced while one is not ready, and a deleted one comes back
	// with the current template.
	Ordered bool
}

// FromDeployment summarises d.
func FromDeployment(d *appsv1.Deployment) Workload {
	w := Workload{
		TemplateHash: d.Spec.Template.Annotations[HashAnnotation],
		Observed:     d.Status.ObservedGeneration >= d.Generation,
		Desired:      ptr.Deref(d.Spec.Replicas, 1),
		Total:        d.Status.Replicas,
		Updated:      d.Status.UpdatedReplicas,
		Ready:        d.Status.ReadyReplicas,
		Available:    d.Status.AvailableReplicas,
	}
	for _, c := range d.Status.Conditions {
		if c.Type == appsv1.DeploymentReplicaFailure && c.Status == corev1.ConditionTrue {
			w.Blocked = c.Message
		}
	}
	if d.Spec.Paused {
		w.Blocked = "the Deployment is paused: run kubectl rollout resume deployment/" + d.Name
	}
	return w
}

// FromDaemonSet summarises d.
func FromDaemonSet(d *appsv1.DaemonSet) Workload {
	return Workload{
		TemplateHash: d.Spec.Template.Annotations[HashAnnotation],
		Observed:     d.Status.ObservedGeneration >= d.Generation,
		Desired:      d.Status.DesiredNumberScheduled,
		Total:        d.Status.DesiredNumberScheduled,
		Updated:      d.Status.UpdatedNumberScheduled,
		Ready:        d.Status.NumberReady,
		Available:    d.Status.NumberAvailable,
		OnDelete:     d.Spec.UpdateStrategy.Type == appsv1.OnDeleteDaemonSetStrategyType,
	}
}

// FromStatefulSet summarises s.
func FromStatefulSet(s *appsv1.StatefulSet) Workload {
	rolling := s.Spec.UpdateStrategy.RollingUpdate
	return Workload{
		TemplateHash: s.Spec.Template.Annotations[HashAnnotation],
		Observed:     s.Status.ObservedGeneration >= s.Generation,
		Desired:      ptr.Deref(s.Spec.Replicas, 1),
		Total:        s.Status.Replicas,
		Updated:      s.Status.UpdatedReplicas,
		Ready:        s.Status.ReadyReplicas,
		Available:    s.Status.AvailableReplicas,
		OnDelete:     s.Spec.UpdateStrategy.Type == appsv1.OnDeleteStatefulSetStrategyType,
		Ordered:      s.Spec.PodManagementPolicy == appsv1.OrderedReadyPodManagement && rolling != nil && ptr.Deref(rolling.Partition, 0) == 0,
	}
}

// replaced reports whether every wanted pod exists with the current template, and no other does.
func (w Workload) replaced() bool {
	return w.Observed && w.Updated >= w.Desired && w.Total <= w.Updated
}

// proven asks for most pods and not all, because a large DaemonSet always has a node in trouble.
func (w Workload) proven() bool {
	return w.replaced() && w.Available > w.Desired/2
}
