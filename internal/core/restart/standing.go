package restart

import (
	"cmp"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/otelkeeper/otelkeeper/internal/core/kube"
)

// Reason says that a workload is being restarted, or why it is not.
type Reason string

// The reasons. They appear in status, so each stays as it is.
const (
	ReasonRestarting       Reason = "Restarting"
	ReasonQueued           Reason = "Queued"
	ReasonNotOptedIn       Reason = "NotOptedIn"
	ReasonOptedOut         Reason = "OptedOut"
	ReasonUnsupportedOwner Reason = "UnsupportedOwner"
	ReasonOtherController  Reason = "OtherController"
	ReasonManualUpdate     Reason = "ManualUpdate"
	ReasonPaused           Reason = "Paused"
	ReasonRollingOut       Reason = "RollingOut"
	ReasonWebhookFailing   Reason = "WebhookFailing"
	ReasonOperatorRollout  Reason = "OperatorRollout"
	ReasonWouldNotHelp     Reason = "WouldNotHelp"
	ReasonAlreadyRestarted Reason = "AlreadyRestarted"
	ReasonBackingOff       Reason = "BackingOff"
	ReasonStalled          Reason = "Stalled"
	ReasonSuspended        Reason = "Suspended"
	ReasonHalted           Reason = "Halted"
	ReasonRefused          Reason = "Refused"
)

// Standing is where a workload stands. The zero value means that nothing is in the way. A message
// holds nothing that changes by itself, such as an age, because each change is a write to status.
type Standing struct {
	Reason  Reason `json:"reason,omitempty"`
	Message string `json:"message,omitempty"`
}

func stand(reason Reason, format string, args ...any) Standing {
	return Standing{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// Unsupported is the standing of a workload that is not of a restartable kind, or is gone.
func Unsupported(ref kube.Ref) Standing {
	if ref.Kind == kube.KindPod {
		return stand(ReasonUnsupportedOwner, "The pod has no owner: create it again to update it.")
	}
	return stand(ReasonUnsupportedOwner, "Only the pods of an existing Deployment, StatefulSet or DaemonSet are restarted: replace these yourself.")
}

// Consent says why a workload may not be touched at all, from its metadata and its namespace's.
// The workload's annotation wins over the namespace's, and that over the operator's setting.
func Consent(workload, namespace metav1.Object, s Settings) Standing {
	// Not every operator marks its reference as the controller's.
	if owners := workload.GetOwnerReferences(); len(owners) > 0 {
		owner := cmp.Or(metav1.GetControllerOfNoCopy(workload), &owners[0])
		return stand(ReasonOtherController, "%s %s controls it: restart it through that.", owner.Kind, owner.Name)
	}
	value, place := workload.GetAnnotations()[AnnotationRestart], "workload"
	if value == "" {
		value, place = namespace.GetAnnotations()[AnnotationRestart], "namespace"
	}
	switch {
	case value == "auto", value == "" && s.Auto:
		return Standing{}
	case value == "":
		return Standing{ReasonNotOptedIn, "Restart it yourself, or annotate it or its namespace with " + AnnotationRestart + "=auto."}
	case value == "never":
		return stand(ReasonOptedOut, "The %s has the annotation %s=never: restart it yourself.", place, AnnotationRestart)
	default:
		return stand(ReasonOptedOut, "The %s's annotation %s is %.40q, which counts as never: set it to auto or never.", place, AnnotationRestart, value)
	}
}

// Gate is what the rest of the cluster has to say about one more restart. Its zero value is open.
type Gate struct {
	// WebhookFailing is true unless the last check of the webhook passed.
	WebhookFailing bool
	// OperatorRollout is true while replicas with other settings may answer the webhook.
	OperatorRollout bool
	// Full is true while as many workloads are restarting as may.
	Full bool
	// ChangedAt is when the workload's pods came to need what they need now.
	ChangedAt time.Time
}

// Standing says why no restart may begin now.
func (g Gate) Standing(now time.Time) Standing {
	switch {
	case g.WebhookFailing:
		return stand(ReasonWebhookFailing, "New pods would not be injected: it waits until the webhook check passes.")
	case g.OperatorRollout:
		return stand(ReasonOperatorRollout, "Operator replicas with different settings are serving: it waits until that rollout ends.")
	case g.Full, now.Sub(g.ChangedAt) < SettleTime:
		return stand(ReasonQueued, "It waits for its turn.")
	default:
		return Standing{}
	}
}
