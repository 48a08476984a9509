package awk

import "github.com/nacre-sh/nacre/builtins/internal/awk/syntax"

func (c *compiler) rules(rules []syntax.Rule) action {
	actions := make([]action, len(rules))
	for i, rule := range rules {
		switch {
		case rule.Pattern == nil:
			actions[i] = c.statement(rule.Action)
		case rule.Until == nil:
			actions[i] = when(c.test(rule.Pattern), c.statement(rule.Action))
		default:
			actions[i] = when(between(c.test(rule.Pattern), c.test(rule.Until)), c.statement(rule.Action))
		}
	}
	return sequence(actions)
}

func between(first, last func() bool) func() bool {
	inside := false
	return func() bool {
		if !inside && !first() {
			return false
		}
		inside = !last()
		return true
	}
}

func when(test func() bool, then action) action {
	return func() flow {
		if test() {
			return then()
		}
		return onward
	}
}

func sequence(actions []action) action {
	if len(actions) == 1 {
		return actions[0]
	}
	return func() flow {
		for _, a := range actions {
			if f := a(); f != onward {
				return f
			}
		}
		return onward
	}
}

func (c *compiler) block(body []syntax.Stmt) action {
	actions := make([]action, len(body))
	for i, s := range body {
		actions[i] = c.statement(s)
	}
	return sequence(actions)
}

func (c *compiler) statement(s syntax.Stmt) action {
	switch s := s.(type) {
	case nil:
		return sequence(nil)
	case *syntax.Block:
		return c.block(s.Body)
	case *syntax.Effect:
		return c.asEffect(c.expr(s.X))
	case *syntax.Print:
		return c.print(s)
	case *syntax.If:
		if s.Else == nil {
			return when(c.test(s.Cond), c.statement(s.Then))
		}
		return choose[flow](c.test(s.Cond), c.statement(s.Then), c.statement(s.Else))
	case *syntax.Loop:
		return c.loop(s)
	case *syntax.ForIn:
		return c.forIn(s)
	case *syntax.Switch:
		return c.switchStatement(s)
	case *syntax.Jump:
		return c.jump(s)
	case *syntax.Delete:
		return c.delete(s)
	}
	panic("unknown statement")
}

// afterBreak returns the flow that leaves a loop or a switch, given the one that ended its body.
func (f flow) afterBreak() flow {
	if f == breaking {
		return onward
	}
	return f
}

func (c *compiler) loop(s *syntax.Loop) action {
	init, test := c.statement(s.Init), func() bool { return true }
	if s.Cond != nil {
		test = c.test(s.Cond)
	}
	post, body := c.statement(s.Post), c.statement(s.Body)
	return func() flow {
		init()
		for more := s.BodyFirst || test(); more; more = test() {
			if f := body(); f != onward && f != continuing {
				return f.afterBreak()
			}
			post()
		}
		return onward
	}
}

func (c *compiler) forIn(s *syntax.ForIn) action {
	m, target, array, body := c.m, c.place(s.Key), c.array(s.Array), c.statement(s.Body)
	return func() flow {
		m.at = s.Key.Pos
		for _, e := range m.loopOrder(array()) {
			m.store(target, target.cell(), textValue(m.keyText(e.key)))
			if f := body(); f != onward && f != continuing {
				return f.afterBreak()
			}
		}
		return onward
	}
}

func (c *compiler) switchStatement(s *syntax.Switch) action {
	subject, fallback := c.value(s.Subject), len(s.Cases)
	labels, bodies := make([]func(value) bool, len(s.Cases)), make([]action, len(s.Cases))
	for i, branch := range s.Cases {
		if labels[i], bodies[i] = c.caseLabel(branch.Label), c.statement(branch.Body); branch.Label == nil {
			fallback = i
		}
	}
	return func() flow {
		v, first := subject(), fallback
		for i, matches := range labels {
			if matches(v) {
				first = i
				break
			}
		}
		for _, body := range bodies[first:] {
			if f := body(); f != onward {
				return f.afterBreak()
			}
		}
		return onward
	}
}

func (c *compiler) caseLabel(label syntax.Expr) func(value) bool {
	m := c.m
	switch label := label.(type) {
	case nil:
		return func(value) bool { return false }
	case *syntax.Regex:
		p := c.literalPattern(label)
		return func(v value) bool { return m.regexp(p).MatchString(m.text(v)) }
	}
	constant := c.value(label)()
	return func(v value) bool { return m.orderValues(v, constant) == equal }
}

func (c *compiler) jump(s *syntax.Jump) action {
	m := c.m
	switch s.Kind {
	case syntax.Break:
		return func() flow { return breaking }
	case syntax.Continue:
		return func() flow { return continuing }
	case syntax.Next:
		return c.leaveRecord(s, "next", toNextRecord)
	case syntax.NextFile:
		return c.leaveRecord(s, "nextfile", toNextFile)
	case syntax.Return:
		result := constant(value{kind: unassigned})
		if s.Value != nil {
			result = c.value(s.Value)
		}
		return func() flow {
			m.result = result()
			return returning
		}
	}
	if s.Value == nil {
		return func() flow { return exiting }
	}
	status := c.number(s.Value)
	return func() flow {
		m.status = toInt(status())
		return exiting
	}
}

func (c *compiler) leaveRecord(s *syntax.Jump, name string, f flow) action {
	m := c.m
	return func() flow {
		// Outside a function, the parser has checked this.
		if m.phase != "" && m.depth > 0 {
			m.fatalAt(s.Pos, "`"+name+"' cannot be called from a `"+m.phase+"' rule")
		}
		return f
	}
}

func (c *compiler) delete(s *syntax.Delete) action {
	array := c.array(s.Array)
	if s.Subscripts == nil {
		return func() flow {
			array().clear()
			return onward
		}
	}
	key := c.key(s.Subscripts)
	return func() flow {
		array().remove(key())
		return onward
	}
}
