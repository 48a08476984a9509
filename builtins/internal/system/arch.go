package system

import "github.com/nacre-sh/nacre/internal/guest/command"

// arch prints the kind of machine.
type arch struct{}

func (arch) Declare(d *command.Decl) { d.Usage("", "Print the kind of machine, as uname -m does.") }

func (arch) Run(p *command.Proc) error {
	if err := allowOperands(p, 0); err != nil {
		return err
	}
	p.Out.WriteString(machine + "\n")
	return nil
}
