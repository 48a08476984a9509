package bc

import (
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/guest/command"
)

// token is the spelling of an operator or a keyword, or else one of the kinds below.
type token string

const (
	endOfInput  token = "end of input"
	aNumber     token = "a number"
	aName       token = "a name"
	aString     token = "a string"
	endOfLine   token = "\n"
	punctuation       = "+-*/%^=<>!(){}[],;\n"
)

// lexer holds one token of a source. It reads no further than it must, so that a line runs before
// the next is asked for.
type lexer struct {
	p      *command.Proc
	in     *command.Reader
	source string
	rest   string // of the line

	tok        token
	text       string
	lineNumber int
	braces     int  // that are open
	failed     bool // the line has had a fault, and is not to run
}

// report prints a fault in the source.
func (l *lexer) report(message string) {
	l.p.WriteStderr(l.source + " " + strconv.Itoa(l.lineNumber) + ": " + message + "\n")
	l.failed = true
}

// more adds a line to the rest, and reports whether there was one.
func (l *lexer) more() bool {
	line := l.in.Line('\n')
	l.rest += string(line)
	return len(line) > 0
}

func (l *lexer) take(tok token, size int) {
	l.tok, l.text, l.rest = tok, l.rest[:size], l.rest[size:]
	l.lineNumber += strings.Count(l.text, "\n")
}

// through returns the length of the rest up to and with closer, which is looked for from offset on.
func (l *lexer) through(closer string, offset int) (int, bool) {
	for {
		if i := strings.Index(l.rest[offset:], closer); i >= 0 {
			return offset + i + len(closer), true
		}
		if offset = len(l.rest); !l.more() {
			return len(l.rest), false
		}
	}
}

func (l *lexer) next() {
	for l.tok = ""; l.tok == ""; {
		if l.rest == "" && !l.more() {
			l.tok = endOfInput
		} else {
			l.scan()
		}
	}
	switch l.tok {
	case "{":
		l.braces++
	case "}":
		l.braces--
	}
}

// scan takes a token, or else what stands between two and leaves l.tok empty.
func (l *lexer) scan() {
	switch c := l.rest[0]; {
	case c == ' ' || c == '\t':
		l.take("", 1)
	case l.rest == "\\\n":
		l.take("", 2)
	case c == '#':
		l.take("", len(strings.TrimSuffix(l.rest, "\n")))
	case strings.HasPrefix(l.rest, "/*"):
		size, closed := l.through("*/", 2)
		if l.take("", size); !closed {
			l.p.WriteStderr("EOF encountered in a comment.\n")
		}
	case c == '"':
		if size, closed := l.through(`"`, 1); closed {
			l.take(aString, size)
		} else {
			l.illegal()
		}
	case numberLength(l.rest) > 0:
		for l.rest[numberLength(l.rest):] == "\\\n" { // a number that was wrapped
			l.rest = strings.TrimSuffix(l.rest, "\\\n")
			l.lineNumber++
			l.more()
		}
		l.take(aNumber, numberLength(l.rest))
	case c == '.':
		l.take(aName, 1)
		l.text = "last"
	case c >= 'a' && c <= 'z':
		l.word()
	default:
		l.operator()
	}
}

func numberLength(s string) int {
	rest := strings.TrimLeft(s, digits)
	if fraction, found := strings.CutPrefix(rest, "."); found {
		rest = strings.TrimLeft(fraction, digits)
	}
	if s[:len(s)-len(rest)] == "." {
		return 0
	}
	return len(s) - len(rest)
}

func (l *lexer) word() {
	l.take(aName, len(l.rest)-len(strings.TrimLeft(l.rest, "abcdefghijklmnopqrstuvwxyz0123456789_")))
	switch l.text {
	case "auto", "break", "continue", "define", "else", "for", "halt", "if", "length", "limits", "print",
		"quit", "read", "return", "sqrt", "void", "warranty", "while":
		l.tok = token(l.text)
	}
}

func (l *lexer) operator() {
	switch pair := token(l.rest[:min(2, len(l.rest))]); pair {
	case "++", "--", "+=", "-=", "*=", "/=", "%=", "^=", "==", "<=", ">=", "!=", "&&", "||":
		l.take(pair, 2)
	default:
		if strings.IndexByte(punctuation, l.rest[0]) >= 0 {
			l.take(pair[:1], 1)
		} else {
			l.illegal()
		}
	}
}

func (l *lexer) illegal() {
	c := l.rest[0]
	shown := l.rest[:1]
	if c < ' ' {
		shown = "^" + string(rune(c+'@'))
	} else if c > '~' {
		shown = `\` + strconv.FormatInt(int64(c), 8)
	}
	l.report("illegal character: " + shown)
	l.take("", 1)
}
