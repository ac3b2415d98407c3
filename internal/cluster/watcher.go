package cluster

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/otelkeeper/otelkeeper/internal/core/objects"
)

const (
	// pollInterval is how soon a new or removed API is noticed. Discovery cannot be watched, and
	// watching CRDs would miss aggregated APIs.
	pollInterval = 5 * time.Second
	pollTimeout  = 30 * time.Second
)

// Watcher keeps what is known of the cluster current. It runs in every replica.
type Watcher struct {
	client discovery.DiscoveryInterface

	mu        sync.Mutex
	current   objects.Cluster
	listeners []func()
}

// NewWatcher returns a Watcher that has looked once.
func NewWatcher(ctx context.Context, config *rest.Config) (*Watcher, error) {
	client, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return nil, fmt.Errorf("make a discovery client: %w", err)
	}
	current, err := Detect(ctx, client)
	if err != nil {
		return nil, err
	}
	return &Watcher{client: client, current: current}, nil
}

// Current returns what the cluster offered at the last look.
func (w *Watcher) Current() objects.Cluster {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.current
}

// OnChange has listener called after each change.
func (w *Watcher) OnChange(listener func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.listeners = append(w.listeners, listener)
}

// NeedLeaderElection is false: the webhooks of every replica read the facts.
func (w *Watcher) NeedLeaderElection() bool { return false }

// Start looks again and again until ctx ends.
func (w *Watcher) Start(ctx context.Context) error {
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
			w.refresh(ctx)
		}
	}
}

func (w *Watcher) refresh(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, pollTimeout)
	defer cancel()
	found, err := Detect(ctx, w.client)
	if err != nil {
		log.FromContext(ctx).V(1).Info("Discovery failed; keeping what was known", "reason", err.Error())
		return
	}

	w.mu.Lock()
	changed := found != w.current
	w.current = found
	listeners := slices.Clone(w.listeners)
	w.mu.Unlock()
	if !changed {
		return
	}
	log.FromContext(ctx).Info("The cluster's APIs changed", "cluster", found)
	for _, listener := range listeners {
		listener()
	}
}
