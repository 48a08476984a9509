package text

import (
	"strings"

	"github.com/nacre-sh/nacre/internal/guest/command"
)

// dirname prints a path without its last part.
type dirname struct{ delimiter byte }

func (c *dirname) Declare(d *command.Decl) {
	c.delimiter = '\n'
	d.Usage("[OPTION] NAME...", "Print the directory part of each NAME.")
	command.Set(d.Flag("-z, --zero", "end each name with NUL"), &c.delimiter, 0)
}

func (c *dirname) Run(p *command.Proc) error {
	if len(p.Args) == 0 {
		return command.Usagef("missing operand")
	}
	for _, name := range p.Args {
		dir := "."
		if slash := strings.LastIndexByte(trimSlashes(name), '/'); slash >= 0 {
			dir = trimSlashes(name[:slash+1])
		}
		p.Out.WriteString(dir)
		p.Out.WriteByte(c.delimiter)
	}
	return nil
}
