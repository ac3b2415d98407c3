// Package objects holds what the builders of collectors, allocators and bridges share. A builder is
// pure: a resource and facts go in, a Plan comes out.
package objects
