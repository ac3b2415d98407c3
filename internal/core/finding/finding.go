// Package finding carries what validation and rendering have to tell a user.
package finding

import (
	"errors"
	"fmt"
	"strings"
)

// Finding is one problem with one field.
type Finding struct {
	// Field is the path from the resource's root, such as spec.ports[0].name.
	Field string `json:"field"`
	// Message says on one line what is wrong and how to fix it.
	Message string `json:"message"`
}

// New returns a finding about field.
func New(field, format string, args ...any) Finding {
	return Finding{Field: field, Message: fmt.Sprintf(format, args...)}
}

func (f Finding) String() string {
	if f.Field == "" {
		return f.Message
	}
	return f.Field + ": " + f.Message
}

// Strings returns each finding as a line.
func Strings(findings []Finding) []string {
	var lines []string
	for _, f := range findings {
		lines = append(lines, f.String())
	}
	return lines
}

// Report collects findings. Errors stop a resource from being rolled out; warnings do not.
type Report struct {
	Errors   []Finding `json:"errors,omitempty"`
	Warnings []Finding `json:"warnings,omitempty"`
}

// Errorf adds an error about field.
func (r *Report) Errorf(field, format string, args ...any) {
	r.Errors = append(r.Errors, New(field, format, args...))
}

// Warnf adds a warning about field.
func (r *Report) Warnf(field, format string, args ...any) {
	r.Warnings = append(r.Warnings, New(field, format, args...))
}

// Merge adds the findings of other.
func (r *Report) Merge(other Report) {
	r.Errors = append(r.Errors, other.Errors...)
	r.Warnings = append(r.Warnings, other.Warnings...)
}

// Err returns the errors as one, or nil if there are none.
func (r Report) Err() error {
	if len(r.Errors) == 0 {
		return nil
	}
	return errors.New(strings.Join(Strings(r.Errors), "; "))
}
