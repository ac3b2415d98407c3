package children

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/internal/core/kube"
	"github.com/otelkeeper/otelkeeper/internal/core/rollout"
	"github.com/otelkeeper/otelkeeper/internal/operator/apply"
	"github.com/otelkeeper/otelkeeper/internal/operator/index"
)

// This file has what is needed only for children that upstream left.

// adoptable reports whether upstream wrote a workload from the current spec. Its template then stays,
// so that a takeover replaces no pod. After an edit it must not, or the edit would never be rolled out.
func (p *pass) adoptable(ctx context.Context, workload *index.Record) (bool, error) {
	switch {
	case workload.AppliedHash != "" || workload.OwnerUID != p.owner.GetUID():
		return false, nil
	case !p.owner.Edited:
		return true, nil
	case workload.Workload.NeedsResize(p.owner.Replicas):
		// An autoscaler's write counts as an edit too, and is no reason to replace pods.
		return p.onlyScaledSinceUpstream(ctx)
	default:
		return false, nil
	}
}

// onlyScaledSinceUpstream reports whether nobody has written the resource itself since upstream last
// wrote its status. Scaling goes through a subresource, which has its own entry in managedFields.
func (p *pass) onlyScaledSinceUpstream(ctx context.Context) (bool, error) {
	// The cache keeps no managedFields.
	owner := kube.Metadata(p.owner.Kind)
	if err := p.client.Get(ctx, client.ObjectKeyFromObject(p.owner), owner); err != nil {
		return false, fmt.Errorf("read %s: %w", p.applier.OwnerName(), err)
	}
	var reported, edited time.Time
	for _, entry := range owner.ManagedFields {
		switch {
		case entry.Time == nil:
		case entry.Subresource == "status" && entry.Manager == index.UpstreamManager:
			reported = entry.Time.Time
		case entry.Subresource == "" && entry.Time.After(edited):
			edited = entry.Time.Time
		}
	}
	return edited.Before(reported), nil
}

// resizeUnadopted scales a workload that cannot be adopted, because we find its resource's spec
// invalid. Its autoscaler goes through the resource, and must keep working.
func (p *pass) resizeUnadopted(ctx context.Context, workload *index.Record) error {
	if !workload.Workload.NeedsResize(p.owner.Replicas) {
		return nil
	}
	patch := fmt.Appendf(nil, `{"spec":{"replicas":%d}}`, *p.owner.Replicas)
	if err := p.client.Patch(ctx, workload.Stub(), client.RawPatch(types.MergePatchType, patch), apply.AsUs); err != nil {
		return fmt.Errorf("scale %s %s: %w", workload.Kind.Kind, workload.Name, err)
	}
	return nil
}

// overwriteTemplate applies a workload whose live template cannot be merged with, by replacing that first.
func (p *pass) overwriteTemplate(ctx context.Context, m apply.Manifest) (apply.Live, error) {
	template, _, _ := unstructured.NestedFieldNoCopy(m.Object, "spec", "template")
	patch, err := json.Marshal([]map[string]any{{"op": "replace", "path": "/spec/template", "value": template}})
	if err == nil {
		err = p.client.Patch(ctx, m.DeepCopy(), client.RawPatch(types.JSONPatchType, patch), apply.AsUs)
	}
	if err != nil {
		return apply.Live{}, fmt.Errorf("replace the pod template of %s %s: %w", m.GetKind(), m.GetName(), err)
	}
	// The write that failed has checked the owner and adopted the fields already.
	return p.applier.Write(ctx, apply.Live{}, m)
}

// keepUpstreamRules adds to a rendered role the rules that it had when we adopted it, for as long as
// its collector lives. Someone may rely on one that we would not infer from the config.
func (p *pass) keepUpstreamRules(ctx context.Context, role *rbacv1.ClusterRole, cached *index.Record) error {
	var upstreams rbacv1.ClusterRole
	if cached.FromUpstream {
		if err := p.client.Get(ctx, client.ObjectKeyFromObject(role), &upstreams); client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("read ClusterRole %s: %w", role.Name, err)
		}
	} else if json.Unmarshal([]byte(cached.UpstreamRules), &upstreams.Rules) != nil {
		return nil //nolint:nilerr // A role of our own making has no such annotation.
	}
	text, err := json.Marshal(upstreams.Rules)
	if err != nil {
		return fmt.Errorf("encode the rules of ClusterRole %s: %w", role.Name, err)
	}
	kube.Annotate(role, index.UpstreamRulesAnnotation, string(text))
	rollout.Merge(role, &upstreams)
	return nil
}
