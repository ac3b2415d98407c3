package stored_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/test/testenv"
)

var (
	recordFormat = flag.Int("format", 0, "have TestRecord record this format")
	recordCommit = flag.String("commit", "HEAD", "the released commit that TestRecord records")
)

// TestRecord runs a release through testdata/scenario, and saves what it stored. docs/formats.md
// says when and how to run it.
func TestRecord(t *testing.T) {
	if *recordFormat == 0 {
		t.Skip("records only when given -format")
	}
	folder := fmt.Sprintf("testdata/format%d", *recordFormat)
	if _, err := os.Stat(folder); err == nil {
		t.Fatalf("%s exists, and clusters hold what it describes: a released format is never recorded again", folder)
	}
	about := recording{Commit: releasedCommit(t), Flags: readYAML[[]string](t, "testdata/scenario/settings.yaml")}
	store := startEtcd(t)
	c := startCluster(t, store)

	c.Apply(t, "", scenario(t, "before"))
	createAsUpstream(t, c)
	operator := c.RunOperator(t, append(slices.Clone(about.Flags), "--collector-image=otel/opentelemetry-collector:0.158.0")...)
	c.Apply(t, "", scenario(t, "held"))
	c.awaitField(t, collectorsNamespace, "otelcol/held", ".status.image", "otel/")
	operator.Restart(t, about.Flags...)
	startEverything(t, c)
	stopRolloutsHalfWay(t, c)
	stopRestartsHalfWay(t, c)
	c.awaitField(t, rolloutsNamespace, "deployment/adopted-collector", ".metadata.annotations", "Adopted")

	// A status follows its pods within two seconds, so one that has stood for longer is final.
	testenv.Eventually(t, func() error {
		writes := c.Writes(t, testenv.Filter{User: testenv.OperatorUser, Since: time.Now().Add(-5 * time.Second)})
		return testenv.Equal("the number of recent writes", len(writes), 0)
	})
	operator.Stop(t)
	if lines := operator.Errors(); len(lines) > 0 {
		t.Fatalf("the operator logged errors:\n%s", strings.Join(lines, "\n"))
	}

	about.Time, about.CollectorVersion = time.Now().UTC().Truncate(time.Second), collectorVersion(t, c.Env)
	about.Leases, about.Secrets = leaseNames(t, c.Env), secretOutlines(t, c.Env)
	entries := store.all(t)
	testenv.Must(t, os.Mkdir(folder, 0o750))
	writeYAML(t, filepath.Join(folder, "recording.yaml"), about)
	testenv.Must(t, os.WriteFile(filepath.Join(folder, "pods.yaml"), []byte(scenario(t, "pods")), 0o600))
	for _, namespace := range namespaces {
		writeYAML(t, filepath.Join(folder, namespace+".yaml"), objectsOf(t, entries, namespace))
	}
}

// releasedCommit returns the full name of -commit. testenv builds the operator from this checkout,
// so its sources must be that commit's.
func releasedCommit(t *testing.T) string {
	t.Helper()
	git := func(args ...string) string {
		output, err := exec.Command("git", append([]string{"-C", testenv.Path(".")}, args...)...).CombinedOutput()
		if err != nil {
			t.Fatalf("git %s: %v\n%s", args[0], err, output)
		}
		return strings.TrimSpace(string(output))
	}
	commit := git("rev-parse", "--verify", *recordCommit+"^{commit}")
	if changed := git("diff", "--name-only", commit, "--", "api", "cmd", "deploy", "internal", "go.mod"); changed != "" {
		t.Fatalf("this checkout does not build the program of %s. These files differ:\n%s", commit, changed)
	}
	return commit
}

func scenario(t *testing.T, name string) string {
	t.Helper()
	return testenv.ReadFile(t, "testdata/scenario/"+name+".yaml")
}

// awaitField waits until a field of an object, given as a JSONPath, holds a text.
func (c cluster) awaitField(t *testing.T, namespace, object, path, text string) {
	t.Helper()
	testenv.Eventually(t, func() error {
		got := c.kubectl(t, namespace, "get", object, "--ignore-not-found", "--output=jsonpath={"+path+"}")
		return testenv.Contains(got, text)
	})
}

const readyCondition = `.status.conditions[?(@.type=="Ready")]`

func createAsUpstream(t *testing.T, c cluster) {
	const manager = "manager"
	text := scenario(t, "upstream")
	collector := testenv.Objects(t, text)[0]
	testenv.Must(t, c.Client.Create(t.Context(), collector))
	for _, child := range testenv.Objects(t, strings.ReplaceAll(text, "OWNER_UID", string(collector.GetUID())))[1:] {
		testenv.Must(t, c.Client.Create(t.Context(), child, client.FieldOwner(manager)))
	}
	c.kubectl(t, rolloutsNamespace, "patch", "otelcol/adopted", "--subresource=status", "--field-manager="+manager,
		"--type=merge", `--patch={"status": {"observedGeneration": 1, "version": "0.150.0"}}`)
}

// startEverything creates the resources and the applications, and returns when all of them serve.
func startEverything(t *testing.T, c cluster) {
	// The webhook knows of a resource by the time that it has a status.
	for _, resource := range c.Apply(t, "", scenario(t, "resources")) {
		c.awaitField(t, resource.GetNamespace(), resource.GetKind()+"/"+resource.GetName(), readyCondition, "Ready")
	}
	c.Apply(t, "", scenario(t, "workloads"))
	for _, pod := range testenv.Objects(t, scenario(t, "pods")) {
		testenv.Must(t, c.Client.Create(t.Context(), pod))
	}
	// Scaled through the resource, a collector keeps its first size in status.scale.minReplicas.
	c.kubectl(t, collectorsNamespace, "scale", "otelcol/gateway", "--replicas=3")
	c.awaitField(t, collectorsNamespace, "deployment/gateway-collector", ".status.replicas", "3")
	// Scaled past the resource, it keeps the resource's size in yieldedReplicas.
	c.kubectl(t, rolloutsNamespace, "scale", "deployment/scaled-collector", "--replicas=2")
	c.awaitField(t, rolloutsNamespace, "deployment/scaled-collector", ".metadata.annotations", "yieldedReplicas")

	testenv.Eventually(t, func() error {
		for _, pod := range c.pendingPods(t, "", "") {
			c.setStatus(t, &pod, ready)
		}
		states := c.Kubectl(t, "", "get", "otelcol,targetallocators,opampbridges,deployments", "--all-namespaces",
			`--output=jsonpath={range .items[*]}{.metadata.name}={.status.conditions[0].status} {end}`)
		if strings.Count(states, "=True") < strings.Count(states, "=") {
			return fmt.Errorf("not all are serving: %s", states)
		}
		return nil
	})
}

func stopRolloutsHalfWay(t *testing.T, c cluster) {
	edit := func(name, spec string) {
		c.kubectl(t, rolloutsNamespace, "patch", "otelcol/"+name, "--type=merge", "--patch=spec: "+spec)
	}
	const newConfig = "{image: 'collector:2', config: {receivers: {otlp: {protocols: {grpc: {endpoint: '0.0.0.0:5000'}}}}}}"
	edit("half-way", newConfig)
	edit("half-way-set", "{image: 'collector:2', targetAllocator: {collectorTargetReloadInterval: 22s}}")
	edit("rolled-back", newConfig)
	c.awaitPendingPod(t, rolloutsNamespace, collectorPods("half-way"))
	c.awaitPendingPod(t, rolloutsNamespace, collectorPods("half-way-set"))
	c.setStatus(t, c.awaitPendingPod(t, rolloutsNamespace, collectorPods("rolled-back")), fmt.Sprintf(crashing, "otc-container"))
	c.awaitField(t, rolloutsNamespace, "otelcol/rolled-back", readyCondition, "RolledBack")

	// The retry must never be due, and cannot be moved when the recording is read, since the applied
	// hash covers it. Moved now, it makes the release write that hash anew.
	c.moveRetry(t, time.Date(2200, time.January, 1, 0, 0, 0, 0, time.UTC))
	c.awaitField(t, rolloutsNamespace, "otelcol/rolled-back", readyCondition, "2200-01-01")
}

func stopRestartsHalfWay(t *testing.T, c cluster) {
	for _, name := range []string{"done", "finishing", "breaking", "suspended"} {
		c.kubectl(t, restartsNamespace, "patch", "instrumentation/"+name, "--type=merge",
			"--patch=spec: {java: {image: 'example.com/"+name+":2'}}")
	}
	c.awaitPendingPod(t, restartsNamespace, "app=finishing")
	c.awaitPendingPod(t, restartsNamespace, "app=breaking")
	c.setStatus(t, c.awaitPendingPod(t, restartsNamespace, "app=done"), ready)
	c.setStatus(t, c.awaitPendingPod(t, restartsNamespace, "app=suspended"), fmt.Sprintf(crashing, "app"))
	c.awaitRestartPhase(t, restartsNamespace, "suspended", "Suspended")
	c.setStatus(t, c.awaitPendingPod(t, restartsNamespace, "app=suspended"), ready)
	c.awaitRestartPhase(t, restartsNamespace, "done", "Done")

	c.kubectl(t, restartsNamespace, "annotate", "deployment/halted", "otelkeeper.dev/restart=auto")
	c.awaitField(t, restartsNamespace, "instrumentation/suspended", ".status.pods", "Halted")
}

// objectsOf returns what belongs in a namespace's file.
func objectsOf(t *testing.T, entries []keyValue, namespace string) objects {
	t.Helper()
	found := objects{}
	for _, entry := range entries {
		key := string(entry.Key)
		if !strings.Contains(key, namespace) {
			continue
		}
		object := &unstructured.Unstructured{}
		testenv.Must(t, object.UnmarshalJSON(entry.Value))
		switch object.GetKind() {
		case "Event", "Secret":
			continue
		case "Pod", "ReplicaSet", "ControllerRevision":
			// The operator manages none of their fields, and the list would double their length.
			object.SetManagedFields(nil)
		}
		found[key] = object
	}
	return found
}
