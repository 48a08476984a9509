package awk

import (
	"maps"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/awk/syntax"
)

// compiler turns a tree into closures over a machine.
type compiler struct {
	m            *machine
	functions    map[string]*function
	accumulators map[accumulator]*strings.Builder
}

// code is a compiled expression, in whichever forms it has without a conversion.
type code struct {
	// kind is number or text if every value is of that kind, and otherwise untyped.
	kind   kind
	number func() float64
	text   func() string
	test   func() bool
	value  func() value
	effect action // evaluates it and drops the value
}

func numeric(f func() float64) code { return code{kind: number, number: f} }

func textual(f func() string) code { return code{kind: text, text: f} }

func boolean(f func() bool) code { return code{kind: number, test: f} }

func compile(m *machine, tree *syntax.Program) *program {
	c := &compiler{m: m, functions: make(map[string]*function, len(tree.Functions))}
	for name, f := range tree.Functions {
		c.functions[name] = &function{name: name, params: len(f.Params)}
	}
	prog := &program{
		begin: c.block(tree.Begin), beginFile: c.block(tree.BeginFile), rules: c.rules(tree.Rules),
		endFile: c.block(tree.EndFile), end: c.block(tree.End),
		readsInput: tree.ReadsInput, functions: c.functions, sieve: c.sieve(tree.Rules),
	}
	for _, name := range slices.Sorted(maps.Keys(tree.Functions)) {
		c.functions[name].body = c.statement(tree.Functions[name].Body)
	}
	return prog
}

func (c *compiler) number(x syntax.Expr) func() float64 { return c.asNumber(c.expr(x)) }

func (c *compiler) text(x syntax.Expr) func() string { return c.asText(c.expr(x)) }

func (c *compiler) test(x syntax.Expr) func() bool { return c.asTest(c.expr(x)) }

func (c *compiler) value(x syntax.Expr) func() value { return c.asValue(c.expr(x)) }

func (c *compiler) values(list []syntax.Expr) []func() value {
	values := make([]func() value, len(list))
	for i, x := range list {
		values[i] = c.value(x)
	}
	return values
}

func (c *compiler) asNumber(x code) func() float64 {
	switch test, text, value := x.test, x.text, x.value; {
	case x.number != nil:
		return x.number
	case value != nil:
		return func() float64 { return value().number() }
	case text != nil:
		return func() float64 { return toNumber(text()) }
	default:
		return func() float64 {
			if test() {
				return 1
			}
			return 0
		}
	}
}

func (c *compiler) asText(x code) func() string {
	if x.text != nil {
		return x.text
	}
	m, value := c.m, c.asValue(x)
	return func() string { return m.text(value()) }
}

func (c *compiler) asTest(x code) func() bool {
	switch {
	case x.test != nil:
		return x.test
	case x.kind == number:
		number := c.asNumber(x)
		return func() bool { return number() != 0 }
	}
	value := c.asValue(x)
	return func() bool {
		v := value()
		if v.kind < text {
			return v.n != 0
		}
		return v.isTrue()
	}
}

func (c *compiler) asValue(x code) func() value {
	switch text := x.text; {
	case x.value != nil:
		return x.value
	case x.kind == number:
		number := c.asNumber(x)
		return func() value { return numberValue(number()) }
	default:
		return func() value { return textValue(text()) }
	}
}

func (c *compiler) asEffect(x code) action {
	switch number := x.number; {
	case x.effect != nil:
		return x.effect
	case number != nil:
		return func() flow {
			number()
			return onward
		}
	}
	value := c.asValue(x)
	return func() flow {
		value()
		return onward
	}
}

func (c *compiler) expr(x syntax.Expr) code {
	switch x := x.(type) {
	case *syntax.Number:
		n := x.Value
		return code{kind: number, number: func() float64 { return n }, value: constant(numberValue(n))}
	case *syntax.String:
		s := x.Value
		return code{kind: text, text: func() string { return s }, value: constant(textValue(s))}
	case *syntax.Regex:
		return c.regex(x)
	case *syntax.Var:
		return c.variable(x)
	case *syntax.Element:
		return c.load(x)
	case *syntax.In:
		k, a := c.key(x.Subscripts), c.array(x.Array)
		return boolean(func() bool {
			k := k()
			return a().find(k) != nil
		})
	case *syntax.Field:
		return c.field(x)
	case *syntax.Unary:
		return c.unary(x)
	case *syntax.Binary:
		return c.binary(x)
	case *syntax.Concat:
		return textual(c.join(x.Parts, new(string)))
	case *syntax.Conditional:
		return c.conditional(x)
	case *syntax.Assignment:
		return c.assignment(x)
	case *syntax.Step:
		return c.step(x)
	case *syntax.Call:
		return c.call(x)
	case *syntax.Builtin:
		return c.builtin(x)
	case *syntax.Getline:
		return c.getline(x)
	}
	panic("unknown expression")
}

func constant(v value) func() value { return func() value { return v } }
