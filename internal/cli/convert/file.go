package convert

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"strings"

	yamlv3 "go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/otelkeeper/otelkeeper/internal/cli/manifest"
	"github.com/otelkeeper/otelkeeper/internal/core/finding"
	"github.com/otelkeeper/otelkeeper/internal/core/kube"
	"github.com/otelkeeper/otelkeeper/internal/core/otelconf"
)

// File rewrites the text of the parts of file that hold v1alpha1 collectors, and returns how many
// collectors it converted. A part with an error stays as it was, and so do all other parts.
func File(file *manifest.File) (int, []manifest.Problem) {
	converted := 0
	var problems []manifest.Problem
	for _, part := range file.Parts {
		n, found := rewritePart(part)
		converted, problems = converted+n, append(problems, found...)
	}
	return converted, problems
}

func rewritePart(part *manifest.Part) (int, []manifest.Problem) {
	var problems []manifest.Problem
	wanted := map[int]*unstructured.Unstructured{}
	var last *manifest.Document
	for i, d := range part.Documents {
		if d.Object.GroupVersionKind().GroupKind() != kube.Collector.GroupKind() {
			continue
		}
		converted, report := Object(d.Object)
		problems = append(problems, d.Problems(report)...)
		if repeated := d.RepeatedKeys(); len(report.Errors)+len(repeated) > 0 {
			return 0, append(problems, repeated...)
		}
		if converted != nil {
			wanted[i], last = converted, d
		}
	}
	if last == nil {
		return 0, problems
	}
	text, err := convertedText(part, wanted)
	if err != nil {
		var report finding.Report
		report.Errorf("", "cannot be rewritten, as %v: convert it by hand", err)
		return 0, append(problems, last.Problems(report)...)
	}
	part.Text = text
	return len(wanted), problems
}

// convertedText edits a fresh tree of the part, and proves the result by reading it back.
func convertedText(original *manifest.Part, wanted map[int]*unstructured.Unstructured) (string, error) {
	source := original.Text
	if original.JSON {
		data, err := jsonAsYAML(source)
		if err != nil {
			return "", err
		}
		source = data
	}
	part := manifest.Parse("", []byte(source)).Parts[0]
	if part.Root == nil || len(part.Documents) != len(original.Documents) {
		return "", errors.New("its YAML cannot be read with its comments")
	}
	markBlankLines(part.Root, source)
	for i, want := range wanted {
		if err := editCollector(part.Documents[i], want); err != nil {
			return "", err
		}
	}
	text, err := encode(part.Root, source)
	if err != nil {
		return "", err
	}
	if !readsBack(text, original.Documents, wanted) {
		return "", errors.New("its anchors, merge keys or folded text would change their meaning")
	}
	if original.JSON {
		return yamlAsJSON(text)
	}
	return text, nil
}

func editCollector(d *manifest.Document, want *unstructured.Unstructured) error {
	_, spec := entry(d.Node, "spec")
	_, version := entry(d.Node, "apiVersion")
	key, value := entry(spec, "config")
	if value == nil || version == nil {
		return errors.New("its apiVersion, spec or config is not written out")
	}
	version.Value = want.GetAPIVersion()
	before, after := specWithoutConfig(d.Object), specWithoutConfig(want)
	e := &editor{slot: map[*yamlv3.Node]int{}}
	e.remove(spec, before, after)
	if err := e.add(spec, before, after); err != nil {
		return err
	}
	e.keepComments(spec)
	if text, isText, _ := unstructured.NestedString(d.Object.Object, "spec", "config"); isText {
		return unfoldConfig(key, value, text)
	}
	return nil
}

func specWithoutConfig(object *unstructured.Unstructured) map[string]any {
	spec, _ := object.Object["spec"].(map[string]any)
	spec = maps.Clone(spec)
	delete(spec, "config")
	return spec
}

func readsBack(text string, before []*manifest.Document, wanted map[int]*unstructured.Unstructured) bool {
	after := manifest.Documents(manifest.Parse("", []byte(text)))
	if len(after) != len(before) {
		return false
	}
	for i, d := range after {
		got, want := d.Object, before[i].Object
		if wanted[i] != nil {
			got, want = withComparableConfig(got), withComparableConfig(wanted[i])
		}
		if !equality.Semantic.DeepEqual(got, want) {
			return false
		}
	}
	return true
}

// withComparableConfig replaces the config by its rendered text, in which it makes no difference
// whether settings are null or empty.
func withComparableConfig(object *unstructured.Unstructured) *unstructured.Unstructured {
	object = object.DeepCopy()
	spec, _ := object.Object["spec"].(map[string]any)
	raw, err := json.Marshal(spec["config"])
	if config, _ := otelconf.Parse(raw, ""); err == nil && config != nil {
		spec["config"] = emptySection.ReplaceAllString(strings.ReplaceAll(config.YAML(), ": null\n", ": {}\n"), "")
	}
	return object
}

var emptySection = regexp.MustCompile(`(?m)^\w+: \{\}\n`)

// flushList matches a list whose dashes stand under its key.
var flushList = regexp.MustCompile(`(?m)^( *)[^\s#-].*:\n( *)- `)

// encode writes a tree with the list indentation of source, and its marked blank lines.
func encode(root *yamlv3.Node, source string) (string, error) {
	visit(root, func(n *yamlv3.Node) {
		// The library would write out the tag of a merge key, and in brackets turn nothing into ''.
		if n.Tag == "!!merge" {
			n.Tag = ""
		}
		for _, child := range n.Content {
			if n.Style&yamlv3.FlowStyle != 0 && child.Tag == "!!null" {
				child.Value = "null"
			}
		}
	})
	var out strings.Builder
	encoder := yamlv3.NewEncoder(&out)
	encoder.SetIndent(2)
	if match := flushList.FindStringSubmatch(source); match != nil && match[1] == match[2] {
		encoder.CompactSeqIndent()
	}
	if err := errors.Join(encoder.Encode(root), encoder.Close()); err != nil {
		return "", fmt.Errorf("it cannot be encoded: %w", err)
	}
	return restoreBlankLines(out.String()), nil
}

// jsonAsYAML goes through a decoder, because some escapes of JSON are not YAML.
func jsonAsYAML(text string) (string, error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		return "", err
	}
	data, err := yaml.Marshal(value)
	return string(data), err
}

func yamlAsJSON(text string) (string, error) {
	data, err := yaml.YAMLToJSON([]byte(text))
	if err != nil {
		return "", err
	}
	var out bytes.Buffer
	err = json.Indent(&out, data, "", "  ")
	return out.String() + "\n", err
}
