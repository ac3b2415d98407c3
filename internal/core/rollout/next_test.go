package rollout

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"
)

var noon = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

func readCases[T any](t *testing.T, file string) map[string]T {
	t.Helper()
	text, err := os.ReadFile("testdata/" + file)
	if err != nil {
		t.Fatal(err)
	}
	var cases map[string]T
	if err := yaml.UnmarshalStrict(text, &cases); err != nil || len(cases) == 0 {
		t.Fatalf("%s holds %d cases: %v", file, len(cases), err)
	}
	return cases
}

func TestNext(t *testing.T) {
	type testCase struct {
		Situation
		Want    State
		Capture bool
	}
	for name, c := range readCases[testCase](t, "next.yaml") {
		t.Run(name, func(t *testing.T) {
			c.Now = noon
			got, capture := Next(c.Situation)
			if diff := cmp.Diff(c.Want, got); diff != "" || capture != c.Capture {
				t.Errorf("capture = %t, want %t; state (-want +got):\n%s", capture, c.Capture, diff)
			}
		})
	}
}

func TestAssess(t *testing.T) {
	type testCase struct {
		Situation
		Reason, Mentions string
	}
	phases := map[string]Phase{"Serving": Ready, "NoPods": Ready, "RolledBack": Stalled, "PodsFailing": Stalled}
	for name, c := range readCases[testCase](t, "health.yaml") {
		t.Run(name, func(t *testing.T) {
			phase, ok := phases[c.Reason]
			if !ok {
				phase = Reconciling
			}
			got := Assess(c.State, c.Workload, c.Pods)
			if got.Phase != phase || got.Reason != c.Reason || !strings.Contains(got.Message, c.Mentions) {
				t.Errorf("got %+v, want reason %s and a message with %q", got, c.Reason, c.Mentions)
			}
		})
	}
}

func TestOnTrial(t *testing.T) {
	type testCase struct {
		Pods        []Pod
		Claims      []string
		Want        bool
		WaitSeconds int
	}
	for name, c := range readCases[testCase](t, "trial.yaml") {
		t.Run(name, func(t *testing.T) {
			got, wait := OnTrial("b", c.Claims, c.Pods, noon)
			if got != c.Want || wait != time.Duration(c.WaitSeconds)*time.Second {
				t.Errorf("got %t for %s, want %t for %d s", got, wait, c.Want, c.WaitSeconds)
			}
		})
	}
}

func TestStuckPod(t *testing.T) {
	type testCase struct {
		Situation
		Claims      []string
		Want        string
		WaitSeconds int
	}
	for name, c := range readCases[testCase](t, "stuck.yaml") {
		t.Run(name, func(t *testing.T) {
			got, wait := StuckPod(c.State, c.Workload, c.Claims, c.Pods, noon)
			if got != c.Want || wait != time.Duration(c.WaitSeconds)*time.Second {
				t.Errorf("got %q after %s, want %q after %d s", got, wait, c.Want, c.WaitSeconds)
			}
		})
	}
}
