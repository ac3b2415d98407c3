package census

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/internal/core/inject"
	"github.com/otelkeeper/otelkeeper/internal/core/kube"
	"github.com/otelkeeper/otelkeeper/internal/core/restart"
	"github.com/otelkeeper/otelkeeper/internal/operator/census/inventory"
)

const (
	// fieldManager is not the operator's usual one, so that what we apply elsewhere and what we
	// patch here never stand for each other.
	fieldManager  = client.FieldOwner("otelkeeper-restart")
	patchAttempts = 5
)

// act carries out a decision.
func (h *Healer) act(ctx context.Context, ref kube.Ref, i *inspection, object client.Object, d restart.Decision) error {
	if d.Record != nil {
		if err := h.patch(ctx, ref, object, d); err != nil {
			return err
		}
		i.record = *d.Record
		h.metrics.countAction(d)
	}
	if d.Event.Reason != "" {
		h.tell(ref, object, d.Event)
	}
	for _, pod := range d.Delete {
		target := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: ref.Namespace, Name: pod.Name}}
		switch err := h.options.Client.Delete(ctx, target, client.Preconditions{UID: &pod.UID}); {
		case err == nil:
			h.tell(ref, object, restart.Event{
				Reason:  "InjectionPodDeleted",
				Message: "Deleted pod " + pod.Name + ", which the restart broke: a StatefulSet does not replace a pod that is not ready.",
			})
		case !apierrors.IsNotFound(err) && !apierrors.IsConflict(err):
			return fmt.Errorf("delete pod %s: %w", pod.Name, err)
		}
	}
	return nil
}

func (h *Healer) tell(ref kube.Ref, object client.Object, event restart.Event) {
	eventType := corev1.EventTypeNormal
	if event.Warning {
		eventType = corev1.EventTypeWarning
	}
	// With the resource version, the recorder does not take two restarts for one event repeated.
	reference := inventory.Reference(ref, object.GetUID())
	reference.ResourceVersion = object.GetResourceVersion()
	h.options.Recorder.Eventf(reference, nil, eventType, event.Reason, "Restart", "%.1000s", event.Message)
	h.options.Log.Info(event.Message, "workload", ref.String(), "reason", event.Reason)
}

// patch writes the record and the action together, and only to the workload as it was decided on.
// A busy workload's status changes its resource version all the time, which does not count.
func (h *Healer) patch(ctx context.Context, ref kube.Ref, object client.Object, d restart.Decision) error {
	version := object.GetResourceVersion()
	for attempt := 1; ; attempt++ {
		body, err := patchBody(version, d)
		if err != nil {
			return err
		}
		err = h.options.Client.Patch(ctx, object, client.RawPatch(types.MergePatchType, body), fieldManager)
		if err == nil {
			return nil
		}
		err = fmt.Errorf("patch %s: %w", ref, err)
		if !apierrors.IsConflict(err) || attempt == patchAttempts {
			return err
		}
		now, readErr := h.options.Metadata.Resource(inventory.Resources[ref.Kind]).Namespace(ref.Namespace).Get(ctx, ref.Name, metav1.GetOptions{})
		if readErr != nil || now.UID != object.GetUID() || now.Generation != object.GetGeneration() || !maps.Equal(now.Annotations, object.GetAnnotations()) {
			return err
		}
		version = now.ResourceVersion
	}
}

func patchBody(resourceVersion string, d restart.Decision) ([]byte, error) {
	record, err := json.Marshal(d.Record)
	if err != nil {
		return nil, fmt.Errorf("encode the record: %w", err)
	}
	type fields = map[string]any
	body := fields{"metadata": fields{"resourceVersion": resourceVersion, "annotations": fields{restart.AnnotationLastRestart: string(record)}}}
	if annotations := map[restart.Action]fields{
		restart.ActionRestart: {restart.AnnotationRestartedAt: d.Record.Stamp(), inject.AnnotationSuspended: nil},
		restart.ActionSuspend: {inject.AnnotationSuspended: d.Record.Change},
	}[d.Action]; annotations != nil {
		body["spec"] = fields{"template": fields{"metadata": fields{"annotations": annotations}}}
	}
	return json.Marshal(body)
}
