package system

import (
	"strings"

	"github.com/nacre-sh/nacre/internal/guest/command"
)

// printenv prints environment variables.
type printenv struct{ end string }

func (c *printenv) Declare(d *command.Decl) {
	c.end = "\n"
	d.Usage("[OPTION]... [NAME]...", "Print the value of each variable, or all of them with their names.")
	d.FailureStatus(2)
	d.StopAtOperand()
	command.Set(d.Flag("-0, --null", "end each line with NUL"), &c.end, "\x00")
}

func (c *printenv) Run(p *command.Proc) error {
	if len(p.Args) == 0 {
		for _, pair := range p.Env {
			p.Out.WriteString(pair + c.end)
		}
	}
	for _, name := range p.Args {
		if value, set := p.LookupEnv(name); set && !strings.Contains(name, "=") {
			p.Out.WriteString(value + c.end)
		} else {
			p.Status = 1
		}
	}
	return nil
}
