package refs

import (
	"strconv"

	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// tag lists tags.
type tag struct {
	listing
	list, changes bool
	lines         int
	columns       cli.Columns
}

func (c *tag) Declare(d *command.Decl) {
	d.Usage("[OPTION]... [--list PATTERN...]", "List tags.")
	d.Flag("-l, --list", "take the operands for patterns").On(&c.list)
	d.Flag("-n[NUM]", "show the first NUM lines of each message").On(&c.list).Func(func(text string) (err error) {
		if c.lines = 1; text != "" {
			c.lines, err = cli.Count(text)
		}
		return err
	})
	c.columns.Declare(d)
	c.declare(d)
	d.Flag("-v, --verify", "check a signature").Unsupported(repo.UseHostGit)
	d.Flag("-a, -s, -d, -f, -e, --annotate, --sign, --delete, --force", "refused: it would change the repository").On(&c.changes)
	d.Flag("-m, -F, -u, --message=TEXT, --file=FILE", "refused likewise").On(&c.changes)
}

func (c *tag) Run(g *cli.Git) error {
	f := newFields(g)
	switch {
	case c.changes || len(g.Args) > 0 && !c.list && !c.filters():
		return g.Refuse("this form of git tag")
	case c.formatted:
	case c.lines > 0:
		c.format = "%(align:15)%(refname:lstrip=2)%(end) %(contents:lines=" + strconv.Itoa(c.lines) + ")"
	default:
		c.format = "%(refname:lstrip=2)"
	}
	refs, err := c.arrange(f, c.named(f.repo.Refs(tagsPrefix), g.Args), "tag.sort")
	if c.lines == 0 {
		c.columns.Refuse(f.repo, "tag", len(refs))
	}
	f.print(refs, c.format)
	return err
}
