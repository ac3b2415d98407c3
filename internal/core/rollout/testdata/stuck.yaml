# The time is 2026-01-01T12:00:00Z.
a broken pod of an earlier template:
  workload: &set {templateHash: a, desired: 2}
  pods: &broken
  - {name: s-0, templateHash: a, readySince: &early "2026-01-01T11:00:00Z"}
  - {name: s-1, templateHash: b, failure: it crashed}
  want: s-1
not under OnDelete:
  workload: {templateHash: a, desired: 2, onDelete: true}
  pods: *broken
not a broken pod of the current template:
  workload: {templateHash: b, desired: 2}
  pods: *broken
the lowest pod that lacks a claim:
  workload: *set
  claims: [data]
  pods:
  - {name: s-10, readySince: *early}
  - {name: s-2, readySince: *early}
  - {name: s-1, readySince: *early, claims: [data]}
  want: s-2
not while a pod is missing:
  workload: *set
  claims: [data]
  pods: [{name: s-1, readySince: *early}]
not while a pod is starting:
  workload: *set
  claims: [data]
  pods: [{name: s-0, claims: [data]}, {name: s-1, readySince: *early}]
not while a pod is stopping:
  workload: *set
  claims: [data]
  pods: [{name: s-0, readySince: *early, terminating: true}, {name: s-1, readySince: *early}]
not before the last one has settled:
  workload: *set
  claims: [data]
  pods: [{name: s-0, claims: [data], readySince: "2026-01-01T11:59:58Z"}, {name: s-1, readySince: *early}]
  waitSeconds: 3
a pod of an abandoned template that never started:
  state: &rolling {hash: c, lastGood: packed, lastGoodHash: a}
  workload: &ordered {templateHash: c, desired: 2, ordered: true}
  pods: &waiting [{name: s-0, templateHash: a, readySince: *early}, {name: s-1, templateHash: b}]
  want: s-1
not where the controller replaces it:
  state: *rolling
  workload: {templateHash: c, desired: 2}
  pods: *waiting
not a pod of the last good template that is not ready:
  state: *rolling
  workload: *ordered
  pods: [{name: s-0, templateHash: a}, {name: s-1, templateHash: c}]
