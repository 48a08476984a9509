package repo

import (
	"slices"
	"sort"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/ascii"
	"github.com/nacre-sh/nacre/builtins/internal/ignore"
	"github.com/nacre-sh/nacre/internal/abi"
)

// listing is a directory of the work tree, which is read once.
type listing struct {
	dir     string
	entries []abi.DirEntry // by name
	tracked []bool         // entries that are known to be in the index
	next    int            // the entry after the last one found, which is most often the next one wanted
}

func (l *listing) find(name string) (i int, ok bool) {
	if i, ok = l.next, true; i >= len(l.entries) || l.entries[i].Name != name {
		i = sort.Search(len(l.entries), func(i int) bool { return l.entries[i].Name >= name })
		ok = i < len(l.entries) && l.entries[i].Name == name
	}
	l.next = i + 1
	return i, ok
}

// list returns a directory, which is empty or ends in a slash. One behind a link has no entries.
func (r *Repo) list(dir string) *listing {
	if r.lastListing == nil || r.lastListing.dir != dir {
		l := r.listings[dir]
		if l == nil {
			l = r.readListing(dir)
		}
		r.lastListing = l
	}
	return r.lastListing
}

func (r *Repo) readListing(dir string) *listing {
	l := &listing{dir: dir}
	if r.listings == nil {
		r.listings = map[string]*listing{}
	}
	r.listings[dir] = l
	if dir != "" {
		if parent, i := r.locateFile(dir[:len(dir)-1]); i < 0 || !parent.entries[i].Type.IsDir() {
			return l
		}
	}
	if l.entries = r.preloaded[dir]; len(l.entries) == 0 {
		var err error
		if l.entries, err = r.p.ReadDir(r.dirPath(dir), true); err != nil && !r.Hidden(dir) {
			r.Warn("could not open directory '" + dir + "': " + err.Error())
		}
		slices.SortFunc(l.entries, func(a, b abi.DirEntry) int { return strings.Compare(a.Name, b.Name) })
	}
	l.tracked = make([]bool, len(l.entries))
	return l
}

// dirPath names a directory without its final slash, for which the kernel would look up each element in turn.
func (r *Repo) dirPath(dir string) string { return r.Abs(strings.TrimSuffix(dir, "/")) }

// Preload reads the directories of the tracked files that paths may match, many at a time, since
// Examine is about to need them.
func (r *Repo) Preload(paths Pathspec) {
	if r.preloaded != nil {
		return
	}
	r.preloaded = map[string][]abi.DirEntry{}
	var dirs, absolute []string
	last, entries := "", r.Index().Entries
	for i := range entries {
		e := &entries[i]
		dir := e.Path[:strings.LastIndexByte(e.Path, '/')+1]
		if dir == last || e.SkipWorktree {
			continue
		}
		for last = dir; dir != ""; dir = dir[:strings.LastIndexByte(dir[:len(dir)-1], '/')+1] {
			if _, seen := r.preloaded[dir]; seen || !paths.Enters(dir) {
				break
			}
			r.preloaded[dir], dirs, absolute = nil, append(dirs, dir), append(absolute, r.dirPath(dir))
		}
	}
	for start := 0; start < len(dirs); start += abi.MaxBatch {
		lists, _ := r.p.ReadDirs(absolute[start:min(start+abi.MaxBatch, len(dirs))]) // at worst each is read alone
		for i, entries := range lists {
			r.preloaded[dirs[start+i]] = entries
		}
	}
}

func (r *Repo) locateFile(path string) (*listing, int) {
	start := strings.LastIndexByte(path, '/') + 1
	l := r.list(path[:start])
	if i, ok := l.find(path[start:]); ok && l.entries[i].Stat != nil {
		return l, i
	}
	if len(l.entries) == 0 || !r.ignoresCase() || r.p.Access(r.Abs(path), 0) != nil {
		return l, -1
	}
	// The disk has the file under another spelling.
	return l, slices.IndexFunc(l.entries, func(e abi.DirEntry) bool { return e.Stat != nil && strings.EqualFold(e.Name, path[start:]) })
}

func (r *Repo) ignoresCase() bool { return r.Config.Bool("core.ignorecase", false) }

// tracksInAnyCase reports whether core.ignoreCase makes the index have a file, or a directory with its slash.
func (r *Repo) tracksInAnyCase(path string) bool {
	if r.folded == nil {
		if r.folded = map[string]bool{}; r.ignoresCase() {
			for _, e := range r.Index().Entries {
				for name := lowerASCII(e.Path); name != "" && !r.folded[name]; name = name[:strings.LastIndexByte(name[:len(name)-1], '/')+1] {
					r.folded[name] = true
				}
			}
		}
	}
	return len(r.folded) > 0 && r.folded[lowerASCII(path)]
}

func lowerASCII(text string) string {
	b := []byte(text)
	for i, c := range b {
		if ascii.IsLetter(c) {
			b[i] = c | 0x20
		}
	}
	return view(b)
}

// Examine returns the mode that an entry's file has in the work tree, or zero if it is gone, and
// whether its stat data show it unchanged. Devices, inodes and owners differ in a sandbox, and do not count.
func (r *Repo) Examine(e *Entry) (mode Mode, unchanged bool) {
	if e.SkipWorktree || e.AssumeUnchanged {
		return e.Mode, true
	}
	l, i := r.locateFile(e.Path)
	if i < 0 {
		return 0, false
	}
	stat := l.entries[i].Stat
	if stat.Mode.IsDir() {
		if e.Mode == ModeSubmodule || r.holdsRepository(e.Path) {
			return ModeSubmodule, false
		}
		return 0, false
	}
	l.tracked[i] = true
	switch mode = CanonicalMode(stat.Mode); {
	case mode == e.Mode:
	case mode == ModeSubmodule: // a pipe or device, which must not be read
		return 0, false
	case !mode.IsRegular():
	case e.Mode.IsRegular() && !r.Config.Bool("core.filemode", true), e.Mode == ModeSymlink && !r.Config.Bool("core.symlinks", true):
		mode = e.Mode
	}
	// A file as young as the index may have changed again within the same tick of the clock.
	return mode, mode == e.Mode && !e.IntentToAdd && e.Stage == 0 &&
		uint32(stat.Size) == e.size && (e.size != 0 || e.ID == EmptyBlob()) &&
		stat.Mtime == e.mtime && e.mtime < r.index.written &&
		(stat.Ctime == e.ctime || !r.Config.Bool("core.trustctime", true))
}

// Resized reports whether an entry's file has another size than the index recorded.
func (r *Repo) Resized(e *Entry) bool {
	l, i := r.locateFile(e.Path)
	return i >= 0 && e.size != 0 && uint32(l.entries[i].Stat.Size) != e.size
}

// ReadRaw returns the contents of a file of the work tree, or a link's target.
func (r *Repo) ReadRaw(path string, mode Mode) ([]byte, error) {
	if mode == ModeSymlink {
		if target, err := r.p.Readlink(r.Abs(path)); err == nil {
			return []byte(target), nil
		}
	}
	return ReadFile(r.p, r.Abs(path))
}

// Submodule opens the repository whose work tree is at a path, or returns nil.
func (r *Repo) Submodule(path string) *Repo {
	sub := &Repo{p: r.p, WorkTree: r.Abs(path), nested: true}
	if !sub.enter(sub.Abs(".git")) {
		return nil
	}
	sub.Config = loadConfig(r.p, Options{}, sub)
	sub.checkFormat()
	return sub
}

// holdsRepository reports whether a directory is the work tree of another repository, of any format.
// A .git file that leads to none does not make it one.
func (r *Repo) holdsRepository(path string) (found bool) {
	_ = Catch(func() { found = (&Repo{p: r.p}).enter(r.Abs(path + "/.git")) })
	return found
}

// Ignores returns the standard ignore rules. The extra ones are weaker than any .gitignore.
func (r *Repo) Ignores(extra ...*ignore.List) *ignore.Tree {
	parse := func(shown string, data []byte) *ignore.List {
		list := ignore.Parse(shown, data)
		list.Fold = r.ignoresCase()
		return list
	}
	read := func(name, shown string) *ignore.List {
		data, _ := ReadFile(r.p, name)
		return parse(shown, data)
	}
	info := r.GitPath("info/exclude")
	user := firstOf(r.Config.ExpandHome(r.Config.String("core.excludesfile")), r.Config.UserFile("ignore"))
	return ignore.NewTree(func(dir string) *ignore.List {
		name, listed := dir+".gitignore", true
		if l := r.listings[dir]; l != nil {
			_, listed = l.find(".gitignore")
		}
		if listed {
			if data, err := r.ReadRules(name); err == nil {
				return parse(name, data)
			}
		}
		if e := r.Index().Find(name, 0); e != nil && e.SkipWorktree && e.Mode.IsRegular() {
			return parse(name, r.Blob(e.ID))
		}
		return nil
	}, append(extra, read(info, strings.TrimPrefix(info, r.Abs(""))), read(absolute(r.WorkTree, user), user))...)
}

// Search says which files outside the index to look for.
type Search struct {
	Paths   Pathspec
	Ignores func(path string, isDir bool) bool
	// Ignored asks for the ignored files too, and Matching for just those that a rule names.
	Ignored, Matching bool
	// Collapse lists a directory without tracked files as one, and Empty does so even if it has no
	// others, or only ignored ones, which are then listed too.
	Collapse, Empty bool
}

// Others are files outside the index, sorted. Directories end in a slash.
type Others struct{ Untracked, Ignored []string }

// Others searches the work tree.
func (r *Repo) Others(s Search) (found Others) {
	r.searchDir(&s, "", &found)
	slices.Sort(found.Untracked)
	slices.Sort(found.Ignored)
	return found
}

func (r *Repo) searchDir(s *Search, dir string, found *Others) {
	l := r.list(dir)
	for i, entry := range l.entries {
		if l.tracked[i] || entry.Name == ".git" {
			continue
		}
		switch path := dir + entry.Name; {
		case len(r.Index().Stages(path)) > 0 && (!entry.Type.IsDir() || s.Collapse || r.index.Stages(path)[0].Mode == ModeSubmodule):
		case entry.Type.IsDir():
			if s.Paths.Enters(path + "/") {
				r.searchSubdir(s, path, found)
			}
		case (entry.Type.IsRegular() || entry.Type.IsSymlink()) && s.Paths.Match(path, false) && !r.Hidden(path) && !r.tracksInAnyCase(path):
			found.add(s, path, s.Ignores(path, false))
		}
	}
}

func (o *Others) add(s *Search, path string, ignored bool) {
	if !ignored {
		o.Untracked = append(o.Untracked, path)
	} else if s.Ignored {
		o.Ignored = append(o.Ignored, path)
	}
}

func (r *Repo) searchSubdir(s *Search, path string, found *Others) {
	dir, ignored := path+"/", s.Ignores(path, true)
	if ignored && !s.Ignored || r.Hidden(path) {
		return
	}
	if len(r.Index().Below(dir)) > 0 || r.tracksInAnyCase(dir) {
		r.searchDir(s, dir, found)
		return
	}
	whole := s.Paths.Match(dir, true)
	if ignored && s.Matching || r.holdsRepository(path) {
		if whole {
			found.add(s, dir, ignored)
		}
		return
	}
	namesInside := func(p PathPattern) bool { return !p.Exclude && strings.HasPrefix(p.Text, dir) }
	if !s.Collapse || !whole && !ignored && slices.ContainsFunc(s.Paths, namesInside) {
		r.searchDir(s, dir, found)
		return
	}
	if ignored && whole && slices.ContainsFunc(r.list(dir).entries, func(e abi.DirEntry) bool { return e.Type.IsRegular() }) {
		found.add(s, dir, true) // without a walk through all of node_modules
		return
	}
	var inside Others
	r.searchDir(s, dir, &inside)
	switch {
	case len(inside.Untracked) > 0 || s.Empty && whole && len(inside.Ignored) == 0:
		found.add(s, dir, ignored)
	case len(inside.Ignored) > 0 && !s.Matching:
		if found.add(s, dir, true); !s.Empty || ignored {
			return
		}
	}
	found.Ignored = append(found.Ignored, inside.Ignored...)
}
