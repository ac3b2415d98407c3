// Package explain says what the operator does with a workload or a collector, and why.
package explain

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/otelkeeper/otelkeeper/api/v1beta1"
	"github.com/otelkeeper/otelkeeper/internal/cli/preview"
	"github.com/otelkeeper/otelkeeper/internal/core/finding"
	"github.com/otelkeeper/otelkeeper/internal/core/kube"
	"github.com/otelkeeper/otelkeeper/internal/core/objects/collector"
	"github.com/otelkeeper/otelkeeper/internal/core/otelconf"
)

// Collector describes a collector.
type Collector struct {
	Namespace string       `json:"namespace"`
	Name      string       `json:"name"`
	Mode      v1beta1.Mode `json:"mode"`
	Image     string       `json:"image,omitempty"`
	// Ready is the condition in the cluster, if the operator has set one.
	Ready      *metav1.Condition   `json:"ready,omitempty"`
	Pipelines  []otelconf.Pipeline `json:"pipelines,omitempty"`
	Connectors []otelconf.ID       `json:"connectors,omitempty"`
	Extensions []otelconf.ID       `json:"extensions,omitempty"`
	Ports      []Port              `json:"ports,omitempty"`
	// Granted are the rights that the operator grants, and Manual those that it does not.
	Granted    []rbacv1.PolicyRule `json:"grantedRights,omitempty"`
	Manual     []rbacv1.PolicyRule `json:"manualRights,omitempty"`
	Migrations []string            `json:"migrations,omitempty"`
	// Problems stop it from working as written. Warnings do not.
	Problems []string `json:"problems,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// Port is a place where a collector can be reached.
type Port struct {
	// Host is a Service as name.namespace, or localhost for a sidecar.
	Host        string          `json:"host"`
	Name        string          `json:"name"`
	Number      int32           `json:"number"`
	Protocol    corev1.Protocol `json:"protocol"`
	AppProtocol string          `json:"appProtocol,omitempty"`
	// Component is the one that listens there, if the config shows it.
	Component otelconf.ID `json:"component,omitempty"`
}

// OfCollector explains col.
func OfCollector(ctx context.Context, o *preview.Operator, col *v1beta1.OpenTelemetryCollector) (*Collector, error) {
	outcome, err := o.Collector(ctx, col)
	if err != nil {
		return nil, err
	}
	plan := outcome.Plan
	c := &Collector{
		Namespace: col.Namespace, Name: col.Name, Mode: collector.Mode(col), Image: plan.Image, Migrations: plan.Migrations,
		Ready:    meta.FindStatusCondition(col.Status.Conditions, v1beta1.ConditionReady),
		Granted:  rulesIn(plan.Objects),
		Manual:   rulesIn(plan.Manual),
		Problems: finding.Strings(plan.Errors),
		Warnings: finding.Strings(slices.Concat(plan.Warnings, plan.Waiting)),
	}
	if col.Spec.ManagementState == "unmanaged" {
		c.Warnings = append(c.Warnings, "spec.managementState: is unmanaged, so what runs may differ from this")
	}
	if !o.Watches(col.Namespace) {
		c.Problems = append(c.Problems, unwatched(col.Namespace))
	}
	if config := plan.Config; config != nil {
		c.Pipelines, c.Connectors, c.Extensions = config.Pipelines(), config.Enabled(otelconf.Connector), config.Enabled(otelconf.Extension)
		c.addPorts(config.Ports(), plan.Objects)
	}
	return c, nil
}

// Fine reports whether nothing needs attention.
func (c *Collector) Fine() bool {
	return len(c.Problems) == 0 && (c.Ready == nil || c.Ready.Status == metav1.ConditionTrue)
}

func unwatched(namespace string) string {
	return fmt.Sprintf("The operator does not watch namespace %s: add it to the operator's namespaces.", namespace)
}

func rulesIn(planned []kube.Object) []rbacv1.PolicyRule {
	var rules []rbacv1.PolicyRule
	for _, object := range planned {
		if role, ok := object.(*rbacv1.ClusterRole); ok {
			rules = append(rules, role.Rules...)
		}
	}
	return rules
}

const localhost = "localhost"

func (c *Collector) addPorts(listeners []otelconf.Port, planned []kube.Object) {
	if c.Mode == v1beta1.ModeSidecar {
		for _, l := range listeners {
			c.Ports = append(c.Ports, Port{Host: localhost, Name: l.Name, Number: l.Number, Protocol: l.Protocol, AppProtocol: l.AppProtocol, Component: l.ID})
		}
	}
	for _, object := range planned {
		if service, ok := object.(*corev1.Service); ok {
			c.Ports = append(c.Ports, servicePorts(service, listeners)...)
		}
	}
}

func servicePorts(service *corev1.Service, listeners []otelconf.Port) []Port {
	var ports []Port
	for _, p := range service.Spec.Ports {
		port := Port{Host: service.Name + "." + service.Namespace, Name: p.Name, Number: p.Port, Protocol: cmp.Or(p.Protocol, corev1.ProtocolTCP)}
		port.AppProtocol = ptr.Deref(p.AppProtocol, "")
		for _, l := range listeners {
			if l.Protocol == port.Protocol && (l.Name == p.TargetPort.StrVal || p.TargetPort.StrVal == "" && l.Number == cmp.Or(p.TargetPort.IntVal, p.Port)) {
				port.Component, port.AppProtocol = l.ID, l.AppProtocol
			}
		}
		ports = append(ports, port)
	}
	return ports
}
