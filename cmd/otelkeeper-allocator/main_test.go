package main

import (
	"runtime/debug"
	"slices"
	"testing"

	"github.com/prometheus/prometheus/discovery"
)

// A provider that is not linked makes its section an unknown key, and its jobs empty.
func TestProvidersAreLinked(t *testing.T) {
	build, _ := debug.ReadBuildInfo()
	if slices.Contains(build.Settings, debug.BuildSetting{Key: "-tags", Value: "remove_all_sd"}) {
		t.Skip("this build leaves most providers out on purpose: `make test-providers` runs the test")
	}
	linked := discovery.RegisteredConfigNames()
	for _, name := range []string{
		"azure", "consul", "digitalocean", "dns", "docker", "dockerswarm", "ec2", "eureka", "file", "gce", "hetzner", "http", "ionos", "kubernetes", "kuma",
		"lightsail", "linode", "marathon", "nerve", "nomad", "openstack", "ovhcloud", "puppetdb", "scaleway", "serverset", "triton", "uyuni", "vultr",
	} {
		if !slices.Contains(linked, name) {
			t.Errorf("%s is not among %v", name, linked)
		}
	}
}
