package census

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/internal/core/kube"
	"github.com/otelkeeper/otelkeeper/internal/core/podstate"
	"github.com/otelkeeper/otelkeeper/internal/core/restart"
	"github.com/otelkeeper/otelkeeper/internal/operator/census/inventory"
)

// What one pass may read, which bounds the load of thousands of stale workloads.
const (
	firstConsentReads    = 50
	repeatedConsentReads = 3
	inspectionsPerPass   = 10

	consentInterval = 10 * time.Second
	// rememberFor is how long a restart stays in memory, in case a tool wipes its record.
	rememberFor = 24 * time.Hour
)

// need is what the census says of a workload that a restart would help.
type need struct {
	change string
	// unlabelled is true if it has pods whose end no watch will show.
	unlabelled bool
}

// tracked is a workload that a restart would help, or that we have restarted.
type tracked struct {
	need
	needy     bool
	changedAt time.Time
	// consent was read at consentAt, which is zero until then.
	consent   restart.Status
	consentAt time.Time
	// inspection is nil until its pods have been read, as it stays for all that have not opted in.
	inspection *inspection
}

// inspection is what the last live look at a workload left.
type inspection struct {
	uid        types.UID
	record     restart.Record
	standing   restart.Status
	halts      []string
	shortSince time.Time
	// The next look is due at next, or from earliest on if a pod has been touched.
	earliest, next time.Time
	touched        bool
}

// open reports whether a restart of ours needs looking after.
func (t *tracked) open(now time.Time) bool {
	return t.inspection != nil && t.consent.Reason == "" && t.inspection.record.Open(now)
}

func (t *tracked) due(now time.Time) bool {
	i := t.inspection
	return i == nil || !now.Before(i.next) || i.touched && !now.Before(i.earliest)
}

// track brings the tracked workloads into line with the census.
func (h *Healer) track(needs map[kube.Ref]need, now time.Time) {
	for ref, record := range h.inventory.Workloads().Open {
		if t := h.workload(ref); t.inspection == nil && record.Open(now) {
			t.inspection = &inspection{record: record, halts: restart.Facts{Record: record}.Halts()}
		}
	}
	for ref := range needs {
		h.workload(ref)
	}
	for ref, t := range h.workloads {
		need, needy := needs[ref]
		if needy != t.needy || need.change != t.change {
			t.changedAt = now
			if i := t.inspection; i != nil {
				i.touched = true
				if !t.open(now) {
					i.standing, i.next = restart.Status{}, now
				}
			}
		}
		t.need, t.needy = need, needy
		if !needy && (t.inspection == nil || !t.inspection.record.Open(now) && now.Sub(t.inspection.record.At) > rememberFor) {
			delete(h.workloads, ref)
		}
	}
}

func (h *Healer) workload(ref kube.Ref) *tracked {
	if h.workloads[ref] == nil {
		h.workloads[ref] = &tracked{}
	}
	return h.workloads[ref]
}

// heal looks after the restarts that are under way, and then begins as many as may.
func (h *Healer) heal(ctx context.Context, touched map[kube.Ref]bool) {
	for ref := range touched {
		t := h.workloads[ref]
		if t != nil && t.inspection != nil {
			t.inspection.touched = true
		}
		if t != nil && t.unlabelled {
			h.inventory.Search(ref.Namespace)
		}
	}
	h.readConsents(ctx)
	now := time.Now()
	for _, ref := range h.choose(func(t *tracked) bool { return t.open(now) && t.due(now) }, func(t *tracked) time.Time { return t.inspection.next }) {
		h.inspect(ctx, ref)
	}
	h.wakeHalted(now)
	waiting := h.choose(func(t *tracked) bool {
		return t.needy && !t.consentAt.IsZero() && t.consent.Reason == "" && t.due(now) && now.Sub(t.changedAt) >= restart.SettleTime
	}, func(t *tracked) time.Time {
		if t.inspection == nil {
			return t.changedAt
		}
		return t.inspection.next
	})
	for _, ref := range waiting[:min(len(waiting), inspectionsPerPass)] {
		if h.gate(h.workloads[ref]).Status().Reason != "" {
			return
		}
		h.inspect(ctx, ref)
	}
}

// wakeHalted has the halted workloads looked at again when a halt comes or goes.
func (h *Healer) wakeHalted(now time.Time) {
	halts := h.halted()
	if maps.Equal(halts, h.halts) {
		return
	}
	h.halts = halts
	for _, t := range h.workloads {
		if t.inspection != nil && t.inspection.standing.Reason == restart.ReasonHalted {
			t.inspection.next = now
		}
	}
}

// choose returns the matching workloads, those that have waited longest first.
func (h *Healer) choose(matches func(*tracked) bool, since func(*tracked) time.Time) []kube.Ref {
	var refs []kube.Ref
	for ref, t := range h.workloads {
		if matches(t) {
			refs = append(refs, ref)
		}
	}
	slices.SortFunc(refs, func(a, b kube.Ref) int {
		if order := since(h.workloads[a]).Compare(since(h.workloads[b])); order != 0 {
			return order
		}
		return a.Compare(b)
	})
	return refs
}

func (h *Healer) gate(t *tracked) restart.Gate {
	return restart.Gate{
		WebhookFailing: !h.check.Passed, OperatorRollout: h.check.Mixed,
		Full: h.restarting() >= h.options.Settings.Concurrency, Settling: time.Since(t.changedAt) < restart.SettleTime,
	}
}

func (h *Healer) restarting() int {
	n := 0
	for _, t := range h.workloads {
		if t.inspection != nil && t.consent.Reason == "" && t.inspection.record.Phase == restart.PhaseRestarting {
			n++
		}
	}
	return n
}

func (h *Healer) halted() map[string]kube.Ref {
	halted := map[string]kube.Ref{}
	for ref, t := range h.workloads {
		if t.inspection == nil || t.consent.Reason != "" {
			continue
		}
		for _, input := range t.inspection.halts {
			if other, ok := halted[input]; !ok || ref.Compare(other) < 0 {
				halted[input] = ref
			}
		}
	}
	return halted
}

// readConsents reads the metadata of workloads that are new to us, and in turn of a few that said no.
func (h *Healer) readConsents(ctx context.Context) {
	now, readAt := time.Now(), func(t *tracked) time.Time { return t.consentAt }
	first := h.choose(func(t *tracked) bool { return t.needy && t.consentAt.IsZero() }, readAt)
	again := h.choose(func(t *tracked) bool {
		return t.consent.Reason != "" && now.Sub(t.consentAt) >= consentInterval && (t.needy || t.inspection != nil && t.inspection.record.Open(now))
	}, readAt)
	for _, ref := range slices.Concat(first[:min(len(first), firstConsentReads)], again[:min(len(again), repeatedConsentReads)]) {
		meta, err := h.options.Metadata.Resource(inventory.Resources[ref.Kind]).Namespace(ref.Namespace).Get(ctx, ref.Name, metav1.GetOptions{})
		if err == nil {
			err = h.noteConsent(ctx, h.workloads[ref], meta)
		}
		if err != nil {
			h.failed(ctx, ref, err)
		}
	}
}

func (h *Healer) noteConsent(ctx context.Context, t *tracked, workload metav1.Object) error {
	namespace := &metav1.PartialObjectMetadata{}
	namespace.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("Namespace"))
	if err := h.options.Client.Get(ctx, client.ObjectKey{Name: workload.GetNamespace()}, namespace); err != nil {
		return fmt.Errorf("read namespace %s: %w", workload.GetNamespace(), err)
	}
	consent := restart.CheckOptIn(workload, namespace, h.options.Settings)
	h.unpublished = h.unpublished || consent != t.consent || t.consentAt.IsZero()
	t.consent, t.consentAt = consent, time.Now()
	return nil
}

// failed deals with a read or write that did not work. It is tried again in due course.
func (h *Healer) failed(ctx context.Context, ref kube.Ref, err error) {
	switch t := h.workloads[ref]; {
	case apierrors.IsNotFound(err):
		t.consent, t.consentAt, t.inspection, h.unpublished = restart.Unsupported(ref), time.Now(), nil, true
	case ctx.Err() == nil && !apierrors.IsConflict(err):
		h.options.Log.Info("Cannot look after a workload; trying again", "workload", ref.String(), "cause", err.Error())
	}
}

// standings returns the function that says where the workload of some pods stands.
func (h *Healer) standings() func(kube.Ref, *podstate.Verdict) restart.Status {
	// Whoever is not held by anything else waits in the queue, if only until the next pass.
	gate := restart.Gate{WebhookFailing: !h.check.Passed, OperatorRollout: h.check.Mixed, Full: true}.Status()
	return func(ref kube.Ref, verdict *podstate.Verdict) restart.Status {
		t := h.workloads[ref]
		switch {
		case t != nil && t.inspection != nil && t.consent.Reason == "" && t.inspection.standing.Reason != "":
			return t.inspection.standing
		case !verdict.RestartHelps:
			return restart.StatusOfVerdict(*verdict)
		case t == nil:
			return restart.Unsupported(ref)
		case t.consentAt.IsZero():
			return restart.Status{}
		default:
			return cmp.Or(t.consent, gate)
		}
	}
}
