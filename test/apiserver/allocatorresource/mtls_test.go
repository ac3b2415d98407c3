package allocatorresource_test

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/otelkeeper/otelkeeper/internal/cluster/cabundle"
	"github.com/otelkeeper/otelkeeper/internal/operator/certs"
	"github.com/otelkeeper/otelkeeper/test/testenv"
)

func (f fixture) secret(role string) *corev1.Secret {
	var secret corev1.Secret
	testenv.Eventually(f.t, func() error { return env.Get(f.t, f.namespace, "scrapers-ta-mtls-"+role, &secret) })
	return &secret
}

// connect makes a request over mutual TLS between holders of the two Secrets.
func (f fixture) connect() error {
	load := func(role string) ([]tls.Certificate, *x509.CertPool) {
		data := f.secret(role).Data
		pair, err := tls.X509KeyPair(data["tls.crt"], data["tls.key"])
		testenv.Must(f.t, err)
		pool := x509.NewCertPool()
		pool.AppendCertsFromPEM(data["ca.crt"])
		return []tls.Certificate{pair}, pool
	}
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.TLS = &tls.Config{ClientAuth: tls.RequireAndVerifyClientCert}
	server.TLS.Certificates, server.TLS.ClientCAs = load("server")
	server.StartTLS()
	defer server.Close()

	config := &tls.Config{ServerName: "scrapers-targetallocator"}
	config.Certificates, config.RootCAs = load("client")
	response, err := (&http.Client{Transport: &http.Transport{TLSClientConfig: config}}).Get(server.URL)
	if err != nil {
		return err
	}
	return response.Body.Close()
}

func TestOurCertificatesWorkAndAreRenewedBeforeTheyExpire(t *testing.T) {
	f := newFixture(t)
	f.allocator("", "mtls: {enabled: true}")
	testenv.Must(t, f.connect())

	stored := f.secret("ca").Data
	authority, err := certs.ParseAuthority(certs.Pair{Cert: stored["tls.crt"], Key: stored["tls.key"]})
	testenv.Must(t, err)
	server := f.secret("server")
	const day = 24 * time.Hour
	old, err := authority.Issue("old", cabundle.Parse(server.Data["tls.crt"])[0].DNSNames, time.Now().Add(-70*day), 90*day)
	testenv.Must(t, err)
	server.Data["tls.crt"], server.Data["tls.key"] = old.Cert, old.Key
	testenv.Must(t, env.Client.Update(t.Context(), server))

	testenv.Eventually(t, func() error {
		if bytes.Equal(f.secret("server").Data["tls.crt"], old.Cert) {
			return errors.New("a certificate with 20 days left is still in place")
		}
		return nil
	})
	testenv.Must(t, f.connect())
	if writes := env.Writes(t, testenv.Filter{User: testenv.OperatorUser, Namespace: f.namespace, Resource: "secrets"}); len(writes) != 4 {
		t.Errorf("want three creations and one renewal, got %v", writes)
	}
}
