# Collectors of each mode, with each kind of child that needs no further CRD. The gateway's config
# has the values whose rendering is easy to change by accident.
apiVersion: opentelemetry.io/v1beta1
kind: OpenTelemetryCollector
metadata:
  namespace: stored-collectors
  name: gateway
  labels: {team: telemetry}
  annotations: {example.com/contact: telemetry@example.com}
spec:
  replicas: 2
  autoscaler: {maxReplicas: 5, targetCPUUtilization: 80}
  resources: {requests: {cpu: 50m, memory: 128Mi}, limits: {memory: 512Mi}}
  env: [{name: TOKEN, valueFrom: {secretKeyRef: {name: backend, key: token}}}]
  podAnnotations: {example.com/scrape: "true"}
  networkPolicy: {enabled: true}
  ingress: {type: ingress, hostname: otel.example.com}
  config:
    receivers: {otlp: {protocols: {grpc: {}, http: {}}}}
    processors:
      memory_limiter: {check_interval: 1s, limit_percentage: 80}
      k8sattributes: {}
      probabilistic_sampler: {sampling_percentage: 12.5, hash_seed: 4000000000}
      attributes:
        actions:
          - {action: insert, key: word, value: "yes"}
          - {action: insert, key: digits, value: "0123"}
          - {action: insert, key: empty, value: ""}
          - {action: insert, key: lines, value: "first\nsecond\n"}
          - {action: insert, key: marks, value: "größe: <a & b> #1 'x'"}
          - {action: insert, key: long, value: "a value of more than eighty columns, which some YAML libraries would fold over two lines"}
    exporters:
      otlphttp: {endpoint: "https://backend.example.com", headers: {Authorization: "Bearer ${env:TOKEN}"}}
    extensions: {health_check: {}}
    service:
      extensions: [health_check]
      pipelines:
        traces:
          receivers: [otlp]
          processors: [memory_limiter, k8sattributes, probabilistic_sampler, attributes]
          exporters: [otlphttp]
---
apiVersion: opentelemetry.io/v1beta1
kind: OpenTelemetryCollector
metadata: {namespace: stored-collectors, name: agent}
spec:
  mode: daemonset
  tolerations: [{operator: Exists}]
  config:
    receivers: {otlp: {protocols: {grpc: {}}}}
    exporters: {debug: {}}
    service: {pipelines: {traces: {receivers: [otlp], exporters: [debug]}}}
---
apiVersion: opentelemetry.io/v1beta1
kind: OpenTelemetryCollector
metadata: {namespace: stored-collectors, name: scraper}
spec:
  mode: statefulset
  targetAllocator: {enabled: true, mtls: {enabled: true}}
  config:
    receivers:
      prometheus:
        config:
          scrape_configs:
            - job_name: pods
              kubernetes_sd_configs: [{role: pod}]
              relabel_configs: [{source_labels: [__meta_kubernetes_pod_name], target_label: pod, replacement: $$1}]
    exporters: {debug: {}}
    service: {pipelines: {metrics: {receivers: [prometheus], exporters: [debug]}}}
---
apiVersion: opentelemetry.io/v1alpha1
kind: OpenTelemetryCollector
metadata: {namespace: stored-collectors, name: migrated}
spec:
  minReplicas: 1
  maxReplicas: 3
  args: {metrics-level: detailed}
  config: |
    receivers:
      otlp:
        protocols:
          grpc:
    processors:
      memory_limiter: {check_interval: 1s, limit_mib: 400, ballast_size_mib: 100}
    exporters:
      logging: {loglevel: debug}
      otlp: {endpoint: "backend:4317", insecure: true}
    extensions:
      memory_ballast: {size_mib: 100}
    service:
      extensions: [memory_ballast]
      telemetry: {metrics: {address: "0.0.0.0:8888"}}
      pipelines:
        traces: {receivers: [otlp], processors: [memory_limiter], exporters: [logging, otlp]}
---
apiVersion: opentelemetry.io/v1alpha1
kind: OpAMPBridge
metadata: {namespace: stored-collectors, name: fleet}
spec:
  endpoint: wss://opamp.example/v1/opamp
  headers: {Authorization: "Bearer ${TOKEN}"}
  env: [{name: TOKEN, valueFrom: {secretKeyRef: {name: opamp, key: token}}}]
  capabilities: {AcceptsRemoteConfig: true, ReportsEffectiveConfig: true, ReportsHealth: true, ReportsRemoteConfig: true}
  componentsAllowed: {receivers: [otlp], exporters: [debug]}
---
# The recorder edits the next four, and stops each at another point of its rollout.
apiVersion: opentelemetry.io/v1beta1
kind: OpenTelemetryCollector
metadata: {namespace: stored-rollouts, name: half-way}
spec:
  image: collector:1
  config:
    receivers: {otlp: {protocols: {grpc: {}}}}
    exporters: {debug: {}}
    service: {pipelines: {traces: {receivers: [otlp], exporters: [debug]}}}
---
# A change to its link to the allocator overwrites its config under the same name.
apiVersion: opentelemetry.io/v1beta1
kind: OpenTelemetryCollector
metadata: {namespace: stored-rollouts, name: half-way-set}
spec:
  mode: statefulset
  image: collector:1
  replicas: 2
  targetAllocator: {enabled: true, collectorTargetReloadInterval: 11s}
  volumeMounts: [{name: queue, mountPath: /queue}]
  volumeClaimTemplates: [{metadata: {name: queue}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Mi}}}}]
  config:
    receivers: {prometheus: {config: {scrape_configs: [{job_name: none}]}}}
    exporters: {debug: {}}
    service: {pipelines: {metrics: {receivers: [prometheus], exporters: [debug]}}}
---
apiVersion: opentelemetry.io/v1beta1
kind: OpenTelemetryCollector
metadata: {namespace: stored-rollouts, name: rolled-back}
spec:
  image: collector:1
  config:
    receivers: {otlp: {protocols: {grpc: {}}}}
    exporters: {debug: {}}
    service: {pipelines: {traces: {receivers: [otlp], exporters: [debug]}}}
---
apiVersion: opentelemetry.io/v1beta1
kind: OpenTelemetryCollector
metadata: {namespace: stored-rollouts, name: scaled}
spec:
  config:
    receivers: {otlp: {protocols: {grpc: {}}}}
    exporters: {debug: {}}
    service: {pipelines: {traces: {receivers: [otlp], exporters: [debug]}}}
---
# What the pods in pods.yaml and workloads.yaml ask for.
apiVersion: opentelemetry.io/v1beta1
kind: OpenTelemetryCollector
metadata: {namespace: stored-pods, name: local}
spec:
  mode: sidecar
  resources: {limits: {memory: 128Mi}}
  config:
    receivers: {otlp: {protocols: {http: {endpoint: "localhost:4318"}}}}
    exporters: {otlp: {endpoint: "${env:BACKEND}"}}
    service: {pipelines: {traces: {receivers: [otlp], exporters: [otlp]}}}
---
apiVersion: opentelemetry.io/v1alpha1
kind: Instrumentation
metadata: {namespace: stored-pods, name: full}
spec:
  exporter: {endpoint: "http://gateway-collector.stored-collectors:4318"}
  propagators: [tracecontext, baggage]
  sampler: {type: parentbased_traceidratio, argument: "0.25"}
  resource: {resourceAttributes: {team: shop}, addK8sUIDAttributes: true}
  env:
    - {name: OTEL_LOGS_EXPORTER, value: none}
    - {name: MEMORY, valueFrom: {resourceFieldRef: {resource: limits.memory}}}
  java:
    env: [{name: OTEL_JAVAAGENT_DEBUG, value: "false"}]
    extensions: [{image: "example.com/extension:1", dir: /extensions}]
    resources: {limits: {memory: 64Mi}}
  apacheHttpd: {attrs: [{name: ApacheModuleOtelMaxQueueSize, value: "4096"}]}
---
{apiVersion: opentelemetry.io/v1alpha1, kind: Instrumentation, metadata: {namespace: stored-pods, name: empty}, spec: {}}
---
apiVersion: otelkeeper.dev/v1alpha1
kind: InjectionPolicy
metadata: {name: stored-pods}
spec:
  podSelector: {matchLabels: {runtime: jvm}}
  languages: [{name: java}]
  instrumentation: stored-pods/full
---
apiVersion: opentelemetry.io/v1alpha1
kind: Instrumentation
metadata: {namespace: stored-baseline, name: privileged}
spec: {initContainerSecurityContext: {privileged: true}}
---
apiVersion: opentelemetry.io/v1alpha1
kind: Instrumentation
metadata: {namespace: stored-restarts, name: done}
spec: {java: {image: "example.com/done:1"}}
---
apiVersion: opentelemetry.io/v1alpha1
kind: Instrumentation
metadata: {namespace: stored-restarts, name: finishing}
spec: {java: {image: "example.com/finishing:1"}}
---
apiVersion: opentelemetry.io/v1alpha1
kind: Instrumentation
metadata: {namespace: stored-restarts, name: breaking}
spec: {java: {image: "example.com/breaking:1"}}
---
apiVersion: opentelemetry.io/v1alpha1
kind: Instrumentation
metadata: {namespace: stored-restarts, name: suspended}
spec: {java: {image: "example.com/suspended:1"}}
