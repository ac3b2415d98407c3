# Applications. The recorder edits the Instrumentations of those in stored-restarts.
apiVersion: apps/v1
kind: Deployment
metadata: {namespace: stored-pods, name: cart, annotations: {otelkeeper.dev/restart: auto}}
spec:
  selector: {matchLabels: {app: cart}}
  template:
    metadata: {labels: {app: cart}, annotations: {instrumentation.opentelemetry.io/inject-java: full, sidecar.opentelemetry.io/inject: local}}
    spec: {containers: [{name: app, image: "app:1"}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {namespace: stored-pods, name: conflict, annotations: {otelkeeper.dev/restart: auto}}
spec:
  selector: {matchLabels: {app: conflict}}
  template:
    metadata: {labels: {app: conflict}, annotations: {instrumentation.opentelemetry.io/inject-java: full, sidecar.opentelemetry.io/inject: local}}
    spec: {containers: [{name: app, image: "app:1", ports: [{containerPort: 8888}]}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {namespace: stored-baseline, name: ruled-out, annotations: {otelkeeper.dev/restart: auto}}
spec:
  selector: {matchLabels: {app: ruled-out}}
  template:
    metadata: {labels: {app: ruled-out}, annotations: {instrumentation.opentelemetry.io/inject-java: privileged}}
    spec: {containers: [{name: app, image: "app:1"}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {namespace: stored-restarts, name: done, annotations: {otelkeeper.dev/restart: auto}}
spec:
  selector: {matchLabels: {app: done}}
  template:
    metadata: {labels: {app: done}, annotations: {instrumentation.opentelemetry.io/inject-java: done}}
    spec: {containers: [{name: app, image: "app:1"}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {namespace: stored-restarts, name: finishing, annotations: {otelkeeper.dev/restart: auto}}
spec:
  selector: {matchLabels: {app: finishing}}
  template:
    metadata: {labels: {app: finishing}, annotations: {instrumentation.opentelemetry.io/inject-java: finishing}}
    spec: {containers: [{name: app, image: "app:1"}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {namespace: stored-restarts, name: suspended, annotations: {otelkeeper.dev/restart: auto}}
spec:
  selector: {matchLabels: {app: suspended}}
  template:
    metadata: {labels: {app: suspended}, annotations: {instrumentation.opentelemetry.io/inject-java: suspended}}
    spec: {containers: [{name: app, image: "app:1"}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {namespace: stored-restarts, name: halted}
spec:
  selector: {matchLabels: {app: halted}}
  template:
    metadata: {labels: {app: halted}, annotations: {instrumentation.opentelemetry.io/inject-java: suspended}}
    spec: {containers: [{name: app, image: "app:1"}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {namespace: stored-restarts, name: breaking, annotations: {otelkeeper.dev/restart: auto}}
spec:
  selector: {matchLabels: {app: breaking}}
  template:
    metadata: {labels: {app: breaking}, annotations: {instrumentation.opentelemetry.io/inject-java: breaking}}
    spec:
      # The hash in last-restart covers the whole template, so this one has many kinds of field.
      securityContext: {runAsUser: 1000}
      tolerations: [{operator: Exists}]
      volumes: [{name: scratch, emptyDir: {}}, {name: settings, configMap: {name: settings}}]
      containers:
        - name: app
          image: app:1
          ports: [{name: http, containerPort: 8080}]
          env: [{name: MEMORY, valueFrom: {resourceFieldRef: {resource: limits.memory}}}]
          resources: {limits: {memory: 1Gi}}
          readinessProbe: {httpGet: {port: http}}
          volumeMounts: [{name: scratch, mountPath: /tmp}]
        - {name: proxy, image: "proxy:1"}
