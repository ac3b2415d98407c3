package collector_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/otelkeeper/otelkeeper/api/v1beta1"
	"github.com/otelkeeper/otelkeeper/test/testenv"
)

// leaveAsUpstream makes an unmanaged collector, with a workload and a role that look like upstream's.
func leaveAsUpstream(f fixture, spec, image, rule string) {
	f.Helper()
	col := env.Apply(f, f.namespace, f.manifest(spec+"managementState: unmanaged"))[0]
	f.patch(col, "metadata: {finalizers: [opentelemetrycollector.opentelemetry.io/finalizer]}")
	for _, object := range testenv.Objects(f, fmt.Sprintf(`
apiVersion: apps/v1
kind: Deployment
metadata:
  name: %[2]s-collector
  namespace: %[1]s
  labels: &labels
    app.kubernetes.io/managed-by: opentelemetry-operator
    app.kubernetes.io/instance: %[1]s.%[2]s
    app.kubernetes.io/part-of: opentelemetry
    app.kubernetes.io/component: opentelemetry-collector
    app.kubernetes.io/version: frozen
  annotations: {stale: "1"}
  ownerReferences: [{apiVersion: opentelemetry.io/v1beta1, kind: OpenTelemetryCollector, name: %[2]s, uid: %[3]s, controller: true}]
spec:
  selector: {matchLabels: *labels}
  template:
    metadata: {labels: *labels}
    spec: {containers: [{name: otc-container, image: %[4]q, env: [{name: UPSTREAM, value: "1"}]}]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: %[2]s-%[1]s-cluster-role
  labels:
    app.kubernetes.io/managed-by: opentelemetry-operator
    app.kubernetes.io/instance: %[1]s.%[2]s
    app.kubernetes.io/component: opentelemetry-collector
rules: [{apiGroups: [""], resources: [%[5]s], verbs: [list]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: %[2]s-%[1]s-collector
  labels:
    app.kubernetes.io/managed-by: opentelemetry-operator
    app.kubernetes.io/instance: %[1]s.%[2]s
    app.kubernetes.io/component: opentelemetry-collector
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %[2]s-%[1]s-cluster-role}
subjects: [{kind: ServiceAccount, name: %[2]s-collector, namespace: %[1]s}]
`, f.namespace, f.name, col.GetUID(), image, rule)) {
		testenv.Must(f, env.Client.Create(f.Context(), object, client.FieldOwner("manager")))
	}
	awaitObject(f, f.name, func(col *v1beta1.OpenTelemetryCollector) error {
		return testenv.Equal("the number of finalizers", len(col.Finalizers), 0)
	})
}

func TestAnAdoptedTemplateStaysUntilItsInputsChange(t *testing.T) {
	t.Parallel()
	f := fixtureIn(t, "rbac", "adopted")
	leaveAsUpstream(f, needsRights, "collector:upstream", "nodes")
	f.apply(needsRights)
	f.run("Serving")
	f.deployment(func(d *appsv1.Deployment) error {
		return errors.Join(imageIs("collector:upstream")(d), testenv.Equal("the stale annotation", d.Annotations["stale"], ""),
			testenv.Equal("the revision", d.Annotations["deployment.kubernetes.io/revision"], "1"))
	})
	f.kubectl("set", "image", "deployment/adopted-collector", "otc-container=drifted:1")
	f.deployment(imageIs("collector:upstream"))
	f.apply(needsRights + "replicas: 2")
	f.deployment(func(d *appsv1.Deployment) error {
		return errors.Join(replicasAre(2)(d), imageIs("collector:upstream")(d))
	})
	f.run("Serving")

	f.apply(needsRights + "image: collector:2")
	f.run("Serving")
	for _, variable := range f.deployment(imageIs("collector:2")).Spec.Template.Spec.Containers[0].Env {
		if variable == (corev1.EnvVar{Name: "UPSTREAM", Value: "1"}) {
			t.Error("upstream's variable outlived its template")
		}
	}
	awaitRole(f, func(role *rbacv1.ClusterRole) error {
		return errors.Join(grants("nodes")(role), grants("events")(role))
	})
}

func TestAnAdoptedTemplateThatCrashesIsReplacedAndItsRoleIsNot(t *testing.T) {
	t.Parallel()
	f := fixtureIn(t, "rbac", "crashing")
	leaveAsUpstream(f, needsRights+"image: collector:1\n", "collector:crash", "secrets")
	f.apply(needsRights + "image: collector:1")
	col := f.run("Serving")
	f.deployment(imageIs("collector:1"))
	awaitRole(f, grants("secrets"))
	if len(col.Status.Warnings) == 0 {
		t.Error("no warning says that the role is beyond the operator's rights")
	}

	f.kubectl("delete", "otelcol", f.name)
	awaitNoRole(f)
}

func TestChangesMadeBetweenTheTwoOperators(t *testing.T) {
	scaled, edited, invalid := newFixture(t), newFixture(t), newFixture(t)
	specs := map[fixture]string{scaled: "", edited: "", invalid: "autoscaler: {minReplicas: 1}"}
	for f := range specs {
		leaveAsUpstream(f, "", "collector:upstream", "nodes")
	}
	operator.Stop(t)
	for f, spec := range specs {
		env.Apply(t, f.namespace, f.manifest(spec))
	}
	// Managed fields tell times apart in whole seconds.
	written := time.Now().Unix()
	testenv.Eventually(t, func() error { return testenv.Equal("the second is over", time.Now().Unix() > written, true) })
	for f := range specs {
		col := awaitObject[v1beta1.OpenTelemetryCollector](f, "otel", nil)
		patch := fmt.Appendf(nil, `{"status":{"observedGeneration":%d}}`, col.Generation)
		testenv.Must(t, env.Client.Status().Patch(t.Context(), col, client.RawPatch(types.MergePatchType, patch), client.FieldOwner("manager")))
		f.kubectl("scale", "otelcol", "otel", "--replicas=2")
	}
	env.Apply(t, edited.namespace, edited.manifest("image: collector:2"))
	operator.Restart(t, flags)

	testenv.Must(t, imageIs("collector:upstream")(scaled.deployment(replicasAre(2))))
	testenv.Must(t, imageIs("collector:2")(edited.deployment(replicasAre(2))))
	testenv.Must(t, imageIs("collector:upstream")(invalid.deployment(replicasAre(2))))
	invalid.awaitReason("InvalidSpec", "")
}

func TestARefusedEditIsNotMistakenForTheAdoptedTemplate(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	leaveAsUpstream(f, "", "collector:upstream", "nodes")
	col := awaitObject[v1beta1.OpenTelemetryCollector](f, "otel", nil)
	patch := fmt.Appendf(nil, `{"status":{"observedGeneration":%d}}`, col.Generation)
	testenv.Must(t, env.Client.Status().Patch(t.Context(), col, client.RawPatch(types.MergePatchType, patch), client.FieldOwner("manager")))

	env.Apply(t, f.namespace, f.manifest("nodeSelector: {'no such key': x}"))
	refused := func(col *v1beta1.OpenTelemetryCollector) error {
		ready := meta.FindStatusCondition(col.Status.Conditions, v1beta1.ConditionReady)
		return testenv.Equal("the edit is refused", ready != nil && ready.Reason == "Refused", true)
	}
	awaitObject(f, "otel", refused)
	testenv.Consistently(t, quiet, func() error { return refused(awaitObject[v1beta1.OpenTelemetryCollector](f, "otel", nil)) })

	f.apply("image: collector:2")
	f.deployment(imageIs("collector:2"))
}

// Upstream lists a port twice when an exporter has the number of the collector's own metrics.
func TestATemplateThatCannotBeAppliedAgainIsReplaced(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	leaveAsUpstream(f, "", "collector:upstream", "nodes")
	f.kubectl("patch", "deployment", "otel-collector", "--field-manager=manager", "--type=json", "-p",
		`[{"op":"add","path":"/spec/template/spec/containers/0/ports","value":[{"name":"metrics","containerPort":8888},{"name":"prometheus","containerPort":8888}]}]`)
	f.apply("{image: 'collector:1', nodeSelector: {a: b}}")
	f.deployment(imageIs("collector:1"))
	f.run("Serving")

	f.apply("image: collector:2")
	testenv.Must(t, testenv.Equal("the size of the node selector", len(f.deployment(imageIs("collector:2")).Spec.Template.Spec.NodeSelector), 0))
}
