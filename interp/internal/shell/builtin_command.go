package shell

import (
	"cmp"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/interp/internal/shell/vars"
)

// builtinCommand is command. The Runner's searches the host for -v, and lacks -V and -p.
func builtinCommand(c *call) int {
	f, ok := c.parseFlags("pvV")
	if !ok {
		return 2
	}
	if len(c.args) == 0 {
		return 0
	}
	if f.has('p') {
		c.vars.Push(true)
		defer c.vars.Pop()
		c.vars.EditInnermost("PATH").CopyFrom(vars.Scalar(abi.DefaultPath))
	}
	if !f.has('v') && !f.has('V') {
		return c.shifted().runCommand()
	}
	status := 1
	for _, name := range c.args {
		switch found := c.meanings(name, false); {
		case len(found) == 0 && f.has('V'):
			c.fail(name + ": not found")
			continue
		case len(found) == 0:
			continue
		case f.has('V'):
			c.describe(name, found[0])
		case found[0].kind == aliasMeaning:
			c.printAlias(name)
		default:
			c.print(cmp.Or(found[0].path, name), "\n")
		}
		status = 0
	}
	return status
}

// builtinBuiltin is builtin, which in the Runner finds only the Runner's own.
func builtinBuiltin(c *call) int {
	if _, ok := c.parseFlags(""); !ok {
		return 2
	}
	switch {
	case len(c.args) == 0:
		return 0
	case builtinFor(c.args[0]) == nil:
		return c.fail(c.args[0] + ": not a shell builtin")
	}
	return c.shifted().runCommand()
}
