package controller

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/otelkeeper/otelkeeper/api/v1alpha1"
	"github.com/otelkeeper/otelkeeper/api/v1beta1"
	"github.com/otelkeeper/otelkeeper/internal/core/finding"
	"github.com/otelkeeper/otelkeeper/internal/core/objects"
	"github.com/otelkeeper/otelkeeper/internal/core/rollout"
	"github.com/otelkeeper/otelkeeper/internal/core/version"
	"github.com/otelkeeper/otelkeeper/internal/operator/owned"
)

const (
	// statusInterval is the least time between two writes of one resource's status.
	statusInterval = time.Second

	maxMessage  = 4000
	maxWarnings = 30
	// maxEventNote is the API server's limit.
	maxEventNote = 1024
)

// describe sets the part of a status that every kind has.
func describe(status *v1beta1.Status, generation int64, plan objects.Plan, outcome owned.Outcome, err error) {
	status.ObservedGeneration = generation
	status.Warnings = nil
	warnings := slices.Concat(finding.Strings(plan.Waiting), outcome.Warnings, finding.Strings(plan.Warnings))
	for _, warning := range warnings[:min(len(warnings), maxWarnings)] {
		status.Warnings = append(status.Warnings, clip(warning, maxMessage))
	}
	if more := len(warnings) - maxWarnings; more > 0 {
		status.Warnings = append(status.Warnings, fmt.Sprintf("and %d more: otelkeeper validate lists them all", more))
	}

	health := assess(plan, outcome, err)
	set := func(conditionType string, value metav1.ConditionStatus) {
		meta.SetStatusCondition(&status.Conditions, metav1.Condition{
			Type: conditionType, Status: value, ObservedGeneration: generation,
			Reason: health.Reason, Message: clip(health.Message, maxMessage),
		})
	}
	if health.Phase == rollout.Ready {
		set(v1beta1.ConditionReady, metav1.ConditionTrue)
	} else {
		set(v1beta1.ConditionReady, metav1.ConditionFalse)
	}
	for phase, conditionType := range map[rollout.Phase]string{rollout.Reconciling: v1beta1.ConditionReconciling, rollout.Stalled: v1beta1.ConditionStalled} {
		if health.Phase == phase {
			set(conditionType, metav1.ConditionTrue)
		} else {
			meta.RemoveStatusCondition(&status.Conditions, conditionType)
		}
	}
}

func assess(plan objects.Plan, outcome owned.Outcome, err error) rollout.Health {
	health := rollout.Health{Phase: rollout.Ready, Reason: "Rendered", Message: "The spec is valid; it runs in the pods that ask for it"}
	switch refusal := owned.Refusal(err); {
	case len(plan.Errors) > 0:
		health = rollout.Health{Phase: rollout.Stalled, Reason: "InvalidSpec", Message: plan.Err().Error()}
		if outcome.Workload != nil {
			health.Message += ". The last good objects stay in place"
		}
	case refusal != "":
		health = rollout.Health{Phase: rollout.Stalled, Reason: refusal, Message: strings.ReplaceAll(err.Error(), "\n", "; ")}
	case errors.Is(err, owned.ErrRetry):
		health = rollout.Health{Phase: rollout.Reconciling, Reason: "Waiting", Message: err.Error()}
	case err != nil:
		health = rollout.Health{Phase: rollout.Reconciling, Reason: "ReconcileError", Message: err.Error()}
	case outcome.Workload != nil:
		health = outcome.Workload.Health
	}
	if len(plan.Waiting) > 0 {
		health.Message += ". Waiting: " + strings.Join(finding.Strings(plan.Waiting), "; ")
	}
	return health
}

func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-3], "") + "..."
}

// statusWriter writes statuses that changed, each at a bounded rate.
type statusWriter struct {
	client   client.Client
	recorder events.EventRecorder

	mu      sync.Mutex
	written map[types.NamespacedName]time.Time
}

func newStatusWriter(mgr manager.Manager) *statusWriter {
	return &statusWriter{client: mgr.GetClient(), recorder: mgr.GetEventRecorder(owned.FieldManager), written: map[types.NamespacedName]time.Time{}}
}

// write patches the status of before to that of after, or says how long to wait until it may.
// The patch names no resourceVersion and so meets no conflict. If before was stale, the newer
// object is on its way to the cache, and brings another pass.
func (w *statusWriter) write(ctx context.Context, before, after client.Object, was, is *v1beta1.Status) (wait time.Duration, err error) {
	if equality.Semantic.DeepEqual(before, after) {
		return 0, nil
	}
	name := client.ObjectKeyFromObject(after)
	w.mu.Lock()
	wait = statusInterval - time.Since(w.written[name])
	w.mu.Unlock()
	if wait > 0 && wait <= statusInterval {
		return wait, nil
	}

	news := newlyStalled(was, is)
	err = w.client.Status().Patch(ctx, after, client.MergeFrom(before), client.FieldOwner(owned.FieldManager))
	w.mu.Lock()
	w.written[name] = time.Now()
	w.mu.Unlock()
	if err != nil {
		return 0, fmt.Errorf("write status: %w", err)
	}
	if news != nil {
		log.FromContext(ctx).Info("Stalled", "reason", news.Reason, "detail", news.Message)
		w.recorder.Eventf(after, nil, corev1.EventTypeWarning, news.Reason, "Reconcile", "%s", clip(news.Message, maxEventNote))
	}
	return 0, nil
}

// newlyStalled returns a copy of the Stalled condition if it has a new reason or a new spec.
func newlyStalled(was, is *v1beta1.Status) *metav1.Condition {
	before := meta.FindStatusCondition(was.Conditions, v1beta1.ConditionStalled)
	after := meta.FindStatusCondition(is.Conditions, v1beta1.ConditionStalled)
	if after == nil || before != nil && before.Reason == after.Reason && before.ObservedGeneration == after.ObservedGeneration {
		return nil
	}
	return after.DeepCopy()
}

func (w *statusWriter) forget(name types.NamespacedName) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.written, name)
}

// reportWorkload fills the status of an allocator or a bridge. specImage is its spec.image.
func reportWorkload(status *v1alpha1.WorkloadStatus, specImage string, workload *owned.Workload) {
	if workload == nil {
		return
	}
	status.Image = workload.Image
	switch {
	case specImage != "":
		status.Version = ""
	case !workload.Adopted && strings.HasSuffix(workload.Image, ":"+version.Version):
		status.Version = version.Version
	}
}
