// Package layout_test holds the direction of imports.
package layout_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/otelkeeper/otelkeeper/"

// imports returns what the packages import, directly ("Imports") or at any depth ("Deps").
func imports(t *testing.T, depth string, patterns ...string) map[string][]string {
	t.Helper()
	list := exec.Command("go", append([]string{"list", "-f", `{{.ImportPath}} {{join .` + depth + ` " "}}`}, patterns...)...)
	list.Dir = "../.."
	var stderr strings.Builder
	list.Stderr = &stderr
	output, err := list.Output()
	if err != nil || len(output) == 0 {
		t.Fatalf("list %v: %v\n%s", patterns, err, &stderr)
	}
	found := map[string][]string{}
	for line := range strings.Lines(strings.ReplaceAll(string(output), module, "./")) {
		words := strings.Fields(line)
		found[words[0]] = words[1:]
	}
	return found
}

func within(path string, trees ...string) bool {
	return slices.ContainsFunc(trees, func(tree string) bool { return path == tree || strings.HasPrefix(path, tree+"/") })
}

func TestTheAPIImportsOnlyKubernetesTypes(t *testing.T) {
	for importer, paths := range imports(t, "Imports", "./api/...") {
		for _, path := range paths {
			host, _, _ := strings.Cut(path, "/")
			if strings.Contains(host, ".") && !within(path, "./api", "k8s.io/api", "k8s.io/apimachinery") {
				t.Errorf("%s imports %s, which every client of the API would then need", importer, path)
			}
		}
	}
}

func TestForbiddenImports(t *testing.T) {
	pure := []string{"./internal/core/objects/...", "./internal/core/finding", "./internal/core/images", "./internal/core/inject/...", "./internal/core/otelconf/...", "./internal/core/restart", "./internal/core/rollout"}
	for _, rule := range []struct {
		why, depth          string
		importers, excluded []string
	}{
		{"the pure core has no client", "Deps", pure, []string{"k8s.io/client-go", "sigs.k8s.io/controller-runtime"}},
		{"the pure core reads nothing of its host", "Imports", pure, []string{"os", "net/http", "math/rand", "crypto/rand"}},
		{"its pages would count towards the operator's memory", "Deps", []string{"./cmd/otelkeeper"}, []string{
			"./internal/allocator", "./internal/bridge", "./test", "github.com/google/cel-go", "github.com/open-telemetry/opamp-go",
			"github.com/prometheus-operator", "github.com/prometheus/prometheus", "google.golang.org/grpc", "helm.sh",
			"k8s.io/apiserver", "k8s.io/cli-runtime", "sigs.k8s.io/kustomize",
		}},
		{"the allocator and the bridge need nothing of the operator beyond its pure core", "Deps", []string{"./cmd/otelkeeper-allocator", "./cmd/otelkeeper-bridge"}, []string{
			"./deploy", "./internal/cli", "./internal/operator/controller", "./internal/cluster/facts", "./internal/core/inject",
			"./internal/operator", "./internal/operator/owned", "./internal/core/restart", "./internal/cli/takeover", "./internal/operator/webhook",
		}},
	} {
		for importer, paths := range imports(t, rule.depth, rule.importers...) {
			if i := slices.IndexFunc(paths, func(path string) bool { return within(path, rule.excluded...) }); i >= 0 {
				t.Errorf("%s needs %s, but %s", importer, paths[i], rule.why)
			}
		}
	}
}
