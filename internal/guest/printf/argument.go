package printf

import (
	"strings"
	"unicode/utf8"

	"github.com/nacre-sh/nacre/internal/guest/command"
)

const outOfRange = "Numerical result out of range"

// next takes an argument, or "" when there are no more.
func (p *printing) next() string {
	if len(p.args) == 0 {
		return ""
	}
	arg := p.args[0]
	p.args = p.args[1:]
	return arg
}

func (p *printing) integerArgument(signed bool) int64 {
	arg := p.next()
	if code, ok := p.characterCode(arg); ok {
		return code
	}
	value, n, inRange := parseInteger(arg, signed)
	p.checkNumber(arg, n, inRange)
	return int64(value)
}

func (p *printing) floatArgument() Long {
	arg := p.next()
	if code, ok := p.characterCode(arg); ok {
		return Long{Float: NewLong().SetInt64(code)}
	}
	value, n, inRange := ParseLong(arg)
	p.checkNumber(arg, n, inRange)
	return value
}

// characterCode reads an argument such as 'c, which stands for the character's number.
func (p *printing) characterCode(arg string) (code int64, ok bool) {
	if arg == "" || arg[0] != '\'' && arg[0] != '"' {
		return 0, false
	}
	if len(arg) == 1 {
		return 0, p.Flavor == Bash
	}
	r, size := utf8.DecodeRuneInString(arg[1:])
	if p.Bytes || size == 1 {
		r, size = rune(arg[1]), 1
	}
	if rest := arg[1+size:]; rest != "" && p.Flavor == Coreutils {
		p.warn("warning: " + rest + ": character(s) following character constant have been ignored")
	}
	return int64(r), true
}

// checkNumber reports an argument of which only n bytes were a number, or that was out of range.
func (p *printing) checkNumber(arg string, n int, inRange bool) {
	switch {
	case n == len(arg) && inRange:
	case p.Flavor == Coreutils && !inRange:
		p.fail(command.QuoteValue(arg) + ": " + outOfRange)
	case p.Flavor == Coreutils && n == 0:
		p.fail(command.QuoteValue(arg) + ": expected a numeric value")
	case p.Flavor == Coreutils:
		p.fail(command.QuoteValue(arg) + ": value not completely converted")
	case n == len(arg):
		p.warn("warning: " + arg + ": " + outOfRange)
	case strings.HasPrefix(arg, "0x"):
		p.fail(arg + ": invalid hex number")
	case len(arg) > 1 && arg[0] == '0' && digitValue(arg[1]) < 10:
		p.fail(arg + ": invalid octal number")
	default:
		p.fail(arg + ": invalid number")
	}
}
