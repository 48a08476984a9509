package cond

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/guest/command"
)

// Test evaluates the arguments of test.
func (t *Tester) Test(args []string) (bool, error) {
	p := parser{Tester: t, rest: args}
	return p.all()
}

// Bracket evaluates the arguments of [, which end with "]".
func (t *Tester) Bracket(args []string) (bool, error) {
	last := len(args) - 1
	if last < 0 || args[last] != "]" {
		return false, errors.New("missing " + t.quoteToken("]"))
	}
	p := parser{Tester: t, rest: args[:last], bracket: true}
	return p.all()
}

func (t *Tester) quoteToken(token string) string {
	if t.Coreutils {
		return command.QuoteValue(token)
	}
	return "`" + token + "'"
}

func (t *Tester) quoteOperand(operand string) string {
	if t.Coreutils {
		return command.QuoteValue(operand)
	}
	return operand
}

// parser evaluates as it reads. Its first error drops the arguments that are left.
type parser struct {
	*Tester
	rest    []string
	last    string // the argument taken last
	bracket bool
	err     error
}

func (p *parser) all() (bool, error) {
	value := len(p.rest) > 0 && p.counted(len(p.rest))
	switch {
	case len(p.rest) == 0:
	case p.Coreutils:
		p.fail("extra argument " + p.quoteToken(p.rest[0]))
	case strings.HasPrefix(p.rest[0], "-"):
		p.fail("syntax error: " + p.quoteToken(p.rest[0]) + " unexpected")
	default:
		p.fail("too many arguments")
	}
	return value && p.err == nil, p.err
}

func (p *parser) fail(message string) bool {
	if p.err == nil {
		p.err = errors.New(message)
	}
	p.rest = nil
	return false
}

func (p *parser) missingArgument() bool {
	if p.Coreutils {
		return p.fail("missing argument after " + p.quoteToken(p.last))
	}
	return p.fail("argument expected")
}

func (p *parser) take() string {
	if len(p.rest) == 0 {
		p.missingArgument()
		return ""
	}
	p.last, p.rest = p.rest[0], p.rest[1:]
	return p.last
}

func (p *parser) accept(token string) bool {
	if len(p.rest) == 0 || p.rest[0] != token {
		return false
	}
	p.take()
	return true
}

// counted evaluates the next n arguments. POSIX decides the meaning of up to four by their count.
func (p *parser) counted(n int) bool {
	switch {
	case n == 1:
		return p.take() != ""
	case n > 4:
	case n == 3 && p.IsBinary(p.rest[1]):
		return p.binary(p.take())
	case n == 3 && !p.Coreutils && p.rest[1] == "-a":
		left, _, right := p.take(), p.take(), p.take()
		return left != "" && right != ""
	case n == 3 && !p.Coreutils && p.rest[1] == "-o":
		left, _, right := p.take(), p.take(), p.take()
		return left != "" || right != ""
	case p.accept("!"):
		return !p.counted(n - 1)
	case n == 2 && p.Coreutils && !isSwitch(p.rest[0]):
		p.last = p.rest[len(p.rest)-1]
		return p.missingArgument()
	case n == 2:
		return p.unary(false)
	case p.rest[n-1] == ")" && p.accept("("):
		value := p.counted(n - 2)
		p.take()
		return value
	case n == 3 && p.rest[1] != "-a" && p.rest[1] != "-o":
		return p.fail(p.quoteOperand(p.rest[1]) + ": binary operator expected")
	}
	return p.disjunction()
}

func (p *parser) disjunction() bool {
	value := p.conjunction()
	for p.accept("-o") {
		value = p.conjunction() || value
	}
	return value
}

func (p *parser) conjunction() bool {
	value := p.negation()
	for p.accept("-a") {
		value = p.negation() && value
	}
	return value
}

func (p *parser) negation() bool {
	negate := false
	for p.accept("!") {
		negate = !negate
	}
	return p.term() != negate
}

func (p *parser) term() bool {
	switch n := len(p.rest); {
	case p.accept("("):
		return p.group()
	case p.Coreutils && n >= 4 && p.IsBinary(p.rest[2]) && p.accept("-l"):
		return p.binary(strconv.Itoa(len(p.take())))
	case n >= 3 && p.IsBinary(p.rest[1]):
		return p.binary(p.take())
	case n >= 2 && p.IsUnary(p.rest[0]), n >= 1 && p.Coreutils && isSwitch(p.rest[0]):
		return p.unary(true)
	}
	return p.take() != ""
}

// group evaluates what follows a "(".
func (p *parser) group() bool {
	var value bool
	if p.Coreutils && len(p.rest) > 0 {
		n := 1 + slices.Index(p.rest[1:min(len(p.rest), 5)], ")")
		if n == 0 {
			n = len(p.rest)
		}
		value = p.counted(n)
	} else {
		value = p.disjunction()
	}
	if p.accept(")") {
		return value
	}
	message := p.quoteToken(")") + " expected"
	if len(p.rest) > 0 {
		message += ", found " + p.quoteOperand(p.rest[0])
	} else if p.bracket {
		message += ", found " + p.quoteOperand("]")
	}
	return p.fail(message)
}

func (p *parser) unary(inExpression bool) bool {
	op := p.take()
	if !p.IsUnary(op) {
		return p.fail(p.quoteOperand(op) + ": unary operator expected")
	}
	if op == "-t" && !p.Coreutils && inExpression {
		if _, err := p.parseInteger(p.rest[0]); err != nil {
			return false // and what follows is not its operand
		}
	}
	operand := p.take()
	if op == "-t" && p.Coreutils {
		if _, err := p.parseInteger(operand); err != nil {
			return p.fail(err.Error())
		}
	}
	return p.Unary(op, operand)
}

func (p *parser) binary(left string) bool {
	op, right := p.take(), p.take()
	if p.Coreutils && right == "-l" && op[0] == '-' && len(p.rest) > 0 {
		right = strconv.Itoa(len(p.take()))
	}
	value, err := p.Binary(op, left, right)
	if err != nil {
		return p.fail(err.Error())
	}
	return value
}

func isSwitch(arg string) bool { return len(arg) == 2 && arg[0] == '-' }
