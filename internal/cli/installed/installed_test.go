package installed_test

import (
	"context"
	"testing"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/otelkeeper/otelkeeper/internal/cli/installed"
)

// oneConfigMap holds the ConfigMap "settings" alone.
type oneConfigMap struct{ client.Reader }

func (oneConfigMap) Get(_ context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	if key.Name != "settings" {
		return apierrors.NewNotFound(corev1.Resource("configmaps"), key.Name)
	}
	into.(*corev1.ConfigMap).Data = map[string]string{"A": "a"}
	return nil
}

func TestInvocationIsWhatTheKubeletWouldStart(t *testing.T) {
	var deployment appsv1.Deployment
	if err := yaml.UnmarshalStrict([]byte(`
metadata: {namespace: system}
spec:
  template:
    spec:
      volumes: [{name: v, configMap: {name: settings}}]
      containers:
      - {name: proxy, args: [--wrong]}
      - name: manager
        command: [/manager]
        args: [--a=$(FROM_A), --b=$$(FROM_A), --c=$(UNSET)]
        volumeMounts: [{name: v, mountPath: /etc/dir/}, {name: v, mountPath: /one.yaml, subPath: A}]
        envFrom: [{prefix: FROM_, configMapRef: {name: settings}}, {secretRef: {name: s}}, {configMapRef: {name: gone}}, {}]
        env:
        - {name: OWN, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
        - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
        - {name: KEY, valueFrom: {configMapKeyRef: {name: settings, key: A}}}
        - {name: HIDDEN, valueFrom: {secretKeyRef: {name: s, key: k}}}
        - {name: JOINED, value: $(OWN)-$(KEY)}`), &deployment); err != nil {
		t.Fatal(err)
	}
	invocation, unread := installed.Invocation(t.Context(), oneConfigMap{}, &deployment)
	for _, diff := range []string{
		cmp.Diff([]string{"/manager", "--a=a", "--b=$(FROM_A)", "--c=$(UNSET)"}, invocation.Args),
		cmp.Diff(map[string]string{"FROM_A": "a", "OWN": "system", "KEY": "a", "JOINED": "system-a"}, invocation.Variables),
		cmp.Diff([]string{"those of Secret s", "those of ConfigMap gone", "HIDDEN"}, unread),
	} {
		if diff != "" {
			t.Error(diff)
		}
	}
	for path, want := range map[string]string{"/etc/dir/A": "a", "/one.yaml": "a", "/etc/dir/B": "", "/etc/dirA": ""} {
		if text, err := invocation.ReadFile(path); string(text) != want || (err == nil) != (want != "") {
			t.Errorf("%s: got %q (%v), want %q", path, text, err, want)
		}
	}
}
