package script

import "strings"

// class is what a byte can do to a word.
type class uint8

const (
	ordinary class = iota
	breaking       // ends it
	quoting        // starts an escape, a quotation or an expansion
)

var classes = [256]class{
	' ': breaking, '\t': breaking, '\n': breaking, ';': breaking, '&': breaking, '|': breaking,
	'(': breaking, ')': breaking, '<': breaking, '>': breaking,
	'\\': quoting, '\'': quoting, '"': quoting, '`': quoting, '$': quoting,
}

// continuation joins two lines, even within a reserved word or an operator.
const continuation = "\\\n"

func joinLines(text string) string { return strings.ReplaceAll(text, continuation, "") }

// next returns the offset of the first byte from i on that is no part of a continuation, and that
// byte. At the end of the text it is 0, which no script holds.
func (s *scanner) next(i int) (int, byte) {
	for ; i < len(s.text); i += len(continuation) {
		if c := s.text[i]; c != '\\' || !strings.HasPrefix(s.text[i:], continuation) {
			return i, c
		}
	}
	return len(s.text), 0
}

// skipBlanks moves to the next token, past any comment.
func (s *scanner) skipBlanks() {
	i, c := s.next(s.i)
	for c == ' ' || c == '\t' {
		i, c = s.next(i + 1)
	}
	if s.i = i; c == '#' {
		s.i = lineEnd(s.text, i)
	}
}

// skipLines is skipBlanks where newlines mean nothing.
func (s *scanner) skipLines() {
	for s.skipBlanks(); s.at("\n"); s.skipBlanks() {
		s.newline()
	}
}

// lineEnd returns the offset of the first newline from i on, or the length of the text.
func lineEnd(text string, i int) int {
	if n := strings.IndexByte(text[i:], '\n'); n >= 0 {
		return i + n
	}
	return len(text)
}

// operator returns the operator that comes next and its end, or "".
func (s *scanner) operator() (operator string, end int) {
	if !s.more() || classes[s.text[s.i]] != breaking || s.opensProcess(s.i) {
		return "", s.i
	}
	operator, end = s.text[s.i:s.i+1], s.i+1
	for {
		i, c := s.next(end)
		longer := extend(operator, c)
		if longer == "" {
			return operator, end
		}
		operator, end = longer, i+1
	}
}

// extend returns the operator that c makes of a shorter one, or "".
func extend(operator string, c byte) string {
	if c == ' ' { // by far the commonest
		return ""
	}
	for _, longer := range longOperators {
		if longer[len(longer)-1] == c && longer[:len(longer)-1] == operator {
			return longer
		}
	}
	return ""
}

var longOperators = [...]string{"&&", "||", ">>", ">&", "<<", ";;", "&>", "|&", "<&", "<>", ">|", ";&", "<<<", "<<-", "&>>", ";;&"}

// match returns the offset after token if that comes at i, or else -1.
func (s *scanner) match(i int, token string) int {
	for n := range len(token) {
		at, c := s.next(i)
		if c != token[n] {
			return -1
		}
		i = at + 1
	}
	return i
}

// accept shows the operator that comes next if it is the one wanted.
func (s *scanner) accept(wanted string) bool {
	operator, end := s.operator()
	if operator == wanted {
		s.take(operator, end)
	}
	return operator == wanted
}

// opensProcess reports whether a process substitution starts at an offset.
func (s *scanner) opensProcess(i int) bool {
	return i+1 < len(s.text) && s.text[i+1] == '(' && (s.text[i] == '<' || s.text[i] == '>')
}

// literal returns the text up to the next byte that would end an unquoted word, and its end. It is
// for comparing with reserved words and the like, which have no quotes.
func (s *scanner) literal() (text string, end int) {
	end = s.i
	joined := false
	for {
		for end < len(s.text) && classes[s.text[end]] == ordinary {
			end++
		}
		i, c := s.next(end)
		if c == 0 || classes[c] == breaking {
			if s.opensProcess(i) {
				return "", s.i
			}
			break
		}
		end, joined = i+1, joined || i > end
	}
	if joined {
		return joinLines(s.text[s.i:end]), end
	}
	return s.text[s.i:end], end
}

// acceptWord shows the reserved word that comes next if it is the one wanted.
func (s *scanner) acceptWord(wanted string) bool {
	word, end := s.literal()
	if word == wanted {
		s.take(word, end)
	}
	return word == wanted
}
