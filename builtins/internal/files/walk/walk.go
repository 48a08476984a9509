// Package walk visits the files below a path. It keeps its own stack, reads each directory once,
// and asks for no metadata that its caller does not need.
package walk

import (
	"iter"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
)

// Follow says which symbolic links stand for their targets.
type Follow uint8

// The choices, which commands spell -P, -H and -L.
const (
	FollowNone Follow = iota
	FollowRoot
	FollowAll
)

// Event is why an entry is yielded.
type Event uint8

// The events.
const (
	Visit  Event = iota // any file; a directory before its contents
	Leave               // a directory after its contents, with Err set if it could not be read
	Failed              // a file that could not be examined, with Err set
	Loop                // a link back to Ancestor, which is not entered
)

// Entry is a file on the walk. It holds only until the next one.
type Entry struct {
	// Dir and Name together are the path. Dir ends with a slash, or is empty for the root.
	Dir, Name string
	Depth     int
	Type      abi.Mode
	Event     Event
	Err       error
	Ancestor  string
	// Followed says that Type and Stat describe the target of a link.
	Followed bool

	k    abi.Paths
	stat *abi.Stat
	skip bool
}

// Path returns the path, which starts with the root as it was given.
func (e *Entry) Path() string { return e.Dir + e.Name }

// Skip keeps the walk out of the directory being visited. There is then no Leave for it.
func (e *Entry) Skip() { e.skip = true }

// Stat returns the metadata, which it fetches at most once.
func (e *Entry) Stat() (*abi.Stat, error) {
	if e.stat == nil {
		stat, err := e.k.Lstat(e.Path())
		if err != nil {
			return nil, err
		}
		e.stat = &stat
	}
	return e.stat, nil
}

// Walker holds the settings of a walk.
type Walker struct {
	Kernel abi.Paths
	Follow Follow
	// Stat fetches the metadata of all entries along with their directory, which is the quicker
	// way if most of it is needed. A file without any is then Failed, so Entry.Stat cannot fail.
	Stat bool
}

// level is a directory that the walk is inside.
type level struct {
	dir     Entry
	prefix  string
	pending []abi.DirEntry
}

// Walk yields root and everything below it, depth first.
func (w Walker) Walk(root string) iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		var stack []level
		e := &Entry{Name: root, k: w.Kernel}
		for {
			if e.Event == Visit {
				w.examine(e, stack)
			}
			if !yield(e) {
				return
			}
			if e.Event == Visit && e.Type == abi.ModeDir && !e.skip {
				stack = append(stack, w.open(e))
			}
			if len(stack) == 0 {
				return
			}
			top := &stack[len(stack)-1]
			if len(top.pending) == 0 {
				*e, stack = top.dir, stack[:len(stack)-1]
				continue
			}
			next := &top.pending[0]
			top.pending = top.pending[1:]
			*e = Entry{Dir: top.prefix, Name: next.Name, Depth: len(stack), Type: next.Type, k: w.Kernel, stat: next.Stat}
		}
	}
}

func (w *Walker) open(e *Entry) level {
	l := level{dir: *e, prefix: e.Path()}
	l.dir.Event = Leave
	l.pending, l.dir.Err = w.Kernel.ReadDir(l.prefix, w.Stat)
	if !strings.HasSuffix(l.prefix, "/") {
		l.prefix += "/"
	}
	return l
}

// examine settles the type of e, and makes it Failed or Loop if need be.
func (w *Walker) examine(e *Entry, stack []level) {
	follow := w.Follow == FollowAll || w.Follow == FollowRoot && e.Depth == 0
	if e.Type == 0 || w.Stat || follow && e.Type == abi.ModeDir {
		stat, err := e.Stat()
		if err != nil {
			e.Event, e.Err = Failed, err
			return
		}
		e.Type = stat.Mode.Type()
	}
	if !follow {
		return
	}
	if e.Type == abi.ModeSymlink {
		switch stat, err := w.Kernel.Stat(e.Path()); err {
		case nil:
			e.stat, e.Type, e.Followed = &stat, stat.Mode.Type(), true
		case abi.ENOENT, abi.ENOTDIR: // a dangling link stands for itself
		default:
			e.Event, e.Err = Failed, err
		}
	}
	for i := 0; e.Type == abi.ModeDir && i < len(stack); i++ {
		if above := &stack[i].dir; above.stat.SameFile(e.stat) {
			e.Event, e.Ancestor = Loop, above.Path()
			return
		}
	}
}
