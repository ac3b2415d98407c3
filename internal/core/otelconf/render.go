package otelconf

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// ordered is a mapping whose keys have a fixed order.
type ordered struct {
	keys    []string
	members object
}

// pick returns those of the keys that o has, in the given order.
func pick(o object, keys ...string) ordered {
	out := ordered{members: o}
	for _, key := range keys {
		if _, ok := o[key]; ok {
			out.keys = append(out.keys, key)
		}
	}
	return out
}

// MarshalJSON keeps the order.
func (o ordered) MarshalJSON() ([]byte, error) {
	members := make([]string, len(o.keys))
	for i, key := range o.keys {
		value, err := json.Marshal(o.members[key])
		if err != nil {
			return nil, err
		}
		members[i] = strconv.Quote(key) + ":" + string(value)
	}
	return []byte("{" + strings.Join(members, ",") + "}"), nil
}

// layout orders the sections. Every other mapping is sorted by key.
func layout(root object) ordered {
	top := object{"service": pick(objectAt(root, "service"), "extensions", "telemetry", "pipelines")}
	var keys []string
	for _, kind := range sectionOrder {
		if section, ok := root[kind.Section()]; ok {
			top[kind.Section()] = section
			keys = append(keys, kind.Section())
		}
	}
	return ordered{keys: append(keys, "service"), members: top}
}

// Hash returns the SHA-256 that the OpenTelemetry Operator computes for this config, so that a
// ConfigMap keeps its name across a switch. As there, numbers count as 64-bit floats.
func (c *Config) Hash() string {
	floats := mapObject(c.root, func(scalar any) any {
		switch n := scalar.(type) {
		case int64:
			return float64(n)
		case uint64:
			return float64(n)
		default:
			return finite(scalar)
		}
	})
	sum := sha256.Sum256(marshalJSON(layout(floats)))
	return hex.EncodeToString(sum[:])
}

// finite turns the numbers that JSON cannot hold into their YAML spelling.
func finite(scalar any) any {
	if f, ok := scalar.(float64); ok && (math.IsInf(f, 0) || math.IsNaN(f)) {
		return formatFloat(f)
	}
	return scalar
}

// marshalJSON encodes a tree whose numbers are finite, which cannot fail.
func marshalJSON(tree any) []byte {
	data, _ := json.Marshal(tree)
	return data
}

// YAML returns the text of the collector's config file.
func (c *Config) YAML() string {
	var w yamlWriter
	w.value(layout(c.root), 0, true)
	return w.String()
}

// JSONToYAML writes JSON as YAML with sorted keys, in the way that a config is written and under
// the same limits.
func JSONToYAML(data []byte) (string, error) {
	value, err := decodeJSON(data)
	if err != nil {
		return "", fmt.Errorf("the config %w", err)
	}
	var w yamlWriter
	w.value(value, 0, true)
	return w.String(), nil
}

// yamlWriter writes block-style YAML. The library's encoder holds some hundred bytes for every
// key and value until it ends, which the operator's memory limit does not allow for a large config.
type yamlWriter struct{ strings.Builder }

// value writes a value and ends the line. With inline, a mapping or list starts on the current
// line, as it does after a dash. Otherwise the line so far ends in a key's colon.
func (w *yamlWriter) value(value any, indent int, inline bool) {
	if o, ok := value.(object); ok {
		value = ordered{keys: sortedKeys(o), members: o}
	}
	mapping, _ := value.(ordered)
	list, _ := value.([]any)
	for i, key := range mapping.keys {
		w.startEntry(i, indent, inline)
		w.key(key, indent)
		w.value(mapping.members[key], indent+2, false)
	}
	for i, item := range list {
		w.startEntry(i, indent, inline)
		w.WriteString("- ")
		w.value(item, indent+2, true)
	}
	if len(mapping.keys)+len(list) == 0 {
		if !inline {
			w.WriteByte(' ')
		}
		w.WriteString(formatScalar(value) + "\n")
	}
}

func (w *yamlWriter) startEntry(i, indent int, inline bool) {
	if i == 0 && inline {
		return
	}
	if i == 0 {
		w.WriteByte('\n')
	}
	w.WriteString(strings.Repeat(" ", indent))
}

func (w *yamlWriter) key(key string, indent int) {
	// YAML looks only this far for the colon of a key that no question mark announces.
	const longestSimpleKey = 1000
	text := formatString(key)
	if len(text) > longestSimpleKey {
		text = "? " + text + "\n" + strings.Repeat(" ", indent)
	}
	w.WriteString(text + ":")
}

func formatScalar(value any) string {
	switch v := value.(type) {
	case nil:
		return "null"
	case ordered:
		return "{}"
	case []any:
		return "[]"
	case string:
		return formatString(v)
	case float64:
		return formatFloat(v)
	default:
		return fmt.Sprint(v)
	}
}

func formatFloat(f float64) string {
	text := strconv.FormatFloat(f, 'g', -1, 64)
	switch {
	case math.IsNaN(f):
		return ".nan"
	case math.IsInf(f, 0):
		return strings.TrimPrefix(text[:1], "+") + ".inf"
	case !strings.ContainsAny(text, ".e"):
		return text + ".0"
	default:
		return text
	}
}

var (
	// Of text that starts with a digit, only durations, sizes and IPv4 addresses go unquoted.
	plainStart = regexp.MustCompile(`^([A-Za-z/$_(^]|\d+(ns|us|ms|s|m|h|[KMG]i?B)$|\d+\.\d+\.\d+\.\d+)`)
	// These are booleans or null in YAML 1.1, which Kubernetes and Prometheus read.
	lookAlike = regexp.MustCompile(`^(?i:y|n|yes|no|on|off|true|false|null)$`)
)

// formatString quotes everything that is not certain to be read back as the same string.
func formatString(s string) string {
	plain := plainStart.MatchString(s) && !lookAlike.MatchString(s) &&
		!strings.Contains(s, ": ") && !strings.Contains(s, " #") &&
		!strings.HasSuffix(s, ":") && !strings.HasSuffix(s, " ") &&
		!strings.ContainsFunc(s, func(r rune) bool { return !strconv.IsPrint(r) })
	if plain {
		return s
	}
	// For valid UTF-8, every escape that Go writes means the same in YAML.
	return strconv.Quote(s)
}
