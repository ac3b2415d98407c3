package inject

import (
	"strings"
	"testing"

	"github.com/otelkeeper/otelkeeper/api/v1beta1"
	"github.com/otelkeeper/otelkeeper/internal/core/objects"
)

func (w world) hash(t *testing.T) string {
	t.Helper()
	pod := w.pod(t)
	// The spec is left out, as it is when a running pod is judged.
	pod.Spec.Containers = nil
	return w.facts(t, pod).Hash()
}

// pinnedImages keeps the pinned hashes apart from the default images, which are inputs.
func pinnedImages(s *Settings) {
	i := &s.Build.Images
	i.Collector, i.Java, i.NodeJS, i.Python, i.DotNet, i.Go, i.ApacheHTTPD, i.Nginx = "c:0.158.0", "j:1", "n:1", "p:1", "d:1", "g:1", "a:1", "x:1"
}

const everyField = `
exporter: {endpoint: "https://c:4317", tls: {secretName: s, configMapName: c, ca_file: a, cert_file: b, key_file: c}}
resource: {resourceAttributes: {a: b}, addK8sUIDAttributes: true}
propagators: [b3]
sampler: {type: traceidratio, argument: "0.5"}
defaults: {useLabelsForResourceAttributes: true}
env: [{name: A, value: b}, {name: M, valueFrom: {resourceFieldRef: {resource: limits.memory}}}]
imagePullPolicy: Always
initContainerSecurityContext: {runAsUser: 5, privileged: false}
java: {env: [name: J], extensions: [{image: e, dir: /e}], resources: {limits: {memory: 1Gi}}, volumeLimitSize: 1Gi}
nodejs: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}
go: {securityContext: {runAsUser: 0}}
apacheHttpd: {version: "2.2", configPath: /etc/httpd, attrs: [{name: A, value: b}]}
nginx: {configFile: /etc/n/n.conf}
`

// TestHashesNeverChange guards running pods: a release that changed one of these would find every
// such pod stale, and restart those that opted in. Fix the code, never a value here.
func TestHashesNeverChange(t *testing.T) {
	const all = `~/container-names: "b,a", ~/inject-java: x, ~/inject-nodejs: x, ~/inject-python: x, ~/inject-dotnet: x, ~/inject-go: x,
  ~/inject-apache-httpd: x, ~/inject-nginx: x, ~/inject-sdk: x`
	for want, w := range map[string]world{
		"894f3cd5f889e898": {annotations: wantsJava},
		"1e77eb2b3349c73a": {annotations: all},
		"a136c04f4efee6b1": {annotations: all + ", otelkeeper.dev/agent-delivery: image-volume, ~/otel-python-platform: musl", instrumentation: everyField},
		"d0e471110f7801cf": {annotations: wantsSidecar},
		"c882f0bb63ccd93e": {annotations: wantsSidecar, collector: `
args: {a: ""}
env: [{name: A, value: b}]
ports: [{name: p, port: 9000}]
resources: {limits: {cpu: 1}}
readinessProbe: {periodSeconds: 3}
volumes: [{name: v, emptyDir: {}}]
configmaps: [{name: c, mountpath: /c}]
initContainers: [{name: i, image: i}]`},
		"49116c9b57e54c0a": {annotations: `~/inject-ruby: "true"`},
	} {
		w.settings = pinnedImages
		if got := w.hash(t); got != want {
			t.Errorf("got hash %s, want %s", got, want)
		}
	}
}

func TestTheHashFollowsOnlyWhatShapesThePod(t *testing.T) {
	const node = `~/inject-nodejs: "true"`
	base, withSidecar := world{annotations: node}, world{annotations: wantsSidecar}
	for name, tc := range map[string]struct {
		before, after world
		changes       bool
	}{
		"another language's image":    {base, world{annotations: node, instrumentation: "java: {image: j, env: [name: A]}"}, false},
		"another default image":       {base, world{annotations: node, settings: func(s *Settings) { s.Build.Images.Java = "j" }}, false},
		"the pod's other metadata":    {base, world{annotations: node + ", a: b", labels: "a: b"}, false},
		"the way of naming it":        {base, world{namespace: "annotations: {~/inject-nodejs: default}"}, false},
		"a pull policy, with no pull": {world{annotations: `~/inject-sdk: x`}, world{annotations: `~/inject-sdk: x`, instrumentation: "imagePullPolicy: Never"}, false},
		"defaults written out": {base, world{annotations: node, instrumentation: `
{defaults: {}, exporter: {}, nodejs: {volumeClaimTemplate: {metadata: {}, spec: {resources: {}}}, image: "` + DefaultSettings().Build.Images.NodeJS + `",
  resourceRequirements: {limits: {cpu: "0.5", memory: 256Mi}, requests: {cpu: 50m, memory: 128Mi}}}}`}, false},
		"what a sidecar does not use": {withSidecar, world{annotations: wantsSidecar, collector: "serviceAccount: a\npodAnnotations: {a: b}"}, false},

		"its default image":        {base, world{annotations: node, settings: func(s *Settings) { s.Build.Images.NodeJS = "n" }}, true},
		"the endpoint":             {base, world{annotations: node, instrumentation: "exporter: {endpoint: e}"}, true},
		"a variable":               {base, world{annotations: node, instrumentation: "env: [name: A]"}, true},
		"the namespace's list":     {base, world{annotations: node, namespace: "annotations: {~/container-names: web}"}, true},
		"the delivery":             {base, world{annotations: node, settings: func(s *Settings) { s.Delivery = DeliveryImageVolume }}, true},
		"turning the language off": {base, world{annotations: node, settings: func(s *Settings) { s.Disabled = map[string]bool{"nodejs": true} }}, true},
		"the sidecar's image":      {withSidecar, world{annotations: wantsSidecar, settings: pinnedImages}, true},
		"a flag with no value":     {withSidecar, world{annotations: wantsSidecar, collector: `args: {a: ""}`}, true},
	} {
		if changed := tc.before.hash(t) != tc.after.hash(t); changed != tc.changes {
			t.Errorf("%s: changed the hash: %t, want %t", name, changed, tc.changes)
		}
	}
}

func TestTheHashFollowsASidecarsConfigInEitherForm(t *testing.T) {
	revisionOf := func(spec string) string {
		col := parse[v1beta1.OpenTelemetryCollector](t, "metadata: {name: a, namespace: b}\nspec:"+strings.ReplaceAll(spec, "\n", "\n  "))
		return FromCollector(col, DefaultSettings(), objects.Cluster{Minor: 34}).Revision
	}
	object := revisionOf(sidecarSpec)
	if text := revisionOf(strings.Replace(sidecarSpec, "config:", "config: |", 1)); text != object {
		t.Errorf("as text the config gives %s, and as an object %s", text, object)
	}
	if more := revisionOf(strings.Replace(sidecarSpec, "grpc: {}", "grpc: {}, http: {}", 1)); more == object || more == "" {
		t.Errorf("a further protocol gives %q, against %s", more, object)
	}
}

func TestARevisionOutlastsChangesOfTypes(t *testing.T) {
	type before struct {
		Name     string   `json:"name"`
		Created  *string  `json:"creationTimestamp"`
		Requests struct{} `json:"requests"`
		Port     int      `json:"port"`
	}
	type after struct {
		Port  int      `json:"port"`
		Added []string `json:"added"`
		Name  string   `json:"name"`
	}
	if a, b := revision(before{Name: "a", Port: 1}), revision(after{Name: "a", Port: 1}); a != b {
		t.Errorf("got %s and %s", a, b)
	}
}
