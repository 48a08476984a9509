package text

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/ascii"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// uniq merges or reports runs of equal lines.
type uniq struct {
	count, noSingles, noRepeated, everyRepeat bool
	grouped                                   bool
	gapBefore, gapBetween, gapAfter           bool // where empty lines go among the runs
	fields, skip, width                       int
	fold                                      bool
	delimiter                                 byte

	out     *command.Writer
	printed bool
}

func (c *uniq) Declare(d *command.Decl) {
	c.width, c.delimiter = math.MaxInt, '\n'
	d.Usage("[OPTION]... [INPUT [OUTPUT]]", "Print the first line of each run of equal lines.")
	d.Flag("-c, --count", "put the length of its run before each line").On(&c.count)
	d.Flag("-d, --repeated", "print only lines that repeat").On(&c.noSingles)
	d.Flag("-D, --all-repeated[=GAPS]", "print all the lines that repeat; GAPS is none, prepend or separate").
		On(&c.noSingles).On(&c.everyRepeat).Func(c.setRepeatGaps)
	d.Flag("--group[=GAPS]", "print all lines, with runs set apart: separate, prepend, append or both").
		On(&c.grouped).Func(c.setGroupGaps)
	d.Flag("-u, --unique", "print only lines that do not repeat").On(&c.noRepeated)
	d.Flag("-f, --skip-fields=N, -NUM", "do not compare the first N fields").Func(setAmount(&c.fields, "fields to skip"))
	d.Flag("-s, --skip-chars=N", "nor the N bytes after those; +N does the same").Func(setAmount(&c.skip, "bytes to skip"))
	d.Flag("-w, --check-chars=N", "compare at most N bytes").Func(setAmount(&c.width, "bytes to compare"))
	d.Flag("-i, --ignore-case", "ignore the case of ASCII letters").On(&c.fold)
	command.Set(d.Flag("-z, --zero-terminated", "lines end with NUL"), &c.delimiter, 0)
}

func setAmount(n *int, what string) func(string) error {
	return func(value string) error {
		digits, rest := ascii.CutDigits(strings.TrimPrefix(value, "+"))
		if digits == "" || rest != "" {
			return errors.New(value + ": invalid number of " + what)
		}
		*n, _ = strconv.Atoi(digits) // out of range gives the largest
		return nil
	}
}

func (c *uniq) setRepeatGaps(gaps string) (err error) {
	i := 0
	if gaps != "" {
		i, err = command.Choose("--all-repeated", gaps, "none", "prepend", "separate")
	}
	c.gapBefore, c.gapBetween = i == 1, i != 0
	return err
}

func (c *uniq) setGroupGaps(gaps string) (err error) {
	i := 2
	if gaps != "" {
		i, err = command.Choose("--group", gaps, "prepend", "append", "separate", "both")
	}
	c.gapBefore, c.gapBetween, c.gapAfter = i == 0 || i == 3, true, i == 1 || i == 3
	return err
}

// operands returns the names of the input and the output.
func (c *uniq) operands(p *command.Proc) ([]string, error) {
	var names []string
	for i, arg := range p.Args {
		option := strings.HasPrefix(arg, "+") && (p.DashDash < 0 || i < p.DashDash)
		if !option || setAmount(&c.skip, "")(arg) != nil {
			names = append(names, arg)
		}
	}
	switch {
	case len(names) > 2:
		return nil, command.Usagef("extra operand %s", command.QuoteValue(names[2]))
	case c.grouped && (c.count || c.noSingles || c.noRepeated):
		return nil, command.Usagef("--group is mutually exclusive with -c/-d/-D/-u")
	case c.count && c.everyRepeat:
		return nil, command.Usagef("printing all duplicated lines and repeat counts is meaningless")
	}
	return append(names, "-", "-"), nil
}

func (c *uniq) Run(p *command.Proc) error {
	names, err := c.operands(p)
	if err != nil {
		return err
	}
	in, err := p.OpenInput(names[0])
	if err != nil {
		return command.FileError(names[0], err)
	}
	if c.out = p.Out; names[1] != "-" {
		if c.out, err = p.OpenWriter(names[1], abi.OpenReplace); err != nil {
			return command.FileError(names[1], err)
		}
	}
	c.filter(in)
	if c.out != p.Out {
		if err := c.out.Close(); err != nil {
			return errors.New("write error: " + err.Error())
		}
	}
	if in.Err() != nil {
		return errors.New("error reading " + command.Quote(in.Name))
	}
	return nil
}

func (c *uniq) filter(in *command.Reader) {
	var held, heldKey, saved []byte // the line that stands for the run
	var length int64
	whole := c.fields == 0 && c.skip == 0 && c.width == math.MaxInt
	// Without these options a line need not wait for the end of its run.
	prompt := !c.count && !c.noSingles && !c.noRepeated
	source := batch{in: in, delimiter: c.delimiter}
	for text, lines := source.next(); len(lines) > 0; text, lines = source.next() {
		for _, span := range lines {
			line := text[span.Start:span.End]
			key := line
			if !whole {
				key = c.key(line)
			}
			if length > 0 && len(key) == len(heldKey) && (string(key) == string(heldKey) || c.fold && equalFold(key, heldKey)) {
				if length++; c.grouped {
					c.print(line, false)
				} else if c.everyRepeat {
					c.print(held, length == 2)
					held, heldKey = line, key
				}
				continue
			}
			if prompt {
				c.print(line, true)
			} else {
				c.endRun(held, length)
			}
			held, heldKey, length = line, key, 1
		}
		saved = append(saved[:0], held...)
		held, heldKey = saved, c.key(saved)
	}
	if !prompt {
		c.endRun(held, length)
	}
	if c.gapAfter && c.printed {
		c.out.WriteByte(c.delimiter)
	}
}

func (c *uniq) key(line []byte) []byte {
	line = line[skipFields(line, c.fields):]
	line = line[min(c.skip, len(line)):]
	return line[:min(c.width, len(line))]
}

// equalFold compares two slices of one length.
func equalFold(a, b []byte) bool {
	for i, x := range a {
		if ascii.Upper(x) != ascii.Upper(b[i]) {
			return false
		}
	}
	return true
}

func (c *uniq) endRun(line []byte, length int64) {
	if length == 0 || length == 1 && c.noSingles || length > 1 && c.noRepeated {
		return
	}
	if c.count {
		c.out.WriteInt(length, 7)
		c.out.WriteByte(' ')
	}
	c.print(line, false)
}

func (c *uniq) print(line []byte, startsRun bool) {
	b := c.out.Reserve(len(line) + 2)
	if startsRun && (c.gapBefore || c.gapBetween && c.printed) {
		b = append(b, c.delimiter)
	}
	c.out.Commit(append(append(b, line...), c.delimiter))
	c.printed = true
}
