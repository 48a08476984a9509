package repo

import "slices"

// Sweep says what git clean is to remove.
type Sweep struct {
	Paths   Pathspec
	Ignores func(path string, isDir bool) bool
	// Ignored picks the ignored files in place of the others. Dirs includes untracked directories,
	// and Repositories those that are work trees of their own.
	Ignored, Dirs, Repositories bool
}

// Removable lists what a sweep would remove, sorted. A directory that would go whole stands for
// its contents, and ends in a slash.
func (r *Repo) Removable(s Sweep) []string {
	paths, _ := r.sweepDir(&s, "")
	slices.Sort(paths)
	return paths
}

// sweepDir also reports whether nothing would be left in dir.
func (r *Repo) sweepDir(s *Sweep, dir string) (paths []string, emptied bool) {
	emptied = true
	for _, entry := range r.list(dir).entries {
		path, gone := dir+entry.Name, false
		switch {
		case entry.Name == ".git" && (dir == "" || r.holdsRepository(dir[:len(dir)-1])):
		case r.Hidden(path) || len(r.Index().Stages(path)) > 0 || r.tracksInAnyCase(path):
		case entry.Type.IsDir():
			var inside []string
			inside, gone = r.sweepSubdir(s, path)
			paths = append(paths, inside...)
		case (entry.Type.IsRegular() || entry.Type.IsSymlink()) && s.Paths.Match(path, false) && s.Ignores(path, false) == s.Ignored:
			paths, gone = append(paths, path), true
		}
		emptied = emptied && gone
	}
	return paths, emptied
}

func (r *Repo) sweepSubdir(s *Sweep, path string) (paths []string, gone bool) {
	dir, ignored := path+"/", s.Ignores(path, true)
	if !s.Paths.Enters(dir) || ignored && !s.Ignored {
		return nil, false
	}
	if len(r.Index().Below(dir)) > 0 || r.tracksInAnyCase(dir) {
		paths, _ = r.sweepDir(s, dir)
		return paths, false
	}
	matches := s.Paths.Match(dir, true)
	switch {
	case r.holdsRepository(path):
		gone = s.Repositories && ignored == s.Ignored
	case !s.Dirs && !s.Ignored && len(dir) >= len(r.Prefix):
		return nil, false
	default:
		paths, gone = r.sweepDir(s, dir)
		if gone = gone && (len(paths) > 0 || ignored == s.Ignored); !gone || !matches || dir == r.Prefix {
			return paths, false
		}
	}
	if gone && matches && s.Dirs {
		return []string{dir}, true
	}
	return nil, gone
}
