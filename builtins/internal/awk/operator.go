package awk

import (
	"math"

	"github.com/nacre-sh/nacre/builtins/internal/awk/syntax"
)

func (c *compiler) regex(x *syntax.Regex) code {
	m, p := c.m, c.literalPattern(x)
	if x.Typed {
		return code{value: constant(value{s: x.Source, kind: regexText})}
	}
	return boolean(func() bool { return m.regexp(p).MatchString(m.wholeText()) })
}

func (c *compiler) unary(x *syntax.Unary) code {
	if x.Op == syntax.Not {
		test := c.test(x.X)
		return boolean(func() bool { return !test() })
	}
	n := c.number(x.X)
	if x.Op == syntax.Plus {
		return numeric(n)
	}
	return numeric(func() float64 { return -n() })
}

func (c *compiler) binary(x *syntax.Binary) code {
	switch x.Op {
	case syntax.And:
		a, b := c.test(x.X), c.test(x.Y)
		return boolean(func() bool { return a() && b() })
	case syntax.Or:
		a, b := c.test(x.X), c.test(x.Y)
		return boolean(func() bool { return a() || b() })
	case syntax.Match, syntax.NoMatch:
		m, text, pattern, want := c.m, c.text(x.X), c.pattern(x.Y, x.Pos), x.Op == syntax.Match
		return boolean(func() bool {
			s := text()
			return m.regexp(pattern()).MatchString(s) == want
		})
	case syntax.Less:
		return c.comparison(x, less)
	case syntax.LessOrEqual:
		return c.comparison(x, less|equal)
	case syntax.Equal:
		return c.comparison(x, equal)
	case syntax.NotEqual:
		return c.comparison(x, ^equal)
	case syntax.GreaterOrEqual:
		return c.comparison(x, greater|equal)
	case syntax.Greater:
		return c.comparison(x, greater)
	}
	return numeric(c.arithmetic(x))
}

// comparison compiles an operator that is true for the orders in want.
func (c *compiler) comparison(x *syntax.Binary, want order) code {
	m, left, right := c.m, c.expr(x.X), c.expr(x.Y)
	switch {
	case left.kind == number && right.kind == number:
		a, b := c.asNumber(left), c.asNumber(right)
		return boolean(func() bool { return orderNumbers(a(), b())&want != 0 })
	case left.kind == text || right.kind == text:
		return boolean(c.textComparison(c.asText(left), x.Y, right, want))
	}
	a := c.asValue(left)
	if constant, ok := x.Y.(*syntax.Number); ok {
		n := constant.Value
		return boolean(func() bool {
			v := a()
			if v.kind == number {
				return orderNumbers(v.n, n)&want != 0
			}
			return m.orderValues(v, numberValue(n))&want != 0
		})
	}
	b := c.asValue(right)
	return boolean(func() bool {
		v, w := a(), b()
		if v.kind == number && w.kind == number {
			return orderNumbers(v.n, w.n)&want != 0
		}
		return m.orderValues(v, w)&want != 0
	})
}

func (c *compiler) textComparison(a func() string, y syntax.Expr, right code, want order) func() bool {
	m := c.m
	if constant, ok := y.(*syntax.String); ok && (want == equal || want == ^equal) {
		s, same := constant.Value, want == equal
		return func() bool {
			t := a()
			if m.ignoreCase {
				return m.orderTexts(t, s)&want != 0
			}
			return (t == s) == same
		}
	}
	b := c.asText(right)
	return func() bool { return m.orderTexts(a(), b())&want != 0 }
}

func (c *compiler) arithmetic(x *syntax.Binary) func() float64 {
	a := c.number(x.X)
	if constant, ok := x.Y.(*syntax.Number); ok && constant.Value != 0 {
		switch n := constant.Value; x.Op {
		case syntax.Plus:
			return func() float64 { return a() + n }
		case syntax.Minus:
			return func() float64 { return a() - n }
		case syntax.Times:
			return func() float64 { return a() * n }
		case syntax.Divide:
			return func() float64 { return a() / n }
		case syntax.Modulo:
			return func() float64 { return modulo(a(), n) }
		}
	}
	b := c.number(x.Y)
	switch x.Op {
	case syntax.Plus:
		return func() float64 { return a() + b() }
	case syntax.Minus:
		return func() float64 { return a() - b() }
	case syntax.Times:
		return func() float64 { return a() * b() }
	}
	fault := "division by zero attempted"
	if x.Op == syntax.Modulo {
		fault += " in `%'"
	}
	apply := c.operation(x.Op, x.Pos, fault)
	return func() float64 { return apply(a(), b()) }
}

// operation returns an arithmetic operator as a function. A division by zero ends with fault.
func (c *compiler) operation(op syntax.Token, pos syntax.Pos, fault string) func(a, b float64) float64 {
	m := c.m
	switch op {
	case syntax.Plus:
		return func(a, b float64) float64 { return a + b }
	case syntax.Minus:
		return func(a, b float64) float64 { return a - b }
	case syntax.Times:
		return func(a, b float64) float64 { return a * b }
	case syntax.Power:
		return power
	}
	return func(a, b float64) float64 {
		if b == 0 {
			m.fatalAt(pos, fault)
		}
		if op == syntax.Divide {
			return a / b
		}
		return modulo(a, b)
	}
}

func modulo(a, b float64) float64 {
	const exact = 1 << 53
	if a > 0 && a < exact && b >= 1 && b < exact && a == math.Trunc(a) && b == math.Trunc(b) {
		return float64(uint64(a) % uint64(b))
	}
	return likeC(math.Mod(a, b))
}

// power squares and multiplies for a whole exponent, which rounds as gawk does.
func power(base, exponent float64) float64 {
	if exponent != math.Trunc(exponent) || math.Abs(exponent) > 1<<53 {
		return likeC(math.Pow(base, exponent))
	}
	result := 1.0
	for n := int64(math.Abs(exponent)); n > 0; n >>= 1 {
		if n&1 != 0 {
			result *= base
		}
		base *= base
	}
	if exponent < 0 {
		return 1 / result
	}
	return result
}

// likeC gives the NaN of an invalid operation the sign that it has on x86, which awk prints.
func likeC(n float64) float64 {
	if math.IsNaN(n) {
		return math.Copysign(n, -1)
	}
	return n
}

// join concatenates strings, with *separator between them.
func (c *compiler) join(list []syntax.Expr, separator *string) func() string {
	m, parts := c.m, make([]func() string, len(list))
	for i, x := range list {
		parts[i] = c.text(x)
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return func() string {
		mark := len(m.buf)
		for i, part := range parts {
			s := part()
			if i > 0 && *separator != "" {
				m.buf = append(m.buf, *separator...)
			}
			m.buf = append(m.buf, s...)
		}
		return m.pop(mark)
	}
}

func (c *compiler) conditional(x *syntax.Conditional) code {
	test, then, otherwise := c.test(x.If), c.expr(x.Then), c.expr(x.Else)
	switch {
	case then.kind == number && otherwise.kind == number:
		return numeric(choose(test, c.asNumber(then), c.asNumber(otherwise)))
	case then.kind == text && otherwise.kind == text:
		return textual(choose(test, c.asText(then), c.asText(otherwise)))
	}
	return code{value: choose(test, c.asValue(then), c.asValue(otherwise))}
}

func choose[T float64 | string | value | flow](test func() bool, then, otherwise func() T) func() T {
	return func() T {
		if test() {
			return then()
		}
		return otherwise()
	}
}
