package collector_test

import (
	"os"
	"path/filepath"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/otelkeeper/otelkeeper/api/v1beta1"
	"github.com/otelkeeper/otelkeeper/internal/core/objects"
	"github.com/otelkeeper/otelkeeper/internal/core/objects/collector"
)

func TestEachModeHasAnExampleThatDrawsNoWarning(t *testing.T) {
	for _, mode := range []v1beta1.Mode{v1beta1.ModeDeployment, v1beta1.ModeDaemonSet, v1beta1.ModeStatefulSet, v1beta1.ModeSidecar} {
		text, err := os.ReadFile(filepath.Join("../../../../examples", "collector-"+string(mode)+".yaml"))
		if err != nil {
			t.Fatal(err)
		}
		var col v1beta1.OpenTelemetryCollector
		if err := yaml.Unmarshal(text, &col); err != nil {
			t.Fatal(err)
		}
		plan := collector.Build(&col, collector.Facts{Settings: objects.DefaultSettings()})
		if collector.Mode(&col) != mode || len(plan.Errors)+len(plan.Warnings)+len(plan.Waiting)+len(plan.Migrations) > 0 {
			t.Errorf("%s: mode %s, %v, waiting %v, migrations %v", mode, collector.Mode(&col), plan.Report, plan.Waiting, plan.Migrations)
		}
	}
}
