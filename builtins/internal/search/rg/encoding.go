package rg

import (
	"bytes"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/nacre-sh/nacre/builtins/internal/search/lines"
)

// decoder says how the bytes of a file become UTF-8.
type decoder struct {
	keepMark bool                // a byte-order mark means nothing
	convert  func([]byte) []byte // nil to leave the bytes alone
}

// findDecoder returns the decoder for a value of --encoding, or nil.
func findDecoder(label string) *decoder {
	switch strings.ToLower(label) {
	case "auto":
		return &decoder{}
	case "none":
		return &decoder{keepMark: true}
	case "utf-8", "utf8":
		return &decoder{convert: func(b []byte) []byte { return []byte(string(bytes.Runes(b))) }}
	case "utf-16", "utf-16le", "ucs-2":
		return &decoder{convert: fromUTF16LE}
	case "utf-16be":
		return &decoder{convert: fromUTF16BE}
	case "latin1", "l1", "iso-8859-1", "iso8859-1", "iso88591", "windows-1252", "cp1252", "ascii", "us-ascii":
		return &decoder{convert: fromWindows1252}
	}
	return nil
}

// prepare reads the start of a file, drops its byte-order mark, and converts it if need be.
func (d *decoder) prepare(in *lines.Input) {
	start, convert := in.Peek(1), d.convert
	if len(start) > 0 && start[0] >= 0xef && !d.keepMark {
		switch start = in.Peek(3); {
		case bytes.HasPrefix(start, []byte("\xef\xbb\xbf")):
			in.Skip(3)
			convert = nil
		case bytes.HasPrefix(start, []byte("\xff\xfe")):
			in.Skip(2)
			convert = fromUTF16LE
		case bytes.HasPrefix(start, []byte("\xfe\xff")):
			in.Skip(2)
			convert = fromUTF16BE
		}
	}
	if convert != nil {
		in.Replace(convert(in.PeekAll()))
	}
}

func fromUTF16LE(b []byte) []byte { return fromUTF16(b, 0) }
func fromUTF16BE(b []byte) []byte { return fromUTF16(b, 1) }

// fromUTF16 takes the offset of the low byte within each unit.
func fromUTF16(b []byte, low int) []byte {
	units := make([]uint16, len(b)/2, len(b)/2+1)
	for i := range units {
		units[i] = uint16(b[2*i+low]) | uint16(b[2*i+1-low])<<8
	}
	if len(b)%2 == 1 {
		units = append(units, utf8.RuneError)
	}
	return []byte(string(utf16.Decode(units)))
}

func fromWindows1252(b []byte) []byte {
	from0x80 := []rune("€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008dŽ\u008f\u0090‘’“”•–—˜™š›œ\u009džŸ")
	out := make([]byte, 0, len(b))
	for _, c := range b {
		r := rune(c)
		if 0x80 <= c && c < 0xa0 {
			r = from0x80[c-0x80]
		}
		out = utf8.AppendRune(out, r)
	}
	return out
}
