package certs

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/otelkeeper/otelkeeper/internal/cluster/cabundle"
)

// FileSource reads a certificate that someone else issues and renews.
type FileSource struct {
	CertFile, KeyFile string
	// CAFile need not exist.
	CAFile string
}

// Current reads the files.
func (s FileSource) Current(context.Context, time.Time) (Credential, error) {
	leaf, err := tls.LoadX509KeyPair(s.CertFile, s.KeyFile)
	if err != nil {
		return Credential{}, fmt.Errorf("read the certificate in %s and %s: %w", s.CertFile, s.KeyFile, err)
	}
	roots, err := os.ReadFile(s.CAFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Credential{}, err
	}
	return Credential{Leaf: &leaf, Roots: cabundle.Parse(roots), Supplied: true}, nil
}
