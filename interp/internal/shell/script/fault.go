package script

import (
	"io"
	"slices"
	"strconv"
	"strings"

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

// failure is why and where the scanner stopped.
type failure struct {
	kind  failureKind
	at    int
	limit int // for tooDeep
}

type failureKind uint8

const (
	unexpectedToken failureKind = iota + 1
	unexpectedInList
	unexpectedEnd
	unclosed         // a quotation or a bracket
	unclosedCommands // a $( )
	strayDocument
	ambiguous
	tooDeep
)

func (s *scanner) failed() bool { return s.failure.kind != 0 }

func (s *scanner) fail(f failure) {
	if !s.failed() {
		s.failure = f
	}
	s.i = len(s.text)
}

// unexpected fails at the token that comes next. The end of the text counts as a newline.
func (s *scanner) unexpected() { s.fail(failure{kind: unexpectedToken, at: s.i}) }

// expect fails unless ok, at a place where a newline would not have been wrong.
func (s *scanner) expect(ok bool) {
	switch {
	case ok:
	case s.more():
		s.unexpected()
	case s.enclosed == 0: // or else the substitution is what has no end
		s.fail(failure{kind: unexpectedEnd})
	}
}

// describe returns the first fault: the parser's, or that of the scanner, where the skeleton ends.
func (s *Source) describe(w *workspace, f failure) *Fault {
	// The parser's own position is often that of the construct left open, so see how far it reads.
	r := slowReader{text: w.skeleton.text}
	_, err := parse(w.parser, &r, nil)
	if err == nil || r.ended {
		return s.describeFailure(f)
	}
	token := w.skeleton.tokenBefore(r.read)
	if _, depth, tooDeep := strings.Cut(err.Error(), "nesting is deeper than "); tooDeep {
		return s.tooDeep(int(s.origins[token]), depth)
	}
	if before := w.skeleton.tokenBefore(token); r.text[before] == ';' && strings.Contains(err.Error(), "a statement list") {
		token = before // it has read past the ; of "then ;"
	}
	return s.unexpected(int(s.origins[token]))
}

// slowReader gives a byte at a time.
type slowReader struct {
	text  []byte
	read  int
	ended bool
}

func (r *slowReader) Read(b []byte) (int, error) {
	if r.ended = r.read == len(r.text); r.ended {
		return 0, io.EOF
	}
	b[0] = r.text[r.read]
	r.read++
	return 1, nil
}

func (s *Source) describeFailure(f failure) *Fault {
	const unmatched = "unexpected EOF while looking for matching `"
	lastLine := s.lineAt(len(s.Text))
	if !strings.HasSuffix(s.Text, "\n") {
		lastLine++ // bash adds a newline
	}
	switch f.kind {
	case unexpectedToken:
		return s.unexpected(f.at)
	case unexpectedInList:
		fault := s.unexpected(f.at)
		fault.InList, fault.Rest = true, strings.TrimPrefix(s.Text[lineEnd(s.Text, f.at):], "\n")
		return fault
	case unclosed:
		return incomplete(s.lineAt(f.at), unmatched+string(closerOf(s.Text[f.at]))+"'")
	case unclosedCommands:
		return incomplete(lastLine, unmatched+")'")
	case strayDocument:
		return s.refusal(f.at, "syntax error: a here-document that starts within $( ) must end there; move the `)' after it")
	case ambiguous:
		return s.refusal(f.at, "syntax error: `((' starts no arithmetic here; write `( (' for two subshells")
	case tooDeep:
		return s.tooDeep(f.at, strconv.Itoa(f.limit)+" levels")
	}
	return incomplete(lastLine, "syntax error: unexpected end of file")
}

func incomplete(line int, message string) *Fault {
	return &Fault{Line: line, Messages: []string{message}, Incomplete: true}
}

func (s *Source) refusal(at int, message string) *Fault {
	return &Fault{Line: s.lineAt(at), Messages: []string{message}}
}

func (s *Source) tooDeep(at int, depth string) *Fault {
	return s.refusal(at, "nesting limit: the text nests deeper than "+depth+"; flatten it")
}

// unexpected is the fault of the token at an offset.
func (s *Source) unexpected(at int) *Fault {
	scan := scanner{text: s.Text, i: at}
	token, _ := scan.operator()
	switch {
	case token == "\n" || !scan.more():
		token = "newline"
	case token == "":
		if scan.wordParts(argument); scan.failure.kind == unclosed {
			return s.describeFailure(scan.failure)
		}
		token = s.Text[at:scan.i]
	}
	if printf.NeedsANSIQuotes(token, false) {
		token = printf.QuoteANSI(token, false)
	}
	line := s.Text[strings.LastIndexByte(s.Text[:at], '\n')+1 : lineEnd(s.Text, at)]
	return &Fault{
		Line:       s.lineAt(at),
		Messages:   []string{"syntax error near unexpected token `" + token + "'", "`" + line + "'"},
		Incomplete: at == len(s.Text) && strings.HasSuffix(s.Text, continuation),
	}
}

// ExtendedPattern returns the syntax error that the i-th line is while extglob is off, or nil. The
// scanner takes @(…) and the like at any time.
func (s *Source) ExtendedPattern(i int) *Fault {
	if len(s.patterns) == 0 {
		return nil
	}
	from, to := s.lineSpan(i)
	if n, _ := slices.BinarySearch(s.patterns, from); n < len(s.patterns) && s.patterns[n] < to {
		return s.unexpected(s.patterns[n])
	}
	return nil
}
