package inject

import (
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/otelkeeper/otelkeeper/api/v1alpha1"
	"github.com/otelkeeper/otelkeeper/api/v1beta1"
	"github.com/otelkeeper/otelkeeper/internal/core/kube"
)

func TestOnlyTrueTakesTheOperatorsInstrumentation(t *testing.T) {
	settings := Settings{DefaultInstrumentation: "platform/default", FileInstrumentation: &v1alpha1.InstrumentationSpec{}}
	for _, c := range []struct {
		language      Language
		name, lookups string
		fromFile      bool
	}{
		{Java, "", "Instrumentation retail/, Instrumentation platform/default", true},
		{Java, "own", "Instrumentation retail/own", false},
		{Sidecar, "", "OpenTelemetryCollector retail/", false},
	} {
		ask := Ask{Language: c.language, Ref: Ref{Namespace: "retail", Name: c.name}}
		var lookups []string
		for _, lookup := range ask.Lookups(settings) {
			lookups = append(lookups, lookup.Kind.Kind+" "+lookup.String())
		}
		if got, fromFile := strings.Join(lookups, ", "), ask.FromFile(settings) != nil; got != c.lookups || fromFile != c.fromFile {
			t.Errorf("%s %q: got lookups %q, and from the file: %t", c.language, c.name, got, fromFile)
		}
	}
}

func TestPick(t *testing.T) {
	col := func(name string, mode v1beta1.Mode) kube.Object {
		return &v1beta1.OpenTelemetryCollector{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: v1beta1.CollectorSpec{Mode: mode}}
	}
	a, b, gateway := col("a", v1beta1.ModeSidecar), col("b", v1beta1.ModeSidecar), col("gateway", v1beta1.ModeDeployment)
	for _, c := range []struct {
		kind kube.Kind
		name string
		read []kube.Object
		want string
	}{
		{kube.Collector, "", []kube.Object{gateway, a}, "picked a"},
		{kube.Collector, "gateway", []kube.Object{gateway}, "picked gateway"},
		{kube.Collector, "", []kube.Object{b, gateway, a}, "CollectorAmbiguous: namespace retail has more than one sidecar collector: name one of [a b]"},
		{kube.Collector, "", []kube.Object{gateway}, "CollectorNotFound: namespace retail has no sidecar collector"},
		{kube.Instrumentation, "own", nil, "InstrumentationNotFound: there is no Instrumentation retail/own"},
	} {
		lookup := Lookup{Kind: c.kind, Ref: Ref{Namespace: "retail", Name: c.name}}
		var got string
		if picked, problem := lookup.Pick(lookup.Candidates(c.read)); problem != nil {
			got = string(problem.Reason) + ": " + problem.Message
		} else {
			got = "picked " + picked.GetName()
		}
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
