// Package cabundle reads and writes lists of certificates in PEM, and finds them in webhook configurations.
package cabundle

import (
	"crypto/x509"
	"encoding/pem"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Parse returns the certificates in PEM text, and passes over anything else, as the API
// server does with a caBundle.
func Parse(text []byte) []*x509.Certificate {
	var bundle []*x509.Certificate
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		if certificate, err := x509.ParseCertificate(block.Bytes); err == nil {
			bundle = append(bundle, certificate)
		}
	}
	return bundle
}

// Encode returns certificates as PEM text.
func Encode(bundle []*x509.Certificate) []byte {
	var text []byte
	for _, certificate := range bundle {
		text = append(text, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Raw})...)
	}
	return text
}

// ClientConfigs returns how each webhook of a mutating or validating configuration is called.
func ClientConfigs(configuration client.Object) []*admissionv1.WebhookClientConfig {
	var configs []*admissionv1.WebhookClientConfig
	switch c := configuration.(type) {
	case *admissionv1.MutatingWebhookConfiguration:
		for i := range c.Webhooks {
			configs = append(configs, &c.Webhooks[i].ClientConfig)
		}
	case *admissionv1.ValidatingWebhookConfiguration:
		for i := range c.Webhooks {
			configs = append(configs, &c.Webhooks[i].ClientConfig)
		}
	}
	return configs
}
