package stored_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/otelkeeper/otelkeeper/test/testenv"
)

// The keys are spelt out here, so that a change to the operator's constants cannot change the test.
const (
	rolloutKey      = "otelkeeper.dev/rollout"
	templateHashKey = "otelkeeper.dev/template-hash"
	lastRestartKey  = "otelkeeper.dev/last-restart"
	restartedAtKey  = "otelkeeper.dev/restarted-at"
	suspendedKey    = "otelkeeper.dev/injection-suspended"
)

// No pod runs here, so a pod is pending until a test gives it one of these statuses.
const (
	// ready is dated early enough for any minReadySeconds to have passed.
	ready = `
phase: Running
conditions: [{type: Ready, status: "True", lastTransitionTime: "2020-01-01T00:00:00Z"}]`

	// crashing takes the name of the container.
	crashing = `
phase: Running
containerStatuses:
  - name: %s
    restartCount: 3
    state: {waiting: {reason: CrashLoopBackOff}}
    lastState: {terminated: {exitCode: 1, message: "Error: has invalid keys: verbositty"}}`
)

// cluster is an API server with Kubernetes' workload controllers.
type cluster struct{ *testenv.Env }

func startCluster(t *testing.T, store etcd) cluster {
	t.Helper()
	return cluster{testenv.New(t, testenv.Options{
		Controllers:    []string{"deployment", "replicaset", "statefulset", "daemonset"},
		APIServerFlags: store.apiServerFlags(),
		ChartValues:    []string{"autoRBACNamespaces={" + collectorsNamespace + "," + rolloutsNamespace + "}"},
	})}
}

func (c cluster) kubectl(t *testing.T, namespace string, args ...string) string {
	t.Helper()
	return c.Kubectl(t, "", append([]string{"--namespace", namespace}, args...)...)
}

func (c cluster) pendingPods(t *testing.T, namespace, selector string) []corev1.Pod {
	t.Helper()
	options := metav1.ListOptions{LabelSelector: selector, FieldSelector: "status.phase=Pending"}
	pods, err := c.Clientset.CoreV1().Pods(namespace).List(t.Context(), options)
	testenv.Must(t, err)
	return pods.Items
}

// awaitPendingPod waits for a workload's next pod.
func (c cluster) awaitPendingPod(t *testing.T, namespace, selector string) *corev1.Pod {
	t.Helper()
	var pods []corev1.Pod
	testenv.Eventually(t, func() error {
		pods = c.pendingPods(t, namespace, selector)
		return testenv.Equal("the number of pending pods with "+selector, len(pods), 1)
	})
	return &pods[0]
}

func (c cluster) setStatus(t *testing.T, pod *corev1.Pod, status string) {
	t.Helper()
	fields, err := yaml.YAMLToJSON([]byte(status))
	testenv.Must(t, err)
	patch := client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"status": %s}`, fields))
	testenv.Must(t, c.Client.Status().Patch(t.Context(), pod, patch))
}

// collectorPods returns the label selector of the pods of a collector in rolloutsNamespace.
func collectorPods(name string) string {
	return "app.kubernetes.io/component=opentelemetry-collector,app.kubernetes.io/instance=" + rolloutsNamespace + "." + name
}

var retryAt = regexp.MustCompile(`"retryAt":"[^"]+"`)

// moveRetry sets the time at which the rolled-back collector's change is tried again.
func (c cluster) moveRetry(t *testing.T, to time.Time) {
	t.Helper()
	var deployment appsv1.Deployment
	testenv.Must(t, c.Get(t, rolloutsNamespace, "rolled-back-collector", &deployment))
	state := retryAt.ReplaceAllString(deployment.Annotations[rolloutKey], `"retryAt":"`+to.UTC().Format(time.RFC3339)+`"`)
	c.kubectl(t, rolloutsNamespace, "annotate", "--overwrite", "deployment", deployment.Name, rolloutKey+"="+state)
}

// awaitRestartPhase returns an application's Deployment once its last restart is in a phase.
func (c cluster) awaitRestartPhase(t *testing.T, namespace, name, phase string) *appsv1.Deployment {
	t.Helper()
	var deployment *appsv1.Deployment
	testenv.Eventually(t, func() error {
		deployment = &appsv1.Deployment{}
		testenv.Must(t, c.Get(t, namespace, name, deployment))
		return testenv.Contains(deployment.Annotations[lastRestartKey], `"phase":"`+phase+`"`)
	})
	return deployment
}

// annotationJSON returns the members of the JSON in an annotation.
func annotationJSON(t *testing.T, object metav1.Object, key string) map[string]any {
	t.Helper()
	var members map[string]any
	if err := json.Unmarshal([]byte(object.GetAnnotations()[key]), &members); err != nil {
		t.Fatalf("read %s of %s: %v", key, object.GetName(), err)
	}
	return members
}
