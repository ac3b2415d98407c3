package explain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/api/v1beta1"
	"github.com/otelkeeper/otelkeeper/internal/cli/manifest"
	"github.com/otelkeeper/otelkeeper/internal/cli/preview"
	"github.com/otelkeeper/otelkeeper/internal/core/inject"
	"github.com/otelkeeper/otelkeeper/internal/core/kube"
	"github.com/otelkeeper/otelkeeper/internal/core/podstate"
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

// commonStatus has the parts of every kind's status that are shown.
type commonStatus struct {
	v1beta1.Status

	Scale v1beta1.ScaleStatus `json:"scale"`
	Pods  *v1beta1.PodsStatus `json:"pods"`
}

// Fine reports whether nothing needs attention.
func (v *Overview) Fine() bool {
	return len(v.Workloads) == 0 && v.WebhookProblem == "" && !slices.ContainsFunc(v.Resources, func(r Resource) bool { return !r.Ready })
}

// OfCluster reads the status of our resources in a namespace, or with none in all of them.
func OfCluster(ctx context.Context, reader client.Reader, namespace string) (*Overview, error) {
	v := &Overview{Resources: []Resource{}, Workloads: []v1beta1.AffectedWorkload{}}
	workloads := map[workloadState]v1beta1.AffectedWorkload{}
	for _, kind := range []schema.GroupVersionKind{
		preview.CollectorKind, preview.AllocatorKind, preview.BridgeKind, preview.InstrumentationKind, preview.PolicyKind,
	} {
		objects, err := listKind(ctx, reader, kind, namespace)
		if err != nil {
			return nil, err
		}
		for _, object := range objects {
			var status commonStatus
			if err := manifest.Decode(object.Object["status"], &status); err != nil {
				return nil, fmt.Errorf("read the status of %s %s: %w", kind.Kind, object.GetName(), err)
			}
			// A workload may use a resource of another namespace.
			if namespace == "" || object.GetNamespace() == namespace {
				v.Resources = append(v.Resources, resourceOf(&object, status))
			}
			v.addAffected(status.Pods, namespace, workloads)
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

// listKind lists all namespaces if it may. A policy is left out if it cannot be read.
func listKind(ctx context.Context, reader client.Reader, kind schema.GroupVersionKind, namespace string) ([]unstructured.Unstructured, error) {
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
	err := reader.List(ctx, list)
	if apierrors.IsForbidden(err) && namespace != "" {
		err = reader.List(ctx, list, client.InNamespace(namespace))
	}
	switch optional := kind != preview.CollectorKind; {
	case err == nil, optional && (meta.IsNoMatchError(err) || apierrors.IsForbidden(err) && kind != preview.InstrumentationKind):
		return list.Items, nil
	case meta.IsNoMatchError(err):
		return nil, errors.New("the cluster has no OpenTelemetryCollector CRD: install otelkeeper, or run 'otelkeeper doctor'")
	case apierrors.IsForbidden(err) && namespace == "":
		return nil, fmt.Errorf("%w; name a namespace with -n", err)
	default:
		return nil, fmt.Errorf("list %ss: %w", kind.Kind, err)
	}
}

func resourceOf(object *unstructured.Unstructured, status commonStatus) Resource {
	r := Resource{
		Ref:  kube.Ref{Kind: object.GetKind(), Namespace: object.GetNamespace(), Name: object.GetName()},
		Pods: status.Scale.StatusReplicas, Warnings: status.Warnings,
	}
	if status.Pods != nil {
		r.Pods = status.Pods.Summary
	}
	state, _, _ := unstructured.NestedString(object.Object, "spec", "managementState")
	switch ready := meta.FindStatusCondition(status.Conditions, v1beta1.ConditionReady); {
	case state == "unmanaged":
		r.Ready, r.Reason = true, "Unmanaged"
	case ready == nil || status.ObservedGeneration != object.GetGeneration():
		r.Reason, r.Message = "NotObserved", "The operator has not seen this spec yet: if that lasts, run 'otelkeeper doctor'."
	default:
		r.Ready, r.Reason, r.Message = ready.Status == metav1.ConditionTrue, ready.Reason, ready.Message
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

type workloadState struct {
	kube.Ref

	state string
}

func (a workloadState) compare(b workloadState) int {
	return cmp.Or(a.Compare(b.Ref), cmp.Compare(a.state, b.state))
}

func (v *Overview) addAffected(pods *v1beta1.PodsStatus, namespace string, workloads map[workloadState]v1beta1.AffectedWorkload) {
	if pods == nil {
		return
	}
	v.WebhookProblem = cmp.Or(v.WebhookProblem, pods.WebhookProblem)
	v.OmittedWorkloads += pods.OmittedWorkloads
	for _, w := range pods.Workloads {
		// What a policy only reports on is as its author wants it.
		if (namespace == "" || w.Namespace == namespace) && w.State != string(podstate.StateMatched) {
			workloads[workloadState{kube.Ref{Kind: w.Kind, Namespace: w.Namespace, Name: w.Name}, w.State}] = w
		}
	}
}

// addSkipped adds the workloads that no status lists, because the resource they ask for is missing.
func addSkipped(ctx context.Context, reader client.Reader, namespace string, workloads map[workloadState]v1beta1.AffectedWorkload) error {
	pods := &metav1.PartialObjectMetadataList{}
	pods.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("PodList"))
	if err := reader.List(ctx, pods, client.InNamespace(namespace),
		client.MatchingLabels{inject.LabelInjection: string(inject.StateSkipped)},
		client.MatchingFieldsSelector{Selector: fields.ParseSelectorOrDie("status.phase!=Succeeded,status.phase!=Failed")},
	); err != nil {
		return fmt.Errorf("list the pods whose injection was skipped: %w", err)
	}
	listed := maps.Clone(workloads)
	for _, pod := range pods.Items {
		key := workloadState{kube.WorkloadOf(&pod), string(podstate.StateSkipped)}
		if _, known := listed[key]; known || pod.DeletionTimestamp != nil {
			continue
		}
		line, _, _ := strings.Cut(pod.Annotations[inject.AnnotationReason], "\n")
		reason, message, _ := strings.Cut(line, ": ")
		workloads[key] = v1beta1.AffectedWorkload{
			Kind: key.Kind, Namespace: key.Namespace, Name: key.Name, State: key.state, Pods: workloads[key].Pods + 1, Reason: reason, Message: message,
		}
	}
	return nil
}
