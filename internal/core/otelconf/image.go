package otelconf

import (
	"fmt"
	"regexp"
	"strconv"
)

// release is the collector version 0.minor.patch.
type release struct{ minor, patch int }

func (v release) before(other release) bool {
	return v.minor < other.minor || (v.minor == other.minor && v.patch < other.patch)
}

func (v release) String() string { return fmt.Sprintf("0.%d.%d", v.minor, v.patch) }

// officialImage matches the collector project's own images, also behind a mirror that keeps their
// whole path. Other distributions number their releases in their own ways.
var officialImage = regexp.MustCompile(`(?:^|/)(?:otel|open-telemetry/opentelemetry-collector-releases)/` +
	`opentelemetry-collector(?:-contrib|-k8s|-otlp)?:v?0\.(\d{1,4})\.(\d{1,4})(?:-[\w.-]+)?(?:@sha256:[0-9a-f]+)?$`)

func releaseOf(image string) (release, bool) {
	match := officialImage.FindStringSubmatch(image)
	if match == nil {
		return release{}, false
	}
	// The pattern admits only short numbers.
	minor, _ := strconv.Atoi(match[1])
	patch, _ := strconv.Atoi(match[2])
	return release{minor, patch}, true
}
