package script

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Offset returns a position as an index into the text.
func Offset(pos syntax.Pos) int { return int(pos.Offset()) }

// LineOf returns the number of the line that holds pos.
func (s *Source) LineOf(pos syntax.Pos) int { return s.FirstLine + int(pos.Line()) - 1 }

// Slice returns the text between two offsets.
func (s *Source) Slice(from, to int) string {
	to = min(to, len(s.Text))
	return s.Text[min(from, to):to]
}

// Of returns the text of a node that has no here-document.
func (s *Source) Of(node syntax.Node) string { return s.Slice(Offset(node.Pos()), Offset(node.End())) }

// start returns where stmt starts. The parser counts the ! of a pipeline in its first stage too, and
// leaves out the first word of a coprocess.
func (s *Source) start(stmt *syntax.Stmt) int {
	i := Offset(stmt.Pos())
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 {
		i = min(i, Offset(call.Args[0].Pos()))
	}
	if stmt.Negated || !strings.HasPrefix(s.Text[i:], "!") {
		return i
	}
	if cmd, ok := stmt.Cmd.(*syntax.BinaryCmd); ok {
		return s.start(cmd.X)
	}
	if i = len(s.Text); stmt.Cmd != nil {
		i = Offset(stmt.Cmd.Pos())
	}
	if len(stmt.Redirs) > 0 {
		i = min(i, Offset(stmt.Redirs[0].Pos()))
	}
	return i
}

// IsNegatedSubshell reports whether stmt starts with !(commands), which the parser takes for a
// pattern.
func (s *Source) IsNegatedSubshell(stmt *syntax.Stmt) bool {
	switch cmd := stmt.Cmd.(type) {
	case *syntax.BinaryCmd:
		return !cmd.X.Negated && s.IsNegatedSubshell(cmd.X)
	case *syntax.CallExpr:
		return len(cmd.Args) == 1 && Offset(cmd.Args[0].Pos()) == Offset(stmt.Pos()) &&
			strings.HasPrefix(s.Text[Offset(stmt.Pos()):], "!(") && s.Text[Offset(cmd.End())-1] == ')'
	}
	return false
}

// Standalone returns text that parses to stmt alone: with its here-documents, and no other's.
func (s *Source) Standalone(stmt *syntax.Stmt) string { return s.StandaloneWith(stmt, "") }

// StandaloneWith is Standalone with more text at the end of the statement.
func (s *Source) StandaloneWith(stmt *syntax.Stmt, suffix string) string {
	from, to := s.start(stmt), s.end(stmt)
	if !strings.Contains(s.Text, "<<") {
		return s.Slice(from, to) + suffix
	}
	var text, after strings.Builder
	for _, r := range s.hereDocuments(from, to) {
		start, end := s.bodyStart(r), s.lineEnd(s.bodyEnd(r))
		switch own := Offset(r.OpPos) >= from; {
		case own && start >= to:
			after.WriteString(s.Slice(start, end))
		case !own && start >= from && start < to:
			text.WriteString(s.Slice(from, start))
			from = end
		}
	}
	if text.WriteString(s.Slice(from, to) + suffix); after.Len() == 0 {
		return text.String() // a newline would turn a last backslash into a continued line
	}
	return text.String() + "\n" + after.String()
}

// hereDocuments lists those that start before to, on the lines that overlap from..to.
func (s *Source) hereDocuments(from, to int) (list []*syntax.Redirect) {
	for i, line := range s.Lines {
		if i+1 < len(s.Lines) && Offset(s.Lines[i+1][0].Pos()) <= from {
			continue
		}
		for _, stmt := range line {
			if Offset(stmt.Pos()) >= to {
				return list
			}
			syntax.Walk(stmt, func(node syntax.Node) bool {
				if r, ok := node.(*syntax.Redirect); ok && IsHereDocument(r) && Offset(r.OpPos) < to {
					list = append(list, r)
				}
				_, isWord := node.(*syntax.Word)
				return !isWord
			})
		}
	}
	return list
}

// IsHereDocument reports whether r is << or <<-.
func IsHereDocument(r *syntax.Redirect) bool { return r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc }

// Body returns the lines of a here-document as they were written.
func (s *Source) Body(r *syntax.Redirect) string {
	body := s.Slice(s.bodyStart(r), s.bodyEnd(r))
	if body != "" && body[len(body)-1] != '\n' {
		body += "\n"
	}
	return body
}

func (s *Source) bodyStart(r *syntax.Redirect) int {
	if r.Hdoc == nil {
		return s.bodyEnd(r)
	}
	start := s.lineStart(Offset(r.Hdoc.Pos()))
	for strings.HasSuffix(s.Text[:start], "\n\\\n") { // the parser passes over empty continued lines
		start -= len("\\\n")
	}
	return start
}

func (s *Source) bodyEnd(r *syntax.Redirect) int {
	if !r.ClosePos.IsValid() {
		return len(s.Text)
	}
	return s.lineStart(Offset(r.ClosePos))
}

func (s *Source) lineStart(i int) int { return strings.LastIndexByte(s.Slice(0, i), '\n') + 1 }

func (s *Source) lineEnd(i int) int {
	if n := strings.IndexByte(s.Slice(i, len(s.Text)), '\n'); n >= 0 {
		return i + n + 1
	}
	return len(s.Text)
}

// Extent returns the text of the i-th line of commands, and the number of its first line.
func (s *Source) Extent(i int) (text string, line int) {
	start, end := s.Lines[i][0].Pos(), len(s.Text)
	if i+1 < len(s.Lines) {
		end = Offset(s.Lines[i+1][0].Pos())
	}
	return s.Slice(Offset(start), end), s.LineOf(start)
}

// end returns where stmt ends, before its terminator and the bodies of its here-documents.
func (s *Source) end(stmt *syntax.Stmt) int {
	end := Offset(stmt.Pos())
	switch cmd := stmt.Cmd.(type) {
	case nil:
	case *syntax.BinaryCmd:
		end = s.end(cmd.Y)
	case *syntax.FuncDecl:
		end = s.end(cmd.Body)
	case *syntax.CoprocClause:
		end = s.end(cmd.Stmt)
	case *syntax.TimeClause:
		end = s.timeEnd(cmd)
	case *syntax.CallExpr, *syntax.DeclClause, *syntax.LetClause:
		_, end = s.wordSpan(stmt)
	case *syntax.IfClause: // a continued line may split the closing word
		end = WordEnd(s.Text, Offset(cmd.FiPos))
	case *syntax.WhileClause:
		end = WordEnd(s.Text, Offset(cmd.DonePos))
	case *syntax.ForClause:
		end = WordEnd(s.Text, Offset(cmd.DonePos))
	case *syntax.CaseClause:
		end = WordEnd(s.Text, Offset(cmd.Esac))
	case *syntax.TestClause:
		end = WordEnd(s.Text, Offset(cmd.Right))
	default:
		end = Offset(cmd.End())
	}
	if n := len(stmt.Redirs); n > 0 {
		end = max(end, Offset(stmt.Redirs[n-1].Word.End()))
	}
	return end
}

func (s *Source) timeEnd(cmd *syntax.TimeClause) int {
	if cmd.Stmt != nil {
		return s.end(cmd.Stmt)
	}
	end := max(WordEnd(s.Text, Offset(cmd.Time)), Offset(cmd.End()))
	if cmd.PosixFormat {
		return WordEnd(s.Text, skipBlanks(s.Text, end))
	}
	return end
}

// Unfinished reports whether more lines could complete the text.
func (s *Source) Unfinished() bool {
	if s.Fault != nil {
		return s.Fault.Incomplete
	}
	for _, r := range s.hereDocuments(0, len(s.Text)) {
		if !r.ClosePos.IsValid() {
			return true
		}
	}
	return strings.HasSuffix(s.Text, "\\\n")
}

// Inside returns the statements of a subshell, and their source. That is not s in ((a) | b), of
// which the parser was shown a mask.
func (s *Source) Inside(cmd *syntax.Subshell) (*Source, []*syntax.Stmt) {
	if text := s.Slice(Offset(cmd.Lparen)+1, Offset(cmd.Rparen)); strings.HasPrefix(text, "(") {
		if inner := Parse(text, s.LineOf(cmd.Lparen)); inner.Fault == nil {
			return inner, slices.Concat(inner.Lines...)
		}
	}
	return s, cmd.Stmts
}

// Clauses returns the start, the condition and the step of a for (( )). One left out is 1.
func (s *Source) Clauses(header *syntax.CStyleLoop) (clauses [3]string) {
	text := s.Slice(Offset(header.Lparen)+2, Offset(header.Rparen)) + ";"
	for i := range clauses {
		end := max(Index(text, ';'), 0)
		clauses[i] = cmp.Or(strings.TrimLeft(text[:end], " \t\n"), "1")
		text = text[min(end+1, len(text)):]
	}
	return clauses
}

// Coprocess returns the name of a coprocess, and the start of its command where the parser has
// taken that for a name.
func (s *Source) Coprocess(cmd *syntax.CoprocClause) (name, start string) {
	switch {
	case cmd.Name == nil:
		return "COPROC", ""
	case IsSimple(cmd.Stmt):
		return "COPROC", s.Of(cmd.Name) + " "
	}
	return s.Of(cmd.Name), ""
}
