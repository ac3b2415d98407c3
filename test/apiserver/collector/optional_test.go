package collector_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/otelkeeper/otelkeeper/api/v1beta1"
	"github.com/otelkeeper/otelkeeper/test/testenv"
)

func TestOptionalAPIsComeAndGo(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	var crds, objects []string
	for _, api := range [][3]string{
		{"monitoring.coreos.com", "ServiceMonitor", "otel-monitoring-collector"},
		{"gateway.networking.k8s.io", "HTTPRoute", "otel-otlp-http-httproute"},
		{"route.openshift.io", "Route", "otlp-http-otel-route"},
	} {
		plural := strings.ToLower(api[1]) + "s"
		objects = append(objects, fmt.Sprintf("/apis/%s/v1/namespaces/%s/%s/%s", api[0], f.namespace, plural, api[2]))
		crds = append(crds, fmt.Sprintf(`
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[3]s.%[1]s, annotations: {api-approved.kubernetes.io: unapproved}}
spec:
  group: %[1]s
  scope: Namespaced
  names: {kind: %[2]s, plural: %[3]s}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
`, api[0], api[1], plural))
	}
	definitions := strings.Join(crds, "---")
	waitsFor := func(want bool) {
		t.Helper()
		awaitObject(f, f.name, func(col *v1beta1.OpenTelemetryCollector) error {
			warnings := strings.Join(col.Status.Warnings, "\n")
			for _, field := range []string{"enableMetrics", "spec.httpRoute", "spec.ingress"} {
				if strings.Contains(warnings, field) != want {
					return fmt.Errorf("should wait for the API of %s: %t; warnings:\n%s", field, want, warnings)
				}
			}
			return nil
		})
	}
	exist := func() error {
		for _, path := range objects {
			if err := env.Clientset.Discovery().RESTClient().Get().AbsPath(path).Do(t.Context()).Error(); err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
		}
		return nil
	}

	f.apply(`
observability: {metrics: {enableMetrics: true}}
httpRoute: {enabled: true, gateway: gateway}
ingress: {type: route}
config:
  receivers: {otlp: {protocols: {http: {}}}}
  exporters: {debug: {}}
  service: {pipelines: {traces: {receivers: [otlp], exporters: [debug]}}}`)
	f.run("Serving")
	waitsFor(true)

	env.Apply(t, "", definitions)
	testenv.Eventually(t, exist)
	waitsFor(false)

	env.Kubectl(t, definitions, "delete", "-f", "-")
	waitsFor(true)
	f.awaitReason("Serving", "Waiting")

	env.Apply(t, "", definitions)
	testenv.Eventually(t, exist)
	// They are watched again, too.
	f.kubectl("delete", "--raw", objects[0])
	testenv.Eventually(t, exist)

	// An HTTPRoute names its port by number, which must stay that of the pods that run.
	leadsTo := func(port string) error {
		route := f.kubectl("get", "--raw", objects[1])
		return testenv.Equal(route+" leads to "+port, strings.Contains(route, `"port":`+port), true)
	}
	const moved = `
httpRoute: {enabled: true, gateway: gateway}
config:
  receivers: {otlp: {protocols: {http: {endpoint: "0.0.0.0:5000"}}}}
  exporters: {debug: {}}
  service: {pipelines: {traces: {receivers: [otlp], exporters: [debug]}}}
`
	f.apply(moved + "image: collector:crash")
	col := f.run("RolledBack")
	testenv.Must(t, leadsTo("4318"))
	testenv.Must(t, testenv.Equal("a warning of the held route", strings.Contains(strings.Join(col.Status.Warnings, "\n"), "HTTPRoute otel-otlp-http-httproute"), true))
	f.apply(moved + "image: collector:2")
	f.run("Serving")
	testenv.Eventually(t, func() error { return leadsTo("5000") })
}
