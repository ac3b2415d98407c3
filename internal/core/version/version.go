// Package version names this release.
package version

// Version is the release, and the tag of its images.
const Version = "0.1.0"
