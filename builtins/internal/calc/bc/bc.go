// Package bc holds the calculator language of GNU bc. Each statement is compiled to closures as it
// is read, and runs at the end of its line.
package bc

import (
	"strconv"

	"github.com/nacre-sh/nacre/internal/guest/command"
)

// Command is bc.
type Command struct{ library bool }

// Declare implements [command.Command].
func (c *Command) Declare(d *command.Decl) {
	d.Usage("[OPTION]... [FILE]...", "Run the FILEs, and then standard input, in GNU bc's language of decimal numbers of any size.")
	d.Flag("-l, --mathlib", "define s, c, a, l, e and j, and set scale to 20").On(&c.library)
	d.Flag("-q, --quiet", "no effect: there is no banner")
	d.Flag("-i, -s, -w, -c, --interactive, --standard, --warn, --compile", "").Unsupported("leave it out")
	d.Note("BC_LINE_LENGTH sets where long numbers wrap, and 0 turns that off. BC_ENV_ARGS is not read.")
	d.Note("The functions a, e, j and l cut the true value at the scale, where GNU's may be off in the last digit.")
}

// Run implements [command.Command].
func (c *Command) Run(p *command.Proc) error {
	m := newMachine(p)
	if text, set := p.LookupEnv("BC_LINE_LENGTH"); set {
		if n, _ := strconv.Atoi(text); n == 0 || n >= 3 {
			m.lineLength = n
		}
	}
	if c.library {
		m.loadLibrary()
	}
	for _, name := range p.Args {
		in, err := p.OpenReader(name)
		if err != nil {
			p.WriteStderr("File " + name + " is unavailable.\n")
			return command.Exit(1)
		}
		if err := interpret(m, in, name); err != nil {
			return err
		}
	}
	return interpret(m, p.Stdin(), "(standard_in)")
}

// interpret runs each line of a source. A fault abandons only its own line.
func interpret(m *machine, in *command.Reader, name string) error {
	defer in.Close()
	for p := newParser(m, in, name); p.tok != endOfInput; {
		if line := p.line(); line != nil {
			m.run(line)
		}
	}
	return in.Err()
}
