package shell

import "github.com/nacre-sh/nacre/interp/internal/shell/option"

// builtinShopt is shopt, of whose options the Runner applies seven.
func builtinShopt(c *call) int {
	f, ok := c.parseFlags("psuqo")
	if !ok {
		return 2
	}
	if f.has('s') && f.has('u') {
		return c.fail("cannot set and unset shell options simultaneously")
	}
	family, kind, changes := option.OfShopt(), "shell option", f.has('s') || f.has('u')
	if f.has('o') {
		family, kind = option.OfSet(), "option"
	}
	for o := range family.All {
		if len(c.args) == 0 && !f.has('q') && (!changes || c.options.Has(o) == f.has('s')) {
			c.printOption(o, f.has('o'), f.has('p'))
		}
	}
	status := 0
	for _, name := range c.args {
		switch o, known := family.Find(name); {
		case !known:
			status = c.fail(name + ": invalid " + kind + " name")
		case changes:
			status |= statusOf(c.setOption(o, f.has('s')))
		default:
			if status |= statusOf(c.options.Has(o)); !f.has('q') {
				c.printOption(o, f.has('o'), f.has('p'))
			}
		}
	}
	return status
}

func (c *call) printOption(o option.Option, ofSet, asCommand bool) {
	state, set, shopt := "off", "set +o ", "shopt -u "
	if c.options.Has(o) {
		state, set, shopt = "on", "set -o ", "shopt -s "
	}
	switch {
	case !asCommand:
		c.print(padRight(o.String(), 15), "\t", state, "\n")
	case ofSet:
		c.print(set, o.String(), "\n")
	default:
		c.print(shopt, o.String(), "\n")
	}
}
