package dump

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/ascii"
	"github.com/nacre-sh/nacre/internal/guest/printf"
)

// hexFormat is the value of one -e.
type hexFormat []hexUnit

// hexUnit is a text for printf, with its counts.
type hexUnit struct {
	repeats, size int
	counted       bool // the repeats were given
	fields        []hexField
}

// hexField is a conversion and the text before it.
type hexField struct {
	before string
	kind   hexKind
	spec   printf.Spec
	size   int
}

type hexKind uint8

const (
	hexText hexKind = iota // no conversion
	hexAddress
	hexFinalAddress
	hexSigned
	hexUnsigned
	hexFloat
	hexString
	hexByte
	hexEscaped
	hexDotted
	hexNamed
)

func (f hexFormat) size() (size int) {
	for _, unit := range f {
		size = int(min(int64(size)+int64(unit.repeats)*int64(unit.size), maxLine+1))
	}
	return size
}

func (c *hexdump) addFormat(text string) error {
	var format hexFormat
	ended := false
	for rest := strings.TrimSpace(text); rest != ""; rest = strings.TrimSpace(rest) {
		var unit hexUnit
		rest = unit.readCounts(rest)
		quoted, opened := strings.CutPrefix(rest, `"`)
		body, after, closed := strings.Cut(quoted, `"`)
		if !opened || !closed {
			return fmt.Errorf("bad format {%s}", text)
		}
		if err := unit.readFields(unescapeFormat(body)); err != nil {
			return err
		}
		if slices.ContainsFunc(unit.fields, func(f hexField) bool { return f.kind == hexFinalAddress }) {
			c.ending, ended = unit.fields, true
		}
		if rest = after; !ended {
			format = append(format, unit)
		}
	}
	c.formats = append(c.formats, format)
	return nil
}

func (u *hexUnit) readCounts(text string) (rest string) {
	count := func(text string) (int, string) {
		digits, rest := ascii.CutDigits(strings.TrimSpace(text))
		n, _ := strconv.Atoi(digits) // none is zero, and out of range is the largest
		return min(n, maxLine+1), strings.TrimSpace(rest)
	}
	if u.repeats, rest = count(text); rest == text {
		u.repeats = 1
	} else {
		u.counted = true
	}
	if size, found := strings.CutPrefix(rest, "/"); found {
		u.size, rest = count(size)
	}
	return rest
}

func unescapeFormat(text string) string {
	var b []byte
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == '\\' && i+1 < len(text) {
			i++
			if c = text[i]; strings.IndexByte("abtnvfr", c) >= 0 {
				c = '\a' + byte(strings.IndexByte("abtnvfr", c))
			}
		}
		b = append(b, c)
	}
	return string(b)
}

func (u *hexUnit) readFields(text string) error {
	given, readers := u.size, 0
	u.size = 0
	for text != "" {
		before, directive, found := strings.Cut(text, "%")
		f := hexField{before: before}
		if text = directive; found {
			var err error
			if text, err = f.readConversion(directive, given); err != nil {
				return err
			}
		}
		if f.size > 0 {
			readers++
		}
		u.fields, u.size = append(u.fields, f), u.size+f.size
	}
	if given > 0 && readers > 1 {
		return errors.New("byte count with multiple conversion characters")
	}
	u.size = max(u.size, given)
	return nil
}

// readConversion reads what follows a "%". Given is the unit's count of bytes, or 0.
func (f *hexField) readConversion(text string, given int) (rest string, err error) {
	verbs := strings.TrimLeft(text, "#-+ .0123456789")
	length := 1
	if strings.HasPrefix(verbs, "_a") || strings.HasPrefix(verbs, "_A") {
		length = 3
	} else if strings.HasPrefix(verbs, "_") {
		length = 2
	}
	verb := verbs[:min(length, len(verbs))]
	f.spec, _ = printf.ParseSpec(text[:len(text)-len(verbs)] + verb[max(len(verb)-1, 0):])
	sizes := []int{1} // with the default first
	switch verb {
	case "_ad", "_ao", "_ax":
		f.kind = hexAddress
		return verbs[length:], nil
	case "_Ad", "_Ao", "_Ax":
		f.kind = hexFinalAddress
		return verbs[length:], nil
	case "d", "i":
		f.kind, sizes = hexSigned, []int{4, 1, 2, 8}
	case "o", "u", "x", "X":
		f.kind, sizes = hexUnsigned, []int{4, 1, 2, 8}
	case "e", "E", "f", "g", "G":
		f.kind, sizes = hexFloat, []int{8, 4}
	case "s":
		if f.kind, sizes = hexString, []int{min(f.spec.Precision, maxLine+1), given}; given == 0 && f.spec.Precision < 0 {
			return "", errors.New("%s requires a precision or a byte count")
		}
	case "c":
		f.kind = hexByte
	case "_c":
		f.kind = hexEscaped
	case "_p":
		f.kind = hexDotted
	case "_u":
		f.kind = hexNamed
	default:
		return "", fmt.Errorf("bad conversion character %%%s", verb)
	}
	if f.size = given; given == 0 {
		f.size = sizes[0]
	}
	if !slices.Contains(sizes, f.size) {
		return "", fmt.Errorf("bad byte count for conversion character %s", verb)
	}
	return verbs[length:], nil
}

// appendTo shows the start of data, which is taken to go on with NULs.
func (f *hexField) appendTo(b, data []byte, address int64) []byte {
	b, data = append(b, f.before...), data[:min(f.size, len(data))]
	n := word(data[:min(8, len(data))], false)
	var room [4]byte
	var text []byte
	switch f.kind {
	case hexText:
		return b
	case hexAddress, hexFinalAddress:
		return f.spec.AppendInt(b, address)
	case hexSigned:
		return f.spec.AppendInt(b, signExtend(n, f.size))
	case hexUnsigned:
		return f.spec.AppendUint(b, n)
	case hexFloat:
		return f.spec.AppendFloat(b, floatOf(n, f.size))
	case hexString:
		text, _, _ = bytes.Cut(data, []byte{0})
	case hexByte:
		text = data
	case hexEscaped:
		text = appendCharacter(room[:0], byte(n))
	case hexDotted:
		text = appendPrintable(room[:0], data)
	case hexNamed:
		text = appendHexdumpName(room[:0], byte(n))
	}
	if f.spec.Width == 0 && f.spec.Precision < 0 {
		return append(b, text...)
	}
	return f.spec.AppendString(b, string(text))
}

func appendHexdumpName(b []byte, c byte) []byte {
	switch {
	case c == '\n':
		return append(b, "lf"...)
	case c == ' ':
		return append(b, c)
	case c > 0x7f:
		return appendNumber(b, uint64(c), 16, 0, 0)
	}
	return appendName(b, c)
}
