package printf

import "strings"

// escapePlace is where a backslash stands. Each place has rules of its own.
type escapePlace uint8

const (
	inFormat   escapePlace = iota
	inArgument             // of %b
	inEcho
)

// unescape appends text with its escapes replaced, as far as one that stops the output.
func (p *printing) unescape(b []byte, text string, place escapePlace) []byte {
	for !p.stopped {
		plain, rest, found := strings.Cut(text, `\`)
		if b = append(b, plain...); !found {
			break
		}
		var n int
		b, n = p.escape(b, rest, place)
		text = rest[n:]
	}
	return b
}

// escape appends the meaning of the text after a backslash, and returns how much of it was used.
func (p *printing) escape(b []byte, text string, place escapePlace) ([]byte, int) {
	if text == "" {
		return append(b, '\\'), 0
	}
	bash, c := p.Flavor == Bash, text[0]
	if i := strings.IndexByte(`abefnrtv\`, c); i >= 0 {
		return append(b, "\a\b\x1b\f\n\r\t\v\\"[i]), 1
	}
	switch {
	case c == 'E' && bash:
		return append(b, 0x1b), 1
	case c == 'c' && !(bash && place == inFormat):
		p.stopped = true
		return b, 1
	case c == '"' && !bash && place != inEcho, strings.IndexByte(`"'?`, c) >= 0 && bash && place == inFormat:
		return append(b, c), 1
	case c == '0' && place != inFormat:
		value, n := readDigits(text[1:], 8, 3)
		return append(b, byte(value)), 1 + n
	case digitValue(c) < 8 && !(bash && place == inEcho):
		value, n := readDigits(text, 8, 3)
		return append(b, byte(value)), n
	case c == 'x', c|0x20 == 'u' && (bash || place != inEcho):
		return p.hexEscape(b, text, place)
	case !bash && place == inFormat:
		return append(b, '\\', c), 1 // even a "%" is plain here
	}
	return append(b, '\\'), 0
}

// hexEscape is escape for \x, \u and \U.
func (p *printing) hexEscape(b []byte, text string, place escapePlace) ([]byte, int) {
	letter := text[0]
	most := 2 << strings.IndexByte("xuU", letter)
	value, n := readDigits(text[1:], 16, most)
	switch {
	case n == 0 && place == inEcho:
		return append(b, '\\'), 0
	case n == 0 && p.Flavor == Bash:
		kind := "unicode"
		if letter == 'x' {
			kind = "hex"
		}
		p.Warn("missing " + kind + ` digit for \` + text[:1])
		return append(b, '\\'), 0
	case n > 0 && letter == 'x':
		return append(b, byte(value)), 1 + n
	case p.Flavor == Bash:
	case n < most:
		p.fatal = "missing hexadecimal number in escape"
	case value < 0xa0 && value != '$' && value != '@' && value != '`', value >= 0xd800 && value <= 0xdfff:
		p.fatal = `invalid universal character name \` + text[:1] + strings.ToLower(text[1:1+n])
	}
	if p.fatal != "" {
		p.stopped = true
		return b, 0
	}
	return p.appendCharacter(b, value), 1 + n
}

// appendCharacter encodes any 31-bit value in UTF-8, or spells it out where the locale lacks it.
func (p *printing) appendCharacter(b []byte, value uint32) []byte {
	switch {
	case value < 0x80:
		return append(b, byte(value))
	case p.Bytes && value <= 0xffff:
		return Spec{Verb: 'X', Precision: 4}.AppendUint(append(b, `\u`...), uint64(value))
	case p.Bytes:
		return Spec{Verb: 'X', Precision: 8}.AppendUint(append(b, `\U`...), uint64(value))
	case value >= 1<<31:
		return b
	}
	following := 1
	for value>>(5*following+6) != 0 {
		following++
	}
	b = append(b, byte(0xff)<<(7-following)|byte(value>>(6*following)))
	for following--; following >= 0; following-- {
		b = append(b, 0x80|byte(value>>(6*following))&0x3f)
	}
	return b
}

func readDigits(text string, base, most int) (value uint32, n int) {
	for ; n < min(most, len(text)) && digitValue(text[n]) < base; n++ {
		value = value*uint32(base) + uint32(digitValue(text[n]))
	}
	return value, n
}

// AppendEcho appends what echo prints for args, which may begin with its options. Escapes says
// whether -e is on to begin with.
func (p *Printer) AppendEcho(b []byte, args []string, escapes bool) []byte {
	newline := true
	for ; len(args) > 0 && isEchoOption(args[0]); args = args[1:] {
		for _, letter := range []byte(args[0][1:]) {
			if letter == 'n' {
				newline = false
			} else {
				escapes = letter == 'e'
			}
		}
	}
	run := printing{Printer: p}
	for i, arg := range args {
		if i > 0 {
			b = append(b, ' ')
		}
		if !escapes {
			b = append(b, arg...)
		} else if b = run.unescape(b, arg, inEcho); run.stopped {
			return b
		}
	}
	if newline {
		b = append(b, '\n')
	}
	return b
}

func isEchoOption(arg string) bool {
	return len(arg) > 1 && arg[0] == '-' && strings.TrimLeft(arg[1:], "neE") == ""
}
