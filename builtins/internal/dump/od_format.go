package dump

import (
	"fmt"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/ascii"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/printf"
)

// odFormat is one way to show a line's bytes.
type odFormat struct {
	kind          byte
	size, columns int // of a field
	withText      bool
}

func (c *od) addFormats(types string) error {
	for rest := types; rest != ""; {
		f := odFormat{kind: rest[0], size: 1, columns: 3}
		var err error
		switch rest = rest[1:]; f.kind {
		case 'a', 'c':
		case 'd', 'o', 'u', 'x', 'f':
			rest, err = f.readSize(rest, types)
		default:
			err = fmt.Errorf("invalid character '%c' in type string %s", f.kind, command.QuoteValue(types))
		}
		if err != nil {
			return err
		}
		rest, f.withText = strings.CutPrefix(rest, "z")
		c.formats = append(c.formats, f)
	}
	return nil
}

func (f *odFormat) readSize(text, types string) (rest string, err error) {
	letters, least, what := "CSIL", 1, "integral"
	if f.size = 4; f.kind == 'f' {
		letters, least, what, f.size = "FDL", 4, "floating point", 8
	}
	digits, rest := ascii.CutDigits(text)
	if digits != "" {
		f.size, _ = strconv.Atoi(digits) // out of range is refused below
	} else if text != "" && strings.Contains(letters, text[:1]) {
		f.size, rest = least<<strings.Index(letters, text[:1]), text[1:]
	}
	switch {
	case f.kind == 'f' && f.size == 16:
		return "", command.Unsupported("a long double", "use -t x8 to see its bits")
	case f.size < least || f.size > 8 || f.size&(f.size-1) != 0:
		return "", fmt.Errorf("invalid type string %s;\nthis system doesn't provide a %s-byte %s type", command.QuoteValue(types), digits, what)
	}
	columns := [...][4]int{{4, 6, 11, 20}, {3, 6, 11, 22}, {3, 5, 10, 20}, {2, 4, 8, 16}, {2: 15, 3: 24}}
	f.columns = columns[strings.IndexByte("douxf", f.kind)][bits.TrailingZeros(uint(f.size))]
	return rest, nil
}

// appendLine shows block, on a line for width bytes whose fields are spread over columns.
func (f *odFormat) appendLine(b, block []byte, width, columns int, bigEndian bool) []byte {
	fields := width / f.size
	spare := columns - fields*f.columns
	var room [32]byte
	left := fields
	for rest := block; len(rest) > 0; left-- {
		var field [8]byte
		rest = rest[copy(field[:f.size], rest):]
		text := f.appendField(room[:0], word(field[:f.size], bigEndian))
		gap := spare*left/fields - spare*(left-1)/fields
		b = append(appendRepeat(b, ' ', gap+f.columns-len(text)), text...)
	}
	if f.withText {
		b = append(appendRepeat(b, ' ', left*f.columns+spare*left/fields), "  >"...)
		b = append(appendPrintable(b, block), '<')
	}
	return append(b, '\n')
}

func (f *odFormat) appendField(b []byte, n uint64) []byte {
	switch f.kind {
	case 'a':
		return appendName(b, byte(n)&0x7f)
	case 'c':
		return appendCharacter(b, byte(n))
	case 'd':
		return strconv.AppendInt(b, signExtend(n, f.size), 10)
	case 'u':
		return strconv.AppendUint(b, n, 10)
	case 'o':
		return appendNumber(b, n, 8, f.columns, '0')
	case 'x':
		return appendNumber(b, n, 16, f.columns, '0')
	}
	return append(b, shortestFloat(floatOf(n, f.size), f.size)...)
}

func floatOf(n uint64, size int) float64 {
	if size == 4 {
		return math.Copysign(float64(math.Float32frombits(uint32(n))), float64(int32(n)))
	}
	return math.Float64frombits(n)
}

// shortestFloat is %g with the least precision that reads back as x.
func shortestFloat(x float64, size int) []byte {
	spec, smallestNormal := printf.Spec{Verb: 'g', Precision: 15}, 0x1p-1022
	if size == 4 {
		spec.Precision, smallestNormal = 6, 0x1p-126
	}
	if math.Abs(x) < smallestNormal {
		spec.Precision = 1
	}
	for ; ; spec.Precision++ {
		text := spec.AppendFloat(nil, x)
		if back, _ := strconv.ParseFloat(string(text), 8*size); back == x || math.IsNaN(x) {
			return text
		}
	}
}
