package text

import (
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/printf"
)

// echo prints its arguments. The shell has one of its own; this one serves xargs, env and find.
type echo struct{}

func (*echo) Declare(d *command.Decl) {
	d.Usage("[OPTION]... [STRING]...", "Print each STRING, with spaces between them and a newline after.")
	d.Raw()
	d.Flag("-n", "leave out the newline")
	d.Flag("-e", `replace \\ \a \b \e \f \n \r \t \v \0NNN and \xHH, and stop at \c`)
	d.Flag("-E", "replace nothing (the default)")
}

func (*echo) Run(p *command.Proc) error {
	printer := printf.Printer{Flavor: printf.Coreutils}
	p.Out.Commit(printer.AppendEcho(p.Out.Reserve(1), p.Args, false))
	return nil
}
