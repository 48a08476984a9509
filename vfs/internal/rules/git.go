package rules

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/fsys"
	"github.com/nacre-sh/nacre/vfs/internal/volume"
)

// gitGuard is a volume in which the files that make git start programs cannot be changed.
type gitGuard struct {
	volume.Volume
	mountPath string
	refused   func(path string)
	scratch   bool
	layout    sync.Mutex
}

// ProtectGit wraps the volume that is mounted at mountPath. It calls refused at each refusal.
// In a scratch volume the files can still be removed, since no repository there is the user's.
func ProtectGit(v volume.Volume, mountPath string, scratch bool, refused func(path string)) volume.Volume {
	return &gitGuard{Volume: v, mountPath: strings.TrimSuffix(mountPath, "/"), refused: refused, scratch: scratch}
}

// withinGit returns the elements of name that follow its first ".git", if it has one.
func withinGit(name string) (elements []string, ok bool) {
	for rest := name; rest != ""; {
		var element string
		if element, rest, _ = strings.Cut(rest, "/"); strings.EqualFold(element, ".git") {
			return strings.FieldsFunc(strings.ToLower(rest), func(r rune) bool { return r == '/' }), true
		}
	}
	return nil, false
}

// namesPrograms reports whether name is a configuration file or a hook, of a repository or of one
// of its submodules or worktrees.
func namesPrograms(name string) bool {
	elements, _ := withinGit(name)
	if len(elements) == 0 || elements[0] == "refs" || elements[0] == "logs" {
		return false
	}
	return slices.Contains(elements, "hooks") || slices.Contains(programFiles, elements[len(elements)-1])
}

// isGitDir reports whether git may look for a configuration at name. A file, a link or a renamed
// directory put there would bring its own.
func isGitDir(name string) bool {
	elements, ok := withinGit(name)
	return ok && (len(elements) == 0 || elements[0] == "modules" || elements[0] == "worktrees")
}

func (g *gitGuard) check(name string, protected bool) error {
	if !protected {
		return nil
	}
	// A link on the way is the tree's to resolve, and may lead somewhere harmless.
	if _, err := g.Lstat(name); err == abi.ELOOP {
		return err
	}
	g.refused(g.mountPath + "/" + name)
	return abi.EPERM
}

func (g *gitGuard) protects(name string) bool {
	return namesPrograms(name) || g.namesBarePrograms(name)
}

func (g *gitGuard) checkContent(name string) error {
	return g.check(name, g.protects(name) || g.completesRepository(name))
}

func (g *gitGuard) checkRemoval(name string) error {
	return g.check(name, !g.scratch && g.protects(name))
}

func (g *gitGuard) checkPlace(name string) error {
	return g.check(name, g.protects(name) || isGitDir(name) || g.completesRepository(name))
}

func after(err error, call func() error) error {
	if err != nil {
		return err
	}
	return call()
}

func (g *gitGuard) Open(name string, flags abi.OpenFlags, perm abi.Mode) (fsys.File, error) {
	if !volume.OnlyReads(flags) {
		defer g.layoutTurn(name)()
		if err := g.checkPlace(name); err != nil {
			return nil, err
		}
	}
	return g.Volume.Open(name, flags, perm)
}

func (g *gitGuard) Mkdir(name string, perm abi.Mode) error {
	if _, err := g.Lstat(name); err == nil {
		return abi.EEXIST
	}
	defer g.layoutTurn(name)()
	return after(g.checkContent(name), func() error { return g.Volume.Mkdir(name, perm) })
}

func (g *gitGuard) Unlink(name string) error {
	return after(g.checkRemoval(name), func() error { return g.Volume.Unlink(name) })
}

func (g *gitGuard) Rmdir(name string) error {
	return after(g.checkRemoval(name), func() error { return g.Volume.Rmdir(name) })
}

func (g *gitGuard) Chmod(name string, perm abi.Mode) error {
	return after(g.checkContent(name), func() error { return g.Volume.Chmod(name, perm) })
}

func (g *gitGuard) Symlink(target, name string) error {
	defer g.layoutTurn(name)()
	return after(g.checkPlace(name), func() error { return g.Volume.Symlink(target, name) })
}

func (g *gitGuard) Link(from, to string) error {
	defer g.layoutTurn(to)()
	return after(cmp.Or(g.checkPlace(from), g.checkPlace(to)), func() error { return g.Volume.Link(from, to) })
}

func (g *gitGuard) Rename(from, to string) error {
	g.layout.Lock() // whatever its name, a directory may take the place of one that has just been checked
	defer g.layout.Unlock()
	return after(cmp.Or(g.checkPlace(from), g.checkPlace(to)), func() error { return g.Volume.Rename(from, to) })
}
