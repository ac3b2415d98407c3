// Package otelconf reads, checks, migrates and renders a collector's configuration, and infers
// from it the ports and rights that the collector needs. It is pure.
package otelconf
