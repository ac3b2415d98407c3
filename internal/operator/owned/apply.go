package owned

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/internal/core/kube"
)

// manifest is an object as it is applied: with its owner and its hash, and without nulls.
type manifest struct {
	*unstructured.Unstructured
	kind *kind
	hash string
}

func (p *pass) manifest(k *kind, object kube.Object) (manifest, error) {
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object.DeepCopyObject())
	if err != nil {
		return manifest{}, fmt.Errorf("encode %s %s: %w", k.Kind, object.GetName(), err)
	}
	delete(content, "status")
	dropNulls(content)
	m := manifest{Unstructured: &unstructured.Unstructured{Object: content}, kind: k}
	if k.clusterScoped {
		annotate(m, ownerAnnotation, fmt.Sprintf("%s/%s", p.key.NamespacedName, p.owner.GetUID()))
	} else {
		m.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(p.owner, p.owner.Kind)})
	}
	annotate(m, appliedAnnotation, "")
	if m.hash, err = digest(content); err != nil {
		return manifest{}, err
	}
	annotate(m, appliedAnnotation, m.hash)
	return m, nil
}

// annotate sets an annotation, or removes it if value is empty. It leaves the old map alone,
// which a builder may have shared among objects.
func annotate(object metav1.Object, key, value string) {
	annotations := map[string]string{key: value}
	for k, v := range object.GetAnnotations() {
		if k != key {
			annotations[k] = v
		}
	}
	if value == "" {
		delete(annotations, key)
	}
	object.SetAnnotations(annotations)
}

// dropNulls removes the members that a typed object writes for its unset fields.
func dropNulls(value any) {
	switch value := value.(type) {
	case map[string]any:
		maps.DeleteFunc(value, func(_ string, member any) bool {
			dropNulls(member)
			return member == nil
		})
	case []any:
		for _, item := range value {
			dropNulls(item)
		}
	}
}

func digest(value any) (string, error) {
	sum := sha256.New()
	if err := json.NewEncoder(sum).Encode(value); err != nil {
		return "", fmt.Errorf("hash an object: %w", err)
	}
	return hex.EncodeToString(sum.Sum(nil)[:10]), nil
}

// inPlace reports whether r is m, as we applied it and with all of its fields still ours.
func (p *pass) inPlace(r *record, m manifest) bool {
	if r == nil || r.applied != m.hash || r.ownerUID != p.owner.GetUID() || r.DeletionTimestamp != nil {
		return false
	}
	fields := parseFields(r.fields.Value())
	for name, value := range m.Object {
		if name != "apiVersion" && name != "kind" && name != "metadata" && !fields.at(name).covers(value) {
			return false
		}
	}
	metadata, _ := m.Object["metadata"].(map[string]any)
	for _, name := range []string{"labels", "annotations"} {
		if value, set := metadata[name]; set && !fields.at("metadata", name).covers(value) {
			return false
		}
	}
	return true
}

// live is an object as the API server has it now. Its fields are nil if there is none.
type live struct {
	object client.Object
	record *record
}

func (p *pass) read(ctx context.Context, k *kind, key client.ObjectKey) (live, error) {
	object := k.newObject()
	err := p.client.Get(ctx, key, object)
	if apierrors.IsNotFound(err) {
		return live{}, nil
	}
	if err != nil {
		return live{}, fmt.Errorf("read %s %s: %w", k.Kind, key.Name, err)
	}
	return live{object, newRecord(k, object)}, nil
}

// ensure applies m unless it is in place. The index lags behind our own writes and does not hold
// other people's objects, so a write is always preceded by a read.
func (p *pass) ensure(ctx context.Context, m manifest) error {
	if p.inPlace(p.index.get(m.kind, m), m) {
		return nil
	}
	current, err := p.read(ctx, m.kind, client.ObjectKeyFromObject(m))
	// A ServiceAccount that was made beforehand, say to give it a cloud role, is used as it is.
	if err != nil || m.kind == serviceAccounts && current.record.foreign() {
		return err
	}
	_, err = p.write(ctx, current, m)
	return err
}

// write applies m over current unless it is in place, and returns the result.
func (p *pass) write(ctx context.Context, current live, m manifest) (live, error) {
	if p.inPlace(current.record, m) {
		return current, nil
	}
	if err := p.claim(ctx, current, m); err != nil {
		return current, err
	}
	result := m.DeepCopy()
	err := p.client.Apply(ctx, client.ApplyConfigurationFromUnstructured(result), client.FieldOwner(FieldManager), client.ForceOwnership)
	if err != nil {
		return current, fmt.Errorf("apply %s %s: %w", m.kind.Kind, m.GetName(), err)
	}
	writes.WithLabelValues(m.kind.Kind, "apply").Inc()
	object := m.kind.newObject()
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(result.Object, object); err != nil {
		return current, fmt.Errorf("decode %s %s: %w", m.kind.Kind, m.GetName(), err)
	}
	return live{object, newRecord(m.kind, object)}, nil
}
