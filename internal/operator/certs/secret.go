package certs

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/otelkeeper/otelkeeper/internal/cluster/cabundle"
)

const (
	authorityLifetime = 10 * 365 * 24 * time.Hour
	leafLifetime      = 90 * 24 * time.Hour
)

// SecretSource issues its own certificate, which never leaves memory, from an authority that all
// replicas share in a Secret.
type SecretSource struct {
	// Client must cache nothing: Secrets are read by name, and never listed or watched.
	Client client.Client
	Secret client.ObjectKey
	// Hosts are the names under which the API server calls the webhook.
	Hosts []string

	issued Credential
}

// Current makes or replaces the authority and the certificate where needed.
func (s *SecretSource) Current(ctx context.Context, now time.Time) (Credential, error) {
	authority, err := s.authority(ctx, now)
	if err != nil {
		return Credential{}, fmt.Errorf("keep the authority in Secret %s: %w", s.Secret, err)
	}
	if s.issued.Leaf != nil && s.issued.Roots[0].Equal(authority.Certificate) && !Due(s.issued.Leaf.Leaf, now) {
		return s.issued, nil
	}
	pair, err := authority.Issue("otelkeeper", s.Hosts, now, leafLifetime)
	if err != nil {
		return Credential{}, err
	}
	leaf, err := pair.TLS()
	if err != nil {
		return Credential{}, err
	}
	s.issued = Credential{Leaf: leaf, Roots: cabundle.Parse(authority.Cert)}
	return s.issued, nil
}

// authority fails with a conflict or "already exists" if another replica wrote first.
func (s *SecretSource) authority(ctx context.Context, now time.Time) (*Authority, error) {
	secret := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: s.Secret.Namespace,
			Name:      s.Secret.Name,
			Labels:    map[string]string{"app.kubernetes.io/name": "otelkeeper"},
		},
		Type: corev1.SecretTypeTLS,
	}
	err := s.Client.Get(ctx, s.Secret, secret)
	missing := apierrors.IsNotFound(err)
	if err != nil && !missing {
		return nil, err
	}
	authority, err := ParseAuthority(Pair{Cert: secret.Data[corev1.TLSCertKey], Key: secret.Data[corev1.TLSPrivateKeyKey]})
	if err == nil && !Due(authority.Certificate, now) {
		return authority, nil
	}
	if authority, err = NewAuthority("otelkeeper-ca", now, authorityLifetime); err != nil {
		return nil, err
	}
	secret.Data = map[string][]byte{corev1.TLSCertKey: authority.Cert, corev1.TLSPrivateKeyKey: authority.Key}
	if missing {
		err = s.Client.Create(ctx, secret)
	} else {
		err = s.Client.Update(ctx, secret)
	}
	if err != nil {
		return nil, err
	}
	log.FromContext(ctx).Info("Made a new certificate authority",
		"secret", s.Secret.String(), "expires", authority.Certificate.NotAfter)
	return authority, nil
}
