// Package inventory knows the pods that ask for injection without holding the cluster's pods.
// Those that passed through the webhook carry its label and are watched. The others are found by
// paged lists of metadata. Of either, only a Shape is kept.
package inventory

import (
	"context"
	"maps"
	"slices"
	"sync"
	"unique"

	"github.com/go-logr/logr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/metadata"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/internal/core/kube"
)

// Unfinished is the field selector of the pods that count. A finished pod sends no telemetry.
const Unfinished = "status.phase!=Succeeded,status.phase!=Failed"

// Options are what an Inventory works with.
type Options struct {
	Metadata metadata.Interface
	// Live reads whole objects, of the few whose metadata leaves a question open.
	Live client.Reader
	// Namespaces are the watched namespaces; none means all.
	Namespaces []string
	// Asks reports whether a pod asks for injection, or a policy selects it.
	Asks func(ctx context.Context, pod metav1.Object) (bool, error)
	Log  logr.Logger
}

type pods map[types.UID]unique.Handle[Shape]

// Inventory is the pods that ask for injection, or once did. Its methods are safe to call at once.
type Inventory struct {
	options Options

	mu sync.Mutex
	// labelled is by watched namespace, or has the one key "" for all.
	labelled map[string]pods
	// unlabelled is by the pods' namespace.
	unlabelled map[string]pods
	workloads  Workloads
	// surveyed is true once unlabelled and workloads have been filled.
	surveyed bool
	changed  bool
	touched  map[kube.Ref]bool
	// due holds the namespaces that are to be searched for unlabelled pods soon; "" is all.
	due map[string]bool
}

// New returns an empty inventory, which Run fills.
func New(options Options) *Inventory {
	if len(options.Namespaces) == 0 {
		options.Namespaces = []string{metav1.NamespaceAll}
	}
	return &Inventory{
		options: options, labelled: map[string]pods{}, unlabelled: map[string]pods{},
		touched: map[kube.Ref]bool{}, due: map[string]bool{},
	}
}

// Run keeps the inventory up to date until ctx ends.
func (i *Inventory) Run(ctx context.Context) {
	var group sync.WaitGroup
	for _, namespace := range i.options.Namespaces {
		group.Go(func() { i.follow(ctx, namespace) })
	}
	i.survey(ctx)
	group.Wait()
}

// Complete reports whether every kind of pod has been looked for at least once.
func (i *Inventory) Complete() bool {
	i.mu.Lock()
	defer i.mu.Unlock()
	return i.surveyed && len(i.labelled) == len(i.options.Namespaces)
}

// Shapes returns how many pods there are of each shape.
func (i *Inventory) Shapes() map[unique.Handle[Shape]]int32 {
	i.mu.Lock()
	defer i.mu.Unlock()
	counts := map[unique.Handle[Shape]]int32{}
	for _, group := range slices.AppendSeq(slices.Collect(maps.Values(i.labelled)), maps.Values(i.unlabelled)) {
		for _, shape := range group {
			counts[shape]++
		}
	}
	return counts
}

// Workloads returns what the last look at the workloads found. The caller must not change it.
func (i *Inventory) Workloads() Workloads {
	i.mu.Lock()
	defer i.mu.Unlock()
	return i.workloads
}

// Changes says whether Shapes or Workloads have changed since the last call, and which workloads
// had a labelled pod change in any way, its status included.
func (i *Inventory) Changes() (changed bool, touched map[kube.Ref]bool) {
	i.mu.Lock()
	defer i.mu.Unlock()
	changed, touched = i.changed, i.touched
	i.changed, i.touched = false, map[kube.Ref]bool{}
	return changed, touched
}

// Search asks for a namespace, or with "" for all, to be searched for missed pods soon.
func (i *Inventory) Search(namespace string) {
	if namespace != metav1.NamespaceAll && !i.Watches(namespace) {
		return
	}
	i.mu.Lock()
	defer i.mu.Unlock()
	i.due[namespace] = true
}

// Watches reports whether a namespace is one of those watched.
func (i *Inventory) Watches(namespace string) bool {
	return i.options.Namespaces[0] == metav1.NamespaceAll || slices.Contains(i.options.Namespaces, namespace)
}
