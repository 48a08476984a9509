package refs

import (
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// submodule prints the state of submodules.
type submodule struct{ cached, recursive bool }

func (c *submodule) Declare(d *command.Decl) {
	d.Usage("[status] [OPTION]... [PATH]...", "Print the commit of each submodule.")
	d.Rewrite(cli.KeepVerb("status"))
	d.Flag("--cached", "print the commit in the index, not the one checked out").On(&c.cached)
	d.Flag("--recursive", "list nested submodules too").On(&c.recursive)
}

func (c *submodule) Run(g *cli.Git) error {
	var paths []string
	switch {
	case len(g.Args) == 0:
	case g.Args[0] == "status":
		paths = g.Args[1:]
	case g.Args[0] == "foreach" || g.Args[0] == "summary":
		repo.DieUnsupported("git submodule "+g.Args[0], "loop over the paths that git submodule status prints")
	default:
		return g.Refuse("git submodule " + g.Args[0])
	}
	r := g.Repo()
	r.NeedWorkTree()
	spec := r.Pathspec(paths)
	for _, pattern := range spec {
		if !slices.ContainsFunc(r.Index().Entries, func(e repo.Entry) bool { return pattern.Match(e.Path, true) && !r.Hidden(e.Path) }) {
			g.Error("pathspec '" + pattern.Original + "' did not match any file(s) known to git")
			return command.Exit(1)
		}
	}
	c.list(g, r, spec, "")
	return nil
}

func (c *submodule) list(g *cli.Git, r *repo.Repo, paths repo.Pathspec, prefix string) {
	if strings.Count(prefix, "/") > repo.MaxTreeDepth {
		repo.Dief("submodules are nested too deeply")
	}
	data, _ := repo.ReadFile(g, r.Abs(".gitmodules")) // Without the file, each entry is reported below.
	modules, _ := repo.ParseConfig(data)
	last := ""
	for _, e := range r.Index().Entries {
		if e.Mode != repo.ModeSubmodule || e.Path == last || !paths.Match(e.Path, true) || r.Hidden(e.Path) {
			continue
		}
		last = e.Path
		at := slices.IndexFunc(modules, func(s repo.Setting) bool { return strings.HasSuffix(s.Key, ".path") && s.Value == e.Path })
		if at < 0 {
			repo.Dief("no submodule mapping found in .gitmodules for path '%s'", e.Path)
		}
		section, shown := strings.TrimSuffix(modules[at].Key, "path"), g.Repo().Relative(prefix+e.Path)
		active := r.Config.Bool(section+"active", r.Config.String(section+"url") != "")
		var sub *repo.Repo
		if active && g.Access(r.Abs(e.Path+"/.git"), 0) == nil {
			sub, _ = repo.Open(g.Proc, repo.Options{GitDir: r.Abs(e.Path + "/.git"), WorkTree: r.Abs(e.Path)})
		}
		switch {
		case e.Stage != 0:
			g.Out.WriteString("U" + repo.ID{}.String() + " " + shown + "\n")
		case sub == nil:
			g.Out.WriteString("-" + e.ID.String() + " " + shown + "\n")
		default:
			if g.Out.WriteString(c.line(sub, e.ID, shown)); c.recursive {
				c.list(g, sub, nil, prefix+e.Path+"/")
			}
		}
	}
}

func (c *submodule) line(sub *repo.Repo, id repo.ID, shown string) string {
	mark := " "
	if head := sub.Head().ID; head != id {
		if mark = "+"; !c.cached {
			id = head
		}
	}
	line := mark + id.String() + " " + shown
	for _, d := range []describe{{}, {tags: true}, {contains: true}, {all: true, always: true}} {
		d.candidates = defaultCandidates
		if repo.Catch(func() { d.load(sub); line += " (" + d.describe(id, 0) + ")" }) == nil {
			break
		}
	}
	return line + "\n"
}
