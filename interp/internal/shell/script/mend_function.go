package script

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// mendFunctions regroups "f() { …; } && g", in which the parser takes the whole list for the body.
// It returns the offset of a token that bash would refuse in a definition, or -1: the parser also
// allows one with no name, or whose body is a simple command.
func mendFunctions(root *syntax.Stmt) (refused int) {
	refused = -1
	syntax.Walk(root, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			regroupFunction(node)
		case *syntax.FuncDecl:
			if refused < 0 && node.Name == nil {
				refused = Offset(node.Pos()) + 1
			} else if refused < 0 && (IsSimple(node.Body) || node.Body.Negated) {
				refused = Offset(node.Body.Pos())
			}
		case *syntax.Word:
			return false
		}
		return true
	})
	return refused
}

func regroupFunction(stmt *syntax.Stmt) {
	decl, ok := stmt.Cmd.(*syntax.FuncDecl)
	if !ok || decl.Body.Negated {
		return
	}
	if list, ok := decl.Body.Cmd.(*syntax.BinaryCmd); ok {
		// The walk goes on into the new first operand, in case its body is still a list.
		decl.Body, list.X = list.X, &syntax.Stmt{Position: stmt.Position, Cmd: decl}
		stmt.Cmd = list
	}
}

func mayDefineFunction(text string) bool {
	return strings.IndexByte(text, '(') >= 0 || strings.Contains(text, "function")
}

// mendFunctionName masks a name such as $x or a"b" in a definition, which bash refuses only when it runs.
func mendFunctionName(out []byte, text string, at int) bool {
	end := WordEnd(text, at)
	name := text[at:end]
	if !strings.HasPrefix(text[skipBlanks(text, end):], "()") || !strings.ContainsAny(name, "$'\"\\`") || strings.Contains(name, "=") {
		return false
	}
	fill(out, at, end, '_')
	return true
}
