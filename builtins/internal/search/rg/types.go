package rg

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/nacre-sh/nacre/builtins/internal/ignore"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// fileTypes are the built-in types with the changes of --type-clear and --type-add.
type fileTypes struct {
	changed map[string][]string
}

func (t *fileTypes) globs(name string) []string {
	if globs, ok := t.changed[name]; ok {
		return globs
	}
	for line := range strings.Lines(builtinTypes) {
		if rest, ok := strings.CutPrefix(line, name); ok && strings.HasPrefix(rest, ": ") {
			return strings.Split(rest[2:len(rest)-1], ", ")
		}
	}
	return nil
}

func (t *fileTypes) names() []string {
	names := slices.Collect(maps.Keys(t.changed))
	for line := range strings.Lines(builtinTypes) {
		name, _, _ := strings.Cut(line, ":")
		names = append(names, name)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return t.globs(name) == nil })
}

func (c *rg) fileTypes() (*fileTypes, error) {
	t := &fileTypes{changed: map[string][]string{}}
	for _, name := range c.clearedTypes {
		t.changed[name] = nil
	}
	for _, definition := range c.addedTypes {
		if !t.add(definition) {
			return nil, errors.New("invalid definition (format is type:glob, e.g., html:*.html)")
		}
	}
	return t, nil
}

// add reads NAME:GLOB or NAME:include:TYPE,TYPE.
func (t *fileTypes) add(definition string) bool {
	parts := strings.Split(definition, ":")
	name := parts[0]
	odd := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }
	switch {
	case slices.Contains(parts, ""), name == "all", strings.ContainsFunc(name, odd):
		return false
	case len(parts) == 2:
		t.changed[name] = append(t.globs(name), parts[1])
		return true
	case len(parts) != 3 || parts[1] != "include":
		return false
	}
	for other := range strings.SplitSeq(parts[2], ",") {
		if t.globs(other) == nil {
			return false
		}
		t.changed[name] = append(t.globs(name), t.globs(other)...)
	}
	return true
}

func (t *fileTypes) print(out *command.Writer) {
	for _, name := range t.names() {
		out.WriteString(name + ": " + strings.Join(slices.Sorted(slices.Values(t.globs(name))), ", ") + "\n")
	}
}

// addTo adds the globs of a type to list, each after prefix.
func (t *fileTypes) addTo(list *ignore.List, name, prefix string) error {
	globs := t.globs(name)
	if name == "all" {
		for _, each := range t.names() {
			globs = append(globs, t.globs(each)...)
		}
	}
	if globs == nil {
		return errors.New("unrecognized file type: " + name)
	}
	for _, glob := range globs {
		if err := list.AddGlob("", 0, prefix+glob); err != nil {
			return err
		}
	}
	return nil
}
