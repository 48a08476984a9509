package text

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/ascii"
	"github.com/nacre-sh/nacre/internal/guest/bulk"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// tail prints the end of each input.
type tail struct {
	excerpt
	follower
	fromStart bool
}

func (c *tail) Declare(d *command.Decl) {
	d.Usage("[OPTION]... [FILE]...", "Print the last 10 lines of each FILE.")
	d.Rewrite(modernTail)
	d.Flag("-n, --lines=[+]NUM, -NUM", "print the last NUM lines, or with + start at line NUM").
		Func(c.setCount("number of lines")).Off(&c.bytes)
	d.Flag("-c, --bytes=[+]NUM", "the same in bytes").Func(c.setCount("number of bytes")).On(&c.bytes)
	c.excerpt.declare(d)
	c.follower.declare(d)
	d.Note("Following polls the files, every 0.02 seconds unless -s says otherwise. " +
		"-NUM may stand anywhere among the arguments, and with any number of files.")
}

// modernTail spells out a first argument such as +5, -5c or -3f, if at most one file follows it.
func modernTail(args []string) []string {
	if len(args) == 0 || len(args[0]) == 0 || args[0] == "-" || args[0] == "-c" {
		return args
	}
	files := args[1:]
	if len(files) > 0 && files[0] == "--" {
		files = files[1:]
	} else if len(files) > 0 && len(files[0]) > 1 && files[0][0] == '-' {
		return args
	}
	sign := args[0][:1]
	if len(files) > 1 || sign != "+" && sign != "-" {
		return args
	}
	count, letters := ascii.CutDigits(args[0][1:])
	if count == "" {
		count = "10"
	}
	letters, follow := strings.CutSuffix(letters, "f")
	var modern []string
	switch letters {
	case "", "l":
		modern = []string{"-n", sign + count}
	case "c":
		modern = []string{"-c", sign + count}
	case "b":
		modern = []string{"-c", sign + count + "b"}
	default:
		return args
	}
	if follow {
		modern = append(modern, "-f")
	}
	return append(modern, args[1:]...)
}

func (c *tail) setCount(what string) func(string) error {
	return func(value string) (err error) {
		c.fromStart = c.fromStart || strings.HasPrefix(value, "+")
		c.n, err = command.ParseSize(strings.TrimPrefix(value, "-"), what)
		return err
	}
}

func (c *tail) Run(p *command.Proc) error {
	if c.follow {
		return c.followInputs(p)
	}
	if c.retry {
		p.Warn("warning: --retry ignored; --retry is useful only when following")
	}
	if c.pid != 0 {
		p.Warn("warning: PID ignored; --pid=PID is useful only when following")
	}
	if c.n == 0 && !c.fromStart {
		return nil
	}
	for in := range p.Inputs() {
		c.printTitle(p, in.Name)
		if err := c.printEnd(p, in); err != nil {
			return err
		}
	}
	return nil
}

func (c *tail) printEnd(p *command.Proc, in *command.Reader) error {
	start, size, seekable := extent(p, in)
	skip := max(c.n-1, 0)
	var err error
	switch {
	case c.fromStart && !c.bytes:
		passLines(in, c.delimiter, skip, func([]byte) {})
	case c.fromStart && !seekable:
		_, _ = io.CopyN(io.Discard, in, skip) // in keeps the error
	case !seekable:
		c.printEndOfStream(p.Out, in)
		return nil
	case c.fromStart:
		_, err = p.SeekTo(in.FD(), start+min(skip, size-start), io.SeekStart)
	case c.bytes:
		_, err = p.SeekTo(in.FD(), max(start, size-c.n), io.SeekStart)
	default:
		err = c.seekLastLines(p, in, start, size)
	}
	if err != nil {
		return errors.New("error reading " + command.Quote(in.Name) + ": " + err.Error())
	}
	in.CopyTo(p.Out, -1)
	return nil
}

// extent returns the offset and the size of an unread input, if it is a file with more to read.
func extent(p *command.Proc, in *command.Reader) (start, size int64, ok bool) {
	stat, err := p.Fstat(in.FD())
	if err != nil || !stat.Mode.IsRegular() {
		return 0, 0, false
	}
	start, err = p.SeekTo(in.FD(), 0, io.SeekCurrent)
	return start, stat.Size, err == nil && start < stat.Size
}

// seekLastLines reads a file backwards, to where its last lines begin.
func (c *tail) seekLastLines(p *command.Proc, in *command.Reader, start, size int64) error {
	var room [8 << 10]byte
	target, left := size, c.n
	// The file's last byte belongs to its last line, whether it is a delimiter or not.
	for end := size - 1; left > 0; end = target {
		target = max(start, end-int64(len(room)))
		n, err := p.ReadAt(in.FD(), room[:end-target], target)
		if err != nil {
			return err
		}
		found := int64(bulk.Count(room[:n], c.delimiter))
		if found >= left {
			target += int64(beforeLines(room[:n], c.delimiter, left))
		} else if target == start {
			break
		}
		left -= found
	}
	_, err := p.SeekTo(in.FD(), target, io.SeekStart)
	return err
}

// beforeLines returns the offset that follows the nth delimiter from the end of b, or 0.
func beforeLines(b []byte, delimiter byte, n int64) int {
	end := len(b)
	for ; n > 0 && end >= 0; n-- {
		end = bytes.LastIndexByte(b[:end], delimiter)
	}
	return end + 1
}

// piece is a part of a stream, and how many lines or bytes end in it.
type piece struct {
	data  []byte
	count int64
}

// printEndOfStream keeps only the pieces that may hold the end, and reuses the others.
func (c *tail) printEndOfStream(out *command.Writer, in *command.Reader) {
	var held []piece
	var spare []byte
	var total int64
	for chunk := in.Chunk(); len(chunk) > 0; chunk = in.Chunk() {
		count := int64(len(chunk))
		if !c.bytes {
			count = int64(bulk.Count(chunk, c.delimiter))
		}
		total += count
		if last := len(held) - 1; last >= 0 && len(held[last].data) < command.BufferSize/4 {
			held[last] = piece{append(held[last].data, chunk...), held[last].count + count}
		} else {
			held, spare = append(held, piece{append(spare[:0], chunk...), count}), nil
		}
		for total-held[0].count > c.n {
			total, spare, held = total-held[0].count, held[0].data, held[1:]
		}
	}
	if len(held) == 0 || c.n == 0 {
		return
	}
	if last := held[len(held)-1].data; !c.bytes && last[len(last)-1] != c.delimiter {
		total++
	}
	for extra := total - c.n; len(held) > 0; extra, held = extra-held[0].count, held[1:] {
		switch data := held[0].data; {
		case extra <= 0:
			out.Write(data)
		case c.bytes:
			out.Write(data[extra:])
		default:
			out.Write(data[afterLines(data, c.delimiter, extra):])
		}
	}
}
