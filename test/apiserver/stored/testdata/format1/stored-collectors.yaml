# Written by TestRecord from what a release stored. Do not edit.
/registry/clusterrolebindings/gateway-stored-collectors-collector:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 9f72b345daf8091a34fb
      otelkeeper.dev/owner: stored-collectors/gateway/707c86b7-81b5-4711-8e08-a2cd8d2656fb
    creationTimestamp: "2026-12-30T05:01:22Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.gateway
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: gateway-stored-collectors-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
    managedFields:
    - apiVersion: rbac.authorization.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:otelkeeper.dev/applied-hash: {}
            f:otelkeeper.dev/owner: {}
          f:labels:
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
            f:app.kubernetes.io/part-of: {}
            f:app.kubernetes.io/version: {}
        f:roleRef: {}
        f:subjects: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:22Z"
    name: gateway-stored-collectors-collector
    uid: b2942a28-1108-49c9-ab49-545fdab7f7e4
  roleRef:
    apiGroup: rbac.authorization.k8s.io
    kind: ClusterRole
    name: gateway-stored-collectors-cluster-role
  subjects:
  - kind: ServiceAccount
    name: gateway-collector
    namespace: stored-collectors
/registry/clusterroles/gateway-stored-collectors-cluster-role:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: be0e49abf36a4533d389
      otelkeeper.dev/owner: stored-collectors/gateway/707c86b7-81b5-4711-8e08-a2cd8d2656fb
    creationTimestamp: "2026-12-30T05:01:22Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.gateway
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: gateway-stored-collectors-cluster-role
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
    managedFields:
    - apiVersion: rbac.authorization.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:otelkeeper.dev/applied-hash: {}
            f:otelkeeper.dev/owner: {}
          f:labels:
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
            f:app.kubernetes.io/part-of: {}
            f:app.kubernetes.io/version: {}
        f:rules: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:22Z"
    name: gateway-stored-collectors-cluster-role
    uid: 29fbf002-0bb1-4808-96c8-b6dfe3f4b5b1
  rules:
  - apiGroups:
    - ""
    resources:
    - namespaces
    - pods
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - apps
    resources:
    - replicasets
    verbs:
    - get
    - list
    - watch
/registry/configmaps/stored-collectors/agent-collector-55052941:
  apiVersion: v1
  data:
    collector.yaml: |
      receivers:
        otlp:
          protocols:
            grpc:
              endpoint: 0.0.0.0:4317
      exporters:
        debug: {}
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
              - debug
            receivers:
              - otlp
  kind: ConfigMap
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 6a80f85e5287fd50e7ee
    creationTimestamp: "2026-12-30T05:01:22Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.agent
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: agent-collector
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
            k:{"uid":"0f5a6d19-6eb8-44ba-bf82-af51b7678328"}: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:22Z"
    name: agent-collector-55052941
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: agent
      uid: 0f5a6d19-6eb8-44ba-bf82-af51b7678328
    uid: c643d8d2-2557-414f-b05c-c00f4cf983f4
/registry/configmaps/stored-collectors/fleet-opamp-bridge:
  apiVersion: v1
  data:
    remoteconfiguration.yaml: |
      capabilities:
        AcceptsRemoteConfig: true
        ReportsEffectiveConfig: true
        ReportsHealth: true
        ReportsRemoteConfig: true
        ReportsStatus: true
      componentsAllowed:
        exporters:
        - debug
        receivers:
        - otlp
      endpoint: wss://opamp.example/v1/opamp
      headers:
        Authorization: Bearer ${TOKEN}
      name: fleet
  kind: ConfigMap
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 0a6e900054602c322270
    creationTimestamp: "2026-12-30T05:01:22Z"
    labels:
      app.kubernetes.io/component: opentelemetry-opamp-bridge
      app.kubernetes.io/instance: stored-collectors.fleet
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: fleet-opamp-bridge
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:remoteconfiguration.yaml: {}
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
            k:{"uid":"7f834c33-7b99-493b-a699-f57ffd04dbe5"}: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:22Z"
    name: fleet-opamp-bridge
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: OpAMPBridge
      name: fleet
      uid: 7f834c33-7b99-493b-a699-f57ffd04dbe5
    uid: 1ba32ad5-7a8a-4362-b66d-656fa8b2f8c0
/registry/configmaps/stored-collectors/gateway-collector-b42cd442:
  apiVersion: v1
  data:
    collector.yaml: |
      receivers:
        otlp:
          protocols:
            grpc:
              endpoint: 0.0.0.0:4317
            http:
              endpoint: 0.0.0.0:4318
      exporters:
        otlphttp:
          endpoint: https://backend.example.com
          headers:
            Authorization: Bearer ${env:TOKEN}
      processors:
        attributes:
          actions:
            - action: insert
              key: word
              value: "yes"
            - action: insert
              key: digits
              value: "0123"
            - action: insert
              key: empty
              value: ""
            - action: insert
              key: lines
              value: "first\nsecond\n"
            - action: insert
              key: marks
              value: "größe: <a & b> #1 'x'"
            - action: insert
              key: long
              value: a value of more than eighty columns, which some YAML libraries would fold over two lines
        k8sattributes: {}
        memory_limiter:
          check_interval: 1s
          limit_percentage: 80
        probabilistic_sampler:
          hash_seed: 4000000000
          sampling_percentage: 12.5
      extensions:
        health_check:
          endpoint: 0.0.0.0:13133
          path: /
      service:
        extensions:
          - health_check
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
              - otlphttp
            processors:
              - memory_limiter
              - k8sattributes
              - probabilistic_sampler
              - attributes
            receivers:
              - otlp
  kind: ConfigMap
  metadata:
    annotations:
      example.com/contact: telemetry@example.com
      otelkeeper.dev/applied-hash: 807a2788f1a3600edc60
    creationTimestamp: "2026-12-30T05:01:22Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.gateway
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: gateway-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
      team: telemetry
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:collector.yaml: {}
        f:metadata:
          f:annotations:
            f:example.com/contact: {}
            f:otelkeeper.dev/applied-hash: {}
          f:labels:
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
            f:app.kubernetes.io/part-of: {}
            f:app.kubernetes.io/version: {}
            f:team: {}
          f:ownerReferences:
            k:{"uid":"707c86b7-81b5-4711-8e08-a2cd8d2656fb"}: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:22Z"
    name: gateway-collector-b42cd442
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: gateway
      uid: 707c86b7-81b5-4711-8e08-a2cd8d2656fb
    uid: ee7be558-7c5a-4f0e-8167-04c632d30e2c
/registry/configmaps/stored-collectors/held-collector-55052941:
  apiVersion: v1
  data:
    collector.yaml: |
      receivers:
        otlp:
          protocols:
            grpc:
              endpoint: 0.0.0.0:4317
      exporters:
        debug: {}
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
              - debug
            receivers:
              - otlp
  kind: ConfigMap
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: c36f10bab624d553b021
    creationTimestamp: "2026-12-30T05:01:19Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.held
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: held-collector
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
            k:{"uid":"48e3ac7e-5b21-4ab1-b835-e0f75781aa38"}: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:19Z"
    name: held-collector-55052941
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: held
      uid: 48e3ac7e-5b21-4ab1-b835-e0f75781aa38
    uid: 3552895f-93c4-48ae-8466-ce73142b356f
/registry/configmaps/stored-collectors/migrated-collector-75dbf547:
  apiVersion: v1
  data:
    collector.yaml: |
      receivers:
        otlp:
          protocols:
            grpc:
              endpoint: 0.0.0.0:4317
      exporters:
        debug:
          verbosity: detailed
        otlp:
          endpoint: backend:4317
          tls:
            insecure: true
      processors:
        memory_limiter:
          check_interval: 1s
          limit_mib: 400
      extensions: {}
      service:
        telemetry:
          metrics:
            level: detailed
            readers:
              - pull:
                  exporter:
                    prometheus:
                      host: 0.0.0.0
                      port: 8888
                      without_scope_info: true
                      without_type_suffix: true
                      without_units: true
        pipelines:
          traces:
            exporters:
              - debug
              - otlp
            processors:
              - memory_limiter
            receivers:
              - otlp
  kind: ConfigMap
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 7baaad89bbb387a03a9f
    creationTimestamp: "2026-12-30T05:01:22Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.migrated
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: migrated-collector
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
            k:{"uid":"acea7cc8-eeff-4c1e-9768-afe4bc873d13"}: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:22Z"
    name: migrated-collector-75dbf547
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: migrated
      uid: acea7cc8-eeff-4c1e-9768-afe4bc873d13
    uid: 6189bfa9-c425-4c6c-a169-20aaf958e60f
/registry/configmaps/stored-collectors/scraper-collector-c5ebe269:
  apiVersion: v1
  data:
    collector.yaml: |
      receivers:
        prometheus:
          config: {}
          target_allocator:
            collector_id: ${POD_NAME}
            endpoint: https://scraper-targetallocator:443
            interval: 30s
            tls:
              ca_file: /tls/ca.crt
              cert_file: /tls/tls.crt
              key_file: /tls/tls.key
              reload_interval: 5m
      exporters:
        debug: {}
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
          metrics:
            exporters:
              - debug
            receivers:
              - prometheus
  kind: ConfigMap
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 04c98518b59fd31b09e3
    creationTimestamp: "2026-12-30T05:01:22Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.scraper
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: scraper-collector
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
            k:{"uid":"2f7ba0a1-7bb1-4336-8327-683dee6e784c"}: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:22Z"
    name: scraper-collector-c5ebe269
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: scraper
      uid: 2f7ba0a1-7bb1-4336-8327-683dee6e784c
    uid: f48c6cf6-6ce7-4909-9814-91ce148d699d
/registry/configmaps/stored-collectors/scraper-targetallocator:
  apiVersion: v1
  data:
    targetallocator.yaml: |
      allocation_strategy: consistent-hashing
      collector_not_ready_grace_period: 30s
      collector_selector:
        matchexpressions: []
        matchlabels:
          app.kubernetes.io/component: opentelemetry-collector
          app.kubernetes.io/instance: stored-collectors.scraper
          app.kubernetes.io/managed-by: opentelemetry-operator
          app.kubernetes.io/part-of: opentelemetry
      config:
        scrape_configs:
          - job_name: pods
            kubernetes_sd_configs:
              - role: pod
            relabel_configs:
              - replacement: $1
                source_labels:
                  - __meta_kubernetes_pod_name
                target_label: pod
      filter_strategy: relabel-config
      https:
        ca_file_path: /tls/ca.crt
        enabled: true
        listen_addr: ":8443"
        tls_cert_file_path: /tls/tls.crt
        tls_key_file_path: /tls/tls.key
  kind: ConfigMap
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 060f21f0f35821d099d0
    creationTimestamp: "2026-12-30T05:01:23Z"
    labels:
      app.kubernetes.io/component: opentelemetry-targetallocator
      app.kubernetes.io/instance: stored-collectors.scraper
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: scraper-targetallocator
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:targetallocator.yaml: {}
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
            k:{"uid":"86b3ab33-8b02-4a9a-aee8-6403dff3b39f"}: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:23Z"
    name: scraper-targetallocator
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: TargetAllocator
      name: scraper
      uid: 86b3ab33-8b02-4a9a-aee8-6403dff3b39f
    uid: 6ce89dce-a46a-43f1-9f58-d2412a105b78
/registry/controllerrevisions/stored-collectors/agent-collector-5ddb65b494:
  apiVersion: apps/v1
  data:
    spec:
      template:
        $patch: replace
        metadata:
          annotations:
            opentelemetry-operator-config/sha256: 55052941865ebfd8ac761db792ca7038f1dc5b8ef3ef3b30759d598ad351b06c
            operator.opentelemetry.io/prometheus-annotations-added: "true"
            otelkeeper.dev/template-hash: fada42497fd9d13bd523
            prometheus.io/path: /metrics
            prometheus.io/port: "8888"
            prometheus.io/scrape: "true"
          labels:
            app.kubernetes.io/component: opentelemetry-collector
            app.kubernetes.io/instance: stored-collectors.agent
            app.kubernetes.io/managed-by: opentelemetry-operator
            app.kubernetes.io/name: agent-collector
            app.kubernetes.io/part-of: opentelemetry
            app.kubernetes.io/version: latest
        spec:
          containers:
          - args:
            - --config=/conf/collector.yaml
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
            image: ghcr.io/open-telemetry/opentelemetry-collector-releases/opentelemetry-collector:0.158.0
            imagePullPolicy: IfNotPresent
            lifecycle:
              preStop:
                sleep:
                  seconds: 5
            name: otc-container
            ports:
            - containerPort: 8888
              name: metrics
              protocol: TCP
            - containerPort: 4317
              name: otlp-grpc
              protocol: TCP
            readinessProbe:
              failureThreshold: 3
              periodSeconds: 2
              successThreshold: 1
              tcpSocket:
                port: 4317
              timeoutSeconds: 1
            resources: {}
            terminationMessagePath: /dev/termination-log
            terminationMessagePolicy: FallbackToLogsOnError
            volumeMounts:
            - mountPath: /conf
              name: otc-internal
          dnsConfig: {}
          dnsPolicy: ClusterFirst
          restartPolicy: Always
          schedulerName: default-scheduler
          securityContext: {}
          serviceAccount: agent-collector
          serviceAccountName: agent-collector
          shareProcessNamespace: false
          terminationGracePeriodSeconds: 30
          tolerations:
          - operator: Exists
          volumes:
          - configMap:
              defaultMode: 420
              items:
              - key: collector.yaml
                path: collector.yaml
              name: agent-collector-55052941
            name: otc-internal
  kind: ControllerRevision
  metadata:
    annotations:
      deprecated.daemonset.template.generation: "1"
      otelkeeper.dev/applied-hash: 701dffc250a25f233fae
    creationTimestamp: "2026-12-30T05:01:22Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.agent
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: agent-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
      controller-revision-hash: 5ddb65b494
    name: agent-collector-5ddb65b494
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: DaemonSet
      name: agent-collector
      uid: 256c1046-1622-4757-8061-99b8935856ac
    uid: 138a5caf-25e2-450f-b145-fb8c63c8b1cb
  revision: 1
/registry/controllerrevisions/stored-collectors/scraper-collector-64cc6f6ffc:
  apiVersion: apps/v1
  data:
    spec:
      template:
        $patch: replace
        metadata:
          annotations:
            opentelemetry-operator-config/sha256: c5ebe269fd5c10e58add38ac7326fb4cfac670796f72fcf3e8ace65f93441865
            operator.opentelemetry.io/prometheus-annotations-added: "true"
            otelkeeper.dev/template-hash: f097ef6a07bc0377ce05
            prometheus.io/path: /metrics
            prometheus.io/port: "8888"
            prometheus.io/scrape: "true"
          labels:
            app.kubernetes.io/component: opentelemetry-collector
            app.kubernetes.io/instance: stored-collectors.scraper
            app.kubernetes.io/managed-by: opentelemetry-operator
            app.kubernetes.io/name: scraper-collector
            app.kubernetes.io/part-of: opentelemetry
            app.kubernetes.io/version: latest
        spec:
          containers:
          - args:
            - --config=/conf/collector.yaml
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
            image: ghcr.io/open-telemetry/opentelemetry-collector-releases/opentelemetry-collector:0.158.0
            imagePullPolicy: IfNotPresent
            lifecycle:
              preStop:
                sleep:
                  seconds: 5
            name: otc-container
            ports:
            - containerPort: 8888
              name: metrics
              protocol: TCP
            resources: {}
            terminationMessagePath: /dev/termination-log
            terminationMessagePolicy: FallbackToLogsOnError
            volumeMounts:
            - mountPath: /conf
              name: otc-internal
            - mountPath: /tls
              name: scraper-ta-mtls-client
          dnsConfig: {}
          dnsPolicy: ClusterFirst
          restartPolicy: Always
          schedulerName: default-scheduler
          securityContext: {}
          serviceAccount: scraper-collector
          serviceAccountName: scraper-collector
          shareProcessNamespace: false
          terminationGracePeriodSeconds: 30
          volumes:
          - configMap:
              defaultMode: 420
              items:
              - key: collector.yaml
                path: collector.yaml
              name: scraper-collector-c5ebe269
            name: otc-internal
          - name: scraper-ta-mtls-client
            secret:
              defaultMode: 420
              secretName: scraper-ta-mtls-client
  kind: ControllerRevision
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 8d98dfe0fe2bff186175
    creationTimestamp: "2026-12-30T05:01:23Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.scraper
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: scraper-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
      controller.kubernetes.io/hash: 64cc6f6ffc
    name: scraper-collector-64cc6f6ffc
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: StatefulSet
      name: scraper-collector
      uid: d7d27a08-3848-4cef-bfc4-b2a3b3d544cf
    uid: a29d938e-f300-434b-8caa-1080edbbecce
  revision: 1
/registry/daemonsets/stored-collectors/agent-collector:
  apiVersion: apps/v1
  kind: DaemonSet
  metadata:
    annotations:
      deprecated.daemonset.template.generation: "1"
      otelkeeper.dev/applied-hash: 701dffc250a25f233fae
    creationTimestamp: "2026-12-30T05:01:22Z"
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.agent
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: agent-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
    managedFields:
    - apiVersion: apps/v1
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
            k:{"uid":"0f5a6d19-6eb8-44ba-bf82-af51b7678328"}: {}
        f:spec:
          f:minReadySeconds: {}
          f:selector: {}
          f:template:
            f:metadata:
              f:annotations:
                f:opentelemetry-operator-config/sha256: {}
                f:operator.opentelemetry.io/prometheus-annotations-added: {}
                f:otelkeeper.dev/template-hash: {}
                f:prometheus.io/path: {}
                f:prometheus.io/port: {}
                f:prometheus.io/scrape: {}
              f:labels:
                f:app.kubernetes.io/component: {}
                f:app.kubernetes.io/instance: {}
                f:app.kubernetes.io/managed-by: {}
                f:app.kubernetes.io/name: {}
                f:app.kubernetes.io/part-of: {}
                f:app.kubernetes.io/version: {}
            f:spec:
              f:containers:
                k:{"name":"otc-container"}:
                  .: {}
                  f:args: {}
                  f:env:
                    k:{"name":"GOMAXPROCS"}:
                      .: {}
                      f:name: {}
                      f:valueFrom:
                        f:resourceFieldRef: {}
                    k:{"name":"GOMEMLIMIT"}:
                      .: {}
                      f:name: {}
                      f:valueFrom:
                        f:resourceFieldRef: {}
                    k:{"name":"POD_NAME"}:
                      .: {}
                      f:name: {}
                      f:valueFrom:
                        f:fieldRef: {}
                  f:image: {}
                  f:lifecycle:
                    f:preStop:
                      f:sleep:
                        f:seconds: {}
                  f:name: {}
                  f:ports:
                    k:{"containerPort":4317,"protocol":"TCP"}:
                      .: {}
                      f:containerPort: {}
                      f:name: {}
                      f:protocol: {}
                    k:{"containerPort":8888,"protocol":"TCP"}:
                      .: {}
                      f:containerPort: {}
                      f:name: {}
                      f:protocol: {}
                  f:readinessProbe:
                    f:periodSeconds: {}
                    f:tcpSocket:
                      f:port: {}
                  f:resources: {}
                  f:terminationMessagePolicy: {}
                  f:volumeMounts:
                    k:{"mountPath":"/conf"}:
                      .: {}
                      f:mountPath: {}
                      f:name: {}
              f:dnsConfig: {}
              f:dnsPolicy: {}
              f:serviceAccountName: {}
              f:shareProcessNamespace: {}
              f:tolerations: {}
              f:volumes:
                k:{"name":"otc-internal"}:
                  .: {}
                  f:configMap:
                    f:items: {}
                    f:name: {}
                  f:name: {}
          f:updateStrategy: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:22Z"
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:currentNumberScheduled: {}
          f:desiredNumberScheduled: {}
          f:numberAvailable: {}
          f:numberReady: {}
          f:observedGeneration: {}
          f:updatedNumberScheduled: {}
      manager: kube-controller-manager
      operation: Update
      subresource: status
      time: "2026-12-30T05:01:35Z"
    name: agent-collector
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: agent
      uid: 0f5a6d19-6eb8-44ba-bf82-af51b7678328
    uid: 256c1046-1622-4757-8061-99b8935856ac
  spec:
    minReadySeconds: 5
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app.kubernetes.io/component: opentelemetry-collector
        app.kubernetes.io/instance: stored-collectors.agent
        app.kubernetes.io/managed-by: opentelemetry-operator
        app.kubernetes.io/part-of: opentelemetry
    template:
      metadata:
        annotations:
          opentelemetry-operator-config/sha256: 55052941865ebfd8ac761db792ca7038f1dc5b8ef3ef3b30759d598ad351b06c
          operator.opentelemetry.io/prometheus-annotations-added: "true"
          otelkeeper.dev/template-hash: fada42497fd9d13bd523
          prometheus.io/path: /metrics
          prometheus.io/port: "8888"
          prometheus.io/scrape: "true"
        labels:
          app.kubernetes.io/component: opentelemetry-collector
          app.kubernetes.io/instance: stored-collectors.agent
          app.kubernetes.io/managed-by: opentelemetry-operator
          app.kubernetes.io/name: agent-collector
          app.kubernetes.io/part-of: opentelemetry
          app.kubernetes.io/version: latest
      spec:
        containers:
        - args:
          - --config=/conf/collector.yaml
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
          image: ghcr.io/open-telemetry/opentelemetry-collector-releases/opentelemetry-collector:0.158.0
          imagePullPolicy: IfNotPresent
          lifecycle:
            preStop:
              sleep:
                seconds: 5
          name: otc-container
          ports:
          - containerPort: 8888
            name: metrics
            protocol: TCP
          - containerPort: 4317
            name: otlp-grpc
            protocol: TCP
          readinessProbe:
            failureThreshold: 3
            periodSeconds: 2
            successThreshold: 1
            tcpSocket:
              port: 4317
            timeoutSeconds: 1
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
          - mountPath: /conf
            name: otc-internal
        dnsConfig: {}
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        serviceAccount: agent-collector
        serviceAccountName: agent-collector
        shareProcessNamespace: false
        terminationGracePeriodSeconds: 30
        tolerations:
        - operator: Exists
        volumes:
        - configMap:
            defaultMode: 420
            items:
            - key: collector.yaml
              path: collector.yaml
            name: agent-collector-55052941
          name: otc-internal
    updateStrategy:
      rollingUpdate:
        maxSurge: 0
        maxUnavailable: 1
      type: RollingUpdate
  status:
    currentNumberScheduled: 1
    desiredNumberScheduled: 1
    numberAvailable: 1
    numberMisscheduled: 0
    numberReady: 1
    observedGeneration: 1
    updatedNumberScheduled: 1
/registry/deployments/stored-collectors/fleet-opamp-bridge:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
      otelkeeper.dev/applied-hash: 0bcf962f53eac030adb5
    creationTimestamp: "2026-12-30T05:01:22Z"
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-opamp-bridge
      app.kubernetes.io/instance: stored-collectors.fleet
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: fleet-opamp-bridge
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
    managedFields:
    - apiVersion: apps/v1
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
            k:{"uid":"7f834c33-7b99-493b-a699-f57ffd04dbe5"}: {}
        f:spec:
          f:minReadySeconds: {}
          f:replicas: {}
          f:selector: {}
          f:strategy:
            f:rollingUpdate:
              f:maxSurge: {}
              f:maxUnavailable: {}
            f:type: {}
          f:template:
            f:metadata:
              f:annotations:
                f:opentelemetry-opampbridge-config/hash: {}
                f:otelkeeper.dev/template-hash: {}
              f:labels:
                f:app.kubernetes.io/component: {}
                f:app.kubernetes.io/instance: {}
                f:app.kubernetes.io/managed-by: {}
                f:app.kubernetes.io/name: {}
                f:app.kubernetes.io/part-of: {}
                f:app.kubernetes.io/version: {}
            f:spec:
              f:containers:
                k:{"name":"opamp-bridge-container"}:
                  .: {}
                  f:env:
                    k:{"name":"GOMAXPROCS"}:
                      .: {}
                      f:name: {}
                      f:valueFrom:
                        f:resourceFieldRef: {}
                    k:{"name":"GOMEMLIMIT"}:
                      .: {}
                      f:name: {}
                      f:valueFrom:
                        f:resourceFieldRef: {}
                    k:{"name":"OTELCOL_NAMESPACE"}:
                      .: {}
                      f:name: {}
                      f:valueFrom:
                        f:fieldRef: {}
                    k:{"name":"TOKEN"}:
                      .: {}
                      f:name: {}
                      f:valueFrom:
                        f:secretKeyRef: {}
                  f:image: {}
                  f:lifecycle:
                    f:preStop:
                      f:sleep:
                        f:seconds: {}
                  f:livenessProbe:
                    f:httpGet:
                      f:path: {}
                      f:port: {}
                  f:name: {}
                  f:ports:
                    k:{"containerPort":8080,"protocol":"TCP"}:
                      .: {}
                      f:containerPort: {}
                      f:name: {}
                      f:protocol: {}
                    k:{"containerPort":8081,"protocol":"TCP"}:
                      .: {}
                      f:containerPort: {}
                      f:name: {}
                      f:protocol: {}
                  f:readinessProbe:
                    f:httpGet:
                      f:path: {}
                      f:port: {}
                  f:resources: {}
                  f:terminationMessagePolicy: {}
                  f:volumeMounts:
                    k:{"mountPath":"/conf"}:
                      .: {}
                      f:mountPath: {}
                      f:name: {}
              f:dnsConfig: {}
              f:dnsPolicy: {}
              f:serviceAccountName: {}
              f:volumes:
                k:{"name":"opamp-bridge-internal"}:
                  .: {}
                  f:configMap:
                    f:items: {}
                    f:name: {}
                  f:name: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:22Z"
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
    name: fleet-opamp-bridge
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: OpAMPBridge
      name: fleet
      uid: 7f834c33-7b99-493b-a699-f57ffd04dbe5
    uid: 7195ce81-2abc-4a74-b10a-e3f84c7e3a54
  spec:
    minReadySeconds: 5
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app.kubernetes.io/component: opentelemetry-opamp-bridge
        app.kubernetes.io/instance: stored-collectors.fleet
        app.kubernetes.io/managed-by: opentelemetry-operator
        app.kubernetes.io/part-of: opentelemetry
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 0
      type: RollingUpdate
    template:
      metadata:
        annotations:
          opentelemetry-opampbridge-config/hash: 11a95034af0c691e6346c099cacae92d0311b382a12a8bdd83b1e81e19583ec1
          otelkeeper.dev/template-hash: b78a15e2affdf51f3475
        labels:
          app.kubernetes.io/component: opentelemetry-opamp-bridge
          app.kubernetes.io/instance: stored-collectors.fleet
          app.kubernetes.io/managed-by: opentelemetry-operator
          app.kubernetes.io/name: fleet-opamp-bridge
          app.kubernetes.io/part-of: opentelemetry
          app.kubernetes.io/version: latest
      spec:
        containers:
        - env:
          - name: TOKEN
            valueFrom:
              secretKeyRef:
                key: token
                name: opamp
          - name: OTELCOL_NAMESPACE
            valueFrom:
              fieldRef:
                apiVersion: v1
                fieldPath: metadata.namespace
          - name: GOMEMLIMIT
            valueFrom:
              resourceFieldRef:
                containerName: opamp-bridge-container
                divisor: "0"
                resource: limits.memory
          - name: GOMAXPROCS
            valueFrom:
              resourceFieldRef:
                containerName: opamp-bridge-container
                divisor: "0"
                resource: limits.cpu
          image: otelkeeper.dev/otelkeeper-bridge:0.1.0
          imagePullPolicy: IfNotPresent
          lifecycle:
            preStop:
              sleep:
                seconds: 5
          livenessProbe:
            failureThreshold: 3
            httpGet:
              path: /healthz
              port: healthz
              scheme: HTTP
            periodSeconds: 10
            successThreshold: 1
            timeoutSeconds: 1
          name: opamp-bridge-container
          ports:
          - containerPort: 8080
            name: opamp
            protocol: TCP
          - containerPort: 8081
            name: healthz
            protocol: TCP
          readinessProbe:
            failureThreshold: 3
            httpGet:
              path: /healthz
              port: healthz
              scheme: HTTP
            periodSeconds: 10
            successThreshold: 1
            timeoutSeconds: 1
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
          - mountPath: /conf
            name: opamp-bridge-internal
        dnsConfig: {}
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        serviceAccount: fleet-opamp-bridge
        serviceAccountName: fleet-opamp-bridge
        terminationGracePeriodSeconds: 30
        volumes:
        - configMap:
            defaultMode: 420
            items:
            - key: remoteconfiguration.yaml
              path: remoteconfiguration.yaml
            name: fleet-opamp-bridge
          name: opamp-bridge-internal
  status:
    availableReplicas: 1
    conditions:
    - lastTransitionTime: "2026-12-30T05:01:35Z"
      lastUpdateTime: "2026-12-30T05:01:35Z"
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-30T05:01:23Z"
      lastUpdateTime: "2026-12-30T05:01:35Z"
      message: ReplicaSet "fleet-opamp-bridge-656c5ff4d8" has successfully progressed.
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
/registry/deployments/stored-collectors/gateway-collector:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
      example.com/contact: telemetry@example.com
      otelkeeper.dev/applied-hash: bca9823bccb3d756bb47
    creationTimestamp: "2026-12-30T05:01:24Z"
    generation: 2
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.gateway
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: gateway-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
      team: telemetry
    managedFields:
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:example.com/contact: {}
            f:otelkeeper.dev/applied-hash: {}
          f:labels:
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
            f:app.kubernetes.io/part-of: {}
            f:app.kubernetes.io/version: {}
            f:team: {}
          f:ownerReferences:
            k:{"uid":"707c86b7-81b5-4711-8e08-a2cd8d2656fb"}: {}
        f:spec:
          f:minReadySeconds: {}
          f:replicas: {}
          f:selector: {}
          f:strategy:
            f:rollingUpdate:
              f:maxSurge: {}
              f:maxUnavailable: {}
            f:type: {}
          f:template:
            f:metadata:
              f:annotations:
                f:example.com/contact: {}
                f:example.com/scrape: {}
                f:opentelemetry-operator-config/sha256: {}
                f:operator.opentelemetry.io/prometheus-annotations-added: {}
                f:otelkeeper.dev/template-hash: {}
                f:prometheus.io/path: {}
                f:prometheus.io/port: {}
                f:prometheus.io/scrape: {}
              f:labels:
                f:app.kubernetes.io/component: {}
                f:app.kubernetes.io/instance: {}
                f:app.kubernetes.io/managed-by: {}
                f:app.kubernetes.io/name: {}
                f:app.kubernetes.io/part-of: {}
                f:app.kubernetes.io/version: {}
                f:team: {}
            f:spec:
              f:containers:
                k:{"name":"otc-container"}:
                  .: {}
                  f:args: {}
                  f:env:
                    k:{"name":"GOMAXPROCS"}:
                      .: {}
                      f:name: {}
                      f:valueFrom:
                        f:resourceFieldRef: {}
                    k:{"name":"GOMEMLIMIT"}:
                      .: {}
                      f:name: {}
                      f:valueFrom:
                        f:resourceFieldRef: {}
                    k:{"name":"POD_NAME"}:
                      .: {}
                      f:name: {}
                      f:valueFrom:
                        f:fieldRef: {}
                    k:{"name":"TOKEN"}:
                      .: {}
                      f:name: {}
                      f:valueFrom:
                        f:secretKeyRef: {}
                  f:image: {}
                  f:lifecycle:
                    f:preStop:
                      f:sleep:
                        f:seconds: {}
                  f:livenessProbe:
                    f:httpGet:
                      f:path: {}
                      f:port: {}
                  f:name: {}
                  f:ports:
                    k:{"containerPort":4317,"protocol":"TCP"}:
                      .: {}
                      f:containerPort: {}
                      f:name: {}
                      f:protocol: {}
                    k:{"containerPort":4318,"protocol":"TCP"}:
                      .: {}
                      f:containerPort: {}
                      f:name: {}
                      f:protocol: {}
                    k:{"containerPort":8888,"protocol":"TCP"}:
                      .: {}
                      f:containerPort: {}
                      f:name: {}
                      f:protocol: {}
                    k:{"containerPort":13133,"protocol":"TCP"}:
                      .: {}
                      f:containerPort: {}
                      f:name: {}
                      f:protocol: {}
                  f:readinessProbe:
                    f:httpGet:
                      f:path: {}
                      f:port: {}
                  f:resources:
                    f:limits:
                      f:memory: {}
                    f:requests:
                      f:cpu: {}
                      f:memory: {}
                  f:startupProbe:
                    f:httpGet:
                      f:path: {}
                      f:port: {}
                  f:terminationMessagePolicy: {}
                  f:volumeMounts:
                    k:{"mountPath":"/conf"}:
                      .: {}
                      f:mountPath: {}
                      f:name: {}
              f:dnsConfig: {}
              f:dnsPolicy: {}
              f:serviceAccountName: {}
              f:shareProcessNamespace: {}
              f:volumes:
                k:{"name":"otc-internal"}:
                  .: {}
                  f:configMap:
                    f:items: {}
                    f:name: {}
                  f:name: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:33Z"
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
    name: gateway-collector
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: gateway
      uid: 707c86b7-81b5-4711-8e08-a2cd8d2656fb
    uid: 03adf780-0101-458d-b45b-3cf0e9af0cb6
  spec:
    minReadySeconds: 5
    progressDeadlineSeconds: 600
    replicas: 3
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app.kubernetes.io/component: opentelemetry-collector
        app.kubernetes.io/instance: stored-collectors.gateway
        app.kubernetes.io/managed-by: opentelemetry-operator
        app.kubernetes.io/part-of: opentelemetry
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 0
      type: RollingUpdate
    template:
      metadata:
        annotations:
          example.com/contact: telemetry@example.com
          example.com/scrape: "true"
          opentelemetry-operator-config/sha256: b42cd442d6d04c742ec6da6843b7fd04abdb803ce74e26a6c858c3deff5c88f2
          operator.opentelemetry.io/prometheus-annotations-added: "true"
          otelkeeper.dev/template-hash: 235832b232370a69caec
          prometheus.io/path: /metrics
          prometheus.io/port: "8888"
          prometheus.io/scrape: "true"
        labels:
          app.kubernetes.io/component: opentelemetry-collector
          app.kubernetes.io/instance: stored-collectors.gateway
          app.kubernetes.io/managed-by: opentelemetry-operator
          app.kubernetes.io/name: gateway-collector
          app.kubernetes.io/part-of: opentelemetry
          app.kubernetes.io/version: latest
          team: telemetry
      spec:
        containers:
        - args:
          - --config=/conf/collector.yaml
          env:
          - name: TOKEN
            valueFrom:
              secretKeyRef:
                key: token
                name: backend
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
          image: ghcr.io/open-telemetry/opentelemetry-collector-releases/opentelemetry-collector:0.158.0
          imagePullPolicy: IfNotPresent
          lifecycle:
            preStop:
              sleep:
                seconds: 5
          livenessProbe:
            failureThreshold: 3
            httpGet:
              path: /
              port: 13133
              scheme: HTTP
            periodSeconds: 10
            successThreshold: 1
            timeoutSeconds: 1
          name: otc-container
          ports:
          - containerPort: 13133
            name: health-check
            protocol: TCP
          - containerPort: 8888
            name: metrics
            protocol: TCP
          - containerPort: 4317
            name: otlp-grpc
            protocol: TCP
          - containerPort: 4318
            name: otlp-http
            protocol: TCP
          readinessProbe:
            failureThreshold: 3
            httpGet:
              path: /
              port: 13133
              scheme: HTTP
            periodSeconds: 10
            successThreshold: 1
            timeoutSeconds: 1
          resources:
            limits:
              memory: 512Mi
            requests:
              cpu: 50m
              memory: 128Mi
          startupProbe:
            failureThreshold: 3
            httpGet:
              path: /
              port: 13133
              scheme: HTTP
            periodSeconds: 10
            successThreshold: 1
            timeoutSeconds: 1
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
          - mountPath: /conf
            name: otc-internal
        dnsConfig: {}
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        serviceAccount: gateway-collector
        serviceAccountName: gateway-collector
        shareProcessNamespace: false
        terminationGracePeriodSeconds: 30
        volumes:
        - configMap:
            defaultMode: 420
            items:
            - key: collector.yaml
              path: collector.yaml
            name: gateway-collector-b42cd442
          name: otc-internal
  status:
    availableReplicas: 3
    conditions:
    - lastTransitionTime: "2026-12-30T05:01:35Z"
      lastUpdateTime: "2026-12-30T05:01:35Z"
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-30T05:01:24Z"
      lastUpdateTime: "2026-12-30T05:01:35Z"
      message: ReplicaSet "gateway-collector-7884577668" has successfully progressed.
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 2
    readyReplicas: 3
    replicas: 3
    updatedReplicas: 3
/registry/deployments/stored-collectors/held-collector:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
      otelkeeper.dev/applied-hash: ef15fa9221c0aec4d0cb
    creationTimestamp: "2026-12-30T05:01:20Z"
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.held
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: held-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
    managedFields:
    - apiVersion: apps/v1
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
            k:{"uid":"48e3ac7e-5b21-4ab1-b835-e0f75781aa38"}: {}
        f:spec:
          f:minReadySeconds: {}
          f:replicas: {}
          f:selector: {}
          f:strategy:
            f:rollingUpdate:
              f:maxSurge: {}
              f:maxUnavailable: {}
            f:type: {}
          f:template:
            f:metadata:
              f:annotations:
                f:opentelemetry-operator-config/sha256: {}
                f:operator.opentelemetry.io/prometheus-annotations-added: {}
                f:otelkeeper.dev/template-hash: {}
                f:prometheus.io/path: {}
                f:prometheus.io/port: {}
                f:prometheus.io/scrape: {}
              f:labels:
                f:app.kubernetes.io/component: {}
                f:app.kubernetes.io/instance: {}
                f:app.kubernetes.io/managed-by: {}
                f:app.kubernetes.io/name: {}
                f:app.kubernetes.io/part-of: {}
                f:app.kubernetes.io/version: {}
            f:spec:
              f:containers:
                k:{"name":"otc-container"}:
                  .: {}
                  f:args: {}
                  f:env:
                    k:{"name":"GOMAXPROCS"}:
                      .: {}
                      f:name: {}
                      f:valueFrom:
                        f:resourceFieldRef: {}
                    k:{"name":"GOMEMLIMIT"}:
                      .: {}
                      f:name: {}
                      f:valueFrom:
                        f:resourceFieldRef: {}
                    k:{"name":"POD_NAME"}:
                      .: {}
                      f:name: {}
                      f:valueFrom:
                        f:fieldRef: {}
                  f:image: {}
                  f:lifecycle:
                    f:preStop:
                      f:sleep:
                        f:seconds: {}
                  f:name: {}
                  f:ports:
                    k:{"containerPort":4317,"protocol":"TCP"}:
                      .: {}
                      f:containerPort: {}
                      f:name: {}
                      f:protocol: {}
                    k:{"containerPort":8888,"protocol":"TCP"}:
                      .: {}
                      f:containerPort: {}
                      f:name: {}
                      f:protocol: {}
                  f:readinessProbe:
                    f:periodSeconds: {}
                    f:tcpSocket:
                      f:port: {}
                  f:resources: {}
                  f:terminationMessagePolicy: {}
                  f:volumeMounts:
                    k:{"mountPath":"/conf"}:
                      .: {}
                      f:mountPath: {}
                      f:name: {}
              f:dnsConfig: {}
              f:dnsPolicy: {}
              f:serviceAccountName: {}
              f:shareProcessNamespace: {}
              f:volumes:
                k:{"name":"otc-internal"}:
                  .: {}
                  f:configMap:
                    f:items: {}
                    f:name: {}
                  f:name: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:20Z"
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
    name: held-collector
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: held
      uid: 48e3ac7e-5b21-4ab1-b835-e0f75781aa38
    uid: 341de20c-97fe-48b0-97f8-17f8386bd2ab
  spec:
    minReadySeconds: 5
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app.kubernetes.io/component: opentelemetry-collector
        app.kubernetes.io/instance: stored-collectors.held
        app.kubernetes.io/managed-by: opentelemetry-operator
        app.kubernetes.io/part-of: opentelemetry
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 0
      type: RollingUpdate
    template:
      metadata:
        annotations:
          opentelemetry-operator-config/sha256: 55052941865ebfd8ac761db792ca7038f1dc5b8ef3ef3b30759d598ad351b06c
          operator.opentelemetry.io/prometheus-annotations-added: "true"
          otelkeeper.dev/template-hash: 646dd36c5082c37d6606
          prometheus.io/path: /metrics
          prometheus.io/port: "8888"
          prometheus.io/scrape: "true"
        labels:
          app.kubernetes.io/component: opentelemetry-collector
          app.kubernetes.io/instance: stored-collectors.held
          app.kubernetes.io/managed-by: opentelemetry-operator
          app.kubernetes.io/name: held-collector
          app.kubernetes.io/part-of: opentelemetry
          app.kubernetes.io/version: latest
      spec:
        containers:
        - args:
          - --config=/conf/collector.yaml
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
          image: otel/opentelemetry-collector:0.158.0
          imagePullPolicy: IfNotPresent
          lifecycle:
            preStop:
              sleep:
                seconds: 5
          name: otc-container
          ports:
          - containerPort: 8888
            name: metrics
            protocol: TCP
          - containerPort: 4317
            name: otlp-grpc
            protocol: TCP
          readinessProbe:
            failureThreshold: 3
            periodSeconds: 2
            successThreshold: 1
            tcpSocket:
              port: 4317
            timeoutSeconds: 1
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
          - mountPath: /conf
            name: otc-internal
        dnsConfig: {}
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        serviceAccount: held-collector
        serviceAccountName: held-collector
        shareProcessNamespace: false
        terminationGracePeriodSeconds: 30
        volumes:
        - configMap:
            defaultMode: 420
            items:
            - key: collector.yaml
              path: collector.yaml
            name: held-collector-55052941
          name: otc-internal
  status:
    availableReplicas: 1
    conditions:
    - lastTransitionTime: "2026-12-30T05:01:35Z"
      lastUpdateTime: "2026-12-30T05:01:35Z"
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-30T05:01:20Z"
      lastUpdateTime: "2026-12-30T05:01:35Z"
      message: ReplicaSet "held-collector-7dc46c8f68" has successfully progressed.
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
/registry/deployments/stored-collectors/migrated-collector:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
      otelkeeper.dev/applied-hash: 076a4a72b7cbfa1e8e94
    creationTimestamp: "2026-12-30T05:01:23Z"
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.migrated
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: migrated-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
    managedFields:
    - apiVersion: apps/v1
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
            k:{"uid":"acea7cc8-eeff-4c1e-9768-afe4bc873d13"}: {}
        f:spec:
          f:minReadySeconds: {}
          f:replicas: {}
          f:selector: {}
          f:strategy:
            f:rollingUpdate:
              f:maxSurge: {}
              f:maxUnavailable: {}
            f:type: {}
          f:template:
            f:metadata:
              f:annotations:
                f:opentelemetry-operator-config/sha256: {}
                f:operator.opentelemetry.io/prometheus-annotations-added: {}
                f:otelkeeper.dev/template-hash: {}
                f:prometheus.io/path: {}
                f:prometheus.io/port: {}
                f:prometheus.io/scrape: {}
              f:labels:
                f:app.kubernetes.io/component: {}
                f:app.kubernetes.io/instance: {}
                f:app.kubernetes.io/managed-by: {}
                f:app.kubernetes.io/name: {}
                f:app.kubernetes.io/part-of: {}
                f:app.kubernetes.io/version: {}
            f:spec:
              f:containers:
                k:{"name":"otc-container"}:
                  .: {}
                  f:args: {}
                  f:env:
                    k:{"name":"GOMAXPROCS"}:
                      .: {}
                      f:name: {}
                      f:valueFrom:
                        f:resourceFieldRef: {}
                    k:{"name":"GOMEMLIMIT"}:
                      .: {}
                      f:name: {}
                      f:valueFrom:
                        f:resourceFieldRef: {}
                    k:{"name":"POD_NAME"}:
                      .: {}
                      f:name: {}
                      f:valueFrom:
                        f:fieldRef: {}
                  f:image: {}
                  f:lifecycle:
                    f:preStop:
                      f:sleep:
                        f:seconds: {}
                  f:name: {}
                  f:ports:
                    k:{"containerPort":4317,"protocol":"TCP"}:
                      .: {}
                      f:containerPort: {}
                      f:name: {}
                      f:protocol: {}
                    k:{"containerPort":8888,"protocol":"TCP"}:
                      .: {}
                      f:containerPort: {}
                      f:name: {}
                      f:protocol: {}
                  f:readinessProbe:
                    f:periodSeconds: {}
                    f:tcpSocket:
                      f:port: {}
                  f:resources: {}
                  f:terminationMessagePolicy: {}
                  f:volumeMounts:
                    k:{"mountPath":"/conf"}:
                      .: {}
                      f:mountPath: {}
                      f:name: {}
              f:dnsConfig: {}
              f:dnsPolicy: {}
              f:serviceAccountName: {}
              f:shareProcessNamespace: {}
              f:volumes:
                k:{"name":"otc-internal"}:
                  .: {}
                  f:configMap:
                    f:items: {}
                    f:name: {}
                  f:name: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:23Z"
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
    name: migrated-collector
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: migrated
      uid: acea7cc8-eeff-4c1e-9768-afe4bc873d13
    uid: b459c27b-494e-40b3-839f-b5cd36caddf9
  spec:
    minReadySeconds: 5
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app.kubernetes.io/component: opentelemetry-collector
        app.kubernetes.io/instance: stored-collectors.migrated
        app.kubernetes.io/managed-by: opentelemetry-operator
        app.kubernetes.io/part-of: opentelemetry
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 0
      type: RollingUpdate
    template:
      metadata:
        annotations:
          opentelemetry-operator-config/sha256: 75dbf547ceee248afeedb542d8173baecd25669f0757a5b43b59d198ef3e4279
          operator.opentelemetry.io/prometheus-annotations-added: "true"
          otelkeeper.dev/template-hash: 0b9e74146c5d332ba6c4
          prometheus.io/path: /metrics
          prometheus.io/port: "8888"
          prometheus.io/scrape: "true"
        labels:
          app.kubernetes.io/component: opentelemetry-collector
          app.kubernetes.io/instance: stored-collectors.migrated
          app.kubernetes.io/managed-by: opentelemetry-operator
          app.kubernetes.io/name: migrated-collector
          app.kubernetes.io/part-of: opentelemetry
          app.kubernetes.io/version: latest
      spec:
        containers:
        - args:
          - --config=/conf/collector.yaml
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
          image: ghcr.io/open-telemetry/opentelemetry-collector-releases/opentelemetry-collector:0.158.0
          imagePullPolicy: IfNotPresent
          lifecycle:
            preStop:
              sleep:
                seconds: 5
          name: otc-container
          ports:
          - containerPort: 8888
            name: metrics
            protocol: TCP
          - containerPort: 4317
            name: otlp-grpc
            protocol: TCP
          readinessProbe:
            failureThreshold: 3
            periodSeconds: 2
            successThreshold: 1
            tcpSocket:
              port: 4317
            timeoutSeconds: 1
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
          - mountPath: /conf
            name: otc-internal
        dnsConfig: {}
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        serviceAccount: migrated-collector
        serviceAccountName: migrated-collector
        shareProcessNamespace: false
        terminationGracePeriodSeconds: 30
        volumes:
        - configMap:
            defaultMode: 420
            items:
            - key: collector.yaml
              path: collector.yaml
            name: migrated-collector-75dbf547
          name: otc-internal
  status:
    availableReplicas: 1
    conditions:
    - lastTransitionTime: "2026-12-30T05:01:35Z"
      lastUpdateTime: "2026-12-30T05:01:35Z"
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-30T05:01:23Z"
      lastUpdateTime: "2026-12-30T05:01:35Z"
      message: ReplicaSet "migrated-collector-578b597d69" has successfully progressed.
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
/registry/deployments/stored-collectors/scraper-targetallocator:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
      otelkeeper.dev/applied-hash: 3a705f9a351a889d34e5
    creationTimestamp: "2026-12-30T05:01:24Z"
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-targetallocator
      app.kubernetes.io/instance: stored-collectors.scraper
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: scraper-targetallocator
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
    managedFields:
    - apiVersion: apps/v1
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
            k:{"uid":"86b3ab33-8b02-4a9a-aee8-6403dff3b39f"}: {}
        f:spec:
          f:minReadySeconds: {}
          f:replicas: {}
          f:selector: {}
          f:strategy:
            f:rollingUpdate:
              f:maxSurge: {}
              f:maxUnavailable: {}
            f:type: {}
          f:template:
            f:metadata:
              f:annotations:
                f:opentelemetry-targetallocator-config/hash: {}
                f:otelkeeper.dev/template-hash: {}
              f:labels:
                f:app.kubernetes.io/component: {}
                f:app.kubernetes.io/instance: {}
                f:app.kubernetes.io/managed-by: {}
                f:app.kubernetes.io/name: {}
                f:app.kubernetes.io/part-of: {}
                f:app.kubernetes.io/version: {}
            f:spec:
              f:containers:
                k:{"name":"ta-container"}:
                  .: {}
                  f:env:
                    k:{"name":"GOMAXPROCS"}:
                      .: {}
                      f:name: {}
                      f:valueFrom:
                        f:resourceFieldRef: {}
                    k:{"name":"GOMEMLIMIT"}:
                      .: {}
                      f:name: {}
                      f:valueFrom:
                        f:resourceFieldRef: {}
                    k:{"name":"OTELCOL_NAMESPACE"}:
                      .: {}
                      f:name: {}
                      f:valueFrom:
                        f:fieldRef: {}
                  f:image: {}
                  f:lifecycle:
                    f:preStop:
                      f:sleep:
                        f:seconds: {}
                  f:livenessProbe:
                    f:httpGet:
                      f:path: {}
                      f:port: {}
                  f:name: {}
                  f:ports:
                    k:{"containerPort":8080,"protocol":"TCP"}:
                      .: {}
                      f:containerPort: {}
                      f:name: {}
                      f:protocol: {}
                    k:{"containerPort":8443,"protocol":"TCP"}:
                      .: {}
                      f:containerPort: {}
                      f:name: {}
                      f:protocol: {}
                  f:readinessProbe:
                    f:httpGet:
                      f:path: {}
                      f:port: {}
                  f:resources: {}
                  f:terminationMessagePolicy: {}
                  f:volumeMounts:
                    k:{"mountPath":"/conf"}:
                      .: {}
                      f:mountPath: {}
                      f:name: {}
                    k:{"mountPath":"/tls"}:
                      .: {}
                      f:mountPath: {}
                      f:name: {}
              f:dnsConfig: {}
              f:dnsPolicy: {}
              f:serviceAccountName: {}
              f:shareProcessNamespace: {}
              f:volumes:
                k:{"name":"scraper-ta-mtls-server"}:
                  .: {}
                  f:name: {}
                  f:secret:
                    f:secretName: {}
                k:{"name":"ta-internal"}:
                  .: {}
                  f:configMap:
                    f:items: {}
                    f:name: {}
                  f:name: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:24Z"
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
    name: scraper-targetallocator
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: TargetAllocator
      name: scraper
      uid: 86b3ab33-8b02-4a9a-aee8-6403dff3b39f
    uid: d78690b0-7270-40fa-ade5-572698457a24
  spec:
    minReadySeconds: 5
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app.kubernetes.io/component: opentelemetry-targetallocator
        app.kubernetes.io/instance: stored-collectors.scraper
        app.kubernetes.io/managed-by: opentelemetry-operator
        app.kubernetes.io/name: scraper-targetallocator
        app.kubernetes.io/part-of: opentelemetry
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 0
      type: RollingUpdate
    template:
      metadata:
        annotations:
          opentelemetry-targetallocator-config/hash: f528de07203e350026e39b7e28c7b406857796c6f8edb2fb56adad7db7c6f495
          otelkeeper.dev/template-hash: f9db06b5ac434612927f
        labels:
          app.kubernetes.io/component: opentelemetry-targetallocator
          app.kubernetes.io/instance: stored-collectors.scraper
          app.kubernetes.io/managed-by: opentelemetry-operator
          app.kubernetes.io/name: scraper-targetallocator
          app.kubernetes.io/part-of: opentelemetry
          app.kubernetes.io/version: latest
      spec:
        containers:
        - env:
          - name: OTELCOL_NAMESPACE
            valueFrom:
              fieldRef:
                apiVersion: v1
                fieldPath: metadata.namespace
          - name: GOMEMLIMIT
            valueFrom:
              resourceFieldRef:
                containerName: ta-container
                divisor: "0"
                resource: limits.memory
          - name: GOMAXPROCS
            valueFrom:
              resourceFieldRef:
                containerName: ta-container
                divisor: "0"
                resource: limits.cpu
          image: otelkeeper.dev/otelkeeper-allocator:0.1.0
          imagePullPolicy: IfNotPresent
          lifecycle:
            preStop:
              sleep:
                seconds: 5
          livenessProbe:
            failureThreshold: 3
            httpGet:
              path: /livez
              port: 8080
              scheme: HTTP
            periodSeconds: 10
            successThreshold: 1
            timeoutSeconds: 1
          name: ta-container
          ports:
          - containerPort: 8080
            name: http
            protocol: TCP
          - containerPort: 8443
            name: https
            protocol: TCP
          readinessProbe:
            failureThreshold: 3
            httpGet:
              path: /readyz
              port: 8080
              scheme: HTTP
            periodSeconds: 10
            successThreshold: 1
            timeoutSeconds: 1
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
          - mountPath: /conf
            name: ta-internal
          - mountPath: /tls
            name: scraper-ta-mtls-server
        dnsConfig: {}
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        serviceAccount: scraper-targetallocator
        serviceAccountName: scraper-targetallocator
        shareProcessNamespace: false
        terminationGracePeriodSeconds: 30
        volumes:
        - configMap:
            defaultMode: 420
            items:
            - key: targetallocator.yaml
              path: targetallocator.yaml
            name: scraper-targetallocator
          name: ta-internal
        - name: scraper-ta-mtls-server
          secret:
            defaultMode: 420
            secretName: scraper-ta-mtls-server
  status:
    availableReplicas: 1
    conditions:
    - lastTransitionTime: "2026-12-30T05:01:35Z"
      lastUpdateTime: "2026-12-30T05:01:35Z"
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-30T05:01:25Z"
      lastUpdateTime: "2026-12-30T05:01:35Z"
      message: ReplicaSet "scraper-targetallocator-99bdd8dcd" has successfully progressed.
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
/registry/horizontalpodautoscalers/stored-collectors/gateway-collector:
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata:
    annotations:
      example.com/contact: telemetry@example.com
      otelkeeper.dev/applied-hash: 49a8da334a0dc7b61b1a
    creationTimestamp: "2026-12-30T05:01:25Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.gateway
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: gateway-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
      team: telemetry
    managedFields:
    - apiVersion: autoscaling/v2
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:example.com/contact: {}
            f:otelkeeper.dev/applied-hash: {}
          f:labels:
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
            f:app.kubernetes.io/part-of: {}
            f:app.kubernetes.io/version: {}
            f:team: {}
          f:ownerReferences:
            k:{"uid":"707c86b7-81b5-4711-8e08-a2cd8d2656fb"}: {}
        f:spec:
          f:maxReplicas: {}
          f:metrics: {}
          f:minReplicas: {}
          f:scaleTargetRef:
            f:apiVersion: {}
            f:kind: {}
            f:name: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:25Z"
    name: gateway-collector
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: gateway
      uid: 707c86b7-81b5-4711-8e08-a2cd8d2656fb
    uid: 747d82e6-e7e3-4710-8ede-beae26ff93c5
  spec:
    maxReplicas: 5
    metrics:
    - resource:
        name: cpu
        target:
          averageUtilization: 80
          type: Utilization
      type: Resource
    minReplicas: 2
    scaleTargetRef:
      apiVersion: opentelemetry.io/v1beta1
      kind: OpenTelemetryCollector
      name: gateway
  status:
    currentMetrics: null
    desiredReplicas: 0
/registry/horizontalpodautoscalers/stored-collectors/migrated-collector:
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 3dead92406d09cd820c5
    creationTimestamp: "2026-12-30T05:01:23Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.migrated
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: migrated-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
    managedFields:
    - apiVersion: autoscaling/v2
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
            k:{"uid":"acea7cc8-eeff-4c1e-9768-afe4bc873d13"}: {}
        f:spec:
          f:maxReplicas: {}
          f:metrics: {}
          f:minReplicas: {}
          f:scaleTargetRef:
            f:apiVersion: {}
            f:kind: {}
            f:name: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:23Z"
    name: migrated-collector
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: migrated
      uid: acea7cc8-eeff-4c1e-9768-afe4bc873d13
    uid: 254f3f46-d2a7-4c0c-b472-4d3a311a3624
  spec:
    maxReplicas: 3
    metrics:
    - resource:
        name: cpu
        target:
          averageUtilization: 90
          type: Utilization
      type: Resource
    minReplicas: 1
    scaleTargetRef:
      apiVersion: opentelemetry.io/v1beta1
      kind: OpenTelemetryCollector
      name: migrated
  status:
    currentMetrics: null
    desiredReplicas: 0
/registry/ingress/stored-collectors/gateway-ingress:
  apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 6b0adfbdd10a43c90136
    creationTimestamp: "2026-12-30T05:01:25Z"
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.gateway
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: gateway-ingress
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
      team: telemetry
    managedFields:
    - apiVersion: networking.k8s.io/v1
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
            f:team: {}
          f:ownerReferences:
            k:{"uid":"707c86b7-81b5-4711-8e08-a2cd8d2656fb"}: {}
        f:spec:
          f:rules: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:25Z"
    name: gateway-ingress
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: gateway
      uid: 707c86b7-81b5-4711-8e08-a2cd8d2656fb
    uid: 2ec5dddd-bd98-477d-b036-4efce89182c0
  spec:
    rules:
    - host: otel.example.com
      http:
        paths:
        - backend:
            service:
              name: gateway-collector
              port:
                name: otlp-grpc
          path: /otlp-grpc
          pathType: Prefix
        - backend:
            service:
              name: gateway-collector
              port:
                name: otlp-http
          path: /otlp-http
          pathType: Prefix
  status:
    loadBalancer: {}
/registry/minions/stored-collectors:
  apiVersion: v1
  kind: Node
  metadata:
    creationTimestamp: "2026-12-30T05:01:11Z"
    name: stored-collectors
    uid: fd7f1074-79f9-42cc-b884-f2567cff4597
  spec:
    taints:
    - effect: NoSchedule
      key: node.kubernetes.io/not-ready
  status:
    daemonEndpoints:
      kubeletEndpoint:
        Port: 0
    nodeInfo:
      architecture: ""
      bootID: ""
      containerRuntimeVersion: ""
      kernelVersion: ""
      kubeProxyVersion: ""
      kubeletVersion: ""
      machineID: ""
      operatingSystem: ""
      osImage: ""
      systemUUID: ""
/registry/namespaces/stored-collectors:
  apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-12-30T05:01:11Z"
    labels:
      kubernetes.io/metadata.name: stored-collectors
    name: stored-collectors
    uid: 6bc8074c-d381-4feb-8329-9f13e0b72267
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
/registry/networkpolicies/stored-collectors/gateway-collector-networkpolicy:
  apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata:
    annotations:
      example.com/contact: telemetry@example.com
      otelkeeper.dev/applied-hash: 18f9ed6e8c10332f64f9
    creationTimestamp: "2026-12-30T05:01:24Z"
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.gateway
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: gateway-collector-networkpolicy
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
      team: telemetry
    managedFields:
    - apiVersion: networking.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:example.com/contact: {}
            f:otelkeeper.dev/applied-hash: {}
          f:labels:
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
            f:app.kubernetes.io/part-of: {}
            f:app.kubernetes.io/version: {}
            f:team: {}
          f:ownerReferences:
            k:{"uid":"707c86b7-81b5-4711-8e08-a2cd8d2656fb"}: {}
        f:spec:
          f:ingress: {}
          f:podSelector: {}
          f:policyTypes: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:24Z"
    name: gateway-collector-networkpolicy
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: gateway
      uid: 707c86b7-81b5-4711-8e08-a2cd8d2656fb
    uid: 59b6ed77-693c-4037-861e-0bb451d25685
  spec:
    ingress:
    - ports:
      - port: 13133
        protocol: TCP
      - port: 8888
        protocol: TCP
      - port: 4317
        protocol: TCP
      - port: 4318
        protocol: TCP
    podSelector:
      matchLabels:
        app.kubernetes.io/component: opentelemetry-collector
        app.kubernetes.io/instance: stored-collectors.gateway
        app.kubernetes.io/managed-by: opentelemetry-operator
        app.kubernetes.io/part-of: opentelemetry
    policyTypes:
    - Ingress
/registry/opentelemetry.io/opampbridges/stored-collectors/fleet:
  apiVersion: opentelemetry.io/v1alpha1
  kind: OpAMPBridge
  metadata:
    creationTimestamp: "2026-12-30T05:01:22Z"
    generation: 1
    managedFields:
    - apiVersion: opentelemetry.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:capabilities:
            f:AcceptsRemoteConfig: {}
            f:ReportsEffectiveConfig: {}
            f:ReportsHealth: {}
            f:ReportsRemoteConfig: {}
          f:componentsAllowed:
            f:exporters: {}
            f:receivers: {}
          f:endpoint: {}
          f:env: {}
          f:headers:
            f:Authorization: {}
      manager: test
      operation: Apply
      time: "2026-12-30T05:01:22Z"
    - apiVersion: opentelemetry.io/v1alpha1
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
      time: "2026-12-30T05:01:36Z"
    name: fleet
    namespace: stored-collectors
    uid: 7f834c33-7b99-493b-a699-f57ffd04dbe5
  spec:
    capabilities:
      AcceptsRemoteConfig: true
      ReportsEffectiveConfig: true
      ReportsHealth: true
      ReportsRemoteConfig: true
    componentsAllowed:
      exporters:
      - debug
      receivers:
      - otlp
    endpoint: wss://opamp.example/v1/opamp
    env:
    - name: TOKEN
      valueFrom:
        secretKeyRef:
          key: token
          name: opamp
    headers:
      Authorization: Bearer ${TOKEN}
  status:
    conditions:
    - lastTransitionTime: "2026-12-30T05:01:36Z"
      message: All pods of the current spec are serving
      observedGeneration: 1
      reason: Serving
      status: "True"
      type: Ready
    image: otelkeeper.dev/otelkeeper-bridge:0.1.0
    observedGeneration: 1
    version: 0.1.0
/registry/opentelemetry.io/opentelemetrycollectors/stored-collectors/agent:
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
              f:debug: {}
            f:receivers:
              .: {}
              f:otlp:
                .: {}
                f:protocols:
                  .: {}
                  f:grpc: {}
            f:service:
              .: {}
              f:pipelines:
                .: {}
                f:traces:
                  .: {}
                  f:exporters: {}
                  f:receivers: {}
          f:mode: {}
          f:tolerations: {}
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
          f:scale:
            .: {}
            f:replicas: {}
            f:selector: {}
            f:statusReplicas: {}
          f:version: {}
      manager: otelkeeper
      operation: Update
      subresource: status
      time: "2026-12-30T05:01:36Z"
    name: agent
    namespace: stored-collectors
    uid: 0f5a6d19-6eb8-44ba-bf82-af51b7678328
  spec:
    config:
      exporters:
        debug: {}
      receivers:
        otlp:
          protocols:
            grpc: {}
      service:
        pipelines:
          traces:
            exporters:
            - debug
            receivers:
            - otlp
    configVersions: 3
    ipFamilyPolicy: SingleStack
    managementState: managed
    mode: daemonset
    replicas: 1
    tolerations:
    - operator: Exists
  status:
    conditions:
    - lastTransitionTime: "2026-12-30T05:01:36Z"
      message: All pods of the current spec are serving
      observedGeneration: 1
      reason: Serving
      status: "True"
      type: Ready
    image: ghcr.io/open-telemetry/opentelemetry-collector-releases/opentelemetry-collector:0.158.0
    observedGeneration: 1
    scale:
      replicas: 1
      selector: app.kubernetes.io/component=opentelemetry-collector,app.kubernetes.io/instance=stored-collectors.agent,app.kubernetes.io/managed-by=opentelemetry-operator,app.kubernetes.io/part-of=opentelemetry
      statusReplicas: 1/1
    version: 0.158.0
/registry/opentelemetry.io/opentelemetrycollectors/stored-collectors/gateway:
  apiVersion: opentelemetry.io/v1beta1
  kind: OpenTelemetryCollector
  metadata:
    annotations:
      example.com/contact: telemetry@example.com
    creationTimestamp: "2026-12-30T05:01:22Z"
    generation: 2
    labels:
      team: telemetry
    managedFields:
    - apiVersion: opentelemetry.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:example.com/contact: {}
          f:labels:
            f:team: {}
        f:spec:
          f:autoscaler:
            f:maxReplicas: {}
            f:targetCPUUtilization: {}
          f:config:
            f:exporters:
              .: {}
              f:otlphttp:
                .: {}
                f:endpoint: {}
                f:headers:
                  .: {}
                  f:Authorization: {}
            f:extensions:
              .: {}
              f:health_check: {}
            f:processors:
              .: {}
              f:attributes:
                .: {}
                f:actions: {}
              f:k8sattributes: {}
              f:memory_limiter:
                .: {}
                f:check_interval: {}
                f:limit_percentage: {}
              f:probabilistic_sampler:
                .: {}
                f:hash_seed: {}
                f:sampling_percentage: {}
            f:receivers:
              .: {}
              f:otlp:
                .: {}
                f:protocols:
                  .: {}
                  f:grpc: {}
                  f:http: {}
            f:service:
              .: {}
              f:extensions: {}
              f:pipelines:
                .: {}
                f:traces:
                  .: {}
                  f:exporters: {}
                  f:processors: {}
                  f:receivers: {}
          f:env: {}
          f:ingress:
            f:hostname: {}
            f:type: {}
          f:networkPolicy:
            f:enabled: {}
          f:podAnnotations:
            f:example.com/scrape: {}
          f:resources:
            f:limits:
              f:memory: {}
            f:requests:
              f:cpu: {}
              f:memory: {}
      manager: test
      operation: Apply
      time: "2026-12-30T05:01:22Z"
    - apiVersion: opentelemetry.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:replicas: {}
      manager: kubectl
      operation: Update
      subresource: scale
    - apiVersion: opentelemetry.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions: {}
          f:image: {}
          f:observedGeneration: {}
          f:scale:
            .: {}
            f:minReplicas: {}
            f:replicas: {}
            f:selector: {}
            f:statusReplicas: {}
          f:version: {}
      manager: otelkeeper
      operation: Update
      subresource: status
      time: "2026-12-30T05:01:36Z"
    name: gateway
    namespace: stored-collectors
    uid: 707c86b7-81b5-4711-8e08-a2cd8d2656fb
  spec:
    autoscaler:
      maxReplicas: 5
      targetCPUUtilization: 80
    config:
      exporters:
        otlphttp:
          endpoint: https://backend.example.com
          headers:
            Authorization: Bearer ${env:TOKEN}
      extensions:
        health_check: {}
      processors:
        attributes:
          actions:
          - action: insert
            key: word
            value: "yes"
          - action: insert
            key: digits
            value: "0123"
          - action: insert
            key: empty
            value: ""
          - action: insert
            key: lines
            value: |
              first
              second
          - action: insert
            key: marks
            value: 'größe: <a & b> #1 ''x'''
          - action: insert
            key: long
            value: a value of more than eighty columns, which some YAML libraries
              would fold over two lines
        k8sattributes: {}
        memory_limiter:
          check_interval: 1s
          limit_percentage: 80
        probabilistic_sampler:
          hash_seed: 4000000000
          sampling_percentage: 12.5
      receivers:
        otlp:
          protocols:
            grpc: {}
            http: {}
      service:
        extensions:
        - health_check
        pipelines:
          traces:
            exporters:
            - otlphttp
            processors:
            - memory_limiter
            - k8sattributes
            - probabilistic_sampler
            - attributes
            receivers:
            - otlp
    configVersions: 3
    env:
    - name: TOKEN
      valueFrom:
        secretKeyRef:
          key: token
          name: backend
    ingress:
      hostname: otel.example.com
      type: ingress
    ipFamilyPolicy: SingleStack
    managementState: managed
    networkPolicy:
      enabled: true
    podAnnotations:
      example.com/scrape: "true"
    replicas: 3
    resources:
      limits:
        memory: 512Mi
      requests:
        cpu: 50m
        memory: 128Mi
  status:
    conditions:
    - lastTransitionTime: "2026-12-30T05:01:36Z"
      message: All pods of the current spec are serving
      observedGeneration: 2
      reason: Serving
      status: "True"
      type: Ready
    image: ghcr.io/open-telemetry/opentelemetry-collector-releases/opentelemetry-collector:0.158.0
    observedGeneration: 2
    scale:
      minReplicas: 2
      replicas: 3
      selector: app.kubernetes.io/component=opentelemetry-collector,app.kubernetes.io/instance=stored-collectors.gateway,app.kubernetes.io/managed-by=opentelemetry-operator,app.kubernetes.io/part-of=opentelemetry
      statusReplicas: 3/3
    version: 0.158.0
/registry/opentelemetry.io/opentelemetrycollectors/stored-collectors/held:
  apiVersion: opentelemetry.io/v1beta1
  kind: OpenTelemetryCollector
  metadata:
    creationTimestamp: "2026-12-30T05:01:19Z"
    generation: 1
    managedFields:
    - apiVersion: opentelemetry.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:config:
            f:exporters:
              .: {}
              f:debug: {}
            f:receivers:
              .: {}
              f:otlp:
                .: {}
                f:protocols:
                  .: {}
                  f:grpc: {}
            f:service:
              .: {}
              f:pipelines:
                .: {}
                f:traces:
                  .: {}
                  f:exporters: {}
                  f:receivers: {}
          f:upgradeStrategy: {}
      manager: test
      operation: Apply
      time: "2026-12-30T05:01:19Z"
    - apiVersion: opentelemetry.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions: {}
          f:image: {}
          f:observedGeneration: {}
          f:scale:
            .: {}
            f:replicas: {}
            f:selector: {}
            f:statusReplicas: {}
          f:version: {}
      manager: otelkeeper
      operation: Update
      subresource: status
      time: "2026-12-30T05:01:36Z"
    name: held
    namespace: stored-collectors
    uid: 48e3ac7e-5b21-4ab1-b835-e0f75781aa38
  spec:
    config:
      exporters:
        debug: {}
      receivers:
        otlp:
          protocols:
            grpc: {}
      service:
        pipelines:
          traces:
            exporters:
            - debug
            receivers:
            - otlp
    configVersions: 3
    ipFamilyPolicy: SingleStack
    managementState: managed
    replicas: 1
    upgradeStrategy: none
  status:
    conditions:
    - lastTransitionTime: "2026-12-30T05:01:36Z"
      message: All pods of the current spec are serving
      observedGeneration: 1
      reason: Serving
      status: "True"
      type: Ready
    image: otel/opentelemetry-collector:0.158.0
    observedGeneration: 1
    scale:
      replicas: 1
      selector: app.kubernetes.io/component=opentelemetry-collector,app.kubernetes.io/instance=stored-collectors.held,app.kubernetes.io/managed-by=opentelemetry-operator,app.kubernetes.io/part-of=opentelemetry
      statusReplicas: 1/1
    version: 0.158.0
/registry/opentelemetry.io/opentelemetrycollectors/stored-collectors/migrated:
  apiVersion: opentelemetry.io/v1beta1
  kind: OpenTelemetryCollector
  metadata:
    creationTimestamp: "2026-12-30T05:01:22Z"
    generation: 1
    managedFields:
    - apiVersion: opentelemetry.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:args:
            f:metrics-level: {}
          f:config: {}
          f:maxReplicas: {}
          f:minReplicas: {}
      manager: test
      operation: Apply
      time: "2026-12-30T05:01:22Z"
    - apiVersion: opentelemetry.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions: {}
          f:image: {}
          f:migrations: {}
          f:observedGeneration: {}
          f:scale:
            .: {}
            f:replicas: {}
            f:selector: {}
            f:statusReplicas: {}
          f:version: {}
      manager: otelkeeper
      operation: Update
      subresource: status
      time: "2026-12-30T05:01:36Z"
    name: migrated
    namespace: stored-collectors
    uid: acea7cc8-eeff-4c1e-9768-afe4bc873d13
  spec:
    args:
      metrics-level: detailed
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
    configVersions: 3
    ipFamilyPolicy: SingleStack
    managementState: managed
    maxReplicas: 3
    minReplicas: 1
    replicas: 1
  status:
    conditions:
    - lastTransitionTime: "2026-12-30T05:01:36Z"
      message: All pods of the current spec are serving
      observedGeneration: 1
      reason: Serving
      status: "True"
      type: Ready
    image: ghcr.io/open-telemetry/opentelemetry-collector-releases/opentelemetry-collector:0.158.0
    migrations:
    - 'spec.config.exporters.otlp.insecure: became tls.insecure (collector 0.36.0)'
    - 'spec.config.processors.memory_limiter.ballast_size_mib: removed, as it has
      no effect (collector 0.39.0)'
    - 'spec.args.metrics-level: became service.telemetry.metrics.level (collector
      0.43.0)'
    - 'spec.config.extensions.memory_ballast: removed, as GOMEMLIMIT, which follows
      the memory limit, replaces it (collector 0.109.0)'
    - 'spec.config.exporters.logging: became exporter debug (collector 0.111.0)'
    - 'spec.config.exporters.logging.loglevel: became verbosity (collector 0.111.0)'
    - 'spec.config.service.telemetry.metrics.address: became a Prometheus reader under
      readers (collector 0.123.0)'
    observedGeneration: 1
    scale:
      replicas: 1
      selector: app.kubernetes.io/component=opentelemetry-collector,app.kubernetes.io/instance=stored-collectors.migrated,app.kubernetes.io/managed-by=opentelemetry-operator,app.kubernetes.io/part-of=opentelemetry
      statusReplicas: 1/1
    version: 0.158.0
/registry/opentelemetry.io/opentelemetrycollectors/stored-collectors/scraper:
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
              f:debug: {}
            f:receivers:
              .: {}
              f:prometheus:
                .: {}
                f:config:
                  .: {}
                  f:scrape_configs: {}
            f:service:
              .: {}
              f:pipelines:
                .: {}
                f:metrics:
                  .: {}
                  f:exporters: {}
                  f:receivers: {}
          f:mode: {}
          f:targetAllocator:
            f:enabled: {}
            f:mtls:
              f:enabled: {}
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
          f:scale:
            .: {}
            f:replicas: {}
            f:selector: {}
            f:statusReplicas: {}
          f:version: {}
      manager: otelkeeper
      operation: Update
      subresource: status
      time: "2026-12-30T05:01:36Z"
    name: scraper
    namespace: stored-collectors
    uid: 2f7ba0a1-7bb1-4336-8327-683dee6e784c
  spec:
    config:
      exporters:
        debug: {}
      receivers:
        prometheus:
          config:
            scrape_configs:
            - job_name: pods
              kubernetes_sd_configs:
              - role: pod
              relabel_configs:
              - replacement: $$1
                source_labels:
                - __meta_kubernetes_pod_name
                target_label: pod
      service:
        pipelines:
          metrics:
            exporters:
            - debug
            receivers:
            - prometheus
    configVersions: 3
    ipFamilyPolicy: SingleStack
    managementState: managed
    mode: statefulset
    replicas: 1
    targetAllocator:
      allocationStrategy: consistent-hashing
      collectorNotReadyGracePeriod: 30s
      collectorTargetReloadInterval: 30s
      enabled: true
      filterStrategy: relabel-config
      mtls:
        enabled: true
        useCertManager: true
  status:
    conditions:
    - lastTransitionTime: "2026-12-30T05:01:36Z"
      message: All pods of the current spec are serving
      observedGeneration: 1
      reason: Serving
      status: "True"
      type: Ready
    image: ghcr.io/open-telemetry/opentelemetry-collector-releases/opentelemetry-collector:0.158.0
    observedGeneration: 1
    scale:
      replicas: 1
      selector: app.kubernetes.io/component=opentelemetry-collector,app.kubernetes.io/instance=stored-collectors.scraper,app.kubernetes.io/managed-by=opentelemetry-operator,app.kubernetes.io/part-of=opentelemetry
      statusReplicas: 1/1
    version: 0.158.0
/registry/opentelemetry.io/targetallocators/stored-collectors/scraper:
  apiVersion: opentelemetry.io/v1alpha1
  kind: TargetAllocator
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 5d2a9ef51bc1d0e70cb7
    creationTimestamp: "2026-12-30T05:01:22Z"
    generation: 1
    labels:
      app.kubernetes.io/managed-by: opentelemetry-operator
    managedFields:
    - apiVersion: opentelemetry.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:otelkeeper.dev/applied-hash: {}
          f:labels:
            f:app.kubernetes.io/managed-by: {}
          f:ownerReferences:
            k:{"uid":"2f7ba0a1-7bb1-4336-8327-683dee6e784c"}: {}
        f:spec:
          f:allocationStrategy: {}
          f:collectorNotReadyGracePeriod: {}
          f:filterStrategy: {}
          f:mtls:
            f:enabled: {}
            f:useCertManager: {}
          f:replicas: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:22Z"
    - apiVersion: opentelemetry.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions: {}
          f:image: {}
          f:observedGeneration: {}
          f:version: {}
          f:warnings: {}
      manager: otelkeeper
      operation: Update
      subresource: status
      time: "2026-12-30T05:01:36Z"
    name: scraper
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: scraper
      uid: 2f7ba0a1-7bb1-4336-8327-683dee6e784c
    uid: 86b3ab33-8b02-4a9a-aee8-6403dff3b39f
  spec:
    allocationStrategy: consistent-hashing
    collectorNotReadyGracePeriod: 30s
    filterStrategy: relabel-config
    ipFamilyPolicy: SingleStack
    managementState: managed
    mtls:
      enabled: true
      useCertManager: true
    replicas: 1
  status:
    conditions:
    - lastTransitionTime: "2026-12-30T05:01:36Z"
      message: All pods of the current spec are serving
      observedGeneration: 1
      reason: Serving
      status: "True"
      type: Ready
    image: otelkeeper.dev/otelkeeper-allocator:0.1.0
    observedGeneration: 1
    version: 0.1.0
    warnings:
    - 'spec.serviceAccount: ServiceAccount scraper-targetallocator needs rights in
      all namespaces that the operator does not grant (get, list, watch on pods):
      apply the role that ''otelkeeper render --roles'' prints'
/registry/poddisruptionbudgets/stored-collectors/gateway-collector:
  apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata:
    annotations:
      example.com/contact: telemetry@example.com
      otelkeeper.dev/applied-hash: fe8830d62ce2dcc033cd
    creationTimestamp: "2026-12-30T05:01:24Z"
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.gateway
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: gateway-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
      team: telemetry
    managedFields:
    - apiVersion: policy/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:example.com/contact: {}
            f:otelkeeper.dev/applied-hash: {}
          f:labels:
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
            f:app.kubernetes.io/part-of: {}
            f:app.kubernetes.io/version: {}
            f:team: {}
          f:ownerReferences:
            k:{"uid":"707c86b7-81b5-4711-8e08-a2cd8d2656fb"}: {}
        f:spec:
          f:maxUnavailable: {}
          f:selector: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:24Z"
    name: gateway-collector
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: gateway
      uid: 707c86b7-81b5-4711-8e08-a2cd8d2656fb
    uid: 83e1d0d1-b462-4a0a-98a4-3573b1db25e2
  spec:
    maxUnavailable: 1
    selector:
      matchLabels:
        app.kubernetes.io/component: opentelemetry-collector
        app.kubernetes.io/instance: stored-collectors.gateway
        app.kubernetes.io/managed-by: opentelemetry-operator
        app.kubernetes.io/part-of: opentelemetry
  status:
    currentHealthy: 0
    desiredHealthy: 0
    disruptionsAllowed: 0
    expectedPods: 0
/registry/poddisruptionbudgets/stored-collectors/held-collector:
  apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 2c1c579b187a76267d35
    creationTimestamp: "2026-12-30T05:01:20Z"
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.held
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: held-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
    managedFields:
    - apiVersion: policy/v1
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
            k:{"uid":"48e3ac7e-5b21-4ab1-b835-e0f75781aa38"}: {}
        f:spec:
          f:maxUnavailable: {}
          f:selector: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:20Z"
    name: held-collector
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: held
      uid: 48e3ac7e-5b21-4ab1-b835-e0f75781aa38
    uid: f27b8c04-6be5-4113-ad1c-949024830bf8
  spec:
    maxUnavailable: 1
    selector:
      matchLabels:
        app.kubernetes.io/component: opentelemetry-collector
        app.kubernetes.io/instance: stored-collectors.held
        app.kubernetes.io/managed-by: opentelemetry-operator
        app.kubernetes.io/part-of: opentelemetry
  status:
    currentHealthy: 0
    desiredHealthy: 0
    disruptionsAllowed: 0
    expectedPods: 0
/registry/poddisruptionbudgets/stored-collectors/migrated-collector:
  apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 690ae22fc6986addcc51
    creationTimestamp: "2026-12-30T05:01:23Z"
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.migrated
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: migrated-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
    managedFields:
    - apiVersion: policy/v1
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
            k:{"uid":"acea7cc8-eeff-4c1e-9768-afe4bc873d13"}: {}
        f:spec:
          f:maxUnavailable: {}
          f:selector: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:23Z"
    name: migrated-collector
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: migrated
      uid: acea7cc8-eeff-4c1e-9768-afe4bc873d13
    uid: 3857f325-a9b6-4828-b45d-ea70c52eec2e
  spec:
    maxUnavailable: 1
    selector:
      matchLabels:
        app.kubernetes.io/component: opentelemetry-collector
        app.kubernetes.io/instance: stored-collectors.migrated
        app.kubernetes.io/managed-by: opentelemetry-operator
        app.kubernetes.io/part-of: opentelemetry
  status:
    currentHealthy: 0
    desiredHealthy: 0
    disruptionsAllowed: 0
    expectedPods: 0
/registry/poddisruptionbudgets/stored-collectors/scraper-collector:
  apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: e536ebd79c66a5dcaf90
    creationTimestamp: "2026-12-30T05:01:23Z"
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.scraper
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: scraper-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
    managedFields:
    - apiVersion: policy/v1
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
            k:{"uid":"2f7ba0a1-7bb1-4336-8327-683dee6e784c"}: {}
        f:spec:
          f:maxUnavailable: {}
          f:selector: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:23Z"
    name: scraper-collector
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: scraper
      uid: 2f7ba0a1-7bb1-4336-8327-683dee6e784c
    uid: e2c6280a-f073-4d3b-b8eb-ca85ef89397a
  spec:
    maxUnavailable: 1
    selector:
      matchLabels:
        app.kubernetes.io/component: opentelemetry-collector
        app.kubernetes.io/instance: stored-collectors.scraper
        app.kubernetes.io/managed-by: opentelemetry-operator
        app.kubernetes.io/part-of: opentelemetry
  status:
    currentHealthy: 0
    desiredHealthy: 0
    disruptionsAllowed: 0
    expectedPods: 0
/registry/poddisruptionbudgets/stored-collectors/scraper-targetallocator:
  apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 40d9cfdca3e3715b81ec
    creationTimestamp: "2026-12-30T05:01:25Z"
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-targetallocator
      app.kubernetes.io/instance: stored-collectors.scraper
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: scraper-targetallocator
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
    managedFields:
    - apiVersion: policy/v1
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
            k:{"uid":"86b3ab33-8b02-4a9a-aee8-6403dff3b39f"}: {}
        f:spec:
          f:maxUnavailable: {}
          f:selector: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:25Z"
    name: scraper-targetallocator
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: TargetAllocator
      name: scraper
      uid: 86b3ab33-8b02-4a9a-aee8-6403dff3b39f
    uid: 25a122e5-144c-4e28-84de-98bac28ed84a
  spec:
    maxUnavailable: 1
    selector:
      matchLabels:
        app.kubernetes.io/component: opentelemetry-targetallocator
        app.kubernetes.io/instance: stored-collectors.scraper
        app.kubernetes.io/managed-by: opentelemetry-operator
        app.kubernetes.io/name: scraper-targetallocator
        app.kubernetes.io/part-of: opentelemetry
  status:
    currentHealthy: 0
    desiredHealthy: 0
    disruptionsAllowed: 0
    expectedPods: 0
/registry/pods/stored-collectors/agent-collector-c498c:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      opentelemetry-operator-config/sha256: 55052941865ebfd8ac761db792ca7038f1dc5b8ef3ef3b30759d598ad351b06c
      operator.opentelemetry.io/prometheus-annotations-added: "true"
      otelkeeper.dev/template-hash: fada42497fd9d13bd523
      prometheus.io/path: /metrics
      prometheus.io/port: "8888"
      prometheus.io/scrape: "true"
    creationTimestamp: "2026-12-30T05:01:23Z"
    generateName: agent-collector-
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.agent
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: agent-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
      controller-revision-hash: 5ddb65b494
      pod-template-generation: "1"
    name: agent-collector-c498c
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: DaemonSet
      name: agent-collector
      uid: 256c1046-1622-4757-8061-99b8935856ac
    uid: b1d9923f-b21e-4caf-9c77-64e69451202e
  spec:
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchFields:
            - key: metadata.name
              operator: In
              values:
              - stored-collectors
    containers:
    - args:
      - --config=/conf/collector.yaml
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
      image: ghcr.io/open-telemetry/opentelemetry-collector-releases/opentelemetry-collector:0.158.0
      imagePullPolicy: IfNotPresent
      lifecycle:
        preStop:
          sleep:
            seconds: 5
      name: otc-container
      ports:
      - containerPort: 8888
        name: metrics
        protocol: TCP
      - containerPort: 4317
        name: otlp-grpc
        protocol: TCP
      readinessProbe:
        failureThreshold: 3
        periodSeconds: 2
        successThreshold: 1
        tcpSocket:
          port: 4317
        timeoutSeconds: 1
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: FallbackToLogsOnError
      volumeMounts:
      - mountPath: /conf
        name: otc-internal
    dnsConfig: {}
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    serviceAccount: agent-collector
    serviceAccountName: agent-collector
    shareProcessNamespace: false
    terminationGracePeriodSeconds: 30
    tolerations:
    - operator: Exists
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
    - effect: NoSchedule
      key: node.kubernetes.io/disk-pressure
      operator: Exists
    - effect: NoSchedule
      key: node.kubernetes.io/memory-pressure
      operator: Exists
    - effect: NoSchedule
      key: node.kubernetes.io/pid-pressure
      operator: Exists
    - effect: NoSchedule
      key: node.kubernetes.io/unschedulable
      operator: Exists
    volumes:
    - configMap:
        defaultMode: 420
        items:
        - key: collector.yaml
          path: collector.yaml
        name: agent-collector-55052941
      name: otc-internal
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2020-01-01T00:00:00Z"
      status: "True"
      type: Ready
    phase: Running
    qosClass: BestEffort
/registry/pods/stored-collectors/fleet-opamp-bridge-656c5ff4d8-hr754:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      opentelemetry-opampbridge-config/hash: 11a95034af0c691e6346c099cacae92d0311b382a12a8bdd83b1e81e19583ec1
      otelkeeper.dev/template-hash: b78a15e2affdf51f3475
    creationTimestamp: "2026-12-30T05:01:23Z"
    generateName: fleet-opamp-bridge-656c5ff4d8-
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-opamp-bridge
      app.kubernetes.io/instance: stored-collectors.fleet
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: fleet-opamp-bridge
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
      pod-template-hash: 656c5ff4d8
    name: fleet-opamp-bridge-656c5ff4d8-hr754
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: fleet-opamp-bridge-656c5ff4d8
      uid: 3dc9c0b1-4848-47eb-89f3-eed2b24f14f2
    uid: 10b65629-55ee-49bc-be1c-904550c48ee4
  spec:
    containers:
    - env:
      - name: TOKEN
        valueFrom:
          secretKeyRef:
            key: token
            name: opamp
      - name: OTELCOL_NAMESPACE
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.namespace
      - name: GOMEMLIMIT
        valueFrom:
          resourceFieldRef:
            containerName: opamp-bridge-container
            divisor: "0"
            resource: limits.memory
      - name: GOMAXPROCS
        valueFrom:
          resourceFieldRef:
            containerName: opamp-bridge-container
            divisor: "0"
            resource: limits.cpu
      image: otelkeeper.dev/otelkeeper-bridge:0.1.0
      imagePullPolicy: IfNotPresent
      lifecycle:
        preStop:
          sleep:
            seconds: 5
      livenessProbe:
        failureThreshold: 3
        httpGet:
          path: /healthz
          port: healthz
          scheme: HTTP
        periodSeconds: 10
        successThreshold: 1
        timeoutSeconds: 1
      name: opamp-bridge-container
      ports:
      - containerPort: 8080
        name: opamp
        protocol: TCP
      - containerPort: 8081
        name: healthz
        protocol: TCP
      readinessProbe:
        failureThreshold: 3
        httpGet:
          path: /healthz
          port: healthz
          scheme: HTTP
        periodSeconds: 10
        successThreshold: 1
        timeoutSeconds: 1
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: FallbackToLogsOnError
      volumeMounts:
      - mountPath: /conf
        name: opamp-bridge-internal
    dnsConfig: {}
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    serviceAccount: fleet-opamp-bridge
    serviceAccountName: fleet-opamp-bridge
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
    - configMap:
        defaultMode: 420
        items:
        - key: remoteconfiguration.yaml
          path: remoteconfiguration.yaml
        name: fleet-opamp-bridge
      name: opamp-bridge-internal
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2020-01-01T00:00:00Z"
      status: "True"
      type: Ready
    phase: Running
    qosClass: BestEffort
/registry/pods/stored-collectors/gateway-collector-7884577668-8zqk5:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      example.com/contact: telemetry@example.com
      example.com/scrape: "true"
      opentelemetry-operator-config/sha256: b42cd442d6d04c742ec6da6843b7fd04abdb803ce74e26a6c858c3deff5c88f2
      operator.opentelemetry.io/prometheus-annotations-added: "true"
      otelkeeper.dev/template-hash: 235832b232370a69caec
      prometheus.io/path: /metrics
      prometheus.io/port: "8888"
      prometheus.io/scrape: "true"
    creationTimestamp: "2026-12-30T05:01:25Z"
    generateName: gateway-collector-7884577668-
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.gateway
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: gateway-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
      pod-template-hash: "7884577668"
      team: telemetry
    name: gateway-collector-7884577668-8zqk5
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: gateway-collector-7884577668
      uid: a572131a-2f37-4f71-94ec-9a35c97a8788
    uid: fa291336-d1b4-4cf6-a98a-66352f402a69
  spec:
    containers:
    - args:
      - --config=/conf/collector.yaml
      env:
      - name: TOKEN
        valueFrom:
          secretKeyRef:
            key: token
            name: backend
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
      image: ghcr.io/open-telemetry/opentelemetry-collector-releases/opentelemetry-collector:0.158.0
      imagePullPolicy: IfNotPresent
      lifecycle:
        preStop:
          sleep:
            seconds: 5
      livenessProbe:
        failureThreshold: 3
        httpGet:
          path: /
          port: 13133
          scheme: HTTP
        periodSeconds: 10
        successThreshold: 1
        timeoutSeconds: 1
      name: otc-container
      ports:
      - containerPort: 13133
        name: health-check
        protocol: TCP
      - containerPort: 8888
        name: metrics
        protocol: TCP
      - containerPort: 4317
        name: otlp-grpc
        protocol: TCP
      - containerPort: 4318
        name: otlp-http
        protocol: TCP
      readinessProbe:
        failureThreshold: 3
        httpGet:
          path: /
          port: 13133
          scheme: HTTP
        periodSeconds: 10
        successThreshold: 1
        timeoutSeconds: 1
      resources:
        limits:
          memory: 512Mi
        requests:
          cpu: 50m
          memory: 128Mi
      startupProbe:
        failureThreshold: 3
        httpGet:
          path: /
          port: 13133
          scheme: HTTP
        periodSeconds: 10
        successThreshold: 1
        timeoutSeconds: 1
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: FallbackToLogsOnError
      volumeMounts:
      - mountPath: /conf
        name: otc-internal
    dnsConfig: {}
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    serviceAccount: gateway-collector
    serviceAccountName: gateway-collector
    shareProcessNamespace: false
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
    - configMap:
        defaultMode: 420
        items:
        - key: collector.yaml
          path: collector.yaml
        name: gateway-collector-b42cd442
      name: otc-internal
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2020-01-01T00:00:00Z"
      status: "True"
      type: Ready
    phase: Running
    qosClass: Burstable
/registry/pods/stored-collectors/gateway-collector-7884577668-hm982:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      example.com/contact: telemetry@example.com
      example.com/scrape: "true"
      opentelemetry-operator-config/sha256: b42cd442d6d04c742ec6da6843b7fd04abdb803ce74e26a6c858c3deff5c88f2
      operator.opentelemetry.io/prometheus-annotations-added: "true"
      otelkeeper.dev/template-hash: 235832b232370a69caec
      prometheus.io/path: /metrics
      prometheus.io/port: "8888"
      prometheus.io/scrape: "true"
    creationTimestamp: "2026-12-30T05:01:33Z"
    generateName: gateway-collector-7884577668-
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.gateway
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: gateway-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
      pod-template-hash: "7884577668"
      team: telemetry
    name: gateway-collector-7884577668-hm982
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: gateway-collector-7884577668
      uid: a572131a-2f37-4f71-94ec-9a35c97a8788
    uid: 09edc172-4edd-4417-849a-4e262a0ff985
  spec:
    containers:
    - args:
      - --config=/conf/collector.yaml
      env:
      - name: TOKEN
        valueFrom:
          secretKeyRef:
            key: token
            name: backend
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
      image: ghcr.io/open-telemetry/opentelemetry-collector-releases/opentelemetry-collector:0.158.0
      imagePullPolicy: IfNotPresent
      lifecycle:
        preStop:
          sleep:
            seconds: 5
      livenessProbe:
        failureThreshold: 3
        httpGet:
          path: /
          port: 13133
          scheme: HTTP
        periodSeconds: 10
        successThreshold: 1
        timeoutSeconds: 1
      name: otc-container
      ports:
      - containerPort: 13133
        name: health-check
        protocol: TCP
      - containerPort: 8888
        name: metrics
        protocol: TCP
      - containerPort: 4317
        name: otlp-grpc
        protocol: TCP
      - containerPort: 4318
        name: otlp-http
        protocol: TCP
      readinessProbe:
        failureThreshold: 3
        httpGet:
          path: /
          port: 13133
          scheme: HTTP
        periodSeconds: 10
        successThreshold: 1
        timeoutSeconds: 1
      resources:
        limits:
          memory: 512Mi
        requests:
          cpu: 50m
          memory: 128Mi
      startupProbe:
        failureThreshold: 3
        httpGet:
          path: /
          port: 13133
          scheme: HTTP
        periodSeconds: 10
        successThreshold: 1
        timeoutSeconds: 1
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: FallbackToLogsOnError
      volumeMounts:
      - mountPath: /conf
        name: otc-internal
    dnsConfig: {}
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    serviceAccount: gateway-collector
    serviceAccountName: gateway-collector
    shareProcessNamespace: false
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
    - configMap:
        defaultMode: 420
        items:
        - key: collector.yaml
          path: collector.yaml
        name: gateway-collector-b42cd442
      name: otc-internal
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2020-01-01T00:00:00Z"
      status: "True"
      type: Ready
    phase: Running
    qosClass: Burstable
/registry/pods/stored-collectors/gateway-collector-7884577668-mtbw7:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      example.com/contact: telemetry@example.com
      example.com/scrape: "true"
      opentelemetry-operator-config/sha256: b42cd442d6d04c742ec6da6843b7fd04abdb803ce74e26a6c858c3deff5c88f2
      operator.opentelemetry.io/prometheus-annotations-added: "true"
      otelkeeper.dev/template-hash: 235832b232370a69caec
      prometheus.io/path: /metrics
      prometheus.io/port: "8888"
      prometheus.io/scrape: "true"
    creationTimestamp: "2026-12-30T05:01:25Z"
    generateName: gateway-collector-7884577668-
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.gateway
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: gateway-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
      pod-template-hash: "7884577668"
      team: telemetry
    name: gateway-collector-7884577668-mtbw7
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: gateway-collector-7884577668
      uid: a572131a-2f37-4f71-94ec-9a35c97a8788
    uid: 9815aebd-e297-4f90-9689-7d78a8d5dcf1
  spec:
    containers:
    - args:
      - --config=/conf/collector.yaml
      env:
      - name: TOKEN
        valueFrom:
          secretKeyRef:
            key: token
            name: backend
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
      image: ghcr.io/open-telemetry/opentelemetry-collector-releases/opentelemetry-collector:0.158.0
      imagePullPolicy: IfNotPresent
      lifecycle:
        preStop:
          sleep:
            seconds: 5
      livenessProbe:
        failureThreshold: 3
        httpGet:
          path: /
          port: 13133
          scheme: HTTP
        periodSeconds: 10
        successThreshold: 1
        timeoutSeconds: 1
      name: otc-container
      ports:
      - containerPort: 13133
        name: health-check
        protocol: TCP
      - containerPort: 8888
        name: metrics
        protocol: TCP
      - containerPort: 4317
        name: otlp-grpc
        protocol: TCP
      - containerPort: 4318
        name: otlp-http
        protocol: TCP
      readinessProbe:
        failureThreshold: 3
        httpGet:
          path: /
          port: 13133
          scheme: HTTP
        periodSeconds: 10
        successThreshold: 1
        timeoutSeconds: 1
      resources:
        limits:
          memory: 512Mi
        requests:
          cpu: 50m
          memory: 128Mi
      startupProbe:
        failureThreshold: 3
        httpGet:
          path: /
          port: 13133
          scheme: HTTP
        periodSeconds: 10
        successThreshold: 1
        timeoutSeconds: 1
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: FallbackToLogsOnError
      volumeMounts:
      - mountPath: /conf
        name: otc-internal
    dnsConfig: {}
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    serviceAccount: gateway-collector
    serviceAccountName: gateway-collector
    shareProcessNamespace: false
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
    - configMap:
        defaultMode: 420
        items:
        - key: collector.yaml
          path: collector.yaml
        name: gateway-collector-b42cd442
      name: otc-internal
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2020-01-01T00:00:00Z"
      status: "True"
      type: Ready
    phase: Running
    qosClass: Burstable
/registry/pods/stored-collectors/held-collector-7dc46c8f68-7tkwj:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      opentelemetry-operator-config/sha256: 55052941865ebfd8ac761db792ca7038f1dc5b8ef3ef3b30759d598ad351b06c
      operator.opentelemetry.io/prometheus-annotations-added: "true"
      otelkeeper.dev/template-hash: 646dd36c5082c37d6606
      prometheus.io/path: /metrics
      prometheus.io/port: "8888"
      prometheus.io/scrape: "true"
    creationTimestamp: "2026-12-30T05:01:20Z"
    generateName: held-collector-7dc46c8f68-
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.held
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: held-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
      pod-template-hash: 7dc46c8f68
    name: held-collector-7dc46c8f68-7tkwj
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: held-collector-7dc46c8f68
      uid: ace761ef-48db-485f-9187-188d4bba1799
    uid: 4ede84c6-71c7-41db-94ad-a5881a2c3780
  spec:
    containers:
    - args:
      - --config=/conf/collector.yaml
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
      image: otel/opentelemetry-collector:0.158.0
      imagePullPolicy: IfNotPresent
      lifecycle:
        preStop:
          sleep:
            seconds: 5
      name: otc-container
      ports:
      - containerPort: 8888
        name: metrics
        protocol: TCP
      - containerPort: 4317
        name: otlp-grpc
        protocol: TCP
      readinessProbe:
        failureThreshold: 3
        periodSeconds: 2
        successThreshold: 1
        tcpSocket:
          port: 4317
        timeoutSeconds: 1
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: FallbackToLogsOnError
      volumeMounts:
      - mountPath: /conf
        name: otc-internal
    dnsConfig: {}
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    serviceAccount: held-collector
    serviceAccountName: held-collector
    shareProcessNamespace: false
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
    - configMap:
        defaultMode: 420
        items:
        - key: collector.yaml
          path: collector.yaml
        name: held-collector-55052941
      name: otc-internal
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2020-01-01T00:00:00Z"
      status: "True"
      type: Ready
    phase: Running
    qosClass: BestEffort
/registry/pods/stored-collectors/migrated-collector-578b597d69-ns7tn:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      opentelemetry-operator-config/sha256: 75dbf547ceee248afeedb542d8173baecd25669f0757a5b43b59d198ef3e4279
      operator.opentelemetry.io/prometheus-annotations-added: "true"
      otelkeeper.dev/template-hash: 0b9e74146c5d332ba6c4
      prometheus.io/path: /metrics
      prometheus.io/port: "8888"
      prometheus.io/scrape: "true"
    creationTimestamp: "2026-12-30T05:01:23Z"
    generateName: migrated-collector-578b597d69-
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.migrated
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: migrated-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
      pod-template-hash: 578b597d69
    name: migrated-collector-578b597d69-ns7tn
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: migrated-collector-578b597d69
      uid: cf95db9a-e433-4aa2-8a78-46612d17dabc
    uid: bf7d4558-114b-4aab-92a1-69dc03c67340
  spec:
    containers:
    - args:
      - --config=/conf/collector.yaml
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
      image: ghcr.io/open-telemetry/opentelemetry-collector-releases/opentelemetry-collector:0.158.0
      imagePullPolicy: IfNotPresent
      lifecycle:
        preStop:
          sleep:
            seconds: 5
      name: otc-container
      ports:
      - containerPort: 8888
        name: metrics
        protocol: TCP
      - containerPort: 4317
        name: otlp-grpc
        protocol: TCP
      readinessProbe:
        failureThreshold: 3
        periodSeconds: 2
        successThreshold: 1
        tcpSocket:
          port: 4317
        timeoutSeconds: 1
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: FallbackToLogsOnError
      volumeMounts:
      - mountPath: /conf
        name: otc-internal
    dnsConfig: {}
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    serviceAccount: migrated-collector
    serviceAccountName: migrated-collector
    shareProcessNamespace: false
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
    - configMap:
        defaultMode: 420
        items:
        - key: collector.yaml
          path: collector.yaml
        name: migrated-collector-75dbf547
      name: otc-internal
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2020-01-01T00:00:00Z"
      status: "True"
      type: Ready
    phase: Running
    qosClass: BestEffort
/registry/pods/stored-collectors/scraper-collector-0:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      opentelemetry-operator-config/sha256: c5ebe269fd5c10e58add38ac7326fb4cfac670796f72fcf3e8ace65f93441865
      operator.opentelemetry.io/prometheus-annotations-added: "true"
      otelkeeper.dev/template-hash: f097ef6a07bc0377ce05
      prometheus.io/path: /metrics
      prometheus.io/port: "8888"
      prometheus.io/scrape: "true"
    creationTimestamp: "2026-12-30T05:01:23Z"
    generateName: scraper-collector-
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.scraper
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: scraper-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
      apps.kubernetes.io/pod-index: "0"
      controller-revision-hash: scraper-collector-64cc6f6ffc
      statefulset.kubernetes.io/pod-name: scraper-collector-0
    name: scraper-collector-0
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: StatefulSet
      name: scraper-collector
      uid: d7d27a08-3848-4cef-bfc4-b2a3b3d544cf
    uid: d81526c5-3463-4eb8-ade5-6a90828e78fd
  spec:
    containers:
    - args:
      - --config=/conf/collector.yaml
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
      image: ghcr.io/open-telemetry/opentelemetry-collector-releases/opentelemetry-collector:0.158.0
      imagePullPolicy: IfNotPresent
      lifecycle:
        preStop:
          sleep:
            seconds: 5
      name: otc-container
      ports:
      - containerPort: 8888
        name: metrics
        protocol: TCP
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: FallbackToLogsOnError
      volumeMounts:
      - mountPath: /conf
        name: otc-internal
      - mountPath: /tls
        name: scraper-ta-mtls-client
    dnsConfig: {}
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    hostname: scraper-collector-0
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    serviceAccount: scraper-collector
    serviceAccountName: scraper-collector
    shareProcessNamespace: false
    subdomain: scraper-collector-headless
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
    - configMap:
        defaultMode: 420
        items:
        - key: collector.yaml
          path: collector.yaml
        name: scraper-collector-c5ebe269
      name: otc-internal
    - name: scraper-ta-mtls-client
      secret:
        defaultMode: 420
        secretName: scraper-ta-mtls-client
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2020-01-01T00:00:00Z"
      status: "True"
      type: Ready
    phase: Running
    qosClass: BestEffort
/registry/pods/stored-collectors/scraper-targetallocator-99bdd8dcd-qzvtc:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      opentelemetry-targetallocator-config/hash: f528de07203e350026e39b7e28c7b406857796c6f8edb2fb56adad7db7c6f495
      otelkeeper.dev/template-hash: f9db06b5ac434612927f
    creationTimestamp: "2026-12-30T05:01:25Z"
    generateName: scraper-targetallocator-99bdd8dcd-
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-targetallocator
      app.kubernetes.io/instance: stored-collectors.scraper
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: scraper-targetallocator
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
      pod-template-hash: 99bdd8dcd
    name: scraper-targetallocator-99bdd8dcd-qzvtc
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: scraper-targetallocator-99bdd8dcd
      uid: 697d10ed-bdb5-4590-84ec-6856a37e4e64
    uid: 9c9ae9cb-18ba-4b65-a41e-5f84d26bebc9
  spec:
    containers:
    - env:
      - name: OTELCOL_NAMESPACE
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: metadata.namespace
      - name: GOMEMLIMIT
        valueFrom:
          resourceFieldRef:
            containerName: ta-container
            divisor: "0"
            resource: limits.memory
      - name: GOMAXPROCS
        valueFrom:
          resourceFieldRef:
            containerName: ta-container
            divisor: "0"
            resource: limits.cpu
      image: otelkeeper.dev/otelkeeper-allocator:0.1.0
      imagePullPolicy: IfNotPresent
      lifecycle:
        preStop:
          sleep:
            seconds: 5
      livenessProbe:
        failureThreshold: 3
        httpGet:
          path: /livez
          port: 8080
          scheme: HTTP
        periodSeconds: 10
        successThreshold: 1
        timeoutSeconds: 1
      name: ta-container
      ports:
      - containerPort: 8080
        name: http
        protocol: TCP
      - containerPort: 8443
        name: https
        protocol: TCP
      readinessProbe:
        failureThreshold: 3
        httpGet:
          path: /readyz
          port: 8080
          scheme: HTTP
        periodSeconds: 10
        successThreshold: 1
        timeoutSeconds: 1
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: FallbackToLogsOnError
      volumeMounts:
      - mountPath: /conf
        name: ta-internal
      - mountPath: /tls
        name: scraper-ta-mtls-server
    dnsConfig: {}
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    serviceAccount: scraper-targetallocator
    serviceAccountName: scraper-targetallocator
    shareProcessNamespace: false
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
    - configMap:
        defaultMode: 420
        items:
        - key: targetallocator.yaml
          path: targetallocator.yaml
        name: scraper-targetallocator
      name: ta-internal
    - name: scraper-ta-mtls-server
      secret:
        defaultMode: 420
        secretName: scraper-ta-mtls-server
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2020-01-01T00:00:00Z"
      status: "True"
      type: Ready
    phase: Running
    qosClass: BestEffort
/registry/replicasets/stored-collectors/fleet-opamp-bridge-656c5ff4d8:
  apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "1"
      deployment.kubernetes.io/max-replicas: "2"
      deployment.kubernetes.io/revision: "1"
      otelkeeper.dev/applied-hash: 0bcf962f53eac030adb5
    creationTimestamp: "2026-12-30T05:01:23Z"
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-opamp-bridge
      app.kubernetes.io/instance: stored-collectors.fleet
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: fleet-opamp-bridge
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
      pod-template-hash: 656c5ff4d8
    name: fleet-opamp-bridge-656c5ff4d8
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: fleet-opamp-bridge
      uid: 7195ce81-2abc-4a74-b10a-e3f84c7e3a54
    uid: 3dc9c0b1-4848-47eb-89f3-eed2b24f14f2
  spec:
    minReadySeconds: 5
    replicas: 1
    selector:
      matchLabels:
        app.kubernetes.io/component: opentelemetry-opamp-bridge
        app.kubernetes.io/instance: stored-collectors.fleet
        app.kubernetes.io/managed-by: opentelemetry-operator
        app.kubernetes.io/part-of: opentelemetry
        pod-template-hash: 656c5ff4d8
    template:
      metadata:
        annotations:
          opentelemetry-opampbridge-config/hash: 11a95034af0c691e6346c099cacae92d0311b382a12a8bdd83b1e81e19583ec1
          otelkeeper.dev/template-hash: b78a15e2affdf51f3475
        labels:
          app.kubernetes.io/component: opentelemetry-opamp-bridge
          app.kubernetes.io/instance: stored-collectors.fleet
          app.kubernetes.io/managed-by: opentelemetry-operator
          app.kubernetes.io/name: fleet-opamp-bridge
          app.kubernetes.io/part-of: opentelemetry
          app.kubernetes.io/version: latest
          pod-template-hash: 656c5ff4d8
      spec:
        containers:
        - env:
          - name: TOKEN
            valueFrom:
              secretKeyRef:
                key: token
                name: opamp
          - name: OTELCOL_NAMESPACE
            valueFrom:
              fieldRef:
                apiVersion: v1
                fieldPath: metadata.namespace
          - name: GOMEMLIMIT
            valueFrom:
              resourceFieldRef:
                containerName: opamp-bridge-container
                divisor: "0"
                resource: limits.memory
          - name: GOMAXPROCS
            valueFrom:
              resourceFieldRef:
                containerName: opamp-bridge-container
                divisor: "0"
                resource: limits.cpu
          image: otelkeeper.dev/otelkeeper-bridge:0.1.0
          imagePullPolicy: IfNotPresent
          lifecycle:
            preStop:
              sleep:
                seconds: 5
          livenessProbe:
            failureThreshold: 3
            httpGet:
              path: /healthz
              port: healthz
              scheme: HTTP
            periodSeconds: 10
            successThreshold: 1
            timeoutSeconds: 1
          name: opamp-bridge-container
          ports:
          - containerPort: 8080
            name: opamp
            protocol: TCP
          - containerPort: 8081
            name: healthz
            protocol: TCP
          readinessProbe:
            failureThreshold: 3
            httpGet:
              path: /healthz
              port: healthz
              scheme: HTTP
            periodSeconds: 10
            successThreshold: 1
            timeoutSeconds: 1
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
          - mountPath: /conf
            name: opamp-bridge-internal
        dnsConfig: {}
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        serviceAccount: fleet-opamp-bridge
        serviceAccountName: fleet-opamp-bridge
        terminationGracePeriodSeconds: 30
        volumes:
        - configMap:
            defaultMode: 420
            items:
            - key: remoteconfiguration.yaml
              path: remoteconfiguration.yaml
            name: fleet-opamp-bridge
          name: opamp-bridge-internal
  status:
    availableReplicas: 1
    fullyLabeledReplicas: 1
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
/registry/replicasets/stored-collectors/gateway-collector-7884577668:
  apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "3"
      deployment.kubernetes.io/max-replicas: "4"
      deployment.kubernetes.io/revision: "1"
      example.com/contact: telemetry@example.com
      otelkeeper.dev/applied-hash: bca9823bccb3d756bb47
    creationTimestamp: "2026-12-30T05:01:24Z"
    generation: 2
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.gateway
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: gateway-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
      pod-template-hash: "7884577668"
      team: telemetry
    name: gateway-collector-7884577668
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: gateway-collector
      uid: 03adf780-0101-458d-b45b-3cf0e9af0cb6
    uid: a572131a-2f37-4f71-94ec-9a35c97a8788
  spec:
    minReadySeconds: 5
    replicas: 3
    selector:
      matchLabels:
        app.kubernetes.io/component: opentelemetry-collector
        app.kubernetes.io/instance: stored-collectors.gateway
        app.kubernetes.io/managed-by: opentelemetry-operator
        app.kubernetes.io/part-of: opentelemetry
        pod-template-hash: "7884577668"
    template:
      metadata:
        annotations:
          example.com/contact: telemetry@example.com
          example.com/scrape: "true"
          opentelemetry-operator-config/sha256: b42cd442d6d04c742ec6da6843b7fd04abdb803ce74e26a6c858c3deff5c88f2
          operator.opentelemetry.io/prometheus-annotations-added: "true"
          otelkeeper.dev/template-hash: 235832b232370a69caec
          prometheus.io/path: /metrics
          prometheus.io/port: "8888"
          prometheus.io/scrape: "true"
        labels:
          app.kubernetes.io/component: opentelemetry-collector
          app.kubernetes.io/instance: stored-collectors.gateway
          app.kubernetes.io/managed-by: opentelemetry-operator
          app.kubernetes.io/name: gateway-collector
          app.kubernetes.io/part-of: opentelemetry
          app.kubernetes.io/version: latest
          pod-template-hash: "7884577668"
          team: telemetry
      spec:
        containers:
        - args:
          - --config=/conf/collector.yaml
          env:
          - name: TOKEN
            valueFrom:
              secretKeyRef:
                key: token
                name: backend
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
          image: ghcr.io/open-telemetry/opentelemetry-collector-releases/opentelemetry-collector:0.158.0
          imagePullPolicy: IfNotPresent
          lifecycle:
            preStop:
              sleep:
                seconds: 5
          livenessProbe:
            failureThreshold: 3
            httpGet:
              path: /
              port: 13133
              scheme: HTTP
            periodSeconds: 10
            successThreshold: 1
            timeoutSeconds: 1
          name: otc-container
          ports:
          - containerPort: 13133
            name: health-check
            protocol: TCP
          - containerPort: 8888
            name: metrics
            protocol: TCP
          - containerPort: 4317
            name: otlp-grpc
            protocol: TCP
          - containerPort: 4318
            name: otlp-http
            protocol: TCP
          readinessProbe:
            failureThreshold: 3
            httpGet:
              path: /
              port: 13133
              scheme: HTTP
            periodSeconds: 10
            successThreshold: 1
            timeoutSeconds: 1
          resources:
            limits:
              memory: 512Mi
            requests:
              cpu: 50m
              memory: 128Mi
          startupProbe:
            failureThreshold: 3
            httpGet:
              path: /
              port: 13133
              scheme: HTTP
            periodSeconds: 10
            successThreshold: 1
            timeoutSeconds: 1
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
          - mountPath: /conf
            name: otc-internal
        dnsConfig: {}
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        serviceAccount: gateway-collector
        serviceAccountName: gateway-collector
        shareProcessNamespace: false
        terminationGracePeriodSeconds: 30
        volumes:
        - configMap:
            defaultMode: 420
            items:
            - key: collector.yaml
              path: collector.yaml
            name: gateway-collector-b42cd442
          name: otc-internal
  status:
    availableReplicas: 3
    fullyLabeledReplicas: 3
    observedGeneration: 2
    readyReplicas: 3
    replicas: 3
/registry/replicasets/stored-collectors/held-collector-7dc46c8f68:
  apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "1"
      deployment.kubernetes.io/max-replicas: "2"
      deployment.kubernetes.io/revision: "1"
      otelkeeper.dev/applied-hash: ef15fa9221c0aec4d0cb
    creationTimestamp: "2026-12-30T05:01:20Z"
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.held
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: held-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
      pod-template-hash: 7dc46c8f68
    name: held-collector-7dc46c8f68
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: held-collector
      uid: 341de20c-97fe-48b0-97f8-17f8386bd2ab
    uid: ace761ef-48db-485f-9187-188d4bba1799
  spec:
    minReadySeconds: 5
    replicas: 1
    selector:
      matchLabels:
        app.kubernetes.io/component: opentelemetry-collector
        app.kubernetes.io/instance: stored-collectors.held
        app.kubernetes.io/managed-by: opentelemetry-operator
        app.kubernetes.io/part-of: opentelemetry
        pod-template-hash: 7dc46c8f68
    template:
      metadata:
        annotations:
          opentelemetry-operator-config/sha256: 55052941865ebfd8ac761db792ca7038f1dc5b8ef3ef3b30759d598ad351b06c
          operator.opentelemetry.io/prometheus-annotations-added: "true"
          otelkeeper.dev/template-hash: 646dd36c5082c37d6606
          prometheus.io/path: /metrics
          prometheus.io/port: "8888"
          prometheus.io/scrape: "true"
        labels:
          app.kubernetes.io/component: opentelemetry-collector
          app.kubernetes.io/instance: stored-collectors.held
          app.kubernetes.io/managed-by: opentelemetry-operator
          app.kubernetes.io/name: held-collector
          app.kubernetes.io/part-of: opentelemetry
          app.kubernetes.io/version: latest
          pod-template-hash: 7dc46c8f68
      spec:
        containers:
        - args:
          - --config=/conf/collector.yaml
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
          image: otel/opentelemetry-collector:0.158.0
          imagePullPolicy: IfNotPresent
          lifecycle:
            preStop:
              sleep:
                seconds: 5
          name: otc-container
          ports:
          - containerPort: 8888
            name: metrics
            protocol: TCP
          - containerPort: 4317
            name: otlp-grpc
            protocol: TCP
          readinessProbe:
            failureThreshold: 3
            periodSeconds: 2
            successThreshold: 1
            tcpSocket:
              port: 4317
            timeoutSeconds: 1
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
          - mountPath: /conf
            name: otc-internal
        dnsConfig: {}
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        serviceAccount: held-collector
        serviceAccountName: held-collector
        shareProcessNamespace: false
        terminationGracePeriodSeconds: 30
        volumes:
        - configMap:
            defaultMode: 420
            items:
            - key: collector.yaml
              path: collector.yaml
            name: held-collector-55052941
          name: otc-internal
  status:
    availableReplicas: 1
    fullyLabeledReplicas: 1
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
/registry/replicasets/stored-collectors/migrated-collector-578b597d69:
  apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "1"
      deployment.kubernetes.io/max-replicas: "2"
      deployment.kubernetes.io/revision: "1"
      otelkeeper.dev/applied-hash: 076a4a72b7cbfa1e8e94
    creationTimestamp: "2026-12-30T05:01:23Z"
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.migrated
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: migrated-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
      pod-template-hash: 578b597d69
    name: migrated-collector-578b597d69
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: migrated-collector
      uid: b459c27b-494e-40b3-839f-b5cd36caddf9
    uid: cf95db9a-e433-4aa2-8a78-46612d17dabc
  spec:
    minReadySeconds: 5
    replicas: 1
    selector:
      matchLabels:
        app.kubernetes.io/component: opentelemetry-collector
        app.kubernetes.io/instance: stored-collectors.migrated
        app.kubernetes.io/managed-by: opentelemetry-operator
        app.kubernetes.io/part-of: opentelemetry
        pod-template-hash: 578b597d69
    template:
      metadata:
        annotations:
          opentelemetry-operator-config/sha256: 75dbf547ceee248afeedb542d8173baecd25669f0757a5b43b59d198ef3e4279
          operator.opentelemetry.io/prometheus-annotations-added: "true"
          otelkeeper.dev/template-hash: 0b9e74146c5d332ba6c4
          prometheus.io/path: /metrics
          prometheus.io/port: "8888"
          prometheus.io/scrape: "true"
        labels:
          app.kubernetes.io/component: opentelemetry-collector
          app.kubernetes.io/instance: stored-collectors.migrated
          app.kubernetes.io/managed-by: opentelemetry-operator
          app.kubernetes.io/name: migrated-collector
          app.kubernetes.io/part-of: opentelemetry
          app.kubernetes.io/version: latest
          pod-template-hash: 578b597d69
      spec:
        containers:
        - args:
          - --config=/conf/collector.yaml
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
          image: ghcr.io/open-telemetry/opentelemetry-collector-releases/opentelemetry-collector:0.158.0
          imagePullPolicy: IfNotPresent
          lifecycle:
            preStop:
              sleep:
                seconds: 5
          name: otc-container
          ports:
          - containerPort: 8888
            name: metrics
            protocol: TCP
          - containerPort: 4317
            name: otlp-grpc
            protocol: TCP
          readinessProbe:
            failureThreshold: 3
            periodSeconds: 2
            successThreshold: 1
            tcpSocket:
              port: 4317
            timeoutSeconds: 1
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
          - mountPath: /conf
            name: otc-internal
        dnsConfig: {}
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        serviceAccount: migrated-collector
        serviceAccountName: migrated-collector
        shareProcessNamespace: false
        terminationGracePeriodSeconds: 30
        volumes:
        - configMap:
            defaultMode: 420
            items:
            - key: collector.yaml
              path: collector.yaml
            name: migrated-collector-75dbf547
          name: otc-internal
  status:
    availableReplicas: 1
    fullyLabeledReplicas: 1
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
/registry/replicasets/stored-collectors/scraper-targetallocator-99bdd8dcd:
  apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "1"
      deployment.kubernetes.io/max-replicas: "2"
      deployment.kubernetes.io/revision: "1"
      otelkeeper.dev/applied-hash: 3a705f9a351a889d34e5
    creationTimestamp: "2026-12-30T05:01:24Z"
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-targetallocator
      app.kubernetes.io/instance: stored-collectors.scraper
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: scraper-targetallocator
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
      pod-template-hash: 99bdd8dcd
    name: scraper-targetallocator-99bdd8dcd
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: scraper-targetallocator
      uid: d78690b0-7270-40fa-ade5-572698457a24
    uid: 697d10ed-bdb5-4590-84ec-6856a37e4e64
  spec:
    minReadySeconds: 5
    replicas: 1
    selector:
      matchLabels:
        app.kubernetes.io/component: opentelemetry-targetallocator
        app.kubernetes.io/instance: stored-collectors.scraper
        app.kubernetes.io/managed-by: opentelemetry-operator
        app.kubernetes.io/name: scraper-targetallocator
        app.kubernetes.io/part-of: opentelemetry
        pod-template-hash: 99bdd8dcd
    template:
      metadata:
        annotations:
          opentelemetry-targetallocator-config/hash: f528de07203e350026e39b7e28c7b406857796c6f8edb2fb56adad7db7c6f495
          otelkeeper.dev/template-hash: f9db06b5ac434612927f
        labels:
          app.kubernetes.io/component: opentelemetry-targetallocator
          app.kubernetes.io/instance: stored-collectors.scraper
          app.kubernetes.io/managed-by: opentelemetry-operator
          app.kubernetes.io/name: scraper-targetallocator
          app.kubernetes.io/part-of: opentelemetry
          app.kubernetes.io/version: latest
          pod-template-hash: 99bdd8dcd
      spec:
        containers:
        - env:
          - name: OTELCOL_NAMESPACE
            valueFrom:
              fieldRef:
                apiVersion: v1
                fieldPath: metadata.namespace
          - name: GOMEMLIMIT
            valueFrom:
              resourceFieldRef:
                containerName: ta-container
                divisor: "0"
                resource: limits.memory
          - name: GOMAXPROCS
            valueFrom:
              resourceFieldRef:
                containerName: ta-container
                divisor: "0"
                resource: limits.cpu
          image: otelkeeper.dev/otelkeeper-allocator:0.1.0
          imagePullPolicy: IfNotPresent
          lifecycle:
            preStop:
              sleep:
                seconds: 5
          livenessProbe:
            failureThreshold: 3
            httpGet:
              path: /livez
              port: 8080
              scheme: HTTP
            periodSeconds: 10
            successThreshold: 1
            timeoutSeconds: 1
          name: ta-container
          ports:
          - containerPort: 8080
            name: http
            protocol: TCP
          - containerPort: 8443
            name: https
            protocol: TCP
          readinessProbe:
            failureThreshold: 3
            httpGet:
              path: /readyz
              port: 8080
              scheme: HTTP
            periodSeconds: 10
            successThreshold: 1
            timeoutSeconds: 1
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
          - mountPath: /conf
            name: ta-internal
          - mountPath: /tls
            name: scraper-ta-mtls-server
        dnsConfig: {}
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        serviceAccount: scraper-targetallocator
        serviceAccountName: scraper-targetallocator
        shareProcessNamespace: false
        terminationGracePeriodSeconds: 30
        volumes:
        - configMap:
            defaultMode: 420
            items:
            - key: targetallocator.yaml
              path: targetallocator.yaml
            name: scraper-targetallocator
          name: ta-internal
        - name: scraper-ta-mtls-server
          secret:
            defaultMode: 420
            secretName: scraper-ta-mtls-server
  status:
    availableReplicas: 1
    fullyLabeledReplicas: 1
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
/registry/serviceaccounts/stored-collectors/agent-collector:
  apiVersion: v1
  kind: ServiceAccount
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: bd6a7976c3402a6d90e0
    creationTimestamp: "2026-12-30T05:01:22Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.agent
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: agent-collector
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
            k:{"uid":"0f5a6d19-6eb8-44ba-bf82-af51b7678328"}: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:22Z"
    name: agent-collector
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: agent
      uid: 0f5a6d19-6eb8-44ba-bf82-af51b7678328
    uid: 33674502-ccd4-498d-aebf-3be22fac2ac2
/registry/serviceaccounts/stored-collectors/fleet-opamp-bridge:
  apiVersion: v1
  kind: ServiceAccount
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 827f77797c4ab8c7f09f
    creationTimestamp: "2026-12-30T05:01:22Z"
    labels:
      app.kubernetes.io/component: opentelemetry-opamp-bridge
      app.kubernetes.io/instance: stored-collectors.fleet
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: fleet-opamp-bridge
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
            k:{"uid":"7f834c33-7b99-493b-a699-f57ffd04dbe5"}: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:22Z"
    name: fleet-opamp-bridge
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: OpAMPBridge
      name: fleet
      uid: 7f834c33-7b99-493b-a699-f57ffd04dbe5
    uid: 2f5e445b-8de7-40ca-bc12-6b89aee3961b
/registry/serviceaccounts/stored-collectors/gateway-collector:
  apiVersion: v1
  kind: ServiceAccount
  metadata:
    annotations:
      example.com/contact: telemetry@example.com
      otelkeeper.dev/applied-hash: 86e774fbe4c774bba108
    creationTimestamp: "2026-12-30T05:01:22Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.gateway
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: gateway-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
      team: telemetry
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:example.com/contact: {}
            f:otelkeeper.dev/applied-hash: {}
          f:labels:
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
            f:app.kubernetes.io/part-of: {}
            f:app.kubernetes.io/version: {}
            f:team: {}
          f:ownerReferences:
            k:{"uid":"707c86b7-81b5-4711-8e08-a2cd8d2656fb"}: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:22Z"
    name: gateway-collector
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: gateway
      uid: 707c86b7-81b5-4711-8e08-a2cd8d2656fb
    uid: ce9ce5c9-3f09-4654-b1a5-379980ab8ebf
/registry/serviceaccounts/stored-collectors/held-collector:
  apiVersion: v1
  kind: ServiceAccount
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 60230c9f6d533a757e30
    creationTimestamp: "2026-12-30T05:01:19Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.held
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: held-collector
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
            k:{"uid":"48e3ac7e-5b21-4ab1-b835-e0f75781aa38"}: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:19Z"
    name: held-collector
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: held
      uid: 48e3ac7e-5b21-4ab1-b835-e0f75781aa38
    uid: bdd483f3-1ce6-424e-9a3c-1070781a9e71
/registry/serviceaccounts/stored-collectors/migrated-collector:
  apiVersion: v1
  kind: ServiceAccount
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: b07db57d4923f12bd7e0
    creationTimestamp: "2026-12-30T05:01:22Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.migrated
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: migrated-collector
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
            k:{"uid":"acea7cc8-eeff-4c1e-9768-afe4bc873d13"}: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:22Z"
    name: migrated-collector
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: migrated
      uid: acea7cc8-eeff-4c1e-9768-afe4bc873d13
    uid: f6087a54-c7ab-4db4-a2d5-4ec663ed356a
/registry/serviceaccounts/stored-collectors/scraper-collector:
  apiVersion: v1
  kind: ServiceAccount
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 99cd7a43bbb8055f2922
    creationTimestamp: "2026-12-30T05:01:22Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.scraper
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: scraper-collector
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
            k:{"uid":"2f7ba0a1-7bb1-4336-8327-683dee6e784c"}: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:22Z"
    name: scraper-collector
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: scraper
      uid: 2f7ba0a1-7bb1-4336-8327-683dee6e784c
    uid: 1aa4dac5-1290-41d1-91d0-b7482693c658
/registry/serviceaccounts/stored-collectors/scraper-targetallocator:
  apiVersion: v1
  kind: ServiceAccount
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: ad75832d347b1c5edd7c
    creationTimestamp: "2026-12-30T05:01:23Z"
    labels:
      app.kubernetes.io/component: opentelemetry-targetallocator
      app.kubernetes.io/instance: stored-collectors.scraper
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: scraper-targetallocator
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
            k:{"uid":"86b3ab33-8b02-4a9a-aee8-6403dff3b39f"}: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:23Z"
    name: scraper-targetallocator
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: TargetAllocator
      name: scraper
      uid: 86b3ab33-8b02-4a9a-aee8-6403dff3b39f
    uid: 54e11f70-c64c-4a21-8488-2f5b9ec5f691
/registry/services/specs/stored-collectors/agent-collector:
  apiVersion: v1
  kind: Service
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: e59aac456638643df161
    creationTimestamp: "2026-12-30T05:01:22Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.agent
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: agent-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
      operator.opentelemetry.io/collector-service-type: base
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
            f:operator.opentelemetry.io/collector-service-type: {}
          f:ownerReferences:
            k:{"uid":"0f5a6d19-6eb8-44ba-bf82-af51b7678328"}: {}
        f:spec:
          f:internalTrafficPolicy: {}
          f:ipFamilyPolicy: {}
          f:ports:
            k:{"port":4317,"protocol":"TCP"}:
              .: {}
              f:appProtocol: {}
              f:name: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
          f:selector: {}
          f:type: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:22Z"
    name: agent-collector
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: agent
      uid: 0f5a6d19-6eb8-44ba-bf82-af51b7678328
    uid: 57dcb1b4-defc-49ca-8b05-4150b97330df
  spec:
    clusterIP: 10.96.236.103
    clusterIPs:
    - 10.96.236.103
    internalTrafficPolicy: Local
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - appProtocol: grpc
      name: otlp-grpc
      port: 4317
      protocol: TCP
      targetPort: 4317
    selector:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.agent
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/part-of: opentelemetry
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
/registry/services/specs/stored-collectors/agent-collector-headless:
  apiVersion: v1
  kind: Service
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 5be496b0fa6cbdc3bec9
      service.beta.openshift.io/serving-cert-secret-name: agent-collector-headless-tls
    creationTimestamp: "2026-12-30T05:01:22Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.agent
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: agent-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
      operator.opentelemetry.io/collector-headless-service: Exists
      operator.opentelemetry.io/collector-service-type: headless
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:otelkeeper.dev/applied-hash: {}
            f:service.beta.openshift.io/serving-cert-secret-name: {}
          f:labels:
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
            f:app.kubernetes.io/part-of: {}
            f:app.kubernetes.io/version: {}
            f:operator.opentelemetry.io/collector-headless-service: {}
            f:operator.opentelemetry.io/collector-service-type: {}
          f:ownerReferences:
            k:{"uid":"0f5a6d19-6eb8-44ba-bf82-af51b7678328"}: {}
        f:spec:
          f:clusterIP: {}
          f:internalTrafficPolicy: {}
          f:ipFamilyPolicy: {}
          f:ports:
            k:{"port":4317,"protocol":"TCP"}:
              .: {}
              f:appProtocol: {}
              f:name: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
          f:selector: {}
          f:type: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:22Z"
    name: agent-collector-headless
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: agent
      uid: 0f5a6d19-6eb8-44ba-bf82-af51b7678328
    uid: 4c2b99c2-c7c9-4484-9bb5-919c078c42f4
  spec:
    clusterIP: None
    clusterIPs:
    - None
    internalTrafficPolicy: Local
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - appProtocol: grpc
      name: otlp-grpc
      port: 4317
      protocol: TCP
      targetPort: 4317
    selector:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.agent
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/part-of: opentelemetry
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
/registry/services/specs/stored-collectors/agent-collector-monitoring:
  apiVersion: v1
  kind: Service
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 5ab0d02a9fb3d66fdfe1
    creationTimestamp: "2026-12-30T05:01:22Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.agent
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: agent-collector-monitoring
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
      operator.opentelemetry.io/collector-monitoring-service: Exists
      operator.opentelemetry.io/collector-service-type: monitoring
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
            f:operator.opentelemetry.io/collector-monitoring-service: {}
            f:operator.opentelemetry.io/collector-service-type: {}
          f:ownerReferences:
            k:{"uid":"0f5a6d19-6eb8-44ba-bf82-af51b7678328"}: {}
        f:spec:
          f:ipFamilyPolicy: {}
          f:ports:
            k:{"port":8888,"protocol":"TCP"}:
              .: {}
              f:name: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
          f:selector: {}
          f:type: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:22Z"
    name: agent-collector-monitoring
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: agent
      uid: 0f5a6d19-6eb8-44ba-bf82-af51b7678328
    uid: 16ccd7a8-8293-4303-886f-8c11b1b3d60f
  spec:
    clusterIP: 10.96.248.80
    clusterIPs:
    - 10.96.248.80
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - name: monitoring
      port: 8888
      protocol: TCP
      targetPort: 8888
    selector:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.agent
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/part-of: opentelemetry
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
/registry/services/specs/stored-collectors/fleet-opamp-bridge:
  apiVersion: v1
  kind: Service
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 1658a7f0bde764ee3926
    creationTimestamp: "2026-12-30T05:01:22Z"
    labels:
      app.kubernetes.io/component: opentelemetry-opamp-bridge
      app.kubernetes.io/instance: stored-collectors.fleet
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: fleet-opamp-bridge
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
            k:{"uid":"7f834c33-7b99-493b-a699-f57ffd04dbe5"}: {}
        f:spec:
          f:ports:
            k:{"port":80,"protocol":"TCP"}:
              .: {}
              f:name: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
          f:selector: {}
          f:type: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:22Z"
    name: fleet-opamp-bridge
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: OpAMPBridge
      name: fleet
      uid: 7f834c33-7b99-493b-a699-f57ffd04dbe5
    uid: 9f6cea11-397a-421d-abca-c43b70f9c6fb
  spec:
    clusterIP: 10.96.86.5
    clusterIPs:
    - 10.96.86.5
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - name: opamp-bridge
      port: 80
      protocol: TCP
      targetPort: 8080
    selector:
      app.kubernetes.io/component: opentelemetry-opamp-bridge
      app.kubernetes.io/instance: stored-collectors.fleet
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/part-of: opentelemetry
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
/registry/services/specs/stored-collectors/gateway-collector:
  apiVersion: v1
  kind: Service
  metadata:
    annotations:
      example.com/contact: telemetry@example.com
      otelkeeper.dev/applied-hash: 282aca795c10b3e745ff
    creationTimestamp: "2026-12-30T05:01:23Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.gateway
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: gateway-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
      operator.opentelemetry.io/collector-service-type: base
      team: telemetry
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:example.com/contact: {}
            f:otelkeeper.dev/applied-hash: {}
          f:labels:
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
            f:app.kubernetes.io/part-of: {}
            f:app.kubernetes.io/version: {}
            f:operator.opentelemetry.io/collector-service-type: {}
            f:team: {}
          f:ownerReferences:
            k:{"uid":"707c86b7-81b5-4711-8e08-a2cd8d2656fb"}: {}
        f:spec:
          f:internalTrafficPolicy: {}
          f:ipFamilyPolicy: {}
          f:ports:
            k:{"port":4317,"protocol":"TCP"}:
              .: {}
              f:appProtocol: {}
              f:name: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
            k:{"port":4318,"protocol":"TCP"}:
              .: {}
              f:appProtocol: {}
              f:name: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
          f:selector: {}
          f:type: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:23Z"
    name: gateway-collector
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: gateway
      uid: 707c86b7-81b5-4711-8e08-a2cd8d2656fb
    uid: 4da1690a-2b3a-4b25-841b-5aceda6db9f3
  spec:
    clusterIP: 10.96.217.183
    clusterIPs:
    - 10.96.217.183
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - appProtocol: grpc
      name: otlp-grpc
      port: 4317
      protocol: TCP
      targetPort: 4317
    - appProtocol: http
      name: otlp-http
      port: 4318
      protocol: TCP
      targetPort: 4318
    selector:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.gateway
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/part-of: opentelemetry
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
/registry/services/specs/stored-collectors/gateway-collector-extension:
  apiVersion: v1
  kind: Service
  metadata:
    annotations:
      example.com/contact: telemetry@example.com
      otelkeeper.dev/applied-hash: 93fefc498d5502714856
    creationTimestamp: "2026-12-30T05:01:23Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.gateway
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: gateway-collector-extension
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
      operator.opentelemetry.io/collector-service-type: extension
      team: telemetry
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:example.com/contact: {}
            f:otelkeeper.dev/applied-hash: {}
          f:labels:
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
            f:app.kubernetes.io/part-of: {}
            f:app.kubernetes.io/version: {}
            f:operator.opentelemetry.io/collector-service-type: {}
            f:team: {}
          f:ownerReferences:
            k:{"uid":"707c86b7-81b5-4711-8e08-a2cd8d2656fb"}: {}
        f:spec:
          f:ports:
            k:{"port":13133,"protocol":"TCP"}:
              .: {}
              f:name: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
          f:selector: {}
          f:type: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:23Z"
    name: gateway-collector-extension
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: gateway
      uid: 707c86b7-81b5-4711-8e08-a2cd8d2656fb
    uid: 51550ed3-3d9a-4afe-9607-a3a19623ae2b
  spec:
    clusterIP: 10.96.165.246
    clusterIPs:
    - 10.96.165.246
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - name: health-check
      port: 13133
      protocol: TCP
      targetPort: 13133
    selector:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.gateway
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/part-of: opentelemetry
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
/registry/services/specs/stored-collectors/gateway-collector-headless:
  apiVersion: v1
  kind: Service
  metadata:
    annotations:
      example.com/contact: telemetry@example.com
      otelkeeper.dev/applied-hash: 76a25e242ee07b916d23
      service.beta.openshift.io/serving-cert-secret-name: gateway-collector-headless-tls
    creationTimestamp: "2026-12-30T05:01:23Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.gateway
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: gateway-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
      operator.opentelemetry.io/collector-headless-service: Exists
      operator.opentelemetry.io/collector-service-type: headless
      team: telemetry
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:example.com/contact: {}
            f:otelkeeper.dev/applied-hash: {}
            f:service.beta.openshift.io/serving-cert-secret-name: {}
          f:labels:
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
            f:app.kubernetes.io/part-of: {}
            f:app.kubernetes.io/version: {}
            f:operator.opentelemetry.io/collector-headless-service: {}
            f:operator.opentelemetry.io/collector-service-type: {}
            f:team: {}
          f:ownerReferences:
            k:{"uid":"707c86b7-81b5-4711-8e08-a2cd8d2656fb"}: {}
        f:spec:
          f:clusterIP: {}
          f:internalTrafficPolicy: {}
          f:ipFamilyPolicy: {}
          f:ports:
            k:{"port":4317,"protocol":"TCP"}:
              .: {}
              f:appProtocol: {}
              f:name: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
            k:{"port":4318,"protocol":"TCP"}:
              .: {}
              f:appProtocol: {}
              f:name: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
          f:selector: {}
          f:type: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:23Z"
    name: gateway-collector-headless
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: gateway
      uid: 707c86b7-81b5-4711-8e08-a2cd8d2656fb
    uid: 623d7e29-d81d-48dd-9b64-11f30dfa1f7e
  spec:
    clusterIP: None
    clusterIPs:
    - None
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - appProtocol: grpc
      name: otlp-grpc
      port: 4317
      protocol: TCP
      targetPort: 4317
    - appProtocol: http
      name: otlp-http
      port: 4318
      protocol: TCP
      targetPort: 4318
    selector:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.gateway
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/part-of: opentelemetry
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
/registry/services/specs/stored-collectors/gateway-collector-monitoring:
  apiVersion: v1
  kind: Service
  metadata:
    annotations:
      example.com/contact: telemetry@example.com
      otelkeeper.dev/applied-hash: c9206db524a52a188721
    creationTimestamp: "2026-12-30T05:01:23Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.gateway
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: gateway-collector-monitoring
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
      operator.opentelemetry.io/collector-monitoring-service: Exists
      operator.opentelemetry.io/collector-service-type: monitoring
      team: telemetry
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:example.com/contact: {}
            f:otelkeeper.dev/applied-hash: {}
          f:labels:
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
            f:app.kubernetes.io/part-of: {}
            f:app.kubernetes.io/version: {}
            f:operator.opentelemetry.io/collector-monitoring-service: {}
            f:operator.opentelemetry.io/collector-service-type: {}
            f:team: {}
          f:ownerReferences:
            k:{"uid":"707c86b7-81b5-4711-8e08-a2cd8d2656fb"}: {}
        f:spec:
          f:ipFamilyPolicy: {}
          f:ports:
            k:{"port":8888,"protocol":"TCP"}:
              .: {}
              f:name: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
          f:selector: {}
          f:type: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:23Z"
    name: gateway-collector-monitoring
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: gateway
      uid: 707c86b7-81b5-4711-8e08-a2cd8d2656fb
    uid: 6e8c500c-b6af-4455-bdf1-95d5707f21ef
  spec:
    clusterIP: 10.96.227.246
    clusterIPs:
    - 10.96.227.246
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - name: monitoring
      port: 8888
      protocol: TCP
      targetPort: 8888
    selector:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.gateway
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/part-of: opentelemetry
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
/registry/services/specs/stored-collectors/held-collector:
  apiVersion: v1
  kind: Service
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: ae4ff0dd33ac4176c17e
    creationTimestamp: "2026-12-30T05:01:19Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.held
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: held-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
      operator.opentelemetry.io/collector-service-type: base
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
            f:operator.opentelemetry.io/collector-service-type: {}
          f:ownerReferences:
            k:{"uid":"48e3ac7e-5b21-4ab1-b835-e0f75781aa38"}: {}
        f:spec:
          f:internalTrafficPolicy: {}
          f:ipFamilyPolicy: {}
          f:ports:
            k:{"port":4317,"protocol":"TCP"}:
              .: {}
              f:appProtocol: {}
              f:name: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
          f:selector: {}
          f:type: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:19Z"
    name: held-collector
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: held
      uid: 48e3ac7e-5b21-4ab1-b835-e0f75781aa38
    uid: 391aa9b5-fa17-4889-b1a8-ce2bf5afaec7
  spec:
    clusterIP: 10.96.205.137
    clusterIPs:
    - 10.96.205.137
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - appProtocol: grpc
      name: otlp-grpc
      port: 4317
      protocol: TCP
      targetPort: 4317
    selector:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.held
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/part-of: opentelemetry
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
/registry/services/specs/stored-collectors/held-collector-headless:
  apiVersion: v1
  kind: Service
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: f2f7902f8ee9a33a16d0
      service.beta.openshift.io/serving-cert-secret-name: held-collector-headless-tls
    creationTimestamp: "2026-12-30T05:01:19Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.held
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: held-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
      operator.opentelemetry.io/collector-headless-service: Exists
      operator.opentelemetry.io/collector-service-type: headless
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:otelkeeper.dev/applied-hash: {}
            f:service.beta.openshift.io/serving-cert-secret-name: {}
          f:labels:
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
            f:app.kubernetes.io/part-of: {}
            f:app.kubernetes.io/version: {}
            f:operator.opentelemetry.io/collector-headless-service: {}
            f:operator.opentelemetry.io/collector-service-type: {}
          f:ownerReferences:
            k:{"uid":"48e3ac7e-5b21-4ab1-b835-e0f75781aa38"}: {}
        f:spec:
          f:clusterIP: {}
          f:internalTrafficPolicy: {}
          f:ipFamilyPolicy: {}
          f:ports:
            k:{"port":4317,"protocol":"TCP"}:
              .: {}
              f:appProtocol: {}
              f:name: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
          f:selector: {}
          f:type: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:19Z"
    name: held-collector-headless
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: held
      uid: 48e3ac7e-5b21-4ab1-b835-e0f75781aa38
    uid: a70f7f25-c9b0-4a3c-8e42-ccbf2189b636
  spec:
    clusterIP: None
    clusterIPs:
    - None
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - appProtocol: grpc
      name: otlp-grpc
      port: 4317
      protocol: TCP
      targetPort: 4317
    selector:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.held
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/part-of: opentelemetry
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
/registry/services/specs/stored-collectors/held-collector-monitoring:
  apiVersion: v1
  kind: Service
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 405d13fa1c43be15210d
    creationTimestamp: "2026-12-30T05:01:20Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.held
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: held-collector-monitoring
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
      operator.opentelemetry.io/collector-monitoring-service: Exists
      operator.opentelemetry.io/collector-service-type: monitoring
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
            f:operator.opentelemetry.io/collector-monitoring-service: {}
            f:operator.opentelemetry.io/collector-service-type: {}
          f:ownerReferences:
            k:{"uid":"48e3ac7e-5b21-4ab1-b835-e0f75781aa38"}: {}
        f:spec:
          f:ipFamilyPolicy: {}
          f:ports:
            k:{"port":8888,"protocol":"TCP"}:
              .: {}
              f:name: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
          f:selector: {}
          f:type: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:20Z"
    name: held-collector-monitoring
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: held
      uid: 48e3ac7e-5b21-4ab1-b835-e0f75781aa38
    uid: 464e5233-c0ce-4051-b9da-6e9cdcaea508
  spec:
    clusterIP: 10.96.172.46
    clusterIPs:
    - 10.96.172.46
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - name: monitoring
      port: 8888
      protocol: TCP
      targetPort: 8888
    selector:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.held
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/part-of: opentelemetry
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
/registry/services/specs/stored-collectors/migrated-collector:
  apiVersion: v1
  kind: Service
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: abd83558002975822241
    creationTimestamp: "2026-12-30T05:01:22Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.migrated
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: migrated-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
      operator.opentelemetry.io/collector-service-type: base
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
            f:operator.opentelemetry.io/collector-service-type: {}
          f:ownerReferences:
            k:{"uid":"acea7cc8-eeff-4c1e-9768-afe4bc873d13"}: {}
        f:spec:
          f:internalTrafficPolicy: {}
          f:ipFamilyPolicy: {}
          f:ports:
            k:{"port":4317,"protocol":"TCP"}:
              .: {}
              f:appProtocol: {}
              f:name: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
          f:selector: {}
          f:type: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:22Z"
    name: migrated-collector
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: migrated
      uid: acea7cc8-eeff-4c1e-9768-afe4bc873d13
    uid: efa16c81-e49d-4607-b25e-d8556f3b9a2b
  spec:
    clusterIP: 10.96.176.41
    clusterIPs:
    - 10.96.176.41
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - appProtocol: grpc
      name: otlp-grpc
      port: 4317
      protocol: TCP
      targetPort: 4317
    selector:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.migrated
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/part-of: opentelemetry
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
/registry/services/specs/stored-collectors/migrated-collector-headless:
  apiVersion: v1
  kind: Service
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: c64af49f1640b681ea6c
      service.beta.openshift.io/serving-cert-secret-name: migrated-collector-headless-tls
    creationTimestamp: "2026-12-30T05:01:22Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.migrated
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: migrated-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
      operator.opentelemetry.io/collector-headless-service: Exists
      operator.opentelemetry.io/collector-service-type: headless
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:otelkeeper.dev/applied-hash: {}
            f:service.beta.openshift.io/serving-cert-secret-name: {}
          f:labels:
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
            f:app.kubernetes.io/part-of: {}
            f:app.kubernetes.io/version: {}
            f:operator.opentelemetry.io/collector-headless-service: {}
            f:operator.opentelemetry.io/collector-service-type: {}
          f:ownerReferences:
            k:{"uid":"acea7cc8-eeff-4c1e-9768-afe4bc873d13"}: {}
        f:spec:
          f:clusterIP: {}
          f:internalTrafficPolicy: {}
          f:ipFamilyPolicy: {}
          f:ports:
            k:{"port":4317,"protocol":"TCP"}:
              .: {}
              f:appProtocol: {}
              f:name: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
          f:selector: {}
          f:type: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:22Z"
    name: migrated-collector-headless
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: migrated
      uid: acea7cc8-eeff-4c1e-9768-afe4bc873d13
    uid: ed20d8ed-8603-4557-95aa-8ef24dd5ae0f
  spec:
    clusterIP: None
    clusterIPs:
    - None
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - appProtocol: grpc
      name: otlp-grpc
      port: 4317
      protocol: TCP
      targetPort: 4317
    selector:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.migrated
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/part-of: opentelemetry
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
/registry/services/specs/stored-collectors/migrated-collector-monitoring:
  apiVersion: v1
  kind: Service
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 384702f3ef4171d96a9b
    creationTimestamp: "2026-12-30T05:01:23Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.migrated
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: migrated-collector-monitoring
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
      operator.opentelemetry.io/collector-monitoring-service: Exists
      operator.opentelemetry.io/collector-service-type: monitoring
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
            f:operator.opentelemetry.io/collector-monitoring-service: {}
            f:operator.opentelemetry.io/collector-service-type: {}
          f:ownerReferences:
            k:{"uid":"acea7cc8-eeff-4c1e-9768-afe4bc873d13"}: {}
        f:spec:
          f:ipFamilyPolicy: {}
          f:ports:
            k:{"port":8888,"protocol":"TCP"}:
              .: {}
              f:name: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
          f:selector: {}
          f:type: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:23Z"
    name: migrated-collector-monitoring
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: migrated
      uid: acea7cc8-eeff-4c1e-9768-afe4bc873d13
    uid: 347a62ee-3edb-4ab0-a4a3-466b3a7e6faf
  spec:
    clusterIP: 10.96.212.6
    clusterIPs:
    - 10.96.212.6
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - name: monitoring
      port: 8888
      protocol: TCP
      targetPort: 8888
    selector:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.migrated
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/part-of: opentelemetry
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
/registry/services/specs/stored-collectors/scraper-collector-headless:
  apiVersion: v1
  kind: Service
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: b0cc112a7a7f8ff88ea8
      service.beta.openshift.io/serving-cert-secret-name: scraper-collector-headless-tls
    creationTimestamp: "2026-12-30T05:01:22Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.scraper
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: scraper-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
      operator.opentelemetry.io/collector-headless-service: Exists
      operator.opentelemetry.io/collector-service-type: headless
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:otelkeeper.dev/applied-hash: {}
            f:service.beta.openshift.io/serving-cert-secret-name: {}
          f:labels:
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
            f:app.kubernetes.io/part-of: {}
            f:app.kubernetes.io/version: {}
            f:operator.opentelemetry.io/collector-headless-service: {}
            f:operator.opentelemetry.io/collector-service-type: {}
          f:ownerReferences:
            k:{"uid":"2f7ba0a1-7bb1-4336-8327-683dee6e784c"}: {}
        f:spec:
          f:clusterIP: {}
          f:internalTrafficPolicy: {}
          f:ipFamilyPolicy: {}
          f:selector: {}
          f:type: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:22Z"
    name: scraper-collector-headless
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: scraper
      uid: 2f7ba0a1-7bb1-4336-8327-683dee6e784c
    uid: b5f7e428-bbf9-4a6a-aebb-c76dc9ae1ddf
  spec:
    clusterIP: None
    clusterIPs:
    - None
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    selector:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.scraper
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/part-of: opentelemetry
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
/registry/services/specs/stored-collectors/scraper-collector-monitoring:
  apiVersion: v1
  kind: Service
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 4813ae13c15c280c776c
    creationTimestamp: "2026-12-30T05:01:22Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.scraper
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: scraper-collector-monitoring
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
      operator.opentelemetry.io/collector-monitoring-service: Exists
      operator.opentelemetry.io/collector-service-type: monitoring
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
            f:operator.opentelemetry.io/collector-monitoring-service: {}
            f:operator.opentelemetry.io/collector-service-type: {}
          f:ownerReferences:
            k:{"uid":"2f7ba0a1-7bb1-4336-8327-683dee6e784c"}: {}
        f:spec:
          f:ipFamilyPolicy: {}
          f:ports:
            k:{"port":8888,"protocol":"TCP"}:
              .: {}
              f:name: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
          f:selector: {}
          f:type: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:22Z"
    name: scraper-collector-monitoring
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: scraper
      uid: 2f7ba0a1-7bb1-4336-8327-683dee6e784c
    uid: 7a9938ef-d5cc-4d7d-b277-ff68eee465b9
  spec:
    clusterIP: 10.96.186.208
    clusterIPs:
    - 10.96.186.208
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - name: monitoring
      port: 8888
      protocol: TCP
      targetPort: 8888
    selector:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.scraper
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/part-of: opentelemetry
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
/registry/services/specs/stored-collectors/scraper-targetallocator:
  apiVersion: v1
  kind: Service
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 1b769501c9e93ee5ed4a
    creationTimestamp: "2026-12-30T05:01:24Z"
    labels:
      app.kubernetes.io/component: opentelemetry-targetallocator
      app.kubernetes.io/instance: stored-collectors.scraper
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: scraper-targetallocator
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
            k:{"uid":"86b3ab33-8b02-4a9a-aee8-6403dff3b39f"}: {}
        f:spec:
          f:ipFamilyPolicy: {}
          f:ports:
            k:{"port":80,"protocol":"TCP"}:
              .: {}
              f:name: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
            k:{"port":443,"protocol":"TCP"}:
              .: {}
              f:name: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
          f:selector: {}
          f:type: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:24Z"
    name: scraper-targetallocator
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: TargetAllocator
      name: scraper
      uid: 86b3ab33-8b02-4a9a-aee8-6403dff3b39f
    uid: 46c30244-bff9-4412-8487-5ee735642b2a
  spec:
    clusterIP: 10.96.10.29
    clusterIPs:
    - 10.96.10.29
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - name: targetallocation
      port: 80
      protocol: TCP
      targetPort: http
    - name: targetallocation-https
      port: 443
      protocol: TCP
      targetPort: https
    selector:
      app.kubernetes.io/component: opentelemetry-targetallocator
      app.kubernetes.io/instance: stored-collectors.scraper
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: scraper-targetallocator
      app.kubernetes.io/part-of: opentelemetry
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
/registry/statefulsets/stored-collectors/scraper-collector:
  apiVersion: apps/v1
  kind: StatefulSet
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 8d98dfe0fe2bff186175
    creationTimestamp: "2026-12-30T05:01:23Z"
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-collectors.scraper
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: scraper-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
    managedFields:
    - apiVersion: apps/v1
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
            k:{"uid":"2f7ba0a1-7bb1-4336-8327-683dee6e784c"}: {}
        f:spec:
          f:minReadySeconds: {}
          f:podManagementPolicy: {}
          f:replicas: {}
          f:selector: {}
          f:serviceName: {}
          f:template:
            f:metadata:
              f:annotations:
                f:opentelemetry-operator-config/sha256: {}
                f:operator.opentelemetry.io/prometheus-annotations-added: {}
                f:otelkeeper.dev/template-hash: {}
                f:prometheus.io/path: {}
                f:prometheus.io/port: {}
                f:prometheus.io/scrape: {}
              f:labels:
                f:app.kubernetes.io/component: {}
                f:app.kubernetes.io/instance: {}
                f:app.kubernetes.io/managed-by: {}
                f:app.kubernetes.io/name: {}
                f:app.kubernetes.io/part-of: {}
                f:app.kubernetes.io/version: {}
            f:spec:
              f:containers:
                k:{"name":"otc-container"}:
                  .: {}
                  f:args: {}
                  f:env:
                    k:{"name":"GOMAXPROCS"}:
                      .: {}
                      f:name: {}
                      f:valueFrom:
                        f:resourceFieldRef: {}
                    k:{"name":"GOMEMLIMIT"}:
                      .: {}
                      f:name: {}
                      f:valueFrom:
                        f:resourceFieldRef: {}
                    k:{"name":"POD_NAME"}:
                      .: {}
                      f:name: {}
                      f:valueFrom:
                        f:fieldRef: {}
                  f:image: {}
                  f:lifecycle:
                    f:preStop:
                      f:sleep:
                        f:seconds: {}
                  f:name: {}
                  f:ports:
                    k:{"containerPort":8888,"protocol":"TCP"}:
                      .: {}
                      f:containerPort: {}
                      f:name: {}
                      f:protocol: {}
                  f:resources: {}
                  f:terminationMessagePolicy: {}
                  f:volumeMounts:
                    k:{"mountPath":"/conf"}:
                      .: {}
                      f:mountPath: {}
                      f:name: {}
                    k:{"mountPath":"/tls"}:
                      .: {}
                      f:mountPath: {}
                      f:name: {}
              f:dnsConfig: {}
              f:dnsPolicy: {}
              f:serviceAccountName: {}
              f:shareProcessNamespace: {}
              f:volumes:
                k:{"name":"otc-internal"}:
                  .: {}
                  f:configMap:
                    f:items: {}
                    f:name: {}
                  f:name: {}
                k:{"name":"scraper-ta-mtls-client"}:
                  .: {}
                  f:name: {}
                  f:secret:
                    f:secretName: {}
          f:updateStrategy: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:23Z"
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:availableReplicas: {}
          f:collisionCount: {}
          f:currentReplicas: {}
          f:currentRevision: {}
          f:observedGeneration: {}
          f:readyReplicas: {}
          f:replicas: {}
          f:updateRevision: {}
          f:updatedReplicas: {}
      manager: kube-controller-manager
      operation: Update
      subresource: status
      time: "2026-12-30T05:01:35Z"
    name: scraper-collector
    namespace: stored-collectors
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: scraper
      uid: 2f7ba0a1-7bb1-4336-8327-683dee6e784c
    uid: d7d27a08-3848-4cef-bfc4-b2a3b3d544cf
  spec:
    minReadySeconds: 5
    persistentVolumeClaimRetentionPolicy:
      whenDeleted: Retain
      whenScaled: Retain
    podManagementPolicy: Parallel
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app.kubernetes.io/component: opentelemetry-collector
        app.kubernetes.io/instance: stored-collectors.scraper
        app.kubernetes.io/managed-by: opentelemetry-operator
        app.kubernetes.io/part-of: opentelemetry
    serviceName: scraper-collector-headless
    template:
      metadata:
        annotations:
          opentelemetry-operator-config/sha256: c5ebe269fd5c10e58add38ac7326fb4cfac670796f72fcf3e8ace65f93441865
          operator.opentelemetry.io/prometheus-annotations-added: "true"
          otelkeeper.dev/template-hash: f097ef6a07bc0377ce05
          prometheus.io/path: /metrics
          prometheus.io/port: "8888"
          prometheus.io/scrape: "true"
        labels:
          app.kubernetes.io/component: opentelemetry-collector
          app.kubernetes.io/instance: stored-collectors.scraper
          app.kubernetes.io/managed-by: opentelemetry-operator
          app.kubernetes.io/name: scraper-collector
          app.kubernetes.io/part-of: opentelemetry
          app.kubernetes.io/version: latest
      spec:
        containers:
        - args:
          - --config=/conf/collector.yaml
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
          image: ghcr.io/open-telemetry/opentelemetry-collector-releases/opentelemetry-collector:0.158.0
          imagePullPolicy: IfNotPresent
          lifecycle:
            preStop:
              sleep:
                seconds: 5
          name: otc-container
          ports:
          - containerPort: 8888
            name: metrics
            protocol: TCP
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
          - mountPath: /conf
            name: otc-internal
          - mountPath: /tls
            name: scraper-ta-mtls-client
        dnsConfig: {}
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        serviceAccount: scraper-collector
        serviceAccountName: scraper-collector
        shareProcessNamespace: false
        terminationGracePeriodSeconds: 30
        volumes:
        - configMap:
            defaultMode: 420
            items:
            - key: collector.yaml
              path: collector.yaml
            name: scraper-collector-c5ebe269
          name: otc-internal
        - name: scraper-ta-mtls-client
          secret:
            defaultMode: 420
            secretName: scraper-ta-mtls-client
    updateStrategy:
      rollingUpdate:
        partition: 0
      type: RollingUpdate
  status:
    availableReplicas: 1
    collisionCount: 0
    currentReplicas: 1
    currentRevision: scraper-collector-64cc6f6ffc
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updateRevision: scraper-collector-64cc6f6ffc
    updatedReplicas: 1
