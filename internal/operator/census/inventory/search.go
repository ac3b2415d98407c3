package inventory

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"time"
	"unique"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/internal/core/inject"
	"github.com/otelkeeper/otelkeeper/internal/core/podstate"
)

// Lists are spaced by a multiple of the time that they took, so they keep the API server busy for
// the same small share of the time in a cluster of any size.
const (
	routineFactor            = 200
	routineMin, routineMax   = 30 * time.Second, 30 * time.Minute
	requestFactor            = 5
	requestMin, requestMax   = time.Second, 30 * time.Second
	retryDelay               = 5 * time.Second
	unlabelled               = "!" + inject.LabelInjection
	maxSingleReads           = 10
	maxNamespacesSearchedFor = 20
)

// survey looks for what no watch shows: at the start, when asked, and as a routine.
func (i *Inventory) survey(ctx context.Context) {
	var routine time.Time
	for {
		start, all := time.Now(), !time.Now().Before(routine)
		err := i.surveyOnce(ctx, all)
		took := time.Since(start)
		pause := min(max(requestFactor*took, requestMin), requestMax)
		switch {
		case ctx.Err() != nil:
			return
		case err != nil:
			i.options.Log.Info("Cannot look for missed pods; trying again", "cause", err.Error())
			pause = max(pause, retryDelay)
		case all:
			routine = time.Now().Add(min(max(routineFactor*took, routineMin), routineMax))
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}

func (i *Inventory) surveyOnce(ctx context.Context, all bool) error {
	i.mu.Lock()
	due := i.due
	i.due = map[string]bool{}
	i.mu.Unlock()
	if all || due[metav1.NamespaceAll] || len(due) > maxNamespacesSearchedFor {
		clear(due)
		for _, namespace := range i.options.Namespaces {
			due[namespace] = true
		}
	}
	for namespace := range due {
		if err := i.search(ctx, namespace); err != nil {
			i.mu.Lock()
			defer i.mu.Unlock()
			maps.Copy(i.due, due)
			return err
		}
	}
	if !all {
		return nil
	}
	workloads, err := i.listWorkloads(ctx)
	if err != nil {
		return err
	}
	i.mu.Lock()
	defer i.mu.Unlock()
	i.workloads, i.surveyed, i.changed = workloads, true, true
	return nil
}

// suspect is a pod that asks for injection, lacks our label and has not been looked at before.
type suspect struct {
	name  string
	shape unique.Handle[Shape]
}

// search replaces what is known of the unlabelled pods in a namespace, or with "" in all.
func (i *Inventory) search(ctx context.Context, scope string) error {
	found, suspects := map[string]pods{}, map[string]map[types.UID]suspect{}
	options := metav1.ListOptions{LabelSelector: unlabelled, FieldSelector: Unfinished, Limit: metadataPage}
	_, err := eachPage(ctx, i.podMetadata(scope).List, options, func(page *metav1.PartialObjectMetadataList) error {
		for n := range page.Items {
			i.sort(ctx, &page.Items[n], found, suspects)
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("list pods: %w", err)
	}
	for namespace, group := range suspects {
		if err := i.examine(ctx, namespace, group, found[namespace]); err != nil {
			return fmt.Errorf("read pods in %s: %w", namespace, err)
		}
	}
	i.mu.Lock()
	defer i.mu.Unlock()
	maps.DeleteFunc(i.unlabelled, func(namespace string, _ pods) bool { return scope == metav1.NamespaceAll || namespace == scope })
	maps.Copy(i.unlabelled, found)
	i.changed = true
	return nil
}

// sort puts a pod that asks among those found, or, if it is new, among the suspects.
func (i *Inventory) sort(ctx context.Context, pod metav1.Object, found map[string]pods, suspects map[string]map[types.UID]suspect) {
	// The one error is a namespace that the cache does not have yet, which the next search makes up for.
	if asks, err := i.options.Asks(ctx, pod); err != nil || !asks || pod.GetDeletionTimestamp() != nil {
		return
	}
	namespace, shape := pod.GetNamespace(), shapeOf(pod)
	if found[namespace] == nil {
		found[namespace], suspects[namespace] = pods{}, map[types.UID]suspect{}
	}
	i.mu.Lock()
	old, known := i.unlabelled[namespace][pod.GetUID()]
	i.mu.Unlock()
	if !known {
		suspects[namespace][pod.GetUID()] = suspect{name: pod.GetName(), shape: unique.Make(shape)}
		return
	}
	shape.upstreamImages = old.Value().upstreamImages
	found[namespace][pod.GetUID()] = unique.Make(shape)
}

// examine reads each suspect's spec, once in its life: only that shows whether the OpenTelemetry
// Operator injected it.
func (i *Inventory) examine(ctx context.Context, namespace string, suspects map[types.UID]suspect, into pods) error {
	keep := func(pod *corev1.Pod) {
		if s, ok := suspects[pod.UID]; ok {
			shape := s.shape.Value()
			if mark := podstate.ActualOf(pod); mark.Upstream {
				shape.upstreamImages = unique.Make(strings.Join(mark.UpstreamImages, " "))
			}
			into[pod.UID] = unique.Make(shape)
		}
	}
	if len(suspects) > maxSingleReads {
		return i.EachPod(ctx, namespace, unlabelled, func(pod *corev1.Pod) error { keep(pod); return nil })
	}
	ctx, cancel := context.WithTimeout(ctx, pageTimeout)
	defer cancel()
	for _, s := range suspects {
		pod := &corev1.Pod{}
		switch err := i.options.Live.Get(ctx, client.ObjectKey{Namespace: namespace, Name: s.name}, pod); {
		case err == nil:
			keep(pod)
		case !apierrors.IsNotFound(err):
			return err
		}
	}
	return nil
}

// EachPod reads the unfinished pods that match a label selector, live and a few at a time.
func (i *Inventory) EachPod(ctx context.Context, namespace, selector string, visit func(*corev1.Pod) error) error {
	options := metav1.ListOptions{LabelSelector: selector, FieldSelector: Unfinished, Limit: objectPage}
	list := func(ctx context.Context, o metav1.ListOptions) (*corev1.PodList, error) {
		page := &corev1.PodList{}
		return page, i.options.Live.List(ctx, page, &client.ListOptions{Namespace: namespace, Limit: o.Limit, Continue: o.Continue, Raw: &o})
	}
	_, err := eachPage(ctx, list, options, func(page *corev1.PodList) error {
		for n := range page.Items {
			if err := visit(&page.Items[n]); err != nil {
				return err
			}
		}
		return nil
	})
	return err
}
