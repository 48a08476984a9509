package query

import (
	"errors"
	"fmt"
	"strings"

	"github.com/itchyny/gojq"

	"github.com/nacre-sh/nacre/builtins/internal/data/value"
)

// CompileError is a fault in a program.
type CompileError struct {
	message, source string
	offset          int
}

// Error quotes the line as jq does, which pads it with a space for each byte before the fault.
func (e *CompileError) Error() string {
	before := e.source[:e.offset]
	start := strings.LastIndexByte(before, '\n') + 1
	line, _, _ := strings.Cut(e.source[start:], "\n")
	return fmt.Sprintf("%s at <top-level>, line %d:\n%s%*s", e.message, strings.Count(before, "\n")+1, line, e.offset-start, "")
}

func syntaxError(source string, err error) error {
	e := &CompileError{source: source, offset: max(len(source)-1, 0)}
	found := "$end"
	if cause, ok := errors.AsType[*gojq.ParseError](err); ok && cause.Token != "" {
		found, e.offset = "'"+cause.Token+"'", max(min(cause.Offset, len(source))-len(cause.Token), 0)
	}
	e.message = "syntax error, unexpected " + found + " (Unix shell quoting issues?)"
	return e
}

// undefinedError rewords gojq's "function not defined: f/1" and its like.
func undefinedError(source string, err error) error {
	_, name, ok := strings.Cut(err.Error(), " not defined: ")
	if !ok {
		return &CompileError{err.Error(), source, 0}
	}
	word, _, _ := strings.Cut(name, "/")
	return &CompileError{name + " is not defined", source, findWord(source, word)}
}

// findWord guesses where a name is used, since gojq's trees have no positions.
func findWord(source, word string) int {
	inName := func(i int) bool {
		return i >= 0 && i < len(source) && (source[i]|0x20-'a' < 26 || source[i]-'0' < 10 || source[i] == '_')
	}
	for i := range len(source) {
		if strings.HasPrefix(source[i:], word) && !inName(i-1) && !inName(i+len(word)) &&
			(i == 0 || !strings.ContainsAny(source[i-1:i], `.$"`)) {
			return i
		}
	}
	return 0
}

// describe names a value as jq's messages do: its type, and the start of its text.
func (m *machine) describe(v value.Value) string {
	const room = 14
	text := m.Order.JSON(v)
	if len(text) > room {
		text = value.Text([]byte(text[:room-len("...")])) + "..."
	}
	return value.Type(v) + " (" + text + ")"
}

func (m *machine) blame(v value.Value, complaint string) error {
	return errors.New(m.describe(v) + " " + complaint)
}

func (m *machine) blameBoth(a, b value.Value, complaint string) error {
	return errors.New(m.describe(a) + " and " + m.describe(b) + " " + complaint)
}

func (m *machine) cannotIterate(v value.Value) error {
	return errors.New("Cannot iterate over " + m.describe(v))
}

func (m *machine) cannotBeKey(v value.Value) error {
	return errors.New("Cannot use " + m.describe(v) + " as object key")
}

func cannotIndex(v, key value.Value) error {
	const longestShown = 29
	if name, ok := key.(string); ok && len(name) <= longestShown {
		return errors.New("Cannot index " + value.Type(v) + ` with string "` + name + `"`)
	}
	return errors.New("Cannot index " + value.Type(v) + " with " + value.Type(key))
}
