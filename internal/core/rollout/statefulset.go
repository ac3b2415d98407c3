package rollout

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// settleTime is how long a StatefulSet's pod must be ready before the next one is replaced.
const settleTime = 5 * time.Second

// OnTrial reports whether a StatefulSet must keep the template with hash to one pod for now. If wait
// is set, the answer may change after that time.
//
// A pod with no readiness probe is ready for the moment between its start and its crash, and a
// parallel StatefulSet ignores minReadySeconds, so it would go on to the next pod.
func OnTrial(hash string, claims []string, pods []Pod, now time.Time) (trial bool, wait time.Duration) {
	var updated []Pod
	for _, pod := range pods {
		if pod.lacksAny(claims) {
			return false, 0 // StuckPod sets the pace.
		}
		if !pod.Terminating && pod.TemplateHash == hash {
			updated = append(updated, pod)
		}
	}
	switch {
	case len(updated) > 1:
		return false, 0
	case len(updated) == 0 || !updated[0].Ready():
		return true, 0
	}
	wait = max(updated[0].ReadySince.Add(settleTime).Sub(now), 0)
	return wait > 0, wait
}

func (p Pod) lacksAny(claims []string) bool {
	return slices.ContainsFunc(claims, func(claim string) bool { return !slices.Contains(p.Claims, claim) })
}

// StuckPod names a pod that a StatefulSet's controller will not replace by itself, or returns "".
// The controller waits for ever on a broken pod of an earlier template, and cannot get past a pod
// that lacks one of its claims. If wait is set, the answer may change after that time.
func StuckPod(state State, w Workload, claims []string, pods []Pod, now time.Time) (name string, wait time.Duration) {
	if w.OnDelete {
		return "", 0
	}
	var lacking []Pod
	settled := len(pods) >= int(w.Desired)
	for _, pod := range pods {
		// A pod of an abandoned template may never start, as when its volume is missing. One of the
		// last good template that is not ready may only be busy.
		abandoned := w.Ordered && !pod.Ready() && pod.TemplateHash != state.LastGoodHash
		if !pod.Terminating && pod.TemplateHash != w.TemplateHash && (pod.Failure != "" || pod.Unschedulable != "" || abandoned) {
			return pod.Name, 0
		}
		if pod.lacksAny(claims) {
			lacking = append(lacking, pod)
		}
		settled = settled && pod.Ready() && !pod.Terminating
		wait = max(wait, pod.ReadySince.Add(settleTime).Sub(now))
	}
	switch {
	case len(lacking) == 0 || !settled:
		return "", 0
	case wait > 0:
		return "", wait
	}
	// The controller works upwards and stops at the first such pod, so only that one comes back.
	return slices.MinFunc(lacking, func(a, b Pod) int { return ordinal(a.Name) - ordinal(b.Name) }).Name, 0
}

func ordinal(pod string) int {
	n, _ := strconv.Atoi(pod[strings.LastIndexByte(pod, '-')+1:])
	return n
}
