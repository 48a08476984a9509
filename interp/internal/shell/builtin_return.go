package shell

// builtinReturn is return, which in the Runner gives 0 when it has no operand.
func builtinReturn(c *call) int {
	status := c.exitOperand(c.status)
	if n := len(c.frames); n == 0 || c.frames[n-1].callLine == 0 {
		c.fail("can only `return' from a function or sourced script")
		return 2
	}
	if c.flow == running {
		c.flow = returning
	}
	return status
}
