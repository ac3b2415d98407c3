package owned

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/csaupgrade"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// claim makes sure that current may be ours, and moves upstream's fields to our field manager, so
// that those we do not apply go.
func (p *pass) claim(ctx context.Context, current live, m manifest) error {
	if err := p.checkOwner(current.record, m); err != nil {
		return err
	}
	// Upstream's entry is the only sign that a role is inherited, should our apply be forbidden.
	if current.object == nil || m.kind.clusterScoped {
		return nil
	}
	managers := sets.New(untrackedManager)
	if current.record.upstream {
		managers.Insert(upstreamManager)
	}
	patch, err := csaupgrade.UpgradeManagedFieldsPatch(current.object, managers, FieldManager)
	if err == nil && patch != nil {
		err = p.client.Patch(ctx, current.object, client.RawPatch(types.JSONPatchType, patch), client.FieldOwner(FieldManager))
	}
	if err != nil {
		return fmt.Errorf("take over %s %s: %w", m.kind.Kind, m.GetName(), err)
	}
	return nil
}

// checkOwner refuses an object that belongs to someone else. One with no controller is adopted only
// if it has our label, as after a restore from a backup. Otherwise anyone who may write a collector
// could overwrite a Service or an Ingress by choosing its name.
func (p *pass) checkOwner(r *record, want metav1.Object) error {
	switch {
	case r == nil:
		return nil
	case r.owner != ownerKey{} && r.owner != p.key:
		return &takenError{r, r.owner.String()}
	case r.foreign(), r.kind.clusterScoped && r.group != groupOf(want):
		return &takenError{r, "someone else"}
	case r.DeletionTimestamp != nil:
		return fmt.Errorf("%s %s is being deleted: %w", r.kind.Kind, r.Name, ErrRetry)
	case !r.kind.clusterScoped && r.ownerUID != "" && r.ownerUID != p.owner.GetUID():
		return fmt.Errorf("%s %s of a deleted resource of the same name has yet to go: %w", r.kind.Kind, r.Name, ErrRetry)
	}
	return nil
}

// editedBeyondScaling looks closer at a spec that is newer than upstream's last status. An
// autoscaler makes it so too, and that is no reason to replace pods.
func (p *pass) editedBeyondScaling(ctx context.Context) (bool, error) {
	owner := &metav1.PartialObjectMetadata{}
	owner.SetGroupVersionKind(p.owner.Kind)
	if err := p.client.Get(ctx, p.key.NamespacedName, owner); err != nil {
		return false, fmt.Errorf("read %s: %w", p.key, err)
	}
	var reported, written time.Time
	for _, entry := range owner.ManagedFields {
		switch {
		case entry.Time == nil:
		case entry.Subresource == "status" && entry.Manager == upstreamManager:
			reported = entry.Time.Time
		case entry.Subresource == "" && entry.Time.After(written):
			written = entry.Time.Time
		}
	}
	return !written.Before(reported), nil
}

// resizeUnadopted scales a workload that upstream left, and that cannot be adopted because we find
// its spec invalid. Its autoscaler goes through the resource, and must keep working.
func (p *pass) resizeUnadopted(ctx context.Context, r *record) error {
	if !p.resizes(r) {
		return nil
	}
	patch := fmt.Appendf(nil, `{"spec":{"replicas":%d}}`, *p.owner.Replicas)
	if err := p.client.Patch(ctx, r.stub(), client.RawPatch(types.MergePatchType, patch), client.FieldOwner(FieldManager)); err != nil {
		return fmt.Errorf("scale %s %s: %w", r.kind.Kind, r.Name, err)
	}
	return nil
}

// unmergeable reports whether err says that the object in the cluster repeats a key, such as a
// port. Before Kubernetes 1.29, nothing can be applied over such an object.
func unmergeable(err error) bool {
	return err != nil && strings.Contains(err.Error(), "duplicate entries for key") &&
		(strings.Contains(err.Error(), "failed to create manager for existing fields") || strings.Contains(err.Error(), "failed to create typed live object"))
}

// overwriteTemplate puts the step's pod template in place without merging it.
func (p *pass) overwriteTemplate(ctx context.Context, s *step) error {
	template, _, _ := unstructured.NestedFieldNoCopy(s.manifest.Object, "spec", "template")
	patch, err := json.Marshal([]map[string]any{{"op": "replace", "path": "/spec/template", "value": template}})
	if err == nil {
		err = p.client.Patch(ctx, s.current.record.stub(), client.RawPatch(types.JSONPatchType, patch), client.FieldOwner(FieldManager))
	}
	if err != nil {
		return fmt.Errorf("replace the pod template of %s %s: %w", s.kind.Kind, s.manifest.GetName(), err)
	}
	return nil
}
