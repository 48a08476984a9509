package files

import (
	"cmp"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/builtins/internal/dates"
	"github.com/nacre-sh/nacre/builtins/internal/files/filemode"
	"github.com/nacre-sh/nacre/builtins/internal/files/quoting"
	"github.com/nacre-sh/nacre/builtins/internal/files/units"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/printf"
	"github.com/nacre-sh/nacre/internal/guest/timefmt"
)

const (
	statFile = "  File: %N\n  Size: %-10s\tBlocks: %-10b IO Block: %-6o %F\nDevice: %Hd,%Ld\tInode: %-11i Links: %h\n" +
		"Access: (%04a/%10.10A)  Uid: (%5u/%8U)   Gid: (%5g/%8G)\nAccess: %x\nModify: %y\nChange: %z\n Birth: %w"
	statFileTerse = "%n %s %b %f %u %g %D %i %h %t %T %X %Y %Z %W %o"
	statMount     = "  File: \"%n\"\n    ID: %-8i Namelen: %-7l Type: %T\nBlock size: %-10s Fundamental block size: %S\n" +
		"Blocks: Total: %-10b Free: %-10f Available: %a\nInodes: Total: %-10c Free: %d"
	statMountTerse = "%n %i %l %t %s %S %b %f %a %c %d"

	ioBlock = 4096
)

// stat describes files and mounts.
type stat struct {
	format                 string
	hasFormat, escapes     bool
	follow, ofMount, terse bool
	quoting                quoting.Style

	p     *command.Proc
	path  string
	file  abi.Stat
	mount abi.FSStat
}

func (c *stat) Declare(d *command.Decl) {
	d.Usage("[OPTION]... FILE...", "Describe each FILE.")
	d.Flag("-L, --dereference", "describe the target of a symbolic link").On(&c.follow)
	d.Flag("-f, --file-system", "describe the mount that holds FILE").On(&c.ofMount)
	d.Flag("-c, --format=FORMAT", "print FORMAT and a newline").String(&c.format).On(&c.hasFormat).Off(&c.escapes)
	d.Flag("--printf=FORMAT", "print FORMAT, which may have backslash escapes").String(&c.format).On(&c.hasFormat).On(&c.escapes)
	d.Flag("-t, --terse", "print the facts on one line").On(&c.terse)
	d.Flag("--cached=MODE", "no effect: nothing is cached")
	d.Note("For a file: %n name, %N quoted name and target, %F type, %s size, %a %A %f mode (octal, letters, hex),\n" +
		"%u %U %g %G owner and group, %h links, %i inode, %d %D device, %b blocks of %B bytes, %o block size, %m mount point,\n" +
		"%x %y %z times of access, modification and change, and %X %Y %Z the same in seconds.\n" +
		"The time of birth (%w %W) is unknown, and the numbers of a device (%r %R %t %T) are 0.")
	d.Note("For a mount: %n name, %T type, %b %f %a blocks in all, free and available, %s %S block size,\n" +
		"%c %d entries in all and free, %l longest name, %i identifier.")
}

func (c *stat) Run(p *command.Proc) error {
	c.p = p
	switch {
	case c.hasFormat:
		c.quoting, _ = quoting.Parse("", cmp.Or(p.Getenv("QUOTING_STYLE"), "shell-escape-always"))
	case c.ofMount && c.terse:
		c.format = statMountTerse
	case c.ofMount:
		c.format = statMount
	case c.terse:
		c.format = statFileTerse
	default:
		c.format = statFile
	}
	for _, c.path = range p.Args {
		if !c.examine() {
			continue
		}
		if err := c.print(); err != nil {
			return err
		}
	}
	return needOperands(p, 1)
}

func (c *stat) examine() bool {
	var err error
	switch {
	case c.ofMount:
		c.file, _ = c.p.Stat(c.path)
		c.mount, err = c.p.StatFS(c.path)
		return succeeded(c.p, err, "cannot read file system information for", c.path)
	case c.path == "-":
		c.file, err = c.p.Fstat(abi.Stdin)
	default:
		c.file, err = statOf(c.p, c.path, c.follow)
	}
	return succeeded(c.p, err, "cannot statx", c.path)
}

func (c *stat) print() (err error) {
	for format := c.format; format != "" && err == nil; {
		switch {
		case format == "%" || strings.HasPrefix(format, "%%"):
			c.p.Out.WriteByte('%')
			format = format[min(2, len(format)):]
		case format[0] == '%':
			format, err = c.printDirective(format)
		case format[0] == '\\' && c.escapes:
			format = c.printEscape(format[1:])
		default:
			c.p.Out.WriteByte(format[0])
			format = format[1:]
		}
	}
	if !c.escapes && err == nil {
		c.p.Out.WriteByte('\n')
	}
	return err
}

func (c *stat) printEscape(format string) (rest string) {
	if format == "" {
		c.p.Warn("warning: backslash at end of format")
		format = `\`
	}
	digits, base, most, set := format, 8, 3, "01234567"
	if format[0] == 'x' {
		digits, base, most, set = format[1:], 16, 2, "0123456789abcdefABCDEF"
	}
	if size := min(len(digits)-len(strings.TrimLeft(digits, set)), most); size > 0 {
		n, _ := strconv.ParseUint(digits[:size], base, 16)
		c.p.Out.WriteByte(byte(n))
		return digits[size:]
	}
	if i := strings.IndexByte(`abefnrtv"\`, format[0]); i >= 0 {
		c.p.Out.WriteByte("\a\b\x1b\f\n\r\t\v\"\\"[i])
	} else {
		c.p.Warn(`warning: unrecognized escape '\` + format[:1] + "'")
		c.p.Out.WriteByte(format[0])
	}
	return format[1:]
}

func (c *stat) printDirective(format string) (rest string, err error) {
	rest = strings.TrimLeft(strings.TrimLeft(format[1:], "'-+ #0"), "0123456789.")
	flags := format[1 : len(format)-len(rest)]
	if rest == "" || rest[0] == '%' {
		return "", errors.New(command.QuoteValue("%"+flags+rest[:min(1, len(rest))]) + ": invalid directive")
	}
	verb := rest[:1]
	if len(rest) > 1 && !c.ofMount && (rest[0] == 'H' || rest[0] == 'L') && (rest[1] == 'd' || rest[1] == 'r') {
		verb = rest[:2]
	}
	if strings.HasSuffix(flags, ".") && strings.ContainsAny(verb, "WXYZ") {
		flags += "9"
	}
	spec, _ := printf.ParseSpec(flags + "u")
	var field []byte
	if c.ofMount {
		field = c.mountField(spec, verb)
	} else {
		field, err = c.fileField(spec, verb)
	}
	c.p.Out.Write(field)
	return rest[len(verb):], err
}

func formatNumber[T abi.Mode | uint32 | uint64 | int64 | int](spec printf.Spec, verb byte, n T) []byte {
	spec.Verb = verb
	return spec.AppendUint(nil, uint64(n))
}

func (c *stat) fileField(spec printf.Spec, verb string) ([]byte, error) {
	f := &c.file
	times := [...]int64{0, f.Atime, f.Mtime, f.Ctime}
	switch verb {
	case "a":
		return formatNumber(spec, 'o', f.Mode.Perm()), nil
	case "f":
		return formatNumber(spec, 'x', f.Mode), nil
	case "D":
		return formatNumber(spec, 'x', f.Dev), nil
	case "W", "X", "Y", "Z":
		return formatSeconds(spec, times[verb[0]-'W']), nil
	case "x", "y", "z":
		now, err := dates.Now(c.p)
		if err != nil {
			return nil, err
		}
		return spec.AppendString(nil, timefmt.Format("%F %T.%N %z", time.Unix(0, times[verb[0]-'w']).In(now.Location()))), nil
	case "N":
		b := spec.AppendString(nil, c.quoting.Quote(c.path, ""))
		if target, err := c.p.Readlink(c.path); err == nil && f.Mode.IsSymlink() {
			b = spec.AppendString(append(b, " -> "...), c.quoting.Quote(target, ""))
		}
		return b, nil
	}
	if n, ok := c.fileNumber(verb); ok {
		return formatNumber(spec, 'u', n), nil
	}
	return spec.AppendString(nil, c.fileText(verb)), nil
}

func (c *stat) fileNumber(verb string) (n uint64, ok bool) {
	switch verb {
	case "s":
		return uint64(c.file.Size), true
	case "b":
		return uint64(c.file.Blocks), true
	case "B":
		return units.StatBlock, true
	case "o":
		return ioBlock, true
	case "h":
		return uint64(c.file.Nlink), true
	case "i":
		return c.file.Ino, true
	case "d":
		return c.file.Dev, true
	case "Hd":
		return c.file.Dev >> 8, true
	case "Ld":
		return c.file.Dev & 0xff, true
	case "u", "g":
		return abi.UserID, true
	case "r", "R", "Hr", "Lr", "t", "T":
		return 0, true
	}
	return 0, false
}

func (c *stat) fileText(verb string) string {
	switch verb {
	case "n":
		return c.path
	case "A":
		return filemode.String(c.file.Mode)
	case "F":
		return filemode.Describe(&c.file)
	case "U", "G":
		return abi.UserName
	case "w":
		return "-"
	case "m":
		mount, _ := c.p.StatFS(c.path)
		return cmp.Or(mount.MountPoint, "?")
	case "C":
		succeeded(c.p, abi.ENOTSUP, "failed to get security context of", c.path)
	}
	return "?"
}

// formatSeconds takes the precision as the number of decimals.
func formatSeconds(spec printf.Spec, nanoseconds int64) []byte {
	decimals := spec.Precision
	spec.Verb, spec.Precision = 'd', -1
	if decimals <= 0 {
		return spec.AppendInt(nil, time.Unix(0, nanoseconds).Unix())
	}
	fraction := strconv.FormatInt(1e9+max(nanoseconds, -nanoseconds)%1e9, 10)[1:] + strings.Repeat("0", max(decimals-9, 0))
	whole := spec
	if whole.Width -= decimals + 1; spec.Left {
		whole.Width = 0
	}
	text := string(whole.AppendInt(nil, nanoseconds/1e9)) + "." + fraction[:decimals]
	return spec.AppendString(nil, text)
}

func (c *stat) mountField(spec printf.Spec, verb string) []byte {
	const longestName = 255
	switch m := &c.mount; verb {
	case "n":
		return spec.AppendString(nil, c.path)
	case "T":
		return spec.AppendString(nil, m.Type)
	case "t":
		return formatNumber(spec, 'x', 0)
	case "i":
		return formatNumber(spec, 'x', c.file.Dev)
	case "l":
		return formatNumber(spec, 'u', longestName)
	case "s", "S":
		return formatNumber(spec, 'u', ioBlock)
	case "b":
		return formatNumber(spec, 'u', m.Bytes/ioBlock)
	case "f", "a":
		return formatNumber(spec, 'u', m.FreeBytes/ioBlock)
	case "c":
		return formatNumber(spec, 'u', m.Entries)
	case "d":
		return formatNumber(spec, 'u', m.FreeEntries)
	}
	return []byte("?")
}
