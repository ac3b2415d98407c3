package owned

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/internal/core/kube"
	"github.com/otelkeeper/otelkeeper/internal/core/rollout"
)

// roll writes the workload as the step has it.
func (p *pass) roll(ctx context.Context, s *step) error {
	result, err := p.write(ctx, s.current, s.manifest)
	if unmergeable(err) {
		if err = p.overwriteTemplate(ctx, s); err == nil {
			result, err = p.write(ctx, live{}, s.manifest)
		}
	}
	if immutable(err) {
		return p.replace(ctx, s)
	}
	if err != nil {
		return err
	}
	p.carry(p.key, carriedState{ownerUID: p.owner.GetUID(), state: s.state})
	s.noteRollback(ctx)
	s.current = result
	p.report(result.record)
	return p.unstick(ctx, result.record)
}

// noteRollback logs and counts the step if it begins a rollback.
func (s *step) noteRollback(ctx context.Context) {
	if before := s.current.record; s.state.Hold == rollout.RolledBack && before != nil && before.workload.state.Hold == "" {
		rollbacks.Inc()
		logr.FromContextOrDiscard(ctx).Info("Rolled back to the last good template", "cause", s.state.Failure)
	}
}

// immutable reports whether err refuses a change to a field that only a new StatefulSet can have.
func immutable(err error) bool {
	var status apierrors.APIStatus
	if !apierrors.IsInvalid(err) || !errors.As(err, &status) {
		return false
	}
	details := status.Status().Details
	if details == nil || details.Kind != statefulSets.Kind {
		return false
	}
	for _, cause := range details.Causes {
		if cause.Field == "spec" && cause.Type == metav1.CauseTypeForbidden || strings.Contains(cause.Message, "field is immutable") {
			return true
		}
	}
	return false
}

// replace deletes a StatefulSet but not its pods. The next pass creates its successor, which
// adopts them and replaces them one by one.
func (p *pass) replace(ctx context.Context, s *step) error {
	// The API server validates a new object before it looks for the name.
	err := p.client.Create(ctx, s.manifest.DeepCopy(), client.DryRunAll)
	if client.IgnoreAlreadyExists(err) != nil {
		return fmt.Errorf("apply StatefulSet %s: %w", s.manifest.GetName(), err)
	}
	carried := carriedState{ownerUID: p.owner.GetUID(), state: s.state}
	if s.state.YieldedReplicas != nil {
		carried.size = new(s.current.record.workload.Desired)
	}
	p.carry(p.key, carried)
	if err := p.remove(ctx, s.current.record, client.PropagationPolicy(metav1.DeletePropagationOrphan)); err != nil {
		return err
	}
	s.noteRollback(ctx)
	return fmt.Errorf("StatefulSet %s is being replaced while its pods keep running: %w", s.manifest.GetName(), ErrRetry)
}

// unstick deletes a pod that its StatefulSet cannot replace.
func (p *pass) unstick(ctx context.Context, r *record) error {
	if r.kind != statefulSets {
		return nil
	}
	name, wait := rollout.StuckPod(r.workload.state, r.workload.Workload, r.workload.claims, p.index.pods(r), p.now)
	if wait > 0 {
		p.outcome.Recheck = wait
	}
	for _, pod := range p.index.podRecords(r) {
		// Labels are easily copied: only a pod that this StatefulSet controls is ours to delete.
		if pod.Name == name && pod.ownerUID == r.UID {
			return p.remove(ctx, pod)
		}
	}
	return nil
}

// tend looks after the workload of a resource whose spec is invalid. Scaling still works, and a
// rollout that was under way is still rolled back if it fails.
func (p *pass) tend(ctx context.Context, r *record) error {
	if r.applied == "" {
		return p.resizeUnadopted(ctx, r)
	}
	s := &step{kind: r.kind, current: live{record: r}}
	if !p.needsTending(s) {
		return p.unstick(ctx, r)
	}
	var err error
	if s.current, err = p.read(ctx, r.kind, client.ObjectKeyFromObject(r)); err != nil || s.current.record == nil {
		return err
	}
	if s.current.record.applied == "" || !p.needsTending(s) {
		return nil
	}
	if s.rendered, err = ownedPart(s.current); err != nil {
		return err
	}
	if parts, _ := partsOf(s.rendered); parts.replicas != nil && p.resizes(s.current.record) {
		*parts.replicas = p.owner.Replicas
	} else if w := s.current.record.workload; w.scaler == formerScaler {
		*parts.replicas = w.state.YieldedReplicas // As if rendered, so that the size stays yielded.
	}
	p.plan.Inherited = nil
	if err := p.compose(s); err != nil {
		return err
	}
	return p.roll(ctx, s)
}

// needsTending sets the step's state, and reports whether the workload must be written.
func (p *pass) needsTending(s *step) bool {
	r := s.current.record
	s.hash, s.state = r.workload.TemplateHash, r.workload.state
	if s.state.Hold == "" && s.state.Hash == s.hash {
		p.decide(s)
	} else {
		// With no rendered template, there is nothing to retry or to release a hold for.
		s.unpack()
	}
	return p.resizes(r) || s.state.Hold != r.workload.state.Hold
}

func (p *pass) resizes(r *record) bool {
	asked := p.owner.Replicas
	return r.kind != daemonSets && r.workload.scaler == "" && asked != nil && *asked >= 0 && *asked != r.workload.Desired
}

// ownedPart returns the fields of a workload that we applied.
func ownedPart(current live) (kube.Object, error) {
	k := current.record.kind
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(current.object)
	if err != nil {
		return nil, fmt.Errorf("encode %s %s: %w", k.Kind, current.record.Name, err)
	}
	owned := &unstructured.Unstructured{}
	owned.Object, _ = parseFields(current.record.fields.Value()).extract(content).(map[string]any)
	owned.SetGroupVersionKind(k.GroupVersionKind)
	owned.SetNamespace(current.record.Namespace)
	owned.SetName(current.record.Name)
	object := k.newObject()
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(owned.Object, object); err != nil {
		return nil, fmt.Errorf("decode %s %s: %w", k.Kind, current.record.Name, err)
	}
	return object, nil
}
