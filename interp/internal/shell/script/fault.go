package script

import (
	"errors"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/nacre-sh/nacre/internal/guest/printf"
)

// Fault is a syntax error, worded as bash words it.
type Fault struct {
	Line int
	// Messages are printed one to a line, each after the script's name and Line.
	Messages []string
	// Incomplete says that the text ended too soon.
	Incomplete bool
	// InList says that the error is within name=(…), after which a script goes on with Rest.
	InList bool
	Rest   string
}

func faultOffset(err error) int {
	if fault, ok := errors.AsType[syntax.LangError](err); ok {
		return Offset(fault.Pos)
	}
	fault, _ := errors.AsType[syntax.ParseError](err)
	return Offset(fault.Pos)
}

func (s *Source) describe(err error, shown string) *Fault {
	at := min(faultOffset(err), len(s.Text))
	if closer := missingCloser(shown, at); closer != "" {
		message := "unexpected EOF while looking for matching `" + closer + "'"
		if closer == ")" && !strings.HasPrefix(shown[at:], "$((") {
			at = len(s.Text)
			return incomplete(s.lineAt(at)+s.unterminated(), message)
		}
		return incomplete(s.lineAt(at), message)
	}
	if _, depth, tooDeep := strings.Cut(err.Error(), "nesting is deeper than "); tooDeep {
		return &Fault{Line: s.lineAt(at), Messages: []string{"nesting limit: the text nests deeper than " + depth + "; flatten it"}}
	}
	start := unexpectedToken(shown, err)
	if start >= len(shown) && syntax.IsIncomplete(err) && !strings.Contains(err.Error(), "a word") {
		return incomplete(s.lineAt(len(s.Text))+s.unterminated(), "syntax error: unexpected end of file")
	}
	fault := s.unexpected(min(start, len(shown)))
	if strings.Contains(err.Error(), "array element values must be words") || strings.Contains(err.Error(), "arrays cannot be nested") {
		fault.InList, fault.Rest = true, s.Text[s.lineEnd(at):]
	}
	return fault
}

func incomplete(line int, message string) *Fault {
	return &Fault{Line: line, Messages: []string{message}, Incomplete: true}
}

func (s *Source) lineAt(i int) int { return s.FirstLine + strings.Count(s.Text[:i], "\n") }

// unexpected is the fault of the token at an offset.
func (s *Source) unexpected(start int) *Fault {
	token := tokenAt(s.Text, start)
	if printf.NeedsANSIQuotes(token, false) {
		token = printf.QuoteANSI(token, false)
	}
	return &Fault{Line: s.lineAt(start), Messages: []string{
		"syntax error near unexpected token `" + token + "'",
		"`" + strings.TrimSuffix(s.Slice(s.lineStart(start), s.lineEnd(start)), "\n") + "'",
	}}
}

// unterminated is 1 if bash would add a newline to the text.
func (s *Source) unterminated() int {
	if strings.HasSuffix(s.Text, "\n") {
		return 0
	}
	return 1
}

// missingCloser returns what would close the quotation or substitution left open at text[at].
func missingCloser(text string, at int) string {
	if at == len(text) || Skip(text, at) >= 0 {
		return ""
	}
	if text[at] == '$' {
		at++
	}
	return strings.NewReplacer("(", ")", "{", "}", "[", "]").Replace(text[at : at+1])
}

// unexpectedToken returns the offset of the token at which the parser gave up. Its own position is
// often that of the construct left open, so this looks for the shortest prefix that is as wrong.
func unexpectedToken(text string, err error) int {
	const maxTokens = 400
	at := faultOffset(err)
	if syntax.IsIncomplete(err) {
		return len(text)
	}
	for i, tries := at, 0; i < len(text) && tries < maxTokens; tries++ {
		end := i + 1
		if text[i] != '\n' {
			end = i + len(tokenAt(text, i))
		}
		if _, err := parse(text[:end]); err != nil && !syntax.IsIncomplete(err) {
			return i
		}
		i = skipBlanks(text, end)
	}
	return at
}

func tokenAt(text string, i int) string {
	if i == len(text) || text[i] == '\n' {
		return "newline"
	}
	for _, operator := range [...]string{";;&", "<<<", ";;", ";&", "&&", "||", "|&", "<<", ">>", ">&", "<&", "&>"} {
		if strings.HasPrefix(text[i:], operator) {
			return operator
		}
	}
	return text[i:max(WordEnd(text, i), i+1)]
}
