// Package explain says what the operator does with a workload or a collector, and why.
package explain
