- name: the keys of deployment tools and our own stay on the resource
  collector:
    metadata:
      labels: {team: shop, helm.sh/chart: otel-1.0, kustomize.toolkit.fluxcd.io/name: apps, helm.toolkit.fluxcd.io/name: otel, argocd.argoproj.io/instance: otel}
      annotations: {ticket: "1", argocd.argoproj.io/tracking-id: x, meta.helm.sh/release-name: otel, otelkeeper.dev/rollback: never}
  want:
    Service/otel-collector: &clean
      metadata:
        labels: {team: shop, helm.sh/chart: null, kustomize.toolkit.fluxcd.io/name: null, helm.toolkit.fluxcd.io/name: null, argocd.argoproj.io/instance: null}
        annotations: {ticket: "1", argocd.argoproj.io/tracking-id: null, meta.helm.sh/release-name: null, otelkeeper.dev/rollback: null}
    Deployment/otel-collector: *clean
    pod: *clean

- name: filters apply to every object
  settings: {labelsFilter: ['internal\.'], annotationsFilter: [^secret]}
  cluster: {serviceMonitors: true}
  collector:
    metadata:
      labels: {team: shop, x.internal.example/cost: "1"}
      annotations: {not-secret: a, secret-note: b, kubectl.kubernetes.io/last-applied-configuration: "{}"}
    spec: {podAnnotations: {secret-pod: c}, observability: {metrics: {enableMetrics: true}}}
  want:
    pod: &filtered
      metadata:
        labels: &labels {team: shop, x.internal.example/cost: null}
        annotations: {not-secret: a, secret-note: null, secret-pod: null, kubectl.kubernetes.io/last-applied-configuration: null}
    Service/otel-collector-monitoring: *filtered
    ServiceAccount/otel-collector: *filtered
    ServiceMonitor/otel-monitoring-collector: {metadata: {labels: *labels}}

- name: only copied annotations count as inherited
  collector:
    metadata: {annotations: {b: "1", a: "1", both: resource, opentelemetry-operator-config/sha256: forged}}
    spec: {podAnnotations: {both: pod}}
  want:
    inherited: [a, b]
    pod: {metadata: {annotations: {both: pod, opentelemetry-operator-config/sha256: ~55052941}}}

- name: the scrape annotation names the real port
  collector:
    spec: {config: {service: {telemetry: {metrics: {readers: [{pull: {exporter: {prometheus: {host: 0.0.0.0, port: 9464}}}}]}}}}}
  want: {pod: {metadata: {annotations: {prometheus.io/port: "9464"}}}}

- name: extra labels cannot hide a monitor from the operator
  cluster: {serviceMonitors: true}
  collector:
    spec: {observability: {metrics: {enableMetrics: true, extraLabels: {app.kubernetes.io/managed-by: Helm, app.kubernetes.io/name: mine}}}}
  want:
    ServiceMonitor/otel-monitoring-collector: {metadata: {labels: {app.kubernetes.io/managed-by: opentelemetry-operator, app.kubernetes.io/name: mine}}}
