package selfcheck

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestOtherRevisionServes(t *testing.T) {
	now := time.Now()
	pod := func(deployment, revision string, ready corev1.ConditionStatus, graceLeft time.Duration) *corev1.Pod {
		p := &corev1.Pod{Status: corev1.PodStatus{Phase: corev1.PodRunning, Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: ready}}}}
		p.Labels = map[string]string{"pod-template-hash": revision}
		p.OwnerReferences = []metav1.OwnerReference{{APIVersion: "apps/v1", Kind: "ReplicaSet", Name: deployment + "-" + revision, Controller: new(true)}}
		if graceLeft != 0 {
			p.DeletionTimestamp = new(metav1.NewTime(now.Add(graceLeft)))
		}
		return p
	}
	self := pod("otelkeeper", "new", "True", 0)
	for name, c := range map[string]struct {
		peer *corev1.Pod
		want bool
	}{
		"same revision":        {pod("otelkeeper", "new", "True", 0), false},
		"other revision":       {pod("otelkeeper", "old", "True", 0), true},
		"never became ready":   {pod("otelkeeper", "bad", "False", 0), false},
		"stopping":             {pod("otelkeeper", "old", "False", time.Minute), true},
		"left on a lost node":  {pod("otelkeeper", "old", "True", -time.Minute), false},
		"another installation": {pod("other", "old", "True", 0), false},
	} {
		if got := otherRevisionServes(self, c.peer, now); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
