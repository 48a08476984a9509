package shell

import "strings"

// builtinEval is eval, whose text needs the same rewrites as a script.
func builtinEval(c *call) int {
	if _, ok := c.parseFlags(""); !ok {
		return 2
	}
	c.evaluate(c.parseCached(strings.Join(c.args, " "), c.line), "eval: ")
	return c.status
}
