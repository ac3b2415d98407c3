package cli

import (
	"bytes"
	"strings"
	"testing"

	"github.com/otelkeeper/otelkeeper/internal/core/version"
)

func TestCommandLineBasics(t *testing.T) {
	t.Setenv("KUBECONFIG", t.TempDir()+"/none")
	t.Setenv("KUBERNETES_SERVICE_HOST", "")
	for _, c := range []struct {
		line string
		code int
		says string
	}{
		{"otelkeeper", exitOK, "Available Commands"},
		{"otelkeeper version", exitOK, "otelkeeper " + version.Version},
		{"otelkeeper version -o json --context=a -n b --as=c", exitOK, `"version": "` + version.Version},
		{"otelkeeper completion bash", exitOK, "__start_otelkeeper"},
		{"/bin/kubectl-otelkeeper version --help", exitOK, "kubectl otelkeeper version"},
		{"/bin/kubectl_complete-otelkeeper vers", exitOK, "version\t"},
		{"otelkeeper versio", exitUsage, "Did you mean this?"},
		{"otelkeeper version -o xml", exitUsage, "want one of text, json"},
		{"otelkeeper run --no-such-flag", exitUsage, "See 'otelkeeper run --help'"},
		{"otelkeeper run --webhook-port=0", exitUsage, `--webhook-port: "0"`},
		{"otelkeeper run --kubeconfig=/no/such/file", exitFailed, "/no/such/file"},
		{"otelkeeper run", exitFailed, "no cluster is configured"},
	} {
		var out bytes.Buffer
		code := Run(t.Context(), strings.Fields(c.line), strings.NewReader(""), &out, &out)
		if code != c.code || !strings.Contains(out.String(), c.says) {
			t.Errorf("%s: got code %d, want %d with %q in:\n%s", c.line, code, c.code, c.says, &out)
		}
	}
}
