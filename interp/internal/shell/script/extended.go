package script

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// ExtendedPattern returns the syntax error that the i-th line is while extglob is off, or nil. The
// parser takes @(…) and the like at any time.
func (s *Source) ExtendedPattern(i int) *Fault {
	if !s.mayHavePattern {
		return nil
	}
	at := -1
	visit := func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.TestClause, *syntax.ParamExp:
			return false
		case *syntax.CmdSubst:
			return !node.Backquotes
		case *syntax.Redirect:
			return !IsHereDocument(node)
		case *syntax.Stmt:
			return !s.IsNegatedSubshell(node)
		case *syntax.ExtGlob:
			if at < 0 {
				at = Offset(node.OpPos) + 1
			}
		}
		return at < 0
	}
	for _, stmt := range s.Lines[i] {
		if syntax.Walk(stmt, visit); at >= 0 {
			return s.unexpected(at)
		}
	}
	return nil
}

func mayHavePattern(text string) bool {
	for {
		i := strings.IndexByte(text, '(')
		if i < 0 || i > 0 && isPatternOperator(text[i-1]) {
			return i >= 0
		}
		text = text[i+1:]
	}
}
