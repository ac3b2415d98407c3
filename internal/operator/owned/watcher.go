package owned

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metainternalversion "k8s.io/apimachinery/pkg/apis/meta/internalversion"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/internal/core/objects"
)

const (
	byOwner = "owner"
	byGroup = "group"

	// pageSize bounds how many whole objects are in memory while a kind is listed.
	pageSize = 200
)

// watcher keeps the records of one kind, with an informer for each watched namespace.
type watcher struct {
	informers []cache.SharedIndexInformer
	stop      context.CancelFunc
}

func startWatcher(ctx context.Context, c client.WithWatch, k *kind, namespaces []string, changed func(before, after *record)) *watcher {
	w := &watcher{}
	ctx, w.stop = context.WithCancel(ctx)
	if len(namespaces) == 0 || k.clusterScoped {
		namespaces = []string{metav1.NamespaceAll}
	}
	indexers := cache.Indexers{}
	if k != pods {
		indexers[byOwner] = func(o any) ([]string, error) { return []string{asRecord(o).owner.String()}, nil }
	}
	if k.object != nil {
		indexers[byGroup] = func(o any) ([]string, error) { return []string{asRecord(o).group}, nil }
	}
	for _, namespace := range namespaces {
		informer := cache.NewSharedIndexInformer(listWatch(c, k, namespace), k.newObject(), 0, indexers)
		// These three fail only on an informer that has been started.
		_ = informer.SetTransform(func(o any) (any, error) {
			if object, whole := o.(client.Object); whole && asRecord(o) == nil {
				return newRecord(k, object), nil
			}
			return o, nil
		})
		_ = informer.SetWatchErrorHandlerWithContext(func(ctx context.Context, _ *cache.Reflector, err error) {
			logWatchError(ctx, k, err)
		})
		_, _ = informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
			AddFunc:    func(o any) { changed(nil, asRecord(o)) },
			UpdateFunc: func(before, after any) { changed(asRecord(before), asRecord(after)) },
			DeleteFunc: func(o any) { changed(asRecord(o), nil) },
		})
		w.informers = append(w.informers, informer)
		go informer.RunWithContext(ctx)
	}
	return w
}

func listWatch(c client.WithWatch, k *kind, namespace string) *cache.ListWatch {
	where, ours := client.InNamespace(namespace), client.MatchingLabels{objects.LabelManagedBy: objects.ManagedBy}
	return &cache.ListWatch{
		// The informer's own options would fetch every object in one answer.
		ListWithContextFunc: func(ctx context.Context, _ metav1.ListOptions) (runtime.Object, error) {
			all := &metainternalversion.List{}
			for next := ""; ; {
				page := k.newList()
				if err := c.List(ctx, page, where, ours, client.Limit(pageSize), client.Continue(next)); err != nil {
					return nil, err
				}
				err := meta.EachListItem(page, func(item runtime.Object) error {
					if object, ok := item.(client.Object); ok {
						all.Items = append(all.Items, newRecord(k, object))
					}
					return nil
				})
				all.ResourceVersion = page.GetResourceVersion()
				if next = page.GetContinue(); next == "" || err != nil {
					return all, err
				}
			}
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			return c.Watch(ctx, k.newList(), where, ours, &client.ListOptions{Raw: &options})
		},
	}
}

func logWatchError(ctx context.Context, k *kind, err error) {
	gone := apierrors.IsNotFound(err) || meta.IsNoMatchError(err)
	routine := apierrors.IsResourceExpired(err) || apierrors.IsGone(err) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
	if ctx.Err() == nil && !routine && (!gone || k.served == nil) {
		logr.FromContextOrDiscard(ctx).Error(err, "Cannot watch; trying again", "kind", k.Kind)
	}
}

// asRecord returns nil for what is no record.
func asRecord(o any) *record {
	if deleted, ok := o.(cache.DeletedFinalStateUnknown); ok {
		o = deleted.Obj
	}
	r, _ := o.(*record)
	return r
}

func (w *watcher) synced() bool {
	return !slices.ContainsFunc(w.informers, func(informer cache.SharedIndexInformer) bool { return !informer.HasSynced() })
}

func (w *watcher) collect(find func(cache.Indexer) []any) []*record {
	if w == nil {
		return nil
	}
	var found []*record
	for _, informer := range w.informers {
		for _, o := range find(informer.GetIndexer()) {
			found = append(found, asRecord(o))
		}
	}
	return found
}

func (w *watcher) all() []*record { return w.collect(cache.Indexer.List) }

func (w *watcher) by(index, value string) []*record {
	return w.collect(func(store cache.Indexer) []any {
		found, _ := store.ByIndex(index, value) // It fails only for an unknown index.
		return found
	})
}

func (w *watcher) get(key string) *record {
	found := w.collect(func(store cache.Indexer) []any {
		if o, exists, _ := store.GetByKey(key); exists {
			return []any{o}
		}
		return nil
	})
	if len(found) == 0 {
		return nil
	}
	return found[0]
}
