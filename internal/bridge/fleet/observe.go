package fleet

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/yaml"

	"github.com/otelkeeper/otelkeeper/api/v1alpha1"
	"github.com/otelkeeper/otelkeeper/api/v1beta1"
	"github.com/otelkeeper/otelkeeper/internal/core/objects"
	"github.com/otelkeeper/otelkeeper/internal/core/objects/collector"
)

// podPage bounds how many whole pods are in memory at once.
const podPage = 200

// Collector is the state of one collector.
type Collector struct {
	// Key is <namespace>/<name>.
	Key string
	// Manifest is the whole resource in YAML.
	Manifest []byte
	Created  time.Time
	// Replicas is ready pods over all pods, as the operator last counted them.
	Replicas string
	// Stalled is the operator's reason why the current spec cannot run, if it has one.
	Stalled string
	// Pods leaves out those that have ended or are stopping.
	Pods []Pod
}

// Pod is the state of one of a collector's pods.
type Pod struct {
	Namespace, Name string
	Addresses       []string
	Phase           corev1.PodPhase
	Started         time.Time
	Ready           bool
	// Problem says why the pod is not ready.
	Problem string
}

// Observe returns the collectors that the bridge manages or reports, by key, with their pods if
// withPods is true.
func (f *Fleet) Observe(ctx context.Context, withPods bool) ([]Collector, error) {
	found, err := f.list(ctx)
	if err != nil {
		return nil, err
	}
	states := make([]Collector, len(found))
	for i := range found {
		if states[i], err = f.observe(ctx, &found[i], withPods); err != nil {
			return nil, fmt.Errorf("read collector %s: %w", keyOf(&found[i]), err)
		}
	}
	return states, nil
}

func (f *Fleet) observe(ctx context.Context, object *unstructured.Unstructured, withPods bool) (Collector, error) {
	col, err := typed(object)
	if err != nil {
		return Collector{}, err
	}
	state := Collector{Key: keyOf(col), Created: col.CreationTimestamp.Time, Replicas: col.Status.Scale.StatusReplicas}
	stalled := meta.FindStatusCondition(col.Status.Conditions, v1beta1.ConditionStalled)
	if stalled != nil && stalled.Status == metav1.ConditionTrue && col.Status.ObservedGeneration == col.Generation {
		state.Stalled = stalled.Message
	}
	object.SetManagedFields(nil)
	if col.Spec.Config.IsString() {
		// A server that decodes by apiVersion would fail on a string in v1beta1.
		object.SetAPIVersion(v1alpha1.GroupVersion.String())
	}
	if state.Manifest, err = yaml.Marshal(object.Object); err != nil || !withPods {
		return state, err
	}
	state.Pods, err = f.podsOf(ctx, col)
	return state, err
}

func (f *Fleet) podsOf(ctx context.Context, col *v1beta1.OpenTelemetryCollector) ([]Pod, error) {
	selector := collector.SelectorLabels(col)
	if col.Spec.Mode == v1beta1.ModeSidecar {
		selector = map[string]string{collector.SidecarLabel: objects.Instance(col)}
	}
	var pods []Pod
	options := metav1.ListOptions{LabelSelector: labels.Set(selector).String(), Limit: podPage}
	for {
		page, err := f.pods.Pods(col.Namespace).List(ctx, options)
		if err != nil {
			return nil, fmt.Errorf("list its pods: %w", err)
		}
		for i := range page.Items {
			if pod := &page.Items[i]; pod.DeletionTimestamp == nil && pod.Status.Phase != corev1.PodSucceeded && pod.Status.Phase != corev1.PodFailed {
				pods = append(pods, podState(pod))
			}
		}
		if options.Continue = page.Continue; options.Continue == "" {
			return pods, nil
		}
	}
}

func podState(pod *corev1.Pod) Pod {
	state := Pod{Namespace: pod.Namespace, Name: pod.Name, Phase: pod.Status.Phase}
	for _, address := range pod.Status.PodIPs {
		state.Addresses = append(state.Addresses, address.IP)
	}
	if pod.Status.StartTime != nil {
		state.Started = pod.Status.StartTime.Time
	}
	state.Ready = slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
	if !state.Ready {
		state.Problem = whyUnready(pod)
	}
	return state
}

func whyUnready(pod *corev1.Pod) string {
	for _, container := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if waiting := container.State.Waiting; waiting != nil {
			return fmt.Sprintf("container %s is waiting: %s", container.Name, waiting.Reason)
		}
	}
	for _, condition := range pod.Status.Conditions {
		if condition.Status == corev1.ConditionFalse && condition.Message != "" {
			return condition.Message
		}
	}
	return "the pod is not ready"
}
