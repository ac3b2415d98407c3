package inject

import (
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	psa "k8s.io/pod-security-admission/api"
)

func TestStoredLinesAreReadAndWrittenUnchanged(t *testing.T) {
	const failsRestricted = "the pod would no longer meet the restricted Pod Security level (...): privileged"
	for line, want := range map[string]LanguageProblem{
		"PodConflict: sidecar: port 8888: move it": {Sidecar, Problem{Reason: ReasonPodConflict, Message: "port 8888: move it"}},
		"PodSecurity: go: it would run as root":    {Go, Problem{Reason: ReasonPodSecurity, Message: "it would run as root"}},
		"PodSecurity: java: " + failsRestricted:    {Java, Problem{ReasonPodSecurity, failsRestricted, PodSecurityCause{psa.LevelRestricted}}},
		// Other messages quote what users wrote, which must not pass for a cause.
		"InvalidValue: java: " + failsRestricted: {Java, Problem{Reason: ReasonInvalidValue, Message: failsRestricted}},
	} {
		if got := ParseProblems(line + "\nnot ours\n" + line); !slices.Equal(got, []LanguageProblem{want, want}) {
			t.Errorf("%s: got %#v", line, got)
		}
		result := Result{Decisions: []Decision{{Language: want.Language, Problems: []Problem{want.Problem}}}}
		if want.String() != line || !slices.Equal(result.Warnings(), []string{line}) {
			t.Errorf("%s: written as %s and %q", line, want, result.Warnings())
		}
	}
}

func TestCauseSurvivesBeingStored(t *testing.T) {
	privileged := corev1.Container{Name: "agent", SecurityContext: &corev1.SecurityContext{Privileged: new(true)}}
	for _, level := range []psa.Level{psa.LevelBaseline, psa.LevelRestricted} {
		d := &draft{pod: &corev1.Pod{}, level: level}
		problem := d.securityRefusal([]corev1.Container{privileged}, nil)
		if problem == nil || problem.Cause != (PodSecurityCause{level}) {
			t.Fatalf("%s: got %#v", level, problem)
		}
		stored := LanguageProblem{Java, *problem}
		if got := ParseProblems(stored.String()); !slices.Equal(got, []LanguageProblem{stored}) {
			t.Errorf("%s: read back as %#v", level, got)
		}
	}
}

func TestPodSecurityCauseIsGoneOnceTheLevelIsRelaxed(t *testing.T) {
	for failed, goneAt := range map[psa.Level][]psa.Level{
		psa.LevelRestricted: {psa.LevelBaseline, psa.LevelPrivileged},
		psa.LevelBaseline:   {psa.LevelPrivileged, ""},
	} {
		for _, enforced := range []psa.Level{psa.LevelRestricted, psa.LevelBaseline, psa.LevelPrivileged, ""} {
			if got := (PodSecurityCause{failed}).Gone(Circumstances{Level: enforced}); got != slices.Contains(goneAt, enforced) {
				t.Errorf("failed %s, and %q is enforced: got %v", failed, enforced, got)
			}
		}
	}
}
