package collector_test

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/cli-utils/pkg/kstatus/status"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/internal/core/rollout"
	"github.com/otelkeeper/otelkeeper/test/testenv"
)

// onPort is a spec whose receiver listens on port.
func onPort(image string, port int) string {
	return fmt.Sprintf(`
image: %s
configVersions: 1
networkPolicy: {enabled: true}
config:
  receivers: {otlp: {protocols: {grpc: {endpoint: "0.0.0.0:%d"}}}}
  exporters: {debug: {}}
  service: {pipelines: {traces: {receivers: [otlp], exporters: [debug]}}}
`, image, port)
}

func settled(d *appsv1.Deployment) error {
	return testenv.Equal("the rollout's state", d.Annotations[rollout.StateAnnotation], "")
}

func TestLastGoodObjectsStayUntilBetterOnesAreProven(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.apply(onPort("collector:1", 4317))
	f.run("Serving")
	good := f.deployment(nil).Spec.Template

	// More bad configs than are kept, under another ServiceAccount.
	for port := 5001; port <= 5003; port++ {
		f.apply(onPort("collector:crash", port) + "serviceAccount: other")
		f.expectKstatus(f.run("RolledBack"), status.FailedStatus)
	}
	f.awaitReason("RolledBack", "Error: has invalid keys: verbositty")
	testenv.Must(t, testenv.Equal("the template", f.deployment(nil).Spec.Template.String(), good.String()))
	awaitObject[corev1.ConfigMap](f, good.Spec.Volumes[0].ConfigMap.Name, nil)
	awaitObject[corev1.ServiceAccount](f, "otel-collector", nil)
	awaitObject(f, "otel-collector", portsAre("otlp-grpc=4317 next-5001-tcp=5001 next-5002-tcp=5002 next-5003-tcp=5003"))
	awaitObject(f, "otel-collector-networkpolicy", func(p *networkingv1.NetworkPolicy) error {
		return testenv.Equal("the policy admits the old port", strings.Contains(p.Spec.String(), "4317"), true)
	})
	testenv.Eventually(t, func() error {
		var events eventsv1.EventList
		testenv.Must(t, env.Client.List(t.Context(), &events, client.InNamespace(f.namespace), client.MatchingFields{"reason": "RolledBack"}))
		return testenv.Equal("there is an event", len(events.Items) > 0, true)
	})

	// A deleted workload comes back as the last good one.
	f.kubectl("delete", "deployment", "otel-collector")
	f.deployment(imageIs("collector:1"))

	f.apply(onPort("collector:2", 6000))
	f.run("Serving")
	f.deployment(settled)
	awaitObject(f, "otel-collector", portsAre("otlp-grpc=6000"))
	testenv.Eventually(t, func() error {
		var configs corev1.ConfigMapList
		testenv.Must(t, env.Client.List(t.Context(), &configs, client.InNamespace(f.namespace)))
		return testenv.Equal("the number of ConfigMaps", len(configs.Items), 2)
	})
}

func TestRollbackIsRetriedAndCanBeTurnedOff(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.apply("image: collector:1")
	f.run("Serving")
	col := f.apply("image: collector:crash")
	f.run("RolledBack")

	// Bring the next try forward.
	state := f.deployment(nil).Annotations[rollout.StateAnnotation]
	due := regexp.MustCompile(`"retryAt":"\d{4}`).ReplaceAllString(state, `"retryAt":"2000`)
	f.kubectl("annotate", "--overwrite", "deployment", "otel-collector", rollout.StateAnnotation+"="+due)
	f.deployment(func(d *appsv1.Deployment) error {
		f.startPods()
		return testenv.Equal("the number of tries", rollout.ParseState(d.Annotations[rollout.StateAnnotation]).Attempts, 2)
	})

	f.patch(col, "metadata: {annotations: {otelkeeper.dev/rollback: never}}")
	f.run("PodsFailing")
	f.deployment(imageIs("collector:crash"))
}

func TestRollbackSurvivesARestartAndAnInvalidEdit(t *testing.T) {
	f := newFixture(t)
	f.apply("image: collector:1")
	f.run("Serving")
	f.expectKstatus(f.apply("image: collector:crash"), status.InProgressStatus)
	operator.Stop(t)
	env.Apply(t, f.namespace, f.manifest("{image: 'collector:2', autoscaler: {minReplicas: 1}}"))
	operator.Restart(t, flags)
	f.awaitReason("InvalidSpec", "spec.autoscaler")
	f.deployment(func(d *appsv1.Deployment) error {
		f.startPods()
		return imageIs("collector:1")(d)
	})
}

func TestARefusedChildStopsNeitherARollbackNorScaling(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.apply(onPort("collector:1", 4317))
	f.run("Serving")
	f.apply(onPort("collector:crash", 4317))
	f.deployment(imageIs("collector:crash"))

	f.forbidNewConfigMaps()
	f.apply(onPort("collector:2", 5000))
	f.awaitReason("Forbidden", "exceeded quota")
	f.deployment(func(d *appsv1.Deployment) error {
		f.startPods()
		return imageIs("collector:1")(d)
	})
	f.kubectl("scale", "otelcol/otel", "--replicas=3")
	f.deployment(func(d *appsv1.Deployment) error { return testenv.Equal("the size", *d.Spec.Replicas, 3) })

	f.kubectl("delete", "resourcequota", "full")
	f.apply(onPort("collector:3", 5000))
	f.run("Serving")
	f.deployment(imageIs("collector:3"))
}

// forbidNewConfigMaps fills a quota, and waits until the API server enforces it.
func (f fixture) forbidNewConfigMaps() {
	f.Helper()
	env.FillQuota(f, f.namespace, "configmaps")
	testenv.Eventually(f, func() error {
		probe := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: f.namespace, Name: "probe"}}
		return testenv.Contains(fmt.Sprint(env.Client.Create(f.Context(), probe, client.DryRunAll)), "exceeded quota")
	})
}

func TestASlowStartIsNotRolledBack(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.apply("image: collector:1")
	f.run("Serving")
	f.apply("image: collector:slow")
	f.awaitReason("Progressing", "1 of 1 pods are up to date")
	testenv.Consistently(t, quiet, func() error { return imageIs("collector:slow")(f.deployment(nil)) })
}

func TestATemplateThatTheAPIServerRefusesCostsNothing(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.apply(onPort("collector:1", 4317))
	f.run("Serving")
	f.apply(onPort("collector:2", 5000) + "nodeSelector: {'no such key': x}")
	f.awaitReason("Refused", "nodeSelector")
	f.deployment(imageIs("collector:1"))
	awaitObject(f, "otel-collector", portsAre("otlp-grpc=4317 next-5000-tcp=5000"))
}

// withAllocator is a spec in which the interval changes the config and not the ConfigMap's name.
func withAllocator(image, interval string) string {
	return fmt.Sprintf(`
mode: statefulset
podManagementPolicy: OrderedReady
replicas: 2
image: %s
targetAllocator: {enabled: true, collectorTargetReloadInterval: %s}
config:
  receivers: {prometheus: {config: {scrape_configs: [{job_name: a}]}}}
  exporters: {debug: {}}
  service: {pipelines: {metrics: {receivers: [prometheus], exporters: [debug]}}}
`, image, interval)
}

func intervalIs(want string) func(*corev1.ConfigMap) error {
	return func(c *corev1.ConfigMap) error {
		return testenv.Equal("the config has "+want, strings.Contains(c.Data["collector.yaml"], "interval: "+want), true)
	}
}

func TestConfigChangedUnderOneNameIsRolledBackToo(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.apply(withAllocator("collector:1", "11s"))
	f.run("Serving")
	first := awaitObject[corev1.Pod](f, "otel-collector-0", nil)
	config := rollout.MountedConfigMaps(&first.Spec)[0]

	f.apply(withAllocator("collector:crash", "22s"))
	awaitObject(f, config, intervalIs("22s"))
	f.run("RolledBack")
	awaitObject(f, config, intervalIs("11s"))
	// Left to itself, an ordered StatefulSet would wait for ever on the broken pod.
	awaitObject(f, "otel-collector-1", func(pod *corev1.Pod) error {
		return errors.Join(testenv.Equal("the image", pod.Spec.Containers[0].Image, "collector:1"),
			testenv.Equal("the other pod", awaitObject[corev1.Pod](f, "otel-collector-0", nil).UID, first.UID))
	})
}

func TestConfigIsRolledBackWhileTheSpecIsInvalid(t *testing.T) {
	f := newFixture(t)
	f.apply(withAllocator("collector:1", "11s"))
	f.run("Serving")
	config := rollout.MountedConfigMaps(&awaitObject[corev1.Pod](f, "otel-collector-0", nil).Spec)[0]
	f.apply(withAllocator("collector:crash", "22s"))
	awaitObject(f, "otel-collector-1", func(pod *corev1.Pod) error {
		return testenv.Equal("the image", pod.Spec.Containers[0].Image, "collector:crash")
	})
	awaitObject(f, config, intervalIs("22s"))

	operator.Stop(t)
	env.Apply(t, f.namespace, f.manifest(withAllocator("collector:crash", "22s")+"autoscaler: {minReplicas: 1}"))
	operator.Restart(t, flags)
	f.awaitReason("InvalidSpec", "spec.autoscaler")
	awaitObject(f, config, func(c *corev1.ConfigMap) error {
		f.startPods()
		return intervalIs("11s")(c)
	})

	// The config that was put back gives way to a valid edit, even to the very one that it replaced.
	f.apply(withAllocator("collector:2", "22s"))
	f.run("Serving")
	awaitObject(f, config, intervalIs("22s"))
}

func TestAGoodEditReplacesAnOrderedPodThatNeverStarted(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	const ordered = "mode: statefulset\npodManagementPolicy: OrderedReady\nreplicas: 2\n"
	f.apply(ordered + "image: collector:1")
	f.run("Serving")
	f.apply(ordered + "image: collector:slow")
	awaitObject(f, "otel-collector-1", func(pod *corev1.Pod) error {
		return testenv.Equal("the image", pod.Spec.Containers[0].Image, "collector:slow")
	})
	f.apply(ordered + "image: collector:2")
	f.run("Serving")
}

func TestAStatefulSetsClaimsAreRolledBackWithItsTemplate(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	spec := func(image, claim string) string {
		return fmt.Sprintf(`
mode: statefulset
image: %s
serviceName: %s
volumeMounts: [{name: %[2]s, mountPath: /data}]
volumeClaimTemplates: [{metadata: {name: %[2]s}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Mi}}}}]`, image, claim)
	}
	// runs plays the kubelet until the pod has an image, with the claim and the service of one name.
	runs := func(image, claim string) {
		t.Helper()
		awaitObject(f, "otel-collector-0", func(pod *corev1.Pod) error {
			f.startPods()
			return errors.Join(testenv.Equal("the image", pod.Spec.Containers[0].Image, image), testenv.Equal("the service", pod.Spec.Subdomain, claim),
				testenv.Equal("the list of claims", strings.Join(rollout.FromPod(pod).Claims, " "), claim))
		})
	}
	f.apply(spec("collector:1", "old"))
	f.run("Serving")

	f.apply(spec("collector:crash", "new"))
	f.run("RolledBack")
	runs("collector:1", "old")

	f.apply(spec("collector:2", "new"))
	runs("collector:2", "new")
	f.run("Serving")
}

func TestAStatefulSetWithNoProbeTriesOnePodFirst(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	const scrapeOnly = `
mode: statefulset
replicas: 3
config:
  receivers: {prometheus: {config: {scrape_configs: [{job_name: a}]}}}
  exporters: {debug: {}}
  service: {pipelines: {metrics: {receivers: [prometheus], exporters: [debug]}}}
image: `
	f.apply(scrapeOnly + "collector:1")
	f.run("Serving")
	next := awaitObject[corev1.Pod](f, "otel-collector-1", nil)

	f.apply(scrapeOnly + "collector:young")
	awaitObject(f, "otel-collector-2", func(pod *corev1.Pod) error {
		f.startPods()
		return errors.Join(testenv.Equal("the image", pod.Spec.Containers[0].Image, "collector:young"), testenv.Equal("the phase", pod.Status.Phase, corev1.PodRunning))
	})
	testenv.Consistently(t, quiet, func() error {
		return testenv.Equal("the next pod", awaitObject[corev1.Pod](f, next.Name, nil).UID, next.UID)
	})

	f.apply(scrapeOnly + "collector:2")
	f.run("Serving")
	awaitObject(f, "otel-collector", func(set *appsv1.StatefulSet) error {
		if update := set.Spec.UpdateStrategy.RollingUpdate; update == nil || *update.Partition != 0 {
			return fmt.Errorf("the strategy is not the default again: %+v", update)
		}
		return testenv.Equal("the rollout's state", set.Annotations[rollout.StateAnnotation], "")
	})
}
