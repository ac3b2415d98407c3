package restart

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/otelkeeper/otelkeeper/internal/core/kube"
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
	Standing Standing
	Action   Action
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
		return Decision{Standing: s.atRest(pods)}
	}
	// The newest pod is the one most like those that a restart would make.
	verdict := slices.MaxFunc(needy, func(a, b Pod) int {
		return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(a.Name, b.Name))
	}).Verdict
	if standing := cmp.Or(s.repeats(verdict, needy), s.unfit(pods), s.halted(verdict.Want), s.Gate.Standing(s.Now)); standing.Reason != "" {
		return Decision{Standing: standing}
	}
	return s.restart(verdict, needy, pods)
}

// Halts returns the inputs onto which no other workload may be restarted because of this one. A
// halt ends when the workload is no longer due the change that broke it.
func (s Situation) Halts() []string {
	pods := s.livePods()
	if !s.Record.Halts || len(pods) > 0 && !slices.ContainsFunc(pods, func(p Pod) bool { return p.Verdict.Want.Hash == s.Record.Change }) {
		return nil
	}
	return s.Record.Inputs
}

func (s Situation) livePods() []Pod {
	return filter(s.Pods, func(p Pod) bool { return !p.Terminating })
}

// atRest is the standing of a workload whose pods no restart would improve.
func (s Situation) atRest(pods []Pod) Standing {
	if standing := s.setback(); standing.Reason != "" {
		return standing
	}
	for _, pod := range pods {
		if standing := pod.Verdict.Standing(); standing.Reason != "" {
			return standing
		}
	}
	return Standing{}
}

// setback is the standing of a workload whose last restart went wrong.
func (s Situation) setback() Standing {
	switch r := s.Record; {
	case r.Phase == PhaseStalled:
		return stand(ReasonStalled, "Its restart of %s has stopped making progress: look at its new pods and its events.", r.Stamp())
	case r.Phase == PhaseSuspended && s.Workload.Suspension == "":
		return stand(ReasonSuspended, "Injection was suspended because %s, and something has removed the suspension from the pod template. It is not put back.", r.Failure)
	case r.Phase == PhaseSuspended:
		return stand(ReasonSuspended, "Injection is suspended because, after a restart, %s. The next change to what it would get lifts this.", r.Failure)
	default:
		return Standing{}
	}
}

// repeats keeps to one restart for each change, and slows down a run of changes.
func (s Situation) repeats(v Verdict, needy []Pod) Standing {
	r := s.Record
	if r.Change == v.Want.Hash {
		if standing := s.setback(); standing.Reason != "" {
			return standing
		}
		// Pods that were missed in the course of a restart for another cause are an outage of their
		// own, and so are pods that have since replaced all those that the restart left.
		outage := v.State == StateMissed && r.Cause != StateMissed
		leftOver := slices.ContainsFunc(needy, func(p Pod) bool { return !p.Created.After(r.Ended) })
		if r.Phase == PhaseIneffective && leftOver && !outage {
			return stand(ReasonAlreadyRestarted, "Its restart of %s did not update its pods, and is not repeated: %s.", r.Stamp(), s.whyIneffective(v))
		}
	}
	if next := r.At.Add(r.backoff()); s.Now.Before(next) {
		return stand(ReasonBackingOff, "It was restarted %d times in a row, so the next restart waits until %s: check whether something keeps changing its inputs.",
			r.Streak, next.UTC().Format(time.RFC3339))
	}
	return Standing{}
}

func (s Situation) whyIneffective(v Verdict) string {
	switch {
	case s.Workload.Stamp != s.Record.Stamp():
		return "something removed " + AnnotationRestartedAt + " from the pod template, so tell your GitOps tool to leave it"
	case v.State == StateMissed:
		return "check that the pod webhook's selectors include them, then restart it yourself"
	default:
		return "look at their injection annotations, then restart it yourself"
	}
}

// unfit says why the workload cannot take a rolling restart now.
func (s Situation) unfit(pods []Pod) Standing {
	w := s.Workload
	// A rollout of ours that is stuck may be replaced: the new change may be what frees it.
	stuckOnUs := s.Record.Phase == PhaseStalled && s.Record.Template == w.Template && w.Observed
	switch {
	case w.Manual != "":
		return stand(ReasonManualUpdate, "Its %s: replace its pods yourself.", w.Manual)
	case w.Paused:
		return stand(ReasonPaused, "It is paused or being deleted.")
	case w.Ordered && count(pods, Pod.ready) < len(pods):
		return stand(ReasonRollingOut, "A StatefulSet does not roll while one of its pods is unready: it waits until all are ready.")
	case !stuckOnUs && (!w.RolledOut || starting(pods, s.Now)):
		return stand(ReasonRollingOut, "It waits until its current rollout ends.")
	default:
		return Standing{}
	}
}

func (s Situation) halted(want Want) Standing {
	for _, input := range slices.Concat(want.images(), want.revisions()) {
		if broken, ok := s.Halted[input]; ok && broken != s.Workload.Ref {
			return stand(ReasonHalted, "The same change broke %s. To go on all the same, annotate that with %s=never.", broken, AnnotationRestart)
		}
	}
	return Standing{}
}

func (s Situation) restart(v Verdict, needy, pods []Pod) Decision {
	record := Record{
		Phase: PhaseRestarting, At: s.Now.UTC().Truncate(time.Second), Cause: v.State, Change: v.Want.Hash,
		Inputs: suspects(v, needy), Template: s.Workload.Template, Streak: s.Record.nextStreak(s.Now),
		Healthy: healthy(pods) || s.Record.Phase == PhaseStalled && s.Record.Healthy,
	}
	message := fmt.Sprintf("Restarting, because %d of %d pods %s", len(needy), len(pods), v.because())
	if s.Workload.Suspension != "" {
		message += ". This lifts the suspension of injection"
	}
	return Decision{
		Standing: restarting(record), Action: ActionRestart, Record: &record,
		Event: Event{Reason: "InjectionRestart", Message: message + "."},
	}
}

func restarting(r Record) Standing {
	return stand(ReasonRestarting, "Its restart of %s is under way.", r.Stamp())
}

// suspects names what is new in a change. If an agent or collector image replaces another, that
// is it, for every namespace that uses the image. Otherwise it is the revisions of the resources.
func suspects(v Verdict, needy []Pod) []string {
	images := slices.DeleteFunc(v.Want.images(), func(image string) bool {
		return slices.ContainsFunc(needy, func(p Pod) bool { return runsImage(p.Images, image) })
	})
	if v.State == StateStale && len(images) > 0 {
		return images
	}
	return v.Want.revisions()
}

func (v Verdict) because() string {
	var parts []string
	for _, part := range v.Want.injectable() {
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
	case StateUnwanted:
		return "are injected and no longer ask to be"
	case StateMissed:
		return "ask for injection and were created without it" + gets
	case StateSkipped:
		return "were skipped for a cause that is gone (" + v.Reason + ")" + gets
	default:
		return "are stale" + gets
	}
}
