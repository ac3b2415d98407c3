# Written by TestRecord from what a release stored. Do not edit.
/registry/deployments/stored-restarts/breaking:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "2"
      otelkeeper.dev/last-restart: '{"phase":"Restarting","at":"2026-12-30T05:01:53Z","cause":"Stale","change":"94a9138516e4844d","inputs":["example.com/breaking:2"],"healthy":true,"template":"087a9124e50c3689","streak":1}'
      otelkeeper.dev/restart: auto
    creationTimestamp: "2026-12-30T05:01:31Z"
    generation: 2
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
                  f:env:
                    k:{"name":"MEMORY"}:
                      .: {}
                      f:name: {}
                      f:valueFrom:
                        f:resourceFieldRef: {}
                  f:image: {}
                  f:name: {}
                  f:ports:
                    k:{"containerPort":8080,"protocol":"TCP"}:
                      .: {}
                      f:containerPort: {}
                      f:name: {}
                  f:readinessProbe:
                    f:httpGet:
                      f:port: {}
                  f:resources:
                    f:limits:
                      f:memory: {}
                  f:volumeMounts:
                    k:{"mountPath":"/tmp"}:
                      .: {}
                      f:mountPath: {}
                      f:name: {}
                k:{"name":"proxy"}:
                  .: {}
                  f:image: {}
                  f:name: {}
              f:securityContext:
                f:runAsUser: {}
              f:tolerations: {}
              f:volumes:
                k:{"name":"scratch"}:
                  .: {}
                  f:emptyDir: {}
                  f:name: {}
                k:{"name":"settings"}:
                  .: {}
                  f:configMap:
                    f:name: {}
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
          f:unavailableReplicas: {}
          f:updatedReplicas: {}
      manager: kube-controller-manager
      operation: Update
      subresource: status
      time: "2026-12-30T05:01:53Z"
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:otelkeeper.dev/last-restart: {}
        f:spec:
          f:template:
            f:metadata:
              f:annotations:
                f:otelkeeper.dev/restarted-at: {}
      manager: otelkeeper-restart
      operation: Update
      time: "2026-12-30T05:01:53Z"
    name: breaking
    namespace: stored-restarts
    uid: bb16d050-4853-4d74-8cac-49ae9a72f298
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: breaking
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 25%
      type: RollingUpdate
    template:
      metadata:
        annotations:
          instrumentation.opentelemetry.io/inject-java: breaking
          otelkeeper.dev/restarted-at: "2026-12-30T05:01:53Z"
        labels:
          app: breaking
      spec:
        containers:
        - env:
          - name: MEMORY
            valueFrom:
              resourceFieldRef:
                divisor: "0"
                resource: limits.memory
          image: app:1
          imagePullPolicy: IfNotPresent
          name: app
          ports:
          - containerPort: 8080
            name: http
            protocol: TCP
          readinessProbe:
            failureThreshold: 3
            httpGet:
              path: /
              port: http
              scheme: HTTP
            periodSeconds: 10
            successThreshold: 1
            timeoutSeconds: 1
          resources:
            limits:
              memory: 1Gi
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
          volumeMounts:
          - mountPath: /tmp
            name: scratch
        - image: proxy:1
          imagePullPolicy: IfNotPresent
          name: proxy
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext:
          runAsUser: 1000
        terminationGracePeriodSeconds: 30
        tolerations:
        - operator: Exists
        volumes:
        - emptyDir: {}
          name: scratch
        - configMap:
            defaultMode: 420
            name: settings
          name: settings
  status:
    availableReplicas: 1
    conditions:
    - lastTransitionTime: "2026-12-30T05:01:36Z"
      lastUpdateTime: "2026-12-30T05:01:36Z"
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-30T05:01:32Z"
      lastUpdateTime: "2026-12-30T05:01:53Z"
      message: ReplicaSet "breaking-7c9ffcbd4d" is progressing.
      reason: ReplicaSetUpdated
      status: "True"
      type: Progressing
    observedGeneration: 2
    readyReplicas: 1
    replicas: 2
    unavailableReplicas: 1
    updatedReplicas: 1
/registry/deployments/stored-restarts/done:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "2"
      otelkeeper.dev/last-restart: '{"phase":"Done","at":"2026-12-30T05:01:52Z","ended":"2026-12-30T05:01:57Z","cause":"Stale","change":"8238c5fa2844b3fc","inputs":["example.com/done:2"],"healthy":true,"template":"712aec8cb446fb32","streak":1}'
      otelkeeper.dev/restart: auto
    creationTimestamp: "2026-12-30T05:01:31Z"
    generation: 3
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
      time: "2026-12-30T05:01:57Z"
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:otelkeeper.dev/last-restart: {}
        f:spec:
          f:template:
            f:metadata:
              f:annotations:
                f:otelkeeper.dev/restarted-at: {}
      manager: otelkeeper-restart
      operation: Update
      time: "2026-12-30T05:01:57Z"
    name: done
    namespace: stored-restarts
    uid: 731195ec-af10-4188-b8e2-fe4fc1caa98e
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: done
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 25%
      type: RollingUpdate
    template:
      metadata:
        annotations:
          instrumentation.opentelemetry.io/inject-java: done
          otelkeeper.dev/restarted-at: "2026-12-30T05:01:52Z"
        labels:
          app: done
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
    - lastTransitionTime: "2026-12-30T05:01:36Z"
      lastUpdateTime: "2026-12-30T05:01:36Z"
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-30T05:01:31Z"
      lastUpdateTime: "2026-12-30T05:01:53Z"
      message: ReplicaSet "done-55bc75d685" has successfully progressed.
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 3
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
/registry/deployments/stored-restarts/finishing:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "2"
      otelkeeper.dev/last-restart: '{"phase":"Restarting","at":"2026-12-30T05:01:53Z","cause":"Stale","change":"2ca9326c286f95e5","inputs":["example.com/finishing:2"],"healthy":true,"template":"56759621ea646d89","streak":1}'
      otelkeeper.dev/restart: auto
    creationTimestamp: "2026-12-30T05:01:31Z"
    generation: 2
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
          f:unavailableReplicas: {}
          f:updatedReplicas: {}
      manager: kube-controller-manager
      operation: Update
      subresource: status
      time: "2026-12-30T05:01:53Z"
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:otelkeeper.dev/last-restart: {}
        f:spec:
          f:template:
            f:metadata:
              f:annotations:
                f:otelkeeper.dev/restarted-at: {}
      manager: otelkeeper-restart
      operation: Update
      time: "2026-12-30T05:01:53Z"
    name: finishing
    namespace: stored-restarts
    uid: f55f317f-a6c4-40a1-85bc-fdda45df4956
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: finishing
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 25%
      type: RollingUpdate
    template:
      metadata:
        annotations:
          instrumentation.opentelemetry.io/inject-java: finishing
          otelkeeper.dev/restarted-at: "2026-12-30T05:01:53Z"
        labels:
          app: finishing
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
    - lastTransitionTime: "2026-12-30T05:01:36Z"
      lastUpdateTime: "2026-12-30T05:01:36Z"
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-30T05:01:31Z"
      lastUpdateTime: "2026-12-30T05:01:53Z"
      message: ReplicaSet "finishing-56c7c84c84" is progressing.
      reason: ReplicaSetUpdated
      status: "True"
      type: Progressing
    observedGeneration: 2
    readyReplicas: 1
    replicas: 2
    unavailableReplicas: 1
    updatedReplicas: 1
/registry/deployments/stored-restarts/halted:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
      otelkeeper.dev/restart: auto
    creationTimestamp: "2026-12-30T05:01:31Z"
    generation: 2
    managedFields:
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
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
      time: "2026-12-30T05:01:57Z"
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:otelkeeper.dev/restart: {}
      manager: kubectl-annotate
      operation: Update
      time: "2026-12-30T05:01:57Z"
    name: halted
    namespace: stored-restarts
    uid: f8bec55f-64f1-43f2-b759-fc6542a2a1c5
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: halted
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 25%
      type: RollingUpdate
    template:
      metadata:
        annotations:
          instrumentation.opentelemetry.io/inject-java: suspended
        labels:
          app: halted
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
    - lastTransitionTime: "2026-12-30T05:01:36Z"
      lastUpdateTime: "2026-12-30T05:01:36Z"
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-30T05:01:32Z"
      lastUpdateTime: "2026-12-30T05:01:36Z"
      message: ReplicaSet "halted-6d44b9845" has successfully progressed.
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 2
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
/registry/deployments/stored-restarts/suspended:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "3"
      otelkeeper.dev/last-restart: '{"phase":"Suspended","at":"2026-12-30T05:01:53Z","ended":"2026-12-30T05:01:54Z","cause":"Stale","change":"ef31a8e91bfded42","inputs":["example.com/suspended:2"],"halts":true,"healthy":true,"template":"c04d8fc6bf0bc8c6","streak":1,"failure":"container
        app of pod suspended-5fc59c5c9b-7g8k9 keeps crashing"}'
      otelkeeper.dev/restart: auto
    creationTimestamp: "2026-12-30T05:01:31Z"
    generation: 3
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
      time: "2026-12-30T05:01:54Z"
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:otelkeeper.dev/last-restart: {}
        f:spec:
          f:template:
            f:metadata:
              f:annotations:
                f:otelkeeper.dev/injection-suspended: {}
                f:otelkeeper.dev/restarted-at: {}
      manager: otelkeeper-restart
      operation: Update
      time: "2026-12-30T05:01:54Z"
    name: suspended
    namespace: stored-restarts
    uid: 4d157885-8361-4089-81a4-2a2b64fcc258
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: suspended
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 25%
      type: RollingUpdate
    template:
      metadata:
        annotations:
          instrumentation.opentelemetry.io/inject-java: suspended
          otelkeeper.dev/injection-suspended: ef31a8e91bfded42
          otelkeeper.dev/restarted-at: "2026-12-30T05:01:53Z"
        labels:
          app: suspended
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
    - lastTransitionTime: "2026-12-30T05:01:36Z"
      lastUpdateTime: "2026-12-30T05:01:36Z"
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-30T05:01:31Z"
      lastUpdateTime: "2026-12-30T05:01:54Z"
      message: ReplicaSet "suspended-55f94c4455" has successfully progressed.
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 3
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
/registry/namespaces/stored-restarts:
  apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-12-30T05:01:11Z"
    labels:
      kubernetes.io/metadata.name: stored-restarts
    name: stored-restarts
    uid: b2efd363-0751-449c-b721-642e9e8a1c61
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
/registry/opentelemetry.io/instrumentations/stored-restarts/breaking:
  apiVersion: opentelemetry.io/v1alpha1
  kind: Instrumentation
  metadata:
    creationTimestamp: "2026-12-30T05:01:24Z"
    generation: 2
    managedFields:
    - apiVersion: opentelemetry.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:java:
            f:image: {}
      manager: kubectl-patch
      operation: Update
      time: "2026-12-30T05:01:42Z"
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
      time: "2026-12-30T05:01:42Z"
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
      time: "2026-12-30T05:01:54Z"
    name: breaking
    namespace: stored-restarts
    uid: fcddbfc3-89da-487f-9be2-a6d510fd7223
  spec:
    java:
      image: example.com/breaking:2
  status:
    conditions:
    - lastTransitionTime: "2026-12-30T05:01:24Z"
      message: The spec is valid; it runs in the pods that ask for it
      observedGeneration: 2
      reason: Rendered
      status: "True"
      type: Ready
    observedGeneration: 2
    pods:
      current: 1
      missed: 0
      skipped: 0
      stale: 1
      summary: 1 current, 1 stale
      unwanted: 0
      workloads:
      - kind: Deployment
        message: Its restart of 2026-12-30T05:01:53Z is under way.
        name: breaking
        namespace: stored-restarts
        pods: 1
        restart: Restarting
        state: Stale
    warnings:
    - 'spec.sampler.type: is not set, so each SDK uses its own default: set it to
      choose which traces are kept'
/registry/opentelemetry.io/instrumentations/stored-restarts/done:
  apiVersion: opentelemetry.io/v1alpha1
  kind: Instrumentation
  metadata:
    creationTimestamp: "2026-12-30T05:01:23Z"
    generation: 2
    managedFields:
    - apiVersion: opentelemetry.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:java:
            f:image: {}
      manager: kubectl-patch
      operation: Update
      time: "2026-12-30T05:01:41Z"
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
      time: "2026-12-30T05:01:42Z"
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
      time: "2026-12-30T05:01:54Z"
    name: done
    namespace: stored-restarts
    uid: dc406452-c21b-4145-b969-193c18236ca5
  spec:
    java:
      image: example.com/done:2
  status:
    conditions:
    - lastTransitionTime: "2026-12-30T05:01:23Z"
      message: The spec is valid; it runs in the pods that ask for it
      observedGeneration: 2
      reason: Rendered
      status: "True"
      type: Ready
    observedGeneration: 2
    pods:
      current: 1
      missed: 0
      skipped: 0
      stale: 0
      summary: 1 current
      unwanted: 0
    warnings:
    - 'spec.sampler.type: is not set, so each SDK uses its own default: set it to
      choose which traces are kept'
/registry/opentelemetry.io/instrumentations/stored-restarts/finishing:
  apiVersion: opentelemetry.io/v1alpha1
  kind: Instrumentation
  metadata:
    creationTimestamp: "2026-12-30T05:01:23Z"
    generation: 2
    managedFields:
    - apiVersion: opentelemetry.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:java:
            f:image: {}
      manager: kubectl-patch
      operation: Update
      time: "2026-12-30T05:01:42Z"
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
      time: "2026-12-30T05:01:42Z"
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
      time: "2026-12-30T05:01:54Z"
    name: finishing
    namespace: stored-restarts
    uid: 3e361078-00ad-44c9-86db-01287ab0c126
  spec:
    java:
      image: example.com/finishing:2
  status:
    conditions:
    - lastTransitionTime: "2026-12-30T05:01:24Z"
      message: The spec is valid; it runs in the pods that ask for it
      observedGeneration: 2
      reason: Rendered
      status: "True"
      type: Ready
    observedGeneration: 2
    pods:
      current: 1
      missed: 0
      skipped: 0
      stale: 1
      summary: 1 current, 1 stale
      unwanted: 0
      workloads:
      - kind: Deployment
        message: Its restart of 2026-12-30T05:01:53Z is under way.
        name: finishing
        namespace: stored-restarts
        pods: 1
        restart: Restarting
        state: Stale
    warnings:
    - 'spec.sampler.type: is not set, so each SDK uses its own default: set it to
      choose which traces are kept'
/registry/opentelemetry.io/instrumentations/stored-restarts/suspended:
  apiVersion: opentelemetry.io/v1alpha1
  kind: Instrumentation
  metadata:
    creationTimestamp: "2026-12-30T05:01:24Z"
    generation: 2
    managedFields:
    - apiVersion: opentelemetry.io/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:java:
            f:image: {}
      manager: kubectl-patch
      operation: Update
      time: "2026-12-30T05:01:42Z"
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
      time: "2026-12-30T05:01:42Z"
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
      time: "2026-12-30T05:02:05Z"
    name: suspended
    namespace: stored-restarts
    uid: 8c0b8721-4b5e-4a9f-8edf-8bd80fe11d93
  spec:
    java:
      image: example.com/suspended:2
  status:
    conditions:
    - lastTransitionTime: "2026-12-30T05:01:24Z"
      message: The spec is valid; it runs in the pods that ask for it
      observedGeneration: 2
      reason: Rendered
      status: "True"
      type: Ready
    observedGeneration: 2
    pods:
      current: 0
      missed: 0
      skipped: 1
      stale: 1
      summary: 1 stale, 1 skipped, injection suspended
      unwanted: 0
      workloads:
      - kind: Deployment
        message: Injection is suspended because, after a restart, container app of
          pod suspended-5fc59c5c9b-7g8k9 keeps crashing. The next change to what it
          would get lifts this.
        name: suspended
        namespace: stored-restarts
        pods: 1
        reason: Suspended
        restart: Suspended
        state: Skipped
      - kind: Deployment
        message: The same change broke Deployment stored-restarts/suspended. To go
          on all the same, annotate that with otelkeeper.dev/restart=never.
        name: halted
        namespace: stored-restarts
        pods: 1
        restart: Halted
        state: Stale
    warnings:
    - 'spec.sampler.type: is not set, so each SDK uses its own default: set it to
      choose which traces are kept'
/registry/pods/stored-restarts/breaking-7c9ffcbd4d-6vjp9:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      instrumentation.opentelemetry.io/inject-java: breaking
      otelkeeper.dev/injection-hash: 94a9138516e4844d
      otelkeeper.dev/restarted-at: "2026-12-30T05:01:53Z"
    creationTimestamp: "2026-12-30T05:01:53Z"
    generateName: breaking-7c9ffcbd4d-
    generation: 1
    labels:
      app: breaking
      otelkeeper.dev/injection: injected
      pod-template-hash: 7c9ffcbd4d
    name: breaking-7c9ffcbd4d-6vjp9
    namespace: stored-restarts
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: breaking-7c9ffcbd4d
      uid: 7c3c0747-9990-4f7a-9575-872795ddbf84
    uid: a24c7e37-600d-4409-b2ec-325fdaaa5e9f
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
      - name: MEMORY
        valueFrom:
          resourceFieldRef:
            divisor: "0"
            resource: limits.memory
      - name: JAVA_TOOL_OPTIONS
        value: ' -javaagent:/otel-auto-instrumentation-java-app/javaagent.jar'
      - name: OTEL_SERVICE_NAME
        value: breaking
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
        value: k8s.container.name=app,k8s.deployment.name=breaking,k8s.namespace.name=stored-restarts,k8s.node.name=$(OTEL_RESOURCE_ATTRIBUTES_NODE_NAME),k8s.pod.name=$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME),k8s.replicaset.name=breaking-7c9ffcbd4d,service.instance.id=stored-restarts.$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME).app,service.namespace=stored-restarts,service.version=1
      image: app:1
      imagePullPolicy: IfNotPresent
      name: app
      ports:
      - containerPort: 8080
        name: http
        protocol: TCP
      readinessProbe:
        failureThreshold: 3
        httpGet:
          path: /
          port: http
          scheme: HTTP
        periodSeconds: 10
        successThreshold: 1
        timeoutSeconds: 1
      resources:
        limits:
          memory: 1Gi
        requests:
          memory: 1Gi
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /tmp
        name: scratch
      - mountPath: /otel-auto-instrumentation-java-app
        name: opentelemetry-auto-instrumentation-java
    - image: proxy:1
      imagePullPolicy: IfNotPresent
      name: proxy
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    initContainers:
    - command:
      - cp
      - /javaagent.jar
      - /otel-auto-instrumentation-java/javaagent.jar
      image: example.com/breaking:2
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
    securityContext:
      runAsUser: 1000
    terminationGracePeriodSeconds: 30
    tolerations:
    - operator: Exists
    volumes:
    - emptyDir: {}
      name: scratch
    - configMap:
        defaultMode: 420
        name: settings
      name: settings
    - emptyDir:
        sizeLimit: 200Mi
      name: opentelemetry-auto-instrumentation-java
  status:
    phase: Pending
    qosClass: Burstable
/registry/pods/stored-restarts/breaking-7f57dbf4c6-2drqx:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      instrumentation.opentelemetry.io/inject-java: breaking
      otelkeeper.dev/injection-hash: 6994ba337bc74a4f
    creationTimestamp: "2026-12-30T05:01:32Z"
    generateName: breaking-7f57dbf4c6-
    generation: 1
    labels:
      app: breaking
      otelkeeper.dev/injection: injected
      pod-template-hash: 7f57dbf4c6
    name: breaking-7f57dbf4c6-2drqx
    namespace: stored-restarts
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: breaking-7f57dbf4c6
      uid: 4c3d4fcb-88b9-442f-a1f6-ef79c1519319
    uid: b9125f18-4851-41e2-8316-fed7324b7334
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
      - name: MEMORY
        valueFrom:
          resourceFieldRef:
            divisor: "0"
            resource: limits.memory
      - name: JAVA_TOOL_OPTIONS
        value: ' -javaagent:/otel-auto-instrumentation-java-app/javaagent.jar'
      - name: OTEL_SERVICE_NAME
        value: breaking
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
        value: k8s.container.name=app,k8s.deployment.name=breaking,k8s.namespace.name=stored-restarts,k8s.node.name=$(OTEL_RESOURCE_ATTRIBUTES_NODE_NAME),k8s.pod.name=$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME),k8s.replicaset.name=breaking-7f57dbf4c6,service.instance.id=stored-restarts.$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME).app,service.namespace=stored-restarts,service.version=1
      image: app:1
      imagePullPolicy: IfNotPresent
      name: app
      ports:
      - containerPort: 8080
        name: http
        protocol: TCP
      readinessProbe:
        failureThreshold: 3
        httpGet:
          path: /
          port: http
          scheme: HTTP
        periodSeconds: 10
        successThreshold: 1
        timeoutSeconds: 1
      resources:
        limits:
          memory: 1Gi
        requests:
          memory: 1Gi
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /tmp
        name: scratch
      - mountPath: /otel-auto-instrumentation-java-app
        name: opentelemetry-auto-instrumentation-java
    - image: proxy:1
      imagePullPolicy: IfNotPresent
      name: proxy
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    initContainers:
    - command:
      - cp
      - /javaagent.jar
      - /otel-auto-instrumentation-java/javaagent.jar
      image: example.com/breaking:1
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
    securityContext:
      runAsUser: 1000
    terminationGracePeriodSeconds: 30
    tolerations:
    - operator: Exists
    volumes:
    - emptyDir: {}
      name: scratch
    - configMap:
        defaultMode: 420
        name: settings
      name: settings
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
/registry/pods/stored-restarts/done-55bc75d685-kgm8t:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      instrumentation.opentelemetry.io/inject-java: done
      otelkeeper.dev/injection-hash: 8238c5fa2844b3fc
      otelkeeper.dev/restarted-at: "2026-12-30T05:01:52Z"
    creationTimestamp: "2026-12-30T05:01:52Z"
    generateName: done-55bc75d685-
    generation: 1
    labels:
      app: done
      otelkeeper.dev/injection: injected
      pod-template-hash: 55bc75d685
    name: done-55bc75d685-kgm8t
    namespace: stored-restarts
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: done-55bc75d685
      uid: 92f59e81-3d55-43d7-a47c-b9e57eaf2533
    uid: 332f4886-499e-4ed4-a4db-8df17d717b29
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
        value: done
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
        value: k8s.container.name=app,k8s.deployment.name=done,k8s.namespace.name=stored-restarts,k8s.node.name=$(OTEL_RESOURCE_ATTRIBUTES_NODE_NAME),k8s.pod.name=$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME),k8s.replicaset.name=done-55bc75d685,service.instance.id=stored-restarts.$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME).app,service.namespace=stored-restarts,service.version=1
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
      image: example.com/done:2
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
/registry/pods/stored-restarts/finishing-56c7c84c84-hwrc4:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      instrumentation.opentelemetry.io/inject-java: finishing
      otelkeeper.dev/injection-hash: 2ca9326c286f95e5
      otelkeeper.dev/restarted-at: "2026-12-30T05:01:53Z"
    creationTimestamp: "2026-12-30T05:01:53Z"
    generateName: finishing-56c7c84c84-
    generation: 1
    labels:
      app: finishing
      otelkeeper.dev/injection: injected
      pod-template-hash: 56c7c84c84
    name: finishing-56c7c84c84-hwrc4
    namespace: stored-restarts
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: finishing-56c7c84c84
      uid: 8f0d4736-0ad2-4304-85d8-ef3c1b2eb434
    uid: adf96d6a-27b0-436a-80e9-19a11b3150b7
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
        value: finishing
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
        value: k8s.container.name=app,k8s.deployment.name=finishing,k8s.namespace.name=stored-restarts,k8s.node.name=$(OTEL_RESOURCE_ATTRIBUTES_NODE_NAME),k8s.pod.name=$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME),k8s.replicaset.name=finishing-56c7c84c84,service.instance.id=stored-restarts.$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME).app,service.namespace=stored-restarts,service.version=1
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
      image: example.com/finishing:2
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
    phase: Pending
    qosClass: Burstable
/registry/pods/stored-restarts/finishing-744dfd4648-xmcr9:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      instrumentation.opentelemetry.io/inject-java: finishing
      otelkeeper.dev/injection-hash: 1d1ef4c582b3be40
    creationTimestamp: "2026-12-30T05:01:31Z"
    generateName: finishing-744dfd4648-
    generation: 1
    labels:
      app: finishing
      otelkeeper.dev/injection: injected
      pod-template-hash: 744dfd4648
    name: finishing-744dfd4648-xmcr9
    namespace: stored-restarts
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: finishing-744dfd4648
      uid: f833a0d0-0036-4fba-891f-888f98bd4559
    uid: 36e4f6ab-0b46-4eee-9503-1ba3ddf19a51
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
        value: finishing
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
        value: k8s.container.name=app,k8s.deployment.name=finishing,k8s.namespace.name=stored-restarts,k8s.node.name=$(OTEL_RESOURCE_ATTRIBUTES_NODE_NAME),k8s.pod.name=$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME),k8s.replicaset.name=finishing-744dfd4648,service.instance.id=stored-restarts.$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME).app,service.namespace=stored-restarts,service.version=1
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
      image: example.com/finishing:1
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
/registry/pods/stored-restarts/halted-6d44b9845-5zrxl:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      instrumentation.opentelemetry.io/inject-java: suspended
      otelkeeper.dev/injection-hash: 47e4accbbd80dc47
    creationTimestamp: "2026-12-30T05:01:32Z"
    generateName: halted-6d44b9845-
    generation: 1
    labels:
      app: halted
      otelkeeper.dev/injection: injected
      pod-template-hash: 6d44b9845
    name: halted-6d44b9845-5zrxl
    namespace: stored-restarts
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: halted-6d44b9845
      uid: b40565be-c90c-42af-83e0-ca7840108cf4
    uid: d075dac7-7f42-40e1-b683-aff5e517ac1c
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
        value: halted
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
        value: k8s.container.name=app,k8s.deployment.name=halted,k8s.namespace.name=stored-restarts,k8s.node.name=$(OTEL_RESOURCE_ATTRIBUTES_NODE_NAME),k8s.pod.name=$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME),k8s.replicaset.name=halted-6d44b9845,service.instance.id=stored-restarts.$(OTEL_RESOURCE_ATTRIBUTES_POD_NAME).app,service.namespace=stored-restarts,service.version=1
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
      image: example.com/suspended:1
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
/registry/pods/stored-restarts/suspended-55f94c4455-7w5zv:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      instrumentation.opentelemetry.io/inject-java: suspended
      otelkeeper.dev/injection-hash: ef31a8e91bfded42
      otelkeeper.dev/injection-reason: 'Suspended: java: this injection broke the
        workload: fix the agent or its settings, or remove annotation otelkeeper.dev/injection-suspended'
      otelkeeper.dev/injection-suspended: ef31a8e91bfded42
      otelkeeper.dev/restarted-at: "2026-12-30T05:01:53Z"
    creationTimestamp: "2026-12-30T05:01:54Z"
    generateName: suspended-55f94c4455-
    generation: 1
    labels:
      app: suspended
      otelkeeper.dev/injection: skipped
      pod-template-hash: 55f94c4455
    name: suspended-55f94c4455-7w5zv
    namespace: stored-restarts
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: suspended-55f94c4455
      uid: d14f4ca3-f083-458c-a3cf-2583c2925796
    uid: f2577a03-07c3-4c9d-b559-1f1c2649a7f2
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
/registry/replicasets/stored-restarts/breaking-7c9ffcbd4d:
  apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "1"
      deployment.kubernetes.io/max-replicas: "2"
      deployment.kubernetes.io/revision: "2"
      otelkeeper.dev/last-restart: '{"phase":"Restarting","at":"2026-12-30T05:01:53Z","cause":"Stale","change":"94a9138516e4844d","inputs":["example.com/breaking:2"],"healthy":true,"template":"087a9124e50c3689","streak":1}'
      otelkeeper.dev/restart: auto
    creationTimestamp: "2026-12-30T05:01:53Z"
    generation: 1
    labels:
      app: breaking
      pod-template-hash: 7c9ffcbd4d
    name: breaking-7c9ffcbd4d
    namespace: stored-restarts
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: breaking
      uid: bb16d050-4853-4d74-8cac-49ae9a72f298
    uid: 7c3c0747-9990-4f7a-9575-872795ddbf84
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: breaking
        pod-template-hash: 7c9ffcbd4d
    template:
      metadata:
        annotations:
          instrumentation.opentelemetry.io/inject-java: breaking
          otelkeeper.dev/restarted-at: "2026-12-30T05:01:53Z"
        labels:
          app: breaking
          pod-template-hash: 7c9ffcbd4d
      spec:
        containers:
        - env:
          - name: MEMORY
            valueFrom:
              resourceFieldRef:
                divisor: "0"
                resource: limits.memory
          image: app:1
          imagePullPolicy: IfNotPresent
          name: app
          ports:
          - containerPort: 8080
            name: http
            protocol: TCP
          readinessProbe:
            failureThreshold: 3
            httpGet:
              path: /
              port: http
              scheme: HTTP
            periodSeconds: 10
            successThreshold: 1
            timeoutSeconds: 1
          resources:
            limits:
              memory: 1Gi
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
          volumeMounts:
          - mountPath: /tmp
            name: scratch
        - image: proxy:1
          imagePullPolicy: IfNotPresent
          name: proxy
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext:
          runAsUser: 1000
        terminationGracePeriodSeconds: 30
        tolerations:
        - operator: Exists
        volumes:
        - emptyDir: {}
          name: scratch
        - configMap:
            defaultMode: 420
            name: settings
          name: settings
  status:
    fullyLabeledReplicas: 1
    observedGeneration: 1
    replicas: 1
/registry/replicasets/stored-restarts/breaking-7f57dbf4c6:
  apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "1"
      deployment.kubernetes.io/max-replicas: "2"
      deployment.kubernetes.io/revision: "1"
      otelkeeper.dev/restart: auto
    creationTimestamp: "2026-12-30T05:01:32Z"
    generation: 1
    labels:
      app: breaking
      pod-template-hash: 7f57dbf4c6
    name: breaking-7f57dbf4c6
    namespace: stored-restarts
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: breaking
      uid: bb16d050-4853-4d74-8cac-49ae9a72f298
    uid: 4c3d4fcb-88b9-442f-a1f6-ef79c1519319
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: breaking
        pod-template-hash: 7f57dbf4c6
    template:
      metadata:
        annotations:
          instrumentation.opentelemetry.io/inject-java: breaking
        labels:
          app: breaking
          pod-template-hash: 7f57dbf4c6
      spec:
        containers:
        - env:
          - name: MEMORY
            valueFrom:
              resourceFieldRef:
                divisor: "0"
                resource: limits.memory
          image: app:1
          imagePullPolicy: IfNotPresent
          name: app
          ports:
          - containerPort: 8080
            name: http
            protocol: TCP
          readinessProbe:
            failureThreshold: 3
            httpGet:
              path: /
              port: http
              scheme: HTTP
            periodSeconds: 10
            successThreshold: 1
            timeoutSeconds: 1
          resources:
            limits:
              memory: 1Gi
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
          volumeMounts:
          - mountPath: /tmp
            name: scratch
        - image: proxy:1
          imagePullPolicy: IfNotPresent
          name: proxy
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext:
          runAsUser: 1000
        terminationGracePeriodSeconds: 30
        tolerations:
        - operator: Exists
        volumes:
        - emptyDir: {}
          name: scratch
        - configMap:
            defaultMode: 420
            name: settings
          name: settings
  status:
    availableReplicas: 1
    fullyLabeledReplicas: 1
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
/registry/replicasets/stored-restarts/done-55bc75d685:
  apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "1"
      deployment.kubernetes.io/max-replicas: "2"
      deployment.kubernetes.io/revision: "2"
      otelkeeper.dev/last-restart: '{"phase":"Done","at":"2026-12-30T05:01:52Z","ended":"2026-12-30T05:01:57Z","cause":"Stale","change":"8238c5fa2844b3fc","inputs":["example.com/done:2"],"healthy":true,"template":"712aec8cb446fb32","streak":1}'
      otelkeeper.dev/restart: auto
    creationTimestamp: "2026-12-30T05:01:52Z"
    generation: 1
    labels:
      app: done
      pod-template-hash: 55bc75d685
    name: done-55bc75d685
    namespace: stored-restarts
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: done
      uid: 731195ec-af10-4188-b8e2-fe4fc1caa98e
    uid: 92f59e81-3d55-43d7-a47c-b9e57eaf2533
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: done
        pod-template-hash: 55bc75d685
    template:
      metadata:
        annotations:
          instrumentation.opentelemetry.io/inject-java: done
          otelkeeper.dev/restarted-at: "2026-12-30T05:01:52Z"
        labels:
          app: done
          pod-template-hash: 55bc75d685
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
/registry/replicasets/stored-restarts/done-8555bb547b:
  apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "1"
      deployment.kubernetes.io/max-replicas: "2"
      deployment.kubernetes.io/revision: "1"
      otelkeeper.dev/restart: auto
    creationTimestamp: "2026-12-30T05:01:31Z"
    generation: 2
    labels:
      app: done
      pod-template-hash: 8555bb547b
    name: done-8555bb547b
    namespace: stored-restarts
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: done
      uid: 731195ec-af10-4188-b8e2-fe4fc1caa98e
    uid: 3d858d17-0d47-4d83-acac-e0579c61a9c9
  spec:
    replicas: 0
    selector:
      matchLabels:
        app: done
        pod-template-hash: 8555bb547b
    template:
      metadata:
        annotations:
          instrumentation.opentelemetry.io/inject-java: done
        labels:
          app: done
          pod-template-hash: 8555bb547b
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
    observedGeneration: 2
    replicas: 0
/registry/replicasets/stored-restarts/finishing-56c7c84c84:
  apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "1"
      deployment.kubernetes.io/max-replicas: "2"
      deployment.kubernetes.io/revision: "2"
      otelkeeper.dev/last-restart: '{"phase":"Restarting","at":"2026-12-30T05:01:53Z","cause":"Stale","change":"2ca9326c286f95e5","inputs":["example.com/finishing:2"],"healthy":true,"template":"56759621ea646d89","streak":1}'
      otelkeeper.dev/restart: auto
    creationTimestamp: "2026-12-30T05:01:53Z"
    generation: 1
    labels:
      app: finishing
      pod-template-hash: 56c7c84c84
    name: finishing-56c7c84c84
    namespace: stored-restarts
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: finishing
      uid: f55f317f-a6c4-40a1-85bc-fdda45df4956
    uid: 8f0d4736-0ad2-4304-85d8-ef3c1b2eb434
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: finishing
        pod-template-hash: 56c7c84c84
    template:
      metadata:
        annotations:
          instrumentation.opentelemetry.io/inject-java: finishing
          otelkeeper.dev/restarted-at: "2026-12-30T05:01:53Z"
        labels:
          app: finishing
          pod-template-hash: 56c7c84c84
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
    fullyLabeledReplicas: 1
    observedGeneration: 1
    replicas: 1
/registry/replicasets/stored-restarts/finishing-744dfd4648:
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
      app: finishing
      pod-template-hash: 744dfd4648
    name: finishing-744dfd4648
    namespace: stored-restarts
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: finishing
      uid: f55f317f-a6c4-40a1-85bc-fdda45df4956
    uid: f833a0d0-0036-4fba-891f-888f98bd4559
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: finishing
        pod-template-hash: 744dfd4648
    template:
      metadata:
        annotations:
          instrumentation.opentelemetry.io/inject-java: finishing
        labels:
          app: finishing
          pod-template-hash: 744dfd4648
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
/registry/replicasets/stored-restarts/halted-6d44b9845:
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
      app: halted
      pod-template-hash: 6d44b9845
    name: halted-6d44b9845
    namespace: stored-restarts
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: halted
      uid: f8bec55f-64f1-43f2-b759-fc6542a2a1c5
    uid: b40565be-c90c-42af-83e0-ca7840108cf4
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: halted
        pod-template-hash: 6d44b9845
    template:
      metadata:
        annotations:
          instrumentation.opentelemetry.io/inject-java: suspended
        labels:
          app: halted
          pod-template-hash: 6d44b9845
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
/registry/replicasets/stored-restarts/suspended-55f94c4455:
  apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "1"
      deployment.kubernetes.io/max-replicas: "2"
      deployment.kubernetes.io/revision: "3"
      otelkeeper.dev/last-restart: '{"phase":"Suspended","at":"2026-12-30T05:01:53Z","ended":"2026-12-30T05:01:54Z","cause":"Stale","change":"ef31a8e91bfded42","inputs":["example.com/suspended:2"],"halts":true,"healthy":true,"template":"c04d8fc6bf0bc8c6","streak":1,"failure":"container
        app of pod suspended-5fc59c5c9b-7g8k9 keeps crashing"}'
      otelkeeper.dev/restart: auto
    creationTimestamp: "2026-12-30T05:01:54Z"
    generation: 2
    labels:
      app: suspended
      pod-template-hash: 55f94c4455
    name: suspended-55f94c4455
    namespace: stored-restarts
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: suspended
      uid: 4d157885-8361-4089-81a4-2a2b64fcc258
    uid: d14f4ca3-f083-458c-a3cf-2583c2925796
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: suspended
        pod-template-hash: 55f94c4455
    template:
      metadata:
        annotations:
          instrumentation.opentelemetry.io/inject-java: suspended
          otelkeeper.dev/injection-suspended: ef31a8e91bfded42
          otelkeeper.dev/restarted-at: "2026-12-30T05:01:53Z"
        labels:
          app: suspended
          pod-template-hash: 55f94c4455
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
    observedGeneration: 2
    readyReplicas: 1
    replicas: 1
/registry/replicasets/stored-restarts/suspended-5fc59c5c9b:
  apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "1"
      deployment.kubernetes.io/max-replicas: "2"
      deployment.kubernetes.io/revision: "2"
      otelkeeper.dev/last-restart: '{"phase":"Restarting","at":"2026-12-30T05:01:53Z","cause":"Stale","change":"ef31a8e91bfded42","inputs":["example.com/suspended:2"],"healthy":true,"template":"c04d8fc6bf0bc8c6","streak":1}'
      otelkeeper.dev/restart: auto
    creationTimestamp: "2026-12-30T05:01:53Z"
    generation: 2
    labels:
      app: suspended
      pod-template-hash: 5fc59c5c9b
    name: suspended-5fc59c5c9b
    namespace: stored-restarts
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: suspended
      uid: 4d157885-8361-4089-81a4-2a2b64fcc258
    uid: a0f302b5-b0f8-4411-bbc9-455fada811e8
  spec:
    replicas: 0
    selector:
      matchLabels:
        app: suspended
        pod-template-hash: 5fc59c5c9b
    template:
      metadata:
        annotations:
          instrumentation.opentelemetry.io/inject-java: suspended
          otelkeeper.dev/restarted-at: "2026-12-30T05:01:53Z"
        labels:
          app: suspended
          pod-template-hash: 5fc59c5c9b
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
    observedGeneration: 2
    replicas: 0
/registry/replicasets/stored-restarts/suspended-75bc8779c6:
  apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "1"
      deployment.kubernetes.io/max-replicas: "2"
      deployment.kubernetes.io/revision: "1"
      otelkeeper.dev/restart: auto
    creationTimestamp: "2026-12-30T05:01:31Z"
    generation: 2
    labels:
      app: suspended
      pod-template-hash: 75bc8779c6
    name: suspended-75bc8779c6
    namespace: stored-restarts
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: suspended
      uid: 4d157885-8361-4089-81a4-2a2b64fcc258
    uid: d8e1db85-f58a-4083-9a5f-763d8b955425
  spec:
    replicas: 0
    selector:
      matchLabels:
        app: suspended
        pod-template-hash: 75bc8779c6
    template:
      metadata:
        annotations:
          instrumentation.opentelemetry.io/inject-java: suspended
        labels:
          app: suspended
          pod-template-hash: 75bc8779c6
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
    observedGeneration: 2
    replicas: 0
