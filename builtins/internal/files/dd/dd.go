// Package dd is the dd command.
package dd

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"time"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// New returns the command.
func New() command.Command { return new(dd) }

type dd struct {
	in, out               side
	bothSizes, recordSize int64
	count                 amount
	conv, status          words

	p         *command.Proc
	converter converter
	pending   []byte // what does not yet fill an output block
	written   int64
}

// side is the input or the output.
type side struct {
	name          string
	isFile        bool
	fd            abi.FD
	size          int64 // of a block
	skip          amount
	flags         words
	full, partial int64 // blocks so far
}

func (s *side) tally(n int) {
	if int64(n) == s.size {
		s.full++
	} else {
		s.partial++
	}
}

func (s *side) open(p *command.Proc, flags abi.OpenFlags) (err error) {
	if !s.isFile {
		return nil
	}
	if s.flags.has("nofollow") {
		flags |= abi.OpenNoFollow
	}
	if s.fd, err = p.Open(s.name, flags, 0o666); err != nil {
		return fmt.Errorf("failed to open %s: %w", command.Quote(s.name), err)
	}
	return nil
}

func (c *dd) Declare(d *command.Decl) {
	d.Usage("[NAME=VALUE]...", "Copy standard input to standard output in blocks, and report how many.")
	d.Note("if=FILE, of=FILE        read or write FILE\n" +
		"bs=N, ibs=N, obs=N      the size of a block: of both sides, the input or the output (512)\n" +
		"count=N, skip=N, seek=N blocks to copy, and to pass over in the input and output; with B, bytes\n" +
		"cbs=N                   the size of a record, for block and unblock\n" +
		"status=LEVEL            none, noxfer or progress (which prints only the final report)\n" +
		"conv=LIST               " + conversions + "\n" +
		"iflag=LIST, oflag=LIST  " + fileFlags)
	d.Note("A block is held in memory. The words about caches and holes have no effect, and an error in reading ends the copy even with noerror.")
}

func (c *dd) Run(p *command.Proc) error {
	c.p = p
	if err := c.readOperands(p.Args); err != nil {
		return err
	}
	if err := c.in.open(p, abi.OpenRead); err != nil {
		return err
	}
	if err := c.openOutput(); err != nil {
		return err
	}
	c.converter = newConverter(c.conv, c.recordSize)
	start := time.Now()
	if err := c.copy(); err != nil {
		p.Errorf("%v", err)
	}
	c.report(time.Since(start))
	return nil
}

func (c *dd) openOutput() error {
	flags, offset := abi.OpenWrite, c.out.skip.inBytes(c.out.size)
	truncates := c.out.isFile && !c.conv.has("notrunc")
	for flag, wanted := range map[abi.OpenFlags]bool{
		abi.OpenCreate: !c.conv.has("nocreat"), abi.OpenExclusive: c.conv.has("excl"),
		abi.OpenAppend: c.out.flags.has("append"), abi.OpenTruncate: truncates && offset == 0,
	} {
		if wanted {
			flags |= flag
		}
	}
	if err := c.out.open(c.p, flags); err != nil || offset == 0 {
		return err
	}
	if stat, _ := c.p.Fstat(c.out.fd); truncates && stat.Mode.IsRegular() {
		if err := c.p.Truncate(c.out.fd, offset); err != nil {
			return fmt.Errorf("failed to truncate to %d bytes in output file %s: %w", offset, command.Quote(c.out.name), err)
		}
	}
	if _, err := c.p.SeekTo(c.out.fd, offset, io.SeekCurrent); err != nil {
		return fmt.Errorf("%s: cannot seek: %w", command.QuoteIfNeeded(c.out.name), err)
	}
	return nil
}

func (c *dd) skipInput(stat *abi.Stat) error {
	left := c.in.skip.inBytes(c.in.size)
	if left == 0 {
		return nil
	}
	if offset, err := c.p.SeekTo(c.in.fd, left, io.SeekCurrent); err == nil {
		if left = offset - stat.Size; !stat.Mode.IsRegular() {
			left = 0
		}
	} else {
		for buffer, n := c.p.Borrow(), 1; left > 0 && n > 0; left -= int64(n) {
			if n, err = c.read(buffer[:min(left, int64(len(buffer)))], false); err != nil {
				return err
			}
		}
	}
	if left > 0 && !c.status.has("none") {
		c.p.Warn(command.QuoteIfNeeded(c.in.name) + ": cannot skip to specified offset")
	}
	return nil
}

func (c *dd) read(b []byte, fill bool) (size int, err error) {
	for {
		n, err := c.p.Read(c.in.fd, b[size:])
		if err != nil {
			return size, fmt.Errorf("error reading %s: %w", command.Quote(c.in.name), err)
		}
		if size += n; n == 0 || size == len(b) || !fill {
			return size, nil
		}
	}
}

func (c *dd) copy() error {
	stat, _ := c.p.Fstat(c.in.fd)
	if err := c.skipInput(&stat); err != nil {
		return err
	}
	// Only a pipe gives short blocks: the kernel's own bound on one read must not show.
	fill := c.in.flags.has("fullblock") || stat.Mode.Type() != abi.ModeFIFO
	pads, size := c.conv.has("sync"), c.in.size
	if stat.Mode.IsRegular() {
		size = min(size, max(stat.Size, command.BufferSize)+1)
	}
	var buffer []byte
	for left := c.count.inBytes(c.in.size); left > 0; left -= c.in.size {
		if buffer == nil {
			buffer = make([]byte, min(size, left, math.MaxInt32))
		}
		n, err := c.read(buffer[:min(int64(len(buffer)), left)], fill)
		if err != nil {
			return err
		} else if n == 0 {
			break
		}
		c.in.tally(n)
		block := buffer[:n]
		for pads && int64(len(block)) < c.in.size {
			block = append(block, c.converter.padding())
		}
		if err := c.emit(c.converter.convert(block), c.bothSizes > 0 && c.converter.isIdentity()); err != nil {
			return err
		}
	}
	return c.emit(c.converter.finish(), true)
}

// emit writes whole output blocks, and with all the short one that remains.
func (c *dd) emit(b []byte, all bool) error {
	if len(c.pending) > 0 {
		c.pending = append(c.pending, b...)
		b = c.pending
	}
	size := len(b)
	if !all {
		size -= int(int64(size) % c.out.size)
	}
	if size == 0 && len(c.pending) > 0 {
		return nil
	}
	if size > 0 {
		n, err := c.p.Write(c.out.fd, b[:size])
		if c.written += int64(n); err == abi.EPIPE {
			c.p.Abort(abi.ExitBrokenPipe)
		} else if err != nil {
			return fmt.Errorf("error writing %s: %w", command.Quote(c.out.name), err)
		}
	}
	c.out.full += int64(size) / c.out.size
	c.out.partial += min(int64(size)%c.out.size, 1)
	c.pending = append(c.pending[:0], b[size:]...)
	return nil
}

func (c *dd) report(elapsed time.Duration) {
	if c.status.has("none") {
		return
	}
	text := fmt.Sprintf("%d+%d records in\n%d+%d records out\n", c.in.full, c.in.partial, c.out.full, c.out.partial)
	if n := c.converter.truncated; n > 0 {
		text += countOf(n, "truncated record") + "\n"
	}
	if !c.status.has("noxfer") {
		text += countOf(c.written, "byte")
		if bytes := float64(c.written); bytes >= 1024 {
			text += " (" + scaled(bytes, 1000) + ", " + scaled(bytes, 1024) + ")"
		} else if bytes >= 1000 {
			text += " (" + scaled(bytes, 1000) + ")"
		}
		seconds := max(elapsed, 1).Seconds()
		text += fmt.Sprintf(" copied, %.6g s, %s/s\n", seconds, scaled(float64(c.written)/seconds, 1000))
	}
	c.p.WriteStderr(text)
}

func countOf(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.FormatInt(n, 10) + " " + noun
}

// scaled returns a number of bytes, rounded to the nearest, as in "1.5 kB" or "12 MiB".
func scaled(n, base float64) string {
	prefixes, unit := "kMGTPE", "B"
	if base == 1024 {
		prefixes, unit = "KMGTPE", "iB"
	}
	for n /= base; n >= base-0.5 && len(prefixes) > 1; n /= base {
		prefixes = prefixes[1:]
	}
	decimals := 0
	if n < 9.95 {
		decimals = 1
	}
	return strconv.FormatFloat(n, 'f', decimals, 64) + " " + prefixes[:1] + unit
}
