package bench

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/otelkeeper/otelkeeper/internal/core/inject"
	"github.com/otelkeeper/otelkeeper/test/testenv"
)

const (
	operatorLimit   = 128 << 20
	peakTargetMiB   = 64
	growthTargetMiB = 12
)

// BenchmarkLargeCluster starts the operator and injects one Java pod: in an empty cluster, beside a
// tenth of the large one, and beside all of it.
func BenchmarkLargeCluster(b *testing.B) {
	var empty float64
	for _, namespaces := range []int{0, largeNamespaces / 10, largeNamespaces} {
		b.Run(fmt.Sprint(namespaces*200, " ReplicaSets"), func(b *testing.B) {
			env, start := testenv.New(b, testenv.Options{}), time.Now()
			fillCluster(b, env, namespaces)
			b.ReportMetric(time.Since(start).Seconds(), "fill-s")
			peak := startAndInject(b, env)
			if namespaces == 0 {
				empty = peak
			}
			b.ReportMetric(peak, "peak-MiB")
			b.ReportMetric(0, "ns/op")
			if peak > peakTargetMiB || empty > 0 && peak > empty+growthTargetMiB {
				b.Errorf("the peak is %.1f MiB, and %.1f in an empty cluster; want at most %d, and %d more", peak, empty, peakTargetMiB, growthTargetMiB)
			}
		})
	}
}

// startAndInject returns the operator's peak memory in MiB, once it has also looked at every pod.
func startAndInject(b *testing.B, env *testenv.Env) float64 {
	namespace := env.Namespace(b)
	env.Apply(b, namespace, "{apiVersion: opentelemetry.io/v1alpha1, kind: Instrumentation, metadata: {name: default}}")
	owner := busyReplicaSet(namespace, "shop")
	testenv.Must(b, env.Client.Create(b.Context(), owner))

	operator := env.LaunchOperator(b, fmt.Sprint("--memory-limit=", operatorLimit))
	if err := confine(b, operator); err != nil {
		b.Logf("the kernel does not enforce the limit in this run: %v", err)
	}
	testenv.Eventually(b, operator.Ready)
	pod := podOf(owner, map[string]string{"instrumentation.opentelemetry.io/inject-java": "true"})
	// How long the API server waited for the webhook tells the operator's share from its own.
	waited := func() float64 {
		return env.APIServerMetric(b, "apiserver_admission_webhook_admission_duration_seconds_sum", `name="pods.otelkeeper.dev"`)
	}
	before, start := waited(), time.Now()
	testenv.Must(b, env.Client.Create(b.Context(), pod))
	b.ReportMetric(float64(time.Since(start).Milliseconds()), "first-pod-ms")
	b.ReportMetric((waited()-before)*1000, "first-admission-ms")
	if state := pod.Labels[inject.LabelInjection]; state != string(inject.StateInjected) {
		b.Fatalf("the pod is %q: %s", state, pod.Annotations[inject.AnnotationReason])
	}
	testenv.Must(b, wait.PollUntilContextTimeout(b.Context(), time.Second, 5*time.Minute, true, func(context.Context) (bool, error) {
		return operator.Metric(b, "otelkeeper_pods", `state="current"`) == 1, nil
	}))
	return float64(operator.PeakMemory(b)) / (1 << 20)
}

// confine moves the operator into a new cgroup beneath our own, whose limit is its container's.
// That needs root, and cgroup v1 or a delegated v2.
func confine(b *testing.B, operator *testenv.Operator) error {
	own := testenv.ReadFile(b, "/proc/self/cgroup")
	root, limit, match := "/sys/fs/cgroup/memory", "memory.limit_in_bytes", regexp.MustCompile(`(?m):memory:(.*)$`).FindStringSubmatch(own)
	if match == nil {
		root, limit, match = "/sys/fs/cgroup", "memory.max", regexp.MustCompile(`(?m)^0::(.*)$`).FindStringSubmatch(own)
	}
	if match == nil {
		return errors.New("this process is in no memory cgroup")
	}
	group := filepath.Join(root, match[1], operator.Name)
	if err := os.Mkdir(group, 0o750); err != nil {
		return err
	}
	b.Cleanup(func() {
		operator.Kill()
		testenv.Eventually(b, func() error { return os.Remove(group) })
	})
	if err := os.WriteFile(filepath.Join(group, limit), []byte(strconv.Itoa(operatorLimit)), 0o600); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(group, "cgroup.procs"), []byte(strconv.Itoa(operator.PID())), 0o600)
}
