package system

import (
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// whoami prints the user's name.
type whoami struct{}

func (whoami) Declare(d *command.Decl) { d.Usage("", "Print the name of the sandbox's user.") }

func (whoami) Run(p *command.Proc) error {
	if err := allowOperands(p, 0); err != nil {
		return err
	}
	p.Out.WriteString(abi.UserName + "\n")
	return nil
}
