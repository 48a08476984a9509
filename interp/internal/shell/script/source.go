package script

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// offset returns a position, which is one in the skeleton, as an index into the text.
func (s *Source) offset(pos syntax.Pos) int { return int(s.origins[pos.Offset()]) }

// LineOf returns the number of the line that holds pos.
func (s *Source) LineOf(pos syntax.Pos) int { return s.lineAt(s.offset(pos)) }

func (s *Source) lineAt(offset int) int {
	n, _ := slices.BinarySearch(s.newlines, offset)
	return s.FirstLine + n
}

// Of returns the text of a node that has no here-document.
func (s *Source) Of(node syntax.Node) string {
	return s.Text[s.offset(node.Pos()):s.offset(node.End())]
}

// Standalone returns text that parses to stmt alone: with its here-documents, and no other's.
func (s *Source) Standalone(stmt *syntax.Stmt) string { return s.StandaloneWith(stmt, "") }

// StandaloneWith is Standalone with more text at the end of the statement.
func (s *Source) StandaloneWith(stmt *syntax.Stmt, suffix string) string {
	bare := *stmt
	bare.Semicolon = syntax.Pos{}
	return s.standalone(s.offset(stmt.Pos()), s.offset(bare.End()), suffix)
}

// Inside is Standalone for the commands of a subshell.
func (s *Source) Inside(cmd *syntax.Subshell) string {
	return s.standalone(s.offset(cmd.Lparen)+1, s.offset(cmd.Rparen), "")
}

// Extent returns the text of the i-th line of commands, and the number of its first line.
func (s *Source) Extent(i int) (text string, line int) {
	from, to := s.lineSpan(i)
	return s.Text[from:to], s.lineAt(from)
}

func (s *Source) lineSpan(i int) (from, to int) {
	if to = s.parsed; i+1 < len(s.Lines) {
		to = s.offset(s.Lines[i+1][0].Pos())
	}
	return s.offset(s.Lines[i][0].Pos()), to
}

// Unfinished reports whether more lines could complete the text.
func (s *Source) Unfinished() bool {
	if s.Fault != nil {
		return s.Fault.Incomplete
	}
	isOpen := func(d document) bool { return d.after == d.end }
	return slices.ContainsFunc(s.documents, isOpen) || strings.HasSuffix(s.Text, continuation)
}

// Clauses returns the start, the condition and the step of a for (( )). One left out is 1.
func (s *Source) Clauses(header *syntax.CStyleLoop) (clauses [3]string) {
	for i, clause := range [...]syntax.ArithmExpr{header.Init, header.Cond, header.Post} {
		clauses[i] = cmp.Or(strings.TrimLeft(s.Of(clause), " \t\n"), "1")
	}
	return clauses
}

// CoprocessName returns the name of a coprocess.
func (s *Source) CoprocessName(cmd *syntax.CoprocClause) string {
	if cmd.Name == nil {
		return "COPROC"
	}
	return s.Of(cmd.Name)
}
