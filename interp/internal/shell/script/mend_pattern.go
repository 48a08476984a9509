package script

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// mendPattern masks an extended pattern on the line of a fault, if it is empty or holds a quoted
// parenthesis. The parser takes the first for a function, and counts the second.
func mendPattern(out []byte, text string, at int) bool {
	for i := strings.LastIndexByte(text[:at], '\n') + 1; i+1 < len(text) && text[i] != '\n'; i++ {
		if text[i+1] != '(' || !isPatternOperator(text[i]) {
			continue
		}
		end := Close(text, i+1)
		if end < 0 || strings.HasPrefix(text[skipBlanks(text, end+1):], "{") {
			continue
		}
		if inner := text[i+2 : end]; (inner == "" || strings.Count(inner, "(") != strings.Count(inner, ")")) && isActive(text, i) {
			fill(out, i, end+1, '%')
			return true
		}
	}
	return false
}

// maskEmptyPatterns masks each ?() or the like in the first word of a simple command, which the
// parser takes, without a fault, for the start of a function.
func maskEmptyPatterns(text string, stmts []*syntax.Stmt) string {
	if !strings.Contains(text, "()") || !mayHavePattern(text) {
		return text
	}
	masked := []byte(text)
	for _, stmt := range stmts {
		for node := range syntax.Preorder(stmt) {
			decl, ok := node.(*syntax.FuncDecl)
			if !ok || decl.Name == nil || decl.RsrvWord || !startsSimple(decl.Body) {
				continue
			}
			if end := Offset(decl.Name.End()); isPatternOperator(text[end-1]) && strings.HasPrefix(text[end:], "()") {
				fill(masked, end-1, end+2, '%')
			}
		}
	}
	return string(masked)
}

func startsSimple(stmt *syntax.Stmt) bool {
	if list, ok := stmt.Cmd.(*syntax.BinaryCmd); ok {
		return startsSimple(list.X)
	}
	return IsSimple(stmt)
}

// mendPatternEnds moves the end of each extended pattern past the continued lines before its ).
func mendPatternEnds(text string, stmts []*syntax.Stmt) {
	for _, stmt := range stmts {
		for node := range syntax.Preorder(stmt) {
			if glob, ok := node.(*syntax.ExtGlob); ok {
				for end := &glob.Pattern.ValueEnd; strings.HasPrefix(text[Offset(*end):], "\\\n"); {
					*end = syntax.NewPos(end.Offset()+2, end.Line()+1, 1)
				}
			}
		}
	}
}

func isPatternOperator(c byte) bool { return strings.IndexByte("?*+@!", c) >= 0 }
