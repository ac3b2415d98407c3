package logging

import (
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Debug is logr's first verbosity. At slog's own debug level, client-go would log every request.
const Debug slog.Level = -1

// SetLevel takes the value of --zap-log-level.
func (o *Options) SetLevel(value string) error {
	if verbosity, err := strconv.Atoi(value); err == nil && verbosity > 0 {
		o.Level = slog.Level(-verbosity)
		return nil
	}
	switch strings.ToLower(value) {
	case "debug":
		o.Level = Debug
	case "info":
		o.Level = slog.LevelInfo
	case "warn":
		o.Level = slog.LevelWarn
	case "error", "panic":
		o.Level = slog.LevelError
	default:
		return errors.New("want one of debug, error, info, panic, warn")
	}
	return nil
}

// SetEncoder takes the value of --zap-encoder.
func (o *Options) SetEncoder(value string) error {
	value = strings.ToLower(value)
	if value != "json" && value != "console" {
		return errors.New("want one of console, json")
	}
	o.Console = value == "console"
	return nil
}

// SetTimeEncoding takes the value of --zap-time-encoding.
func (o *Options) SetTimeEncoding(value string) error {
	value = strings.ToLower(value)
	if timeEncodings[value] == nil {
		return fmt.Errorf("want one of %s", strings.Join(slices.Sorted(maps.Keys(timeEncodings)), ", "))
	}
	o.TimeEncoding = value
	return nil
}
