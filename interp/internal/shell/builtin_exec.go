package shell

import (
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/interp/internal/shell/option"
)

// builtinExec is exec, for the kernel's descriptors and processes.
func builtinExec(c *call) int {
	f, ok := c.parseFlags("cla:")
	if !ok {
		return 2
	}
	if len(c.args) == 0 {
		c.keepRedirects(c.mark)
		return 0
	}
	cmd := &abi.Command{Name: c.args[0], Args: slices.Clone(c.args)}
	if name, given := f.value('a'); given {
		cmd.Args[0] = name
	}
	if f.has('l') {
		cmd.Args[0] = "-" + cmd.Args[0]
	}
	if f.has('c') {
		cmd.Env = []string{}
	}
	var status int
	switch _, err := c.k.LookPath(cmd.Name, c.searchPath()); {
	case err == abi.ENOENT && !strings.Contains(cmd.Name, "/"):
		c.fail(cmd.Name + ": not found")
		if status = abi.ExitNotFound; c.options.Has(option.ExecFail) || c.interactive() {
			return status
		}
	case c.inner == nil && c.pid != abi.ShellPID:
		status = c.replaceWith(cmd)
	default: // the process has its parent to go back to, or a state to save
		status, c.traps = c.runChild(cmd), trapTable{}
	}
	c.exit(status)
	return status
}
