package work

import (
	"path"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/changes"
	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// fileWalk compares files that need not be in a repository.
type fileWalk struct {
	g    *cli.Git
	d    *changes.Differ
	list []changes.Change
}

func (c *diff) compareFiles(g *cli.Git, r *repo.Repo, inRepo bool) error {
	if len(g.Args) != 2 {
		if !inRepo && !c.noIndex {
			r.Warn("Not a git repository. Use --no-index to compare two paths outside a working tree")
		}
		g.WriteStderr("usage: git diff --no-index [<options>] <path> <path>\n")
		return command.Exit(cli.StatusUsage)
	}
	c.options.ExitCode = true
	w := fileWalk{g: g, d: changes.New(r, c.options, nil)}
	w.d.NameSides("1/", "2/")
	a, b := g.Args[0], g.Args[1]
	if aIsDir, bIsDir := w.mode(a) == repo.ModeTree, w.mode(b) == repo.ModeTree; aIsDir && !bIsDir {
		a = inside(a, path.Base(b))
	} else if bIsDir && !aIsDir {
		b = inside(b, path.Base(a))
	}
	for _, name := range [...]string{a, b} {
		if w.mode(name) == 0 && name != "/dev/null" {
			g.Error("Could not access '" + name + "'")
			return command.Exit(1)
		}
	}
	w.compare(a, b)
	return report(g, w.d, w.list)
}

func inside(dir, name string) string { return strings.TrimSuffix(dir, "/") + "/" + name }

func (w *fileWalk) mode(name string) repo.Mode {
	stat, err := w.g.Lstat(name)
	switch mode := repo.CanonicalMode(stat.Mode); {
	case name == "-", strings.HasPrefix(name, "/dev/fd/"):
		return repo.ModeFile
	case err != nil || name == "/dev/null":
		return 0
	case mode == repo.ModeSubmodule:
		return repo.ModeFile
	default:
		return mode
	}
}

func (w *fileWalk) side(name string, mode repo.Mode) changes.Side {
	var data []byte
	var err error
	switch {
	case mode == 0 || mode == repo.ModeTree:
		return changes.Side{Path: "/dev/null"}
	case mode == repo.ModeSymlink:
		var target string
		target, err = w.g.Readlink(name)
		data = []byte(target)
	case name == "-":
		data, err = w.g.Stdin().ReadAll()
	default:
		data, err = w.g.ReadFile(name)
	}
	if err != nil {
		repo.Dief("cannot read '%s': %v", name, err)
	}
	return changes.Given(name, mode, data)
}

func (w *fileWalk) compare(a, b string) {
	modeA, modeB := w.mode(a), w.mode(b)
	w.list = w.d.Add(w.list, w.side(a, modeA), w.side(b, modeB))
	var names []string
	for _, dir := range [...]string{a, b} {
		if w.mode(dir) != repo.ModeTree {
			continue
		}
		entries, err := w.g.ReadDir(dir, false)
		if err != nil {
			repo.Dief("Could not open directory %s: %v", dir, err)
		}
		for _, entry := range entries {
			names = append(names, entry.Name)
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		w.compare(inside(a, name), inside(b, name))
	}
}
