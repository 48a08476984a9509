package bc

import "strings"

// The precedences, from the loosest.
const (
	precNone = iota
	precOr
	precAnd
	precCompare
	precAdd
	precMultiply
	precPower
	precNegate
)

func precedence(tok token) int {
	switch tok {
	case "||":
		return precOr
	case "&&":
		return precAnd
	case "<", "<=", "==", "!=", ">=", ">":
		return precCompare
	case "+", "-":
		return precAdd
	case "*", "/", "%":
		return precMultiply
	case "^":
		return precPower
	}
	return precNone
}

// expression is compiled code with a value.
type expression struct {
	value func() number
	// silent says that as a statement it prints nothing: it assigns, or calls a void function.
	silent, void bool
}

func (p *parser) expr() func() number { return p.valueOf(p.binary(precOr)) }

func (p *parser) valueOf(x expression) func() number {
	if x.void {
		p.report("void expression used as a value")
	}
	return x.value
}

// binary reads an expression whose operators have at least the given precedence.
func (p *parser) binary(least int) expression {
	depth := p.depth
	p.nest()
	x := p.operand()
	for prec := precedence(p.tok); prec >= least; prec = precedence(p.tok) {
		op := p.tok
		p.nest()
		if p.next(); prec != precPower {
			prec++
		}
		x = expression{value: p.operation(op, p.valueOf(x), p.valueOf(p.binary(prec)))}
	}
	p.depth = depth
	return x
}

func (p *parser) operation(op token, x, y func() number) func() number {
	m, at := p.m, p.emit(1)
	switch precedence(op) {
	case precOr:
		return func() number { return truth(!x().isZero() || !y().isZero()) }
	case precAnd:
		return func() number { return truth(!x().isZero() && !y().isZero()) }
	case precCompare:
		if op == "!=" {
			op = "<>"
		}
		return func() number { return truth(strings.IndexByte(string(op), "<=>"[x().compare(y())+1]) >= 0) }
	}
	return func() number { return m.apply(op[0], x(), y(), at) }
}

func (p *parser) operand() expression {
	var value func() number
	switch m, tok, text := p.m, p.tok, p.text; {
	case p.accept(aName):
		return p.named(text)
	case p.accept(aNumber):
		value = p.constant(text)
	case p.accept("-"):
		x := p.valueOf(p.binary(precNegate))
		p.emit(1)
		value = func() number { return x().negated() }
	case p.accept("!"):
		x := p.valueOf(p.binary(precCompare))
		p.emit(1)
		value = func() number { return truth(x().isZero()) }
	case p.accept("++") || p.accept("--"):
		value = p.step(p.place(p.expect(aName)), tok, false)
	case p.accept("length"):
		x, _ := p.argument()
		value = func() number { return integer(x().length()) }
	case p.accept("sqrt"):
		x, at := p.argument()
		value = func() number { return m.root(x(), at) }
	case p.accept("read"):
		p.expect("(")
		p.expect(")")
		at := p.emit(2)
		value = func() number { return m.read(at) }
	default:
		value = p.parenthesized()
	}
	return expression{value: value}
}

func (p *parser) parenthesized() func() number {
	p.expect("(")
	x := p.expr()
	p.expect(")")
	return x
}

// argument reads that of a built-in function.
func (p *parser) argument() (func() number, site) { return p.parenthesized(), p.emit(2) }

// constant compiles a number, whose value depends on ibase as the code runs.
func (p *parser) constant(text string) func() number {
	if p.emit(1); text != "0" && text != "1" {
		p.emit(len(text) + 1)
	}
	base := &p.m.inputBase
	if p.defining != nil {
		base = &p.m.callBase
	}
	var x number
	parsedIn := 0
	return func() number {
		if parsedIn != *base {
			x, parsedIn = parseNumber(text, *base), *base
		}
		return x
	}
}

// named reads what follows a name.
func (p *parser) named(name string) expression {
	switch {
	case p.tok == "(" && name == "scale":
		x, _ := p.argument()
		return expression{value: func() number { return integer(x().scale) }}
	case p.accept("("):
		return p.call(name)
	}
	target := p.place(name)
	switch op := p.tok; op {
	case "++", "--":
		p.next()
		return expression{value: p.step(target, op, true)}
	case "=", "+=", "-=", "*=", "/=", "%=", "^=":
		p.next()
		return expression{value: p.assignment(target, op), silent: true}
	}
	at := p.emit(2)
	return expression{value: func() number { return target.get(target.locate(at)) }}
}

// place is what can be assigned to. Only an element makes use of the index.
type place struct {
	locate func(at site) (index int)
	get    func(index int) number
	set    func(index int, x number, at site)
}

func (p *parser) place(name string) place {
	if p.accept("[") {
		return p.element(name)
	}
	m, result := p.m, place{locate: func(site) int { return 0 }}
	var setting *int
	switch name {
	case "scale":
		setting = &m.scale
	case "ibase":
		setting = &m.inputBase
	case "obase":
		setting = &m.outputBase
	default:
		v := m.variable(name)
		result.get = func(int) number { return *v }
		result.set = func(_ int, x number, _ site) { *v = x }
		return result
	}
	result.get = func(int) number { return integer(*setting) }
	result.set = func(_ int, x number, at site) { *setting = m.setting(name, x, at) }
	return result
}

func (p *parser) element(name string) place {
	a, subscript := p.m.array(name), p.expr()
	p.expect("]")
	return place{
		locate: func(at site) int {
			i, ok := subscript().whole()
			if !ok || i < 0 || i > largestIndex {
				at.fail("Array " + name + " subscript out of bounds.")
			}
			return i
		},
		get: func(i int) number {
			if x, found := (*a)[i]; found {
				return x
			}
			return integer(0)
		},
		set: func(i int, x number, _ site) { (*a)[i] = x },
	}
}

func (p *parser) assignment(target place, op token) func() number {
	m, right := p.m, p.valueOf(p.binary(precAdd))
	if op == "=" {
		at := p.emit(2)
		return func() number {
			i, x := target.locate(at), right()
			target.set(i, x, at)
			return x
		}
	}
	applied, stored := p.emit(3), p.emit(2)
	return func() number {
		i := target.locate(applied)
		x := m.apply(op[0], target.get(i), right(), applied)
		target.set(i, x, stored)
		return x
	}
}

func (p *parser) step(target place, op token, after bool) func() number {
	m, at, one := p.m, p.emit(4), integer(1)
	return func() number {
		i := target.locate(at)
		before := target.get(i)
		x := m.apply(op[0], before, one, at)
		if target.set(i, x, at); after {
			return before
		}
		return x
	}
}

func (p *parser) call(name string) expression {
	var args []func() binding
	for !p.accept(")") {
		if len(args) > 0 {
			p.expect(",")
		}
		args = append(args, p.callArgument())
	}
	m, called, passed := p.m, p.emit(2), p.emit(len(args))
	p.emit(1)
	known := m.functions[name]
	if p.defining != nil && p.defining.name == name {
		known = p.defining
	}
	void := known != nil && known.void
	return expression{silent: void, void: void, value: func() number {
		values := make([]binding, len(args))
		for i, arg := range args {
			values[i] = arg()
		}
		f := m.functions[name]
		if f == nil {
			called.fail("Function " + name + " not defined.")
		} else if len(f.params) != len(values) {
			passed.fail("Parameter number mismatch")
		}
		return m.call(f, values, passed)
	}}
}

func (p *parser) callArgument() func() binding {
	if rest, found := strings.CutPrefix(strings.TrimLeft(p.rest, " \t"), "["); p.tok == aName && found &&
		strings.HasPrefix(strings.TrimLeft(rest, " \t"), "]") {
		a := p.m.array(p.expect(aName))
		p.expect("[")
		p.expect("]")
		p.emit(3)
		return func() binding { return binding{array: *a} }
	}
	value := p.expr()
	return func() binding { return binding{number: value()} }
}
