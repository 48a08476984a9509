package script

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// IsSimple reports whether stmt is a simple command. To bash, declare and let are such too.
func IsSimple(stmt *syntax.Stmt) bool {
	switch stmt.Cmd.(type) {
	case nil, *syntax.CallExpr, *syntax.DeclClause, *syntax.LetClause:
		return true
	}
	return false
}

// Words returns the text of each assignment and argument of a simple command.
func (s *Source) Words(stmt *syntax.Stmt) []string {
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok && len(call.Assigns) == 0 {
		words := make([]string, len(call.Args))
		for i, word := range call.Args {
			words[i] = s.Of(word)
		}
		return words
	}
	var words []string
	for i, end := s.wordSpan(stmt); i < end; i = skipBlanks(s.Text, i) {
		if next := s.skipRedirect(stmt, i); next > i {
			i = next
			continue
		}
		next := max(assignmentEnd(s.Text[:end], i), i+1)
		words, i = append(words, s.Text[i:next]), next
	}
	return words
}

// wordSpan returns where the words of a simple command start and end.
func (s *Source) wordSpan(stmt *syntax.Stmt) (start, end int) {
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		return s.callSpan(cmd)
	case *syntax.DeclClause:
		last := cmd.Pos()
		if n := len(cmd.Args); n > 0 {
			last = cmd.Args[n-1].Pos()
		}
		return Offset(cmd.Pos()), assignmentEnd(s.Text, Offset(last))
	case *syntax.LetClause:
		return Offset(cmd.Pos()), WordEnd(s.Text, Offset(cmd.End()))
	}
	return 0, 0
}

// callSpan allows for "coproc a b=c", where the parser has an argument before an assignment.
func (s *Source) callSpan(call *syntax.CallExpr) (start, end int) {
	start = Offset(call.Pos())
	if len(call.Args) > 0 {
		start, end = min(start, Offset(call.Args[0].Pos())), min(Offset(call.End()), len(s.Text))
	}
	if n := len(call.Assigns); n > 0 && end <= Offset(call.Assigns[n-1].Pos()) {
		// The parser's own end of an assignment is short after += or a subscript.
		end = assignmentEnd(s.Text, Offset(call.Assigns[n-1].Pos()))
	}
	return start, end
}

func (s *Source) skipRedirect(stmt *syntax.Stmt, i int) int {
	for _, r := range stmt.Redirs {
		if Offset(r.Pos()) == i {
			return Offset(r.Word.End())
		}
	}
	return i
}

// assignmentEnd is WordEnd for a word that may hold a subscript with blanks, a list in
// parentheses, an extended pattern or a process substitution.
func assignmentEnd(text string, i int) int {
	if open := subscriptStart(text, i); open > i && (text[i] < '0' || text[i] > '9') {
		i = skipSubscript(text, open)
	}
	return groupedWordEnd(text, i)
}

// skipSubscript returns the offset after the brackets at text[open] if a value follows, or else open.
func skipSubscript(text string, open int) int {
	if end := Close(text, open); end >= 0 && startsValue(text[end+1:]) {
		return end + 1
	}
	return open
}

// itemEnd is assignmentEnd within a list, where no name comes before a subscript.
func itemEnd(text string, i int) int {
	if text[i] == '[' {
		i = skipSubscript(text, i)
	}
	return groupedWordEnd(text, i)
}

// groupedWordEnd is WordEnd for a word that goes on through parentheses.
func groupedWordEnd(text string, i int) int {
	for {
		i = WordEnd(text, i)
		open := i
		if strings.HasPrefix(text[i:], "<(") || strings.HasPrefix(text[i:], ">(") {
			open++
		}
		if open == len(text) || text[open] != '(' {
			return i
		}
		var end int
		switch {
		case open > i:
			end = SkipCommands(text, open)
		case i > 0 && isPatternOperator(text[i-1]):
			end = Close(text, open) + 1
		default:
			end = listEnd(text, open)
		}
		if end <= 0 {
			return i
		}
		i = end
	}
}

// listEnd returns the offset after the ) that closes a list of words, or -1.
func listEnd(text string, open int) int {
	for i := skipSpace(text, open+1); i < len(text); {
		if text[i] == ')' {
			return i + 1
		}
		end := itemEnd(text, i)
		if rest := text[end:]; strings.HasPrefix(rest, "(") || strings.HasPrefix(rest, "<(") || strings.HasPrefix(rest, ">(") {
			break // left open, and to scan it again would double the work with each level
		}
		i = skipSpace(text, max(end, i+1))
	}
	return -1
}

// listStart returns the offset after the ( of a word that is name=(…) or name+=(…), or else 0.
func listStart(word string) int {
	i := nameEnd(word, 0)
	if i == 0 || !startsValue(word[i:]) {
		return 0
	}
	open := i + strings.IndexByte(word[i:], '=') + 1
	if !strings.HasPrefix(word[open:], "(") || listEnd(word, open) != len(word) {
		return 0
	}
	return open + 1
}

// Items returns the words between the parentheses of name=(…).
func Items(list string) (words []string) {
	for i := skipSpace(list, 0); i < len(list); {
		end := max(itemEnd(list, i), i+1)
		words, i = append(words, list[i:end]), skipSpace(list, end)
	}
	return words
}

// skipSpace skips blanks, newlines and comments.
func skipSpace(text string, i int) int {
	for i = skipBlanks(text, i); i < len(text); i = skipBlanks(text, i+1) {
		if text[i] == '#' {
			n := strings.IndexByte(text[i:], '\n')
			if n < 0 {
				return len(text)
			}
			i += n
		} else if text[i] != '\n' {
			break
		}
	}
	return i
}

// subscriptStart returns the offset of the [ in the name[ or [ at text[i], or -1.
func subscriptStart(text string, i int) int {
	for i = nameEnd(text, i); strings.HasPrefix(text[i:], "\\\n"); {
		i = nameEnd(text, i+2)
	}
	if i < len(text) && text[i] == '[' {
		return i
	}
	return -1
}

func nameEnd(text string, i int) int {
	for i < len(text) && isNameByte(text[i]) {
		i++
	}
	return i
}

func startsValue(text string) bool {
	return strings.HasPrefix(text, "=") || strings.HasPrefix(text, "+=")
}

func isNameByte(c byte) bool {
	return c == '_' || c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9'
}

// CommandNames returns, in order, the offset of the first word of each simple command that is not
// inside a word. Where the text is only the start of a command, that is the offset of its first word.
func (s *Source) CommandNames() (offsets []int) {
	for _, stmt := range slices.Concat(s.Lines...) {
		syntax.Walk(stmt, func(node syntax.Node) bool {
			if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 {
				offsets = append(offsets, Offset(call.Args[0].Pos()))
			}
			_, isWord := node.(*syntax.Word)
			return !isWord
		})
	}
	if len(offsets) == 0 && s.Fault != nil {
		return []int{skipBlanks(s.Text, 0)}
	}
	return offsets
}

// CommandLine returns the line that bash gives a simple command: where its parser is once it knows
// the command for one, which is after an assignment or a second word.
func (s *Source) CommandLine(stmt *syntax.Stmt) int {
	switch call, ok := stmt.Cmd.(*syntax.CallExpr); {
	case !ok:
		return s.LineOf(stmt.Pos())
	case len(call.Assigns) > 0:
		return s.LineOf(call.Assigns[0].End())
	case len(stmt.Redirs) > 0 && (len(call.Args) == 1 || call.Args[1].Pos().After(stmt.Redirs[0].OpPos)):
		return s.LineOf(stmt.Redirs[0].OpPos)
	default:
		return s.LineOf(call.Args[min(1, len(call.Args)-1)].End())
	}
}
