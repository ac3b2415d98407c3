package mtls

import (
	"bytes"
	"crypto/x509"
	"reflect"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/otelkeeper/otelkeeper/internal/core/objects/allocator"
)

const day = 24 * time.Hour

var start = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

type secrets struct{ authority, leaf entries }

func (s secrets) renewed(t *testing.T, now time.Time) secrets {
	t.Helper()
	data, authority, err := renewAuthority("ca", s.authority, now)
	if err != nil {
		t.Fatal(err)
	}
	leaf, err := renewLeaf("leaf", []string{"allocator"}, s.leaf, authority, data[allocator.AuthorityKey], now)
	if err != nil {
		t.Fatal(err)
	}
	return secrets{data, leaf}
}

// verify checks the certificate of holder against the authorities that peer has.
func verify(holder, peer secrets, now time.Time) error {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(peer.leaf[allocator.AuthorityKey])
	pair, err := pairOf(holder.leaf).TLS()
	if err == nil {
		_, err = pair.Leaf.Verify(x509.VerifyOptions{Roots: roots, DNSName: "allocator", CurrentTime: now})
	}
	return err
}

func TestCertificatesStayTrustedThroughTheEndOfAnAuthority(t *testing.T) {
	const step, uptime = 10 * day, 100 // A collector has not read its authorities for 1,000 days.
	history := []secrets{secrets{}.renewed(t, start)}
	for i := 1; i < 450; i++ {
		now, before := start.Add(time.Duration(i)*step), history[i-1]
		after := before.renewed(t, now)
		history = append(history, after)
		for name, err := range map[string]error{
			"a peer that is not yet refreshed": verify(before, after, now),
			"a long-running collector":         verify(after, history[max(i-uptime, 0)], now),
			"four weeks without the operator":  verify(after, after, now.Add(28*day)),
		} {
			if err != nil {
				t.Fatalf("on %s, with %s: %v", now.Format(time.DateOnly), name, err)
			}
		}
	}
	if last := history[len(history)-1]; verify(last, history[0], start.Add(449*step)) == nil {
		t.Error("the first authority still signs after twelve years")
	}
}

func TestNothingChangesUntilItIsDue(t *testing.T) {
	first := secrets{}.renewed(t, start)
	if !reflect.DeepEqual(first, first.renewed(t, start.Add(59*day))) {
		t.Error("the Secrets changed within 59 days")
	}
	later := first.renewed(t, start.Add(61*day))
	if bytes.Equal(first.leaf[corev1.TLSPrivateKeyKey], later.leaf[corev1.TLSPrivateKeyKey]) || !reflect.DeepEqual(first.authority, later.authority) {
		t.Error("after 61 days, want a new key from the same authority")
	}
}

func TestDamageIsRepaired(t *testing.T) {
	for name, damage := range map[string]func(*secrets){
		"lost authority": func(s *secrets) { s.authority = nil },
		"garbled key":    func(s *secrets) { s.leaf[corev1.TLSPrivateKeyKey] = []byte("x") },
		"lost bundle":    func(s *secrets) { delete(s.leaf, allocator.AuthorityKey) },
	} {
		s := secrets{}.renewed(t, start)
		damage(&s)
		if s = s.renewed(t, start); verify(s, s, start) != nil {
			t.Errorf("%s: %v", name, verify(s, s, start))
		}
	}
}
