package owned

import (
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/otelkeeper/otelkeeper/internal/core/kube"
	"github.com/otelkeeper/otelkeeper/internal/core/rollout"
)

// compose makes the manifest of the workload for the step's state.
func (p *pass) compose(s *step) (err error) {
	object, _ := s.rendered.DeepCopyObject().(kube.Object)
	parts, _ := partsOf(object)
	annotate(parts.template, rollout.HashAnnotation, s.hash)
	if s.state.Hold != "" {
		*parts.template = *s.lastGood.Template.DeepCopy()
	}
	// The old template may mount the old claims. Going back to them replaces the StatefulSet, which
	// takes a valid spec to create the successor from.
	if set, ok := object.(*appsv1.StatefulSet); ok && s.state.Hold == rollout.RolledBack && s.lastGood.Set != nil && len(p.plan.Errors) == 0 {
		set.Spec.ServiceName, set.Spec.VolumeClaimTemplates = s.lastGood.Set.ServiceName, s.lastGood.Set.Claims
	}
	if r := s.current.record; r != nil {
		if s.state.Hold == "" && r.workload.TemplateHash == s.hash {
			p.holdInherited(parts.template, r.workload.annotations)
		}
		keepSelector(parts, r.workload.selector)
		s.state.YieldedReplicas = p.yieldReplicas(parts, r)
		if set, ok := object.(*appsv1.StatefulSet); ok {
			p.tryOnOnePod(set, s)
		}
	} else if size := p.carriedState().size; size != nil && ptr.Equal(s.state.YieldedReplicas, *parts.replicas) {
		*parts.replicas = size
	} else {
		s.state.YieldedReplicas = nil
	}
	annotate(object, rollout.StateAnnotation, s.state.Annotation())
	s.manifest, err = p.manifest(s.kind, object)
	return err
}

// tryOnOnePod partitions a StatefulSet whose pods cannot show that they work, until one has lasted.
func (p *pass) tryOnOnePod(set *appsv1.StatefulSet, s *step) {
	set.Spec.UpdateStrategy = appsv1.StatefulSetUpdateStrategy{}
	probed := slices.ContainsFunc(set.Spec.Template.Spec.Containers, func(c corev1.Container) bool {
		return mainContainers[c.Name] && c.ReadinessProbe != nil
	})
	if probed || !s.state.Guarding() || set.Spec.PodManagementPolicy != appsv1.ParallelPodManagement {
		return
	}
	var partition int32
	r := s.current.record
	parts, _ := partsOf(set)
	if trial, wait := rollout.OnTrial(s.hash, parts.claims, p.index.pods(r), p.now); trial && s.state.Hold == "" {
		partition = max(ptr.Deref(set.Spec.Replicas, r.workload.Desired)-1, 0)
		p.outcome.Recheck = wait
	}
	set.Spec.UpdateStrategy = appsv1.StatefulSetUpdateStrategy{
		Type:          appsv1.RollingUpdateStatefulSetStrategyType,
		RollingUpdate: &appsv1.RollingUpdateStatefulSetStrategy{Partition: &partition},
	}
}

// holdInherited keeps the copies of the resource's annotations as the running pods have them.
func (p *pass) holdInherited(template *corev1.PodTemplateSpec, running map[string]string) {
	held := map[string]string{}
	maps.Copy(held, running)
	for key, value := range template.Annotations {
		if !slices.Contains(p.plan.Inherited, key) {
			held[key] = value
		}
	}
	if !maps.Equal(held, template.Annotations) {
		p.warnf("metadata.annotations: the pods get the change at their next rollout; use spec.podAnnotations to replace them now")
	}
	template.Annotations = held
}

// keepSelector keeps a selector that differs from ours, as a selector cannot be changed.
func keepSelector(parts workloadParts, selector map[string]string) {
	if len(selector) == 0 || parts.selector == nil {
		return
	}
	parts.selector.MatchLabels = selector
	labels := map[string]string{}
	maps.Copy(labels, parts.template.Labels)
	maps.Copy(labels, selector)
	parts.template.Labels = labels
}

// yieldReplicas leaves the size to whoever scales the workload itself, until the resource asks for
// another size than it did then. It returns the size to remember.
func (p *pass) yieldReplicas(parts workloadParts, r *record) *int32 {
	if parts.replicas == nil || *parts.replicas == nil || r.workload.scaler == "" {
		return nil
	}
	asked := *parts.replicas
	if then := r.workload.state.YieldedReplicas; then != nil && *then != *asked {
		return nil
	}
	*parts.replicas = nil
	if r.workload.scaler == formerScaler {
		*parts.replicas = new(r.workload.Desired) // Nobody else owns the field yet, so it would fall to 1.
	}
	p.warnf("spec.replicas: %s scales %s %s itself, and its size stands until spec.replicas changes", r.workload.scaler, r.kind.Kind, r.Name)
	return asked
}
