package script

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// IsSimple reports whether stmt is a simple command. The tree has its assignments among its Args.
func IsSimple(stmt *syntax.Stmt) bool {
	_, isCall := stmt.Cmd.(*syntax.CallExpr)
	return isCall || stmt.Cmd == nil
}

func wordsOf(stmt *syntax.Stmt) []*syntax.Word {
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok {
		return call.Args
	}
	return nil
}

// Words returns the text of each assignment and argument of a simple command.
func (s *Source) Words(stmt *syntax.Stmt) []string {
	words := wordsOf(stmt)
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = s.Of(word)
	}
	return texts
}

func (s *Source) isAssignment(word *syntax.Word) bool {
	scan := scanner{text: s.Of(word)}
	return scan.assignment(true)
}

// CommandName returns the first word of a simple command that is no assignment, or nil.
func (s *Source) CommandName(stmt *syntax.Stmt) *syntax.Word {
	for _, word := range wordsOf(stmt) {
		if !s.isAssignment(word) {
			return word
		}
	}
	return nil
}

// CommandNames returns, in order, the offset of the name of each simple command that is not inside a
// word. Where the text is only the start of a command, that is the offset of its first word.
func (s *Source) CommandNames() (offsets []int) {
	for _, stmt := range slices.Concat(s.Lines...) {
		syntax.Walk(stmt, func(node syntax.Node) bool {
			if stmt, ok := node.(*syntax.Stmt); ok {
				if name := s.CommandName(stmt); name != nil {
					offsets = append(offsets, s.offset(name.Pos()))
				}
			}
			_, isWord := node.(*syntax.Word)
			return !isWord
		})
	}
	if len(offsets) == 0 && s.Fault != nil {
		scan := scanner{text: s.Text}
		scan.skipBlanks()
		return []int{scan.i}
	}
	return offsets
}

// CommandLine returns the line that bash gives a simple command: where its parser is once it knows
// the command for one, which is after an assignment or a second word.
func (s *Source) CommandLine(stmt *syntax.Stmt) int {
	switch words := wordsOf(stmt); {
	case len(words) == 0 || len(s.newlines) == 0:
		return s.LineOf(stmt.Pos())
	case s.isAssignment(words[0]):
		return s.LineOf(words[0].End())
	case len(stmt.Redirs) > 0 && (len(words) == 1 || words[1].Pos().After(stmt.Redirs[0].OpPos)):
		return s.LineOf(stmt.Redirs[0].OpPos)
	default:
		return s.LineOf(words[min(1, len(words)-1)].End())
	}
}
