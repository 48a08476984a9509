package system

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/builtins/internal/dates"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/timefmt"
)

// dateSource is where date finds the time to print.
type dateSource uint8

const (
	fromClock dateSource = iota
	fromText
	fromLines
	fromFileTime
	fromResolution
	fromSetting
)

// date prints times.
type date struct {
	source         dateSource
	value, format  string
	hasFormat, utc bool
}

func (c *date) Declare(d *command.Decl) {
	c.format = "%a %b %e %H:%M:%S %Z %Y"
	d.Usage("[OPTION]... [+FORMAT]", "Print the time, in strftime's FORMAT with GNU's flags and %N, %q and %:z.")
	d.Flag("-d, --date=TEXT", "print this time, such as 2024-03-01, @1700000000 or '2 days ago'").Func(c.setSource(fromText))
	d.Flag("-f, --file=FILE", "the same for each line of FILE").Func(c.setSource(fromLines))
	d.Flag("-r, --reference=FILE", "print when FILE was modified").Func(c.setSource(fromFileTime))
	d.Flag("--resolution", "print the resolution of times").Func(c.setSource(fromResolution))
	d.Flag("-s, --set=TEXT", "fail: the clock cannot be set").Func(c.setSource(fromSetting))
	d.Flag("-I[UNIT], --iso-8601[=UNIT]", "print ISO 8601, to the date, hours, minutes, seconds or ns").Func(func(value string) error {
		i, err := command.Choose("--iso-8601", cmp.Or(value, "date"), "hours", "minutes", "date", "seconds", "ns")
		return cmp.Or(err, c.setFormat([...]string{"%Y-%m-%dT%H%:z", "%Y-%m-%dT%R%:z", "%Y-%m-%d", "%Y-%m-%dT%T%:z", "%Y-%m-%dT%T,%N%:z"}[i]))
	})
	d.Flag("--rfc-3339=UNIT", "print RFC 3339, to the date, seconds or ns").Func(func(value string) error {
		i, err := command.Choose("--rfc-3339", value, "date", "seconds", "ns")
		return cmp.Or(err, c.setFormat([...]string{"%Y-%m-%d", "%Y-%m-%d %T%:z", "%Y-%m-%d %T.%N%:z"}[i]))
	})
	d.Flag("-R, --rfc-email, --rfc-2822, --rfc-822", "print as in mail").Func(func(string) error { return c.setFormat("%a, %d %b %Y %T %z") })
	d.Flag("-u, --utc, --universal", "use UTC, whatever $TZ says").On(&c.utc)
	d.Flag("--debug", "").Unsupported("print the result with --rfc-3339=ns to see how it was read")
	d.Note("A $TZ that is neither a known zone nor a POSIX rule is an error, where GNU date would use UTC.")
}

func (c *date) setSource(source dateSource) func(string) error {
	return func(value string) error {
		if c.source != fromClock && c.source != source {
			return command.Usagef("the options to specify dates for printing are mutually exclusive")
		}
		c.source, c.value = source, value
		return nil
	}
}

func (c *date) setFormat(format string) error {
	if c.hasFormat {
		return errors.New("multiple output formats specified")
	}
	c.format, c.hasFormat = strings.NewReplacer("%%", "%%", "%-N", "%N").Replace(format), true
	return nil
}

func (c *date) readOperand(p *command.Proc) error {
	if err := allowOperands(p, 1); err != nil || len(p.Args) == 0 {
		return err
	}
	operand := p.Args[0]
	switch format, isFormat := strings.CutPrefix(operand, "+"); {
	case isFormat:
		return c.setFormat(format)
	case c.source != fromClock:
		return command.Usagef("the argument %s lacks a leading '+';\nwhen using an option to specify date(s), any non-option\n"+
			"argument must be a format string beginning with '+'", command.QuoteValue(operand))
	case len(operand) < len("MMDDhhmm") || strings.Trim(operand, "0123456789.") != "":
		return errors.New("invalid date " + command.QuoteValue(operand))
	}
	return errCannotSet
}

var errCannotSet = errors.New("cannot set date: Operation not permitted")

func (c *date) Run(p *command.Proc) (err error) {
	if err := c.readOperand(p); err != nil {
		return err
	}
	zone := time.UTC
	if !c.utc {
		if zone, err = timefmt.Zone(p.Getenv("TZ")); err != nil {
			return err
		}
	}
	switch now := time.Now().In(zone); c.source {
	case fromText:
		c.printParsed(p, c.value, now)
	case fromSetting:
		if c.printParsed(p, c.value, now); p.Status == 0 {
			return errCannotSet
		}
	case fromLines:
		for in := range p.InputsFrom([]string{c.value}) {
			for line, ok := in.BareLine('\n'); ok; line, ok = in.BareLine('\n') {
				c.printParsed(p, string(line), now)
			}
		}
	case fromFileTime:
		var stat abi.Stat
		if stat, err = p.Stat(c.value); err != nil {
			return fmt.Errorf("%s: %w", command.QuoteIfNeeded(c.value), err)
		}
		c.print(p, time.Unix(0, stat.Mtime).In(zone))
	case fromResolution:
		if !c.hasFormat {
			c.format = "%s.%N"
		}
		c.print(p, time.Unix(0, 1).In(zone))
	default:
		c.print(p, now)
	}
	return nil
}

func (c *date) printParsed(p *command.Proc, text string, now time.Time) {
	switch t, err := dates.Parse(text, now); err {
	case nil:
		c.print(p, t)
	case dates.ErrInvalid:
		p.Errorf("invalid date %s", command.QuoteValue(text))
	default:
		p.Errorf("%v", err)
	}
}

func (c *date) print(p *command.Proc, t time.Time) {
	p.Out.Commit(append(timefmt.Append(p.Out.Reserve(256), c.format, t), '\n'))
}
