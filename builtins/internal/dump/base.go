package dump

import (
	"encoding/base32"
	"encoding/base64"
	"errors"
	"math"

	"github.com/nacre-sh/nacre/internal/guest/command"
)

// baseCode is an encoding of RFC 4648.
type baseCode struct {
	name, alphabet string
	bits           int // in a character
	group          int // characters that make whole bytes
	encode         func(dst, src []byte) []byte
}

func newBase64() baseCode {
	return baseCode{"base64", "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/", 6, 4, base64.StdEncoding.AppendEncode}
}

func newBase32() baseCode {
	return baseCode{"base32", "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", 5, 8, base32.StdEncoding.AppendEncode}
}

// baseN is base64 and base32.
type baseN struct {
	code                  baseCode
	wrap                  int64
	decode, ignoreGarbage bool
}

func (c *baseN) Declare(d *command.Decl) {
	c.wrap = 76
	d.Usage("[OPTION]... [FILE]", "Encode FILE in "+c.code.name+", or decode it.")
	d.Flag("-d, --decode", "decode").On(&c.decode)
	d.Flag("-i, --ignore-garbage", "skip bytes that are not in the alphabet").On(&c.ignoreGarbage)
	d.Flag("-w, --wrap=COLS", "break lines after COLS characters (default 76), or never if 0").
		Bounded(&c.wrap, 0, math.MaxInt64, "wrap size")
}

func (c *baseN) Run(p *command.Proc) error {
	if len(p.Args) > 1 {
		return command.Usagef("extra operand %s", command.QuoteValue(p.Args[1]))
	}
	name := append(p.Args, "-")[0]
	in, err := p.OpenInput(name)
	if err != nil {
		return command.FileError(name, err)
	}
	sound := true
	if c.decode {
		sound = c.decodeAll(p.Out, in)
	} else {
		c.encodeAll(p.Out, in, p.Borrow())
	}
	switch {
	case in.Err() != nil:
		return errors.New("read error: " + in.Err().Error())
	case !sound:
		return errors.New("invalid input")
	}
	return nil
}

func (c *baseN) encodeAll(out *command.Writer, in *command.Reader, scratch []byte) {
	const block = 30 << 10 // whole groups of either code
	var column int64
	for data := take(in, block); len(data) > 0; data = take(in, block) {
		text := c.code.encode(scratch[:0], data)
		for c.wrap > 0 && int64(len(text)) >= c.wrap-column {
			out.Write(text[:c.wrap-column])
			out.WriteByte('\n')
			text, column = text[c.wrap-column:], 0
		}
		out.Write(text)
		column += int64(len(text))
	}
	if c.wrap > 0 && column > 0 {
		out.WriteByte('\n')
	}
}

// What a byte can be to a decoder, other than a digit.
const (
	garbage = 0x80 + iota
	skipped
	padding
)

func (c *baseN) digitValues() (values [256]byte) {
	for i := range values {
		if values[i] = garbage; c.ignoreGarbage {
			values[i] = skipped
		}
	}
	for i := range len(c.code.alphabet) {
		values[c.code.alphabet[i]] = byte(i)
	}
	values['\n'], values['='] = skipped, padding
	return values
}

// decodeAll writes what precedes any fault, and reports whether there was none.
func (c *baseN) decodeAll(out *command.Writer, in *command.Reader) bool {
	values, width, last := c.digitValues(), uint(c.code.bits), c.code.group-1
	var bits, held uint // the low held bits are not yet written
	place, padded := 0, false
	for chunk := take(in, command.BufferSize); len(chunk) > 0; chunk = take(in, command.BufferSize) {
		buf := out.Reserve(len(chunk))
		for _, char := range chunk {
			switch value := values[char]; {
			case value < garbage && !padded:
				bits, held = bits<<width|uint(value), held+width
				if held >= 8 {
					held -= 8
					buf = append(buf, byte(bits>>held))
				}
			case value == skipped:
				continue
			case value == padding && place > 0 && held < width:
				held, padded = 0, place < last
			default:
				out.Commit(buf)
				return false
			}
			place = (place + 1) & last
		}
		out.Commit(buf)
	}
	return place == 0
}
