package shell

// builtinAbsent stands for the builtins that need a terminal or a host's resources.
func builtinAbsent(c *call) int {
	switch c.name {
	case "suspend":
		return c.fail("cannot suspend: no job control")
	case "logout":
		return c.fail("not login shell: use `exit'")
	case "complete", "compopt", "bind", "history":
		return 0 // as in any bash that runs a script, there is nothing for these to act on
	case "times":
		c.print("0m0.000s 0m0.000s\n0m0.000s 0m0.000s\n")
		return 0
	}
	return c.unsupported(c.name, "write the script without it")
}
