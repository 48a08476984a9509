package shell

// builtinLet is let, whose arguments are words to bash and expressions to the parser.
func builtinLet(c *call) int {
	if c.skipDashes(); len(c.args) == 0 {
		return c.fail("expression expected")
	}
	var n int64
	for _, expression := range c.args {
		if n = c.x.Evaluate(expression); c.complain("let: ") {
			return 1
		}
	}
	return statusOf(n != 0)
}
