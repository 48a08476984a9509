package objects

import (
	"cmp"

	"github.com/nacre-sh/nacre/builtins/internal/git/changes"
	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// diffTree compares two trees, or a commit with its parents.
type diffTree struct {
	options                                changes.Options
	recursive, withTrees, root, noID, each bool
}

func (c *diffTree) Declare(d *command.Decl) {
	d.Usage("[OPTION]... (COMMIT | TREE TREE) [PATH]...", "Compare two trees, or a commit with its parent.")
	d.WholeNames()
	d.Flag("-r", "enter subtrees").On(&c.recursive)
	d.Flag("-t", "the same, and list them too").On(&c.recursive).On(&c.withTrees)
	d.Flag("-m", "compare a merge with each parent").On(&c.each)
	d.Flag("--root", "compare a first commit with nothing").On(&c.root)
	d.Flag("--no-commit-id", "do not name the commit").On(&c.noID)
	d.Flag("-c, -v, --cc, --stdin, --pretty[=FORMAT], --format=FORMAT", "").Unsupported("use git show")
	c.options.Declare(d)
}

func (c *diffTree) Run(g *cli.Git) error {
	r := g.Repo()
	tips, paths := g.Tips()
	c.options.Format, c.options.Plumbing = cmp.Or(c.options.Format, changes.Raw), true
	d := changes.New(r, c.options, r.Pathspec(paths))
	d.WithTrees, d.Shallow = c.withTrees, !c.recursive && c.options.Format&^(changes.Raw|changes.NameOnly|changes.NameStatus) == 0
	switch len(tips) {
	case 1:
		id, _ := r.Peel(tips[0].ID, repo.TypeCommit)
		c.printCommit(g, d, r.Commit(id))
	case 2:
		d.Write(g.Out, d.Refine(d.Trees(g.TreeOf(tips[0]), g.TreeOf(tips[1]))))
	default:
		return command.Usagef("a commit or two trees are needed")
	}
	return command.Exit(d.ExitStatus())
}

func (c *diffTree) printCommit(g *cli.Git, d *changes.Differ, commit *repo.Commit) {
	from := func(tree repo.ID) {
		list := d.Refine(d.Trees(tree, commit.Tree))
		if len(list) > 0 && !c.noID {
			g.WritePath(commit.ID.String(), d.NulTerminated)
		}
		d.Write(g.Out, list)
	}
	if len(commit.Parents) == 0 && c.root {
		from(repo.ID{})
	}
	for _, parent := range commit.Parents {
		if len(commit.Parents) == 1 || c.each {
			from(g.Repo().Commit(parent).Tree)
		}
	}
}
