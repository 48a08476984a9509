package layout

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/guest/command"
)

// comm compares two sorted files.
type comm struct {
	hidden                [3]bool
	total, separatorGiven bool
	separator             string
	delimiter             byte
	order                 orderCheck
}

// commInput is a file, and its last two lines: the newer first.
type commInput struct {
	*command.Reader
	lines [2][]byte
	count int
	ended bool
}

func (c *comm) Declare(d *command.Decl) {
	c.separator, c.delimiter = "\t", '\n'
	d.Usage("[OPTION]... FILE1 FILE2", "Print three columns: the lines only in sorted FILE1, those only in FILE2, and those in both.")
	d.Flag("-1", "leave out the first column").On(&c.hidden[0])
	d.Flag("-2", "leave out the second column").On(&c.hidden[1])
	d.Flag("-3", "leave out the third column").On(&c.hidden[2])
	c.order.declare(d)
	d.Flag("--output-delimiter=STRING", "put STRING between columns instead of a tab").
		Func(setOnce(&c.separator, &c.separatorGiven, "multiple output delimiters specified"))
	d.Flag("--total", "end with the count of each column").On(&c.total)
	command.Set(d.Flag("-z, --zero-terminated", "lines end with NUL"), &c.delimiter, 0)
}

func (c *comm) Run(p *command.Proc) error {
	readers, err := openPair(p, command.QuoteValue)
	if err != nil {
		return err
	}
	if c.separator == "" {
		c.separator = "\x00"
	}
	inputs := [2]commInput{{Reader: readers[0]}, {Reader: readers[1]}}
	var counts [3]int64
	for column := 2; ; counts[column]++ {
		for i := range inputs {
			if column != 1-i {
				if err := c.advance(p, &inputs[i], i); err != nil {
					return err
				}
			}
		}
		if inputs[0].ended && inputs[1].ended {
			break
		}
		column = commColumn(&inputs[0], &inputs[1])
		c.order.unpaired = c.order.unpaired || column != 2
		c.print(p.Out, column, inputs[column%2].lines[0])
	}
	if c.total {
		fields := make([]string, 0, len(counts)+1)
		for _, n := range counts {
			fields = append(fields, strconv.FormatInt(n, 10))
		}
		p.Out.WriteString(strings.Join(append(fields, "total"), c.separator))
		p.Out.WriteByte(c.delimiter)
	}
	return c.order.verdict()
}

func commColumn(a, b *commInput) int {
	switch order := bytes.Compare(a.lines[0], b.lines[0]); {
	case b.ended || !a.ended && order < 0:
		return 0
	case a.ended || order > 0:
		return 1
	}
	return 2
}

// advance reads a line. At the end it checks the last two again, as the check may apply by now.
func (c *comm) advance(p *command.Proc, in *commInput, file int) error {
	line, ok := in.BareLine(c.delimiter)
	if in.Err() != nil {
		return command.FileError(in.Name, in.Err())
	}
	if in.ended = !ok; ok {
		in.lines[0], in.lines[1] = append(in.lines[1][:0], line...), in.lines[0]
		in.count++
	}
	if in.count > 1 && c.order.applies(file) && bytes.Compare(in.lines[1], in.lines[0]) > 0 {
		c.order.report(p, file, "file "+strconv.Itoa(file+1)+" is not in sorted order")
	}
	return nil
}

func (c *comm) print(out *command.Writer, column int, line []byte) {
	if c.hidden[column] {
		return
	}
	for _, hidden := range c.hidden[:column] {
		if !hidden {
			out.WriteString(c.separator)
		}
	}
	out.Write(line)
	out.WriteByte(c.delimiter)
}
