package layout

import (
	"strings"

	"github.com/nacre-sh/nacre/internal/guest/command"
)

const screenOnly = "have no effect, as they concern the screen"

// less copies its inputs, as the pager does when it has no terminal.
type less struct{}

func (less) Declare(d *command.Decl) {
	d.Usage("[OPTION]... [+COMMAND] [FILE]...", "Print each FILE in turn, as less does without a terminal.")
	d.Flag("-E, -F, -K, -M, -N, -R, -S, -X, -e, -f, -i, -m, -n, -r, -s", screenOnly)
	d.Note("As in less, a FILE that cannot be opened is reported on standard output, and the status stays 0. " +
		"A FILE named twice is printed twice.")
}

func (less) Run(p *command.Proc) error {
	names := pagerFiles(p.Args)
	if len(names) == 0 {
		names = []string{"-"}
	}
	for _, name := range names {
		if isDirectory(p, name) {
			p.Out.WriteString(name + " is a directory\n")
		} else if in, err := p.OpenInput(name); err != nil {
			p.Out.WriteString(name + ": " + err.Error() + "\n")
		} else {
			page(p, in)
		}
	}
	return nil
}

// more is like less, but always reads standard input, and names each file.
type more struct{}

func (more) Declare(d *command.Decl) {
	d.Usage("[OPTION]... [FILE]...", "Print standard input, then each FILE under its name, as more does without a terminal.")
	d.Flag("-c, -d, -e, -f, -l, -p", screenOnly)
}

func (more) Run(p *command.Proc) error {
	const rule = "::::::::::::::\n"
	page(p, p.Stdin())
	for _, name := range p.Args {
		if isDirectory(p, name) {
			p.Out.WriteString("\n*** " + name + ": directory ***\n\n")
		} else if in, err := p.OpenReader(name); err != nil {
			p.Warnf("cannot open %s: %v", name, err)
		} else {
			p.Out.WriteString(rule + name + "\n" + rule)
			page(p, in)
		}
	}
	return nil
}

// pagerFiles drops the leading operands that are commands for the screen, such as +G.
func pagerFiles(args []string) []string {
	for len(args) > 0 && strings.HasPrefix(args[0], "+") {
		args = args[1:]
	}
	return args
}

func isDirectory(p *command.Proc, name string) bool {
	stat, err := p.Stat(name)
	return err == nil && stat.Mode.IsDir()
}

func page(p *command.Proc, in *command.Reader) {
	if in.CopyTo(p.Out, -1); in.Err() != nil {
		p.Errorf("%v", command.FileError(in.Name, in.Err()))
	}
	in.Close()
}
