package shell

import (
	"github.com/nacre-sh/nacre/interp/internal/shell/vars"
	"github.com/nacre-sh/nacre/interp/internal/shell/words"
)

// builtinUnset is unset, for the variables of package vars.
func builtinUnset(c *call) int {
	f, ok := c.parseFlags("fvn")
	if !ok {
		return 2
	}
	if f.has('f') && f.has('v') {
		return c.fail("cannot simultaneously unset a function and a variable")
	}
	status := 0
	for _, name := range c.args {
		ref, valid := words.ParseRef(name)
		switch {
		case f.has('f'), f.letters == "" && (!valid || !ref.IsElement() && c.x.Lookup(name) == nil):
			status |= c.unsetFunction(name)
		case !valid:
			status = c.badName(name)
		case f.has('n'):
			if v := c.vars.Get(name); v.Has(vars.ReadOnly) {
				status = c.fail(name + ": cannot unset: readonly variable")
			} else if v.Has(vars.NameRef) {
				c.vars.Unset(name)
			}
		default:
			c.x.Unset(ref)
			status |= statusOf(!c.complain("unset: "))
		}
	}
	return status
}

func (c *call) unsetFunction(name string) int {
	if f := c.functions[name]; f != nil && f.readOnly {
		return c.fail(name + ": cannot unset: readonly function")
	} else if f != nil {
		c.setFunction(name, nil)
	}
	return 0
}
