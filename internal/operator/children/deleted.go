package children

import (
	"sync"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/internal/core/rollout"
)

// deletedWorkloads keeps a copy of the state of each rollout that is under way, for the case that its
// workload is deleted: by us, to change an immutable field, or by someone else. It is lost when the
// leader stops.
type deletedWorkloads struct {
	mu      sync.Mutex
	byOwner map[types.NamespacedName]remembered
}

type remembered struct {
	rollout.Deleted

	// ownerUID keeps a new resource from inheriting the state of a deleted one of its name.
	ownerUID types.UID
}

func (d *deletedWorkloads) remember(owner client.Object, deleted rollout.Deleted) {
	name := client.ObjectKeyFromObject(owner)
	if deleted.State.LastGood == "" && deleted.Size == nil {
		d.forget(name)
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.byOwner[name] = remembered{deleted, owner.GetUID()}
}

func (d *deletedWorkloads) recall(owner client.Object) rollout.Deleted {
	d.mu.Lock()
	defer d.mu.Unlock()
	if found := d.byOwner[client.ObjectKeyFromObject(owner)]; found.ownerUID == owner.GetUID() {
		return found.Deleted
	}
	return rollout.Deleted{}
}

func (d *deletedWorkloads) forget(owner types.NamespacedName) {
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.byOwner, owner)
}
