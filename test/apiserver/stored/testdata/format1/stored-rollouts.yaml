# Written by TestRecord from what a release stored. Do not edit.
/registry/clusterrolebindings/adopted-stored-rollouts-collector:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 8910c0e387830f08a4b4
      otelkeeper.dev/owner: stored-rollouts/adopted/a30ba2f4-2385-4135-a09c-4cd22091eb8f
    creationTimestamp: "2026-12-30T05:01:13Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.adopted
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: adopted-stored-rollouts-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: 0.150.0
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
      time: "2026-12-30T05:01:19Z"
    - apiVersion: rbac.authorization.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:labels:
            .: {}
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
        f:roleRef: {}
        f:subjects: {}
      manager: manager
      operation: Update
      time: "2026-12-30T05:01:13Z"
    name: adopted-stored-rollouts-collector
    uid: 5e589107-2918-491f-af13-2feb9d1150a4
  roleRef:
    apiGroup: rbac.authorization.k8s.io
    kind: ClusterRole
    name: adopted-stored-rollouts-cluster-role
  subjects:
  - kind: ServiceAccount
    name: adopted-collector
    namespace: stored-rollouts
/registry/clusterroles/adopted-stored-rollouts-cluster-role:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 345a5d95298cc71565a4
      otelkeeper.dev/inherited-rules: '[{"verbs":["list"],"apiGroups":[""],"resources":["nodes"]}]'
      otelkeeper.dev/owner: stored-rollouts/adopted/a30ba2f4-2385-4135-a09c-4cd22091eb8f
    creationTimestamp: "2026-12-30T05:01:13Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.adopted
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: adopted-stored-rollouts-cluster-role
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: 0.150.0
    managedFields:
    - apiVersion: rbac.authorization.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:otelkeeper.dev/applied-hash: {}
            f:otelkeeper.dev/inherited-rules: {}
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
      time: "2026-12-30T05:01:19Z"
    - apiVersion: rbac.authorization.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:labels:
            .: {}
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
      manager: manager
      operation: Update
      time: "2026-12-30T05:01:13Z"
    name: adopted-stored-rollouts-cluster-role
    uid: 6a3502d4-30ec-4e68-8f94-c6e0cc304325
  rules:
  - apiGroups:
    - ""
    resources:
    - events
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - ""
    resources:
    - nodes
    verbs:
    - list
/registry/configmaps/stored-rollouts/adopted-collector-5b0b7024:
  apiVersion: v1
  data:
    collector.yaml: |
      receivers:
        k8s_events: {}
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
          logs:
            exporters:
              - debug
            receivers:
              - k8s_events
  kind: ConfigMap
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: cbce9e0c757a2813cce6
    creationTimestamp: "2026-12-30T05:01:19Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.adopted
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: adopted-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: 0.150.0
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
            k:{"uid":"a30ba2f4-2385-4135-a09c-4cd22091eb8f"}: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:19Z"
    name: adopted-collector-5b0b7024
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: adopted
      uid: a30ba2f4-2385-4135-a09c-4cd22091eb8f
    uid: 964cb751-73c2-47c7-8c21-a329caf78f39
/registry/configmaps/stored-rollouts/half-way-collector-55052941:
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
      otelkeeper.dev/applied-hash: ff9e8f1afd2cdf11a0c1
    creationTimestamp: "2026-12-30T05:01:23Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.half-way
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: half-way-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: "1"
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
            k:{"uid":"a34c5d3c-a630-4b37-882e-b94a3a1418a3"}: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:23Z"
    name: half-way-collector-55052941
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: half-way
      uid: a34c5d3c-a630-4b37-882e-b94a3a1418a3
    uid: 05584700-2e41-4603-abfc-0d75fd27ff53
/registry/configmaps/stored-rollouts/half-way-collector-b6a6fec1:
  apiVersion: v1
  data:
    collector.yaml: |
      receivers:
        otlp:
          protocols:
            grpc:
              endpoint: 0.0.0.0:5000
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
      otelkeeper.dev/applied-hash: 1857bf6f33d9d656e742
    creationTimestamp: "2026-12-30T05:01:38Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.half-way
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: half-way-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: "2"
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
            k:{"uid":"a34c5d3c-a630-4b37-882e-b94a3a1418a3"}: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:38Z"
    name: half-way-collector-b6a6fec1
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: half-way
      uid: a34c5d3c-a630-4b37-882e-b94a3a1418a3
    uid: 04e876be-4da4-475a-8289-b3af45deecb0
/registry/configmaps/stored-rollouts/half-way-set-collector-c0f811e5:
  apiVersion: v1
  data:
    collector.yaml: |
      receivers:
        prometheus:
          config: {}
          target_allocator:
            collector_id: ${POD_NAME}
            endpoint: http://half-way-set-targetallocator:80
            interval: 22s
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
      otelkeeper.dev/applied-hash: d462d2b72b7934c1bd74
    creationTimestamp: "2026-12-30T05:01:24Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.half-way-set
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: half-way-set-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: "2"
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
            k:{"uid":"afcc8a4a-8ad5-45c2-a242-c0d4183aaf74"}: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:38Z"
    name: half-way-set-collector-c0f811e5
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: half-way-set
      uid: afcc8a4a-8ad5-45c2-a242-c0d4183aaf74
    uid: e15ebf07-d3c9-4d1a-88d8-d76a81109801
/registry/configmaps/stored-rollouts/half-way-set-targetallocator:
  apiVersion: v1
  data:
    targetallocator.yaml: |
      allocation_strategy: consistent-hashing
      collector_not_ready_grace_period: 30s
      collector_selector:
        matchexpressions: []
        matchlabels:
          app.kubernetes.io/component: opentelemetry-collector
          app.kubernetes.io/instance: stored-rollouts.half-way-set
          app.kubernetes.io/managed-by: opentelemetry-operator
          app.kubernetes.io/part-of: opentelemetry
      config:
        scrape_configs:
          - job_name: none
      filter_strategy: relabel-config
  kind: ConfigMap
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 1819540a5f3907c97ce6
    creationTimestamp: "2026-12-30T05:01:26Z"
    labels:
      app.kubernetes.io/component: opentelemetry-targetallocator
      app.kubernetes.io/instance: stored-rollouts.half-way-set
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: half-way-set-targetallocator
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
            k:{"uid":"ea2aa57e-19b5-4799-8342-17726e9a53fd"}: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:26Z"
    name: half-way-set-targetallocator
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: opentelemetry.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: TargetAllocator
      name: half-way-set
      uid: ea2aa57e-19b5-4799-8342-17726e9a53fd
    uid: 51ff1f90-b096-4c92-926b-1ab1350dab53
/registry/configmaps/stored-rollouts/rolled-back-collector-55052941:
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
      otelkeeper.dev/applied-hash: eb5dde282139251aeff5
    creationTimestamp: "2026-12-30T05:01:24Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.rolled-back
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: rolled-back-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: "1"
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
            k:{"uid":"01f74024-f851-48fb-8422-4726e3131934"}: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:24Z"
    name: rolled-back-collector-55052941
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: rolled-back
      uid: 01f74024-f851-48fb-8422-4726e3131934
    uid: d66e003f-4586-4cd8-8262-b5900c65e3bf
/registry/configmaps/stored-rollouts/rolled-back-collector-b6a6fec1:
  apiVersion: v1
  data:
    collector.yaml: |
      receivers:
        otlp:
          protocols:
            grpc:
              endpoint: 0.0.0.0:5000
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
      otelkeeper.dev/applied-hash: 8702a499201bd14f9e5a
    creationTimestamp: "2026-12-30T05:01:39Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.rolled-back
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: rolled-back-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: "2"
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
            k:{"uid":"01f74024-f851-48fb-8422-4726e3131934"}: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:39Z"
    name: rolled-back-collector-b6a6fec1
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: rolled-back
      uid: 01f74024-f851-48fb-8422-4726e3131934
    uid: 7dd4d20d-f723-4035-82ea-ce4aaa848447
/registry/configmaps/stored-rollouts/scaled-collector-55052941:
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
      otelkeeper.dev/applied-hash: 01857ce68f87fcb2d901
    creationTimestamp: "2026-12-30T05:01:26Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.scaled
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: scaled-collector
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
            k:{"uid":"a153d6a8-f9f0-45a0-913a-9d27f656bd34"}: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:26Z"
    name: scaled-collector-55052941
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: scaled
      uid: a153d6a8-f9f0-45a0-913a-9d27f656bd34
    uid: 34acb810-4daa-44f9-b76d-839042dfac65
/registry/controllerrevisions/stored-rollouts/half-way-set-collector-6f9d445cdd:
  apiVersion: apps/v1
  data:
    spec:
      template:
        $patch: replace
        metadata:
          annotations:
            opentelemetry-operator-config/sha256: c0f811e5f91de607ded19d2de4f66b636c7881b6c9bd2bab2a323f3a6076772b
            operator.opentelemetry.io/prometheus-annotations-added: "true"
            otelkeeper.dev/template-hash: 723c0cabb3163cb6dde9
            prometheus.io/path: /metrics
            prometheus.io/port: "8888"
            prometheus.io/scrape: "true"
          labels:
            app.kubernetes.io/component: opentelemetry-collector
            app.kubernetes.io/instance: stored-rollouts.half-way-set
            app.kubernetes.io/managed-by: opentelemetry-operator
            app.kubernetes.io/name: half-way-set-collector
            app.kubernetes.io/part-of: opentelemetry
            app.kubernetes.io/version: "2"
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
            image: collector:2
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
            - mountPath: /queue
              name: queue
          dnsConfig: {}
          dnsPolicy: ClusterFirst
          restartPolicy: Always
          schedulerName: default-scheduler
          securityContext: {}
          serviceAccount: half-way-set-collector
          serviceAccountName: half-way-set-collector
          shareProcessNamespace: false
          terminationGracePeriodSeconds: 30
          volumes:
          - configMap:
              defaultMode: 420
              items:
              - key: collector.yaml
                path: collector.yaml
              name: half-way-set-collector-c0f811e5
            name: otc-internal
  kind: ControllerRevision
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: bf4c5c7ff100dae5b1e6
      otelkeeper.dev/rollout: '{"hash":"723c0cabb3163cb6dde9","lastGoodHash":"b1920fcb4eb24e2f64ad","lastGood":"H4sIAAAAAAAA/7RWTW/bOBC9768wBnuU/JXUcQTsIcg2RYE6Mdpid4FtUIzIkU2EIlVy5NYI9N8XpD5iJ256WucQiZx58+ZxOKNHYCorjUyQPUJJjBIZw7PGnLQPT1hV44c6J2eIyY+VnQhbVtaQYcjAVmSYNJXEbp8KqzUJtg6SE37KeEYjCDLwbB3J1Fmtbc1+vEVdpN9xn3rik74lGtyQTPP9i6C2Ioc/i2mwDPEO8X/BskLHqS2ehzlpuyPnlTWQwQyaBNAYy8jKmqjcaZqpsKZQm4nf4vzNAjIQ02I5m9Gb4nImaTG9kCRnl3Iu6bxYLPLF2UJcLJezfCEucznPMZ/j2fysOMPF9GJxcTHPIYEee3wUMmbjbEm8pdqnB+xSlJIkZMCupuDPpB+IKnJjSbtJXxTpFv0WMshnl/NpIfJzyufnNC8W5yghgSfsVjcOtpMQWgn/ct+6UDDL5XL5Ys8LhxX1fJomAV+RCBrurK5L8pD9+wjdWVoWqTJMzqCGBFo5V1gF81ePO+2VhgQUU9miPlAoqcFovMcywHbpPFtv7hOQVGCteWUlQXY+nzZhUVjDqAy5F1SHnRC1xA0domazUFduE7wg7Urjj0n4P3kW+j6BIOER/pPWQ5R1lDmoHEVmK6yGDD5fryN5MrtDgPXdn19vr1ZvIYEd6ppunC2DjoUiLT9S0TYA9ddQ57tAOO6uW4H6pjGOiE3TJAP4u7vV29WH96v3n5/DO/K2doJuDsIMGdye1q73gQy0KhX7cUmljRdTqp3y1kEG0xcMrv5Zf7y7/vT/MBBV/TL8/ZNlaANN0hXxytaGX6vkMhh0ssYSgINUvtUUr+qRUbsYImpVkNgLHRt55egT23ghvCZqH0hYIz1kb4JCwORKZWI3WJH3uKEes20Aw26q7QZO2lutRLg6N6h1juLhs/1gN/7OvHXODsW+rrUeLN8Xt5bXjnyYHZ1OjI4Hgyv9Hff+ONw7h4LW5JSVn/oczqYJSOMHv2tdeyZ3o5wP48OT2ylBV0IEsW5/MQKOrV+13KKjtbOCvA+ovsJQDQVqTwFH1E7x/toaph/cHr0XW5K1Hmqqax7psA4xk+t48YNLOJyhpcUx8qtmFiv3qFVk4EiQCtMp+2JGo6dmG19HozZANnps2ndGtyH+ilpbEeZIZxYMO+CvSmaj3x/7ftH0BmRkZZXhbLRlrrLJ5Ihti/sEu5z2frHsd6iz0Wzmvxj6EXpbz1dSXnfsusOJy8Ng6+h13W8g6whlD9H+0lFVa32wECl3sZ4tn5Dp8Le1nrPRdBz/Xm4HyGwU2m4UXFWklSH/E6bH6fZcY9pPyRye4JDOQPGLaeckcXu7o0yvlnq6JZSafBwXGlU3/w6/+o56zcEURhFKPky8OKg+Esq/nWK6C19zz/odOPpWk+f4HL7z2pE3W6lIuO+FYXjCjdLk956pjNEYuY5u1RZ9HE9kpDIbaJr7pvntvwAAAP//BDttTK4KAAA="}'
    creationTimestamp: "2026-12-30T05:01:38Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.half-way-set
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: half-way-set-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: "2"
      controller.kubernetes.io/hash: 6f9d445cdd
    name: half-way-set-collector-6f9d445cdd
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: StatefulSet
      name: half-way-set-collector
      uid: 1fe88dab-44f1-4294-8d89-25e7fad46e5a
    uid: 61f56648-014a-4aae-aa25-de85d0f07dec
  revision: 2
/registry/controllerrevisions/stored-rollouts/half-way-set-collector-b9dd44f7c:
  apiVersion: apps/v1
  data:
    spec:
      template:
        $patch: replace
        metadata:
          annotations:
            opentelemetry-operator-config/sha256: c0f811e5f91de607ded19d2de4f66b636c7881b6c9bd2bab2a323f3a6076772b
            operator.opentelemetry.io/prometheus-annotations-added: "true"
            otelkeeper.dev/template-hash: b1920fcb4eb24e2f64ad
            prometheus.io/path: /metrics
            prometheus.io/port: "8888"
            prometheus.io/scrape: "true"
          labels:
            app.kubernetes.io/component: opentelemetry-collector
            app.kubernetes.io/instance: stored-rollouts.half-way-set
            app.kubernetes.io/managed-by: opentelemetry-operator
            app.kubernetes.io/name: half-way-set-collector
            app.kubernetes.io/part-of: opentelemetry
            app.kubernetes.io/version: "1"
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
            image: collector:1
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
            - mountPath: /queue
              name: queue
          dnsConfig: {}
          dnsPolicy: ClusterFirst
          restartPolicy: Always
          schedulerName: default-scheduler
          securityContext: {}
          serviceAccount: half-way-set-collector
          serviceAccountName: half-way-set-collector
          shareProcessNamespace: false
          terminationGracePeriodSeconds: 30
          volumes:
          - configMap:
              defaultMode: 420
              items:
              - key: collector.yaml
                path: collector.yaml
              name: half-way-set-collector-c0f811e5
            name: otc-internal
  kind: ControllerRevision
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: e6bc82cb1172168c33a7
    creationTimestamp: "2026-12-30T05:01:26Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.half-way-set
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: half-way-set-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: "1"
      controller.kubernetes.io/hash: b9dd44f7c
    name: half-way-set-collector-b9dd44f7c
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: StatefulSet
      name: half-way-set-collector
      uid: 1fe88dab-44f1-4294-8d89-25e7fad46e5a
    uid: 98a91faf-18d2-4c2e-a77d-19206e99f4cb
  revision: 1
/registry/deployments/stored-rollouts/adopted-collector:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
      otelkeeper.dev/applied-hash: b52e3baf5263969c7cf1
      otelkeeper.dev/rollout: '{"hash":"d3fe50f506ee6cfbe095","hold":"Adopted","lastGood":"H4sIAAAAAAAA/3RRTYsUQQy9+zNy7u4ZEUH6JgsrHlwGPIqHbNWb2WLTlSJJq8PQ/13awcaP2VvIy6v3URcKTE04QOOFJgRnDl5n4UeIrxO3NjzPj7CKgA9Fd0mnphU1aCRtqAHBhLBzn1QEKdSou8Er1YNrAo3koYbcm4roHD5w1hbIN2kTVz4h94/n//S0wfglucYWvR7/JdGydOQNaQ2XtAaXCnMav1yo8rS600j9hlBHZeLTdQ/ZvZC4f37n4354/XY/7Kkjg+tsCWuFS0cBm0rlKFo/wZ1POHA80Ui7jG+7P9Be9EQ371VKWhu4L4Lfng6zyAZ8PD5oHAy+/szy9ZeHYIvt4L1857P//foH44QDrGj+jKQ1O41v9h3l6hvvTmYP2H0xD+rIkWYrcb7TGvgR14CenpBngT1cK8w48izRb3taluXVzwAAAP//KUtAKnACAAA="}'
    creationTimestamp: "2026-12-30T05:01:13Z"
    generation: 2
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.adopted
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: adopted-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: 0.150.0
    managedFields:
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:otelkeeper.dev/applied-hash: {}
            f:otelkeeper.dev/rollout: {}
          f:labels:
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
            f:app.kubernetes.io/part-of: {}
            f:app.kubernetes.io/version: {}
          f:ownerReferences:
            k:{"uid":"a30ba2f4-2385-4135-a09c-4cd22091eb8f"}: {}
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
              f:labels:
                f:app.kubernetes.io/component: {}
                f:app.kubernetes.io/instance: {}
                f:app.kubernetes.io/managed-by: {}
                f:app.kubernetes.io/part-of: {}
            f:spec:
              f:containers:
                k:{"name":"otc-container"}:
                  .: {}
                  f:image: {}
                  f:imagePullPolicy: {}
                  f:name: {}
                  f:resources: {}
                  f:terminationMessagePath: {}
                  f:terminationMessagePolicy: {}
              f:dnsPolicy: {}
              f:restartPolicy: {}
              f:schedulerName: {}
              f:securityContext: {}
              f:terminationGracePeriodSeconds: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:19Z"
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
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
      time: "2026-12-30T05:01:36Z"
    name: adopted-collector
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: adopted
      uid: a30ba2f4-2385-4135-a09c-4cd22091eb8f
    uid: 25ce66bd-351a-4f27-90d8-938360d32f8f
  spec:
    minReadySeconds: 5
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app.kubernetes.io/component: opentelemetry-collector
        app.kubernetes.io/instance: stored-rollouts.adopted
        app.kubernetes.io/managed-by: opentelemetry-operator
        app.kubernetes.io/part-of: opentelemetry
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 0
      type: RollingUpdate
    template:
      metadata:
        labels:
          app.kubernetes.io/component: opentelemetry-collector
          app.kubernetes.io/instance: stored-rollouts.adopted
          app.kubernetes.io/managed-by: opentelemetry-operator
          app.kubernetes.io/part-of: opentelemetry
      spec:
        containers:
        - image: otel/opentelemetry-collector-k8s:0.150.0
          imagePullPolicy: IfNotPresent
          name: otc-container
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
    - lastTransitionTime: "2026-12-30T05:01:36Z"
      lastUpdateTime: "2026-12-30T05:01:36Z"
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-30T05:01:13Z"
      lastUpdateTime: "2026-12-30T05:01:36Z"
      message: ReplicaSet "adopted-collector-5d89874845" has successfully progressed.
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 2
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
/registry/deployments/stored-rollouts/half-way-collector:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "2"
      otelkeeper.dev/applied-hash: c07e54f0eb95f4d9e87a
      otelkeeper.dev/rollout: '{"hash":"535a9acd45ff181346d9","lastGoodHash":"d829acbc40b58840d015","lastGood":"H4sIAAAAAAAA/7RVT2/juA+9/z4Gz3b+1q1r4HcoutPBAJM2mBaLBRbFgpboRKgsGhKd2aDwd1/ISdy0SWdPe4oiPb5HPZH0KwjVjUUhKF6hJkGNgnFtsSQb4gqbZvTSluQdCYWR4bHiumFHTqAAbsgJWapJ/DZVbC0pYQ/JmTjjgqBTBAUEYU869WwttxJGa7RV+hO3Z+NqdLginZbbE0FuyONneg7rqHXg/pfsGvSScvVR4ix2Qz4YdlDAFLoE0DkWFMOud+x8iqliV5nVOKxxll1CAVk2yWbXF9P8MqOy0jmqq8upLq+uZwqvJvO8mmqVlTlVc6rm5XxylV3r7DpHPc+m5eRSQQIH7tE7yf42nmuSNbUhPcouRa1JQwHiW4rxQvaFqCE/0rQZH4ohXWNYQwE6n12jKtXFpMzy/GKiJ9MMEnjj3vkmETuO0kaF03P2sVDyPM9PzoLy2NAhn65LIDSkoocbtm1NAYo/X2H/jiwqNU7IO7SQwM7OBTYR/ulTpweXIQEjVO8YXyiW0gAabbGOlPurfNjvnhPQVGFrZcGaoLiYTbq4qdgJGkf+JM3hJKrWuKJj1iLmgn4VoyDdl8X/x/F3/EH6OYFo3zv+N58HlWVvcXS4N1hYsYUCnm6X0CVHidkmXflGnYZezKdXp6HPCZDbHGsvH3776/5m8QUS2KBt6c5zHe2vDFn9g6rdvDC/D+2xiXftT5c7bw8zZtQzdt1Rfl8fFl8W378tvj19pPcUuPWK7o5khhvcn7f9EAMFWFMbCaOaau77WZuNCeyhgMlJBjd/LH883D7+Nxmopj2Vf35DxunRJfvaX3Dr5FcNUEfA3ta+emDHhdo4CmHpuezHuqjmkdULSfzTDO/dJSCmJm7lkRQ7HaCYJtCQN6yHnVkCoVWKQnhaewprtrqHVWhs6+loc94lYE1FaqtsL9t4ehTuuzNYot3iwJtF30HI18b1o2lBIeCKDtfZTaPhNLW8grN4tkbFXr5Da0tUL0/8nVfhwX3xnofuW7bWDshv1T3L0lOIH7C9+4JeBsCN/Ynb8F7uq0dFy/fezCcJaBeGuFvbBiF/Z3wQSCCQ3xhFN0rFd7r/xbfoPfJT1Bo9LT3Hx4hsocFYWxXaQJFDtd7I9pad0N+yK6Sg1qRbO1Tofoqlwz70N7jtJ1AM6bruf/8EAAD//20wMSUUCAAA"}'
    creationTimestamp: "2026-12-30T05:01:24Z"
    generation: 2
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.half-way
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: half-way-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: "2"
    managedFields:
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:otelkeeper.dev/applied-hash: {}
            f:otelkeeper.dev/rollout: {}
          f:labels:
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
            f:app.kubernetes.io/part-of: {}
            f:app.kubernetes.io/version: {}
          f:ownerReferences:
            k:{"uid":"a34c5d3c-a630-4b37-882e-b94a3a1418a3"}: {}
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
                    k:{"containerPort":5000,"protocol":"TCP"}:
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
      time: "2026-12-30T05:01:38Z"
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
          f:unavailableReplicas: {}
          f:updatedReplicas: {}
      manager: kube-controller-manager
      operation: Update
      subresource: status
      time: "2026-12-30T05:01:38Z"
    name: half-way-collector
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: half-way
      uid: a34c5d3c-a630-4b37-882e-b94a3a1418a3
    uid: 00af7d02-4bcf-49a2-be06-29869cdc3f9f
  spec:
    minReadySeconds: 5
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app.kubernetes.io/component: opentelemetry-collector
        app.kubernetes.io/instance: stored-rollouts.half-way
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
          opentelemetry-operator-config/sha256: b6a6fec11160798d6ff2f5e872603570eda177ddb1359e52218f83b483208b4d
          operator.opentelemetry.io/prometheus-annotations-added: "true"
          otelkeeper.dev/template-hash: 535a9acd45ff181346d9
          prometheus.io/path: /metrics
          prometheus.io/port: "8888"
          prometheus.io/scrape: "true"
        labels:
          app.kubernetes.io/component: opentelemetry-collector
          app.kubernetes.io/instance: stored-rollouts.half-way
          app.kubernetes.io/managed-by: opentelemetry-operator
          app.kubernetes.io/name: half-way-collector
          app.kubernetes.io/part-of: opentelemetry
          app.kubernetes.io/version: "2"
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
          image: collector:2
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
          - containerPort: 5000
            name: otlp-grpc
            protocol: TCP
          readinessProbe:
            failureThreshold: 3
            periodSeconds: 2
            successThreshold: 1
            tcpSocket:
              port: 5000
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
        serviceAccount: half-way-collector
        serviceAccountName: half-way-collector
        shareProcessNamespace: false
        terminationGracePeriodSeconds: 30
        volumes:
        - configMap:
            defaultMode: 420
            items:
            - key: collector.yaml
              path: collector.yaml
            name: half-way-collector-b6a6fec1
          name: otc-internal
  status:
    availableReplicas: 1
    conditions:
    - lastTransitionTime: "2026-12-30T05:01:36Z"
      lastUpdateTime: "2026-12-30T05:01:36Z"
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-30T05:01:25Z"
      lastUpdateTime: "2026-12-30T05:01:38Z"
      message: ReplicaSet "half-way-collector-845498f966" is progressing.
      reason: ReplicaSetUpdated
      status: "True"
      type: Progressing
    observedGeneration: 2
    readyReplicas: 1
    replicas: 2
    unavailableReplicas: 1
    updatedReplicas: 1
/registry/deployments/stored-rollouts/half-way-set-targetallocator:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
      otelkeeper.dev/applied-hash: 67296891e50f34249dba
    creationTimestamp: "2026-12-30T05:01:27Z"
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-targetallocator
      app.kubernetes.io/instance: stored-rollouts.half-way-set
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: half-way-set-targetallocator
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
            k:{"uid":"ea2aa57e-19b5-4799-8342-17726e9a53fd"}: {}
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
              f:shareProcessNamespace: {}
              f:volumes:
                k:{"name":"ta-internal"}:
                  .: {}
                  f:configMap:
                    f:items: {}
                    f:name: {}
                  f:name: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:27Z"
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
      time: "2026-12-30T05:01:36Z"
    name: half-way-set-targetallocator
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: opentelemetry.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: TargetAllocator
      name: half-way-set
      uid: ea2aa57e-19b5-4799-8342-17726e9a53fd
    uid: 2140819d-d25d-4b79-ab2c-18e432f69f84
  spec:
    minReadySeconds: 5
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app.kubernetes.io/component: opentelemetry-targetallocator
        app.kubernetes.io/instance: stored-rollouts.half-way-set
        app.kubernetes.io/managed-by: opentelemetry-operator
        app.kubernetes.io/name: half-way-set-targetallocator
        app.kubernetes.io/part-of: opentelemetry
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 0
      type: RollingUpdate
    template:
      metadata:
        annotations:
          opentelemetry-targetallocator-config/hash: 0b10951a80779335326d3f197d619a6566b9a645c27871ec6621e0aa4aa21225
          otelkeeper.dev/template-hash: 296198f71fe62c36ea77
        labels:
          app.kubernetes.io/component: opentelemetry-targetallocator
          app.kubernetes.io/instance: stored-rollouts.half-way-set
          app.kubernetes.io/managed-by: opentelemetry-operator
          app.kubernetes.io/name: half-way-set-targetallocator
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
        dnsConfig: {}
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        serviceAccount: half-way-set-targetallocator
        serviceAccountName: half-way-set-targetallocator
        shareProcessNamespace: false
        terminationGracePeriodSeconds: 30
        volumes:
        - configMap:
            defaultMode: 420
            items:
            - key: targetallocator.yaml
              path: targetallocator.yaml
            name: half-way-set-targetallocator
          name: ta-internal
  status:
    availableReplicas: 1
    conditions:
    - lastTransitionTime: "2026-12-30T05:01:36Z"
      lastUpdateTime: "2026-12-30T05:01:36Z"
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-30T05:01:27Z"
      lastUpdateTime: "2026-12-30T05:01:36Z"
      message: ReplicaSet "half-way-set-targetallocator-5cb58f84c4" has successfully
        progressed.
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
/registry/deployments/stored-rollouts/rolled-back-collector:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "3"
      otelkeeper.dev/applied-hash: 882d5e878fde1436f984
      otelkeeper.dev/rollout: '{"hash":"860dc514ef9b46e72967","hold":"RolledBack","failure":"pod
        rolled-back-collector-85b8b98c44-x9pn5: container otc-container exited with
        code 1: Error: has invalid keys: verbositty","attempts":1,"retryAt":"2200-01-01T00:00:00Z","lastGoodHash":"802e8bdfa5962fdc1c08","lastGood":"H4sIAAAAAAAA/7RVXW/rNgx938/gs53PunUN7KHo2osCN21wWwwDhmJgJDoRKouGRGcLCv/3QU7iJk3WPd2nKNLhOdQRSb+DUFVbFILiHSoS1CgY1xYXZENcYV0P3poFeUdCYWB4qLiq2ZETKIBrckKWKhK/SRVbS0rYQ3Imzrgg6BRBAUHYk049W8uNhEFckE4XqN7OhlbocBkBmxNNrsnjf0k6rKLcAf3/5Fijl5TLzypnsWvywbCDAsbQJoDOsaAYdp1v57NMFbvSLIdhhZPsEgrIslE2ub4Y55cZLUqdo7q6HOvF1fVE4dVompdjrbJFTuWUyuliOrrKrnV2naOeZuPF6FJBAnvuwZFkdxvPFcmKmpAeZJei1qShAPENxXgh+0ZUkx9oWg/3JZGuMKyggHw0oXyhS8yuLyelVmM1yiGBD+6tbxKxwyhtVDg9Zx/LJc/z09igPNa0z6dtEwg1qejhmm1TUYDiz3fYPSWLSo0T8g4tJLC1c4Z1hH/12uneaEjACFVb0jeKBdWDBhusIuvuNp/229cENJXYWJmxJiguJqM2bip2gsaRP8m0P4mqFS7pkLWIuaBfxihId5Xx6zD+Dj9JvyYQHTzi/7C6V5l3LkeTO4+FFVso4OV2Dm1ykJit06Wv1WnoxXR8dRr6mgC59aH2/Om3vx5vZneQwBptQ/eeq/gCpSGrf1C5HRzm975D1vGu3el86+1+2Aw6xrY9yO/b0+xu9v1h9vDymd5T4MYruj+Q6W/weN72fQwUYE1lJAwqqrhraW3WJrCHAkYnGdz8Mf/xdPv8czJQdXMq//qBjAOkTXblP+PGyVc9UEXAztauemDLhdo4CmHuedHNd1H1M6s3kvin7t+7TUBMRdzIMyl2OkAxTqAmb1j3O5MEQqMUhfCy8hRWbHUHK9HYxtPB5rRNwJqS1EbZTrb29CzcNWiwRNvFnjeLvoOQr4zrptOMQsAl7a+zHUj9aWp5CWfxbI2KvXyP1sbOf+HvvAxP7s577rtv3ljbIx/KR5a5pxC/ZDv3Bb30gBv7N27Csdw3j4rmx95MRwloF/q4W9sEIX9vfBBIIJBfG0U3SsV3evz6i3QM/gq4Qk9zz/FJImeoMVZYiTZQpFGNN7K5ZSf0j2zLKagV6cb2dbqbZWm/D909brs5FEPatv3l3wAAAP//IKOjLCMIAAA="}'
    creationTimestamp: "2026-12-30T05:01:26Z"
    generation: 5
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.rolled-back
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: rolled-back-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: "2"
    managedFields:
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:otelkeeper.dev/applied-hash: {}
            f:otelkeeper.dev/rollout: {}
          f:labels:
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
            f:app.kubernetes.io/part-of: {}
            f:app.kubernetes.io/version: {}
          f:ownerReferences:
            k:{"uid":"01f74024-f851-48fb-8422-4726e3131934"}: {}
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
                  f:imagePullPolicy: {}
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
                    f:failureThreshold: {}
                    f:periodSeconds: {}
                    f:successThreshold: {}
                    f:tcpSocket:
                      f:port: {}
                    f:timeoutSeconds: {}
                  f:resources: {}
                  f:terminationMessagePath: {}
                  f:terminationMessagePolicy: {}
                  f:volumeMounts:
                    k:{"mountPath":"/conf"}:
                      .: {}
                      f:mountPath: {}
                      f:name: {}
              f:dnsConfig: {}
              f:dnsPolicy: {}
              f:restartPolicy: {}
              f:schedulerName: {}
              f:securityContext: {}
              f:serviceAccount: {}
              f:serviceAccountName: {}
              f:shareProcessNamespace: {}
              f:terminationGracePeriodSeconds: {}
              f:volumes:
                k:{"name":"otc-internal"}:
                  .: {}
                  f:configMap:
                    f:defaultMode: {}
                    f:items: {}
                    f:name: {}
                  f:name: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:41Z"
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:otelkeeper.dev/rollout: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-30T05:01:40Z"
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
      time: "2026-12-30T05:01:41Z"
    name: rolled-back-collector
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: rolled-back
      uid: 01f74024-f851-48fb-8422-4726e3131934
    uid: d05e4ff4-df29-43de-967e-ee2f6f5287da
  spec:
    minReadySeconds: 5
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app.kubernetes.io/component: opentelemetry-collector
        app.kubernetes.io/instance: stored-rollouts.rolled-back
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
          otelkeeper.dev/template-hash: 802e8bdfa5962fdc1c08
          prometheus.io/path: /metrics
          prometheus.io/port: "8888"
          prometheus.io/scrape: "true"
        labels:
          app.kubernetes.io/component: opentelemetry-collector
          app.kubernetes.io/instance: stored-rollouts.rolled-back
          app.kubernetes.io/managed-by: opentelemetry-operator
          app.kubernetes.io/name: rolled-back-collector
          app.kubernetes.io/part-of: opentelemetry
          app.kubernetes.io/version: "1"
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
          image: collector:1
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
        serviceAccount: rolled-back-collector
        serviceAccountName: rolled-back-collector
        shareProcessNamespace: false
        terminationGracePeriodSeconds: 30
        volumes:
        - configMap:
            defaultMode: 420
            items:
            - key: collector.yaml
              path: collector.yaml
            name: rolled-back-collector-55052941
          name: otc-internal
  status:
    availableReplicas: 1
    conditions:
    - lastTransitionTime: "2026-12-30T05:01:36Z"
      lastUpdateTime: "2026-12-30T05:01:36Z"
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-30T05:01:26Z"
      lastUpdateTime: "2026-12-30T05:01:40Z"
      message: ReplicaSet "rolled-back-collector-84bc98bcd6" has successfully progressed.
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 5
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
/registry/deployments/stored-rollouts/scaled-collector:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
      otelkeeper.dev/applied-hash: f8d1602a8e41598a3b18
      otelkeeper.dev/rollout: '{"yieldedReplicas":1}'
    creationTimestamp: "2026-12-30T05:01:27Z"
    generation: 3
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.scaled
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: scaled-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
    managedFields:
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:otelkeeper.dev/applied-hash: {}
            f:otelkeeper.dev/rollout: {}
          f:labels:
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
            f:app.kubernetes.io/part-of: {}
            f:app.kubernetes.io/version: {}
          f:ownerReferences:
            k:{"uid":"a153d6a8-f9f0-45a0-913a-9d27f656bd34"}: {}
        f:spec:
          f:minReadySeconds: {}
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
      time: "2026-12-30T05:01:35Z"
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:replicas: {}
      manager: kubectl
      operation: Update
      subresource: scale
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
      time: "2026-12-30T05:01:36Z"
    name: scaled-collector
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: scaled
      uid: a153d6a8-f9f0-45a0-913a-9d27f656bd34
    uid: a79ded6b-27a8-4e06-ac31-49e249835599
  spec:
    minReadySeconds: 5
    progressDeadlineSeconds: 600
    replicas: 2
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app.kubernetes.io/component: opentelemetry-collector
        app.kubernetes.io/instance: stored-rollouts.scaled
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
          otelkeeper.dev/template-hash: 2fdbcf8e6404dd9d1d0e
          prometheus.io/path: /metrics
          prometheus.io/port: "8888"
          prometheus.io/scrape: "true"
        labels:
          app.kubernetes.io/component: opentelemetry-collector
          app.kubernetes.io/instance: stored-rollouts.scaled
          app.kubernetes.io/managed-by: opentelemetry-operator
          app.kubernetes.io/name: scaled-collector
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
        serviceAccount: scaled-collector
        serviceAccountName: scaled-collector
        shareProcessNamespace: false
        terminationGracePeriodSeconds: 30
        volumes:
        - configMap:
            defaultMode: 420
            items:
            - key: collector.yaml
              path: collector.yaml
            name: scaled-collector-55052941
          name: otc-internal
  status:
    availableReplicas: 2
    conditions:
    - lastTransitionTime: "2026-12-30T05:01:36Z"
      lastUpdateTime: "2026-12-30T05:01:36Z"
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-30T05:01:27Z"
      lastUpdateTime: "2026-12-30T05:01:36Z"
      message: ReplicaSet "scaled-collector-7589dc4556" has successfully progressed.
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 3
    readyReplicas: 2
    replicas: 2
    updatedReplicas: 2
/registry/namespaces/stored-rollouts:
  apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-12-30T05:01:11Z"
    labels:
      kubernetes.io/metadata.name: stored-rollouts
    name: stored-rollouts
    uid: 24e002f9-b55f-476c-9995-a0227bb191c5
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
/registry/opentelemetry.io/opentelemetrycollectors/stored-rollouts/adopted:
  apiVersion: opentelemetry.io/v1beta1
  kind: OpenTelemetryCollector
  metadata:
    creationTimestamp: "2026-12-30T05:01:13Z"
    generation: 1
    managedFields:
    - apiVersion: opentelemetry.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:observedGeneration: {}
          f:version: {}
      manager: manager
      operation: Update
      subresource: status
      time: "2026-12-30T05:01:13Z"
    - apiVersion: opentelemetry.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          .: {}
          f:config:
            .: {}
            f:exporters:
              .: {}
              f:debug: {}
            f:receivers:
              .: {}
              f:k8s_events: {}
            f:service:
              .: {}
              f:pipelines:
                .: {}
                f:logs:
                  .: {}
                  f:exporters: {}
                  f:receivers: {}
          f:configVersions: {}
          f:image: {}
          f:ipFamilyPolicy: {}
          f:managementState: {}
          f:replicas: {}
      manager: pin-stored2.test
      operation: Update
      time: "2026-12-30T05:01:13Z"
    - apiVersion: opentelemetry.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions: {}
          f:image: {}
          f:scale:
            .: {}
            f:replicas: {}
            f:selector: {}
            f:statusReplicas: {}
      manager: otelkeeper
      operation: Update
      subresource: status
      time: "2026-12-30T05:01:37Z"
    name: adopted
    namespace: stored-rollouts
    uid: a30ba2f4-2385-4135-a09c-4cd22091eb8f
  spec:
    config:
      exporters:
        debug: {}
      receivers:
        k8s_events: {}
      service:
        pipelines:
          logs:
            exporters:
            - debug
            receivers:
            - k8s_events
    configVersions: 3
    image: otel/opentelemetry-collector-k8s:0.150.0
    ipFamilyPolicy: SingleStack
    managementState: managed
    replicas: 1
  status:
    conditions:
    - lastTransitionTime: "2026-12-30T05:01:37Z"
      message: All pods of the current spec are serving
      observedGeneration: 1
      reason: Serving
      status: "True"
      type: Ready
    image: otel/opentelemetry-collector-k8s:0.150.0
    observedGeneration: 1
    scale:
      replicas: 1
      selector: app.kubernetes.io/component=opentelemetry-collector,app.kubernetes.io/instance=stored-rollouts.adopted,app.kubernetes.io/managed-by=opentelemetry-operator,app.kubernetes.io/part-of=opentelemetry
      statusReplicas: 1/1
    version: 0.150.0
/registry/opentelemetry.io/opentelemetrycollectors/stored-rollouts/half-way:
  apiVersion: opentelemetry.io/v1beta1
  kind: OpenTelemetryCollector
  metadata:
    creationTimestamp: "2026-12-30T05:01:22Z"
    generation: 2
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
      manager: test
      operation: Apply
      time: "2026-12-30T05:01:22Z"
    - apiVersion: opentelemetry.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:config:
            f:receivers:
              f:otlp:
                f:protocols:
                  f:grpc:
                    f:endpoint: {}
          f:image: {}
      manager: kubectl-patch
      operation: Update
      time: "2026-12-30T05:01:38Z"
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
      time: "2026-12-30T05:01:39Z"
    name: half-way
    namespace: stored-rollouts
    uid: a34c5d3c-a630-4b37-882e-b94a3a1418a3
  spec:
    config:
      exporters:
        debug: {}
      receivers:
        otlp:
          protocols:
            grpc:
              endpoint: 0.0.0.0:5000
      service:
        pipelines:
          traces:
            exporters:
            - debug
            receivers:
            - otlp
    configVersions: 3
    image: collector:2
    ipFamilyPolicy: SingleStack
    managementState: managed
    replicas: 1
  status:
    conditions:
    - lastTransitionTime: "2026-12-30T05:01:38Z"
      message: 1 of 1 pods are up to date, 1 available
      observedGeneration: 2
      reason: Progressing
      status: "False"
      type: Ready
    - lastTransitionTime: "2026-12-30T05:01:38Z"
      message: 1 of 1 pods are up to date, 1 available
      observedGeneration: 2
      reason: Progressing
      status: "True"
      type: Reconciling
    image: collector:2
    observedGeneration: 2
    scale:
      replicas: 2
      selector: app.kubernetes.io/component=opentelemetry-collector,app.kubernetes.io/instance=stored-rollouts.half-way,app.kubernetes.io/managed-by=opentelemetry-operator,app.kubernetes.io/part-of=opentelemetry
      statusReplicas: 1/2
    version: 0.158.0
/registry/opentelemetry.io/opentelemetrycollectors/stored-rollouts/half-way-set:
  apiVersion: opentelemetry.io/v1beta1
  kind: OpenTelemetryCollector
  metadata:
    creationTimestamp: "2026-12-30T05:01:22Z"
    generation: 2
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
          f:replicas: {}
          f:targetAllocator:
            f:enabled: {}
          f:volumeClaimTemplates: {}
          f:volumeMounts: {}
      manager: test
      operation: Apply
      time: "2026-12-30T05:01:22Z"
    - apiVersion: opentelemetry.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:image: {}
          f:targetAllocator:
            f:collectorTargetReloadInterval: {}
      manager: kubectl-patch
      operation: Update
      time: "2026-12-30T05:01:38Z"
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
      time: "2026-12-30T05:01:40Z"
    name: half-way-set
    namespace: stored-rollouts
    uid: afcc8a4a-8ad5-45c2-a242-c0d4183aaf74
  spec:
    config:
      exporters:
        debug: {}
      receivers:
        prometheus:
          config:
            scrape_configs:
            - job_name: none
      service:
        pipelines:
          metrics:
            exporters:
            - debug
            receivers:
            - prometheus
    configVersions: 3
    image: collector:2
    ipFamilyPolicy: SingleStack
    managementState: managed
    mode: statefulset
    replicas: 2
    targetAllocator:
      allocationStrategy: consistent-hashing
      collectorNotReadyGracePeriod: 30s
      collectorTargetReloadInterval: 22s
      enabled: true
      filterStrategy: relabel-config
    volumeClaimTemplates:
    - metadata:
        name: queue
      spec:
        accessModes:
        - ReadWriteOnce
        resources:
          requests:
            storage: 1Mi
    volumeMounts:
    - mountPath: /queue
      name: queue
  status:
    conditions:
    - lastTransitionTime: "2026-12-30T05:01:38Z"
      message: 1 of 2 pods are up to date, 1 available
      observedGeneration: 2
      reason: Progressing
      status: "False"
      type: Ready
    - lastTransitionTime: "2026-12-30T05:01:38Z"
      message: 1 of 2 pods are up to date, 1 available
      observedGeneration: 2
      reason: Progressing
      status: "True"
      type: Reconciling
    image: collector:2
    observedGeneration: 2
    scale:
      replicas: 2
      selector: app.kubernetes.io/component=opentelemetry-collector,app.kubernetes.io/instance=stored-rollouts.half-way-set,app.kubernetes.io/managed-by=opentelemetry-operator,app.kubernetes.io/part-of=opentelemetry
      statusReplicas: 1/2
    version: 0.158.0
/registry/opentelemetry.io/opentelemetrycollectors/stored-rollouts/rolled-back:
  apiVersion: opentelemetry.io/v1beta1
  kind: OpenTelemetryCollector
  metadata:
    creationTimestamp: "2026-12-30T05:01:22Z"
    generation: 2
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
      manager: test
      operation: Apply
      time: "2026-12-30T05:01:22Z"
    - apiVersion: opentelemetry.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:config:
            f:receivers:
              f:otlp:
                f:protocols:
                  f:grpc:
                    f:endpoint: {}
          f:image: {}
      manager: kubectl-patch
      operation: Update
      time: "2026-12-30T05:01:38Z"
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
      time: "2026-12-30T05:01:41Z"
    name: rolled-back
    namespace: stored-rollouts
    uid: 01f74024-f851-48fb-8422-4726e3131934
  spec:
    config:
      exporters:
        debug: {}
      receivers:
        otlp:
          protocols:
            grpc:
              endpoint: 0.0.0.0:5000
      service:
        pipelines:
          traces:
            exporters:
            - debug
            receivers:
            - otlp
    configVersions: 3
    image: collector:2
    ipFamilyPolicy: SingleStack
    managementState: managed
    replicas: 1
  status:
    conditions:
    - lastTransitionTime: "2026-12-30T05:01:39Z"
      message: 'The last good pod template is back in place, because pod rolled-back-collector-85b8b98c44-x9pn5:
        container otc-container exited with code 1: Error: has invalid keys: verbositty.
        Fix the spec, or wait for the next try at 2200-01-01T00:00:00Z'
      observedGeneration: 2
      reason: RolledBack
      status: "False"
      type: Ready
    - lastTransitionTime: "2026-12-30T05:01:40Z"
      message: 'The last good pod template is back in place, because pod rolled-back-collector-85b8b98c44-x9pn5:
        container otc-container exited with code 1: Error: has invalid keys: verbositty.
        Fix the spec, or wait for the next try at 2200-01-01T00:00:00Z'
      observedGeneration: 2
      reason: RolledBack
      status: "True"
      type: Stalled
    image: collector:1
    observedGeneration: 2
    scale:
      replicas: 1
      selector: app.kubernetes.io/component=opentelemetry-collector,app.kubernetes.io/instance=stored-rollouts.rolled-back,app.kubernetes.io/managed-by=opentelemetry-operator,app.kubernetes.io/part-of=opentelemetry
      statusReplicas: 1/1
    version: 0.158.0
/registry/opentelemetry.io/opentelemetrycollectors/stored-rollouts/scaled:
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
          f:warnings: {}
      manager: otelkeeper
      operation: Update
      subresource: status
      time: "2026-12-30T05:01:37Z"
    name: scaled
    namespace: stored-rollouts
    uid: a153d6a8-f9f0-45a0-913a-9d27f656bd34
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
  status:
    conditions:
    - lastTransitionTime: "2026-12-30T05:01:37Z"
      message: All pods of the current spec are serving
      observedGeneration: 1
      reason: Serving
      status: "True"
      type: Ready
    image: ghcr.io/open-telemetry/opentelemetry-collector-releases/opentelemetry-collector:0.158.0
    observedGeneration: 1
    scale:
      replicas: 2
      selector: app.kubernetes.io/component=opentelemetry-collector,app.kubernetes.io/instance=stored-rollouts.scaled,app.kubernetes.io/managed-by=opentelemetry-operator,app.kubernetes.io/part-of=opentelemetry
      statusReplicas: 2/2
    version: 0.158.0
    warnings:
    - 'spec.replicas: "kubectl" scales Deployment scaled-collector itself, and its
      size stands until spec.replicas changes'
/registry/opentelemetry.io/targetallocators/stored-rollouts/half-way-set:
  apiVersion: opentelemetry.io/v1alpha1
  kind: TargetAllocator
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 8021f3619a458c73ca97
    creationTimestamp: "2026-12-30T05:01:25Z"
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
            k:{"uid":"afcc8a4a-8ad5-45c2-a242-c0d4183aaf74"}: {}
        f:spec:
          f:allocationStrategy: {}
          f:collectorNotReadyGracePeriod: {}
          f:filterStrategy: {}
          f:replicas: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:25Z"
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
      time: "2026-12-30T05:01:37Z"
    name: half-way-set
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: half-way-set
      uid: afcc8a4a-8ad5-45c2-a242-c0d4183aaf74
    uid: ea2aa57e-19b5-4799-8342-17726e9a53fd
  spec:
    allocationStrategy: consistent-hashing
    collectorNotReadyGracePeriod: 30s
    filterStrategy: relabel-config
    ipFamilyPolicy: SingleStack
    managementState: managed
    replicas: 1
  status:
    conditions:
    - lastTransitionTime: "2026-12-30T05:01:37Z"
      message: All pods of the current spec are serving
      observedGeneration: 1
      reason: Serving
      status: "True"
      type: Ready
    image: otelkeeper.dev/otelkeeper-allocator:0.1.0
    observedGeneration: 1
    version: 0.1.0
    warnings:
    - 'spec.serviceAccount: ServiceAccount half-way-set-targetallocator needs rights
      in namespace stored-rollouts that the operator does not grant (get, list, watch
      on pods): apply the role that ''otelkeeper render --roles'' prints'
/registry/persistentvolumeclaims/stored-rollouts/queue-half-way-set-collector-0:
  apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    creationTimestamp: "2026-12-30T05:01:26Z"
    finalizers:
    - kubernetes.io/pvc-protection
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.half-way-set
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/part-of: opentelemetry
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:labels:
            .: {}
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/part-of: {}
        f:spec:
          f:accessModes: {}
          f:resources:
            f:requests:
              .: {}
              f:storage: {}
          f:volumeMode: {}
      manager: kube-controller-manager
      operation: Update
      time: "2026-12-30T05:01:26Z"
    name: queue-half-way-set-collector-0
    namespace: stored-rollouts
    uid: 1329adea-52bf-46d8-9c7a-35c388d07188
  spec:
    accessModes:
    - ReadWriteOnce
    resources:
      requests:
        storage: 1Mi
    volumeMode: Filesystem
  status: {}
/registry/persistentvolumeclaims/stored-rollouts/queue-half-way-set-collector-1:
  apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    creationTimestamp: "2026-12-30T05:01:26Z"
    finalizers:
    - kubernetes.io/pvc-protection
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.half-way-set
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/part-of: opentelemetry
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:labels:
            .: {}
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/part-of: {}
        f:spec:
          f:accessModes: {}
          f:resources:
            f:requests:
              .: {}
              f:storage: {}
          f:volumeMode: {}
      manager: kube-controller-manager
      operation: Update
      time: "2026-12-30T05:01:26Z"
    name: queue-half-way-set-collector-1
    namespace: stored-rollouts
    uid: 7d30be08-81a1-404b-8fd5-33b9df820628
  spec:
    accessModes:
    - ReadWriteOnce
    resources:
      requests:
        storage: 1Mi
    volumeMode: Filesystem
  status: {}
/registry/poddisruptionbudgets/stored-rollouts/adopted-collector:
  apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: c330d57802f359487fec
    creationTimestamp: "2026-12-30T05:01:19Z"
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.adopted
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: adopted-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: 0.150.0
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
            k:{"uid":"a30ba2f4-2385-4135-a09c-4cd22091eb8f"}: {}
        f:spec:
          f:maxUnavailable: {}
          f:selector: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:19Z"
    name: adopted-collector
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: adopted
      uid: a30ba2f4-2385-4135-a09c-4cd22091eb8f
    uid: 6144169f-c447-4c3b-b675-3901157479ad
  spec:
    maxUnavailable: 1
    selector:
      matchLabels:
        app.kubernetes.io/component: opentelemetry-collector
        app.kubernetes.io/instance: stored-rollouts.adopted
        app.kubernetes.io/managed-by: opentelemetry-operator
        app.kubernetes.io/part-of: opentelemetry
  status:
    currentHealthy: 0
    desiredHealthy: 0
    disruptionsAllowed: 0
    expectedPods: 0
/registry/poddisruptionbudgets/stored-rollouts/half-way-collector:
  apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 32897c28e868e68f8a00
    creationTimestamp: "2026-12-30T05:01:25Z"
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.half-way
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: half-way-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: "2"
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
            k:{"uid":"a34c5d3c-a630-4b37-882e-b94a3a1418a3"}: {}
        f:spec:
          f:maxUnavailable: {}
          f:selector: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:38Z"
    name: half-way-collector
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: half-way
      uid: a34c5d3c-a630-4b37-882e-b94a3a1418a3
    uid: ec84df81-98a0-4db7-bda0-ab8fa4c274f2
  spec:
    maxUnavailable: 1
    selector:
      matchLabels:
        app.kubernetes.io/component: opentelemetry-collector
        app.kubernetes.io/instance: stored-rollouts.half-way
        app.kubernetes.io/managed-by: opentelemetry-operator
        app.kubernetes.io/part-of: opentelemetry
  status:
    currentHealthy: 0
    desiredHealthy: 0
    disruptionsAllowed: 0
    expectedPods: 0
/registry/poddisruptionbudgets/stored-rollouts/half-way-set-collector:
  apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 6042ce6d8d7b48b5248b
    creationTimestamp: "2026-12-30T05:01:26Z"
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.half-way-set
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: half-way-set-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: "2"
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
            k:{"uid":"afcc8a4a-8ad5-45c2-a242-c0d4183aaf74"}: {}
        f:spec:
          f:maxUnavailable: {}
          f:selector: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:38Z"
    name: half-way-set-collector
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: half-way-set
      uid: afcc8a4a-8ad5-45c2-a242-c0d4183aaf74
    uid: 4d030a75-1d75-46eb-9e6e-2b21b0e1e6d8
  spec:
    maxUnavailable: 1
    selector:
      matchLabels:
        app.kubernetes.io/component: opentelemetry-collector
        app.kubernetes.io/instance: stored-rollouts.half-way-set
        app.kubernetes.io/managed-by: opentelemetry-operator
        app.kubernetes.io/part-of: opentelemetry
  status:
    currentHealthy: 0
    desiredHealthy: 0
    disruptionsAllowed: 0
    expectedPods: 0
/registry/poddisruptionbudgets/stored-rollouts/half-way-set-targetallocator:
  apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 7075bdf8bd7245154c6a
    creationTimestamp: "2026-12-30T05:01:27Z"
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-targetallocator
      app.kubernetes.io/instance: stored-rollouts.half-way-set
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: half-way-set-targetallocator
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
            k:{"uid":"ea2aa57e-19b5-4799-8342-17726e9a53fd"}: {}
        f:spec:
          f:maxUnavailable: {}
          f:selector: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:27Z"
    name: half-way-set-targetallocator
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: opentelemetry.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: TargetAllocator
      name: half-way-set
      uid: ea2aa57e-19b5-4799-8342-17726e9a53fd
    uid: 50c0b0eb-9f37-4fab-9a53-24e887b49a0c
  spec:
    maxUnavailable: 1
    selector:
      matchLabels:
        app.kubernetes.io/component: opentelemetry-targetallocator
        app.kubernetes.io/instance: stored-rollouts.half-way-set
        app.kubernetes.io/managed-by: opentelemetry-operator
        app.kubernetes.io/name: half-way-set-targetallocator
        app.kubernetes.io/part-of: opentelemetry
  status:
    currentHealthy: 0
    desiredHealthy: 0
    disruptionsAllowed: 0
    expectedPods: 0
/registry/poddisruptionbudgets/stored-rollouts/rolled-back-collector:
  apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 66d87540b0b1c10eb5a7
    creationTimestamp: "2026-12-30T05:01:26Z"
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.rolled-back
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: rolled-back-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: "2"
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
            k:{"uid":"01f74024-f851-48fb-8422-4726e3131934"}: {}
        f:spec:
          f:maxUnavailable: {}
          f:selector: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:39Z"
    name: rolled-back-collector
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: rolled-back
      uid: 01f74024-f851-48fb-8422-4726e3131934
    uid: c0dcacb2-d779-4cd6-9274-76e4df219977
  spec:
    maxUnavailable: 1
    selector:
      matchLabels:
        app.kubernetes.io/component: opentelemetry-collector
        app.kubernetes.io/instance: stored-rollouts.rolled-back
        app.kubernetes.io/managed-by: opentelemetry-operator
        app.kubernetes.io/part-of: opentelemetry
  status:
    currentHealthy: 0
    desiredHealthy: 0
    disruptionsAllowed: 0
    expectedPods: 0
/registry/poddisruptionbudgets/stored-rollouts/scaled-collector:
  apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 6cbfdfc71a1cc6747713
    creationTimestamp: "2026-12-30T05:01:27Z"
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.scaled
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: scaled-collector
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
            k:{"uid":"a153d6a8-f9f0-45a0-913a-9d27f656bd34"}: {}
        f:spec:
          f:maxUnavailable: {}
          f:selector: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:27Z"
    name: scaled-collector
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: scaled
      uid: a153d6a8-f9f0-45a0-913a-9d27f656bd34
    uid: 59265db9-d0d7-4431-83bd-e55c8682ef4c
  spec:
    maxUnavailable: 1
    selector:
      matchLabels:
        app.kubernetes.io/component: opentelemetry-collector
        app.kubernetes.io/instance: stored-rollouts.scaled
        app.kubernetes.io/managed-by: opentelemetry-operator
        app.kubernetes.io/part-of: opentelemetry
  status:
    currentHealthy: 0
    desiredHealthy: 0
    disruptionsAllowed: 0
    expectedPods: 0
/registry/pods/stored-rollouts/adopted-collector-5d89874845-thxpp:
  apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-30T05:01:13Z"
    generateName: adopted-collector-5d89874845-
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.adopted
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/part-of: opentelemetry
      pod-template-hash: 5d89874845
    name: adopted-collector-5d89874845-thxpp
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: adopted-collector-5d89874845
      uid: 3eb4bd40-d1dd-4ee7-9f79-b92cbe1934a6
    uid: 91e8a34e-6e35-44fc-9866-6dd21490df12
  spec:
    containers:
    - image: otel/opentelemetry-collector-k8s:0.150.0
      imagePullPolicy: IfNotPresent
      name: otc-container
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
/registry/pods/stored-rollouts/half-way-collector-649c98c8d7-l2h86:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      opentelemetry-operator-config/sha256: 55052941865ebfd8ac761db792ca7038f1dc5b8ef3ef3b30759d598ad351b06c
      operator.opentelemetry.io/prometheus-annotations-added: "true"
      otelkeeper.dev/template-hash: d829acbc40b58840d015
      prometheus.io/path: /metrics
      prometheus.io/port: "8888"
      prometheus.io/scrape: "true"
    creationTimestamp: "2026-12-30T05:01:25Z"
    generateName: half-way-collector-649c98c8d7-
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.half-way
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: half-way-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: "1"
      pod-template-hash: 649c98c8d7
    name: half-way-collector-649c98c8d7-l2h86
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: half-way-collector-649c98c8d7
      uid: d2c501ef-2d45-470e-861b-9a419e63289e
    uid: 89b172c6-00b3-432c-b385-6702c0c09648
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
      image: collector:1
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
    serviceAccount: half-way-collector
    serviceAccountName: half-way-collector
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
        name: half-way-collector-55052941
      name: otc-internal
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2020-01-01T00:00:00Z"
      status: "True"
      type: Ready
    phase: Running
    qosClass: BestEffort
/registry/pods/stored-rollouts/half-way-collector-845498f966-p7xpb:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      opentelemetry-operator-config/sha256: b6a6fec11160798d6ff2f5e872603570eda177ddb1359e52218f83b483208b4d
      operator.opentelemetry.io/prometheus-annotations-added: "true"
      otelkeeper.dev/template-hash: 535a9acd45ff181346d9
      prometheus.io/path: /metrics
      prometheus.io/port: "8888"
      prometheus.io/scrape: "true"
    creationTimestamp: "2026-12-30T05:01:38Z"
    generateName: half-way-collector-845498f966-
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.half-way
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: half-way-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: "2"
      pod-template-hash: 845498f966
    name: half-way-collector-845498f966-p7xpb
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: half-way-collector-845498f966
      uid: 56cd7c16-93af-4678-8cfd-36bc4aa7eefb
    uid: f28da8cc-e117-4e52-a98d-f925dfeceae7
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
      image: collector:2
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
      - containerPort: 5000
        name: otlp-grpc
        protocol: TCP
      readinessProbe:
        failureThreshold: 3
        periodSeconds: 2
        successThreshold: 1
        tcpSocket:
          port: 5000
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
    serviceAccount: half-way-collector
    serviceAccountName: half-way-collector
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
        name: half-way-collector-b6a6fec1
      name: otc-internal
  status:
    phase: Pending
    qosClass: BestEffort
/registry/pods/stored-rollouts/half-way-set-collector-0:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      opentelemetry-operator-config/sha256: c0f811e5f91de607ded19d2de4f66b636c7881b6c9bd2bab2a323f3a6076772b
      operator.opentelemetry.io/prometheus-annotations-added: "true"
      otelkeeper.dev/template-hash: b1920fcb4eb24e2f64ad
      prometheus.io/path: /metrics
      prometheus.io/port: "8888"
      prometheus.io/scrape: "true"
    creationTimestamp: "2026-12-30T05:01:26Z"
    generateName: half-way-set-collector-
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.half-way-set
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: half-way-set-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: "1"
      apps.kubernetes.io/pod-index: "0"
      controller-revision-hash: half-way-set-collector-b9dd44f7c
      statefulset.kubernetes.io/pod-name: half-way-set-collector-0
    name: half-way-set-collector-0
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: StatefulSet
      name: half-way-set-collector
      uid: 1fe88dab-44f1-4294-8d89-25e7fad46e5a
    uid: c8b6a855-fdde-4c6d-a9c1-8bb4149b2a2d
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
      image: collector:1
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
      - mountPath: /queue
        name: queue
    dnsConfig: {}
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    hostname: half-way-set-collector-0
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    serviceAccount: half-way-set-collector
    serviceAccountName: half-way-set-collector
    shareProcessNamespace: false
    subdomain: half-way-set-collector-headless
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
    - name: queue
      persistentVolumeClaim:
        claimName: queue-half-way-set-collector-0
    - configMap:
        defaultMode: 420
        items:
        - key: collector.yaml
          path: collector.yaml
        name: half-way-set-collector-c0f811e5
      name: otc-internal
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2020-01-01T00:00:00Z"
      status: "True"
      type: Ready
    phase: Running
    qosClass: BestEffort
/registry/pods/stored-rollouts/half-way-set-collector-1:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      opentelemetry-operator-config/sha256: c0f811e5f91de607ded19d2de4f66b636c7881b6c9bd2bab2a323f3a6076772b
      operator.opentelemetry.io/prometheus-annotations-added: "true"
      otelkeeper.dev/template-hash: 723c0cabb3163cb6dde9
      prometheus.io/path: /metrics
      prometheus.io/port: "8888"
      prometheus.io/scrape: "true"
    creationTimestamp: "2026-12-30T05:01:39Z"
    generateName: half-way-set-collector-
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.half-way-set
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: half-way-set-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: "2"
      apps.kubernetes.io/pod-index: "1"
      controller-revision-hash: half-way-set-collector-6f9d445cdd
      statefulset.kubernetes.io/pod-name: half-way-set-collector-1
    name: half-way-set-collector-1
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: StatefulSet
      name: half-way-set-collector
      uid: 1fe88dab-44f1-4294-8d89-25e7fad46e5a
    uid: ed72c644-7884-4ccf-ab1e-67aa121b9bb3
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
      image: collector:2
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
      - mountPath: /queue
        name: queue
    dnsConfig: {}
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    hostname: half-way-set-collector-1
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    serviceAccount: half-way-set-collector
    serviceAccountName: half-way-set-collector
    shareProcessNamespace: false
    subdomain: half-way-set-collector-headless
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
    - name: queue
      persistentVolumeClaim:
        claimName: queue-half-way-set-collector-1
    - configMap:
        defaultMode: 420
        items:
        - key: collector.yaml
          path: collector.yaml
        name: half-way-set-collector-c0f811e5
      name: otc-internal
  status:
    phase: Pending
    qosClass: BestEffort
/registry/pods/stored-rollouts/half-way-set-targetallocator-5cb58f84c4-mrpf7:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      opentelemetry-targetallocator-config/hash: 0b10951a80779335326d3f197d619a6566b9a645c27871ec6621e0aa4aa21225
      otelkeeper.dev/template-hash: 296198f71fe62c36ea77
    creationTimestamp: "2026-12-30T05:01:27Z"
    generateName: half-way-set-targetallocator-5cb58f84c4-
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-targetallocator
      app.kubernetes.io/instance: stored-rollouts.half-way-set
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: half-way-set-targetallocator
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
      pod-template-hash: 5cb58f84c4
    name: half-way-set-targetallocator-5cb58f84c4-mrpf7
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: half-way-set-targetallocator-5cb58f84c4
      uid: ab90e26b-81d9-464b-84c0-603e003f230c
    uid: 6d5fd42e-1889-402a-ac91-fb5227c382be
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
    dnsConfig: {}
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    serviceAccount: half-way-set-targetallocator
    serviceAccountName: half-way-set-targetallocator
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
        name: half-way-set-targetallocator
      name: ta-internal
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2020-01-01T00:00:00Z"
      status: "True"
      type: Ready
    phase: Running
    qosClass: BestEffort
/registry/pods/stored-rollouts/rolled-back-collector-84bc98bcd6-wgwjf:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      opentelemetry-operator-config/sha256: 55052941865ebfd8ac761db792ca7038f1dc5b8ef3ef3b30759d598ad351b06c
      operator.opentelemetry.io/prometheus-annotations-added: "true"
      otelkeeper.dev/template-hash: 802e8bdfa5962fdc1c08
      prometheus.io/path: /metrics
      prometheus.io/port: "8888"
      prometheus.io/scrape: "true"
    creationTimestamp: "2026-12-30T05:01:26Z"
    generateName: rolled-back-collector-84bc98bcd6-
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.rolled-back
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: rolled-back-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: "1"
      pod-template-hash: 84bc98bcd6
    name: rolled-back-collector-84bc98bcd6-wgwjf
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: rolled-back-collector-84bc98bcd6
      uid: 239971b7-5759-4724-a280-dc6c994a3a5d
    uid: 30025531-2ba6-4be1-82dd-6f9a46344119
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
      image: collector:1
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
    serviceAccount: rolled-back-collector
    serviceAccountName: rolled-back-collector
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
        name: rolled-back-collector-55052941
      name: otc-internal
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2020-01-01T00:00:00Z"
      status: "True"
      type: Ready
    phase: Running
    qosClass: BestEffort
/registry/pods/stored-rollouts/scaled-collector-7589dc4556-ffcv8:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      opentelemetry-operator-config/sha256: 55052941865ebfd8ac761db792ca7038f1dc5b8ef3ef3b30759d598ad351b06c
      operator.opentelemetry.io/prometheus-annotations-added: "true"
      otelkeeper.dev/template-hash: 2fdbcf8e6404dd9d1d0e
      prometheus.io/path: /metrics
      prometheus.io/port: "8888"
      prometheus.io/scrape: "true"
    creationTimestamp: "2026-12-30T05:01:27Z"
    generateName: scaled-collector-7589dc4556-
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.scaled
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: scaled-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
      pod-template-hash: 7589dc4556
    name: scaled-collector-7589dc4556-ffcv8
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: scaled-collector-7589dc4556
      uid: 84a66bcc-6a53-40f1-a3d4-9d57d8e89d90
    uid: 93eef821-2d57-48fc-87fc-9bed32fcce09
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
    serviceAccount: scaled-collector
    serviceAccountName: scaled-collector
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
        name: scaled-collector-55052941
      name: otc-internal
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2020-01-01T00:00:00Z"
      status: "True"
      type: Ready
    phase: Running
    qosClass: BestEffort
/registry/pods/stored-rollouts/scaled-collector-7589dc4556-txzd2:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      opentelemetry-operator-config/sha256: 55052941865ebfd8ac761db792ca7038f1dc5b8ef3ef3b30759d598ad351b06c
      operator.opentelemetry.io/prometheus-annotations-added: "true"
      otelkeeper.dev/template-hash: 2fdbcf8e6404dd9d1d0e
      prometheus.io/path: /metrics
      prometheus.io/port: "8888"
      prometheus.io/scrape: "true"
    creationTimestamp: "2026-12-30T05:01:34Z"
    generateName: scaled-collector-7589dc4556-
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.scaled
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: scaled-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
      pod-template-hash: 7589dc4556
    name: scaled-collector-7589dc4556-txzd2
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: scaled-collector-7589dc4556
      uid: 84a66bcc-6a53-40f1-a3d4-9d57d8e89d90
    uid: 082518a1-195d-4b34-bc7a-1252fcca3483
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
    serviceAccount: scaled-collector
    serviceAccountName: scaled-collector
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
        name: scaled-collector-55052941
      name: otc-internal
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2020-01-01T00:00:00Z"
      status: "True"
      type: Ready
    phase: Running
    qosClass: BestEffort
/registry/replicasets/stored-rollouts/adopted-collector-5d89874845:
  apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "1"
      deployment.kubernetes.io/max-replicas: "2"
      deployment.kubernetes.io/revision: "1"
      otelkeeper.dev/applied-hash: b52e3baf5263969c7cf1
      otelkeeper.dev/rollout: '{"hash":"d3fe50f506ee6cfbe095","hold":"Adopted","lastGood":"H4sIAAAAAAAA/3RRTYsUQQy9+zNy7u4ZEUH6JgsrHlwGPIqHbNWb2WLTlSJJq8PQ/13awcaP2VvIy6v3URcKTE04QOOFJgRnDl5n4UeIrxO3NjzPj7CKgA9Fd0mnphU1aCRtqAHBhLBzn1QEKdSou8Er1YNrAo3koYbcm4roHD5w1hbIN2kTVz4h94/n//S0wfglucYWvR7/JdGydOQNaQ2XtAaXCnMav1yo8rS600j9hlBHZeLTdQ/ZvZC4f37n4354/XY/7Kkjg+tsCWuFS0cBm0rlKFo/wZ1POHA80Ui7jG+7P9Be9EQ371VKWhu4L4Lfng6zyAZ8PD5oHAy+/szy9ZeHYIvt4L1857P//foH44QDrGj+jKQ1O41v9h3l6hvvTmYP2H0xD+rIkWYrcb7TGvgR14CenpBngT1cK8w48izRb3taluXVzwAAAP//KUtAKnACAAA="}'
    creationTimestamp: "2026-12-30T05:01:13Z"
    generation: 2
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.adopted
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/part-of: opentelemetry
      pod-template-hash: 5d89874845
    name: adopted-collector-5d89874845
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: adopted-collector
      uid: 25ce66bd-351a-4f27-90d8-938360d32f8f
    uid: 3eb4bd40-d1dd-4ee7-9f79-b92cbe1934a6
  spec:
    minReadySeconds: 5
    replicas: 1
    selector:
      matchLabels:
        app.kubernetes.io/component: opentelemetry-collector
        app.kubernetes.io/instance: stored-rollouts.adopted
        app.kubernetes.io/managed-by: opentelemetry-operator
        app.kubernetes.io/part-of: opentelemetry
        pod-template-hash: 5d89874845
    template:
      metadata:
        labels:
          app.kubernetes.io/component: opentelemetry-collector
          app.kubernetes.io/instance: stored-rollouts.adopted
          app.kubernetes.io/managed-by: opentelemetry-operator
          app.kubernetes.io/part-of: opentelemetry
          pod-template-hash: 5d89874845
      spec:
        containers:
        - image: otel/opentelemetry-collector-k8s:0.150.0
          imagePullPolicy: IfNotPresent
          name: otc-container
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
    observedGeneration: 2
    readyReplicas: 1
    replicas: 1
/registry/replicasets/stored-rollouts/half-way-collector-649c98c8d7:
  apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "1"
      deployment.kubernetes.io/max-replicas: "2"
      deployment.kubernetes.io/revision: "1"
      otelkeeper.dev/applied-hash: ad66a07ac732afc4abc5
    creationTimestamp: "2026-12-30T05:01:25Z"
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.half-way
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: half-way-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: "1"
      pod-template-hash: 649c98c8d7
    name: half-way-collector-649c98c8d7
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: half-way-collector
      uid: 00af7d02-4bcf-49a2-be06-29869cdc3f9f
    uid: d2c501ef-2d45-470e-861b-9a419e63289e
  spec:
    minReadySeconds: 5
    replicas: 1
    selector:
      matchLabels:
        app.kubernetes.io/component: opentelemetry-collector
        app.kubernetes.io/instance: stored-rollouts.half-way
        app.kubernetes.io/managed-by: opentelemetry-operator
        app.kubernetes.io/part-of: opentelemetry
        pod-template-hash: 649c98c8d7
    template:
      metadata:
        annotations:
          opentelemetry-operator-config/sha256: 55052941865ebfd8ac761db792ca7038f1dc5b8ef3ef3b30759d598ad351b06c
          operator.opentelemetry.io/prometheus-annotations-added: "true"
          otelkeeper.dev/template-hash: d829acbc40b58840d015
          prometheus.io/path: /metrics
          prometheus.io/port: "8888"
          prometheus.io/scrape: "true"
        labels:
          app.kubernetes.io/component: opentelemetry-collector
          app.kubernetes.io/instance: stored-rollouts.half-way
          app.kubernetes.io/managed-by: opentelemetry-operator
          app.kubernetes.io/name: half-way-collector
          app.kubernetes.io/part-of: opentelemetry
          app.kubernetes.io/version: "1"
          pod-template-hash: 649c98c8d7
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
          image: collector:1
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
        serviceAccount: half-way-collector
        serviceAccountName: half-way-collector
        shareProcessNamespace: false
        terminationGracePeriodSeconds: 30
        volumes:
        - configMap:
            defaultMode: 420
            items:
            - key: collector.yaml
              path: collector.yaml
            name: half-way-collector-55052941
          name: otc-internal
  status:
    availableReplicas: 1
    fullyLabeledReplicas: 1
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
/registry/replicasets/stored-rollouts/half-way-collector-845498f966:
  apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "1"
      deployment.kubernetes.io/max-replicas: "2"
      deployment.kubernetes.io/revision: "2"
      otelkeeper.dev/applied-hash: c07e54f0eb95f4d9e87a
      otelkeeper.dev/rollout: '{"hash":"535a9acd45ff181346d9","lastGoodHash":"d829acbc40b58840d015","lastGood":"H4sIAAAAAAAA/7RVT2/juA+9/z4Gz3b+1q1r4HcoutPBAJM2mBaLBRbFgpboRKgsGhKd2aDwd1/ISdy0SWdPe4oiPb5HPZH0KwjVjUUhKF6hJkGNgnFtsSQb4gqbZvTSluQdCYWR4bHiumFHTqAAbsgJWapJ/DZVbC0pYQ/JmTjjgqBTBAUEYU869WwttxJGa7RV+hO3Z+NqdLginZbbE0FuyONneg7rqHXg/pfsGvSScvVR4ix2Qz4YdlDAFLoE0DkWFMOud+x8iqliV5nVOKxxll1CAVk2yWbXF9P8MqOy0jmqq8upLq+uZwqvJvO8mmqVlTlVc6rm5XxylV3r7DpHPc+m5eRSQQIH7tE7yf42nmuSNbUhPcouRa1JQwHiW4rxQvaFqCE/0rQZH4ohXWNYQwE6n12jKtXFpMzy/GKiJ9MMEnjj3vkmETuO0kaF03P2sVDyPM9PzoLy2NAhn65LIDSkoocbtm1NAYo/X2H/jiwqNU7IO7SQwM7OBTYR/ulTpweXIQEjVO8YXyiW0gAabbGOlPurfNjvnhPQVGFrZcGaoLiYTbq4qdgJGkf+JM3hJKrWuKJj1iLmgn4VoyDdl8X/x/F3/EH6OYFo3zv+N58HlWVvcXS4N1hYsYUCnm6X0CVHidkmXflGnYZezKdXp6HPCZDbHGsvH3776/5m8QUS2KBt6c5zHe2vDFn9g6rdvDC/D+2xiXftT5c7bw8zZtQzdt1Rfl8fFl8W378tvj19pPcUuPWK7o5khhvcn7f9EAMFWFMbCaOaau77WZuNCeyhgMlJBjd/LH883D7+Nxmopj2Vf35DxunRJfvaX3Dr5FcNUEfA3ta+emDHhdo4CmHpuezHuqjmkdULSfzTDO/dJSCmJm7lkRQ7HaCYJtCQN6yHnVkCoVWKQnhaewprtrqHVWhs6+loc94lYE1FaqtsL9t4ehTuuzNYot3iwJtF30HI18b1o2lBIeCKDtfZTaPhNLW8grN4tkbFXr5Da0tUL0/8nVfhwX3xnofuW7bWDshv1T3L0lOIH7C9+4JeBsCN/Ynb8F7uq0dFy/fezCcJaBeGuFvbBiF/Z3wQSCCQ3xhFN0rFd7r/xbfoPfJT1Bo9LT3Hx4hsocFYWxXaQJFDtd7I9pad0N+yK6Sg1qRbO1Tofoqlwz70N7jtJ1AM6bruf/8EAAD//20wMSUUCAAA"}'
    creationTimestamp: "2026-12-30T05:01:38Z"
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.half-way
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: half-way-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: "2"
      pod-template-hash: 845498f966
    name: half-way-collector-845498f966
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: half-way-collector
      uid: 00af7d02-4bcf-49a2-be06-29869cdc3f9f
    uid: 56cd7c16-93af-4678-8cfd-36bc4aa7eefb
  spec:
    minReadySeconds: 5
    replicas: 1
    selector:
      matchLabels:
        app.kubernetes.io/component: opentelemetry-collector
        app.kubernetes.io/instance: stored-rollouts.half-way
        app.kubernetes.io/managed-by: opentelemetry-operator
        app.kubernetes.io/part-of: opentelemetry
        pod-template-hash: 845498f966
    template:
      metadata:
        annotations:
          opentelemetry-operator-config/sha256: b6a6fec11160798d6ff2f5e872603570eda177ddb1359e52218f83b483208b4d
          operator.opentelemetry.io/prometheus-annotations-added: "true"
          otelkeeper.dev/template-hash: 535a9acd45ff181346d9
          prometheus.io/path: /metrics
          prometheus.io/port: "8888"
          prometheus.io/scrape: "true"
        labels:
          app.kubernetes.io/component: opentelemetry-collector
          app.kubernetes.io/instance: stored-rollouts.half-way
          app.kubernetes.io/managed-by: opentelemetry-operator
          app.kubernetes.io/name: half-way-collector
          app.kubernetes.io/part-of: opentelemetry
          app.kubernetes.io/version: "2"
          pod-template-hash: 845498f966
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
          image: collector:2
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
          - containerPort: 5000
            name: otlp-grpc
            protocol: TCP
          readinessProbe:
            failureThreshold: 3
            periodSeconds: 2
            successThreshold: 1
            tcpSocket:
              port: 5000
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
        serviceAccount: half-way-collector
        serviceAccountName: half-way-collector
        shareProcessNamespace: false
        terminationGracePeriodSeconds: 30
        volumes:
        - configMap:
            defaultMode: 420
            items:
            - key: collector.yaml
              path: collector.yaml
            name: half-way-collector-b6a6fec1
          name: otc-internal
  status:
    fullyLabeledReplicas: 1
    observedGeneration: 1
    replicas: 1
/registry/replicasets/stored-rollouts/half-way-set-targetallocator-5cb58f84c4:
  apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "1"
      deployment.kubernetes.io/max-replicas: "2"
      deployment.kubernetes.io/revision: "1"
      otelkeeper.dev/applied-hash: 67296891e50f34249dba
    creationTimestamp: "2026-12-30T05:01:27Z"
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-targetallocator
      app.kubernetes.io/instance: stored-rollouts.half-way-set
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: half-way-set-targetallocator
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
      pod-template-hash: 5cb58f84c4
    name: half-way-set-targetallocator-5cb58f84c4
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: half-way-set-targetallocator
      uid: 2140819d-d25d-4b79-ab2c-18e432f69f84
    uid: ab90e26b-81d9-464b-84c0-603e003f230c
  spec:
    minReadySeconds: 5
    replicas: 1
    selector:
      matchLabels:
        app.kubernetes.io/component: opentelemetry-targetallocator
        app.kubernetes.io/instance: stored-rollouts.half-way-set
        app.kubernetes.io/managed-by: opentelemetry-operator
        app.kubernetes.io/name: half-way-set-targetallocator
        app.kubernetes.io/part-of: opentelemetry
        pod-template-hash: 5cb58f84c4
    template:
      metadata:
        annotations:
          opentelemetry-targetallocator-config/hash: 0b10951a80779335326d3f197d619a6566b9a645c27871ec6621e0aa4aa21225
          otelkeeper.dev/template-hash: 296198f71fe62c36ea77
        labels:
          app.kubernetes.io/component: opentelemetry-targetallocator
          app.kubernetes.io/instance: stored-rollouts.half-way-set
          app.kubernetes.io/managed-by: opentelemetry-operator
          app.kubernetes.io/name: half-way-set-targetallocator
          app.kubernetes.io/part-of: opentelemetry
          app.kubernetes.io/version: latest
          pod-template-hash: 5cb58f84c4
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
        dnsConfig: {}
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        serviceAccount: half-way-set-targetallocator
        serviceAccountName: half-way-set-targetallocator
        shareProcessNamespace: false
        terminationGracePeriodSeconds: 30
        volumes:
        - configMap:
            defaultMode: 420
            items:
            - key: targetallocator.yaml
              path: targetallocator.yaml
            name: half-way-set-targetallocator
          name: ta-internal
  status:
    availableReplicas: 1
    fullyLabeledReplicas: 1
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
/registry/replicasets/stored-rollouts/rolled-back-collector-84bc98bcd6:
  apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "1"
      deployment.kubernetes.io/max-replicas: "2"
      deployment.kubernetes.io/revision: "3"
      deployment.kubernetes.io/revision-history: "1"
      otelkeeper.dev/applied-hash: 882d5e878fde1436f984
      otelkeeper.dev/rollout: '{"hash":"860dc514ef9b46e72967","hold":"RolledBack","failure":"pod
        rolled-back-collector-85b8b98c44-x9pn5: container otc-container exited with
        code 1: Error: has invalid keys: verbositty","attempts":1,"retryAt":"2200-01-01T00:00:00Z","lastGoodHash":"802e8bdfa5962fdc1c08","lastGood":"H4sIAAAAAAAA/7RVXW/rNgx938/gs53PunUN7KHo2osCN21wWwwDhmJgJDoRKouGRGcLCv/3QU7iJk3WPd2nKNLhOdQRSb+DUFVbFILiHSoS1CgY1xYXZENcYV0P3poFeUdCYWB4qLiq2ZETKIBrckKWKhK/SRVbS0rYQ3Imzrgg6BRBAUHYk049W8uNhEFckE4XqN7OhlbocBkBmxNNrsnjf0k6rKLcAf3/5Fijl5TLzypnsWvywbCDAsbQJoDOsaAYdp1v57NMFbvSLIdhhZPsEgrIslE2ub4Y55cZLUqdo7q6HOvF1fVE4dVompdjrbJFTuWUyuliOrrKrnV2naOeZuPF6FJBAnvuwZFkdxvPFcmKmpAeZJei1qShAPENxXgh+0ZUkx9oWg/3JZGuMKyggHw0oXyhS8yuLyelVmM1yiGBD+6tbxKxwyhtVDg9Zx/LJc/z09igPNa0z6dtEwg1qejhmm1TUYDiz3fYPSWLSo0T8g4tJLC1c4Z1hH/12uneaEjACFVb0jeKBdWDBhusIuvuNp/229cENJXYWJmxJiguJqM2bip2gsaRP8m0P4mqFS7pkLWIuaBfxihId5Xx6zD+Dj9JvyYQHTzi/7C6V5l3LkeTO4+FFVso4OV2Dm1ykJit06Wv1WnoxXR8dRr6mgC59aH2/Om3vx5vZneQwBptQ/eeq/gCpSGrf1C5HRzm975D1vGu3el86+1+2Aw6xrY9yO/b0+xu9v1h9vDymd5T4MYruj+Q6W/weN72fQwUYE1lJAwqqrhraW3WJrCHAkYnGdz8Mf/xdPv8czJQdXMq//qBjAOkTXblP+PGyVc9UEXAztauemDLhdo4CmHuedHNd1H1M6s3kvin7t+7TUBMRdzIMyl2OkAxTqAmb1j3O5MEQqMUhfCy8hRWbHUHK9HYxtPB5rRNwJqS1EbZTrb29CzcNWiwRNvFnjeLvoOQr4zrptOMQsAl7a+zHUj9aWp5CWfxbI2KvXyP1sbOf+HvvAxP7s577rtv3ljbIx/KR5a5pxC/ZDv3Bb30gBv7N27Csdw3j4rmx95MRwloF/q4W9sEIX9vfBBIIJBfG0U3SsV3evz6i3QM/gq4Qk9zz/FJImeoMVZYiTZQpFGNN7K5ZSf0j2zLKagV6cb2dbqbZWm/D909brs5FEPatv3l3wAAAP//IKOjLCMIAAA="}'
    creationTimestamp: "2026-12-30T05:01:26Z"
    generation: 1
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.rolled-back
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: rolled-back-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: "1"
      pod-template-hash: 84bc98bcd6
    name: rolled-back-collector-84bc98bcd6
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: rolled-back-collector
      uid: d05e4ff4-df29-43de-967e-ee2f6f5287da
    uid: 239971b7-5759-4724-a280-dc6c994a3a5d
  spec:
    minReadySeconds: 5
    replicas: 1
    selector:
      matchLabels:
        app.kubernetes.io/component: opentelemetry-collector
        app.kubernetes.io/instance: stored-rollouts.rolled-back
        app.kubernetes.io/managed-by: opentelemetry-operator
        app.kubernetes.io/part-of: opentelemetry
        pod-template-hash: 84bc98bcd6
    template:
      metadata:
        annotations:
          opentelemetry-operator-config/sha256: 55052941865ebfd8ac761db792ca7038f1dc5b8ef3ef3b30759d598ad351b06c
          operator.opentelemetry.io/prometheus-annotations-added: "true"
          otelkeeper.dev/template-hash: 802e8bdfa5962fdc1c08
          prometheus.io/path: /metrics
          prometheus.io/port: "8888"
          prometheus.io/scrape: "true"
        labels:
          app.kubernetes.io/component: opentelemetry-collector
          app.kubernetes.io/instance: stored-rollouts.rolled-back
          app.kubernetes.io/managed-by: opentelemetry-operator
          app.kubernetes.io/name: rolled-back-collector
          app.kubernetes.io/part-of: opentelemetry
          app.kubernetes.io/version: "1"
          pod-template-hash: 84bc98bcd6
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
          image: collector:1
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
        serviceAccount: rolled-back-collector
        serviceAccountName: rolled-back-collector
        shareProcessNamespace: false
        terminationGracePeriodSeconds: 30
        volumes:
        - configMap:
            defaultMode: 420
            items:
            - key: collector.yaml
              path: collector.yaml
            name: rolled-back-collector-55052941
          name: otc-internal
  status:
    availableReplicas: 1
    fullyLabeledReplicas: 1
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
/registry/replicasets/stored-rollouts/rolled-back-collector-85b8b98c44:
  apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "1"
      deployment.kubernetes.io/max-replicas: "2"
      deployment.kubernetes.io/revision: "2"
      otelkeeper.dev/applied-hash: b679da88eaea908f6a74
      otelkeeper.dev/rollout: '{"hash":"860dc514ef9b46e72967","lastGoodHash":"802e8bdfa5962fdc1c08","lastGood":"H4sIAAAAAAAA/7RVXW/rNgx938/gs53PunUN7KHo2osCN21wWwwDhmJgJDoRKouGRGcLCv/3QU7iJk3WPd2nKNLhOdQRSb+DUFVbFILiHSoS1CgY1xYXZENcYV0P3poFeUdCYWB4qLiq2ZETKIBrckKWKhK/SRVbS0rYQ3Imzrgg6BRBAUHYk049W8uNhEFckE4XqN7OhlbocBkBmxNNrsnjf0k6rKLcAf3/5Fijl5TLzypnsWvywbCDAsbQJoDOsaAYdp1v57NMFbvSLIdhhZPsEgrIslE2ub4Y55cZLUqdo7q6HOvF1fVE4dVompdjrbJFTuWUyuliOrrKrnV2naOeZuPF6FJBAnvuwZFkdxvPFcmKmpAeZJei1qShAPENxXgh+0ZUkx9oWg/3JZGuMKyggHw0oXyhS8yuLyelVmM1yiGBD+6tbxKxwyhtVDg9Zx/LJc/z09igPNa0z6dtEwg1qejhmm1TUYDiz3fYPSWLSo0T8g4tJLC1c4Z1hH/12uneaEjACFVb0jeKBdWDBhusIuvuNp/229cENJXYWJmxJiguJqM2bip2gsaRP8m0P4mqFS7pkLWIuaBfxihId5Xx6zD+Dj9JvyYQHTzi/7C6V5l3LkeTO4+FFVso4OV2Dm1ykJit06Wv1WnoxXR8dRr6mgC59aH2/Om3vx5vZneQwBptQ/eeq/gCpSGrf1C5HRzm975D1vGu3el86+1+2Aw6xrY9yO/b0+xu9v1h9vDymd5T4MYruj+Q6W/weN72fQwUYE1lJAwqqrhraW3WJrCHAkYnGdz8Mf/xdPv8czJQdXMq//qBjAOkTXblP+PGyVc9UEXAztauemDLhdo4CmHuedHNd1H1M6s3kvin7t+7TUBMRdzIMyl2OkAxTqAmb1j3O5MEQqMUhfCy8hRWbHUHK9HYxtPB5rRNwJqS1EbZTrb29CzcNWiwRNvFnjeLvoOQr4zrptOMQsAl7a+zHUj9aWp5CWfxbI2KvXyP1sbOf+HvvAxP7s577rtv3ljbIx/KR5a5pxC/ZDv3Bb30gBv7N27Csdw3j4rmx95MRwloF/q4W9sEIX9vfBBIIJBfG0U3SsV3evz6i3QM/gq4Qk9zz/FJImeoMVZYiTZQpFGNN7K5ZSf0j2zLKagV6cb2dbqbZWm/D909brs5FEPatv3l3wAAAP//IKOjLCMIAAA="}'
    creationTimestamp: "2026-12-30T05:01:39Z"
    generation: 2
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.rolled-back
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: rolled-back-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: "2"
      pod-template-hash: 85b8b98c44
    name: rolled-back-collector-85b8b98c44
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: rolled-back-collector
      uid: d05e4ff4-df29-43de-967e-ee2f6f5287da
    uid: 8fdd28c8-26ca-492f-b758-8526668bd26a
  spec:
    minReadySeconds: 5
    replicas: 0
    selector:
      matchLabels:
        app.kubernetes.io/component: opentelemetry-collector
        app.kubernetes.io/instance: stored-rollouts.rolled-back
        app.kubernetes.io/managed-by: opentelemetry-operator
        app.kubernetes.io/part-of: opentelemetry
        pod-template-hash: 85b8b98c44
    template:
      metadata:
        annotations:
          opentelemetry-operator-config/sha256: b6a6fec11160798d6ff2f5e872603570eda177ddb1359e52218f83b483208b4d
          operator.opentelemetry.io/prometheus-annotations-added: "true"
          otelkeeper.dev/template-hash: 860dc514ef9b46e72967
          prometheus.io/path: /metrics
          prometheus.io/port: "8888"
          prometheus.io/scrape: "true"
        labels:
          app.kubernetes.io/component: opentelemetry-collector
          app.kubernetes.io/instance: stored-rollouts.rolled-back
          app.kubernetes.io/managed-by: opentelemetry-operator
          app.kubernetes.io/name: rolled-back-collector
          app.kubernetes.io/part-of: opentelemetry
          app.kubernetes.io/version: "2"
          pod-template-hash: 85b8b98c44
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
          image: collector:2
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
          - containerPort: 5000
            name: otlp-grpc
            protocol: TCP
          readinessProbe:
            failureThreshold: 3
            periodSeconds: 2
            successThreshold: 1
            tcpSocket:
              port: 5000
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
        serviceAccount: rolled-back-collector
        serviceAccountName: rolled-back-collector
        shareProcessNamespace: false
        terminationGracePeriodSeconds: 30
        volumes:
        - configMap:
            defaultMode: 420
            items:
            - key: collector.yaml
              path: collector.yaml
            name: rolled-back-collector-b6a6fec1
          name: otc-internal
  status:
    observedGeneration: 2
    replicas: 0
/registry/replicasets/stored-rollouts/scaled-collector-7589dc4556:
  apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "2"
      deployment.kubernetes.io/max-replicas: "3"
      deployment.kubernetes.io/revision: "1"
      otelkeeper.dev/applied-hash: f8d1602a8e41598a3b18
      otelkeeper.dev/rollout: '{"yieldedReplicas":1}'
    creationTimestamp: "2026-12-30T05:01:27Z"
    generation: 2
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.scaled
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: scaled-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: latest
      pod-template-hash: 7589dc4556
    name: scaled-collector-7589dc4556
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: scaled-collector
      uid: a79ded6b-27a8-4e06-ac31-49e249835599
    uid: 84a66bcc-6a53-40f1-a3d4-9d57d8e89d90
  spec:
    minReadySeconds: 5
    replicas: 2
    selector:
      matchLabels:
        app.kubernetes.io/component: opentelemetry-collector
        app.kubernetes.io/instance: stored-rollouts.scaled
        app.kubernetes.io/managed-by: opentelemetry-operator
        app.kubernetes.io/part-of: opentelemetry
        pod-template-hash: 7589dc4556
    template:
      metadata:
        annotations:
          opentelemetry-operator-config/sha256: 55052941865ebfd8ac761db792ca7038f1dc5b8ef3ef3b30759d598ad351b06c
          operator.opentelemetry.io/prometheus-annotations-added: "true"
          otelkeeper.dev/template-hash: 2fdbcf8e6404dd9d1d0e
          prometheus.io/path: /metrics
          prometheus.io/port: "8888"
          prometheus.io/scrape: "true"
        labels:
          app.kubernetes.io/component: opentelemetry-collector
          app.kubernetes.io/instance: stored-rollouts.scaled
          app.kubernetes.io/managed-by: opentelemetry-operator
          app.kubernetes.io/name: scaled-collector
          app.kubernetes.io/part-of: opentelemetry
          app.kubernetes.io/version: latest
          pod-template-hash: 7589dc4556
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
        serviceAccount: scaled-collector
        serviceAccountName: scaled-collector
        shareProcessNamespace: false
        terminationGracePeriodSeconds: 30
        volumes:
        - configMap:
            defaultMode: 420
            items:
            - key: collector.yaml
              path: collector.yaml
            name: scaled-collector-55052941
          name: otc-internal
  status:
    availableReplicas: 2
    fullyLabeledReplicas: 2
    observedGeneration: 2
    readyReplicas: 2
    replicas: 2
/registry/serviceaccounts/stored-rollouts/adopted-collector:
  apiVersion: v1
  kind: ServiceAccount
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: fe6eeab32d249a84ca35
    creationTimestamp: "2026-12-30T05:01:19Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.adopted
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: adopted-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: 0.150.0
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
            k:{"uid":"a30ba2f4-2385-4135-a09c-4cd22091eb8f"}: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:19Z"
    name: adopted-collector
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: adopted
      uid: a30ba2f4-2385-4135-a09c-4cd22091eb8f
    uid: 6aa71ae0-d0e6-4b23-b65c-9a7184773f1f
/registry/serviceaccounts/stored-rollouts/half-way-collector:
  apiVersion: v1
  kind: ServiceAccount
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 981503125c9e69f11ada
    creationTimestamp: "2026-12-30T05:01:23Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.half-way
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: half-way-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: "2"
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
            k:{"uid":"a34c5d3c-a630-4b37-882e-b94a3a1418a3"}: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:38Z"
    name: half-way-collector
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: half-way
      uid: a34c5d3c-a630-4b37-882e-b94a3a1418a3
    uid: 2f90751e-0cae-4bfd-99fb-e72af28d573e
/registry/serviceaccounts/stored-rollouts/half-way-set-collector:
  apiVersion: v1
  kind: ServiceAccount
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 2a0c461e6ecab14c396c
    creationTimestamp: "2026-12-30T05:01:24Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.half-way-set
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: half-way-set-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: "2"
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
            k:{"uid":"afcc8a4a-8ad5-45c2-a242-c0d4183aaf74"}: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:38Z"
    name: half-way-set-collector
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: half-way-set
      uid: afcc8a4a-8ad5-45c2-a242-c0d4183aaf74
    uid: 4f0fb420-4e28-4b8e-ab8f-d6b87a56b649
/registry/serviceaccounts/stored-rollouts/half-way-set-targetallocator:
  apiVersion: v1
  kind: ServiceAccount
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 1bd153679d6ca4b8e979
    creationTimestamp: "2026-12-30T05:01:26Z"
    labels:
      app.kubernetes.io/component: opentelemetry-targetallocator
      app.kubernetes.io/instance: stored-rollouts.half-way-set
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: half-way-set-targetallocator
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
            k:{"uid":"ea2aa57e-19b5-4799-8342-17726e9a53fd"}: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:26Z"
    name: half-way-set-targetallocator
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: opentelemetry.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: TargetAllocator
      name: half-way-set
      uid: ea2aa57e-19b5-4799-8342-17726e9a53fd
    uid: 6b79db58-4301-4473-88e8-d1d64c92720c
/registry/serviceaccounts/stored-rollouts/rolled-back-collector:
  apiVersion: v1
  kind: ServiceAccount
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: c49442c72e1b5d0e63ed
    creationTimestamp: "2026-12-30T05:01:24Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.rolled-back
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: rolled-back-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: "2"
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
            k:{"uid":"01f74024-f851-48fb-8422-4726e3131934"}: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:39Z"
    name: rolled-back-collector
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: rolled-back
      uid: 01f74024-f851-48fb-8422-4726e3131934
    uid: fda37b68-336d-4a46-a4ef-14775c9d140e
/registry/serviceaccounts/stored-rollouts/scaled-collector:
  apiVersion: v1
  kind: ServiceAccount
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 489023e271f1a40accf0
    creationTimestamp: "2026-12-30T05:01:26Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.scaled
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: scaled-collector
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
            k:{"uid":"a153d6a8-f9f0-45a0-913a-9d27f656bd34"}: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:26Z"
    name: scaled-collector
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: scaled
      uid: a153d6a8-f9f0-45a0-913a-9d27f656bd34
    uid: a24b85c3-a3e8-42b3-9ebc-d99f3956b259
/registry/services/specs/stored-rollouts/adopted-collector-monitoring:
  apiVersion: v1
  kind: Service
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 81befb485034be850aa9
    creationTimestamp: "2026-12-30T05:01:19Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.adopted
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: adopted-collector-monitoring
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: 0.150.0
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
            k:{"uid":"a30ba2f4-2385-4135-a09c-4cd22091eb8f"}: {}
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
      time: "2026-12-30T05:01:19Z"
    name: adopted-collector-monitoring
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: adopted
      uid: a30ba2f4-2385-4135-a09c-4cd22091eb8f
    uid: 79918922-0e9f-4d36-bfbb-7e74ef46c7db
  spec:
    clusterIP: 10.96.209.190
    clusterIPs:
    - 10.96.209.190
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
      app.kubernetes.io/instance: stored-rollouts.adopted
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/part-of: opentelemetry
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
/registry/services/specs/stored-rollouts/half-way-collector:
  apiVersion: v1
  kind: Service
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: c398b1e03e9c0676b2ea
    creationTimestamp: "2026-12-30T05:01:23Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.half-way
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: half-way-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: "2"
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
            k:{"uid":"a34c5d3c-a630-4b37-882e-b94a3a1418a3"}: {}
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
            k:{"port":5000,"protocol":"TCP"}:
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
      time: "2026-12-30T05:01:38Z"
    name: half-way-collector
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: half-way
      uid: a34c5d3c-a630-4b37-882e-b94a3a1418a3
    uid: 7fe77e2d-59b3-4fc3-ac43-4c38c5e1afac
  spec:
    clusterIP: 10.96.83.229
    clusterIPs:
    - 10.96.83.229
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
    - appProtocol: grpc
      name: next-5000-tcp
      port: 5000
      protocol: TCP
      targetPort: 5000
    selector:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.half-way
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/part-of: opentelemetry
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
/registry/services/specs/stored-rollouts/half-way-collector-headless:
  apiVersion: v1
  kind: Service
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 8ce8fdf126d7ed594b43
      service.beta.openshift.io/serving-cert-secret-name: half-way-collector-headless-tls
    creationTimestamp: "2026-12-30T05:01:24Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.half-way
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: half-way-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: "2"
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
            k:{"uid":"a34c5d3c-a630-4b37-882e-b94a3a1418a3"}: {}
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
            k:{"port":5000,"protocol":"TCP"}:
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
      time: "2026-12-30T05:01:38Z"
    name: half-way-collector-headless
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: half-way
      uid: a34c5d3c-a630-4b37-882e-b94a3a1418a3
    uid: 65587df4-5409-4c9d-b58a-570c9068cc53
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
    - appProtocol: grpc
      name: next-5000-tcp
      port: 5000
      protocol: TCP
      targetPort: 5000
    selector:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.half-way
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/part-of: opentelemetry
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
/registry/services/specs/stored-rollouts/half-way-collector-monitoring:
  apiVersion: v1
  kind: Service
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 5354c17e624881c4d9b7
    creationTimestamp: "2026-12-30T05:01:24Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.half-way
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: half-way-collector-monitoring
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: "2"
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
            k:{"uid":"a34c5d3c-a630-4b37-882e-b94a3a1418a3"}: {}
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
      time: "2026-12-30T05:01:38Z"
    name: half-way-collector-monitoring
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: half-way
      uid: a34c5d3c-a630-4b37-882e-b94a3a1418a3
    uid: ba02ad6d-2134-4bd6-912e-2e49f68059d9
  spec:
    clusterIP: 10.96.144.184
    clusterIPs:
    - 10.96.144.184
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
      app.kubernetes.io/instance: stored-rollouts.half-way
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/part-of: opentelemetry
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
/registry/services/specs/stored-rollouts/half-way-set-collector-headless:
  apiVersion: v1
  kind: Service
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 4f216eb7883fc48bc60a
      service.beta.openshift.io/serving-cert-secret-name: half-way-set-collector-headless-tls
    creationTimestamp: "2026-12-30T05:01:24Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.half-way-set
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: half-way-set-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: "2"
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
            k:{"uid":"afcc8a4a-8ad5-45c2-a242-c0d4183aaf74"}: {}
        f:spec:
          f:clusterIP: {}
          f:internalTrafficPolicy: {}
          f:ipFamilyPolicy: {}
          f:selector: {}
          f:type: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:38Z"
    name: half-way-set-collector-headless
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: half-way-set
      uid: afcc8a4a-8ad5-45c2-a242-c0d4183aaf74
    uid: 52fdcc50-eb25-464d-95ff-ec48f2ed7c94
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
      app.kubernetes.io/instance: stored-rollouts.half-way-set
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/part-of: opentelemetry
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
/registry/services/specs/stored-rollouts/half-way-set-collector-monitoring:
  apiVersion: v1
  kind: Service
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 0263355a236ae681a554
    creationTimestamp: "2026-12-30T05:01:25Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.half-way-set
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: half-way-set-collector-monitoring
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: "2"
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
            k:{"uid":"afcc8a4a-8ad5-45c2-a242-c0d4183aaf74"}: {}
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
      time: "2026-12-30T05:01:38Z"
    name: half-way-set-collector-monitoring
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: half-way-set
      uid: afcc8a4a-8ad5-45c2-a242-c0d4183aaf74
    uid: 7b2798e2-3e58-4896-94b7-431a4b16a185
  spec:
    clusterIP: 10.96.215.92
    clusterIPs:
    - 10.96.215.92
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
      app.kubernetes.io/instance: stored-rollouts.half-way-set
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/part-of: opentelemetry
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
/registry/services/specs/stored-rollouts/half-way-set-targetallocator:
  apiVersion: v1
  kind: Service
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 640a74cf12e63d889985
    creationTimestamp: "2026-12-30T05:01:27Z"
    labels:
      app.kubernetes.io/component: opentelemetry-targetallocator
      app.kubernetes.io/instance: stored-rollouts.half-way-set
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: half-way-set-targetallocator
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
            k:{"uid":"ea2aa57e-19b5-4799-8342-17726e9a53fd"}: {}
        f:spec:
          f:ipFamilyPolicy: {}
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
      time: "2026-12-30T05:01:27Z"
    name: half-way-set-targetallocator
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: opentelemetry.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: TargetAllocator
      name: half-way-set
      uid: ea2aa57e-19b5-4799-8342-17726e9a53fd
    uid: 1f3913df-1c18-47da-ad06-f2a81ffd5207
  spec:
    clusterIP: 10.96.227.57
    clusterIPs:
    - 10.96.227.57
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - name: targetallocation
      port: 80
      protocol: TCP
      targetPort: http
    selector:
      app.kubernetes.io/component: opentelemetry-targetallocator
      app.kubernetes.io/instance: stored-rollouts.half-way-set
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: half-way-set-targetallocator
      app.kubernetes.io/part-of: opentelemetry
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
/registry/services/specs/stored-rollouts/rolled-back-collector:
  apiVersion: v1
  kind: Service
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: f06fac76539ccb5fae8e
    creationTimestamp: "2026-12-30T05:01:25Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.rolled-back
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: rolled-back-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: "2"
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
            k:{"uid":"01f74024-f851-48fb-8422-4726e3131934"}: {}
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
            k:{"port":5000,"protocol":"TCP"}:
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
      time: "2026-12-30T05:01:39Z"
    name: rolled-back-collector
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: rolled-back
      uid: 01f74024-f851-48fb-8422-4726e3131934
    uid: 9c94be41-42c4-4be7-9679-a735635ab167
  spec:
    clusterIP: 10.96.255.44
    clusterIPs:
    - 10.96.255.44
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
    - appProtocol: grpc
      name: next-5000-tcp
      port: 5000
      protocol: TCP
      targetPort: 5000
    selector:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.rolled-back
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/part-of: opentelemetry
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
/registry/services/specs/stored-rollouts/rolled-back-collector-headless:
  apiVersion: v1
  kind: Service
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 1d0deb038cfa774284cb
      service.beta.openshift.io/serving-cert-secret-name: rolled-back-collector-headless-tls
    creationTimestamp: "2026-12-30T05:01:25Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.rolled-back
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: rolled-back-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: "2"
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
            k:{"uid":"01f74024-f851-48fb-8422-4726e3131934"}: {}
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
            k:{"port":5000,"protocol":"TCP"}:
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
      time: "2026-12-30T05:01:39Z"
    name: rolled-back-collector-headless
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: rolled-back
      uid: 01f74024-f851-48fb-8422-4726e3131934
    uid: fb9a8565-8075-43d0-abb9-ce4eeb8ac815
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
    - appProtocol: grpc
      name: next-5000-tcp
      port: 5000
      protocol: TCP
      targetPort: 5000
    selector:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.rolled-back
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/part-of: opentelemetry
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
/registry/services/specs/stored-rollouts/rolled-back-collector-monitoring:
  apiVersion: v1
  kind: Service
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: f5b534ed9ab9f6d97220
    creationTimestamp: "2026-12-30T05:01:25Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.rolled-back
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: rolled-back-collector-monitoring
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: "2"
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
            k:{"uid":"01f74024-f851-48fb-8422-4726e3131934"}: {}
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
      time: "2026-12-30T05:01:39Z"
    name: rolled-back-collector-monitoring
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: rolled-back
      uid: 01f74024-f851-48fb-8422-4726e3131934
    uid: 5ead0750-de4a-4f3b-a4e6-2f4e91daa5ca
  spec:
    clusterIP: 10.96.65.151
    clusterIPs:
    - 10.96.65.151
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
      app.kubernetes.io/instance: stored-rollouts.rolled-back
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/part-of: opentelemetry
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
/registry/services/specs/stored-rollouts/scaled-collector:
  apiVersion: v1
  kind: Service
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 3bf3a7da14521845fce7
    creationTimestamp: "2026-12-30T05:01:26Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.scaled
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: scaled-collector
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
            k:{"uid":"a153d6a8-f9f0-45a0-913a-9d27f656bd34"}: {}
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
      time: "2026-12-30T05:01:26Z"
    name: scaled-collector
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: scaled
      uid: a153d6a8-f9f0-45a0-913a-9d27f656bd34
    uid: c3818eff-82a5-4a29-a15b-37d9bccbf934
  spec:
    clusterIP: 10.96.26.246
    clusterIPs:
    - 10.96.26.246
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
      app.kubernetes.io/instance: stored-rollouts.scaled
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/part-of: opentelemetry
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
/registry/services/specs/stored-rollouts/scaled-collector-headless:
  apiVersion: v1
  kind: Service
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 7aadf25e4d31e152c90b
      service.beta.openshift.io/serving-cert-secret-name: scaled-collector-headless-tls
    creationTimestamp: "2026-12-30T05:01:26Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.scaled
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: scaled-collector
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
            k:{"uid":"a153d6a8-f9f0-45a0-913a-9d27f656bd34"}: {}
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
      time: "2026-12-30T05:01:26Z"
    name: scaled-collector-headless
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: scaled
      uid: a153d6a8-f9f0-45a0-913a-9d27f656bd34
    uid: ac174946-f75e-4e50-9316-603856dcd6d6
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
      app.kubernetes.io/instance: stored-rollouts.scaled
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/part-of: opentelemetry
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
/registry/services/specs/stored-rollouts/scaled-collector-monitoring:
  apiVersion: v1
  kind: Service
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: 1bf48f0bdad9d0ca22c2
    creationTimestamp: "2026-12-30T05:01:27Z"
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.scaled
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: scaled-collector-monitoring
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
            k:{"uid":"a153d6a8-f9f0-45a0-913a-9d27f656bd34"}: {}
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
      time: "2026-12-30T05:01:27Z"
    name: scaled-collector-monitoring
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: scaled
      uid: a153d6a8-f9f0-45a0-913a-9d27f656bd34
    uid: 86581d95-3870-4f0d-b128-3bda69d6dbfc
  spec:
    clusterIP: 10.96.167.70
    clusterIPs:
    - 10.96.167.70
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
      app.kubernetes.io/instance: stored-rollouts.scaled
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/part-of: opentelemetry
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
/registry/statefulsets/stored-rollouts/half-way-set-collector:
  apiVersion: apps/v1
  kind: StatefulSet
  metadata:
    annotations:
      otelkeeper.dev/applied-hash: bf4c5c7ff100dae5b1e6
      otelkeeper.dev/rollout: '{"hash":"723c0cabb3163cb6dde9","lastGoodHash":"b1920fcb4eb24e2f64ad","lastGood":"H4sIAAAAAAAA/7RWTW/bOBC9768wBnuU/JXUcQTsIcg2RYE6Mdpid4FtUIzIkU2EIlVy5NYI9N8XpD5iJ256WucQiZx58+ZxOKNHYCorjUyQPUJJjBIZw7PGnLQPT1hV44c6J2eIyY+VnQhbVtaQYcjAVmSYNJXEbp8KqzUJtg6SE37KeEYjCDLwbB3J1Fmtbc1+vEVdpN9xn3rik74lGtyQTPP9i6C2Ioc/i2mwDPEO8X/BskLHqS2ehzlpuyPnlTWQwQyaBNAYy8jKmqjcaZqpsKZQm4nf4vzNAjIQ02I5m9Gb4nImaTG9kCRnl3Iu6bxYLPLF2UJcLJezfCEucznPMZ/j2fysOMPF9GJxcTHPIYEee3wUMmbjbEm8pdqnB+xSlJIkZMCupuDPpB+IKnJjSbtJXxTpFv0WMshnl/NpIfJzyufnNC8W5yghgSfsVjcOtpMQWgn/ct+6UDDL5XL5Ys8LhxX1fJomAV+RCBrurK5L8pD9+wjdWVoWqTJMzqCGBFo5V1gF81ePO+2VhgQUU9miPlAoqcFovMcywHbpPFtv7hOQVGCteWUlQXY+nzZhUVjDqAy5F1SHnRC1xA0domazUFduE7wg7Urjj0n4P3kW+j6BIOER/pPWQ5R1lDmoHEVmK6yGDD5fryN5MrtDgPXdn19vr1ZvIYEd6ppunC2DjoUiLT9S0TYA9ddQ57tAOO6uW4H6pjGOiE3TJAP4u7vV29WH96v3n5/DO/K2doJuDsIMGdye1q73gQy0KhX7cUmljRdTqp3y1kEG0xcMrv5Zf7y7/vT/MBBV/TL8/ZNlaANN0hXxytaGX6vkMhh0ssYSgINUvtUUr+qRUbsYImpVkNgLHRt55egT23ghvCZqH0hYIz1kb4JCwORKZWI3WJH3uKEes20Aw26q7QZO2lutRLg6N6h1juLhs/1gN/7OvHXODsW+rrUeLN8Xt5bXjnyYHZ1OjI4Hgyv9Hff+ONw7h4LW5JSVn/oczqYJSOMHv2tdeyZ3o5wP48OT2ylBV0IEsW5/MQKOrV+13KKjtbOCvA+ovsJQDQVqTwFH1E7x/toaph/cHr0XW5K1Hmqqax7psA4xk+t48YNLOJyhpcUx8qtmFiv3qFVk4EiQCtMp+2JGo6dmG19HozZANnps2ndGtyH+ilpbEeZIZxYMO+CvSmaj3x/7ftH0BmRkZZXhbLRlrrLJ5Ihti/sEu5z2frHsd6iz0Wzmvxj6EXpbz1dSXnfsusOJy8Ng6+h13W8g6whlD9H+0lFVa32wECl3sZ4tn5Dp8Le1nrPRdBz/Xm4HyGwU2m4UXFWklSH/E6bH6fZcY9pPyRye4JDOQPGLaeckcXu7o0yvlnq6JZSafBwXGlU3/w6/+o56zcEURhFKPky8OKg+Esq/nWK6C19zz/odOPpWk+f4HL7z2pE3W6lIuO+FYXjCjdLk956pjNEYuY5u1RZ9HE9kpDIbaJr7pvntvwAAAP//BDttTK4KAAA="}'
    creationTimestamp: "2026-12-30T05:01:26Z"
    generation: 2
    labels:
      app.kubernetes.io/component: opentelemetry-collector
      app.kubernetes.io/instance: stored-rollouts.half-way-set
      app.kubernetes.io/managed-by: opentelemetry-operator
      app.kubernetes.io/name: half-way-set-collector
      app.kubernetes.io/part-of: opentelemetry
      app.kubernetes.io/version: "2"
    managedFields:
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:otelkeeper.dev/applied-hash: {}
            f:otelkeeper.dev/rollout: {}
          f:labels:
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
            f:app.kubernetes.io/part-of: {}
            f:app.kubernetes.io/version: {}
          f:ownerReferences:
            k:{"uid":"afcc8a4a-8ad5-45c2-a242-c0d4183aaf74"}: {}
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
                    k:{"mountPath":"/queue"}:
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
          f:updateStrategy:
            f:rollingUpdate:
              f:partition: {}
            f:type: {}
          f:volumeClaimTemplates: {}
      manager: otelkeeper
      operation: Apply
      time: "2026-12-30T05:01:38Z"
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
      time: "2026-12-30T05:01:39Z"
    name: half-way-set-collector
    namespace: stored-rollouts
    ownerReferences:
    - apiVersion: opentelemetry.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: OpenTelemetryCollector
      name: half-way-set
      uid: afcc8a4a-8ad5-45c2-a242-c0d4183aaf74
    uid: 1fe88dab-44f1-4294-8d89-25e7fad46e5a
  spec:
    minReadySeconds: 5
    persistentVolumeClaimRetentionPolicy:
      whenDeleted: Retain
      whenScaled: Retain
    podManagementPolicy: Parallel
    replicas: 2
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app.kubernetes.io/component: opentelemetry-collector
        app.kubernetes.io/instance: stored-rollouts.half-way-set
        app.kubernetes.io/managed-by: opentelemetry-operator
        app.kubernetes.io/part-of: opentelemetry
    serviceName: half-way-set-collector-headless
    template:
      metadata:
        annotations:
          opentelemetry-operator-config/sha256: c0f811e5f91de607ded19d2de4f66b636c7881b6c9bd2bab2a323f3a6076772b
          operator.opentelemetry.io/prometheus-annotations-added: "true"
          otelkeeper.dev/template-hash: 723c0cabb3163cb6dde9
          prometheus.io/path: /metrics
          prometheus.io/port: "8888"
          prometheus.io/scrape: "true"
        labels:
          app.kubernetes.io/component: opentelemetry-collector
          app.kubernetes.io/instance: stored-rollouts.half-way-set
          app.kubernetes.io/managed-by: opentelemetry-operator
          app.kubernetes.io/name: half-way-set-collector
          app.kubernetes.io/part-of: opentelemetry
          app.kubernetes.io/version: "2"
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
          image: collector:2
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
          - mountPath: /queue
            name: queue
        dnsConfig: {}
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        serviceAccount: half-way-set-collector
        serviceAccountName: half-way-set-collector
        shareProcessNamespace: false
        terminationGracePeriodSeconds: 30
        volumes:
        - configMap:
            defaultMode: 420
            items:
            - key: collector.yaml
              path: collector.yaml
            name: half-way-set-collector-c0f811e5
          name: otc-internal
    updateStrategy:
      rollingUpdate:
        partition: 1
      type: RollingUpdate
    volumeClaimTemplates:
    - apiVersion: v1
      kind: PersistentVolumeClaim
      metadata:
        name: queue
      spec:
        accessModes:
        - ReadWriteOnce
        resources:
          requests:
            storage: 1Mi
        volumeMode: Filesystem
      status:
        phase: Pending
  status:
    availableReplicas: 1
    collisionCount: 0
    currentReplicas: 1
    currentRevision: half-way-set-collector-b9dd44f7c
    observedGeneration: 2
    readyReplicas: 1
    replicas: 2
    updateRevision: half-way-set-collector-6f9d445cdd
    updatedReplicas: 1
