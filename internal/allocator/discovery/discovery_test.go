package discovery

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	_ "github.com/prometheus/prometheus/discovery/file"
	_ "github.com/prometheus/prometheus/discovery/http"
	"go.yaml.in/yaml/v2"
	"k8s.io/client-go/rest"

	"github.com/otelkeeper/otelkeeper/internal/allocator/allocation"
	"github.com/otelkeeper/otelkeeper/internal/allocator/job"
	"github.com/otelkeeper/otelkeeper/internal/allocator/problem"
	"github.com/otelkeeper/otelkeeper/test/testenv"
)

// rig is a manager with one collector.
type rig struct {
	*Manager
	t       *testing.T
	groups  atomic.Int64
	updates atomic.Int64
}

func (r *rig) GroupProcessed(string, time.Duration) { r.groups.Add(1) }
func (r *rig) UpdateProcessed(time.Duration)        { r.updates.Add(1) }

func newRig(t *testing.T, patience time.Duration, jobs string) *rig {
	t.Parallel()
	log, r := slog.New(slog.DiscardHandler), &rig{t: t}
	table := allocation.NewTable(allocation.Options{Strategy: allocation.ConsistentHashing, Now: time.Now})
	table.SetCollectors([]allocation.Collector{{Name: "c", Eligible: true}})
	table.Open()
	var err error
	r.Manager, err = NewManager(Options{
		Table: table, Relabel: true, Cluster: &rest.Config{}, Patience: patience,
		Problems: problem.NewBoard(log), Registerer: prometheus.NewRegistry(), Observer: r,
	})
	testenv.Must(t, err)
	r.apply(jobs)
	return r
}

func (r *rig) apply(text string) {
	var section job.Section
	testenv.Must(r.t, yaml.Unmarshal([]byte("scrape_configs: "+text), &section))
	jobs, err := section.Jobs(func(int) string { return "test" })
	testenv.Must(r.t, err)
	r.Apply(r.t.Context(), job.NewSet(jobs, true))
}

// served returns a job's addresses, or "unavailable".
func (r *rig) served(name string) string {
	if _, ok := r.options.Table.Fetch(name, "c"); !ok {
		return "unavailable"
	}
	var addresses []string
	for _, p := range r.options.Table.Placements(func(p allocation.Placement) bool { return p.Job == name }) {
		addresses = append(addresses, p.Target.Address)
	}
	return strings.Join(addresses, " ")
}

func (r *rig) awaitServed(name, want string) {
	r.t.Helper()
	testenv.Eventually(r.t, func() error { return testenv.Equal("what job "+name+" serves", r.served(name), want) })
}

// settled returns nil once every provider has answered or failed.
func (r *rig) settled() error {
	if !r.Settled() {
		return fmt.Errorf("a provider has not settled; problems: %v; table: %+v", r.options.Problems.List(), r.options.Table.Summary())
	}
	return nil
}

func (r *rig) awaitProblems(want int) {
	r.t.Helper()
	testenv.Eventually(r.t, func() error {
		problems := r.options.Problems.List()
		return testenv.Equal(fmt.Sprint("the length of ", problems), len(problems), want)
	})
}

// registry is an HTTP service discovery. With no answer it fails.
type registry struct {
	answer atomic.Value
	config string
}

func newRegistry(t *testing.T, answer string) *registry {
	r := &registry{}
	r.answer.Store(answer)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if r.answer.Load() == "" {
			w.WriteHeader(http.StatusBadGateway)
		}
		fmt.Fprint(w, r.answer.Load())
	}))
	t.Cleanup(server.Close)
	r.config = fmt.Sprintf("http_sd_configs: [{url: %q, refresh_interval: 100ms}]", server.URL)
	return r
}

func TestOnlyChangedGroupsAreRelabelled(t *testing.T) {
	source := newRegistry(t, `[{"targets":["a:1"]},{"targets":["b:1"]},{"targets":["c:1"]}]`)
	r := newRig(t, time.Hour, "[{job_name: a, "+source.config+"}]")
	r.awaitServed("a", "a:1 b:1 c:1")
	source.answer.Store(`[{"targets":["a:1"]},{"targets":["x:1"]}]`)
	r.awaitServed("a", "a:1 x:1")
	updates := r.updates.Load()
	testenv.Eventually(t, func() error { return testenv.Equal("three more refreshes came", r.updates.Load() > updates+2, true) })
	if got := r.groups.Load(); got != 5 || r.Discovered()["a"] != 2 {
		t.Errorf("%d groups were relabelled, want 3 and then 2; discovered: %v", got, r.Discovered())
	}
}

func TestAFailingProviderIsReportedAndCostsNoOtherJob(t *testing.T) {
	source := newRegistry(t, "")
	r := newRig(t, time.Hour, "[{job_name: bad, "+source.config+"}, {job_name: good, static_configs: [{targets: ['g:1']}]}, {job_name: bare}]")
	testenv.Eventually(t, r.settled)
	testenv.Eventually(t, func() error { return testenv.Contains(fmt.Sprint(r.options.Problems.List()), "502 Bad Gateway") })
	if got := []string{r.served("bad"), r.served("good"), r.served("bare")}; fmt.Sprint(got) != "[unavailable g:1 ]" {
		t.Errorf("served %q", got)
	}
	source.answer.Store("[]")
	r.awaitServed("bad", "")
	r.awaitProblems(0)
}

func TestASilentProviderHoldsUpReadiness(t *testing.T) {
	answer := make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		<-answer
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `[{"targets":["slow:1"]}]`)
	}))
	t.Cleanup(server.Close)
	r := newRig(t, time.Hour, fmt.Sprintf("[{job_name: a, static_configs: [{targets: ['s:1']}], http_sd_configs: [{url: %q}]}]", server.URL))
	testenv.Eventually(t, func() error { return testenv.Equal("the number of targets", r.options.Table.Summary().Targets, 1) })
	if r.Settled() || r.served("a") != "unavailable" {
		t.Errorf("half an answer: settled %t, served %q", r.Settled(), r.served("a"))
	}
	close(answer)
	testenv.Eventually(t, r.settled)
	if got := r.served("a"); got != "s:1 slow:1" {
		t.Errorf("served %q", got)
	}
}

func TestPatienceEndsInAPartialAnswerButNeverAnEmptyOne(t *testing.T) {
	source := newRegistry(t, "")
	r := newRig(t, time.Millisecond, "[{job_name: some, static_configs: [{targets: ['s:1']}], "+source.config+"}, {job_name: none, static_configs: [{targets: []}], "+source.config+"}]")
	r.awaitServed("some", "s:1")
	testenv.Eventually(t, r.settled)
	if got := r.served("none"); got != "unavailable" {
		t.Errorf("served %q", got)
	}
}

func TestFilesAreOneAnswer(t *testing.T) {
	folder := t.TempDir()
	for _, name := range []string{"a", "b", "c"} {
		testenv.Must(t, os.WriteFile(filepath.Join(folder, name+".json"), fmt.Appendf(nil, `[{"targets":["%s:1"]}]`, name), 0o600))
	}
	r := newRig(t, time.Hour, fmt.Sprintf("[{job_name: a, file_sd_configs: [{files: ['%s/*.json']}]}]", folder))
	testenv.Eventually(t, r.settled)
	if got := r.served("a"); got != "a:1 b:1 c:1" {
		t.Errorf("served %q", got)
	}
}

func TestJobsChangeAndGo(t *testing.T) {
	const static = "static_configs: [{targets: ['a:1', 'b:1']}]"
	r := newRig(t, time.Hour, "[{job_name: a, "+static+"}, {job_name: b, "+newRegistry(t, "").config+"}]")
	r.awaitServed("a", "a:1 b:1")
	r.awaitProblems(1)
	r.apply("[{job_name: a, " + static + ", relabel_configs: [{action: drop, source_labels: [__address__], regex: 'a.*'}]}]")
	r.awaitServed("a", "b:1")
	r.awaitProblems(0)
	if jobs := r.options.Table.Summary().Jobs; len(jobs) != 1 || len(r.providers) != 1 {
		t.Errorf("left are %d providers, and %v", len(r.providers), jobs)
	}
}

func TestExplainCallsOutOnlyForANamedJob(t *testing.T) {
	source := newRegistry(t, `[{"targets":["a:1","b:1"]}]`)
	r := newRig(t, time.Hour, "[{job_name: a, "+source.config+", relabel_configs: [{target_label: x, replacement: y1}, {action: drop, source_labels: [x, __address__], regex: '.*a:1'}]}]")
	if answer := r.Explain(t.Context(), Question{Target: "a:", Limit: 5}); answer.Total != 0 || len(answer.Gaps) != 1 {
		t.Errorf("with no job: %+v", answer)
	}
	answer := r.Explain(t.Context(), Question{Target: "a:", Job: "a", Limit: 5})
	if len(answer.Findings) != 1 || answer.Findings[0].RuleIndex != 1 || answer.Findings[0].Input != "y1;a:1" {
		t.Errorf("with the job: %+v", answer)
	}
}
