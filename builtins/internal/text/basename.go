package text

import (
	"strings"

	"github.com/nacre-sh/nacre/internal/guest/command"
)

// basename prints the last part of a path.
type basename struct {
	many      bool
	suffix    string
	delimiter byte
}

func (c *basename) Declare(d *command.Decl) {
	c.delimiter = '\n'
	d.Usage("NAME [SUFFIX] | OPTION... NAME...", "Print NAME without its directories, and without SUFFIX.")
	d.StopAtOperand()
	d.Flag("-a, --multiple", "take every operand as a NAME").On(&c.many)
	d.Flag("-s, --suffix=SUFFIX", "remove SUFFIX; implies -a").String(&c.suffix).On(&c.many)
	command.Set(d.Flag("-z, --zero", "end each name with NUL"), &c.delimiter, 0)
}

func (c *basename) Run(p *command.Proc) error {
	names := p.Args
	switch {
	case len(names) == 0:
		return command.Usagef("missing operand")
	case c.many:
	case len(names) > 2:
		return command.Usagef("extra operand %s", command.QuoteValue(names[2]))
	case len(names) == 2:
		names, c.suffix = names[:1], names[1]
	}
	for _, name := range names {
		if name = trimSlashes(name); name != "/" {
			name = name[strings.LastIndexByte(name, '/')+1:]
		}
		if name != c.suffix {
			name = strings.TrimSuffix(name, c.suffix)
		}
		p.Out.WriteString(name)
		p.Out.WriteByte(c.delimiter)
	}
	return nil
}

// trimSlashes removes the slashes that end path, but for the root's.
func trimSlashes(path string) string {
	for len(path) > 1 && path[len(path)-1] == '/' {
		path = path[:len(path)-1]
	}
	return path
}
