package awk

import (
	"strconv"

	"github.com/nacre-sh/nacre/builtins/internal/awk/syntax"
)

// maxCallDepth keeps a runaway recursion within a guest's stack.
const maxCallDepth = 10000

// function is a compiled function of the program.
type function struct {
	name   string
	params int
	body   action
}

func (c *compiler) call(x *syntax.Call) code {
	m, known := c.m, c.functions[x.Name]
	args := make([]func(*cell), len(x.Args))
	for i, arg := range x.Args {
		args[i] = c.argument(arg)
	}
	var name func() string
	if x.Indirect != nil {
		name = c.text(x.Indirect)
	}
	return code{value: func() value {
		f := known
		if m.at = x.Pos; f == nil {
			f = m.lookUp(x, name)
		}
		if len(args) > f.params {
			m.warn("function `" + f.name + "' called with more arguments than declared")
		}
		frame := m.pushFrame(f)
		for i, pass := range args {
			if i < len(frame) {
				pass(&frame[i])
			} else {
				pass(new(cell))
			}
		}
		return m.invoke(f, frame)
	}}
}

// lookUp finds the function of a call that is indirect, or else fails.
func (m *machine) lookUp(x *syntax.Call, indirect func() string) *function {
	if indirect == nil {
		m.fatal("function `" + x.Name + "' not defined")
	}
	name := indirect()
	if syntax.IsReserved(name) {
		m.unsupported("an indirect call of "+name, "wrap it in a function of your own")
	}
	f := m.prog.functions[name]
	if f == nil {
		m.fatal("`" + name + "' is not a function, so it cannot be called indirectly")
	}
	return f
}

// argument compiles the passing of x: a scalar by value, and an array by reference. What is
// untyped shares a tentative array with the parameter, which the function may come to use.
func (c *compiler) argument(x syntax.Expr) func(*cell) {
	if !hasCell(x) {
		value := c.value(x)
		return func(param *cell) { param.value = value() }
	}
	source := c.cell(x)
	return func(param *cell) {
		from := source()
		if from.kind == untyped && from.array == nil {
			from.array = &array{tentative: true}
		}
		*param = *from
	}
}

// pushFrame returns empty parameters for a call of f, to be filled and given to invoke.
func (m *machine) pushFrame(f *function) []cell {
	if m.depth == len(m.frames) {
		if m.depth == maxCallDepth {
			m.fatal("function calls nested more than " + strconv.Itoa(maxCallDepth) + " deep; use a loop")
		}
		m.frames = append(m.frames, nil)
	}
	if len(m.frames[m.depth]) < f.params {
		m.frames[m.depth] = make([]cell, f.params)
	}
	frame := m.frames[m.depth][:f.params]
	clear(frame)
	m.depth++
	return frame
}

func (m *machine) invoke(f *function, frame []cell) value {
	caller := m.frame
	m.frame = frame
	flow := f.body()
	m.frame = caller
	m.depth--
	switch flow {
	case onward:
		return value{kind: unassigned}
	case returning:
		return m.result
	}
	panic(flow) // next, nextfile or exit, for guard to catch
}
