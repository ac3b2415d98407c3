// Package pod is the webhook that injects agents and the sidecar. It admits every pod, whatever
// goes wrong.
package pod
