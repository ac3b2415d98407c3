package restart

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/otelkeeper/otelkeeper/internal/core/kube"
	"github.com/otelkeeper/otelkeeper/internal/core/podstate"
)

// Situation is all that is known about a workload that Consent allows us to touch.
type Situation struct {
	Workload Workload
	// Pods are its pods that have not finished.
	Pods []Pod
	// Record is its last restart, or zero.
	Record Record
	// ShortSince is since when it has had fewer pods than it should, or zero.
	ShortSince time.Time
	// Halted maps the inputs that broke a workload to that workload.
	Halted map[string]kube.Ref
	Gate   Gate
	Now    time.Time
}

// Action is a change to a workload's pod template.
type Action string

// The actions. The empty one leaves the template alone.
const (
	// ActionRestart sets AnnotationRestartedAt to the record's stamp, and lifts any suspension.
	ActionRestart Action = "Restart"
	// ActionSuspend suspends injection of the record's change.
	ActionSuspend Action = "Suspend"
)

// Event is something to tell the workload's owner.
type Event struct {
	Warning         bool
	Reason, Message string
}

// Decision is what to do about a workload now.
type Decision struct {
	Status Status
	Action Action
	// Record, if set, is to be stored, in one write with the action.
	Record *Record
	// Event, if it has a reason, is to be sent once the record is stored.
	Event Event
	// Delete lists pods that a restart of ours broke, and that their controller will not replace.
	Delete []Pod
}

// Decide says what to do about a workload.
func Decide(s Situation) Decision {
	if decision, final := s.supervise(); final {
		return decision
	}
	pods := s.livePods()
	needy := filter(pods, func(p Pod) bool { return p.Verdict.Curable })
	if len(needy) == 0 {
		return Decision{Status: s.atRest(pods)}
	}
	// The newest pod is the one most like those that a restart would make.
	verdict := slices.MaxFunc(needy, func(a, b Pod) int {
		return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(a.Name, b.Name))
	}).Verdict
	if status := cmp.Or(s.repeats(verdict, needy), s.unfit(pods), s.halted(verdict.Desired), s.Gate.Status(s.Now)); status.Reason != "" {
		return Decision{Status: status}
	}
	return s.restart(verdict, needy, pods)
}

// Halts returns the inputs onto which no other workload may be restarted because of this one. A
// halt ends when the workload is no longer due the change that broke it.
func (s Situation) Halts() []string {
	pods := s.livePods()
	if !s.Record.Halts || len(pods) > 0 && !slices.ContainsFunc(pods, func(p Pod) bool { return p.Verdict.Desired.Hash == s.Record.Change }) {
		return nil
	}
	return s.Record.Inputs
}

func (s Situation) livePods() []Pod {
	return filter(s.Pods, func(p Pod) bool { return !p.Terminating })
}

// atRest is the status of a workload whose pods no restart would improve.
func (s Situation) atRest(pods []Pod) Status {
	if status := s.setback(); status.Reason != "" {
		return status
	}
	for _, pod := range pods {
		if status := StatusOfVerdict(pod.Verdict); status.Reason != "" {
			return status
		}
	}
	return Status{}
}

// setback is the status of a workload whose last restart went wrong.
func (s Situation) setback() Status {
	switch r := s.Record; {
	case r.Phase == PhaseStalled:
		return statusf(ReasonStalled, "Its restart of %s has stopped making progress: look at its new pods and its events.", r.Stamp())
	case r.Phase == PhaseSuspended && s.Workload.Suspension == "":
		return statusf(ReasonSuspended, "Injection was suspended because %s, and something has removed the suspension from the pod template. It is not put back.", r.Failure)
	case r.Phase == PhaseSuspended:
		return statusf(ReasonSuspended, "Injection is suspended because, after a restart, %s. The next change to what it would get lifts this.", r.Failure)
	default:
		return Status{}
	}
}

// repeats keeps to one restart for each change, and slows down a run of changes.
func (s Situation) repeats(v podstate.Verdict, needy []Pod) Status {
	r := s.Record
	if r.Change == v.Desired.Hash {
		if status := s.setback(); status.Reason != "" {
			return status
		}
		// Pods that were missed in the course of a restart for another cause are an outage of their
		// own, and so are pods that have since replaced all those that the restart left.
		outage := v.State == podstate.StateMissed && r.Cause != podstate.StateMissed
		leftOver := slices.ContainsFunc(needy, func(p Pod) bool { return !p.Created.After(r.Ended) })
		if r.Phase == PhaseIneffective && leftOver && !outage {
			return statusf(ReasonAlreadyRestarted, "Its restart of %s did not update its pods, and is not repeated: %s.", r.Stamp(), s.whyIneffective(v))
		}
	}
	if next := r.At.Add(r.backoff()); s.Now.Before(next) {
		return statusf(ReasonBackingOff, "It was restarted %d times in a row, so the next restart waits until %s: check whether something keeps changing its inputs.",
			r.Streak, next.UTC().Format(time.RFC3339))
	}
	return Status{}
}

func (s Situation) whyIneffective(v podstate.Verdict) string {
	switch {
	case s.Workload.Stamp != s.Record.Stamp():
		return "something removed " + AnnotationRestartedAt + " from the pod template, so tell your GitOps tool to leave it"
	case v.State == podstate.StateMissed:
		return "check that the pod webhook's selectors include them, then restart it yourself"
	default:
		return "look at their injection annotations, then restart it yourself"
	}
}

// unfit says why the workload cannot take a rolling restart now.
func (s Situation) unfit(pods []Pod) Status {
	w := s.Workload
	// A rollout of ours that is stuck may be replaced: the new change may be what frees it.
	stuckOnUs := s.Record.Phase == PhaseStalled && s.Record.Template == w.Template && w.Observed
	switch {
	case w.Manual != "":
		return statusf(ReasonManualUpdate, "Its %s: replace its pods yourself.", w.Manual)
	case w.Paused:
		return statusf(ReasonPaused, "It is paused or being deleted.")
	case w.Ordered && count(pods, Pod.ready) < len(pods):
		return statusf(ReasonRollingOut, "A StatefulSet does not roll while one of its pods is unready: it waits until all are ready.")
	case !stuckOnUs && (!w.RolledOut || starting(pods, s.Now)):
		return statusf(ReasonRollingOut, "It waits until its current rollout ends.")
	default:
		return Status{}
	}
}

func (s Situation) halted(want podstate.Desired) Status {
	for _, input := range slices.Concat(want.Images(), want.Revisions()) {
		if broken, ok := s.Halted[input]; ok && broken != s.Workload.Ref {
			return statusf(ReasonHalted, "The same change broke %s. To go on all the same, annotate that with %s=never.", broken, AnnotationRestart)
		}
	}
	return Status{}
}

func (s Situation) restart(v podstate.Verdict, needy, pods []Pod) Decision {
	record := Record{
		Phase: PhaseRestarting, At: s.Now.UTC().Truncate(time.Second), Cause: v.State, Change: v.Desired.Hash,
		Inputs: suspects(v, needy), Template: s.Workload.Template, Streak: s.Record.nextStreak(s.Now),
		Healthy: healthy(pods) || s.Record.Phase == PhaseStalled && s.Record.Healthy,
	}
	message := fmt.Sprintf("Restarting, because %d of %d pods %s", len(needy), len(pods), because(v))
	if s.Workload.Suspension != "" {
		message += ". This lifts the suspension of injection"
	}
	return Decision{
		Status: restarting(record), Action: ActionRestart, Record: &record,
		Event: Event{Reason: "InjectionRestart", Message: message + "."},
	}
}

func restarting(r Record) Status {
	return statusf(ReasonRestarting, "Its restart of %s is under way.", r.Stamp())
}

// suspects names what is new in a change. If an agent or collector image replaces another, that
// is it, for every namespace that uses the image. Otherwise it is the revisions of the resources.
func suspects(v podstate.Verdict, needy []Pod) []string {
	images := slices.DeleteFunc(v.Desired.Images(), func(image string) bool {
		return slices.ContainsFunc(needy, func(p Pod) bool { return podstate.RunsImage(p.Images, image) })
	})
	if v.State == podstate.StateStale && len(images) > 0 {
		return images
	}
	return v.Desired.Revisions()
}

func because(v podstate.Verdict) string {
	var parts []string
	for _, part := range v.Desired.Injectable() {
		description := part.Name
		if part.Source != (kube.Ref{}) {
			description += " from " + part.Source.String()
		}
		if part.Image != "" {
			description += " (" + part.Image + ")"
		}
		parts = append(parts, description)
	}
	gets := ". New pods get " + strings.Join(parts, " and ")
	switch v.State {
	case podstate.StateUnwanted:
		return "are injected and no longer ask to be"
	case podstate.StateMissed:
		return "ask for injection and were created without it" + gets
	case podstate.StateSkipped:
		return "were skipped for a cause that is gone (" + v.Reason + ")" + gets
	default:
		return "are stale" + gets
	}
}
