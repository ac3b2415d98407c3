package census

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/internal/core/inject"
	"github.com/otelkeeper/otelkeeper/internal/core/kube"
	"github.com/otelkeeper/otelkeeper/internal/core/podstate"
	"github.com/otelkeeper/otelkeeper/internal/core/restart"
)

const (
	// heldInterval is how often a workload is looked at while nothing happens to its pods.
	heldInterval = 15 * time.Second
	// refusedInterval is how often a write that the API server refused is tried again.
	refusedInterval = time.Minute
)

// inspect reads a workload and its pods live, decides, and acts. The census only says where to
// look: nothing is ever restarted on what the inventory remembers.
func (h *Healer) inspect(ctx context.Context, ref kube.Ref) {
	t, start := h.workloads[ref], time.Now()
	if t.inspection == nil {
		t.inspection = &inspection{}
	}
	i := t.inspection
	before := i.standing
	again, err := h.inspectOnce(ctx, ref, t)
	i.touched, i.earliest = false, start.Add(min(costFactor*time.Since(start), heldInterval))
	var refusal *apierrors.StatusError
	switch {
	case errors.As(err, &refusal) && (apierrors.IsForbidden(err) || apierrors.IsInvalid(err) || apierrors.IsBadRequest(err)):
		i.standing = restart.Status{Reason: restart.ReasonRefused, Message: fmt.Sprintf("The API server refused us: %.500s", refusal.Error())}
		i.earliest = start.Add(refusedInterval)
		i.next = i.earliest
	case again, apierrors.IsConflict(err), i.record.Phase == restart.PhaseRestarting:
		i.next = i.earliest
	case i.record.Open(start):
		i.next = start.Add(heldInterval)
	default:
		// However many are held, they cost about one inspection a second between them.
		i.next = start.Add(max(heldInterval, time.Duration(len(h.workloads))*time.Second))
	}
	if err != nil {
		h.failed(ctx, ref, err)
	}
	h.unpublished = h.unpublished || i.standing != before
}

// inspectOnce returns true if the workload is worth another look at once.
func (h *Healer) inspectOnce(ctx context.Context, ref kube.Ref, t *tracked) (again bool, err error) {
	object, template, err := h.inventory.Read(ctx, ref)
	if err != nil {
		return false, err
	}
	if err := h.noteConsent(ctx, t, object); err != nil || t.consent.Reason != "" {
		return false, err
	}
	s, err := h.situation(ctx, t, object, template)
	if err != nil {
		return false, err
	}
	decision := restart.Decide(s)
	if decision.Action == restart.ActionRestart && !h.mayRestart(ctx, t, decision.Record.Change) {
		return true, nil
	}
	if err := h.act(ctx, ref, t.inspection, object, decision); err != nil {
		return false, err
	}
	s.Record = t.inspection.record
	t.inspection.halts, t.inspection.standing = s.Halts(), decision.Status
	if decision.Status == s.Gate.Status() {
		// The gate opens and shuts without an inspection, so status asks it directly.
		t.inspection.standing = restart.Status{}
	}
	if t.unlabelled && decision.Status.Reason == "" {
		h.inventory.Search(ref.Namespace)
	}
	return decision.Record != nil || len(decision.Delete) > 0, nil
}

// mayRestart is the last look before a restart: at the webhook, and at whether the inputs are still
// those that the census saw stand for long enough.
func (h *Healer) mayRestart(ctx context.Context, t *tracked, change string) bool {
	check := h.options.Check.Fresh(ctx)
	h.followCheck()
	counted := !h.inputsChanged.Load() && h.verdicts.byShape != nil
	return check.Passed && !check.Mixed && t.needy && (counted || change == t.change)
}

func (h *Healer) situation(ctx context.Context, t *tracked, object client.Object, template *corev1.PodTemplateSpec) (restart.Facts, error) {
	workload, err := restart.NewWorkload(object)
	if err != nil {
		return restart.Facts{}, err
	}
	common, _ := kube.AsWorkload(object)
	pods, err := h.podsOf(ctx, workload, common.Selector, template)
	if err != nil {
		return restart.Facts{}, err
	}
	i, now := t.inspection, time.Now()
	// The stored record counts, unless a tool that replaces whole objects has wiped or rewound it.
	if stored := restart.ParseRecord(object.GetAnnotations()[restart.AnnotationLastRestart], now); i.uid != object.GetUID() || !stored.At.Before(i.record.At) {
		i.uid, i.record = object.GetUID(), stored
	}
	if len(pods) >= workload.Replicas {
		i.shortSince = time.Time{}
	} else if i.shortSince.IsZero() {
		i.shortSince = now
	}
	return restart.Facts{
		Workload: workload, Pods: pods, Record: i.record, ShortSince: i.shortSince, Halted: h.halted(), Gate: h.gate(t), Now: now,
	}, nil
}

func (h *Healer) podsOf(ctx context.Context, workload restart.Workload, podSelector *metav1.LabelSelector, template *corev1.PodTemplateSpec) ([]restart.Pod, error) {
	selector, err := metav1.LabelSelectorAsSelector(podSelector)
	if err != nil {
		return nil, fmt.Errorf("read the selector of %s: %w", workload.Ref, err)
	}
	var pods []restart.Pod
	tried := map[string]inject.Result{}
	err = h.inventory.EachPod(ctx, workload.Ref.Namespace, selector.String(), func(pod *corev1.Pod) error {
		if kube.WorkloadOf(pod) != workload.Ref {
			return nil
		}
		verdict, err := h.judgeLive(ctx, pod, template, tried)
		pods = append(pods, restart.NewPod(pod, verdict, workload, time.Now()))
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("list the pods of %s: %w", workload.Ref, err)
	}
	return pods, nil
}

// judgeLive goes further than the census can. tried keeps the trial injections of one workload.
func (h *Healer) judgeLive(ctx context.Context, pod *corev1.Pod, template *corev1.PodTemplateSpec, tried map[string]inject.Result) (podstate.Verdict, error) {
	// As a new pod, for which the certificates that the Instrumentation names are looked up too.
	unseen := &metav1.ObjectMeta{Namespace: pod.Namespace, Labels: pod.Labels, Annotations: maps.Clone(pod.Annotations)}
	delete(unseen.Annotations, inject.AnnotationHash)
	want, err := h.want(ctx, unseen)
	if err != nil {
		return podstate.Verdict{}, err
	}
	mark := podstate.ActualOf(pod)
	verdict := podstate.Classify(mark, want, h.baselines)
	if !verdict.RestartHelps || verdict.State == podstate.StateUnwanted {
		return verdict, nil
	}
	if _, ok := tried[want.Hash]; !ok {
		facts := h.options.Pods.Gather(ctx, pod)
		if verdict.State == podstate.StateStale {
			pod = inject.Successor(pod, template.Spec, facts.Selection)
		}
		tried[want.Hash] = inject.Inject(pod, facts)
	}
	return verdict.AfterDryRun(mark, tried[want.Hash]), nil
}
