// Package split is the split command.
package split

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/bulk"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// New returns the command.
func New() command.Command { return new(split) }

// method is how the input is divided.
type method uint8

const (
	unsaid method = iota
	byLines
	byBytes
	byLinesUpToBytes
	intoChunks
)

type split struct {
	method    method
	n         int64
	only      int64  // the one chunk to print, counted from 1
	dealing   string // of chunks: "", "l" or "r"
	separator byte
	pieces    pieces
	in        *command.Reader
}

func (c *split) Declare(d *command.Decl) {
	c.n, c.separator, c.pieces.alphabet = 1000, '\n', "abcdefghijklmnopqrstuvwxyz"
	d.Usage("[OPTION]... [FILE [PREFIX]]", "Write FILE in pieces of 1000 lines named PREFIXaa, PREFIXab and so on. PREFIX is otherwise x.")
	d.Flag("-l, --lines=NUM, -NUM", "put NUM lines in each piece").Func(c.setMethod(byLines, "number of lines"))
	d.Flag("-b, --bytes=SIZE", "put SIZE bytes in each").Func(c.setMethod(byBytes, "number of bytes"))
	d.Flag("-C, --line-bytes=SIZE", "put as many lines as fit in SIZE bytes").Func(c.setMethod(byLinesUpToBytes, "number of bytes"))
	d.Flag("-n, --number=[l/|r/][K/]N", "make N pieces: l keeps lines whole, r deals them in turn, K prints only that piece").Func(c.setChunks)
	d.Flag("-t, --separator=CHAR", `lines end with CHAR; \0 is NUL`).Func(c.setSeparator)
	d.Flag("-a, --suffix-length=N", "use suffixes of N characters").Int(&c.pieces.length, 0, "suffix length")
	d.Flag("-d", "use decimal suffixes").Func(c.pieces.setAlphabet("0123456789", "numerical"))
	d.Flag("--numeric-suffixes[=FROM]", "the same, from this number").Func(c.pieces.setAlphabet("0123456789", "numerical"))
	d.Flag("-x", "use hexadecimal suffixes").Func(c.pieces.setAlphabet("0123456789abcdef", "hexadecimal"))
	d.Flag("--hex-suffixes[=FROM]", "the same, from this number").Func(c.pieces.setAlphabet("0123456789abcdef", "hexadecimal"))
	d.Flag("--additional-suffix=TEXT", "end each name with TEXT").String(&c.pieces.extension)
	d.Flag("-e, --elide-empty-files", "with -n, make no empty piece").On(&c.pieces.skipEmpty)
	d.Flag("--filter=COMMAND", "pipe each piece into a shell command, which gets its name in $FILE").String(&c.pieces.filter)
	d.Flag("-u, --unbuffered", "with -n r/, pass each line on at once").On(&c.pieces.unbuffered)
	d.Flag("--verbose", "name each piece").On(&c.pieces.verbose)
}

func (c *split) setMethod(m method, what string) func(string) error {
	return func(value string) (err error) {
		if c.method != unsaid {
			return command.Usagef("cannot split in more than one way")
		}
		c.method = m
		if c.n, err = command.ParseSize(value, what); err == nil && c.n == 0 {
			return fmt.Errorf("invalid %s: %s: %w", what, command.QuoteValue(value), abi.ERANGE)
		}
		return err
	}
}

func (c *split) setChunks(value string) error {
	if strings.HasPrefix(value, "l/") || strings.HasPrefix(value, "r/") {
		c.dealing, value = value[:1], value[2:]
	}
	only, count, selects := strings.Cut(value, "/")
	if !selects {
		count = only
	}
	if err := c.setMethod(intoChunks, "number of chunks")(count); err != nil || !selects {
		return err
	}
	if c.only, _ = strconv.ParseInt(only, 10, 64); c.only < 1 || c.only > c.n {
		return fmt.Errorf("invalid chunk number: %s: %w", command.QuoteValue(only), abi.ERANGE)
	}
	return nil
}

func (c *split) setSeparator(value string) error {
	switch {
	case value == `\0`:
		c.separator = 0
	case value == "":
		return errors.New("empty record separator")
	case len(value) > 1:
		return errors.New("multi-character separator " + command.QuoteValue(value))
	default:
		c.separator = value[0]
	}
	return nil
}

func (c *split) Run(p *command.Proc) (err error) {
	if len(p.Args) > 2 {
		return command.Usagef("extra operand %s", command.QuoteValue(p.Args[2]))
	}
	operands := []string{"-", "x"}
	copy(operands, p.Args)
	expected := int64(0)
	if c.method == intoChunks {
		expected = c.n
	}
	if err := c.pieces.prepare(p, operands[1], expected); err != nil {
		return err
	}
	if c.in, err = p.OpenInput(operands[0]); err != nil {
		return fmt.Errorf("cannot open %s for reading: %w", command.Quote(operands[0]), err)
	}
	c.pieces.input, _ = p.Fstat(c.in.FD())
	switch {
	case c.dealing == "r":
		err = c.deal()
	case c.method == intoChunks:
		err = c.divide()
	default:
		for err == nil && len(c.in.Peek(1)) > 0 {
			err = c.pieces.write(c.fill)
		}
	}
	if c.in.Err() != nil {
		return fmt.Errorf("%s: %w", command.QuoteIfNeeded(c.in.Name), c.in.Err())
	}
	return err
}

// fill writes one piece.
func (c *split) fill(out *command.Writer) {
	switch c.method {
	case byBytes:
		c.copyBytes(out, c.n)
	case byLinesUpToBytes:
		ahead := c.in.Peek(int(min(c.n, 1<<40)) + 1)
		size := min(int64(len(ahead)), c.n)
		if end := bytes.LastIndexByte(ahead[:size], c.separator); end >= 0 && int64(len(ahead)) >= c.n {
			size = int64(end) + 1
		}
		c.copyBytes(out, size)
	default:
		c.copyLines(out, c.n)
	}
}

// copyBytes and copyLines consume their input even if out has failed, as a filter may stop reading.

func (c *split) copyBytes(out *command.Writer, n int64) {
	for chunk := []byte{0}; n > 0 && len(chunk) > 0; n -= int64(len(chunk)) {
		if chunk = c.in.Chunk(); int64(len(chunk)) > n {
			c.in.Unread(len(chunk) - int(n))
			chunk = chunk[:n]
		}
		put(out, chunk)
	}
}

func (c *split) copyLines(out *command.Writer, n int64) (size int64) {
	for n > 0 {
		chunk := c.in.Chunk()
		if len(chunk) == 0 {
			break
		}
		end := len(chunk)
		if n >= int64(len(chunk)) {
			n -= int64(bulk.Count(chunk, c.separator))
		} else {
			for end = 0; n > 0 && end < len(chunk); {
				if end++; chunk[end-1] == c.separator {
					n--
				}
			}
		}
		c.in.Unread(len(chunk) - end)
		put(out, chunk[:end])
		size += int64(end)
	}
	return size
}

// put writes b, or drops it if out is nil.
func put(out *command.Writer, b []byte) {
	if out != nil {
		out.Write(b)
	}
}

// divide makes c.n pieces of about one size.
func (c *split) divide() error {
	if !c.pieces.input.Mode.IsRegular() && len(c.in.Peek(1)) > 0 {
		return errors.New(command.QuoteIfNeeded(c.in.Name) + ": cannot determine file size")
	}
	size, done := c.pieces.input.Size, int64(0)
	for i := int64(1); i <= cmp.Or(c.only, c.n); i++ {
		end := min(i*max(size/c.n, 1), size)
		if i == c.n {
			end = size
		}
		fill := func(out *command.Writer) {
			switch {
			case done >= end:
			case c.dealing == "l":
				c.copyBytes(out, end-1-done)
				done = end - 1 + c.copyLines(out, 1)
			default:
				c.copyBytes(out, end-done)
				done = end
			}
		}
		switch {
		case i == c.only:
			fill(c.pieces.p.Out)
		case c.only > 0:
			fill(nil)
		case done < end || !c.pieces.skipEmpty:
			if err := c.pieces.write(fill); err != nil {
				return err
			}
		}
	}
	return nil
}

// deal gives one line to each piece in turn.
func (c *split) deal() (err error) {
	var open []*piece
	for i := int64(0); err == nil; i++ {
		line := c.in.Line(c.separator)
		if len(line) == 0 && (i >= c.n || c.pieces.skipEmpty || c.only > 0) {
			break
		}
		if c.only > 0 {
			if i%c.n+1 == c.only {
				c.pieces.p.Out.Write(line)
			}
			continue
		}
		if i < c.n {
			var next *piece
			if next, err = c.pieces.open(); err != nil {
				break
			}
			open = append(open, next)
		}
		if open[i%c.n].Write(line); c.pieces.unbuffered {
			open[i%c.n].Flush()
		}
	}
	for _, piece := range open {
		err = cmp.Or(err, c.pieces.finish(piece))
	}
	return err
}
