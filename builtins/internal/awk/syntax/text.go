package syntax

import (
	"math"
	"strconv"
	"strings"
)

func isDigit(c byte) bool { return c-'0' < 10 }

func wordLength(s string) int {
	n := 0
	for n < len(s) && (s[n]|0x20-'a' < 26 || isDigit(s[n]) || s[n] == '_') {
		n++
	}
	return n
}

// digitValue returns 16 for what is not a hexadecimal digit.
func digitValue(c byte) int {
	switch {
	case isDigit(c):
		return int(c - '0')
	case c|0x20-'a' < 6:
		return int(c|0x20-'a') + 10
	}
	return 16
}

// readDigits reads up to limit digits at the start of s.
func readDigits(s string, base, limit int) (x float64, n int) {
	for ; n < min(len(s), limit) && digitValue(s[n]) < base; n++ {
		x = x*float64(base) + float64(digitValue(s[n]))
	}
	return x, n
}

// Decimal reads the longest unsigned decimal number at the start of s. Its length is 0 if there is none.
func Decimal(s string) (x float64, n int) {
	const exactDigits = 15
	var mantissa int64
	for ; n < len(s) && s[n]-'0' < 10; n++ {
		mantissa = mantissa*10 + int64(s[n]-'0')
	}
	digits, scale := n, 1.0
	if n < len(s) && s[n] == '.' {
		for n++; n < len(s) && s[n]-'0' < 10; n++ {
			mantissa, scale = mantissa*10+int64(s[n]-'0'), scale*10
			digits++
		}
	}
	if digits == 0 {
		return 0, 0
	}
	if n < len(s) && s[n]|0x20 == 'e' {
		if size := exponentLength(s[n:]); size > 0 {
			n, digits = n+size, math.MaxInt
		}
	}
	if digits <= exactDigits { // both are exact, so their quotient is correctly rounded
		return float64(mantissa) / scale, n
	}
	x, _ = strconv.ParseFloat(s[:n], 64) // out of range gives infinity
	return x, n
}

func exponentLength(s string) int {
	sign := 1
	if len(s) > 1 && (s[1] == '+' || s[1] == '-') {
		sign++
	}
	if _, digits := readDigits(s[sign:], 10, len(s)); digits > 0 {
		return sign + digits
	}
	return 0
}

// Constant is Decimal for the text of a program, where 0x1F is hexadecimal and 017 octal.
func Constant(s string) (x float64, n int) {
	if len(s) > 2 && s[0] == '0' && s[1]|0x20 == 'x' && digitValue(s[2]) < 16 {
		x, n = readDigits(s[2:], 16, len(s))
		return x, n + 2
	}
	x, n = Decimal(s)
	if octal, digits := readDigits(s, 8, n); n > 1 && s[0] == '0' && digits == n {
		return octal, n
	}
	return x, n
}

// Unescape expands the escapes of a string. It tells warn of each that means nothing.
func Unescape(s string, warn func(message string)) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	b := make([]byte, 0, len(s))
	for {
		before, rest, _ := strings.Cut(s, `\`)
		if b = append(b, before...); rest == "" {
			return string(b)
		}
		c, size := rest[0], 1
		switch i := strings.IndexByte(`abfnrtv"\`, c); {
		case c == '\n':
			s = rest[1:]
			continue
		case i >= 0:
			c = "\a\b\f\n\r\t\v\"\\"[i]
		case digitValue(c) < 8:
			code, digits := readDigits(rest, 8, 3)
			c, size = byte(int(code)), digits
		case c != 'x':
			warn("escape sequence `\\" + rest[:1] + "' treated as plain `" + rest[:1] + "'")
		default:
			if code, digits := readDigits(rest[1:], 16, 2); digits > 0 {
				c, size = byte(code), 1+digits
			} else {
				warn("no hex digits in `\\x' escape sequence")
			}
		}
		b, s = append(b, c), rest[size:]
	}
}
