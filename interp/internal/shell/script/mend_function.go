package script

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// regroupFunctions mends "f() { …; } && g", in which the parser takes the whole list for the body.
func regroupFunctions(stmt *syntax.Stmt) {
	syntax.Walk(stmt, func(node syntax.Node) bool {
		if stmt, ok := node.(*syntax.Stmt); ok {
			regroupFunction(stmt)
		}
		_, isWord := node.(*syntax.Word)
		return !isWord
	})
}

func regroupFunction(stmt *syntax.Stmt) {
	decl, ok := stmt.Cmd.(*syntax.FuncDecl)
	if !ok {
		return
	}
	list, ok := decl.Body.Cmd.(*syntax.BinaryCmd)
	if !ok {
		return
	}
	// The walk goes on into the new first operand, in case its body is still a list.
	decl.Body, list.X = list.X, &syntax.Stmt{Position: stmt.Position, Cmd: decl}
	stmt.Cmd = list
}

func mayDefineFunction(text string) bool {
	return strings.IndexByte(text, '(') >= 0 || strings.Contains(text, "function")
}
