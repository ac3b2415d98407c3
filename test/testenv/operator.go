package testenv

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
)

// Operator is one replica of `otelkeeper run`, in a child process that acts as the chart's
// ServiceAccount. Several may run in one Env: they elect a leader and share the webhook's address.
type Operator struct {
	// Name stands for the pod's name.
	Name string

	in      *installation
	current atomic.Pointer[run]
}

// run is one life of an Operator.
type run struct {
	*process
	probes, metrics, webhook string
}

// StartOperator starts a replica and waits until it is ready. Each of
// args is a flag (--name=value), which overrides testenv's own, or a variable (NAME=value). It runs
// until the Env stops.
func (e *Env) StartOperator(args ...string) (*Operator, error) {
	o, err := e.newOperator(args)
	if err != nil {
		return nil, err
	}
	return o, o.awaitReady(args)
}

// RunOperator is StartOperator for the length of one test. If the test fails, it shows the logs.
func (e *Env) RunOperator(t testing.TB, args ...string) *Operator {
	t.Helper()
	o := e.LaunchOperator(t, args...)
	Must(t, o.awaitReady(args))
	return o
}

// LaunchOperator is RunOperator that does not wait for readiness.
func (e *Env) LaunchOperator(t testing.TB, args ...string) *Operator {
	t.Helper()
	o, err := e.newOperator(args)
	Must(t, err)
	t.Cleanup(func() { _ = o.current.Load().terminate() }) // A clean stop frees the lease for the next test.
	o.LogOnFailure(t)
	return o
}

func (e *Env) newOperator(args []string) (*Operator, error) {
	in, err := e.install()
	if err != nil {
		return nil, err
	}
	o := &Operator{Name: "otelkeeper-" + strings.ToLower(rand.Text()[:5]), in: in}
	if err := o.launch(args); err != nil {
		return nil, err
	}
	e.onStop(o.Kill)
	in.service.add(o)
	return o, nil
}

// LogOnFailure shows the end of the logs if the test fails.
func (o *Operator) LogOnFailure(t testing.TB) {
	t.Cleanup(func() {
		if t.Failed() {
			lines := strings.Split(o.Logs(), "\n")
			t.Logf("the last logs of %s:\n%s", o.Name, strings.Join(lines[max(0, len(lines)-40):], "\n"))
		}
	})
}

// Stop sends SIGTERM and waits. The operator must exit with code 0.
func (o *Operator) Stop(t testing.TB) {
	t.Helper()
	if err := o.current.Load().terminate(); err != nil {
		t.Fatalf("stop the operator: %v\n%s", err, o.Logs())
	}
}

// Kill ends the process at once, as a crash does.
func (o *Operator) Kill() { o.current.Load().kill() }

// Restart stops the operator if it runs, and starts it with args. Its logs begin anew.
func (o *Operator) Restart(t testing.TB, args ...string) {
	t.Helper()
	if o.Running() {
		o.Stop(t)
	}
	Must(t, o.launch(args))
	Must(t, o.awaitReady(args))
}

func (o *Operator) launch(args []string) error {
	addresses, err := freeAddresses(3)
	if err != nil {
		return err
	}
	r := &run{probes: addresses[0], metrics: addresses[1], webhook: addresses[2]}
	variables := append([]string{"POD_NAME=" + o.Name}, o.in.variables...)
	flags := []string{
		"run", "--kubeconfig=" + o.in.kubeconfig, "--enable-leader-election", "--shutdown-delay=0s",
		"--health-probe-addr=" + r.probes, "--metrics-addr=" + r.metrics, "--metrics-secure=false",
		"--webhook-url=" + o.in.service.url(), "--webhook-port=" + strings.TrimPrefix(r.webhook, "127.0.0.1:"),
	}
	for _, arg := range args {
		if strings.HasPrefix(arg, "-") {
			flags = append(flags, arg)
		} else {
			variables = append(variables, arg)
		}
	}
	if r.process, err = startProcess(o.in.program, variables, flags...); err != nil {
		return err
	}
	o.current.Store(r)
	return nil
}

// awaitReady waits for readiness. It tries other ports if one was taken after it had been found free.
func (o *Operator) awaitReady(args []string) error {
	err := Poll(Deadline, func() error {
		if !o.Running() {
			return nil // Waiting is of no use. The cases below say why it exited.
		}
		return o.Ready()
	})
	switch {
	case err != nil:
		o.Kill()
		return fmt.Errorf("the operator is not ready: %w\n%s", err, o.Logs())
	case o.Running():
		return nil
	case strings.Contains(o.Logs(), "address already in use"):
		if err := o.launch(args); err != nil {
			return err
		}
		return o.awaitReady(args)
	default:
		return fmt.Errorf("the operator exited (%v):\n%s", o.current.Load().cmd.ProcessState, o.Logs())
	}
}

func freeAddresses(count int) ([]string, error) {
	var addresses []string
	for range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer listener.Close() // All stay open until the end, so that no port is given twice.
		addresses = append(addresses, listener.Addr().String())
	}
	return addresses, nil
}

// Running reports whether the process is alive.
func (o *Operator) Running() bool { return o.current.Load().running() }

// PID returns the process's id.
func (o *Operator) PID() int { return o.current.Load().cmd.Process.Pid }

// WebhookAddress returns the host and port where this replica serves the webhooks.
func (o *Operator) WebhookAddress() string { return o.current.Load().webhook }

// MetricsAddress returns the host and port where this replica serves its metrics.
func (o *Operator) MetricsAddress() string { return o.current.Load().metrics }

// Ready returns nil if the readiness probe passes.
func (o *Operator) Ready() error {
	if !o.Running() {
		return errors.New("the operator is not running")
	}
	_, err := fetch("http://" + o.current.Load().probes + "/readyz")
	return err
}

// Logs returns all that the process has written.
func (o *Operator) Logs() string { return o.current.Load().logs() }

// Errors returns the log lines of level error, and those that are not JSON with a level.
func (o *Operator) Errors() []string {
	var found []string
	for line := range strings.Lines(o.Logs()) {
		var entry struct{ Level string }
		err := json.Unmarshal([]byte(line), &entry)
		if err != nil || entry.Level == "" || strings.EqualFold(entry.Level, "error") {
			found = append(found, strings.TrimSpace(line))
		}
	}
	return found
}

func fetch(url string) (string, error) {
	response, err := (&http.Client{Timeout: Deadline}).Get(url)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s: %s", url, response.Status, body)
	}
	return string(body), err
}
