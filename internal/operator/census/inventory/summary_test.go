package inventory

import (
	"maps"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func FuzzPackedTextSurvives(f *testing.F) {
	f.Add("", "", "a", "")
	f.Add("key", "a\x00b\n,=", "é", strings.Repeat("x", 300))
	f.Fuzz(func(t *testing.T, key1, value1, key2, value2 string) {
		pairs := map[string]string{key1: value1, key2: value2}
		if got := unpack(pack(pairs)); !maps.Equal(got, pairs) {
			t.Errorf("got %q, want %q", got, pairs)
		}
	})
}

func TestPodsOfAReplicaSetShareOneSummary(t *testing.T) {
	const asks = "instrumentation.opentelemetry.io/inject-java"
	pod := func(name, address string) Summary {
		return summarize(&metav1.ObjectMeta{
			Namespace: "shop", Name: name, Labels: map[string]string{"pod-template-hash": "5d4"},
			Annotations:     map[string]string{asks: "true", "cni.projectcalico.org/podIP": address},
			OwnerReferences: []metav1.OwnerReference{{APIVersion: "apps/v1", Kind: "ReplicaSet", Name: "web-5d4", Controller: new(true)}},
		})
	}
	summary := pod("a", "10.0.0.1")
	if summary != pod("b", "10.0.0.2") || !maps.Equal(summary.Meta().Annotations, map[string]string{asks: "true"}) {
		t.Errorf("a summary keeps more than it needs: %v", summary.Meta())
	}
}

func TestPodsOfAStatefulSetShareTheirLabelsAndKeepTheirOwn(t *testing.T) {
	const name, index = "statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index"
	first := map[string]string{"app": "db", name: "db-0", index: "0"}
	second := map[string]string{"app": "db", name: "db-1", index: "1"}
	if summarize(&metav1.ObjectMeta{Labels: first}).labels != summarize(&metav1.ObjectMeta{Labels: second}).labels {
		t.Error("each pod has its own copy of the labels")
	}
	// A policy may select by any of them.
	for _, labels := range []map[string]string{first, second, {name: "db-2"}, {name: "", index: ""}, {"app": "web"}, nil} {
		if got := summarize(&metav1.ObjectMeta{Labels: labels}).Meta().Labels; !maps.Equal(got, labels) {
			t.Errorf("got %q, want %q", got, labels)
		}
	}
}
