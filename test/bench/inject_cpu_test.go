package bench

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kruntime "k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	policyv1alpha1 "github.com/otelkeeper/otelkeeper/api/policy/v1alpha1"
	"github.com/otelkeeper/otelkeeper/internal/cluster/facts"
	"github.com/otelkeeper/otelkeeper/internal/core/inject"
	"github.com/otelkeeper/otelkeeper/internal/core/objects"
	podhook "github.com/otelkeeper/otelkeeper/internal/operator/webhook/pod"
	"github.com/otelkeeper/otelkeeper/test/testenv"
)

// BenchmarkAdmission measures the CPU time of one admission, from the request's bytes to the
// answer's, beside a stock handler that decodes, encodes and compares the pod and changes nothing.
// Ours reads through a real cache of a real API server.
func BenchmarkAdmission(b *testing.B) {
	log.SetLogger(logr.Discard())
	env := testenv.New(b, testenv.Options{})
	namespace := env.Namespace(b)
	env.Apply(b, namespace, `{apiVersion: opentelemetry.io/v1alpha1, kind: Instrumentation, metadata: {name: default}, spec: {exporter: {endpoint: "http://otel:4318"}}}`)
	owner := busyReplicaSet(namespace, "shop")
	testenv.Must(b, env.Client.Create(b.Context(), owner))
	cached, err := cache.New(env.Config, cache.Options{Scheme: testenv.Scheme()})
	testenv.Must(b, err)
	go func() { _ = cached.Start(b.Context()) }() // It fails only if it was started before.
	cached.WaitForCacheSync(b.Context())

	for _, tc := range []struct {
		name, app   string
		annotations map[string]string
		policies    int
		injected    bool
		target      float64
	}{
		{name: "unannotated", app: "other", target: 0.6},
		{name: "unannotated among 500 policies", app: "other", policies: 500, target: 0.6},
		{name: "Java", app: "other", annotations: map[string]string{"instrumentation.opentelemetry.io/inject-java": "true"}, injected: true, target: 1.2},
		{name: "Java by 1 policy", app: "app-0", policies: 1, injected: true, target: 1.2},
		{name: "Java by 1 of 500 policies", app: "app-0", policies: 500, injected: true, target: 1.2},
	} {
		b.Run(tc.name, func(b *testing.B) {
			template := busyTemplate(tc.app)
			pod := &corev1.Pod{Spec: template.Spec, ObjectMeta: metav1.ObjectMeta{
				Namespace: namespace, GenerateName: "shop-", Labels: template.Labels, Annotations: tc.annotations,
				OwnerReferences: []metav1.OwnerReference{{APIVersion: "apps/v1", Kind: "ReplicaSet", Name: owner.Name, UID: owner.UID}},
			}}
			body, ours := admissionOf(b, env, pod), ourHandler(b, cached, env.Client, tc.policies)
			if answer := serveAdmission(ours, body); bytes.Contains(answer, []byte(`"patch"`)) != tc.injected || bytes.Contains(answer, []byte("warnings")) {
				b.Fatalf("got %s", answer)
			}
			if ratio := compareCPU(b, ours, stockHandler(), body); ratio > tc.target {
				b.Errorf("it costs %.2f of the stock handler, want at most %.1f", ratio, tc.target)
			}
		})
	}
}

// BenchmarkServedAdmission measures the CPU time of the whole operator for one admission that an
// API server sends. TLS and the look-up of the pod's owner are part of it.
func BenchmarkServedAdmission(b *testing.B) {
	const admissions = 2000
	env := testenv.New(b, testenv.Options{})
	operator, namespace := env.RunOperator(b, installedLimit), env.Namespace(b)
	env.Apply(b, namespace, `{apiVersion: opentelemetry.io/v1alpha1, kind: Instrumentation, metadata: {name: default}, spec: {exporter: {endpoint: "http://otel:4318"}}}`)
	owner := busyReplicaSet(namespace, "shop")
	testenv.Must(b, env.Client.Create(b.Context(), owner))
	for _, tc := range []struct {
		name        string
		annotations map[string]string
		state       inject.State
	}{
		{name: "unannotated"},
		{name: "Java", annotations: map[string]string{"instrumentation.opentelemetry.io/inject-java": "true"}, state: inject.StateInjected},
	} {
		b.Run(tc.name, func(b *testing.B) {
			served := func() float64 {
				return env.APIServerMetric(b, "apiserver_admission_webhook_request_total", `name="pods.otelkeeper.dev"`, `code="200"`)
			}
			servedBefore, cpuBefore := served(), operator.Metric(b, "process_cpu_seconds_total")
			for range admissions {
				pod := podOf(owner, tc.annotations)
				testenv.Must(b, env.Client.Create(b.Context(), pod, client.DryRunAll))
				if state := inject.State(pod.Labels[inject.LabelInjection]); state != tc.state {
					b.Fatalf("the pod is %q, want %q", state, tc.state)
				}
			}
			b.ReportMetric((operator.Metric(b, "process_cpu_seconds_total")-cpuBefore)*1000/admissions, "cpu-ms/admission")
			b.ReportMetric(0, "ns/op")
			if count := served() - servedBefore; count < admissions {
				b.Errorf("only %v of %d pods reached the operator", count, admissions)
			}
		})
	}
}

// admissionOf returns a review of pod with the API server's defaults and managed fields.
func admissionOf(b *testing.B, env *testenv.Env, pod *corev1.Pod) []byte {
	testenv.Must(b, env.Client.Create(b.Context(), pod, client.DryRunAll))
	pod.TypeMeta = metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}
	body, err := json.Marshal(admissionv1.AdmissionReview{
		TypeMeta: metav1.TypeMeta{APIVersion: "admission.k8s.io/v1", Kind: "AdmissionReview"},
		Request:  &admissionv1.AdmissionRequest{UID: "1", Operation: admissionv1.Create, Namespace: pod.Namespace, Object: kruntime.RawExtension{Object: pod}},
	})
	testenv.Must(b, err)
	return body
}

func ourHandler(b *testing.B, cached, live client.Reader, count int) http.Handler {
	all := make([]*policyv1alpha1.InjectionPolicy, count)
	for i := range all {
		all[i] = &policyv1alpha1.InjectionPolicy{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("policy-", i)}, Spec: policyv1alpha1.InjectionPolicySpec{
			NamespaceSelector: &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{{Key: corev1.LabelMetadataName, Operator: "Exists"}}},
			PodSelector:       &metav1.LabelSelector{MatchLabels: map[string]string{"app": fmt.Sprint("app-", i)}},
			Languages:         []policyv1alpha1.Language{{Name: "java"}},
		}}
	}
	policies := inject.NewPolicies(all, testenv.OperatorNamespace)
	reporter, err := podhook.NewReporter(&events.FakeRecorder{}, prometheus.NewRegistry())
	testenv.Must(b, err)
	return &podhook.Handler{Reporter: reporter, Paused: func() string { return "" }, Facts: &facts.Pods{
		Cached: cached, Live: live, Settings: inject.DefaultSettings(),
		Cluster: func() objects.Cluster { return objects.Cluster{Minor: 34} }, Policies: func() *inject.Policies { return policies },
	}}
}

func stockHandler() http.Handler {
	decoder := admission.NewDecoder(testenv.Scheme())
	return &admission.Webhook{Handler: admission.HandlerFunc(func(_ context.Context, request admission.Request) admission.Response {
		var pod corev1.Pod
		if err := decoder.Decode(request, &pod); err != nil {
			return admission.Errored(http.StatusBadRequest, err)
		}
		encoded, err := json.Marshal(&pod)
		if err != nil {
			return admission.Errored(http.StatusInternalServerError, err)
		}
		return admission.PatchResponseFromRaw(request.Object.Raw, encoded)
	})}
}

func serveAdmission(handler http.Handler, body []byte) []byte {
	request, _ := http.NewRequest(http.MethodPost, podhook.Path, bytes.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	answer := httptest.NewRecorder()
	handler.ServeHTTP(answer, request)
	return answer.Body.Bytes()
}

// compareCPU has the handlers take turns, each paying for its own garbage, and returns their ratio.
func compareCPU(b *testing.B, ours, stock http.Handler, body []byte) float64 {
	const turns, admissions = 5, 500
	if answer := serveAdmission(stock, body); !bytes.Contains(answer, []byte(`"allowed":true`)) {
		b.Fatalf("the stock handler answered %s", answer)
	}
	used := func() time.Duration {
		runtime.GC()
		var usage syscall.Rusage
		testenv.Must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	var total [2]time.Duration
	for range turns {
		for i, handler := range []http.Handler{ours, stock} {
			start := used()
			for range admissions {
				serveAdmission(handler, body)
			}
			total[i] += used() - start
		}
	}
	ratio := float64(total[0]) / float64(total[1])
	b.ReportMetric(float64(total[0].Microseconds())/(turns*admissions), "ours-µs")
	b.ReportMetric(float64(total[1].Microseconds())/(turns*admissions), "stock-µs")
	b.ReportMetric(ratio, "ours/stock")
	b.ReportMetric(0, "ns/op")
	return ratio
}
