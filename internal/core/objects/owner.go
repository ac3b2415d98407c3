package objects

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
)

// The labels of generated objects.
const (
	LabelManagedBy = "app.kubernetes.io/managed-by"
	LabelInstance  = "app.kubernetes.io/instance"
	LabelPartOf    = "app.kubernetes.io/part-of"
	LabelComponent = "app.kubernetes.io/component"
	LabelName      = "app.kubernetes.io/name"
	LabelVersion   = "app.kubernetes.io/version"
)

// ManagedBy is the value of LabelManagedBy. It is part of immutable selectors, so it has to be upstream's.
const ManagedBy = "opentelemetry-operator"

// Component is the value of LabelComponent.
type Component string

// The components.
const (
	Collector Component = "opentelemetry-collector"
	Allocator Component = "opentelemetry-targetallocator"
	Bridge    Component = "opentelemetry-opamp-bridge"
)

// uncopiedPrefixes start the keys that speak of the resource alone. A deployment tool that found its
// keys on a child would take the child for its own, and prune it.
var uncopiedPrefixes = []string{
	"otelkeeper.dev/",
	"argocd.argoproj.io/",
	"kustomize.toolkit.fluxcd.io/",
	"helm.toolkit.fluxcd.io/",
	"helm.sh/",
	"meta.helm.sh/",
	"applyset.kubernetes.io/",
	corev1.LastAppliedConfigAnnotation,
}

// Instance returns the value of LabelInstance for a resource.
func Instance(resource metav1.Object) string {
	return Shorten("%s.%s", resource.GetNamespace(), resource.GetName())
}

// Selector returns the labels that identify a resource's pods. No edit of the resource changes them.
func Selector(resource metav1.Object, component Component) map[string]string {
	return map[string]string{
		LabelManagedBy: ManagedBy,
		LabelInstance:  Instance(resource),
		LabelPartOf:    "opentelemetry",
		LabelComponent: string(component),
	}
}

// Owner is a resource as its generated objects see it. Its methods build those objects.
type Owner struct {
	Namespace string
	// Selector selects the resource's pods, and is among the labels of each object.
	Selector map[string]string
	// Labels and Annotations are those of the resource that its objects inherit.
	Labels, Annotations map[string]string

	component Component
	version   string
	settings  Settings
	cluster   Cluster
}

// NewOwner describes resource. specImage is the image that its spec names, if any.
func NewOwner(resource metav1.Object, component Component, specImage string, settings Settings, cluster Cluster) Owner {
	return Owner{
		Namespace:   resource.GetNamespace(),
		Selector:    Selector(resource, component),
		Labels:      inheritable(resource.GetLabels(), settings.LabelsFilter),
		Annotations: inheritable(resource.GetAnnotations(), settings.AnnotationsFilter),
		component:   component,
		version:     versionLabel(specImage),
		settings:    settings,
		cluster:     cluster,
	}
}

// Meta returns the metadata of the object called name, with maps of its own.
func (o Owner) Meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Name:        name,
		Namespace:   o.Namespace,
		Labels:      Merge(map[string]string{LabelName: name}, o.Labels, o.Selector, map[string]string{LabelVersion: o.version}),
		Annotations: Merge(o.Annotations),
	}
}

// ClusterMeta returns the metadata of a cluster-scoped object. It inherits nothing: a label on a
// ClusterRole can aggregate its rules into the roles that every user holds.
func (o Owner) ClusterMeta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Name:   name,
		Labels: Merge(o.Selector, map[string]string{LabelName: name, LabelVersion: o.version}),
	}
}

// LabelSelector returns the selector of the resource's pods.
func (o Owner) LabelSelector() *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchLabels: maps.Clone(o.Selector)}
}

// Merge returns a new map in which later layers win, or nil if it would be empty.
func Merge(layers ...map[string]string) map[string]string {
	merged := map[string]string{}
	for _, layer := range layers {
		maps.Copy(merged, layer)
	}
	if len(merged) == 0 {
		return nil
	}
	return merged
}

func inheritable(entries map[string]string, filters []*regexp.Regexp) map[string]string {
	kept := filtered(entries, filters)
	maps.DeleteFunc(kept, func(key, _ string) bool {
		return slices.ContainsFunc(uncopiedPrefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
	})
	return kept
}

func filtered(entries map[string]string, filters []*regexp.Regexp) map[string]string {
	kept := maps.Clone(entries)
	maps.DeleteFunc(kept, func(key, _ string) bool {
		return slices.ContainsFunc(filters, func(filter *regexp.Regexp) bool { return filter.MatchString(key) })
	})
	return kept
}

// versionLabel returns the image's tag. Wherever upstream's label is valid it is kept, odd as it may
// be: the digest if there is no tag, and "latest" for a registry port with both tag and digest.
func versionLabel(image string) string {
	pieces := strings.Split(image, ":")
	var version string
	switch {
	case len(pieces) == 3 && strings.HasSuffix(pieces[1], "@sha256") && !strings.Contains(pieces[1], "/"):
		version = strings.TrimSuffix(pieces[1], "@sha256")
	case len(pieces) == 2 || len(pieces) == 3:
		version = pieces[len(pieces)-1]
	}
	version = Shorten("%s", version)
	if version == "" || len(validation.IsValidLabelValue(version)) > 0 {
		return "latest"
	}
	return version
}
