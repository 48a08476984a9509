package shell

// builtinExit is exit. Within a trap its default is the status from before the trap.
func builtinExit(c *call) int {
	status := c.status
	if c.trapping&(1<<exitTrap) != 0 {
		status = c.trapStatus
	}
	if status = c.exitOperand(status); c.flow == running {
		c.exit(status)
		c.exitCalled = c.subshells == 0
	}
	return status
}

func (c *call) exitOperand(fallback int) int {
	if n, ok := c.numericOperand(int64(fallback)); ok {
		return int(n & 0xff)
	}
	return 2
}
