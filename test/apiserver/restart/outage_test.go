package restart_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/otelkeeper/otelkeeper/test/testenv"
)

func TestMissedPodsAreRestartedAtAPaceThatOutlivesTheLeader(t *testing.T) {
	t.Parallel()
	// The narrowest install: rights in one namespace, and a webhook for some of its pods.
	e := ownEnv(t, "watchNamespaces={shop}", "admissionWebhooks.objectSelector.matchLabels.slow=x")
	s := space{t: t, env: e, ns: "shop"}
	s.kubectl("create", "namespace", s.ns)
	s.agent("1")
	for _, name := range []string{"a", "b", "c"} {
		slow := restartable(name)
		slow.podLabels = "slow: x"
		s.apply(slow)
		s.expectPods(name, "plain")
	}
	// More pods than are read one by one, each as the OpenTelemetry Operator leaves it.
	inherited := restartable("inherited")
	inherited.spec = "replicas: 12"
	inherited.podSpec = fmt.Sprintf(`initContainers: [{name: opentelemetry-auto-instrumentation-java, image: "example.com/%s:1"}]`, s.ns)
	s.apply(inherited)

	leader := e.RunOperator(t, "--restart-concurrency=2", "WATCH_NAMESPACE=shop")
	paced := []string{
		"14 current, 3 missed", "Deployment/a Missed Restarting", "Deployment/b Missed Restarting", "Deployment/c Missed Queued",
	}
	s.expectStatus(paced...)
	next := e.RunOperator(t, "--restart-concurrency=2", "WATCH_NAMESPACE=shop")
	leader.Stop(t)
	testenv.Eventually(t, func() error {
		if next.Metric(t, "otelkeeper_affected_workloads", `restart="Restarting"`) != 2 {
			return errors.New("the new leader has not taken over the restarts")
		}
		return nil
	})
	// Longer than a change must stand before it restarts anything.
	testenv.Consistently(t, 12*time.Second, func() error {
		if got := describe(s.status()); got != strings.Join(paced, "\n") {
			return fmt.Errorf("with no turn free the status became\n%s", got)
		}
		return nil
	})
	testenv.Eventually(t, func() error {
		// A pod that is going away meanwhile makes kubectl fail, which the next round makes up for.
		e.Run(t, "", "kubectl", "--namespace", s.ns, "label", "pods", "--selector=slow", "slow-")
		if got := describe(s.status()); got != "15 current" {
			return fmt.Errorf("got status\n%s", got)
		}
		return nil
	})
	for _, name := range []string{"a", "b", "c"} {
		s.expectTemplates(name, 2)
	}
	s.expectUntouched("inherited")
	if status := s.status(); status.Upstream != 12 {
		t.Errorf("%d pods count as upstream's", status.Upstream)
	}
	s.kubectl("patch", "instrumentation", "agent", "--type=merge", "--patch", `{"spec": {"propagators": ["b3"]}}`)
	testenv.Eventually(t, func() error {
		if status := s.status(); status.Stale != 15 {
			return fmt.Errorf("an edit left the status at\n%s", describe(status))
		}
		return nil
	})
	if logged := append(leader.Errors(), next.Errors()...); len(logged) > 0 {
		t.Errorf("errors were logged: %q", logged)
	}
}

func TestUnreachableWebhookIsReportedAndHoldsRestarts(t *testing.T) {
	t.Parallel()
	e := ownEnv(t)
	s, system := newSpace(t, e), space{t: t, env: e, ns: testenv.OperatorNamespace}
	op := e.RunOperator(t)
	selectPods := func(selector string) {
		s.kubectl("patch", "mutatingwebhookconfiguration", "otelkeeper", "--type=json", "--patch",
			`[{"op": "replace", "path": "/webhooks/0/objectSelector", "value": `+selector+`}]`)
	}
	selectPods(`{"matchLabels": {"no": "pod"}}`)
	s.agent("1")
	testenv.Eventually(t, func() error {
		pod := s.kubectl("run", "probe", "--image=app:1", "--annotations="+injectJava+"=true", "--dry-run=server", "--output=yaml")
		if strings.Contains(pod, "initContainers") {
			return errors.New("the webhook is still called")
		}
		return nil
	})
	s.apply(restartable("web"))
	s.expectPods("web", "plain")
	s.kubectl("label", "namespace", s.ns, "look=now")

	system.expectEvent("otelkeeper-webhook", "WebhookUnreachable", "selectors include namespace")
	s.expectStatus("1 missed", "Deployment/web Missed WebhookFailing")
	testenv.Eventually(t, func() error {
		if problem := s.status().WebhookProblem; !strings.Contains(problem, "caBundle") {
			return fmt.Errorf("the status says %q", problem)
		}
		return nil
	})
	if !strings.Contains(op.Metrics(t), "\notelkeeper_webhook_reachable 0\n") {
		t.Error("the metrics do not show the failure")
	}
	s.expectUntouched("web")

	selectPods(`{}`)
	s.expectStatus("1 current")
	system.expectEvent("otelkeeper-webhook", "WebhookReachable", "again")
	if op.Metric(t, "otelkeeper_webhook_reachable") != 1 || s.status().WebhookProblem != "" {
		t.Error("the failure is still reported")
	}
}
