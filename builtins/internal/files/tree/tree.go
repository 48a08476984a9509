// Package tree is the tree command.
package tree

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/builtins/internal/files/pathname"
	"github.com/nacre-sh/nacre/builtins/internal/ignore"
	"github.com/nacre-sh/nacre/builtins/internal/order"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/timefmt"
)

// New returns the command.
func New() command.Command { return new(tree) }

// tree reads all that it will list and then prints it. Both recurse, but no deeper than the kernel
// lets a path grow.
type tree struct {
	options
	p   *command.Proc
	out *command.Writer
	now time.Time

	root    *node
	entered map[[2]uint64]bool // the directories seen, under -l
	ignored *ignore.Tree

	dirs, files int
}

type node struct {
	name, path string
	stat       abi.Stat // only the type, unless more is needed; zero if the file does not exist
	target     string   // of a symbolic link
	targetMode abi.Mode // the file's own, if it is not a link
	children   []*node
	remark     string // why a directory is not listed
}

func (n *node) isDir() bool { return n.targetMode.IsDir() }

const openFailure = "error opening dir"

func (c *tree) Run(p *command.Proc) (err error) {
	c.p, c.out, c.entered = p, p.Out, map[[2]uint64]bool{}
	if c.date {
		zone, err := timefmt.Zone(p.Getenv("TZ"))
		if err != nil {
			return err
		}
		c.now = time.Now().In(zone)
	}
	if c.output != "" {
		if c.out, err = p.OpenWriter(c.output, abi.OpenReplace); err != nil {
			return errors.New("invalid filename '" + c.output + "'")
		}
	}
	if len(p.Args) == 0 {
		p.Args = []string{"."}
	}
	var roots []*node
	for _, path := range p.Args {
		if err := c.readRoot(path); err != nil {
			return err
		}
		roots = append(roots, c.root)
	}
	[...]func([]*node){plain: c.printPlain, asJSON: c.printJSON, asXML: c.printXML}[c.format](roots)
	c.out.Flush()
	return c.out.Err()
}

func (c *tree) readRoot(path string) (err error) {
	if c.fullPath {
		path = pathname.TrimSlashes(path)
	}
	root := &node{name: path, path: path}
	c.root = root
	if root.stat, err = c.p.Lstat(path); err != nil {
		root.remark, c.p.Status = openFailure, 2
		return nil
	}
	if c.gitignore {
		if err := c.loadIgnored(); err != nil {
			return err
		}
	}
	root.targetMode = root.stat.Mode
	c.enter(root, 1, false)
	switch {
	case root.remark == openFailure:
		c.files++
	case root.remark != "" || len(root.children) > 0:
		c.dirs++
	}
	return nil
}

func (c *tree) loadIgnored() error {
	var outer []*ignore.List
	for _, file := range c.ignoreFiles {
		data, err := c.p.ReadFile(file)
		if err != nil {
			return errors.New("Could not load gitignore file")
		}
		outer = append(outer, ignore.Parse(file, data))
	}
	c.ignored = ignore.NewTree(func(dir string) *ignore.List {
		data, _ := c.p.ReadFile(pathname.Join(c.root.path, dir+".gitignore"))
		return ignore.Parse(dir, data)
	}, outer...)
	return nil
}

// enter reads the children of dir, which are at the given depth. If matched, -P does not apply.
func (c *tree) enter(dir *node, depth int, matched bool) {
	needStat := c.hasDetails() || c.marks || c.oneFileSystem || c.sort >= bySize && c.sort != unsorted
	entries, err := c.p.ReadDir(dir.path, needStat)
	if err != nil {
		if dir.remark = openFailure; dir != c.root {
			c.p.Status = 2
		}
		return
	}
	if c.followLinks {
		c.markEntered(dir)
	}
	for i := range entries {
		if child := c.examine(dir, &entries[i]); child != nil && c.selects(child, matched) {
			dir.children = append(dir.children, child)
		}
	}
	if c.fileLimit > 0 && len(dir.children) > c.fileLimit {
		dir.children, dir.remark = nil, strconv.Itoa(len(dir.children))+" entries exceeds filelimit, not opening dir"
	}
	c.sortNodes(dir.children)
	dir.children = slices.DeleteFunc(dir.children, func(child *node) bool { return !c.complete(child, depth) })
	if c.totals {
		for _, child := range dir.children {
			dir.stat.Size += child.stat.Size
		}
		c.sortNodes(dir.children)
	}
}

// markEntered reports whether dir is new.
func (c *tree) markEntered(dir *node) bool {
	stat, _ := c.p.Stat(dir.path)
	id := [2]uint64{stat.Dev, stat.Ino}
	seen := c.entered[id]
	c.entered[id] = true
	return !seen
}

// complete reads what is below n, counts it, and reports whether it is still to be listed.
func (c *tree) complete(n *node, depth int) bool {
	if !n.isDir() {
		c.files++
		return true
	}
	matched := c.matchDirs && c.matches(c.include, n)
	switch link := n.stat.Mode.IsSymlink(); {
	case link && !c.followLinks || depth == c.maxDepth || c.oneFileSystem && n.stat.Dev != c.root.stat.Dev:
	case link && !c.markEntered(n):
		n.remark = "recursive, not followed"
	default:
		c.enter(n, depth+1, matched)
	}
	if c.prune && !c.dirsOnly && len(n.children) == 0 && !matched {
		return false
	}
	c.dirs++
	return true
}

func (c *tree) examine(dir *node, e *abi.DirEntry) *node {
	if e.Name[0] == '.' && !c.all {
		return nil
	}
	n := &node{name: e.Name, path: pathname.Join(dir.path, e.Name), stat: abi.Stat{Mode: e.Type}}
	if e.Stat != nil {
		n.stat = *e.Stat
	}
	if n.targetMode = n.stat.Mode; e.Type == abi.ModeSymlink {
		target, _ := c.p.Stat(n.path)
		n.target, _ = c.p.Readlink(n.path)
		n.targetMode = target.Mode
	}
	return n
}

func (c *tree) selects(n *node, matched bool) bool {
	entered := n.stat.Mode.IsDir() || n.isDir() && c.followLinks
	switch {
	case c.dirsOnly && !n.isDir() || c.matches(c.exclude, n):
		return false
	case c.gitignore && c.ignored.Match(strings.TrimPrefix(n.path, pathname.Join(c.root.path, "")), n.isDir()).Ignores():
		return false
	}
	return entered || matched || c.include == nil || c.matches(c.include, n)
}

func (c *tree) matches(patterns []string, n *node) bool {
	var flags ignore.Flags
	if c.ignoreCase {
		flags = ignore.CaseFold
	}
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern, onlyDirs := strings.CutSuffix(pattern, "/")
		return (n.isDir() || !onlyDirs) && ignore.Wildmatch(pattern, n.name, flags)
	})
}

func (c *tree) sortNodes(nodes []*node) {
	if c.sort == unsorted {
		return
	}
	slices.SortFunc(nodes, func(a, b *node) int {
		if (c.dirsFirst || c.filesFirst) && a.isDir() != b.isDir() {
			if a.isDir() == c.dirsFirst {
				return -1
			}
			return 1
		}
		if c.reverse {
			a, b = b, a
		}
		return cmp.Or(c.compareKeys(a, b), strings.Compare(a.name, b.name))
	})
}

func (c *tree) compareKeys(a, b *node) int {
	const second = int64(time.Second) // tree looks no closer
	switch c.sort {
	case byVersion:
		return order.Version(a.name, b.name)
	case bySize:
		return cmp.Compare(b.stat.Size, a.stat.Size)
	case byModification:
		return cmp.Compare(a.stat.Mtime/second, b.stat.Mtime/second)
	case byChange:
		return cmp.Compare(a.stat.Ctime/second, b.stat.Ctime/second)
	}
	return 0
}
