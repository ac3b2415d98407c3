package inject

import (
	"fmt"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/otelkeeper/otelkeeper/internal/core/inject"
	"github.com/otelkeeper/otelkeeper/test/testenv"
)

// policy returns one that is named for a namespace and selects only that.
func policy(namespace, suffix, spec string) string {
	return fmt.Sprintf(`
apiVersion: otelkeeper.dev/v1alpha1
kind: InjectionPolicy
metadata: {name: %[1]s-%[2]s}
spec: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[1]s}}, %[3]s}
`, namespace, suffix, spec)
}

func TestAPolicyInjectsUntilItIsDeleted(t *testing.T) {
	t.Parallel()
	namespace, platform := env.Namespace(t), env.Namespace(t)
	env.Apply(t, platform, instrumentation+"---"+sidecar)
	spec := fmt.Sprintf(`podSelector: {matchLabels: {tier: web}}, languages: [name: nodejs], instrumentation: %[1]s/default, sidecar: {collector: %[1]s/local}`, platform)
	web := newPod(t, namespace, `metadata: {labels: {tier: web}}`)

	waitCondition(t, env, env.Apply(t, "", policy(namespace, "web", spec+", reportOnly: true"))[0], "Ready")
	testenv.Must(t, stamped(dryRun(t, env, web), ""))

	object := env.Apply(t, "", policy(namespace, "web", spec))[0]
	pod := eventuallyStamped(t, env, web, inject.StateInjected)
	if !hasContainer(pod, "otc-container") || variable(pod.Spec.Containers[0], "NODE_OPTIONS") == "" {
		t.Errorf("want the sidecar and the agent, got %v", pod.Spec)
	}
	testenv.Must(t, stamped(dryRun(t, env, newPod(t, namespace, `metadata: {labels: {tier: db}}`)), ""))
	optedOut := newPod(t, namespace, `metadata: {labels: {tier: web}, annotations: {~/inject-nodejs: "false", sidecar.opentelemetry.io/inject: "false"}}`)
	testenv.Must(t, stamped(dryRun(t, env, optedOut), ""))

	testenv.Must(t, env.Client.Delete(t.Context(), object))
	eventuallyStamped(t, env, web, "")
}

func TestAnInvalidPolicyIsRefused(t *testing.T) {
	t.Parallel()
	for spec, field := range map[string]string{
		`priority: 1`:             "spec.languages",
		`languages: [name: ruby]`: "spec.languages",
		`languages: [name: java], instrumentation: a/b/c`:                                      "spec.instrumentation",
		`languages: [name: java], podSelector: {matchExpressions: [{key: a, operator: Like}]}`: "spec.podSelector",
	} {
		if err := env.TryApply(t, "", policy("nowhere", "invalid", spec)); !apierrors.IsInvalid(err) || !strings.Contains(err.Error(), field) {
			t.Errorf("%s: got %v, want a refusal that names %s", spec, err, field)
		}
	}
}
