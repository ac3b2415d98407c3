# Each step is one pass. Its pods are those of the template that the step before left.
a good change:
- {image: a, want: {image: a, state: complete}}
- {image: b, pods: serve, want: {image: b, state: rolling out}}
- {image: b, pods: start, want: {image: b, state: rolling out}}
- {image: b, pods: serve, want: {image: b, state: complete}}
- {image: b, pods: crash, want: {image: b, state: complete}}
a bad change, and its repair:
- {image: a, want: {image: a, state: complete}}
- {image: b, pods: serve, want: {image: b, state: rolling out}}
- {image: b, pods: crash, want: {image: a, state: RolledBack, rollsBack: true}}
- {image: b, replicas: 3, pods: serve, want: {image: a, replicas: 3, state: RolledBack}}
- {image: c, pods: serve, want: {image: c, state: rolling out}}
- {image: c, pods: serve, want: {image: c, state: complete}}
a config that keeps its name comes back too, after any number of bad edits:
- {image: a, config: one, want: {image: a, config: one, state: complete}}
- {image: a, config: two, pods: serve, want: {image: a, config: two, state: rolling out, checkpoint: true}}
- {image: a, config: three, pods: start, want: {image: a, config: three, state: rolling out}}
- {image: a, config: three, pods: crash, want: {image: a, config: one, state: RolledBack, rollsBack: true}}
a leader that stops at the checkpoint loses nothing:
- {image: a, config: one, want: {image: a, config: one, state: complete}}
- {image: b, config: two, pods: serve, stopAtCheckpoint: true, want: {image: a, config: two, state: RolledBack, checkpoint: true}}
- {image: b, config: two, pods: serve, want: {image: b, config: two, state: rolling out}}
- {image: b, config: two, pods: crash, want: {image: a, config: one, state: RolledBack, rollsBack: true}}
a workload that is deleted comes back as the last good one:
- {image: a, want: {image: a, state: complete}}
- {image: b, pods: serve, want: {image: b, state: rolling out}}
- {image: b, pods: crash, want: {image: a, state: RolledBack, rollsBack: true}}
- {image: b, delete: true, want: {image: a, state: RolledBack}}
an invalid spec still scales and rolls back:
- {image: a, want: {image: a, state: complete}}
- {image: b, pods: serve, want: {image: b, state: rolling out}}
- {replicas: 2, pods: start, want: {image: b, replicas: 2, state: rolling out}}
- {replicas: 2, pods: crash, want: {image: a, replicas: 2, state: RolledBack, rollsBack: true}}
- {replicas: 2, pods: serve, want: {image: a, replicas: 2, state: RolledBack}}
upstream's template stays until an edit, and is the way back from that:
- {image: theirs, upstream: true, want: {image: theirs, state: complete}}
- {image: a, adoptable: true, pods: serve, want: {image: theirs, state: Adopted}}
- {image: b, pods: serve, want: {image: b, state: rolling out}}
- {image: b, pods: crash, want: {image: theirs, state: RolledBack, rollsBack: true}}
upstream's template cannot stay if it cannot be applied:
- {image: theirs, env: TWICE, upstream: true, want: {image: theirs, state: complete}}
- {image: a, adoptable: true, pods: serve, want: {image: a, state: complete}}
