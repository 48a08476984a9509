package files

import (
	"strings"

	"github.com/nacre-sh/nacre/internal/guest/command"
)

// pwd prints the working directory. The shell has its own; this is the one that env or xargs runs.
type pwd struct{ logical bool }

func (c *pwd) Declare(d *command.Decl) {
	d.Usage("[OPTION]...", "Print the working directory.")
	d.Flag("-L, --logical", "print $PWD if it leads there").On(&c.logical)
	d.Flag("-P, --physical", "print it free of symbolic links (the default)").Off(&c.logical)
}

func (c *pwd) Run(p *command.Proc) error {
	if len(p.Args) > 0 {
		p.Warn("ignoring non-option arguments")
	}
	dir := p.Getwd()
	if named := p.Getenv("PWD"); c.logical && strings.HasPrefix(named, "/") &&
		!strings.Contains(named+"/", "/./") && !strings.Contains(named+"/", "/../") {
		if resolved, _ := p.Realpath(named); resolved == dir {
			dir = named
		}
	}
	p.Out.WriteString(dir + "\n")
	return nil
}
