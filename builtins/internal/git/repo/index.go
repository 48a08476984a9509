package repo

import (
	"encoding/binary"
	"errors"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
)

// Index is the staging area. It includes hidden paths.
type Index struct {
	// Entries are sorted by path, then stage.
	Entries []Entry

	// trees holds, by directory with its slash, the trees that the entries are known to equal.
	trees   map[string]cachedTree
	written int64 // the file's time, in nanoseconds
	sparse  bool
}

type cachedTree struct {
	id      ID
	entries int
}

// Entry is a file in the index.
type Entry struct {
	Path string
	ID   ID
	Mode Mode
	// Stage is 0, or in a conflict 1 for the base, 2 for ours and 3 for theirs.
	Stage                                      uint8
	AssumeUnchanged, SkipWorktree, IntentToAdd bool

	size         uint32
	ctime, mtime int64
}

const (
	entryFixedSize = 62
	flagAssume     = 0x8000
	flagExtended   = 0x4000
	flagNameLength = 0x0fff
	// These are in the first byte of the extended flags.
	flagSkipWorktree = 0x40
	flagIntentToAdd  = 0x20
)

var (
	errIndexCorrupt = errors.New("index file corrupt")
	errIndexSplit   = errors.New("a split index (core.splitIndex)")
)

// Index returns the index, which is empty if there is no such file.
func (r *Repo) Index() *Index {
	if r.index != nil {
		return r.index
	}
	name := firstOf(r.getenv("GIT_INDEX_FILE"), r.GitDir+"/index")
	stat, _ := r.p.Stat(name)
	data, ok := r.readOptional(name)
	index := new(Index)
	if ok {
		if err := index.parse(data); errors.Is(err, errIndexSplit) {
			DieUnsupported(err.Error(), "run 'git update-index --no-split-index' on the host")
		} else if err != nil {
			Dief("%v", err)
		}
	}
	if index.written = stat.Mtime; index.sparse {
		r.expandSparse(index)
	}
	if r.index = index; r.WorkTree != "" && r.Config.Bool("core.sparsecheckout", false) && !r.Config.Bool("sparse.expectfilesoutsideofpatterns", false) {
		r.unskipPresent()
	}
	return index
}

// unskipPresent makes the files that a sparse checkout leaves out count again if they are there.
func (r *Repo) unskipPresent() {
	for i := range r.index.Entries {
		if e := &r.index.Entries[i]; e.SkipWorktree {
			_, at := r.locateFile(e.Path)
			e.SkipWorktree = at < 0
		}
	}
}

// Sparse reports whether the index names whole directories in place of their files.
func (x *Index) Sparse() bool { return x.sparse }

func (x *Index) parse(data []byte) error {
	if len(data) < 12+idSize {
		return errors.New("index file smaller than expected")
	}
	body, sum := data[:len(data)-idSize], ID(data[len(data)-idSize:])
	if !sum.IsZero() && sum != checksum(body) { // index.skipHash leaves zeros
		return errIndexCorrupt
	}
	in := cursor{rest: body}
	magic, version, count := string(in.take(4)), in.uint32(), int(in.uint32())
	if magic == "DIRC" && (version < 2 || version > 4) {
		return errors.New("bad index version " + strconv.Itoa(int(version)))
	}
	if magic != "DIRC" || count > len(body)/entryFixedSize {
		return errIndexCorrupt
	}
	x.Entries = make([]Entry, count)
	previous, sorted := new(Entry), true
	for i := range x.Entries {
		e := &x.Entries[i]
		e.parse(&in, version, previous.Path)
		// A path has either stage 0 or some of the others.
		sorted = sorted && (e.Path > previous.Path || e.Path == previous.Path && e.Stage > previous.Stage && previous.Stage > 0)
		previous = e
	}
	err := x.parseExtensions(&in)
	if err == nil && (in.failed || !sorted) {
		return errIndexCorrupt
	}
	return err
}

func (e *Entry) parse(in *cursor, version uint32, previous string) {
	b := in.take(entryFixedSize)
	if b == nil {
		return
	}
	be := binary.BigEndian
	e.ctime = int64(be.Uint32(b))*1e9 + int64(be.Uint32(b[4:]))
	e.mtime = int64(be.Uint32(b[8:]))*1e9 + int64(be.Uint32(b[12:]))
	e.Mode, e.size, e.ID = CanonicalMode(abi.Mode(be.Uint32(b[24:]))), be.Uint32(b[36:]), ID(b[40:])
	flags := be.Uint16(b[60:])
	e.Stage, e.AssumeUnchanged = uint8(flags>>12&3), flags&flagAssume != 0
	size := entryFixedSize
	if flags&flagExtended != 0 {
		more := in.byte()
		in.byte()
		e.SkipWorktree, e.IntentToAdd = more&flagSkipWorktree != 0, more&flagIntentToAdd != 0
		size += 2
	}
	switch length := int(flags & flagNameLength); {
	case version == 4:
		kept := int64(len(previous)) - in.offsetVarint()
		in.failed = in.failed || kept < 0
		e.Path = previous[:max(kept, 0)] + view(in.until(0))
	case length == flagNameLength:
		e.Path = view(in.until(0))
		in.take(7 - (size+len(e.Path))%8)
	default:
		e.Path = view(in.take(length))
		in.take(8 - (size+length)%8)
	}
}

func (x *Index) parseExtensions(in *cursor) error {
	for len(in.rest) > 0 {
		name := string(in.take(4))
		content := cursor{rest: in.take(int(in.uint32()))}
		switch {
		case in.failed:
			return errIndexCorrupt
		case name == "TREE":
			x.trees = map[string]cachedTree{}
			if x.parseTrees(&content, "", 0); content.failed {
				return errIndexCorrupt
			}
		case name == "link":
			return errIndexSplit
		case name == "sdir":
			x.sparse = true
		case name[0] < 'A' || name[0] > 'Z':
			return errors.New("index uses " + name + " extension, which we do not understand")
		}
	}
	return nil
}

func (x *Index) parseTrees(in *cursor, dir string, depth int) {
	if name := in.until(0); depth > 0 {
		dir += view(name) + "/"
	}
	entries, errEntries := strconv.Atoi(view(in.until(' ')))
	subtrees, errSubtrees := strconv.Atoi(view(in.until('\n')))
	in.failed = in.failed || errEntries != nil || errSubtrees != nil || depth > MaxTreeDepth
	if entries >= 0 {
		x.trees[dir] = cachedTree{in.id(), entries}
	}
	for ; subtrees > 0 && !in.failed; subtrees-- {
		x.parseTrees(in, dir, depth+1)
	}
}

// expandSparse replaces each directory of a sparse index by its files.
func (r *Repo) expandSparse(x *Index) {
	var entries []Entry
	for _, e := range x.Entries {
		if e.Mode != ModeTree {
			entries = append(entries, e)
			continue
		}
		r.Walk(e.ID, func(path string, t TreeEntry) bool {
			if t.Mode != ModeTree {
				entries = append(entries, Entry{Path: e.Path + path, ID: t.ID, Mode: t.Mode, SkipWorktree: true})
			}
			return true
		})
	}
	x.Entries, x.trees = entries, nil
}

// from returns the entries whose paths are not below path.
func (x *Index) from(path string) []Entry {
	return x.Entries[sort.Search(len(x.Entries), func(i int) bool { return x.Entries[i].Path >= path }):]
}

// Stages returns the entries of a path: none, one, or those of a conflict.
func (x *Index) Stages(path string) []Entry {
	rest := x.from(path)
	n := 0
	for n < len(rest) && rest[n].Path == path {
		n++
	}
	return rest[:n]
}

// Find returns an entry, or nil.
func (x *Index) Find(path string, stage uint8) *Entry {
	stages := x.Stages(path)
	if at := slices.IndexFunc(stages, func(e Entry) bool { return e.Stage == stage }); at >= 0 {
		return &stages[at]
	}
	return nil
}

// Below returns the entries below a directory, which is empty or ends in a slash.
func (x *Index) Below(dir string) []Entry {
	rest := x.from(dir)
	return rest[:sort.Search(len(rest), func(i int) bool { return !strings.HasPrefix(rest[i].Path, dir) })]
}

// Equals reports whether the entries below a directory are known to be just those of a tree.
func (x *Index) Equals(dir string, tree ID) bool {
	cached, ok := x.trees[dir]
	return ok && cached.id == tree && cached.entries == len(x.Below(dir))
}
