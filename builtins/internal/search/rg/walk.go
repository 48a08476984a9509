package rg

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/search/lines"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// walker finds the files below the operands.
type walker struct {
	*rg
	p      *command.Proc
	filter filter
	queue  *lines.Queue // gets each regular file that is found
	walked bool         // there has been one
	failed bool

	output    abi.Stat // of standard output, which is never searched
	implicit  bool     // no operand named the directory, so paths are shown without "./"
	ancestors []ancestor
}

type ancestor struct {
	path string
	stat abi.Stat
}

func (w *walker) warn(message string) {
	if w.queue.Flush() && !w.silent {
		w.p.WriteStderr(message + "\n")
	}
}

func (w *walker) fail(message string) {
	w.warn(message)
	w.failed = true
}

// walk visits the files below root, and reports whether to go on.
func (w *walker) walk(root string, stat abi.Stat) bool {
	w.ancestors = append(w.ancestors[:0], ancestor{root, stat})
	return w.maxDepth == 0 || w.directory(root, w.layersAbove(root)) && w.queue.Flush()
}

func (w *walker) directory(path string, top *layer) bool {
	needsStat := w.order > byPath || w.maxSize < math.MaxInt64 || w.oneFileSystem || w.followLinks
	entries, err := w.p.ReadDir(path, needsStat)
	if err != nil {
		w.fail(describe(path, err))
		return true
	}
	w.sort(entries)
	prefix := path
	if !strings.HasSuffix(prefix, "/") {
		prefix += "/"
	}
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(e abi.DirEntry) bool { return e.Name == name })
	}
	top = w.addLayer(top, prefix, has, layer{skip: len(strings.TrimPrefix(prefix, "./"))})
	for _, entry := range entries {
		if !w.entry(prefix+entry.Name, entry, top) {
			return false
		}
	}
	return true
}

func (w *walker) sort(entries []abi.DirEntry) {
	if w.order == anyOrder && w.threads == 1 {
		return
	}
	time := func(e abi.DirEntry) int64 {
		switch {
		case w.order <= byPath || e.Stat == nil:
			return 0
		case w.order == byAccessed:
			return e.Stat.Atime
		}
		return e.Stat.Mtime
	}
	slices.SortFunc(entries, func(a, b abi.DirEntry) int {
		return cmp.Or(cmp.Compare(time(a), time(b)), strings.Compare(a.Name, b.Name))
	})
	if w.reverse && w.order != anyOrder {
		slices.Reverse(entries)
	}
}

func (w *walker) entry(path string, entry abi.DirEntry, top *layer) bool {
	if entry.Type.IsSymlink() && w.followLinks {
		stat, err := w.p.Stat(path)
		if err != nil {
			w.fail(describe(path, err))
			return true
		}
		entry.Type, entry.Stat = stat.Mode, &stat
	}
	local := strings.TrimPrefix(path, "./")
	switch {
	case !entry.Type.IsDir() && !entry.Type.IsRegular(), w.skips(top, local, entry.Name, entry.Type.IsDir()):
		return true
	case entry.Type.IsDir():
		return w.descend(path, entry.Stat, top)
	case entry.Stat != nil && entry.Stat.Size > w.maxSize, w.isOutput(path):
		return true
	case w.implicit:
		path = local
	}
	w.walked = true
	return w.queue.Add(path)
}

func (w *walker) isOutput(path string) bool {
	if !w.output.Mode.IsRegular() {
		return false
	}
	stat, err := w.p.Stat(path)
	return err == nil && stat.SameFile(&w.output)
}

func (w *walker) descend(path string, stat *abi.Stat, top *layer) bool {
	here := ancestor{path: path}
	if stat != nil {
		here.stat = *stat
		if i := slices.IndexFunc(w.ancestors, func(a ancestor) bool { return a.stat.SameFile(stat) }); i >= 0 && w.followLinks {
			w.fail("File system loop found: " + path + " points to an ancestor " + w.ancestors[i].path)
			return true
		}
	}
	if int64(len(w.ancestors)) >= w.maxDepth || w.oneFileSystem && here.stat.Dev != w.ancestors[0].stat.Dev {
		return true
	}
	w.ancestors = append(w.ancestors, here)
	more := w.directory(path, top)
	w.ancestors = w.ancestors[:len(w.ancestors)-1]
	return more
}
