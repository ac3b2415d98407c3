// Package owned is the one path by which generated objects are applied, taken over and pruned.
package owned

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/internal/core/objects"
)

// kind says how the objects of one kind are watched and kept.
type kind struct {
	schema.GroupVersionKind

	// object and list are set where more than metadata is watched.
	object func() client.Object
	list   func() client.ObjectList
	// served is set for the kinds of optional APIs.
	served        func(objects.Cluster) bool
	clusterScoped bool
	// required kinds must be in place before new pods start.
	required bool
	// expendable kinds can be pruned while pods of the last good template still run.
	expendable bool
	// leadsToPort kinds name a port of the Service, and so stay as they are while those pods run.
	leadsToPort bool
}

func gvk(apiVersion, name string) schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(apiVersion, name)
}

var (
	serviceAccounts     = &kind{GroupVersionKind: gvk("v1", "ServiceAccount"), required: true}
	configMaps          = &kind{GroupVersionKind: gvk("v1", "ConfigMap"), required: true}
	services            = &kind{GroupVersionKind: gvk("v1", "Service"), required: true}
	networkPolicies     = &kind{GroupVersionKind: gvk("networking.k8s.io/v1", "NetworkPolicy"), required: true, expendable: true}
	clusterRoles        = &kind{GroupVersionKind: gvk("rbac.authorization.k8s.io/v1", "ClusterRole"), clusterScoped: true}
	clusterRoleBindings = &kind{GroupVersionKind: gvk("rbac.authorization.k8s.io/v1", "ClusterRoleBinding"), clusterScoped: true}

	deployments = &kind{
		GroupVersionKind: gvk("apps/v1", "Deployment"),
		object:           func() client.Object { return &appsv1.Deployment{} },
		list:             func() client.ObjectList { return &appsv1.DeploymentList{} },
	}
	daemonSets = &kind{
		GroupVersionKind: gvk("apps/v1", "DaemonSet"),
		object:           func() client.Object { return &appsv1.DaemonSet{} },
		list:             func() client.ObjectList { return &appsv1.DaemonSetList{} },
	}
	statefulSets = &kind{
		GroupVersionKind: gvk("apps/v1", "StatefulSet"),
		object:           func() client.Object { return &appsv1.StatefulSet{} },
		list:             func() client.ObjectList { return &appsv1.StatefulSetList{} },
	}
	workloadKinds = []*kind{deployments, daemonSets, statefulSets}

	pods = &kind{
		GroupVersionKind: gvk("v1", "Pod"),
		object:           func() client.Object { return &corev1.Pod{} },
		list:             func() client.ObjectList { return &corev1.PodList{} },
	}
)

// childKinds lists what a plan may hold, in the order in which it is applied.
var childKinds = []*kind{
	serviceAccounts,
	clusterRoles,
	clusterRoleBindings,
	configMaps,
	services,
	networkPolicies,
	{GroupVersionKind: gvk("cert-manager.io/v1", "Issuer"), served: func(c objects.Cluster) bool { return c.CertManager }},
	{GroupVersionKind: gvk("cert-manager.io/v1", "Certificate"), served: func(c objects.Cluster) bool { return c.CertManager }},
	{GroupVersionKind: gvk("opentelemetry.io/v1alpha1", "TargetAllocator"), required: true},
	deployments,
	daemonSets,
	statefulSets,
	{GroupVersionKind: gvk("policy/v1", "PodDisruptionBudget"), expendable: true},
	{GroupVersionKind: gvk("autoscaling/v2", "HorizontalPodAutoscaler"), expendable: true},
	{GroupVersionKind: gvk("networking.k8s.io/v1", "Ingress"), leadsToPort: true},
	{GroupVersionKind: gvk("route.openshift.io/v1", "Route"), served: func(c objects.Cluster) bool { return c.Routes }},
	{GroupVersionKind: gvk("gateway.networking.k8s.io/v1", "HTTPRoute"), served: func(c objects.Cluster) bool { return c.HTTPRoutes }, leadsToPort: true},
	{GroupVersionKind: gvk("monitoring.coreos.com/v1", "ServiceMonitor"), served: func(c objects.Cluster) bool { return c.ServiceMonitors }, expendable: true},
	{GroupVersionKind: gvk("monitoring.coreos.com/v1", "PodMonitor"), served: func(c objects.Cluster) bool { return c.PodMonitors }, expendable: true},
}

func (k *kind) newObject() client.Object {
	if k.object != nil {
		return k.object()
	}
	object := &metav1.PartialObjectMetadata{}
	object.SetGroupVersionKind(k.GroupVersionKind)
	return object
}

func (k *kind) newList() client.ObjectList {
	if k.list != nil {
		return k.list()
	}
	list := &metav1.PartialObjectMetadataList{}
	list.SetGroupVersionKind(k.GroupVersion().WithKind(k.Kind + "List"))
	return list
}
