package system

import "github.com/nacre-sh/nacre/internal/guest/command"

// clearScreen is the clear program.
type clearScreen struct{ keepScrollback bool }

func (c *clearScreen) Declare(d *command.Decl) {
	d.Usage("[OPTION]", "Print the codes that clear a screen.")
	d.Flag("-x", "keep the lines that have scrolled away").On(&c.keepScrollback)
	d.Note("The codes are xterm's, whatever $TERM says.")
}

func (c *clearScreen) Run(p *command.Proc) error {
	if err := allowOperands(p, 0); err != nil {
		return err
	}
	if p.Out.WriteString("\x1b[H\x1b[2J"); !c.keepScrollback {
		p.Out.WriteString("\x1b[3J")
	}
	return nil
}
