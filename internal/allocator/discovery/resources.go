package discovery

import (
	"github.com/prometheus/prometheus/discovery/kubernetes"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/cache"

	"github.com/otelkeeper/otelkeeper/internal/allocator/informer"
)

type resource string

const (
	endpointsResource      resource = "endpoints"
	endpointSlicesResource resource = "endpointslices"
	ingressesResource      resource = "ingresses"
	jobsResource           resource = "jobs"
	namespacesResource     resource = "namespaces"
	nodesResource          resource = "nodes"
	podsResource           resource = "pods"
	replicaSetsResource    resource = "replicasets"
	servicesResource       resource = "services"
)

var resourceOf = map[kubernetes.Role]resource{
	kubernetes.RoleEndpoint:      endpointsResource,
	kubernetes.RoleEndpointSlice: endpointSlicesResource,
	kubernetes.RoleIngress:       ingressesResource,
	kubernetes.RoleNode:          nodesResource,
	kubernetes.RolePod:           podsResource,
	kubernetes.RoleService:       servicesResource,
}

// newInformer gives each resource the indexes that Prometheus's discoverers look up by name.
//
//nolint:staticcheck // Jobs still ask for Endpoints.
func newInformer(key watchKey, onHealth func()) *informer.Informer {
	options := func(example runtime.Object, indexers cache.Indexers) informer.Options {
		indexers[cache.NamespaceIndex] = cache.MetaNamespaceIndexFunc
		return informer.Options{
			Example: example, Indexers: indexers, Labels: key.labels, Fields: key.fields, Trim: trim, OnHealth: onHealth,
		}
	}
	client, namespace := key.cluster.client, key.namespace
	switch key.resource {
	case endpointsResource:
		return informer.New(client.CoreV1().Endpoints(namespace),
			options(&corev1.Endpoints{}, cache.Indexers{"pod": index(podsOfEndpoints)}))
	case endpointSlicesResource:
		return informer.New(client.DiscoveryV1().EndpointSlices(namespace),
			options(&discoveryv1.EndpointSlice{}, cache.Indexers{"service": index(serviceOfSlice)}))
	case podsResource:
		return informer.New(client.CoreV1().Pods(namespace),
			options(&corev1.Pod{}, cache.Indexers{"replicaset": byController("ReplicaSet"), "job": byController("Job")}))
	case ingressesResource:
		return informer.New(client.NetworkingV1().Ingresses(namespace), options(&networkingv1.Ingress{}, cache.Indexers{}))
	case jobsResource:
		return informer.New(client.BatchV1().Jobs(namespace), options(&batchv1.Job{}, cache.Indexers{}))
	case namespacesResource:
		return informer.New(client.CoreV1().Namespaces(), options(&corev1.Namespace{}, cache.Indexers{}))
	case nodesResource:
		return informer.New(client.CoreV1().Nodes(), options(&corev1.Node{}, cache.Indexers{}))
	case replicaSetsResource:
		return informer.New(client.AppsV1().ReplicaSets(namespace), options(&appsv1.ReplicaSet{}, cache.Indexers{}))
	default:
		return informer.New(client.CoreV1().Services(namespace), options(&corev1.Service{}, cache.Indexers{}))
	}
}

// nodeIndexes are added only for a job that attaches node metadata, as they are large.
var nodeIndexes = map[resource]cache.Indexers{
	endpointsResource:      {"node": index(nodesOfEndpoints)},
	endpointSlicesResource: {"node": index(nodesOfSlice)},
	podsResource:           {"node": index(nodeOfPod)},
}

func index[T any](keys func(T) []string) cache.IndexFunc {
	return func(object any) ([]string, error) {
		if typed, ok := object.(T); ok {
			return keys(typed), nil
		}
		return nil, nil
	}
}

func nodeOfPod(pod *corev1.Pod) []string { return []string{pod.Spec.NodeName} }

func byController(kind string) cache.IndexFunc {
	return index(func(pod *corev1.Pod) []string {
		if owner := metav1.GetControllerOfNoCopy(pod); owner != nil && owner.Kind == kind {
			return []string{pod.Namespace + "/" + owner.Name}
		}
		return nil
	})
}

func serviceOfSlice(slice *discoveryv1.EndpointSlice) []string {
	return []string{slice.Namespace + "/" + slice.Labels[discoveryv1.LabelServiceName]}
}

func nodesOfSlice(slice *discoveryv1.EndpointSlice) (nodes []string) {
	for _, endpoint := range slice.Endpoints {
		nodes = appendNode(nodes, endpoint.TargetRef, endpoint.NodeName)
	}
	return nodes
}

func nodesOfEndpoints(endpoints *corev1.Endpoints) (nodes []string) { //nolint:staticcheck // Jobs still ask for Endpoints.
	for _, subset := range endpoints.Subsets {
		for _, address := range subset.Addresses {
			nodes = appendNode(nodes, address.TargetRef, address.NodeName)
		}
	}
	return nodes
}

func appendNode(nodes []string, ref *corev1.ObjectReference, nodeName *string) []string {
	switch {
	case ref != nil && ref.Kind == "Node":
		return append(nodes, ref.Name)
	case nodeName != nil:
		return append(nodes, *nodeName)
	default:
		return nodes
	}
}

func podsOfEndpoints(endpoints *corev1.Endpoints) (pods []string) { //nolint:staticcheck // Jobs still ask for Endpoints.
	for _, subset := range endpoints.Subsets {
		for _, address := range subset.Addresses {
			if ref := address.TargetRef; ref != nil && ref.Kind == "Pod" {
				pods = append(pods, ref.Namespace+"/"+ref.Name)
			}
		}
	}
	return pods
}
