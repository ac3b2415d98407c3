# Written by TestRecord from what a release stored. Do not edit.
/registry/deployments/stored-baseline/ruled-out:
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
    name: ruled-out
    namespace: stored-baseline
    uid: 491d69df-a735-41af-ad1f-dcf453b2eda9
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: ruled-out
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 25%
      type: RollingUpdate
    template:
      metadata:
        annotations:
          instrumentation.opentelemetry.io/inject-java: privileged
        labels:
          app: ruled-out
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
      message: ReplicaSet "ruled-out-799bc7b654" has successfully progressed.
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
/registry/namespaces/stored-baseline:
  apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-12-30T05:01:11Z"
    labels:
      kubernetes.io/metadata.name: stored-baseline
      pod-security.kubernetes.io/enforce: baseline
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:labels:
            f:pod-security.kubernetes.io/enforce: {}
      manager: test
      operation: Apply
      time: "2026-12-30T05:01:11Z"
    name: stored-baseline
    uid: 9edfa3b0-bbb9-4c97-9fe1-523e07904a28
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
/registry/opentelemetry.io/instrumentations/stored-baseline/privileged:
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
          f:initContainerSecurityContext:
            f:privileged: {}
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
            f:workloads: {}
      manager: otelkeeper-restart
      operation: Update
      subresource: status
      time: "2026-12-30T05:01:35Z"
    name: privileged
    namespace: stored-baseline
    uid: 2adc1c6e-bc99-4da8-8a15-6e450e587ae3
  spec:
    initContainerSecurityContext:
      privileged: true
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
      current: 0
      missed: 0
      skipped: 2
      stale: 0
      summary: 2 skipped
      unwanted: 0
      workloads:
      - kind: Pod
        message: 'A new pod would be skipped. PodSecurity: java: the pod would no
          longer meet the baseline Pod Security level (the namespace''s label pod-security.kubernetes.io/enforce
          can allow more): privileged (container "opentelemetry-auto-instrumentation-java"
          must not set securityContext.privileged=true)'
        name: pod-security
        namespace: stored-baseline
        pods: 1
        reason: PodSecurity
        restart: WouldNotHelp
        state: Skipped
      - kind: Deployment
        message: 'A new pod would be skipped. PodSecurity: java: the pod would no
          longer meet the baseline Pod Security level (the namespace''s label pod-security.kubernetes.io/enforce
          can allow more): privileged (container "opentelemetry-auto-instrumentation-java"
          must not set securityContext.privileged=true)'
        name: ruled-out
        namespace: stored-baseline
        pods: 1
        reason: PodSecurity
        restart: WouldNotHelp
        state: Skipped
    warnings:
    - 'spec.sampler.type: is not set, so each SDK uses its own default: set it to
      choose which traces are kept'
/registry/pods/stored-baseline/pod-security:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      instrumentation.opentelemetry.io/inject-java: privileged
      otelkeeper.dev/injection-hash: 24e598f34551c2ab
      otelkeeper.dev/injection-reason: 'PodSecurity: java: the pod would no longer
        meet the baseline Pod Security level (the namespace''s label pod-security.kubernetes.io/enforce
        can allow more): privileged (container "opentelemetry-auto-instrumentation-java"
        must not set securityContext.privileged=true)'
    creationTimestamp: "2026-12-30T05:01:33Z"
    generation: 1
    labels:
      otelkeeper.dev/injection: skipped
    name: pod-security
    namespace: stored-baseline
    uid: 80eaa955-6752-40b1-8e37-1ac9cbc517b8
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
/registry/pods/stored-baseline/ruled-out-799bc7b654-25wnz:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      instrumentation.opentelemetry.io/inject-java: privileged
      otelkeeper.dev/injection-hash: 24e598f34551c2ab
      otelkeeper.dev/injection-reason: 'PodSecurity: java: the pod would no longer
        meet the baseline Pod Security level (the namespace''s label pod-security.kubernetes.io/enforce
        can allow more): privileged (container "opentelemetry-auto-instrumentation-java"
        must not set securityContext.privileged=true)'
    creationTimestamp: "2026-12-30T05:01:31Z"
    generateName: ruled-out-799bc7b654-
    generation: 1
    labels:
      app: ruled-out
      otelkeeper.dev/injection: skipped
      pod-template-hash: 799bc7b654
    name: ruled-out-799bc7b654-25wnz
    namespace: stored-baseline
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: ruled-out-799bc7b654
      uid: 0bb7a582-390b-49fc-8cf0-34a67e3a013a
    uid: 1527f4ab-22f5-488c-8c86-5717089f83d9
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
/registry/replicasets/stored-baseline/ruled-out-799bc7b654:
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
      app: ruled-out
      pod-template-hash: 799bc7b654
    name: ruled-out-799bc7b654
    namespace: stored-baseline
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: ruled-out
      uid: 491d69df-a735-41af-ad1f-dcf453b2eda9
    uid: 0bb7a582-390b-49fc-8cf0-34a67e3a013a
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: ruled-out
        pod-template-hash: 799bc7b654
    template:
      metadata:
        annotations:
          instrumentation.opentelemetry.io/inject-java: privileged
        labels:
          app: ruled-out
          pod-template-hash: 799bc7b654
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
