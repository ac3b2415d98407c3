package selfcheck

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/internal/core/finding"
)

// quotedPod matches the probe's name, which may be generated and would make each message new.
var quotedPod = regexp.MustCompile(`pods "[^"]*"`)

// maxQuote bounds the API server's words in a problem, which every resource's status repeats.
const maxQuote = 500

func refusal(namespace string, err error) string {
	quote := finding.Clip(quotedPod.ReplaceAllString(err.Error(), "the pod"), maxQuote)
	return fmt.Sprintf("The pod webhook cannot be checked, so nothing is restarted: "+
		"allow the operator's dry-run pod in namespace %s. It was refused: %s", namespace, quote)
}

// Diagnose says what to check after a dry run that was not answered. The API server keeps the
// cause to its own log, so this goes by the configuration, the endpoints, and how long it took.
func (c *Checker) Diagnose(ctx context.Context, took time.Duration) string {
	name := "MutatingWebhookConfiguration " + c.options.Configuration
	var configuration admissionv1.MutatingWebhookConfiguration
	switch err := c.options.Client.Get(ctx, client.ObjectKey{Name: c.options.Configuration}, &configuration); {
	case apierrors.IsNotFound(err), err == nil && len(configuration.Webhooks) == 0:
		return name + " is missing: install the operator's manifest again."
	case err != nil:
		return "Check " + name + ", which the operator cannot read."
	}
	webhook := configuration.Webhooks[0]
	service := webhook.ClientConfig.Service
	switch {
	case len(webhook.ClientConfig.CABundle) == 0:
		return name + " has no caBundle: check that no tool clears it, or, with a supplied certificate, that its CA is injected."
	case service != nil && c.lacksEndpoints(ctx, service):
		return fmt.Sprintf("Service %s/%s has no ready endpoint: check that it exists and selects the operator's pods.", service.Namespace, service.Name)
	case took >= time.Duration(ptr.Deref(webhook.TimeoutSeconds, 10))*time.Second:
		return "The call times out: check that firewalls and network policies " +
			"let the control plane reach the operator's pods on the webhook port (9443 by default)."
	default:
		return "The call fails at once or is not made: check that the caBundle of " + name +
			" signs the operator's certificate, that no firewall rejects the connection, " +
			"and that its selectors include namespace " + c.options.Namespace + "."
	}
}

func (c *Checker) lacksEndpoints(ctx context.Context, service *admissionv1.ServiceReference) bool {
	var list discoveryv1.EndpointSliceList
	ofService := client.MatchingLabels{discoveryv1.LabelServiceName: service.Name}
	if err := c.options.Client.List(ctx, &list, client.InNamespace(service.Namespace), ofService); err != nil {
		return false
	}
	return !slices.ContainsFunc(list.Items, func(slice discoveryv1.EndpointSlice) bool {
		return slices.ContainsFunc(slice.Endpoints, func(e discoveryv1.Endpoint) bool { return ptr.Deref(e.Conditions.Ready, true) })
	})
}
