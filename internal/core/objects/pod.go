package objects

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/otelkeeper/otelkeeper/api/v1beta1"
)

// drainSeconds is how long a pod keeps serving once it is told to stop, so that every node has
// stopped sending it new connections before it closes its ports.
const drainSeconds = 5

// Pod describes the pods of a workload.
type Pod struct {
	// Name is the workload's, and that of the ServiceAccount if Spec names none.
	Name string
	// Spec is what the user asks for.
	Spec v1beta1.CommonSpec
	// Main is the main container, as Container returns it.
	Main corev1.Container
	// Volumes are generated, and come before those of Spec.
	Volumes []corev1.Volume
	// Annotations are generated, and win over the user's.
	Annotations map[string]string
}

// PodAnnotations returns the annotations that the user gives the pods.
func (o Owner) PodAnnotations(spec v1beta1.CommonSpec) map[string]string {
	return Merge(o.Annotations, filtered(spec.PodAnnotations, o.settings.AnnotationsFilter))
}

// Inherited returns, for Plan.Inherited, the keys that p's template has from the resource's annotations alone.
func (o Owner) Inherited(p Pod) []string {
	var keys []string
	for key := range o.Annotations {
		_, explicit := p.Spec.PodAnnotations[key]
		_, generated := p.Annotations[key]
		if !explicit && !generated {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// PodTemplate returns the template of a workload. It shares no memory with p.
func (o Owner) PodTemplate(p Pod) corev1.PodTemplateSpec {
	spec := p.Spec
	template := corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{
			Labels:      o.Meta(p.Name).Labels,
			Annotations: Merge(o.PodAnnotations(spec), p.Annotations),
		},
		Spec: corev1.PodSpec{
			ServiceAccountName:            cmp.Or(spec.ServiceAccount, p.Name),
			InitContainers:                userContainers(spec.InitContainers),
			Containers:                    o.containers(p),
			Volumes:                       slices.Concat(p.Volumes, spec.Volumes),
			NodeSelector:                  spec.NodeSelector,
			Affinity:                      spec.Affinity,
			Tolerations:                   spec.Tolerations,
			TopologySpreadConstraints:     spec.TopologySpreadConstraints,
			PriorityClassName:             spec.PriorityClassName,
			SecurityContext:               spec.PodSecurityContext,
			TerminationGracePeriodSeconds: spec.TerminationGracePeriodSeconds,
			HostNetwork:                   spec.HostNetwork,
			HostPID:                       spec.HostPID,
			HostUsers:                     spec.HostUsers,
			HostAliases:                   mergeAliases(spec.HostAliases),
			DNSConfig:                     &spec.PodDNSConfig,
			DNSPolicy:                     dnsPolicy(spec),
		},
	}
	if o.component != Bridge { // A bridge has no such field.
		template.Spec.ShareProcessNamespace = &spec.ShareProcessNamespace
	}
	return *template.DeepCopy()
}

func (o Owner) containers(p Pod) []corev1.Container {
	main := *p.Main.DeepCopy()
	// A program that refuses its config says why in its last lines, which status then quotes.
	main.TerminationMessagePolicy = corev1.TerminationMessageFallbackToLogsOnError
	if o.cluster.SleepHook() {
		addDrain(&main, p.Spec.TerminationGracePeriodSeconds)
	}
	additional := userContainers(p.Spec.AdditionalContainers)
	if o.component == Allocator { // Upstream's order.
		return append(additional, main)
	}
	return append([]corev1.Container{main}, additional...)
}

// addDrain leaves at least half of the grace period for flushing.
func addDrain(c *corev1.Container, gracePeriod *int64) {
	seconds := int64(drainSeconds)
	if gracePeriod != nil {
		seconds = min(seconds, *gracePeriod/2)
	}
	hasOwnHook := c.Lifecycle != nil && c.Lifecycle.PreStop != nil
	if seconds < 1 || hasOwnHook {
		return
	}
	if c.Lifecycle == nil {
		c.Lifecycle = &corev1.Lifecycle{}
	}
	c.Lifecycle.PreStop = &corev1.LifecycleHandler{Sleep: &corev1.SleepAction{Seconds: seconds}}
}

func userContainers(containers []corev1.Container) []corev1.Container {
	containers = slices.Clone(containers)
	for i := range containers {
		containers[i].Env = lastOfEachName(containers[i].Env)
	}
	return containers
}

// mergeAliases gives each address one entry, as server-side apply demands.
func mergeAliases(aliases []corev1.HostAlias) []corev1.HostAlias {
	var merged []corev1.HostAlias
	for _, alias := range aliases {
		if i := slices.IndexFunc(merged, func(m corev1.HostAlias) bool { return m.IP == alias.IP }); i >= 0 {
			merged[i].Hostnames = slices.Concat(merged[i].Hostnames, alias.Hostnames)
		} else {
			merged = append(merged, alias)
		}
	}
	return merged
}

func dnsPolicy(spec v1beta1.CommonSpec) corev1.DNSPolicy {
	switch {
	case spec.DNSPolicy != nil && *spec.DNSPolicy != "":
		return *spec.DNSPolicy
	case len(spec.PodDNSConfig.Nameservers) > 0:
		return corev1.DNSNone
	case spec.HostNetwork:
		return corev1.DNSClusterFirstWithHostNet
	default:
		return corev1.DNSClusterFirst
	}
}
