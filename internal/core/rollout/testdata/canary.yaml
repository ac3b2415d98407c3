# The time is 2026-01-01T12:00:00Z. Template b is the new one.
no new pod yet:
  pods: [&old {templateHash: a, readySince: &early "2026-01-01T11:00:00Z"}]
  want: true
a new pod that is starting:
  pods: [*old, {templateHash: b}]
  want: true
a new pod that has only just started:
  pods: [*old, {templateHash: b, readySince: "2026-01-01T11:59:59Z"}]
  want: true
  waitSeconds: 4
a new pod that has lasted:
  pods: [*old, {templateHash: b, readySince: *early}]
the rollout has gone on:
  pods: [*old, {templateHash: b}, {templateHash: b}]
pods that lack a claim are replaced from the other end:
  claims: [data]
  pods: [*old]
