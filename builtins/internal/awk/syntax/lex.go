package syntax

import "strings"

// lexer holds one token of a source.
type lexer struct {
	src        string
	start, end int // the token is src[start:end]
	pos        Pos
	tok        Token
	op         Token // of a tAssignOp
}

func (l *lexer) text() string { return l.src[l.start:l.end] }

// next moves to the next token. It takes "/" for division; see [parser.regex].
func (p *parser) next() {
	if p.tok == tNewline {
		p.pos.line++
	}
	p.skipSpace()
	p.start = p.end
	rest := p.src[p.start:]
	switch {
	case rest == "":
		p.tok = tEnd
	case rest[0] == '"':
		p.lexString()
	case isDigit(rest[0]) || len(rest) > 1 && rest[0] == '.' && isDigit(rest[1]):
		_, n := Constant(rest)
		p.tok, p.end = tNumber, p.start+n
	case wordLength(rest) > 0:
		p.end += wordLength(rest)
		if p.tok = classify(p.text()); p.tok == tBuiltin && p.param(p.text()) != Global {
			p.tok = tName
		}
		if p.tok == tName && strings.HasPrefix(p.src[p.end:], "(") {
			p.tok = tCallName
		}
	default:
		p.lexOperator(rest)
	}
}

func (p *parser) skipSpace() {
	for ; p.end < len(p.src); p.end++ {
		switch rest := p.src[p.end:]; rest[0] {
		case ' ', '\t', '\r':
		case '#':
			comment, _, _ := strings.Cut(rest, "\n")
			p.end += len(comment) - 1
		case '\\':
			if len(rest) > 1 && rest[1] != '\n' && !strings.HasPrefix(rest[1:], "\r\n") {
				p.start = p.end
				p.fault("backslash not last character on line")
			}
			p.end += max(strings.IndexByte(rest, '\n'), 0)
			p.pos.line++
		default:
			return
		}
	}
}

func (p *parser) lexOperator(rest string) {
	for i := range operators {
		if o := &operators[i]; o.text[0] == rest[0] && strings.HasPrefix(rest, o.text) {
			p.tok, p.end = o.token, p.start+len(o.text)
			if p.tok >= Plus && p.tok <= Power && strings.HasPrefix(p.src[p.end:], "=") {
				p.tok, p.op = tAssignOp, p.tok
				p.end++
			}
			return
		}
	}
	if rest[0] == '.' || rest[0] == '&' {
		p.fault("syntax error")
	}
	p.fault("invalid char '" + rest[:1] + "' in expression")
}

func (p *parser) lexString() {
	for p.end++; p.end < len(p.src) && p.src[p.end] != '\n'; p.end++ {
		switch p.src[p.end] {
		case '"':
			p.tok = tString
			p.end++
			return
		case '\\':
			if p.end++; p.end < len(p.src) && p.src[p.end] == '\n' {
				p.pos.line++
			}
		}
	}
	p.fault("unterminated string")
}

// regex reads a regular expression, whose opening slash was taken for the current token.
func (p *parser) regex(typed bool) *Regex {
	p.start++
	depth, first := 0, 0 // of brackets, and where a "]" is still a plain member
	for i := p.start; i < len(p.src) && p.src[i] != '\n'; i++ {
		switch c := p.src[i]; {
		case c == '\\':
			i++
		case c == '[' && depth == 0:
			if depth, first = 1, i+1; strings.HasPrefix(p.src[first:], "^") {
				first++
			}
		case c == '[' && strings.HasPrefix(p.src[i+1:], ":"):
			depth++
		case c == ']' && depth > 0 && i != first:
			depth--
		case c == '/' && depth == 0:
			re := &Regex{Pos: p.pos, Source: strings.ReplaceAll(p.src[p.start:i], "\\\n", ""), Typed: typed}
			p.end = i + 1
			p.next()
			return re
		}
	}
	p.fault("unterminated regexp")
	return nil
}

func (p *parser) accept(tok Token) bool {
	if p.tok != tok {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(tok Token) {
	if !p.accept(tok) {
		p.unexpected()
	}
}

func (p *parser) skipNewlines() {
	for p.tok == tNewline {
		p.next()
	}
}
