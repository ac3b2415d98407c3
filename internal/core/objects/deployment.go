package objects

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/otelkeeper/otelkeeper/internal/core/kube"
)

// MinReadySeconds is how long a new pod must stay ready before an old one goes. It catches a pod
// that opens its ports and then crashes.
const MinReadySeconds = 5

// Deployment returns the Deployment of p. What strategy leaves open is filled so that no pod stops
// before its successor serves.
func (o Owner) Deployment(p Pod, strategy appsv1.DeploymentStrategy) *appsv1.Deployment {
	template := o.PodTemplate(p)
	return &appsv1.Deployment{
		TypeMeta:   metav1.TypeMeta{APIVersion: "apps/v1", Kind: kube.KindDeployment},
		ObjectMeta: o.Meta(p.Name),
		Spec: appsv1.DeploymentSpec{
			Replicas:        new(ptr.Deref(p.Spec.Replicas, 1)),
			Selector:        o.LabelSelector(),
			Template:        template,
			Strategy:        safeStrategy(*strategy.DeepCopy(), canSurge(template.Spec)),
			MinReadySeconds: MinReadySeconds,
		},
	}
}

// safeStrategy spells out even Kubernetes's own defaults. Server-side apply removes only what was
// applied, and a leftover rollingUpdate would block a later change to Recreate.
func safeStrategy(strategy appsv1.DeploymentStrategy, surge bool) appsv1.DeploymentStrategy {
	if strategy.Type == appsv1.RecreateDeploymentStrategyType {
		return strategy
	}
	if strategy.Type == "" {
		strategy.Type = appsv1.RollingUpdateDeploymentStrategyType
	}
	rolling := ptr.Deref(strategy.RollingUpdate, appsv1.RollingUpdateDeployment{})
	if rolling.MaxSurge == nil {
		rolling.MaxSurge = new(intstr.FromString("25%"))
	}
	if rolling.MaxUnavailable == nil {
		rolling.MaxUnavailable = new(intstr.FromString("25%"))
		if extra, err := intstr.GetScaledValueFromIntOrPercent(rolling.MaxSurge, 100, true); surge && err == nil && extra > 0 {
			rolling.MaxUnavailable = new(intstr.FromInt32(0))
		}
	}
	strategy.RollingUpdate = &rolling
	return strategy
}

// canSurge is false for pods whose successor may find no place while they run.
func canSurge(pod corev1.PodSpec) bool {
	hasHostPort := func(c corev1.Container) bool {
		return slices.ContainsFunc(c.Ports, func(p corev1.ContainerPort) bool { return p.HostPort != 0 })
	}
	repels := pod.Affinity != nil && pod.Affinity.PodAntiAffinity != nil &&
		len(pod.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution) > 0
	return !pod.HostNetwork && !repels && !slices.ContainsFunc(slices.Concat(pod.InitContainers, pod.Containers), hasHostPort)
}
