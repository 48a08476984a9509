package shell

// builtinPwd is pwd. The Runner's resolves links on the host.
func builtinPwd(c *call) int {
	f, ok := c.parseFlags("LP")
	if !ok {
		return 2
	}
	if c.isPhysical(f) {
		c.print(c.k.Getwd(), "\n")
	} else {
		c.print(c.dir, "\n")
	}
	return 0
}
