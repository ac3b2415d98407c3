// Package certs issues certificates, and keeps the webhook's valid and trusted.
package certs

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"time"
)

// clockSkew is how long before its making a certificate is valid, for peers whose clocks are behind.
const clockSkew = time.Hour

// Pair is a certificate and its private key, in PEM.
type Pair struct{ Cert, Key []byte }

// TLS parses the pair.
func (p Pair) TLS() (*tls.Certificate, error) {
	certificate, err := tls.X509KeyPair(p.Cert, p.Key)
	return &certificate, err
}

// Authority is a certificate authority.
type Authority struct {
	Pair
	Certificate *x509.Certificate
	key         crypto.PrivateKey
}

// NewAuthority makes a self-signed authority.
func NewAuthority(name string, now time.Time, lifetime time.Duration) (*Authority, error) {
	pair, err := sign(&x509.Certificate{
		Subject:               pkix.Name{CommonName: name},
		NotBefore:             now.Add(-clockSkew),
		NotAfter:              now.Add(lifetime),
		KeyUsage:              x509.KeyUsageCertSign,
		BasicConstraintsValid: true,
		IsCA:                  true,
		MaxPathLenZero:        true,
	}, nil)
	if err != nil {
		return nil, err
	}
	return ParseAuthority(pair)
}

// ParseAuthority reads an authority that was stored.
func ParseAuthority(pair Pair) (*Authority, error) {
	parsed, err := pair.TLS()
	if err != nil {
		return nil, err
	}
	if !parsed.Leaf.IsCA {
		return nil, errors.New("the certificate is not that of an authority")
	}
	return &Authority{Pair: pair, Certificate: parsed.Leaf, key: parsed.PrivateKey}, nil
}

// Issue makes a certificate for a server or a client. Each of hosts is a DNS name or an IP address.
// It ends no later than the authority does.
func (a *Authority) Issue(name string, hosts []string, now time.Time, lifetime time.Duration) (Pair, error) {
	template := &x509.Certificate{
		Subject:     pkix.Name{CommonName: name},
		NotBefore:   now.Add(-clockSkew),
		NotAfter:    now.Add(min(lifetime, a.Certificate.NotAfter.Sub(now))),
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth},
	}
	for _, host := range hosts {
		if ip := net.ParseIP(host); ip != nil {
			template.IPAddresses = append(template.IPAddresses, ip)
		} else {
			template.DNSNames = append(template.DNSNames, host)
		}
	}
	return sign(template, a)
}

// sign makes a key and its certificate. With no issuer, the key signs it itself.
func sign(template *x509.Certificate, issuer *Authority) (Pair, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return Pair{}, err
	}
	if issuer == nil {
		issuer = &Authority{Certificate: template, key: key}
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, issuer.Certificate, key.Public(), issuer.key)
	if err != nil {
		return Pair{}, fmt.Errorf("sign the certificate of %s: %w", template.Subject.CommonName, err)
	}
	encodedKey, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		return Pair{}, err
	}
	return Pair{
		Cert: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}),
		Key:  pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encodedKey}),
	}, nil
}

// Due reports whether a certificate should be replaced: it is in the last third of its life, or is
// not valid at all.
func Due(certificate *x509.Certificate, now time.Time) bool {
	life := max(certificate.NotAfter.Sub(certificate.NotBefore)-clockSkew, 0)
	return now.Before(certificate.NotBefore) || now.After(certificate.NotAfter.Add(-life/3))
}
