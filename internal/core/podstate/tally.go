package podstate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/otelkeeper/otelkeeper/api/v1beta1"
	"github.com/otelkeeper/otelkeeper/internal/core/inject"
	"github.com/otelkeeper/otelkeeper/internal/core/kube"
)

// MaxListedWorkloads bounds the list of workloads in a status.
const MaxListedWorkloads = 20

// Tally counts the pods of one resource. The zero value is empty.
type Tally struct {
	counts    map[State]int32
	upstream  int32
	conflicts []string
	revisions map[string]string
	affected  map[affectedKey]affected
}

type affectedKey struct {
	workload kube.Ref
	state    State
}

type affected struct {
	pods    int32
	verdict *Verdict
	// advice is for the states that come with no verdict.
	advice string
}

func (t *Tally) add(source, workload kube.Ref, v *Verdict, n int32) {
	t.allocate()
	t.counts[v.State] += n
	if v.Upstream {
		t.upstream += n
		for _, part := range v.Desired.Injectable() {
			if part.Source == source && source != (kube.Ref{}) {
				t.revisions[part.Name] = part.Revision
			}
		}
	}
	if v.State == StateCurrent {
		return
	}
	key := affectedKey{workload, v.State}
	entry := t.affected[key]
	entry.pods += n
	// Which verdict speaks for the workload must not depend on the order in which they come.
	if entry.verdict == nil || v != entry.verdict && v.rank() < entry.verdict.rank() {
		entry.verdict = v
	}
	t.affected[key] = entry
}

func (v *Verdict) rank() string { return fmt.Sprint(!v.Curable, v.Reason, v.Desired.Hash, v.Obstacle) }

func (t *Tally) addMatch(workload kube.Ref, match inject.PolicyMatch, n int32) {
	t.counts[StateMatched] += n
	for _, winner := range match.LostTo {
		if !slices.Contains(t.conflicts, winner) {
			t.conflicts = append(t.conflicts, winner)
		}
	}
	if match.ReportOnly && match.Decided {
		key := affectedKey{workload, StateMatched}
		t.affected[key] = affected{pods: t.affected[key].pods + n, advice: "The policy would inject these pods if spec.reportOnly were false."}
	}
}

// Conflicts names the policies that outrank this one on some of its pods.
func (t *Tally) Conflicts() []string { return slices.Sorted(slices.Values(t.conflicts)) }

func (t *Tally) allocate() {
	if t.counts == nil {
		t.counts, t.revisions, t.affected = map[State]int32{}, map[string]string{}, map[affectedKey]affected{}
	}
}

// Count returns how many pods are in a state.
func (t *Tally) Count(state State) int32 { return t.counts[state] }

// Status renders the tally. previous is the stored status or nil, and standing says where the
// workload of some pods stands.
func (t *Tally) Status(previous *v1beta1.PodsStatus, standing func(kube.Ref, *Verdict) RestartNote) *v1beta1.PodsStatus {
	status := &v1beta1.PodsStatus{
		Current: t.counts[StateCurrent], Stale: t.counts[StateStale], Missed: t.counts[StateMissed],
		Skipped: t.counts[StateSkipped], Unwanted: t.counts[StateUnwanted], Upstream: t.upstream, Matched: t.counts[StateMatched],
	}
	if len(t.revisions) > 0 {
		status.UpstreamRevisions = maps.Clone(t.revisions)
		if previous != nil {
			maps.Copy(status.UpstreamRevisions, previous.UpstreamRevisions)
		}
	}
	workloads, suspended := t.workloads(standing)
	status.Summary = t.summary(workloads, suspended)
	if listed := min(len(workloads), MaxListedWorkloads); listed > 0 {
		status.Workloads = slices.Clone(workloads[:listed])
		status.OmittedWorkloads = int32(len(workloads) - listed)
	}
	return status
}

func (t *Tally) workloads(standingOf func(kube.Ref, *Verdict) RestartNote) ([]v1beta1.AffectedWorkload, bool) {
	urgent, suspended := map[string]bool{}, false
	workloads := make([]v1beta1.AffectedWorkload, 0, len(t.affected))
	for key, entry := range t.affected {
		w := v1beta1.AffectedWorkload{
			Kind: key.workload.Kind, Namespace: key.workload.Namespace, Name: key.workload.Name,
			State: string(key.state), Pods: entry.pods, Message: entry.advice,
		}
		if entry.verdict != nil {
			standing := standingOf(key.workload, entry.verdict)
			w.Reason, w.Restart, w.Message = entry.verdict.Reason, standing.Reason, standing.Message
			urgent[w.Restart], suspended = standing.Urgent, suspended || standing.Suspended
		}
		workloads = append(workloads, w)
	}
	slices.SortFunc(workloads, func(a, b v1beta1.AffectedWorkload) int {
		return cmp.Or(cmp.Compare(urgency(a, urgent), urgency(b, urgent)), cmp.Compare(a.Namespace, b.Namespace),
			cmp.Compare(a.Name, b.Name), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.State, b.State))
	})
	return workloads, suspended
}

// urgency puts restarts that went wrong first, then what sends no telemetry at all.
func urgency(w v1beta1.AffectedWorkload, urgent map[string]bool) int {
	if urgent[w.Restart] {
		return -1
	}
	return slices.Index([]State{StateMissed, StateMisplaced, StateSkipped, StateStale, StateUnwanted, StateMatched}, State(w.State))
}

func (t *Tally) summary(workloads []v1beta1.AffectedWorkload, suspended bool) string {
	var words []string
	for _, state := range append([]State{StateMatched}, PodStates()...) {
		if n := t.counts[state]; n > 0 {
			words = append(words, fmt.Sprintf("%d %s", n, strings.ToLower(string(state))))
		}
	}
	if len(words) == 0 {
		words = append(words, "none")
	}
	if suspended {
		words = append(words, "injection suspended")
	}
	if slices.ContainsFunc(workloads, func(w v1beta1.AffectedWorkload) bool { return w.State == string(StateMisplaced) }) {
		words = append(words, "annotation misplaced")
	}
	return strings.Join(words, ", ")
}

// Standings counts the workloads that have pods that are not current, by where they stand.
func (t *Tally) Standings(standingOf func(kube.Ref, *Verdict) RestartNote) map[string]int {
	seen, counts := map[kube.Ref]bool{}, map[string]int{}
	for _, state := range PodStates() {
		for key, entry := range t.affected {
			if key.state != state || seen[key.workload] {
				continue
			}
			seen[key.workload] = true
			if reason := standingOf(key.workload, entry.verdict).Reason; reason != "" {
				counts[reason]++
			}
		}
	}
	return counts
}

// RestartNote says that a workload is being restarted, or why it is not. Package restart decides that.
type RestartNote struct {
	Reason, Message string
	// Urgent puts the workload first in a list, and Suspended shows in the summary.
	Urgent, Suspended bool
}
