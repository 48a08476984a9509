package awk

import "github.com/nacre-sh/nacre/builtins/internal/awk/syntax"

// isFieldCount reports whether x is NF, which has no cell of its own.
func isFieldCount(x syntax.Expr) bool {
	v, ok := x.(*syntax.Var)
	return ok && v.Name == "NF"
}

// hasCell reports whether x is a variable or an element, and so may be an array.
func hasCell(x syntax.Expr) bool {
	switch x.(type) {
	case *syntax.Var:
		return !isFieldCount(x)
	case *syntax.Element:
		return true
	}
	return false
}

// cell compiles a variable or an element, without deciding its type.
func (c *compiler) cell(x syntax.Expr) func() *cell {
	m := c.m
	if e, ok := x.(*syntax.Element); ok {
		key := c.key(e.Subscripts)
		if v, ok := e.Array.(*syntax.Var); ok && v.Param == syntax.Global {
			holder := m.global(v.Name)
			return func() *cell {
				k := key()
				if !holder.isArray() {
					m.makeArray(holder, v)
				}
				return holder.array.at(k)
			}
		}
		array := c.array(e.Array)
		return func() *cell { return array().at(key()) }
	}
	v := x.(*syntax.Var)
	if i := v.Param; i != syntax.Global {
		return func() *cell { return &m.frame[i] }
	}
	global := m.global(v.Name)
	return func() *cell { return global }
}

func (c *compiler) key(subscripts []syntax.Expr) func() key {
	m := c.m
	if len(subscripts) > 1 {
		joined := c.join(subscripts, &m.subscriptSeparator)
		return func() key { return key{s: joined()} }
	}
	value := c.value(subscripts[0])
	return func() key {
		v := value()
		if v.kind == number {
			return m.numberKey(v.n)
		}
		return key{s: v.s}
	}
}

func (c *compiler) array(x syntax.Expr) func() *array {
	m, cell := c.m, c.cell(x)
	return func() *array {
		holder := cell()
		if !holder.isArray() {
			m.makeArray(holder, x)
		}
		return holder.array
	}
}

// makeArray settles that c, which x names, is an array.
func (m *machine) makeArray(c *cell, x syntax.Expr) {
	if c.kind != untyped {
		pos, name := describe(x)
		if v, ok := x.(*syntax.Var); ok && v.Param != syntax.Global {
			m.fatalAt(pos, "attempt to use scalar parameter `"+name+"' as an array")
		}
		m.fatalAt(pos, "attempt to use scalar `"+name+"' as an array")
	}
	if c.array == nil {
		c.array = new(array)
	}
	c.array.tentative = false
}

// makeScalar settles that c, which x names and which is untyped, is a scalar.
func (m *machine) makeScalar(c *cell, x syntax.Expr) {
	if c.isArray() {
		pos, name := describe(x)
		m.fatalAt(pos, "attempt to use array `"+name+"' in a scalar context")
	}
	c.kind, c.array = unassigned, nil
}

// describe names a variable or an element for a message.
func describe(x syntax.Expr) (syntax.Pos, string) {
	if e, ok := x.(*syntax.Element); ok {
		_, name := describe(e.Array)
		return e.Pos, name + "[...]"
	}
	v := x.(*syntax.Var)
	return v.Pos, v.Name
}

func (c *compiler) variable(x *syntax.Var) code {
	m, i := c.m, x.Param
	switch {
	case isFieldCount(x):
		return numeric(func() float64 { return float64(m.fieldCount()) })
	case i != syntax.Global:
		return code{
			number: func() float64 { return m.numberIn(&m.frame[i], x) },
			value: func() value {
				v := &m.frame[i]
				if v.kind == untyped {
					m.makeScalar(v, x)
				}
				return v.value
			},
		}
	}
	v := m.global(x.Name)
	result := code{
		number: func() float64 { return m.numberIn(v, x) },
		value: func() value {
			if v.kind == untyped {
				m.makeScalar(v, x)
			}
			return v.value
		},
	}
	if v == &m.nr || v == &m.fnr {
		result.kind = number
	}
	return result
}

// numberIn is small enough to be inlined.
func (m *machine) numberIn(c *cell, x syntax.Expr) float64 {
	if c.kind == number {
		return c.n
	}
	return m.convertIn(c, x)
}

func (m *machine) convertIn(c *cell, x syntax.Expr) float64 {
	if c.kind == untyped {
		m.makeScalar(c, x)
	}
	return c.number()
}

// load reads an element. Unlike a variable, one that is only read may still become an array.
func (c *compiler) load(x syntax.Expr) code {
	m, cell := c.m, c.cell(x)
	return code{value: func() value {
		v := cell()
		if v.kind != untyped {
			return v.value
		}
		if v.isArray() {
			m.makeScalar(v, x)
		}
		return value{kind: unassigned}
	}}
}

func (c *compiler) fieldIndex(x *syntax.Field) func() int {
	m, number := c.m, c.number(x.Index)
	return func() int {
		i := toInt(number())
		m.at = x.Pos
		return i
	}
}

func (c *compiler) field(x *syntax.Field) code {
	m := c.m
	constant, ok := x.Index.(*syntax.Number)
	if !ok || constant.Value < 0 {
		index := c.fieldIndex(x)
		return code{
			text:  func() string { return m.fieldText(index()) },
			value: func() value { return m.field(index()) },
		}
	}
	i := toInt(constant.Value)
	if i == 0 {
		return code{text: func() string { return m.wholeText() }, value: func() value { return m.field(0) }}
	}
	return code{
		text: func() string { return m.fieldText(i) },
		value: func() value {
			if m.edited {
				return m.field(i)
			}
			return inputValue(m.fieldText(i))
		},
	}
}
