package restart

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/otelkeeper/otelkeeper/internal/core/inject"
	"github.com/otelkeeper/otelkeeper/internal/core/kube"
	"github.com/otelkeeper/otelkeeper/internal/core/podstate"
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

// Status is where a workload stands. The zero value means that nothing is in the way. A message
// holds nothing that changes by itself, such as an age, because each change is a write to status.
type Status struct {
	Reason  Reason `json:"reason,omitempty"`
	Message string `json:"message,omitempty"`
}

func statusf(reason Reason, format string, args ...any) Status {
	return Status{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// Unsupported is the status of a workload that is not of a restartable kind, or is gone.
func Unsupported(ref kube.Ref) Status {
	if ref.Kind == kube.KindPod {
		return statusf(ReasonUnsupportedOwner, "The pod has no owner: create it again to update it.")
	}
	return statusf(ReasonUnsupportedOwner, "Only the pods of an existing Deployment, StatefulSet or DaemonSet are restarted: replace these yourself.")
}

// Consent says why a workload may not be touched at all, from its metadata and its namespace's.
// The workload's annotation wins over the namespace's, and that over the operator's setting.
func Consent(workload, namespace metav1.Object, s Settings) Status {
	// Not every operator marks its reference as the controller's.
	if owners := workload.GetOwnerReferences(); len(owners) > 0 {
		owner := cmp.Or(metav1.GetControllerOfNoCopy(workload), &owners[0])
		return statusf(ReasonOtherController, "%s %s controls it: restart it through that.", owner.Kind, owner.Name)
	}
	value, place := workload.GetAnnotations()[AnnotationRestart], "workload"
	if value == "" {
		value, place = namespace.GetAnnotations()[AnnotationRestart], "namespace"
	}
	switch {
	case value == "auto", value == "" && s.Auto:
		return Status{}
	case value == "":
		return Status{ReasonNotOptedIn, "Restart it yourself, or annotate it or its namespace with " + AnnotationRestart + "=auto."}
	case value == "never":
		return statusf(ReasonOptedOut, "The %s has the annotation %s=never: restart it yourself.", place, AnnotationRestart)
	default:
		return statusf(ReasonOptedOut, "The %s's annotation %s is %.40q, which counts as never: set it to auto or never.", place, AnnotationRestart, value)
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

// Status says why no restart may begin now.
func (g Gate) Status(now time.Time) Status {
	switch {
	case g.WebhookFailing:
		return statusf(ReasonWebhookFailing, "New pods would not be injected: it waits until the webhook check passes.")
	case g.OperatorRollout:
		return statusf(ReasonOperatorRollout, "Operator replicas with different settings are serving: it waits until that rollout ends.")
	case g.Full, now.Sub(g.ChangedAt) < SettleTime:
		return statusf(ReasonQueued, "It waits for its turn.")
	default:
		return Status{}
	}
}

// Status says why no restart would help. It is zero for a pod that is current or curable.
func StatusOfVerdict(v podstate.Verdict) Status {
	switch {
	case v.Curable || v.State == podstate.StateCurrent || v.State == "":
		return Status{}
	case strings.HasPrefix(v.Obstacle, string(inject.ReasonSuspended)+":"):
		return statusf(ReasonSuspended, "%.500s", v.Obstacle)
	default:
		return statusf(ReasonWouldNotHelp, "A new pod would be skipped. %.500s", v.Obstacle)
	}
}

// Note is the status as package podstate lists it.
func (s Status) Note() podstate.RestartNote {
	return podstate.RestartNote{
		Reason: string(s.Reason), Message: s.Message, Suspended: s.Reason == ReasonSuspended,
		Urgent: s.Reason == ReasonSuspended || s.Reason == ReasonStalled || s.Reason == ReasonRestarting,
	}
}
