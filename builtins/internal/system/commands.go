// Package system holds the commands that describe the sandbox and its user.
package system

import "github.com/nacre-sh/nacre/internal/guest/command"

// Commands lists the family.
func Commands() []command.Spec {
	return []command.Spec{
		command.Define[arch]("arch"),
		command.Define[clearScreen]("clear"),
		command.Define[date]("date"),
		command.Define[hostname]("hostname"),
		command.Define[id]("id"),
		command.Define[nproc]("nproc"),
		command.Define[printenv]("printenv"),
		command.Define[syncFiles]("sync"),
		command.Define[tty]("tty"),
		command.Define[uname]("uname"),
		command.Define[whoami]("whoami"),
	}
}

// allowOperands fails if there are more than n operands.
func allowOperands(p *command.Proc, n int) error {
	if len(p.Args) > n {
		return command.Usagef("extra operand %s", command.QuoteValue(p.Args[n]))
	}
	return nil
}
