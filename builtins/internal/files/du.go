package files

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/builtins/internal/files/units"
	"github.com/nacre-sh/nacre/builtins/internal/files/walk"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/glob"
	"github.com/nacre-sh/nacre/internal/guest/timefmt"
)

// du adds up the space that trees take.
type du struct {
	unit                            units.Unit
	follow                          walk.Follow
	maxDepth                        int
	threshold                       int64
	all, summarize, total, separate bool
	apparent, inodes, countLinks    bool
	oneFileSystem                   bool
	exclude, excludeFrom            []string
	listOfRoots, timeFormat         string
	timeOf                          func(*abi.Stat) int64 // nil without --time
	delimiter                       byte

	zone *time.Location
	seen map[fileID]bool
}

// usage is the size of some files, and the latest of their times.
type usage struct{ size, time int64 }

func (u *usage) add(other usage) { u.size, u.time = u.size+other.size, max(u.time, other.time) }

func (c *du) Declare(d *command.Decl) {
	c.maxDepth, c.delimiter = math.MaxInt, '\n'
	d.Usage("[OPTION]... [FILE]...", "Print the space taken by each FILE and by each directory below it.")
	d.Flag("-a, --all", "list files too").On(&c.all)
	d.Flag("-s, --summarize", "list only the operands").On(&c.summarize)
	d.Flag("-d, --max-depth=N", "list only this many levels below them").Int(&c.maxDepth, 0, "maximum depth")
	d.Flag("-c, --total", "end with the sum").On(&c.total)
	d.Flag("-S, --separate-dirs", "leave subdirectories out of a directory's size").On(&c.separate)
	d.Flag("--apparent-size", "count lengths, not blocks").On(&c.apparent)
	command.Set(d.Flag("-b, --bytes", "the same, and print bytes"), &c.unit, units.Bytes).On(&c.apparent)
	d.Flag("--inodes", "count files").On(&c.inodes)
	c.unit.Declare(d, "--si", "-B, --block-size=SIZE")
	command.Set(d.Flag("-k", "print sizes in KiB (the default)"), &c.unit, units.Kibibytes)
	command.Set(d.Flag("-m", "print sizes in MiB"), &c.unit, units.Mebibytes)
	d.Flag("-t, --threshold=[-]SIZE", "list only what is at least, or with - at most, this large").Func(c.setThreshold)
	d.Flag("-l, --count-links", "count a file each time that it is met").On(&c.countLinks)
	command.Set(d.Flag("-D, -H, --dereference-args", "follow the symbolic links that are operands"), &c.follow, walk.FollowRoot)
	command.Set(d.Flag("-L, --dereference", "follow every symbolic link"), &c.follow, walk.FollowAll)
	command.Set(d.Flag("-P, --no-dereference", "follow none (the default)"), &c.follow, walk.FollowNone)
	d.Flag("-x, --one-file-system", "keep out of other mounts").On(&c.oneFileSystem)
	d.Flag("--exclude=PATTERN", "leave out what matches").Strings(&c.exclude)
	d.Flag("-X, --exclude-from=FILE", "the same for each line of FILE").Strings(&c.excludeFrom)
	d.Flag("--files0-from=FILE", "read the operands from FILE, each ended by NUL").String(&c.listOfRoots)
	d.Flag("--time[=WORD]", "print the latest time of modification, or atime or ctime").Func(c.setTime)
	d.Flag("--time-style=STYLE", "full-iso, long-iso, iso or +FORMAT").Func(c.setTimeStyle)
	command.Set(d.Flag("-0, --null", "end each line with NUL"), &c.delimiter, 0)
}

func (c *du) setThreshold(value string) (err error) {
	size, atMost := strings.CutPrefix(value, "-")
	if c.threshold, err = command.ParseSize(size, "--threshold argument"); atMost {
		c.threshold = -c.threshold
	}
	return err
}

func (c *du) setTime(value string) error {
	i, err := command.Choose("--time", cmp.Or(value, "atime"), "atime", "access", "use", "ctime", "status")
	c.timeOf = func(s *abi.Stat) int64 {
		if value == "" {
			return s.Mtime
		}
		return [...]int64{s.Atime, s.Ctime}[i/3]
	}
	return err
}

func (c *du) setTimeStyle(value string) error {
	if strings.HasPrefix(value, "+") {
		c.timeFormat = value[1:]
		return nil
	}
	i, err := command.Choose("time style", value, "full-iso", "long-iso", "iso")
	c.timeFormat = [...]string{"%F %T.%N %z", "%F %R", "%F"}[i]
	return err
}

func (c *du) Run(p *command.Proc) error {
	if err := c.settle(p); err != nil {
		return err
	}
	total := usage{time: math.MinInt64}
	for _, root := range p.Args {
		if root == "" {
			p.Errorf("invalid zero-length file name")
			continue
		}
		c.measure(p, root, &total)
	}
	if c.total {
		c.print(p, total, "total")
	}
	return nil
}

func (c *du) settle(p *command.Proc) (err error) {
	switch {
	case c.summarize && c.all:
		return command.Usagef("cannot both summarize and show all entries")
	case c.summarize && c.maxDepth == 0:
		p.Warn("warning: summarizing is the same as using --max-depth=0")
	case c.summarize && c.maxDepth != math.MaxInt:
		return command.Usagef("warning: summarizing conflicts with --max-depth=%d", c.maxDepth)
	case c.summarize:
		c.maxDepth = 0
	}
	if c.unit.Size == 0 {
		c.unit, _ = units.FromEnv(p, "DU_BLOCK_SIZE")
	}
	if c.inodes && !c.unit.Scaled {
		c.unit = units.Bytes
	}
	for _, file := range c.excludeFrom {
		if c.exclude, err = appendRecords(p, c.exclude, file, '\n'); err != nil {
			return command.Usagef("%s: %v", command.QuoteIfNeeded(file), err)
		}
	}
	if c.timeOf != nil {
		if c.zone, err = timefmt.Zone(p.Getenv("TZ")); err != nil {
			return err
		}
	}
	c.seen = map[fileID]bool{}
	return c.findRoots(p)
}

func (c *du) findRoots(p *command.Proc) (err error) {
	switch {
	case c.listOfRoots == "" && len(p.Args) == 0:
		p.Args = []string{"."}
	case c.listOfRoots == "":
	case len(p.Args) > 0:
		return command.Usagef("extra operand %s\nfile operands cannot be combined with --files0-from", command.QuoteValue(p.Args[0]))
	default:
		if p.Args, err = appendRecords(p, nil, c.listOfRoots, 0); err != nil {
			return fmt.Errorf("cannot open %s for reading: %w", quote(c.listOfRoots), err)
		}
	}
	return nil
}

func appendRecords(p *command.Proc, records []string, file string, delimiter byte) ([]string, error) {
	in, err := p.OpenInput(file)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	for record, ok := in.BareLine(delimiter); ok; record, ok = in.BareLine(delimiter) {
		records = append(records, string(record))
	}
	return records, in.Err()
}

func (c *du) measure(p *command.Proc, root string, total *usage) {
	var dirs []usage // of the directories that the walk is inside
	var device uint64
	for e := range (walk.Walker{Kernel: p.Kernel, Follow: c.follow, Stat: true}).Walk(root) {
		var u usage
		switch {
		case e.Event == walk.Leave:
			succeeded(p, e.Err, "cannot read directory", e.Path())
			u, dirs = dirs[e.Depth], dirs[:e.Depth]
		case e.Event == walk.Loop || c.excludes(e) || !succeeded(p, e.Err, "cannot access", e.Path()) || !c.counts(p, e, &device):
			e.Skip()
			continue
		default:
			u = c.usageOf(e)
			if total.add(u); e.Type == abi.ModeDir {
				dirs = append(dirs, u)
				continue
			}
		}
		if e.Depth > 0 && !(c.separate && e.Type == abi.ModeDir) {
			dirs[e.Depth-1].add(u)
		}
		listed := e.Depth == 0 || e.Depth <= c.maxDepth && (c.all || e.Type == abi.ModeDir)
		if listed && (c.threshold >= 0 && u.size >= c.threshold || c.threshold < 0 && u.size <= -c.threshold) {
			c.print(p, u, e.Path())
		}
	}
}

// excludes matches each pattern against the path, and against what follows each of its slashes.
func (c *du) excludes(e *walk.Entry) bool {
	for _, pattern := range c.exclude {
		for path, more := e.Path(), true; more; _, path, more = strings.Cut(path, "/") {
			if glob.Match(pattern, path, 0) {
				return true
			}
		}
	}
	return false
}

// counts reports whether e is on the right device and has not been counted yet.
func (c *du) counts(p *command.Proc, e *walk.Entry, device *uint64) bool {
	stat, _ := e.Stat()
	if e.Depth == 0 {
		*device = stat.Dev
	}
	if c.oneFileSystem && stat.Dev != *device {
		return false
	}
	mayRecur := len(p.Args) > 1 || c.follow == walk.FollowAll || stat.Nlink > 1 && e.Type != abi.ModeDir
	if id := (fileID{stat.Dev, stat.Ino}); mayRecur && !c.countLinks {
		if c.seen[id] {
			return false
		}
		c.seen[id] = true
	}
	return true
}

func (c *du) usageOf(e *walk.Entry) (u usage) {
	stat, _ := e.Stat()
	switch {
	case c.inodes:
		u.size = 1
	case c.apparent:
		u.size = stat.Size
	default:
		u.size = stat.Blocks * units.StatBlock
	}
	if c.timeOf != nil {
		u.time = c.timeOf(stat)
	}
	return u
}

func (c *du) print(p *command.Proc, u usage, name string) {
	b := append(c.unit.Append(p.Out.Reserve(len(name)+64), u.size), '\t')
	if c.timeOf != nil {
		b = append(timefmt.Append(b, cmp.Or(c.timeFormat, "%F %R"), time.Unix(0, u.time).In(c.zone)), '\t')
	}
	p.Out.Commit(append(append(b, name...), c.delimiter))
}
