package explain

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/api/v1beta1"
	"github.com/otelkeeper/otelkeeper/internal/core/inject"
	"github.com/otelkeeper/otelkeeper/internal/core/kube"
	"github.com/otelkeeper/otelkeeper/internal/core/podstate"
	"github.com/otelkeeper/otelkeeper/internal/core/status"
)

// Overview is what the operator reports on a namespace or a cluster.
type Overview struct {
	// Resources come with those that need attention first.
	Resources []Resource `json:"resources"`
	// Workloads have pods that are not current. OmittedWorkloads counts those that no status lists.
	Workloads        []v1beta1.AffectedWorkload `json:"workloads"`
	OmittedWorkloads int32                      `json:"omittedWorkloads,omitempty"`
	WebhookProblem   string                     `json:"webhookProblem,omitempty"`
}

// Resource is the state of one of our resources.
type Resource struct {
	kube.Ref

	Ready  bool   `json:"ready"`
	Reason string `json:"reason"`
	// Pods sums up its own pods, or those that ask for it.
	Pods     string   `json:"pods,omitempty"`
	Message  string   `json:"message,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// Fine reports whether nothing needs attention.
func (v *Overview) Fine() bool {
	allReady := !slices.ContainsFunc(v.Resources, func(r Resource) bool { return !r.Ready })
	return allReady && len(v.Workloads) == 0 && v.WebhookProblem == ""
}

// OfCluster reads the status of our resources in a namespace, or with none in all of them.
func OfCluster(ctx context.Context, reader client.Reader, namespace string) (*Overview, error) {
	v := &Overview{Resources: []Resource{}, Workloads: []v1beta1.AffectedWorkload{}}
	workloads := affectedWorkloads{}
	for _, kind := range kube.OurKinds() {
		list, err := listKind(ctx, reader, kind, namespace)
		if err != nil {
			return nil, err
		}
		err = meta.EachListItem(list, func(item runtime.Object) error {
			resource := item.(kube.Object)
			if namespace == "" || resource.GetNamespace() == namespace {
				v.Resources = append(v.Resources, resourceOf(kind, resource))
			}
			// A workload of this namespace may use a resource of another.
			if pods := podstate.StoredStatus(resource); pods != nil {
				v.addAffected(pods, namespace, workloads)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	if err := addSkipped(ctx, reader, namespace, workloads); err != nil {
		return nil, err
	}
	for _, key := range slices.SortedFunc(maps.Keys(workloads), workloadState.compare) {
		v.Workloads = append(v.Workloads, workloads[key])
	}
	slices.SortStableFunc(v.Resources, func(a, b Resource) int { return cmp.Compare(a.urgency(), b.urgency()) })
	return v, nil
}

// listKind lists all namespaces if it may. The list is empty for a kind that the overview can do without.
func listKind(ctx context.Context, reader client.Reader, kind kube.Kind, namespace string) (kube.List, error) {
	list := kind.NewList()
	err := reader.List(ctx, list)
	if apierrors.IsForbidden(err) && namespace != "" {
		err = reader.List(ctx, list, client.InNamespace(namespace))
	}
	// Someone who runs applications may have no right to the other kinds.
	mustBeReadable := kind.Kind == kube.KindCollector || kind.Kind == kube.KindInstrumentation
	switch {
	case meta.IsNoMatchError(err) && kind.Kind == kube.KindCollector:
		return nil, fmt.Errorf("the cluster has no %s CRD: install otelkeeper, or run 'otelkeeper doctor'", kind.Kind)
	case err == nil, meta.IsNoMatchError(err), apierrors.IsForbidden(err) && !mustBeReadable:
		return list, nil
	case apierrors.IsForbidden(err) && namespace == "":
		return nil, fmt.Errorf("%w; name a namespace with -n", err)
	default:
		return nil, fmt.Errorf("list %ss: %w", kind.Kind, err)
	}
}

func resourceOf(kind kube.Kind, resource kube.Object) Resource {
	state := status.Of(resource)
	r := Resource{
		Ref:      kube.Ref{Kind: kind.Kind, Namespace: resource.GetNamespace(), Name: resource.GetName()},
		Ready:    !state.NeedsAttention(),
		Reason:   state.Reason,
		Message:  state.Message,
		Warnings: kube.StatusOf(resource).Warnings,
	}
	if collector, ok := resource.(*v1beta1.OpenTelemetryCollector); ok {
		r.Pods = collector.Status.Scale.StatusReplicas
	}
	if pods := podstate.StoredStatus(resource); pods != nil {
		r.Pods = pods.Summary
	}
	return r
}

func (r Resource) urgency() int {
	switch {
	case !r.Ready:
		return 0
	case len(r.Warnings) > 0:
		return 1
	default:
		return 2
	}
}

// workloadState stands for the pods of a workload that are in one state.
type workloadState struct {
	kube.Ref

	state podstate.State
}

func stateOf(w v1beta1.AffectedWorkload) workloadState {
	return workloadState{kube.Ref{Kind: w.Kind, Namespace: w.Namespace, Name: w.Name}, podstate.State(w.State)}
}

func (a workloadState) compare(b workloadState) int {
	return cmp.Or(a.Compare(b.Ref), cmp.Compare(a.state, b.state))
}

// affectedWorkloads holds each entry once, however many resources list it.
type affectedWorkloads map[workloadState]v1beta1.AffectedWorkload

func (v *Overview) addAffected(pods *v1beta1.PodsStatus, namespace string, workloads affectedWorkloads) {
	v.WebhookProblem = cmp.Or(v.WebhookProblem, pods.WebhookProblem)
	v.OmittedWorkloads += pods.OmittedWorkloads
	for _, w := range pods.Workloads {
		key := stateOf(w)
		inScope := namespace == "" || w.Namespace == namespace
		// What a policy only reports on is as its author wants it.
		if inScope && key.state != podstate.StateMatched {
			workloads[key] = w
		}
	}
}

// addSkipped adds the workloads that no status lists, because the resource they ask for is missing.
func addSkipped(ctx context.Context, reader client.Reader, namespace string, workloads affectedWorkloads) error {
	pods := kube.MetadataList(corev1.SchemeGroupVersion.WithKind(kube.KindPod))
	if err := reader.List(ctx, pods, client.InNamespace(namespace),
		client.MatchingLabels{inject.LabelInjection: string(inject.StateSkipped)},
		client.MatchingFieldsSelector{Selector: fields.ParseSelectorOrDie(kube.UnfinishedPods)},
	); err != nil {
		return fmt.Errorf("list the pods whose injection was skipped: %w", err)
	}
	listed := maps.Clone(workloads)
	for _, pod := range pods.Items {
		key := workloadState{kube.WorkloadOf(&pod), podstate.StateSkipped}
		if _, known := listed[key]; known || pod.DeletionTimestamp != nil {
			continue
		}
		w := v1beta1.AffectedWorkload{
			Kind: key.Kind, Namespace: key.Namespace, Name: key.Name, State: string(key.state), Pods: workloads[key].Pods + 1,
		}
		if problems := inject.ParseProblems(pod.Annotations[inject.AnnotationReason]); len(problems) > 0 {
			first := problems[0]
			w.Reason, w.Message = string(first.Reason), fmt.Sprintf("%s: %s", first.Language, first.Message)
		}
		workloads[key] = w
	}
	return nil
}
