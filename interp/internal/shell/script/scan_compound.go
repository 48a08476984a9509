package script

import "strings"

// maxDoubts bounds the (( within one another, since each may have its text scanned twice.
const maxDoubts = 8

// parentheses shows a subshell or an arithmetic command. As in bash, (( starts the second if the
// inner parenthesis closes just before another.
func (s *scanner) parentheses() {
	inside := s.match(s.i, "((")
	if inside < 0 {
		s.subshell()
		return
	}
	if s.doubts == maxDoubts {
		s.fail(failure{kind: tooDeep, at: s.i, limit: maxDoubts})
		return
	}
	s.doubts++
	defer func() { s.doubts-- }()
	start, shown, found := s.i, s.shown(), s.findings
	s.take("((", inside)
	s.arithmetic(start, 0)
	if end := s.match(s.i, "))"); end >= 0 {
		s.take("))", end)
		return
	} else if s.failed() {
		return
	}
	// The search for )) must have read nothing but the subshell, or that could mean something else alone.
	searched := s.i
	crossesDocument := len(s.pending) > 0 && strings.Contains(s.text[start:searched], "\n")
	s.retract(shown)
	s.i, s.findings = start, found
	if s.subshell(); crossesDocument || s.i <= searched {
		s.fail(failure{kind: ambiguous, at: start})
	}
}

// arithmetic shows as one word the text up to a ) or to stop, within the (( at an offset.
func (s *scanner) arithmetic(open int, stop byte) {
	s.write("x", s.i)
	if s.toCloser('(', stop); !s.more() {
		s.fail(failure{kind: unclosed, at: open})
	}
	s.write(" ", s.i)
}

func (s *scanner) subshell() {
	s.take("(", s.i+1)
	if s.skipBlanks(); s.at(")") { // the parser would see a function with no name
		s.unexpected()
	}
	s.commands()
	s.expect(s.accept(")"))
}

// loopHeader shows what comes between for or select and the body.
func (s *scanner) loopHeader(mayCount bool) {
	s.skipBlanks()
	if inside := s.match(s.i, "(("); inside >= 0 && mayCount {
		s.clauses(inside)
	} else {
		s.word(argument)
		s.loopWords()
	}
	s.skipBlanks()
	if operator, end := s.operator(); operator == ";" {
		s.i = end
	}
	s.skipLines()
	word, end := s.literal()
	if s.expect(word == "do" || word == "{"); !s.failed() {
		s.show(";", s.i)
		s.take(word, end)
	}
}

// clauses shows the header of for ((start; condition; step)).
func (s *scanner) clauses(inside int) {
	open := s.i
	s.take("((", inside)
	for _, closer := range [...]string{";", ";", "))"} {
		s.arithmetic(open, ';')
		if end := s.match(s.i, closer); end >= 0 {
			s.take(closer, end)
		} else {
			s.unexpected()
		}
	}
}

// loopWords shows "in words", if that comes next.
func (s *scanner) loopWords() {
	if s.skipLines(); !s.acceptWord("in") {
		return
	}
	for s.skipBlanks(); s.more() && !s.at(";") && !s.at("\n"); s.skipBlanks() {
		s.word(argument)
	}
}

// caseClause shows what follows case, up to and with esac.
func (s *scanner) caseClause() {
	s.skipBlanks()
	s.word(argument)
	s.skipLines()
	s.expect(s.acceptWord("in"))
	for s.skipLines(); s.more() && !s.isAtWord("esac"); s.skipLines() {
		s.accept("(")
		for more := true; more; more = s.accept("|") {
			s.skipBlanks()
			s.word(argument)
			s.skipBlanks()
		}
		if !s.accept(")") {
			s.unexpected()
		}
		s.commands()
		operator, end := s.operator()
		if !endsItem(operator) {
			break
		}
		s.take(operator, end)
	}
	s.expect(s.acceptWord("esac"))
}

func (s *scanner) isAtWord(wanted string) bool {
	word, _ := s.literal()
	return word == wanted
}

// condition shows what follows [[, up to and with ]].
func (s *scanner) condition() {
	for more := true; more; more = s.accept("&&") || s.accept("||") {
		for s.skipLines(); s.accept("(") || s.acceptWord("!"); {
			s.skipLines()
		}
		s.expect(s.more())
		s.primary()
		for s.skipLines(); s.accept(")"); {
			s.skipLines()
		}
	}
	s.expect(s.acceptWord("]]"))
}

// primary shows one test: a word, or an operator with its operands.
func (s *scanner) primary() {
	word, end := s.literal()
	if len(word) == 2 && word[0] == '-' && strings.IndexByte("abcdefghknoprstuvwxzGLNORS", word[1]) >= 0 {
		s.take(word, end)
		s.operand(operand)
		return
	}
	s.operand(operand)
	s.skipBlanks()
	switch word, end = s.literal(); word {
	case "=~":
		s.take(word, end)
		s.operand(expression)
	case "=", "==", "!=", "-eq", "-ne", "-lt", "-le", "-gt", "-ge", "-nt", "-ot", "-ef":
		s.take(word, end)
		s.operand(operand)
	default:
		if s.accept("<") || s.accept(">") {
			s.operand(operand)
		}
	}
}

func (s *scanner) operand(kind wordKind) {
	if s.skipBlanks(); s.isAtWord("]]") {
		s.unexpected()
	}
	s.word(kind)
}
