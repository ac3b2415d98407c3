package podstate

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/otelkeeper/otelkeeper/internal/core/inject"
	"github.com/otelkeeper/otelkeeper/internal/core/kube"
)

// State is how a pod's injection compares with what it would get now. It is empty for a pod that
// neither asks for injection nor has any.
type State string

// The states.
const (
	StateCurrent  State = "Current"
	StateStale    State = "Stale"
	StateMissed   State = "Missed"
	StateSkipped  State = "Skipped"
	StateUnwanted State = "Unwanted"
	// StateMisplaced is of a workload that has an inject annotation where its pods do not get it.
	StateMisplaced State = "Misplaced"
	// StateMatched is of pods that a policy would inject if it did more than report.
	StateMatched State = "Matched"
)

// PodStates returns the states that Classify gives.
func PodStates() []State {
	return []State{StateCurrent, StateStale, StateMissed, StateSkipped, StateUnwanted}
}

// Actual is what admission left on a pod.
type Actual struct {
	// Outcome is empty if our webhook never saw the pod.
	Outcome inject.State
	Hash    string
	// Problems is the value of inject.AnnotationReason.
	Problems string
	// Upstream is true if the OpenTelemetry Operator injected the pod, which then runs UpstreamImages.
	Upstream       bool
	UpstreamImages []string
}

// ActualOfMeta reads a pod's actual as far as its metadata shows it: not Upstream.
func ActualOfMeta(pod metav1.Object) Actual {
	annotations := pod.GetAnnotations()
	return Actual{
		Outcome: inject.State(pod.GetLabels()[inject.LabelInjection]),
		Hash:    annotations[inject.AnnotationHash], Problems: annotations[inject.AnnotationReason],
	}
}

// ActualOf reads a pod's actual.
func ActualOf(pod *corev1.Pod) Actual {
	actual := ActualOfMeta(pod)
	if actual.Outcome == "" && inject.InjectedByUpstream(pod) {
		actual.Upstream, actual.UpstreamImages = true, ImagesOf(pod)
	}
	return actual
}

func (m Actual) Injected() bool {
	return m.Outcome == inject.StateInjected || m.Outcome == inject.StatePartial
}

// skipReasons leaves out the reasons for which a pod got its agent all the same.
func (m Actual) skipReasons() string {
	var reasons []string
	for _, reason := range inject.Reasons(m.Problems) {
		if reason != inject.ReasonOwnerUnknown && reason != inject.ReasonImageVolumeUnavailable {
			reasons = append(reasons, string(reason))
		}
	}
	return strings.Join(reasons, ",")
}

// Baselines holds status.pods.upstreamRevisions by resource. The OpenTelemetry Operator left no
// hash on its pods, so they are taken to match the revision at which we first saw them.
type Baselines map[kube.Ref]map[string]string

// Verdict is the judgement on a pod.
type Verdict struct {
	State State
	// Curable is true if the pod is not current and a new one would be better.
	Curable bool
	// Reason lists why a skipped pod was skipped.
	Reason string
	// Obstacle says why a pod that is not current is not curable.
	Obstacle string
	Upstream bool
	Desired  Desired
}

// Classify judges a pod by its actual and by what it would get now.
func Classify(actual Actual, want Desired, baselines Baselines) Verdict {
	v := Verdict{Desired: want}
	// A pod whose annotations were full has no hash, and nothing to be told apart by.
	changed := actual.Hash != "" && actual.Hash != want.Hash || inject.LevelRelaxed(actual.Problems, want.Level)
	switch {
	case !want.Asks():
		if actual.Injected() {
			v.State, v.Curable = StateUnwanted, true
		}
		return v
	case actual.Upstream:
		v.State, v.Upstream, changed = StateCurrent, true, upstreamDiffers(actual, want, baselines)
		if changed {
			v.State = StateStale
		}
	case actual.Outcome == "":
		v.State, changed = StateMissed, true
	case actual.Injected() && changed:
		v.State = StateStale
	case actual.Injected() && actual.skipReasons() == "":
		v.State = StateCurrent
	default:
		v.State, v.Reason = StateSkipped, actual.skipReasons()
	}
	if v.State == StateCurrent {
		return v
	}
	if !changed {
		v.Obstacle, _, _ = strings.Cut(actual.Problems, "\n")
		return v
	}
	v.Obstacle = obstacle(actual, want)
	v.Curable = v.Obstacle == ""
	return v
}

func upstreamDiffers(actual Actual, want Desired, baselines Baselines) bool {
	return slices.ContainsFunc(want.Injectable(), func(part Part) bool {
		baseline := baselines[part.Source][part.Name]
		return part.Image != "" && !RunsImage(actual.UpstreamImages, part.Image) || baseline != "" && baseline != part.Revision
	})
}

// obstacle names a problem because of which a new pod would get nothing, or would lose something
// that this one has. So a deleted or broken Instrumentation never strips a running workload.
func obstacle(actual Actual, want Desired) string {
	hasSome, getsSome := actual.Injected() || actual.Upstream, len(want.Injectable()) > 0
	for _, part := range want.Parts {
		prefix := string(part.Problem.Reason) + ": " + part.Name + ": "
		if part.Problem.Reason != "" && (!getsSome || hasSome && !strings.Contains("\n"+actual.Problems, "\n"+prefix)) {
			return prefix + part.Problem.Message
		}
	}
	return ""
}

// Tried corrects the verdict on a pod by the result of injecting the one that would replace it,
// which also shows the problems that lie in its spec.
func (v Verdict) Tried(actual Actual, result inject.Result) Verdict {
	var tried Desired
	for _, decision := range result.Decisions {
		part := Part{Name: string(decision.Language)}
		if len(decision.Containers) == 0 && len(decision.Problems) > 0 {
			part.Problem = decision.Problems[0]
		}
		tried.Parts = append(tried.Parts, part)
	}
	if problem := obstacle(actual, tried); problem != "" {
		v.Curable, v.Obstacle = false, problem
	}
	return v
}
