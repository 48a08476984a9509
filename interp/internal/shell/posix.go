package shell

import "github.com/nacre-sh/nacre/interp/internal/shell/option"

// setPOSIX does the rest of what set -o posix does, and says that bash does more.
func (sh *shell) setPOSIX(on bool) {
	for _, o := range [...]option.Option{option.InheritErrExit, option.ExpandAliases, option.ShiftVerbose} {
		sh.options.Put(o, on)
	}
	if on {
		sh.k.ReportUnsupported("bash: set -o posix is only partly supported in nacre: it changes aliases, set -e in $( ) " +
			"and the special builtins, and nothing else; write the script without it")
	}
}

// isSpecial reports whether POSIX's rules for a special builtin apply to a command: it comes before
// a function, the assignments in front of it last, and its misuse ends the script.
func (sh *shell) isSpecial(name string) bool {
	if !sh.options.Has(option.POSIX) {
		return false
	}
	switch name {
	case ".", ":", "break", "continue", "eval", "exec", "exit", "export", "readonly", "return", "set", "shift", "source", "times", "trap", "unset":
		return true
	}
	return false
}

func (c call) runSpecial() int {
	if c.from != nil {
		for _, a := range c.from.assignments {
			c.vars.Keep(a.Ref.Name)
		}
	}
	outer := c.misused
	c.misused = false
	status := c.runCommand()
	if c.misused && c.flow == running && !c.interactive() {
		c.exit(status)
	}
	c.misused = outer
	return status
}
