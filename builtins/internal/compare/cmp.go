package compare

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/guest/bulk"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// cmpCommand compares two files byte by byte.
type cmpCommand struct {
	skip                             [2]int64
	limit                            int64
	showBytes, list, silent, version bool
}

func (c *cmpCommand) Declare(d *command.Decl) {
	c.limit = math.MaxInt64
	d.Usage("[OPTION]... FILE1 [FILE2 [SKIP1 [SKIP2]]]", "Find the first byte at which two files differ.")
	d.FailureStatus(statusTrouble)
	d.Flag("-b, -c, --print-bytes, --print-chars", "show the bytes that differ").On(&c.showBytes)
	d.Flag("-i, --ignore-initial=SKIP[:SKIP2]", "skip bytes at the start of both files, or of each").Func(func(value string) error {
		first, second, both := strings.Cut(value, ":")
		if !both {
			second = first
		}
		if err := c.setSkip(0, first); err != nil {
			return err
		}
		return c.setSkip(1, second)
	})
	d.Flag("-l, --verbose", "list every difference").On(&c.list)
	d.Flag("-n, --bytes=LIMIT", "compare no more than LIMIT bytes").Func(func(value string) error {
		n, err := parseByteCount("--bytes", value)
		c.limit = min(c.limit, n)
		return err
	})
	d.Flag("-s, --quiet, --silent", "print nothing").On(&c.silent)
	declareVersion(d, &c.version)
}

func (c *cmpCommand) setSkip(side int, value string) error {
	n, err := parseByteCount("--ignore-initial", value)
	c.skip[side] = max(c.skip[side], n)
	return err
}

func parseByteCount(option, value string) (int64, error) {
	n, err := strconv.ParseInt(value, 0, 64)
	if err != nil {
		n, err = command.ParseSize(value, option)
	}
	if err != nil || n < 0 {
		return 0, usageError("cmp", "invalid "+option+" value '"+value+"'")
	}
	return n, nil
}

func (c *cmpCommand) Run(p *command.Proc) error {
	if c.version {
		return printVersion(p)
	}
	if c.list && c.silent {
		return usageError(p.Name, "options -l and -s are incompatible")
	}
	if err := checkOperands(p, 1, 4); err != nil {
		return err
	}
	args := [...]string{"", "-", "0", "0"}
	copy(args[:], p.Args)
	if err := errors.Join(c.setSkip(0, args[2]), c.setSkip(1, args[3])); err != nil {
		return err
	}
	var in [2]*command.Reader
	for i := range in {
		var err error
		if in[i], err = p.OpenInput(args[i]); err != nil && c.silent {
			return command.Exit(statusTrouble)
		} else if err != nil {
			return fmt.Errorf("%s: %w", args[i], err)
		}
	}
	if in[0] == in[1] {
		return nil
	}
	width := len(strconv.FormatInt(min(c.limit, c.skipStart(p, in[0], 0), c.skipStart(p, in[1], 1)), 10))
	return c.compare(p, in, width)
}

// skipStart skips the start of an input, and returns the most that can be left of it.
func (c *cmpCommand) skipStart(p *command.Proc, in *command.Reader, side int) int64 {
	if stat, err := p.Fstat(in.FD()); err == nil && stat.Mode.IsRegular() {
		if at, err := p.SeekTo(in.FD(), min(c.skip[side], stat.Size), io.SeekCurrent); err == nil {
			return max(stat.Size-at, 0)
		}
	}
	_, _ = io.CopyN(io.Discard, in, c.skip[side]) // the reader keeps any error
	return math.MaxInt64
}

// nextPair returns the next bytes of two inputs, equally many. They are empty when either has ended.
func nextPair(in [2]*command.Reader, limit int64) (a, b []byte) {
	a, b = in[0].Chunk(), in[1].Chunk()
	n := int(min(int64(len(a)), int64(len(b)), limit))
	in[0].Unread(len(a) - n)
	in[1].Unread(len(b) - n)
	return a[:n], b[:n]
}

// progress is how much two inputs have been compared.
type progress struct {
	bytes, newlines int64
	midLine         bool
}

func (c *cmpCommand) compare(p *command.Proc, in [2]*command.Reader, width int) error {
	var done progress
	for done.bytes < c.limit {
		a, b := nextPair(in, c.limit-done.bytes)
		if len(a) == 0 {
			return c.reportEnd(p, in, done)
		}
		if !bytes.Equal(a, b) {
			p.Status = statusDiffers
			if !c.list {
				c.reportFirst(p.Out, in, a, b, done)
				return nil
			}
			c.listAll(p.Out, a, b, done.bytes, width)
		}
		done = progress{done.bytes + int64(len(a)), done.newlines + int64(bulk.Count(a, '\n')), a[len(a)-1] != '\n'}
	}
	return nil
}

func (c *cmpCommand) reportFirst(out *command.Writer, in [2]*command.Reader, a, b []byte, done progress) {
	if c.silent {
		return
	}
	i := 0
	for a[i] == b[i] {
		i++
	}
	out.Printf("%s %s differ: byte %d, line %d", in[0].Name, in[1].Name,
		done.bytes+int64(i)+1, done.newlines+int64(bulk.Count(a[:i], '\n'))+1)
	if c.showBytes {
		out.Printf(" is %3o %s %3o %s", a[i], caretForm(a[i]), b[i], caretForm(b[i]))
	}
	out.WriteByte('\n')
}

func (c *cmpCommand) listAll(out *command.Writer, a, b []byte, offset int64, width int) {
	octal := func(c byte) { out.WriteInt(int64(c>>6)*100+int64(c>>3&7*10+c&7), len(" 377")) }
	for i := range a {
		if a[i] == b[i] {
			continue
		}
		out.WriteInt(offset+int64(i)+1, width)
		if octal(a[i]); c.showBytes {
			out.Printf(" %-4s", caretForm(a[i]))
		}
		if octal(b[i]); c.showBytes {
			out.WriteString(" " + caretForm(b[i]))
		}
		out.WriteByte('\n')
	}
}

// caretForm shows a byte as cat -v does.
func caretForm(c byte) string {
	switch {
	case c >= 0x80:
		return "M-" + caretForm(c-0x80)
	case c < ' ' || c == 0x7f:
		return string([]byte{'^', c ^ 0x40})
	}
	return string(c)
}

func (c *cmpCommand) reportEnd(p *command.Proc, in [2]*command.Reader, done progress) error {
	for _, r := range in {
		if r.Err() != nil {
			return fmt.Errorf("%s: %w", r.Name, r.Err())
		}
	}
	short, long := in[0], in[1]
	if len(short.Peek(1)) > 0 {
		short, long = long, short
	}
	switch {
	case len(long.Peek(1)) == 0:
		return nil
	case c.silent:
		return command.Exit(statusDiffers)
	case done.bytes == 0:
		return command.Exitf(statusDiffers, "EOF on %s which is empty", short.Name)
	case c.list:
		return command.Exitf(statusDiffers, "EOF on %s after byte %d", short.Name, done.bytes)
	case done.midLine:
		return command.Exitf(statusDiffers, "EOF on %s after byte %d, in line %d", short.Name, done.bytes, done.newlines+1)
	}
	return command.Exitf(statusDiffers, "EOF on %s after byte %d, line %d", short.Name, done.bytes, done.newlines)
}
