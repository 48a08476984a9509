package calc

import (
	"errors"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/regex"
)

// expr prints the value of the expression that its arguments spell.
type expr struct {
	args     []string
	next     int
	depth    int
	bytewise bool
}

func (c *expr) Declare(d *command.Decl) {
	d.Usage("EXPRESSION", "Print the value of EXPRESSION, and exit with 1 if that is empty or zero.")
	d.Raw()
	d.FailureStatus(2)
	d.Note("The operators, from the loosest: A | B; A & B; < <= = == != >= >; + -; * / %; STRING : PATTERN.\n" +
		"Then: match STRING PATTERN, substr STRING START LENGTH, index STRING CHARACTERS, length STRING,\n" +
		"+ WORD (which quotes a keyword) and ( EXPRESSION ). Integers may be of any size.")
}

func (c *expr) Run(p *command.Proc) error {
	if c.args, c.bytewise = p.Args, !p.UTF8(); len(c.args) > 0 && c.args[0] == "--" {
		c.args = c.args[1:]
	}
	if len(c.args) == 0 {
		return command.Usagef("missing operand")
	}
	result, err := c.binary(0, true)
	if err != nil {
		return err
	}
	if c.next < len(c.args) {
		return errors.New("syntax error: unexpected argument " + command.QuoteValue(c.args[c.next]))
	}
	p.Out.WriteString(result + "\n")
	if isNull(result) {
		return command.Exit(1)
	}
	return nil
}

// precedence returns the level of a binary operator, or -1.
func precedence(word string) int {
	switch word {
	case "|":
		return 0
	case "&":
		return 1
	case "<", "<=", "=", "==", "!=", ">=", ">":
		return 2
	case "+", "-":
		return 3
	case "*", "/", "%":
		return 4
	case ":":
		return 5
	}
	return -1
}

// binary reads operators from the given level up. Unless wanted, it only checks their syntax.
func (c *expr) binary(level int, wanted bool) (string, error) {
	left, err := c.operand(wanted)
	for err == nil && c.next < len(c.args) && precedence(c.args[c.next]) >= level {
		op := c.args[c.next]
		c.next++
		settled := op == "|" && !isNull(left) || op == "&" && isNull(left)
		var right string
		if right, err = c.binary(precedence(op)+1, wanted && !settled); err == nil && wanted {
			left, err = c.apply(op, left, right)
		}
	}
	return left, err
}

func (c *expr) word() (string, error) {
	if c.next == len(c.args) {
		return "", errors.New("syntax error: missing argument after " + command.QuoteValue(c.args[c.next-1]))
	}
	c.next++
	return c.args[c.next-1], nil
}

func (c *expr) operand(wanted bool) (string, error) {
	const maxDepth = 5000
	if c.depth == maxDepth {
		return "", errors.New("expression nested too deeply")
	}
	c.depth++
	defer func() { c.depth-- }()
	word, err := c.word()
	switch word {
	case "+":
		return c.word()
	case "(":
		return c.group(wanted)
	case ")":
		return "", errors.New("syntax error: unexpected ')'")
	case "length":
		return c.function(word, 1, wanted)
	case "match", "index":
		return c.function(word, 2, wanted)
	case "substr":
		return c.function(word, 3, wanted)
	}
	return word, err
}

func (c *expr) group(wanted bool) (string, error) {
	value, err := c.binary(0, wanted)
	switch {
	case err != nil:
		return "", err
	case c.next == len(c.args):
		return "", errors.New("syntax error: expecting ')' after " + command.QuoteValue(c.args[c.next-1]))
	case c.args[c.next] != ")":
		return "", errors.New("syntax error: expecting ')' instead of " + command.QuoteValue(c.args[c.next]))
	}
	c.next++
	return value, nil
}

func (c *expr) function(name string, arity int, wanted bool) (_ string, err error) {
	args := make([]string, arity)
	for i := range args {
		if args[i], err = c.operand(wanted); err != nil {
			return "", err
		}
	}
	switch chars := c.characters(args[0]); {
	case !wanted:
		return "", nil
	case name == "length":
		return strconv.Itoa(len(chars)), nil
	case name == "index":
		set := c.characters(args[1])
		return strconv.Itoa(1 + slices.IndexFunc(chars, func(char string) bool { return slices.Contains(set, char) })), nil
	case name == "substr":
		start, length := count(args[1]), count(args[2])
		if start == 0 || start > len(chars) {
			return "", nil
		}
		chars = chars[start-1:]
		return strings.Join(chars[:min(length, len(chars))], ""), nil
	}
	return c.match(args[0], args[1])
}

func (c *expr) characters(s string) (list []string) {
	for size := 1; s != ""; s = s[size:] {
		if !c.bytewise {
			_, size = utf8.DecodeRuneInString(s)
		}
		list = append(list, s[:size])
	}
	return list
}

// match returns the first group if the pattern has one, and otherwise the length of the match.
func (c *expr) match(s, pattern string) (string, error) {
	re, err := regex.Compile(pattern, regex.Options{Syntax: regex.Basic, Bytes: c.bytewise})
	if err != nil {
		return "", err
	}
	spans := make([]int, 4)
	if !re.SubmatchesString(s, 0, spans) || spans[0] != 0 {
		clear(spans)
	}
	switch {
	case re.Groups() == 0:
		return strconv.Itoa(len(c.characters(s[:spans[1]]))), nil
	case spans[2] < 0:
		return "", nil
	}
	return s[spans[2]:spans[3]], nil
}

func (c *expr) apply(op, left, right string) (string, error) {
	switch op {
	case ":":
		return c.match(left, right)
	case "+", "-", "*", "/", "%":
		return arithmetic(op, integer(left), integer(right))
	case "|", "&":
		if !isNull(left) && (op == "|" || !isNull(right)) {
			return left, nil
		}
		if op == "|" && !isNull(right) {
			return right, nil
		}
	default:
		if holds(op, left, right) {
			return "1", nil
		}
	}
	return "0", nil
}

// holds compares integers as numbers, and anything else as strings.
func holds(op, left, right string) bool {
	order := strings.Compare(left, right)
	if a, b := integer(left), integer(right); a != nil && b != nil {
		order = a.Cmp(b)
	}
	if op == "!=" {
		return order != 0
	}
	return strings.IndexByte(op, "<=>"[order+1]) >= 0
}

func arithmetic(op string, a, b *big.Int) (string, error) {
	switch {
	case a == nil || b == nil:
		return "", errors.New("non-integer argument")
	case op == "+":
		a.Add(a, b)
	case op == "-":
		a.Sub(a, b)
	case op == "*":
		a.Mul(a, b)
	case b.Sign() == 0:
		return "", errors.New("division by zero")
	case op == "/":
		a.Quo(a, b)
	default:
		a.Rem(a, b)
	}
	return a.String(), nil
}

// integer returns nil for what is not digits after an optional minus sign.
func integer(s string) *big.Int {
	if strings.HasPrefix(s, "+") {
		return nil
	}
	n, _ := new(big.Int).SetString(s, 10)
	return n
}

// count reads an argument of substr, for which anything but a positive integer is 0.
func count(s string) int {
	if n := integer(s); n == nil || n.Sign() < 0 {
		return 0
	}
	n, _ := strconv.Atoi(s) // out of range gives the largest
	return n
}

func isNull(s string) bool { return s != "-" && strings.Trim(strings.TrimPrefix(s, "-"), "0") == "" }
