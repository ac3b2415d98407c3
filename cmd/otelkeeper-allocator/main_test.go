// The tag leaves most providers out. `make test-providers` runs this test without it.
//go:build !remove_all_sd

package main

import (
	"slices"
	"testing"

	"github.com/prometheus/prometheus/discovery"
)

// A provider that is not linked makes its section an unknown key, and its jobs empty.
func TestProvidersAreLinked(t *testing.T) {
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
