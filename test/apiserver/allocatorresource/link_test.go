package allocatorresource_test

import (
	"fmt"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/otelkeeper/otelkeeper/api/v1alpha1"
	"github.com/otelkeeper/otelkeeper/api/v1beta1"
	"github.com/otelkeeper/otelkeeper/test/testenv"
)

func TestEachEndOfALinkFollowsTheOther(t *testing.T) {
	f := newFixture(t)
	f.collector("otel", linked, "shop", "")
	f.awaitText(func() (string, error) {
		var col v1beta1.OpenTelemetryCollector
		err := env.Get(t, f.namespace, "otel", &col)
		return fmt.Sprint(col.Status), err
	}, `there is no TargetAllocator "scrapers"`)

	f.allocator("", "global: {scrape_interval: 7s}")
	f.awaitText(f.collectorPods, "http://scrapers-targetallocator:80", "!job_name")
	f.awaitText(f.allocatorConfig, "job_name: shop", "scrape_interval: 7s")

	f.collector("otel", linked, "billing", "")
	f.awaitText(f.allocatorConfig, "job_name: billing", "!job_name: shop")

	f.allocator("", "mtls: {enabled: true}")
	f.awaitText(f.collectorPods, "https://scrapers-targetallocator:443", "scrapers-ta-mtls-client")

	f.collector("second", linked, "other", "")
	f.awaitText(f.status, "InvalidSpec", "collectors otel and second both have the label")
	f.awaitText(f.allocatorConfig, "job_name: billing", "!job_name: other")

	f.collector("second", "", "other", "")
	f.collector("otel", "", "billing", "")
	f.awaitText(f.status, "!InvalidSpec", "no collector asks this allocator")
	f.awaitText(f.allocatorConfig, "!job_name")
	f.awaitText(f.collectorPods, "job_name: billing", "!target_allocator")
}

func TestAnEmbeddedAllocatorFollowsItsCollectorAndIsPruned(t *testing.T) {
	f := newFixture(t)
	f.collector("scrapers", "", "shop", `targetAllocator: {enabled: true, filterStrategy: ""}`)
	f.awaitText(f.allocatorConfig, "job_name: shop", `filter_strategy: ""`)
	f.collector("scrapers", "", "billing", "targetAllocator: {enabled: true, allocationStrategy: least-weighted}")
	f.awaitText(f.allocatorConfig, "job_name: billing", "least-weighted", "filter_strategy: relabel-config")

	f.collector("scrapers", "", "billing", "")
	f.awaitText(func() (string, error) {
		return fmt.Sprint(env.Get(t, f.namespace, "scrapers", &v1alpha1.TargetAllocator{})), nil
	}, "not found")
}

func TestEditingTheNameLabelChangesNoSelector(t *testing.T) {
	f := newFixture(t)
	deployment := func() (string, error) {
		var live appsv1.Deployment
		err := env.Get(t, f.namespace, "scrapers-targetallocator", &live)
		return fmt.Sprint(live.Spec.Template.Labels), err
	}
	f.allocator("app.kubernetes.io/name: first", "")
	f.awaitText(deployment, "name:first")
	f.allocator("app.kubernetes.io/name: second, team: shop", "")
	f.awaitText(deployment, "name:first", "team:shop")
	f.awaitText(f.status, `stays "first"`, "!Stalled")
}

func TestStatusNamesMissingRightsUntilThePrintedRolesAreApplied(t *testing.T) {
	f := newFixture(t)
	manifest := fmt.Sprintf(`
apiVersion: opentelemetry.io/v1alpha1
kind: TargetAllocator
metadata: {name: scrapers, namespace: %s}
spec: {scrapeConfigs: [{job_name: nodes, kubernetes_sd_configs: [{role: node}]}]}`, f.namespace)
	env.Apply(t, "", manifest)
	f.awaitText(f.status, "in all namespaces that the operator does not grant (get, list, watch on nodes)", "(get, list, watch on pods)")

	rendered := env.Run(t, manifest, "otelkeeper", "render", "--roles", "-f", "-")
	testenv.Must(t, rendered.Err())
	env.Apply(t, "", rendered.Stdout)
	f.awaitText(f.poke(f.status), "!needs rights")
}

func TestThePolicyFollowsTheAPIServers(t *testing.T) {
	f := newFixture(t)
	moveTo := func(address string) {
		env.Apply(t, "default", `{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: kubernetes},
  addressType: IPv4, ports: [{port: 6443}], endpoints: [{addresses: [`+address+`]}]}`)
	}
	egress := func() (string, error) {
		var policy networkingv1.NetworkPolicy
		err := env.Get(t, f.namespace, "scrapers-targetallocator-networkpolicy", &policy)
		return policy.Spec.String(), err
	}
	moveTo("192.0.2.1")
	f.allocator("", "networkPolicy: {enabled: true}")
	f.awaitText(egress, "192.0.2.1/32")
	moveTo("192.0.2.2")
	f.awaitText(egress, "192.0.2.2/32", "!192.0.2.1/32")
}

func TestAnInvalidAllocatorIsRefused(t *testing.T) {
	f := newFixture(t)
	f.awaitText(func() (string, error) {
		return fmt.Sprint(env.Run(t, `
apiVersion: opentelemetry.io/v1alpha1
kind: TargetAllocator
metadata: {name: scrapers}
spec: {prometheusCR: {enabled: true, allowNamespaces: [a], denyNamespaces: [b]}}`,
			"kubectl", "create", "-n", f.namespace, "--dry-run=server", "-f", "-").Err()), nil
	}, "spec.prometheusCR.denyNamespaces: cannot be combined with allowNamespaces")
}

// It is not parallel, as it stops the operator.
func TestTheJobsOfAnInvalidCollectorAreNotRolledOut(t *testing.T) {
	f := fixture{t, env.Namespace(t)}
	const autoscaled = "autoscaler: {maxReplicas: 2}\n  "
	f.allocator("", "")
	f.collector("otel", linked, "shop", autoscaled+"replicas: 2")
	f.awaitText(f.allocatorConfig, "job_name: shop")

	// The webhook would refuse this edit, which has a new job and too many replicas.
	operator.Stop(t)
	f.collector("otel", linked, "billing", autoscaled+"replicas: 3")
	operator.Restart(t)
	// A pass writes the status last, so a wrong config would be there by now.
	f.awaitText(f.status, "collector otel is not valid")
	f.awaitText(f.allocatorConfig, "job_name: shop", "!job_name: billing")

	f.collector("otel", linked, "billing", autoscaled+"replicas: 2")
	f.awaitText(f.allocatorConfig, "job_name: billing", "!job_name: shop")
	f.awaitText(f.status, "!is not valid")

	// No webhook sees the scale subresource.
	env.Kubectl(t, "", "scale", "-n", f.namespace, "otelcol/otel", "--replicas=3")
	f.awaitText(f.status, "collector otel is not valid")
	f.awaitText(f.allocatorConfig, "job_name: billing")
}
