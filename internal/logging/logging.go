// Package logging gives each program, and the libraries in it, one structured log.
//
// The logger travels in the context. A program calls [Install] once, and all other code gets the
// logger with log.FromContext of controller-runtime. That logger has no level between info and
// error, so a warning goes through [Warn].
package logging

import (
	"context"
	"io"
	"log/slog"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

// Install returns ctx with a logger that writes to w. ctx must end when the process is told to stop.
//
// Libraries that take no context log through the global loggers of slog, klog and controller-runtime,
// so those write to w too.
func Install(ctx context.Context, w io.Writer, options Options) context.Context {
	handler := NewHandler(ctx, w, options)
	logger := logr.FromSlogHandler(handler)
	slog.SetDefault(slog.New(handler))
	klog.SetLoggerWithOptions(logger, klog.ContextualLogger(true))
	log.SetLogger(logger)
	return log.IntoContext(ctx, logger)
}

// Warn logs what the administrator should see to, though it is not worth an alert.
func Warn(ctx context.Context, message string, keysAndValues ...any) {
	Slog(ctx).WarnContext(ctx, message, keysAndValues...)
}

// Slog returns the context's logger in the form that some libraries take.
func Slog(ctx context.Context) *slog.Logger {
	return slog.New(logr.ToSlogHandler(log.FromContext(ctx)))
}
