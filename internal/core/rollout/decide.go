package rollout

import (
	"errors"
	"time"

	"github.com/otelkeeper/otelkeeper/internal/core/kube"
)

// RollbackAnnotation leaves a failing template in place when a resource sets it to "never".
const RollbackAnnotation = "otelkeeper.dev/rollback"

// Situation is everything that a Decision depends on.
type Situation struct {
	// Rendered is what the current spec asks for.
	Rendered Rendered

	// Workload is nil if the cluster has none. Pods and Proof are then empty.
	Workload *Workload
	Pods     []Pod
	Proof    Proof
	// Live must be set if NewTemplate is true. It is too large to cache.
	Live Live
	// Deleted is what is remembered of the workload's predecessor. It counts only if Workload is nil.
	Deleted Deleted

	// Adoptable is true if upstream wrote the workload, from the current spec.
	Adoptable bool
	// NoRollback leaves a failing template in place.
	NoRollback bool
	Now        time.Time
}

// Live is what a new template would overwrite.
type Live struct {
	// Object is the whole workload.
	Object kube.Object
	// ConfigMaps holds the data, as the cluster has it now, of those that are rendered.
	ConfigMaps map[string]ConfigData
}

// Deleted is what a workload that was deleted leaves to the one that takes its place.
type Deleted struct {
	State State
	// Size is what an outside autoscaler had made of a StatefulSet that we deleted ourselves.
	Size *int32
}

// NewTemplate reports whether the spec renders another template than the workload is meant to have.
func (in Situation) NewTemplate() bool {
	return in.Workload != nil && in.Workload.targetHash() != in.Rendered.Hash
}

// Decision is what to make of a workload.
type Decision struct {
	State State
	// Object is the workload to apply. It holds State, in its StateAnnotation.
	Object kube.Object
	// Checkpoint, if set, must be applied before any ConfigMap. It is the workload with its old
	// template still, and with a copy of the config that is about to be overwritten.
	Checkpoint kube.Object

	// RollsBack is true if applying Object begins a rollback.
	RollsBack bool
	// Warnings say what was left as it is, and why.
	Warnings []string
	// Recheck, if set, is when the decision may change even though nothing else does.
	Recheck time.Duration

	lastGood Snapshot
}

// Decide makes one transition, and returns the workload for the new state.
func Decide(in Situation) (Decision, error) {
	switch {
	case in.Workload == nil:
		return resume(in, in.Deleted.State), nil
	case in.NewTemplate():
		return saveLastGood(in, next(in))
	default:
		return resume(in, next(in)), nil
	}
}

// resume decides for a state that needs nothing saved.
func resume(in Situation, state State) Decision {
	if state.LastGood == "" {
		return shape(in, state, Snapshot{})
	}
	lastGood, err := Unpack(state.LastGood)
	if err != nil {
		return withNoWayBack(in)
	}
	return shape(in, state, lastGood)
}

// withNoWayBack applies the rendered template. The change is as safe as the workload's own strategy.
func withNoWayBack(in Situation) Decision { return shape(in, State{}, Snapshot{}) }

// saveLastGood decides for the first state of a new template. It puts into that state all that a
// rollback will need and the rollout would destroy.
func saveLastGood(in Situation, state State) (Decision, error) {
	lastGood, found := lastGoodFor(in, state)
	if !found {
		return withNoWayBack(in), nil
	}

	// Most ConfigMaps are named after their content, and outlive a rollout. Some keep their name.
	// An adopted template runs on the config that we render, and so needs no copy of the old one.
	savesConfig := false
	if state.Hold != Adopted {
		savesConfig = lastGood.saveConfig(in.Live.ConfigMaps, in.Rendered.ConfigMaps)
	}

	var err error
	state.LastGood, err = lastGood.Pack()
	if errors.Is(err, ErrTooLarge) {
		return withNoWayBack(in), nil
	}
	if err != nil {
		return Decision{}, err
	}

	decision := shape(in, state, lastGood)
	if savesConfig {
		// ConfigMaps are applied before the workload, so a stop in between would lose the old config.
		// The checkpoint is a rollback whose retry is due: the next pass of any leader goes on from it.
		state.Hold = RolledBack
		decision.Checkpoint = shape(in, state, lastGood).Object
	}
	return decision, nil
}

// lastGoodFor returns the template that a new state can go back to, if there is one.
func lastGoodFor(in Situation, state State) (Snapshot, bool) {
	switch {
	case state == State{}:
		return Snapshot{}, false
	case state.LastGood != "":
		lastGood, err := Unpack(state.LastGood)
		return lastGood, err == nil && lastGood.canBeApplied()
	default:
		running := snapshotOf(in.Live.Object, in.Workload)
		return running, running.canBeApplied()
	}
}
