package rollout

import (
	"fmt"
	"time"
)

// Phase is a resource's state in the terms of kstatus.
type Phase int

// The phases.
const (
	Ready Phase = iota
	Reconciling
	Stalled
)

// Health says whether the current spec's pods are serving, and if not, why.
type Health struct {
	Phase           Phase
	Reason, Message string
}

// Assess returns the health of a workload that is in state.
func Assess(state State, w Workload, pods []Pod) Health {
	current := count(pods, w.TemplateHash)
	progress := fmt.Sprintf("%d of %d pods are up to date, %d available", min(w.Updated, w.Desired), w.Desired, w.Available)
	switch {
	case state.Hold == RolledBack:
		return Health{Stalled, "RolledBack", fmt.Sprintf(
			"The last good pod template is back in place, because %s. Fix the spec, or wait for the next try at %s",
			state.Failure, state.RetryAt.Format(time.RFC3339))}
	case current.failing > 0:
		return Health{Stalled, "PodsFailing", fmt.Sprintf("%d of %d pods cannot run; %s", current.failing, w.Desired, current.failure)}
	case w.Observed && w.Desired == 0 && w.Total == 0:
		return Health{Ready, "NoPods", "No pod is wanted: the size is zero, or no node matches"}
	case w.replaced() && w.Available >= w.Desired:
		return Health{Ready, "Serving", "All pods of the current spec are serving"}
	case w.Blocked != "":
		return Health{Reconciling, "Blocked", progress + "; " + oneLine(w.Blocked)}
	case current.unschedulable != "":
		return Health{Reconciling, "Unschedulable", progress + "; " + current.unschedulable}
	case state.Attempts > 0:
		return Health{Reconciling, "Retrying", progress + "; the last try was rolled back because " + state.Failure}
	case w.OnDelete && w.Observed && w.Updated < w.Desired:
		return Health{Reconciling, "Progressing", progress + "; the update strategy is OnDelete, so delete the old pods"}
	default:
		return Health{Reconciling, "Progressing", progress}
	}
}
