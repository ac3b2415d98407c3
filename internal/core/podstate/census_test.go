package podstate

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/otelkeeper/otelkeeper/api/v1beta1"
	"github.com/otelkeeper/otelkeeper/internal/core/inject"
	"github.com/otelkeeper/otelkeeper/internal/core/kube"
)

func queued(kube.Ref, *Verdict) RestartNote { return RestartNote{Reason: "Queued"} }

func deploymentNamed(name string) kube.Ref {
	return kube.Ref{Kind: kube.KindDeployment, Namespace: "shop", Name: name}
}

func TestStatusOfAResource(t *testing.T) {
	census := NewCensus()
	add := func(name string, actual Actual, want Desired, n int32, formerly ...kube.Ref) {
		verdict := Classify(actual, want, nil)
		census.Add(deploymentNamed(name), &verdict, n, formerly)
	}
	add("a", Actual{Outcome: inject.StateInjected, Hash: "2"}, desiredJava("2"), 5)
	add("a", Actual{Outcome: inject.StateInjected, Hash: "1"}, desiredJava("2"), 2)
	add("a", Actual{Outcome: inject.StateInjected, Hash: "0"}, desiredJava("2"), 1)
	add("b", Actual{}, desiredJava("2"), 4)
	add("c", Actual{Upstream: true, UpstreamImages: []string{"java:2"}}, desiredJava("2"), 1)
	add("d", Actual{Outcome: inject.StateInjected, Hash: "1"}, Desired{}, 1, instrumentation)
	add("plain", Actual{}, Desired{}, 9)
	census.AddMisplaced(deploymentNamed("e"), desiredJava("2"), "move it")
	want := decode[v1beta1.PodsStatus](t, `
summary: 6 current, 3 stale, 4 missed, 1 unwanted, annotation misplaced
current: 6
stale: 3
missed: 4
unwanted: 1
upstream: 1
upstreamRevisions: {java: first}
workloads:
- {kind: Deployment, namespace: shop, name: b, state: Missed, pods: 4, restart: Queued}
- {kind: Deployment, namespace: shop, name: e, state: Misplaced, message: move it}
- {kind: Deployment, namespace: shop, name: a, state: Stale, pods: 3, restart: Queued}
- {kind: Deployment, namespace: shop, name: d, state: Unwanted, pods: 1, restart: Queued}
`)
	previous := &v1beta1.PodsStatus{UpstreamRevisions: map[string]string{"java": "first"}}
	if diff := cmp.Diff(want, census.Of(instrumentation).Status(previous, queued)); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(&v1beta1.PodsStatus{Summary: "none"}, census.Of(sidecar).Status(previous, queued)); diff != "" {
		t.Error(diff)
	}
}

func TestWorkloadListIsBoundedAndKeepsTheUrgent(t *testing.T) {
	census := NewCensus()
	verdict := Classify(Actual{}, desiredJava("2"), nil)
	for n := range 500 {
		census.Add(deploymentNamed(fmt.Sprintf("w%03d", n)), &verdict, 1, nil)
	}
	status := census.Of(instrumentation).Status(nil, func(ref kube.Ref, _ *Verdict) RestartNote {
		if ref.Name == "w499" {
			return RestartNote{Reason: "Suspended", Urgent: true, Suspended: true}
		}
		return RestartNote{}
	})
	if len(status.Workloads) != MaxListedWorkloads || status.OmittedWorkloads != 480 || status.Workloads[0].Name != "w499" ||
		status.Workloads[1].Name != "w000" || status.Summary != "500 missed, injection suspended" {
		t.Errorf("got %+v", status)
	}
}

func TestStatusOfPolicies(t *testing.T) {
	want := desiredJava("2")
	want.Policies = []inject.PolicyMatch{
		{Name: "trial", ReportOnly: true, Decided: true}, {Name: "high", Decided: true}, {Name: "low", LostTo: []string{"high"}},
	}
	census := NewCensus()
	verdict := Classify(Actual{Outcome: inject.StateInjected, Hash: "2"}, want, nil)
	census.Add(web, &verdict, 3, nil)
	for name, expected := range map[string]string{"trial": "3 matched 1 []", "high": "3 matched, 3 current 0 []", "low": "3 matched 0 [high]"} {
		counts := census.Of(kube.Ref{Kind: kube.KindPolicy, Name: name})
		status := counts.Status(nil, queued)
		if got := fmt.Sprintf("%s %d %v", status.Summary, len(status.Workloads), counts.Conflicts()); got != expected {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestMisplaced(t *testing.T) {
	const java, python = "instrumentation.opentelemetry.io/inject-java", "instrumentation.opentelemetry.io/inject-python"
	got := Misplaced(map[string]string{java: "true", python: "true", "team": "a"}, map[string]string{python: "other"})
	if diff := cmp.Diff(map[string]string{java: "true"}, got); diff != "" {
		t.Error(diff)
	}
}

var web = deploymentNamed("web")

func decode[T any](t *testing.T, text string) *T {
	t.Helper()
	object := new(T)
	if err := yaml.UnmarshalStrict([]byte(text), object); err != nil {
		t.Fatal(err)
	}
	return object
}
