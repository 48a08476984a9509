package dump

import (
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/ascii"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

type xxdStyle uint8

const (
	xxdNormal xxdStyle = iota
	xxdPlain
	xxdInclude
	xxdBits
	xxdLittleEndian
)

// xxd makes a hex dump, or turns one back into bytes.
type xxd struct {
	style                                xxdStyle
	columns, group, limit                int64 // negative unless given
	seek, shift                          int64
	relative                             bool // seek is from the input's present offset
	reverse, autoskip, capitals, decimal bool
	digits, variable                     string
}

func (c *xxd) Declare(d *command.Decl) {
	c.columns, c.group, c.limit, c.digits = -1, -1, -1, lowerHex
	number := func(n *int64) func(string) error {
		return func(value string) error {
			*n, _ = cutNumber(value)
			return nil
		}
	}
	d.Usage("[OPTION]... [INFILE [OUTFILE]]", "Make a hex dump, or turn one back into bytes.")
	d.Rewrite(xxdArguments)
	d.StopAtOperand()
	d.Flag("-a", "show a run of NUL lines as *").Do(func() { c.autoskip = !c.autoskip })
	command.Set(d.Flag("-b", "show bits"), &c.style, xxdBits)
	d.Flag("-C", "with -i, name the variables in capitals").On(&c.capitals)
	d.Flag("-c COLS", "show COLS bytes on a line").Func(number(&c.columns))
	d.Flag("-d", "show offsets in decimal").On(&c.decimal)
	d.Flag("-E", "show the text as EBCDIC").Unsupported("convert the input with dd conv=ascii")
	command.Set(d.Flag("-e", "show groups as little-endian numbers"), &c.style, xxdLittleEndian)
	d.Flag("-g BYTES", "put BYTES in a group").Func(number(&c.group))
	command.Set(d.Flag("-i", "print an array for C"), &c.style, xxdInclude)
	d.Flag("-l LENGTH", "stop after LENGTH bytes").Func(number(&c.limit))
	d.Flag("-n NAME", "with -i, call the array NAME").String(&c.variable)
	d.Flag("-o OFFSET", "add OFFSET to the offsets shown").Func(number(&c.shift))
	command.Set(d.Flag("-p", "show nothing but the digits"), &c.style, xxdPlain)
	d.Flag("-r", "turn a dump into bytes, which patch OUTFILE").On(&c.reverse)
	d.Flag("-s [+][-]OFFSET", "start at OFFSET, which with - is from the end").Func(number(&c.seek)).
		Func(func(value string) error {
			c.relative = strings.HasPrefix(value, "+")
			return nil
		})
	command.Set(d.Flag("-u", "use capital digits"), &c.digits, upperHex)
}

// xxdArguments respells options for getopt. xxd has no clusters: it knows an option by its first
// letter, so that -ps, -plain and --plain are all -p.
func xxdArguments(args []string) (respelled []string) {
	for ; len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' && args[0] != "--"; args = args[1:] {
		name := strings.TrimPrefix(args[0][1:], "-")
		hasValue := strings.ContainsAny(name[:1], "cglnos")
		switch {
		case name[0] == 'h':
			respelled = append(respelled, "--help")
		case name[0] == 'v':
			respelled = append(respelled, "--version")
		case strings.HasPrefix(name, "capitalize"):
			respelled = append(respelled, "-C")
		case !hasValue:
			respelled = append(respelled, "-"+name[:1])
		case len(args) > 1 && (len(name) == 1 || spellsOut(name)):
			respelled, args = append(respelled, "-"+name[:1], args[1]), args[1:]
		default:
			respelled = append(respelled, "-"+name)
		}
	}
	return append(respelled, args...)
}

func spellsOut(name string) bool {
	for _, word := range [...]string{"cols", "group", "len", "name", "offset", "seek", "skip"} {
		if strings.HasPrefix(name, word) {
			return true
		}
	}
	return false
}

func (c *xxd) settleLayout() error {
	if c.columns < 0 || c.columns == 0 && c.style != xxdPlain {
		c.columns = [...]int64{16, 30, 12, 6, 16}[c.style]
	}
	if c.group < 0 {
		c.group = [...]int64{2, 0, 0, 1, 4}[c.style]
	}
	switch {
	case c.columns > 256 && c.style != xxdPlain && c.style != xxdInclude:
		return errors.New("invalid number of columns (max. 256).")
	case c.group == 0 || c.group > c.columns:
		c.group = c.columns
	case c.style == xxdLittleEndian && c.group&(c.group-1) != 0:
		return errors.New("number of octets per group must be a power of 2 with -e.")
	}
	return nil
}

func (c *xxd) Run(p *command.Proc) error {
	if len(p.Args) > 2 {
		return command.Usagef("extra operand %s", command.QuoteValue(p.Args[2]))
	}
	if err := c.settleLayout(); err != nil {
		return err
	}
	names := [...]string{"-", "-"}
	copy(names[:], p.Args)
	in, err := p.OpenInput(names[0])
	if err != nil {
		return command.Exitf(2, "%s: %v", names[0], err)
	}
	out := p.Out
	if names[1] != "-" {
		flags := abi.OpenReplace
		if c.reverse {
			flags = abi.OpenCreate
		}
		if out, err = p.OpenWriter(names[1], flags); err != nil {
			return command.Exitf(3, "%s: %v", names[1], err)
		}
	}
	if c.reverse {
		err = c.revert(p, out, in)
	} else {
		err = c.dump(p, out, in)
	}
	switch out.Flush(); {
	case in.Err() != nil:
		return command.Exitf(2, "%v", in.Err())
	case out.Err() != nil:
		return command.Exitf(3, "%v", out.Err())
	}
	return err
}

// position moves to where the dump starts, and returns that offset.
func (c *xxd) position(p *command.Proc, in *command.Reader) (int64, error) {
	whence := io.SeekStart
	switch {
	case c.relative:
		whence = io.SeekCurrent
	case c.seek == 0:
		return 0, nil
	case c.seek < 0:
		whence = io.SeekEnd
	}
	if at, err := p.SeekTo(in.FD(), c.seek, whence); err == nil {
		return at, nil
	}
	if c.seek < 0 || skip(p, in, c.seek) < c.seek {
		return 0, command.Exitf(4, "Sorry, cannot seek.")
	}
	return c.seek, nil
}

// next returns up to n bytes within the limit.
func (c *xxd) next(in *command.Reader, n int64) []byte {
	if c.limit >= 0 {
		n = min(n, c.limit)
		c.limit -= n
	}
	if n == 0 {
		return nil
	}
	return take(in, int(n))
}

func (c *xxd) dump(p *command.Proc, out *command.Writer, in *command.Reader) error {
	address, err := c.position(p, in)
	switch {
	case err != nil:
	case c.style == xxdPlain:
		c.dumpDigits(out, in, "", "", "\n")
	case c.style == xxdInclude:
		c.dumpArray(out, in)
	default:
		c.dumpLines(out, in, address+c.shift)
	}
	return err
}

// dumpDigits prints each byte after prefix. It returns how many there were.
func (c *xxd) dumpDigits(out *command.Writer, in *command.Reader, prefix, separator, lineBreak string) (count int64) {
	var column int64
	for data := c.next(in, 4096); len(data) > 0 && out.Err() == nil; data = c.next(in, 4096) {
		b := out.Reserve(8 * len(data))
		for _, char := range data {
			switch {
			case column > 0 && column == c.columns:
				b, column = append(b, lineBreak...), 0
			case separator == "":
			case count == 0:
				b = append(b, "  "...)
			default:
				b = append(b, separator...)
			}
			b = append(append(b, prefix...), c.digits[char>>4], c.digits[char&15])
			column++
			count++
		}
		out.Commit(b)
	}
	if count > 0 || c.columns == 0 {
		out.WriteByte('\n')
	}
	return count
}

func (c *xxd) dumpArray(out *command.Writer, in *command.Reader) {
	name, length, prefix := []byte(c.variable), "_len", "0x"
	if len(name) == 0 && in.Name != "-" {
		name = []byte(in.Name)
	}
	for i, char := range name {
		if !ascii.IsLetter(char) && !ascii.IsDigit(char) {
			name[i] = '_'
		} else if c.capitals {
			name[i] = ascii.Upper(char)
		}
	}
	if c.capitals {
		length = "_LEN"
	}
	if c.digits == upperHex {
		prefix = "0X"
	}
	if len(name) > 0 {
		if ascii.IsDigit(name[0]) {
			name = append([]byte("__"), name...)
		}
		out.WriteString("unsigned char " + string(name) + "[] = {\n")
	}
	if count := c.dumpDigits(out, in, prefix, ", ", ",\n  "); len(name) > 0 {
		out.WriteString("};\nunsigned int " + string(name) + length + " = " + strconv.FormatInt(count, 10) + ";\n")
	}
}

func (c *xxd) dumpLines(out *command.Writer, in *command.Reader, address int64) {
	zeros := make([]byte, c.columns)
	var hidden int64 // lines of NULs after the first of their run
	inRun := false
	show := func(address int64, data []byte) { out.Commit(c.appendLine(out.Reserve(4096), address, data)) }
	showHidden := func(end, lines int64) {
		if lines == 1 {
			show(end-c.columns, zeros)
		} else if lines > 1 {
			out.WriteString("*\n")
		}
	}
	for data := c.next(in, c.columns); len(data) > 0 && out.Err() == nil; data = c.next(in, c.columns) {
		blank := c.autoskip && string(data) == string(zeros)
		if blank && inRun {
			hidden++
		} else {
			showHidden(address, hidden)
			show(address, data)
			hidden = 0
		}
		inRun, address = blank, address+c.columns
	}
	if hidden > 0 {
		showHidden(address-c.columns, hidden-1)
		show(address-c.columns, zeros)
	}
}

func (c *xxd) appendLine(b []byte, address int64, data []byte) []byte {
	base, perByte, group := uint64(16), 2, int(c.group)
	if c.decimal {
		base = 10
	}
	if c.style == xxdBits {
		perByte = 8
	}
	b = append(appendNumber(b, uint64(address), base, 8, '0'), ": "...)
	start, columns := len(b), int(c.columns)
	if c.style == xxdLittleEndian { // A short last group needs the room of a whole one.
		columns = (columns + group - 1) / group * group
	}
	b = appendRepeat(b, ' ', columns*perByte+(columns-1)/group+2)
	for i, char := range data {
		at := start + i*perByte + i/group
		switch c.style {
		case xxdBits:
			appendNumber(b[:at], uint64(char), 2, 8, '0')
			continue
		case xxdLittleEndian:
			at += (group - 1 - 2*(i%group)) * perByte
		}
		b[at], b[at+1] = c.digits[char>>4], c.digits[char&15]
	}
	return append(appendPrintable(b, data), '\n')
}
