// Package podstate says whether a pod's injection is current, stale or missed, and counts such pods.
package podstate
