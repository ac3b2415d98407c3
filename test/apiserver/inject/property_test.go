package inject

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/internal/core/inject"
)

// elaborate uses every feature that adds something to a pod.
const elaborate = `
apiVersion: opentelemetry.io/v1alpha1
kind: Instrumentation
metadata: {name: elaborate}
spec:
  exporter:
    endpoint: https://$(OTEL_NODE_IP):4317
    tls: {secretName: a.very.long.name.with.dots.that.does.not.fit.the.name.of.a.volume, ca_file: ca.crt}
  resource: {addK8sUIDAttributes: true, resourceAttributes: {"a,b": "c=d"}}
  sampler: {type: traceidratio, argument: "0.5"}
  env:
  - {name: OTEL_RESOURCE_ATTRIBUTES, valueFrom: {configMapKeyRef: {name: settings, key: attributes}}}
  - {name: NODE_OPTIONS, valueFrom: {secretKeyRef: {name: settings, key: options, optional: true}}}
  - {name: OTEL_GO_AUTO_TARGET_EXE, value: /app}
  java: {extensions: [{image: "ext:1", dir: /ext}], resources: {limits: {memory: 16Mi}}}
  nodejs: {resourceRequirements: {requests: {cpu: "2"}}}
  python: {env: [{name: PYTHONPATH, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]}
  nginx: {attrs: [{name: NginxModuleOtelExporterHeaders, valueFrom: {secretKeyRef: {name: settings, key: headers}}}]}
---
apiVersion: v1
kind: Secret
metadata: {name: a.very.long.name.with.dots.that.does.not.fit.the.name.of.a.volume}
`

func some[T comparable](t *rapid.T, label string, most int, from ...T) []T {
	return rapid.SliceOfNDistinct(rapid.SampledFrom(from), 0, most, rapid.ID).Draw(t, label)
}

func rarely(t *rapid.T, label string) bool { return rapid.IntRange(0, 7).Draw(t, label) == 7 }

// awkwardPod is valid, and full of the names and paths that injection uses.
func awkwardPod(t *rapid.T, restricted bool) *corev1.Pod {
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "shop", Annotations: map[string]string{}}}
	volumes := append(some(t, "volumes", 2, "kernel-debug", "otel-nginx-agent", "opentelemetry-auto-instrumentation-java", "scratch"), "data")
	for _, name := range volumes {
		pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: name})
	}
	for _, name := range append(some(t, "containers", 3, "istio-proxy", "worker", "migrate", "prepare"), "app") {
		c := awkwardContainer(t, name)
		if restricted {
			c.SecurityContext = inject.ProbePod("").Spec.Containers[0].SecurityContext
		}
		if name == "migrate" || name == "prepare" {
			pod.Spec.InitContainers = append(pod.Spec.InitContainers, c)
		} else {
			pod.Spec.Containers = append(pod.Spec.Containers, c)
		}
	}
	if rarely(t, "port") {
		pod.Spec.Containers[0].Ports = []corev1.ContainerPort{{ContainerPort: 4317}}
	}
	pod.Spec.HostPID, pod.Spec.HostNetwork = !restricted && rarely(t, "hostPID"), !restricted && rarely(t, "hostNetwork")
	if env.Minor >= 34 && rarely(t, "budget") {
		pod.Spec.Resources = &corev1.ResourceRequirements{Limits: corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("32Mi")}}
	}

	const prefix = "instrumentation.opentelemetry.io/"
	for _, language := range append(some(t, "languages", 3, inject.Languages()...), rapid.SampledFrom(inject.Languages()).Draw(t, "language")) {
		pod.Annotations[prefix+"inject-"+string(language)] = rapid.SampledFrom([]string{"default", "elaborate"}).Draw(t, "source")
	}
	pod.Annotations[prefix+"container-names"] = rapid.SampledFrom([]string{"app", "", "app, worker", "migrate,app,app", "nobody,worker"}).Draw(t, "names")
	pod.Annotations["sidecar.opentelemetry.io/inject"] = rapid.SampledFrom([]string{"true", "false"}).Draw(t, "sidecar")
	for _, key := range some(t, "attributes", 2, "service.name", "service.namespace", "team") {
		pod.Annotations["resource.opentelemetry.io/"+key] = rapid.StringOfN(rapid.RuneFrom([]rune("a,=\"'\n$()\\;{ é")), 1, 6, -1).Draw(t, key)
	}
	return pod
}

func awkwardContainer(t *rapid.T, name string) corev1.Container {
	c, settings := corev1.Container{Name: name, Image: "shop:1"}, corev1.LocalObjectReference{Name: "settings"}
	for _, name := range some(t, "variables", 4, "NODE_OPTIONS", "JAVA_TOOL_OPTIONS", "PYTHONPATH", "LD_LIBRARY_PATH", "DOTNET_STARTUP_HOOKS",
		"OTEL_RESOURCE_ATTRIBUTES", "OTEL_SERVICE_NAME", "OTEL_RESOURCE_ATTRIBUTES_NODE_NAME", "OTEL_POD_IP", "MODE") {
		v := corev1.EnvVar{Name: name, Value: rapid.SampledFrom([]string{"", "a=b", "$(MODE)", "$(OTEL_RESOURCE_ATTRIBUTES)"}).Draw(t, name)}
		if rapid.Bool().Draw(t, "valueFrom") {
			ref := &corev1.SecretKeySelector{LocalObjectReference: settings, Key: "k", Optional: new(rapid.Bool().Draw(t, "optional"))}
			v.Value, v.ValueFrom = "", &corev1.EnvVarSource{SecretKeyRef: ref}
		}
		c.Env = append(c.Env, v)
	}
	for _, prefix := range some(t, "envFrom", 2, "", "OTEL_", "NODE_OPTIONS") {
		c.EnvFrom = append(c.EnvFrom, corev1.EnvFromSource{Prefix: prefix, ConfigMapRef: &corev1.ConfigMapEnvSource{LocalObjectReference: settings}})
	}
	for _, at := range some(t, "mounts", 2, "/etc/nginx", "/etc/nginx/conf.d", "/usr/local/apache2/conf/", "/otel-auto-instrumentation-python",
		"/opt/opentelemetry-webserver/agent", "/opt/opentelemetry-webserver/source-conf", "/data") {
		c.VolumeMounts = append(c.VolumeMounts, corev1.VolumeMount{Name: "data", MountPath: at})
	}
	return c
}

func TestAValidPodStaysValidAndASecondInjectionChangesNothing(t *testing.T) {
	t.Parallel()
	namespaces := map[bool]string{false: env.Namespace(t), true: restrictedNamespace(t, env)}
	for _, namespace := range namespaces {
		env.Apply(t, namespace, instrumentation+"---"+elaborate+"---"+sidecar+`
  initContainers: [{name: prepare, image: "tools:1"}]
  volumes: [{name: scratch, emptyDir: {}}]
  volumeMounts: [{name: data, mountPath: /data}]`)
	}
	rapid.Check(t, func(r *rapid.T) {
		restricted := rapid.Bool().Draw(r, "restricted")
		once := awkwardPod(r, restricted)
		once.Namespace = namespaces[restricted]
		if err := env.Client.Create(t.Context(), once, client.DryRunAll); err != nil {
			r.Fatalf("the injected pod was refused: %v", err)
		}
		if once.Labels[inject.LabelInjection] == "" {
			r.Fatalf("the webhook did not answer: %v", operator.Errors())
		}
		twice := once.DeepCopy()
		twice.UID, twice.ManagedFields = "", nil
		if err := env.Client.Create(t.Context(), twice, client.DryRunAll); err != nil {
			r.Fatalf("the pod was refused the second time: %v", err)
		}
		if diff := cmp.Diff(once.Spec, twice.Spec) + cmp.Diff(once.Labels, twice.Labels) + cmp.Diff(once.Annotations, twice.Annotations); diff != "" {
			r.Fatalf("(-once +twice)\n%s", diff)
		}
	})
}
