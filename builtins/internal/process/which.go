package process

import (
	"cmp"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// which finds commands in $PATH.
type which struct{ all bool }

func (c *which) Declare(d *command.Decl) {
	d.Usage("[-a] NAME...", "Print the path of the program that each NAME would run.")
	d.FailureStatus(2)
	d.StopAtOperand()
	d.Flag("-a", "print every match in $PATH, not only the first").On(&c.all)
}

func (c *which) Run(p *command.Proc) error {
	if len(p.Args) == 0 {
		return command.Exit(1)
	}
	for _, name := range p.Args {
		if !c.print(p, name) {
			p.Status = 1
		}
	}
	return nil
}

func (c *which) print(p *command.Proc, name string) (found bool) {
	for dir := range strings.SplitSeq(cmp.Or(p.Getenv("PATH"), abi.DefaultPath), ":") {
		if path, err := p.LookPath(name, cmp.Or(dir, ".")); err == nil {
			p.Out.WriteString(path + "\n")
			if found = true; !c.all || path == name {
				break
			}
		}
	}
	return found
}
