package layout

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/diff"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// csplit cuts a file into pieces at given lines.
type csplit struct {
	prefix, suffix                    string
	digits                            int
	keep, quiet, noEmpty, dropMatched bool

	p    *command.Proc
	text diff.Text
	// taken counts the lines that are in pieces or were skipped, and seen those that no search looks at again.
	taken, seen int
	made        []string
}

// errInputEnded ends a repetition that goes on as long as it can.
var errInputEnded = errors.New("the input has ended")

func (c *csplit) Declare(d *command.Decl) {
	c.prefix, c.digits = "xx", 2
	d.Usage("[OPTION]... FILE PATTERN...", "Cut FILE into xx00, xx01 and so on, and print the size of each.")
	d.Flag("-b, --suffix-format=FORMAT", "number the pieces with this format, instead of %02d").String(&c.suffix)
	d.Flag("-f, --prefix=PREFIX", "begin their names with PREFIX, instead of xx").String(&c.prefix)
	d.Flag("-k, --keep-files", "keep the pieces after an error").On(&c.keep)
	d.Flag("--suppress-matched", "leave out the lines at which it cuts").On(&c.dropMatched)
	d.Flag("-n, --digits=DIGITS", "number the pieces with so many digits").Int(&c.digits, 0, "number")
	d.Flag("-s, -q, --quiet, --silent", "print no sizes").On(&c.quiet)
	d.Flag("-z, --elide-empty-files", "make no empty pieces").On(&c.noEmpty)
	d.Note("A PATTERN is a line number, /REGEXP/[OFFSET] to cut before a line that matches, or %REGEXP%[OFFSET] to skip to one. " +
		"{N} after it repeats it N times, and {*} as often as it can. All of FILE is held in memory.")
}

func (c *csplit) Run(p *command.Proc) (err error) {
	switch len(p.Args) {
	case 0:
		return command.Usagef("missing operand")
	case 1:
		return command.Usagef("missing operand after %s", command.QuoteValue(p.Args[0]))
	}
	if c.suffix == "" {
		c.suffix = "%0" + strconv.Itoa(min(c.digits, 4096)) + "d"
	}
	if c.suffix, err = numberFormat(c.suffix); err != nil {
		return err
	}
	in, err := p.OpenInput(p.Args[0])
	if err != nil {
		return fmt.Errorf("cannot open %s for reading: %w", command.Quote(p.Args[0]), err)
	}
	cuts, err := parseCuts(p, p.Args[1:])
	if err != nil {
		return err
	}
	data, err := in.ReadAll()
	if err != nil {
		return fmt.Errorf("read error: %w", err)
	}
	c.p, c.text = p, diff.Split(data)
	if err = c.cutAll(cuts); err == errInputEnded {
		return nil
	}
	for i := 0; err != nil && !c.keep && i < len(c.made); i++ {
		_ = p.Unlink(c.made[i]) // the error that matters is err
	}
	return err
}

func (c *csplit) cutAll(cuts []cutPoint) error {
	for _, cut := range cuts {
		for round := 0; cut.repeat < 0 || round <= cut.repeat; round++ {
			run := c.cutAtMatch
			if cut.pattern == nil {
				run = c.cutAtLine
			}
			if err := run(cut, round); err != nil {
				return err
			}
		}
	}
	return c.take(c.text.Len(), false)
}

func (c *csplit) cutAtLine(cut cutPoint, round int) error {
	end, total := cut.line*(round+1)-1, c.text.Len()
	if end > total || c.seen >= total && c.dropMatched {
		return c.failWith(cut, round, "line number out of range", total)
	}
	if end = max(end, c.taken); max(end, c.seen) >= total && !c.dropMatched {
		return c.failWith(cut, round, "line number out of range", end)
	}
	return c.cutBefore(end, false)
}

func (c *csplit) cutAtMatch(cut cutPoint, round int) error {
	total := c.text.Len()
	for ; c.seen < total; c.seen++ {
		if cut.pattern.Match(bytes.TrimSuffix(c.text.Line(c.seen), []byte("\n"))) {
			break
		}
	}
	if c.seen >= total && cut.repeat < 0 {
		if err := c.take(total, cut.skip); err != nil {
			return err
		}
		return errInputEnded
	}
	if c.seen >= total {
		return c.failWith(cut, round, "match not found", total)
	}
	end := c.seen + cut.offset
	if end < c.taken || end > total {
		return c.failWith(cut, 0, "line number out of range", max(min(end, total), c.taken))
	}
	c.seen = max(c.seen, end) + 1
	return c.cutBefore(end, cut.skip)
}

// failWith reports a fault, and then makes a last piece of the lines before end.
func (c *csplit) failWith(cut cutPoint, round int, fault string, end int) error {
	if round > 0 {
		fault += " on repetition " + strconv.Itoa(round)
	}
	c.p.Warn(command.QuoteValue(cut.text) + ": " + fault)
	if err := c.take(end, cut.skip); err != nil {
		return err
	}
	return command.Exit(1)
}

func (c *csplit) cutBefore(end int, skip bool) error {
	err := c.take(end, skip)
	if c.dropMatched {
		c.taken = min(c.taken+1, c.text.Len())
	}
	c.seen = max(c.seen, c.taken)
	return err
}

// take makes the next piece of the lines before end, or skips them.
func (c *csplit) take(end int, skip bool) error {
	piece := c.text.Lines(diff.Range{Start: c.taken, End: end})
	if c.taken = end; skip || c.noEmpty && len(piece) == 0 {
		return nil
	}
	name := c.prefix + fmt.Sprintf(c.suffix, len(c.made))
	out, err := c.p.OpenWriter(name, abi.OpenCreate|abi.OpenTruncate)
	if err == nil {
		c.made = append(c.made, name)
		out.Write(piece)
		err = out.Close()
	}
	if err != nil {
		return command.FileError(name, err)
	}
	if !c.quiet {
		c.p.Out.Printf("%d\n", len(piece))
	}
	return nil
}

// numberFormat checks that a format of C's has one conversion of a whole number, and returns it as Go's.
func numberFormat(format string) (string, error) {
	out, found := []byte(format), false
	for i := 0; i < len(out); i++ {
		if out[i] != '%' {
			continue
		}
		if i++; i < len(out) && out[i] == '%' {
			continue
		}
		if found {
			return "", errors.New("too many % conversion specifications in suffix")
		}
		i = len(out) - len(strings.TrimLeft(strings.TrimLeft(format[i:], "-#"), "0123456789."))
		switch found = true; {
		case i == len(out):
			return "", errors.New("missing conversion specifier in suffix")
		case out[i] == 'i' || out[i] == 'u':
			out[i] = 'd'
		case strings.IndexByte("doxX", out[i]) < 0:
			return "", fmt.Errorf("invalid conversion specifier in suffix: %c", out[i])
		}
	}
	if !found {
		return "", errors.New("missing % conversion specification in suffix")
	}
	return string(out), nil
}
