package refs

import (
	"slices"

	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// mergeBase finds common ancestors.
type mergeBase struct{ all, octopus, independent, isAncestor, forkPoint bool }

func (c *mergeBase) Declare(d *command.Decl) {
	d.Usage("[OPTION]... COMMIT COMMIT...", "Print the best common ancestor of the first COMMIT and any of the others.")
	d.Flag("-a, --all", "print all that are equally good").On(&c.all)
	d.Flag("--octopus", "find the ancestor of all the commits").On(&c.octopus)
	d.Flag("--independent", "print the commits that no other reaches").On(&c.independent)
	d.Flag("--is-ancestor", "exit 0 if the second commit reaches the first, else 1").On(&c.isAncestor)
	d.Flag("--fork-point", "find where a commit left a reference, by that reference's log").On(&c.forkPoint)
}

func (c *mergeBase) Run(g *cli.Git) error {
	r := g.Repo()
	var ids, bases []repo.ID
	for _, name := range g.Args {
		id, ok := r.ResolveAs(name, repo.TypeCommit)
		if ids = append(ids, id); !ok {
			repo.Dief("Not a valid object name %s", name)
		}
	}
	switch {
	case c.independent:
		bases, c.all = independent(r, ids), true
	case c.octopus && len(ids) > 0:
		bases = octopusBases(r, ids)
	case c.forkPoint && len(ids) > 0:
		bases = forkPoint(r, g.Args[0], append(ids, r.Head().ID)[1])
	case len(ids) < 2:
		return command.Usagef("two commits are needed")
	case c.isAncestor && len(ids) > 2:
		repo.Dief("--is-ancestor takes exactly two commits")
	case !c.isAncestor:
		bases = r.MergeBases(ids[0], ids[1:]...)
	case r.IsAncestor(ids[0], ids[1]):
		return nil
	}
	if len(bases) == 0 {
		return command.Exit(1)
	}
	if !c.all {
		bases = bases[:1]
	}
	for _, id := range bases {
		g.Out.WriteString(id.String() + "\n")
	}
	return nil
}

func independent(r *repo.Repo, ids []repo.ID) (kept []repo.ID) {
	for _, id := range ids {
		others := slices.DeleteFunc(slices.Clone(ids), func(other repo.ID) bool { return other == id })
		if !slices.Contains(kept, id) && (len(others) == 0 || !r.IsAncestor(id, others...)) {
			kept = append(kept, id)
		}
	}
	return kept
}

func octopusBases(r *repo.Repo, ids []repo.ID) []repo.ID {
	bases := ids[:1]
	for _, id := range ids[1:] {
		var next []repo.ID
		for _, base := range bases {
			next = append(next, r.MergeBases(id, base)...)
		}
		bases = next
	}
	return independent(r, bases)
}

func forkPoint(r *repo.Repo, name string, commit repo.ID) []repo.ID {
	refs := r.FindRefs(r.ExpandBranch(name))
	if len(refs) == 0 {
		repo.Dief("No such ref: '%s'", name)
	}
	past := []repo.ID{refs[0].ID}
	for _, entry := range r.Reflog(refs[0].Name) {
		past = append(past, entry.New, entry.Old)
	}
	past = slices.DeleteFunc(past, func(id repo.ID) bool { return !r.Has(id) || r.TypeOf(id) != repo.TypeCommit })
	if bases := r.MergeBases(commit, past...); len(bases) == 1 && slices.Contains(past, bases[0]) {
		return bases
	}
	return nil
}
