package wasi

import (
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
)

const maxPath = 4095

// text returns the path that a pointer and the length after it describe.
func (r request) text(i int) string {
	b := r.buffer(i)
	if len(b) > maxPath {
		panic(rejection{abi.ENAMETOOLONG})
	}
	return string(b)
}

// path joins a directory's descriptor and a name, each given by a parameter's position.
//
// Programs built on wasi-libc send every path to ".", less any leading slash. So a name that is
// in the root and not in the working directory is taken to have been absolute.
func (s *System) path(r request, dirParam, nameParam int) string {
	dir, name := s.file(r, dirParam), r.text(nameParam)
	switch {
	case dir.path == "":
		panic(rejection{abi.ENOTDIR})
	case name == "":
		panic(rejection{abi.ENOENT})
	case name[0] == '/':
		return name
	}
	prefix := strings.TrimSuffix(dir.path, "/") + "/"
	if first, _, _ := strings.Cut(name, "/"); dir.preopen == "." && !s.exists(prefix+first) && s.exists("/"+first) {
		prefix = "/"
	}
	if len(prefix)+len(name) > maxPath {
		panic(rejection{abi.ENAMETOOLONG})
	}
	return prefix + name
}

func (s *System) exists(path string) bool {
	_, err := s.Process.Lstat(path)
	return err == nil
}

// follows reads a parameter of lookup flags.
func (r request) follows(i int) bool { return r.u32(i)&1 != 0 }

const (
	openCreate = 1 << iota
	openDirectory
	openExclusive
	openTruncate

	rightRead  = 1 << 1
	rightWrite = 1 << 6
)

func openFlags(r request) abi.OpenFlags {
	how, rights := r.u32(4), r.i64(5)
	var flags abi.OpenFlags
	for _, f := range [...]struct {
		set  bool
		flag abi.OpenFlags
	}{
		{rights&rightRead != 0 || rights&rightWrite == 0 || how&openDirectory != 0, abi.OpenRead},
		{rights&rightWrite != 0 && how&openDirectory == 0, abi.OpenWrite},
		{how&openCreate != 0, abi.OpenCreate},
		{how&openExclusive != 0, abi.OpenExclusive},
		{how&openTruncate != 0, abi.OpenTruncate},
		{r.u32(7)&flagAppend != 0, abi.OpenAppend},
		{!r.follows(1), abi.OpenNoFollow},
	} {
		if f.set {
			flags |= f.flag
		}
	}
	return flags
}

func (s *System) open(r request) error {
	path, out := s.path(r, 0, 2), r.at(8, 4)
	if r.u32(4)&openDirectory != 0 {
		if stat, err := s.Process.Stat(path); err != nil {
			return err
		} else if !stat.Mode.IsDir() {
			return abi.ENOTDIR
		}
	}
	fd, err := s.Process.Open(path, openFlags(r), 0o666) // the kernel's limit bounds the table too
	if err != nil {
		return err
	}
	free := slices.Index(s.files, nil)
	if free < 0 {
		free, s.files = len(s.files), append(s.files, nil)
	}
	s.files[free] = &file{fd: fd, path: path, flags: uint16(r.u32(7))}
	le.PutUint32(out, uint32(free))
	return nil
}

func (s *System) pathStat(r request) error {
	examine := s.Process.Lstat
	if r.follows(1) {
		examine = s.Process.Stat
	}
	stat, err := examine(s.path(r, 0, 2))
	putStat(r.at(4, statSize), &stat)
	return err
}

func (s *System) setPathTimes(r request) error {
	return s.setTimes(s.path(r, 0, 2), r, 4, r.follows(1))
}

// setTimes reads an access time, a modification time and their flags from the parameters at first.
func (s *System) setTimes(path string, r request, first int, follow bool) error {
	var times [2]int64
	for i := range times {
		const given, now = 1, 2
		switch r.u32(first+2) >> (2 * i) & (given | now) {
		case 0:
			times[i] = abi.KeepTime
		case given:
			times[i] = r.i64(first + i)
		case now:
			times[i] = s.clock(clockRealtime)
		default:
			return abi.EINVAL
		}
	}
	return s.Process.Chtimes(path, times[0], times[1], follow)
}

func (s *System) makeDirectory(r request) error   { return s.Process.Mkdir(s.path(r, 0, 1), 0o777) }
func (s *System) removeDirectory(r request) error { return s.Process.Rmdir(s.path(r, 0, 1)) }
func (s *System) unlink(r request) error          { return s.Process.Unlink(s.path(r, 0, 1)) }
func (s *System) symlink(r request) error         { return s.Process.Symlink(r.text(0), s.path(r, 2, 3)) }
func (s *System) rename(r request) error          { return s.Process.Rename(s.path(r, 0, 1), s.path(r, 3, 4)) }

func (s *System) link(r request) (err error) {
	from := s.path(r, 0, 2)
	if r.follows(1) {
		if from, err = s.Process.Realpath(from); err != nil {
			return err
		}
	}
	return s.Process.Link(from, s.path(r, 4, 5))
}

func (s *System) readLink(r request) error {
	target, err := s.Process.Readlink(s.path(r, 0, 1))
	le.PutUint32(r.at(5, 4), uint32(copy(r.buffer(3), target)))
	return err
}

// listing is a directory as it was when the program began to read it, so that the positions in it
// hold while the program changes it.
type listing struct {
	entries []abi.DirEntry
	size    int64
}

func (s *System) setListing(f *file, l *listing) {
	if f.listing != nil {
		s.listed -= f.listing.size
	}
	if f.listing = l; l == nil {
		return
	}
	if s.listed += l.size; s.listed > s.charged {
		s.Process.Charge(s.listed - s.charged)
		s.charged = s.listed
	}
}

func (s *System) list(f *file) error {
	const entrySize = 96
	if f.path == "" {
		return abi.ENOTDIR
	}
	entries, err := s.Process.ReadDir(f.path, true)
	if err != nil {
		return err
	}
	l := &listing{entries: slices.Insert(entries, 0,
		abi.DirEntry{Name: ".", Type: abi.ModeDir}, abi.DirEntry{Name: "..", Type: abi.ModeDir})}
	for _, e := range l.entries {
		l.size += int64(entrySize + len(e.Name))
	}
	s.setListing(f, l)
	return nil
}

func (s *System) readDirectory(r request) error {
	f, buf, cookie, out := s.file(r, 0), r.buffer(1), uint64(r.i64(3)), r.at(4, 4)
	if cookie == 0 || f.listing == nil {
		if err := s.list(f); err != nil {
			return err
		}
	}
	used := 0
	for ; cookie < uint64(len(f.listing.entries)) && used < len(buf); cookie++ {
		e := f.listing.entries[cookie]
		var header [24]byte
		le.PutUint64(header[:], cookie+1)
		if e.Stat != nil {
			le.PutUint64(header[8:], e.Stat.Ino)
		}
		le.PutUint32(header[16:], uint32(len(e.Name)))
		header[20] = fileType(e.Type)
		used += copy(buf[used:], header[:])
		used += copy(buf[used:], e.Name)
	}
	le.PutUint32(out, uint32(used))
	return nil
}
