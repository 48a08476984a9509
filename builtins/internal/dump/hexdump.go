package dump

import (
	"errors"
	"fmt"
	"strings"

	"github.com/nacre-sh/nacre/internal/guest/command"
)

// hexdump shows its inputs by formats, each of which prints every block in turn.
type hexdump struct {
	window
	formats        []hexFormat
	ending         []hexField // printed once, after all the data
	all, canonical bool
}

func (c *hexdump) Declare(d *command.Decl) {
	c.limit = -1
	preset := func(unit string) func(string) error {
		return func(string) error { return c.addPreset(unit) }
	}
	count := func(n *int64, what string) func(string) error {
		return func(value string) error {
			var ok bool
			if *n, ok = parseCount(value); !ok {
				return fmt.Errorf("failed to parse %s: '%s': Invalid argument", what, value)
			}
			return nil
		}
	}
	d.Usage("[OPTION]... [FILE]...", "Show the bytes of the FILEs in hexadecimal or by a format.")
	d.Note(`A FORMAT is a list of units such as 16/1 "%02x ": a count of repeats, a count of bytes and a text for printf. ` +
		"%_ax is the offset and %_Ax the final one; %_c, %_p and %_u show a character with an escape, a dot or a name.")
	d.Flag("-b, --one-byte-octal", "show bytes in octal").Func(preset(`16/1 "%03o "`))
	d.Flag("-c, --one-byte-char", "show characters").Func(preset(`16/1 "%3_c "`))
	d.Flag("-C, --canonical", "show bytes in hexadecimal and as text").Func(func(string) error { return c.addCanonical() })
	d.Flag("-d, --two-bytes-decimal", "show words in decimal").Func(preset(`8/2 "  %05u "`))
	d.Flag("-o, --two-bytes-octal", "show words in octal").Func(preset(`8/2 " %06o "`))
	d.Flag("-x, --two-bytes-hex", "show words in hexadecimal").Func(preset(`8/2 "   %04x "`))
	d.Flag("-e, --format=FORMAT", "show each block by FORMAT").Func(c.addFormat)
	d.Flag("-f, --format-file=FILE", "read formats from FILE").Unsupported("give each with -e")
	d.Flag("-L[WHEN], --color[=WHEN]", "obey colours in formats").Unsupported("leave the colours out")
	d.Flag("-n, --length=BYTES", "read no more than BYTES").Func(count(&c.limit, "length"))
	d.Flag("-s, --skip=BYTES", "skip BYTES first").Func(count(&c.skip, "offset"))
	d.Flag("-v, --no-squeezing", "show repeated blocks instead of *").On(&c.all)
	if c.canonical {
		_ = c.addCanonical() // is valid
	}
}

func (c *hexdump) addPreset(unit string) error {
	return errors.Join(c.addFormat(`"%07.7_Ax\n"`), c.addFormat(`"%07.7_ax " `+unit+` "\n"`))
}

func (c *hexdump) addCanonical() error {
	return errors.Join(c.addFormat(`"%08.8_Ax\n"`),
		c.addFormat(`"%08.8_ax  " 8/1 "%02x " "  " 8/1 "%02x " "  |"`), c.addFormat(`16/1 "%_p" "|\n"`))
}

// settle returns the size of a block, and lets each format's last unit repeat to fill one.
func (c *hexdump) settle() (size int) {
	for _, f := range c.formats {
		size = max(size, f.size())
	}
	for _, f := range c.formats {
		if len(f) == 0 {
			continue
		}
		if last := &f[len(f)-1]; !last.counted && last.size > 0 {
			last.repeats += (size - f.size()) / last.size
		}
	}
	return size
}

func (c *hexdump) Run(p *command.Proc) error {
	if c.formats == nil {
		_ = c.addPreset(`8/2 "%04x "`) // is valid
	}
	size, start := c.settle(), c.skip
	if size > maxLine {
		return command.Unsupported("a block above 1 MiB", "use a smaller count")
	}
	if size == 0 || c.limit == 0 {
		return nil
	}
	address := start
	var seen repeats
	c.blocks(p, size, func(block []byte) {
		if c.all || !seen.hides(p.Out, block) {
			for _, f := range c.formats {
				f.print(p.Out, block, address)
			}
		}
		address += int64(len(block))
	})
	if !c.opened {
		return errors.New("all input file arguments failed")
	}
	for _, field := range c.ending {
		if end := address - c.skip; end > 0 {
			p.Out.Write(field.appendTo(nil, nil, end))
		}
	}
	return nil
}

func (f hexFormat) print(out *command.Writer, block []byte, address int64) {
	at := 0
	for _, unit := range f {
		for left := unit.repeats; left > 0; left-- {
			b := out.Reserve(256)
			for i := range unit.fields {
				field := &unit.fields[i]
				if at < len(block) || field.kind == hexText {
					b = field.appendTo(b, block[min(at, len(block)):], address+int64(at))
				} else {
					b = appendRepeat(append(b, field.before...), ' ', field.spec.Width)
				}
				at += field.size
			}
			if left == 1 && unit.repeats > 1 && unit.endsInSpace() {
				b = b[:len(b)-1]
			}
			out.Commit(b)
		}
	}
}

func (u *hexUnit) endsInSpace() bool {
	if len(u.fields) == 0 {
		return false
	}
	last := &u.fields[len(u.fields)-1]
	return last.kind == hexText && strings.TrimRight(last.before, " \t\n\v\f\r") != last.before
}
