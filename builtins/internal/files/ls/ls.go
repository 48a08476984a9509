// Package ls is the ls command.
package ls

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/builtins/internal/dates"
	"github.com/nacre-sh/nacre/builtins/internal/files/pathname"
	"github.com/nacre-sh/nacre/builtins/internal/files/units"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/glob"
)

// The exit codes.
const (
	minorTrouble   = 1
	seriousTrouble = 2 // with an operand or an option
)

// New returns the command.
func New() command.Command { return new(ls) }

type ls struct {
	options
	p *command.Proc

	blockUnit, sizeUnit units.Unit
	timeFormats         [2]string
	now                 time.Time
	palette             *palette // nil without color
	needStat            bool

	printedAny bool
	widths     widths
	padNames   bool // some name in this listing is quoted, so the others move right
}

// file is a name to list.
type file struct {
	abi.DirEntry
	shown string // Name after quoting
	link  *link  // set for a symbolic link if its target matters
}

type link struct {
	target string
	mode   abi.Mode // zero if the target does not exist
}

// directory is one that is still to be listed.
type directory struct {
	path   string
	parent *directory // nil for an operand
	stat   abi.Stat   // only under -L
}

func (c *ls) Run(p *command.Proc) error {
	if err := c.prepare(p); err != nil {
		return err
	}
	operands := p.Args
	if len(operands) == 0 {
		operands = []string{"."}
	}
	files := c.examineOperands(operands)
	c.arrange(files)
	pending := c.pushDirs(nil, nil, files)
	if !c.dirsAsIs {
		files = slices.DeleteFunc(files, func(f file) bool { return f.Type == abi.ModeDir })
	}
	c.print(files)
	c.printedAny = len(files) > 0
	for len(pending) > 0 {
		dir := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if files := c.list(dir, c.recursive || len(operands) > 1); c.recursive {
			pending = c.pushDirs(pending, dir, files)
		}
	}
	return nil
}

func (c *ls) prepare(p *command.Proc) (err error) {
	c.p = p
	c.settle(p)
	if c.color {
		if c.palette = newPalette(p); c.palette != nil {
			c.tabSize = 0
		}
	}
	c.needStat = c.layout == long || c.inode || c.blocks || c.sort == byTime || c.sort == bySize || c.marks == markAll || c.palette != nil
	c.blockUnit, c.sizeUnit = c.unit, c.unit
	if c.unit.Size == 0 && (c.layout == long || c.blocks) {
		var set bool
		c.blockUnit, set = units.FromEnv(p, "LS_BLOCK_SIZE")
		if c.sizeUnit = units.Bytes; set {
			c.sizeUnit = c.blockUnit
		}
		if c.kibibytes {
			c.blockUnit = units.Kibibytes
		}
	}
	if c.layout != long {
		return nil
	}
	if c.timeFormats, err = timeFormats(cmp.Or(c.timeStyle, p.Getenv("TIME_STYLE"), "locale")); err != nil {
		return err
	}
	c.now, err = dates.Now(p)
	return err
}

func (c *ls) fail(status int, doing, path string, err error) {
	c.p.Warnf("%s %s: %v", doing, command.Quote(path), err)
	c.p.Status = max(c.p.Status, status)
}

func (c *ls) examineOperands(operands []string) []file {
	files := make([]file, 0, len(operands))
	for _, path := range operands {
		stat, err := c.p.Lstat(path)
		if err == nil && stat.Mode.IsSymlink() && c.follow != followNone {
			if target, targetErr := c.p.Stat(path); c.follow != followDirOperands || target.Mode.IsDir() {
				stat, err = target, targetErr
			}
		}
		if err != nil {
			c.fail(seriousTrouble, "cannot access", path, err)
			continue
		}
		files = append(files, file{DirEntry: abi.DirEntry{Name: path, Type: stat.Mode.Type(), Stat: &stat}})
		c.examineLink(&files[len(files)-1], path)
	}
	return files
}

// pushDirs adds the directories among files to a stack, so that the first comes off first.
func (c *ls) pushDirs(stack []*directory, parent *directory, files []file) []*directory {
	for i := len(files) - 1; i >= 0 && !c.dirsAsIs; i-- {
		switch f := &files[i]; {
		case f.Type != abi.ModeDir:
		case parent == nil:
			stack = append(stack, &directory{path: f.Name})
		case f.Name != "." && f.Name != "..":
			stack = append(stack, &directory{path: pathname.Join(parent.path, f.Name), parent: parent})
		}
	}
	return stack
}

// list prints one directory, and returns its files.
func (c *ls) list(dir *directory, titled bool) []file {
	entries, err := c.p.ReadDir(dir.path, c.needStat)
	if err != nil {
		status := minorTrouble
		if dir.parent == nil {
			status = seriousTrouble
		}
		c.fail(status, "cannot open directory", dir.path, err)
		return nil
	}
	if c.follow == followAll && c.loops(dir) {
		c.p.Errorf("%s: not listing already-listed directory", command.QuoteIfNeeded(dir.path))
		return nil
	}
	if titled {
		if c.printedAny {
			c.p.Out.WriteByte('\n')
		}
		c.p.Out.WriteString(c.quote(dir.path, ":") + ":\n")
	}
	c.printedAny = true
	files := c.examineEntries(dir.path, entries)
	c.arrange(files)
	if c.layout == long || c.blocks {
		c.printTotal(files)
	}
	c.print(files)
	return files
}

func (c *ls) loops(dir *directory) bool {
	dir.stat, _ = c.p.Stat(dir.path)
	for above := dir.parent; above != nil; above = above.parent {
		if above.stat.SameFile(&dir.stat) {
			return true
		}
	}
	return false
}

func (c *ls) examineEntries(dir string, entries []abi.DirEntry) []file {
	files := make([]file, 0, len(entries)+2)
	add := func(e *abi.DirEntry) {
		if c.ignores(e.Name) {
			return
		}
		files = append(files, file{DirEntry: *e})
		if e.Type == abi.ModeSymlink || c.needStat && e.Stat == nil {
			c.examine(&files[len(files)-1], dir)
		}
	}
	if c.dotFiles == all {
		add(&abi.DirEntry{Name: ".", Type: abi.ModeDir})
		add(&abi.DirEntry{Name: "..", Type: abi.ModeDir})
	}
	for i := range entries {
		add(&entries[i])
	}
	return files
}

func (c *ls) ignores(name string) bool {
	if c.dotFiles == noDotFiles && name[0] == '.' {
		return true
	}
	for _, pattern := range c.ignore {
		if glob.Match(pattern, name, glob.Period) {
			return true
		}
	}
	return false
}

// examine finds out what the reading of its directory did not tell about f.
func (c *ls) examine(f *file, dir string) {
	path := f.Name
	if dir != "." {
		path = pathname.Join(dir, f.Name)
	}
	follow := c.follow == followAll && (c.needStat || c.recursive || c.marks != markNone || c.dirsFirst)
	if follow || c.needStat && f.Stat == nil {
		examine := c.p.Lstat
		if follow {
			examine = c.p.Stat
		}
		stat, err := examine(path)
		if f.Stat = nil; err != nil {
			c.fail(minorTrouble, "cannot access", path, err)
			return
		}
		f.Stat, f.Type = &stat, stat.Mode.Type()
	}
	c.examineLink(f, path)
}

func (c *ls) examineLink(f *file, path string) {
	if f.Type != abi.ModeSymlink || c.layout != long && !c.dirsFirst && c.palette == nil {
		return
	}
	target, err := c.p.Readlink(path)
	if err != nil {
		c.fail(minorTrouble, "cannot read symbolic link", path, err)
		return
	}
	f.link = &link{target: target}
	if c.marks >= markTypes || c.dirsFirst || c.palette != nil {
		stat, _ := c.p.Stat(path)
		f.link.mode = stat.Mode
	}
}

// arrange quotes, measures and sorts files.
func (c *ls) arrange(files []file) {
	c.padNames = false
	aligns := c.quoting.Varies() && (c.layout == long || (c.layout == down || c.layout == across) && c.width > 0)
	special := c.special()
	for i := range files {
		f := &files[i]
		f.shown = c.quote(f.Name, special)
		c.padNames = c.padNames || aligns && f.isQuoted()
	}
	c.measure(files)
	c.sortFiles(files)
}

func (f *file) isQuoted() bool { return f.shown != f.Name && strings.IndexByte(`'"`, f.shown[0]) >= 0 }
