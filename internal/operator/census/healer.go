// Package census reports the pods whose injection is not current, and restarts the workloads that
// opted in. It runs on the leader. What must outlive it is on the workloads, as a restart.Record.
package census

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/internal/cluster/facts"
	"github.com/otelkeeper/otelkeeper/internal/cluster/selfcheck"
	"github.com/otelkeeper/otelkeeper/internal/core/inject"
	"github.com/otelkeeper/otelkeeper/internal/core/kube"
	"github.com/otelkeeper/otelkeeper/internal/core/podstate"
	"github.com/otelkeeper/otelkeeper/internal/core/restart"
	"github.com/otelkeeper/otelkeeper/internal/operator/census/inventory"
)

const (
	tick = time.Second
	// passTimeout keeps a request that hangs from stopping all healing.
	passTimeout = 2 * time.Minute
	// costFactor spaces repeated work by a multiple of the time that it took.
	costFactor = 10
	// searchAgainAfter is when to look once more for missed pods after the webhook is back: other
	// API servers may learn of its endpoint later than the one that answered the check.
	searchAgainAfter = 15 * time.Second
)

// Options are what a Healer works with.
type Options struct {
	Settings restart.Settings
	// Namespaces are the watched namespaces; none means all.
	Namespaces []string
	// Client writes, and reads our kinds and the namespaces from the cache. Live reads the rest.
	Client   client.Client
	Live     client.Reader
	Metadata metadata.Interface
	// Pods says what a pod would get now.
	Pods  *facts.Pods
	Check *selfcheck.Checker
	// Paused returns true while nothing may be written.
	Paused   func() bool
	Recorder events.EventRecorder
	Log      logr.Logger
}

// Healer is a manager runnable. All but its atomic fields belong to the goroutine of its loop.
type Healer struct {
	options   Options
	inventory *inventory.Inventory
	metrics   *metrics

	// inputsChanged is set when what pods would get may have changed.
	inputsChanged atomic.Bool
	policies      *inject.Policies

	census    *podstate.Census
	baselines podstate.UpstreamRevisions
	misplaced int
	verdicts  verdicts
	origins   map[origin][]kube.Ref
	recount   bool
	nextCount time.Time

	workloads map[kube.Ref]*tracked
	// halts is what halted returned in the last pass.
	halts map[string]kube.Ref
	// warned holds the misplaced annotations that have had their event.
	warned map[kube.Ref]string

	check       selfcheck.Result
	searchAgain time.Time

	// unpublished is true while a status or the metrics may be out of date.
	unpublished bool
	nextPublish time.Time
	publishFrom kube.Ref
}

// New returns a Healer that does nothing until it is started.
func New(options Options) *Healer {
	h := &Healer{options: options, metrics: newMetrics(), workloads: map[kube.Ref]*tracked{}}
	h.inventory = inventory.New(inventory.Options{
		Metadata: options.Metadata, Live: options.Live, Namespaces: options.Namespaces, Log: options.Log,
		Asks: func(ctx context.Context, pod metav1.Object) (bool, error) {
			want, err := h.want(ctx, pod)
			return want.Asks() || len(want.Policies) > 0, err
		},
	})
	return h
}

// ResourceChanged tells of a change to an Instrumentation or a sidecar collector.
func (h *Healer) ResourceChanged() { h.inputsChanged.Store(true) }

// NamespaceChanged tells of a change to a namespace's labels or annotations, with which pods that
// never asked for injection may begin to.
func (h *Healer) NamespaceChanged(name string) {
	h.inputsChanged.Store(true)
	h.inventory.Search(name)
}

// Start runs until ctx ends.
func (h *Healer) Start(ctx context.Context) error {
	var group sync.WaitGroup
	defer group.Wait()
	group.Go(func() { h.inventory.Run(ctx) })
	group.Go(func() { h.options.Check.Run(ctx) })
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
		if err := h.pass(ctx); err != nil && ctx.Err() == nil {
			h.options.Log.Error(err, "Cannot look after the injected pods; trying again")
		}
	}
}

func (h *Healer) pass(ctx context.Context) (err error) {
	// The webhook lives in this process too.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	ctx, cancel := context.WithTimeout(ctx, passTimeout)
	defer cancel()
	h.followCheck()
	changed, touched := h.inventory.Changes()
	h.recount = h.recount || changed
	// Until the policies have been listed, every pod that one injected would look unwanted.
	if h.options.Paused() || !h.inventory.Complete() || h.options.Pods.Policies() == nil {
		return nil
	}
	if err := h.count(ctx); err != nil {
		return err
	}
	h.heal(ctx, touched)
	return h.publish(ctx)
}

// followCheck looks for missed pods whenever the webhook comes back.
func (h *Healer) followCheck() {
	check, now := h.options.Check.Last(), time.Now()
	switch {
	case check.Passed && check.Since != h.check.Since:
		h.inventory.Search(metav1.NamespaceAll)
		h.searchAgain = now.Add(searchAgainAfter)
	case !h.searchAgain.IsZero() && now.After(h.searchAgain):
		h.inventory.Search(metav1.NamespaceAll)
		h.searchAgain = time.Time{}
	}
	h.unpublished = h.unpublished || check != h.check
	h.check = check
	h.metrics.setCheck(check)
}

func (h *Healer) want(ctx context.Context, pod metav1.Object) (podstate.Desired, error) {
	selection, err := h.options.Pods.Select(ctx, pod)
	if err != nil {
		return podstate.Desired{}, fmt.Errorf("find what a pod in %s would get: %w", pod.GetNamespace(), err)
	}
	return podstate.DesiredOf(selection), nil
}
