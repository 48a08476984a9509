package script

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// mend puts into the tree what the skeleton left out. It leaves the commands within words alone,
// since those are parsed again when they run.
func (s *Source) mend(stmts []*syntax.Stmt, heads map[uint]head) {
	var all []*syntax.Stmt
	visit := func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			all = append(all, node)
		case *syntax.Word, *syntax.CallExpr:
			return false
		}
		return true
	}
	for _, stmt := range stmts {
		syntax.Walk(stmt, visit)
	}
	for _, stmt := range slices.Backward(all) { // each after those within it
		for _, r := range stmt.Redirs {
			s.mendRedirect(r)
		}
		start := commandStart(stmt)
		if _, isList := stmt.Cmd.(*syntax.BinaryCmd); !isList {
			if h, ok := heads[start.Offset()]; ok {
				h.wrap(stmt, start)
				start = h.start
			}
		}
		if !stmt.Negated {
			stmt.Position = start // the parser counts the ! of a pipeline in its first stage too
		}
	}
}

// commandStart returns where stmt starts, after any !.
func commandStart(stmt *syntax.Stmt) syntax.Pos {
	if stmt.Cmd == nil || len(stmt.Redirs) > 0 && stmt.Cmd.Pos().After(stmt.Redirs[0].Pos()) {
		return stmt.Redirs[0].Pos()
	}
	return stmt.Cmd.Pos()
}

// wrap turns a command into the function or the coprocess that h makes of it.
func (h head) wrap(stmt *syntax.Stmt, start syntax.Pos) {
	body := &syntax.Stmt{Position: start, Cmd: stmt.Cmd, Redirs: stmt.Redirs}
	switch stmt.Redirs = nil; {
	case !h.coprocess:
		stmt.Cmd = &syntax.FuncDecl{Position: h.start, Name: h.name, Body: body}
	case h.name == nil:
		stmt.Cmd = &syntax.CoprocClause{Coproc: h.start, Stmt: body}
	default:
		stmt.Cmd = &syntax.CoprocClause{Coproc: h.start, Name: &syntax.Word{Parts: []syntax.WordPart{h.name}}, Stmt: body}
	}
}

func (s *Source) mendRedirect(r *syntax.Redirect) {
	if r.N != nil {
		r.N.Value = joinLines(s.Of(r.N))
	}
	at := s.offset(r.OpPos)
	if i := s.documentFrom(at); i < len(s.documents) && s.documents[i].operator == at {
		if r.Op = syntax.Hdoc; s.documents[i].stripTabs {
			r.Op = syntax.DashHdoc
		}
	}
}
