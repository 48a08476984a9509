package refs

import (
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/builtins/internal/git/message"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/width"
)

// branch lists branches.
type branch struct {
	listing
	local, remote, list, current, changes bool
	verbosity                             int
	abbrev                                cli.Abbrev
	columns                               cli.Columns
}

func (c *branch) Declare(d *command.Decl) {
	c.local = true
	d.Usage("[OPTION]... [--list PATTERN...]", "List branches.")
	d.Flag("-a, --all", "list remote-tracking branches too").On(&c.local).On(&c.remote)
	d.Flag("-r, --remotes", "list only remote-tracking branches").Off(&c.local).On(&c.remote)
	d.Flag("-l, --list", "take the operands for patterns").On(&c.list)
	d.Flag("-v, --verbose", "show each commit; twice, the upstream too").Do(func() { c.verbosity++ })
	d.Flag("--show-current", "print the name of the current branch").On(&c.current)
	d.Flag("-q, --quiet", "do nothing")
	c.columns.Declare(d)
	c.abbrev.Declare(d)
	c.declare(d)
	d.Flag("-d, -D, -m, -M, -c, -C, -f, -t, --delete, --move, --copy, --force, --no-track, --unset-upstream, "+
		"--edit-description, --track[=MODE]", "refused: it would change the repository").On(&c.changes)
	d.Flag("-u, --set-upstream-to=BRANCH", "refused likewise").On(&c.changes)
}

func (c *branch) Run(g *cli.Git) error {
	f := newFields(g)
	switch {
	case c.changes || len(g.Args) > 0 && !c.list && !c.filters() && !c.current:
		return g.Refuse("this form of git branch")
	case c.current:
		if f.head.Target != "" {
			g.Out.WriteString(shortName(f.head.Target) + "\n")
		}
		return nil
	}
	var refs []repo.Ref
	if c.local {
		if refs = f.repo.Refs(headsPrefix); f.head.Target == "" {
			refs = append(refs, f.head)
		}
	}
	if c.remote {
		refs = append(refs, f.repo.Refs(remotesPrefix)...)
	}
	refs, err := c.arrange(f, c.named(refs, g.Args), "branch.sort")
	if c.verbosity == 0 {
		c.columns.Refuse(f.repo, "branch", len(refs))
	}
	if c.formatted {
		f.print(refs, c.format)
		return err
	}
	columns := 0
	for _, ref := range refs {
		columns = max(columns, width.String(c.label(f, ref)))
	}
	for _, ref := range refs {
		g.Out.WriteString(c.line(f, ref, columns) + "\n")
	}
	return err
}

func (c *branch) label(f *fields, ref repo.Ref) string {
	switch {
	case ref.Name == "HEAD":
		return f.detachedName()
	case c.local && strings.HasPrefix(ref.Name, remotesPrefix):
		return strings.TrimPrefix(ref.Name, "refs/")
	}
	return shortName(ref.Name)
}

func (c *branch) line(f *fields, ref repo.Ref, columns int) string {
	field := func(text string) string { return f.value(ref, parseAtom(text)).text }
	mark, label := field("HEAD"), c.label(f, ref)
	if mark == " " && f.worktreePath(ref.Name) != "" {
		mark = "+"
	}
	line := mark + " " + label
	if c.verbosity > 0 {
		line = string(message.AppendSpaces([]byte(line), columns-width.String(label)))
	}
	switch {
	case ref.Target != "":
		return line + " -> " + f.repo.ShortRef(ref.Target)
	case c.verbosity == 0:
		return line
	}
	line += " " + c.abbrev.Of(f.repo, ref.ID) + " "
	note := field("upstream:track,nobracket")
	if c.verbosity > 1 {
		if mark == "+" {
			line += "(" + f.worktreePath(ref.Name) + ") "
		}
		if note != "" {
			note = ": " + note
		}
		note = field("upstream:short") + note
	}
	if note != "" {
		line += "[" + note + "] "
	}
	return line + field("subject")
}
