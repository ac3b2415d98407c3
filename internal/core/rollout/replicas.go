package rollout

import (
	"fmt"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/utils/ptr"

	"github.com/otelkeeper/otelkeeper/internal/core/kube"
)

// An outside autoscaler, such as KEDA, may scale the workload itself and not the resource. If we went
// on applying spec.replicas, the two would undo each other for ever. So we yield the size to it, and
// take it back when the resource asks for another size than it did then.

// yieldSize leaves the size to whoever scales the workload itself.
func (d *Decision) yieldSize(w *Workload) {
	d.State.YieldedReplicas = nil
	asked := replicasOf(d.Object)
	if asked == nil || !w.scaledFromOutside() {
		return
	}
	if askedThen := w.State.YieldedReplicas; askedThen != nil && *askedThen != *asked {
		return
	}
	d.State.YieldedReplicas = asked

	scaler := strconv.Quote(w.Scaler)
	setReplicas(d.Object, nil)
	if w.hasPredecessorsSize() {
		// Nobody else owns the field yet, so without us it would fall to 1.
		scaler = "an autoscaler"
		setReplicas(d.Object, new(w.Desired))
	}
	d.Warnings = append(d.Warnings, fmt.Sprintf(
		"spec.replicas: %s scales %s %s itself, and its size stands until spec.replicas changes", scaler, w.Kind, d.Object.GetName()))
}

// inheritSize starts a new StatefulSet at the size that an autoscaler gave its predecessor, unless
// the resource has asked for another since.
func (d *Decision) inheritSize(size *int32) {
	if size != nil && ptr.Equal(d.State.YieldedReplicas, replicasOf(d.Object)) {
		setReplicas(d.Object, size)
		return
	}
	d.State.YieldedReplicas = nil
}

// NeedsResize reports whether the workload should follow a resource that asks for size, and has another.
func (w *Workload) NeedsResize(size *int32) bool {
	if w.Kind == kube.KindDaemonSet || w.scaledFromOutside() {
		return false
	}
	return size != nil && *size >= 0 && *size != w.Desired
}

func (w *Workload) scaledFromOutside() bool {
	return w.hasPredecessorsSize() || (w.Scaler != "" && !w.OwnsReplicas)
}

// hasPredecessorsSize is true after inheritSize, until the autoscaler scales the new StatefulSet.
func (w *Workload) hasPredecessorsSize() bool {
	return w.State.YieldedReplicas != nil && w.OwnsReplicas
}

// replicasOf returns nil for a DaemonSet, which has no size of its own.
func replicasOf(workload kube.Object) *int32 {
	switch w := workload.(type) {
	case *appsv1.Deployment:
		return w.Spec.Replicas
	case *appsv1.StatefulSet:
		return w.Spec.Replicas
	}
	return nil
}

func setReplicas(workload kube.Object, replicas *int32) {
	switch w := workload.(type) {
	case *appsv1.Deployment:
		w.Spec.Replicas = replicas
	case *appsv1.StatefulSet:
		w.Spec.Replicas = replicas
	}
}
