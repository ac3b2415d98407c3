package operator

import (
	"context"
	"crypto/sha256"
	"crypto/tls"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/go-logr/logr"
	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/otelkeeper/otelkeeper/internal/logging"
	"github.com/otelkeeper/otelkeeper/internal/operator/certs"
	"github.com/otelkeeper/otelkeeper/internal/settings"
)

const (
	reviewTimeout = 10 * time.Second
	// reviewMemory is how long a caller who was let in is not reviewed again.
	reviewMemory = time.Minute
)

func metricsOptions(ctx context.Context, live client.Client, s settings.Settings) (metricsserver.Options, error) {
	options := metricsserver.Options{BindAddress: s.Metrics.Address, SecureServing: s.Metrics.Secure}
	if !s.Metrics.Secure {
		return options, nil
	}
	certificate, err := metricsCertificate(ctx, s.Metrics)
	if err != nil {
		return options, err
	}
	options.TLSOpts = []func(*tls.Config){configureTLS(s.TLS, certificate)}
	options.FilterProvider = func(*rest.Config, *http.Client) (metricsserver.Filter, error) {
		return func(_ logr.Logger, next http.Handler) (http.Handler, error) {
			return &metricsGuard{client: live, next: next, admitted: cache.NewLRUExpireCache(64)}, nil
		}, nil
	}
	return options, nil
}

func metricsCertificate(ctx context.Context, s settings.MetricsSettings) (certificateFunc, error) {
	if s.CertFile != "" {
		// Scrapers connect seldom, so each connection can afford to see whether it was renewed.
		read := func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
			credential, err := certs.FileSource{CertFile: s.CertFile, KeyFile: s.KeyFile}.Current(ctx, time.Now())
			return credential.Leaf, err
		}
		_, err := read(nil)
		return read, err
	}
	const lifetime = 10 * 365 * 24 * time.Hour
	authority, err := certs.NewAuthority("otelkeeper-metrics", time.Now(), lifetime)
	if err != nil {
		return nil, err
	}
	pair, err := authority.Issue("otelkeeper", []string{"localhost", "127.0.0.1"}, time.Now(), lifetime)
	if err != nil {
		return nil, err
	}
	leaf, err := pair.TLS()
	return func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return leaf, nil }, err
}

// metricsGuard lets in the callers whom the API server allows to get /metrics. controller-runtime's
// own would link much of an API server into the operator.
type metricsGuard struct {
	client   client.Client
	next     http.Handler
	admitted *cache.LRUExpireCache
}

func (g *metricsGuard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	token = strings.TrimSpace(token)
	if token == "" || !strings.EqualFold(scheme, "Bearer") {
		http.Error(w, "send the bearer token of an account that may get /metrics", http.StatusUnauthorized)
		return
	}
	key := sha256.Sum256([]byte(token))
	if _, known := g.admitted.Get(key); !known {
		status, err := g.review(r.Context(), token)
		if err != nil {
			logging.Warn(r.Context(), "Cannot review a request for metrics", "error", err)
		}
		if status != http.StatusOK {
			http.Error(w, http.StatusText(status), status)
			return
		}
		g.admitted.Add(key, struct{}{}, reviewMemory)
	}
	g.next.ServeHTTP(w, r)
}

// review returns the HTTP status that the token earns.
func (g *metricsGuard) review(ctx context.Context, token string) (int, error) {
	ctx, cancel := context.WithTimeout(ctx, reviewTimeout)
	defer cancel()
	identity := &authenticationv1.TokenReview{Spec: authenticationv1.TokenReviewSpec{Token: token}}
	if err := g.client.Create(ctx, identity); err != nil {
		return http.StatusServiceUnavailable, fmt.Errorf("review the token: %w", err)
	}
	if !identity.Status.Authenticated {
		return http.StatusUnauthorized, nil
	}
	user := identity.Status.User
	access := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User: user.Username, UID: user.UID, Groups: user.Groups, Extra: map[string]authorizationv1.ExtraValue{},
		NonResourceAttributes: &authorizationv1.NonResourceAttributes{Verb: "get", Path: "/metrics"},
	}}
	for key, value := range user.Extra {
		access.Spec.Extra[key] = authorizationv1.ExtraValue(value)
	}
	if err := g.client.Create(ctx, access); err != nil {
		return http.StatusServiceUnavailable, fmt.Errorf("review the rights of %s: %w", user.Username, err)
	}
	if !access.Status.Allowed {
		return http.StatusForbidden, nil
	}
	return http.StatusOK, nil
}
