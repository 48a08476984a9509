package text

import (
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/printf"
)

// printFormatted is the printf program. The shell has one of its own.
type printFormatted struct{}

func (*printFormatted) Declare(d *command.Decl) {
	d.Usage("FORMAT [ARGUMENT]...", "Print FORMAT as C's printf does, again and again until no ARGUMENT is left.")
	d.Raw()
	d.Note("Besides C's directives, %b replaces the escapes in its argument and %q quotes it for the shell.")
}

func (*printFormatted) Run(p *command.Proc) error {
	args := p.Args
	if len(args) > 0 && args[0] == "--" {
		args = args[1:]
	}
	if len(args) == 0 {
		return command.Usagef("missing operand")
	}
	printer := printf.Printer{Flavor: printf.Coreutils, Bytes: !p.UTF8(), Warn: p.Warn}
	ok, err := printer.Printf(p.Out, args[0], args[1:])
	if !ok {
		p.Status = 1
	}
	return err
}
