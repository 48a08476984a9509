package sed

import (
	"unicode/utf8"
)

// translation is the table of a y command.
type translation struct {
	// bytes serves when every character on both sides is one byte, and wide otherwise.
	bytes [256]byte
	wide  map[string]string
}

func (p *parser) translation() (*translation, error) {
	left, right, err := p.bothParts('y')
	if err != nil {
		return nil, err
	}
	from, err := p.characters(left)
	if err != nil {
		return nil, err
	}
	to, err := p.characters(right)
	if err != nil {
		return nil, err
	}
	if len(from) != len(to) {
		return nil, p.fault("strings for `y' command are different lengths")
	}
	t := new(translation)
	for c := range t.bytes {
		t.bytes[c] = byte(c)
	}
	narrow := true
	for i := len(from) - 1; i >= 0; i-- { // backwards, for the first mention of a character to win
		t.bytes[from[i][0]] = to[i][0]
		narrow = narrow && (p.bytewise || from[i][0] < utf8.RuneSelf && len(to[i]) == 1)
	}
	if !narrow {
		t.wide = make(map[string]string, len(from))
		for i := len(from) - 1; i >= 0; i-- {
			t.wide[from[i]] = to[i]
		}
	}
	return t, nil
}

func (p *parser) characters(escaped string) ([]string, error) {
	text, err := unescape(escaped, false)
	if err != nil {
		return nil, p.fault(err.Error())
	}
	var list []string
	for text != "" {
		size := 1
		if !p.bytewise {
			_, size = utf8.DecodeRuneInString(text)
		}
		list, text = append(list, text[:size]), text[size:]
	}
	return list, nil
}

// appendTo appends the translation of text to b.
func (t *translation) appendTo(b, text []byte) []byte {
	if t.wide == nil {
		b = append(b, text...)
		out := b[len(b)-len(text):]
		for i, c := range out {
			out[i] = t.bytes[c]
		}
		return b
	}
	for len(text) > 0 {
		_, size := utf8.DecodeRune(text)
		if to, found := t.wide[string(text[:size])]; found {
			b = append(b, to...)
		} else {
			b = append(b, text[:size]...)
		}
		text = text[size:]
	}
	return b
}
