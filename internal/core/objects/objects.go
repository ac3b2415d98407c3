package objects

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"maps"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/otelkeeper/otelkeeper/api/v1beta1"
)

// Hash returns the hex SHA-256 of a config file.
func Hash(file string) string {
	sum := sha256.Sum256([]byte(file))
	return hex.EncodeToString(sum[:])
}

// ConfigMap returns a ConfigMap that holds one file.
func (o Owner) ConfigMap(name, key, file string) *corev1.ConfigMap {
	return &corev1.ConfigMap{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"},
		ObjectMeta: o.Meta(name),
		Data:       map[string]string{key: file},
	}
}

// ServiceAccount returns a ServiceAccount.
func (o Owner) ServiceAccount(name string) *corev1.ServiceAccount {
	return &corev1.ServiceAccount{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "ServiceAccount"},
		ObjectMeta: o.Meta(name),
	}
}

// Service returns a ClusterIP Service for the resource's pods, with the Service settings of spec.
func (o Owner) Service(name string, spec v1beta1.CommonSpec, ports []corev1.ServicePort) *corev1.Service {
	service := (&corev1.Service{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Service"},
		ObjectMeta: o.Meta(name),
		Spec: corev1.ServiceSpec{
			Type:                  corev1.ServiceTypeClusterIP,
			Selector:              maps.Clone(o.Selector),
			Ports:                 ports,
			IPFamilies:            spec.IPFamilies,
			IPFamilyPolicy:        spec.IPFamilyPolicy,
			TrafficDistribution:   spec.TrafficDistribution,
			SessionAffinity:       spec.SessionAffinity,
			SessionAffinityConfig: spec.SessionAffinityConfig,
		},
	}).DeepCopy()
	if !o.cluster.TrafficDistribution() { // It is only a hint, and applying an unknown field fails.
		service.Spec.TrafficDistribution = nil
	}
	for i, port := range service.Spec.Ports {
		port = CompletePort(port)
		port.NodePort = 0
		service.Spec.Ports[i] = port
	}
	return service
}

// CompletePort fills in a port's protocol and target as the API server would.
func CompletePort(port corev1.ServicePort) corev1.ServicePort {
	port.Protocol = cmp.Or(port.Protocol, corev1.ProtocolTCP)
	if port.TargetPort.IntVal == 0 && port.TargetPort.StrVal == "" {
		port.TargetPort = intstr.FromInt32(port.Port)
	}
	return port
}

// ContainerPort returns the port on which the container must listen for a port of the spec.
func ContainerPort(port v1beta1.Port) corev1.ContainerPort {
	service := CompletePort(port.ServicePort)
	return corev1.ContainerPort{
		Name:          service.Name,
		ContainerPort: cmp.Or(service.TargetPort.IntVal, service.Port),
		HostPort:      port.HostPort,
		Protocol:      service.Protocol,
	}
}

// DisruptionBudget returns a PodDisruptionBudget. Without a budget, one pod may be unavailable.
func (o Owner) DisruptionBudget(name string, budget *v1beta1.DisruptionBudget) *policyv1.PodDisruptionBudget {
	limits := ptr.Deref(budget.DeepCopy(), v1beta1.DisruptionBudget{})
	if limits.MinAvailable == nil && limits.MaxUnavailable == nil {
		limits.MaxUnavailable = new(intstr.FromInt32(1))
	}
	return &policyv1.PodDisruptionBudget{
		TypeMeta:   metav1.TypeMeta{APIVersion: "policy/v1", Kind: "PodDisruptionBudget"},
		ObjectMeta: o.Meta(name),
		Spec: policyv1.PodDisruptionBudgetSpec{
			Selector:       o.LabelSelector(),
			MinAvailable:   limits.MinAvailable,
			MaxUnavailable: limits.MaxUnavailable,
		},
	}
}

// NetworkPolicy returns a policy that admits traffic from anywhere to the ports of pod's containers.
func (o Owner) NetworkPolicy(name string, pod corev1.PodSpec) *networkingv1.NetworkPolicy {
	type key struct {
		number   int32
		protocol corev1.Protocol
	}
	var ports []networkingv1.NetworkPolicyPort
	seen := map[key]bool{}
	for _, containers := range [][]corev1.Container{pod.Containers, pod.InitContainers} {
		for _, container := range containers {
			for _, port := range container.Ports {
				k := key{port.ContainerPort, cmp.Or(port.Protocol, corev1.ProtocolTCP)}
				if !seen[k] {
					seen[k] = true
					ports = append(ports, PolicyPort(k.protocol, k.number))
				}
			}
		}
	}
	return &networkingv1.NetworkPolicy{
		TypeMeta:   metav1.TypeMeta{APIVersion: "networking.k8s.io/v1", Kind: "NetworkPolicy"},
		ObjectMeta: o.Meta(name),
		Spec: networkingv1.NetworkPolicySpec{
			PodSelector: *o.LabelSelector(),
			PolicyTypes: []networkingv1.PolicyType{networkingv1.PolicyTypeIngress},
			Ingress:     []networkingv1.NetworkPolicyIngressRule{{Ports: ports}},
		},
	}
}

// PolicyPort returns a port of a NetworkPolicy.
func PolicyPort(protocol corev1.Protocol, number int32) networkingv1.NetworkPolicyPort {
	return networkingv1.NetworkPolicyPort{Protocol: &protocol, Port: new(intstr.FromInt32(number))}
}
