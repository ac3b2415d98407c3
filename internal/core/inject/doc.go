// Package inject adds agents and the collector sidecar to a pod. It is pure: a pod and facts go
// in, a pod and decisions come out.
//
// An injection has three steps, and the caller reads what each needs before it:
//
//  1. Resolve turns annotations and policies into a Request, with an Ask for each language.
//  2. The Lookups of each Ask find its resource, which becomes a Source. NewSelection joins them.
//     A Selection depends on no pod's spec, so its Hash also tells whether a running pod is stale.
//  3. Inject tries each Choice on a copy of the pod. One that fails leaves only a Problem.
//
// A language is one file, and one entry of languages.
package inject
