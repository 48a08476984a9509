package value

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// scanner cuts chunks of input into tokens. A token holds until the next is read.
type scanner struct {
	more  func() []byte
	buf   []byte
	at    int
	ended bool

	newlines  int
	lineStart int // in buf; negative if the line began in an earlier chunk
	token     []byte
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

func isStructural(c byte) bool { return c == ',' || c == ':' || c|0x20 == '{' || c|0x20 == '}' }

// fill reports whether there is a byte to read.
func (s *scanner) fill() bool {
	if s.at == len(s.buf) && !s.ended {
		s.lineStart -= len(s.buf)
		s.buf, s.at = nil, 0
		s.buf = s.more()
		s.ended = len(s.buf) == 0
	}
	return !s.ended
}

// advance consumes a byte, if there is one.
func (s *scanner) advance() (byte, bool) {
	if !s.fill() {
		return 0, false
	}
	c := s.buf[s.at]
	if s.at++; c == '\n' {
		s.newlines, s.lineStart = s.newlines+1, s.at
	}
	return c, true
}

func (s *scanner) skipPast(end byte) bool {
	for {
		if c, ok := s.advance(); !ok || c == end {
			return ok
		}
	}
}

func (s *scanner) locate(err error) error {
	where := ""
	if s.ended {
		where = " at EOF"
	}
	return fmt.Errorf("%w%s at line %d, column %d", err, where, s.newlines+1, s.at-s.lineStart)
}

// Lines returns how many whole lines jq would have read by now: it reads a line at a time, in pieces.
func (s *scanner) Lines() int {
	const piece = 4095
	column := s.at - s.lineStart
	if rest := s.buf[s.at:]; column > 0 && bytes.IndexByte(rest[:min(len(rest), piece-column%piece)], '\n') >= 0 {
		return s.newlines + 1
	}
	return s.newlines
}

// skipSpace returns the first byte of the next token.
func (s *scanner) skipSpace() (byte, bool) {
	for s.at < len(s.buf) || s.fill() {
		for i, c := range s.buf[s.at:] {
			if !isSpace(c) {
				s.at += i
				return c, true
			} else if c == '\n' {
				s.newlines, s.lineStart = s.newlines+1, s.at+i+1
			}
		}
		s.at = len(s.buf)
	}
	return 0, false
}

// word reads a number or keyword, and also returns the byte after it.
func (s *scanner) word(sequence bool) (word []byte, next byte) {
	for s.token = s.token[:0]; s.fill(); s.at = len(s.buf) {
		rest := s.buf[s.at:]
		for i, c := range rest {
			if isSpace(c) || isStructural(c) || c == '"' || c == RecordSeparator && sequence {
				s.token, s.at = append(s.token, rest[:i]...), s.at+i
				return s.token, c
			}
		}
		s.token = append(s.token, rest...)
	}
	return s.token, 0
}

// quoted reads a string, and returns its content.
func (s *scanner) quoted() ([]byte, error) {
	s.at++
	rest, plain := s.buf[s.at:], 0
	for plain < len(rest) && rest[plain] >= ' ' && rest[plain] != '"' && rest[plain] != '\\' {
		plain++
	}
	if s.at += plain; plain < len(rest) && rest[plain] == '"' {
		s.at++
		return rest[:plain], nil
	}
	s.token = append(s.token[:0], rest[:plain]...)
	for escaping := false; ; {
		c, ok := s.advance()
		if !ok {
			return nil, errors.New("Unfinished string")
		}
		if c == '"' && !escaping {
			return unescape(s.token)
		}
		s.token, escaping = append(s.token, c), c == '\\' && !escaping
	}
}

// unescape works in place. Every backslash in text has a byte after it.
func unescape(text []byte) ([]byte, error) {
	out := text[:0]
	for len(text) > 0 {
		switch c := text[0]; {
		case c < ' ':
			return nil, errors.New("Invalid string: control characters from U+0000 through U+001F must be escaped")
		case c != '\\':
			out, text = append(out, c), text[1:]
		case text[1] == 'u':
			r, rest, err := cutCodePoint(text)
			if err != nil {
				return nil, err
			}
			out, text = utf8.AppendRune(out, r), rest
		default:
			n := strings.IndexByte(escapeLetters, text[1])
			if n < 0 {
				return nil, errors.New("Invalid escape")
			}
			out, text = append(out, escaped[n]), text[2:]
		}
	}
	return out, nil
}

// cutCodePoint reads \uXXXX, or a surrogate pair of them.
func cutCodePoint(text []byte) (r rune, rest []byte, err error) {
	const size = len(`\uXXXX`)
	if len(text) < size {
		return 0, nil, errors.New(`Invalid \uXXXX escape`)
	}
	high, err := strconv.ParseUint(string(text[2:size]), 16, 16)
	if err != nil {
		return 0, nil, errors.New(`Invalid characters in \uXXXX escape`)
	}
	if rest = text[size:]; high < 0xd800 || high >= 0xdc00 {
		return rune(high), rest, nil
	}
	if len(rest) >= size && string(rest[:2]) == `\u` {
		low, _ := strconv.ParseUint(string(rest[2:size]), 16, 16)
		if r = utf16.DecodeRune(rune(high), rune(low)); r != utf8.RuneError {
			return r, rest[size:], nil
		}
	}
	return 0, nil, errors.New(`Invalid \uXXXX\uXXXX surrogate pair escape`)
}
