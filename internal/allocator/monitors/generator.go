package monitors

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	monitoringv1 "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1"
	monitoringv1alpha1 "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1alpha1"
	"github.com/prometheus-operator/prometheus-operator/pkg/assets"
	"github.com/prometheus-operator/prometheus-operator/pkg/operator"
	promoperator "github.com/prometheus-operator/prometheus-operator/pkg/prometheus"
	"github.com/prometheus/client_golang/prometheus"
	commonconfig "github.com/prometheus/common/config"
	"go.yaml.in/yaml/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/cache"

	"github.com/otelkeeper/otelkeeper/internal/allocator/config"
	"github.com/otelkeeper/otelkeeper/internal/allocator/job"
)

// generator runs prometheus-operator's checks and generator on one resource at a time, so that a
// bad one costs no other, and a change costs only its own jobs.
type generator struct {
	prometheus   *monitoringv1.Prometheus
	generator    *promoperator.ConfigGenerator
	metrics      *operator.Metrics
	denyFSAccess bool
}

func newGenerator(cr *config.PrometheusCR, namespace string, log *slog.Logger) (*generator, error) {
	// With no namespace selectors, its checks ask for the resources of its own namespace. They are
	// handed the one resource, wherever that is.
	all := &metav1.LabelSelector{}
	p := &monitoringv1.Prometheus{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "allocator"},
		Spec: monitoringv1.PrometheusSpec{
			EvaluationInterval: monitoringv1.Duration(cr.EvaluationInterval.String()),
			CommonPrometheusFields: monitoringv1.CommonPrometheusFields{
				ScrapeInterval:         monitoringv1.Duration(cr.ScrapeInterval.String()),
				ScrapeClasses:          cr.ScrapeClasses,
				ServiceDiscoveryRole:   new(monitoringv1.EndpointSliceRole),
				ServiceMonitorSelector: all, PodMonitorSelector: all, ProbeSelector: all, ScrapeConfigSelector: all,
			},
		},
	}
	for _, protocol := range cr.ScrapeProtocols {
		p.Spec.ScrapeProtocols = append(p.Spec.ScrapeProtocols, monitoringv1.ScrapeProtocol(protocol))
	}
	g := &generator{prometheus: p, metrics: operator.NewMetrics(prometheus.NewRegistry()), denyFSAccess: cr.DenyFSAccessThroughSMs}
	var err error
	g.generator, err = promoperator.NewConfigGenerator(log, p, promoperator.WithEndpointSliceSupport(), promoperator.WithInlineTLSConfig())
	if err != nil {
		return nil, err
	}
	// Settings that would spoil every job should stop the start.
	text, err := g.generator.GenerateServerConfiguration(p, nil, nil, nil, nil, assets.NewStoreBuilder(nil, nil), nil, nil, nil, nil)
	if err == nil {
		_, err = g.jobs("", text)
	}
	return g, err
}

// generate returns a Prometheus config with the jobs of one resource.
func (g *generator) generate(ctx context.Context, object *unstructured.Unstructured, store *assets.StoreBuilder) (text []byte, err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("prometheus-operator's generator failed on it: %v", r)
		}
	}()
	if err := g.loadScrapeClasses(ctx, object.GetNamespace(), store); err != nil {
		return nil, err
	}
	selector, err := promoperator.NewResourceSelector(slog.New(slog.DiscardHandler), g.prometheus, store, nil,
		g.metrics, operator.NewFakeRecorder(1, g.prometheus))
	if err != nil {
		return nil, err
	}
	var (
		serviceMonitors map[string]*monitoringv1.ServiceMonitor
		podMonitors     map[string]*monitoringv1.PodMonitor
		probes          map[string]*monitoringv1.Probe
		scrapeConfigs   map[string]*monitoringv1alpha1.ScrapeConfig
	)
	switch object.GetKind() {
	case monitoringv1.ServiceMonitorsKind:
		serviceMonitors, err = check(ctx, object, &monitoringv1.ServiceMonitor{}, selector.SelectServiceMonitors)
	case monitoringv1.PodMonitorsKind:
		podMonitors, err = check(ctx, object, &monitoringv1.PodMonitor{}, selector.SelectPodMonitors)
	case monitoringv1.ProbesKind:
		probes, err = check(ctx, object, &monitoringv1.Probe{}, selector.SelectProbes)
	default:
		scrapeConfigs, err = check(ctx, object, &monitoringv1alpha1.ScrapeConfig{}, selector.SelectScrapeConfigs)
	}
	if err != nil {
		return nil, err
	}
	return g.generator.GenerateServerConfiguration(g.prometheus, serviceMonitors, podMonitors, probes, scrapeConfigs,
		store, nil, nil, nil, nil)
}

// loadScrapeClasses reads what the classes refer to. The generator looks for it in the resource's
// namespace, and leaves out what it does not find, as a resource may use another class.
func (g *generator) loadScrapeClasses(ctx context.Context, namespace string, store *assets.StoreBuilder) error {
	for _, class := range g.prometheus.Spec.ScrapeClasses {
		_ = store.AddTLSConfig(ctx, namespace, class.TLSConfig)
		_ = store.AddAuthorizationCredentials(ctx, namespace, class.Authorization)
	}
	return ctx.Err()
}

// check decodes the object into typed, and loads the Secrets and ConfigMaps that it names.
func check[T operator.ConfigurationResource](ctx context.Context, object *unstructured.Unstructured, typed T,
	selectAll func(context.Context, promoperator.ListAllByNamespaceFn) (operator.TypedResourcesSelection[T], error),
) (map[string]T, error) {
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, typed); err != nil {
		return nil, err
	}
	selection, err := selectAll(ctx, func(_ string, _ labels.Selector, add cache.AppendFunc) error {
		add(typed)
		return nil
	})
	for _, resource := range selection {
		if accepted := resource.Conditions()[0]; accepted.Status != monitoringv1.ConditionTrue {
			return nil, errors.New(accepted.Message)
		}
	}
	return selection.ValidResources(), err
}

// jobs parses a generated config. It may return both jobs and an error, about those that it left out.
func (g *generator) jobs(origin string, text []byte) ([]*job.Job, error) {
	var section job.Section
	if err := yaml.Unmarshal(text, &section); err != nil {
		return nil, err
	}
	all, err := section.Jobs(func(int) string { return origin })
	if err != nil || !g.denyFSAccess {
		return all, err
	}
	var allowed []*job.Job
	for _, j := range all {
		if readsFiles(&j.Config.HTTPClientConfig) {
			err = errors.Join(err, fmt.Errorf("job %s reads a file of the collector's, "+
				"which denyFSAccessThroughSMs forbids: refer to a Secret instead", j.Name))
		} else {
			allowed = append(allowed, j)
		}
	}
	return allowed, err
}

// readsFiles need not look at bearer_token_file, which Prometheus has moved to authorization.
func readsFiles(client *commonconfig.HTTPClientConfig) bool {
	tls := &client.TLSConfig
	readsCredentials := client.Authorization != nil && client.Authorization.CredentialsFile != ""
	return readsCredentials || tls.CAFile != "" || tls.CertFile != "" || tls.KeyFile != ""
}
