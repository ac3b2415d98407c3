package restart

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/otelkeeper/otelkeeper/internal/core/inject"
	"github.com/otelkeeper/otelkeeper/internal/core/kube"
)

// Workload is what a decision needs to know of a Deployment, StatefulSet or DaemonSet.
type Workload struct {
	Ref kube.Ref
	// Selector selects its pods.
	Selector *metav1.LabelSelector
	// Replicas is how many pods it should have.
	Replicas int
	// Paused is true for a paused Deployment, and for a workload that is being deleted.
	Paused bool
	// Manual names the setting that keeps a new template from reaching every pod, if there is one.
	Manual string
	// Ordered is true where one unready pod stops the rollout, even if that pod is out of date.
	Ordered bool
	// Observed is true once its controller has seen the current spec.
	Observed bool
	// RolledOut is true when all its pods come from the current template.
	RolledOut bool
	// Stamp and Suspension are our two annotations on the template.
	Stamp, Suspension string
	// Template is a hash of the rest of the template.
	Template string
	// Containers names the template's own containers.
	Containers []string
}

// NewWorkload describes a *Deployment, *StatefulSet or *DaemonSet of apps/v1.
func NewWorkload(object metav1.Object) (Workload, error) {
	var w Workload
	var template *corev1.PodTemplateSpec
	var observed int64
	switch o := object.(type) {
	case *appsv1.Deployment:
		w, template, observed = deployment(o), &o.Spec.Template, o.Status.ObservedGeneration
	case *appsv1.StatefulSet:
		w, template, observed = statefulSet(o), &o.Spec.Template, o.Status.ObservedGeneration
	case *appsv1.DaemonSet:
		w, template, observed = daemonSet(o), &o.Spec.Template, o.Status.ObservedGeneration
	default:
		return w, fmt.Errorf("%T has no rolling restart", object)
	}
	w.Ref.Namespace, w.Ref.Name = object.GetNamespace(), object.GetName()
	w.Paused = w.Paused || object.GetDeletionTimestamp() != nil
	w.Observed = observed >= object.GetGeneration()
	w.RolledOut = w.RolledOut && w.Observed
	w.Stamp, w.Suspension = template.Annotations[AnnotationRestartedAt], template.Annotations[inject.AnnotationSuspended]
	for _, container := range slices.Concat(template.Spec.InitContainers, template.Spec.Containers) {
		w.Containers = append(w.Containers, container.Name)
	}
	var err error
	w.Template, err = templateHash(*template)
	return w, err
}

func deployment(d *appsv1.Deployment) Workload {
	replicas := ptr.Deref(d.Spec.Replicas, 1)
	return Workload{
		Ref: kube.Ref{Kind: kube.KindDeployment}, Selector: d.Spec.Selector, Replicas: int(replicas), Paused: d.Spec.Paused,
		RolledOut: d.Status.UpdatedReplicas >= replicas && d.Status.Replicas == d.Status.UpdatedReplicas,
	}
}

func statefulSet(s *appsv1.StatefulSet) Workload {
	replicas := ptr.Deref(s.Spec.Replicas, 1)
	w := Workload{
		Ref: kube.Ref{Kind: kube.KindStatefulSet}, Selector: s.Spec.Selector, Replicas: int(replicas),
		Ordered:   s.Spec.PodManagementPolicy != appsv1.ParallelPodManagement,
		RolledOut: s.Status.UpdatedReplicas >= replicas && s.Status.Replicas == s.Status.UpdatedReplicas,
	}
	switch strategy := s.Spec.UpdateStrategy; {
	case strategy.Type == appsv1.OnDeleteStatefulSetStrategyType:
		w.Manual = "spec.updateStrategy.type is OnDelete"
	case strategy.RollingUpdate != nil && ptr.Deref(strategy.RollingUpdate.Partition, 0) > 0:
		w.Manual = "spec.updateStrategy.rollingUpdate.partition is above 0"
	}
	return w
}

func daemonSet(d *appsv1.DaemonSet) Workload {
	w := Workload{
		Ref: kube.Ref{Kind: kube.KindDaemonSet}, Selector: d.Spec.Selector, Replicas: int(d.Status.DesiredNumberScheduled),
		// Against the nodes that have a pod, not those that should: where nodes come and go all
		// the time, some node always lacks one.
		RolledOut: d.Status.UpdatedNumberScheduled >= d.Status.CurrentNumberScheduled &&
			d.Status.CurrentNumberScheduled >= d.Status.DesiredNumberScheduled-d.Status.DesiredNumberScheduled/10,
	}
	if d.Spec.UpdateStrategy.Type == appsv1.OnDeleteDaemonSetStrategyType {
		w.Manual = "spec.updateStrategy.type is OnDelete"
	}
	return w
}

// templateHash leaves out the annotations that only make new pods and change nothing in them.
func templateHash(template corev1.PodTemplateSpec) (string, error) {
	template.Annotations = maps.Clone(template.Annotations)
	for _, key := range []string{AnnotationRestartedAt, inject.AnnotationSuspended, "kubectl.kubernetes.io/restartedAt"} {
		delete(template.Annotations, key)
	}
	encoded, err := json.Marshal(template)
	if err != nil {
		return "", fmt.Errorf("encode the pod template: %w", err)
	}
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:8]), nil
}
