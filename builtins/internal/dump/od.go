package dump

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/ascii"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// od dumps its inputs in octal and other formats.
type od struct {
	window
	formats                []odFormat
	radix                  uint64 // of addresses, or 0 for none
	width, shortestString  int64  // negative unless given
	bigEndian, all, modern bool
}

func (c *od) Declare(d *command.Decl) {
	c.limit, c.radix, c.width, c.shortestString = -1, 8, -1, -1
	d.Usage("[OPTION]... [FILE]... [[+]OFFSET[.][b]]", "Show the bytes of the FILEs, by default as octal words.")
	d.Note("A TYPE is a (names), c (characters), or d, u, o, x or f (signed, unsigned, octal, hexadecimal, floating) " +
		"with a size in bytes. A z after it adds the text of each line. Long doubles are not supported.")
	d.Flag("-A, --address-radix=RADIX", "show offsets in d, o or x, or with n not at all").Func(c.setRadix).On(&c.modern)
	d.Flag("--endian=ORDER", "read numbers as big or little (the default)").Func(func(value string) error {
		i, err := command.Choose("--endian", value, "little", "big")
		c.bigEndian = i == 1
		return err
	})
	d.Flag("-j, --skip-bytes=BYTES", "skip BYTES first").Func(odCount(&c.skip, "-j", "")).On(&c.modern)
	d.Flag("-N, --read-bytes=BYTES", "read no more than BYTES").Func(odCount(&c.limit, "-N", "")).On(&c.modern)
	d.Flag("-S BYTES, --strings[=BYTES]", "show only strings of at least BYTES (default 3) that end with NUL").
		Func(odCount(&c.shortestString, "-S", "3")).On(&c.modern)
	d.Flag("-t, --format=TYPE", "add the formats in TYPE").Func(c.addFormats).On(&c.modern)
	d.Flag("-v, --output-duplicates", "show repeated lines instead of *").On(&c.all).On(&c.modern)
	d.Flag("-w[BYTES], --width[=BYTES]", "show BYTES (default 32) on a line").Func(odCount(&c.width, "-w", "32")).On(&c.modern)
	d.Flag("--traditional", "accept an offset and a label as operands").Unsupported("use -j to skip bytes")
	for _, short := range [...][2]string{
		{"-a", "a"}, {"-b", "o1"}, {"-c", "c"}, {"-d", "u2"}, {"-D", "u4"}, {"-f", "f4"}, {"-e, -F", "f8"}, {"-i", "d4"},
		{"-l, -I, -L", "d8"}, {"-o, -B", "o2"}, {"-O", "o4"}, {"-s", "d2"}, {"-x, -h", "x2"}, {"-X, -H", "x4"},
	} {
		d.Flag(short[0], "the same as -t "+short[1]).Func(func(string) error { return c.addFormats(short[1]) })
	}
}

func (c *od) setRadix(value string) error {
	first := (value + "\x00")[0]
	i := strings.IndexByte("doxn", first)
	if i < 0 {
		return fmt.Errorf("invalid output address radix '%c'; it must be one character from [doxn]", first)
	}
	c.radix = [...]uint64{10, 8, 16, 0}[i]
	return nil
}

func odCount(n *int64, option, omitted string) func(string) error {
	return func(value string) error {
		if value == "" {
			value = omitted
		}
		var ok bool
		if *n, ok = parseCount(value); ok {
			return nil
		}
		if value != "" && ascii.IsDigit(value[0]) {
			return fmt.Errorf("invalid suffix in %s argument '%s'", option, value)
		}
		return fmt.Errorf("invalid %s argument '%s'", option, value)
	}
}

// parseCount reads a number as C spells it, with one of the suffixes of [command.ParseSize].
func parseCount(text string) (int64, bool) {
	n, suffix := cutNumber(text)
	size, err := command.ParseSize(strconv.FormatInt(n, 10)+suffix, "")
	return size, err == nil && n >= 0 && suffix != text && (suffix == "" || !ascii.IsDigit(suffix[0]))
}

// cutNumber reads a decimal, octal or hexadecimal number from the start of text, as strtol does.
func cutNumber(text string) (n int64, rest string) {
	digits, base := "0123456789", 10
	number, negative := strings.CutPrefix(strings.TrimPrefix(strings.TrimLeft(text, " \t"), "+"), "-")
	if len(number) > 2 && strings.EqualFold(number[:2], "0x") {
		number, digits, base = number[2:], lowerHex+upperHex, 16
	} else if strings.HasPrefix(number, "0") {
		digits, base = digits[:8], 8
	}
	if rest = strings.TrimLeft(number, digits); rest == number {
		return 0, text
	}
	n, _ = strconv.ParseInt(number[:len(number)-len(rest)], base, 64) // out of range gives the largest
	if negative {
		n = -n
	}
	return n, rest
}

// takeOffset reads a last operand that is an offset in the old style.
func (c *od) takeOffset(p *command.Proc) {
	n := len(p.Args)
	if c.modern || n == 0 || n > 2 {
		return
	}
	text, plus := strings.CutPrefix(p.Args[n-1], "+")
	if text == "" || !ascii.IsDigit(text[0]) || n == 1 && !plus {
		return
	}
	if !strings.HasPrefix(strings.ToLower(text), "0x") {
		text = "0" + text
	}
	if offset, ok := parseCount(text); ok {
		c.skip, p.Args = offset, p.Args[:n-1]
	}
}

func (c *od) Run(p *command.Proc) error {
	c.takeOffset(p)
	switch {
	case c.shortestString >= 0 && c.formats != nil:
		return errors.New("no type may be specified when dumping strings")
	case c.width > maxLine:
		return command.Unsupported("a width above 1 MiB", "use -An -v and join the lines with tr")
	case c.shortestString >= 0:
		c.dumpStrings(p)
	default:
		c.dump(p)
	}
	if c.skip > 0 && c.opened {
		return errors.New("cannot skip past end of combined input")
	}
	return nil
}

func (c *od) appendAddress(b []byte, address int64) []byte {
	switch c.radix {
	case 0:
		return b
	case 16:
		return appendNumber(b, uint64(address), 16, 6, '0')
	}
	return appendNumber(b, uint64(address), c.radix, 7, '0')
}

// layOut settles the bytes on a line, and the columns in which each format shows them.
func (c *od) layOut(p *command.Proc) (width, columns int) {
	if c.formats == nil {
		_ = c.addFormats("o2") // is valid
	}
	unit := 1
	for _, f := range c.formats {
		unit = max(unit, f.size)
	}
	switch width = int(c.width); {
	case width < 0:
		width = 16
	case width == 0 || width%unit != 0:
		p.Warnf("warning: invalid width %d; using %d instead", width, unit)
		width = unit
	}
	for _, f := range c.formats {
		columns = max(columns, (f.columns+1)*width/f.size)
	}
	return width, columns
}

func (c *od) dump(p *command.Proc) {
	width, columns := c.layOut(p)
	address, indent := c.skip, len(c.appendAddress(nil, 0))
	var seen repeats
	c.blocks(p, width, func(block []byte) {
		if c.all || !seen.hides(p.Out, block) {
			b := c.appendAddress(p.Out.Reserve(1024), address)
			for i := range c.formats {
				b = c.formats[i].appendLine(appendRepeat(b, ' ', min(i, 1)*indent), block, width, columns, c.bigEndian)
			}
			p.Out.Commit(b)
		}
		address += int64(len(block))
	})
	if c.radix != 0 && c.opened && c.skip == 0 {
		p.Out.Write(append(c.appendAddress(nil, address), '\n'))
	}
}

func (c *od) dumpStrings(p *command.Proc) {
	address := c.skip
	var run []byte
	c.blocks(p, command.BufferSize, func(block []byte) {
		for _, char := range block {
			if address++; isPrintable(char) {
				run = append(run, char)
				continue
			}
			if char == 0 && int64(len(run)) >= c.shortestString {
				if c.radix != 0 {
					p.Out.Write(append(c.appendAddress(nil, address-int64(len(run))-1), ' '))
				}
				p.Out.Write(append(run, '\n'))
			}
			run = run[:0]
		}
	})
}
