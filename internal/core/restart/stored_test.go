package restart

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
)

// Running workloads carry the values in this file. If a record no longer parses, its restart is
// forgotten. If a hash changes, a restart that is under way passes for the user's and is not undone.

func TestStoredRecordIsReadAndWrittenUnchanged(t *testing.T) {
	at := time.Date(2026, 3, 1, 11, 0, 0, 0, time.UTC)
	for stored, record := range map[string]Record{
		`{"phase":"Restarting","at":"2026-03-01T11:00:00Z","cause":"Unwanted"}`: {Phase: PhaseRestarting, At: at, Cause: "Unwanted"},
		`{"phase":"Stalled","at":"2026-03-01T11:00:00Z","cause":"Missed"}`:      {Phase: PhaseStalled, At: at, Cause: "Missed"},
		`{"phase":"Done","at":"2026-03-01T11:00:00Z","cause":"Skipped"}`:        {Phase: PhaseDone, At: at, Cause: "Skipped"},
		`{"phase":"Ineffective","at":"2026-03-01T11:00:00Z","cause":"Stale"}`:   {Phase: PhaseIneffective, At: at, Cause: "Stale"},

		`{"phase":"Suspended","at":"2026-03-01T11:00:00Z","ended":"2026-03-01T11:01:00Z","cause":"Stale","change":"c0ffee",` +
			`"inputs":["example.com/java:2"],"halts":true,"healthy":true,"template":"0123456789abcdef","streak":2,` +
			`"failure":"container app of pod web-1 keeps crashing"}`: {
			Phase: PhaseSuspended, At: at, Ended: at.Add(time.Minute), Cause: "Stale", Change: "c0ffee",
			HaltKeys: []string{"example.com/java:2"}, Halts: true, Healthy: true, Template: "0123456789abcdef", Streak: 2,
			Failure: "container app of pod web-1 keeps crashing",
		},
	} {
		if diff := cmp.Diff(record, ParseRecord(stored, noon)); diff != "" {
			t.Errorf("reading %s: %s", stored, diff)
		}
		if written, err := json.Marshal(record); err != nil || string(written) != stored {
			t.Errorf("wrote %s, %v; want %s", written, err, stored)
		}
	}
}

func TestStoredTemplateHashIsUnchanged(t *testing.T) {
	const full = `
      metadata:
        labels: {app: web}
        annotations:
          instrumentation.opentelemetry.io/inject-java: "true"
          kubectl.kubernetes.io/restartedAt: "2026-03-01T10:00:00Z"
          otelkeeper.dev/restarted-at: "2026-03-01T11:00:00Z"
          otelkeeper.dev/injection-suspended: c0ffee
      spec:
        securityContext: {}
        initContainers: [{name: migrate, image: "app:7"}]
        containers:
        - name: app
          image: app:7
          ports: [{containerPort: 8080, protocol: TCP}]
          env: [{name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]
          resources: {limits: {memory: 128Mi}}
          readinessProbe: {httpGet: {port: 8080}}
        volumes: [{name: tmp, emptyDir: {}}]`
	for template, hash := range map[string]string{"{}": "103650a8e8747dd1", full: "0bcba3df8d0cafe0"} {
		w, err := NewWorkload(decode[appsv1.Deployment](t, "spec:\n  template: "+template))
		if err != nil || w.Template != hash {
			t.Errorf("got %s, %v; want %s", w.Template, err, hash)
		}
	}
}
