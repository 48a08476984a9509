package work

import (
	"slices"

	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// clean lists what git clean would remove. It removes nothing.
type clean struct {
	dryRun, quiet, dirs, all, onlyIgnored bool
	forces                                int
	excludes                              []string
}

func (c *clean) Declare(d *command.Decl) {
	d.Usage("-n [OPTION]... [PATH]...", "List the untracked files that git would remove.")
	d.Flag("-n, --dry-run", "only list them; to remove them needs a host rule").On(&c.dryRun)
	d.Flag("-d", "include untracked directories, as a PATH does").On(&c.dirs)
	d.Flag("-x", "disregard the usual ignore files").On(&c.all)
	d.Flag("-X", "list only what is ignored").On(&c.onlyIgnored)
	d.Flag("-e, --exclude=PATTERN", "ignore what matches too").Strings(&c.excludes)
	d.Flag("-f, --force", "if given twice, include other repositories").Do(func() { c.forces++ })
	d.Flag("-q, --quiet", "print nothing").On(&c.quiet)
	d.Flag("-i, --interactive", "").Unsupported("use -n, and then rm")
}

func (c *clean) Run(g *cli.Git) error {
	if !c.dryRun {
		return g.Refuse("git clean")
	}
	if c.all && c.onlyIgnored {
		repo.Dief("-x and -X cannot be used together")
	}
	r := g.Repo()
	r.NeedWorkTree()
	rules := lsFiles{g: g, standard: !c.all, excludes: c.excludes}
	sweep := repo.Sweep{
		Paths: r.PathspecOrCwd(g.Args), Ignores: rules.ignores(r),
		Ignored: c.onlyIgnored, Dirs: c.dirs || len(g.Args) > 0, Repositories: c.forces > 1,
	}
	if c.onlyIgnored && slices.ContainsFunc(sweep.Paths, func(p repo.PathPattern) bool { return !p.IsLiteral() }) {
		// Git would also remove ignored directories that the pattern does not match.
		return command.Unsupported("-X with a pattern", "name directories, or filter the list with grep")
	}
	for _, path := range r.Removable(sweep) {
		if !c.quiet {
			g.Out.WriteString("Would remove ")
			g.WritePath(r.Relative(path), false)
		}
	}
	return nil
}
