package inject

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"pgregory.net/rapid"

	policyv1alpha1 "github.com/otelkeeper/otelkeeper/api/policy/v1alpha1"
)

// policies takes specs by name, each in flow style with no braces.
func policies(t *testing.T, specs map[string]string) *Policies {
	var all []*policyv1alpha1.InjectionPolicy
	for name, spec := range specs {
		all = append(all, parse[policyv1alpha1.InjectionPolicy](t, "{metadata: {name: "+name+"}, spec: {"+spec+"}}"))
	}
	return NewPolicies(all, "operators")
}

func TestWhichPolicyDecides(t *testing.T) {
	const java, python = "podSelector: {}, languages: [name: java]", "podSelector: {}, languages: [name: python]"
	for name, tc := range map[string]struct {
		policies       map[string]string
		pod, namespace string
		asks, matches  string
	}{
		"no selector":            {policies: map[string]string{"a": "languages: [name: java]"}},
		"an invalid one":         {policies: map[string]string{"a": java + ", instrumentation: a/b/c"}},
		"priority":               {policies: map[string]string{"a": java, "b": java + ", priority: 1"}, asks: "java:b", matches: "b! a[b]"},
		"then the name":          {policies: map[string]string{"b": java, "a": java}, asks: "java:a", matches: "a! b[a]"},
		"one language for a pod": {policies: map[string]string{"a": python, "b": java}, asks: "python:a", matches: "a! b[a]"},
		"unless containers are named": {
			policies: map[string]string{"a": python, "b": "podSelector: {}, languages: [{name: java, containers: [web]}], sidecar: {}"},
			asks:     "sidecar:b java:b python:a", matches: "a! b!",
		},
		"or one policy lists both": {policies: map[string]string{"a": "podSelector: {}, languages: [name: python, name: java]"}, asks: "java:a python:a", matches: "a!"},
		"a report takes nothing":   {policies: map[string]string{"a": java + ", reportOnly: true", "b": java}, asks: "java:b", matches: "a! b!"},
		"the pod's false":          {policies: map[string]string{"a": java}, pod: `annotations: {~/inject-java: "false"}`, matches: "a"},
		"the namespace's false":    {policies: map[string]string{"a": java}, namespace: `annotations: {~/inject-java: "false"}`, matches: "a"},
		"the pod's own language":   {policies: map[string]string{"a": java}, pod: `annotations: {~/inject-python: "true"}`, asks: "python:", matches: "a"},
		"a system namespace":       {policies: map[string]string{"a": java}, namespace: "name: kube-public"},
		"the operator's namespace": {policies: map[string]string{"a": java}, namespace: "name: operators"},
		"a collector":              {policies: map[string]string{"a": java}, pod: "labels: {app.kubernetes.io/managed-by: opentelemetry-operator}"},
	} {
		namespace := parse[metav1.ObjectMeta](t, tc.namespace)
		if namespace.Name == "" {
			namespace.Name = "retail"
		}
		request := Resolve(parse[metav1.ObjectMeta](t, tc.pod), namespace, policies(t, tc.policies), DefaultSettings())
		var asks, matches []string
		for _, ask := range request.Asks {
			asks = append(asks, fmt.Sprintf("%s:%s", ask.Language, ask.Policy))
		}
		for _, m := range request.Policies {
			matches = append(matches, m.Name+map[bool]string{true: "!"}[m.Decided]+strings.TrimPrefix(fmt.Sprint(m.LostTo), "[]"))
		}
		if strings.Join(asks, " ") != tc.asks || strings.Join(matches, " ") != tc.matches {
			t.Errorf("%s: got asks %v and matches %v, want %q and %q", name, asks, matches, tc.asks, tc.matches)
		}
	}
}

func TestAPolicyLeavesAnAnnotatedLanguageItsContainer(t *testing.T) {
	_, result := world{
		annotations: wantsJava, spec: "containers: [name: app, name: web]",
		policies: policies(t, map[string]string{"a": "podSelector: {}, languages: [{name: nodejs, containers: [web]}]"}),
	}.inject(t)
	if got := outcome(result); got != "java[app] nodejs[web]" || result.Decisions[1].Policy != "a" {
		t.Errorf("got %+v", result.Decisions)
	}
}

func TestTheIndexFindsWhatAScanFinds(t *testing.T) {
	word := rapid.SampledFrom([]string{"a", "b", "c"})
	selector := rapid.Custom(func(t *rapid.T) *metav1.LabelSelector {
		s := &metav1.LabelSelector{MatchLabels: rapid.MapOfN(word, word, 0, 1).Draw(t, "labels")}
		for _, op := range rapid.SliceOfN(rapid.SampledFrom([]metav1.LabelSelectorOperator{"In", "NotIn", "Exists", "DoesNotExist"}), 0, 2).Draw(t, "ops") {
			r := metav1.LabelSelectorRequirement{Key: word.Draw(t, "key"), Operator: op}
			if strings.HasSuffix(string(op), "In") {
				r.Values = rapid.SliceOfN(word, 1, 3).Draw(t, "values")
			}
			s.MatchExpressions = append(s.MatchExpressions, r)
		}
		return s
	})
	rapid.Check(t, func(t *rapid.T) {
		namespace, pod := labels.Set(rapid.MapOf(word, word).Draw(t, "namespace")), labels.Set(rapid.MapOf(word, word).Draw(t, "pod"))
		var all []*policyv1alpha1.InjectionPolicy
		var want, got []string
		for i := range 10 {
			p := &policyv1alpha1.InjectionPolicy{Spec: policyv1alpha1.InjectionPolicySpec{
				NamespaceSelector: selector.Draw(t, "namespaces"), PodSelector: selector.Draw(t, "pods"), Sidecar: &policyv1alpha1.Sidecar{},
			}}
			p.Name, all = fmt.Sprint(i), append(all, p)
			namespaces, _ := selectorOrAll(p.Spec.NamespaceSelector)
			if pods, _ := selectorOrAll(p.Spec.PodSelector); namespaces.Matches(namespace) && pods.Matches(pod) {
				want = append(want, p.Name)
			}
		}
		for _, p := range NewPolicies(all, "").matching("retail", namespace, pod) {
			got = append(got, p.Name)
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
