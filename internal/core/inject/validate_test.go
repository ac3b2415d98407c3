package inject

import (
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/otelkeeper/otelkeeper/api/v1alpha1"
	"github.com/otelkeeper/otelkeeper/internal/core/finding"
	"github.com/otelkeeper/otelkeeper/internal/core/kube"
)

func fields(findings []finding.Finding) string {
	var names []string
	for _, f := range findings {
		if f.Field != "spec.sampler.type" {
			names = append(names, f.Field)
		}
	}
	return strings.Join(names, " ")
}

func TestValidate(t *testing.T) {
	for _, tc := range []struct{ spec, errors, warnings string }{
		{spec: `sampler: {type: parentbased_jaeger_remote, argument: "endpoint=a,pollingIntervalMs=5,initialSamplingRate=1,other=x"}`},
		{spec: `sampler: {type: xray, argument: anything}`},
		{spec: `sampler: {type: traceidratio, argument: NaN}`, errors: "spec.sampler.argument"},
		{spec: `sampler: {type: jaeger_remote, argument: "endpoint="}`, errors: "spec.sampler.argument"},
		{spec: `sampler: {type: jaeger_remote, argument: "a=b=c"}`, errors: "spec.sampler.argument"},
		{spec: `sampler: {type: jaeger_remote, argument: "initialSamplingRate=2"}`, errors: "spec.sampler.argument"},
		{spec: `exporter: {endpoint: "https://a"}`, warnings: "spec.exporter.tls"},
		{spec: `exporter: {endpoint: "http://a", tls: {cert_file: a}}`, warnings: "spec.exporter.endpoint spec.exporter.tls"},
		{spec: `exporter: {endpoint: "https://a", tls: {secretName: a/b}}`, errors: "spec.exporter.tls.secretName"},
		{spec: `imagePullPolicy: always`, errors: "spec.imagePullPolicy"},
		{spec: `env: [name: "A=b"]`, errors: "spec.env[0].name"},
		{spec: `env: [{name: A, value: b, valueFrom: {fieldRef: {fieldPath: "metadata.labels['a']"}}}]`, errors: "spec.env[0]"},
		{spec: `go: {env: [{name: A, valueFrom: {fieldRef: {fieldPath: spec.hostname}}}]}`, errors: "spec.go.env[0].valueFrom"},
		{spec: `env: [{name: A, valueFrom: {}}, {name: B, valueFrom: {secretKeyRef: {key: k}}}]`, errors: "spec.env[0].valueFrom spec.env[1].valueFrom"},
		{spec: `initContainerSecurityContext: {privileged: true, allowPrivilegeEscalation: false}`, errors: "spec.initContainerSecurityContext"},
		{spec: `python: {volumeLimitSize: 1Gi, volumeClaimTemplate: {metadata: {}, spec: {resources: {}}}}`, warnings: "spec.python.volumeLimitSize"},
		{spec: `python: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce]}}}`, errors: "spec.python.volumeClaimTemplate.spec"},
		{spec: `java: {resources: {limits: {cpu: 1}, requests: {cpu: 2}}}`, errors: "spec.java.resources.requests.cpu"},
		{spec: `nodejs: {resourceRequirements: {limits: {mem: 1}}}`, errors: "spec.nodejs.resourceRequirements"},
		{spec: `java: {extensions: [{image: a, dir: ""}]}`, errors: "spec.java.extensions[0]"},
		{spec: `nginx: {attrs: [{name: "A;", value: "a\nb"}]}`, errors: "spec.nginx.attrs[0].name spec.nginx.attrs[0].value"},
		{spec: `nginx: {configFile: /nginx.conf}`, errors: "spec.nginx.configFile"},
		{spec: `apacheHttpd: {configPath: conf}`, errors: "spec.apacheHttpd.configPath"},
		{spec: `java: {volumeLimitSize: huge}`, errors: "spec"},
	} {
		report := Validate(&v1alpha1.Instrumentation{Spec: *parse[v1alpha1.InstrumentationSpec](t, tc.spec)}, DefaultSettings())
		if fields(report.Errors) != tc.errors || fields(report.Warnings) != tc.warnings {
			t.Errorf("%s: got %+v, want errors of %q and warnings of %q", tc.spec, report, tc.errors, tc.warnings)
		}
	}
}

func TestStoredDefaultImages(t *testing.T) {
	for _, tc := range []struct {
		image, annotated, current, want string
		blocked                         bool
	}{
		{"", "", "java:2.30.0", "java:2.30.0", false},
		{"java:2.1.0", "java:2.1.0", "java:2.30.0", "java:2.30.0", false},
		{"java:2.0.0-1", "java:2.0.0-1", "java:2.30.0", "java:2.30.0", false},
		{"java:1.33.0", "java:2.1.0", "java:2.30.0", "java:1.33.0", false},
		{"java:1.33.0", "java:1.33.0", "java:2.30.0", "java:1.33.0", true},
		{"java:1.32.0", "java:1.32.0", "java:1.33.0", "java:1.33.0", false},
		{"mirror:5000/java:1.33.0", "mirror:5000/java:1.33.0", "java:2.30.0", "java:2.30.0", false},
		{"java:latest", "java:latest", "java:2.0.0", "java:latest", true},
		{"java:latest", "java:latest", "java:2.30.0", "java:2.30.0", false},
	} {
		inst := &v1alpha1.Instrumentation{ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{prefix + "default-auto-instrumentation-java-image": tc.annotated}}}
		inst.Spec.Java.Image = tc.image
		s := DefaultSettings()
		s.Build.Images.Java = tc.current
		if got, blocked := java.defaulted(inst, s).Image, BlockedUpgrades(inst, s); got != tc.want || (blocked["java"] != "") != tc.blocked {
			t.Errorf("%+v: got %s and %v", tc, got, blocked)
		}
	}
}

func TestRuntimesThatMountImages(t *testing.T) {
	able := []string{"containerd://2.3.7", "containerd://2.2.0-k3s1", "cri-o://1.33.1"}
	for _, runtime := range append([]string{"containerd://1.7.20", "containerd://2.0.5", "cri-o://1.31.0", "docker://28.0.0", ""}, able...) {
		if got := RuntimeMountsImages(runtime); got != slices.Contains(able, runtime) {
			t.Errorf("%q: got %t", runtime, got)
		}
	}
}

// FuzzSpecText covers the readers of image names, sampler arguments and field paths.
func FuzzSpecText(f *testing.F) {
	for _, seed := range []string{"host:5000/a:1@sha256:ab", "endpoint=a,pollingIntervalMs=1", "metadata.labels['a']", "@:"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if name := kube.ParseImage(text); !strings.HasPrefix(text, name.Repository) || strings.ContainsAny(name.Tag, "/:@") {
			t.Errorf("read %q as %+v", text, name)
		}
		inst := parse[v1alpha1.Instrumentation](t, "spec: {env: [{name: A, valueFrom: {fieldRef: {fieldPath: a}}}]}")
		inst.Spec.Sampler = v1alpha1.Sampler{Type: v1alpha1.JaegerRemote, Argument: text}
		inst.Spec.Java.Image, inst.Spec.Env[0].ValueFrom.FieldRef.FieldPath = text, text
		for _, e := range Validate(inst, DefaultSettings()).Errors {
			if strings.Contains(e.Message, "\n") {
				t.Errorf("%q is not one line", e.Message)
			}
		}
	})
}
