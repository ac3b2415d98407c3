package discovery

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	commonconfig "github.com/prometheus/common/config"
	"github.com/prometheus/prometheus/discovery/kubernetes"
	"k8s.io/apimachinery/pkg/runtime"
	clientset "k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/otelkeeper/otelkeeper/internal/allocator/informer"
)

// watches holds one informer for each distinct thing that is watched, for as long as it is used.
type watches struct {
	own      *rest.Config
	failures prometheus.Counter

	mu       sync.Mutex
	clusters []*cluster
	shared   map[watchKey]*sharedWatch
}

// cluster is a client for one API server and one set of credentials.
type cluster struct {
	connection kubernetes.SDConfig
	client     clientset.Interface
	users      int
}

type watchKey struct {
	cluster                   *cluster
	resource                  resource
	namespace, labels, fields string
}

type sharedWatch struct {
	informer *informer.Informer
	stop     context.CancelFunc
	leases   map[*lease]informer.Signal
}

func newWatches(own *rest.Config, failures prometheus.Counter) *watches {
	return &watches{own: own, failures: failures, shared: map[watchKey]*sharedWatch{}}
}

// cluster returns the client for a config. The caller must leave it.
func (w *watches) cluster(config *kubernetes.SDConfig) (*cluster, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	connection := kubernetes.SDConfig{APIServer: config.APIServer, KubeConfig: config.KubeConfig, HTTPClientConfig: config.HTTPClientConfig}
	for _, c := range w.clusters {
		if reflect.DeepEqual(c.connection, connection) {
			c.users++
			return c, nil
		}
	}
	client, err := w.connect(config)
	if err != nil {
		return nil, fmt.Errorf("make a client for the API server: %w", err)
	}
	c := &cluster{connection: connection, client: client, users: 1}
	w.clusters = append(w.clusters, c)
	return c, nil
}

func (w *watches) leave(c *cluster) {
	w.mu.Lock()
	defer w.mu.Unlock()
	c.users--
	w.clusters = slices.DeleteFunc(w.clusters, func(c *cluster) bool { return c.users == 0 })
}

func (w *watches) connect(config *kubernetes.SDConfig) (clientset.Interface, error) {
	var connection *rest.Config
	var err error
	switch {
	case config.KubeConfig != "":
		connection, err = clientcmd.BuildConfigFromFlags("", config.KubeConfig)
	case config.APIServer.URL != nil:
		connection = &rest.Config{Host: config.APIServer.String()}
		connection.Transport, err = commonconfig.NewRoundTripperFromConfig(config.HTTPClientConfig, "kubernetes_sd")
	default:
		connection = rest.CopyConfig(w.own)
	}
	if err != nil {
		return nil, err
	}
	connection.UserAgent, connection.QPS, connection.Burst = w.own.UserAgent, w.own.QPS, w.own.Burst
	connection.ContentType = runtime.ContentTypeProtobuf
	return clientset.NewForConfig(connection)
}

// lease starts the informer if need be. changed wakes when it fails or recovers.
func (w *watches) lease(key watchKey, changed informer.Signal) *lease {
	w.mu.Lock()
	defer w.mu.Unlock()
	shared := w.shared[key]
	if shared == nil {
		ctx, stop := context.WithCancel(context.Background())
		shared = &sharedWatch{stop: stop, leases: map[*lease]informer.Signal{}}
		shared.informer = newInformer(key, func() { w.healthChanged(shared) })
		w.shared[key] = shared
		go shared.informer.RunWithContext(ctx)
	}
	l := &lease{Informer: shared.informer, watches: w, key: key}
	shared.leases[l] = changed
	return l
}

func (w *watches) healthChanged(shared *sharedWatch) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if shared.informer.Err() != nil {
		w.failures.Inc()
	}
	for _, changed := range shared.leases {
		changed.Wake()
	}
}

// lease is one discoverer's use of a shared informer. It remembers the handlers that the
// discoverer adds, to call them itself and to remove them at the end.
type lease struct {
	*informer.Informer
	watches       *watches
	key           watchKey
	handlers      []cache.ResourceEventHandler
	registrations []cache.ResourceEventHandlerRegistration
}

// AddEventHandler implements cache.SharedInformer.
func (l *lease) AddEventHandler(handler cache.ResourceEventHandler) (cache.ResourceEventHandlerRegistration, error) {
	registration, err := l.Informer.AddEventHandler(withoutTombstones{handler})
	if err == nil {
		l.handlers, l.registrations = append(l.handlers, handler), append(l.registrations, registration)
	}
	return registration, err
}

// checkers are done when the informer and all of the lease's handlers have had the first list.
func (l *lease) checkers() []cache.DoneChecker {
	checkers := []cache.DoneChecker{l.HasSyncedChecker()}
	for _, registration := range l.registrations {
		checkers = append(checkers, registration.HasSyncedChecker())
	}
	return checkers
}

// repeat makes the discoverer send every group again, and then the end marker.
func (l *lease) repeat() {
	for _, object := range l.GetStore().List() {
		for _, handler := range l.handlers {
			handler.OnAdd(object, false)
		}
	}
	l.mark()
}

func (l *lease) mark() {
	for _, handler := range l.handlers {
		handler.OnDelete(cache.DeletedFinalStateUnknown{Key: endMarker})
	}
}

func (l *lease) release() {
	for _, registration := range l.registrations {
		_ = l.RemoveEventHandler(registration) // It fails only for a registration of another informer.
	}
	w := l.watches
	w.mu.Lock()
	defer w.mu.Unlock()
	shared := w.shared[l.key]
	delete(shared.leases, l)
	if len(shared.leases) == 0 {
		shared.stop()
		delete(w.shared, l.key)
	}
}

// withoutTombstones unwraps a deletion that the watch missed. Some of Prometheus's handlers
// ignore those, and some panic.
type withoutTombstones struct{ cache.ResourceEventHandler }

func (h withoutTombstones) OnDelete(object any) {
	if tombstone, ok := object.(cache.DeletedFinalStateUnknown); ok && tombstone.Obj != nil {
		object = tombstone.Obj
	}
	h.ResourceEventHandler.OnDelete(object)
}
