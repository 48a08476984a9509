package text

import (
	"strings"

	"github.com/nacre-sh/nacre/internal/guest/command"
)

// yes prints a line without end.
type yes struct{}

func (*yes) Declare(d *command.Decl) {
	d.Usage("[STRING]...", "Print the STRINGs, or y, on line after line.")
}

func (*yes) Run(p *command.Proc) error {
	line := "y"
	if len(p.Args) > 0 {
		line = strings.Join(p.Args, " ")
	}
	lines := append(append(p.Borrow()[:0], line...), '\n')
	for len(lines) <= command.BufferSize/2 {
		lines = append(lines, lines...)
	}
	for {
		p.Out.Write(lines)
	}
}
