package refs

import (
	"path"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/width"
)

// checkout is one of a repository's work trees.
type checkout struct {
	path         string
	head         repo.Ref
	bare, locked bool
	lockReason   string
}

// checkouts returns the main work tree, and then the linked ones by path.
func checkouts(r *repo.Repo) []checkout {
	read := func(name string) (string, bool) {
		data, err := repo.ReadFile(r.Proc(), r.CommonDir+"/"+name)
		return strings.TrimSpace(string(data)), err == nil
	}
	headOf := func(dir string) (head repo.Ref) {
		text, _ := read(dir + "HEAD")
		if target, ok := strings.CutPrefix(text, "ref: "); ok {
			head, _ = r.Ref(target)
			head.Target = target
		} else {
			head.ID, _ = repo.ParseID(text)
		}
		return head
	}
	all := []checkout{{path: strings.TrimSuffix(r.CommonDir, "/.git"), bare: r.Config.Bool("core.bare", false)}}
	if !all[0].bare {
		all[0].head = headOf("")
	}
	entries, _ := r.Proc().ReadDir(r.CommonDir+"/worktrees", false) // Most repositories have none.
	for _, entry := range entries {
		dir := "worktrees/" + entry.Name + "/"
		if gitFile, ok := read(dir + "gitdir"); ok {
			if !path.IsAbs(gitFile) {
				gitFile = path.Join(r.CommonDir, dir, gitFile)
			}
			c := checkout{path: strings.TrimSuffix(gitFile, "/.git"), head: headOf(dir)}
			c.lockReason, c.locked = read(dir + "locked")
			all = append(all, c)
		}
	}
	slices.SortFunc(all[1:], func(a, b checkout) int { return strings.Compare(a.path, b.path) })
	return all
}

// DetachedHeads returns the commits at which work trees stand without a branch.
func DetachedHeads(r *repo.Repo) (ids []repo.ID) {
	for _, c := range checkouts(r) {
		if c.head.Target == "" && !c.head.ID.IsZero() {
			ids = append(ids, c.head.ID)
		}
	}
	return ids
}

// worktree lists work trees.
type worktree struct{ porcelain bool }

func (c *worktree) Declare(d *command.Decl) {
	d.Usage("list [--porcelain]", "List the repository's work trees.")
	d.Rewrite(cli.KeepVerb("list"))
	d.Flag("--porcelain", "print a field on each line").On(&c.porcelain)
	d.Note("A work tree outside the mounts cannot be seen, and is not marked as prunable even if it is gone.")
}

func (c *worktree) Run(g *cli.Git) error {
	switch {
	case len(g.Args) == 0:
		return command.Usagef("need a subcommand")
	case g.Args[0] != "list":
		return g.Refuse("git worktree " + g.Args[0])
	}
	r := g.Repo()
	all, columns := checkouts(r), 0
	for _, t := range all {
		columns = max(columns, len(t.path))
	}
	for i, t := range all {
		gone := i > 0 && !t.locked && isGone(g, t.path)
		if c.porcelain {
			g.Out.WriteString(t.record(gone))
			continue
		}
		g.Out.WriteString(t.path)
		g.Out.Repeat(' ', columns+2-width.String(t.path))
		g.Out.WriteString(t.summary(r, gone))
	}
	return nil
}

// isGone reports whether a work tree is missing from a place where it could be seen: one on the
// same mount as the repository.
func isGone(g *cli.Git, dir string) bool {
	if _, err := g.Stat(dir + "/.git"); err != abi.ENOENT {
		return false
	}
	parent, err := g.Stat(path.Dir(dir))
	home, homeErr := g.Stat(g.Repo().CommonDir)
	return err == nil && homeErr == nil && parent.Dev == home.Dev
}

func (t checkout) summary(r *repo.Repo, gone bool) string {
	if t.bare {
		return "(bare)\n"
	}
	text := r.Abbrev(t.head.ID, 0) + " (detached HEAD)"
	if t.head.Target != "" {
		text = r.Abbrev(t.head.ID, 0) + " [" + shortName(t.head.Target) + "]"
	}
	switch {
	case t.locked:
		text += " locked"
	case gone:
		text += " prunable"
	}
	return text + "\n"
}

func (t checkout) record(gone bool) string {
	text := "worktree " + t.path + "\n"
	switch {
	case t.bare:
		text += "bare\n"
	case t.head.Target == "":
		text += "HEAD " + t.head.ID.String() + "\ndetached\n"
	default:
		text += "HEAD " + t.head.ID.String() + "\nbranch " + t.head.Target + "\n"
	}
	switch {
	case t.locked:
		text += strings.TrimSpace("locked "+t.lockReason) + "\n"
	case gone:
		text += "prunable gitdir file points to non-existent location\n"
	}
	return text + "\n"
}
