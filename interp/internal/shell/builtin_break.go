package shell

// builtinBreak is break and continue, which the Runner lets the rest of an if run after.
func builtinBreak(c *call) int {
	if c.loops == 0 {
		c.fail("only meaningful in a `for', `while', or `until' loop")
		return 0
	}
	n, ok := c.numericOperand(1)
	switch {
	case c.flow != running:
	case !ok:
		c.exit(128 | c.status)
	case n < 1:
		c.flow, c.levels = breaking, c.loops
		return c.fail(c.args[0] + ": loop count out of range")
	case c.name == "break":
		c.flow, c.levels = breaking, int(min(n, int64(c.loops)))
	default:
		c.flow, c.levels = continuing, int(min(n, int64(c.loops)))
	}
	return 0
}
