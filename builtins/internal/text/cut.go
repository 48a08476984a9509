package text

import (
	"bytes"

	"github.com/nacre-sh/nacre/builtins/internal/ranges"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// cut prints parts of each line.
type cut struct {
	listText                   string
	listed, fields, complement bool
	onlyDelimited              bool
	separator, delimiter       byte
	joiner                     string
	separatorGiven, joinerSet  bool
	list                       ranges.List
}

func (c *cut) Declare(d *command.Decl) {
	c.separator, c.delimiter = '\t', '\n'
	d.Usage("OPTION... [FILE]...", "Print the chosen parts of each line.")
	d.Flag("-b, --bytes=LIST", "choose bytes").Func(c.setList)
	d.Flag("-c, --characters=LIST", "the same as -b, as in GNU's cut").Func(c.setList)
	d.Flag("-f, --fields=LIST", "choose fields; a line with no delimiter is printed whole").Func(c.setList).On(&c.fields)
	d.Flag("-d, --delimiter=BYTE", "fields end at BYTE instead of a tab").Func(c.setSeparator).On(&c.separatorGiven)
	d.Flag("-n", "has no effect, as in GNU's cut")
	d.Flag("-s, --only-delimited", "leave out lines with no delimiter").On(&c.onlyDelimited)
	d.Flag("--complement", "print the parts that were not chosen").On(&c.complement)
	d.Flag("--output-delimiter=STRING", "join the parts with STRING").String(&c.joiner).On(&c.joinerSet)
	command.Set(d.Flag("-z, --zero-terminated", "lines end with NUL"), &c.delimiter, 0)
	d.Note("LIST holds N, N-, N-M or -M, counted from 1 and separated by commas.")
	d.Note("With -z and -f, every line printed ends with one NUL. GNU's cut may leave it out when the input ends in the delimiter.")
}

func (c *cut) setList(text string) error {
	if c.listed {
		return command.Usagef("only one list may be specified")
	}
	c.listText, c.listed = text, true
	return nil
}

func (c *cut) setSeparator(text string) error {
	if len(text) > 1 {
		return command.Usagef("the delimiter must be a single character")
	}
	c.separator = (text + "\x00")[0]
	return nil
}

func (c *cut) prepare() (err error) {
	syntax := ranges.Positions
	switch {
	case !c.listed:
		return command.Usagef("you must specify a list of bytes, characters, or fields")
	case c.fields:
		syntax = ranges.Fields
	case c.separatorGiven:
		return command.Usagef("an input delimiter may be specified only when operating on fields")
	case c.onlyDelimited:
		return command.Usagef("suppressing non-delimited lines makes sense\n\tonly when operating on fields")
	}
	if c.joinerSet && c.joiner == "" {
		c.joiner = "\x00"
	} else if !c.joinerSet && c.fields {
		c.joiner = string([]byte{c.separator})
	}
	if c.list, err = ranges.Parse(c.listText, syntax); c.complement {
		c.list = c.list.Complement()
	}
	return err
}

func (c *cut) Run(p *command.Proc) error {
	if err := c.prepare(); err != nil {
		return err
	}
	for in := range p.Inputs() {
		if c.fields && c.separator == c.delimiter {
			c.cutLinesAsFields(p.Out, in)
		} else {
			c.cutLines(p.Out, in)
		}
	}
	return nil
}

func (c *cut) cutLines(out *command.Writer, in *command.Reader) {
	source := batch{in: in, delimiter: c.delimiter}
	for text, lines := source.next(); len(lines) > 0; text, lines = source.next() {
		b := out.Reserve(int(lines[len(lines)-1].End) + 1)
		for _, span := range lines {
			if c.fields {
				b = c.appendFields(b, text[span.Start:span.End])
			} else {
				b = c.appendBytes(b, text[span.Start:span.End])
			}
		}
		out.Commit(b)
	}
}

// cutLinesAsFields serves a field delimiter that is the line's own, which makes the input one record.
func (c *cut) cutLinesAsFields(out *command.Writer, in *command.Reader) {
	field, printed := 0, false
	for line := in.Line(c.delimiter); len(line) > 0; line = in.Line(c.delimiter) {
		line, delimited := bytes.CutSuffix(line, []byte{c.delimiter})
		whole := field == 0 && !delimited
		if whole && c.onlyDelimited {
			return
		}
		if whole || c.list.Contains(field) {
			if printed {
				out.WriteString(c.joiner)
			}
			out.Write(line)
			printed = true
		}
		field++
	}
	if field > 1 || field == 1 && (printed || !c.onlyDelimited) {
		out.WriteByte(c.delimiter)
	}
}

func (c *cut) appendBytes(b, line []byte) []byte {
	for i, r := range c.list {
		if r.Start >= len(line) {
			break
		}
		if i > 0 {
			b = append(b, c.joiner...)
		}
		b = append(b, line[r.Start:min(r.End, len(line))]...)
	}
	return append(b, c.delimiter)
}

func (c *cut) appendFields(b, line []byte) []byte {
	end := fieldEnd(line, 0, c.separator)
	if end == len(line) {
		if c.onlyDelimited {
			return b
		}
		return append(append(b, line...), c.delimiter)
	}
	start, printed := 0, false
	for field, list := 0, c.list; len(list) > 0; {
		if field >= list[0].Start {
			if printed {
				b = append(b, c.joiner...)
			}
			b, printed = append(b, line[start:end]...), true
		}
		if field++; field == list[0].End {
			list = list[1:]
		}
		if end == len(line) || len(list) == 0 {
			break
		}
		start = end + 1
		end = fieldEnd(line, start, c.separator)
	}
	return append(b, c.delimiter)
}

// fieldEnd returns the offset of the next separator from i on, or else the length of line.
// Fields are mostly too short to repay a call of IndexByte.
func fieldEnd(line []byte, i int, separator byte) int {
	for i < len(line) && line[i] != separator {
		i++
	}
	return i
}
