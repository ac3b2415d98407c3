package fleet

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/util/retry"
)

// Rollout is one remote config on its way into the cluster.
type Rollout struct {
	fleet *Fleet
	keys  map[string]bool
	// refused holds the errors that no retry can cure.
	refused []error
	// pending holds the collectors that are not written yet.
	pending []*unstructured.Unstructured
	pruned  bool
}

// Prepare checks a remote config, which maps <namespace>/<name> to a collector in YAML. It
// changes nothing.
func (f *Fleet) Prepare(entries map[string][]byte) *Rollout {
	r := &Rollout{fleet: f, keys: map[string]bool{}}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		r.keys[key] = true
		col, err := f.policy.admit(key, entries[key])
		if err != nil {
			r.refused = append(r.refused, fmt.Errorf("%.320q: %w", key, err))
			continue
		}
		r.pending = append(r.pending, col)
	}
	return r
}

// Includes reports whether the remote config has an entry for key.
func (r *Rollout) Includes(key string) bool { return r.keys[key] }

// Advance does what is left to do, and returns every reason why the config is not yet in place.
// Call it again to retry: what succeeded is not repeated.
//
// Withdrawn collectors are deleted only once all else is in place, because an entry that failed
// may be the successor of one of them, or its own entry garbled.
func (r *Rollout) Advance(ctx context.Context) error {
	problems := slices.Clone(r.refused)
	r.pending = slices.DeleteFunc(r.pending, func(col *unstructured.Unstructured) bool {
		err := retry.RetryOnConflict(retry.DefaultRetry, func() error { return r.fleet.write(ctx, col) })
		if err != nil {
			problems = append(problems, fmt.Errorf("%q: %w", keyOf(col), err))
		}
		return err == nil
	})
	if len(problems) > 0 || r.pruned {
		return errors.Join(problems...)
	}
	err := retry.RetryOnConflict(retry.DefaultRetry, func() error { return r.prune(ctx) })
	r.pruned = err == nil
	return err
}

func (f *Fleet) write(ctx context.Context, want *unstructured.Unstructured) error {
	api := f.objects.Resource(collectors).Namespace(want.GetNamespace())
	live, err := api.Get(ctx, want.GetName(), metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err):
		created := want.DeepCopy()
		created.SetLabels(merge(want.GetLabels(), map[string]string{"created-by": "operator-opamp-bridge"}))
		_, err = api.Create(ctx, created, metav1.CreateOptions{FieldManager: fieldManager, FieldValidation: metav1.FieldValidationStrict})
		return err
	case err != nil:
		return err
	case live.GetDeletionTimestamp() != nil:
		return errors.New("the collector in the cluster is being deleted; it is created again once it has gone")
	}
	if err := f.policy.writable(live.GetLabels()); err != nil {
		return fmt.Errorf("the collector in the cluster %w", err)
	}
	overwrite(live, want)
	_, err = api.Update(ctx, live, metav1.UpdateOptions{FieldManager: fieldManager, FieldValidation: metav1.FieldValidationStrict})
	return err
}

// overwrite gives live the spec of want, and adds its labels and annotations.
func overwrite(live, want *unstructured.Unstructured) {
	live.SetLabels(merge(live.GetLabels(), want.GetLabels()))
	live.SetAnnotations(merge(live.GetAnnotations(), want.GetAnnotations()))
	forgetLastApplied(live)

	spec, _, _ := unstructured.NestedMap(want.Object, "spec")
	// An autoscaler keeps its count in spec.replicas, which would otherwise fall back to 1.
	if spec["replicas"] == nil && (spec["autoscaler"] != nil || spec["maxReplicas"] != nil) {
		if replicas, ok, _ := unstructured.NestedInt64(live.Object, "spec", "replicas"); ok {
			spec["replicas"] = replicas
		}
	}
	live.Object["spec"] = spec
}

func (r *Rollout) prune(ctx context.Context) error {
	found, err := r.fleet.list(ctx)
	if err != nil {
		return err
	}
	var problems []error
	for _, col := range found {
		if r.keys[keyOf(&col)] || !r.fleet.policy.deletable(&col) {
			continue
		}
		// The preconditions spare a collector that was relabelled or replaced since the list.
		checked := &metav1.Preconditions{UID: new(col.GetUID()), ResourceVersion: new(col.GetResourceVersion())}
		api := r.fleet.objects.Resource(collectors).Namespace(col.GetNamespace())
		err := api.Delete(ctx, col.GetName(), metav1.DeleteOptions{Preconditions: checked})
		if err != nil && !apierrors.IsNotFound(err) {
			problems = append(problems, fmt.Errorf("delete %q: %w", keyOf(&col), err))
		}
	}
	return errors.Join(problems...)
}
