package ls

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/files/quoting"
	"github.com/nacre-sh/nacre/builtins/internal/files/units"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

type layout uint8

const (
	onePerLine layout = iota
	long
	down
	across
	commas
)

type sortKey uint8

const (
	byDefault sortKey = iota
	unsorted
	byTime
	bySize
	byExtension
	byVersion
	byWidth
)

type timeKind uint8

const (
	modified timeKind = iota
	accessed
	changed
)

// dotFiles is which of the names that start with a period are listed.
type dotFiles uint8

const (
	noDotFiles dotFiles = iota
	almostAll
	all
)

// following is which symbolic links stand for their targets.
type following uint8

const (
	followDefault following = iota
	followNone
	followDirOperands
	followOperands
	followAll
)

// marks is which files get a mark after their name.
type marks uint8

const (
	markNone marks = iota
	markDirs
	markTypes
	markAll
)

type options struct {
	layout               layout
	sort                 sortKey
	time                 timeKind
	dotFiles             dotFiles
	follow               following
	marks                marks
	ignore, hide         []string
	recursive, dirsAsIs  bool
	reverse, dirsFirst   bool
	inode, blocks        bool
	noOwner, noGroup     bool
	author, context      bool
	numeric, kibibytes   bool
	color, hideControl   bool
	quoting              quoting.Style
	hasQuoting, hasWidth bool
	width, tabSize       int
	unit                 units.Unit
	timeStyle            string
	endOfLine            byte
}

func (c *ls) Declare(d *command.Decl) {
	c.width, c.tabSize, c.endOfLine = 80, 8, '\n'
	d.Usage("[OPTION]... [FILE]...", "List each FILE, or what it holds if it is a directory, sorted by name.")
	d.FailureStatus(seriousTrouble)
	c.declareSelection(d)
	c.declareOrder(d)
	c.declareLayout(d)
	c.declareColumns(d)
	c.declareNames(d)
	d.Note("Output is never a terminal, so a WHEN of auto means never. A device shows a size, not its numbers.")
}

func (o *options) declareSelection(d *command.Decl) {
	command.Set(d.Flag("-a, --all", "list the names that start with a period too"), &o.dotFiles, all)
	command.Set(d.Flag("-A, --almost-all", "the same, but for . and .."), &o.dotFiles, almostAll)
	d.Flag("-B, --ignore-backups", "leave out names that end with ~").Do(func() { o.ignore = append(o.ignore, "*~", ".*~") })
	d.Flag("-I, --ignore=PATTERN", "leave out names that match").Strings(&o.ignore)
	d.Flag("--hide=PATTERN", "the same, unless -a or -A is given").Strings(&o.hide)
	d.Flag("-d, --directory", "list a directory itself, not what it holds").On(&o.dirsAsIs)
	d.Flag("-R, --recursive", "list subdirectories too").On(&o.recursive)
	command.Set(d.Flag("-L, --dereference", "describe the target of each symbolic link"), &o.follow, followAll)
	command.Set(d.Flag("-H, --dereference-command-line", "the same, for operands only"), &o.follow, followOperands)
	command.Set(d.Flag("--dereference-command-line-symlink-to-dir", "the same, for operands that lead to directories"), &o.follow, followDirOperands)
}

func (o *options) declareOrder(d *command.Decl) {
	command.Set(d.Flag("-t", "sort by time, newest first"), &o.sort, byTime)
	command.Set(d.Flag("-S", "sort by size, largest first"), &o.sort, bySize)
	command.Set(d.Flag("-X", "sort by extension"), &o.sort, byExtension)
	command.Set(d.Flag("-v", "sort by the version numbers in names"), &o.sort, byVersion)
	command.Set(d.Flag("-U", "do not sort"), &o.sort, unsorted)
	d.Flag("--sort=WORD", "sort by none, time, size, extension, version or width").Func(func(value string) error {
		i, err := command.Choose("--sort", value, "none", "time", "size", "extension", "version", "width")
		o.sort = unsorted + sortKey(i)
		return err
	})
	d.Flag("-f", "-a and -U, and cancel -l, -s and --color").Do(func() {
		o.dotFiles, o.sort, o.blocks, o.color = all, unsorted, false, false
		if o.layout == long {
			o.layout = onePerLine
		}
	})
	d.Flag("-r, --reverse", "reverse the order").On(&o.reverse)
	d.Flag("--group-directories-first", "put directories before other files").On(&o.dirsFirst)
	command.Set(d.Flag("-u", "use the time of access; without -l, sort by it"), &o.time, accessed)
	command.Set(d.Flag("-c", "the same for the time of the last change of status"), &o.time, changed)
	d.Flag("--time=WORD", "-u for atime, access or use; -c for ctime or status").Func(func(value string) error {
		i, err := command.Choose("--time", value, "atime", "access", "use", "ctime", "status", "birth", "creation")
		if o.time = accessed + timeKind(i/3); i >= 5 {
			return command.Unsupported("the time of birth", "use --time=ctime")
		}
		return err
	})
}

func (o *options) declareLayout(d *command.Decl) {
	command.Set(d.Flag("-l", "print a line of details for each file"), &o.layout, long)
	d.Flag("-1", "print one name a line (the default)").Do(o.onePerLine)
	command.Set(d.Flag("-C", "print names down columns"), &o.layout, down)
	command.Set(d.Flag("-x", "print names across columns"), &o.layout, across)
	command.Set(d.Flag("-m", "print names with commas between"), &o.layout, commas)
	d.Flag("--format=WORD", "long, single-column, vertical, across or commas").Func(func(value string) error {
		i, err := command.Choose("--format", value, "verbose", "long", "commas", "horizontal", "across", "vertical", "single-column")
		o.layout = [...]layout{long, long, commas, across, across, down, onePerLine}[i]
		return err
	})
	d.Flag("-w, --width=COLS", "fill lines of COLS columns; 0 for no limit").Int(&o.width, 0, "line width").On(&o.hasWidth)
	d.Flag("-T, --tabsize=COLS", "take tab stops to be COLS apart").Int(&o.tabSize, 0, "tab size")
	d.Flag("--zero", "end each line with NUL").Do(func() {
		o.endOfLine, o.hideControl, o.color, o.quoting, o.hasQuoting = 0, false, false, quoting.Literal, true
		o.onePerLine()
	})
	d.Flag("-D, --dired", "").Unsupported("use -l")
}

func (o *options) onePerLine() {
	if o.layout != long {
		o.layout = onePerLine
	}
}

func (o *options) declareColumns(d *command.Decl) {
	command.Set(d.Flag("-g", "-l without the owner"), &o.layout, long).On(&o.noOwner)
	command.Set(d.Flag("-o", "-l without the group"), &o.layout, long).On(&o.noGroup)
	command.Set(d.Flag("-n, --numeric-uid-gid", "-l with numbers for the owner and group"), &o.layout, long).On(&o.numeric)
	d.Flag("-G, --no-group", "leave the group out of -l").On(&o.noGroup)
	d.Flag("--author", "add the author to -l").On(&o.author)
	d.Flag("-i, --inode", "print each file's inode number").On(&o.inode)
	d.Flag("-s, --size", "print the blocks that each file takes").On(&o.blocks)
	d.Flag("-Z, --context", "print ? for the security context").On(&o.context)
	o.unit.Declare(d, "--si", "--block-size=SIZE")
	d.Flag("-k, --kibibytes", "count blocks of 1024 bytes, whatever the environment says").On(&o.kibibytes)
	d.Flag("--time-style=STYLE", "full-iso, long-iso, iso, locale or +FORMAT").String(&o.timeStyle)
	d.Flag("--full-time", "-l --time-style=full-iso").Do(func() { o.layout, o.timeStyle = long, "full-iso" })
}

func (o *options) declareNames(d *command.Decl) {
	command.Set(d.Flag("-p", "put / after a directory"), &o.marks, markDirs)
	command.Set(d.Flag("--file-type", "put one of /@|= after a file that is not regular"), &o.marks, markTypes)
	command.Set(d.Flag("-F", "the same, and * after a program"), &o.marks, markAll)
	d.Flag("--classify[=WHEN]", "-F always, or never").Func(func(value string) error {
		on, err := when("--classify", value)
		if on {
			o.marks = markAll
		}
		return err
	})
	d.Flag("--indicator-style=WORD", "none, slash, file-type or classify").Func(func(value string) error {
		i, err := command.Choose("--indicator-style", value, "none", "slash", "file-type", "classify")
		o.marks = marks(i)
		return err
	})
	command.Set(d.Flag("-N, --literal", "print names as they are (the default)"), &o.quoting, quoting.Literal).On(&o.hasQuoting)
	command.Set(d.Flag("-b, --escape", "print names with C's escapes"), &o.quoting, quoting.Escape).On(&o.hasQuoting)
	command.Set(d.Flag("-Q, --quote-name", "the same, in double quotes"), &o.quoting, quoting.C).On(&o.hasQuoting)
	d.Flag("--quoting-style=WORD", "literal, shell[-escape][-always], c, escape or locale").On(&o.hasQuoting).
		Func(func(value string) (err error) {
			o.quoting, err = quoting.Parse("--quoting-style", value)
			return err
		})
	d.Flag("-q, --hide-control-chars", "print ? for what is not printable").On(&o.hideControl)
	d.Flag("--show-control-chars", "print it as it is (the default)").Off(&o.hideControl)
	d.Flag("--color[=WHEN]", "color names by $LS_COLORS: always, or never").Func(func(value string) (err error) {
		o.color, err = when("--color", value)
		return err
	})
	d.Flag("--hyperlink[=WHEN]", "only never or auto").Func(func(value string) error {
		if on, err := when("--hyperlink", value); !on {
			return err
		}
		return command.Unsupported("--hyperlink", "use realpath to get absolute paths")
	})
}

func when(option, value string) (bool, error) {
	i, err := command.Choose(option, cmp.Or(value, "always"), "always", "yes", "force", "never", "no", "none", "auto", "tty", "if-tty")
	return err == nil && i < 3, err
}

// settle fills in what the options leave to each other and to the environment.
func (o *options) settle(p *command.Proc) {
	if o.sort == byDefault && o.time != modified && o.layout != long {
		o.sort = byTime
	}
	if o.follow == followDefault {
		o.follow = followDirOperands
		if o.dirsAsIs || o.marks == markAll || o.layout == long {
			o.follow = followNone
		}
	}
	if o.dotFiles == noDotFiles {
		o.ignore = append(o.ignore, o.hide...)
	}
	if style := p.Getenv("QUOTING_STYLE"); style != "" && !o.hasQuoting {
		o.quoting, _ = quoting.Parse("", style)
	}
	if o.layout > long && !o.hasWidth {
		if columns, err := strconv.ParseUint(p.Getenv("COLUMNS"), 10, 31); err == nil {
			o.width = int(columns)
		}
	}
}

// timeFormats returns the formats for old times and for recent ones.
func timeFormats(style string) (formats [2]string, err error) {
	if format, ok := strings.CutPrefix(style, "+"); ok {
		old, recent, two := strings.Cut(format, "\n")
		if strings.Contains(recent, "\n") {
			return formats, errors.New("invalid time style format " + command.QuoteValue(format))
		}
		if !two {
			recent = old
		}
		return [2]string{old, recent}, nil
	}
	const fullISO = "%Y-%m-%d %H:%M:%S.%N %z"
	i, err := command.Choose("time style", strings.TrimPrefix(style, "posix-"), "full-iso", "long-iso", "iso", "locale")
	if err != nil {
		return formats, command.Usagef("invalid argument %s for ‘time style’\nValid arguments are:\n"+
			"  - [posix-]full-iso\n  - [posix-]long-iso\n  - [posix-]iso\n  - [posix-]locale\n"+
			"  - +FORMAT (e.g., +%%H:%%M) for a 'date'-style format", command.QuoteValue(style))
	}
	return [...][2]string{
		{fullISO, fullISO},
		{"%Y-%m-%d %H:%M", "%Y-%m-%d %H:%M"},
		{"%Y-%m-%d ", "%m-%d %H:%M"},
		{"%b %e  %Y", "%b %e %H:%M"},
	}[i], nil
}
