package script

import "strings"

// wordKind is where a word stands, which decides what its brackets mean.
type wordKind uint8

const (
	argument    wordKind = iota
	leading              // may be an assignment, with blanks in its subscript
	first                // leading, and may be the name of a function
	declaration          // an argument that may be name=(…)
	operand              // within [[ ]], where a pattern does not need extglob
	expression           // after =~, where | and parentheses are part of it
)

// word shows the word that comes next, and reports whether it is an assignment. Anything but a word
// is a failure.
func (s *scanner) word(kind wordKind) (assigns bool) {
	start, shown := s.i, s.shown()
	s.write("x", start)
	if kind == leading || kind == first || kind == declaration {
		assigns = s.assignment(kind != declaration)
	}
	if s.wordParts(kind); s.i == start {
		s.retract(shown)
		s.unexpected()
	}
	s.write(" ", s.i)
	return assigns
}

// assignment moves past as much of name[subscript]+=(list) as comes next, and reports whether that
// has the =.
func (s *scanner) assignment(subscripts bool) bool {
	start := s.i
	i, c := s.next(start)
	for ; isNameByte(c) && (s.i > start || !isDigit(c)); i, c = s.next(s.i) {
		s.i = i + 1
	}
	if s.i == start {
		return false
	}
	if c == '[' && subscripts {
		s.i = i
		s.brackets()
	}
	end := max(s.match(s.i, "="), s.match(s.i, "+="))
	if end < 0 {
		return false
	}
	s.i = end
	if i, c := s.next(end); c == '(' {
		s.i = i
		s.list()
	}
	return true
}

// list moves past the parentheses of name=(…).
func (s *scanner) list() {
	open := s.i
	s.i++
	for s.skipListSpace(); s.more() && !s.at(")"); s.skipListSpace() {
		start := s.i
		if s.item(); s.i == start {
			s.fail(failure{kind: unexpectedInList, at: s.i})
		}
	}
	s.close(open)
}

func (s *scanner) skipListSpace() {
	for s.skipBlanks(); s.at("\n"); s.skipBlanks() {
		s.i++
	}
}

func (s *scanner) item() {
	if s.at("[") {
		s.brackets()
	}
	s.wordParts(argument)
}

// wordParts moves to the end of a word. A continuation after it is no part of it.
func (s *scanner) wordParts(kind wordKind) {
	for {
		i, c := s.next(s.i)
		switch {
		case i == len(s.text):
			return
		case classes[c] == ordinary:
			for s.i = i + 1; s.more() && classes[s.text[s.i]] == ordinary; {
				s.i++
			}
			s.pattern(kind)
		case classes[c] == quoting:
			s.i = i
			s.part()
		case s.opensProcess(i):
			s.i = i + 1
			s.substitution()
		case kind == expression && c == '(':
			s.i = i
			s.brackets()
		case kind == expression && c == '|':
			s.i = i + 1
		default:
			return
		}
	}
}

// pattern moves past the parentheses of an extended pattern, if the scanner is between its operator
// and those.
func (s *scanner) pattern(kind wordKind) {
	if !s.at("(") || strings.IndexByte("?*+@!", s.text[s.i-1]) < 0 || kind == first && s.at("()") {
		return
	}
	if kind != operand && kind != expression && s.out != nil {
		s.patterns = append(s.patterns, s.i)
	}
	s.brackets()
}

// part moves past one character, escape, quotation or expansion.
func (s *scanner) part() {
	switch start := s.i; s.text[start] {
	case '\\':
		s.i = min(start+2, len(s.text))
	case '\'':
		s.i = len(s.text)
		if n := strings.IndexByte(s.text[start+1:], '\''); n >= 0 {
			s.i = start + 1 + n
		}
		s.close(start)
	case '`':
		s.backquoted(false)
	case '"':
		s.i++
		s.expansions(true)
		s.close(start)
	case '$':
		s.dollar()
	default:
		s.i++
	}
}

// close moves past the closer of what opened at an offset. The caller has stopped there or at the end.
func (s *scanner) close(open int) {
	if s.more() {
		s.i++
	} else {
		s.fail(failure{kind: unclosed, at: open})
	}
}

// escaped moves past a quotation in which only a backslash is special.
func (s *scanner) escaped() {
	open := s.i
	for s.i++; s.more() && s.text[s.i] != s.text[open]; s.i++ {
		if s.text[s.i] == '\\' && s.i+1 < len(s.text) {
			s.i++
		}
	}
	s.close(open)
}

func (s *scanner) backquoted(doubleQuoted bool) {
	open := s.i
	s.escaped()
	s.noteSubstitution(substitution{from: open + 1, to: s.i - 1, backquoted: true, doubleQuoted: doubleQuoted})
}

// expansions moves to the end of a here-document's body, or to the closing double quote.
func (s *scanner) expansions(doubleQuoted bool) {
	for s.more() {
		switch c := s.text[s.i]; {
		case c == '"' && doubleQuoted:
			return
		case c == '`':
			s.backquoted(doubleQuoted)
		case c == '\\' || c == '$' && !s.at("$'"):
			s.part()
		default:
			s.i++
		}
	}
}

func (s *scanner) dollar() {
	if s.i++; !s.more() {
		return
	}
	switch open := s.i; s.text[open] {
	case '$':
		s.i++
	case '\'':
		s.escaped()
	case '{', '[':
		s.brackets()
	case '(':
		if s.at("((") {
			s.doubleParentheses()
		} else {
			s.substitution()
		}
	}
}

// brackets moves past the ( ), [ ] or { } that opens here.
func (s *scanner) brackets() {
	open := s.i
	s.i++
	s.toCloser(s.text[open], 0)
	s.close(open)
}

// toCloser moves to the bracket that closes an opener, or to stop if that comes first. Braces do
// not nest, as in ${a:-{}.
func (s *scanner) toCloser(opener, stop byte) {
	if !s.enter() {
		return
	}
	defer s.leave()
	closer := closerOf(opener)
	for depth := 0; s.more(); s.part() {
		switch c := s.text[s.i]; {
		case depth == 0 && (c == closer || c == stop && stop != 0):
			return
		case c == closer:
			depth--
		case c == opener && c != '{':
			depth++
		}
	}
}

// closerOf returns what closes a bracket or a quotation.
func closerOf(opener byte) byte {
	if i := strings.IndexByte("([{", opener); i >= 0 {
		return ")]}"[i]
	}
	return opener
}

// doubleParentheses moves past those of $((…)) or $((a) | b). Bash only counts parentheses here, and
// tells arithmetic from commands when it expands them.
func (s *scanner) doubleParentheses() {
	open, noted := s.i, len(s.substitutions)
	s.i++
	if s.brackets(); !s.at(")") {
		s.toCloser('(', 0)
		s.substitutions = s.substitutions[:noted]
		s.noteSubstitution(substitution{from: open + 1, to: s.i})
	}
	s.close(open)
}

// substitution moves past the parentheses of $( ) or <( ). The parser is shown the commands, since
// a syntax error among them is one of the whole line.
func (s *scanner) substitution() {
	open, pending := s.i, s.pending
	s.take("$(", open+1)
	s.pending = nil
	s.enclosed++
	s.commands()
	s.enclosed--
	switch {
	case !s.more():
		s.fail(failure{kind: unclosedCommands, at: open})
	case !s.at(")"):
		s.unexpected()
	case len(s.pending) > 0:
		s.fail(failure{kind: strayDocument, at: s.i})
	default:
		s.noteSubstitution(substitution{from: open + 1, to: s.i})
		s.write(")", s.i)
		s.i++
	}
	s.pending = pending
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func isNameByte(c byte) bool { return c == '_' || c|0x20 >= 'a' && c|0x20 <= 'z' || isDigit(c) }
