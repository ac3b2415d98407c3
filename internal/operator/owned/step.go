package owned

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/internal/core/kube"
	"github.com/otelkeeper/otelkeeper/internal/core/rollout"
)

// step is what one pass does with a workload. The other children are shaped to suit it.
type step struct {
	kind *kind
	// rendered is the plan's workload, and hash identifies its template.
	rendered kube.Object
	hash     string
	// current has a record from the index and no object if the workload needs no write.
	current live

	state    rollout.State
	lastGood rollout.Snapshot
	manifest manifest
}

// guarding reports whether pods of another spec may be running, so that what they need must stay.
func (s *step) guarding() bool {
	return s != nil && s.state.Guarding() && (s.current.record == nil || s.current.record.workload.Desired > 0)
}

// prepare decides on the plan's workload. It returns nil if there is none.
func (p *pass) prepare(ctx context.Context, planned map[*kind][]kube.Object) (*step, error) {
	i := slices.IndexFunc(workloadKinds, func(k *kind) bool { return len(planned[k]) > 0 })
	if i < 0 {
		return nil, nil // A sidecar has no workload, and the methods of step allow for it.
	}
	s := &step{kind: workloadKinds[i], rendered: planned[workloadKinds[i]][0]}
	var err error
	if s.hash, err = templateHash(s.rendered, p.plan.Inherited, planned[configMaps]); err != nil {
		return nil, err
	}

	if s.current.record = p.index.get(s.kind, s.rendered); s.current.record != nil && !p.decide(s) {
		if err := p.compose(s); err != nil || p.inPlace(s.current.record, s.manifest) {
			return s, err
		}
	}

	// Something is to be written, so decide again on what is there now.
	if s.current, err = p.read(ctx, s.kind, client.ObjectKeyFromObject(s.rendered)); err != nil {
		return nil, err
	}
	if err := p.checkOwner(s.current.record, s.rendered); err != nil {
		return nil, err
	}
	if r := s.current.record; r != nil && r.applied == "" && p.owner.Edited && p.resizes(r) {
		if p.owner.Edited, err = p.editedBeyondScaling(ctx); err != nil {
			return nil, err
		}
	}
	if capture := p.decide(s); s.current.record != nil && s.state.Hash != s.current.record.workload.state.Hash {
		if err := p.keepLastGood(ctx, s, capture, planned[configMaps]); err != nil {
			return nil, err
		}
	}
	return s, p.compose(s)
}

// decide sets the step's state, and reports whether the present template must be captured for it.
func (p *pass) decide(s *step) (capture bool) {
	r := s.current.record
	if r == nil {
		s.state = p.carriedState().state
		s.unpack()
		return false
	}
	s.state, capture = rollout.Next(rollout.Situation{
		State:      r.workload.state,
		Hash:       s.hash,
		Workload:   r.workload.Workload,
		Pods:       p.index.pods(r),
		Adoptable:  r.applied == "" && r.ownerUID == p.owner.GetUID() && !p.owner.Edited,
		NoRollback: p.owner.GetAnnotations()[RollbackAnnotation] == "never",
		Now:        p.now,
	})
	if !capture {
		s.unpack()
	}
	return capture
}

// unpack fills lastGood. A snapshot that cannot be read is no way back.
func (s *step) unpack() {
	s.lastGood = rollout.Snapshot{}
	if s.state.LastGood == "" {
		return
	}
	var err error
	if s.lastGood, err = rollout.Unpack(s.state.LastGood); err != nil {
		s.state = rollout.State{}
	}
}

// keepLastGood completes the state of a rollout that begins: with the present template if capture
// is set, and with the config that the plan is about to overwrite.
func (p *pass) keepLastGood(ctx context.Context, s *step, capture bool, planned []kube.Object) error {
	if s.state.Hash == "" {
		return nil
	}
	parts, _ := partsOf(s.current.object)
	if capture {
		s.lastGood = rollout.Snapshot{Template: *parts.template.DeepCopy()}
		// Others' annotations, such as that of kubectl rollout restart, stay theirs.
		s.lastGood.Template.Annotations = s.current.record.workload.annotations
		if set, ok := s.current.object.(*appsv1.StatefulSet); ok {
			s.lastGood.Set = &rollout.SetSnapshot{ServiceName: set.Spec.ServiceName, Claims: set.Spec.VolumeClaimTemplates}
		}
	}
	overwrites, err := p.keepConfig(ctx, s, planned)
	if err != nil {
		return err
	}
	if capture || overwrites {
		s.state.LastGood, err = s.lastGood.Pack()
	}
	if errors.Is(err, rollout.ErrTooLarge) || repeatsKey(&s.lastGood.Template.Spec) {
		// Neither can be applied again. The rollout is as safe as the workload's own strategy.
		s.state, s.lastGood = rollout.State{}, rollout.Snapshot{}
		return nil
	}
	if err != nil || !overwrites {
		return err
	}

	// The old config must be stored before it is overwritten, and so before the new template is.
	interim := *s
	interim.state.Hold = rollout.RolledBack
	if err := p.compose(&interim); err != nil {
		return err
	}
	if interim.current, err = p.write(ctx, s.current, interim.manifest); err == nil {
		s.current = interim.current
	} else if immutable(err) {
		return nil
	}
	return err
}

// keepConfig copies into the snapshot each ConfigMap that it mounts and the plan changes.
func (p *pass) keepConfig(ctx context.Context, s *step, planned []kube.Object) (changed bool, err error) {
	if s.state.Hold == rollout.Adopted {
		return false, nil
	}
	mounted := rollout.MountedConfigMaps(&s.lastGood.Template.Spec)
	for _, object := range planned {
		want, ok := object.(*corev1.ConfigMap)
		if !ok || !slices.Contains(mounted, want.Name) || s.lastGood.ConfigMaps[want.Name] != nil {
			continue
		}
		var have corev1.ConfigMap
		if err := p.client.Get(ctx, client.ObjectKeyFromObject(want), &have); client.IgnoreNotFound(err) != nil {
			return false, fmt.Errorf("read ConfigMap %s: %w", want.Name, err)
		}
		if len(have.Data) > 0 && !maps.Equal(have.Data, want.Data) {
			if s.lastGood.ConfigMaps == nil {
				s.lastGood.ConfigMaps = map[string]map[string]string{}
			}
			s.lastGood.ConfigMaps[want.Name], changed = have.Data, true
		}
	}
	return changed, nil
}

// repeatsKey finds what a plain update accepts and server-side apply does not: a variable, a port
// or a host alias that is listed twice.
func repeatsKey(spec *corev1.PodSpec) bool {
	return repeats(spec.HostAliases, func(a corev1.HostAlias) string { return a.IP }) ||
		slices.ContainsFunc(slices.Concat(spec.InitContainers, spec.Containers), func(c corev1.Container) bool {
			return repeats(c.Env, func(v corev1.EnvVar) string { return v.Name }) ||
				repeats(c.Ports, func(p corev1.ContainerPort) string { return fmt.Sprintf("%d/%s", p.ContainerPort, p.Protocol) })
		})
}

func repeats[T any](items []T, key func(T) string) bool {
	keys := sets.New[string]()
	for _, item := range items {
		keys.Insert(key(item))
	}
	return keys.Len() < len(items)
}

// templateHash covers all that needs new pods when it changes: the template but for the copies of
// the resource's annotations, the config that it mounts, and what a StatefulSet adds to its pods.
func templateHash(workload kube.Object, inherited []string, planned []kube.Object) (string, error) {
	parts, _ := partsOf(workload)
	template := parts.template.DeepCopy()
	for _, key := range inherited {
		delete(template.Annotations, key)
	}
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(template)
	if err != nil {
		return "", fmt.Errorf("encode the pod template: %w", err)
	}
	// A newer Kubernetes library may write or omit empty members, which must not replace pods.
	dropEmpty(content)
	mounted := rollout.MountedConfigMaps(&template.Spec)
	for _, object := range planned {
		if config, ok := object.(*corev1.ConfigMap); ok && slices.Contains(mounted, config.Name) {
			content["ConfigMap "+config.Name] = config.Data
		}
	}
	if set, ok := workload.(*appsv1.StatefulSet); ok {
		content["StatefulSet"] = append([]string{set.Spec.ServiceName}, parts.claims...)
	}
	return digest(content)
}

func dropEmpty(value any) (empty bool) {
	switch value := value.(type) {
	case map[string]any:
		maps.DeleteFunc(value, func(_ string, member any) bool { return dropEmpty(member) })
		return len(value) == 0
	case []any:
		for _, item := range value {
			dropEmpty(item)
		}
		return len(value) == 0
	}
	return value == nil
}
