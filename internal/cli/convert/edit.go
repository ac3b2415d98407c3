package convert

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/api/equality"
)

// editor changes a tree from one value to another. An entry that leaves one place and turns up in
// another moves with its comments.
type editor struct {
	removed []removal
	// slot is where a mapping lost an entry, and so where a new one goes.
	slot map[*yaml.Node]int
}

type removal struct {
	key, value *yaml.Node
	content    any
}

func indexOf(mapping *yaml.Node, name string) int {
	for i := 0; mapping != nil && mapping.Kind == yaml.MappingNode && i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == name {
			return i
		}
	}
	return -1
}

func entry(mapping *yaml.Node, name string) (key, value *yaml.Node) {
	if i := indexOf(mapping, name); i >= 0 {
		return mapping.Content[i], mapping.Content[i+1]
	}
	return nil, nil
}

// remove takes out the entries that after lacks or has another value for.
func (e *editor) remove(mapping *yaml.Node, before, after map[string]any) {
	for _, name := range slices.Sorted(maps.Keys(before)) {
		i := indexOf(mapping, name)
		kept, stays := after[name]
		unchanged := stays && equality.Semantic.DeepEqual(before[name], kept)
		if i < 0 || unchanged {
			continue
		}
		inner, wasMapping := before[name].(map[string]any)
		if innerAfter, isMapping := kept.(map[string]any); wasMapping && isMapping {
			e.remove(mapping.Content[i+1], inner, innerAfter)
			continue
		}
		e.removed = append(e.removed, removal{mapping.Content[i], mapping.Content[i+1], before[name]})
		mapping.Content = slices.Delete(mapping.Content, i, i+2)
		if first, ok := e.slot[mapping]; !ok || i < first {
			e.slot[mapping] = i
		}
	}
}

// add puts in the entries of after that differ from before.
func (e *editor) add(mapping *yaml.Node, before, after map[string]any) error {
	for _, name := range slices.Sorted(maps.Keys(after)) {
		old, had := before[name]
		if had && equality.Semantic.DeepEqual(old, after[name]) {
			continue
		}
		_, value := entry(mapping, name)
		inner, isMapping := after[name].(map[string]any)
		if value == nil {
			if moved, ok := e.take(name, after[name]); ok {
				e.insert(mapping, moved.key, moved.value)
				continue
			}
			value = &yaml.Node{Kind: yaml.MappingNode}
			if !isMapping {
				if err := value.Encode(after[name]); err != nil {
					return err
				}
			}
			e.insert(mapping, &yaml.Node{Kind: yaml.ScalarNode, Value: name}, value)
		}
		innerBefore, _ := old.(map[string]any)
		if err := e.add(value, innerBefore, inner); err != nil {
			return err
		}
	}
	return nil
}

// take finds the removed entry that a new one continues: every v1beta1 name ends in its v1alpha1 name.
func (e *editor) take(name string, content any) (removal, bool) {
	i := slices.IndexFunc(e.removed, func(r removal) bool {
		return strings.HasSuffix(strings.ToLower(name), strings.ToLower(r.key.Value)) && equality.Semantic.DeepEqual(r.content, content)
	})
	if i < 0 {
		return removal{}, false
	}
	moved := e.removed[i]
	moved.key.Value = name
	e.removed = slices.Delete(e.removed, i, i+1)
	return moved, true
}

func (e *editor) insert(mapping, key, value *yaml.Node) {
	i, ok := e.slot[mapping]
	if !ok {
		i = len(mapping.Content)
	}
	if len(mapping.Content) == 0 {
		mapping.Style = 0
	}
	mapping.Content = slices.Insert(mapping.Content, i, key, value)
	e.slot[mapping] = i + 2
}

// keepComments puts the comments of entries that are gone for good at the top of a mapping.
func (e *editor) keepComments(mapping *yaml.Node) {
	var comments []string
	for _, r := range e.removed {
		for _, top := range []*yaml.Node{r.key, r.value} {
			visit(top, func(n *yaml.Node) { comments = append(comments, n.HeadComment, n.LineComment, n.FootComment) })
		}
	}
	first := mapping.Content[0]
	first.HeadComment = joinComments(append(comments, first.HeadComment)...)
}

func joinComments(comments ...string) string {
	return strings.Join(slices.DeleteFunc(comments, func(c string) bool { return c == "" }), "\n")
}

func visit(node *yaml.Node, f func(*yaml.Node)) {
	f(node)
	for _, child := range node.Content {
		visit(child, f)
	}
}

// The YAML library keeps comments but not blank lines, so these travel as a comment.
const blankLine = "#otelkeeper:blank-line"

var markedBlankLines = regexp.MustCompile(`(?m)^(\n? *` + blankLine + `\n)+`)

func markBlankLines(root *yaml.Node, source string) {
	lines := strings.Split(source, "\n")
	visit(root, func(mapping *yaml.Node) {
		if mapping.Kind != yaml.MappingNode || mapping.Style&yaml.FlowStyle != 0 {
			return
		}
		for i := 2; i < len(mapping.Content); i += 2 {
			key := mapping.Content[i]
			above := min(key.Line, len(lines)) - 2
			for above >= 0 && strings.HasPrefix(strings.TrimSpace(lines[above]), "#") {
				above--
			}
			if above >= 0 && strings.TrimSpace(lines[above]) == "" {
				key.HeadComment = joinComments(blankLine, key.HeadComment)
			}
		}
	})
}

func restoreBlankLines(text string) string { return markedBlankLines.ReplaceAllString(text, "\n") }
