// Package rules holds the policy's rules about names. Each is a volume that wraps another. A volume
// sees only a file's true names, so no link leads round a rule.
package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/fsys"
	"github.com/nacre-sh/nacre/vfs/internal/volume"
)

// Hidden is a volume in which some files do not exist, and cannot be made.
type Hidden struct {
	volume.Volume
	mountPath string
	// Patterns are in lower case, and so are the names that they meet, as some disks ignore case.
	anywhere          []string
	fromTop, fromRoot [][]string
}

// Hide wraps the volume that is mounted at mountPath. The patterns are those of policy.Policy.Hidden.
func Hide(v volume.Volume, mountPath string, patterns []string) *Hidden {
	h := &Hidden{Volume: v, mountPath: strings.ToLower(mountPath[1:])}
	for _, pattern := range patterns {
		pattern = strings.ToLower(strings.TrimSuffix(pattern, "/"))
		switch elements := strings.Split(pattern, "/"); {
		case len(elements) == 1:
			h.anywhere = append(h.anywhere, pattern)
		case elements[0] == "":
			h.fromRoot = append(h.fromRoot, elements[1:])
		default:
			h.fromTop = append(h.fromTop, elements)
		}
	}
	return h
}

// Covers reports whether name is hidden, or lies in a hidden directory.
func (h *Hidden) Covers(name string) bool {
	if name == "" {
		return false
	}
	name = strings.ToLower(name)
	for element := range strings.SplitSeq(name, "/") {
		if slices.ContainsFunc(h.anywhere, func(pattern string) bool { return matches(pattern, element) }) {
			return true
		}
	}
	return startsWithAny(name, h.fromTop) || startsWithAny(volume.Join(h.mountPath, name), h.fromRoot)
}

func matches(pattern, element string) bool {
	matched, _ := path.Match(pattern, element) // the policy has checked the pattern
	return matched
}

func startsWithAny(name string, patterns [][]string) bool {
	return slices.ContainsFunc(patterns, func(pattern []string) bool {
		rest := name
		for _, want := range pattern {
			var element string
			if element, rest, _ = strings.Cut(rest, "/"); element == "" || !matches(want, element) {
				return false
			}
		}
		return true
	})
}

// Below returns the hidden files that exist under dir, but not those within a hidden directory.
// A directory that cannot be listed counts as hidden, since what it holds is unknown.
func (h *Hidden) Below(dir string) (names []string) {
	for pending := []string{dir}; len(pending) > 0; {
		dir, pending = pending[len(pending)-1], pending[:len(pending)-1]
		entries, err := h.Volume.ReadDir(dir, false)
		if err == abi.EACCES {
			names = append(names, dir)
		}
		for _, e := range entries {
			if name := volume.Join(dir, e.Name); h.Covers(name) {
				names = append(names, name)
			} else if e.Type.IsDir() {
				pending = append(pending, name)
			}
		}
	}
	return names
}

// unless gives errno for a hidden name, and else makes the call.
func unless[T any](h *Hidden, name string, errno abi.Errno, call func() (T, error)) (none T, err error) {
	if h.Covers(name) {
		return none, errno
	}
	return call()
}

func (h *Hidden) do(name string, errno abi.Errno, call func() error) error {
	if h.Covers(name) {
		return errno
	}
	return call()
}

// Open implements [volume.Volume].
func (h *Hidden) Open(name string, flags abi.OpenFlags, perm abi.Mode) (fsys.File, error) {
	errno := abi.ENOENT
	if flags&abi.OpenCreate != 0 {
		errno = abi.EACCES
	}
	return unless(h, name, errno, func() (fsys.File, error) { return h.Volume.Open(name, flags, perm) })
}

// Lstat implements [volume.Volume].
func (h *Hidden) Lstat(name string) (abi.Stat, error) {
	return unless(h, name, abi.ENOENT, func() (abi.Stat, error) { return h.Volume.Lstat(name) })
}

// ReadDir implements [volume.Volume].
func (h *Hidden) ReadDir(name string, stat bool) ([]abi.DirEntry, error) {
	entries, err := unless(h, name, abi.ENOENT, func() ([]abi.DirEntry, error) { return h.Volume.ReadDir(name, stat) })
	return slices.DeleteFunc(entries, func(e abi.DirEntry) bool { return h.Covers(volume.Join(name, e.Name)) }), err
}

// Readlink implements [volume.Volume].
func (h *Hidden) Readlink(name string) (string, error) {
	return unless(h, name, abi.ENOENT, func() (string, error) { return h.Volume.Readlink(name) })
}

// Access implements [volume.Volume].
func (h *Hidden) Access(name string, want abi.Access) error {
	return h.do(name, abi.ENOENT, func() error { return h.Volume.Access(name, want) })
}

// Mkdir implements [volume.Volume].
func (h *Hidden) Mkdir(name string, perm abi.Mode) error {
	return h.do(name, abi.EACCES, func() error { return h.Volume.Mkdir(name, perm) })
}

// Symlink implements [volume.Volume].
func (h *Hidden) Symlink(target, name string) error {
	return h.do(name, abi.EACCES, func() error { return h.Volume.Symlink(target, name) })
}

// Unlink implements [volume.Volume].
func (h *Hidden) Unlink(name string) error {
	return h.do(name, abi.ENOENT, func() error { return h.Volume.Unlink(name) })
}

// Rmdir implements [volume.Volume].
func (h *Hidden) Rmdir(name string) error {
	return h.do(name, abi.ENOENT, func() error { return h.Volume.Rmdir(name) })
}

// Chmod implements [volume.Volume].
func (h *Hidden) Chmod(name string, perm abi.Mode) error {
	return h.do(name, abi.ENOENT, func() error { return h.Volume.Chmod(name, perm) })
}

// Chtimes implements [volume.Volume].
func (h *Hidden) Chtimes(name string, atime, mtime int64) error {
	return h.do(name, abi.ENOENT, func() error { return h.Volume.Chtimes(name, atime, mtime) })
}

// Link implements [volume.Volume].
func (h *Hidden) Link(from, to string) error {
	if h.Covers(from) {
		return abi.ENOENT
	}
	return h.do(to, abi.EACCES, func() error { return h.Volume.Link(from, to) })
}

// Rename implements [volume.Volume]. A directory that holds a hidden file stays where it is: under
// its new name the file might match no pattern, and an overlay's patch would have to show it.
func (h *Hidden) Rename(from, to string) error {
	switch {
	case h.Covers(from):
		return abi.ENOENT
	case h.Covers(to) || len(h.Below(from)) > 0:
		return abi.EACCES
	}
	return h.Volume.Rename(from, to)
}
