package recorded

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/otelkeeper/otelkeeper/internal/core/kube"
)

// node is a JSON object.
type node = map[string]any

// comparison holds both sides, by "kind/name".
type comparison struct {
	Case
	minor     int
	want, got map[string]node
}

// Diff compares the objects that were generated for c, as an API server of the given minor version
// returns them, with the recording. It returns what differs beyond Differences, and which of those
// it met.
func (c Case) Diff(live []*unstructured.Unstructured, minor int) (diff string, met []string) {
	both := &comparison{Case: c, minor: minor, want: index(c.Upstream), got: index(live)}
	for _, difference := range Differences {
		want, got := clone(both.want), clone(both.got)
		difference.apply(both)
		if !reflect.DeepEqual(want, both.want) || !reflect.DeepEqual(got, both.got) {
			met = append(met, difference.Name)
		}
	}
	return cmp.Diff(both.want, both.got), met
}

func clone(objects map[string]node) map[string]node {
	copies := make(map[string]node, len(objects))
	for key, object := range objects {
		copies[key] = runtime.DeepCopyJSON(object)
	}
	return copies
}

func index(objects []*unstructured.Unstructured) map[string]node {
	indexed := map[string]node{}
	for _, object := range objects {
		indexed[object.GetKind()+"/"+object.GetName()] = normalize(object.DeepCopy().Object)
	}
	return indexed
}

// normalize removes what the API server assigns, and spellings that have no meaning.
func normalize(object node) node {
	delete(object, "status")
	metadata := at(object, "metadata")
	for _, assigned := range []string{"uid", "resourceVersion", "generation", "creationTimestamp", "managedFields"} {
		delete(metadata, assigned)
	}
	for _, owner := range each(metadata, "ownerReferences") {
		delete(owner, "uid")
	}
	dropAnnotations(metadata, "deployment.kubernetes.io/revision", "deprecated.daemonset.template.generation")

	switch spec := at(object, "spec"); object["kind"] {
	case "Service":
		if spec["clusterIP"] != "None" {
			delete(spec, "clusterIP")
			delete(spec, "clusterIPs")
		}
	case "ClusterRole":
		object["rules"] = grants(each(object, "rules"))
	case kube.KindAllocator:
		dropEmpty(spec, "resources", "podDnsConfig")
		dropEmpty(at(spec, "observability"), "metrics")
		dropEmpty(spec, "observability")
		respellDuration(spec, "collectorNotReadyGracePeriod")
		respellDuration(at(spec, "prometheusCR"), "scrapeInterval")
		if at(spec, "prometheusCR")["enabled"] == nil { // It holds only the schema's defaults.
			delete(spec, "prometheusCR")
		}
	}
	return object
}

// grants returns rules as a set, since their order and grouping have no meaning.
func grants(rules []node) node {
	set := node{}
	for _, rule := range rules {
		for _, group := range texts(rule, "apiGroups") {
			for _, resource := range texts(rule, "resources") {
				for _, verb := range texts(rule, "verbs") {
					set[verb+" "+resource+"."+group] = true
				}
			}
		}
	}
	return set
}

func respellDuration(parent node, key string) {
	if duration, err := time.ParseDuration(text(parent, key)); err == nil {
		parent[key] = duration.String()
	}
}

func dropEmpty(parent node, keys ...string) {
	for _, key := range keys {
		if member, isObject := parent[key].(node); isObject && len(member) == 0 {
			delete(parent, key)
		}
	}
}

func dropAnnotations(metadata node, prefixes ...string) {
	maps.DeleteFunc(at(metadata, "annotations"), func(key string, _ any) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
	})
	dropEmpty(metadata, "annotations")
}

// at returns the object at path, or nil.
func at(parent node, path ...string) node {
	for _, key := range path {
		parent, _ = parent[key].(node)
	}
	return parent
}

func text(parent node, key string) string {
	value, _ := parent[key].(string)
	return value
}

func each(parent node, key string) []node    { return items[node](parent, key) }
func texts(parent node, key string) []string { return items[string](parent, key) }

func items[T any](parent node, key string) []T {
	list, _ := parent[key].([]any)
	var typed []T
	for _, item := range list {
		if value, ok := item.(T); ok {
			typed = append(typed, value)
		}
	}
	return typed
}

// workload is the parts of a Deployment, DaemonSet or StatefulSet that differences touch.
type workload struct {
	key, kind                    string
	spec, annotations, pod, main node
}

func workloads(objects map[string]node) []workload {
	var found []workload
	for key, object := range objects {
		template := at(object, "spec", "template")
		for _, container := range each(at(template, "spec"), "containers") {
			if slices.Contains([]string{"otc-container", "ta-container", "opamp-bridge-container"}, text(container, "name")) {
				found = append(found, workload{
					key, text(object, "kind"), at(object, "spec"), at(template, "metadata", "annotations"), at(template, "spec"), container,
				})
			}
		}
	}
	return found
}

// eachWorkload calls edit with each recorded workload and ours of the same name.
func (c *comparison) eachWorkload(edit func(want, got workload)) {
	for _, want := range workloads(c.want) {
		for _, got := range workloads(c.got) {
			if got.key == want.key {
				edit(want, got)
			}
		}
	}
}
