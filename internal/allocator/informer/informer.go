// Package informer makes informers that say why they are not up to date.
package informer

import (
	"context"
	"sync/atomic"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
)

// Client lists and watches one resource, as client-go's typed, dynamic and metadata clients do.
type Client[List runtime.Object] interface {
	List(context.Context, metav1.ListOptions) (List, error)
	Watch(context.Context, metav1.ListOptions) (watch.Interface, error)
}

// Options say what an informer holds.
type Options struct {
	// Example is an empty object of the kind.
	Example runtime.Object
	// Labels and Fields are selectors.
	Labels, Fields string
	Indexers       cache.Indexers
	// Trim, if set, takes from each object what need not be kept.
	Trim func(object any)
	// OnHealth is called when a request fails, and when the watch works again.
	OnHealth func()
}

// Informer is a shared informer that retries for ever.
type Informer struct {
	cache.SharedIndexInformer
	options Options
	err     atomic.Pointer[error]
}

// New returns an informer that has yet to be run.
func New[List runtime.Object](client Client[List], options Options) *Informer {
	i := &Informer{options: options}
	i.SharedIndexInformer = cache.NewSharedIndexInformer(&cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, request metav1.ListOptions) (runtime.Object, error) {
			request.LabelSelector, request.FieldSelector = options.Labels, options.Fields
			list, err := client.List(ctx, request)
			if err != nil {
				i.note(ctx, err)
			}
			return list, err
		},
		WatchFuncWithContext: func(ctx context.Context, request metav1.ListOptions) (watch.Interface, error) {
			request.LabelSelector, request.FieldSelector = options.Labels, options.Fields
			w, err := client.Watch(ctx, request)
			// A server that cannot stream the first list refuses to, and is then asked for a plain one.
			cannotStream := request.SendInitialEvents != nil && (apierrors.IsInvalid(err) || apierrors.IsBadRequest(err))
			if !cannotStream {
				i.note(ctx, err)
			}
			return w, err
		},
	}, options.Example, 0, options.Indexers)
	// These two fail only on an informer that is running. Err stands in for the log of failures.
	_ = i.SetWatchErrorHandlerWithContext(func(context.Context, *cache.Reflector, error) {})
	_ = i.SetTransform(i.trim)
	return i
}

func (i *Informer) trim(object any) (any, error) {
	if meta, ok := object.(metav1.Object); ok {
		meta.SetManagedFields(nil)
	}
	if i.options.Trim != nil {
		i.options.Trim(object)
	}
	return object, nil
}

func (i *Informer) note(ctx context.Context, err error) {
	if ctx.Err() != nil || apierrors.IsResourceExpired(err) || apierrors.IsGone(err) {
		return
	}
	old := i.err.Swap(&err)
	wasFailing := old != nil && *old != nil
	if err != nil || wasFailing {
		i.options.OnHealth()
	}
}

// Err returns why the informer is not following the API server, or nil if it is.
func (i *Informer) Err() error {
	if err := i.err.Load(); err != nil {
		return *err
	}
	return nil
}

// OnChange calls changed after every addition, update and deletion. Call it before the informer runs.
func (i *Informer) OnChange(changed func()) {
	_, _ = i.AddEventHandler(cache.ResourceEventHandlerFuncs{ // It fails only on an informer that has stopped.
		AddFunc:    func(any) { changed() },
		UpdateFunc: func(_, _ any) { changed() },
		DeleteFunc: func(any) { changed() },
	})
}

// Start runs the informer until ctx ends, and calls synced once it has its first full list.
func (i *Informer) Start(ctx context.Context, synced func()) {
	go i.RunWithContext(ctx)
	go func() {
		select {
		case <-i.HasSyncedChecker().Done():
			synced()
		case <-ctx.Done():
		}
	}()
}

// Refused reports whether err is the API server's considered answer, which a retry will not change
// until someone changes the cluster.
func Refused(err error) bool {
	return apierrors.IsForbidden(err) || apierrors.IsNotFound(err) || apierrors.IsBadRequest(err) || apierrors.IsInvalid(err)
}

// Signal wakes a loop. Wakings that come while the loop is busy count as one.
type Signal chan struct{}

// NewSignal returns a signal that nothing has woken.
func NewSignal() Signal { return make(Signal, 1) }

// Wake never waits.
func (s Signal) Wake() {
	select {
	case s <- struct{}{}:
	default:
	}
}
