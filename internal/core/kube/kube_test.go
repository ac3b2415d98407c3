package kube_test

import (
	"reflect"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/otelkeeper/otelkeeper/internal/core/kube"
)

func TestEachRowOfTheKindTablesIsWhole(t *testing.T) {
	for _, kind := range append(kube.OurKinds(), kube.WorkloadKinds()...) {
		object, list := reflect.TypeOf(kind.New()).Elem().Name(), reflect.TypeOf(kind.NewList()).Elem().Name()
		if object != kind.Kind || list != kind.Kind+"List" {
			t.Errorf("%s makes a %s and a %s", kind.Kind, object, list)
		}
	}
	for _, kind := range kube.OurKinds() {
		if kube.StatusOf(kind.New()) == nil {
			t.Errorf("StatusOf does not know %s", kind.Kind)
		}
	}
	for _, kind := range kube.WorkloadKinds() {
		if workload, _ := kube.AsWorkload(kind.New()); workload.Kind != kind.Kind {
			t.Errorf("AsWorkload takes a %s for a %q", kind.Kind, workload.Kind)
		}
	}
}

func TestReadySince(t *testing.T) {
	for condition, want := range map[string]string{
		`{type: Ready, status: "True", lastTransitionTime: "2026-01-01T12:05:00Z"}`:           "12:05:00",
		`{type: Ready, status: "True", lastTransitionTime: "2026-01-01T11:00:00Z"}`:           "12:00:00",
		`{type: Ready, status: "True"}`:                                                       "12:00:00",
		`{type: Ready, status: "False", lastTransitionTime: "2026-01-01T12:05:00Z"}`:          "00:00:00",
		`{type: ContainersReady, status: "True", lastTransitionTime: "2026-01-01T12:05:00Z"}`: "00:00:00",
	} {
		var pod corev1.Pod
		text := `{metadata: {creationTimestamp: "2026-01-01T12:00:00Z"}, status: {conditions: [` + condition + `]}}`
		if err := yaml.UnmarshalStrict([]byte(text), &pod); err != nil {
			t.Fatal(err)
		}
		if got := kube.ReadySince(&pod).UTC().Format(time.TimeOnly); got != want {
			t.Errorf("with %s: ready since %s, want %s", condition, got, want)
		}
	}
}

func TestParseImage(t *testing.T) {
	for name, want := range map[string]kube.Image{
		"app":                         {Repository: "app"},
		"app:1":                       {Repository: "app", Tag: "1"},
		"host:5000/team/app":          {Repository: "host:5000/team/app"},
		"host:5000/app@sha256:ab":     {Repository: "host:5000/app", Digest: "sha256:ab"},
		"host:5000/app:1.2@sha256:ab": {Repository: "host:5000/app", Tag: "1.2", Digest: "sha256:ab"},
	} {
		if got := kube.ParseImage(name); got != want {
			t.Errorf("ParseImage(%q) = %+v, want %+v", name, got, want)
		}
	}
}
