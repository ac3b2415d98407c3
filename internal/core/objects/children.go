package objects

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/otelkeeper/otelkeeper/internal/core/kube"
)

// ChildKind is a kind of object that a Plan may hold. Each is compared by its address.
type ChildKind struct {
	schema.GroupVersionKind

	ClusterScoped bool
	// Served says whether a cluster has the kind. It is nil for a kind that every cluster has.
	Served func(Cluster) bool

	// Prerequisite kinds must be in place before new pods start.
	Prerequisite bool
	// Expendable kinds are of no use to running pods, and so can be deleted during a rollout.
	Expendable bool
	// Additive kinds can serve old and new pods at once, by holding the ports or rules of both.
	Additive bool
	// NamesPort kinds lead to one port of the Service, and so serve either the old pods or the new.
	NamesPort bool
}

// The kinds of child that have rules of their own.
var (
	ServiceAccounts     = &ChildKind{GroupVersionKind: gvk("v1", "ServiceAccount"), Prerequisite: true}
	ClusterRoles        = &ChildKind{GroupVersionKind: gvk(rbacAPI, "ClusterRole"), ClusterScoped: true, Additive: true}
	ClusterRoleBindings = &ChildKind{GroupVersionKind: gvk(rbacAPI, "ClusterRoleBinding"), ClusterScoped: true, Additive: true}
	ConfigMaps          = &ChildKind{GroupVersionKind: gvk("v1", "ConfigMap"), Prerequisite: true}
	NetworkPolicies     = &ChildKind{
		GroupVersionKind: gvk("networking.k8s.io/v1", "NetworkPolicy"), Prerequisite: true, Expendable: true, Additive: true,
	}
)

const rbacAPI = "rbac.authorization.k8s.io/v1"

// ChildKinds lists what a Plan may hold, in the order in which it is applied.
var ChildKinds = []*ChildKind{
	ServiceAccounts,
	ClusterRoles,
	ClusterRoleBindings,
	ConfigMaps,
	{GroupVersionKind: gvk("v1", "Service"), Prerequisite: true, Additive: true},
	NetworkPolicies,
	{GroupVersionKind: gvk("cert-manager.io/v1", "Issuer"), Served: func(c Cluster) bool { return c.CertManager }},
	{GroupVersionKind: gvk("cert-manager.io/v1", "Certificate"), Served: func(c Cluster) bool { return c.CertManager }},
	{GroupVersionKind: kube.Allocator.GroupVersionKind, Prerequisite: true},
	{GroupVersionKind: kube.Deployment.GroupVersionKind},
	{GroupVersionKind: kube.DaemonSet.GroupVersionKind},
	{GroupVersionKind: kube.StatefulSet.GroupVersionKind},
	{GroupVersionKind: gvk("policy/v1", "PodDisruptionBudget"), Expendable: true},
	{GroupVersionKind: gvk("autoscaling/v2", "HorizontalPodAutoscaler"), Expendable: true},
	{GroupVersionKind: gvk("networking.k8s.io/v1", "Ingress"), NamesPort: true},
	{GroupVersionKind: gvk("route.openshift.io/v1", "Route"), Served: func(c Cluster) bool { return c.Routes }},
	{
		GroupVersionKind: gvk("gateway.networking.k8s.io/v1", "HTTPRoute"), NamesPort: true,
		Served: func(c Cluster) bool { return c.HTTPRoutes },
	},
	{
		GroupVersionKind: gvk("monitoring.coreos.com/v1", "ServiceMonitor"), Expendable: true,
		Served: func(c Cluster) bool { return c.ServiceMonitors },
	},
	{
		GroupVersionKind: gvk("monitoring.coreos.com/v1", "PodMonitor"), Expendable: true,
		Served: func(c Cluster) bool { return c.PodMonitors },
	},
}

func gvk(apiVersion, kind string) schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(apiVersion, kind)
}

// IsWorkload reports whether the kind is Deployment, DaemonSet or StatefulSet.
func (k *ChildKind) IsWorkload() bool {
	_, found := kube.KindNamed(kube.WorkloadKinds(), k.Kind)
	return found
}
