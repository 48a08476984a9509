package uri

import (
	"fmt"
	"strings"

	"github.com/nacre-sh/nacre/internal/plain"
)

// Script replaces the URIs in a script. A URI is a whole word, quoted or not, or all that follows
// the "=" of an assignment or option. One inside other text, a comment or a here-document stays.
//
// It only scans the quoting: a parser could be made to exhaust the host's stack.
func (r *Resolver) Script(script string) (string, error) {
	if !strings.Contains(script, separator) {
		return script, nil
	}
	s := scanner{Resolver: r, text: script, wordStart: true}
	for s.at < len(s.text) {
		if n := len(s.open); n > 0 && s.open[n-1] == '"' {
			s.stepQuoted()
		} else if err := s.step(); err != nil {
			return "", err
		}
	}
	return s.out.String() + s.text[s.copied:], nil
}

type scanner struct {
	*Resolver
	text       string
	at, copied int
	out        strings.Builder

	open      []byte // the double quotes, backquotes and parentheses around this place
	wordStart bool
	documents []string // the delimiters of the here-documents that start on the next line
}

const wordEnds = " \t\n;&|<>()"

func (s *scanner) stepQuoted() {
	rest := s.text[s.at:]
	s.at++
	switch {
	case rest[0] == '\\':
		s.at++
	case rest[0] == '"':
		s.open, s.wordStart = s.open[:len(s.open)-1], false
	case rest[0] == '`':
		s.open, s.wordStart = append(s.open, '`'), true
	case strings.HasPrefix(rest, "$("):
		s.at++
		s.open, s.wordStart = append(s.open, '('), true
	}
}

func (s *scanner) step() error {
	rest := s.text[s.at:]
	if s.wordStart || s.text[s.at-1] == '=' {
		if replaced, err := s.replace(rest); replaced || err != nil {
			return err
		}
	}
	c, wasStart := rest[0], s.wordStart
	s.at++
	s.wordStart = strings.IndexByte(wordEnds+"`", c) >= 0
	switch inner := s.open[max(0, len(s.open)-1):]; {
	case c == '\\':
		s.at++
		s.wordStart = wasStart && strings.HasPrefix(rest, "\\\n")
	case c == '\'':
		s.skipPast("'")
	case strings.HasPrefix(rest, "$'"):
		s.skipEscaped()
	case c == '#' && wasStart:
		s.at += strings.IndexByte(rest+"\n", '\n') - 1
	case c == ')' && string(inner) == "(", c == '`' && string(inner) == "`":
		s.open = s.open[:len(s.open)-1]
	case c == '"' || c == '(' || c == '`':
		s.open = append(s.open, c)
	case strings.HasPrefix(rest, "<<<"):
		s.at += 2
	case strings.HasPrefix(rest, "<<") && !strings.HasSuffix(string(s.open[max(0, len(s.open)-2):]), "(("):
		delimiter, _, _ := readWord(strings.TrimLeft(strings.TrimPrefix(rest[2:], "-"), " \t"))
		s.documents = append(s.documents, delimiter)
		s.at++
	case c == '\n':
		s.skipDocuments()
	}
	return nil
}

// skipPast moves beyond the next end, and returns the text before it.
func (s *scanner) skipPast(end string) string {
	before, after, _ := strings.Cut(s.text[s.at:], end)
	s.at = len(s.text) - len(after)
	return before
}

// skipEscaped moves from the quote of $'…' to beyond its end.
func (s *scanner) skipEscaped() {
	for s.at++; s.at < len(s.text) && s.text[s.at] != '\''; s.at++ {
		if s.text[s.at] == '\\' {
			s.at++
		}
	}
	s.at++
}

func (s *scanner) skipDocuments() {
	for len(s.documents) > 0 && s.at < len(s.text) {
		if strings.TrimLeft(s.skipPast("\n"), "\t") == s.documents[0] {
			s.documents = s.documents[1:]
		}
	}
}

// replace deals with a word that is a URI. Only the scheme is rewritten, so that the rest keeps its
// quoting and its globs.
func (s *scanner) replace(text string) (bool, error) {
	quote := ""
	if text[0] == '\'' || text[0] == '"' {
		quote = text[:1]
	}
	scheme, _, ok := s.cut(text[len(quote):])
	if !ok {
		return false, nil
	}
	if n := len(s.open); n > 0 && s.open[n-1] == '`' {
		text, _, _ = strings.Cut(text, "`")
	}
	word, length, expands := readWord(text)
	if quote != "" && isProse(word[len(scheme+separator):]) {
		return false, nil
	}
	root := s.Roots[scheme]
	if expands {
		return false, fmt.Errorf("%s: a URI cannot hold an expansion; write %s/ in place of %s%s", text[:length], root, scheme, separator)
	}
	if _, err := s.Value(word); err != nil {
		return false, err
	}
	s.out.WriteString(s.text[s.copied:s.at] + plain.Quote(root+"/") + quote)
	s.copied = s.at + len(quote+scheme+separator)
	s.at, s.wordStart = s.at+length, false
	return true, nil
}

// isProse tells a quoted text that only begins like a URI, such as a pattern or a message, from a
// file's name with spaces. That has to end in an extension, or be a directory's.
func isProse(rest string) bool {
	lastWord := rest[strings.LastIndexAny(rest, " \t")+1:]
	named := strings.Contains(strings.TrimRight(lastWord, "."), ".") || strings.Contains(lastWord, "/")
	return rest == "" || strings.ContainsAny(rest, "\n[\\*") || lastWord != rest && !named
}

// readWord returns the value of the word at the start of text, and its length there.
func readWord(text string) (word string, length int, expands bool) {
	var value strings.Builder
	var quote byte
	for ; length < len(text); length++ {
		switch c := text[length]; {
		case quote == 0 && strings.IndexByte(wordEnds, c) >= 0:
			return value.String(), length, expands
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '\'' || c == '"'):
			quote = c
		case c == '\\' && length+1 < len(text) && (quote == 0 || quote == '"' && strings.IndexByte("$`\"\\\n", text[length+1]) >= 0):
			if length++; text[length] != '\n' {
				value.WriteByte(text[length])
			}
		default:
			expands = expands || quote != '\'' && (c == '$' || c == '`') || quote == 0 && c == '{'
			value.WriteByte(c)
		}
	}
	return value.String(), length, expands
}
