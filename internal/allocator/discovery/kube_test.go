package discovery

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/prometheus/discovery/kubernetes"
	"github.com/prometheus/prometheus/discovery/targetgroup"
	"k8s.io/client-go/rest"

	"github.com/otelkeeper/otelkeeper/internal/allocator/informer"
	"github.com/otelkeeper/otelkeeper/test/testenv"
)

// twoServices is an API server with the Services a and b, which both change when edit is closed.
func twoServices(t *testing.T, edit <-chan struct{}) string {
	service := func(name string, version int) string {
		return fmt.Sprintf(`{"apiVersion":"v1","kind":"Service","metadata":{"namespace":"shop","name":%q,"resourceVersion":"%d"}}`, name, version)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		switch query := r.URL.Query(); {
		case query.Has("sendInitialEvents"):
			w.WriteHeader(http.StatusBadRequest)
		case !query.Has("watch"):
			fmt.Fprintf(w, `{"apiVersion":"v1","kind":"ServiceList","metadata":{"resourceVersion":"2"},"items":[%s,%s]}`, service("a", 1), service("b", 2))
		default:
			select {
			case <-edit:
				fmt.Fprintf(w, `{"type":"MODIFIED","object":%s}{"type":"MODIFIED","object":%s}`, service("a", 3), service("b", 4))
				_ = http.NewResponseController(w).Flush()
				<-r.Context().Done()
			case <-r.Context().Done():
			}
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// newcomer asks for a second full answer at the moment when the change of b is handed to it.
type newcomer struct {
	t       *testing.T
	edit    chan struct{}
	again   informer.Signal
	finish  context.CancelFunc
	begun   int
	ended   int
	sources []string
}

func (n *newcomer) begin() { n.begun, n.sources = n.begun+1, nil }

func (n *newcomer) end() {
	if n.ended++; n.ended == 1 {
		close(n.edit)
	} else {
		n.finish()
	}
}

func (*newcomer) health(error, bool) {}

func (n *newcomer) groups(groups []*targetgroup.Group) {
	switch source := groups[0].Source; {
	case n.begun > n.ended:
		n.sources = append(n.sources, source)
	case source == "svc/shop/a":
		testenv.Eventually(n.t, discovererIsBlocked) // A slow job, behind which the discoverer waits with b.
	default:
		n.again.Wake()
	}
}

// discovererIsBlocked returns nil once Prometheus's discoverer has taken a key from its queue and waits
// to hand over that key's group. It has no hook or counter for this, so only its stack shows it.
func discovererIsBlocked() error {
	stacks := make([]byte, 1<<20)
	stacks = stacks[:runtime.Stack(stacks, true)]
	for stack := range strings.SplitSeq(string(stacks), "\n\n") {
		if testenv.Contains(stack, "[select", "discovery/kubernetes.send(") == nil {
			return nil
		}
	}
	return errors.New("no goroutine waits in Prometheus's kubernetes.send")
}

func TestAJobThatJoinsDuringAChangeGetsEveryGroup(t *testing.T) {
	// With one thread, as under a limit of one CPU, the discoverer is still at b when it is asked.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	ctx, finish := context.WithTimeout(t.Context(), time.Minute)
	defer finish()
	out := &newcomer{t: t, edit: make(chan struct{}), again: informer.NewSignal(), finish: finish}
	source := &kubeSource{
		config:  &kubernetes.SDConfig{Role: kubernetes.RoleService, NamespaceDiscovery: kubernetes.NamespaceDiscovery{Names: []string{"shop"}}},
		watches: newWatches(&rest.Config{Host: twoServices(t, out.edit)}, prometheus.NewCounter(prometheus.CounterOpts{Name: "failures"})),
		events:  prometheus.NewCounterVec(prometheus.CounterOpts{Name: "events"}, []string{"role", "event"}),
		log:     slog.New(slog.DiscardHandler),
	}
	source.run(ctx, out, out.again)
	got := slices.Compact(slices.Sorted(slices.Values(out.sources)))
	if want := []string{"svc/shop/a", "svc/shop/b"}; out.ended < 2 || !slices.Equal(got, want) {
		t.Errorf("after %d full answers the last has %q, want %q in the second", out.ended, got, want)
	}
}
