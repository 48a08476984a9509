package awk

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/nacre-sh/nacre/internal/guest/printf"
)

// format is a parsed format of printf.
type format struct {
	source     string
	directives []directive
	tail       string // the text after the last
}

type directive struct {
	before string // the text since the last one
	printf.Spec
	argument int // as in %2$s, or 0 for the next
	end      int // its offset in the source
}

func parseFormat(source string) *format {
	f := &format{source: source}
	for rest := source; ; {
		before, after, found := strings.Cut(rest, "%")
		if f.tail += before; !found {
			return f
		}
		var d directive
		spec := after
		if digits, positional, found := strings.Cut(after, "$"); found {
			if n, err := strconv.ParseUint(digits, 10, 31); err == nil && n > 0 {
				d.argument, spec = int(n), positional
			}
		}
		var size int
		d.Spec, size = printf.ParseSpec(spec)
		rest = spec[size:]
		switch {
		case d.Verb == '%':
			f.tail += "%"
		case strings.IndexByte("scdiouxXeEfFgGaA", d.Verb) < 0:
			f.tail += "%" + after[:len(after)-len(rest)]
		default:
			d.before, d.end, f.tail = f.tail, len(source)-len(rest), ""
			f.directives = append(f.directives, d)
		}
	}
}

// numberFormat parses CONVFMT or OFMT. It returns nil for the default, and for a format that would
// itself have to convert the number to a string.
func numberFormat(source string) *format {
	f := parseFormat(source)
	for _, d := range f.directives {
		if d.Verb == 's' {
			return nil
		}
	}
	if source == defaultNumberFormat {
		return nil
	}
	return f
}

func (m *machine) appendFormat(b []byte, f *format, args []value) []byte {
	next := 0
	for i := range f.directives {
		d := &f.directives[i]
		take := func() value {
			if next++; next > len(args) {
				m.fatal("not enough arguments to satisfy format string\n\t`" + f.source + "'\n\t" +
					strings.Repeat(" ", d.end-1) + "^ ran out for this one")
			}
			return args[next-1]
		}
		if (d.argument > 0) != (f.directives[0].argument > 0) {
			m.fatal("must use `count$' on all formats or none")
		}
		spec := d.Spec
		if spec.StarWidth {
			spec.SetWidth(toInt(take().number()))
		}
		if spec.StarPrecision {
			spec.Precision = toInt(take().number())
		}
		if d.argument > 0 {
			next = d.argument - 1
		}
		b = m.appendConverted(append(b, d.before...), &spec, take())
	}
	return append(b, f.tail...)
}

func (m *machine) appendConverted(b []byte, spec *printf.Spec, v value) []byte {
	switch spec.Verb {
	case 'c':
		return spec.AppendPadded(b, m.character(v), 1)
	case 's':
		s := m.text(v)
		if spec.Precision >= 0 {
			s = s[:m.skipCharacters(s, 0, spec.Precision)]
		}
		if spec.Width == 0 {
			return append(b, s...)
		}
		return spec.AppendPadded(b, s, m.length(s))
	}
	n := v.number()
	switch {
	case !isFinite(n) && spec.Verb < 'a':
		return append(b, strings.ToUpper(nonFiniteText(n))...)
	case !isFinite(n):
		return append(b, nonFiniteText(n)...)
	}
	switch spec.Verb {
	case 'd', 'i', 'o', 'u', 'x', 'X':
		return appendInteger(b, spec, math.Trunc(n))
	}
	return spec.AppendFloat(b, n)
}

func appendInteger(b []byte, spec *printf.Spec, n float64) []byte {
	switch {
	case n >= -1<<63 && n < 1<<63:
		return spec.AppendInt(b, int64(n))
	case spec.Verb == 'd' || spec.Verb == 'i':
		spec.Verb, spec.Precision = 'f', 0
	case n > 0 && n < 1<<64:
		return spec.AppendUint(b, uint64(n))
	default:
		spec.Verb = 'g'
	}
	return spec.AppendFloat(b, n)
}

// character returns what %c prints for v.
func (m *machine) character(v value) string {
	n, numeric := v.numeric()
	code := toInt(n)
	switch {
	case !numeric && v.s != "":
		return v.s[:m.skipCharacters(v.s, 0, 1)]
	case m.bytewise || code < 0 || code > utf8.MaxRune || !utf8.ValidRune(rune(code)):
		return m.intern([]byte{byte(code)})
	}
	return string(rune(code))
}
