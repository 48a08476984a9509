package text

import (
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/ascii"
	"github.com/nacre-sh/nacre/internal/guest/bulk"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// head prints the start of each input.
type head struct {
	excerpt
	allBut bool
}

func (c *head) Declare(d *command.Decl) {
	d.Usage("[OPTION]... [FILE]...", "Print the first 10 lines of each FILE.")
	d.Rewrite(modernHead)
	d.Flag("-n, --lines=[-]NUM, -NUM", "print the first NUM lines, or with - all but the last NUM").
		Func(c.setCount("number of lines")).Off(&c.bytes)
	d.Flag("-c, --bytes=[-]NUM", "the same in bytes").Func(c.setCount("number of bytes")).On(&c.bytes)
	c.excerpt.declare(d)
}

// modernHead spells out a first argument such as -5c or -2k.
func modernHead(args []string) []string {
	if len(args) == 0 || !strings.HasPrefix(args[0], "-") {
		return args
	}
	count, letters := ascii.CutDigits(args[0][1:])
	if count == "" || letters == "" || strings.Trim(letters, "cbkmlqvz") != "" {
		return args
	}
	var modern []string
	option, unit := "-n", ""
	for _, letter := range letters {
		switch letter {
		case 'l':
			option = "-n"
		case 'c':
			option, unit = "-c", ""
		case 'b', 'k', 'm':
			option, unit = "-c", string(letter)
		default:
			modern = append(modern, "-"+string(letter))
		}
	}
	return append(append(modern, option+count+unit), args[1:]...)
}

func (c *head) setCount(what string) func(string) error {
	return func(value string) (err error) {
		value, c.allBut = strings.CutPrefix(value, "-")
		c.n, err = command.ParseSize(value, what)
		return err
	}
}

func (c *head) Run(p *command.Proc) error {
	for in := range p.Inputs() {
		c.printTitle(p, in.Name)
		switch {
		case c.allBut:
			c.withoutEnd(p.Out, in)
		case c.bytes:
			in.CopyTo(p.Out, c.n)
		default:
			passLines(in, c.delimiter, c.n, func(piece []byte) { p.Out.Write(piece) })
		}
	}
	return nil
}

// withoutEnd prints all but the last c.n lines or bytes, and holds back no more than those.
func (c *head) withoutEnd(out *command.Writer, in *command.Reader) {
	var held []byte
	var count int64 // of lines or bytes in held
	for {
		var more []byte
		if c.bytes {
			more = in.Chunk()
			count += int64(len(more))
		} else if more = in.Lines(c.delimiter); len(more) > 0 {
			count += int64(bulk.Count(more[:len(more)-1], c.delimiter)) + 1
		}
		if len(more) == 0 {
			return
		}
		held = append(held, more...)
		if count > c.n {
			end := int(count - c.n)
			if !c.bytes {
				end = afterLines(held, c.delimiter, count-c.n)
			}
			out.Write(held[:end])
			held, count = held[end:], c.n
		}
	}
}
