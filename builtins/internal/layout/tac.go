package layout

import (
	"bytes"
	"errors"
	"io"

	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/regex"
)

// tac prints records last to first.
type tac struct {
	before, isPattern bool
	separator         string
	literal           []byte
	pattern           *regex.Regexp
}

func (c *tac) Declare(d *command.Decl) {
	c.separator = "\n"
	d.Usage("[OPTION]... [FILE]...", "Print each FILE with its last line first.")
	d.InputErrors("failed to open %s for reading", "")
	d.Flag("-b, --before", "a separator begins its record instead of ending it").On(&c.before)
	d.Flag("-r, --regex", "the separator is a regular expression").On(&c.isPattern)
	d.Flag("-s, --separator=STRING", "records end with STRING instead of a newline").String(&c.separator)
}

func (c *tac) Run(p *command.Proc) (err error) {
	switch {
	case c.isPattern && c.separator == "":
		return errors.New("separator cannot be empty")
	case c.isPattern:
		options := regex.Options{Syntax: regex.Emacs, Bytes: !p.UTF8(), Multiline: true}
		if c.pattern, err = regex.Compile(c.separator, options); err != nil {
			return err
		}
	case c.separator == "":
		c.separator = "\x00"
	}
	c.literal = []byte(c.separator)
	for in := range p.Inputs() {
		stat, err := p.Fstat(in.FD())
		if err == nil && stat.Mode.IsRegular() && stat.Size > command.BufferSize && !c.isPattern {
			if err := c.reverseFile(p, in, stat.Size); err != nil {
				p.Errorf("%s: read error: %v", command.QuoteIfNeeded(in.Name), err)
			}
			continue
		}
		text, _ := in.ReadAll() // Inputs reports the error
		end, _ := c.printRecords(p.Out, text, len(text))
		p.Out.Write(text[:end])
	}
	return nil
}

// reverseFile reads backwards, and holds no more than a block and a record.
func (c *tac) reverseFile(p *command.Proc, in *command.Reader, size int64) error {
	start, err := p.SeekTo(in.FD(), 0, io.SeekCurrent)
	if err != nil {
		return err
	}
	var held, spare []byte
	unsearched := 0
	for offset := size; offset > start; {
		n := int(min(offset-start, int64(max(command.BufferSize, len(held)))))
		offset -= int64(n)
		if cap(spare) < n+len(held) {
			spare = make([]byte, 0, n+2*len(held))
		}
		if _, err := p.ReadAt(in.FD(), spare[:n], offset); err != nil {
			return err
		}
		held, spare = append(spare[:n], held...), held
		var end int
		end, unsearched = c.printRecords(p.Out, held, n+unsearched)
		held = held[:end]
	}
	p.Out.Write(held)
	_, err = p.SeekTo(in.FD(), 0, io.SeekEnd)
	return err
}

// printRecords prints the records that separators within text[:limit] set off. It returns the length
// of the text before them, and the new limit.
func (c *tac) printRecords(out *command.Writer, text []byte, limit int) (end, newLimit int) {
	for end = len(text); ; {
		from, to := c.lastSeparator(text[:limit])
		if from < 0 {
			return end, limit
		}
		if c.before {
			to = from
		}
		out.Write(text[to:end])
		end, limit = to, from
	}
}

// lastSeparator returns the bounds of the separator that begins last, or -1.
func (c *tac) lastSeparator(text []byte) (from, to int) {
	if c.pattern == nil {
		from = bytes.LastIndex(text, c.literal)
		return from, from + len(c.literal)
	}
	from = -1
	for window := 1; from < 0 && window/2 < len(text); window *= 2 {
		for at := max(len(text)-window, 0); at < len(text); at = from + 1 {
			start, end := c.pattern.Find(text, at)
			if start < 0 || start == len(text) {
				break
			}
			from, to = start, end
		}
	}
	return from, to
}
