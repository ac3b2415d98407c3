package testenv

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"
)

// FieldManager owns what Apply writes.
const FieldManager = "test"

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// Namespace creates a namespace of the test's own, and returns its name.
func (e *Env) Namespace(t testing.TB) string {
	t.Helper()
	if e.plane != nil { // The tests of an attached Env do not run under go test, so no cache holds them.
		Must(t, noteInputs())
	}
	prefix := notInName.ReplaceAllString(strings.ToLower(strings.TrimPrefix(t.Name(), "Test")), "-")
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: fmt.Sprintf("t-%.20s-", prefix)}}
	Must(t, e.Client.Create(t.Context(), namespace))
	return namespace.Name
}

// ReadFile returns the text of a file.
func ReadFile(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	Must(t, err)
	return string(text)
}

// Objects decodes YAML documents.
func Objects(t testing.TB, manifest string) []*unstructured.Unstructured {
	t.Helper()
	objects, err := decode(manifest)
	Must(t, err)
	return objects
}

func decode(manifest string) ([]*unstructured.Unstructured, error) {
	var objects []*unstructured.Unstructured
	documents := utilyaml.NewYAMLReader(bufio.NewReader(strings.NewReader(manifest)))
	for {
		document, err := documents.Read()
		if errors.Is(err, io.EOF) {
			return objects, nil
		} else if err != nil {
			return nil, err
		}
		data, err := yaml.YAMLToJSON(document)
		if err != nil {
			return nil, fmt.Errorf("%w in:\n%s", err, document)
		}
		if string(data) == "null" {
			continue
		}
		object := &unstructured.Unstructured{}
		if err := object.UnmarshalJSON(data); err != nil {
			return nil, err
		}
		objects = append(objects, object)
	}
}

// Apply applies YAML documents on the server's side, refusing unknown fields, and returns the
// objects as stored. Those that need a namespace and name none go into namespace.
func (e *Env) Apply(t testing.TB, namespace, manifest string) []*unstructured.Unstructured {
	t.Helper()
	objects := Objects(t, manifest)
	Must(t, apply(t.Context(), e.Client, namespace, objects))
	return objects
}

// TryApply is Apply that returns the API server's refusal.
func (e *Env) TryApply(t testing.TB, namespace, manifest string) error {
	t.Helper()
	return apply(t.Context(), e.Client, namespace, Objects(t, manifest))
}

func apply(ctx context.Context, c client.Client, namespace string, objects []*unstructured.Unstructured) error {
	for _, object := range objects {
		namespaced, err := c.IsObjectNamespaced(object)
		if err != nil {
			return err
		}
		if namespaced && object.GetNamespace() == "" {
			object.SetNamespace(namespace)
		}
		configuration := client.ApplyConfigurationFromUnstructured(object)
		err = c.Apply(ctx, configuration, client.FieldOwner(FieldManager), client.ForceOwnership)
		if err != nil {
			return fmt.Errorf("apply %s %s: %w", object.GetKind(), object.GetName(), err)
		}
	}
	return nil
}

// Get reads an object into the one given.
func (e *Env) Get(t testing.TB, namespace, name string, into client.Object) error {
	return e.Client.Get(t.Context(), client.ObjectKey{Namespace: namespace, Name: name}, into)
}

// Result is how a program ended.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// Err returns nil if the program succeeded, and else what it said.
func (r Result) Err() error {
	if r.Code == 0 {
		return nil
	}
	return fmt.Errorf("exit code %d:\n%s%s", r.Code, r.Stdout, r.Stderr)
}

// Run runs otelkeeper, or a program such as kubectl or helm, as the administrator.
func (e *Env) Run(t testing.TB, stdin, program string, args ...string) Result {
	t.Helper()
	result, err := e.run(t.Context(), stdin, program, args...)
	Must(t, err)
	return result
}

// Kubectl runs kubectl as the administrator, and returns its output. It must succeed.
func (e *Env) Kubectl(t testing.TB, stdin string, args ...string) string {
	t.Helper()
	result := e.Run(t, stdin, "kubectl", args...)
	Must(t, result.Err())
	return result.Stdout
}

// FillQuota creates the ResourceQuota "full", which leaves no room for one more of a resource such as "pods".
// No quota controller runs here, so it writes the status too.
func (e *Env) FillQuota(t testing.TB, namespace, resource string) {
	t.Helper()
	e.Kubectl(t, "", "--namespace", namespace, "create", "quota", "full", "--hard="+resource+"=0")
	status := "status: {hard: {" + resource + ": '0'}, used: {" + resource + ": '1'}}"
	e.Kubectl(t, "", "--namespace", namespace, "patch", "quota", "full", "--subresource=status", "--type=merge", "--patch", status)
}

func (e *Env) run(ctx context.Context, stdin, program string, args ...string) (Result, error) {
	path, err := Program(program)
	if program == "otelkeeper" {
		path, err = Binary()
	}
	if err != nil {
		return Result{}, err
	}
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "KUBECONFIG=" + e.Kubeconfig, "HOME=" + filepath.Join(e.folder, "home"), e.raceVariable(),
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	err = cmd.Run()
	if cmd.ProcessState == nil { // It did not start. An exit code is part of the result, and no error.
		return Result{}, err
	}
	return Result{Stdout: stdout.String(), Stderr: stderr.String(), Code: cmd.ProcessState.ExitCode()}, nil
}
