package census

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	policyv1alpha1 "github.com/otelkeeper/otelkeeper/api/policy/v1alpha1"
	"github.com/otelkeeper/otelkeeper/api/v1alpha1"
	"github.com/otelkeeper/otelkeeper/api/v1beta1"
	"github.com/otelkeeper/otelkeeper/internal/core/kube"
	"github.com/otelkeeper/otelkeeper/internal/core/podstate"
)

// Each status is written at most once in publishInterval, and so many in all.
const (
	publishInterval  = 2 * time.Second
	writesPerPublish = 40
	maxConflicts     = 20
)

// report is the part of a status that is ours. Other controllers write the rest.
type report struct {
	Pods      *v1beta1.PodsStatus `json:"pods,omitempty"`
	Conflicts []string            `json:"conflicts,omitempty"`
}

// resource is an object with a report in its status.
type resource struct {
	ref    kube.Ref
	stored report
	// retired is true for a collector that has left sidecar mode.
	retired bool
}

// resources reads from the cache without copying: nothing here changes an object.
func (h *Healer) resources(ctx context.Context) ([]resource, error) {
	var instrumentations v1alpha1.InstrumentationList
	var collectors v1beta1.OpenTelemetryCollectorList
	for _, list := range []client.ObjectList{&instrumentations, &collectors} {
		if err := h.options.Client.List(ctx, list, client.UnsafeDisableDeepCopy); err != nil {
			return nil, fmt.Errorf("list %T: %w", list, err)
		}
	}
	var all []resource
	add := func(kind string, object metav1.Object, stored report, retired bool) {
		all = append(all, resource{kube.Ref{Kind: kind, Namespace: object.GetNamespace(), Name: object.GetName()}, stored, retired})
	}
	for n := range instrumentations.Items {
		item := &instrumentations.Items[n]
		add(kube.KindInstrumentation, item, report{Pods: item.Status.Pods}, false)
	}
	for n := range collectors.Items {
		if item := &collectors.Items[n]; item.Spec.Mode == v1beta1.ModeSidecar || item.Status.Pods != nil {
			add(kube.KindCollector, item, report{Pods: item.Status.Pods}, item.Spec.Mode != v1beta1.ModeSidecar)
		}
	}
	for _, item := range h.options.Pods.Policies().All() {
		add(kube.KindPolicy, item, report{Pods: item.Status.Pods, Conflicts: item.Status.Conflicts}, false)
	}
	return all, nil
}

// publish brings the metrics and the statuses into line with the census.
func (h *Healer) publish(ctx context.Context) error {
	start := time.Now()
	if !h.unpublished || h.verdicts.byShape == nil || start.Before(h.nextPublish) {
		return nil
	}
	resources, err := h.resources(ctx)
	if err != nil {
		return err
	}
	statusOf := h.standings()
	standings := func(ref kube.Ref, v *podstate.Verdict) podstate.RestartNote { return statusOf(ref, v).Note() }
	h.metrics.setCensus(h.census, h.misplaced, standings)
	// Going on from where the last round stopped keeps busy resources from starving the others.
	slices.SortFunc(resources, func(a, b resource) int { return a.ref.Compare(b.ref) })
	first, _ := slices.BinarySearchFunc(resources, h.publishFrom, func(r resource, ref kube.Ref) int { return r.ref.Compare(ref) })
	writes := 0
	for _, r := range slices.Concat(resources[first:], resources[:first]) {
		if h.publishFrom = r.ref; writes == writesPerPublish {
			break
		}
		written, err := h.write(ctx, r, h.report(r, standings))
		if client.IgnoreNotFound(err) != nil && ctx.Err() == nil {
			h.options.Log.Info("Cannot write a status; trying again", "resource", r.ref.String(), "cause", err.Error())
		}
		if written {
			writes++
		}
	}
	// A patch is a difference from the cache, so the next round makes sure of the outcome.
	h.unpublished = writes > 0
	h.nextPublish = time.Now().Add(publishInterval - tick/2)
	return nil
}

func (h *Healer) report(r resource, standings func(kube.Ref, *podstate.Verdict) podstate.RestartNote) report {
	if r.retired {
		return report{}
	}
	tally := h.census.Of(r.ref)
	pods := tally.Status(r.stored.Pods, standings)
	pods.WebhookProblem = h.check.Problem
	conflicts := tally.Conflicts()
	return report{Pods: pods, Conflicts: conflicts[:min(len(conflicts), maxConflicts)]}
}

// write patches what differs, and says whether anything did.
func (h *Healer) write(ctx context.Context, r resource, wanted report) (bool, error) {
	var documents [2][]byte
	for n, status := range []report{r.stored, wanted} {
		var err error
		if documents[n], err = json.Marshal(map[string]report{"status": status}); err != nil {
			return false, fmt.Errorf("encode the status: %w", err)
		}
	}
	if slices.Equal(documents[0], documents[1]) {
		return false, nil
	}
	patch, err := jsonpatch.CreateMergePatch(documents[0], documents[1])
	if err != nil {
		return false, fmt.Errorf("compare the statuses: %w", err)
	}
	meta := metav1.ObjectMeta{Namespace: r.ref.Namespace, Name: r.ref.Name}
	var object client.Object
	switch r.ref.Kind {
	case kube.KindInstrumentation:
		object = &v1alpha1.Instrumentation{ObjectMeta: meta}
	case kube.KindCollector:
		object = &v1beta1.OpenTelemetryCollector{ObjectMeta: meta}
	default:
		object = &policyv1alpha1.InjectionPolicy{ObjectMeta: meta}
	}
	return true, h.options.Client.Status().Patch(ctx, object, client.RawPatch(types.MergePatchType, patch), fieldManager)
}
