package layout

import (
	"errors"
	"strings"

	"github.com/nacre-sh/nacre/internal/guest/command"
)

// paste puts lines side by side.
type paste struct {
	serial     bool
	list       string
	separators []string
	delimiter  byte
}

func (c *paste) Declare(d *command.Decl) {
	c.list, c.delimiter = "\t", '\n'
	d.Usage("[OPTION]... [FILE]...", "Print the first lines of all FILEs on one line, then the second lines, and so on.")
	d.Flag("-d, --delimiters=LIST", `put the bytes of LIST between them in turn instead of tabs; \0 is nothing`).String(&c.list)
	d.Flag("-s, --serial", "make one line of each FILE instead").On(&c.serial)
	command.Set(d.Flag("-z, --zero-terminated", "lines end with NUL"), &c.delimiter, 0)
}

func (c *paste) parseList() error {
	for i := 0; i < len(c.list); i++ {
		separator := c.list[i : i+1]
		if separator == `\` {
			if i++; i == len(c.list) {
				return errors.New("delimiter list ends with an unescaped backslash: " + c.list)
			}
			separator = c.list[i : i+1]
			if known := strings.Index("0btnvfr", separator); known == 0 {
				separator = ""
			} else if known > 0 {
				separator = string(rune('\a' + known))
			}
		}
		c.separators = append(c.separators, separator)
	}
	if len(c.separators) == 0 {
		c.separators = []string{""}
	}
	return nil
}

func (c *paste) Run(p *command.Proc) error {
	if err := c.parseList(); err != nil {
		return err
	}
	if c.serial {
		for in := range p.Inputs() {
			c.joinLines(p.Out, in)
		}
		return nil
	}
	inputs := []*command.Reader{p.Stdin()}
	if len(p.Args) > 0 {
		inputs = nil
	}
	for _, name := range p.Args {
		in, err := p.OpenInput(name)
		if err != nil {
			return command.FileError(name, err)
		}
		inputs = append(inputs, in)
	}
	for c.printRow(p, inputs) {
	}
	return nil
}

func (c *paste) joinLines(out *command.Writer, in *command.Reader) {
	for i := 0; ; i++ {
		line, ok := in.BareLine(c.delimiter)
		if !ok {
			break
		}
		if i > 0 {
			out.WriteString(c.separators[(i-1)%len(c.separators)])
		}
		out.Write(line)
	}
	out.WriteByte(c.delimiter)
}

// printRow prints a line of each input, if any has one. It sets those that have ended to nil.
func (c *paste) printRow(p *command.Proc, inputs []*command.Reader) (printed bool) {
	column := 0
	moveTo := func(target int) {
		for ; column < target; column++ {
			p.Out.WriteString(c.separators[column%len(c.separators)])
		}
	}
	for i, in := range inputs {
		if in == nil {
			continue
		}
		if line, ok := in.BareLine(c.delimiter); ok {
			moveTo(i)
			p.Out.Write(line)
			printed = true
		} else if inputs[i] = nil; in.Err() != nil {
			p.Errorf("%v", command.FileError(in.Name, in.Err()))
		}
	}
	if printed {
		moveTo(len(inputs) - 1)
		p.Out.WriteByte(c.delimiter)
	}
	return printed
}
