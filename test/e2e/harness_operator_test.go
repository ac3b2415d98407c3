package e2e

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/deploy"
	"github.com/otelkeeper/otelkeeper/internal/core/kube"
	"github.com/otelkeeper/otelkeeper/test/testenv"
)

// operatorSelector selects the operator's pods, in deploy.Namespace.
const operatorSelector = "app.kubernetes.io/name=otelkeeper"

// changeOperator edits the operator's Deployment and waits until the change has rolled out. When the
// test ends, the operator is put back as it was installed. The test must not be parallel.
func changeOperator(t testing.TB, change func(*appsv1.Deployment)) {
	t.Helper()
	restoreOperatorLater(t)
	deployments := env.Clientset.AppsV1().Deployments(deploy.Namespace)
	testenv.Must(t, retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		deployment, err := deployments.Get(t.Context(), "otelkeeper", metav1.GetOptions{})
		if err != nil {
			return err
		}
		change(deployment)
		_, err = deployments.Update(t.Context(), deployment, metav1.UpdateOptions{})
		return err
	}))
	waitOperator(t)
}

// stopOperator returns once no operator pod exists.
func stopOperator(t testing.TB) {
	t.Helper()
	changeOperator(t, func(d *appsv1.Deployment) { d.Spec.Replicas = new(int32(0)) })
}

// startOperator runs two replicas, with further settings if any: each a --flag or a VARIABLE=value.
// A running operator is rolled.
func startOperator(t testing.TB, settings ...string) {
	t.Helper()
	changeOperator(t, func(d *appsv1.Deployment) {
		d.Spec.Replicas = new(int32(2))
		container := &d.Spec.Template.Spec.Containers[0]
		for _, setting := range settings {
			if strings.HasPrefix(setting, "-") {
				container.Args = append(container.Args, setting)
				continue
			}
			name, value, _ := strings.Cut(setting, "=")
			container.Env = slices.DeleteFunc(container.Env, func(v corev1.EnvVar) bool { return v.Name == name })
			container.Env = append(container.Env, corev1.EnvVar{Name: name, Value: value})
		}
	})
}

// uninstallOperator removes the operator as the manual says to, until the test ends.
func uninstallOperator(t testing.TB) {
	t.Helper()
	restoreOperatorLater(t)
	env.Kubectl(t, "", "delete", "--filename", testenv.Path("dist/install.yaml"), "--selector", operatorSelector, "--cascade=foreground")
}

// restorerVariable names the test that has already arranged to restore the operator.
const restorerVariable = "OTELKEEPER_TEST_RESTORER"

// restoreOperatorLater installs the operator afresh when the test ends.
func restoreOperatorLater(t testing.TB) {
	if os.Getenv(restorerVariable) == t.Name() {
		return
	}
	runAlone(t)
	t.Setenv(restorerVariable, t.Name())
	cleanUp(t, func(t testing.TB) {
		if t.Failed() {
			t.Log(describe(deploy.Namespace))
		}
		objects, err := deploy.Objects(deploy.Options{})
		testenv.Must(t, err)
		for _, object := range objects {
			live := &metav1.PartialObjectMetadata{}
			live.SetGroupVersionKind(object.GroupVersionKind())
			switch err = env.Get(t, object.GetNamespace(), object.GetName(), live); {
			case apierrors.IsNotFound(err):
				err = env.Client.Create(t.Context(), object)
			case object.GetKind() == "Deployment":
				err = env.Client.Update(t.Context(), object)
			}
			testenv.Must(t, err)
		}
		waitOperator(t)
	})
}

// waitOperator waits until the operator has rolled out, its old pods are gone, and the API server
// reaches its webhooks.
func waitOperator(t testing.TB) {
	t.Helper()
	testenv.Must(t, awaitOperator())
}

func awaitOperator() error {
	return testenv.Poll(2*testenv.Deadline, func() error { return checkOperator(context.Background()) })
}

func checkOperator(ctx context.Context) error {
	deployment, err := env.Clientset.AppsV1().Deployments(deploy.Namespace).Get(ctx, "otelkeeper", metav1.GetOptions{})
	if err != nil {
		return err
	}
	pods, err := env.Clientset.CoreV1().Pods(deploy.Namespace).List(ctx, metav1.ListOptions{LabelSelector: operatorSelector})
	if err != nil {
		return err
	}
	want, got := *deployment.Spec.Replicas, deployment.Status
	rolledOut := got.ObservedGeneration == deployment.Generation && got.UpdatedReplicas == want && got.ReadyReplicas == want
	// The Deployment does not count old pods that are still stopping.
	allServe := len(pods.Items) == int(want) && !slices.ContainsFunc(pods.Items, func(pod corev1.Pod) bool { return !podServes(pod) })
	if !rolledOut || !allServe {
		return fmt.Errorf("of %d operator replicas %d are updated and %d ready, with %d pods",
			want, got.UpdatedReplicas, got.ReadyReplicas, len(pods.Items))
	}
	if want == 0 {
		return nil
	}
	return checkWebhook(ctx)
}

// checkWebhook offers a collector that only the operator can tell is invalid.
func checkWebhook(ctx context.Context) error {
	err := env.Client.Create(ctx, &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "opentelemetry.io/v1beta1",
		"kind":       kube.KindCollector,
		"metadata":   map[string]any{"name": "probe", "namespace": deploy.Namespace},
		"spec":       map[string]any{"config": "not: [yaml"},
	}}, client.DryRunAll)
	switch {
	case err == nil:
		return errors.New("the webhook let an invalid collector pass")
	case strings.Contains(err.Error(), "denied the request"):
		return nil
	}
	return err
}
