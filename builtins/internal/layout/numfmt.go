package layout

import (
	"bytes"
	"cmp"
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/ascii"
	"github.com/nacre-sh/nacre/builtins/internal/ranges"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/printf"
	"github.com/nacre-sh/nacre/internal/guest/width"
)

// numfmt converts numbers to and from forms such as 1.5K.
type numfmt struct {
	scaler
	fields                     ranges.List
	separator, suffix, format  string
	separated, grouping, debug bool
	header, padding            int
	onInvalid                  string
	delimiter                  byte

	before, after string // the text around the format's directive
	failed        bool
}

func (c *numfmt) Declare(d *command.Decl) {
	c.scaler = scaler{from: "none", to: "none", rounding: "from-zero", fromUnit: 1, toUnit: 1, precision: -1}
	c.onInvalid, c.delimiter = "abort", '\n'
	d.Usage("[OPTION]... [NUMBER]...", "Print each NUMBER, or the numbers in standard input, in another unit.")
	d.Flag("--from=UNITS", "accept the suffixes of none, auto, si, iec or iec-i").
		Func(setChoice(&c.from, "--from", "none", "auto", "si", "iec", "iec-i"))
	d.Flag("--to=UNITS", "print with the suffixes of none, si, iec or iec-i").
		Func(setChoice(&c.to, "--to", "none", "si", "iec", "iec-i"))
	d.Flag("--from-unit=N", "multiply by N").Func(setUnit(&c.fromUnit))
	d.Flag("--to-unit=N", "divide by N").Func(setUnit(&c.toUnit))
	d.Flag("--round=HOW", "up, down, from-zero (the default), towards-zero or nearest").
		Func(setChoice(&c.rounding, "--round", "up", "down", "from-zero", "towards-zero", "nearest"))
	d.Flag("--format=FORMAT", "print with FORMAT, which has one %f").String(&c.format)
	d.Flag("--padding=N", "pad to N columns, on the right if N is negative").Func(c.setPadding)
	d.Flag("--suffix=STRING", "accept STRING after a number, and print it").String(&c.suffix)
	d.Flag("--grouping", "has no effect in the C locales").On(&c.grouping)
	d.Flag("--field=LIST", "convert these fields instead of the first, listed as for cut").Func(c.setFields)
	d.Flag("-d, --delimiter=BYTE", "fields end at BYTE, and not at blanks").Func(c.setSeparator)
	d.Flag("--header[=N]", "leave the first line, or the first N, as they are").Func(c.setHeader)
	d.Flag("--invalid=ACTION", "on a bad number: abort (the default), fail, warn or ignore").
		Func(setChoice(&c.onInvalid, "--invalid", "abort", "fail", "warn", "ignore"))
	d.Flag("--debug", "warn of doubtful options and input").On(&c.debug)
	command.Set(d.Flag("-z, --zero-terminated", "lines end with NUL"), &c.delimiter, 0)
	d.Note("In si, K is 1000; in iec it is 1024, which iec-i writes Ki; auto takes K as 1000 and Ki as 1024.")
}

func setChoice[T ~string](target *T, option string, choices ...string) func(string) error {
	return func(value string) error {
		i, err := command.Choose(option, value, choices...)
		*target = T(choices[i])
		return err
	}
}

func setUnit(unit *int64) func(string) error {
	return func(text string) error {
		size := text
		if strings.TrimRight(text, "0123456789") == text {
			size += "B" // so that K is 1000 and Ki is 1024
		}
		if *unit, _ = command.ParseSize(size, ""); *unit == 0 || *unit == math.MaxInt64 {
			return errors.New("invalid unit size: " + command.QuoteValue(text))
		}
		return nil
	}
}

func (c *numfmt) setPadding(text string) error {
	n, err := strconv.ParseInt(text, 10, 32)
	if c.padding = int(n); err != nil || n == 0 {
		return errors.New("invalid padding value " + command.QuoteValue(text))
	}
	return nil
}

func (c *numfmt) setHeader(text string) (err error) {
	if c.header, err = strconv.Atoi(cmp.Or(text, "1")); err != nil || c.header < 1 {
		return errors.New("invalid header value " + command.QuoteValue(text))
	}
	return nil
}

func (c *numfmt) setFields(text string) (err error) {
	if c.fields != nil {
		return errors.New("multiple field specifications")
	}
	c.fields, err = ranges.Parse(text, ranges.FieldsOrAll)
	return err
}

func (c *numfmt) setSeparator(text string) error {
	if len(text) > 1 {
		return errors.New("the delimiter must be a single character")
	}
	c.separator, c.separated = cmp.Or(text, "\x00"), true
	return nil
}

// directiveStart returns the offset of format's first "%" that is not doubled, or -1.
func directiveStart(format string) int {
	return strings.IndexByte(strings.ReplaceAll(format, "%%", "  "), '%')
}

func (c *numfmt) parseFormat() error {
	quoted := command.QuoteValue(c.format)
	start := directiveStart(c.format)
	if start < 0 {
		return errors.New("format " + quoted + " has no % directive")
	}
	spec, n := printf.ParseSpec(c.format[start+1:])
	directive := c.format[start+1:][:n]
	c.before, c.after = c.format[:start-strings.Count(c.format[:start], "%%")], c.format[start+1+n:]
	switch {
	case spec.Verb == 0 && spec.Precision < 0:
		return errors.New("format " + quoted + " ends in %")
	case strings.TrimLeft(directive, " '+-.0123456789") != "f":
		return errors.New("invalid format " + quoted + ", directive must be %[0]['][-][N][.][N]f")
	case directiveStart(c.after) >= 0:
		return errors.New("format " + quoted + " has too many % directives")
	case spec.Width == 0:
	case spec.Left, c.padding < 0 && !spec.Zero: // the format sets the width, but either can ask for the left
		c.padding = -spec.Width
	case spec.Zero:
		c.zeroWidth = spec.Width
	default:
		c.padding = spec.Width
	}
	c.precision, c.grouping = spec.Precision, spec.Group
	return nil
}

func (c *numfmt) prepare(p *command.Proc) error {
	if c.grouping && c.format != "" {
		return errors.New("--grouping cannot be combined with --format")
	}
	c.remark(p, c.from == "none" && c.to == "none" && !c.grouping && c.padding == 0 && c.format == "", "no conversion option specified")
	if c.format != "" {
		if err := c.parseFormat(); err != nil {
			return err
		}
	}
	if c.grouping && c.to != "none" {
		return errors.New("grouping cannot be combined with --to")
	}
	c.remark(p, c.grouping, "grouping has no effect in this locale")
	c.remark(p, c.header > 0 && len(p.Args) > 0, "--header ignored with command-line input")
	if c.fields == nil {
		c.fields = ranges.List{{Start: 0, End: 1}}
	}
	return nil
}

func (c *numfmt) remark(p *command.Proc, applies bool, message string) {
	if applies && c.debug {
		p.Warn(message)
	}
}

func (c *numfmt) Run(p *command.Proc) error {
	if err := c.prepare(p); err != nil {
		return err
	}
	for _, arg := range p.Args {
		c.convertLine(p, []byte(arg))
		p.Out.WriteByte(c.delimiter)
	}
	if len(p.Args) == 0 {
		in := p.Stdin()
		for line := in.Line(c.delimiter); len(line) > 0; line = in.Line(c.delimiter) {
			if c.header--; c.header < 0 {
				bare := bytes.TrimSuffix(line, []byte{c.delimiter})
				c.convertLine(p, bare)
				line = line[len(bare):]
			}
			p.Out.Write(line)
		}
		if in.Err() != nil {
			return errors.New("error reading input: " + in.Err().Error())
		}
	}
	if c.remark(p, c.failed, "failed to convert some of the input numbers"); c.failed && c.onInvalid == "fail" {
		p.Status = 2
	}
	return nil
}

func (c *numfmt) convertLine(p *command.Proc, line []byte) {
	for field := 0; ; field++ {
		end := len(line)
		if !c.separated {
			end = ascii.SkipField(line, 0)
		} else if i := bytes.IndexByte(line, c.separator[0]); i >= 0 {
			end = i
		}
		if c.fields.Contains(field) {
			c.convertField(p, string(line[:end]), field)
		} else {
			p.Out.Write(line[:end])
		}
		if end == len(line) {
			return
		}
		p.Out.WriteString(cmp.Or(c.separator, " "))
		line = line[end+1:]
	}
}

func (c *numfmt) convertField(p *command.Proc, text string, field int) {
	if text != c.suffix {
		text = strings.TrimSuffix(text, c.suffix)
	}
	number := strings.TrimLeft(text, " \t")
	result, err := c.convert(number)
	if err != nil {
		if c.failed = true; c.onInvalid != "ignore" {
			p.Warn(err.Error())
		}
		if c.onInvalid == "abort" {
			p.Abort(2)
		}
		p.Out.WriteString(text)
		return
	}
	var spec printf.Spec
	if spec.SetWidth(c.padding); c.padding == 0 && !c.separated && (field > 0 || number != text) {
		spec.Width = len(text) // so that columns stay aligned
	}
	result += c.suffix
	p.Out.Commit(append(spec.AppendPadded(append(p.Out.Reserve(64), c.before...), result, width.String(result)), c.after...))
}
