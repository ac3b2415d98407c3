package discovery

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	promdiscovery "github.com/prometheus/prometheus/discovery"
	"github.com/prometheus/prometheus/discovery/targetgroup"

	"github.com/otelkeeper/otelkeeper/internal/allocator/informer"
)

const (
	retryPause = 10 * time.Second
	// A provider that sends its first answer in pieces marks no end, and sends nothing if it finds
	// nothing. These are the silences after which it counts as done.
	silenceAfterPiece = time.Second
	silenceFromStart  = 5 * time.Second
)

// pluginSource runs any provider of Prometheus as it is.
type pluginSource struct {
	config  promdiscovery.Config
	job     string
	metrics promdiscovery.DiscovererMetrics
	log     *slog.Logger
}

func (*pluginSource) repeats() bool { return false }

func (s *pluginSource) String() string {
	return fmt.Sprintf("%s discovery of job %s", s.config.Name(), s.job)
}

func (s *pluginSource) answersInPieces() bool {
	return slices.Contains([]string{"file", "consul", "nerve", "serverset"}, s.config.Name())
}

// answersDespiteErrors reports whether the provider leaves out what it failed to read, where
// others send nothing.
func (s *pluginSource) answersDespiteErrors() bool {
	return s.answersInPieces() || s.config.Name() == "dns"
}

func (s *pluginSource) run(ctx context.Context, out sink, _ informer.Signal) {
	out.begin()
	errs := make(chan error)
	log := slog.New(errorTap{Handler: s.log.Handler(), errs: errs, done: ctx.Done()})
	updates := make(chan []*targetgroup.Group)
	go s.discover(ctx, log, updates)

	var silence <-chan time.Time
	if s.answersInPieces() {
		silence = time.After(silenceFromStart)
	}
	var failing, found bool
	for {
		select {
		case <-ctx.Done():
			return
		case err := <-errs:
			failing = true
			out.health(err, true)
		case <-silence:
			if found || !failing {
				out.end()
			}
		case groups, open := <-updates:
			if !open {
				updates = nil
				continue
			}
			out.groups(groups)
			found = found || slices.ContainsFunc(groups, func(g *targetgroup.Group) bool { return g != nil && len(g.Targets) > 0 })
			trusted := !failing || !s.answersDespiteErrors()
			failing = false
			if trusted {
				out.health(nil, false)
			}
			if s.answersInPieces() {
				silence = time.After(silenceAfterPiece)
			} else if trusted || found {
				out.end()
			}
		}
	}
}

func (s *pluginSource) discover(ctx context.Context, log *slog.Logger, updates chan<- []*targetgroup.Group) {
	for {
		discoverer, err := s.config.NewDiscoverer(promdiscovery.DiscovererOptions{Logger: log, Metrics: s.metrics, SetName: s.job})
		if err == nil {
			discoverer.Run(ctx, updates)
			return
		}
		log.Error("Cannot start the provider", "err", err)
		select {
		case <-ctx.Done():
			return
		case <-time.After(retryPause):
		}
	}
}

// errorTap turns a provider's logged errors into values, as it has no other way to report one.
type errorTap struct {
	slog.Handler
	errs chan<- error
	done <-chan struct{}
}

func (t errorTap) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelError || t.Handler.Enabled(ctx, level)
}

func (t errorTap) Handle(ctx context.Context, record slog.Record) error {
	if record.Level < slog.LevelError {
		return t.Handler.Handle(ctx, record)
	}
	message := record.Message
	for attr := range record.Attrs {
		message += ", " + attr.String()
	}
	select {
	case t.errs <- errors.New(message):
	case <-t.done:
	}
	return nil
}

func (t errorTap) WithAttrs(attrs []slog.Attr) slog.Handler {
	t.Handler = t.Handler.WithAttrs(attrs)
	return t
}

func (t errorTap) WithGroup(name string) slog.Handler {
	t.Handler = t.Handler.WithGroup(name)
	return t
}
