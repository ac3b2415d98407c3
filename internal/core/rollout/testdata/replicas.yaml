nobody else scales:
  replicas: 2
  workload: {desired: 5, ownsReplicas: true}
  want: 2
an autoscaler has taken the size:
  replicas: 2
  workload: {desired: 5, scaler: keda}
  yielded: 2
the resource asks for another size:
  replicas: 3
  workload: {desired: 5, scaler: keda, state: {yieldedReplicas: 2}}
  want: 3
a successor starts at the autoscaler's size:
  replicas: 2
  deleted: {size: 5, state: {yieldedReplicas: 2}}
  want: 5
  yielded: 2
and keeps it until the autoscaler writes:
  replicas: 2
  workload: {desired: 5, ownsReplicas: true, state: {yieldedReplicas: 2}}
  want: 5
  yielded: 2
but not if the resource asks for another size meanwhile:
  replicas: 3
  deleted: {size: 5, state: {yieldedReplicas: 2}}
  want: 3
