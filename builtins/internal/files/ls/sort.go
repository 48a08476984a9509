package ls

import (
	"cmp"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/order"
	"github.com/nacre-sh/nacre/internal/abi"
)

func (c *ls) sortFiles(files []file) {
	if c.sort == unsorted {
		return
	}
	compare := func(a, b *file) int { return strings.Compare(a.Name, b.Name) }
	if c.sort != byDefault || c.reverse || c.dirsFirst {
		compare = c.compare
	}
	// A file is too large to be moved about cheaply, so pointers are sorted.
	sorted := make([]*file, len(files))
	for i := range files {
		sorted[i] = &files[i]
	}
	if slices.IsSortedFunc(sorted, compare) {
		return
	}
	slices.SortFunc(sorted, compare)
	moved := make([]file, len(files))
	for i, f := range sorted {
		moved[i] = *f
	}
	copy(files, moved)
}

func (c *ls) compare(a, b *file) int {
	if c.dirsFirst && a.leadsToDir() != b.leadsToDir() {
		if a.leadsToDir() {
			return -1
		}
		return 1
	}
	if c.reverse {
		a, b = b, a
	}
	if byKey := c.compareKeys(a, b); byKey != 0 {
		return byKey
	}
	return strings.Compare(a.Name, b.Name)
}

func (c *ls) compareKeys(a, b *file) int {
	switch c.sort {
	case byTime:
		return cmp.Compare(c.timeOf(b), c.timeOf(a))
	case bySize:
		return cmp.Compare(b.size(), a.size())
	case byExtension:
		return strings.Compare(extension(a.Name), extension(b.Name))
	case byVersion:
		return order.Version(a.Name, b.Name)
	case byWidth:
		return c.nameWidth(a) - c.nameWidth(b)
	}
	return 0
}

func (f *file) leadsToDir() bool {
	return f.Type == abi.ModeDir || f.link != nil && f.link.mode.IsDir()
}

func (f *file) size() int64 {
	if f.Stat == nil {
		return 0
	}
	return f.Stat.Size
}

func (c *ls) timeOf(f *file) int64 {
	switch {
	case f.Stat == nil:
		return 0
	case c.time == accessed:
		return f.Stat.Atime
	case c.time == changed:
		return f.Stat.Ctime
	}
	return f.Stat.Mtime
}

func extension(name string) string {
	if i := strings.LastIndexByte(name, '.'); i >= 0 {
		return name[i:]
	}
	return ""
}
