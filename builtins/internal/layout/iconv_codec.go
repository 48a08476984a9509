package layout

import (
	"encoding/binary"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/nacre-sh/nacre/internal/guest/command"
)

const (
	maxEncodedSize = 4
	byteOrderMark  = 0xfeff

	// What decode returns in place of a character.
	badCharacter rune = -1
	noCharacter  rune = -2
)

type codecKind uint8

const (
	kindUTF8 codecKind = iota
	kindASCII
	kindTable
	kindISOTable // with the C1 controls, which charmap leaves out
	kindUCS2
	kindUTF16
	kindUTF32
)

// codec is an encoding, and the state of one text in it.
type codec struct {
	kind      codecKind
	bigEndian bool
	marked    bool // a byte order mark is yet to be read or written
	table     *charmap.Charmap
	overrides []override
}

// override is a byte that glibc reads otherwise than charmap does.
type override struct {
	code byte
	r    rune
}

// charset is a codec and its names, with spaces between.
type charset struct {
	names string
	codec codec
}

func charsets() []charset {
	table := func(t *charmap.Charmap, overrides ...override) codec {
		return codec{kind: kindTable, table: t, overrides: overrides}
	}
	iso := func(t *charmap.Charmap) codec { return codec{kind: kindISOTable, table: t} }
	return []charset{
		{"UTF-8", codec{kind: kindUTF8}},
		{"ASCII US-ASCII ANSI_X3.4-1968 US", codec{kind: kindASCII}},
		{"UTF-16", codec{kind: kindUTF16, marked: true}},
		{"UTF-16LE", codec{kind: kindUTF16}},
		{"UTF-16BE", codec{kind: kindUTF16, bigEndian: true}},
		{"UTF-32", codec{kind: kindUTF32, marked: true}},
		{"UTF-32LE UCS-4LE WCHAR_T", codec{kind: kindUTF32}},
		{"UTF-32BE UCS-4 UCS-4BE", codec{kind: kindUTF32, bigEndian: true}},
		{"UNICODE", codec{kind: kindUCS2, marked: true}},
		{"UCS-2 UCS-2LE UNICODELITTLE", codec{kind: kindUCS2}},
		{"UCS-2BE UNICODEBIG", codec{kind: kindUCS2, bigEndian: true}},
		{"ISO-8859-1 LATIN1 L1 CP819", iso(charmap.ISO8859_1)},
		{"ISO-8859-2 LATIN2 L2", iso(charmap.ISO8859_2)},
		{"ISO-8859-3 LATIN3 L3", iso(charmap.ISO8859_3)},
		{"ISO-8859-4 LATIN4 L4", iso(charmap.ISO8859_4)},
		{"ISO-8859-5 CYRILLIC", iso(charmap.ISO8859_5)},
		{"ISO-8859-6 ARABIC", iso(charmap.ISO8859_6)},
		{"ISO-8859-7 GREEK", iso(charmap.ISO8859_7)},
		{"ISO-8859-8 HEBREW", iso(charmap.ISO8859_8)},
		{"ISO-8859-9 LATIN5 L5", iso(charmap.ISO8859_9)},
		{"ISO-8859-10 LATIN6 L6", iso(charmap.ISO8859_10)},
		{"ISO-8859-13 LATIN7 L7", iso(charmap.ISO8859_13)},
		{"ISO-8859-14 LATIN8 L8", iso(charmap.ISO8859_14)},
		{"ISO-8859-15 LATIN9", iso(charmap.ISO8859_15)},
		{"ISO-8859-16 LATIN10 L10", iso(charmap.ISO8859_16)},
		{"WINDOWS-874 CP874", table(charmap.Windows874)},
		{"WINDOWS-1250 CP1250", table(charmap.Windows1250)},
		{"WINDOWS-1251 CP1251", table(charmap.Windows1251)},
		{"WINDOWS-1252 CP1252 MS-ANSI", table(charmap.Windows1252)},
		{"WINDOWS-1253 CP1253", table(charmap.Windows1253)},
		{"WINDOWS-1254 CP1254", table(charmap.Windows1254)},
		{"WINDOWS-1256 CP1256", table(charmap.Windows1256)},
		{"WINDOWS-1257 CP1257", table(charmap.Windows1257)},
		{"KOI8-R", table(charmap.KOI8R)},
		{"KOI8-U", table(charmap.KOI8U, override{0xae, 0x255d}, override{0xbe, 0x256c})},
		{"MACINTOSH MAC", table(charmap.Macintosh, override{0xc6, 0x394}, override{0xf0, 0xe01e})},
		{"MAC-CYRILLIC", table(charmap.MacintoshCyrillic, override{0xff, 0xa4})},
		{"CP037 IBM037 EBCDIC-CP-US", table(charmap.CodePage037)},
		{"CP437 IBM437", table(charmap.CodePage437)},
		{"CP850 IBM850", table(charmap.CodePage850)},
		{"CP852 IBM852", table(charmap.CodePage852)},
		{"CP855 IBM855", table(charmap.CodePage855)},
		{"CP858 IBM858", table(charmap.CodePage858)},
		{"CP860 IBM860", table(charmap.CodePage860)},
		{"CP862 IBM862", table(charmap.CodePage862)},
		{"CP863 IBM863", table(charmap.CodePage863)},
		{"CP865 IBM865", table(charmap.CodePage865)},
		{"CP866 IBM866", table(charmap.CodePage866)},
		{"CP1047 IBM1047", table(charmap.CodePage1047)},
		{"CP1140 IBM1140", table(charmap.CodePage1140)},
	}
}

// findCodec looks a name up, whatever its case and its hyphens.
func findCodec(name string) (codec, error) {
	bare := strings.NewReplacer("-", "", "_", "")
	wanted := bare.Replace(strings.ToUpper(name))
	for _, set := range charsets() {
		if slices.Contains(strings.Fields(bare.Replace(set.names)), wanted) {
			return set.codec, nil
		}
	}
	return codec{}, command.Unsupported("the encoding `"+name+"'", "see iconv -l for those that are")
}

// extendsASCII reports whether ASCII is the same in c, as it is not in UTF-16 or EBCDIC.
func (c *codec) extendsASCII() bool {
	return c.kind == kindUTF8 || c.kind == kindASCII || c.table != nil && c.table.DecodeByte('A') == 'A'
}

func (c *codec) isControl(r rune) bool { return c.kind == kindISOTable && r >= 0x80 && r < 0xa0 }

// character looks a byte up in the table, and gives utf8.RuneError for one that means nothing.
func (c *codec) character(code byte) rune {
	if c.isControl(rune(code)) {
		return rune(code)
	}
	for _, o := range c.overrides {
		if o.code == code {
			return o.r
		}
	}
	return c.table.DecodeByte(code)
}

// code is the reverse of character.
func (c *codec) code(r rune) (byte, bool) {
	if c.isControl(r) {
		return byte(r), true
	}
	for _, o := range c.overrides {
		if o.r == r {
			return o.code, true
		}
	}
	code, ok := c.table.EncodeRune(r)
	return code, ok && c.character(code) == r
}

// decode returns the first character of b and its size, which is 0 if b holds only a part of it.
func (c *codec) decode(b []byte) (r rune, size int) {
	switch r = rune(b[0]); c.kind {
	case kindUTF8:
		if r < utf8.RuneSelf {
			return r, 1
		}
		if !utf8.FullRune(b) {
			return badCharacter, 0
		}
		if r, size = utf8.DecodeRune(b); size > 1 {
			return r, size
		}
	case kindASCII:
		if r < utf8.RuneSelf {
			return r, 1
		}
	case kindTable, kindISOTable:
		if r = c.character(b[0]); r != utf8.RuneError {
			return r, 1
		}
	default:
		return c.decodeUnits(b)
	}
	return badCharacter, 1
}

func (c *codec) unitSize() int {
	if c.kind == kindUTF32 {
		return 4
	}
	return 2
}

func (c *codec) unit(b []byte) (r rune) {
	for i, size := 0, c.unitSize(); i < size; i++ {
		if c.bigEndian {
			r = r<<8 | rune(b[i])
		} else {
			r = r<<8 | rune(b[size-1-i])
		}
	}
	return r
}

func (c *codec) decodeUnits(b []byte) (r rune, size int) {
	if size = c.unitSize(); len(b) < size {
		return badCharacter, 0
	}
	if c.marked {
		c.marked = false
		for _, c.bigEndian = range [...]bool{true, false} {
			if c.unit(b) == byteOrderMark {
				return noCharacter, size
			}
		}
	}
	switch r = c.unit(b); {
	case utf8.ValidRune(r):
		return r, size
	case c.kind != kindUTF16 || r >= 0xdc00:
		return badCharacter, size
	case len(b) < 2*size:
		return badCharacter, 0
	}
	if r = utf16.DecodeRune(r, c.unit(b[size:])); r == utf8.RuneError {
		return badCharacter, size
	}
	return r, 2 * size
}

// encode appends r, and reports whether the encoding has it.
func (c *codec) encode(b []byte, r rune) ([]byte, bool) {
	x, ok := byte(r), r < utf8.RuneSelf
	switch c.kind {
	case kindUTF8:
		return utf8.AppendRune(b, r), true
	case kindASCII:
	case kindTable, kindISOTable:
		x, ok = c.code(r)
	default:
		return c.encodeUnits(b, r)
	}
	if ok {
		b = append(b, x)
	}
	return b, ok
}

func (c *codec) encodeUnits(b []byte, r rune) ([]byte, bool) {
	if c.marked {
		b, c.marked = c.appendUnit(b, byteOrderMark), false
	}
	switch {
	case r <= 0xffff || c.kind == kindUTF32:
		return c.appendUnit(b, r), true
	case c.kind == kindUCS2:
		return b, false
	}
	high, low := utf16.EncodeRune(r)
	return c.appendUnit(c.appendUnit(b, high), low), true
}

func (c *codec) appendUnit(b []byte, r rune) []byte {
	switch {
	case c.kind == kindUTF32 && c.bigEndian:
		return binary.BigEndian.AppendUint32(b, uint32(r))
	case c.kind == kindUTF32:
		return binary.LittleEndian.AppendUint32(b, uint32(r))
	case c.bigEndian:
		return binary.BigEndian.AppendUint16(b, uint16(r))
	}
	return binary.LittleEndian.AppendUint16(b, uint16(r))
}
