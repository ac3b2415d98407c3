package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/pager"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/internal/cli/installed"
	"github.com/otelkeeper/otelkeeper/internal/cluster/facts"
	"github.com/otelkeeper/otelkeeper/internal/cluster/upstream"
	"github.com/otelkeeper/otelkeeper/internal/core/inject"
)

const oldestKubernetes = 25

func (d *Doctor) checkVersion(context.Context) Check {
	switch {
	case d.cluster.Minor < oldestKubernetes:
		return Problem.saying("1.%d is too old: otelkeeper needs 1.%d or later", d.cluster.Minor, oldestKubernetes)
	case !d.cluster.SleepHook():
		return Warning.saying("1.%d has no sleep hook, so a collector's rollout may fail a few exports; 1.30 has", d.cluster.Minor)
	default:
		return OK.saying("1.%d", d.cluster.Minor)
	}
}

func (d *Doctor) checkCRDs(ctx context.Context) Check {
	crds, err := installed.CRDs()
	if err != nil {
		return unknown(err)
	}
	var missing, differing []string
	for _, ours := range crds {
		var live apiextensionsv1.CustomResourceDefinition
		switch err := d.client.Get(ctx, client.ObjectKeyFromObject(ours), &live); {
		case apierrors.IsNotFound(err):
			missing = append(missing, ours.Name)
		case err != nil:
			return unknown(err)
		case live.Spec.Conversion != nil && live.Spec.Conversion.Strategy == apiextensionsv1.WebhookConverter:
			return Problem.saying("%s converts through another operator's webhook: run 'otelkeeper takeover'", ours.Name)
		case !installed.SameCRD(&live, ours):
			differing = append(differing, ours.Name)
		}
	}
	switch {
	case len(missing) > 0:
		return Problem.saying("Missing, so apply 'otelkeeper manifests': %s", strings.Join(missing, ", "))
	case len(differing) > 0:
		return Warning.saying("Not of this release, so fields may be dropped: %s", strings.Join(differing, ", "))
	default:
		return OK.saying("All %d are of this release", len(crds))
	}
}

func (d *Doctor) checkSecondOperator(ctx context.Context) Check {
	namespace, err := upstream.Running(ctx, d.client, time.Now())
	if err != nil {
		return unknown(err)
	} else if namespace != "" {
		return Problem.saying("The OpenTelemetry Operator is running in namespace %s, so otelkeeper is paused: "+
			"run 'otelkeeper takeover'", namespace)
	}
	left, err := upstream.Configurations(ctx, d.client)
	if err != nil {
		return unknown(err)
	} else if len(left) > 0 {
		return Problem.saying("The OpenTelemetry Operator has stopped, "+
			"but its webhook configuration %s is left and may refuse resources: run 'otelkeeper takeover'",
			left[0].Object.GetName())
	}
	return OK.saying("None")
}

func (d *Doctor) checkOptionalAPIs(context.Context) Check {
	lists := map[bool][]string{}
	for name, served := range map[string]bool{
		"ServiceMonitor": d.cluster.ServiceMonitors, "PodMonitor": d.cluster.PodMonitors, "HTTPRoute": d.cluster.HTTPRoutes,
		"Route": d.cluster.Routes, "cert-manager": d.cluster.CertManager,
	} {
		lists[served] = append(lists[served], name)
	}
	return OK.saying("Served: %s. Not served: %s", some(lists[true]), some(lists[false]))
}

// checkImageVolumes finds a problem only where image volumes are the default way of delivery.
func (d *Doctor) checkImageVolumes(ctx context.Context) Check {
	unable, nodes, err := d.nodesWithoutImageVolumes(ctx)
	if err != nil {
		return unknown(err)
	}
	kept, err := facts.KeepsImageVolumes(ctx, d.client, "default")
	if err != nil {
		return unknown(err)
	}
	runtimes := fmt.Sprintf("the runtimes of all nodes (%d) can mount them", nodes)
	if len(unable) > 0 {
		runtimes = "the runtimes of these nodes cannot mount them: " + some(unable)
	}
	wanted := d.settings.Inject.Delivery == inject.DeliveryImageVolume
	switch {
	case !kept && wanted:
		return Warning.saying("The API server drops them, so agents are copied in spite of --agent-delivery; %s", runtimes)
	case !kept:
		return OK.saying("Not in use. The API server drops them; %s", runtimes)
	case len(unable) > 0 && wanted:
		return Problem.saying("Injected pods may not start, so set --agent-delivery=init-container: %s", runtimes)
	case len(unable) > 0:
		return OK.saying("Not in use. The API server keeps them, but %s", runtimes)
	default:
		return OK.saying("The API server keeps them, and %s", runtimes)
	}
}

func (d *Doctor) nodesWithoutImageVolumes(ctx context.Context) (unable []string, count int, _ error) {
	pages := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		var nodes corev1.NodeList
		err := d.client.List(ctx, &nodes, client.Limit(options.Limit), client.Continue(options.Continue))
		return &nodes, err
	})
	err := pages.EachListItem(ctx, metav1.ListOptions{}, func(item runtime.Object) error {
		node := item.(*corev1.Node)
		count++
		if version := node.Status.NodeInfo.ContainerRuntimeVersion; !inject.RuntimeMountsImages(version) {
			unable = append(unable, fmt.Sprintf("%s (%s)", node.Name, version))
		}
		return nil
	})
	return unable, count, err
}

// some lists the first few of names.
func some(names []string) string {
	const shown = 5
	slices.Sort(names)
	switch {
	case len(names) == 0:
		return "none"
	case len(names) > shown:
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	default:
		return strings.Join(names, ", ")
	}
}
