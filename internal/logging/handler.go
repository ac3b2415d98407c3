package logging

import (
	"context"
	"io"
	"log/slog"
	"strings"
	"time"
)

// Options shape the log.
type Options struct {
	Level slog.Level
	// Console writes key=value lines in place of JSON.
	Console                       bool
	MessageKey, LevelKey, TimeKey string
	LowercaseLevel                bool
	// TimeEncoding is a name that SetTimeEncoding accepts.
	TimeEncoding string
}

// timeEncodings are the ways to write a time, under the names that zap's flag has for them.
var timeEncodings = map[string]func(time.Time) slog.Value{
	"epoch":       func(t time.Time) slog.Value { return slog.Float64Value(float64(t.UnixMicro()) / 1e6) },
	"millis":      func(t time.Time) slog.Value { return slog.Int64Value(t.UnixMilli()) },
	"nano":        func(t time.Time) slog.Value { return slog.Int64Value(t.UnixNano()) },
	"nanos":       func(t time.Time) slog.Value { return slog.Int64Value(t.UnixNano()) },
	"iso8601":     timeAsText("2006-01-02T15:04:05.000Z0700"),
	"rfc3339":     timeAsText(time.RFC3339),
	"rfc3339nano": timeAsText(time.RFC3339Nano),
}

func timeAsText(layout string) func(time.Time) slog.Value {
	return func(t time.Time) slog.Value { return slog.StringValue(t.Format(layout)) }
}

// NewHandler returns a handler that writes to w. running is done once the process is told to stop.
func NewHandler(running context.Context, w io.Writer, o Options) slog.Handler {
	encodeTime := timeEncodings[o.TimeEncoding]
	options := &slog.HandlerOptions{Level: o.Level, ReplaceAttr: func(groups []string, attr slog.Attr) slog.Attr {
		if len(groups) > 0 {
			return attr
		}
		switch attr.Key {
		case slog.MessageKey:
			attr.Key = o.MessageKey
		case slog.LevelKey:
			if level, ok := attr.Value.Any().(slog.Level); ok {
				return slog.String(o.LevelKey, o.levelName(level))
			}
		case slog.TimeKey:
			if attr.Value.Kind() == slog.KindTime {
				return slog.Attr{Key: o.TimeKey, Value: encodeTime(attr.Value.Time())}
			}
		case "err": // As logr spells it.
			attr.Key = "error"
		}
		return attr
	}}
	if o.Console {
		return demoteExpected{slog.NewTextHandler(w, options), running.Done()}
	}
	return demoteExpected{slog.NewJSONHandler(w, options), running.Done()}
}

func (o Options) levelName(level slog.Level) string {
	if level < slog.LevelInfo {
		level = slog.LevelDebug // logr's verbosities lie between slog's levels.
	}
	if o.LowercaseLevel {
		return strings.ToLower(level.String())
	}
	return level.String()
}
