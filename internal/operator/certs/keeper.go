package certs

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

const (
	// interval is how often the source is read, as a Secret must not be watched.
	interval = 10 * time.Second
	// settle is the time that an API server gets to take in a bundle before a new replica is ready.
	settle = time.Second
	// handover is the longer time that it gets when a working certificate can serve meanwhile.
	handover = 5 * time.Second
	// overlap is how long an authority stays published after its successor was first seen.
	overlap = 10 * time.Minute
)

// Credential is a certificate to serve, and the authorities that vouch for it, if they are known.
type Credential struct {
	Leaf  *tls.Certificate
	Roots []*x509.Certificate
	// Supplied is true if someone else issued it, and so may publish its authority too.
	Supplied bool
}

// Source gives the certificate that should be served now.
type Source interface {
	Current(ctx context.Context, now time.Time) (Credential, error)
}

// Keeper serves a certificate that the API server trusts at every moment: a new authority is
// published beside the old one first, and signs what is served only afterwards. Every replica runs
// one, and they need no leader.
type Keeper struct {
	source    Source
	publisher Publisher
	poked     chan struct{}

	// roots were first published at since.
	roots []*x509.Certificate
	since time.Time

	mu      sync.RWMutex
	serving Credential
	trusted bool
}

// NewKeeper returns a Keeper that serves nothing until it has synced.
func NewKeeper(source Source, publisher Publisher) *Keeper {
	return &Keeper{source: source, publisher: publisher, poked: make(chan struct{}, 1)}
}

// NeedLeaderElection is false, as every replica serves the webhook.
func (k *Keeper) NeedLeaderElection() bool { return false }

// Poke asks for a sync soon. Call it when a webhook configuration changes.
func (k *Keeper) Poke() {
	select {
	case k.poked <- struct{}{}:
	default:
	}
}

// Start syncs until ctx is done.
func (k *Keeper) Start(ctx context.Context) error {
	for {
		next, err := k.Sync(ctx, time.Now())
		if err != nil && ctx.Err() == nil {
			log.FromContext(ctx).Error(err, "Cannot keep the webhook's certificate; trying again")
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(next):
		case <-k.poked:
			time.Sleep(100 * time.Millisecond) // This paces a fight with whoever else writes the bundle.
		}
	}
}

// Sync takes one step, and returns how soon the next is due. It must not run twice at once.
func (k *Keeper) Sync(ctx context.Context, now time.Time) (next time.Duration, err error) {
	ctx, cancel := context.WithTimeout(ctx, 3*interval)
	defer cancel()
	raced := func(err error) bool { return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) }
	var wanted Credential
	err = retry.OnError(retry.DefaultRetry, raced, func() (err error) {
		if wanted, err = k.source.Current(ctx, now); err != nil {
			return err
		}
		return k.publish(ctx, wanted, now)
	})
	if err != nil {
		return handover, err
	}
	return k.adopt(wanted, now), nil
}

func (k *Keeper) publish(ctx context.Context, wanted Credential, now time.Time) error {
	known := !k.since.IsZero() && sameRoots(k.roots, wanted.Roots)
	err := k.publisher.publish(ctx, trust{
		now:        now,
		roots:      slices.Concat(wanted.Roots, k.serving.Roots),
		keepOthers: !known || now.Sub(k.since) < overlap,
		yield:      wanted.Supplied,
	})
	if err == nil && !known {
		k.roots, k.since = wanted.Roots, now
	}
	return err
}

// adopt serves wanted, unless the API server may not know its authority yet.
func (k *Keeper) adopt(wanted Credential, now time.Time) (next time.Duration) {
	k.mu.Lock()
	defer k.mu.Unlock()
	published := now.Sub(k.since)
	working := k.trusted && now.Add(handover).Before(k.serving.Leaf.Leaf.NotAfter)
	if working && !sameRoots(k.serving.Roots, wanted.Roots) && published < handover {
		return handover - published
	}
	k.serving = wanted
	k.trusted = k.trusted || published >= settle
	if !k.trusted {
		return settle - published
	}
	return interval
}

func sameRoots(a, b []*x509.Certificate) bool {
	return slices.EqualFunc(a, b, (*x509.Certificate).Equal)
}

// GetCertificate is for tls.Config.
func (k *Keeper) GetCertificate(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	k.mu.RLock()
	defer k.mu.RUnlock()
	if k.serving.Leaf == nil {
		return nil, errors.New("the webhook has no certificate yet")
	}
	return k.serving.Leaf, nil
}

// Expiry returns when the served certificate ends, or the zero time if there is none.
func (k *Keeper) Expiry() time.Time {
	leaf, err := k.GetCertificate(nil)
	if err != nil {
		return time.Time{}
	}
	return leaf.Leaf.NotAfter
}

// Ready returns nil if the served certificate is valid and its authority has been published.
func (k *Keeper) Ready(now time.Time) error {
	k.mu.RLock()
	defer k.mu.RUnlock()
	if !k.trusted {
		return errors.New("the webhook's authority is not published yet")
	}
	if end := k.serving.Leaf.Leaf.NotAfter; now.After(end) {
		return fmt.Errorf("the webhook's certificate expired at %s", end.Format(time.RFC3339))
	}
	return nil
}
