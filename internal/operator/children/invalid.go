package children

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/internal/core/rollout"
	"github.com/otelkeeper/otelkeeper/internal/operator/index"
)

// syncWhileInvalid looks after the workload of a resource whose spec is invalid. Scaling still works,
// and a rollout that was under way is still rolled back if it fails. No other child is touched.
func (p *pass) syncWhileInvalid(ctx context.Context, cached *index.Record) error {
	if cached.AppliedHash == "" {
		return p.resizeUnadopted(ctx, cached)
	}
	nothingRendered := rollout.Rendered{Container: p.owner.Container}
	if !rollout.ChangesWhileInvalid(p.situation(nothingRendered, cached), p.owner.Replicas) {
		return p.deleteStuckPod(ctx, cached)
	}

	// The cache may lack our own last write, so ask again with the workload as it is now.
	current, err := p.applier.Read(ctx, cached.Kind, client.ObjectKeyFromObject(cached))
	if err != nil || current.Record == nil || current.Record.AppliedHash == "" {
		return err
	}
	in := p.situation(nothingRendered, current.Record)
	if !rollout.ChangesWhileInvalid(in, p.owner.Replicas) {
		return nil
	}

	applied, err := current.Applied()
	if err != nil {
		return err
	}
	decision := rollout.DecideWhileInvalid(in, applied, p.owner.Replicas)
	p.reportDecision(decision)
	manifest, err := p.applier.Manifest(cached.Kind, decision.Object)
	if err != nil {
		return err
	}
	_, err = p.applyWorkload(ctx, workloadStep{decision, manifest, current})
	return err
}
