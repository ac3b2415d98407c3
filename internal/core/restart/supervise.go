package restart

import (
	"fmt"
	"slices"
	"time"

	"github.com/otelkeeper/otelkeeper/internal/core/kube"
)

// supervise looks after a restart that has begun. Unless its decision is final, the workload is
// free to be restarted for another change.
func (s Situation) supervise() (decision Decision, final bool) {
	r := s.Record
	if !r.Open(s.Now) {
		return Decision{}, false
	}
	fresh := filter(s.livePods(), s.madeByRestart)
	if decision, broken := s.undo(fresh); broken {
		return decision, true
	}
	switch {
	case r.Phase == PhaseSuspended:
		return s.convalesce(fresh)
	case r.Phase != PhaseRestarting && r.Phase != PhaseStalled:
		return Decision{}, false
	case s.Workload.RolledOut && (!r.Healthy || s.soaked(fresh)):
		return s.finish(), true
	case r.Phase == PhaseStalled:
		return Decision{}, false
	case s.Workload.Paused, s.Now.Sub(s.lastProgress(fresh)) >= stallTime,
		// One that fails as it did before would only keep the others waiting.
		!r.Healthy && slices.ContainsFunc(fresh, func(p Pod) bool { return p.Failure != "" }):
		return s.stall(fresh), true
	default:
		return Decision{Status: restarting(r)}, true
	}
}

// madeByRestart goes by the hash as well as the stamp, because a tool that reverts the stamp makes
// new pods too.
func (s Situation) madeByRestart(p Pod) bool {
	r := s.Record
	return p.Stamp == r.Stamp() || r.Change != "" && p.Hash == r.Change && !p.Created.Before(r.At)
}

// accountable reports whether a failure of new pods can be put down to the restart.
func (s Situation) accountable() bool {
	return s.Record.Healthy && s.Record.Change != "" && s.Record.Template == s.Workload.Template && !s.Workload.Paused
}

// soaked allows for a tenth of the pods being unready for reasons of their own, such as a lost node.
func (s Situation) soaked(pods []Pod) bool {
	return count(pods, func(p Pod) bool {
		readyFor := s.Now.Sub(p.ReadySince)
		return !p.ready() || readyFor < soakTime || p.Troubled && readyFor < troubledSoakTime
	}) <= len(pods)/10
}

func (s Situation) lastProgress(fresh []Pod) time.Time {
	last := s.Record.At
	for _, pod := range fresh {
		// A pod that keeps becoming ready anew is not making progress.
		if !pod.Troubled && pod.ready() {
			last = later(last, pod.Created)
		}
	}
	return last
}

func (s Situation) undo(fresh []Pod) (Decision, bool) {
	if !s.accountable() {
		return Decision{}, false
	}
	r := s.Record
	failing := filter(fresh, func(p Pod) bool { return p.Injected && p.Failure != "" })
	if r.Phase == PhaseSuspended {
		// A suspension holds for one change, so pods made since may carry another that is no better.
		// The change that is suspended already is left alone: that would be a fight with a tool.
		failing = filter(failing, func(p Pod) bool {
			return p.Hash != r.Change && p.Hash == p.Verdict.Desired.Hash && !p.Created.Before(r.Ended) && r.Streak < maxStreak
		})
		r.Streak++
	}
	refused := r.Ended.IsZero() && !s.ShortSince.IsZero() && s.Now.Sub(later(s.ShortSince, r.At)) >= refusalGrace
	switch {
	case len(failing) > len(fresh)/10:
		r.Failure = failing[0].Failure
		if failing[0].Hash != r.Change {
			// The inputs changed again while the pods were being replaced.
			r.Change, r.Inputs = failing[0].Hash, nil
			if want := failing[0].Verdict.Desired; want.Hash == r.Change {
				r.Inputs = want.Revisions()
			}
		}
	case refused && len(fresh) == 0 && s.Workload.Replicas-len(s.Pods) > s.Workload.Replicas/10:
		r.Failure = "its new pods could not be created"
	default:
		return Decision{}, false
	}
	r.Phase, r.Ended, r.Halts = PhaseSuspended, s.Now.UTC().Truncate(time.Second), true
	s.Record, s.Workload.Suspension = r, r.Change
	return Decision{
		Status: s.setback(), Action: ActionSuspend, Record: &r,
		Event: Event{Warning: true, Reason: "InjectionSuspended", Message: fmt.Sprintf(
			"The workload was healthy, and after its restart %s. It is being rolled out again without injection, and no other workload is restarted for this change. The next change lifts the suspension.",
			r.Failure)},
	}, true
}

func (s Situation) finish() Decision {
	r := s.Record
	r.Phase, r.Ended, r.Halts = PhaseDone, s.Now.UTC().Truncate(time.Second), false
	var event Event
	for _, pod := range s.livePods() {
		// Pods are dated by the API server's clock, which may be ahead of ours.
		r.Ended = later(r.Ended, pod.Created.UTC())
		if pod.Verdict.Curable && pod.Verdict.Desired.Hash == r.Change {
			r.Phase = PhaseIneffective
			event = Event{Warning: true, Reason: "InjectionRestartIneffective", Message: "The restart did not update every pod: " + s.whyIneffective(pod.Verdict) + "."}
		}
	}
	return Decision{Record: &r, Event: event}
}

// stall gives up the workload's turn. Pods that run and never become ready may be the change's
// doing, or merely slow: too little to suspend injection on, but enough to spare other workloads.
func (s Situation) stall(fresh []Pod) Decision {
	r := s.Record
	r.Phase = PhaseStalled
	r.Halts = s.accountable() && count(fresh, func(p Pod) bool { return p.Injected && p.Started && !p.ready() }) > len(fresh)/10
	s.Record = r
	status := s.setback()
	return Decision{Status: status, Record: &r, Event: Event{Warning: true, Reason: "InjectionRestartStalled", Message: status.Message}}
}

// convalesce sees a suspended workload back to health.
func (s Situation) convalesce(fresh []Pod) (Decision, bool) {
	w, r, pods := s.Workload, s.Record, s.livePods()
	// A StatefulSet waits for a broken pod to become ready before it replaces it, which is never.
	// It may also make the next pod from the old template, and that one must get its chance to start.
	stuck := filter(fresh, func(p Pod) bool {
		hopeless := p.Failure != "" || s.Now.Sub(p.Created) >= stallTime
		return p.Injected && !p.ready() && (p.Hash == r.Change && hopeless || p.Created.Before(r.Ended))
	})
	switch {
	case w.Ref.Kind == kube.KindStatefulSet && w.Suspension == r.Change && w.Observed && w.Manual == "" && len(stuck) > 0:
		return Decision{Status: s.setback(), Delete: stuck}, true
	case r.Halts && slices.ContainsFunc(fresh, func(p Pod) bool { return !p.Injected && p.Hash == r.Change && p.Failure != "" }):
		r.Halts = false
		return Decision{Status: s.setback(), Record: &r, Event: Event{
			Warning: true, Reason: "InjectionNotAtFault",
			Message: "The workload fails without injection too, so other workloads are restarted for this change again.",
		}}, true
	case w.RolledOut && len(pods) > 0 && s.soaked(pods) && healthy(pods) && !slices.ContainsFunc(pods, Pod.lacksInjection):
		// Someone removed the suspension, or the request, and the workload runs.
		r.Phase, r.Halts, r.Healthy, r.Failure = PhaseDone, false, false, ""
		return Decision{Record: &r}, true
	default:
		return Decision{}, false
	}
}

func (p Pod) lacksInjection() bool { return !p.Injected && p.Verdict.State != "" }
