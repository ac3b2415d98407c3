package selfcheck

import (
	"strings"
	"testing"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
)

func TestDiagnose(t *testing.T) {
	configuration := func(ca string) client.Object {
		return &admissionv1.MutatingWebhookConfiguration{
			ObjectMeta: metav1.ObjectMeta{Name: "otelkeeper"},
			Webhooks: []admissionv1.MutatingWebhook{{TimeoutSeconds: new(int32(5)), ClientConfig: admissionv1.WebhookClientConfig{
				CABundle: []byte(ca), Service: &admissionv1.ServiceReference{Namespace: "own", Name: "webhook"},
			}}},
		}
	}
	endpoint := func(ready bool) client.Object {
		return &discoveryv1.EndpointSlice{
			ObjectMeta: metav1.ObjectMeta{Namespace: "own", Name: "webhook-x", Labels: map[string]string{discoveryv1.LabelServiceName: "webhook"}},
			Endpoints:  []discoveryv1.Endpoint{{Conditions: discoveryv1.EndpointConditions{Ready: &ready}}},
		}
	}
	for want, c := range map[string]struct {
		objects []client.Object
		took    time.Duration
	}{
		"otelkeeper is missing":             {},
		"has no caBundle":                   {objects: []client.Object{configuration(""), endpoint(true)}},
		"own/webhook has no ready endpoint": {objects: []client.Object{configuration("ca"), endpoint(false)}, took: 5 * time.Second},
		"firewalls and network policies":    {objects: []client.Object{configuration("ca"), endpoint(true)}, took: 5 * time.Second},
		"signs the operator's certificate":  {objects: []client.Object{configuration("ca"), endpoint(true)}, took: time.Millisecond},
	} {
		checker := New(Options{Client: fake.NewClientBuilder().WithObjects(c.objects...).Build(), Namespace: "own", Configuration: "otelkeeper"})
		if got := checker.Diagnose(t.Context(), c.took); !strings.Contains(got, want) {
			t.Errorf("got %q, want it to say %q", got, want)
		}
	}
}
