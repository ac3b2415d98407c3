package explain

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/api/v1beta1"
	"github.com/otelkeeper/otelkeeper/internal/cli/manifest"
	"github.com/otelkeeper/otelkeeper/internal/cli/preview"
	"github.com/otelkeeper/otelkeeper/internal/core/kube"
	"github.com/otelkeeper/otelkeeper/internal/core/podstate"
	"github.com/otelkeeper/otelkeeper/internal/core/restart"
)

// PodGroup counts the running pods in one state.
type PodGroup struct {
	State podstate.State `json:"state"`
	Count int            `json:"count"`
	// Example names one of them.
	Example string `json:"example"`
}

// meanings says in a few words what is wrong with pods in a state.
var meanings = map[podstate.State]string{
	podstate.StateStale:    "a new pod would get something else",
	podstate.StateMissed:   "created without passing through the webhook, or before injection was asked for",
	podstate.StateSkipped:  "injection was left out",
	podstate.StateUnwanted: "injected, but no longer asking for it",
}

// addPods judges the running pods as the operator does, and adds what its status says of them.
func (w *Workload) addPods(ctx context.Context, o *preview.Operator, workload preview.Workload, injection preview.Injection) error {
	pods, err := runningPods(ctx, o.Reader, workload, injection.Before)
	if err != nil || !o.Watches(w.Namespace) {
		return err
	}
	gatherer, err := o.Pods(ctx)
	if err != nil {
		return err
	}
	baselines, reported, err := statusOfSources(ctx, o.Reader, podstate.DesiredOf(injection.Selection))
	if err != nil {
		return err
	}
	for _, pod := range pods {
		// Without the right to read a source, the explanation of a new pod has said so already.
		selection, err := gatherer.Select(ctx, &pod)
		if preview.Unreadable(err) {
			continue
		} else if err != nil {
			return err
		}
		verdict := podstate.Classify(podstate.ActualOf(&pod), podstate.DesiredOf(selection), baselines)
		if i := slices.IndexFunc(w.Pods, func(g PodGroup) bool { return g.State == verdict.State }); i >= 0 {
			w.Pods[i].Count++
		} else if verdict.State != "" {
			w.Pods = append(w.Pods, PodGroup{State: verdict.State, Count: 1, Example: pod.Name})
			w.addPodProblem(&pod, verdict, reported)
		}
	}
	for _, status := range reported {
		if status.WebhookProblem != "" && !slices.Contains(w.Problems, status.WebhookProblem) {
			w.Problems = append(w.Problems, status.WebhookProblem)
		}
	}
	return nil
}

func (w *Workload) addPodProblem(pod *corev1.Pod, verdict podstate.Verdict, reported []*v1beta1.PodsStatus) {
	if verdict.State == podstate.StateCurrent || verdict.Obstacle != "" && slices.Contains(w.Problems, verdict.Obstacle) {
		return
	}
	advice := cmp.Or(restart.StatusOfVerdict(verdict).Message, "Restart it to bring it up to date.")
	owner := kube.WorkloadOf(pod)
	for _, status := range reported {
		for _, affected := range status.Workloads {
			if (kube.Ref{Kind: affected.Kind, Namespace: affected.Namespace, Name: affected.Name}) == owner && affected.State == string(verdict.State) {
				advice = cmp.Or(affected.Message, advice)
			}
		}
	}
	w.Problems = append(w.Problems, fmt.Sprintf("Pod %s is %s: %s. %s", pod.Name, verdict.State, meanings[verdict.State], advice))
}

func runningPods(ctx context.Context, reader client.Reader, workload preview.Workload, template *corev1.Pod) ([]corev1.Pod, error) {
	if workload.IsPod() {
		return []corev1.Pod{*template}, nil
	}
	// A CronJob has no selector, and a ReplicationController a flat one.
	written, _, _ := unstructured.NestedMap(workload.Object.Object, "spec", "selector")
	var selector metav1.LabelSelector
	if manifest.Decode(written, &selector) != nil || len(selector.MatchLabels)+len(selector.MatchExpressions) == 0 {
		selector = metav1.LabelSelector{MatchLabels: template.Labels}
	}
	matching, err := metav1.LabelSelectorAsSelector(&selector)
	if err != nil {
		return nil, fmt.Errorf("read the workload's selector: %w", err)
	}
	var list corev1.PodList
	if err := reader.List(ctx, &list, client.InNamespace(template.Namespace), client.MatchingLabelsSelector{Selector: matching}); err != nil {
		return nil, fmt.Errorf("list the workload's pods: %w", err)
	}
	return slices.DeleteFunc(list.Items, func(pod corev1.Pod) bool {
		finished := pod.DeletionTimestamp != nil || pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
		return finished || !belongsTo(&pod, workload.Object)
	}), nil
}

// belongsTo tells a workload's pods from others that its labels match. What lies between a
// workload and its pods is named after it.
func belongsTo(pod *corev1.Pod, workload *unstructured.Unstructured) bool {
	owner := metav1.GetControllerOfNoCopy(pod)
	if owner == nil {
		return false
	}
	i := strings.LastIndexByte(owner.Name, '-')
	return owner.UID == workload.GetUID() || owner.Kind != workload.GetKind() && i > 0 && owner.Name[:i] == workload.GetName()
}

func statusOfSources(ctx context.Context, reader client.Reader, want podstate.Desired) (podstate.Baselines, []*v1beta1.PodsStatus, error) {
	baselines := podstate.Baselines{}
	var reported []*v1beta1.PodsStatus
	for _, ref := range want.Sources() {
		source := &unstructured.Unstructured{}
		if source.SetGroupVersionKind(preview.InstrumentationKind); ref.Kind == preview.CollectorKind.Kind {
			source.SetGroupVersionKind(preview.CollectorKind)
		}
		var status commonStatus
		if err := reader.Get(ctx, client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}, source); err != nil && !preview.Unreadable(err) {
			return nil, nil, fmt.Errorf("get %s: %w", ref, err)
		}
		if manifest.Decode(source.Object["status"], &status) == nil && status.Pods != nil {
			baselines[ref], reported = status.Pods.UpstreamRevisions, append(reported, status.Pods)
		}
	}
	return baselines, reported, nil
}
