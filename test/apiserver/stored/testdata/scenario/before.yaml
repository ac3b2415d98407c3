# What the cluster holds before the operator is installed.
{apiVersion: v1, kind: Namespace, metadata: {name: stored-collectors}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: stored-rollouts}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: stored-pods}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: stored-restarts}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: stored-baseline, labels: {pod-security.kubernetes.io/enforce: baseline}}}
---
{apiVersion: v1, kind: Node, metadata: {name: stored-collectors}}
---
apiVersion: v1
kind: Pod
metadata: {namespace: stored-pods, name: missed, annotations: {instrumentation.opentelemetry.io/inject-java: full}}
spec: {containers: [{name: app, image: "app:1"}]}
---
apiVersion: v1
kind: Pod
metadata: {namespace: stored-pods, name: injected-by-upstream, annotations: {instrumentation.opentelemetry.io/inject-java: full}}
spec:
  initContainers:
    - name: opentelemetry-auto-instrumentation-java
      image: ghcr.io/open-telemetry/opentelemetry-operator/autoinstrumentation-java:2.30.0
  containers: [{name: app, image: "app:1"}]
