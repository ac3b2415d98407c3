package kube

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

// The names of the kinds of workload, and the kind of a pod with no owner.
const (
	KindDeployment  = "Deployment"
	KindDaemonSet   = "DaemonSet"
	KindStatefulSet = "StatefulSet"
	KindPod         = "Pod"
)

// The kinds of workload whose controller replaces pods when the template changes.
var (
	Deployment = Kind{
		GroupVersionKind: appsv1.SchemeGroupVersion.WithKind(KindDeployment),
		Plural:           "deployments",
		New:              func() Object { return &appsv1.Deployment{} },
		NewList:          func() List { return &appsv1.DeploymentList{} },
	}
	DaemonSet = Kind{
		GroupVersionKind: appsv1.SchemeGroupVersion.WithKind(KindDaemonSet),
		Plural:           "daemonsets",
		New:              func() Object { return &appsv1.DaemonSet{} },
		NewList:          func() List { return &appsv1.DaemonSetList{} },
	}
	StatefulSet = Kind{
		GroupVersionKind: appsv1.SchemeGroupVersion.WithKind(KindStatefulSet),
		Plural:           "statefulsets",
		New:              func() Object { return &appsv1.StatefulSet{} },
		NewList:          func() List { return &appsv1.StatefulSetList{} },
	}
)

// WorkloadKinds returns Deployment, DaemonSet and StatefulSet.
func WorkloadKinds() []Kind { return []Kind{Deployment, DaemonSet, StatefulSet} }

// Workload is what a Deployment, a DaemonSet and a StatefulSet have in common. Its pointers lead
// into the object.
type Workload struct {
	Kind     string
	Template *corev1.PodTemplateSpec
	Selector *metav1.LabelSelector
	Counts
}

// Counts are a workload's pods, as its controller last counted them.
type Counts struct {
	// Observed is true if the count is for the current spec.
	Observed bool
	// Pods that are wanted, that exist, of the current template, ready, and ready for long enough.
	Desired, Total, Updated, Ready, Available int32
}

// AsWorkload reads a *Deployment, *DaemonSet or *StatefulSet. It returns false for anything else.
func AsWorkload(object metav1.Object) (Workload, bool) {
	switch o := object.(type) {
	case *appsv1.Deployment:
		return Workload{KindDeployment, &o.Spec.Template, o.Spec.Selector, Counts{
			Observed:  o.Status.ObservedGeneration >= o.Generation,
			Desired:   ptr.Deref(o.Spec.Replicas, 1),
			Total:     o.Status.Replicas,
			Updated:   o.Status.UpdatedReplicas,
			Ready:     o.Status.ReadyReplicas,
			Available: o.Status.AvailableReplicas,
		}}, true
	case *appsv1.DaemonSet:
		return Workload{KindDaemonSet, &o.Spec.Template, o.Spec.Selector, Counts{
			Observed:  o.Status.ObservedGeneration >= o.Generation,
			Desired:   o.Status.DesiredNumberScheduled,
			Total:     o.Status.CurrentNumberScheduled,
			Updated:   o.Status.UpdatedNumberScheduled,
			Ready:     o.Status.NumberReady,
			Available: o.Status.NumberAvailable,
		}}, true
	case *appsv1.StatefulSet:
		return Workload{KindStatefulSet, &o.Spec.Template, o.Spec.Selector, Counts{
			Observed:  o.Status.ObservedGeneration >= o.Generation,
			Desired:   ptr.Deref(o.Spec.Replicas, 1),
			Total:     o.Status.Replicas,
			Updated:   o.Status.UpdatedReplicas,
			Ready:     o.Status.ReadyReplicas,
			Available: o.Status.AvailableReplicas,
		}}, true
	}
	return Workload{}, false
}
