// Package objects holds git's subcommands that name and print single objects.
package objects

import (
	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
)

// Commands lists the subcommands.
func Commands() []cli.Spec {
	return []cli.Spec{
		cli.Define[catFile]("cat-file"),
		cli.Define[diffTree]("diff-tree"),
		cli.Define[hashObject]("hash-object"),
		cli.Define[lsTree]("ls-tree"),
		cli.Define[revParse]("rev-parse"),
	}
}

func mustResolve(r *repo.Repo, name string) repo.ID {
	id, ok := r.Resolve(name)
	if !ok {
		r.DieOfPath(name)
	}
	if t, _ := r.Lookup(id); !ok || t == 0 {
		repo.Dief("Not a valid object name %s", name)
	}
	return id
}
