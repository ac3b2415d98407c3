package certs_test

import (
	"crypto/x509"
	"testing"
	"time"

	"github.com/otelkeeper/otelkeeper/internal/cluster/cabundle"
	"github.com/otelkeeper/otelkeeper/internal/operator/certs"
)

const day = 24 * time.Hour

func issue(t *testing.T, now time.Time, lifetime time.Duration) (*certs.Authority, certs.Pair, *x509.Certificate) {
	t.Helper()
	made, err := certs.NewAuthority("ca", now, 90*day)
	if err != nil {
		t.Fatal(err)
	}
	authority, err := certs.ParseAuthority(made.Pair)
	if err != nil {
		t.Fatal(err)
	}
	pair, err := authority.Issue("leaf", []string{"a.svc", "::1"}, now, lifetime)
	if err != nil {
		t.Fatal(err)
	}
	return authority, pair, cabundle.Parse(pair.Cert)[0]
}

func TestALeafServesBothEndsOfAConnection(t *testing.T) {
	now := time.Now()
	authority, pair, leaf := issue(t, now, 365*day)
	roots := x509.NewCertPool()
	roots.AddCert(authority.Certificate)
	for host, usage := range map[string]x509.ExtKeyUsage{"a.svc": x509.ExtKeyUsageServerAuth, "::1": x509.ExtKeyUsageClientAuth} {
		behind := now.Add(-10 * time.Minute)
		if _, err := leaf.Verify(x509.VerifyOptions{Roots: roots, DNSName: host, KeyUsages: []x509.ExtKeyUsage{usage}, CurrentTime: behind}); err != nil {
			t.Errorf("%s: %v", host, err)
		}
	}
	if leaf.NotAfter.After(authority.Certificate.NotAfter) {
		t.Errorf("it ends at %s, after its authority", leaf.NotAfter)
	}
	if _, err := certs.ParseAuthority(pair); err == nil {
		t.Error("a leaf was taken for an authority")
	}
}

func TestDue(t *testing.T) {
	now := time.Now()
	_, _, leaf := issue(t, now, 30*day)
	for age, want := range map[time.Duration]bool{-day: true, 0: false, 19 * day: false, 21 * day: true, 31 * day: true} {
		if got := certs.Due(leaf, now.Add(age)); got != want {
			t.Errorf("at the age of %s: got %t", age, got)
		}
	}
}
