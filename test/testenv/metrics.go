package testenv

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// Metrics returns the text of /metrics.
func (o *Operator) Metrics(t testing.TB) string {
	t.Helper()
	text, err := fetch("http://" + o.MetricsAddress() + "/metrics")
	Must(t, err)
	return text
}

// Metric returns the sum of the series of a metric that have all of labels, each written as in
// /metrics: `state="stale"`. It is 0 if there are none.
func (o *Operator) Metric(t testing.TB, name string, labels ...string) float64 {
	t.Helper()
	return sumSeries(t, o.Metrics(t), name, labels)
}

// APIServerMetric is [Operator.Metric] for the API server's own metrics.
func (e *Env) APIServerMetric(t testing.TB, name string, labels ...string) float64 {
	t.Helper()
	text, err := e.Clientset.Discovery().RESTClient().Get().AbsPath("/metrics").DoRaw(t.Context())
	Must(t, err)
	return sumSeries(t, string(text), name, labels)
}

func sumSeries(t testing.TB, metrics, name string, labels []string) float64 {
	t.Helper()
	var sum float64
	for line := range strings.Lines(metrics) {
		hasName := strings.HasPrefix(line, name+"{") || strings.HasPrefix(line, name+" ")
		lacks := func(label string) bool {
			return !strings.Contains(line, "{"+label) && !strings.Contains(line, ","+label)
		}
		if !hasName || slices.ContainsFunc(labels, lacks) {
			continue
		}
		value, err := strconv.ParseFloat(strings.TrimSpace(line[strings.LastIndex(line, " "):]), 64)
		Must(t, err)
		sum += value
	}
	return sum
}

// PeakMemory returns the largest resident size that the process has had (VmHWM), in bytes.
func (o *Operator) PeakMemory(t testing.TB) int64 {
	t.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", o.PID()))
	Must(t, err)
	_, after, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes int64
	_, err = fmt.Sscan(after, &kibibytes)
	Must(t, err)
	return kibibytes << 10
}
