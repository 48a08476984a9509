package script

import (
	"strconv"
	"strings"
)

// script shows all of the text.
func (s *scanner) script() {
	if s.commands(); s.more() {
		s.unexpected()
	}
	s.readDocuments()
	s.show("\n", s.i)
}

// commands shows commands up to a ), an esac or the end of a case's item, which is the caller's.
func (s *scanner) commands() {
	if !s.enter() {
		return
	}
	defer s.leave()
	for s.skipBlanks(); s.more(); s.skipBlanks() {
		switch operator, end := s.operator(); {
		case operator == "":
			word, end := s.literal()
			if word == "esac" {
				return
			}
			s.command(word, end)
		case operator == ")" || endsItem(operator):
			return
		case operator == "\n":
			start := s.i
			s.newline()
			s.show(operator, start)
		case operator == "(":
			s.parentheses()
		case isRedirection(operator):
			s.simpleCommand(leading)
		default:
			s.take(operator, end)
		}
	}
}

func endsItem(operator string) bool { return len(operator) > 1 && operator[0] == ';' }

func isRedirection(operator string) bool {
	return operator[0] == '<' || operator[0] == '>' || strings.HasPrefix(operator, "&>")
}

// role is what a word is where a command could start.
type role uint8

const (
	unreserved role = iota
	opener          // starts a compound command
	prefix          // comes before a command
	follower        // goes on with a compound command, or ends it
)

func roleOf(word string) role {
	switch word {
	case "{", "if", "while", "until", "for", "select", "case", "[[":
		return opener
	case "!", "time", "function", "coproc":
		return prefix
	case "}", "then", "elif", "else", "fi", "do", "done", "in", "esac", "]]":
		return follower
	}
	return unreserved
}

// command shows what starts with a word: a simple command, or as much of another as has tokens of
// its own.
func (s *scanner) command(word string, end int) {
	switch word {
	case "!", "time":
		s.pipelinePrefix()
	case "function":
		s.function(end)
	case "coproc":
		s.coprocess(end)
	case "for", "select":
		s.take(word, end)
		s.loopHeader(word == "for")
	case "case":
		s.take(word, end)
		s.caseClause()
	case "[[":
		s.take(word, end)
		s.condition()
	case "in", "]]":
		s.unexpected()
	default:
		if roleOf(word) == unreserved {
			s.simpleCommand(first)
		} else {
			s.take(word, end)
		}
	}
}

// simpleCommand shows words and redirections, given the kind of the first, or finds "name()".
func (s *scanner) simpleCommand(kind wordKind) {
	shown := s.shown()
	for ; s.more(); s.skipBlanks() {
		s.descriptor()
		operator, end := s.operator()
		switch {
		case operator == "(":
			s.unexpected()
		case operator == "":
			from := s.i
			assigns := s.word(kind)
			to := s.i
			if s.skipBlanks(); kind == first && !assigns && s.at("(") {
				s.retract(shown)
				s.functionHead(from, from, to, true)
				return
			}
			kind = kindAfter(kind, s.text[from:to], assigns)
		case !isRedirection(operator):
			return
		default:
			if s.redirection(operator, end); kind == first {
				kind = leading
			} else if kind == declaration {
				kind = argument
			}
		}
	}
}

// kindAfter returns the kind of the word that follows one of a simple command.
func kindAfter(kind wordKind, word string, assigns bool) wordKind {
	if kind != first && kind != leading {
		return kind
	}
	if assigns {
		return leading
	}
	switch word {
	case "alias", "declare", "eval", "export", "let", "local", "readonly", "typeset":
		return declaration
	}
	return argument
}

// descriptor shows the 2 of 2>file or the {name} of {name}>file, if one comes next.
func (s *scanner) descriptor() {
	if c := s.text[s.i]; !isDigit(c) && c != '{' {
		return
	}
	word, end := s.literal()
	end, c := s.next(end)
	switch {
	case word == "" || c != '<' && c != '>':
	case isDescriptorNumber(word):
		s.write(word, s.i)
		s.i = end
	case isDescriptorVariable(word):
		s.write("{x}", s.i)
		s.i, s.needsMending = end, true
	}
}

// isDescriptorNumber reports whether word is digits that fit C's int. To bash, more are an argument.
func isDescriptorNumber(word string) bool {
	_, err := strconv.ParseUint(word, 10, 31)
	return err == nil
}

// isDescriptorVariable reports whether word is {name} or {name[subscript]}.
func isDescriptorVariable(word string) bool {
	n := nameEnd(word, 1)
	if word[0] != '{' || n == 1 || isDigit(word[1]) {
		return false
	}
	return word[n:] == "}" || strings.HasPrefix(word[n:], "[") && Close(word, n) == len(word)-2 && strings.HasSuffix(word, "]}")
}

func nameEnd(text string, i int) int {
	for i < len(text) && isNameByte(text[i]) {
		i++
	}
	return i
}

func (s *scanner) redirection(operator string, end int) {
	if operator == "<<" || operator == "<<-" {
		s.hereDocument(operator == "<<-", end)
		return
	}
	s.take(operator, end)
	s.skipBlanks()
	s.word(argument)
}
