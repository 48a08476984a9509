package layout

import (
	"bytes"
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// shuf prints lines in random order.
type shuf struct {
	echo, repeat, ranged     bool
	low, size                uint64 // of the range
	most                     uint64
	output, source           string
	outputGiven, sourceGiven bool
	delimiter                byte

	lines  [][]byte
	random dice
}

func (c *shuf) Declare(d *command.Decl) {
	c.most, c.delimiter = math.MaxUint64, '\n'
	d.Usage("[OPTION]... [FILE]", "Print the lines of FILE in random order.")
	d.Flag("-e, --echo", "take the operands as the lines").On(&c.echo)
	d.Flag("-i, --input-range=LOW-HIGH", "take those numbers as the lines").Func(c.setRange)
	d.Flag("-n, --head-count=N", "print at most N lines").Func(c.setMost)
	d.Flag("-o, --output=FILE", "write to FILE").Func(setOnce(&c.output, &c.outputGiven, "multiple output files specified"))
	d.Flag("-r, --repeat", "pick each line afresh, without end unless -n is given").On(&c.repeat)
	d.Flag("--random-source=FILE", "take random bytes from FILE, which gives the order that GNU's shuf does").
		Func(setOnce(&c.source, &c.sourceGiven, "multiple random sources specified"))
	command.Set(d.Flag("-z, --zero-terminated", "lines end with NUL"), &c.delimiter, 0)
}

func (c *shuf) setRange(text string) error {
	if c.ranged {
		return errors.New("multiple -i options specified")
	}
	from, to, _ := strings.Cut(text, "-")
	low, lowErr := strconv.ParseUint(from, 10, 64)
	high, highErr := strconv.ParseUint(to, 10, 64)
	c.ranged, c.low, c.size = true, low, high-low+1
	if lowErr != nil || highErr != nil || high < low != (c.size == 0) {
		return errors.New("invalid input range: " + command.QuoteValue(text))
	}
	return nil
}

func (c *shuf) setMost(text string) error {
	n, err := strconv.ParseUint(strings.TrimLeft(text, " \t+"), 10, 64)
	if errors.Is(err, strconv.ErrSyntax) {
		return errors.New("invalid line count: " + command.QuoteValue(text))
	}
	c.most = min(c.most, n)
	return nil
}

func (c *shuf) Run(p *command.Proc) (err error) {
	switch {
	case c.echo && c.ranged:
		return command.Usagef("cannot combine -e and -i options")
	case c.ranged && len(p.Args) > 0:
		return command.Usagef("extra operand %s", command.QuoteValue(p.Args[0]))
	case !c.echo && len(p.Args) > 1:
		return command.Usagef("extra operand %s", command.QuoteValue(p.Args[1]))
	}
	if c.random.p = p; c.sourceGiven && c.most > 0 {
		if c.random.source, err = p.OpenReader(c.source); err != nil {
			return command.FileError(c.source, err)
		}
	}
	if err := c.collect(p); err != nil {
		return err
	}
	if c.repeat && c.size == 0 && c.most > 0 {
		return errors.New("no lines to repeat")
	}
	var order []uint64
	if !c.repeat {
		order = c.random.sample(min(c.most, c.size), c.size) // before the output can replace the source
	}
	if !c.outputGiven {
		c.print(p.Out, order)
		return nil
	}
	out, err := p.OpenWriter(c.output, abi.OpenReplace)
	if err == nil {
		c.print(out, order)
		err = out.Close()
	}
	if err != nil {
		return command.FileError(c.output, err)
	}
	return nil
}

func (c *shuf) collect(p *command.Proc) error {
	switch {
	case c.ranged || c.most == 0:
		return nil
	case c.echo:
		for _, arg := range p.Args {
			c.lines = append(c.lines, []byte(arg))
		}
	default:
		if err := c.read(p, append(p.Args, "-")[0]); err != nil {
			return err
		}
	}
	c.size = uint64(len(c.lines))
	return nil
}

func (c *shuf) read(p *command.Proc, name string) error {
	const largeInput = 8 << 20
	in, err := p.OpenInput(name)
	if err != nil {
		return command.FileError(name, err)
	}
	stat, _ := p.Fstat(in.FD())
	if !c.repeat && c.most != math.MaxUint64 && (!stat.Mode.IsRegular() || stat.Size > largeInput) {
		c.readSample(in)
	} else if text, _ := in.ReadAll(); len(text) > 0 {
		end := []byte{c.delimiter}
		c.lines = bytes.Split(bytes.TrimSuffix(text, end), end)
	}
	if in.Err() != nil {
		return errors.New("read error: " + in.Err().Error())
	}
	return nil
}

// readSample keeps a fair sample of c.most lines, however many go by.
func (c *shuf) readSample(in *command.Reader) {
	for seen := uint64(0); ; seen++ {
		slot := seen
		if seen >= c.most {
			slot = c.random.roll(seen + 1)
		}
		line, ok := in.BareLine(c.delimiter)
		switch {
		case !ok:
			return
		case seen < c.most:
			c.lines = append(c.lines, bytes.Clone(line))
		case slot < c.most:
			c.lines[slot] = append(c.lines[slot][:0], line...)
		}
	}
}

func (c *shuf) print(out *command.Writer, order []uint64) {
	for _, i := range order {
		c.printLine(out, i)
	}
	for left := c.most; c.repeat && left > 0 && out.Err() == nil; left-- {
		c.printLine(out, c.random.roll(c.size))
	}
}

func (c *shuf) printLine(out *command.Writer, i uint64) {
	if c.ranged {
		out.Commit(strconv.AppendUint(out.Reserve(20), c.low+i, 10))
	} else {
		out.Write(c.lines[i])
	}
	out.WriteByte(c.delimiter)
}
