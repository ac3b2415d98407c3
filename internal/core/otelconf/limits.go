package otelconf

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"
)

// The limits of a config, as written and again with its aliases expanded.
const (
	// MaxBytes is also the most that a ConfigMap holds.
	MaxBytes = 1 << 20
	// MaxValues counts mappings, lists and scalars, but not keys.
	MaxValues = 25_000
	// MaxDepth counts mappings and lists inside each other.
	MaxDepth = 64
)

const shrinkAdvice = "split it among several collectors, or move large parts to a mounted file and refer to it with ${file:...}"

var (
	errTooLarge = fmt.Errorf("is larger than the limit of 1 MiB, with aliases expanded: %s", shrinkAdvice)
	errTooMany  = fmt.Errorf("has more than the limit of %d values, with aliases expanded: %s", MaxValues, shrinkAdvice)
	errTooDeep  = fmt.Errorf("is nested deeper than the limit of %d levels: flatten it, and check that no anchor contains itself",
		MaxDepth)
)

// checkText refuses text before a parser builds a tree of it, which can take a hundred times its
// size. Every value but the first needs a comma, an opening bracket or, in YAML, an indicator.
// Those inside strings and comments count too, so there is room for twice as many as values.
func checkText(text []byte, indicators int) error {
	if len(text) > MaxBytes {
		return errTooLarge
	}
	marks := indicators
	for _, mark := range []byte(",[{") {
		marks += bytes.Count(text, []byte{mark})
	}
	if marks > 2*MaxValues {
		return errTooMany
	}
	return nil
}

// countIndicators counts the colons, dashes and question marks that may start a YAML value.
func countIndicators(text []byte) int {
	count := 0
	for i, b := range text {
		// Some line breaks are not ASCII.
		endsWord := i+1 == len(text) || text[i+1] <= ' ' || text[i+1] >= utf8.RuneSelf
		// In brackets, a colon needs no space after it unless the key is plain text.
		followsKey := b == ':' && i > 0 && strings.IndexByte("\"']} \t\r\n", text[i-1]) >= 0
		standsAlone := (b == ':' || b == '-') && endsWord
		if b == '?' || standsAlone || followsKey {
			count++
		}
	}
	return count
}

// budget measures a tree while it is built.
type budget struct{ values, bytes int }

// spend accounts for one value with size bytes of text, which lies in depth mappings and lists.
func (b *budget) spend(size, depth int) error {
	b.values++
	b.bytes += size
	switch {
	case depth > MaxDepth:
		return errTooDeep
	case b.values > MaxValues:
		return errTooMany
	case b.bytes > MaxBytes:
		return errTooLarge
	}
	return nil
}
