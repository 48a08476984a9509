package order

import (
	"bytes"
	"encoding/binary"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/ascii"
	"github.com/nacre-sh/nacre/internal/guest/printf"
)

// The first byte of a number's key.
const (
	notNumeric byte = iota
	notANumber
	negativeNotANumber
	negativeInfinity
	negative
	zero
	positive
	positiveInfinity
)

// Invert reverses the order of a key, in place.
func Invert(key []byte) {
	for i := range key {
		key[i] = ^key[i]
	}
}

// decimal is a number of any length, such as -12.50.
type decimal struct {
	negative        bool
	whole, fraction []byte // without leading and trailing zeros
	end             int    // in the text
}

func trimBlanks(text []byte) []byte { return text[ascii.SkipBlanks(text, 0):] }

// readDecimal reads the number at the start of text, which is zero if there is none.
func readDecimal(text []byte) (d decimal) {
	if d.negative = len(text) > 0 && text[0] == '-'; d.negative {
		d.end++
	}
	d.whole, d.end = wholeNumber(text, d.end)
	if d.end < len(text) && text[d.end] == '.' {
		start := d.end + 1
		_, d.end = wholeNumber(text, start)
		d.fraction = bytes.TrimRight(text[start:d.end], "0")
	}
	return d
}

func (d *decimal) isZero() bool { return len(d.whole) == 0 && len(d.fraction) == 0 }

func (d *decimal) appendKey(key []byte) []byte {
	if d.isZero() {
		return append(key, zero)
	}
	start := len(key)
	key = appendWhole(append(key, positive), d.whole)
	return d.finish(append(key, d.fraction...), start)
}

// finish ends the key that begins at start, and gives it d's sign.
func (d *decimal) finish(key []byte, start int) []byte {
	key = append(key, 0)
	if d.negative {
		key[start] = negative
		Invert(key[start+1:])
	}
	return key
}

// AppendDecimal appends the key of "sort -n".
func AppendDecimal(key, text []byte) []byte {
	d := readDecimal(trimBlanks(text))
	return d.appendKey(key)
}

// AppendSize appends the key of "sort -h": the unit counts first, and then the number.
func AppendSize(key, text []byte) []byte {
	text = trimBlanks(text)
	d, unit := readDecimal(text), 0
	if d.end < len(text) && !d.isZero() {
		unit = 1 + max(strings.IndexByte("KMGTPEZY", text[d.end]), strings.IndexByte("k", text[d.end]))
	}
	if d.negative {
		unit = -unit
	}
	return d.appendKey(append(key, byte(0x80+unit)))
}

// AppendFloat appends the key of "sort -g", which reads a long double.
func AppendFloat(key, text []byte) []byte {
	// A long double keeps apart any two numbers of 18 digits, so most need no conversion.
	const exactDigits = 18
	text = trimBlanks(text)
	d := readDecimal(text)
	if !d.isZero() && d.end <= exactDigits && (d.end == len(text) || text[d.end]|0x20 != 'e') {
		return d.appendScientific(key, 0)
	}
	x, n, _ := printf.ParseLong(string(text))
	switch {
	case n == 0:
		return append(key, notNumeric)
	case x.NaN && x.Signbit():
		return append(key, negativeNotANumber)
	case x.NaN:
		return append(key, notANumber)
	case x.IsInf() && x.Signbit():
		return append(key, negativeInfinity)
	case x.IsInf():
		return append(key, positiveInfinity)
	case x.Sign() == 0:
		return append(key, zero)
	}
	shortest := x.Append(nil, 'e', -1)
	d = readDecimal(shortest)
	exponent, _ := strconv.Atoi(string(shortest[d.end+1:]))
	return d.appendScientific(key, exponent)
}

// appendScientific appends the key of d, which is not zero, times 10 to the exponent.
func (d *decimal) appendScientific(key []byte, exponent int) []byte {
	fraction := d.fraction
	if len(d.whole) == 0 {
		fraction = bytes.TrimLeft(fraction, "0")
	}
	exponent += len(d.whole) - (len(d.fraction) - len(fraction))
	start := len(key)
	key = binary.BigEndian.AppendUint16(append(key, positive), uint16(0x8000+exponent))
	key = bytes.TrimRight(append(append(key, d.whole...), fraction...), "0")
	return d.finish(key, start)
}

// AppendMonth appends the key of "sort -M".
func AppendMonth(key, text []byte) []byte {
	const months = "janfebmaraprmayjunjulaugsepoctnovdec"
	if text = trimBlanks(text); len(text) >= 3 {
		for i := 0; i < len(months); i += 3 {
			if text[0]|0x20 == months[i] && text[1]|0x20 == months[i+1] && text[2]|0x20 == months[i+2] {
				return append(key, byte(1+i/3))
			}
		}
	}
	return append(key, 0)
}

// AppendText appends a key that orders text by its bytes.
func AppendText(key, text []byte) []byte {
	for _, c := range text {
		if c > 1 {
			key = append(key, c)
		} else {
			key = append(key, 1, c+1)
		}
	}
	return append(key, 0)
}
