package refs

import (
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/builtins/internal/ignore"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// forEachRef lists references in a format.
type forEachRef struct {
	listing
	count int
}

func (c *forEachRef) Declare(d *command.Decl) {
	c.format = "%(objectname) %(objecttype)\t%(refname)"
	d.Usage("[OPTION]... [PATTERN]...", "List the references that match a PATTERN or lie below it.")
	d.Flag("--count=NUM", "stop after NUM").Int(&c.count, 0, "--count argument")
	c.declare(d)
}

func (c *forEachRef) Run(g *cli.Git) error {
	f := newFields(g)
	refs := slices.DeleteFunc(f.repo.Refs("refs/"), func(ref repo.Ref) bool {
		below := func(pattern string) bool {
			return strings.HasPrefix(ref.Name+"/", strings.TrimSuffix(pattern, "/")+"/")
		}
		return len(g.Args) > 0 && !slices.ContainsFunc(g.Args, below) && !matchesAny(g.Args, ref.Name, ignore.Pathname|c.fold())
	})
	refs, err := c.arrange(f, refs, "")
	if c.count > 0 {
		refs = refs[:min(c.count, len(refs))]
	}
	f.print(refs, c.format)
	return err
}

// showRef lists references with their objects.
type showRef struct {
	heads, tags, head, peel, hashOnly, verify, quiet bool
	abbrev                                           cli.Abbrev
}

func (c *showRef) Declare(d *command.Decl) {
	c.abbrev = repo.HexSize
	d.Usage("[OPTION]... [PATTERN]...", "List the references whose names end in a PATTERN.")
	d.Flag("--heads", "list branches").On(&c.heads)
	d.Flag("--tags", "list tags").On(&c.tags)
	d.Flag("--head", "list HEAD too").On(&c.head)
	d.Flag("-d, --dereference", "also show what each annotated tag names").On(&c.peel)
	d.Flag("-s[NUM], --hash[=NUM]", "print only the object").On(&c.hashOnly).Func(func(digits string) error {
		if digits == "" {
			return nil
		}
		return c.abbrev.Set(digits)
	})
	d.Flag("--verify", "take exact names, and fail on one that is missing").On(&c.verify)
	d.Flag("-q, --quiet", "print nothing").On(&c.quiet)
	c.abbrev.Declare(d)
}

func (c *showRef) Run(g *cli.Git) error {
	r := g.Repo()
	if c.verify {
		return c.showExact(g)
	}
	g.Status = 1
	if head, ok := r.Ref("HEAD"); ok && c.head {
		c.show(g, head)
	}
	for _, ref := range r.Refs("refs/") {
		kind := c.heads && strings.HasPrefix(ref.Name, headsPrefix) || c.tags && strings.HasPrefix(ref.Name, tagsPrefix)
		named := slices.ContainsFunc(g.Args, func(tail string) bool { return strings.HasSuffix("/"+ref.Name, "/"+tail) })
		if (kind || !c.heads && !c.tags) && (named || len(g.Args) == 0) {
			c.show(g, ref)
		}
	}
	return nil
}

func (c *showRef) showExact(g *cli.Git) error {
	if len(g.Args) == 0 {
		repo.Dief("--verify requires a reference")
	}
	for _, name := range g.Args {
		switch ref, ok := g.Repo().Ref(name); {
		case ok && (name == "HEAD" || strings.HasPrefix(name, "refs/")):
			c.show(g, ref)
		case c.quiet:
			return command.Exit(1)
		default:
			repo.Dief("'%s' - not a valid ref", name)
		}
	}
	return nil
}

func (c *showRef) show(g *cli.Git, ref repo.Ref) {
	r := g.Repo()
	if !r.Has(ref.ID) {
		repo.Dief("git show-ref: bad ref %s (%s)", ref.Name, ref.ID)
	}
	if g.Status = 0; c.quiet {
		return
	}
	if g.Out.WriteString(c.abbrev.Of(r, ref.ID)); !c.hashOnly {
		g.Out.WriteString(" " + ref.Name)
	}
	if g.Out.WriteByte('\n'); c.peel && r.TypeOf(ref.ID) == repo.TypeTag {
		id, _ := r.Peel(ref.ID, 0)
		g.Out.WriteString(c.abbrev.Of(r, id) + " " + ref.Name + "^{}\n")
	}
}

// symbolicRef prints where a symbolic reference leads.
type symbolicRef struct{ short, quiet, changes bool }

func (c *symbolicRef) Declare(d *command.Decl) {
	d.Usage("[OPTION]... NAME", "Print the reference that NAME leads to.")
	d.Flag("--short", "shorten the name").On(&c.short)
	d.Flag("-q, --quiet", "exit 1 in silence if NAME is not symbolic").On(&c.quiet)
	d.Flag("-d, -m, --delete", "refused: it would change the repository").On(&c.changes)
}

func (c *symbolicRef) Run(g *cli.Git) error {
	switch {
	case c.changes || len(g.Args) > 1:
		return g.Refuse("this form of git symbolic-ref")
	case len(g.Args) == 0:
		return command.Usagef("a name is needed")
	}
	ref, _ := g.Repo().Ref(g.Args[0])
	switch {
	case ref.Target == "" && c.quiet:
		return command.Exit(1)
	case ref.Target == "":
		repo.Dief("ref %s is not a symbolic ref", g.Args[0])
	case c.short:
		ref.Target = g.Repo().ShortRef(ref.Target)
	}
	g.Out.WriteString(ref.Target + "\n")
	return nil
}
