package inject

import (
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
)

func TestSuccessorMeetsWhatANewPodWould(t *testing.T) {
	const parts = `
initContainers: [{name: prepare, image: tools}]
volumes: [{name: queue, emptyDir: {}}]
volumeMounts: [{name: queue, mountPath: /queue}, {name: data, mountPath: /data}]
`
	w := world{
		annotations: `sidecar.opentelemetry.io/inject: "true", ~/inject-dotnet: "true", ~/container-names: "app,helper"`,
		spec:        `containers: [{name: app, image: "shop:1", ports: [{containerPort: 9000}]}]`,
		collector:   parts,
	}
	template, admitted := w.pod(t).Spec, w.pod(t)
	// A StatefulSet adds its claims, and another webhook a container.
	admitted.Spec.Volumes = append(admitted.Spec.Volumes, emptyDir("data", nil))
	admitted.Spec.Containers = append(admitted.Spec.Containers, corev1.Container{Name: "helper", Image: "helper:1"})
	running, first := w.injectInto(t, admitted)
	if first.State != StateInjected {
		t.Fatalf("got %v", first.Warnings())
	}

	for edit, want := range map[string][]Reason{
		"args: {set: x}":                       nil,
		"ports: [{name: clashes, port: 9000}]": {ReasonPodConflict},
	} {
		w.collector = parts + edit
		f := w.facts(t, running)
		result := Inject(Successor(running, template, f.Selection), f)
		if got := Reasons(strings.Join(result.Warnings(), "\n")); len(result.Decisions) != 2 || !slices.Equal(got, want) {
			t.Errorf("after %q: got %+v", edit, result.Decisions)
		}
	}
}
