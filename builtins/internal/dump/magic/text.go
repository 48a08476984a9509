package magic

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	longLine = 300
	nextLine = 0x85
)

// text is a sample in its encoding, whose name is empty if it is not text.
type text struct {
	name, charset string
	utf8          []byte
}

func isBinary(r rune) bool { return r < '\a' || r > '\r' && r < ' ' && r != 0x1b || r == 0x7f }

func decode(data []byte) text {
	var latin1, extended bool
	for _, c := range data {
		switch {
		case c-' ' < 95, c == nextLine:
		case isBinary(rune(c)):
			return decodeUTF16(data)
		case c >= 0xa0:
			latin1 = true
		case c >= 0x80:
			extended = true
		}
	}
	whole := data // less a character that the end of the sample has cut
	for i := max(len(data)-utf8.UTFMax+1, 0); i < len(data) && len(whole) == len(data); i++ {
		if !utf8.FullRune(data[i:]) {
			whole = data[:i]
		}
	}
	isUTF8 := utf8.Valid(whole) && utf8.RuneCount(whole) < len(whole)
	switch rest, marked := bytes.CutPrefix(whole, []byte("\ufeff")); {
	case !latin1 && !extended:
		return text{"ASCII", "us-ascii", fromLatin1(data)}
	case isUTF8 && marked && len(rest) > 0:
		return text{"Unicode text, UTF-8 (with BOM)", "utf-8", rest}
	case isUTF8:
		return text{"Unicode text, UTF-8", "utf-8", whole}
	case decodeUTF16(data).name != "":
		return decodeUTF16(data)
	case extended:
		return text{"Non-ISO extended-ASCII", "unknown-8bit", fromLatin1(data)}
	}
	return text{"ISO-8859", "iso-8859-1", fromLatin1(data)}
}

func fromLatin1(data []byte) []byte {
	if utf8.RuneCount(data) == len(data) && utf8.Valid(data) {
		return data
	}
	var b []byte
	for _, c := range data {
		b = utf8.AppendRune(b, rune(c))
	}
	return b
}

func decodeUTF16(data []byte) text {
	t, order := text{name: "Unicode text, UTF-16, little-endian", charset: "utf-16le"}, binary.ByteOrder(le)
	if bytes.HasPrefix(data, []byte("\xfe\xff")) {
		t, order = text{name: "Unicode text, UTF-16, big-endian", charset: "utf-16be"}, be
	} else if !bytes.HasPrefix(data, []byte("\xff\xfe")) {
		return text{charset: "binary"}
	}
	var units []uint16
	for data = data[2:]; len(data) >= 2; data = data[2:] {
		unit := order.Uint16(data)
		if isBinary(rune(unit)) || unit >= 0xfffe {
			return text{charset: "binary"}
		}
		units = append(units, unit)
	}
	t.utf8 = []byte(string(utf16.Decode(units)))
	return t
}

// describe joins the description of a language, if there is one, to that of the text.
func (t text) describe(language string) string {
	language, executable := strings.CutSuffix(language, " text executable")
	if language = strings.TrimSuffix(language, " text"); language != "" {
		language += ", "
	}
	description := language + t.name + " text"
	if executable {
		description += " executable"
	}
	return description + t.remarks()
}

func (t text) remarks() (remarks string) {
	var crlf, cr, lf, nel, escapes, overstrikes bool
	longest, length, previous := 0, 0, rune(0)
	for _, r := range string(t.utf8) {
		cr = cr || previous == '\r' && r != '\n'
		switch length++; r {
		case '\n':
			crlf, lf, length = crlf || previous == '\r', lf || previous != '\r', 0
		case '\r':
			length = 0
		case nextLine:
			nel, length = true, 0
		case 0x1b:
			escapes = true
		case '\b':
			overstrikes = true
		}
		longest, previous = max(longest, length), r
	}
	if longest > longLine {
		remarks = ", with very long lines (" + strconv.Itoa(longest) + ")"
	}
	var ends []string
	for i, seen := range [...]bool{crlf, cr || previous == '\r' && len(t.utf8) < sampleSize, lf, nel} {
		if seen {
			ends = append(ends, [...]string{"CRLF", "CR", "LF", "NEL"}[i])
		}
	}
	if list := cmp.Or(strings.Join(ends, ", "), "no"); list != "LF" {
		remarks += ", with " + list + " line terminators"
	}
	if escapes {
		remarks += ", with escape sequences"
	}
	if overstrikes {
		remarks += ", with overstriking"
	}
	return remarks
}
