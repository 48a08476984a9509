package script

import "mvdan.cc/sh/v3/syntax"

// pipelinePrefix shows any run of ! and time as "! time -p" or a part of that, which is all that
// the parser takes.
func (s *scanner) pipelinePrefix() {
	start, end := s.i, s.i
	negated, timed, posix := false, false, false
	skip := func(wanted string) bool {
		word, wordEnd := s.literal()
		if word == wanted {
			s.i, end = wordEnd, wordEnd
			s.skipBlanks()
		}
		return word == wanted
	}
	for more := true; more; {
		switch {
		case skip("!"):
			negated = !negated
		case skip("time"):
			option, endOfOptions := skip("-p"), skip("--")
			timed, posix = true, posix || option || endOfOptions // to bash, -- implies -p
		default:
			more = false
		}
	}
	if operator, _ := s.operator(); !s.startsCommand() && (!timed || s.more() && operator != ";" && operator != "\n" && operator != ")") {
		s.unexpected()
		return
	}
	s.i = end
	if negated {
		s.show("!", start)
		s.needsMending = true
	}
	if timed {
		s.show("time", start)
	}
	if posix {
		s.show("-p", start)
	}
}

func (s *scanner) startsCommand() bool {
	if operator, _ := s.operator(); operator != "" {
		return operator == "(" || isRedirection(operator)
	}
	word, _ := s.literal()
	return s.more() && roleOf(word) != follower
}

func (s *scanner) startsCompound() bool {
	word, _ := s.literal()
	return roleOf(word) == opener || s.at("(")
}

// head is the "name()" or "coproc name" before a command. The parser would give it the whole of a
// list, so it is shown only the command.
type head struct {
	start     syntax.Pos
	name      *syntax.Lit // nil for a coprocess without one
	coprocess bool
}

// noteHead notes the head of the command that comes next, whose name lies between two offsets.
func (s *scanner) noteHead(start, from, to int, coprocess bool) {
	if s.out == nil || s.enclosed > 0 || s.failed() {
		return
	}
	h := head{start: s.position(start), coprocess: coprocess}
	if from < to {
		h.name = &syntax.Lit{ValuePos: s.position(from), ValueEnd: s.position(to), Value: s.text[from:to]}
	}
	if s.heads == nil {
		s.heads = make(map[uint]head)
	}
	s.heads[uint(s.shown())], s.needsMending = h, true
}

// function moves past "function name [()]", given the end of the first word.
func (s *scanner) function(end int) {
	start, shown := s.i, s.shown()
	s.i = end
	s.skipBlanks()
	from := s.i
	s.word(first)
	s.retract(shown)
	s.functionHead(start, from, s.i, false)
}

// functionHead moves from the name of a function, which lies between two offsets, to its body.
func (s *scanner) functionHead(start, from, to int, needsParentheses bool) {
	if s.skipBlanks(); s.at("(") {
		open := s.i
		s.i++
		switch s.skipBlanks(); {
		case s.at(")"):
			s.i++
		case needsParentheses:
			s.unexpected()
		default:
			s.i = open // of the body
		}
	}
	s.skipLines()
	s.expect(s.startsCompound())
	s.noteHead(start, from, to, false)
}

// coprocess shows "coproc [name] command" up to where the command is compound, given the end of the
// first word. Only a compound command can have a name.
func (s *scanner) coprocess(end int) {
	start := s.i
	s.i = end
	s.skipBlanks()
	from := s.i
	word, to := s.literal()
	switch {
	case s.startsCompound():
		to = from
	case !s.startsCommand() || roleOf(word) != unreserved:
		s.unexpected()
	default:
		s.i = to
		if s.skipBlanks(); !s.startsCompound() || nameEnd(word, 0) < len(word) {
			s.i, to = from, from
		}
	}
	if s.noteHead(start, from, to, true); !s.startsCompound() {
		s.simpleCommand(leading)
	}
}
