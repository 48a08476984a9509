package awk

import "github.com/nacre-sh/nacre/builtins/internal/awk/syntax"

func (c *compiler) print(s *syntax.Print) action {
	m, verb := c.m, "print"
	var build func()
	if s.Formatted {
		verb, build = "printf", c.formatted("printf", s.Pos, s.Args)
	} else {
		build = c.line(s.Args)
	}
	if s.To.Name == nil {
		return func() flow {
			mark := len(m.buf)
			build()
			m.write(&m.stdout, mark, verb)
			return onward
		}
	}
	target := c.text(s.To.Name)
	return func() flow {
		name, mark := target(), len(m.buf)
		build()
		m.at = s.Pos
		m.write(m.output(name, s.To.Op), mark, verb)
		return onward
	}
}

// line compiles the arguments of print to build their text on m.buf.
func (c *compiler) line(args []syntax.Expr) func() {
	if len(args) == 0 {
		args = []syntax.Expr{&syntax.Field{Index: new(syntax.Number)}}
	}
	m, values := c.m, c.values(args)
	return func() {
		for i, value := range values {
			v := value()
			if i > 0 {
				m.buf = appendShort(m.buf, m.outputFieldSeparator)
			}
			if v.kind == number {
				m.buf = m.appendNumber(m.buf, v.n, m.outputFormat)
			} else {
				m.buf = append(m.buf, v.s...)
			}
		}
		m.buf = appendShort(m.buf, m.outputRecordSeparator)
	}
}

// appendShort spares the call that append makes, for a separator of one byte.
func appendShort(b []byte, s string) []byte {
	if len(s) == 1 {
		return append(b, s[0])
	}
	return append(b, s...)
}

// formatted compiles the arguments of printf or sprintf to build their text on m.buf.
func (c *compiler) formatted(name string, pos syntax.Pos, args []syntax.Expr) func() {
	m := c.m
	if len(args) == 0 {
		return func() { m.fatalAt(pos, name+": no arguments") }
	}
	source, values, last := c.text(args[0]), c.values(args[1:]), new(format)
	return func() {
		s, mark := source(), len(m.args)
		for _, value := range values {
			v := value()
			m.args = append(m.args, v)
		}
		if s != last.source {
			last = parseFormat(s)
		}
		m.at = pos
		m.buf = m.appendFormat(m.buf, last, m.args[mark:])
		m.args = m.args[:mark]
	}
}

func (c *compiler) getline(x *syntax.Getline) code {
	m, read := c.m, c.lineSource(x)
	if x.Target == nil {
		return numeric(func() float64 {
			line, status := read()
			if status > 0 {
				m.setRecord(inputValue(line))
			}
			return float64(status)
		})
	}
	target := c.place(x.Target)
	return numeric(func() float64 {
		v := target.cell()
		line, status := read()
		if status > 0 {
			m.store(target, v, inputValue(line))
		}
		return float64(status)
	})
}

// lineSource compiles where getline reads. The status is 1 for a record, 0 at the end, or -1.
func (c *compiler) lineSource(x *syntax.Getline) func() (line string, status int) {
	m := c.m
	if x.From.Name == nil {
		return func() (string, int) {
			if m.phase == "BEGINFILE" || m.phase == "ENDFILE" {
				m.fatalAt(x.Pos, "non-redirected `getline' invalid inside `"+m.phase+"' rule")
			}
			if line, ok := m.nextRecord(); ok {
				return line, 1
			}
			return "", 0
		}
	}
	from := c.text(x.From.Name)
	return func() (string, int) {
		name := from()
		m.at = x.Pos
		r, err := m.input(name, x.From.Op)
		if err == nil {
			if line, ok := m.read(r); ok {
				return line, 1
			}
			err = r.in.Err()
		}
		if err != nil {
			return "", m.failed(err)
		}
		return "", 0
	}
}
