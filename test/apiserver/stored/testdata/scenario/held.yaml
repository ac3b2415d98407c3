# Created under another default image, which only its status remembers.
apiVersion: opentelemetry.io/v1beta1
kind: OpenTelemetryCollector
metadata: {namespace: stored-collectors, name: held}
spec:
  upgradeStrategy: none
  config:
    receivers: {otlp: {protocols: {grpc: {}}}}
    exporters: {debug: {}}
    service: {pipelines: {traces: {receivers: [otlp], exporters: [debug]}}}
