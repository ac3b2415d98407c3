package facts

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/api/v1alpha1"
	"github.com/otelkeeper/otelkeeper/api/v1beta1"
	"github.com/otelkeeper/otelkeeper/internal/core/inject"
)

// imageVolumesByDefault is the first minor version of Kubernetes that needs no feature gate for them.
const imageVolumesByDefault = 35

// selector finds the resources that answer one pod's request.
type selector struct {
	*Pods

	namespace string
	// confirm reads live whatever the cache cannot answer well, since it may lag.
	confirm  bool
	checkTLS bool
	// err is the last read that failed.
	err error
}

func (s *selector) choose(ctx context.Context, request inject.Request) inject.Selection {
	s.init()
	choices := make([]inject.Choice, len(request.Asks))
	for i, ask := range request.Asks {
		c := &choices[i]
		if c.Ask = ask; c.Problem != nil {
			continue
		}
		if c.Source, c.Problem = s.source(ctx, ask); c.Problem != nil {
			continue
		}
		if s.checkTLS {
			c.Problem = s.missingTLS(ctx, c.Source.TLS)
		}
		if c.Delivery == inject.DeliveryImageVolume {
			c.Fallback = s.imageVolumeFallback(ctx)
		}
	}
	return inject.NewSelection(request, choices, s.Settings)
}

func (s *selector) source(ctx context.Context, ask inject.Ask) (*inject.Source, *inject.Problem) {
	if spec := s.Settings.FileInstrumentation; spec != nil && ask.Language != inject.Sidecar && ask.Ref.Name == "" {
		return s.prepare(&v1alpha1.Instrumentation{ObjectMeta: metav1.ObjectMeta{UID: "file", ResourceVersion: "1"}, Spec: *spec}, ask.Language), nil
	}
	k := instrumentations
	if ask.Language == inject.Sidecar {
		k = collectors
	}
	ref := ask.Ref
	found, err := s.find(ctx, k, ref)
	if fallback := s.Settings.DefaultInstrumentation; err == nil && len(found) == 0 && ref.Name == "" && fallback != "" && ask.Language != inject.Sidecar {
		ref, _ = inject.ParseRef(fallback, ref.Namespace)
		found, err = s.find(ctx, k, ref)
	}
	switch {
	case err != nil:
		s.err = fmt.Errorf("read the %s in namespace %s: %w", k.noun, ref.Namespace, err)
		return nil, inject.NewProblem(inject.ReasonLookupFailed, "%v", s.err)
	case len(found) == 1:
		return s.prepare(found[0], ask.Language), nil
	case len(found) > 1:
		names := make([]string, len(found))
		for i, object := range found {
			names[i] = object.GetName()
		}
		slices.Sort(names)
		return nil, inject.NewProblem(k.ambiguous, "namespace %s has more than one %s: name one of %v in place of true", ref.Namespace, k.noun, names)
	case ref.Name == "":
		return nil, inject.NewProblem(k.notFound, "namespace %s has no %s: create one, or name one as namespace/name", ref.Namespace, k.noun)
	}
	return nil, inject.NewProblem(k.notFound, "there is no %s %s: create it, or correct the name", k.noun, ref)
}

// sourceKind is a kind of resource that pods ask for.
type sourceKind struct {
	noun                string
	notFound, ambiguous inject.Reason
	object              func() client.Object
	// list returns the candidates for "true".
	list func(context.Context, client.Reader, ...client.ListOption) ([]client.Object, error)
}

var instrumentations = sourceKind{
	noun: "Instrumentation", notFound: inject.ReasonInstrumentationNotFound, ambiguous: inject.ReasonInstrumentationAmbiguous,
	object: func() client.Object { return &v1alpha1.Instrumentation{} },
	list: func(ctx context.Context, reader client.Reader, options ...client.ListOption) (found []client.Object, err error) {
		var list v1alpha1.InstrumentationList
		err = reader.List(ctx, &list, options...)
		for i := range list.Items {
			found = append(found, &list.Items[i])
		}
		return found, err
	},
}

var collectors = sourceKind{
	noun: "sidecar collector", notFound: inject.ReasonCollectorNotFound, ambiguous: inject.ReasonCollectorAmbiguous,
	object: func() client.Object { return &v1beta1.OpenTelemetryCollector{} },
	list: func(ctx context.Context, reader client.Reader, options ...client.ListOption) (found []client.Object, err error) {
		var list v1beta1.OpenTelemetryCollectorList
		err = reader.List(ctx, &list, options...)
		for i := range list.Items {
			if list.Items[i].Spec.Mode == v1beta1.ModeSidecar {
				found = append(found, &list.Items[i])
			}
		}
		return found, err
	},
}

// find returns the resources that ref may mean. They may be the cache's own, and must not be changed.
func (s *selector) find(ctx context.Context, k sourceKind, ref inject.Ref) ([]client.Object, error) {
	read := func(reader client.Reader) ([]client.Object, error) {
		if ref.Name == "" {
			return k.list(ctx, reader, client.InNamespace(ref.Namespace), client.UnsafeDisableDeepCopy)
		}
		object := k.object()
		if err := reader.Get(ctx, client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}, object, client.UnsafeDisableDeepCopy); err != nil {
			return nil, err
		}
		return []client.Object{object}, nil
	}
	found, err := read(s.Cached)
	// The cache also fails for a namespace that is not watched, which may still be readable.
	if s.confirm && len(found) != 1 || err != nil && !kindIsMissing(err) {
		found, err = read(s.Live)
	}
	if kindIsMissing(err) {
		return nil, nil
	}
	return found, err
}

// prepare defaults, validates and hashes a resource once for each of its versions.
func (s *selector) prepare(object client.Object, language inject.Language) *inject.Source {
	type key struct {
		uid      types.UID
		language inject.Language
	}
	type prepared struct {
		version string
		minor   int
		source  *inject.Source
	}
	cluster, k := s.Cluster(), key{object.GetUID(), language}
	fresh := prepared{version: object.GetResourceVersion(), minor: cluster.Minor}
	kept, _ := s.sources.Get(k)
	if old, ok := kept.(prepared); ok && old.version == fresh.version && old.minor == fresh.minor {
		return old.source
	}
	switch object := object.(type) {
	case *v1beta1.OpenTelemetryCollector:
		fresh.source = inject.FromCollector(object, s.Settings, cluster)
	case *v1alpha1.Instrumentation:
		fresh.source = inject.FromInstrumentation(object, language, s.Settings, cluster)
	}
	// A resource from a file has no version.
	if k.uid != "" && fresh.version != "" {
		s.sources.Add(k, fresh, time.Hour)
	}
	return fresh.source
}

// missingTLS finds a certificate's object that is not there, for which the pod would wait for ever.
// One that cannot be read is given the benefit of the doubt.
func (s *selector) missingTLS(ctx context.Context, tls v1alpha1.ExporterTLS) *inject.Problem {
	type key struct{ kind, namespace, name string }
	for _, k := range []key{{"Secret", s.namespace, tls.SecretName}, {"ConfigMap", s.namespace, tls.ConfigMapName}} {
		if k.name == "" {
			continue
		}
		missing, _ := remember(s.reads, k, briefly, func() (bool, error) {
			err := s.Live.Get(ctx, client.ObjectKey{Namespace: k.namespace, Name: k.name}, metadataOf(corev1.SchemeGroupVersion.WithKind(k.kind)))
			return apierrors.IsNotFound(err), client.IgnoreNotFound(err)
		})
		if missing && s.confirm {
			// It may be created a moment before the next pod.
			s.reads.Remove(k)
		}
		if missing {
			return inject.NewProblem(inject.ReasonTLSObjectMissing, "spec.exporter.tls names %s %s: create it in the pod's namespace, %s", k.kind, k.name, k.namespace)
		}
	}
	return nil
}

func (s *selector) imageVolumeFallback(ctx context.Context) *inject.Problem {
	kept, err := s.Cluster().Minor >= imageVolumesByDefault, error(nil)
	if s.ImageVolumes != nil {
		kept, err = s.ImageVolumes(ctx)
	}
	switch {
	case err != nil:
		s.err = errors.Join(s.err, err)
		return inject.NewProblem(inject.ReasonImageVolumeUnavailable, "the agent is copied: %v", err)
	case !kept:
		return inject.NewProblem(inject.ReasonImageVolumeUnavailable,
			"the agent is copied, as the API server does not keep image volumes: they need Kubernetes 1.33 or later and the ImageVolume feature gate")
	}
	return nil
}
