package otelconf

import (
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
)

var read = []string{"get", "list", "watch"}

// need is a right that a component needs, always or under a condition on its settings.
type need struct {
	group     string
	resources []string
	verbs     []string
	when      func(settings object) bool
}

// component is a kind and a type. The type has no underscores, so that it covers both spellings.
type component struct {
	kind Kind
	typ  string
}

var kubeletStats = component{Receiver, "kubeletstats"}

// needs is the table of rights. k8s_objects is not in it, as its rights are whatever it names.
var needs = map[component][]need{
	{Processor, "k8sattributes"}: {
		{"", []string{"pods", "namespaces"}, read, nil},
		{"", []string{"nodes"}, read, extractsNode},
		{"apps", []string{"replicasets"}, read, extractsDeployment},
		{"apps", []string{"deployments"}, read, extractsFrom("deployment")},
		{"apps", []string{"statefulsets"}, read, extractsFrom("statefulset")},
		{"apps", []string{"daemonsets"}, read, extractsFrom("daemonset")},
		{"batch", []string{"jobs"}, read, extractsJob},
	},
	{Processor, "resourcedetection"}: {
		{"", []string{"nodes"}, []string{"get", "list"}, detects("k8snode", "k8s_api")},
		{"config.openshift.io", []string{"infrastructures", "infrastructures/status"}, read, detects("openshift")},
	},
	kubeletStats: {
		{"", []string{"nodes/stats"}, []string{"get"}, nil},
		{"", []string{"nodes/proxy"}, []string{"get"}, readsKubeletPods},
	},
	{Receiver, "k8sevents"}: {
		{"", []string{"events"}, read, nil},
	},
	{Receiver, "k8scluster"}: {
		{"", []string{
			"events", "namespaces", "namespaces/status", "nodes", "nodes/spec", "persistentvolumeclaims", "persistentvolumes",
			"pods", "pods/status", "replicationcontrollers", "replicationcontrollers/status", "resourcequotas", "services",
		}, read, nil},
		{"apps", []string{"daemonsets", "deployments", "replicasets", "statefulsets"}, read, nil},
		{"extensions", []string{"daemonsets", "deployments", "replicasets"}, read, nil},
		{"batch", []string{"jobs", "cronjobs"}, read, nil},
		{"autoscaling", []string{"horizontalpodautoscalers"}, read, nil},
		{"quota.openshift.io", []string{"clusterresourcequotas"}, read, func(s object) bool { return s["distribution"] == "openshift" }},
	},
	{Extension, "k8sobserver"}: {
		{"", []string{"pods"}, []string{"list", "watch"}, observes("pods", true)},
		{"", []string{"services"}, []string{"list", "watch"}, observes("services", false)},
		{"", []string{"nodes"}, []string{"list", "watch"}, observes("nodes", false)},
		{"networking.k8s.io", []string{"ingresses"}, []string{"list", "watch"}, observes("ingresses", false)},
	},
	{Extension, "k8sleaderelector"}: {
		{"coordination.k8s.io", []string{"leases"}, []string{"get", "list", "watch", "create", "update", "patch", "delete"}, nil},
	},
}

// Rights returns the cluster-wide rights that the enabled components need, sorted and each once.
func (c *Config) Rights() []rbacv1.PolicyRule {
	wanted := grants{}
	for _, kind := range []Kind{Receiver, Processor, Extension} {
		for _, id := range c.Enabled(kind) {
			key, settings := component{kind, withoutUnderscores(id.Type())}, c.settings(kind, id)
			for _, n := range needs[key] {
				if n.when == nil || n.when(settings) {
					wanted.add(n.group, n.resources, n.verbs)
				}
			}
			if key == (component{Receiver, "k8sobjects"}) {
				wanted.addObjects(objectsAt(settings, "objects"))
			}
		}
	}
	return wanted.rules()
}

// MaxRights returns the most that the operator passes on to collectors: whatever a component with
// fixed needs can ask for, and reading events in their newer API. It includes no Secrets.
func MaxRights() []rbacv1.PolicyRule {
	all := grants{}
	for _, list := range needs {
		for _, n := range list {
			all.add(n.group, n.resources, n.verbs)
		}
	}
	all.add("events.k8s.io", []string{"events"}, read)
	return all.rules()
}

// NeedsNodeName reports whether a component expects the variable K8S_NODE_NAME.
func (c *Config) NeedsNodeName() bool {
	return slices.ContainsFunc(c.Enabled(kubeletStats.kind), func(id ID) bool {
		return withoutUnderscores(id.Type()) == kubeletStats.typ
	})
}

func (g grants) addObjects(objects []object) {
	for _, o := range objects {
		name, group := at[string](o, "name"), at[string](o, "group")
		if name == "" || hasVariable(name+group) {
			continue
		}
		verbs := []string{"list"}
		switch {
		case o["mode"] == "watch":
			verbs = append(verbs, "watch")
		case o["mode"] == "pull" && name != "events" && name != "events.k8s.io":
			verbs = append(verbs, "get")
		}
		g.add(group, []string{name}, verbs)
	}
}

func extractsFrom(source string) func(object) bool {
	return func(settings object) bool {
		rules := slices.Concat(objectsAt(settings, "extract", "labels"), objectsAt(settings, "extract", "annotations"))
		return slices.ContainsFunc(rules, func(rule object) bool { return rule["from"] == source })
	}
}

func extractedMetadata(settings object) []string {
	return stringsAt[string](settings, "extract", "metadata")
}

func extractsNode(settings object) bool {
	return extractsFrom("node")(settings) ||
		slices.ContainsFunc(extractedMetadata(settings), func(name string) bool { return strings.Contains(name, "k8s.node") })
}

// extractsDeployment is true of the default metadata too, which has the Deployment's name.
func extractsDeployment(settings object) bool {
	metadata := extractedMetadata(settings)
	return len(metadata) == 0 || extractsFrom("deployment")(settings) ||
		containsAny(metadata, "k8s.deployment.name", "k8s.deployment.uid", "service.name")
}

func extractsJob(settings object) bool {
	return extractsFrom("job")(settings) || slices.Contains(extractedMetadata(settings), "k8s.cronjob.uid")
}

func detects(detectors ...string) func(object) bool {
	return func(settings object) bool { return containsAny(stringsAt[string](settings, "detectors"), detectors...) }
}

func observes(resource string, byDefault bool) func(object) bool {
	return func(settings object) bool {
		if on, set := settings["observe_"+resource].(bool); set {
			return on
		}
		return byDefault
	}
}

// readsKubeletPods reports whether the receiver needs pod specs, which the kubelet serves as /pods.
func readsKubeletPods(settings object) bool {
	for _, level := range []string{"container", "pod"} {
		for _, metric := range []string{"cpu_limit", "cpu_request", "memory_limit", "memory_request"} {
			if at[bool](settings, "metrics", "k8s."+level+"."+metric+"_utilization", "enabled") {
				return true
			}
		}
	}
	return len(at[[]any](settings, "extra_metadata_labels")) > 0
}

func containsAny(list []string, wanted ...string) bool {
	return slices.ContainsFunc(list, func(item string) bool { return slices.Contains(wanted, item) })
}
