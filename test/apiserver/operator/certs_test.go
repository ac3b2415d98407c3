package operator_test

import (
	"crypto/x509"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/internal/cluster/cabundle"
	"github.com/otelkeeper/otelkeeper/internal/operator/certs"
	"github.com/otelkeeper/otelkeeper/test/testenv"
)

const day = 24 * time.Hour

// keepers is a webhook configuration of a test's own, whose keepers run on the test's clock.
type keepers struct {
	*testing.T
	name string
	now  time.Time
}

func newKeepers(t *testing.T, annotations string) *keepers {
	t.Helper()
	k := &keepers{T: t, name: env.Namespace(t), now: time.Now()}
	env.Apply(t, "", fmt.Sprintf(`
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: %[1]s, annotations: {%[2]s}}
webhooks:
- name: never.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig: {service: {namespace: %[1]s, name: hook, path: /validate}}`, k.name, annotations))
	return k
}

func (k *keepers) keeper(source certs.Source, url string) *certs.Keeper {
	return certs.NewKeeper(source, certs.Publisher{Client: env.Client, Configuration: k.name, Service: client.ObjectKey{Namespace: k.name, Name: "hook"}, URL: url})
}

func (k *keepers) ownSource() certs.Source {
	return &certs.SecretSource{Client: env.Client, Secret: client.ObjectKey{Namespace: k.name, Name: "ca"}, Hosts: []string{"hook.svc"}}
}

func (k *keepers) published() admissionv1.WebhookClientConfig {
	var hooks admissionv1.ValidatingWebhookConfiguration
	testenv.Must(k, env.Get(k, "", k.name, &hooks))
	return hooks.Webhooks[0].ClientConfig
}

// after moves the clock on, and syncs each keeper.
func (k *keepers) after(period time.Duration, all ...*certs.Keeper) {
	k.Helper()
	k.now = k.now.Add(period)
	for _, keeper := range all {
		_, err := keeper.Sync(k.Context(), k.now)
		testenv.Must(k, err)
	}
}

// wantTrusted fails unless each keeper is ready with a certificate that bundle vouches for now.
func (k *keepers) wantTrusted(bundle []byte, all ...*certs.Keeper) {
	k.Helper()
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(bundle)
	for _, keeper := range all {
		testenv.Must(k, keeper.Ready(k.now))
		served, err := keeper.GetCertificate(nil)
		testenv.Must(k, err)
		_, err = served.Leaf.Verify(x509.VerifyOptions{Roots: roots, CurrentTime: k.now, DNSName: "hook.svc"})
		testenv.Must(k, err)
	}
}

func (k *keepers) wantAuthorities(want int) {
	k.Helper()
	if got := len(cabundle.Parse(k.published().CABundle)); got != want {
		k.Fatalf("%d authorities are published, want %d", got, want)
	}
}

func TestCertificatesAreTrustedThroughoutYears(t *testing.T) {
	k := newKeepers(t, "")
	a, b := k.keeper(k.ownSource(), ""), k.keeper(k.ownSource(), "")
	k.after(0, a, b)
	if a.Ready(k.now) == nil {
		t.Error("it is ready before the API server can have taken in the bundle")
	}
	k.after(time.Second, a, b)
	first := k.published().CABundle
	for range 8 * 365 / 70 {
		// An API server may still go by the bundle of a moment ago.
		before := k.published().CABundle
		for _, keeper := range []*certs.Keeper{a, b} {
			k.after(35*day, keeper)
			k.wantTrusted(before, a, b)
			before = k.published().CABundle
			k.after(10*time.Second, keeper)
			k.wantTrusted(before, a, b)
			k.wantTrusted(k.published().CABundle, a, b)
		}
	}
	k.wantAuthorities(1)
	if string(first) == string(k.published().CABundle) {
		t.Error("the authority was never replaced")
	}
}

func TestCertificatesHeal(t *testing.T) {
	for name, harm := range map[string]func(*keepers){
		"an expired leaf":      func(k *keepers) { k.now = k.now.Add(100 * day) },
		"an expired authority": func(k *keepers) { k.now = k.now.Add(11 * 365 * day) },
		"a Secret with rubbish": func(k *keepers) {
			var secret corev1.Secret
			testenv.Must(k, env.Get(k, k.name, "ca", &secret))
			secret.Data["tls.key"] = []byte("rubbish")
			testenv.Must(k, env.Client.Update(k.Context(), &secret))
		},
	} {
		t.Run(name, func(t *testing.T) {
			k := newKeepers(t, "")
			keeper := k.keeper(k.ownSource(), "")
			k.after(0, keeper)
			k.after(time.Second, keeper)
			harm(k)
			if expired := k.now.After(keeper.Expiry()); (keeper.Ready(k.now) != nil) != expired {
				t.Errorf("readiness is %v, with the certificate expired: %t", keeper.Ready(k.now), expired)
			}
			for _, period := range []time.Duration{0, 10 * time.Second, time.Hour} {
				k.after(period, keeper)
				k.wantTrusted(k.published().CABundle, keeper)
			}
			k.wantAuthorities(1)
		})
	}
}

func supply(t *testing.T, folder string) certs.Source {
	t.Helper()
	authority, err := certs.NewAuthority("supplied", time.Now(), day)
	testenv.Must(t, err)
	pair, err := authority.Issue("hook", []string{"hook.svc", "127.0.0.1"}, time.Now(), day)
	testenv.Must(t, err)
	for name, text := range map[string][]byte{"tls.crt": pair.Cert, "tls.key": pair.Key, "ca.crt": authority.Cert} {
		testenv.Must(t, os.WriteFile(filepath.Join(folder, name), text, 0o600))
	}
	return certs.FileSource{CertFile: filepath.Join(folder, "tls.crt"), KeyFile: filepath.Join(folder, "tls.key"), CAFile: filepath.Join(folder, "ca.crt")}
}

func TestASuppliedCertificateIsFollowed(t *testing.T) {
	k, folder := newKeepers(t, ""), t.TempDir()
	keeper := k.keeper(supply(t, folder), "")
	k.after(0, keeper)
	k.after(time.Second, keeper)
	old := k.published().CABundle
	supply(t, folder)
	k.after(time.Second, keeper)
	k.wantTrusted(old, keeper)
	k.wantAuthorities(2)
	k.after(10*time.Second, keeper)
	k.wantTrusted([]byte(testenv.ReadFile(t, filepath.Join(folder, "ca.crt"))), keeper)
}

func TestTheBundleIsLeftToAnInjector(t *testing.T) {
	k := newKeepers(t, "cert-manager.io/inject-ca-from: a/b")
	k.after(0, k.keeper(supply(t, t.TempDir()), ""))
	k.wantAuthorities(0)
}

func TestTheServiceIsCalledAgainAfterARunOutside(t *testing.T) {
	k := newKeepers(t, "")
	k.after(0, k.keeper(k.ownSource(), "https://127.0.0.1:9443/"))
	if url := k.published().URL; url == nil || *url != "https://127.0.0.1:9443/validate" {
		t.Fatalf("got %+v, want the URL with the webhook's path", k.published())
	}
	k.after(0, k.keeper(k.ownSource(), ""))
	if service := k.published().Service; service == nil || service.Name != "hook" || *service.Path != "/validate" {
		t.Errorf("got %+v, want the Service with the webhook's path", k.published())
	}
}
