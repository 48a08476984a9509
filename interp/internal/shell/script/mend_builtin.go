package script

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// mendBuiltin renames the let, declare or the like in whose arguments a fault lies. The parser
// gives these a grammar of their own, but bash checks their arguments when they run.
func mendBuiltin(out []byte, text string, at int) bool {
	for i := min(at, len(text)-1); i >= 0 && continuesLine(text, i); i-- {
		if i > 0 && !isBreak(text[i-1]) {
			continue
		}
		if end := nameEnd(text, i); end < len(text) && !isBreak(text[end]) {
			continue
		}
		switch text[i:nameEnd(text, i)] {
		case "let", "declare", "typeset", "local", "export", "readonly", "nameref":
			out[i] = '_'
			maskLists(out, text, i)
			return true
		}
	}
	maskLists(out, text, at) // a list before a command is a string to bash
	return string(out[at:]) != text[at:]
}

// maskLists hides each name=(…) of the command at text[i], which no plain command may have.
func maskLists(out []byte, text string, i int) {
	for i < len(text) && !isBreak(text[i]) {
		end := assignmentEnd(text, i)
		if n := listStart(text[i:end]); n > 0 && !slices.ContainsFunc(Items(text[i+n:end-1]), isOperator) {
			fill(out, i, end, '_')
			out[i], out[end-1] = '\'', '\''
		}
		i = skipBlanks(text, end)
	}
}

func isOperator(item string) bool { return len(item) == 1 && isBreak(item[0]) }

// maskLets renames each let that follows a << on its line. The parser takes the newline after a let
// for part of it, and would start the here-document a line late.
func maskLets(text string, stmts []*syntax.Stmt) string {
	if !strings.Contains(text, "<<") || !strings.Contains(text, "let") {
		return text
	}
	masked := []byte(text)
	for _, stmt := range stmts {
		for node := range syntax.Preorder(stmt) {
			if let, ok := node.(*syntax.LetClause); ok {
				before := text[:Offset(let.Let)]
				if strings.LastIndex(before, "<<") > strings.LastIndexByte(before, '\n') {
					masked[len(before)] = '_'
				}
			}
		}
	}
	return string(masked)
}
