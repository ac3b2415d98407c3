package owned

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// fieldSet is an entry of managedFields: a tree whose keys are "f:name" for a member, "k:{...}" for
// a list item with those keys, "v:..." for an item of a set, and "." for the node itself.
//
// Whoever changes or removes one of our fields takes it out of our entry. So the entry shows drift
// without a comparison of values, which defaults and mutating webhooks would upset.
type fieldSet map[string]fieldSet

// parseFields returns nil for an entry that is empty or unreadable.
func parseFields(text string) fieldSet {
	var set fieldSet
	if text == "" || json.Unmarshal([]byte(text), &set) != nil {
		return nil
	}
	return set
}

// at returns the node at a path of members, or nil.
func (s fieldSet) at(path ...string) fieldSet {
	for _, name := range path {
		s = s["f:"+name]
	}
	return s
}

// item returns the node of a list item, or nil.
func (s fieldSet) item(value any) fieldSet {
	members, isObject := value.(map[string]any)
	if !isObject {
		text, _ := json.Marshal(value) // It was decoded from JSON.
		return s["v:"+string(text)]
	}
	for key, node := range s {
		var keys map[string]any
		text, ok := strings.CutPrefix(key, "k:")
		if !ok {
			continue
		}
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		if decoder.Decode(&keys) == nil && hasKeys(members, keys) {
			return node
		}
	}
	return nil
}

func hasKeys(members, keys map[string]any) bool {
	for name, want := range keys {
		got, set := members[name]
		if !set && name == "protocol" {
			got = "TCP"
		}
		if fmt.Sprint(got) != fmt.Sprint(want) {
			return false
		}
	}
	return true
}

// whole reports whether the node owns its value as one piece.
func (s fieldSet) whole() bool { return s != nil && len(s) == 0 }

// covers reports whether every field of value is in the set.
func (s fieldSet) covers(value any) bool {
	if s.whole() {
		return true
	}
	switch value := value.(type) {
	case map[string]any:
		for name, member := range value {
			if !s.at(name).covers(member) {
				return false
			}
		}
		return s != nil || len(value) == 0
	case []any:
		return !slices.ContainsFunc(value, func(item any) bool { return !s.item(item).covers(item) })
	}
	return s != nil
}

// extract returns the parts of value that are in the set.
func (s fieldSet) extract(value any) any {
	if s.whole() {
		return value
	}
	switch value := value.(type) {
	case map[string]any:
		kept := map[string]any{}
		for name, member := range value {
			if node := s.at(name); node != nil {
				kept[name] = node.extract(member)
			}
		}
		return kept
	case []any:
		var kept []any
		for _, item := range value {
			if node := s.item(item); node != nil {
				kept = append(kept, node.extract(item))
			}
		}
		return kept
	}
	return value
}
