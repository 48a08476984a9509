package text

import (
	"io"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/printf"
)

// cat joins its inputs.
type cat struct {
	numberAll, numberFilled, squeeze bool
	ends, tabs, controls             bool

	// Lines run on from one input to the next.
	number     counter
	midLine    bool
	afterEmpty bool
	heldReturn bool // a CR that ended an input, and that -E shows if a newline follows
}

func (c *cat) Declare(d *command.Decl) {
	d.Usage("[OPTION]... [FILE]...", "Print each FILE in turn.")
	d.Flag("-A, --show-all", "the same as -vET").On(&c.controls).On(&c.ends).On(&c.tabs)
	d.Flag("-b, --number-nonblank", "number the lines that are not empty").On(&c.numberFilled)
	d.Flag("-e", "the same as -vE").On(&c.controls).On(&c.ends)
	d.Flag("-E, --show-ends", "end each line with $").On(&c.ends)
	d.Flag("-n, --number", "number all lines").On(&c.numberAll)
	d.Flag("-s, --squeeze-blank", "print one empty line for a run of them").On(&c.squeeze)
	d.Flag("-t", "the same as -vT").On(&c.controls).On(&c.tabs)
	d.Flag("-T, --show-tabs", "show tabs as ^I").On(&c.tabs)
	d.Flag("-u", "do not hold output back, which cat never does")
	d.Flag("-v, --show-nonprinting", "show bytes outside printable ASCII with ^ and M-").On(&c.controls)
}

func (c *cat) Run(p *command.Proc) error {
	plain := !(c.numberAll || c.numberFilled || c.squeeze || c.ends || c.tabs || c.controls)
	if !plain {
		c.number = newCounter(1, printf.Spec{Width: 6}, "\t")
	}
	output, err := p.Fstat(abi.Stdout)
	toFile := err == nil && output.Mode.IsRegular()
	for in := range p.Inputs() {
		switch {
		case toFile && feedsItself(p, in, &output):
			p.Errorf("%s: input file is output file", command.QuoteIfNeeded(in.Name))
		case plain:
			in.CopyTo(p.Out, -1)
		default:
			c.decorate(p.Out, in)
		}
	}
	if c.heldReturn {
		p.Out.WriteByte('\r')
	}
	return nil
}

// feedsItself reports whether copying in to output would never end.
func feedsItself(p *command.Proc, in *command.Reader, output *abi.Stat) bool {
	stat, err := p.Fstat(in.FD())
	if err != nil || !stat.SameFile(output) {
		return false
	}
	offset, err := p.SeekTo(in.FD(), 0, io.SeekCurrent)
	return err == nil && offset < stat.Size
}

func (c *cat) decorate(out *command.Writer, in *command.Reader) {
	source := batch{in: in, delimiter: '\n'}
	for text, lines := source.next(); len(lines) > 0; text, lines = source.next() {
		b := out.Reserve(0)
		for _, span := range lines {
			line, ended := text[span.Start:span.End], int(span.End) < len(text)
			if len(line) >= cap(b)-len(b)-64 {
				out.Commit(b)
				b = out.Reserve(command.BufferSize)
			}
			b = c.appendLine(b, line, ended)
		}
		out.Commit(b)
	}
}

func (c *cat) appendLine(b, line []byte, ended bool) []byte {
	if !c.midLine {
		empty := len(line) == 0
		if empty && c.afterEmpty && c.squeeze {
			return b
		}
		if c.afterEmpty = empty; c.numberFilled && !empty || c.numberAll && !c.numberFilled {
			b = append(b, c.number.text...)
			c.number.increment()
		}
	}
	if c.ends && !c.controls && len(line) > 0 {
		if c.heldReturn {
			b = append(b, '\r')
		}
		if c.heldReturn = line[len(line)-1] == '\r'; c.heldReturn {
			line = line[:len(line)-1]
		}
	}
	if c.controls || c.tabs {
		b = c.appendVisible(b, line)
	} else {
		b = append(b, line...)
	}
	if c.midLine = !ended; c.midLine {
		return b
	}
	if c.heldReturn {
		b, c.heldReturn = append(b, "^M"...), false
	}
	if c.ends {
		b = append(b, '$')
	}
	return append(b, '\n')
}

func (c *cat) appendVisible(b, line []byte) []byte {
	copied := 0
	for i, x := range line {
		if x-' ' < 0x7f-' ' || x == '\t' && !c.tabs || x != '\t' && !c.controls {
			continue
		}
		b, copied = append(b, line[copied:i]...), i+1
		if x >= 0x80 {
			b, x = append(b, 'M', '-'), x-0x80
		}
		if x < ' ' || x == 0x7f {
			b, x = append(b, '^'), x^0x40
		}
		b = append(b, x)
	}
	return append(b, line[copied:]...)
}
