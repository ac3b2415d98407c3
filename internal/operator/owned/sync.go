package owned

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/internal/core/kube"
	"github.com/otelkeeper/otelkeeper/internal/core/objects"
	"github.com/otelkeeper/otelkeeper/internal/core/rollout"
)

// RollbackAnnotation leaves a failing template in place when a resource sets it to "never".
const RollbackAnnotation = "otelkeeper.dev/rollback"

// Owner is a resource, with what a sync must know of it beside its plan.
type Owner struct {
	client.Object
	Kind schema.GroupVersionKind
	// Replicas is the size that the resource asks for. It is followed even while the spec is invalid.
	Replicas *int32
	// OldConfigMaps is how many unused ConfigMaps are kept.
	OldConfigMaps int
	// Edited is true if the spec is newer than the status, so that a workload which another
	// operator left does not reflect it.
	Edited bool
}

// Outcome is the state of a resource's children after a sync.
type Outcome struct {
	// Workload is nil if there is none.
	Workload *Workload
	// Warnings say what was left as it is, and why.
	Warnings []string
	// Recheck, if set, is when to sync again even though nothing changes.
	Recheck time.Duration
}

// Workload describes a resource's Deployment, DaemonSet or StatefulSet.
type Workload struct {
	rollout.Workload
	Health   rollout.Health
	Image    string
	Selector map[string]string
	// Adopted is true while it runs the template that another operator wrote.
	Adopted bool
	// Unclaimed is true until we have applied it once.
	Unclaimed bool
}

// Syncer makes the cluster hold what plans ask for.
type Syncer struct {
	client client.Client
	index  *Index

	// carried holds the state of each unsettled rollout, for a workload that is deleted meanwhile:
	// by us, to change an immutable field, or by someone else.
	mu      sync.Mutex
	carried map[ownerKey]carriedState
}

type carriedState struct {
	ownerUID types.UID
	state    rollout.State
	// size is what an outside autoscaler had made of a StatefulSet that we replace.
	size *int32
}

func (s *Syncer) carry(key ownerKey, value carriedState) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if value.state.LastGood == "" && value.size == nil {
		delete(s.carried, key)
	} else {
		s.carried[key] = value
	}
}

func (p *pass) carriedState() carriedState {
	p.mu.Lock()
	defer p.mu.Unlock()
	if value := p.carried[p.key]; value.ownerUID == p.owner.GetUID() {
		return value
	}
	return carriedState{}
}

// NewSyncer returns a Syncer that reads and writes through the index's uncached client.
func NewSyncer(index *Index) *Syncer {
	return &Syncer{client: index.client, index: index, carried: map[ownerKey]carriedState{}}
}

// pass is one sync of one resource.
type pass struct {
	*Syncer
	owner   Owner
	key     ownerKey
	plan    objects.Plan
	now     time.Time
	outcome Outcome
}

// Sync applies plan and prunes what it no longer holds. A plan with errors leaves the children as
// they are, but for their size and a rollback. The outcome is valid beside an error.
func (s *Syncer) Sync(ctx context.Context, owner Owner, plan objects.Plan, now time.Time) (Outcome, error) {
	p := &pass{Syncer: s, owner: owner, plan: plan, now: now, key: ownerKey{owner.Kind.Kind, client.ObjectKeyFromObject(owner)}}
	for _, r := range s.index.children(p.key) {
		if r.workload != nil && r.ownerUID == owner.GetUID() {
			p.report(r)
			if len(plan.Errors) > 0 {
				err := p.tend(ctx, r)
				return p.outcome, err
			}
		}
	}
	if len(plan.Errors) > 0 {
		return p.outcome, nil
	}
	err := p.run(ctx)
	return p.outcome, err
}

func (p *pass) run(ctx context.Context) error {
	planned, err := byKind(p.plan.Objects)
	if err != nil {
		return err
	}
	step, err := p.prepare(ctx, planned)
	if err != nil {
		return err
	}

	var errs []error
	var blocked, roleFailed bool
	for _, k := range childKinds {
		for _, object := range planned[k] {
			switch {
			case k.object != nil && blocked, k == clusterRoleBindings && roleFailed:
				continue
			case k.object != nil:
				err = p.roll(ctx, step)
			default:
				err = p.ensureChild(ctx, k, object, step)
			}
			if err != nil {
				errs = append(errs, err)
				blocked = blocked || k.required
				// A binding to a role that is not ours would hand out someone else's rights.
				roleFailed = roleFailed || k == clusterRoles
			}
		}
	}
	if len(errs) > 0 {
		// A race must not hide a lasting error.
		if slices.ContainsFunc(errs, func(err error) bool { return !Transient(err) }) {
			errs = slices.DeleteFunc(errs, Transient)
		}
		return errors.Join(errs...)
	}
	return p.prune(ctx, planned, step)
}

func byKind(all []kube.Object) (map[*kind][]kube.Object, error) {
	sorted := map[*kind][]kube.Object{}
	for _, object := range all {
		gvk := object.GetObjectKind().GroupVersionKind()
		i := slices.IndexFunc(childKinds, func(k *kind) bool { return k.GroupVersionKind == gvk })
		if i < 0 {
			return nil, fmt.Errorf("the plan holds %q of unknown kind %q", object.GetName(), gvk)
		}
		sorted[childKinds[i]] = append(sorted[childKinds[i]], object)
	}
	return sorted, nil
}

// report describes the workload in the outcome.
func (p *pass) report(r *record) {
	w := r.workload
	p.outcome.Workload = &Workload{
		Workload:  w.Workload,
		Health:    rollout.Assess(w.state, w.Workload, p.index.pods(r)),
		Image:     w.image,
		Selector:  w.selector,
		Adopted:   w.TemplateHash == "",
		Unclaimed: r.applied == "",
	}
	// A try that is overdue is one that this spec does not allow, and looking again will not help.
	if wait := w.state.RetryAt.Sub(p.now); w.state.Hold == rollout.RolledBack && wait > 0 {
		p.outcome.Recheck = wait
	}
}

func (p *pass) warnf(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(p.outcome.Warnings, text) {
		p.outcome.Warnings = append(p.outcome.Warnings, text)
	}
}
