# Written by TestRecord from what a release stored. Do not edit.
collectorVersion: 0.158.0
commit: 288bc2094f56f821cc970f9ee061f6b7ea0eca62
flags:
- --auto-rbac-namespaces=stored-collectors,stored-rollouts
- --restart-concurrency=10
- --enable-go-instrumentation
- --enable-nginx-instrumentation
- --operator-image=otelkeeper.dev/otelkeeper:0.1.0
- --collector-image=ghcr.io/open-telemetry/opentelemetry-collector-releases/opentelemetry-collector:0.158.0
- --auto-instrumentation-java-image=ghcr.io/open-telemetry/opentelemetry-operator/autoinstrumentation-java:2.30.0
- --auto-instrumentation-nodejs-image=ghcr.io/open-telemetry/opentelemetry-operator/autoinstrumentation-nodejs:0.78.0
- --auto-instrumentation-python-image=ghcr.io/open-telemetry/opentelemetry-operator/autoinstrumentation-python:0.64b0
- --auto-instrumentation-dotnet-image=ghcr.io/open-telemetry/opentelemetry-operator/autoinstrumentation-dotnet:1.16.0
- --auto-instrumentation-go-image=ghcr.io/open-telemetry/opentelemetry-go-instrumentation/autoinstrumentation-go:v0.24.0
- --auto-instrumentation-apache-httpd-image=ghcr.io/open-telemetry/opentelemetry-operator/autoinstrumentation-apache-httpd:1.0.4
- --auto-instrumentation-nginx-image=ghcr.io/open-telemetry/opentelemetry-operator/autoinstrumentation-apache-httpd:1.0.4
leases:
- otelkeeper
secrets:
  otelkeeper-system/otelkeeper-ca:
    keys:
    - tls.crt
    - tls.key
    labels:
      app.kubernetes.io/name: otelkeeper
    type: kubernetes.io/tls
  stored-collectors/scraper-ta-mtls-ca:
    keys:
    - ca.crt
    - tls.crt
    - tls.key
    labels:
      app.kubernetes.io/component: opentelemetry-targetallocator
      app.kubernetes.io/instance: stored-collectors.scraper
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/part-of: opentelemetry
    owners:
    - apiVersion: opentelemetry.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: TargetAllocator
      name: scraper
      uid: 86b3ab33-8b02-4a9a-aee8-6403dff3b39f
    type: kubernetes.io/tls
  stored-collectors/scraper-ta-mtls-client:
    keys:
    - ca.crt
    - tls.crt
    - tls.key
    labels:
      app.kubernetes.io/component: opentelemetry-targetallocator
      app.kubernetes.io/instance: stored-collectors.scraper
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/part-of: opentelemetry
    owners:
    - apiVersion: opentelemetry.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: TargetAllocator
      name: scraper
      uid: 86b3ab33-8b02-4a9a-aee8-6403dff3b39f
    type: kubernetes.io/tls
  stored-collectors/scraper-ta-mtls-server:
    keys:
    - ca.crt
    - tls.crt
    - tls.key
    labels:
      app.kubernetes.io/component: opentelemetry-targetallocator
      app.kubernetes.io/instance: stored-collectors.scraper
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/part-of: opentelemetry
    owners:
    - apiVersion: opentelemetry.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: TargetAllocator
      name: scraper
      uid: 86b3ab33-8b02-4a9a-aee8-6403dff3b39f
    type: kubernetes.io/tls
time: "2026-12-30T05:02:10Z"
