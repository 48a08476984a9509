package work

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/changes"
	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// diff compares the work tree, the index, commits or plain files.
type diff struct {
	options                    changes.Options
	cached, noIndex, mergeBase bool
}

func (c *diff) Declare(d *command.Decl) {
	d.Usage("[OPTION]... [COMMIT [COMMIT]] [--] [PATH]...", "Show changes in the work tree, in the index or between commits.")
	d.WholeNames()
	d.Flag("--cached, --staged", "compare a commit with the index").On(&c.cached)
	d.Flag("--no-index", "compare two files or directories").On(&c.noIndex)
	d.Flag("--merge-base", "start from the merge base").On(&c.mergeBase)
	c.options.Declare(d)
}

func (c *diff) Run(g *cli.Git) error {
	c.options.Format, c.options.External = cmp.Or(c.options.Format, changes.Patch), true
	r, found := g.OptionalRepo()
	if c.noIndex || !found || len(g.Args) == 2 && slices.ContainsFunc(g.Args, func(arg string) bool { return isOutside(g, r, arg) }) {
		return c.compareFiles(g, r, found)
	}
	tips, paths := g.Tips()
	d := changes.New(r, c.options, r.Pathspec(paths))
	if at := slices.IndexFunc(tips, func(t repo.Tip) bool { return t.Left }); at >= 0 {
		if !tips[0].Base {
			repo.Dief("%s: no merge base", g.Args[0])
		}
		if at > 1 {
			r.Warn(g.Args[0] + ": multiple merge bases, using " + tips[0].ID.String())
		}
		tips = []repo.Tip{tips[0], tips[at+1]}
	}
	if c.mergeBase && len(tips) > 0 {
		tips[0].ID = onlyMergeBase(r, append(slices.Clone(tips), repo.Tip{Named: repo.Named{ID: r.Head().ID}}))
	}
	switch {
	case len(tips) > 0 && r.TypeOf(tips[0].ID) == repo.TypeBlob:
		return c.compareBlobs(g, d, tips)
	case len(tips) == 0 && c.cached:
		return report(g, d, d.Staged(headTree(r)))
	case len(tips) == 0:
		r.NeedWorkTree()
		return report(g, d, d.WriteConflicts(g.Out, d.Unstaged()))
	case len(tips) == 1:
		return report(g, d, againstIndex(g, d, tips[0], c.cached))
	case len(tips) == 2:
		if tips[1].Excluded {
			slices.Reverse(tips)
		}
		return report(g, d, d.Trees(g.TreeOf(tips[0]), g.TreeOf(tips[1])))
	}
	var parents []repo.ID
	result := slices.IndexFunc(tips, func(t repo.Tip) bool { return !t.Excluded })
	for i, tip := range tips {
		if i != result {
			parents = append(parents, g.TreeOf(tip))
		}
	}
	d.WriteMerge(g.Out, parents, g.TreeOf(tips[max(result, 0)]), true)
	return command.Exit(d.ExitStatus())
}

func isOutside(g *cli.Git, r *repo.Repo, arg string) bool {
	if !path.IsAbs(arg) {
		arg = g.Getwd() + "/" + arg
	}
	return r.WorkTree != "" && strings.HasPrefix(g.Getwd()+"/", r.Abs("")) && !strings.HasPrefix(path.Clean(arg)+"/", r.Abs(""))
}

func onlyMergeBase(r *repo.Repo, tips []repo.Tip) repo.ID {
	a, _ := r.Peel(tips[0].ID, repo.TypeCommit)
	b, _ := r.Peel(tips[1].ID, repo.TypeCommit)
	bases := r.MergeBases(a, b)
	if len(bases) == 0 {
		repo.Dief("no merge base found")
	} else if len(bases) > 1 {
		repo.Dief("multiple merge bases found")
	}
	return bases[0]
}

func againstIndex(g *cli.Git, d *changes.Differ, tip repo.Tip, cached bool) []changes.Change {
	if cached {
		return d.Staged(g.TreeOf(tip))
	}
	g.Repo().NeedWorkTree()
	return d.Uncommitted(g.TreeOf(tip))
}

func report(g *cli.Git, d *changes.Differ, list []changes.Change) error {
	d.Write(g.Out, d.Refine(list))
	return command.Exit(d.ExitStatus())
}

// compareBlobs compares a blob with another, or with a file of the work tree.
func (c *diff) compareBlobs(g *cli.Git, d *changes.Differ, tips []repo.Tip) error {
	side := func(tip repo.Tip) changes.Side {
		return changes.Side{Path: cmp.Or(tip.Path, tip.Name), Mode: cmp.Or(tip.Mode, repo.ModeFile), ID: tip.ID}
	}
	switch {
	case len(tips) == 2:
		return report(g, d, d.Add(nil, side(tips[0]), side(tips[1])))
	case len(tips) != 1 || len(d.Paths) != 1:
		return command.Usagef("a blob is compared with one other blob or file")
	}
	d.NameSides("o/", "w/")
	name := d.Paths[0].Text
	stat, err := g.Lstat(g.Repo().Abs(name))
	if err != nil || !stat.Mode.IsRegular() && !stat.Mode.IsSymlink() {
		repo.Dief("'%s': not a regular file or symlink", name)
	}
	return report(g, d, d.Add(nil, side(tips[0]), changes.Side{Path: name, Mode: repo.CanonicalMode(stat.Mode)}))
}

// diffFiles compares the index with the work tree.
type diffFiles struct{ options changes.Options }

func (c *diffFiles) Declare(d *command.Decl) {
	d.Usage("[OPTION]... [PATH]...", "Compare the index with the work tree.")
	d.Note("A file whose times alone have changed is not listed, as after 'git update-index --refresh'.")
	c.options.Declare(d)
}

func plumbing(r *repo.Repo, options changes.Options, paths []string) *changes.Differ {
	options.Format, options.Plumbing = cmp.Or(options.Format, changes.Raw), true
	return changes.New(r, options, r.Pathspec(paths))
}

func (c *diffFiles) Run(g *cli.Git) error {
	g.Repo().NeedWorkTree()
	d := plumbing(g.Repo(), c.options, g.Args)
	return report(g, d, d.Unstaged())
}

// diffIndex compares a tree with the work tree or the index.
type diffIndex struct {
	options changes.Options
	cached  bool
}

func (c *diffIndex) Declare(d *command.Decl) {
	d.Usage("[OPTION]... TREE [PATH]...", "Compare a tree with the work tree or the index.")
	d.Flag("--cached", "compare with the index").On(&c.cached)
	c.options.Declare(d)
}

func (c *diffIndex) Run(g *cli.Git) error {
	tips, paths := g.Tips()
	if len(tips) != 1 {
		return command.Usagef("one tree is needed")
	}
	d := plumbing(g.Repo(), c.options, paths)
	return report(g, d, againstIndex(g, d, tips[0], c.cached))
}
