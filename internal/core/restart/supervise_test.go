package restart

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/otelkeeper/otelkeeper/internal/core/kube"
)

// suspendedWorld has been restarted onto an agent that crashes it.
func suspendedWorld(t *testing.T, kind string) *world {
	w := staleWorld(t)
	w.Workload.Ref.Kind = kind
	w.expectRestart()
	w.addCrashing()
	w.wait(time.Minute)
	w.expectSuspend()
	return w
}

func TestCrashAfterRestartIsUndoneUntilTheNextChange(t *testing.T) {
	w := suspendedWorld(t, kube.KindDeployment)
	if d := w.expect("", ReasonSuspended, PhaseSuspended); d.Record != nil || len(d.Delete) > 0 {
		t.Errorf("a Deployment recovers by itself, got %+v", d)
	}
	w.rollOut()
	w.wait(30 * 24 * time.Hour)
	if d := w.expect("", ReasonSuspended, PhaseSuspended); !strings.Contains(d.Status.Message, "keeps crashing") {
		t.Errorf("got %v", d.Status)
	}
	if halts := w.Halts(); !slices.Equal(halts, []string{"example.com/java:2"}) {
		t.Errorf("want the new image halted, got %v", halts)
	}

	w.want, w.Workload.Paused = desiredJava("3"), true
	if w.expect("", ReasonPaused, PhaseSuspended); w.Halts() != nil {
		t.Errorf("the halt outlived its change: %v", w.Halts())
	}
	w.Workload.Paused = false
	if d := w.expectRestart(); !strings.Contains(d.Event.Message, "lifts the suspension") {
		t.Errorf("got event %q", d.Event.Message)
	}
	w.rollOut()
	w.expect("", "", PhaseDone)
}

func TestFirstInjectionHaltsOnlyItsOwnSettings(t *testing.T) {
	w := staleWorld(t)
	w.miss()
	w.expectRestart()
	w.addCrashing()
	if w.expectSuspend(); !slices.Equal(w.Halts(), []string{"java=2"}) {
		t.Errorf("got %v", w.Halts())
	}
}

func TestTheAgentIsNotBlamed(t *testing.T) {
	for name, c := range map[string]struct{ before, after func(*world) }{
		"already crashing":        {before: func(w *world) { w.Pods[0].Unstable = true }},
		"never was ready":         {before: func(w *world) { w.Pods[0].ReadySince, w.Pods[1].ReadySince = time.Time{}, time.Time{} }},
		"the user deployed since": {after: func(w *world) { w.Workload.Template = "theirs" }},
		"the pod has no agent":    {after: func(w *world) { w.miss() }},
		"it is an old pod": {after: func(w *world) {
			w.Pods[0].Failure, w.Pods = "container app keeps crashing", w.Pods[:2]
		}},
	} {
		t.Run(name, func(t *testing.T) {
			w := staleWorld(t)
			if c.before != nil {
				c.before(w)
			}
			w.expectRestart()
			w.addCrashing()
			if c.after != nil {
				c.after(w)
			}
			if c.before != nil {
				w.expect("", ReasonStalled, PhaseStalled)
			} else {
				w.expect("", ReasonRestarting, PhaseRestarting)
			}
			if w.step().Action != "" || w.Halts() != nil {
				t.Errorf("the agent was blamed after all: %+v", w.Record)
			}
		})
	}
}

func TestLateCrashIsUndoneOnlyForAWhile(t *testing.T) {
	for delay, want := range map[time.Duration]Action{watchTime - time.Second: ActionSuspend, watchTime + time.Second: ""} {
		w := staleWorld(t)
		w.expectRestart()
		w.rollOut()
		w.expect("", "", PhaseDone)
		w.wait(delay)
		w.Pods[0].Failure = "container app keeps crashing"
		if d := w.step(); d.Action != want {
			t.Errorf("a crash after %s: got action %q", delay, d.Action)
		}
	}
}

func TestPodThatCrashedOnceKeepsTheTurnLonger(t *testing.T) {
	w := staleWorld(t)
	w.expectRestart()
	w.rollOut()
	w.Pods[0].Unstable = true
	w.expect("", ReasonRestarting, PhaseRestarting)
	w.wait(unstableMinReadyTime)
	w.expect("", "", PhaseDone)
}

func TestOneCrashAmongManyNewPodsIsNotTheAgent(t *testing.T) {
	w := staleWorld(t)
	w.Workload.Replicas = 40
	w.expectRestart()
	w.rollOut()
	w.addCrashing()
	w.expect("", "", PhaseDone)
}

func TestCrashIsUndoneThoughTheStampWasReverted(t *testing.T) {
	w := staleWorld(t)
	w.expectRestart()
	w.Workload.Stamp = ""
	w.addCrashing()
	w.expectSuspend()
}

func TestBrokenPodOfAStatefulSetIsDeleted(t *testing.T) {
	w := suspendedWorld(t, kube.KindStatefulSet)
	w.Workload.Observed = false
	if d := w.step(); len(d.Delete) > 0 {
		t.Fatal("the pod would come back from the old template")
	}
	w.Workload.Observed = true
	w.Pods[0].ReadySince = time.Time{} // Not ours to delete.
	if d := w.step(); len(d.Delete) != 1 || d.Delete[0].Name != "web-3" {
		t.Fatalf("got %+v", d.Delete)
	}
	w.Pods[2].Terminating = true
	w.addCrashing()
	if d := w.step(); len(d.Delete) > 0 {
		t.Errorf("a pod that is leaving, or has no agent, was deleted: %+v", d.Delete)
	}
}

func TestPodRemadeFromTheOldTemplateMayStart(t *testing.T) {
	w := suspendedWorld(t, kube.KindStatefulSet)
	w.Pods = w.Pods[:2]
	w.wait(time.Second)
	w.Workload.Suspension = ""
	w.add().ReadySince = time.Time{}
	w.Workload.Suspension = w.Record.Change
	if d := w.step(); len(d.Delete) > 0 {
		t.Fatalf("a pod was deleted as it started: %+v", d.Delete)
	}
	w.Pods[2].Failure = "container app keeps crashing"
	if d := w.step(); len(d.Delete) != 1 {
		t.Errorf("got %+v", d.Delete)
	}
}

func TestRemovedSuspensionIsNotFoughtOver(t *testing.T) {
	w := suspendedWorld(t, kube.KindStatefulSet)
	w.rollOut()
	w.Workload.Suspension, w.Workload.RolledOut = "", false
	w.addCrashing()
	if d := w.expect("", ReasonSuspended, PhaseSuspended); len(d.Delete) > 0 || !strings.Contains(d.Status.Message, "removed") || w.Halts() == nil {
		t.Errorf("got %+v, halts %v", d, w.Halts())
	}
	w.rollOut() // The user has mended the application.
	if w.expect("", "", PhaseDone); w.Halts() != nil {
		t.Errorf("still halts %v", w.Halts())
	}
}

func TestSecondBadChangeDuringASuspensionIsSuspendedToo(t *testing.T) {
	w := suspendedWorld(t, kube.KindDeployment)
	w.want = desiredJava("3")
	w.addCrashing()
	if w.expectSuspend(); w.Workload.Suspension != "3" {
		t.Errorf("suspended %q", w.Workload.Suspension)
	}
}

func TestCrashWithoutTheAgentEndsTheHalt(t *testing.T) {
	w := suspendedWorld(t, kube.KindDeployment)
	w.addCrashing()
	if d := w.expect("", ReasonSuspended, PhaseSuspended); d.Event.Reason != "InjectionNotAtFault" || w.Halts() != nil {
		t.Errorf("got %+v, halts %v", d.Event, w.Halts())
	}
}

func TestPodsThatCannotBeCreatedAreUndone(t *testing.T) {
	w := staleWorld(t)
	w.expectRestart()
	w.Pods, w.ShortSince = w.Pods[:1], w.Now
	w.wait(refusalGrace - time.Second)
	w.expect("", ReasonRestarting, PhaseRestarting)
	w.wait(time.Second)
	w.expectSuspend()
}

func TestStalledRestartGivesUpItsTurn(t *testing.T) {
	for started, halts := range map[bool]int{true: 1, false: 0} {
		w := staleWorld(t)
		w.expectRestart()
		pod := w.add()
		pod.ReadySince, pod.Started = time.Time{}, started
		w.wait(stallTime)
		w.expect("", ReasonStalled, PhaseStalled)
		if w.expect("", ReasonStalled, PhaseStalled); len(w.Halts()) != halts {
			t.Errorf("pod started %v: halts %v", started, w.Halts())
		}
		w.want = desiredJava("3")
		if w.expectRestart(); !w.Record.Healthy {
			t.Error("the restart that replaces a stalled one could not be undone")
		}
	}
}

func TestSlowRolloutKeepsItsTurnWhileItMoves(t *testing.T) {
	w := staleWorld(t)
	w.expectRestart()
	for range 5 {
		w.wait(stallTime - time.Minute)
		w.expect("", ReasonRestarting, PhaseRestarting)
		w.add()
	}
}
