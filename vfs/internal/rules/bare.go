package rules

import (
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/vfs/internal/volume"
)

var (
	// programFiles are the entries of a git directory that name programs, or lead to some that do.
	programFiles = []string{"config", "config.worktree", "commondir", "hooks"}
	// layoutFiles are those by which git knows a git directory, whatever it is called.
	layoutFiles = []string{"HEAD", "objects", "refs"}
)

func isOneOf(names []string, element string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, element) })
}

// has reports whether dir has an entry, or is about to get it as added.
func (g *gitGuard) has(dir, added, entry string) bool {
	if strings.EqualFold(entry, added) {
		return true
	}
	_, err := g.Lstat(volume.Join(dir, entry))
	return err == nil
}

// laidOutForGit reports whether git would take dir for a repository once it has the added entry.
func (g *gitGuard) laidOutForGit(dir, added string) bool {
	return g.has(dir, added, "HEAD") && (g.has(dir, added, "commondir") || g.has(dir, added, "objects") && g.has(dir, added, "refs"))
}

// namesBarePrograms is namesPrograms for a git directory of any name, such as a bare repository.
func (g *gitGuard) namesBarePrograms(name string) bool {
	for ; name != ""; name = volume.Parent(name) {
		if dir, entry := volume.Split(name); isOneOf(programFiles, entry) && g.laidOutForGit(dir, entry) {
			return true
		}
	}
	return false
}

// completesRepository reports whether name is all that a directory with a configuration or hooks
// lacks to be a repository.
func (g *gitGuard) completesRepository(name string) bool {
	dir, entry := volume.Split(name)
	return isOneOf(layoutFiles, entry) && g.laidOutForGit(dir, entry) && !g.laidOutForGit(dir, "") &&
		slices.ContainsFunc(programFiles, func(file string) bool { return g.has(dir, "", file) })
}

// layoutTurn makes the changes that could add up to a repository take turns, so that two cannot each
// pass the check before the other is made. It returns what ends the turn.
func (g *gitGuard) layoutTurn(name string) (end func()) {
	if _, entry := volume.Split(name); !isOneOf(layoutFiles, entry) && !isOneOf(programFiles, entry) {
		return func() {}
	}
	g.layout.Lock()
	return g.layout.Unlock
}
