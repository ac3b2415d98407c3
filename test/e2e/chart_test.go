package e2e

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/otelkeeper/otelkeeper/deploy"
	"github.com/otelkeeper/otelkeeper/internal/core/version"
	"github.com/otelkeeper/otelkeeper/test/testenv"
)

const chartCollector = `
apiVersion: opentelemetry.io/v1beta1
kind: OpenTelemetryCollector
metadata: {name: gateway}
spec:
  config:
    receivers: {otlp: {protocols: {grpc: {}}}}
    exporters: {debug: {}}
    service: {pipelines: {traces: {receivers: [otlp], exporters: [debug]}}}
`

// The steps build on each other, as a release's life does. The chart is the one that `make dist` packs.
func TestChartFromInstallToUninstall(t *testing.T) {
	ns := newNamespace(t)
	chart := testenv.Path("dist/otelkeeper-" + version.Version + ".tgz")
	uninstallOperator(t)
	cleanUp(t, func(t testing.TB) {
		chartHelm(t, "uninstall", "otelkeeper", "--ignore-not-found")
		env.Kubectl(t, "", "label", "namespace", deploy.Namespace, "--overwrite", "pod-security.kubernetes.io/enforce=restricted")
	})

	t.Log("install, over the CRDs that the plain manifest left")
	chartHelm(t, "install", "otelkeeper", chart, "--take-ownership")
	waitOperator(t)
	collector := env.Apply(t, ns, chartCollector)
	waitReady(t, collector...)
	serving := waitPod(t, ns, collectorPods(ns, "gateway"))

	t.Log("upgrade and roll back, with no admission missed")
	stopProbing := chartProbeAdmissions(t)
	chartHelm(t, "upgrade", "otelkeeper", chart, "--set", "manager.config.forbid-cross-namespace=true")
	waitOperator(t)
	chartWantArg(t, "--config-file=", true)
	chartHelm(t, "rollback", "otelkeeper", "1")
	waitOperator(t)
	chartWantArg(t, "--config-file=", false)
	stopProbing()

	t.Log("move to the host's network, a supplied certificate, and watched namespaces")
	env.Kubectl(t, "", "label", "namespace", deploy.Namespace, "--overwrite", "pod-security.kubernetes.io/enforce=privileged")
	roots := chartSupplyCertificate(t, "supplied")
	chartHelm(t, "upgrade", "otelkeeper", chart, "--set", "hostNetwork=true,replicaCount=1,manager.ports.webhookPort=10260",
		"--set", "admissionWebhooks.secretName=supplied", "--set", fmt.Sprintf("watchNamespaces={%s,%s}", ns, deploy.Namespace))
	waitOperator(t)
	host := waitPod(t, deploy.Namespace, operatorSelector).Status.HostIP
	connection, err := tls.Dial("tcp", net.JoinHostPort(host, "10260"), &tls.Config{RootCAs: roots, ServerName: chartWebhookHost})
	testenv.Must(t, err)
	testenv.Must(t, connection.Close())
	waitReady(t, env.Apply(t, ns, strings.Replace(chartCollector, "gateway", "second", 1))...)

	t.Log("uninstall")
	chartHelm(t, "uninstall", "otelkeeper")
	if left := env.Kubectl(t, "", "get", "mutatingwebhookconfigurations,validatingwebhookconfigurations,clusterroles,roles,deployments",
		"--all-namespaces", "--selector", operatorSelector, "--output=name"); left != "" {
		t.Errorf("left behind:\n%s", left)
	}
	env.Kubectl(t, "", "wait", "pods", "--namespace", deploy.Namespace, "--selector", operatorSelector, "--for=delete", "--timeout", testenv.Deadline.String())
	testenv.Must(t, checkReady(t.Context(), collector[0]))
	if pods := listPods(t, ns, collectorPods(ns, "gateway")); len(pods) != 1 || pods[0].UID != serving.UID || !podServes(pods[0]) {
		t.Errorf("the collector's first pod %s no longer serves alone: %v", serving.Name, pods)
	}
}

func chartHelm(t testing.TB, args ...string) {
	t.Helper()
	testenv.Must(t, env.Run(t, "", "helm", append(args, "--namespace", deploy.Namespace)...).Err())
}

func chartWantArg(t *testing.T, prefix string, want bool) {
	t.Helper()
	args := waitPod(t, deploy.Namespace, operatorSelector).Spec.Containers[0].Args
	if slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, prefix) }) != want {
		t.Errorf("the operator has arguments %q; want one with %s: %t", args, prefix, want)
	}
}

// chartProbeAdmissions asks for an admission ten times a second until stop is called, which fails
// the test if one did not reach the operator.
func chartProbeAdmissions(t *testing.T) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan struct{})
	var asked int
	var missed []string
	go func() {
		defer close(done)
		for tick := time.Tick(100 * time.Millisecond); ctx.Err() == nil; <-tick {
			asked++
			if err := checkWebhook(t.Context()); err != nil {
				missed = append(missed, fmt.Sprintf("%s: %v", time.Now().Format(time.StampMilli), err))
			}
		}
	}()
	return func() {
		cancel()
		<-done
		t.Logf("%d of %d admissions were missed", len(missed), asked)
		if len(missed) > 0 {
			t.Error(strings.Join(missed, "\n"))
		}
	}
}

// chartSupplyCertificate stores a self-signed certificate as a user would, and returns it.
func chartSupplyCertificate(t *testing.T, secret string) *x509.CertPool {
	t.Helper()
	folder := t.TempDir()
	certificate, key := filepath.Join(folder, "tls.crt"), filepath.Join(folder, "tls.key")
	runCommand(t, "openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=supplied",
		"-addext", "subjectAltName=DNS:"+chartWebhookHost, "-out", certificate, "-keyout", key)
	env.Kubectl(t, "", "create", "secret", "generic", secret, "--namespace", deploy.Namespace, "--from-file", folder, "--from-file=ca.crt="+certificate)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(testenv.ReadFile(t, certificate)))
	return roots
}

const chartWebhookHost = "otelkeeper-webhook." + deploy.Namespace + ".svc"
