package owned

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/internal/core/kube"
	"github.com/otelkeeper/otelkeeper/internal/core/rollout"
)

// ensureChild applies a child other than the workload, in a form that suits all running pods.
func (p *pass) ensureChild(ctx context.Context, k *kind, planned kube.Object, s *step) error {
	object, _ := planned.DeepCopyObject().(kube.Object)
	known := p.index.get(k, object)
	s.fit(object)
	if role, ok := object.(*rbacv1.ClusterRole); ok {
		if err := p.inherit(ctx, role, known); err != nil {
			return err
		}
	}
	m, err := p.manifest(k, object)
	if err != nil || p.inPlace(known, m) {
		return err
	}

	if s.guarding() {
		// Both would cut the old pods off: a first policy, and a route to the new ports only.
		if k.leadsToPort && known != nil || k == networkPolicies && known == nil {
			p.warnf("%s %s follows the spec once the new pods are proven", k.Kind, object.GetName())
			return nil
		}
		if err := p.widen(ctx, object); err != nil {
			return err
		}
		if m, err = p.manifest(k, object); err != nil {
			return err
		}
	}
	err = p.ensure(ctx, m)
	if apierrors.IsForbidden(err) && k.clusterScoped && known != nil && known.upstream {
		p.warnf("%s %s grants more than the operator may, so it stays as it is: keep it up to date yourself", k.Kind, known.Name)
		return nil
	}
	return err
}

// fit adjusts object to the template and the selector that the workload really has.
func (s *step) fit(object kube.Object) {
	if s == nil {
		return
	}
	var selector map[string]string
	switch o := object.(type) {
	case *corev1.ConfigMap:
		if data := s.lastGood.ConfigMaps[o.Name]; data != nil && s.state.Hold == rollout.RolledBack {
			o.Data = data
		}
	case *corev1.Service:
		selector = o.Spec.Selector
	case *policyv1.PodDisruptionBudget:
		if o.Spec.Selector != nil {
			selector = o.Spec.Selector.MatchLabels
		}
	}
	if r := s.current.record; r != nil {
		for key, value := range r.workload.selector {
			if _, selects := selector[key]; selects {
				selector[key] = value
			}
		}
	}
}

// inherit keeps the rules that a role had when we took it over, for as long as its collector lives.
// Someone may rely on one that we would not infer.
func (p *pass) inherit(ctx context.Context, role *rbacv1.ClusterRole, known *record) error {
	if known == nil {
		return nil
	}
	var extra []rbacv1.PolicyRule
	if known.upstream {
		have, err := present(ctx, p.client, role)
		if err != nil {
			return err
		}
		extra = have.Rules
	} else if json.Unmarshal([]byte(known.inherited), &extra) != nil {
		return nil //nolint:nilerr // A role of our own making has no such annotation.
	}
	text, err := json.Marshal(extra)
	if err != nil {
		return fmt.Errorf("encode the rules of ClusterRole %s: %w", role.Name, err)
	}
	annotate(role, inheritedAnnotation, string(text))
	role.Rules = union(role.Rules, extra)
	return nil
}

// widen adds to object what its present form gives the old pods: ports, traffic and rights.
func (p *pass) widen(ctx context.Context, object kube.Object) error {
	switch want := object.(type) {
	case *corev1.Service:
		have, err := present(ctx, p.client, want)
		want.Spec.Ports = unionPorts(have.Spec.Ports, want.Spec.Ports)
		return err
	case *networkingv1.NetworkPolicy:
		have, err := present(ctx, p.client, want)
		want.Spec.Ingress = union(want.Spec.Ingress, have.Spec.Ingress)
		want.Spec.Egress = union(want.Spec.Egress, have.Spec.Egress)
		return err
	case *rbacv1.ClusterRole:
		have, err := present(ctx, p.client, want)
		want.Rules = union(want.Rules, have.Rules)
		return err
	case *rbacv1.ClusterRoleBinding:
		have, err := present(ctx, p.client, want)
		want.Subjects = union(want.Subjects, have.Subjects)
		return err
	}
	return nil
}

// present reads the object that is named like want. It is empty if there is none.
func present[T any, P interface {
	*T
	client.Object
}](ctx context.Context, c client.Reader, want P) (P, error) {
	have := P(new(T))
	if err := c.Get(ctx, client.ObjectKeyFromObject(want), have); client.IgnoreNotFound(err) != nil {
		return have, fmt.Errorf("read %s %s: %w", want.GetObjectKind().GroupVersionKind().Kind, want.GetName(), err)
	}
	return have, nil
}

func union[T any](first, second []T) []T {
	for _, item := range second {
		if !slices.ContainsFunc(first, func(known T) bool { return equality.Semantic.DeepEqual(known, item) }) {
			first = append(first, item)
		}
	}
	return first
}

// unionPorts keeps the old ports as they are, names too, and adds the new numbers.
func unionPorts(old, wanted []corev1.ServicePort) []corev1.ServicePort {
	ports := slices.Clone(old)
	for _, port := range wanted {
		if slices.ContainsFunc(ports, func(p corev1.ServicePort) bool { return p.Port == port.Port && p.Protocol == port.Protocol }) {
			continue
		}
		if slices.ContainsFunc(ports, func(p corev1.ServicePort) bool { return p.Name == port.Name }) {
			port.Name = strings.ToLower(fmt.Sprintf("next-%d-%s", port.Port, port.Protocol))
		}
		if port.TargetPort == (intstr.IntOrString{}) {
			port.TargetPort = intstr.FromInt32(port.Port)
		}
		ports = append(ports, port)
	}
	return ports
}
