package restart

import "time"

// The annotations of this package.
const (
	// AnnotationRestart, on a workload or its namespace, is "auto" or "never".
	AnnotationRestart = "otelkeeper.dev/restart"
	// AnnotationRestartedAt, on a pod template, is the edit that makes the workload replace its pods.
	AnnotationRestartedAt = "otelkeeper.dev/restarted-at"
	// AnnotationLastRestart, on a workload, holds its Record.
	AnnotationLastRestart = "otelkeeper.dev/last-restart"
)

const (
	// SettleTime is how long a change must stand before it restarts anything, so that several
	// edits make one restart and every webhook replica has seen them.
	SettleTime = 10 * time.Second
	// minReadyTime is how long new pods must stay ready before the next workload has its turn. A pod
	// with no readiness probe is ready in the moment before it crashes.
	minReadyTime = 5 * time.Second
	// unstableMinReadyTime takes its place for a pod that has crashed once already.
	unstableMinReadyTime = time.Minute
	// watchTime is how long after a finished restart a crash is still put down to it.
	watchTime = 5 * time.Minute
	// stallTime is how long a restart may make no progress before it gives up its turn.
	stallTime = 10 * time.Minute
	// startGrace is how long a new pod may fail to pull or create a container: registries hiccup.
	startGrace = 30 * time.Second
	// refusalGrace is how long a restarted workload may be short of pods.
	refusalGrace = 2 * time.Minute
	// unstableTime is how long a crash makes a pod count as unstable.
	unstableTime = 10 * time.Minute
)

// Settings say which workloads are restarted, and how fast.
type Settings struct {
	// Auto restarts every workload that has not opted out.
	Auto bool
	// Concurrency is how many workloads may be restarting at once.
	Concurrency int
}

// DefaultSettings returns the settings of an operator that was given none.
func DefaultSettings() Settings {
	return Settings{Concurrency: 3}
}
