package restarter

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/internal/core/kube"
	"github.com/otelkeeper/otelkeeper/internal/core/restart"
)

// Workloads are not watched, so an opt-in is found by reading. An upgrade makes thousands outdated at once,
// and most never opt in: these bound the reads between them all.
const (
	firstOptInsPerSecond    = 50
	repeatedOptInsPerSecond = 3
	// optInInterval is the least time between two reads of a workload that has not opted in.
	optInInterval = 10 * time.Second
)

// readOptIn reads no more than the workload's metadata.
func (r *Restarter) readOptIn(ctx context.Context, w *workload) error {
	meta := kube.Metadata(w.kind().GroupVersionKind)
	err := r.read(ctx, w.ref, meta)
	if err == nil {
		err = r.checkOptIn(ctx, w, meta)
	}
	if err != nil {
		pace := &r.firstOptIns
		if w.optInRead {
			pace = &r.repeatedOptIns
		}
		w.notBefore = pace.next(r.options.Clock.Now())
		return err
	}
	r.syncAfter(w, 0)
	return nil
}

func (r *Restarter) read(ctx context.Context, ref kube.Ref, into client.Object) error {
	if err := r.options.Live.Get(ctx, client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}, into); err != nil {
		return fmt.Errorf("read %s: %w", ref, err)
	}
	return nil
}

func (r *Restarter) checkOptIn(ctx context.Context, w *workload, meta metav1.Object) error {
	namespace := kube.Metadata(corev1.SchemeGroupVersion.WithKind("Namespace"))
	if err := r.options.Client.Get(ctx, client.ObjectKey{Name: w.ref.Namespace}, namespace); err != nil {
		return fmt.Errorf("read namespace %s: %w", w.ref.Namespace, err)
	}
	r.setOptOut(w, restart.CheckOptIn(meta, namespace, r.options.Settings))
	return nil
}

// setOptOut takes the zero status for a workload that has opted in.
func (r *Restarter) setOptOut(w *workload, optOut restart.Status) {
	w.optInRead, w.optOut = true, optOut
	if w.optedOut() {
		w.leaveLine()
		w.notBefore = r.repeatedOptIns.next(r.options.Clock.Now().Add(optInInterval))
	}
}

// pacer hands out moments that are at least an interval apart. A work queue's own token bucket would
// serve, but that it follows the real clock and has one rate for the whole queue.
type pacer struct {
	interval time.Duration
	last     time.Time
}

func (p *pacer) next(earliest time.Time) time.Time {
	p.last = later(p.last.Add(p.interval), earliest)
	return p.last
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
