package stored_test

import (
	"fmt"
	"testing"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/otelkeeper/otelkeeper/test/testenv"
)

func (r replay) testRestartFinished(t *testing.T) {
	var before appsv1.Deployment
	r.recorded.decode(t, &before, "deployments", restartsNamespace, "finishing")

	r.setStatus(t, r.awaitPendingPod(t, restartsNamespace, "app=finishing"), ready)
	after := r.awaitRestartPhase(t, restartsNamespace, "finishing", "Done")

	// A restart that was begun again would have another time, in the record and on the template.
	got, want := annotationJSON(t, after, lastRestartKey), annotationJSON(t, &before, lastRestartKey)
	want["phase"], want["ended"] = "Done", got["ended"]
	testenv.Must(t, same(lastRestartKey, got, want))
	testenv.Must(t, same("the pod template", after.Spec.Template, before.Spec.Template))
}

// A restart is undone only while the pod template has the hash in its record: otherwise the new pods
// are taken for the user's own rollout. So this case fails if that hash is computed in another way.
func (r replay) testRestartUndone(t *testing.T) {
	var before appsv1.Deployment
	r.recorded.decode(t, &before, "deployments", restartsNamespace, "breaking")

	pod := r.awaitPendingPod(t, restartsNamespace, "app=breaking")
	r.setStatus(t, pod, fmt.Sprintf(crashing, "app"))
	after := r.awaitRestartPhase(t, restartsNamespace, "breaking", "Suspended")

	got, want := annotationJSON(t, after, lastRestartKey), annotationJSON(t, &before, lastRestartKey)
	want["phase"], want["halts"] = "Suspended", true
	want["ended"], want["failure"] = got["ended"], got["failure"]
	testenv.Must(t, same(lastRestartKey, got, want))
	testenv.Must(t, same(suspendedKey, after.Spec.Template.Annotations[suspendedKey], want["change"]))
	testenv.Must(t, same(restartedAtKey, after.Spec.Template.Annotations[restartedAtKey], want["at"]))
}
