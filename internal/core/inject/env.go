package inject

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/otelkeeper/otelkeeper/internal/core/kube"
)

// helperPrefix starts the name of a variable that holds what the application itself set, where
// only the kubelet can know the value.
const helperPrefix = "OTELKEEPER_ORIGINAL_"

// environment is a container's variables while they are being edited.
type environment struct {
	entries []entry
	from    []corev1.EnvFromSource
	known   map[EnvSource]EnvKeys
}

// entry is a variable and where it came from.
type entry struct {
	corev1.EnvVar

	// origin is the index in the container's own list, or added.
	origin int
	// edited is true once the value holds something of ours.
	edited bool
}

// added is the origin of a list item that the pod did not have.
const added = -1

func newEnvironment(c *corev1.Container, known map[EnvSource]EnvKeys) *environment {
	const room = 16
	e := &environment{entries: make([]entry, len(c.Env), len(c.Env)+room), from: c.EnvFrom, known: known}
	for i, v := range c.Env {
		e.entries[i] = entry{EnvVar: v, origin: i}
	}
	return e
}

func literal(name, value string) corev1.EnvVar { return corev1.EnvVar{Name: name, Value: value} }

func podField(name, path string) corev1.EnvVar {
	return corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: path}}}
}

// last returns the index of the entry that has the last word on name, or -1.
func (e *environment) last(name string) int {
	for i := len(e.entries) - 1; i >= 0; i-- {
		if e.entries[i].Name == name {
			return i
		}
	}
	return -1
}

func (e *environment) has(name string) bool { return e.last(name) >= 0 }

func (e *environment) vars() []corev1.EnvVar {
	vars := make([]corev1.EnvVar, len(e.entries))
	for i, v := range e.entries {
		vars[i] = v.EnvVar
	}
	return vars
}

// named returns the entries of name under another name.
func (e *environment) named(name, as string) []corev1.EnvVar {
	var vars []corev1.EnvVar
	for _, v := range e.entries {
		if v.Name == name && copyable(v.EnvVar) {
			v.Name = as
			vars = append(vars, v.EnvVar)
		}
	}
	return vars
}

// copyable is false for a source newer than our types, of which a copy would be empty.
func copyable(v corev1.EnvVar) bool {
	return v.ValueFrom == nil || *v.ValueFrom != corev1.EnvVarSource{}
}

func (e *environment) insert(at int, vars ...corev1.EnvVar) {
	for i, v := range vars {
		e.entries = slices.Insert(e.entries, at+i, entry{EnvVar: v, origin: added})
	}
}

func (e *environment) add(vars ...corev1.EnvVar) { e.insert(len(e.entries), vars...) }

// addIfUnset adds each variable that neither env nor, as far as is known, envFrom sets.
func (e *environment) addIfUnset(vars ...corev1.EnvVar) {
	for _, v := range vars {
		if !e.isSet(v.Name) {
			e.add(v)
		}
	}
}

func (e *environment) isSet(name string) bool {
	return e.has(name) || len(e.envFromRefs(name, name, sourcesWithKey)) > 0
}

// setDefault adds each variable that env lacks. An entry hides envFrom, so it is followed by an
// optional reference to each source that may set it: the kubelet skips those that find nothing.
func (e *environment) setDefault(vars ...corev1.EnvVar) {
	for _, v := range vars {
		if !e.has(v.Name) {
			e.add(v)
			e.add(e.envFromRefs(v.Name, v.Name, sourcesWithKeyOrUnread)...)
		}
	}
}

// setConfigured is setDefault for an Instrumentation's variables, but leaves envFrom to merge for the hooks.
func (e *environment) setConfigured(vars []corev1.EnvVar, hooks []string) {
	for _, v := range vars {
		mergedLater := v.Name == attributesVar || slices.Contains(hooks, v.Name)
		if mergedLater && !e.has(v.Name) {
			e.add(v)
		}
		e.setDefault(v)
	}
}

// envFromFilter says which of a container's envFrom sources count as setting a variable. A source may
// be unreadable at admission, or be edited before the container starts. The more harm it does to hide
// the application's value, the more sources count.
type envFromFilter func(wasRead, hasKey bool) bool

func sourcesWithKey(_, hasKey bool) bool               { return hasKey }
func sourcesWithKeyOrUnread(wasRead, hasKey bool) bool { return hasKey || !wasRead }
func allSources(_, _ bool) bool                        { return true }

// envFromRefs returns an optional reference, called as, to each envFrom source that counts as setting name.
func (e *environment) envFromRefs(name, as string, counts envFromFilter) []corev1.EnvVar {
	var refs []corev1.EnvVar
	for _, from := range e.from {
		source, ok := SourceOf(from)
		key, prefixed := strings.CutPrefix(name, from.Prefix)
		if !ok || !prefixed || !isKey(key) {
			continue
		}
		keys, wasRead := e.known[source]
		_, hasKey := keys[key]
		if counts(wasRead, hasKey) {
			refs = append(refs, corev1.EnvVar{Name: as, ValueFrom: source.optionalKey(key)})
		}
	}
	return refs
}

// hook is a variable to which we add while keeping what the application put there.
type hook struct {
	name string
	// join returns the value for what the application set, which may be nothing.
	join func(existing string) string
	// neutral stands in for the application's value if it turns out to have none, where an empty
	// item would mean something, such as the working directory in a search path.
	neutral string
}

func joined(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(p string) bool { return p == "" }), separator)
}

// merge adds to a hook variable. A value that only the kubelet knows is moved to a helper
// variable, which is always defined: a reference to an undefined one would reach the runtime as text.
func (e *environment) merge(h hook, counts envFromFilter) {
	helper := helperPrefix + h.name
	refs := e.envFromRefs(h.name, helper, counts)
	merged := entry{EnvVar: literal(h.name, h.join(kube.EnvReference(helper))), origin: added, edited: true}
	i := e.last(h.name)
	if i < 0 {
		if len(refs) == 0 {
			merged.Value = h.join("")
		} else {
			e.add(literal(helper, h.neutral))
			e.add(refs...)
		}
		e.entries = append(e.entries, merged)
		return
	}
	current := e.entries[i]
	own := current.origin != added
	// The container's own entry hides envFrom, and an edited one has taken it in already.
	envFromIsSettled := own || current.edited || len(refs) == 0
	if current.ValueFrom == nil && envFromIsSettled {
		e.entries[i].Value, e.entries[i].edited = h.join(current.Value), true
		return
	}
	e.entries[i].Name = helper
	e.entries = slices.Insert(e.entries, i+1, merged)
	if !own {
		// What an Instrumentation sets gives way to envFrom.
		e.insert(i+1, refs...)
		refs = nil
	}
	if mayBeMissing(current.ValueFrom) {
		earlier := environment{entries: e.entries[:i]}
		e.insert(i, slices.Concat([]corev1.EnvVar{literal(helper, h.neutral)}, refs, earlier.named(h.name, helper))...)
	}
}

// mayBeMissing reports whether the kubelet may pass over a variable with this source.
func mayBeMissing(from *corev1.EnvVarSource) bool {
	switch {
	case from == nil, from.FieldRef != nil, from.ResourceFieldRef != nil:
		return false
	case from.ConfigMapKeyRef != nil:
		return isOn(from.ConfigMapKeyRef.Optional)
	case from.SecretKeyRef != nil:
		return isOn(from.SecretKeyRef.Optional)
	}
	return true
}

func isOn(flag *bool) bool { return flag != nil && *flag }

// moveLast moves a variable to the end, unless one of the container's own that follows refers to it.
func (e *environment) moveLast(name string) {
	i := e.last(name)
	needsIt := func(v entry) bool { return v.origin != added && slices.Contains(kube.EnvReferences(v.Value), name) }
	if i < 0 || slices.ContainsFunc(e.entries[i+1:], needsIt) {
		return
	}
	moved := e.entries[i]
	e.entries = append(slices.Delete(e.entries, i, i+1), moved)
}

// order puts each added variable before the first value of ours that refers to it, since the
// kubelet expands only what came earlier. The container's own entries keep their order.
func (e *environment) order() {
	sorted := make([]entry, 0, len(e.entries))
	placed := make([]bool, len(e.entries))
	var place func(int)
	place = func(i int) {
		if placed[i] {
			return
		}
		placed[i] = true
		v := e.entries[i]
		if v.origin == added || v.edited {
			for _, name := range kube.EnvReferences(v.Value) {
				for j, other := range e.entries {
					movable := other.origin == added || (other.Name == attributesVar && v.origin == added)
					if other.Name == name && name != v.Name && movable {
						place(j)
					}
				}
			}
		}
		sorted = append(sorted, v)
	}
	for i := range e.entries {
		place(i)
	}
	e.entries = sorted
}

// copyFrom copies a variable of another container, after those that its value refers to.
func (e *environment) copyFrom(from *environment, name, as string) {
	seen := map[string]bool{name: true}
	var copyAs func(name, as string)
	copyAs = func(name, as string) {
		vars := from.named(name, as)
		if len(vars) == 0 {
			vars = from.envFromRefs(name, as, sourcesWithKey)
		}
		for _, v := range vars {
			for _, needed := range kube.EnvReferences(v.Value) {
				if !seen[needed] && !e.has(needed) {
					seen[needed] = true
					copyAs(needed, needed)
				}
			}
			// A file's variable needs a mount that only the other container has.
			if v.ValueFrom == nil || v.ValueFrom.FileKeyRef == nil {
				e.add(v)
			}
		}
	}
	copyAs(name, as)
}
