package census

import (
	"context"
	"fmt"
	"slices"
	"time"
	"unique"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	policyv1alpha1 "github.com/otelkeeper/otelkeeper/api/policy/v1alpha1"
	"github.com/otelkeeper/otelkeeper/internal/core/kube"
	"github.com/otelkeeper/otelkeeper/internal/core/podstate"
	"github.com/otelkeeper/otelkeeper/internal/operator/census/inventory"
)

// verdictLife bounds how long an input that sends no event, such as the cluster's version, goes unnoticed.
const verdictLife = 5 * time.Minute

// origin is what the pods that were injected alike have in common. A pod does not record its
// resources, so they are remembered by this for when it stops naming them.
type origin struct{ namespace, hash string }

// verdicts remembers the verdict on each shape until an input changes.
type verdicts struct {
	byShape map[unique.Handle[inventory.Shape]]*judgement
	expires time.Time
}

type judgement struct {
	podstate.Verdict
	origin origin
}

// count takes a new census if anything changed, and notes which workloads need a restart.
func (h *Healer) count(ctx context.Context) error {
	start := time.Now()
	if policies := h.options.Pods.Policies(); policies != h.policies {
		if !slices.EqualFunc(policies.All(), h.policies.All(), func(a, b *policyv1alpha1.InjectionPolicy) bool {
			return a.UID == b.UID && a.Generation == b.Generation
		}) {
			h.NamespaceChanged(metav1.NamespaceAll)
		}
		h.policies = policies
	}
	if h.inputsChanged.Swap(false) || start.After(h.verdicts.expires) {
		h.verdicts, h.recount = verdicts{expires: start.Add(verdictLife)}, true
	}
	if !h.recount || start.Before(h.nextCount) {
		return nil
	}
	resources, err := h.resources(ctx)
	if err != nil {
		return err
	}
	listed := h.recall(resources)
	h.census = podstate.NewCensus()
	h.track(h.countPods(ctx, listed), start)
	h.countMisplaced(ctx)
	h.recount, h.unpublished = false, true
	h.nextCount = start.Add(min(costFactor*time.Since(start), 10*time.Second))
	return nil
}

// recall reads back what only the statuses remember across a change of leader: the baselines, and
// under which resources each workload was listed.
func (h *Healer) recall(resources []resource) map[kube.Ref][]kube.Ref {
	h.baselines = podstate.UpstreamRevisions{}
	listed := map[kube.Ref][]kube.Ref{}
	for _, r := range resources {
		if r.stored.Pods == nil {
			continue
		}
		h.baselines[r.ref] = r.stored.Pods.UpstreamRevisions
		for _, w := range r.stored.Pods.Workloads {
			if ref := (kube.Ref{Kind: w.Kind, Namespace: w.Namespace, Name: w.Name}); !slices.Contains(listed[ref], r.ref) {
				listed[ref] = append(listed[ref], r.ref)
			}
		}
	}
	return listed
}

// countPods returns what each workload that a restart would help is in need of.
func (h *Healer) countPods(ctx context.Context, listed map[kube.Ref][]kube.Ref) map[kube.Ref]need {
	shapes := h.inventory.Shapes()
	judged := make(map[unique.Handle[inventory.Shape]]*judgement, len(shapes))
	alike, needs, origins := map[string]*judgement{}, map[kube.Ref]need{}, map[origin][]kube.Ref{}
	for handle, n := range shapes {
		workload, j := handle.Value().Workload, h.verdicts.byShape[handle]
		if j == nil || j.Desired.LacksTLSObject() {
			if j = h.judge(ctx, handle.Value(), alike); j == nil {
				continue
			}
		}
		judged[handle] = j
		var formerly []kube.Ref
		if j.origin.hash != "" {
			if origins[j.origin] == nil {
				origins[j.origin] = firstNotEmpty(j.Desired.Resources(), h.origins[j.origin], listed[workload])
			}
			formerly = origins[j.origin]
		}
		h.census.Add(workload, &j.Verdict, n, formerly)
		if j.RestartHelps && workload.Restartable() {
			before := needs[workload]
			needs[workload] = need{
				change:     max(before.change, j.Desired.Hash),
				unlabelled: before.unlabelled || j.Upstream || j.State == podstate.StateMissed,
			}
		}
	}
	h.verdicts.byShape, h.origins = judged, origins
	return needs
}

func firstNotEmpty(lists ...[]kube.Ref) []kube.Ref {
	if n := slices.IndexFunc(lists, func(list []kube.Ref) bool { return len(list) > 0 }); n >= 0 {
		return lists[n]
	}
	return nil
}

// judge returns nil if the answer is not known yet. Equal judgements are stored once, through alike.
func (h *Healer) judge(ctx context.Context, shape inventory.Shape, alike map[string]*judgement) *judgement {
	meta := shape.Meta()
	want, err := h.want(ctx, meta)
	if err != nil {
		h.options.Log.V(1).Info("Passing over some pods for now", "cause", err.Error())
		return nil
	}
	mark := shape.Mark()
	j := &judgement{Verdict: podstate.Classify(mark, want, h.baselines), origin: origin{meta.Namespace, mark.Hash}}
	key := fmt.Sprintf("%#v %s", *j, j.ObstacleText())
	if alike[key] == nil {
		alike[key] = j
	}
	return alike[key]
}

// countMisplaced lists each such workload under the resources that it would get, and tells its owner.
func (h *Healer) countMisplaced(ctx context.Context) {
	warned := map[kube.Ref]string{}
	h.misplaced = 0
	for ref, workload := range h.inventory.Workloads().Annotated {
		if len(workload.Misplaced) == 0 {
			continue
		}
		h.misplaced++
		advice := podstate.MisplacedAdvice(workload.Misplaced, workload.TemplatePath)
		if warned[ref] = string(workload.UID) + advice; h.warned[ref] != warned[ref] {
			h.options.Recorder.Eventf(inventory.Reference(ref, workload.UID), nil, corev1.EventTypeWarning, "InjectAnnotationMisplaced", "Check", "%.1000s", advice)
		}
		if want, err := h.want(ctx, &metav1.ObjectMeta{Namespace: ref.Namespace, Annotations: workload.Misplaced}); err == nil {
			h.census.AddMisplaced(ref, want, advice)
		}
	}
	h.warned = warned
}
