// Package allocation tests the allocator's process against a real API server.
package allocation

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"k8s.io/client-go/rest"

	"github.com/otelkeeper/otelkeeper/internal/allocator"
	"github.com/otelkeeper/otelkeeper/internal/allocator/config"
	"github.com/otelkeeper/otelkeeper/test/allocatorenv"
	"github.com/otelkeeper/otelkeeper/test/testenv"
)

var env *testenv.Env

func TestMain(m *testing.M) {
	testenv.Main(m, testenv.Options{NoCRDs: true}, func(e *testenv.Env) error {
		env = e
		return nil
	})
}

// running is an allocator in this process.
type running struct {
	allocatorenv.Client
	t *testing.T
}

// launch does not wait for the allocator to be ready.
func launch(t *testing.T, namespace, text string, changes ...func(*allocator.Options)) running {
	t.Helper()
	c, err := config.Parse([]byte(allocatorenv.Selector + "listen_addr: 127.0.0.1:0\ncollector_namespace: " + namespace + "\n" + text))
	testenv.Must(t, err)
	testenv.Must(t, c.Validate())
	options := allocator.Options{Config: c, Cluster: rest.CopyConfig(env.Config), Patience: time.Hour, Refresh: time.Hour}
	for _, change := range changes {
		change(&options)
	}
	a, err := allocator.New(t.Context(), options)
	testenv.Must(t, err)
	done := make(chan error)
	go func() { done <- a.Run(t.Context()) }()
	t.Cleanup(func() { testenv.Must(t, <-done) })
	return running{allocatorenv.NewClient(a.Addresses()[0]), t}
}

func start(t *testing.T, namespace, text string, changes ...func(*allocator.Options)) running {
	t.Helper()
	r := launch(t, namespace, text, changes...)
	testenv.Eventually(t, r.Ready)
	return r
}

// withCollector returns a namespace that has collector c0.
func withCollector(t *testing.T) string {
	t.Helper()
	namespace := env.Namespace(t)
	allocatorenv.AddCollector(t, env, namespace, "c0", "n0")
	return namespace
}

// check returns nil if the answer passes testenv.Contains.
func (r running) check(path string, texts ...string) error {
	body, err := r.Get(path)
	if err != nil {
		return err
	}
	if err := testenv.Contains(body, texts...); err != nil {
		problems, _ := r.Get("/problems")
		return fmt.Errorf("%s: %w\nproblems: %s", path, err, problems)
	}
	return nil
}

func (r running) awaitText(path string, texts ...string) {
	r.t.Helper()
	testenv.Eventually(r.t, func() error { return r.check(path, texts...) })
}

func (r running) serves(job, collector string, want ...string) error {
	got, err := r.Addresses(job, collector)
	if err == nil && !slices.Equal(got, want) {
		return fmt.Errorf("job %s gives %s %v, want %v", job, collector, got, want)
	}
	return err
}

func (r running) awaitServed(job, collector string, want ...string) {
	r.t.Helper()
	testenv.Eventually(r.t, func() error { return r.serves(job, collector, want...) })
}

// service is a Service with one endpoint, labelled app: name.
func service(name, ip string) string {
	return fmt.Sprintf(`
---
{apiVersion: v1, kind: Service, metadata: {name: %[1]s, labels: {app: %[1]s}}, spec: {clusterIP: None, ports: [{name: metrics, port: 9100}]}}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: %[1]s, labels: {kubernetes.io/service-name: %[1]s}}
addressType: IPv4
ports: [{name: metrics, port: 9100}]
endpoints: [{addresses: [%[2]s]}]
`, name, ip)
}

// grant lets the user who is named as the namespace list and watch a resource in it.
func grant(t *testing.T, namespace, resource string) {
	t.Helper()
	env.Kubectl(t, "", "-n", namespace, "create", "role", resource, "--verb=list,watch", "--resource="+resource)
	env.Kubectl(t, "", "-n", namespace, "create", "rolebinding", resource, "--role="+resource, "--user="+namespace)
}
