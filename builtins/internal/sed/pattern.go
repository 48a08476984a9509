package sed

import (
	"strings"

	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/regex"
)

// pattern is a regular expression, and what is known of where it next matches.
type pattern struct {
	*regex.Regexp
	// In the input's block number block, the next line to match starts at offset hit.
	block int64
	hit   int
}

type modifiers struct{ ignoreCase, multiline bool }

// compilePattern returns nil for an empty source.
func (p *parser) compilePattern(source string, m modifiers) (*pattern, error) {
	if source == "" {
		if m != (modifiers{}) {
			return nil, p.fault("cannot specify modifiers on empty regexp")
		}
		return nil, nil
	}
	options := regex.Options{
		Syntax: regex.SedBasic, IgnoreCase: m.ignoreCase, Multiline: m.multiline,
		Bytes: p.bytewise, NulLines: p.delimiter == 0,
	}
	if p.extended {
		options.Syntax = regex.SedExtended
	}
	if p.posix {
		source = withoutGNUOperators(source, p.extended)
	}
	re, err := regex.Compile(source, options)
	switch {
	case err == nil:
		return &pattern{Regexp: re}, nil
	case err.Error() == regex.ErrBareClass:
		return nil, command.Exitf(statusPanic, "%v", err)
	}
	return nil, p.fault(err.Error())
}

// withoutGNUOperators turns \w and the like into the plain characters that POSIX takes them for.
func withoutGNUOperators(source string, extended bool) string {
	operators := "wWsSbB<>`'"
	if !extended {
		operators += "+?|"
	}
	var b []byte
	for s := (scanner{text: source}); s.peek() != endOfText; {
		start := s.pos
		switch s.next() {
		case '[':
			s.skipBracket()
		case '\\':
			if strings.IndexByte(operators, byte(s.next())) >= 0 {
				start++
			}
		}
		b = append(b, source[start:s.pos]...)
	}
	return string(b)
}
