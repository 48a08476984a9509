package objects

import (
	"slices"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// lsTree lists the entries of a tree.
type lsTree struct {
	recursive, withTrees, onlyTrees, long, nul bool
	names, ids, fullName, fullTree             bool
	abbrev                                     int
}

func (c *lsTree) Declare(d *command.Decl) {
	c.abbrev = repo.HexSize
	d.Usage("[OPTION]... TREE [PATH]...", "List the entries of a tree.")
	d.Flag("-r", "enter subtrees").On(&c.recursive)
	d.Flag("-t", "list the trees that are entered too").On(&c.withTrees)
	d.Flag("-d", "list only trees").On(&c.onlyTrees)
	d.Flag("-l, --long", "print sizes").On(&c.long)
	d.Flag("-z", "end entries with NUL").On(&c.nul)
	d.Flag("--name-only, --name-status", "print only names").On(&c.names)
	d.Flag("--object-only", "print only IDs").On(&c.ids)
	d.Flag("--full-name", "name paths from the top").On(&c.fullName)
	d.Flag("--full-tree", "act as if at the top").On(&c.fullTree)
	cli.DeclareAbbrev(d, &c.abbrev)
	d.Flag("--format=FORMAT", "").Unsupported("use -l, --name-only or --object-only")
}

func (c *lsTree) Run(g *cli.Git) error {
	if len(g.Args) == 0 {
		return command.Usagef("a tree is needed")
	}
	r := g.Repo()
	id, ok := r.Resolve(g.Args[0])
	if !ok {
		repo.Dief("Not a valid object name %s", g.Args[0])
	}
	if id, ok = r.Peel(id, repo.TypeTree); !ok {
		repo.Dief("not a tree object")
	}
	if c.fullTree {
		r.Prefix = ""
	}
	c.withTrees = c.withTrees || c.onlyTrees && c.recursive
	var paths []string
	for _, pattern := range r.PathspecOrCwd(g.Args[1:]) {
		paths = append(paths, pattern.Text)
	}
	c.list(g, id, r.Prefix, paths)
	return nil
}

func (c *lsTree) list(g *cli.Git, tree repo.ID, cwd string, paths []string) {
	r := g.Repo()
	r.Walk(tree, func(path string, e repo.TreeEntry) bool {
		isTree := e.Mode == repo.ModeTree
		leads := isTree && slices.ContainsFunc(paths, func(p string) bool { return strings.HasPrefix(p, path+"/") })
		if !leads && paths != nil && !slices.ContainsFunc(paths, func(p string) bool { return repo.LiteralPathspec(p).Match(path, e.Mode == repo.ModeSubmodule) }) {
			return false
		}
		enter := isTree && (c.recursive || leads)
		if enter && !c.withTrees || c.onlyTrees && e.Mode.Type() == repo.TypeBlob {
			return enter
		}
		if cwd != "" && !c.fullName {
			path = r.Relative(path)
		}
		c.print(g, path, e)
		return enter
	})
}

func (c *lsTree) print(g *cli.Git, path string, e repo.TreeEntry) {
	r := g.Repo()
	if c.ids {
		g.WritePath(r.Abbrev(e.ID, c.abbrev), c.nul)
		return
	}
	if !c.names {
		g.Out.WriteString(e.Mode.String() + " " + e.Mode.Type().String() + " " + r.Abbrev(e.ID, c.abbrev))
		if c.long {
			size := "-"
			if e.Mode.Type() == repo.TypeBlob {
				size = strconv.Itoa(len(r.Blob(e.ID)))
			}
			g.Out.Printf(" %7s", size)
		}
		g.Out.WriteByte('\t')
	}
	g.WritePath(path, c.nul)
}
