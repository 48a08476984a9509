package shell

import (
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
)

// builtinHelp is help. It gives each builtin's synopsis, and leaves the rest to bash's manual.
func builtinHelp(c *call) int {
	f, ok := c.parseFlags("dms")
	if !ok {
		return 2
	}
	names := strings.Fields(builtinNames)
	if len(c.args) == 0 {
		c.print("These builtins work as in bash 5.2. 'ls ", abi.BinDir, "' lists the other commands.\n\n")
		for _, name := range names {
			c.print(" ", synopsis(name), "\n")
		}
		return 0
	}
	found := false
	for _, topic := range c.args {
		for _, name := range names {
			if name != topic && (builtinFor(topic) != nil || !c.x.MatchPattern(topic+"*", name, false)) {
				continue
			}
			if found = true; f.has('s') {
				c.print(name, ": ", synopsis(name), "\n")
			} else {
				c.printHelp(name)
			}
		}
	}
	if !found {
		return c.fail("no help topics match `" + c.args[len(c.args)-1] + "'.  Try `help' for the builtins, or `COMMAND --help'.")
	}
	return 0
}

func (c *call) printHelp(name string) {
	c.print(name, ": ", synopsis(name), "\n    A builtin of the shell, which bash's manual describes.\n")
}
