package history

import (
	"cmp"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/changes"
	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

const stashRef = "refs/stash"

// stash hands over to the verbs that only read.
type stash struct{}

func (stash) Declare(d *command.Decl) {
	d.Usage("list [LOG-OPTION]... | show [DIFF-OPTION]... [STASH]", "List the stashes, or show what one changes.")
	d.Raw()
}

func (stash) Run(g *cli.Git) error {
	_, exists := g.Repo().Ref(stashRef)
	switch {
	case len(g.Args) == 0:
		return g.Refuse("git stash")
	case g.Args[0] == "show":
		return g.Invoke(new(stashShow), g.Args[1:])
	case g.Args[0] != "list":
		return g.Refuse("git stash " + g.Args[0])
	case !exists:
		return nil
	}
	return g.Invoke(new(log), slices.Concat([]string{"--format=%gd: %gs", "-g", "--first-parent"}, g.Args[1:], []string{stashRef, "--"}))
}

type stashShow struct {
	options            changes.Options
	tracked, untracked bool
	noUntracked        bool
	given              []string
}

func (c *stashShow) Declare(d *command.Decl) {
	c.tracked = true
	d.Usage("[OPTION]... [STASH]", "Show what a stash changes.")
	d.Flag("-u, --include-untracked", "show its untracked files too").On(&c.untracked)
	d.Flag("--no-include-untracked", "do not").Off(&c.untracked).On(&c.noUntracked).On(&c.tracked)
	d.Flag("--only-untracked", "show only those").On(&c.untracked).Off(&c.tracked)
	c.options.Declare(d)
	d.RecordOptions(&c.given)
}

func stashFormat(config *repo.Config) (format changes.Format) {
	if config.Bool("stash.showstat", true) {
		format = changes.Stat
	}
	if config.Bool("stash.showpatch", false) {
		format |= changes.Patch
	}
	return format
}

func (c *stashShow) Run(g *cli.Git) error {
	r, name := g.Repo(), "0"
	if len(g.Args) > 1 {
		return command.Exitf(1, "Too many revisions specified")
	}
	if len(g.Args) == 1 {
		name = g.Args[0]
	} else if _, ok := r.Ref(stashRef); !ok {
		g.WriteStderr("No stash entries found.\n")
		return command.Exit(1)
	}
	if strings.Trim(name, "0123456789") == "" {
		name = stashRef + "@{" + name + "}"
	}
	id, ok := r.ResolveAs(name, repo.TypeCommit)
	if !ok {
		g.Error(name + " is not a valid reference")
		return command.Exit(1)
	}
	saved := r.Commit(id)
	if len(saved.Parents) < 2 {
		repo.Dief("'%s' is not a stash-like commit", name)
	}
	byDefault := stashFormat(r.Config)
	if slices.ContainsFunc(c.given, func(arg string) bool { return arg != "-u" && !strings.HasSuffix(arg, "-untracked") }) {
		byDefault = changes.Patch
	}
	c.options.Format = cmp.Or(c.options.Format, byDefault)
	d := changes.New(r, c.options, nil)
	var list []changes.Change
	if c.tracked {
		list = d.Trees(r.Commit(saved.Parents[0]).Tree, saved.Tree)
	}
	if (c.untracked || !c.noUntracked && r.Config.Bool("stash.showincludeuntracked", false)) && len(saved.Parents) > 2 {
		list = append(list, d.Trees(repo.ID{}, r.Commit(saved.Parents[2]).Tree)...)
		slices.SortStableFunc(list, func(a, b changes.Change) int { return strings.Compare(a.New.Path, b.New.Path) })
	}
	if list = d.Refine(list); len(list) > 0 {
		d.Write(g.Out, list)
	}
	g.Status = d.ExitStatus()
	return nil
}
