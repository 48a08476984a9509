// Package patchfile reads patches in the unified, context and normal formats, with git's extended
// headers, and applies their hunks to text. It touches no files and prints nothing.
package patchfile

import (
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/diff"
)

// Format is a way to write hunks.
type Format uint8

// The formats.
const (
	AnyFormat Format = iota
	Unified
	Context
	Normal
)

// File is the part of a patch that concerns one file.
type File struct {
	Format   Format
	Old, New Side
	// Index is the name on an "Index:" line.
	Index string
	// Prerequisite is the word on a "Prereq:" line, which the file is meant to contain.
	Prerequisite string
	// Git says that there is a "diff --git" line. The three after it come from git's headers.
	Git, Rename, Copy, Binary bool
	Hunks                     []Hunk

	// Preamble is all the text between the previous file and the first hunk, which is on Line.
	Preamble []byte
	Line     int
	// Indent is the number of columns, and StrippedCR says if carriage returns, were taken off each line.
	Indent     int
	StrippedCR bool
}

// Side is what a patch says of a file before or after the change.
type Side struct {
	// Name has its leading directories still; see [Strip]. It is empty for /dev/null.
	Name string
	// Stamp is what follows the name on its line.
	Stamp    string
	Mode     abi.Mode // zero if not given
	Presence Presence
}

// Presence is how much there is of a file.
type Presence uint8

// The degrees of presence.
const (
	Filled Presence = iota // as far as the patch says
	Empty                  // or absent: the patch does not say which
	Absent
)

// Hunk is a change to one stretch of a file.
type Hunk struct {
	// Old and New start at -1 if a unified header puts their lines at line 0.
	Old, New diff.Range
	// Heading is what follows the line numbers.
	Heading string
	Lines   []Line
	// Source is the hunk as the patch has it.
	Source []byte
}

// Line is a line of a hunk.
type Line struct {
	Op   diff.Op
	Text []byte // with its newline, if it has one
}

// Reversed returns the hunk that undoes h.
func (h Hunk) Reversed() Hunk {
	lines := make([]Line, len(h.Lines))
	for i, line := range h.Lines {
		switch line.Op {
		case diff.Delete:
			line.Op = diff.Insert
		case diff.Insert:
			line.Op = diff.Delete
		}
		lines[i] = line
	}
	return Hunk{h.New, h.Old, h.Heading, lines, h.Source}
}

// Context counts the unchanged lines before the first change and after the last.
func (h Hunk) Context() (before, after int) {
	for before < len(h.Lines) && h.Lines[before].Op == diff.Keep {
		before++
	}
	for before+after < len(h.Lines) && h.Lines[len(h.Lines)-1-after].Op == diff.Keep {
		after++
	}
	return before, after
}

// SyntaxError is a fault in a hunk.
type SyntaxError struct {
	Line int
	// Text is the line at fault. It is empty if the patch ended too soon.
	Text string
}

func (e *SyntaxError) Error() string {
	if e.Text == "" {
		return "unexpected end of file in patch"
	}
	return "malformed patch at line " + strconv.Itoa(e.Line) + ": " + e.Text
}

// Strip takes n leading directories off name, or all if n is negative. It returns "" if there are too few.
func Strip(name string, n int) string {
	if n < 0 {
		return name[strings.LastIndexByte(name, '/')+1:]
	}
	for ; n > 0 && name != ""; n-- {
		_, name, _ = strings.Cut(name, "/")
		name = strings.TrimLeft(name, "/")
	}
	return name
}
