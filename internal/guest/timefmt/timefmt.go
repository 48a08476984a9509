// Package timefmt formats times as GNU's strftime does in the C locale, and finds the time zone
// that a value of TZ stands for.
package timefmt

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// Format returns t, in its own location, as format describes it. An unknown conversion is copied.
func Format(format string, t time.Time) string { return string(Append(nil, format, t)) }

// Append is Format that appends to b.
func Append(b []byte, format string, t time.Time) []byte {
	m := moment{Time: t}
	m.year, m.month, m.day = t.Date()
	m.hour, m.minute, m.second = t.Clock()
	return m.append(b, format, 0)
}

// moment is a time with its fields worked out.
type moment struct {
	time.Time
	month                           time.Month
	year, day, hour, minute, second int
}

// spec is one conversion, such as %_5d.
type spec struct {
	pad             byte // one of "_-0+", or zero for the conversion's own
	upper, swapCase bool
	width           int // negative if not given
	colons          int
	modifier, verb  byte
}

// append gives yearPad to each year that has no flag of its own.
func (m *moment) append(b []byte, format string, yearPad byte) []byte {
	for format != "" {
		if format[0] != '%' {
			b, format = append(b, format[0]), format[1:]
			continue
		}
		s, size := parseSpec(format)
		if s.pad == 0 && s.verb == 'y' {
			s.pad = yearPad
		}
		var known bool
		if s.isWellFormed() {
			b, known = m.convert(b, s)
		}
		if !known {
			b = s.text(b, format[:size])
		}
		format = format[size:]
	}
	return b
}

func parseSpec(format string) (s spec, size int) {
	s.width = -1
	i := 1
	for ; i < len(format) && strings.IndexByte("_-0+^#", format[i]) >= 0; i++ {
		switch format[i] {
		case '^':
			s.upper = true
		case '#':
			s.swapCase = true
		default:
			s.pad = format[i]
		}
	}
	for ; i < len(format) && isDigit(format[i]); i++ {
		s.width = min(max(s.width, 0)*10+int(format[i]-'0'), math.MaxInt32)
	}
	if i < len(format) && (format[i] == 'E' || format[i] == 'O') {
		s.modifier = format[i]
		i++
	}
	if after := strings.TrimLeft(format[i:], ":"); strings.HasPrefix(after, "z") {
		s.colons = len(format) - i - len(after)
		i += s.colons
	}
	if i == len(format) || format[i] == '%' && i > 1 {
		return s, i
	}
	s.verb = format[i]
	return s, i + 1
}

func (s spec) isWellFormed() bool {
	switch s.modifier {
	case 'E':
		return strings.IndexByte("cCnpPqrRstTuxXyYzZ", s.verb) >= 0
	case 'O':
		return strings.IndexByte("aAcDFqxXY", s.verb) < 0
	}
	return s.colons <= 3
}

func (m *moment) convert(b []byte, s spec) (_ []byte, known bool) {
	if n, digits, ok := m.number(s.verb); ok {
		if s.pad == 0 && (s.verb == 'e' || s.verb == 'k' || s.verb == 'l') {
			s.pad = '_'
		}
		return s.number(b, n, digits), true
	}
	if name := m.name(s.verb); name != "" {
		switch lowers := s.verb == 'p' || s.verb == 'Z'; {
		case s.verb == 'P' || s.swapCase && lowers:
			name, s.upper = strings.ToLower(name), false
		case s.swapCase:
			s.upper = true
		}
		return s.text(b, name), true
	}
	if format := compound(s.verb); format != "" {
		return s.text(b, string(m.append(nil, format, s.pad))), true
	}
	isoYear, _ := m.ISOWeek()
	switch s.verb {
	case 'C':
		return s.year(b, m.year/100, 2), true
	case 'y':
		return s.year(b, abs(m.year%100), 2), true
	case 'Y':
		return s.year(b, m.year, 4), true
	case 'g':
		return s.year(b, abs(isoYear%100), 2), true
	case 'G':
		return s.year(b, isoYear, 4), true
	case 'F':
		if s.pad == 0 && s.width < 0 {
			s.pad = '+'
		} else {
			s.width = max(s.width-len("-mm-dd"), 0)
		}
		return m.append(s.year(b, m.year, 4), "-%m-%d", 0), true
	case 'N':
		return s.fraction(b, m.Nanosecond()), true
	case 'z':
		name, offset := m.Zone()
		return s.offset(b, offset, name == "-00"), true
	}
	return b, false
}

func (m *moment) number(verb byte) (n, digits int, ok bool) {
	switch verb {
	case 'd', 'e':
		return m.day, 2, true
	case 'H', 'k':
		return m.hour, 2, true
	case 'I', 'l':
		return (m.hour+11)%12 + 1, 2, true
	case 'j':
		return m.YearDay(), 3, true
	case 'm':
		return int(m.month), 2, true
	case 'M':
		return m.minute, 2, true
	case 'q':
		return int(m.month+2) / 3, 1, true
	case 's':
		return int(m.Unix()), 1, true
	case 'S':
		return m.second, 2, true
	case 'u':
		return int(m.Weekday()+6)%7 + 1, 1, true
	case 'U':
		return (m.YearDay() + 6 - int(m.Weekday())) / 7, 2, true
	case 'V':
		_, week := m.ISOWeek()
		return week, 2, true
	case 'w':
		return int(m.Weekday()), 1, true
	case 'W':
		return (m.YearDay() + 6 - int(m.Weekday()+6)%7) / 7, 2, true
	}
	return 0, 0, false
}

func (m *moment) name(verb byte) string {
	switch verb {
	case 'a':
		return m.Weekday().String()[:3]
	case 'A':
		return m.Weekday().String()
	case 'b', 'h':
		return m.month.String()[:3]
	case 'B':
		return m.month.String()
	case 'p', 'P':
		return [2]string{"AM", "PM"}[m.hour/12]
	case 'Z':
		name, _ := m.Zone()
		return name
	case 'n':
		return "\n"
	case 't':
		return "\t"
	case '%':
		return "%"
	}
	return ""
}

// compound returns the format that verb is short for.
func compound(verb byte) string {
	switch verb {
	case 'c':
		return "%a %b %e %H:%M:%S %-Y"
	case 'D':
		return "%m/%d/%y"
	case 'x':
		return "%m/%d/%0y"
	case 'r':
		return "%I:%M:%S %p"
	case 'R':
		return "%H:%M"
	case 'T', 'X':
		return "%H:%M:%S"
	}
	return ""
}

func (s spec) fill(b []byte, n int) []byte {
	c := byte(' ')
	if s.pad == '0' || s.pad == '+' {
		c = '0'
	}
	for ; n > 0 && s.pad != '-'; n-- {
		b = append(b, c)
	}
	return b
}

func (s spec) text(b []byte, text string) []byte {
	b = append(s.fill(b, s.width-len(text)), text...)
	for i := len(b) - len(text); s.upper && i < len(b); i++ {
		if 'a' <= b[i] && b[i] <= 'z' {
			b[i] -= 'a' - 'A'
		}
	}
	return b
}

func (s spec) number(b []byte, n, digits int) []byte {
	var room [20]byte
	sign := ""
	if n < 0 {
		sign = "-"
	}
	return s.signed(b, sign, strconv.AppendInt(room[:0], int64(abs(n)), 10), digits)
}

// signed pads a number to its width: with zeros after the sign, or with spaces before it.
func (s spec) signed(b []byte, sign string, digits []byte, defaultWidth int) []byte {
	if s.pad == 0 {
		s.pad = '0'
	}
	if s.width < 0 {
		s.width = defaultWidth
	}
	shortage := s.width - len(sign) - len(digits)
	if s.pad == '_' {
		b = append(s.fill(b, shortage), sign...)
	} else {
		b = s.fill(append(b, sign...), shortage)
	}
	return append(b, digits...)
}

// year is number, but the + flag puts a sign on a year that is wider than usual.
func (s spec) year(b []byte, n, digits int) []byte {
	if s.pad == '+' && n >= 0 {
		if text := strconv.AppendInt(nil, int64(n), 10); max(len(text), s.width) > digits {
			return s.signed(b, "+", text, digits)
		}
	}
	return s.number(b, n, digits)
}

// fraction pads on the right, and takes the width as a precision.
func (s spec) fraction(b []byte, nanoseconds int) []byte {
	if s.width <= 0 {
		s.width = 9
	}
	if s.pad == 0 {
		s.pad = '0'
	}
	digits := strconv.Itoa(1e9 + nanoseconds)[1 : 1+min(s.width, 9)]
	digits = digits[:max(len(strings.TrimRight(digits, "0")), 1)]
	return s.fill(append(b, digits...), s.width-len(digits))
}

func (s spec) offset(b []byte, seconds int, unspecified bool) []byte {
	sign := "+"
	if seconds < 0 || unspecified {
		sign, seconds = "-", -seconds
	}
	if s.colons == 0 {
		return s.signed(b, sign, strconv.AppendInt(nil, int64(seconds/3600*100+seconds/60%60), 10), len("+hhmm"))
	}
	parts := []int{seconds / 60 % 60, seconds % 60}[:min(s.colons, 2)]
	for s.colons == 3 && len(parts) > 0 && parts[len(parts)-1] == 0 {
		parts = parts[:len(parts)-1]
	}
	text := strconv.AppendInt(nil, int64(seconds/3600), 10)
	for _, part := range parts {
		text = append(text, ':', '0'+byte(part/10), '0'+byte(part%10))
	}
	return s.signed(b, sign, text, len("+hh")+len(":mm")*len(parts))
}

func abs(n int) int { return max(n, -n) }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
