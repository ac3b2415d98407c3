package inject

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/otelkeeper/otelkeeper/test/testenv"
)

const (
	wantsJava    = `~/inject-java: "true"`
	wantsGo      = `~/inject-go: "true", ~/otel-go-auto-target-exe: /app`
	wantsSidecar = `sidecar.opentelemetry.io/inject: "true"`
	restricted   = `
securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
containers: [{name: app, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}]`
)

// outcome writes each decision as language[containers] and its reasons.
func outcome(r Result) string {
	var parts []string
	for _, d := range r.Decisions {
		parts = append(parts, fmt.Sprint(d.Language, d.Containers))
		for _, p := range d.Problems {
			parts = append(parts, string(p.Reason))
		}
	}
	return strings.ReplaceAll(strings.Join(parts, " "), " [", "[")
}

func TestOutcomes(t *testing.T) {
	const two = "containers: [name: app, name: web]"
	for name, tc := range map[string]struct {
		world
		want string
	}{
		"a mesh proxy is passed over": {world{annotations: wantsJava, spec: "containers: [name: linkerd-proxy, name: web]"}, "java[web]"},
		"the default container":       {world{annotations: wantsJava + ", kubectl.kubernetes.io/default-container: web", spec: two}, "java[web]"},
		"an unknown default":          {world{annotations: wantsJava + ", kubectl.kubernetes.io/default-container: gone", spec: two}, "java[app]"},
		"spaces and repeats":          {world{annotations: wantsJava + `, ~/container-names: "web, app", ~/java-container-names: web`, spec: two}, "java[app web]"},
		"one language lacks its list": {world{annotations: wantsJava + `, ~/inject-python: "true", ~/python-container-names: web`, spec: two}, "java[] ContainersRequired python[web]"},
		"multi-instrumentation off": {world{
			annotations: wantsJava + `, ~/inject-python: "true", ~/python-container-names: web`, spec: two,
			settings: func(s *Settings) { s.MultiInstrumentation = false },
		}, "java[app] python[app]"},
		"an error in another language":    {world{annotations: wantsJava, instrumentation: "nodejs: {image: ' a'}"}, "java[app]"},
		"a name that old clusters refuse": {world{annotations: wantsJava, instrumentation: "env: [name: 'a:b']", minor: 25}, "java[] InstrumentationInvalid"},
		"a collector's own pod":           {world{labels: "app.kubernetes.io/managed-by: opentelemetry-operator", namespace: "annotations: {" + wantsJava + "}"}, ""},
		"a mirror pod":                    {world{annotations: wantsJava + ", kubernetes.io/config.mirror: x"}, ""},
		"Windows":                         {world{annotations: wantsJava, spec: "os: {name: windows}"}, "java[] PodConflict"},
		"a taken volume name":             {world{annotations: wantsJava, spec: "volumes: [name: opentelemetry-auto-instrumentation-java]"}, "java[] PodConflict"},
		"a pasted label":                  {world{annotations: wantsJava, labels: "otelkeeper.dev/injection: injected"}, "java[app]"},
		"a .NET agent of its own": {world{
			annotations: `~/inject-dotnet: "true"`, spec: "containers: [{name: app, env: [name: OTEL_DOTNET_AUTO_HOME]}]",
		}, "dotnet[] AlreadyInjected"},
		"an unknown delivery":          {world{annotations: wantsJava + ", otelkeeper.dev/agent-delivery: post"}, "java[app] InvalidValue"},
		"Go in an unknown container":   {world{annotations: wantsGo + ", ~/go-container-names: gone"}, "go[] ContainerNotFound"},
		"Go in two containers":         {world{annotations: wantsGo + `, ~/container-names: "app,web"`, spec: two}, "go[] ContainersRequired"},
		"Go with processes kept apart": {world{annotations: wantsGo, spec: "shareProcessNamespace: false"}, "go[] PodConflict"},
		"Go beside kernel-debug":       {world{annotations: wantsGo, spec: "volumes: [name: kernel-debug]"}, "go[app]"},
		"Go under runAsNonRoot":        {world{annotations: wantsGo, spec: "securityContext: {runAsNonRoot: true}"}, "go[] PodSecurity"},
		"Go in a restricted pod":       {world{annotations: wantsGo, spec: restricted, instrumentation: "go: {securityContext: {runAsUser: 5}}"}, "go[] PodSecurity"},
		"Go in a baseline namespace":   {world{annotations: wantsGo, namespace: "labels: {pod-security.kubernetes.io/enforce: baseline}"}, "go[] PodSecurity"},
		"a root init container in a restricted pod": {world{
			annotations: wantsJava, spec: restricted, instrumentation: "initContainerSecurityContext: {runAsUser: 0}",
		}, "java[] PodSecurity"},
		"two web servers": {world{
			annotations: `~/inject-nginx: "true", ~/inject-nginx-container-names: web, ~/inject-apache-httpd: "true", ~/apache-httpd-container-names: app`, spec: two,
		}, "apache-httpd[app] nginx[web]"},
		"both web servers in one container": {world{
			annotations: `~/inject-nginx: "true", ~/inject-apache-httpd: "true", ~/container-names: app`,
		}, "apache-httpd[app] nginx[] PodConflict"},
		"a line break in one server's name": {world{
			annotations: `~/inject-nginx: "true", ~/container-names: "app,web"`,
			spec:        `containers: [{name: app, env: [{name: OTEL_SERVICE_NAME, value: "a\nb"}]}, name: web]`,
		}, "nginx[web] InvalidValue"},
		"the sidecar's port is taken": {world{
			annotations: wantsSidecar + "," + wantsJava, spec: "containers: [{name: app, ports: [containerPort: 8888]}]",
		}, "sidecar[] PodConflict java[app]"},
		"the sidecar mounts a missing volume": {world{annotations: wantsSidecar, collector: "volumeMounts: [{name: logs, mountPath: /logs}]"}, "sidecar[] PodConflict"},
		"the sidecar's init container clashes": {world{
			annotations: wantsSidecar, collector: "initContainers: [{name: app, image: a}]",
		}, "sidecar[] PodConflict"},
		"the sidecar needs the host, and the namespace allows that": {world{
			annotations: wantsSidecar, spec: restricted, collector: "volumes: [{name: logs, hostPath: {path: /var/log}}]",
			namespace: "labels: {pod-security.kubernetes.io/enforce: privileged}",
		}, "sidecar[otc-container]"},
		"the sidecar needs the host in a restricted pod": {world{
			annotations: wantsSidecar, spec: restricted, collector: "volumes: [{name: logs, hostPath: {path: /var/log}}]",
		}, "sidecar[] PodSecurity"},
	} {
		t.Run(name, func(t *testing.T) {
			pod, result := tc.inject(t)
			if got := outcome(result); got != tc.want {
				t.Errorf("got %q, want %q: %q", got, tc.want, result.Warnings())
			}
			if diff := cmp.Diff(tc.pod(t).Spec, pod.Spec); result.State == StateSkipped && diff != "" {
				t.Errorf("a skipped pod was changed:\n%s", diff)
			}
		})
	}
}

// TestParts compares one part of the injected pod with YAML.
func TestParts(t *testing.T) {
	copier := func(p *corev1.Pod) corev1.Container { return p.Spec.InitContainers[0] }
	names := func(p *corev1.Pod) any {
		var lists [2][]string
		for i, list := range [][]corev1.Container{p.Spec.InitContainers, p.Spec.Containers} {
			for _, c := range list {
				lists[i] = append(lists[i], c.Name)
			}
		}
		return lists
	}
	for name, tc := range map[string]struct {
		world
		part func(*corev1.Pod) any
		want string
	}{
		"runAsNonRoot with no user": {
			world{annotations: wantsJava, spec: "securityContext: {runAsNonRoot: true}"},
			func(p *corev1.Pod) any { return copier(p).SecurityContext }, "runAsUser: 65532",
		},
		"a default request gives way to a low limit": {
			world{annotations: wantsJava, instrumentation: "java: {resources: {limits: {memory: 32Mi}}}"},
			func(p *corev1.Pod) any { return copier(p).Resources }, "{limits: {memory: 32Mi}, requests: {cpu: 50m, memory: 32Mi}}",
		},
		"an extension follows the pull policy and the context": {
			world{
				annotations: wantsJava + ", ~/container-names: c", instrumentation: "{imagePullPolicy: Never, java: {extensions: [{image: e, dir: /e}]}}",
				spec: "initContainers: [name: a, name: b, {name: c, securityContext: {runAsUser: 7}}]",
			},
			func(p *corev1.Pod) any {
				c := p.Spec.InitContainers[3]
				return []any{c.Image, c.ImagePullPolicy, c.SecurityContext}
			}, "[e, Never, runAsUser: 7]",
		},
		"each web server has its own set-up": {
			world{annotations: `~/inject-nginx: "true", ~/container-names: "app,web"`, spec: "containers: [name: app, name: web]"}, names,
			"[[otel-agent-source-container-clone, otel-agent-attach-nginx, otel-agent-source-container-clone-2, otel-agent-attach-nginx-2], [app, web]]",
		},
		"only mounts in the config folder go": {
			world{
				annotations: `~/inject-nginx: "true"`,
				spec:        "containers: [{name: app, volumeMounts: [mountPath: /srv/etc/nginx, mountPath: /etc/nginx/a, mountPath: /etc/nginx2, mountPath: /etc/nginx/b]}]",
			},
			func(p *corev1.Pod) any {
				var paths []string
				for _, m := range p.Spec.Containers[0].VolumeMounts {
					paths = append(paths, m.MountPath)
				}
				return paths
			}, "[/srv/etc/nginx, /etc/nginx2, /opt/opentelemetry-webserver/agent, /etc/nginx]",
		},
		"nginx follows its volume size": {
			world{annotations: `~/inject-nginx: "true"`, instrumentation: "nginx: {volumeLimitSize: 5Mi}"},
			func(p *corev1.Pod) any { return p.Spec.Volumes[1] }, "{name: otel-nginx-agent, emptyDir: {sizeLimit: 5Mi}}",
		},
		"no native sidecars": {world{annotations: wantsSidecar + "," + wantsJava, minor: 28}, names, "[[opentelemetry-auto-instrumentation-java], [app, otc-container]]"},
		"false removes an injected sidecar": {
			world{annotations: `sidecar.opentelemetry.io/inject: "false"`, labels: sidecarLabel + ": a.b", spec: "containers: [name: otc-container, name: app]"},
			func(p *corev1.Pod) any { return []any{names(p), len(p.Labels)} }, "[[null, [app]], 0]",
		},
		"false leaves a collector alone": {
			world{annotations: `sidecar.opentelemetry.io/inject: "false"`, spec: "containers: [name: otc-container, name: app]"}, names, "[null, [otc-container, app]]",
		},
		"a mounted Python agent": {
			world{annotations: `~/inject-python: "true", ~/otel-python-platform: musl`, namespace: "annotations: {otelkeeper.dev/agent-delivery: image-volume}", instrumentation: "python: {image: agent}"},
			func(p *corev1.Pod) any { return []any{names(p), p.Spec.Volumes, p.Spec.Containers[0].VolumeMounts} }, `
- [null, [app]]
- [{name: opentelemetry-auto-instrumentation-python, image: {reference: agent}}]
- [{name: opentelemetry-auto-instrumentation-python, mountPath: /otel-auto-instrumentation-python, subPath: autoinstrumentation-musl, readOnly: true}]`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			pod, _ := tc.inject(t)
			got, err := yaml.Marshal(tc.part(pod))
			testenv.Must(t, err)
			if diff := cmp.Diff(parse[any](t, tc.want), parse[any](t, string(got))); diff != "" {
				t.Errorf("(-want +got)\n%s", diff)
			}
		})
	}
}

func TestTheServiceIsNamedForItsRealOwner(t *testing.T) {
	pod, _ := world{
		annotations: `~/inject-sdk: "true"`, owners: "[{kind: ReplicaSet, name: till-1}, {kind: Deployment, name: till}]",
		spec: "containers: [{name: app, env: [{name: OTEL_RESOURCE_ATTRIBUTES, value: k8s.deployment.name=mine}]}]",
	}.inject(t)
	got := resolveEnv(t, &pod.Spec.Containers[0], nil)
	if got[serviceNameVar] != "till" || readAttributes(t, got[attributesVar])["k8s.deployment.name"] != "mine" {
		t.Errorf("got %v", got)
	}
}

func TestSuspensionHoldsOnlyForItsHash(t *testing.T) {
	w := world{annotations: wantsJava + "," + wantsSidecar}
	_, first := w.inject(t)
	w.annotations += fmt.Sprintf(", %s: %q", AnnotationSuspended, first.Hash)
	if _, got := w.inject(t); outcome(got) != "sidecar[] Suspended java[] Suspended" || got.Hash != first.Hash {
		t.Errorf("got %s with hash %s, want it suspended with %s", outcome(got), got.Hash, first.Hash)
	}
	w.instrumentation = "java: {image: fixed}"
	if _, got := w.inject(t); got.State != StateInjected {
		t.Errorf("after a change, got %s", outcome(got))
	}
}

func TestUpstreamsPodsAreRecognised(t *testing.T) {
	for _, annotations := range []string{wantsJava, wantsSidecar, `~/inject-sdk: "true"`} {
		w := world{annotations: annotations}
		pod, _ := w.inject(t)
		if InjectedByUpstream(pod) || InjectedByUpstream(w.pod(t)) {
			t.Errorf("%s: our own pod or a plain one passes for upstream's", annotations)
		}
		delete(pod.Labels, LabelInjection)
		if !InjectedByUpstream(pod) {
			t.Errorf("%s: not recognised without our label", annotations)
		}
		if again, _ := w.injectInto(t, pod); !cmp.Equal(again.Spec, pod.Spec) {
			t.Errorf("%s: injected a second time:\n%s", annotations, cmp.Diff(pod.Spec, again.Spec))
		}
	}
}

func TestAnnotationsThatAreFullStayWithinTheLimit(t *testing.T) {
	w := world{annotations: `~/inject-ruby: "true"`}
	full := w.pod(t)
	full.Annotations["a"] = strings.Repeat("x", apivalidation.TotalAnnotationSizeLimitB-120)
	pod, _ := w.injectInto(t, full)
	testenv.Must(t, apivalidation.ValidateAnnotationsSize(pod.Annotations))
}

// TestUnknownFieldsStayWhereTheyWere gives each item of a pod a field, future, that repeats its identity.
func TestUnknownFieldsStayWhereTheyWere(t *testing.T) {
	type node = map[string]any
	rapid.Check(t, func(t *rapid.T) {
		marks := 0
		marked := func(key string, from []string, least int, fill func(node)) (items []node) {
			for _, name := range rapid.SliceOfNDistinct(rapid.SampledFrom(from), least, -1, rapid.ID).Draw(t, key) {
				item := node{key: name, "future": name}
				fill(item)
				items, marks = append(items, item), marks+1
			}
			return items
		}
		container := func(c node) {
			c["volumeMounts"] = marked("mountPath", []string{"/data", "/logs"}, 0, func(m node) { m["name"] = "data" })
			c["env"] = marked("name", []string{attributesVar, "NODE_OPTIONS", "PYTHONPATH", "MODE"}, 0, func(v node) {
				if rapid.Bool().Draw(t, "newer source") {
					v["valueFrom"] = node{"vaultRef": "x"}
				}
			})
		}
		w := world{annotations: wantsSidecar + `, ~/container-names: "a,b,c", ~/inject-nodejs: "true", ~/inject-python: "true", ~/inject-nginx: "true"`}
		raw, err := json.Marshal(node{"metadata": w.pod(t).ObjectMeta, "spec": node{
			"initContainers": marked("name", []string{"a", "x"}, 0, container), "containers": marked("name", []string{"b", "c", "y"}, 1, container),
			"volumes": marked("name", []string{"data"}, 1, func(node) {}),
		}})
		testenv.Must(t, err)
		var pod corev1.Pod
		testenv.Must(t, json.Unmarshal(raw, &pod))
		patched, err := Inject(&pod, w.facts(t, &pod)).Apply(raw)
		testenv.Must(t, err)

		var visit func(any)
		visit = func(value any) {
			switch value := value.(type) {
			case []any:
				for _, item := range value {
					visit(item)
				}
			case node:
				if mark, ok := value["future"].(string); ok && slices.Contains([]any{mark, helperPrefix + mark}, value["name"]) || ok && value["mountPath"] == mark {
					marks--
				}
				if from, ok := value["valueFrom"].(node); ok && (len(from) == 0 || value["value"] != nil) {
					t.Fatalf("%v is invalid", value)
				}
				for _, member := range value {
					visit(member)
				}
			}
		}
		var tree any
		testenv.Must(t, json.Unmarshal(patched, &tree))
		if visit(tree); marks != 0 {
			t.Fatalf("%d marks were lost or moved in %s", marks, patched)
		}
	})
}

func TestTheManualExplainsEveryReason(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/instrumentation.md")
	testenv.Must(t, err)
	for _, reason := range AllReasons() {
		if !strings.Contains(string(manual), "| `"+string(reason)+"` |") {
			t.Errorf("%s has no row", reason)
		}
	}
}

// FuzzReasons shows that no text of a user's can forge a reason or hide one.
func FuzzReasons(f *testing.F) {
	for _, seed := range []string{"a/b/c", "x\nSuspended: java: no", strings.Repeat("é", 500), "\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		if _, named := ParseRef(strings.TrimSpace(value), "retail"); named || isTrue(strings.TrimSpace(value)) || isFalse(strings.TrimSpace(value)) || strings.TrimSpace(value) == "" {
			return
		}
		w := world{annotations: wantsJava}
		pod := w.pod(t)
		pod.Annotations[injectPrefix+"java"] = value
		annotation := strings.Join(Inject(pod, w.facts(t, pod)).Warnings(), "\n")
		if got := Reasons(annotation); !slices.Equal(got, []Reason{ReasonInvalidValue}) || len(annotation) > 2*maxMessage {
			t.Errorf("got %v from %q", got, annotation)
		}
	})
}
