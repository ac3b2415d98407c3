package stored_test

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/otelkeeper/otelkeeper/test/testenv"
)

// The namespaces of the scenario. Each is one file of a recording, with the cluster-scoped objects
// that are named after it.
const (
	collectorsNamespace = "stored-collectors"
	rolloutsNamespace   = "stored-rollouts"
	podsNamespace       = "stored-pods"
	baselineNamespace   = "stored-baseline"
	restartsNamespace   = "stored-restarts"
)

var namespaces = []string{collectorsNamespace, rolloutsNamespace, podsNamespace, baselineNamespace, restartsNamespace}

// recording is the file recording.yaml: how a format was recorded, and what is known of it by name only.
type recording struct {
	Commit string `json:"commit"`
	// Time is when the cluster was read. No stored time is later, but for one that is never to come.
	Time time.Time `json:"time"`
	// CollectorVersion is what the release writes to a collector's status.version.
	CollectorVersion string   `json:"collectorVersion"`
	Flags            []string `json:"flags"`
	Leases           []string `json:"leases"`
	// Secrets are by namespace and name.
	Secrets map[string]secretOutline `json:"secrets"`
}

// secretOutline is a Secret without its values: private keys do not belong in a repository, and
// certificates expire.
type secretOutline struct {
	Type   corev1.SecretType       `json:"type"`
	Labels map[string]string       `json:"labels,omitempty"`
	Owners []metav1.OwnerReference `json:"owners,omitempty"`
	Keys   []string                `json:"keys"`
}

// objects are stored objects by their key in etcd.
type objects map[string]*unstructured.Unstructured

func readYAML[T any](t *testing.T, path string) (value T) {
	t.Helper()
	testenv.Must(t, yaml.UnmarshalStrict([]byte(testenv.ReadFile(t, path)), &value))
	return value
}

func writeYAML(t *testing.T, path string, value any) {
	t.Helper()
	text, err := yaml.Marshal(value)
	testenv.Must(t, err)
	const header = "# Written by TestRecord from what a release stored. Do not edit.\n"
	testenv.Must(t, os.WriteFile(path, append([]byte(header), text...), 0o600))
}

var timestamp = regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ`)

// readObjects returns the objects of a recording as if it had been made just now. With their own
// times, a restart that was caught half-way would long since have stalled. A time that lay in the
// future stays as it is: that is the retry of a rollback, which the applied hash covers.
func readObjects(t *testing.T, folder string, recordedAt time.Time) objects {
	t.Helper()
	age := time.Since(recordedAt).Truncate(time.Second)
	all := objects{}
	for _, namespace := range namespaces {
		text := testenv.ReadFile(t, filepath.Join(folder, namespace+".yaml"))
		text = timestamp.ReplaceAllStringFunc(text, func(stamp string) string {
			at, err := time.Parse(time.RFC3339, stamp)
			testenv.Must(t, err)
			if at.After(recordedAt) {
				return stamp
			}
			return at.Add(age).Format(time.RFC3339)
		})
		testenv.Must(t, yaml.Unmarshal([]byte(text), &all))
	}
	return all
}

// resources returns the objects of the operator's own kinds.
func (all objects) resources() []*unstructured.Unstructured {
	var found []*unstructured.Unstructured
	for _, key := range slices.Sorted(maps.Keys(all)) {
		if isResource(all[key]) {
			found = append(found, all[key])
		}
	}
	return found
}

func isResource(object *unstructured.Unstructured) bool {
	group := object.GroupVersionKind().Group
	return group == "opentelemetry.io" || group == "otelkeeper.dev"
}

// decode fills a typed object from the one whose key in etcd is /registry/PATH.
func (all objects) decode(t *testing.T, into any, path ...string) {
	t.Helper()
	key := "/registry/" + strings.Join(path, "/")
	if all[key] == nil {
		t.Fatalf("the recording has no %s", key)
	}
	testenv.Must(t, runtime.DefaultUnstructuredConverter.FromUnstructured(all[key].Object, into))
}

func secretOutlines(t *testing.T, env *testenv.Env) map[string]secretOutline {
	t.Helper()
	var secrets corev1.SecretList
	testenv.Must(t, env.Client.List(t.Context(), &secrets))
	outlines := map[string]secretOutline{}
	for _, secret := range secrets.Items {
		outlines[secret.Namespace+"/"+secret.Name] = secretOutline{
			Type: secret.Type, Labels: secret.Labels, Owners: secret.OwnerReferences, Keys: slices.Sorted(maps.Keys(secret.Data)),
		}
	}
	return outlines
}

func leaseNames(t *testing.T, env *testenv.Env) []string {
	t.Helper()
	var leases coordinationv1.LeaseList
	testenv.Must(t, env.Client.List(t.Context(), &leases, client.InNamespace(testenv.OperatorNamespace)))
	var names []string
	for _, lease := range leases.Items {
		names = append(names, lease.Name)
	}
	return names
}

// collectorVersion returns the release of the default collector in the program under test.
func collectorVersion(t *testing.T, env *testenv.Env) string {
	t.Helper()
	result := env.Run(t, "", "otelkeeper", "version", "--output=json")
	testenv.Must(t, result.Err())
	var versions map[string]string
	testenv.Must(t, yaml.Unmarshal([]byte(result.Stdout), &versions))
	return versions["collectorVersion"]
}
