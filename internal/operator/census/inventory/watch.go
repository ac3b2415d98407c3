package inventory

import (
	"context"
	"fmt"
	"time"
	"unique"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/metadata"
	"k8s.io/utils/ptr"

	"github.com/otelkeeper/otelkeeper/internal/core/inject"
)

const watchSeconds = 600

func (i *Inventory) podMetadata(namespace string) metadata.ResourceInterface {
	return i.options.Metadata.Resource(corev1.SchemeGroupVersion.WithResource("pods")).Namespace(namespace)
}

// follow lists and watches the labelled pods. An informer would hold the whole list while it
// starts, and a pod's metadata is ten times its shape.
func (i *Inventory) follow(ctx context.Context, namespace string) {
	delay := wait.Backoff{Duration: time.Second, Factor: 2, Jitter: 0.5, Steps: 6, Cap: 30 * time.Second}
	version, backoff := "", delay
	for {
		var err error
		if version == "" {
			version, err = i.listLabelled(ctx, namespace)
		}
		if err == nil {
			version, err = i.watchLabelled(ctx, namespace, version)
		}
		switch {
		case ctx.Err() != nil:
			return
		case err == nil:
			backoff = delay
		case apierrors.IsResourceExpired(err), apierrors.IsGone(err), apierrors.HasStatusCause(err, metav1.CauseTypeResourceVersionTooLarge):
			version = ""
		default:
			i.options.Log.Info("Cannot follow the injected pods; trying again", "namespace", namespace, "cause", err.Error())
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(backoff.Step()):
		}
	}
}

func (i *Inventory) listLabelled(ctx context.Context, namespace string) (string, error) {
	found := pods{}
	options := metav1.ListOptions{LabelSelector: inject.LabelInjection, FieldSelector: Unfinished, Limit: metadataPage}
	version, err := eachPage(ctx, i.podMetadata(namespace).List, options, func(page *metav1.PartialObjectMetadataList) error {
		for n := range page.Items {
			if pod := &page.Items[n]; pod.DeletionTimestamp == nil {
				found[pod.UID] = unique.Make(shapeOf(pod))
			}
		}
		return nil
	})
	if err != nil {
		return "", fmt.Errorf("list pods: %w", err)
	}
	i.mu.Lock()
	defer i.mu.Unlock()
	i.labelled[namespace], i.changed = found, true
	return version, nil
}

// watchLabelled returns the version from which to go on.
func (i *Inventory) watchLabelled(ctx context.Context, namespace, version string) (string, error) {
	// The server ends the watch; the deadline is for a connection that died unnoticed.
	ctx, cancel := context.WithTimeout(ctx, watchSeconds*time.Second+time.Minute)
	defer cancel()
	watcher, err := i.podMetadata(namespace).Watch(ctx, metav1.ListOptions{
		LabelSelector: inject.LabelInjection, FieldSelector: Unfinished,
		ResourceVersion: version, AllowWatchBookmarks: true, TimeoutSeconds: ptr.To[int64](watchSeconds),
	})
	if err != nil {
		return version, fmt.Errorf("watch pods: %w", err)
	}
	defer watcher.Stop()
	for event := range watcher.ResultChan() {
		pod, ok := event.Object.(*metav1.PartialObjectMetadata)
		if !ok {
			return version, fmt.Errorf("watch pods: %w", apierrors.FromObject(event.Object))
		}
		version = pod.ResourceVersion
		if event.Type != watch.Bookmark {
			i.note(namespace, pod, event.Type == watch.Deleted || pod.DeletionTimestamp != nil)
		}
	}
	return version, nil
}

func (i *Inventory) note(namespace string, pod *metav1.PartialObjectMetadata, gone bool) {
	shape := unique.Make(shapeOf(pod))
	i.mu.Lock()
	defer i.mu.Unlock()
	i.touched[shape.Value().Workload] = true
	known := i.labelled[namespace]
	old, had := known[pod.UID]
	if gone {
		delete(known, pod.UID)
		i.changed = i.changed || had
		return
	}
	known[pod.UID] = shape
	i.changed = i.changed || old != shape
}
