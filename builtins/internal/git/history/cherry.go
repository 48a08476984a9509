package history

import (
	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/builtins/internal/git/message"
	"github.com/nacre-sh/nacre/builtins/internal/git/pretty"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/builtins/internal/git/walk"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// cherry tells which commits have been applied upstream.
type cherry struct {
	verbose bool
	abbrev  cli.Abbrev
}

func (c *cherry) Declare(d *command.Decl) {
	c.abbrev = repo.HexSize
	d.Usage("[-v] [UPSTREAM [HEAD [LIMIT]]]", "List the commits of HEAD, with - if UPSTREAM has the same change and else +.")
	d.Flag("-v, --verbose", "print their subjects").On(&c.verbose)
	c.abbrev.Declare(d)
}

func (c *cherry) Run(g *cli.Git) error {
	r, names := g.Repo(), []string{"@{upstream}", "HEAD"}
	var ids []repo.ID
	for _, name := range append(g.Args, names[min(len(g.Args), len(names)):]...) {
		id, ok := r.ResolveAs(name, repo.TypeCommit)
		if ids = append(ids, id); !ok {
			repo.Dief("unknown commit %s", name)
		}
	}
	upstream, head := ids[0], ids[1]
	d, applied := plainDiffer(r, nil), map[string]bool{}
	for _, n := range between(r, upstream, head) {
		applied[patchID(d, r, n.Commit)] = true
	}
	for _, n := range between(r, head, append(ids[2:], upstream)...) {
		line := "+ " + c.abbrev.Of(r, n.ID)
		if len(applied) > 0 && applied[patchID(d, r, n.Commit)] {
			line = "-" + line[1:]
		}
		if subject, _ := message.Split(pretty.InUTF8(n.Commit).Message); c.verbose {
			line += " " + subject
		}
		g.Out.WriteString(line + "\n")
	}
	return nil
}

// between lists the commits, but for merges, that only tip reaches, the oldest first.
func between(r *repo.Repo, tip repo.ID, excluded ...repo.ID) (list []*walk.Node) {
	w := walk.New(r, walk.NewOptions())
	w.MaxParents, w.Reverse = 1, true
	w.Add(tip, 0, "")
	for _, id := range excluded {
		w.Add(id, walk.Excluded, "")
	}
	for n := w.Next(); n != nil; n = w.Next() {
		list = append(list, n)
	}
	return list
}
