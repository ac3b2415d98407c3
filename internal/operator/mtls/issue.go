package mtls

import (
	"crypto/x509"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/otelkeeper/otelkeeper/internal/cluster/cabundle"
	"github.com/otelkeeper/otelkeeper/internal/core/objects/allocator"
	"github.com/otelkeeper/otelkeeper/internal/operator/certs"
)

const (
	// A collector reads the authorities only when it starts. So an authority lives long, and its
	// successor is trusted for years before it signs anything.
	authorityLifetime = 10 * 365 * 24 * time.Hour
	leafLifetime      = 90 * 24 * time.Hour

	successorCertKey = "next.crt"
	successorKeyKey  = "next.key"
)

// entries is the data of a Secret.
type entries = map[string][]byte

func pairOf(data entries) certs.Pair {
	return certs.Pair{Cert: data[corev1.TLSCertKey], Key: data[corev1.TLSPrivateKeyKey]}
}

// signer returns the authority in pair, or nil unless it outlives a new certificate.
func signer(pair certs.Pair, now time.Time) *certs.Authority {
	authority, err := certs.ParseAuthority(pair)
	if err != nil || authority.Certificate.NotAfter.Before(now.Add(leafLifetime)) {
		return nil
	}
	return authority
}

// renewAuthority returns what the authority's Secret must hold, and the authority that signs.
func renewAuthority(name string, stored entries, now time.Time) (entries, *certs.Authority, error) {
	var err error
	current := signer(pairOf(stored), now)
	successor := signer(certs.Pair{Cert: stored[successorCertKey], Key: stored[successorKeyKey]}, now)
	if current == nil {
		current, successor = successor, nil
	}
	if current == nil {
		current, err = certs.NewAuthority(name, now, authorityLifetime)
	} else if successor == nil && certs.Due(current.Certificate, now) {
		successor, err = certs.NewAuthority(name, now, authorityLifetime)
	}
	if err != nil {
		return nil, nil, err
	}

	data := entries{corev1.TLSCertKey: current.Cert, corev1.TLSPrivateKeyKey: current.Key}
	trusted := append(cabundle.Parse(stored[allocator.AuthorityKey]), current.Certificate)
	if successor != nil {
		data[successorCertKey], data[successorKeyKey] = successor.Cert, successor.Key
		trusted = append(trusted, successor.Certificate)
	}
	var bundle []*x509.Certificate
	for _, certificate := range trusted {
		if now.Before(certificate.NotAfter) && !slices.ContainsFunc(bundle, certificate.Equal) {
			bundle = append(bundle, certificate)
		}
	}
	data[allocator.AuthorityKey] = cabundle.Encode(bundle)
	return data, current, nil
}

// renewLeaf returns what the Secret of one end of the connection must hold.
func renewLeaf(name string, hosts []string, stored entries, authority *certs.Authority, bundle []byte, now time.Time) (entries, error) {
	data := entries{}
	maps.Copy(data, stored)
	data[allocator.AuthorityKey] = bundle
	held, err := pairOf(stored).TLS()
	stillGood := err == nil &&
		!certs.Due(held.Leaf, now) &&
		held.Leaf.CheckSignatureFrom(authority.Certificate) == nil &&
		slices.Equal(held.Leaf.DNSNames, hosts)
	if stillGood {
		return data, nil
	}
	pair, err := authority.Issue(name, hosts, now, leafLifetime)
	data[corev1.TLSCertKey], data[corev1.TLSPrivateKeyKey] = pair.Cert, pair.Key
	return data, err
}
