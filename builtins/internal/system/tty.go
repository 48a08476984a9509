package system

import "github.com/nacre-sh/nacre/internal/guest/command"

// tty reports that there is no terminal.
type tty struct{ silent bool }

func (c *tty) Declare(d *command.Decl) {
	d.Usage("[OPTION]", "Say that standard input is not a terminal, as it never is, and exit with 1.")
	d.UsageStatus(2)
	d.Flag("-s, --silent, --quiet", "print nothing").On(&c.silent)
}

func (c *tty) Run(p *command.Proc) error {
	if err := allowOperands(p, 0); err != nil {
		return err
	}
	if !c.silent {
		p.Out.WriteString("not a tty\n")
	}
	return command.Exit(1)
}
