package rollout

import (
	"testing"
	"unicode/utf8"

	corev1 "k8s.io/api/core/v1"
)

func TestFailure(t *testing.T) {
	type testCase struct {
		Status corev1.ContainerStatus
		Want   string
	}
	for name, c := range readCases[testCase](t, "failure.yaml") {
		t.Run(name, func(t *testing.T) {
			c.Status.Name = "c"
			pod := &corev1.Pod{Status: corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{c.Status}}}
			if got := FromPod(pod).Failure; got != c.Want {
				t.Errorf("got  %q\nwant %q", got, c.Want)
			}
		})
	}
}

func FuzzErrorLine(f *testing.F) {
	f.Add("Error: a\nb\n2026/01/01 collector server run finished with error: a\nb")
	f.Add("Error: collector server run finished with error:")
	f.Add("\xff\n")
	f.Fuzz(func(t *testing.T, log string) {
		if line := errorLine(log); len(line) > maxQuote+3 || !utf8.ValidString(line) {
			t.Errorf("errorLine(%q) = %q, which no status may hold", log, line)
		}
	})
}
