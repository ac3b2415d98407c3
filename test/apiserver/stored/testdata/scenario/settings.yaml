# The operator's flags. They name every default image, so that a later build with other defaults
# has no reason to replace a pod.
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
