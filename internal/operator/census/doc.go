// Package census counts the pods by the state of their injection, and publishes the counts in status.pods
// and as metrics. It runs on the leader, with restarts on or off, and changes no workload or condition.
//
//	inventory ─── pods ───► count ───► publish ───► status.pods, metrics
//	resources,   ─ edits ─►   │           ▲
//	namespaces,               │ Count     │ each workload's restart status
//	policies                  └► Restarter┘
//
// Each step is a task on one work queue, so a burst of events costs one count and one round of writes.
package census
