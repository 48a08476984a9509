package awk

import (
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/awk/syntax"
)

// place is what can be assigned to. A field or NF lends a cell that holds its value.
type place struct {
	expr syntax.Expr
	cell func() *cell
	// changed, unless nil, is to be called once the cell has a new value.
	changed func(*cell)
	// global is the cell, if that is always the same and needs no call of changed.
	global  *cell
	lasting bool // an element, whose string must not share memory
}

func (c *compiler) place(x syntax.Expr) *place {
	switch x := x.(type) {
	case *syntax.Field:
		return c.fieldPlace(x)
	case *syntax.Element:
		return &place{expr: x, cell: c.cell(x), lasting: true}
	case *syntax.Var:
		if isFieldCount(x) {
			return c.fieldCountPlace(x)
		}
		p := &place{expr: x, cell: c.cell(x)}
		if m, watch := c.m, c.m.watcher(x.Name); watch != nil {
			p.changed = func(v *cell) {
				m.at = x.Pos
				watch(v)
			}
		} else if x.Param == syntax.Global {
			p.global = p.cell()
		}
		return p
	}
	// The target of sub may be a constant, whose new value is dropped.
	value, lent := c.value(x), new(cell)
	return &place{cell: func() *cell {
		lent.value = value()
		return lent
	}}
}

func (c *compiler) fieldPlace(x *syntax.Field) *place {
	m, index, lent := c.m, c.fieldIndex(x), new(cell)
	var i int
	return &place{
		cell: func() *cell {
			if i = index(); i > 0 {
				m.extend(i) // as in gawk, even if sub then finds nothing to replace
			}
			lent.value = m.field(i)
			return lent
		},
		changed: func(*cell) { m.setField(i, lent.value) },
	}
}

func (c *compiler) fieldCountPlace(x *syntax.Var) *place {
	m, lent := c.m, new(cell)
	return &place{
		cell: func() *cell {
			lent.value = numberValue(float64(m.fieldCount()))
			return lent
		},
		changed: func(*cell) {
			n := toInt(lent.number())
			if n < 0 {
				m.fatalAt(x.Pos, "NF set to negative value")
			}
			m.setFieldCount(n)
		},
	}
}

// store puts v in c, which p.cell has returned.
func (m *machine) store(p *place, c *cell, v value) {
	if c.array != nil {
		m.makeScalar(c, p.expr)
	}
	if p.lasting && v.s != "" {
		v.s = keep(v.s)
	}
	if c.value = v; p.changed != nil {
		p.changed(c)
	}
}

// storeNumber is store, quicker where c has a number already.
func (m *machine) storeNumber(p *place, c *cell, n float64) {
	if c.kind == number && p.changed == nil {
		c.n = n
	} else {
		m.store(p, c, numberValue(n))
	}
}

// addTo is the slow path of += and ++, for a cell that has no number yet.
func (m *machine) addTo(p *place, c *cell, n float64) {
	c.value = numberValue(m.convertIn(c, p.expr) + n)
}

func (c *compiler) assignment(x *syntax.Assignment) code {
	if x.Op != syntax.Assign {
		return c.update(x)
	}
	if more := appended(x); more != nil {
		return c.accumulation(x.Target, more)
	}
	m, right := c.m, c.expr(x.Value)
	target, source := c.place(x.Target), c.asValue(right)
	result := code{kind: right.kind, value: func() value {
		v := source()
		m.store(target, target.cell(), v)
		return v
	}}
	if v := target.global; v != nil && right.kind == number {
		evaluate := c.asNumber(right)
		result.effect = func() flow {
			if n := evaluate(); v.kind == number {
				v.n = n
			} else {
				m.store(target, v, numberValue(n))
			}
			return onward
		}
		return result
	}
	result.effect = func() flow {
		v := source()
		m.store(target, target.cell(), v)
		return onward
	}
	return result
}

// appended returns the rest of "s = s rest", or nil if x has another form.
func appended(x *syntax.Assignment) []syntax.Expr {
	target, isVar := x.Target.(*syntax.Var)
	concat, isConcat := x.Value.(*syntax.Concat)
	if !isVar || !isConcat {
		return nil
	}
	if first, ok := concat.Parts[0].(*syntax.Var); !ok || first.Name != target.Name {
		return nil
	}
	return concat.Parts[1:]
}

// accumulation compiles "s = s more" to take time for more alone, as long as s is only added to.
func (c *compiler) accumulation(x syntax.Expr, more []syntax.Expr) code {
	m, target, head, tail := c.m, c.place(x), c.text(x), c.join(more, new(string))
	v := x.(*syntax.Var)
	id := accumulator{v.Name, v.Param}
	if c.accumulators == nil {
		c.accumulators = map[accumulator]*strings.Builder{}
	}
	b := c.accumulators[id]
	if b == nil {
		b = new(strings.Builder)
		c.accumulators[id] = b
	}
	return textual(func() string {
		const worthKeeping = 256
		s, t := head(), tail()
		if len(s) < worthKeeping {
			mark := len(m.buf)
			m.buf = append(append(m.buf, s...), t...)
			s = m.pop(mark)
		} else {
			if b.String() != s {
				b.Reset()
				b.Grow(len(s) + len(t))
				b.WriteString(s)
			}
			b.Grow(len(t))
			b.WriteString(t)
			s = b.String()
		}
		m.store(target, target.cell(), textValue(s))
		return s
	})
}

// accumulator identifies a variable, so that all that append to it share one buffer.
type accumulator struct {
	name  string
	param int
}

func (c *compiler) update(x *syntax.Assignment) code {
	m, right, target := c.m, c.number(x.Value), c.place(x.Target)
	apply := c.operation(x.Op, x.Pos, "division by zero attempted in `"+x.Op.String()+"='")
	result := numeric(func() float64 {
		operand, v := right(), target.cell()
		n := apply(m.numberIn(v, target.expr), operand)
		m.storeNumber(target, v, n)
		return n
	})
	if x.Op == syntax.Plus && target.changed == nil {
		result.effect = func() flow {
			operand, v := right(), target.global
			if v == nil {
				v = target.cell()
			}
			if v.kind == number {
				v.n += operand
			} else {
				m.addTo(target, v, operand)
			}
			return onward
		}
	}
	return result
}

func (c *compiler) step(x *syntax.Step) code {
	m, target, by := c.m, c.place(x.Target), x.By
	step := func() float64 {
		v := target.cell()
		n := m.numberIn(v, target.expr)
		if m.storeNumber(target, v, n+by); x.After {
			return n
		}
		return n + by
	}
	result := numeric(step)
	if target.changed == nil {
		result.effect = func() flow {
			v := target.global
			if v == nil {
				v = target.cell()
			}
			if v.kind == number {
				v.n += by
			} else {
				m.addTo(target, v, by)
			}
			return onward
		}
	}
	return result
}
