package facts

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/internal/core/inject"
	"github.com/otelkeeper/otelkeeper/internal/core/kube"
)

const (
	// briefly lets the pods of one burst share a read, and is too short to miss an edit that
	// precedes a rollout.
	briefly = time.Second
	// ownerTTL can be long, as a ReplicaSet or a Job all but never changes hands.
	ownerTTL = 5 * time.Minute

	// A source beyond these limits is treated like one that could not be read.
	maxEnvSources = 32
	maxEnvKeys    = 256
	// envReaders bounds the objects, of up to 1 MiB each, that one admission holds at a time.
	envReaders = 4
)

// Owners returns a pod's owners and then those of its ReplicaSet or Job. With an error, it returns
// what is known.
func (p *Pods) Owners(ctx context.Context, pod metav1.Object) ([]metav1.OwnerReference, error) {
	p.init()
	owners := slices.Clone(pod.GetOwnerReferences())
	for _, owner := range pod.GetOwnerReferences() {
		var kind schema.GroupVersionKind
		switch {
		case strings.HasPrefix(owner.APIVersion, "apps/") && owner.Kind == "ReplicaSet":
			kind = appsv1.SchemeGroupVersion.WithKind(owner.Kind)
		case strings.HasPrefix(owner.APIVersion, "batch/") && owner.Kind == "Job":
			kind = batchv1.SchemeGroupVersion.WithKind(owner.Kind)
		default:
			continue
		}
		type key struct {
			client.ObjectKey

			uid types.UID
		}
		k := key{client.ObjectKey{Namespace: pod.GetNamespace(), Name: owner.Name}, owner.UID}
		above, err := remember(p.reads, k, ownerTTL, func() ([]metav1.OwnerReference, error) {
			limited, cancel := context.WithTimeout(ctx, readTimeout)
			defer cancel()
			object := kube.Metadata(kind)
			err := p.Live.Get(limited, k.ObjectKey, object)
			return object.OwnerReferences, err
		})
		if err != nil {
			return owners, fmt.Errorf("read %s %s: %w", owner.Kind, owner.Name, err)
		}
		owners = append(owners, above...)
	}
	return owners, nil
}

// envKeys returns the keys of those sources that can be read. Injection copes without the others.
func (p *Pods) envKeys(ctx context.Context, namespace string, sources []inject.EnvSource) map[inject.EnvSource]inject.EnvKeys {
	type key struct {
		inject.EnvSource

		namespace string
	}
	var (
		reading sync.WaitGroup
		lock    sync.Mutex
		known   = map[inject.EnvSource]inject.EnvKeys{}
		turns   = make(chan struct{}, envReaders)
	)
	for _, source := range sources[:min(len(sources), maxEnvSources)] {
		turns <- struct{}{}
		reading.Go(func() {
			defer func() { <-turns }()
			keys, err := remember(p.reads, key{source, namespace}, briefly, func() (inject.EnvKeys, error) {
				return p.readKeys(ctx, namespace, source)
			})
			if err == nil && keys != nil {
				lock.Lock()
				defer lock.Unlock()
				known[source] = keys
			}
		})
	}
	reading.Wait()
	return known
}

// readKeys keeps no value. It returns nil for an object with too many keys.
func (p *Pods) readKeys(ctx context.Context, namespace string, source inject.EnvSource) (inject.EnvKeys, error) {
	key := client.ObjectKey{Namespace: namespace, Name: source.Name}
	if source.Secret {
		var secret corev1.Secret
		err := p.Live.Get(ctx, key, &secret)
		return keysOf(secret.Data), err
	}
	var configMap corev1.ConfigMap
	err := p.Live.Get(ctx, key, &configMap)
	return keysOf(configMap.Data), err
}

func keysOf[Value string | []byte](data map[string]Value) inject.EnvKeys {
	if len(data) > maxEnvKeys {
		return nil
	}
	keys := make(inject.EnvKeys, len(data))
	for key, value := range data {
		keys[key] = inject.NamesService(string(value))
	}
	return keys
}
