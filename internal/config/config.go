// Package config reads the YAML files that operators write. A file is described by a tree of
// Decoders, so that every mistake can name its line, and a misspelt key the nearest valid one.
package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Decoder stores one value of a file.
type Decoder func(n *yaml.Node) error

// Keys are the keys that a mapping may have.
type Keys map[string]Decoder

// lineError is a mistake whose place is known.
type lineError struct {
	line int
	err  error
}

func (e *lineError) Error() string { return fmt.Sprintf("line %d: %v", e.line, e.err) }
func (e *lineError) Unwrap() error { return e.err }

// maxFile bounds a file, and maxValues what its aliases may expand to.
const (
	maxFile   = 1 << 20
	maxValues = 1 << 20
)

// Decode reads a file of one YAML document. An empty file stores nothing.
func Decode(file []byte, root Decoder) error {
	if len(file) > maxFile {
		return errors.New("the file is over 1 MiB: check that it is the right one")
	}
	var found *yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(file)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case err == io.EOF && found == nil:
			return nil
		case err == io.EOF:
			if budget := maxValues; !fits(found, &budget) {
				return errors.New("the file's aliases expand without bound: write the values out")
			}
			markBrokenLists(found, file)
			return root.decode(found)
		case err != nil:
			return syntaxError(file, err)
		case len(document.Content) == 0 || isNull(document.Content[0]):
		case found != nil:
			return &lineError{document.Line, errors.New("a second document: remove the --- line")}
		default:
			found = document.Content[0]
		}
	}
}

// fits reports whether n, with its aliases expanded, holds no more than budget values.
func fits(n *yaml.Node, budget *int) bool {
	for pending := []*yaml.Node{n}; len(pending) > 0; *budget-- {
		if *budget < len(pending) {
			return false
		}
		n, pending = pending[len(pending)-1], pending[:len(pending)-1]
		if pending = append(pending, n.Content...); n.Alias != nil {
			pending = append(pending, n.Alias)
		}
	}
	return true
}

func syntaxError(file []byte, err error) error {
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	for i, line := range bytes.Split(file, []byte("\n")) {
		text := bytes.TrimLeft(line, " \t")
		if len(bytes.TrimSpace(text)) > 0 && bytes.Contains(line[:len(line)-len(text)], []byte("\t")) {
			return &lineError{i + 1, errors.New("a tab in the indentation: YAML needs spaces")}
		}
		if bytes.HasPrefix(text, []byte("```")) {
			return &lineError{i + 1, errors.New("a Markdown fence: remove the line")}
		}
		if setting, _, _ := bytes.Cut(text, []byte("#")); bytes.Contains(setting, []byte("\u00a0")) {
			return &lineError{i + 1, errors.New("a no-break space: type an ordinary one")}
		}
	}
	if strings.Contains(message, "UTF-8") {
		return errors.New("the file is not UTF-8: save it in that encoding")
	}
	return errors.New(message + `; check the indentation, and quote a value such as "*" that starts with a symbol`)
}

func (d Decoder) decode(n *yaml.Node) error {
	line := n.Line
	if n.Alias != nil {
		n = n.Alias
	}
	err := d(n)
	if _, placed := errors.AsType[*lineError](err); err != nil && !placed {
		return &lineError{line, err}
	}
	return err
}

// Then is d followed by a check of what it stored.
func (d Decoder) Then(check func() error) Decoder {
	return func(n *yaml.Node) error {
		if err := d(n); err != nil {
			return err
		}
		return check()
	}
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Tag == "!!null" }

// Skip stores nothing.
func Skip(*yaml.Node) error { return nil }

// Mapping reads a mapping with only the given keys.
func Mapping(keys Keys) Decoder {
	return Pairs(func(key string) (Decoder, error) {
		if value, ok := keys[key]; ok {
			return value, nil
		}
		valid := slices.Sorted(maps.Keys(keys))
		nearest := slices.MinFunc(valid, func(a, b string) int { return distance(key, a) - distance(key, b) })
		return nil, fmt.Errorf("unknown key %q: did you mean %q? The keys here are %s", key, nearest, strings.Join(valid, ", "))
	})
}

// Pairs reads a mapping, with the Decoder that valueOf gives for each key.
func Pairs(valueOf func(key string) (Decoder, error)) Decoder {
	return func(n *yaml.Node) error {
		if n.Kind != yaml.MappingNode && !isNull(n) {
			return errors.New(`expected lines of the form "key: value"`)
		}
		seen := make(map[string]int)
		for pair := range slices.Chunk(n.Content, 2) {
			key := pair[0]
			value, err := valueOf(key.Value)
			if first := seen[key.Value]; first > 0 {
				err = fmt.Errorf("key %q is also on line %d: keep one", key.Value, first)
			}
			if err != nil {
				return &lineError{key.Line, err}
			}
			seen[key.Value] = key.Line
			if err := value.decode(pair[1]); err != nil {
				return err
			}
		}
		return nil
	}
}

// distance counts the edits between what was typed and a key, with case and dashes set aside.
func distance(typed, key string) int {
	typed = strings.ReplaceAll(strings.ToLower(typed[:min(len(typed), 100)]), "-", "_")
	key = strings.ToLower(key)
	row := make([]int, len(key)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(typed) {
		diagonal := row[0]
		row[0]++
		for j := range len(key) {
			if typed[i] != key[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(key)]
}

// HasKey reports whether a file is a mapping with this key, which tells one kind of file from another.
func HasKey(file []byte, key string) (found bool) {
	_ = Decode(file, Pairs(func(name string) (Decoder, error) { // whoever reads the file reports its mistakes
		found = found || name == key
		return Skip, nil
	}))
	return found
}
