package settings

import (
	"strings"
)

// kind is how an option's values are written.
type kind string

const (
	kindBool kind = "bool"
	kindText kind = "string"
	// kindList is separated by commas, and its flag may be repeated.
	kindList kind = "strings"
	// kindRepeated is a kindList whose flag takes one item each time, which may hold commas.
	kindRepeated kind = "stringArray"
)

// option is one setting: a flag, a variable and a key in the file.
type option struct {
	flag string
	// variable and key are empty if there is none.
	variable, key string
	kind          kind
	// fallback is the value if none is given. If it is empty, set is not called.
	fallback string
	usage    string
	// set is called for each item of a list.
	set func(string) error
	// noEffect says why a value changes nothing here, or returns "" if it does.
	noEffect func(string) string
}

// newOption returns an option that upstream has too, whose variable and key follow from its flag.
func newOption(flag string, k kind, fallback, usage string, set func(string) error) option {
	return option{flag: flag, variable: upperSnake(flag), key: flag, kind: k, fallback: fallback, usage: usage, set: set}
}

func upperSnake(flag string) string { return strings.ToUpper(strings.ReplaceAll(flag, "-", "_")) }

func (o option) withVariable(name string) option { o.variable = name; return o }

func (o option) withKey(key string) option { o.key = key; return o }

func (o option) flagOnly() option { return o.withVariable("").withKey("") }

// ours marks an option that upstream lacks.
func (o option) ours() option { return o.withVariable("OTELKEEPER_" + o.variable) }

// ignored returns an option of upstream's that is accepted and changes nothing.
func ignored(flag string, k kind, why string) option {
	o := newOption(flag, k, "", "No effect: "+why, setText(new(string)))
	o.noEffect = func(string) string { return why }
	if k == kindBool {
		o.set = setBool(new(bool))
		o.noEffect = func(value string) string {
			if on, _ := parseBool(value); on {
				return why
			}
			return ""
		}
	}
	return o
}
