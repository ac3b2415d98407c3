package stored_test

import (
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/otelkeeper/otelkeeper/test/testenv"
)

// lastGood is what a rollout keeps to go back to.
type lastGood struct {
	Template   corev1.PodTemplateSpec
	ConfigMaps map[string]map[string]string
}

func lastGoodOf(t *testing.T, workload metav1.Object) (kept lastGood) {
	t.Helper()
	packed, _ := annotationJSON(t, workload, rolloutKey)["lastGood"].(string)
	unzipped, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(packed)))
	testenv.Must(t, err)
	testenv.Must(t, json.NewDecoder(unzipped).Decode(&kept))
	return kept
}

// crashNewPod fails the pod with which a recorded rollout was caught.
func (r replay) crashNewPod(t *testing.T, collector string) {
	t.Helper()
	r.setStatus(t, r.awaitPendingPod(t, rolloutsNamespace, collectorPods(collector)), fmt.Sprintf(crashing, "otc-container"))
}

func (r replay) testDeploymentRollback(t *testing.T) {
	var before, after appsv1.Deployment
	r.recorded.decode(t, &before, "deployments", rolloutsNamespace, "half-way-collector")
	want := lastGoodOf(t, &before)

	r.crashNewPod(t, "half-way")
	testenv.Eventually(t, func() error {
		after = appsv1.Deployment{}
		testenv.Must(t, r.Get(t, before.Namespace, before.Name, &after))
		return same("the pod template", after.Spec.Template, want.Template)
	})
	testenv.Must(t, sameButForRollback(t, &after, &before))

	var recordedConfig, config corev1.ConfigMap
	name := want.Template.Spec.Volumes[0].ConfigMap.Name
	r.recorded.decode(t, &recordedConfig, "configmaps", rolloutsNamespace, name)
	testenv.Must(t, r.Get(t, rolloutsNamespace, name, &config))
	testenv.Must(t, same("the last good config", config.Data, recordedConfig.Data))
}

// Here the rollout has overwritten the last good config, so only the annotation has it.
func (r replay) testStatefulSetRollback(t *testing.T) {
	var before, after appsv1.StatefulSet
	r.recorded.decode(t, &before, "statefulsets", rolloutsNamespace, "half-way-set-collector")
	want := lastGoodOf(t, &before)
	name := want.Template.Spec.Volumes[0].ConfigMap.Name

	r.crashNewPod(t, "half-way-set")
	testenv.Eventually(t, func() error {
		var config corev1.ConfigMap
		after = appsv1.StatefulSet{}
		testenv.Must(t, r.Get(t, before.Namespace, before.Name, &after))
		testenv.Must(t, r.Get(t, before.Namespace, name, &config))
		return errors.Join(
			same("the pod template", after.Spec.Template, want.Template),
			same("the config", config.Data, want.ConfigMaps[name]))
	})
	testenv.Must(t, sameButForRollback(t, &after, &before))
	// Claims that were read wrongly would have the StatefulSet replaced.
	testenv.Must(t, testenv.Equal("the StatefulSet's UID", after.UID, before.UID))
}

// sameButForRollback checks the rollout annotation of a workload that has just been rolled back.
func sameButForRollback(t *testing.T, after, before metav1.Object) error {
	t.Helper()
	got, want := annotationJSON(t, after, rolloutKey), annotationJSON(t, before, rolloutKey)
	want["hold"], want["attempts"] = "RolledBack", 1.0
	// These two must be there, whatever their values.
	want["failure"], want["retryAt"] = got["failure"], got["retryAt"]
	return same(rolloutKey, got, want)
}

func (r replay) testRetry(t *testing.T) {
	var before, after appsv1.Deployment
	r.recorded.decode(t, &before, "deployments", rolloutsNamespace, "rolled-back-collector")
	want := annotationJSON(t, &before, rolloutKey)
	delete(want, "hold")
	delete(want, "retryAt")

	r.moveRetry(t, time.Now().Add(-time.Minute))
	testenv.Eventually(t, func() error {
		after = appsv1.Deployment{}
		testenv.Must(t, r.Get(t, before.Namespace, before.Name, &after))
		return same("the template's hash", after.Spec.Template.Annotations[templateHashKey], want["hash"])
	})
	testenv.Must(t, same(rolloutKey, annotationJSON(t, &after, rolloutKey), want))
}
