// Package minimize shortens the output of test and lint runners for a model to read.
//
// A filter drops only the lines that it knows to be passes or progress, so a failure, a warning or
// a debugging print survives in whatever form it comes. The work is linear in the output, which may
// hold any bytes.
package minimize

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"
)

// A filter knows the output of one program.
type filter struct {
	// verbatim lists the flags that ask for a listing or a machine-readable format.
	verbatim []string
	// reduce returns the lines worth reading, and whether it recognised them as the program's.
	// The lines have no escape sequences or newlines, and reduce must not modify them.
	reduce func(lines []string) (kept []string, ok bool)
}

// Minimize returns the short form of output, the merged stdout and stderr of the simple command
// made of words. If it does not know the command or its output, or has nothing to drop, it returns
// output itself and false.
func Minimize(words []string, output []byte) (text []byte, changed bool) {
	filters := filtersFor(words)
	if len(filters) == 0 || slices.ContainsFunc(filters, func(f filter) bool { return f.declines(words) }) {
		return output, false
	}
	plain := stripEscapes(string(output))
	lines := strings.Split(strings.TrimSuffix(plain, "\n"), "\n")
	recognised := false
	for _, f := range filters {
		if kept, ok := f.reduce(lines); ok {
			lines, recognised = kept, true
		}
	}
	if !recognised {
		return output, false
	}
	text = fold(lines)
	if len(text) >= len(output) {
		return output, false
	}
	return text, true
}

// Tidy strips the ANSI codes from any command's output, and folds its repeated lines. If the output
// is not text, or has neither, it returns output itself and false.
func Tidy(output []byte) (text []byte, changed bool) {
	if !utf8.Valid(output) || bytes.IndexByte(output, 0) >= 0 {
		return output, false
	}
	plain, isEnded := strings.CutSuffix(escape().ReplaceAllLiteralString(string(output), ""), "\n")
	if text = fold(strings.Split(plain, "\n")); !isEnded {
		text = text[:len(text)-1]
	}
	if len(text) >= len(output) {
		return output, false
	}
	return text, true
}

// declines reports whether words hold a verbatim flag, alone or with a value after "=".
func (f filter) declines(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		flag, _, _ := strings.Cut(word, "=")
		return slices.Contains(f.verbatim, flag)
	})
}
