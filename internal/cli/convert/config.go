package convert

import (
	"errors"
	"regexp"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/otelkeeper/otelkeeper/internal/core/otelconf"
)

// oldBoolean matches what the collector reads as a string and kubectl as a boolean.
var oldBoolean = regexp.MustCompile(`^(y|Y|yes|Yes|YES|n|N|no|No|NO|on|On|ON|off|Off|OFF)$`)

// unfoldConfig replaces the string under key by the YAML in it.
func unfoldConfig(key, value *yaml.Node, text string) error {
	var document yaml.Node
	if yaml.Unmarshal([]byte(text), &document) != nil || len(document.Content) == 0 {
		return errors.New("its config is not valid YAML")
	}
	config := document.Content[0]
	markBlankLines(config, text)
	fillEmptyComponents(config)
	visit(config, func(n *yaml.Node) {
		if n.Kind == yaml.ScalarNode && n.Style == 0 && oldBoolean.MatchString(n.Value) {
			n.Style = yaml.DoubleQuotedStyle
		}
	})
	first := config.Content[0]
	first.HeadComment = joinComments(document.HeadComment, first.HeadComment)
	key.FootComment = joinComments(document.FootComment, key.FootComment, value.FootComment)
	key.HeadComment = joinComments(key.HeadComment, value.LineComment)
	*value = *config
	return nil
}

// fillEmptyComponents writes {} where a null stands for default settings, since the tools that
// apply an object drop its nulls. Elsewhere a null means unset, and may be dropped.
func fillEmptyComponents(config *yaml.Node) {
	var sections []string
	for _, kind := range otelconf.Kinds() {
		sections = append(sections, kind.Section())
	}
	for i := 0; i < len(config.Content); i += 2 {
		if !slices.Contains(sections, config.Content[i].Value) {
			continue
		}
		section := config.Content[i+1]
		fill(config.Content[i], section)
		fillMembers(section)
		for j := 1; j < len(section.Content); j += 2 {
			for _, name := range []string{"protocols", "scrapers"} {
				_, members := entry(section.Content[j], name)
				fillMembers(members)
			}
		}
	}
}

func fillMembers(mapping *yaml.Node) {
	if mapping != nil && mapping.Kind == yaml.AliasNode {
		mapping = mapping.Alias
	}
	for i := 0; mapping != nil && mapping.Kind == yaml.MappingNode && i < len(mapping.Content); i += 2 {
		fill(mapping.Content[i], mapping.Content[i+1])
	}
}

func fill(key, value *yaml.Node) {
	if value.Kind == yaml.ScalarNode && value.ShortTag() == "!!null" {
		value.Kind, value.Tag, value.Value, value.Style = yaml.MappingNode, "", "", yaml.FlowStyle
		value.LineComment, key.LineComment = joinComments(key.LineComment, value.LineComment), ""
	}
}
