package otelconf

import (
	"testing"

	"github.com/otelkeeper/otelkeeper/internal/core/images"
)

func TestReleaseOf(t *testing.T) {
	for image, want := range map[string]string{
		images.Defaults().Collector:                                            images.CollectorVersion,
		"docker.io/otel/opentelemetry-collector-k8s:0.99.1-arm64":              "0.99.1",
		"mirror.example:5000/otel/opentelemetry-collector:0.120.0@sha256:ab12": "0.120.0",
		"otel/opentelemetry-collector:latest":                                  "",
		"otel/opentelemetry-collector@sha256:ab12":                             "",
		"registry.example/otel/collector:0.157.1":                              "",
		"registry.example/myotel/opentelemetry-collector:0.3.0":                "",
		"public.ecr.aws/aws-observability/aws-otel-collector:v0.43.0":          "",
	} {
		got := ""
		if v, known := releaseOf(image); known {
			got = v.String()
		}
		if got != want {
			t.Errorf("%s is of release %q, want %q", image, got, want)
		}
	}
}
