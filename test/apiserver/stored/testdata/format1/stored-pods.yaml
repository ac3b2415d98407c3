# Written by TestRecord from what a release stored. Do not edit.
/registry/configmaps/stored-pods/local-collector-05628e9f:
  apiVersion: v1
  data:
    collector.yaml: |
      receivers:
        otlp:
          protocols:
            http:
              endpoint: localhost:4318
      exporters:
        otlp:
          endpoint: ${env:BACKEND}
      service:
        telemetry:
          metrics:
            readers:
              - pull:
                  exporter:
                    prometheus:
                      host: 0.0.0.0
                      port: 8888
        pipelines:
          traces:
            exporters:
              - otlp
            receivers:
              - otlp
  kind: ConfigMap
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 6eec28d21107795d09e3
    creationTimestamp: "2026-12-30T05:01:26Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-pods.local
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: local-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:collector.yaml: {}
        f:metadata:
          f:annotations:
            f:otelkeeper.dev/applied-hash: {}
          f:labels:
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
            f:app.kubernetes.io/part-of: {}
            f:app.kubernetes.io/version: {}
          f:ownerReferences:
            k:{"uid":"fa8528e0-f609-4258-a3d8-2a800e86728b"}: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:26Z"
    name: local-collector-05628e9f
    namespace: stored-pods
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: local
      uid: fa8528e0-f609-4258-a3d8-2a800e86728b
    uid: 61b06b61-910b-4afc-923a-aa6e235e5a6e
/registry/deployments/stored-pods/cart:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
      otelkeeper.dev/restart: auto
    creationTimestamp: "2026-12-30T05:01:31Z"
    generation: 1
    managedFields:
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:otelkeeper.dev/restart: {}
        f:spec:
          f:selector: {}
          f:template:
            f:metadata:
              f:annotations:
                f:instrumentation.opentelemetry.io/inject-java: {}
                f:sidecar.opentelemetry.io/inject: {}
              f:labels:
                f:app: {}
            f:spec:
              f:containers:
                k:{"name":"app"}:
                  .: {}
                  f:image: {}
                  f:name: {}
      manager: test
      operation: Apply
      time: "2026-12-30T05:01:31Z"
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:deployment.kubernetes.io/revision: {}
        f:status:
          f:availableReplicas: {}
          f:conditions:
            .: {}
            k:{"type":"Available"}:
              .: {}
              f:lastTransitionTime: {}
              f:lastUpdateTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Progressing"}:
              .: {}
              f:lastTransitionTime: {}
              f:lastUpdateTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:observedGeneration: {}
          f:readyReplicas: {}
          f:replicas: {}
          f:updatedReplicas: {}
      manager: kube-controller-manager
      operation: Update
      subresource: status
      time: "2026-12-30T05:01:35Z"
    name: cart
    namespace: stored-pods
    uid: 2ea3c493-fbc2-4b58-a5ac-e3f1b84da83c
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: cart
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 25%
      type: RollingUpdate
    template:
      metadata:
        annotations:
          instrumentation.opentelemetry.io/inject-java: full
          sidecar.opentelemetry.io/inject: local
        labels:
          app: cart
      spec:
        containers:
        - image: app:1
          imagePullPolicy: IfNotPresent
          name: app
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    availableReplicas: 1
    conditions:
    - lastTransitionTime: "2026-12-30T05:01:35Z"
      lastUpdateTime: "2026-12-30T05:01:35Z"
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-30T05:01:31Z"
      lastUpdateTime: "2026-12-30T05:01:35Z"
      message: ReplicaSet "cart-69899dd47d" has successfully progressed.
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
/registry/deployments/stored-pods/conflict:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
      otelkeeper.dev/restart: auto
    creationTimestamp: "2026-12-30T05:01:31Z"
    generation: 1
    managedFields:
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:otelkeeper.dev/restart: {}
        f:spec:
          f:selector: {}
          f:template:
            f:metadata:
              f:annotations:
                f:instrumentation.opentelemetry.io/inject-java: {}
                f:sidecar.opentelemetry.io/inject: {}
              f:labels:
                f:app: {}
            f:spec:
              f:containers:
                k:{"name":"app"}:
                  .: {}
                  f:image: {}
                  f:name: {}
                  f:ports:
                    k:{"containerPort":8888,"protocol":"TCP"}:
                      .: {}
                      f:containerPort: {}
      manager: test
      operation: Apply
      time: "2026-12-30T05:01:31Z"
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:deployment.kubernetes.io/revision: {}
        f:status:
          f:availableReplicas: {}
          f:conditions:
            .: {}
            k:{"type":"Available"}:
              .: {}
              f:lastTransitionTime: {}
              f:lastUpdateTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Progressing"}:
              .: {}
              f:lastTransitionTime: {}
              f:lastUpdateTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:observedGeneration: {}
          f:readyReplicas: {}
          f:replicas: {}
          f:updatedReplicas: {}
      manager: kube-controller-manager
      operation: Update
      subresource: status
      time: "2026-12-30T05:01:35Z"
    name: conflict
    namespace: stored-pods
    uid: c46b8ff1-3d32-4fff-920f-2f5708a6731d
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: conflict
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 25%
      type: RollingUpdate
    template:
      metadata:
        annotations:
          instrumentation.opentelemetry.io/inject-java: full
          sidecar.opentelemetry.io/inject: local
        labels:
          app: conflict
      spec:
        containers:
        - image: app:1
          imagePullPolicy: IfNotPresent
          name: app
          ports:
          - containerPort: 8888
            protocol: TCP
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    availableReplicas: 1
    conditions:
    - lastTransitionTime: "2026-12-30T05:01:35Z"
      lastUpdateTime: "2026-12-30T05:01:35Z"
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-30T05:01:31Z"
      lastUpdateTime: "2026-12-30T05:01:35Z"
      message: ReplicaSet "conflict-85d5cb4b9c" has successfully progressed.
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
/registry/namespaces/stored-pods:
  apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-12-30T05:01:11Z"
    labels:
      kubernetes.io/metadata.name: stored-pods
    name: stored-pods
    uid: 48c961e4-fd01-480c-a157-ec4b9982b6c1
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
/registry/opentelemetry.io/instrumentations/stored-pods/empty:
  apiVersion: opentelemetry.io/v1alpha1
  kind: Instrumentation
  metadata:
    creationTimestamp: "2026-12-30T05:01:23Z"
    generation: 1
    managedFields:
    - apiVersion: opentelemetry.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec: {}
      manager: test
      operation: Apply
      time: "2026-12-30T05:01:23Z"
    - apiVersion: opentelemetry.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions: {}
          f:observedGeneration: {}
          f:warnings: {}
      manager: otelkeeper
      operation: Update
      subresource: status
      time: "2026-12-30T05:01:23Z"
    - apiVersion: opentelemetry.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:pods:
            .: {}
            f:current: {}
            f:missed: {}
            f:skipped: {}
            f:stale: {}
            f:summary: {}
            f:unwanted: {}
      manager: otelkeeper-restart
      operation: Update
      subresource: status
      time: "2026-12-30T05:01:35Z"
    name: empty
    namespace: stored-pods
    uid: c82fa83b-63a8-4604-b736-1a449f1c8128
  spec: {}
  status:
    conditions:
    - lastTransitionTime: "2026-12-30T05:01:23Z"
      message: The spec is valid; it runs in the pods that ask for it
      observedGeneration: 1
      reason: Rendered
      status: "True"
      type: Ready
    observedGeneration: 1
    pods:
      current: 2
      missed: 0
      skipped: 0
      stale: 0
      summary: 2 current
      unwanted: 0
    warnings:
    - 'spec.sampler.type: is not set, so each SDK uses its own default: set it to
      choose which traces are kept'
/registry/opentelemetry.io/instrumentations/stored-pods/full:
  apiVersion: opentelemetry.io/v1alpha1
  kind: Instrumentation
  metadata:
    creationTimestamp: "2026-12-30T05:01:23Z"
    generation: 1
    managedFields:
    - apiVersion: opentelemetry.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:apacheHttpd:
            f:attrs: {}
          f:env: {}
          f:exporter:
            f:endpoint: {}
          f:java:
            f:env: {}
            f:extensions: {}
            f:resources:
              f:limits:
                f:memory: {}
          f:propagators: {}
          f:resource:
            f:addK8sUIDAttributes: {}
            f:resourceAttributes:
              f:team: {}
          f:sampler:
            f:argument: {}
            f:type: {}
      manager: test
      operation: Apply
      time: "2026-12-30T05:01:23Z"
    - apiVersion: opentelemetry.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions: {}
          f:observedGeneration: {}
      manager: otelkeeper
      operation: Update
      subresource: status
      time: "2026-12-30T05:01:23Z"
    - apiVersion: opentelemetry.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:pods:
            .: {}
            f:current: {}
            f:missed: {}
            f:skipped: {}
            f:stale: {}
            f:summary: {}
            f:unwanted: {}
            f:upstream: {}
            f:upstreamRevisions:
              .: {}
              f:java: {}
            f:workloads: {}
      manager: otelkeeper-restart
      operation: Update
      subresource: status
      time: "2026-12-30T05:01:35Z"
    name: full
    namespace: stored-pods
    uid: 8418db24-9ab3-414d-ae6b-24a56ac3f36a
  spec:
    apacheHttpd:
      attrs:
      - name: ApacheModuleOtelMaxQueueSize
        value: "4096"
    env:
    - name: OTEL_LOGS_EXPORTER
      value: none
    - name: MEMORY
      valueFrom:
        resourceFieldRef:
          resource: limits.memory
    exporter:
      endpoint: http://gateway-collector.stored-collectors:4318
    java:
      env:
      - name: OTEL_JAVAAGENT_DEBUG
        value: "false"
      extensions:
      - dir: /extensions
        image: example.com/extension:1
      resources:
        limits:
          memory: 64Mi
    propagators:
    - tracecontext
    - baggage
    resource:
      addK8sUIDAttributes: true
      resourceAttributes:
        team: shop
    sampler:
      argument: "0.25"
      type: parentbased_traceidratio
  status:
    conditions:
    - lastTransitionTime: "2026-12-30T05:01:23Z"
      message: The spec is valid; it runs in the pods that ask for it
      observedGeneration: 1
      reason: Rendered
      status: "True"
      type: Ready
    observedGeneration: 1
    pods:
      current: 15
      missed: 1
      skipped: 3
      stale: 0
      summary: 15 current, 1 missed, 3 skipped
      unwanted: 0
      upstream: 1
      upstreamRevisions:
        java: 74b0cdc739cf9b79
      workloads:
      - kind: Pod
        message: 'The pod has no owner: create it again to update it.'
        name: missed
        namespace: stored-pods
        pods: 1
        restart: UnsupportedOwner
        state: Missed
      - kind: Deployment
        message: 'A new pod would be skipped. PodConflict: sidecar: container app
          already uses port 8888: move it, or change the collector''s config'
        name: conflict
        namespace: stored-pods
        pods: 1
        reason: PodConflict
        restart: WouldNotHelp
        state: Skipped
      - kind: Pod
        message: 'A new pod would be skipped. ContainerNotFound: java: the pod has
          no container "mistyped": correct the list of containers'
        name: no-such-container
        namespace: stored-pods
        pods: 1
        reason: ContainerNotFound
        restart: WouldNotHelp
        state: Skipped
      - kind: Pod
        message: 'A new pod would be skipped. PodConflict: sidecar: container app
          already uses port 8888: move it, or change the collector''s config'
        name: port-conflict
        namespace: stored-pods
        pods: 1
        reason: PodConflict
        restart: WouldNotHelp
        state: Skipped
/registry/opentelemetry.io/opentelemetrycollectors/stored-pods/local:
  apiVersion: opentelemetry.io/v1beta1
  kind: OpenTelemetryCollector
  metadata:
    creationTimestamp: "2026-12-30T05:01:22Z"
    generation: 1
    managedFields:
    - apiVersion: opentelemetry.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:config:
            f:exporters:
              .: {}
              f:otlp:
                .: {}
                f:endpoint: {}
            f:receivers:
              .: {}
              f:otlp:
                .: {}
                f:protocols:
                  .: {}
                  f:http:
                    .: {}
                    f:endpoint: {}
            f:service:
              .: {}
              f:pipelines:
                .: {}
                f:traces:
                  .: {}
                  f:exporters: {}
                  f:receivers: {}
          f:mode: {}
          f:resources:
            f:limits:
              f:memory: {}
      manager: test
      operation: Apply
      time: "2026-12-30T05:01:22Z"
    - apiVersion: opentelemetry.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions: {}
          f:image: {}
          f:observedGeneration: {}
          f:version: {}
      manager: otelkeeper
      operation: Update
      subresource: status
      time: "2026-12-30T05:01:26Z"
    - apiVersion: opentelemetry.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:pods:
            .: {}
            f:current: {}
            f:missed: {}
            f:skipped: {}
            f:stale: {}
            f:summary: {}
            f:unwanted: {}
            f:workloads: {}
      manager: otelkeeper-restart
      operation: Update
      subresource: status
      time: "2026-12-30T05:01:35Z"
    name: local
    namespace: stored-pods
    uid: fa8528e0-f609-4258-a3d8-2a800e86728b
  spec:
    config:
      exporters:
        otlp:
          endpoint: ${env:BACKEND}
      receivers:
        otlp:
          protocols:
            http:
              endpoint: localhost:4318
      service:
        pipelines:
          traces:
            exporters:
            - otlp
            receivers:
            - otlp
    configVersions: 3
    ipFamilyPolicy: SingleStack
    managementState: managed
    mode: sidecar
    replicas: 1
    resources:
      limits:
        memory: 128Mi
  status:
    conditions:
    - lastTransitionTime: "2026-12-30T05:01:26Z"
      message: The spec is valid; it runs in the pods that ask for it
      observedGeneration: 1
      reason: Rendered
      status: "True"
      type: Ready
    image: ghcr.io/open-telemetry/opentelemetry-collector-releases/opentelemetry-collector:0.158.0
    observedGeneration: 1
    pods:
      current: 3
      missed: 0
      skipped: 2
      stale: 0
      summary: 3 current, 2 skipped
      unwanted: 0
      workloads:
      - kind: Deployment
        message: 'A new pod would be skipped. PodConflict: sidecar: container app
          already uses port 8888: move it, or change the collector''s config'
        name: conflict
        namespace: stored-pods
        pods: 1
        reason: PodConflict
        restart: WouldNotHelp
        state: Skipped
      - kind: Pod
        message: 'A new pod would be skipped. PodConflict: sidecar: container app
          already uses port 8888: move it, or change the collector''s config'
        name: port-conflict
        namespace: stored-pods
        pods: 1
        reason: PodConflict
        restart: WouldNotHelp
        state: Skipped
    version: 0.158.0
/registry/otelkeeper.dev/injectionpolicies/stored-pods:
  apiVersion: otelkeeper.dev/v1alpha1
  kind: InjectionPolicy
  metadata:
    creationTimestamp: "2026-12-30T05:01:23Z"
    generation: 1
    managedFields:
    - apiVersion: otelkeeper.dev/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:instrumentation: {}
          f:languages:
            k:{"name":"java"}:
              .: {}
              f:name: {}
          f:podSelector: {}
      manager: test
      operation: Apply
      time: "2026-12-30T05:01:23Z"
    - apiVersion: otelkeeper.dev/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions: {}
          f:observedGeneration: {}
      manager: otelkeeper
      operation: Update
      subresource: status
      time: "2026-12-30T05:01:23Z"
    - apiVersion: otelkeeper.dev/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:pods:
            .: {}
            f:current: {}
            f:matched: {}
            f:missed: {}
            f:skipped: {}
            f:stale: {}
            f:summary: {}
            f:unwanted: {}
      manager: otelkeeper-restart
      operation: Update
      subresource: status
      time: "2026-12-30T05:01:35Z"
    name: stored-pods
    uid: 8fa20c70-41ba-4727-b41a-2f911d6b4092
  spec:
    instrumentation: stored-pods/full
    languages:
    - name: java
    podSelector:
      matchLabels:
        runtime: jvm
  status:
    conditions:
    - lastTransitionTime: "2026-12-30T05:01:23Z"
      message: The spec is valid; it runs in the pods that ask for it
      observedGeneration: 1
      reason: Rendered
      status: "True"
      type: Ready
    observedGeneration: 1
    pods:
      current: 1
      matched: 1
      missed: 0
      skipped: 0
      stale: 0
      summary: 1 matched, 1 current
      unwanted: 0
/registry/pods/stored-pods/apache-httpd:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      instrumentation.opentelemetry.io/inject-apache-httpd: full
      otelkeeper.dev/injection-hash: 5844b2a97ea44f6e
    creationTimestamp: "2026-12-30T05:01:32Z"
    generation: 1
    labels:
      otelkeeper.dev/injection: injected
    name: apache-httpd
    namespace: stored-pods
    uid: 1d0bd863-2a9f-4b7b-8d8a-a6ed6b958402
  spec:
    containers:
    - env:
      - name: OTEL_NODE_IP
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: status.hostIP
      - name: OTEL_POD_IP
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: status.podIP
      - name: OTEL_LOGS_EXPORTER
        value: none
      - name: MEMORY
        valueFrom:
          resourceFieldRef:
            divisor: "0"
            resource: limits.memory
      - name: OTEL_SERVICE_NAME
        value: apache-httpd
      - name: OTEL_EXPORTER_OTLP_ENDPOINT
        value: http://gateway-collector.stored-collectors:4318
      - name: OTEL_RESOURCE_ATTRIBUTES_POD_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.name
      - name: OTEL_RESOURCE_ATTRIBUTES_POD_UID
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.uid
      - name: OTEL_RESOURCE_ATTRIBUTES_NODE_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: spec.nodeName
      - name: OTEL_PROPAGATORS
        value: tracecontext,baggage
      - name: OTEL_TRACES_SAMPLER
        value: parentbased_traceidratio
      - name: OTEL_TRACES_SAMPLER_ARG
        value: "0.25"
      - name: OTEL_RESOURCE_ATTRIBUTES
        value: k8s.container.name=app,k8s.namespace.name=stored-pods,k8s.node.name=$(OTEL_RESOURCE_ATTRIBUTES_NODE_NAME),k8s.pod.name=$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME),k8s.pod.uid=$(OTEL_RESOURCE_ATTRIBUTES_POD_UID),service.instance.id=stored-pods.$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME).app,service.namespace=stored-pods,service.version=1,team=shop
      image: app:1
      imagePullPolicy: IfNotPresent
      name: app
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /opt/opentelemetry-webserver/agent
        name: otel-apache-agent
      - mountPath: /usr/local/apache2/conf
        name: otel-apache-conf-dir
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    initContainers:
    - command:
      - cp
      - -r
      - /usr/local/apache2/conf/.
      - /opt/opentelemetry-webserver/source-conf
      image: app:1
      imagePullPolicy: IfNotPresent
      name: otel-agent-source-container-clone
      resources:
        limits:
          cpu: 500m
          memory: 256Mi
        requests:
          cpu: 1m
          memory: 128Mi
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /opt/opentelemetry-webserver/source-conf
        name: otel-apache-conf-dir
    - args:
      - |
        set -eu
        agent=/opt/opentelemetry-webserver/agent
        conf=/opt/opentelemetry-webserver/source-conf
        newline='
        '
        umask 0
        cp -Rf /opt/opentelemetry/. "$$agent"
        logging=$$agent/conf/opentelemetry_sdk_log4cxx.xml
        sed "s|__agent_log_dir__|$$agent/logs|g" "$$logging.template" >"$$logging.new"
        mv -f "$$logging.new" "$$logging"

        directives() {
          text=$$(printf '%s' "$$1" | sed "s|^\([A-Za-z]*ServiceInstanceId\) <<SID-PLACEHOLDER>>|\1 $$2|")
          for name in $${OTELKEEPER_DIRECTIVES-}; do
            case $$name in *[!A-Za-z0-9_]*) exit 1 ;; esac
            eval "value=\$${OTELKEEPER_DIRECTIVE_$$name-}"
            value=$${value%"$$newline"}
            case $$value in
            '') continue ;;
            *"$$newline"* | *'$${'*)
              echo "The value for $$name has a line break or \$${ and is left out." >&2
              continue
              ;;
            esac
            value=$$(printf '%s\n' "$$value" | sed 's/[\\"]/\\&/g')
            text=$$(printf '%s\n' "$$text" | sed "/^$$name /d")$$newline"$$name \"$$value\"$$3"
          done
          printf '%s\n' "$$text"
        }
        directives "$$OTEL_APACHE_AGENT_CONF" "$$APACHE_SERVICE_INSTANCE_ID" '' >"$$conf/opentemetry_agent.conf"
        main=$$(sed '/^Include .*\/opentemetry_agent\.conf$$/d' "$$conf/httpd.conf")
        printf '%s\n\nInclude %s/opentemetry_agent.conf\n' "$$main" "$$1" >"$$conf/httpd.conf.new"
        mv -f "$$conf/httpd.conf.new" "$$conf/httpd.conf"
      - --
      - /usr/local/apache2/conf
      command:
      - /bin/sh
      - -c
      env:
      - name: OTEL_LOGS_EXPORTER
        value: none
      - name: MEMORY
        valueFrom:
          resourceFieldRef:
            divisor: "0"
            resource: limits.memory
      - name: OTEL_POD_IP
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: status.podIP
      - name: OTEL_NODE_IP
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: status.hostIP
      - name: OTEL_APACHE_AGENT_CONF
        value: |
          LoadFile /opt/opentelemetry-webserver/agent/sdk_lib/lib/libopentelemetry_common.so
          LoadFile /opt/opentelemetry-webserver/agent/sdk_lib/lib/libopentelemetry_resources.so
          LoadFile /opt/opentelemetry-webserver/agent/sdk_lib/lib/libopentelemetry_trace.so
          LoadFile /opt/opentelemetry-webserver/agent/sdk_lib/lib/libopentelemetry_otlp_recordable.so
          LoadFile /opt/opentelemetry-webserver/agent/sdk_lib/lib/libopentelemetry_exporter_ostream_span.so
          LoadFile /opt/opentelemetry-webserver/agent/sdk_lib/lib/libopentelemetry_exporter_otlp_grpc.so
          LoadFile /opt/opentelemetry-webserver/agent/sdk_lib/lib/libopentelemetry_webserver_sdk.so
          LoadModule otel_apache_module /opt/opentelemetry-webserver/agent/WebServerModule/Apache/libmod_apache_otel.so
          ApacheModuleEnabled ON
          ApacheModuleOtelExporterEndpoint http://gateway-collector.stored-collectors:4318
          ApacheModuleOtelMaxQueueSize 4096
          ApacheModuleOtelSpanExporter otlp
          ApacheModuleResolveBackends ON
          ApacheModuleServiceInstanceId <<SID-PLACEHOLDER>>
          ApacheModuleServiceName apache-httpd
          ApacheModuleServiceNamespace stored-pods
          ApacheModuleTraceAsError ON
      - name: APACHE_SERVICE_INSTANCE_ID
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.name
      image: ghcr.io/open-telemetry/opentelemetry-operator/autoinstrumentation-apache-httpd:1.0.4
      imagePullPolicy: IfNotPresent
      name: otel-agent-attach-apache
      resources:
        limits:
          cpu: 500m
          memory: 256Mi
        requests:
          cpu: 1m
          memory: 128Mi
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /opt/opentelemetry-webserver/agent
        name: otel-apache-agent
      - mountPath: /opt/opentelemetry-webserver/source-conf
        name: otel-apache-conf-dir
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
    volumes:
    - emptyDir:
        sizeLimit: 200Mi
      name: otel-apache-conf-dir
    - emptyDir:
        sizeLimit: 200Mi
      name: otel-apache-agent
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2020-01-01T00:00:00Z"
      status: "True"
      type: Ready
    phase: Running
    qosClass: Burstable
/registry/pods/stored-pods/by-policy:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      otelkeeper.dev/injection-hash: 6cc0444742199bd2
    creationTimestamp: "2026-12-30T05:01:32Z"
    generation: 1
    labels:
      otelkeeper.dev/injection: injected
      runtime: jvm
    name: by-policy
    namespace: stored-pods
    uid: 9a07a6ec-03a6-4742-9d88-5f72cd20460a
  spec:
    containers:
    - env:
      - name: OTEL_NODE_IP
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: status.hostIP
      - name: OTEL_POD_IP
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: status.podIP
      - name: OTEL_JAVAAGENT_DEBUG
        value: "false"
      - name: OTEL_LOGS_EXPORTER
        value: none
      - name: MEMORY
        valueFrom:
          resourceFieldRef:
            divisor: "0"
            resource: limits.memory
      - name: JAVA_TOOL_OPTIONS
        value: ' -javaagent:/otel-auto-instrumentation-java-app/javaagent.jar -Dotel.javaagent.extensions=/otel-auto-instrumentation-java-app/extensions'
      - name: OTEL_SERVICE_NAME
        value: by-policy
      - name: OTEL_EXPORTER_OTLP_ENDPOINT
        value: http://gateway-collector.stored-collectors:4318
      - name: OTEL_RESOURCE_ATTRIBUTES_POD_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.name
      - name: OTEL_RESOURCE_ATTRIBUTES_POD_UID
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.uid
      - name: OTEL_RESOURCE_ATTRIBUTES_NODE_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: spec.nodeName
      - name: OTEL_PROPAGATORS
        value: tracecontext,baggage
      - name: OTEL_TRACES_SAMPLER
        value: parentbased_traceidratio
      - name: OTEL_TRACES_SAMPLER_ARG
        value: "0.25"
      - name: OTEL_RESOURCE_ATTRIBUTES
        value: k8s.container.name=app,k8s.namespace.name=stored-pods,k8s.node.name=$(OTEL_RESOURCE_ATTRIBUTES_NODE_NAME),k8s.pod.name=$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME),k8s.pod.uid=$(OTEL_RESOURCE_ATTRIBUTES_POD_UID),service.instance.id=stored-pods.$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME).app,service.namespace=stored-pods,service.version=1,team=shop
      image: app:1
      imagePullPolicy: IfNotPresent
      name: app
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /otel-auto-instrumentation-java-app
        name: opentelemetry-auto-instrumentation-java
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    initContainers:
    - command:
      - cp
      - /javaagent.jar
      - /otel-auto-instrumentation-java/javaagent.jar
      image: ghcr.io/open-telemetry/opentelemetry-operator/autoinstrumentation-java:2.30.0
      imagePullPolicy: IfNotPresent
      name: opentelemetry-auto-instrumentation-java
      resources:
        limits:
          memory: 64Mi
        requests:
          cpu: 50m
          memory: 64Mi
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /otel-auto-instrumentation-java
        name: opentelemetry-auto-instrumentation-java
    - command:
      - cp
      - -r
      - /extensions/.
      - /otel-auto-instrumentation-java/extensions
      image: example.com/extension:1
      imagePullPolicy: IfNotPresent
      name: opentelemetry-auto-instrumentation-extension-0
      resources:
        limits:
          memory: 64Mi
        requests:
          cpu: 50m
          memory: 64Mi
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /otel-auto-instrumentation-java
        name: opentelemetry-auto-instrumentation-java
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
    volumes:
    - emptyDir:
        sizeLimit: 200Mi
      name: opentelemetry-auto-instrumentation-java
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2020-01-01T00:00:00Z"
      status: "True"
      type: Ready
    phase: Running
    qosClass: Burstable
/registry/pods/stored-pods/cart-69899dd47d-b5vrl:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      instrumentation.opentelemetry.io/inject-java: full
      otelkeeper.dev/injection-hash: c58683ea890855bd
      sidecar.opentelemetry.io/inject: local
    creationTimestamp: "2026-12-30T05:01:31Z"
    generateName: cart-69899dd47d-
    generation: 1
    labels:
      app: cart
      otelkeeper.dev/injection: injected
      pod-template-hash: 69899dd47d
      sidecar.opentelemetry.io/injected: stored-pods.local
    name: cart-69899dd47d-b5vrl
    namespace: stored-pods
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: cart-69899dd47d
      uid: 3fd971ba-eca4-4e0f-beab-d30a30770d5a
    uid: 27d2e258-7516-46c7-99f6-89aff012316b
  spec:
    containers:
    - env:
      - name: OTEL_NODE_IP
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: status.hostIP
      - name: OTEL_POD_IP
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: status.podIP
      - name: OTEL_JAVAAGENT_DEBUG
        value: "false"
      - name: OTEL_LOGS_EXPORTER
        value: none
      - name: MEMORY
        valueFrom:
          resourceFieldRef:
            divisor: "0"
            resource: limits.memory
      - name: JAVA_TOOL_OPTIONS
        value: ' -javaagent:/otel-auto-instrumentation-java-app/javaagent.jar -Dotel.javaagent.extensions=/otel-auto-instrumentation-java-app/extensions'
      - name: OTEL_SERVICE_NAME
        value: cart
      - name: OTEL_EXPORTER_OTLP_ENDPOINT
        value: http://gateway-collector.stored-collectors:4318
      - name: OTEL_RESOURCE_ATTRIBUTES_POD_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.name
      - name: OTEL_RESOURCE_ATTRIBUTES_POD_UID
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.uid
      - name: OTEL_RESOURCE_ATTRIBUTES_NODE_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: spec.nodeName
      - name: OTEL_PROPAGATORS
        value: tracecontext,baggage
      - name: OTEL_TRACES_SAMPLER
        value: parentbased_traceidratio
      - name: OTEL_TRACES_SAMPLER_ARG
        value: "0.25"
      - name: OTEL_RESOURCE_ATTRIBUTES
        value: k8s.container.name=app,k8s.deployment.name=cart,k8s.deployment.uid=2ea3c493-fbc2-4b58-a5ac-e3f1b84da83c,k8s.namespace.name=stored-pods,k8s.node.name=$(OTEL_RESOURCE_ATTRIBUTES_NODE_NAME),k8s.pod.name=$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME),k8s.pod.uid=$(OTEL_RESOURCE_ATTRIBUTES_POD_UID),k8s.replicaset.name=cart-69899dd47d,k8s.replicaset.uid=3fd971ba-eca4-4e0f-beab-d30a30770d5a,service.instance.id=stored-pods.$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME).app,service.namespace=stored-pods,service.version=1,team=shop
      image: app:1
      imagePullPolicy: IfNotPresent
      name: app
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /otel-auto-instrumentation-java-app
        name: opentelemetry-auto-instrumentation-java
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    initContainers:
    - args:
      - --config=env:OTEL_CONFIG
      env:
      - name: POD_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.name
      - name: GOMEMLIMIT
        valueFrom:
          resourceFieldRef:
            containerName: otc-container
            divisor: "0"
            resource: limits.memory
      - name: GOMAXPROCS
        valueFrom:
          resourceFieldRef:
            containerName: otc-container
            divisor: "0"
            resource: limits.cpu
      - name: OTEL_CONFIG
        value: |
          receivers:
            otlp:
              protocols:
                http:
                  endpoint: localhost:4318
          exporters:
            otlp:
              endpoint: ${env:BACKEND}
          service:
            telemetry:
              metrics:
                readers:
                  - pull:
                      exporter:
                        prometheus:
                          host: 0.0.0.0
                          port: 8888
            pipelines:
              traces:
                exporters:
                  - otlp
                receivers:
                  - otlp
      - name: OTEL_RESOURCE_ATTRIBUTES_POD_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.name
      - name: OTEL_RESOURCE_ATTRIBUTES_POD_UID
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.uid
      - name: OTEL_RESOURCE_ATTRIBUTES_NODE_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: spec.nodeName
      - name: OTEL_RESOURCE_ATTRIBUTES
        value: k8s.deployment.name=cart,k8s.deployment.uid=2ea3c493-fbc2-4b58-a5ac-e3f1b84da83c,k8s.namespace.name=stored-pods,k8s.node.name=$(OTEL_RESOURCE_ATTRIBUTES_NODE_NAME),k8s.pod.name=$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME),k8s.pod.uid=$(OTEL_RESOURCE_ATTRIBUTES_POD_UID),k8s.replicaset.name=cart-69899dd47d,k8s.replicaset.uid=3fd971ba-eca4-4e0f-beab-d30a30770d5a
      image: ghcr.io/open-telemetry/opentelemetry-collector-releases/opentelemetry-collector:0.158.0
      imagePullPolicy: IfNotPresent
      name: otc-container
      ports:
      - containerPort: 8888
        name: metrics
        protocol: TCP
      - containerPort: 4318
        name: otlp-http
        protocol: TCP
      resources:
        limits:
          memory: 128Mi
        requests:
          memory: 128Mi
      restartPolicy: Always
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    - command:
      - cp
      - /javaagent.jar
      - /otel-auto-instrumentation-java/javaagent.jar
      image: ghcr.io/open-telemetry/opentelemetry-operator/autoinstrumentation-java:2.30.0
      imagePullPolicy: IfNotPresent
      name: opentelemetry-auto-instrumentation-java
      resources:
        limits:
          memory: 64Mi
        requests:
          cpu: 50m
          memory: 64Mi
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /otel-auto-instrumentation-java
        name: opentelemetry-auto-instrumentation-java
    - command:
      - cp
      - -r
      - /extensions/.
      - /otel-auto-instrumentation-java/extensions
      image: example.com/extension:1
      imagePullPolicy: IfNotPresent
      name: opentelemetry-auto-instrumentation-extension-0
      resources:
        limits:
          memory: 64Mi
        requests:
          cpu: 50m
          memory: 64Mi
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /otel-auto-instrumentation-java
        name: opentelemetry-auto-instrumentation-java
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
    volumes:
    - emptyDir:
        sizeLimit: 200Mi
      name: opentelemetry-auto-instrumentation-java
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2020-01-01T00:00:00Z"
      status: "True"
      type: Ready
    phase: Running
    qosClass: Burstable
/registry/pods/stored-pods/conflict-85d5cb4b9c-hkdw6:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      instrumentation.opentelemetry.io/inject-java: full
      otelkeeper.dev/injection-hash: c58683ea890855bd
      otelkeeper.dev/injection-reason: 'PodConflict: sidecar: container app already
        uses port 8888: move it, or change the collector''s config'
      sidecar.opentelemetry.io/inject: local
    creationTimestamp: "2026-12-30T05:01:31Z"
    generateName: conflict-85d5cb4b9c-
    generation: 1
    labels:
      app: conflict
      otelkeeper.dev/injection: partial
      pod-template-hash: 85d5cb4b9c
    name: conflict-85d5cb4b9c-hkdw6
    namespace: stored-pods
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: conflict-85d5cb4b9c
      uid: 21ed8c07-e04d-4819-bb7e-b45eed73d646
    uid: 71b988c2-d2d6-4bd9-8d27-c0d374c96d30
  spec:
    containers:
    - env:
      - name: OTEL_NODE_IP
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: status.hostIP
      - name: OTEL_POD_IP
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: status.podIP
      - name: OTEL_JAVAAGENT_DEBUG
        value: "false"
      - name: OTEL_LOGS_EXPORTER
        value: none
      - name: MEMORY
        valueFrom:
          resourceFieldRef:
            divisor: "0"
            resource: limits.memory
      - name: JAVA_TOOL_OPTIONS
        value: ' -javaagent:/otel-auto-instrumentation-java-app/javaagent.jar -Dotel.javaagent.extensions=/otel-auto-instrumentation-java-app/extensions'
      - name: OTEL_SERVICE_NAME
        value: conflict
      - name: OTEL_EXPORTER_OTLP_ENDPOINT
        value: http://gateway-collector.stored-collectors:4318
      - name: OTEL_RESOURCE_ATTRIBUTES_POD_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.name
      - name: OTEL_RESOURCE_ATTRIBUTES_POD_UID
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.uid
      - name: OTEL_RESOURCE_ATTRIBUTES_NODE_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: spec.nodeName
      - name: OTEL_PROPAGATORS
        value: tracecontext,baggage
      - name: OTEL_TRACES_SAMPLER
        value: parentbased_traceidratio
      - name: OTEL_TRACES_SAMPLER_ARG
        value: "0.25"
      - name: OTEL_RESOURCE_ATTRIBUTES
        value: k8s.container.name=app,k8s.deployment.name=conflict,k8s.deployment.uid=c46b8ff1-3d32-4fff-920f-2f5708a6731d,k8s.namespace.name=stored-pods,k8s.node.name=$(OTEL_RESOURCE_ATTRIBUTES_NODE_NAME),k8s.pod.name=$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME),k8s.pod.uid=$(OTEL_RESOURCE_ATTRIBUTES_POD_UID),k8s.replicaset.name=conflict-85d5cb4b9c,k8s.replicaset.uid=21ed8c07-e04d-4819-bb7e-b45eed73d646,service.instance.id=stored-pods.$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME).app,service.namespace=stored-pods,service.version=1,team=shop
      image: app:1
      imagePullPolicy: IfNotPresent
      name: app
      ports:
      - containerPort: 8888
        protocol: TCP
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /otel-auto-instrumentation-java-app
        name: opentelemetry-auto-instrumentation-java
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    initContainers:
    - command:
      - cp
      - /javaagent.jar
      - /otel-auto-instrumentation-java/javaagent.jar
      image: ghcr.io/open-telemetry/opentelemetry-operator/autoinstrumentation-java:2.30.0
      imagePullPolicy: IfNotPresent
      name: opentelemetry-auto-instrumentation-java
      resources:
        limits:
          memory: 64Mi
        requests:
          cpu: 50m
          memory: 64Mi
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /otel-auto-instrumentation-java
        name: opentelemetry-auto-instrumentation-java
    - command:
      - cp
      - -r
      - /extensions/.
      - /otel-auto-instrumentation-java/extensions
      image: example.com/extension:1
      imagePullPolicy: IfNotPresent
      name: opentelemetry-auto-instrumentation-extension-0
      resources:
        limits:
          memory: 64Mi
        requests:
          cpu: 50m
          memory: 64Mi
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /otel-auto-instrumentation-java
        name: opentelemetry-auto-instrumentation-java
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
    volumes:
    - emptyDir:
        sizeLimit: 200Mi
      name: opentelemetry-auto-instrumentation-java
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2020-01-01T00:00:00Z"
      status: "True"
      type: Ready
    phase: Running
    qosClass: Burstable
/registry/pods/stored-pods/defaults:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      instrumentation.opentelemetry.io/inject-java: empty
      otelkeeper.dev/injection-hash: 12f6089037ec3f18
    creationTimestamp: "2026-12-30T05:01:32Z"
    generation: 1
    labels:
      otelkeeper.dev/injection: injected
    name: defaults
    namespace: stored-pods
    uid: b14b804a-d314-4d72-a99f-d5e9a9f9f2ca
  spec:
    containers:
    - env:
      - name: OTEL_NODE_IP
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: status.hostIP
      - name: OTEL_POD_IP
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: status.podIP
      - name: JAVA_TOOL_OPTIONS
        value: ' -javaagent:/otel-auto-instrumentation-java-app/javaagent.jar'
      - name: OTEL_SERVICE_NAME
        value: defaults
      - name: OTEL_RESOURCE_ATTRIBUTES_POD_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.name
      - name: OTEL_RESOURCE_ATTRIBUTES_NODE_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: spec.nodeName
      - name: OTEL_RESOURCE_ATTRIBUTES
        value: k8s.container.name=app,k8s.namespace.name=stored-pods,k8s.node.name=$(OTEL_RESOURCE_ATTRIBUTES_NODE_NAME),k8s.pod.name=$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME),service.instance.id=stored-pods.$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME).app,service.namespace=stored-pods,service.version=1
      image: app:1
      imagePullPolicy: IfNotPresent
      name: app
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /otel-auto-instrumentation-java-app
        name: opentelemetry-auto-instrumentation-java
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    initContainers:
    - command:
      - cp
      - /javaagent.jar
      - /otel-auto-instrumentation-java/javaagent.jar
      image: ghcr.io/open-telemetry/opentelemetry-operator/autoinstrumentation-java:2.30.0
      imagePullPolicy: IfNotPresent
      name: opentelemetry-auto-instrumentation-java
      resources:
        limits:
          cpu: 500m
          memory: 256Mi
        requests:
          cpu: 50m
          memory: 64Mi
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /otel-auto-instrumentation-java
        name: opentelemetry-auto-instrumentation-java
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
    volumes:
    - emptyDir:
        sizeLimit: 200Mi
      name: opentelemetry-auto-instrumentation-java
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2020-01-01T00:00:00Z"
      status: "True"
      type: Ready
    phase: Running
    qosClass: Burstable
/registry/pods/stored-pods/dotnet:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      instrumentation.opentelemetry.io/inject-dotnet: full
      otelkeeper.dev/injection-hash: 3fff499b378d5549
    creationTimestamp: "2026-12-30T05:01:32Z"
    generation: 1
    labels:
      otelkeeper.dev/injection: injected
    name: dotnet
    namespace: stored-pods
    uid: 6c1ffd68-9415-4dfa-8db0-0c76dc2330c4
  spec:
    containers:
    - env:
      - name: OTEL_NODE_IP
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: status.hostIP
      - name: OTEL_POD_IP
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: status.podIP
      - name: OTEL_LOGS_EXPORTER
        value: none
      - name: MEMORY
        valueFrom:
          resourceFieldRef:
            divisor: "0"
            resource: limits.memory
      - name: CORECLR_ENABLE_PROFILING
        value: "1"
      - name: CORECLR_PROFILER
        value: '{918728DD-259F-4A6A-AC2B-B85E1B658318}'
      - name: CORECLR_PROFILER_PATH
        value: /otel-auto-instrumentation-dotnet/linux/OpenTelemetry.AutoInstrumentation.Native.so
      - name: DOTNET_STARTUP_HOOKS
        value: /otel-auto-instrumentation-dotnet/net/OpenTelemetry.AutoInstrumentation.StartupHook.dll
      - name: DOTNET_ADDITIONAL_DEPS
        value: /otel-auto-instrumentation-dotnet/AdditionalDeps
      - name: OTEL_DOTNET_AUTO_HOME
        value: /otel-auto-instrumentation-dotnet
      - name: DOTNET_SHARED_STORE
        value: /otel-auto-instrumentation-dotnet/store
      - name: OTEL_SERVICE_NAME
        value: dotnet
      - name: OTEL_EXPORTER_OTLP_ENDPOINT
        value: http://gateway-collector.stored-collectors:4318
      - name: OTEL_RESOURCE_ATTRIBUTES_POD_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.name
      - name: OTEL_RESOURCE_ATTRIBUTES_POD_UID
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.uid
      - name: OTEL_RESOURCE_ATTRIBUTES_NODE_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: spec.nodeName
      - name: OTEL_PROPAGATORS
        value: tracecontext,baggage
      - name: OTEL_TRACES_SAMPLER
        value: parentbased_traceidratio
      - name: OTEL_TRACES_SAMPLER_ARG
        value: "0.25"
      - name: OTEL_RESOURCE_ATTRIBUTES
        value: k8s.container.name=app,k8s.namespace.name=stored-pods,k8s.node.name=$(OTEL_RESOURCE_ATTRIBUTES_NODE_NAME),k8s.pod.name=$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME),k8s.pod.uid=$(OTEL_RESOURCE_ATTRIBUTES_POD_UID),service.instance.id=stored-pods.$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME).app,service.namespace=stored-pods,service.version=1,team=shop
      image: app:1
      imagePullPolicy: IfNotPresent
      name: app
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /otel-auto-instrumentation-dotnet
        name: opentelemetry-auto-instrumentation-dotnet
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    initContainers:
    - command:
      - cp
      - -r
      - /autoinstrumentation/.
      - /otel-auto-instrumentation-dotnet
      image: ghcr.io/open-telemetry/opentelemetry-operator/autoinstrumentation-dotnet:1.16.0
      imagePullPolicy: IfNotPresent
      name: opentelemetry-auto-instrumentation-dotnet
      resources:
        limits:
          cpu: 500m
          memory: 256Mi
        requests:
          cpu: 50m
          memory: 128Mi
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /otel-auto-instrumentation-dotnet
        name: opentelemetry-auto-instrumentation-dotnet
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
    volumes:
    - emptyDir:
        sizeLimit: 200Mi
      name: opentelemetry-auto-instrumentation-dotnet
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2020-01-01T00:00:00Z"
      status: "True"
      type: Ready
    phase: Running
    qosClass: Burstable
/registry/pods/stored-pods/go:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      instrumentation.opentelemetry.io/inject-go: full
      instrumentation.opentelemetry.io/otel-go-auto-target-exe: /app
      otelkeeper.dev/injection-hash: c0c4f264ba84a749
    creationTimestamp: "2026-12-30T05:01:32Z"
    generation: 1
    labels:
      otelkeeper.dev/injection: injected
    name: go
    namespace: stored-pods
    uid: 1be1e93b-8053-42c0-a1af-8c400bc9cebd
  spec:
    containers:
    - image: app:1
      imagePullPolicy: IfNotPresent
      name: app
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    - env:
      - name: OTEL_NODE_IP
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: status.hostIP
      - name: OTEL_POD_IP
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: status.podIP
      - name: OTEL_GO_AUTO_TARGET_EXE
        value: /app
      - name: OTEL_LOGS_EXPORTER
        value: none
      - name: MEMORY
        valueFrom:
          resourceFieldRef:
            divisor: "0"
            resource: limits.memory
      - name: OTEL_SERVICE_NAME
        value: go
      - name: OTEL_EXPORTER_OTLP_ENDPOINT
        value: http://gateway-collector.stored-collectors:4318
      - name: OTEL_RESOURCE_ATTRIBUTES_POD_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.name
      - name: OTEL_RESOURCE_ATTRIBUTES_POD_UID
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.uid
      - name: OTEL_RESOURCE_ATTRIBUTES_NODE_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: spec.nodeName
      - name: OTEL_PROPAGATORS
        value: tracecontext,baggage
      - name: OTEL_TRACES_SAMPLER
        value: parentbased_traceidratio
      - name: OTEL_TRACES_SAMPLER_ARG
        value: "0.25"
      - name: OTEL_RESOURCE_ATTRIBUTES
        value: k8s.container.name=app,k8s.namespace.name=stored-pods,k8s.node.name=$(OTEL_RESOURCE_ATTRIBUTES_NODE_NAME),k8s.pod.name=$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME),k8s.pod.uid=$(OTEL_RESOURCE_ATTRIBUTES_POD_UID),service.instance.id=stored-pods.$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME).app,service.namespace=stored-pods,service.version=1,team=shop
      image: ghcr.io/open-telemetry/opentelemetry-go-instrumentation/autoinstrumentation-go:v0.24.0
      imagePullPolicy: IfNotPresent
      name: opentelemetry-auto-instrumentation
      resources:
        limits:
          cpu: 500m
          memory: 256Mi
        requests:
          cpu: 50m
          memory: 64Mi
      securityContext:
        privileged: true
        runAsUser: 0
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /sys/kernel/debug
        name: kernel-debug
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    shareProcessNamespace: true
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
    volumes:
    - hostPath:
        path: /sys/kernel/debug
        type: ""
      name: kernel-debug
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2020-01-01T00:00:00Z"
      status: "True"
      type: Ready
    phase: Running
    qosClass: Burstable
/registry/pods/stored-pods/injected-by-upstream:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      instrumentation.opentelemetry.io/inject-java: full
    creationTimestamp: "2026-12-30T05:01:11Z"
    generation: 1
    name: injected-by-upstream
    namespace: stored-pods
    uid: 93bbf807-bef1-4558-abd6-a63664ac2ea7
  spec:
    containers:
    - image: app:1
      imagePullPolicy: IfNotPresent
      name: app
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    initContainers:
    - image: ghcr.io/open-telemetry/opentelemetry-operator/autoinstrumentation-java:2.30.0
      imagePullPolicy: IfNotPresent
      name: opentelemetry-auto-instrumentation-java
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2020-01-01T00:00:00Z"
      status: "True"
      type: Ready
    phase: Running
    qosClass: BestEffort
/registry/pods/stored-pods/java:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      instrumentation.opentelemetry.io/inject-java: full
      otelkeeper.dev/injection-hash: 6cc0444742199bd2
    creationTimestamp: "2026-12-30T05:01:31Z"
    generation: 1
    labels:
      otelkeeper.dev/injection: injected
    name: java
    namespace: stored-pods
    uid: 4c6f14dd-172a-4092-965c-7395dc23c60e
  spec:
    containers:
    - env:
      - name: OTEL_NODE_IP
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: status.hostIP
      - name: OTEL_POD_IP
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: status.podIP
      - name: OTEL_JAVAAGENT_DEBUG
        value: "false"
      - name: OTEL_LOGS_EXPORTER
        value: none
      - name: MEMORY
        valueFrom:
          resourceFieldRef:
            divisor: "0"
            resource: limits.memory
      - name: JAVA_TOOL_OPTIONS
        value: ' -javaagent:/otel-auto-instrumentation-java-app/javaagent.jar -Dotel.javaagent.extensions=/otel-auto-instrumentation-java-app/extensions'
      - name: OTEL_SERVICE_NAME
        value: java
      - name: OTEL_EXPORTER_OTLP_ENDPOINT
        value: http://gateway-collector.stored-collectors:4318
      - name: OTEL_RESOURCE_ATTRIBUTES_POD_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.name
      - name: OTEL_RESOURCE_ATTRIBUTES_POD_UID
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.uid
      - name: OTEL_RESOURCE_ATTRIBUTES_NODE_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: spec.nodeName
      - name: OTEL_PROPAGATORS
        value: tracecontext,baggage
      - name: OTEL_TRACES_SAMPLER
        value: parentbased_traceidratio
      - name: OTEL_TRACES_SAMPLER_ARG
        value: "0.25"
      - name: OTEL_RESOURCE_ATTRIBUTES
        value: k8s.container.name=app,k8s.namespace.name=stored-pods,k8s.node.name=$(OTEL_RESOURCE_ATTRIBUTES_NODE_NAME),k8s.pod.name=$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME),k8s.pod.uid=$(OTEL_RESOURCE_ATTRIBUTES_POD_UID),service.instance.id=stored-pods.$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME).app,service.namespace=stored-pods,service.version=1,team=shop
      image: app:1
      imagePullPolicy: IfNotPresent
      name: app
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /otel-auto-instrumentation-java-app
        name: opentelemetry-auto-instrumentation-java
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    initContainers:
    - command:
      - cp
      - /javaagent.jar
      - /otel-auto-instrumentation-java/javaagent.jar
      image: ghcr.io/open-telemetry/opentelemetry-operator/autoinstrumentation-java:2.30.0
      imagePullPolicy: IfNotPresent
      name: opentelemetry-auto-instrumentation-java
      resources:
        limits:
          memory: 64Mi
        requests:
          cpu: 50m
          memory: 64Mi
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /otel-auto-instrumentation-java
        name: opentelemetry-auto-instrumentation-java
    - command:
      - cp
      - -r
      - /extensions/.
      - /otel-auto-instrumentation-java/extensions
      image: example.com/extension:1
      imagePullPolicy: IfNotPresent
      name: opentelemetry-auto-instrumentation-extension-0
      resources:
        limits:
          memory: 64Mi
        requests:
          cpu: 50m
          memory: 64Mi
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /otel-auto-instrumentation-java
        name: opentelemetry-auto-instrumentation-java
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
    volumes:
    - emptyDir:
        sizeLimit: 200Mi
      name: opentelemetry-auto-instrumentation-java
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2020-01-01T00:00:00Z"
      status: "True"
      type: Ready
    phase: Running
    qosClass: Burstable
/registry/pods/stored-pods/missed:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      instrumentation.opentelemetry.io/inject-java: full
    creationTimestamp: "2026-12-30T05:01:11Z"
    generation: 1
    name: missed
    namespace: stored-pods
    uid: 2aa049a2-a5b3-43e5-8b0e-65bea006c59f
  spec:
    containers:
    - image: app:1
      imagePullPolicy: IfNotPresent
      name: app
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2020-01-01T00:00:00Z"
      status: "True"
      type: Ready
    phase: Running
    qosClass: BestEffort
/registry/pods/stored-pods/musl:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      instrumentation.opentelemetry.io/inject-python: full
      instrumentation.opentelemetry.io/otel-python-platform: musl
      otelkeeper.dev/injection-hash: bcaa9917daa2b31a
    creationTimestamp: "2026-12-30T05:01:32Z"
    generation: 1
    labels:
      otelkeeper.dev/injection: injected
    name: musl
    namespace: stored-pods
    uid: b3de6df6-5f38-4677-9916-4c5e4c66a4cd
  spec:
    containers:
    - env:
      - name: OTEL_NODE_IP
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: status.hostIP
      - name: OTEL_POD_IP
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: status.podIP
      - name: PYTHONPATH
        value: /otel-auto-instrumentation-python/opentelemetry/instrumentation/auto_instrumentation:/otel-auto-instrumentation-python
      - name: OTEL_LOGS_EXPORTER
        value: none
      - name: MEMORY
        valueFrom:
          resourceFieldRef:
            divisor: "0"
            resource: limits.memory
      - name: OTEL_EXPORTER_OTLP_PROTOCOL
        value: http/protobuf
      - name: OTEL_TRACES_EXPORTER
        value: otlp
      - name: OTEL_METRICS_EXPORTER
        value: otlp
      - name: OTEL_SERVICE_NAME
        value: musl
      - name: OTEL_EXPORTER_OTLP_ENDPOINT
        value: http://gateway-collector.stored-collectors:4318
      - name: OTEL_RESOURCE_ATTRIBUTES_POD_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.name
      - name: OTEL_RESOURCE_ATTRIBUTES_POD_UID
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.uid
      - name: OTEL_RESOURCE_ATTRIBUTES_NODE_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: spec.nodeName
      - name: OTEL_PROPAGATORS
        value: tracecontext,baggage
      - name: OTEL_TRACES_SAMPLER
        value: parentbased_traceidratio
      - name: OTEL_TRACES_SAMPLER_ARG
        value: "0.25"
      - name: OTEL_RESOURCE_ATTRIBUTES
        value: k8s.container.name=app,k8s.namespace.name=stored-pods,k8s.node.name=$(OTEL_RESOURCE_ATTRIBUTES_NODE_NAME),k8s.pod.name=$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME),k8s.pod.uid=$(OTEL_RESOURCE_ATTRIBUTES_POD_UID),service.instance.id=stored-pods.$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME).app,service.namespace=stored-pods,service.version=1,team=shop
      image: app:1
      imagePullPolicy: IfNotPresent
      name: app
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /otel-auto-instrumentation-python
        name: opentelemetry-auto-instrumentation-python
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    initContainers:
    - command:
      - cp
      - -r
      - /autoinstrumentation-musl/.
      - /otel-auto-instrumentation-python
      image: ghcr.io/open-telemetry/opentelemetry-operator/autoinstrumentation-python:0.64b0
      imagePullPolicy: IfNotPresent
      name: opentelemetry-auto-instrumentation-python
      resources:
        limits:
          cpu: 500m
          memory: 256Mi
        requests:
          cpu: 50m
          memory: 64Mi
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /otel-auto-instrumentation-python
        name: opentelemetry-auto-instrumentation-python
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
    volumes:
    - emptyDir:
        sizeLimit: 200Mi
      name: opentelemetry-auto-instrumentation-python
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2020-01-01T00:00:00Z"
      status: "True"
      type: Ready
    phase: Running
    qosClass: Burstable
/registry/pods/stored-pods/nginx:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      instrumentation.opentelemetry.io/inject-nginx: full
      otelkeeper.dev/injection-hash: 71ea650e2e251b94
    creationTimestamp: "2026-12-30T05:01:32Z"
    generation: 1
    labels:
      otelkeeper.dev/injection: injected
    name: nginx
    namespace: stored-pods
    uid: df7253f4-caf5-45ec-af8f-c62eefbe1777
  spec:
    containers:
    - env:
      - name: OTEL_NODE_IP
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: status.hostIP
      - name: OTEL_POD_IP
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: status.podIP
      - name: LD_LIBRARY_PATH
        value: /opt/opentelemetry-webserver/agent/sdk_lib/lib
      - name: OTEL_LOGS_EXPORTER
        value: none
      - name: MEMORY
        valueFrom:
          resourceFieldRef:
            divisor: "0"
            resource: limits.memory
      - name: OTEL_SERVICE_NAME
        value: nginx
      - name: OTEL_EXPORTER_OTLP_ENDPOINT
        value: http://gateway-collector.stored-collectors:4318
      - name: OTEL_RESOURCE_ATTRIBUTES_POD_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.name
      - name: OTEL_RESOURCE_ATTRIBUTES_POD_UID
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.uid
      - name: OTEL_RESOURCE_ATTRIBUTES_NODE_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: spec.nodeName
      - name: OTEL_PROPAGATORS
        value: tracecontext,baggage
      - name: OTEL_TRACES_SAMPLER
        value: parentbased_traceidratio
      - name: OTEL_TRACES_SAMPLER_ARG
        value: "0.25"
      - name: OTEL_RESOURCE_ATTRIBUTES
        value: k8s.container.name=app,k8s.namespace.name=stored-pods,k8s.node.name=$(OTEL_RESOURCE_ATTRIBUTES_NODE_NAME),k8s.pod.name=$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME),k8s.pod.uid=$(OTEL_RESOURCE_ATTRIBUTES_POD_UID),service.instance.id=stored-pods.$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME).app,service.namespace=stored-pods,service.version=1,team=shop
      image: app:1
      imagePullPolicy: IfNotPresent
      name: app
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /opt/opentelemetry-webserver/agent
        name: otel-nginx-agent
      - mountPath: /etc/nginx
        name: otel-nginx-conf-dir
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    initContainers:
    - args:
      - |
        set -eu
        conf=/opt/opentelemetry-webserver/source-conf
        cp -Rf "$$1/." "$$conf"
        mkdir -p "$$conf/conf.d"
        chmod a+rwx "$$conf/conf.d"
        printf '%s\n' "$$1" >"$$conf/folder.txt"
        version=$$(nginx -v 2>&1)
        version=$${version##*/}
        printf '%s\n' "$${version%% *}" >"$$conf/version.txt"
      - --
      - /etc/nginx
      command:
      - /bin/sh
      - -c
      image: app:1
      imagePullPolicy: IfNotPresent
      name: otel-agent-source-container-clone
      resources:
        limits:
          cpu: 500m
          memory: 256Mi
        requests:
          cpu: 1m
          memory: 128Mi
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /opt/opentelemetry-webserver/source-conf
        name: otel-nginx-conf-dir
    - args:
      - |
        set -eu
        agent=/opt/opentelemetry-webserver/agent
        conf=/opt/opentelemetry-webserver/source-conf
        newline='
        '
        umask 0
        cp -Rf /opt/opentelemetry/. "$$agent"
        logging=$$agent/conf/opentelemetry_sdk_log4cxx.xml
        sed "s|__agent_log_dir__|$$agent/logs|g" "$$logging.template" >"$$logging.new"
        mv -f "$$logging.new" "$$logging"

        directives() {
          text=$$(printf '%s' "$$1" | sed "s|^\([A-Za-z]*ServiceInstanceId\) <<SID-PLACEHOLDER>>|\1 $$2|")
          for name in $${OTELKEEPER_DIRECTIVES-}; do
            case $$name in *[!A-Za-z0-9_]*) exit 1 ;; esac
            eval "value=\$${OTELKEEPER_DIRECTIVE_$$name-}"
            value=$${value%"$$newline"}
            case $$value in
            '') continue ;;
            *"$$newline"* | *'$${'*)
              echo "The value for $$name has a line break or \$${ and is left out." >&2
              continue
              ;;
            esac
            value=$$(printf '%s\n' "$$value" | sed 's/[\\"]/\\&/g')
            text=$$(printf '%s\n' "$$text" | sed "/^$$name /d")$$newline"$$name \"$$value\"$$3"
          done
          printf '%s\n' "$$text"
        }
        version=$$(cat "$$conf/version.txt")
        folder=$$(cat "$$conf/folder.txt")
        module=$$agent/WebServerModule/Nginx/$$version/ngx_http_opentelemetry_module.so
        if [ ! -f "$$module" ]; then
          message="The agent image has no module for nginx $$version, so nginx runs without it. Use a version that the image has."
          echo "$$message" >&2
          if [ -w /dev/termination-log ]; then echo "$$message" >/dev/termination-log; fi
          exit 0
        fi

        file=opentelemetry_agent.conf
        main=$$(sed -e '/^env OTEL_RESOURCE_ATTRIBUTES;$$/d' -e '/^load_module .*ngx_http_opentelemetry_module\.so;$$/d' \
          -e "s/ include $$file;//" "$$conf/$$1")
        space='[[:space:]]'
        opens="^\($$space*http$$space*{\)"
        includes=$$(printf '%s\n' "$$main" | sed -n "\|^[^#]*include$$space*[\"']\{0,1\}\($$folder/\)\{0,1\}conf\.d/\*|p")
        if [ -z "$$includes" ] && [ -n "$$(printf '%s\n' "$$main" | sed -n "/$$opens/p")" ]; then
          main=$$(printf '%s\n' "$$main" | sed "s/$$opens/\1 include $$file;/")
        else
          file=conf.d/$$file
        fi
        directives "$$OTEL_NGINX_AGENT_CONF" "$$OTEL_NGINX_SERVICE_INSTANCE_ID" ';' >"$$conf/$$file"
        printf 'env OTEL_RESOURCE_ATTRIBUTES;\nload_module %s;\n%s\n' "$$module" "$$main" >"$$conf/$$1.new"
        mv -f "$$conf/$$1.new" "$$conf/$$1"
      - --
      - nginx.conf
      command:
      - /bin/sh
      - -c
      env:
      - name: OTEL_LOGS_EXPORTER
        value: none
      - name: MEMORY
        valueFrom:
          resourceFieldRef:
            divisor: "0"
            resource: limits.memory
      - name: OTEL_POD_IP
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: status.podIP
      - name: OTEL_NODE_IP
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: status.hostIP
      - name: OTEL_NGINX_AGENT_CONF
        value: |
          NginxModuleEnabled ON;
          NginxModuleOtelExporterEndpoint http://gateway-collector.stored-collectors:4318;
          NginxModuleOtelSpanExporter otlp;
          NginxModuleResolveBackends ON;
          NginxModuleServiceInstanceId <<SID-PLACEHOLDER>>;
          NginxModuleServiceName nginx;
          NginxModuleServiceNamespace stored-pods;
          NginxModuleTraceAsError ON;
      - name: OTEL_NGINX_SERVICE_INSTANCE_ID
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.name
      image: ghcr.io/open-telemetry/opentelemetry-operator/autoinstrumentation-apache-httpd:1.0.4
      imagePullPolicy: IfNotPresent
      name: otel-agent-attach-nginx
      resources:
        limits:
          cpu: 500m
          memory: 256Mi
        requests:
          cpu: 1m
          memory: 128Mi
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /opt/opentelemetry-webserver/agent
        name: otel-nginx-agent
      - mountPath: /opt/opentelemetry-webserver/source-conf
        name: otel-nginx-conf-dir
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
    volumes:
    - emptyDir: {}
      name: otel-nginx-conf-dir
    - emptyDir: {}
      name: otel-nginx-agent
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2020-01-01T00:00:00Z"
      status: "True"
      type: Ready
    phase: Running
    qosClass: Burstable
/registry/pods/stored-pods/no-such-container:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      instrumentation.opentelemetry.io/container-names: mistyped
      instrumentation.opentelemetry.io/inject-java: full
      otelkeeper.dev/injection-hash: 08b9c1741beb70c1
      otelkeeper.dev/injection-reason: 'ContainerNotFound: java: the pod has no container
        "mistyped": correct the list of containers'
    creationTimestamp: "2026-12-30T05:01:33Z"
    generation: 1
    labels:
      otelkeeper.dev/injection: skipped
    name: no-such-container
    namespace: stored-pods
    uid: a1021dde-9cda-4a75-8f7c-9dc4e10d2de6
  spec:
    containers:
    - image: app:1
      imagePullPolicy: IfNotPresent
      name: app
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2020-01-01T00:00:00Z"
      status: "True"
      type: Ready
    phase: Running
    qosClass: BestEffort
/registry/pods/stored-pods/nodejs:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      instrumentation.opentelemetry.io/inject-nodejs: full
      otelkeeper.dev/injection-hash: 59bfde96394bfab8
    creationTimestamp: "2026-12-30T05:01:32Z"
    generation: 1
    labels:
      otelkeeper.dev/injection: injected
    name: nodejs
    namespace: stored-pods
    uid: bf0213d1-6be7-48b2-ab7b-cec966a38671
  spec:
    containers:
    - env:
      - name: OTEL_NODE_IP
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: status.hostIP
      - name: OTEL_POD_IP
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: status.podIP
      - name: OTEL_LOGS_EXPORTER
        value: none
      - name: MEMORY
        valueFrom:
          resourceFieldRef:
            divisor: "0"
            resource: limits.memory
      - name: NODE_OPTIONS
        value: ' --require /otel-auto-instrumentation-nodejs/autoinstrumentation.js'
      - name: OTEL_METRICS_EXPORTER
        value: otlp
      - name: OTEL_SERVICE_NAME
        value: nodejs
      - name: OTEL_EXPORTER_OTLP_ENDPOINT
        value: http://gateway-collector.stored-collectors:4318
      - name: OTEL_RESOURCE_ATTRIBUTES_POD_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.name
      - name: OTEL_RESOURCE_ATTRIBUTES_POD_UID
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.uid
      - name: OTEL_RESOURCE_ATTRIBUTES_NODE_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: spec.nodeName
      - name: OTEL_PROPAGATORS
        value: tracecontext,baggage
      - name: OTEL_TRACES_SAMPLER
        value: parentbased_traceidratio
      - name: OTEL_TRACES_SAMPLER_ARG
        value: "0.25"
      - name: OTEL_RESOURCE_ATTRIBUTES
        value: k8s.container.name=app,k8s.namespace.name=stored-pods,k8s.node.name=$(OTEL_RESOURCE_ATTRIBUTES_NODE_NAME),k8s.pod.name=$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME),k8s.pod.uid=$(OTEL_RESOURCE_ATTRIBUTES_POD_UID),service.instance.id=stored-pods.$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME).app,service.namespace=stored-pods,service.version=1,team=shop
      image: app:1
      imagePullPolicy: IfNotPresent
      name: app
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /otel-auto-instrumentation-nodejs
        name: opentelemetry-auto-instrumentation-nodejs
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    initContainers:
    - command:
      - cp
      - -r
      - /autoinstrumentation/.
      - /otel-auto-instrumentation-nodejs
      image: ghcr.io/open-telemetry/opentelemetry-operator/autoinstrumentation-nodejs:0.78.0
      imagePullPolicy: IfNotPresent
      name: opentelemetry-auto-instrumentation-nodejs
      resources:
        limits:
          cpu: 500m
          memory: 256Mi
        requests:
          cpu: 50m
          memory: 128Mi
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /otel-auto-instrumentation-nodejs
        name: opentelemetry-auto-instrumentation-nodejs
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
    volumes:
    - emptyDir:
        sizeLimit: 200Mi
      name: opentelemetry-auto-instrumentation-nodejs
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2020-01-01T00:00:00Z"
      status: "True"
      type: Ready
    phase: Running
    qosClass: Burstable
/registry/pods/stored-pods/of-a-job:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      instrumentation.opentelemetry.io/inject-nodejs: full
      otelkeeper.dev/injection-hash: 59bfde96394bfab8
      otelkeeper.dev/injection-reason: 'OwnerUnknown: nodejs: the workload''s name
        may be missing from the attributes: read Job nightly: jobs.batch "nightly"
        not found'
    creationTimestamp: "2026-12-30T05:01:32Z"
    generation: 1
    labels:
      otelkeeper.dev/injection: partial
    name: of-a-job
    namespace: stored-pods
    ownerReferences:
    - apiVersion: batch/v1
      controller: true
      kind: Job
      name: nightly
      uid: job-uid
    uid: 93bac163-bc77-4d91-99e4-cbb6b1a7550f
  spec:
    containers:
    - env:
      - name: OTEL_NODE_IP
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: status.hostIP
      - name: OTEL_POD_IP
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: status.podIP
      - name: OTEL_LOGS_EXPORTER
        value: none
      - name: MEMORY
        valueFrom:
          resourceFieldRef:
            divisor: "0"
            resource: limits.memory
      - name: NODE_OPTIONS
        value: ' --require /otel-auto-instrumentation-nodejs/autoinstrumentation.js'
      - name: OTEL_METRICS_EXPORTER
        value: otlp
      - name: OTEL_SERVICE_NAME
        value: nightly
      - name: OTEL_EXPORTER_OTLP_ENDPOINT
        value: http://gateway-collector.stored-collectors:4318
      - name: OTEL_RESOURCE_ATTRIBUTES_POD_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.name
      - name: OTEL_RESOURCE_ATTRIBUTES_POD_UID
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.uid
      - name: OTEL_RESOURCE_ATTRIBUTES_NODE_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: spec.nodeName
      - name: OTEL_PROPAGATORS
        value: tracecontext,baggage
      - name: OTEL_TRACES_SAMPLER
        value: parentbased_traceidratio
      - name: OTEL_TRACES_SAMPLER_ARG
        value: "0.25"
      - name: OTEL_RESOURCE_ATTRIBUTES
        value: k8s.container.name=app,k8s.job.name=nightly,k8s.job.uid=job-uid,k8s.namespace.name=stored-pods,k8s.node.name=$(OTEL_RESOURCE_ATTRIBUTES_NODE_NAME),k8s.pod.name=$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME),k8s.pod.uid=$(OTEL_RESOURCE_ATTRIBUTES_POD_UID),service.instance.id=stored-pods.$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME).app,service.namespace=stored-pods,service.version=1,team=shop
      image: app:1
      imagePullPolicy: IfNotPresent
      name: app
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /otel-auto-instrumentation-nodejs
        name: opentelemetry-auto-instrumentation-nodejs
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    initContainers:
    - command:
      - cp
      - -r
      - /autoinstrumentation/.
      - /otel-auto-instrumentation-nodejs
      image: ghcr.io/open-telemetry/opentelemetry-operator/autoinstrumentation-nodejs:0.78.0
      imagePullPolicy: IfNotPresent
      name: opentelemetry-auto-instrumentation-nodejs
      resources:
        limits:
          cpu: 500m
          memory: 256Mi
        requests:
          cpu: 50m
          memory: 128Mi
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /otel-auto-instrumentation-nodejs
        name: opentelemetry-auto-instrumentation-nodejs
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
    volumes:
    - emptyDir:
        sizeLimit: 200Mi
      name: opentelemetry-auto-instrumentation-nodejs
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2020-01-01T00:00:00Z"
      status: "True"
      type: Ready
    phase: Running
    qosClass: Burstable
/registry/pods/stored-pods/port-conflict:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      instrumentation.opentelemetry.io/inject-java: full
      otelkeeper.dev/injection-hash: c58683ea890855bd
      otelkeeper.dev/injection-reason: 'PodConflict: sidecar: container app already
        uses port 8888: move it, or change the collector''s config'
      sidecar.opentelemetry.io/inject: local
    creationTimestamp: "2026-12-30T05:01:32Z"
    generation: 1
    labels:
      otelkeeper.dev/injection: partial
    name: port-conflict
    namespace: stored-pods
    uid: 117a0d4a-c18b-496c-b125-4472e2db3e93
  spec:
    containers:
    - env:
      - name: OTEL_NODE_IP
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: status.hostIP
      - name: OTEL_POD_IP
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: status.podIP
      - name: OTEL_JAVAAGENT_DEBUG
        value: "false"
      - name: OTEL_LOGS_EXPORTER
        value: none
      - name: MEMORY
        valueFrom:
          resourceFieldRef:
            divisor: "0"
            resource: limits.memory
      - name: JAVA_TOOL_OPTIONS
        value: ' -javaagent:/otel-auto-instrumentation-java-app/javaagent.jar -Dotel.javaagent.extensions=/otel-auto-instrumentation-java-app/extensions'
      - name: OTEL_SERVICE_NAME
        value: port-conflict
      - name: OTEL_EXPORTER_OTLP_ENDPOINT
        value: http://gateway-collector.stored-collectors:4318
      - name: OTEL_RESOURCE_ATTRIBUTES_POD_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.name
      - name: OTEL_RESOURCE_ATTRIBUTES_POD_UID
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.uid
      - name: OTEL_RESOURCE_ATTRIBUTES_NODE_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: spec.nodeName
      - name: OTEL_PROPAGATORS
        value: tracecontext,baggage
      - name: OTEL_TRACES_SAMPLER
        value: parentbased_traceidratio
      - name: OTEL_TRACES_SAMPLER_ARG
        value: "0.25"
      - name: OTEL_RESOURCE_ATTRIBUTES
        value: k8s.container.name=app,k8s.namespace.name=stored-pods,k8s.node.name=$(OTEL_RESOURCE_ATTRIBUTES_NODE_NAME),k8s.pod.name=$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME),k8s.pod.uid=$(OTEL_RESOURCE_ATTRIBUTES_POD_UID),service.instance.id=stored-pods.$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME).app,service.namespace=stored-pods,service.version=1,team=shop
      image: app:1
      imagePullPolicy: IfNotPresent
      name: app
      ports:
      - containerPort: 8888
        protocol: TCP
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /otel-auto-instrumentation-java-app
        name: opentelemetry-auto-instrumentation-java
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    initContainers:
    - command:
      - cp
      - /javaagent.jar
      - /otel-auto-instrumentation-java/javaagent.jar
      image: ghcr.io/open-telemetry/opentelemetry-operator/autoinstrumentation-java:2.30.0
      imagePullPolicy: IfNotPresent
      name: opentelemetry-auto-instrumentation-java
      resources:
        limits:
          memory: 64Mi
        requests:
          cpu: 50m
          memory: 64Mi
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /otel-auto-instrumentation-java
        name: opentelemetry-auto-instrumentation-java
    - command:
      - cp
      - -r
      - /extensions/.
      - /otel-auto-instrumentation-java/extensions
      image: example.com/extension:1
      imagePullPolicy: IfNotPresent
      name: opentelemetry-auto-instrumentation-extension-0
      resources:
        limits:
          memory: 64Mi
        requests:
          cpu: 50m
          memory: 64Mi
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /otel-auto-instrumentation-java
        name: opentelemetry-auto-instrumentation-java
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
    volumes:
    - emptyDir:
        sizeLimit: 200Mi
      name: opentelemetry-auto-instrumentation-java
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2020-01-01T00:00:00Z"
      status: "True"
      type: Ready
    phase: Running
    qosClass: Burstable
/registry/pods/stored-pods/python:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      instrumentation.opentelemetry.io/inject-python: full
      otelkeeper.dev/injection-hash: 1d914584dd489a95
    creationTimestamp: "2026-12-30T05:01:32Z"
    generation: 1
    labels:
      otelkeeper.dev/injection: injected
    name: python
    namespace: stored-pods
    uid: 1ff94818-4066-4ce5-9a1a-56720edce9af
  spec:
    containers:
    - env:
      - name: OTEL_NODE_IP
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: status.hostIP
      - name: OTEL_POD_IP
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: status.podIP
      - name: PYTHONPATH
        value: /otel-auto-instrumentation-python/opentelemetry/instrumentation/auto_instrumentation:/otel-auto-instrumentation-python
      - name: OTEL_LOGS_EXPORTER
        value: none
      - name: MEMORY
        valueFrom:
          resourceFieldRef:
            divisor: "0"
            resource: limits.memory
      - name: OTEL_EXPORTER_OTLP_PROTOCOL
        value: http/protobuf
      - name: OTEL_TRACES_EXPORTER
        value: otlp
      - name: OTEL_METRICS_EXPORTER
        value: otlp
      - name: OTEL_SERVICE_NAME
        value: python
      - name: OTEL_EXPORTER_OTLP_ENDPOINT
        value: http://gateway-collector.stored-collectors:4318
      - name: OTEL_RESOURCE_ATTRIBUTES_POD_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.name
      - name: OTEL_RESOURCE_ATTRIBUTES_POD_UID
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.uid
      - name: OTEL_RESOURCE_ATTRIBUTES_NODE_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: spec.nodeName
      - name: OTEL_PROPAGATORS
        value: tracecontext,baggage
      - name: OTEL_TRACES_SAMPLER
        value: parentbased_traceidratio
      - name: OTEL_TRACES_SAMPLER_ARG
        value: "0.25"
      - name: OTEL_RESOURCE_ATTRIBUTES
        value: k8s.container.name=app,k8s.namespace.name=stored-pods,k8s.node.name=$(OTEL_RESOURCE_ATTRIBUTES_NODE_NAME),k8s.pod.name=$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME),k8s.pod.uid=$(OTEL_RESOURCE_ATTRIBUTES_POD_UID),service.instance.id=stored-pods.$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME).app,service.namespace=stored-pods,service.version=1,team=shop
      image: app:1
      imagePullPolicy: IfNotPresent
      name: app
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /otel-auto-instrumentation-python
        name: opentelemetry-auto-instrumentation-python
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    initContainers:
    - command:
      - cp
      - -r
      - /autoinstrumentation/.
      - /otel-auto-instrumentation-python
      image: ghcr.io/open-telemetry/opentelemetry-operator/autoinstrumentation-python:0.64b0
      imagePullPolicy: IfNotPresent
      name: opentelemetry-auto-instrumentation-python
      resources:
        limits:
          cpu: 500m
          memory: 256Mi
        requests:
          cpu: 50m
          memory: 64Mi
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /otel-auto-instrumentation-python
        name: opentelemetry-auto-instrumentation-python
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
    volumes:
    - emptyDir:
        sizeLimit: 200Mi
      name: opentelemetry-auto-instrumentation-python
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2020-01-01T00:00:00Z"
      status: "True"
      type: Ready
    phase: Running
    qosClass: Burstable
/registry/pods/stored-pods/restricted:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      instrumentation.opentelemetry.io/inject-java: full
      otelkeeper.dev/injection-hash: c58683ea890855bd
      sidecar.opentelemetry.io/inject: local
    creationTimestamp: "2026-12-30T05:01:32Z"
    generation: 1
    labels:
      otelkeeper.dev/injection: injected
      sidecar.opentelemetry.io/injected: stored-pods.local
    name: restricted
    namespace: stored-pods
    uid: 585b87b3-0553-4572-9be9-71e089f622a5
  spec:
    containers:
    - env:
      - name: OTEL_NODE_IP
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: status.hostIP
      - name: OTEL_POD_IP
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: status.podIP
      - name: OTEL_JAVAAGENT_DEBUG
        value: "false"
      - name: OTEL_LOGS_EXPORTER
        value: none
      - name: MEMORY
        valueFrom:
          resourceFieldRef:
            divisor: "0"
            resource: limits.memory
      - name: JAVA_TOOL_OPTIONS
        value: ' -javaagent:/otel-auto-instrumentation-java-app/javaagent.jar -Dotel.javaagent.extensions=/otel-auto-instrumentation-java-app/extensions'
      - name: OTEL_SERVICE_NAME
        value: restricted
      - name: OTEL_EXPORTER_OTLP_ENDPOINT
        value: http://gateway-collector.stored-collectors:4318
      - name: OTEL_RESOURCE_ATTRIBUTES_POD_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.name
      - name: OTEL_RESOURCE_ATTRIBUTES_POD_UID
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.uid
      - name: OTEL_RESOURCE_ATTRIBUTES_NODE_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: spec.nodeName
      - name: OTEL_PROPAGATORS
        value: tracecontext,baggage
      - name: OTEL_TRACES_SAMPLER
        value: parentbased_traceidratio
      - name: OTEL_TRACES_SAMPLER_ARG
        value: "0.25"
      - name: OTEL_RESOURCE_ATTRIBUTES
        value: k8s.container.name=app,k8s.namespace.name=stored-pods,k8s.node.name=$(OTEL_RESOURCE_ATTRIBUTES_NODE_NAME),k8s.pod.name=$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME),k8s.pod.uid=$(OTEL_RESOURCE_ATTRIBUTES_POD_UID),service.instance.id=stored-pods.$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME).app,service.namespace=stored-pods,service.version=1,team=shop
      image: app:1
      imagePullPolicy: IfNotPresent
      name: app
      resources: {}
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /otel-auto-instrumentation-java-app
        name: opentelemetry-auto-instrumentation-java
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    initContainers:
    - args:
      - --config=env:OTEL_CONFIG
      env:
      - name: POD_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.name
      - name: GOMEMLIMIT
        valueFrom:
          resourceFieldRef:
            containerName: otc-container
            divisor: "0"
            resource: limits.memory
      - name: GOMAXPROCS
        valueFrom:
          resourceFieldRef:
            containerName: otc-container
            divisor: "0"
            resource: limits.cpu
      - name: OTEL_CONFIG
        value: |
          receivers:
            otlp:
              protocols:
                http:
                  endpoint: localhost:4318
          exporters:
            otlp:
              endpoint: ${env:BACKEND}
          service:
            telemetry:
              metrics:
                readers:
                  - pull:
                      exporter:
                        prometheus:
                          host: 0.0.0.0
                          port: 8888
            pipelines:
              traces:
                exporters:
                  - otlp
                receivers:
                  - otlp
      - name: OTEL_RESOURCE_ATTRIBUTES_POD_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.name
      - name: OTEL_RESOURCE_ATTRIBUTES_POD_UID
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.uid
      - name: OTEL_RESOURCE_ATTRIBUTES_NODE_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: spec.nodeName
      - name: OTEL_RESOURCE_ATTRIBUTES
        value: k8s.namespace.name=stored-pods,k8s.node.name=$(OTEL_RESOURCE_ATTRIBUTES_NODE_NAME),k8s.pod.name=$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME),k8s.pod.uid=$(OTEL_RESOURCE_ATTRIBUTES_POD_UID)
      image: ghcr.io/open-telemetry/opentelemetry-collector-releases/opentelemetry-collector:0.158.0
      imagePullPolicy: IfNotPresent
      name: otc-container
      ports:
      - containerPort: 8888
        name: metrics
        protocol: TCP
      - containerPort: 4318
        name: otlp-http
        protocol: TCP
      resources:
        limits:
          memory: 128Mi
        requests:
          memory: 128Mi
      restartPolicy: Always
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        runAsUser: 10001
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    - command:
      - cp
      - /javaagent.jar
      - /otel-auto-instrumentation-java/javaagent.jar
      image: ghcr.io/open-telemetry/opentelemetry-operator/autoinstrumentation-java:2.30.0
      imagePullPolicy: IfNotPresent
      name: opentelemetry-auto-instrumentation-java
      resources:
        limits:
          memory: 64Mi
        requests:
          cpu: 50m
          memory: 64Mi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        runAsUser: 65532
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /otel-auto-instrumentation-java
        name: opentelemetry-auto-instrumentation-java
    - command:
      - cp
      - -r
      - /extensions/.
      - /otel-auto-instrumentation-java/extensions
      image: example.com/extension:1
      imagePullPolicy: IfNotPresent
      name: opentelemetry-auto-instrumentation-extension-0
      resources:
        limits:
          memory: 64Mi
        requests:
          cpu: 50m
          memory: 64Mi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        runAsUser: 65532
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /otel-auto-instrumentation-java
        name: opentelemetry-auto-instrumentation-java
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext:
      runAsNonRoot: true
      seccompProfile:
        type: RuntimeDefault
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
    volumes:
    - emptyDir:
        sizeLimit: 200Mi
      name: opentelemetry-auto-instrumentation-java
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2020-01-01T00:00:00Z"
      status: "True"
      type: Ready
    phase: Running
    qosClass: Burstable
/registry/pods/stored-pods/sdk:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      instrumentation.opentelemetry.io/inject-sdk: full
      otelkeeper.dev/injection-hash: a96fcc37e0e2a14d
    creationTimestamp: "2026-12-30T05:01:32Z"
    generation: 1
    labels:
      otelkeeper.dev/injection: injected
    name: sdk
    namespace: stored-pods
    uid: 104746ee-d7c7-46b0-a213-744db3cb3bb1
  spec:
    containers:
    - env:
      - name: OTEL_NODE_IP
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: status.hostIP
      - name: OTEL_POD_IP
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: status.podIP
      - name: OTEL_LOGS_EXPORTER
        value: none
      - name: MEMORY
        valueFrom:
          resourceFieldRef:
            divisor: "0"
            resource: limits.memory
      - name: OTEL_SERVICE_NAME
        value: sdk
      - name: OTEL_EXPORTER_OTLP_ENDPOINT
        value: http://gateway-collector.stored-collectors:4318
      - name: OTEL_RESOURCE_ATTRIBUTES_POD_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.name
      - name: OTEL_RESOURCE_ATTRIBUTES_POD_UID
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.uid
      - name: OTEL_RESOURCE_ATTRIBUTES_NODE_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: spec.nodeName
      - name: OTEL_PROPAGATORS
        value: tracecontext,baggage
      - name: OTEL_TRACES_SAMPLER
        value: parentbased_traceidratio
      - name: OTEL_TRACES_SAMPLER_ARG
        value: "0.25"
      - name: OTEL_RESOURCE_ATTRIBUTES
        value: k8s.container.name=app,k8s.namespace.name=stored-pods,k8s.node.name=$(OTEL_RESOURCE_ATTRIBUTES_NODE_NAME),k8s.pod.name=$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME),k8s.pod.uid=$(OTEL_RESOURCE_ATTRIBUTES_POD_UID),service.instance.id=stored-pods.$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME).app,service.namespace=stored-pods,service.version=1,team=shop
      image: app:1
      imagePullPolicy: IfNotPresent
      name: app
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2020-01-01T00:00:00Z"
      status: "True"
      type: Ready
    phase: Running
    qosClass: BestEffort
/registry/pods/stored-pods/sidecar:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      otelkeeper.dev/injection-hash: e94901b5b67913cb
      sidecar.opentelemetry.io/inject: local
    creationTimestamp: "2026-12-30T05:01:32Z"
    generation: 1
    labels:
      otelkeeper.dev/injection: injected
      sidecar.opentelemetry.io/injected: stored-pods.local
    name: sidecar
    namespace: stored-pods
    uid: 40020080-3764-407b-b186-4c256bf049ff
  spec:
    containers:
    - image: app:1
      imagePullPolicy: IfNotPresent
      name: app
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    initContainers:
    - args:
      - --config=env:OTEL_CONFIG
      env:
      - name: POD_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.name
      - name: GOMEMLIMIT
        valueFrom:
          resourceFieldRef:
            containerName: otc-container
            divisor: "0"
            resource: limits.memory
      - name: GOMAXPROCS
        valueFrom:
          resourceFieldRef:
            containerName: otc-container
            divisor: "0"
            resource: limits.cpu
      - name: OTEL_CONFIG
        value: |
          receivers:
            otlp:
              protocols:
                http:
                  endpoint: localhost:4318
          exporters:
            otlp:
              endpoint: ${env:BACKEND}
          service:
            telemetry:
              metrics:
                readers:
                  - pull:
                      exporter:
                        prometheus:
                          host: 0.0.0.0
                          port: 8888
            pipelines:
              traces:
                exporters:
                  - otlp
                receivers:
                  - otlp
      - name: OTEL_RESOURCE_ATTRIBUTES_POD_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.name
      - name: OTEL_RESOURCE_ATTRIBUTES_POD_UID
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.uid
      - name: OTEL_RESOURCE_ATTRIBUTES_NODE_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: spec.nodeName
      - name: OTEL_RESOURCE_ATTRIBUTES
        value: k8s.namespace.name=stored-pods,k8s.node.name=$(OTEL_RESOURCE_ATTRIBUTES_NODE_NAME),k8s.pod.name=$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME),k8s.pod.uid=$(OTEL_RESOURCE_ATTRIBUTES_POD_UID)
      image: ghcr.io/open-telemetry/opentelemetry-collector-releases/opentelemetry-collector:0.158.0
      imagePullPolicy: IfNotPresent
      name: otc-container
      ports:
      - containerPort: 8888
        name: metrics
        protocol: TCP
      - containerPort: 4318
        name: otlp-http
        protocol: TCP
      resources:
        limits:
          memory: 128Mi
        requests:
          memory: 128Mi
      restartPolicy: Always
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2020-01-01T00:00:00Z"
      status: "True"
      type: Ready
    phase: Running
    qosClass: Burstable
/registry/pods/stored-pods/two-languages:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      instrumentation.opentelemetry.io/inject-java: full
      instrumentation.opentelemetry.io/inject-nodejs: empty
      instrumentation.opentelemetry.io/java-container-names: app
      instrumentation.opentelemetry.io/nodejs-container-names: web
      otelkeeper.dev/injection-hash: 5de4ffaef11b7ae5
    creationTimestamp: "2026-12-30T05:01:32Z"
    generation: 1
    labels:
      otelkeeper.dev/injection: injected
    name: two-languages
    namespace: stored-pods
    uid: 686be7ce-9706-422d-823a-6d22c9233738
  spec:
    containers:
    - env:
      - name: OTEL_NODE_IP
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: status.hostIP
      - name: OTEL_POD_IP
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: status.podIP
      - name: JAVA_TOOL_OPTIONS
        value: -Xmx64m -javaagent:/otel-auto-instrumentation-java-app/javaagent.jar
          -Dotel.javaagent.extensions=/otel-auto-instrumentation-java-app/extensions
      - name: OTEL_JAVAAGENT_DEBUG
        value: "false"
      - name: OTEL_LOGS_EXPORTER
        value: none
      - name: MEMORY
        valueFrom:
          resourceFieldRef:
            divisor: "0"
            resource: limits.memory
      - name: OTEL_SERVICE_NAME
        value: two-languages
      - name: OTEL_EXPORTER_OTLP_ENDPOINT
        value: http://gateway-collector.stored-collectors:4318
      - name: OTEL_RESOURCE_ATTRIBUTES_POD_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.name
      - name: OTEL_RESOURCE_ATTRIBUTES_POD_UID
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.uid
      - name: OTEL_RESOURCE_ATTRIBUTES_NODE_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: spec.nodeName
      - name: OTEL_PROPAGATORS
        value: tracecontext,baggage
      - name: OTEL_TRACES_SAMPLER
        value: parentbased_traceidratio
      - name: OTEL_TRACES_SAMPLER_ARG
        value: "0.25"
      - name: OTEL_RESOURCE_ATTRIBUTES
        value: k8s.container.name=app,k8s.namespace.name=stored-pods,k8s.node.name=$(OTEL_RESOURCE_ATTRIBUTES_NODE_NAME),k8s.pod.name=$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME),k8s.pod.uid=$(OTEL_RESOURCE_ATTRIBUTES_POD_UID),service.instance.id=stored-pods.$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME).app,service.namespace=stored-pods,service.version=1,team=shop
      image: app:1
      imagePullPolicy: IfNotPresent
      name: app
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /otel-auto-instrumentation-java-app
        name: opentelemetry-auto-instrumentation-java
    - env:
      - name: OTEL_NODE_IP
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: status.hostIP
      - name: OTEL_POD_IP
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: status.podIP
      - name: OTELKEEPER_ORIGINAL_NODE_OPTIONS
        valueFrom:
          configMapKeyRef:
            key: options
            name: web
      - name: NODE_OPTIONS
        value: $(OTELKEEPER_ORIGINAL_NODE_OPTIONS) --require /otel-auto-instrumentation-nodejs/autoinstrumentation.js
      - name: OTEL_METRICS_EXPORTER
        value: otlp
      - name: OTEL_SERVICE_NAME
        value: two-languages
      - name: OTEL_RESOURCE_ATTRIBUTES_POD_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.name
      - name: OTEL_RESOURCE_ATTRIBUTES_NODE_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: spec.nodeName
      - name: OTEL_RESOURCE_ATTRIBUTES
        value: k8s.container.name=web,k8s.namespace.name=stored-pods,k8s.node.name=$(OTEL_RESOURCE_ATTRIBUTES_NODE_NAME),k8s.pod.name=$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME),service.instance.id=stored-pods.$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME).web,service.namespace=stored-pods,service.version=1
      image: web:1
      imagePullPolicy: IfNotPresent
      name: web
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /otel-auto-instrumentation-nodejs
        name: opentelemetry-auto-instrumentation-nodejs
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    initContainers:
    - command:
      - cp
      - /javaagent.jar
      - /otel-auto-instrumentation-java/javaagent.jar
      image: ghcr.io/open-telemetry/opentelemetry-operator/autoinstrumentation-java:2.30.0
      imagePullPolicy: IfNotPresent
      name: opentelemetry-auto-instrumentation-java
      resources:
        limits:
          memory: 64Mi
        requests:
          cpu: 50m
          memory: 64Mi
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /otel-auto-instrumentation-java
        name: opentelemetry-auto-instrumentation-java
    - command:
      - cp
      - -r
      - /extensions/.
      - /otel-auto-instrumentation-java/extensions
      image: example.com/extension:1
      imagePullPolicy: IfNotPresent
      name: opentelemetry-auto-instrumentation-extension-0
      resources:
        limits:
          memory: 64Mi
        requests:
          cpu: 50m
          memory: 64Mi
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /otel-auto-instrumentation-java
        name: opentelemetry-auto-instrumentation-java
    - command:
      - cp
      - -r
      - /autoinstrumentation/.
      - /otel-auto-instrumentation-nodejs
      image: ghcr.io/open-telemetry/opentelemetry-operator/autoinstrumentation-nodejs:0.78.0
      imagePullPolicy: IfNotPresent
      name: opentelemetry-auto-instrumentation-nodejs
      resources:
        limits:
          cpu: 500m
          memory: 256Mi
        requests:
          cpu: 50m
          memory: 128Mi
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /otel-auto-instrumentation-nodejs
        name: opentelemetry-auto-instrumentation-nodejs
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
    volumes:
    - emptyDir:
        sizeLimit: 200Mi
      name: opentelemetry-auto-instrumentation-java
    - emptyDir:
        sizeLimit: 200Mi
      name: opentelemetry-auto-instrumentation-nodejs
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2020-01-01T00:00:00Z"
      status: "True"
      type: Ready
    phase: Running
    qosClass: Burstable
/registry/pods/stored-pods/two-problems:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      instrumentation.opentelemetry.io/inject-java: mistyped
      otelkeeper.dev/injection-hash: 940b7c8360f64773
      otelkeeper.dev/injection-reason: |-
        CollectorNotFound: sidecar: there is no sidecar collector stored-pods/mistyped: create it, or correct the name
        InstrumentationNotFound: java: there is no Instrumentation stored-pods/mistyped: create it, or correct the name
      sidecar.opentelemetry.io/inject: mistyped
    creationTimestamp: "2026-12-30T05:01:33Z"
    generation: 1
    labels:
      otelkeeper.dev/injection: skipped
    name: two-problems
    namespace: stored-pods
    uid: 3f4921f0-7893-4180-bceb-854819d4a427
  spec:
    containers:
    - image: app:1
      imagePullPolicy: IfNotPresent
      name: app
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2020-01-01T00:00:00Z"
      status: "True"
      type: Ready
    phase: Running
    qosClass: BestEffort
/registry/replicasets/stored-pods/cart-69899dd47d:
  apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "1"
      deployment.kubernetes.io/max-replicas: "2"
      deployment.kubernetes.io/revision: "1"
      otelkeeper.dev/restart: auto
    creationTimestamp: "2026-12-30T05:01:31Z"
    generation: 1
    labels:
      app: cart
      pod-template-hash: 69899dd47d
    name: cart-69899dd47d
    namespace: stored-pods
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: cart
      uid: 2ea3c493-fbc2-4b58-a5ac-e3f1b84da83c
    uid: 3fd971ba-eca4-4e0f-beab-d30a30770d5a
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: cart
        pod-template-hash: 69899dd47d
    template:
      metadata:
        annotations:
          instrumentation.opentelemetry.io/inject-java: full
          sidecar.opentelemetry.io/inject: local
        labels:
          app: cart
          pod-template-hash: 69899dd47d
      spec:
        containers:
        - image: app:1
          imagePullPolicy: IfNotPresent
          name: app
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    availableReplicas: 1
    fullyLabeledReplicas: 1
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
/registry/replicasets/stored-pods/conflict-85d5cb4b9c:
  apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "1"
      deployment.kubernetes.io/max-replicas: "2"
      deployment.kubernetes.io/revision: "1"
      otelkeeper.dev/restart: auto
    creationTimestamp: "2026-12-30T05:01:31Z"
    generation: 1
    labels:
      app: conflict
      pod-template-hash: 85d5cb4b9c
    name: conflict-85d5cb4b9c
    namespace: stored-pods
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: conflict
      uid: c46b8ff1-3d32-4fff-920f-2f5708a6731d
    uid: 21ed8c07-e04d-4819-bb7e-b45eed73d646
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: conflict
        pod-template-hash: 85d5cb4b9c
    template:
      metadata:
        annotations:
          instrumentation.opentelemetry.io/inject-java: full
          sidecar.opentelemetry.io/inject: local
        labels:
          app: conflict
          pod-template-hash: 85d5cb4b9c
      spec:
        containers:
        - image: app:1
          imagePullPolicy: IfNotPresent
          name: app
          ports:
          - containerPort: 8888
            protocol: TCP
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    availableReplicas: 1
    fullyLabeledReplicas: 1
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
/registry/serviceaccounts/stored-pods/local-collector:
  apiVersion: v1
  kind: ServiceAccount
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 2202c510a718996c767b
    creationTimestamp: "2026-12-30T05:01:26Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-pods.local
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: local-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:otelkeeper.dev/applied-hash: {}
          f:labels:
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
            f:app.kubernetes.io/part-of: {}
            f:app.kubernetes.io/version: {}
          f:ownerReferences:
            k:{"uid":"fa8528e0-f609-4258-a3d8-2a800e86728b"}: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:26Z"
    name: local-collector
    namespace: stored-pods
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: local
      uid: fa8528e0-f609-4258-a3d8-2a800e86728b
    uid: 2daf0e7b-3ec1-4a12-9331-e6ef4391058c
