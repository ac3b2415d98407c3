package collector_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/yaml"

	"github.com/otelkeeper/otelkeeper/api/v1beta1"
	"github.com/otelkeeper/otelkeeper/internal/core/kube"
	"github.com/otelkeeper/otelkeeper/internal/core/objects"
	"github.com/otelkeeper/otelkeeper/internal/core/objects/collector"
	"github.com/otelkeeper/otelkeeper/internal/core/otelconf"
)

func TestTheChartGivesTheOperatorExactlyWhatItMayPassOn(t *testing.T) {
	text, err := os.ReadFile("../../../../deploy/chart/rules/collectors.auto-rbac.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var chart []rbacv1.PolicyRule
	if err := yaml.UnmarshalStrict(text, &chart); err != nil {
		t.Fatal(err)
	}
	if missing := otelconf.Beyond(otelconf.MaxRights(), chart); len(missing) > 0 {
		t.Errorf("the chart lacks %s", objects.DescribeRules(missing))
	}
	if extra := otelconf.Beyond(chart, otelconf.MaxRights()); len(extra) > 0 {
		t.Errorf("the chart also gives %s", objects.DescribeRules(extra))
	}
}

func withHeader(t *testing.T, mode v1beta1.Mode, header string) *v1beta1.OpenTelemetryCollector {
	var col v1beta1.OpenTelemetryCollector
	if err := yaml.Unmarshal(fmt.Appendf(nil, `
metadata: {name: otel, namespace: shop}
spec:
  mode: %s
  config:
    receivers: {otlp: {protocols: {grpc: {}}}}
    exporters: {otlp_http: {endpoint: "https://backend.example", headers: {a: %q}}}
    service: {pipelines: {traces: {receivers: [otlp], exporters: [otlp_http]}}}`, mode, header), &col); err != nil {
		t.Fatal(err)
	}
	return &col
}

func TestASidecarTooLargeForLinuxIsRefused(t *testing.T) {
	f := collector.Facts{Settings: objects.DefaultSettings()}
	if _, report := collector.Sidecar(withHeader(t, v1beta1.ModeSidecar, strings.Repeat("x", 127<<10)), f); report.Err() != nil {
		t.Errorf("127 KiB: %v", report.Err())
	}
	_, report := collector.Sidecar(withHeader(t, v1beta1.ModeSidecar, strings.Repeat("x", 128<<10)), f)
	if err := report.Err(); err == nil || !strings.Contains(err.Error(), "must fit an environment variable") {
		t.Errorf("128 KiB: got %v", err)
	}
}

func TestAConfigMapsNameFollowsItsContent(t *testing.T) {
	otherKey, otherTLS := objects.DefaultSettings(), objects.DefaultSettings()
	otherKey.CollectorConfigKey = "config.yaml"
	otherTLS.OperandTLS = &objects.TLSProfile{MinVersion: "1.3"}
	files := map[string]string{}
	for _, header := range []string{"a", "b"} {
		for _, settings := range []objects.Settings{objects.DefaultSettings(), otherKey, otherTLS} {
			col := withHeader(t, v1beta1.ModeDeployment, header)
			col.Spec.Config.Raw = []byte(strings.Replace(string(col.Spec.Config.Raw), `"grpc":{}`, `"grpc":{"tls":{"cert_file":"/c"}}`, 1))
			planned := collector.Build(col, collector.Facts{Settings: settings}).Objects
			i := slices.IndexFunc(planned, func(o kube.Object) bool { return o.GetObjectKind().GroupVersionKind().Kind == "ConfigMap" })
			files[planned[i].GetName()] = fmt.Sprint(planned[i].(*corev1.ConfigMap).Data)
		}
	}
	if len(files) != 6 {
		t.Errorf("six different files have %d names: %v", len(files), files)
	}
}

func TestSizeLimits(t *testing.T) {
	for field, grow := range map[string]func(col *v1beta1.OpenTelemetryCollector, over int){
		"metadata.labels": func(col *v1beta1.OpenTelemetryCollector, over int) {
			col.Labels = map[string]string{}
			for i := range objects.MaxEntries + over {
				col.Labels[fmt.Sprint("label-", i)] = "x"
			}
		},
		"spec.configmaps": func(col *v1beta1.OpenTelemetryCollector, over int) {
			for i := range objects.MaxEntries + over {
				col.Spec.ConfigMaps = append(col.Spec.ConfigMaps, v1beta1.ConfigMapMount{Name: fmt.Sprint("rules-", i)})
			}
		},
		"spec.ports": func(col *v1beta1.OpenTelemetryCollector, over int) {
			for i := range int32(objects.MaxPorts + over) {
				col.Spec.Ports = append(col.Spec.Ports, v1beta1.Port{ServicePort: corev1.ServicePort{Name: fmt.Sprint("p", i), Port: i + 1}})
			}
		},
		"spec.config": func(col *v1beta1.OpenTelemetryCollector, over int) {
			var ids, receivers []string
			for i := range objects.MaxPorts + over {
				ids = append(ids, fmt.Sprint("zipkin/", i))
				receivers = append(receivers, fmt.Sprintf("zipkin/%d: {endpoint: ':%d'}", i, i+1))
			}
			col.Spec.Config.Raw = fmt.Appendf(nil, `"{receivers: {%s}, exporters: {debug: }, service: {pipelines: {traces: {receivers: [%s], exporters: [debug]}}}}"`,
				strings.Join(receivers, ", "), strings.Join(ids, ", "))
		},
	} {
		for over := range 2 {
			col := withHeader(t, v1beta1.ModeDeployment, "a")
			grow(col, over)
			refusals := collector.Build(col, collector.Facts{Settings: objects.DefaultSettings()}).Errors
			if len(refusals) != over || over == 1 && refusals[0].Field != field {
				t.Errorf("%s, %d over the limit: %v", field, over, refusals)
			}
		}
	}
}
