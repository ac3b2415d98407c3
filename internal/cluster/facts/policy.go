package facts

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	policyv1alpha1 "github.com/otelkeeper/otelkeeper/api/policy/v1alpha1"
	"github.com/otelkeeper/otelkeeper/internal/core/inject"
)

// policyRetry is how soon a CRD that was missing is looked for again.
const policyRetry = 5 * time.Second

// PolicyWatcher follows the InjectionPolicies. Unlike an informer it is content with a missing
// CRD, which Helm never adds on an upgrade, and it keeps the last policies while reads fail.
type PolicyWatcher struct {
	client       client.WithWatch
	ownNamespace string
	changed      chan struct{}
	current      atomic.Pointer[inject.Policies]
	// forbidden is set once a list has been refused.
	forbidden atomic.Bool
}

// NewPolicyWatcher returns a watcher whose policies never select a pod in ownNamespace.
func NewPolicyWatcher(c client.WithWatch, ownNamespace string) *PolicyWatcher {
	return &PolicyWatcher{client: c, ownNamespace: ownNamespace, changed: make(chan struct{}, 1)}
}

// Current returns the policies, or nil while they are unknown. It returns another pointer after any change.
func (w *PolicyWatcher) Current() *inject.Policies { return w.current.Load() }

// Changed receives a value after changes, for one reader.
func (w *PolicyWatcher) Changed() <-chan struct{} { return w.changed }

// Ready fails until the first list has been answered.
func (w *PolicyWatcher) Ready() error {
	if w.Current() == nil && !w.forbidden.Load() {
		return errors.New("the InjectionPolicies have not been listed yet")
	}
	return nil
}

// NeedLeaderElection is false, since every replica admits pods.
func (*PolicyWatcher) NeedLeaderElection() bool { return false }

// Start follows the policies until ctx ends.
func (w *PolicyWatcher) Start(ctx context.Context) error {
	var failing bool
	wait.NonSlidingUntilWithContext(ctx, func(ctx context.Context) {
		err := w.follow(ctx)
		if err != nil && ctx.Err() == nil && !failing {
			effect := "the last known ones apply"
			if w.Current() == nil {
				effect = "until they are known, none applies and no pod is counted or restarted"
			}
			log.FromContext(ctx).Info("Cannot follow InjectionPolicies; "+effect, "cause", err.Error())
		}
		failing = err != nil
	}, policyRetry)
	return nil
}

// follow lists the policies, and then applies their changes until the watch ends.
func (w *PolicyWatcher) follow(ctx context.Context) error {
	var list policyv1alpha1.InjectionPolicyList
	err := w.client.List(ctx, &list)
	if kindIsMissing(err) {
		if w.Current() == nil || len(w.Current().All()) > 0 {
			w.publish(nil)
		}
		return nil
	}
	// Policies that we may not read must not keep the operator from becoming ready. Nor do they
	// count as none, for then the pods that they injected would be restarted as unwanted.
	if apierrors.IsForbidden(err) {
		w.forbidden.Store(true)
	}
	if err != nil {
		return fmt.Errorf("list: %w", err)
	}
	byName := map[string]*policyv1alpha1.InjectionPolicy{}
	for i := range list.Items {
		byName[list.Items[i].Name] = trimPolicy(&list.Items[i])
	}
	w.publish(byName)

	watcher, err := w.client.Watch(ctx, &policyv1alpha1.InjectionPolicyList{}, &client.ListOptions{Raw: &metav1.ListOptions{
		ResourceVersion: list.ResourceVersion,
		// A connection that died in silence is then given up in the end.
		TimeoutSeconds: new(int64(600)),
	}})
	if err != nil {
		return fmt.Errorf("watch: %w", err)
	}
	defer watcher.Stop()
	w.apply(watcher.ResultChan(), byName)
	return nil
}

// apply publishes the events in batches, since indexing takes time in proportion to all policies.
func (w *PolicyWatcher) apply(events <-chan watch.Event, byName map[string]*policyv1alpha1.InjectionPolicy) {
	var due <-chan time.Time
	for {
		select {
		case <-due:
			due = nil
			w.publish(byName)
		case event := <-events:
			policy, ok := event.Object.(*policyv1alpha1.InjectionPolicy)
			if !ok {
				w.publish(byName)
				return
			}
			byName[policy.Name] = trimPolicy(policy)
			if event.Type == watch.Deleted {
				delete(byName, policy.Name)
			}
			if due == nil {
				due = time.After(time.Duration(len(byName)) * 200 * time.Microsecond)
			}
		}
	}
}

func trimPolicy(p *policyv1alpha1.InjectionPolicy) *policyv1alpha1.InjectionPolicy {
	p.ManagedFields, p.Annotations = nil, nil
	return p
}

func (w *PolicyWatcher) publish(byName map[string]*policyv1alpha1.InjectionPolicy) {
	w.current.Store(inject.NewPolicies(slices.Collect(maps.Values(byName)), w.ownNamespace))
	select {
	case w.changed <- struct{}{}:
	default:
	}
}
