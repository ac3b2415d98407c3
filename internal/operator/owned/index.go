package owned

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/internal/core/objects"
	"github.com/otelkeeper/otelkeeper/internal/core/rollout"
)

// syncPatience bounds the wait for the first lists. A kind that we may not list must not stop the
// others, and what the index lacks is read live.
const syncPatience = 30 * time.Second

// Scope says where children are looked for.
type Scope struct {
	// Namespaces is empty for all.
	Namespaces []string
	// ClusterRoles is true if the operator manages ClusterRoles and their bindings.
	ClusterRoles bool
}

// Cluster tells which optional APIs are served.
type Cluster interface {
	Current() objects.Cluster
	OnChange(listener func())
}

// Index holds a record of each child and of each pod that carries the managed-by label. It does
// not use the manager's cache, which holds whole objects and cannot outlive a removed API.
type Index struct {
	client  client.WithWatch
	scope   Scope
	cluster Cluster

	mu        sync.RWMutex
	watchers  map[*kind]*watcher
	listeners map[string]func(types.NamespacedName)
}

// NewIndex returns an Index that fills once it is started.
func NewIndex(c client.WithWatch, scope Scope, cluster Cluster) *Index {
	return &Index{
		client: c, scope: scope, cluster: cluster,
		watchers:  map[*kind]*watcher{},
		listeners: map[string]func(types.NamespacedName){},
	}
}

// Start watches until ctx ends. It follows optional APIs as they come and go.
func (x *Index) Start(ctx context.Context) error {
	x.cluster.OnChange(func() { x.follow(ctx) })
	x.follow(ctx)
	<-ctx.Done()
	return nil
}

func (x *Index) follow(ctx context.Context) {
	x.mu.Lock()
	defer x.mu.Unlock()
	cluster := x.cluster.Current()
	for _, k := range append([]*kind{pods}, childKinds...) {
		wanted := (k.served == nil || k.served(cluster)) && (!k.clusterScoped || x.scope.ClusterRoles)
		switch running := x.watchers[k]; {
		case wanted && running == nil:
			x.watchers[k] = startWatcher(ctx, x.client, k, x.scope.Namespaces, x.changed)
		case !wanted && running != nil:
			running.stop()
			delete(x.watchers, k)
		}
	}
}

// Listen has wake called with each resource of a kind whose children or pods change. It returns
// when the index is filled.
func (x *Index) Listen(ctx context.Context, ownerKind string, wake func(types.NamespacedName)) {
	x.mu.Lock()
	x.listeners[ownerKind] = wake
	x.mu.Unlock()

	_ = wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, syncPatience, true, func(context.Context) (bool, error) {
		return x.synced(pods) && !slices.ContainsFunc(childKinds, func(k *kind) bool {
			w := x.watcher(k)
			return w != nil && !w.synced()
		}), nil
	})
	// The owners of these may have gone while no operator ran.
	for _, k := range []*kind{clusterRoles, clusterRoleBindings} {
		for _, r := range x.watcher(k).all() {
			x.changed(nil, r)
		}
	}
}

func (x *Index) changed(before, after *record) {
	if before != nil && after != nil {
		same := *before
		same.ResourceVersion = after.ResourceVersion
		if reflect.DeepEqual(&same, after) {
			return
		}
	}
	for _, r := range []*record{before, after} {
		switch {
		case r == nil:
		case r.pod == nil:
			x.wake(r.owner)
		default:
			for _, k := range workloadKinds {
				for _, workload := range x.watcher(k).by(byGroup, r.group) {
					x.wake(workload.owner)
				}
			}
		}
	}
}

func (x *Index) wake(owner ownerKey) {
	x.mu.RLock()
	listener := x.listeners[owner.kind]
	x.mu.RUnlock()
	if listener != nil && (len(x.scope.Namespaces) == 0 || slices.Contains(x.scope.Namespaces, owner.Namespace)) {
		listener(owner.NamespacedName)
	}
}

// watcher returns nil for a kind that is not watched, which answers every question with nothing.
func (x *Index) watcher(k *kind) *watcher {
	x.mu.RLock()
	defer x.mu.RUnlock()
	return x.watchers[k]
}

func (x *Index) synced(k *kind) bool {
	w := x.watcher(k)
	return w != nil && w.synced()
}

func (x *Index) get(k *kind, object client.Object) *record {
	return x.watcher(k).get(cache.MetaObjectToName(object).String())
}

func (x *Index) children(owner ownerKey) []*record {
	var found []*record
	for _, k := range childKinds {
		found = append(found, x.watcher(k).by(byOwner, owner.String())...)
	}
	return found
}

// podRecords returns the pods of a workload, by name.
func (x *Index) podRecords(workload *record) []*record {
	found := x.watcher(pods).by(byGroup, workload.group)
	slices.SortFunc(found, func(a, b *record) int { return cmp.Compare(a.Name, b.Name) })
	return found
}

func (x *Index) pods(workload *record) []rollout.Pod {
	records := x.podRecords(workload)
	found := make([]rollout.Pod, len(records))
	for i, r := range records {
		found[i] = *r.pod
	}
	return found
}
