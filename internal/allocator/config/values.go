package config

import (
	"fmt"
	"time"

	monitoringv1 "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1"
	"github.com/prometheus/common/model"
	"go.yaml.in/yaml/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	sigsyaml "sigs.k8s.io/yaml"
)

// Duration is written as in Go (1.5s) or as in Prometheus (1d), and is not negative.
type Duration time.Duration

// Set implements flag.Value.
func (d *Duration) Set(text string) error {
	if parsed, err := time.ParseDuration(text); err == nil && parsed >= 0 {
		*d = Duration(parsed)
		return nil
	}
	parsed, err := model.ParseDuration(text)
	if err != nil {
		return fmt.Errorf("%q is not a duration, such as 30s or 5m", text)
	}
	*d = Duration(parsed)
	return nil
}

// String returns the duration as Prometheus writes it.
func (d *Duration) String() string { return model.Duration(*d).String() }

// Type implements pflag.Value.
func (*Duration) Type() string { return "duration" }

// UnmarshalYAML implements yaml.Unmarshaler.
func (d *Duration) UnmarshalYAML(unmarshal func(any) error) error {
	var text string
	if err := unmarshal(&text); err != nil {
		return err
	}
	return d.Set(text)
}

// Selector is a label selector of Kubernetes. Its keys may be in any case, as the OpenTelemetry
// Operator writes them in lower case.
type Selector struct {
	// Selector is nil if none was given.
	labels.Selector
	// err waits for Validate, which knows the selector's key.
	err error
}

// UnmarshalYAML implements yaml.Unmarshaler.
func (s *Selector) UnmarshalYAML(unmarshal func(any) error) error {
	var selector metav1.LabelSelector
	// Ignoring a misspelt key would leave a selector that matches everything.
	if err := decodeAsKubernetes(unmarshal, &selector, sigsyaml.UnmarshalStrict); err != nil {
		s.err = fmt.Errorf("it takes matchLabels and matchExpressions: %w", err)
	} else {
		s.Selector, s.err = metav1.LabelSelectorAsSelector(&selector)
	}
	return nil
}

// ScrapeClasses are prometheus-operator's scrape classes.
type ScrapeClasses []monitoringv1.ScrapeClass

// UnmarshalYAML implements yaml.Unmarshaler.
func (c *ScrapeClasses) UnmarshalYAML(unmarshal func(any) error) error {
	if err := decodeAsKubernetes(unmarshal, (*[]monitoringv1.ScrapeClass)(c), sigsyaml.Unmarshal); err != nil {
		return fmt.Errorf("prometheus_cr.scrape_classes: %w", err)
	}
	return nil
}

// decodeAsKubernetes fills a type that has only JSON tags.
func decodeAsKubernetes(unmarshal func(any) error, into any, decode func([]byte, any, ...sigsyaml.JSONOpt) error) error {
	var value any
	if err := unmarshal(&value); err != nil {
		return err
	}
	text, err := yaml.Marshal(value)
	if err != nil {
		return err
	}
	return decode(text, into)
}
