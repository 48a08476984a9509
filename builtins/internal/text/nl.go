package text

import (
	"errors"
	"math"
	"strings"

	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/printf"
	"github.com/nacre-sh/nacre/internal/guest/regex"
)

// nl numbers lines.
type nl struct {
	sections                   [3]nlStyle // footer, body and header: by the length of their marks
	mark, separator            string
	start, step, blanks, width int64
	spec                       printf.Spec
	keepCounting               bool

	style      *nlStyle
	number     counter
	unnumbered string
	blankRun   int64
	overflowed bool
}

// nlStyle says which lines of a section get a number.
type nlStyle struct {
	text    string // a, t, n or pREGEX
	pattern *regex.Regexp
}

func (c *nl) Declare(d *command.Decl) {
	c.sections = [...]nlStyle{{text: "n"}, {text: "t"}, {text: "n"}}
	c.mark, c.separator, c.start, c.step, c.blanks, c.width = `\:`, "\t", 1, 1, 1, 6
	d.Usage("[OPTION]... [FILE]...", "Print each FILE with its lines numbered.")
	d.Flag("-b, --body-numbering=STYLE", "number all lines (a), those not empty (t), none (n), or matches (pREGEX)").
		Func(c.sections[1].setter("body"))
	d.Flag("-h, --header-numbering=STYLE", "the same for headers").Func(c.sections[2].setter("header"))
	d.Flag("-f, --footer-numbering=STYLE", "the same for footers").Func(c.sections[0].setter("footer"))
	d.Flag("-d, --section-delimiter=MARK", `a line of 3, 2 or 1 MARKs (\:) begins a header, body or footer`).Func(c.setMark)
	d.Flag("-i, --line-increment=N", "count in steps of N").
		Bounded(&c.step, math.MinInt64, math.MaxInt64, "line number increment")
	d.Flag("-l, --join-blank-lines=N", "count N empty lines as one").
		Bounded(&c.blanks, 1, math.MaxInt64, "line number of blank lines")
	d.Flag("-n, --number-format=FORMAT", "align left (ln) or right (rn), or pad with zeros (rz)").Func(c.setFormat)
	d.Flag("-p, --no-renumber", "do not start again at each section").On(&c.keepCounting)
	d.Flag("-s, --number-separator=STRING", "put STRING after a number instead of a tab").String(&c.separator)
	d.Flag("-v, --starting-line-number=N", "start at N").
		Bounded(&c.start, math.MinInt64, math.MaxInt64, "starting line number")
	d.Flag("-w, --number-width=N", "give numbers N columns instead of 6").
		Bounded(&c.width, 1, math.MaxInt32, "line number field width")
}

func (s *nlStyle) setter(section string) func(string) error {
	return func(text string) error {
		if text == "" || strings.IndexByte("atnp", text[0]) < 0 {
			return command.Usagef("invalid %s numbering style: %s", section, command.QuoteValue(text))
		}
		s.text = text
		return nil
	}
}

func (c *nl) setMark(mark string) error {
	if len(mark) == 1 {
		mark += ":"
	}
	c.mark = mark
	return nil
}

func (c *nl) setFormat(format string) error {
	if format != "ln" && format != "rn" && format != "rz" {
		return command.Usagef("invalid line numbering format: %s", command.QuoteValue(format))
	}
	c.spec = printf.Spec{Left: format == "ln", Zero: format == "rz"}
	return nil
}

func (c *nl) Run(p *command.Proc) (err error) {
	for i := range c.sections {
		if s := &c.sections[i]; s.text[0] == 'p' {
			if s.pattern, err = regex.Compile(s.text[1:], regex.Options{Syntax: regex.Basic, Bytes: !p.UTF8()}); err != nil {
				return err
			}
		}
	}
	c.spec.Width = int(c.width)
	c.style, c.number = &c.sections[1], newCounter(c.start, c.spec, c.separator)
	c.unnumbered = strings.Repeat(" ", c.spec.Width+len(c.separator))
	for in := range p.Inputs() {
		if err := c.numberLines(p.Out, in); err != nil {
			return err
		}
	}
	return nil
}

func (c *nl) numberLines(out *command.Writer, in *command.Reader) error {
	source := batch{in: in, delimiter: '\n'}
	for text, lines := source.next(); len(lines) > 0; text, lines = source.next() {
		b := out.Reserve(0)
		for _, span := range lines {
			line := text[span.Start:span.End]
			if len(line)+len(c.unnumbered) >= cap(b)-len(b) {
				out.Commit(b)
				b = out.Reserve(command.BufferSize)
			}
			switch {
			case len(line) > 0 && c.mark != "" && line[0] == c.mark[0] && c.startSection(line):
				line = nil
			case c.style.text[0] == 'a' && c.blanks == 1 || c.selects(line):
				if c.overflowed {
					out.Commit(b)
					return errors.New("line number overflow")
				}
				b = append(b, c.number.text...)
				c.advance()
			default:
				b = append(b, c.unnumbered...)
			}
			b = append(append(b, line...), '\n')
		}
		out.Commit(b)
	}
	return nil
}

func (c *nl) advance() {
	switch next := c.number.value + c.step; {
	case next < c.number.value != (c.step < 0):
		c.overflowed = true
	case c.step == 1:
		c.number.increment()
	default:
		c.number.set(next)
	}
}

// startSection reports whether line is made of marks, and then moves to the section that it begins.
func (c *nl) startSection(line []byte) bool {
	marks := len(line) / len(c.mark)
	if marks > len(c.sections) || string(line) != strings.Repeat(c.mark, marks) {
		return false
	}
	if c.style = &c.sections[marks-1]; !c.keepCounting {
		c.number.set(c.start)
		c.overflowed = false
	}
	return true
}

func (c *nl) selects(line []byte) bool {
	switch c.style.text[0] {
	case 'a':
		if c.blankRun++; len(line) > 0 || c.blankRun == c.blanks {
			c.blankRun = 0
		}
		return c.blankRun == 0
	case 't':
		return len(line) > 0
	case 'p':
		return c.style.pattern.Match(line)
	}
	return false
}
