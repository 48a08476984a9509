package layout

import (
	"bytes"
	"math"

	"github.com/nacre-sh/nacre/internal/guest/command"
)

const tabWidth = 8

// fold breaks long lines.
type fold struct {
	bytes, atBlanks bool
	width           int64
}

func (c *fold) Declare(d *command.Decl) {
	c.width = 80
	d.Usage("[OPTION]... [FILE]...", "Break each line that is wider than 80 columns.")
	d.Flag("-b, --bytes", "count tabs, backspaces and carriage returns as one column").On(&c.bytes)
	d.Flag("-s, --spaces", "break after a blank where there is one").On(&c.atBlanks)
	d.Flag("-w, --width=N, -NUM", "allow N columns").Bounded(&c.width, 1, math.MaxInt64, "number of columns")
	d.Note("As in GNU's fold, each byte of a character takes a column.")
}

func (c *fold) Run(p *command.Proc) error {
	for in := range p.Inputs() {
		var line []byte // what is not yet printed
		var column int64
		for chunk := in.Chunk(); len(chunk) > 0; chunk = in.Chunk() {
			for i := 0; i < len(chunk); i++ {
				start := i
				for end := i + int(min(int64(len(chunk)-1-i), c.width-column)); i < end && chunk[i] > '\r'; {
					i++ // past what surely fits
				}
				line, column = append(line, chunk[start:i]...), column+int64(i-start)
				x := chunk[i]
				if x == '\n' {
					p.Out.Write(append(line, x))
					line, column = line[:0], 0
					continue
				}
				for len(line) > 0 && c.after(column, x) > c.width {
					line, column = c.breakLine(p.Out, line)
				}
				line, column = append(line, x), c.after(column, x)
			}
		}
		p.Out.Write(line)
	}
	return nil
}

// breakLine prints the start of line, and returns the rest and its width.
func (c *fold) breakLine(out *command.Writer, line []byte) (rest []byte, column int64) {
	end := len(line)
	if c.atBlanks {
		if blank := bytes.LastIndexAny(line, " \t"); blank >= 0 {
			end = blank + 1
		}
	}
	out.Write(line[:end])
	out.WriteByte('\n')
	rest = line[:copy(line, line[end:])]
	for _, x := range rest {
		column = c.after(column, x)
	}
	return rest, column
}

// after returns the column that x leads to.
func (c *fold) after(column int64, x byte) int64 {
	switch {
	case x > '\r' || c.bytes:
	case x == '\b':
		return max(column-1, 0)
	case x == '\r':
		return 0
	case x == '\t':
		return column + tabWidth - column%tabWidth
	}
	return column + 1
}
