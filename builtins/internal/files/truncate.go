package files

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// truncate sets the lengths of files.
type truncate struct {
	size                        int64
	operator                    byte // zero for a plain size
	hasSize, noCreate, inBlocks bool
	reference                   string
}

func (c *truncate) Declare(d *command.Decl) {
	d.Usage("OPTION... FILE...", "Cut each FILE short, or extend it with zeros.")
	d.Flag("-s, --size=SIZE", "the new length").Func(c.setSize).On(&c.hasSize)
	d.Flag("-r, --reference=RFILE", "start from the length of RFILE").String(&c.reference)
	d.Flag("-c, --no-create", "make no file").On(&c.noCreate)
	d.Flag("-o, --io-blocks", "SIZE counts blocks of 4096 bytes").On(&c.inBlocks)
	d.Note("Before SIZE, + adds it, - subtracts it, < means at most, > at least, and / and % round down and up to a multiple.")
}

func (c *truncate) setSize(value string) (err error) {
	number := strings.TrimLeft(value, " \t")
	if c.operator = 0; number != "" && strings.IndexByte("+-<>/%", number[0]) >= 0 {
		c.operator, number = number[0], number[1:]
	}
	switch c.size, err = command.ParseSize(number, ""); {
	case err != nil:
		return errors.New("Invalid number: " + command.QuoteValue(value))
	case c.size == 0 && (c.operator == '/' || c.operator == '%'):
		return errors.New("division by zero")
	}
	return nil
}

func (c *truncate) Run(p *command.Proc) error {
	switch {
	case !c.hasSize && c.reference == "":
		return command.Usagef("you must specify either ‘--size’ or ‘--reference’")
	case c.hasSize && c.reference != "" && c.operator == 0:
		return command.Usagef("you must specify a relative ‘--size’ with ‘--reference’")
	case c.inBlocks && !c.hasSize:
		return command.Usagef("‘--io-blocks’ was specified but ‘--size’ was not")
	case len(p.Args) == 0:
		return command.Usagef("missing file operand")
	case c.inBlocks:
		c.size = min(c.size, math.MaxInt64/ioBlock) * ioBlock
	}
	if c.reference != "" {
		stat, err := p.Stat(c.reference)
		if err != nil {
			return fmt.Errorf("cannot stat %s: %w", quote(c.reference), err)
		}
		if c.size, c.operator = c.newSize(stat.Size), 0; !c.hasSize {
			c.size = stat.Size
		}
	}
	for _, path := range p.Args {
		c.resize(p, path)
	}
	return nil
}

func (c *truncate) resize(p *command.Proc, path string) {
	flags := abi.OpenWrite | abi.OpenCreate
	if c.noCreate {
		flags = abi.OpenWrite
	}
	fd, err := p.Open(path, flags, 0o666)
	if err != nil {
		if err != abi.ENOENT || !c.noCreate {
			p.Errorf("cannot open %s for writing: %v", quote(path), err)
		}
		return
	}
	defer p.Close(fd)
	stat, err := p.Fstat(fd)
	size := c.newSize(stat.Size)
	if err == nil {
		err = p.Truncate(fd, size)
	}
	if err != nil {
		p.Errorf("failed to truncate %s at %d bytes: %v", quote(path), size, err)
	}
}

func (c *truncate) newSize(old int64) int64 {
	switch c.operator {
	case '+':
		return old + min(c.size, math.MaxInt64-old)
	case '-':
		return max(old-c.size, 0)
	case '<':
		return min(old, c.size)
	case '>':
		return max(old, c.size)
	case '/':
		return old - old%c.size
	case '%':
		return old + (c.size-old%c.size)%c.size
	}
	return c.size
}
