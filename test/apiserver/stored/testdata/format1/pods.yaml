# Pods as they are sent to the API server. A recording keeps a copy, which later builds admit again.
apiVersion: v1
kind: Pod
metadata:
  namespace: stored-pods
  name: java
  annotations:
    instrumentation.opentelemetry.io/inject-java: full
spec: {containers: [{name: app, image: "app:1"}]}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: stored-pods
  name: nodejs
  annotations:
    instrumentation.opentelemetry.io/inject-nodejs: full
spec: {containers: [{name: app, image: "app:1"}]}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: stored-pods
  name: python
  annotations:
    instrumentation.opentelemetry.io/inject-python: full
spec: {containers: [{name: app, image: "app:1"}]}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: stored-pods
  name: dotnet
  annotations:
    instrumentation.opentelemetry.io/inject-dotnet: full
spec: {containers: [{name: app, image: "app:1"}]}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: stored-pods
  name: apache-httpd
  annotations:
    instrumentation.opentelemetry.io/inject-apache-httpd: full
spec: {containers: [{name: app, image: "app:1"}]}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: stored-pods
  name: nginx
  annotations:
    instrumentation.opentelemetry.io/inject-nginx: full
spec: {containers: [{name: app, image: "app:1"}]}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: stored-pods
  name: sdk
  annotations:
    instrumentation.opentelemetry.io/inject-sdk: full
spec: {containers: [{name: app, image: "app:1"}]}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: stored-pods
  name: go
  annotations:
    instrumentation.opentelemetry.io/inject-go: full
    instrumentation.opentelemetry.io/otel-go-auto-target-exe: /app
spec: {containers: [{name: app, image: "app:1"}]}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: stored-pods
  name: defaults
  annotations:
    instrumentation.opentelemetry.io/inject-java: empty
spec: {containers: [{name: app, image: "app:1"}]}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: stored-pods
  name: musl
  annotations:
    instrumentation.opentelemetry.io/inject-python: full
    instrumentation.opentelemetry.io/otel-python-platform: musl
spec: {containers: [{name: app, image: "app:1"}]}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: stored-pods
  name: sidecar
  annotations:
    sidecar.opentelemetry.io/inject: local
spec: {containers: [{name: app, image: "app:1"}]}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: stored-pods
  name: by-policy
  labels: {runtime: jvm}
spec: {containers: [{name: app, image: "app:1"}]}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: stored-pods
  name: of-a-job
  annotations:
    instrumentation.opentelemetry.io/inject-nodejs: full
  ownerReferences: [{apiVersion: batch/v1, kind: Job, name: nightly, uid: job-uid, controller: true}]
spec: {containers: [{name: app, image: "app:1"}]}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: stored-pods
  name: two-languages
  annotations:
    instrumentation.opentelemetry.io/inject-java: full
    instrumentation.opentelemetry.io/java-container-names: app
    instrumentation.opentelemetry.io/inject-nodejs: empty
    instrumentation.opentelemetry.io/nodejs-container-names: web
spec:
  containers:
    - {name: app, image: "app:1", env: [{name: JAVA_TOOL_OPTIONS, value: -Xmx64m}]}
    - {name: web, image: "web:1", env: [{name: NODE_OPTIONS, valueFrom: {configMapKeyRef: {name: web, key: options}}}]}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: stored-pods
  name: restricted
  annotations:
    instrumentation.opentelemetry.io/inject-java: full
    sidecar.opentelemetry.io/inject: local
spec:
  securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
  containers: [{name: app, image: "app:1", securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}]
---
apiVersion: v1
kind: Pod
metadata:
  namespace: stored-pods
  name: port-conflict
  annotations:
    instrumentation.opentelemetry.io/inject-java: full
    sidecar.opentelemetry.io/inject: local
spec: {containers: [{name: app, image: "app:1", ports: [{containerPort: 8888}]}]}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: stored-pods
  name: two-problems
  annotations:
    instrumentation.opentelemetry.io/inject-java: mistyped
    sidecar.opentelemetry.io/inject: mistyped
spec: {containers: [{name: app, image: "app:1"}]}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: stored-pods
  name: no-such-container
  annotations:
    instrumentation.opentelemetry.io/inject-java: full
    instrumentation.opentelemetry.io/container-names: mistyped
spec: {containers: [{name: app, image: "app:1"}]}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: stored-baseline
  name: pod-security
  annotations:
    instrumentation.opentelemetry.io/inject-java: privileged
spec: {containers: [{name: app, image: "app:1"}]}
