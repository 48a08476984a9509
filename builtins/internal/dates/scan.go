package dates

import (
	"strconv"
	"strings"
	"time"
)

const (
	spaces        = " \t\n\v\f\r"
	decimalDigits = "0123456789"
	letters       = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

// kind is the type of a token. Punctuation is its own kind.
type kind byte

const (
	unsigned kind = iota
	signed
	decimal // with a fraction, signed or not
	monthName
	weekdayName
	meridian   // value is the hours to add
	zoneName   // value is seconds east of Greenwich
	summerZone // the same, for a name that takes no offset
	dst
	unitName // value is how many of unit it is
	ordinal
	dayShift
	ago // value is the factor

	letterT kind = 'T' // a zone, or what stands between a date and a time
)

// unit is what a relative item counts.
type unit uint8

const (
	years unit = iota
	months
	days
	seconds
	nanoseconds
	unitCount
)

type token struct {
	kind     kind
	unit     unit
	negative bool
	value    int
	digits   int
	fraction int // nanoseconds, with the sign of value
}

// scan splits text into tokens. The zone of now lends its own abbreviations.
func scan(text string, now time.Time) (tokens []token, ok bool) {
	for {
		text = strings.TrimLeft(text, spaces)
		if text == "" {
			return tokens, true
		}
		var t token
		switch c := text[0]; {
		case c == '(':
			text = skipComment(text)
			continue
		case c == '+' || c == '-':
			if text = strings.TrimLeft(text[1:], spaces); !startsWithDigit(text) {
				continue
			}
			t, text, ok = scanNumber(text, token{kind: signed, negative: c == '-'})
		case startsWithDigit(text):
			t, text, ok = scanNumber(text, token{kind: unsigned})
		case strings.IndexByte(letters, c) >= 0:
			var word string
			word, text = span(text, letters+".")
			t, ok = lookUp(strings.ToUpper(word), now)
		default:
			t, text, ok = token{kind: kind(c)}, text[1:], strings.IndexByte(":/,@", c) >= 0
		}
		if !ok {
			return nil, false
		}
		tokens = append(tokens, t)
	}
}

func span(text, set string) (prefix, rest string) {
	rest = strings.TrimLeft(text, set)
	return text[:len(text)-len(rest)], rest
}

func startsWithDigit(text string) bool { return text != "" && '0' <= text[0] && text[0] <= '9' }

func skipComment(text string) string {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return text[i+1:]
			}
		}
	}
	return ""
}

func scanNumber(text string, t token) (_ token, rest string, ok bool) {
	digits, rest := span(text, decimalDigits)
	value, err := strconv.Atoi(digits)
	t.value, t.digits = value, len(digits)
	if rest != "" && (rest[0] == '.' || rest[0] == ',') && startsWithDigit(rest[1:]) {
		digits, rest = span(rest[1:], decimalDigits)
		t.kind = decimal
		t.fraction, _ = strconv.Atoi((digits + "00000000")[:9])
		if t.negative && len(strings.TrimRight(digits, "0")) > 9 {
			t.fraction++ // excess digits round towards the past
		}
	}
	if t.negative {
		t.value, t.fraction = -t.value, -t.fraction
	}
	return t, rest, err == nil && value <= maxSeconds
}
