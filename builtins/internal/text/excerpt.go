package text

import "github.com/nacre-sh/nacre/internal/guest/command"

// excerpt is what head and tail have in common.
type excerpt struct {
	n                     int64
	bytes, quiet, verbose bool
	delimiter             byte
	titled                bool // a title has been printed
}

func (e *excerpt) declare(d *command.Decl) {
	e.n, e.delimiter = 10, '\n'
	d.InputErrors("cannot open %s for reading", "error reading %s")
	d.Flag("-q, --quiet, --silent", "never print file names").On(&e.quiet).Off(&e.verbose)
	d.Flag("-v, --verbose", "always print file names").On(&e.verbose).Off(&e.quiet)
	command.Set(d.Flag("-z, --zero-terminated", "lines end with NUL"), &e.delimiter, 0)
}

// printTitle prints the "==> name <==" line that sets an input apart, if one is wanted.
func (e *excerpt) printTitle(p *command.Proc, name string) {
	if !e.verbose && (e.quiet || len(p.Args) < 2) {
		return
	}
	if e.titled {
		p.Out.WriteByte('\n')
	}
	if name == "-" {
		name = "standard input"
	}
	p.Out.WriteString("==> " + name + " <==\n")
	e.titled = true
}
