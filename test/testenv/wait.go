package testenv

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// Deadline is how long anything may take. It is generous, for loaded machines.
const Deadline = 90 * time.Second

// Fataler is a test, of the testing package or of rapid.
type Fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

// Must ends the test if err is not nil.
func Must(t Fataler, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// Eventually waits until check returns nil, and ends the test with its last error at the Deadline.
func Eventually(t testing.TB, check func() error) {
	t.Helper()
	Must(t, Poll(Deadline, check))
}

// Consistently ends the test if check fails at any time during period.
func Consistently(t testing.TB, period time.Duration, check func() error) {
	t.Helper()
	end := time.Now().Add(period)
	for {
		Must(t, check())
		if time.Now().After(end) {
			return
		}
		time.Sleep(100 * time.Millisecond)
	}
}

// Poll waits until check returns nil, and returns its last error after timeout. It is Eventually for
// code that has no test to end, or needs longer than the Deadline.
func Poll(timeout time.Duration, check func() error) error {
	end := time.Now().Add(timeout)
	for pause := 10 * time.Millisecond; ; pause = min(2*pause, 250*time.Millisecond) {
		err := check()
		if err == nil {
			return nil
		}
		if time.Now().After(end) {
			return fmt.Errorf("after %s: %w", timeout, err)
		}
		time.Sleep(pause)
	}
}

// Equal returns an error that names what differs, unless got is want.
func Equal[T comparable](what string, got, want T) error {
	if got != want {
		return fmt.Errorf("%s is %v, want %v", what, got, want)
	}
	return nil
}

// Contains returns an error unless text holds each of parts. A part that starts with "!" must be absent.
func Contains(text string, parts ...string) error {
	for _, part := range parts {
		fragment, unwanted := strings.CutPrefix(part, "!")
		found := strings.Contains(text, fragment)
		if found && unwanted {
			return fmt.Errorf("want no %q in:\n%s", fragment, text)
		}
		if !found && !unwanted {
			return fmt.Errorf("want %q in:\n%s", fragment, text)
		}
	}
	return nil
}
