package selfcheck

import (
	"context"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/internal/core/kube"
)

const nameLabel = "app.kubernetes.io/name"

// rollingOut reports whether a pod of another revision of the operator may be serving. One probe
// cannot tell, because the API server keeps its connection to one replica.
func (c *Checker) rollingOut(ctx context.Context) bool {
	if c.options.PodName == "" {
		return false
	}
	var self corev1.Pod
	if err := c.options.Client.Get(ctx, client.ObjectKey{Namespace: c.options.Namespace, Name: c.options.PodName}, &self); err != nil {
		return client.IgnoreNotFound(err) != nil
	}
	var peers corev1.PodList
	sameName := client.MatchingLabels{nameLabel: self.Labels[nameLabel]}
	if err := c.options.Client.List(ctx, &peers, client.InNamespace(self.Namespace), sameName); err != nil {
		return true
	}
	return slices.ContainsFunc(peers.Items, func(peer corev1.Pod) bool { return otherRevisionServes(&self, &peer, time.Now()) })
}

// otherRevisionServes counts a pod that is stopping until its grace period ends, since it answers
// on open connections; but no longer, since on a lost node it stays for ever.
func otherRevisionServes(self, peer *corev1.Pod, now time.Time) bool {
	const revision = appsv1.DefaultDeploymentUniqueLabelKey
	otherRevision := kube.WorkloadOf(peer) == kube.WorkloadOf(self) && peer.Labels[revision] != self.Labels[revision]
	if !otherRevision || peer.Status.Phase != corev1.PodRunning {
		return false
	}
	if peer.DeletionTimestamp != nil {
		return now.Before(peer.DeletionTimestamp.Time)
	}
	return kube.Ready(peer)
}
