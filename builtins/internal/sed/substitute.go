package sed

import (
	"strconv"
	"unicode"
	"unicode/utf8"
)

// substitution is an s command.
type substitution struct {
	pattern     *pattern // nil for the one last used
	replacement []piece
	groups      int // the highest that the replacement names

	occurrence       int64 // the first match to replace, from 1
	global, evaluate bool
	// A "p" before an "e" prints the command line, and any other the result.
	printBefore, printAfter bool
	output                  *writtenFile
}

// piece is a part of a replacement: literal text, or else a group.
type piece struct {
	text  string
	group int
	// The case of the whole is set by \U or \L, and that of the next character by \u or \l.
	whole, next letterCase
}

type letterCase uint8

const (
	sameCase letterCase = iota
	upperCase
	lowerCase
)

func (p *parser) substitution() (*substitution, error) {
	source, replacement, err := p.bothParts('s')
	if err != nil {
		return nil, err
	}
	if replacement, err = unescape(replacement, true); err != nil {
		return nil, p.fault(err.Error())
	}
	s := new(substitution)
	s.parseReplacement(replacement, p.posix)
	modifiers, err := p.substitutionFlags(s)
	if err != nil {
		return nil, err
	}
	if s.pattern, err = p.compilePattern(source, modifiers); err != nil {
		return nil, err
	}
	if s.pattern != nil && s.groups > s.pattern.Groups() && !p.posix {
		return nil, p.fault(`invalid reference \` + strconv.Itoa(s.groups) + " on `s' command's RHS")
	}
	if s.evaluate {
		return s, p.checkSandbox()
	}
	s.printBefore, s.printAfter = false, s.printBefore
	return s, nil
}

func (p *parser) substitutionFlags(s *substitution) (m modifiers, err error) {
	for p.peek() != '}' && p.peek() != '#' {
		switch c := p.next(); {
		case c == endOfText || c == '\n' || c == ';' || c == '\r' && p.accept('\n'):
			return m, nil
		case c == ' ' || c == '\t':
		case c == 'w':
			s.output, err = p.writtenFile()
			return m, err
		case (c == 'i' || c == 'I') && !p.posix:
			m.ignoreCase = true
		case (c == 'm' || c == 'M') && !p.posix:
			m.multiline = true
		case c == 'e' && !p.posix:
			s.evaluate = true
		case c == 'g' && s.global, c == 'p' && (s.printBefore || s.printAfter):
			return m, p.fault("multiple `" + string(rune(c)) + "' options to `s' command")
		case c == 'g':
			s.global = true
		case c == 'p':
			s.printBefore, s.printAfter = !s.evaluate, s.evaluate
		case !isDigit(c):
			return m, p.fault("unknown option to `s'")
		case s.occurrence > 0:
			return m, p.fault("multiple number options to `s' command")
		default:
			p.pos--
			if s.occurrence = p.number(); s.occurrence == 0 {
				return m, p.fault("number option to `s' command may not be zero")
			}
		}
	}
	return m, nil
}

func (s *substitution) parseReplacement(text string, posix bool) {
	var whole, next letterCase
	add := func(text string, group int) {
		s.replacement = append(s.replacement, piece{text, group, whole, next})
		s.groups, next = max(s.groups, group), sameCase
	}
	for text != "" {
		n := 1
		switch {
		case text[0] == '&':
			add("", 0)
		case text[0] != '\\' || len(text) == 1:
			for n < len(text) && text[n] != '&' && text[n] != '\\' {
				n++
			}
			add(text[:n], 0)
		default:
			n = 2
			switch c := text[1]; {
			case isDigit(int(c)):
				add("", int(c-'0'))
			case !posix && (c == 'U' || c == 'L' || c == 'E'):
				whole, next = caseNamed(c), sameCase
			case !posix && (c == 'u' || c == 'l'):
				next = caseNamed(c)
			default:
				add(text[1:2], 0)
			}
		}
		text = text[n:]
	}
}

func caseNamed(letter byte) letterCase {
	switch upperASCII(letter) {
	case 'U':
		return upperCase
	case 'L':
		return lowerCase
	}
	return sameCase
}

func (e *editor) substitute(s *substitution) {
	if !e.replaceMatches(s) {
		return
	}
	e.replaced = true
	if s.printBefore {
		e.out.line(e.space.text, e.space.terminated)
	}
	if s.evaluate {
		e.evaluate("")
	}
	if s.printAfter {
		e.out.line(e.space.text, e.space.terminated)
	}
	if s.output != nil {
		e.writeTo(s.output, e.space.text, e.space.terminated)
	}
}

// replaceMatches edits the pattern space, and reports whether anything was replaced.
func (e *editor) replaceMatches(s *substitution) bool {
	re, text := e.use(s.pattern), e.space.text
	spans := e.spans[:2*s.groups+2]
	b := e.spare[:0]
	copied, lastEnd := 0, -1
	var count int64
	for from := 0; from <= len(text) && re.Submatches(text, from, spans); {
		start, end := spans[0], spans[1]
		if from = end; start == end {
			from += re.CharLen(text, end)
			if end == lastEnd { // an empty match does not count straight after another match
				continue
			}
		}
		lastEnd = end
		if count++; count < s.occurrence {
			continue
		}
		b = e.appendReplacement(append(b, text[copied:start]...), s.replacement, spans)
		if copied = end; !s.global {
			break
		}
	}
	if count < max(s.occurrence, 1) {
		return false
	}
	e.replaceSpace(append(b, text[copied:]...))
	return true
}

func (e *editor) appendReplacement(b []byte, pieces []piece, spans []int) []byte {
	carried := sameCase // a \u or \l that met an empty group passes to the next piece
	for i := range pieces {
		p, start := &pieces[i], len(b)
		if p.text != "" {
			b = append(b, p.text...)
		} else if from := spans[2*p.group]; from >= 0 {
			b = append(b, e.space.text[from:spans[2*p.group+1]]...)
		}
		next := carried
		if carried = sameCase; p.next != sameCase {
			next = p.next
		}
		if len(b) == start {
			carried = p.next
		} else if next != sameCase || p.whole != sameCase {
			b = e.changeCase(b, start, p.whole, next)
		}
	}
	return b
}

// changeCase converts b[start:]. A character may change its length, so the result is first built
// after the original.
func (e *editor) changeCase(b []byte, start int, whole, first letterCase) []byte {
	end := len(b)
	for i := start; i < end; {
		to := whole
		if i == start && first != sameCase {
			to = first
		}
		r, size := rune(b[i]), 1
		if r >= utf8.RuneSelf && !e.bytewise {
			r, size = utf8.DecodeRune(b[i:end])
		}
		switch {
		case to == sameCase || size == 1 && r >= utf8.RuneSelf:
			b = append(b, b[i:i+size]...)
		case to == upperCase:
			b = utf8.AppendRune(b, unicode.ToUpper(r))
		default:
			b = utf8.AppendRune(b, unicode.ToLower(r))
		}
		i += size
	}
	return append(b[:start], b[end:]...)
}
