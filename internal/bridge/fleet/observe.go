package fleet

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/pager"
	"sigs.k8s.io/yaml"

	"github.com/otelkeeper/otelkeeper/api/v1alpha1"
	"github.com/otelkeeper/otelkeeper/api/v1beta1"
	"github.com/otelkeeper/otelkeeper/internal/core/kube"
	"github.com/otelkeeper/otelkeeper/internal/core/objects"
	"github.com/otelkeeper/otelkeeper/internal/core/objects/collector"
	"github.com/otelkeeper/otelkeeper/internal/core/status"
)

// podPage bounds how many whole pods are in memory at once: one page is read while the next is fetched.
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

// Observe returns the collectors that the bridge manages or reports, by key. They come with their
// pods only if the bridge reports health, since it needs no right to list pods otherwise.
func (f *Fleet) Observe(ctx context.Context) ([]Collector, error) {
	found, err := f.list(ctx)
	if err != nil {
		return nil, err
	}
	states := make([]Collector, len(found))
	for i := range found {
		if states[i], err = f.observe(ctx, &found[i]); err != nil {
			return nil, fmt.Errorf("read collector %s: %w", keyOf(&found[i]), err)
		}
	}
	return states, nil
}

func (f *Fleet) observe(ctx context.Context, object *unstructured.Unstructured) (Collector, error) {
	col, err := typed(object)
	if err != nil {
		return Collector{}, err
	}
	state := Collector{Key: keyOf(col), Created: col.CreationTimestamp.Time, Replicas: col.Status.Scale.StatusReplicas}
	if current := status.Of(col); current.Phase == status.Stalled {
		state.Stalled = current.Message
	}
	object.SetManagedFields(nil)
	if col.Spec.Config.IsString() {
		// A server that decodes by apiVersion would fail on a string in v1beta1.
		object.SetAPIVersion(v1alpha1.GroupVersion.String())
	}
	state.Manifest, err = yaml.Marshal(object.Object)
	if err != nil || !f.reportsHealth {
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
	pages := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		return f.pods.Pods(col.Namespace).List(ctx, options)
	})
	pages.PageSize, pages.PageBufferSize = podPage, 0
	var pods []Pod
	err := pages.EachListItem(ctx, metav1.ListOptions{LabelSelector: labels.Set(selector).String()}, func(item runtime.Object) error {
		if pod := item.(*corev1.Pod); kube.Active(pod) {
			pods = append(pods, podState(pod))
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("list its pods: %w", err)
	}
	return pods, nil
}

func podState(pod *corev1.Pod) Pod {
	state := Pod{Namespace: pod.Namespace, Name: pod.Name, Phase: pod.Status.Phase}
	for _, address := range pod.Status.PodIPs {
		state.Addresses = append(state.Addresses, address.IP)
	}
	if pod.Status.StartTime != nil {
		state.Started = pod.Status.StartTime.Time
	}
	state.Ready = kube.Ready(pod)
	if !state.Ready {
		state.Problem = whyUnready(pod)
	}
	return state
}

func whyUnready(pod *corev1.Pod) string {
	// While one container has a fault, others wait for it. Naming one of those would hide the cause.
	containers := kube.ContainerStatuses(pod)
	i := slices.IndexFunc(containers, func(c corev1.ContainerStatus) bool { return kube.FaultOf(c) != kube.NoFault })
	if i < 0 {
		i = slices.IndexFunc(containers, func(c corev1.ContainerStatus) bool { return c.State.Waiting != nil })
	}
	if i >= 0 {
		return fmt.Sprintf("container %s is waiting: %s", containers[i].Name, containers[i].State.Waiting.Reason)
	}
	for _, condition := range pod.Status.Conditions {
		if condition.Status == corev1.ConditionFalse && condition.Message != "" {
			return condition.Message
		}
	}
	return "the pod is not ready"
}
