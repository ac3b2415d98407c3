# A collector and its children as the OpenTelemetry Operator leaves them. OWNER_UID is the collector's UID.
apiVersion: opentelemetry.io/v1beta1
kind: OpenTelemetryCollector
metadata: {namespace: stored-rollouts, name: adopted}
spec:
  image: otel/opentelemetry-collector-k8s:0.150.0
  config:
    receivers: {k8s_events: {}}
    exporters: {debug: {}}
    service: {pipelines: {logs: {receivers: [k8s_events], exporters: [debug]}}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  namespace: stored-rollouts
  name: adopted-collector
  labels: &labels
    app.kubernetes.io/managed-by: opentelemetry-operator
    app.kubernetes.io/instance: stored-rollouts.adopted
    app.kubernetes.io/part-of: opentelemetry
    app.kubernetes.io/component: opentelemetry-collector
  ownerReferences:
    - {apiVersion: opentelemetry.io/v1beta1, kind: OpenTelemetryCollector, name: adopted, uid: OWNER_UID, controller: true}
spec:
  selector: {matchLabels: *labels}
  template:
    metadata: {labels: *labels}
    spec: {containers: [{name: otc-container, image: "otel/opentelemetry-collector-k8s:0.150.0"}]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: adopted-stored-rollouts-cluster-role
  labels:
    app.kubernetes.io/managed-by: opentelemetry-operator
    app.kubernetes.io/instance: stored-rollouts.adopted
    app.kubernetes.io/component: opentelemetry-collector
rules: [{apiGroups: [""], resources: [nodes], verbs: [list]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: adopted-stored-rollouts-collector
  labels:
    app.kubernetes.io/managed-by: opentelemetry-operator
    app.kubernetes.io/instance: stored-rollouts.adopted
    app.kubernetes.io/component: opentelemetry-collector
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: adopted-stored-rollouts-cluster-role}
subjects: [{kind: ServiceAccount, namespace: stored-rollouts, name: adopted-collector}]
