package rollout

import (
	"cmp"
	"time"
)

const (
	// A rolled-back template is tried again, since a late Secret or a registry outage also makes
	// pods fail. The wait doubles from firstRetry to lastRetry.
	firstRetry = 2 * time.Minute
	lastRetry  = time.Hour
)

// Situation is everything that decides the next State.
type Situation struct {
	State State
	// Hash is that of the template rendered from the current spec.
	Hash     string
	Workload Workload
	Pods     []Pod
	// Adoptable is true if another operator wrote the workload from the current spec.
	Adoptable bool
	// NoRollback leaves a failing template in place.
	NoRollback bool
	Now        time.Time
}

// Next returns the state to store. If capture is true, the caller must put the workload's present
// template into its LastGood.
func Next(in Situation) (next State, capture bool) {
	state := in.State
	state.YieldedReplicas = nil
	if state.LastGood == "" {
		state = State{}
	}
	if state.Hold == "" && in.Workload.TemplateHash == state.Hash && in.Workload.proven() {
		state = State{}
	}

	switch current := cmp.Or(state.Hash, in.Workload.TemplateHash); {
	case current == "" && in.Adoptable:
		return State{Hash: in.Hash, Hold: Adopted}, true
	case current != in.Hash:
		return begin(state, in)
	default:
		return supervise(state, in), false
	}
}

// begin starts the rollout of a new template.
func begin(state State, in Situation) (next State, capture bool) {
	switch {
	case state.Guarding() && state.LastGoodHash == in.Hash:
		return State{}, false
	case state.Guarding():
		return State{Hash: in.Hash, LastGood: state.LastGood, LastGoodHash: state.LastGoodHash}, false
	case in.Workload.Ready > 0:
		return State{Hash: in.Hash, LastGoodHash: in.Workload.TemplateHash}, true
	default:
		// Nothing is serving, so there is nothing to go back to.
		return State{}, false
	}
}

func supervise(state State, in Situation) State {
	switch {
	case state.Hold == Adopted:
		// An adopted template that only crashes has a reason to change: ours may be migrated.
		if pods := count(in.Pods, ""); pods.failing > 0 && pods.ready == 0 {
			return State{}
		}
	case state.Hold == RolledBack:
		if in.NoRollback || !in.Now.Before(state.RetryAt) {
			state.Hold, state.RetryAt = "", time.Time{}
		}
	case state.LastGood != "" && !in.NoRollback:
		// Where most new pods run, the fault is with a node and not with the template.
		if pods := count(in.Pods, state.Hash); pods.failing > 0 && pods.failing >= pods.ready {
			wait := min(firstRetry<<min(max(state.Attempts, 0), 10), lastRetry)
			state.Hold, state.Failure = RolledBack, pods.failure
			state.Attempts++
			state.RetryAt = in.Now.Add(wait).UTC().Truncate(time.Second)
		}
	}
	return state
}
