package takeover

import (
	"context"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/internal/cli/installed"
	"github.com/otelkeeper/otelkeeper/internal/cluster/upstream"
	"github.com/otelkeeper/otelkeeper/internal/core/kube"
)

const (
	observabilityCRD = "clusterobservabilities." + upstream.Group

	// These are on the collector's CRD once a takeover has begun. Only an administrator can write there.
	fromAnnotation   = "otelkeeper.dev/takeover-from"
	backupAnnotation = "otelkeeper.dev/takeover-backup"
)

var collectorCRD = kube.Collector.CRDName()

func crdNames() []string {
	return []string{
		collectorCRD,
		kube.Instrumentation.CRDName(),
		kube.Allocator.CRDName(),
		kube.Bridge.CRDName(),
		observabilityCRD,
	}
}

func (t *takeover) findCRDs(ctx context.Context) error {
	t.crds = map[string]*apiextensionsv1.CustomResourceDefinition{}
	for _, name := range crdNames() {
		crd := &apiextensionsv1.CustomResourceDefinition{}
		if err := t.client.Get(ctx, client.ObjectKey{Name: name}, crd); apierrors.IsNotFound(err) {
			continue
		} else if err != nil {
			return fmt.Errorf("read CRD %s: %w", name, err)
		}
		t.crds[name] = crd
		if service := conversionService(crd); service != nil {
			t.foundf("CRD %s, which converts through Service %s/%s", name, service.Namespace, service.Name)
		}
		if backup := crd.Annotations[backupAnnotation]; backup != "" {
			t.foundf("An earlier takeover, whose backup %s holds the state before it", backup)
		}
	}
	return nil
}

func conversionService(crd *apiextensionsv1.CustomResourceDefinition) *apiextensionsv1.ServiceReference {
	if c := crd.Spec.Conversion; c != nil && c.Webhook != nil && c.Webhook.ClientConfig != nil {
		return c.Webhook.ClientConfig.Service
	}
	return nil
}

func (t *takeover) findOperators(ctx context.Context) (err error) {
	if t.configurations, err = upstream.Configurations(ctx, t.client); err != nil {
		return err
	}
	for _, configuration := range t.configurations {
		t.foundf("Upstream's webhook configuration %s", configuration.Object.GetName())
	}
	if t.ours, err = installed.Deployment(ctx, t.client, t.Namespace); err != nil {
		return err
	}
	if t.ours != nil {
		t.foundf("otelkeeper, in namespace %s", t.Namespace)
	}
	t.theirs, err = t.findUpstream(ctx)
	if err != nil || t.theirs == nil {
		return err
	}
	key := client.ObjectKeyFromObject(t.theirs)
	t.foundf("Upstream's Deployment %s (replicas: %d)", key, *t.theirs.Spec.Replicas)
	if owners := t.theirs.OwnerReferences; len(owners) > 0 {
		t.blockf("%s %s owns Deployment %s and would start it again: "+
			"delete the owner with --cascade=orphan first (under OLM, its Subscription too)", owners[0].Kind, owners[0].Name, key)
	}
	if tool := gitOpsTool(t.theirs); tool != "" && *t.theirs.Spec.Replicas > 0 {
		t.warnf("%s manages Deployment %s and would undo the takeover: suspend it there first", tool, key)
	}
	return nil
}

func (t *takeover) findUpstream(ctx context.Context) (*appsv1.Deployment, error) {
	if t.From.Name != "" {
		deployment := &appsv1.Deployment{}
		if err := t.client.Get(ctx, t.From, deployment); err != nil {
			return nil, fmt.Errorf("read the Deployment of --from: %w", err)
		}
		return deployment, nil
	}
	labelled, err := upstream.Deployments(ctx, t.client, "")
	if err != nil {
		return nil, err
	}
	var found []*appsv1.Deployment
	var names []string
	for i := range labelled {
		deployment := &labelled[i]
		if trusted, err := t.trusts(ctx, deployment); err != nil {
			return nil, err
		} else if trusted {
			found, names = append(found, deployment), append(names, client.ObjectKeyFromObject(deployment).String())
		}
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		t.blockf("upstream has several Deployments (%s): "+
			"name the one whose settings count with --from, and scale the others to zero", strings.Join(names, ", "))
	case len(t.configurations) > 0:
		t.warnf("Upstream's Deployment was not found, so nothing is stopped and no setting carries over: if it exists, name it with --from")
	}
	return nil, nil
}

// trusts asks for an administrator's word, as anyone can label a Deployment, and its flags would
// become ours.
func (t *takeover) trusts(ctx context.Context, deployment *appsv1.Deployment) (bool, error) {
	crd := t.crds[collectorCRD]
	if crd.Annotations[fromAnnotation] == client.ObjectKeyFromObject(deployment).String() {
		return true, nil
	}
	if service := conversionService(crd); service != nil && service.Namespace == deployment.Namespace {
		return true, nil
	}
	if slices.ContainsFunc(t.configurations, func(c upstream.Configuration) bool { return c.Service.Namespace == deployment.Namespace }) {
		return true, nil
	}
	return upstream.ManagesCollectors(ctx, t.client, *deployment)
}

func gitOpsTool(object client.Object) string {
	for _, keys := range []map[string]string{object.GetLabels(), object.GetAnnotations()} {
		for key := range keys {
			if strings.HasPrefix(key, "argocd.argoproj.io/") {
				return "Argo CD"
			} else if strings.Contains(key, ".toolkit.fluxcd.io/") {
				return "Flux"
			}
		}
	}
	return ""
}
