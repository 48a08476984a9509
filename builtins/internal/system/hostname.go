package system

import (
	"errors"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// hostname prints the sandbox's name.
type hostname struct{ answer string }

func (c *hostname) Declare(d *command.Decl) {
	c.answer = abi.HostName
	d.Usage("[OPTION]", "Print the name of the sandbox, not of the host.")
	command.Set(d.Flag("-s, -f, --short, --fqdn, --long", "the same, since it has no domain"), &c.answer, abi.HostName)
	command.Set(d.Flag("-d, --domain", "print nothing, for the same reason"), &c.answer, "")
	d.Flag("-i, -I, --ip-address, --all-ip-addresses", "").Unsupported("the sandbox has no network, so there is no address to ask for")
}

func (c *hostname) Run(p *command.Proc) error {
	if len(p.Args) > 0 {
		return errors.New("you must be root to change the host name")
	}
	if c.answer != "" {
		p.Out.WriteString(c.answer + "\n")
	}
	return nil
}
