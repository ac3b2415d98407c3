package facts

import (
	"context"
	"errors"
	"syscall"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// failingList answers every list and watch with one error.
type failingList struct {
	client.WithWatch
	err error
}

func (c failingList) List(context.Context, client.ObjectList, ...client.ListOption) error {
	return c.err
}

func (c failingList) Watch(context.Context, client.ObjectList, ...client.ListOption) (watch.Interface, error) {
	return nil, c.err
}

func TestPoliciesThatCannotBeListed(t *testing.T) {
	for name, c := range map[string]struct {
		err          error
		ready, known bool
	}{
		"the CRD is missing":   {&meta.NoKindMatchError{}, true, true},
		"the right is missing": {apierrors.NewForbidden(schema.GroupResource{}, "", errors.New("no")), true, false},
		"the server is away":   {syscall.ECONNREFUSED, false, false},
		"the server is busy":   {apierrors.NewTooManyRequests("later", 1), false, false},
	} {
		w := NewPolicyWatcher(failingList{err: c.err}, "own")
		_ = w.follow(t.Context())
		if ready, known := w.Ready() == nil, w.Current() != nil; ready != c.ready || known != c.known {
			t.Errorf("%s: ready %t and known %t, want %t and %t", name, ready, known, c.ready, c.known)
		}
	}
}
