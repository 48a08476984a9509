// Package script turns text into the library's syntax tree, a line of commands at a time.
//
// The library's lexer reads the inside of each word, which bash leaves until the word is expanded,
// so the two disagree on what is valid and on where a word ends. Its parser is therefore never shown
// a word. One pass of the scanner (scan*.go) finds the tokens by bash's rules and writes a skeleton
// (skeleton.go), in which every word is an x:
//
//	if [ -f "$a" ]; then b=$(cat c) d; fi
//	if x x x x ; then x$( x x ) x ; fi
//
// The parser gives the grammar of that, mend.go puts back what the skeleton left out, and words are
// read from the text by their offsets. No token depends on text outside its statement, so a
// statement means the same in another process, and a word ends at the same place when it is expanded.
package script

import (
	"io"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// Source is a text that has been parsed.
type Source struct {
	Text      string
	FirstLine int
	Lines     []Line
	// Fault is the syntax error that follows Lines, or nil. Bash runs what comes before it.
	Fault *Fault

	findings
	origins  []int32 // the offset in Text of each byte of the skeleton
	newlines []int   // the offset of each in Text
	parsed   int     // the offset at which Lines end
}

// Line is the statements that bash reads before it runs any of them: those up to a newline.
type Line = []*syntax.Stmt

// workspace is what Parse can use again for the next script.
type workspace struct {
	parser   *syntax.Parser
	skeleton skeleton
	reader   skeletonReader
}

var workspaces = sync.Pool{New: func() any { return &workspace{parser: syntax.NewParser()} }}

// Parse parses text, whose first line has the given number.
func Parse(text string, firstLine int) *Source {
	if strings.IndexByte(text, 0) >= 0 {
		text = strings.ReplaceAll(text, "\x00", "")
	}
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	w.skeleton.truncate(0)
	scan := scanner{text: text, out: &w.skeleton}
	scan.script()
	room := new(struct { // one allocation for a short script
		source Source
		lines  [1]Line
		stmts  [2]*syntax.Stmt
	})
	s := &room.source
	s.Text, s.FirstLine, s.Lines, s.parsed = text, firstLine, room.lines[:0], len(text)
	s.findings, s.origins, s.newlines = scan.findings, slices.Clone(w.skeleton.origins), newlinesOf(text)
	w.reader.rest = w.skeleton.text
	stmts, err := parse(w.parser, &w.reader, room.stmts[:0])
	if scan.needsMending {
		s.mend(stmts, scan.heads)
	}
	start, end := 0, 0
	for i, stmt := range stmts {
		if at := w.skeleton.endOf(stmt); w.skeleton.endsLine(at) {
			s.Lines, start, end = append(s.Lines, stmts[start:i+1]), i+1, at
		}
	}
	if err != nil || scan.failed() {
		s.Fault = s.describe(w, scan.failure)
		if len(s.Lines) > 0 {
			s.parsed = int(s.origins[end+len(" \n")])
		}
	}
	return s
}

func newlinesOf(text string) []int {
	offsets := make([]int, strings.Count(text, "\n"))
	for i, from := 0, 0; i < len(offsets); i++ {
		offsets[i] = from + strings.IndexByte(text[from:], '\n')
		from = offsets[i] + 1
	}
	return offsets
}

// parse appends to stmts the statements before any error.
func parse(parser *syntax.Parser, r io.Reader, stmts []*syntax.Stmt) (_ []*syntax.Stmt, err error) {
	parser.StmtsSeq(r)(func(stmt *syntax.Stmt, stmtErr error) bool { // a range loop would allocate more
		if err = stmtErr; err == nil {
			stmts = append(stmts, stmt)
		}
		return err == nil
	})
	return stmts, err
}
