// Package history holds the subcommands that list commits: log, show, rev-list and their kin.
package history

import (
	"cmp"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/builtins/internal/git/lines"
	"github.com/nacre-sh/nacre/builtins/internal/git/pretty"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/builtins/internal/git/walk"
	"github.com/nacre-sh/nacre/internal/diff"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// Commands lists the subcommands.
func Commands() []cli.Spec {
	return []cli.Spec{
		cli.Define[cherry]("cherry"),
		cli.Define[log]("log"),
		cli.Define[reflog]("reflog"),
		cli.Define[revList]("rev-list"),
		cli.Define[shortlog]("shortlog"),
		cli.Define[show]("show"),
		cli.Define[stash]("stash"),
	}
}

// log lists commits, and what they change.
type log struct {
	selection selection
	view
	diffs
	decoration, notesMode, mailmapMode string
	withSource, reflogs                bool
	checksSignatures                   bool
	ranges                             []string

	walk   *walk.Walk
	tracer *lines.Tracer
	// printed says that an entry has been, and open that the last did not end its line.
	printed, open bool
	buffer, text  []byte
}

func (c *log) Declare(d *command.Decl) {
	d.Usage("[OPTION]... [REVISION]... [[--] PATH...]", "List commits.")
	c.selection.declare(d)
	c.view.declare(d)
	d.Flag("--decorate[=full]", "print the references at each commit").Func(func(how string) error {
		c.decoration = cmp.Or(how, "short")
		return nil
	})
	command.Set(d.Flag("--no-decorate", "do not print them"), &c.decoration, "no")
	d.Flag("--decorate-refs=PATTERN", "print only these references").Strings(&c.include)
	d.Flag("--decorate-refs-exclude=PATTERN", "do not print these").Strings(&c.exclude)
	d.Flag("--source", "print the revision by which each commit was reached").On(&c.withSource)
	command.Set(d.Flag("--notes, --show-notes", "print notes"), &c.notesMode, "true")
	command.Set(d.Flag("--no-notes", "print no notes"), &c.notesMode, "false")
	command.Set(d.Flag("--mailmap, --use-mailmap", "apply .mailmap"), &c.mailmapMode, "true")
	command.Set(d.Flag("--no-mailmap, --no-use-mailmap", "do not apply it"), &c.mailmapMode, "false")
	d.Flag("-g, --walk-reflogs", "list the entries of reflogs, not ancestors").On(&c.reflogs)
	d.Flag("-L RANGE:FILE", "follow some lines, given as to git blame").Strings(&c.ranges)
	c.declareDiffs(d)
}

func (c *log) Run(g *cli.Git) error {
	c.prepare(g, noMerges)
	if c.reflogs {
		c.listReflogs()
	} else {
		c.list(c.selection.tips)
	}
	return c.conclude()
}

// prepare applies the configuration and the arguments. Merges is the default style for them.
func (c *log) prepare(g *cli.Git, merges mergeStyle) {
	r, s := g.Repo(), &c.selection
	s.resolve(g)
	s.defaultToHead(r)
	if !c.formatGiven {
		c.format = cmp.Or(c.format, r.Config.String("format.pretty"))
	}
	if date := r.Config.String("log.date"); date != "" {
		c.Date = cli.DateFormat(date)
	}
	c.view.open(g, s)
	if !c.tabsGiven && (c.Style == pretty.Medium || c.Style == pretty.Full || c.Style == pretty.Fuller) {
		c.TabWidth = 8
	}
	c.shortNames = c.shortNames || c.Style != pretty.Raw && r.Config.Bool("log.abbrevcommit", false)
	c.UseMailmap = c.mailmapMode == "true" || c.mailmapMode == "" && r.Config.Bool("log.mailmap", true)
	if c.decoration == "" && c.Style != pretty.Raw {
		c.decoration = r.Config.String("log.decorate")
	}
	c.checksSignatures = !c.noSignatures && r.Config.Bool("log.showsignature", false)
	c.fullRefs = c.decoration == "full"
	if on, ok := repo.ParseBool(c.decoration); ok && !on || c.decoration == "auto" {
		c.decoration = ""
	} else if !ok && !c.fullRefs && c.decoration != "short" {
		repo.Dief("invalid --decorate option: %s", c.decoration)
	}
	if c.notesMode == "true" || c.notesMode == "" && (!c.formatGiven || strings.Contains(c.Template, "N")) {
		c.notes, c.Note = loadNotes(r), c.note
	}
	c.walk = s.newWalk(&c.view, c.openDiffs(merges))
	if c.ranges != nil {
		c.traceLines()
	}
}

func (c *log) list(tips []repo.Tip) {
	start(c.repo, c.walk, tips)
	for n := c.walk.Next(); n != nil; n = c.walk.Next() {
		if !c.print(n, c.enter(c.walk, &c.selection, n)) {
			c.walk.Uncount()
		}
	}
}

// traceLines sets up -L.
func (c *log) traceLines() {
	r, s := c.repo, &c.selection
	switch {
	case len(s.paths) > 0:
		repo.Dief("-L<range>:<file> cannot be used with pathspec")
	case s.RewriteParents:
		repo.DieUnsupported("-L with --graph or --parents", "leave them out")
	}
	var top *repo.Tip
	for i, tip := range s.tips {
		if !tip.Excluded && top != nil {
			repo.Dief("More than one commit to dig from %s and %s?", tip.Name, top.Name)
		} else if !tip.Excluded {
			top = &s.tips[i]
		}
	}
	if top == nil {
		repo.Dief("No commit specified?")
	}
	c.tracer = &lines.Tracer{Repo: r, FirstParent: s.FirstParent}
	id, _ := r.Peel(top.ID, repo.TypeCommit)
	files := map[string]*lines.File{}
	for _, arg := range c.ranges {
		spec, rest := lines.Cut(arg)
		if len(rest) < 2 || rest[0] != ':' {
			repo.Dief("-L argument not 'start,end:file' or ':funcname:file': %s", arg)
		}
		path := r.FromCwd(rest[1:])
		entry := r.Find(r.Commit(id).Tree, path)
		if entry.Mode == 0 {
			repo.Dief("There is no path %s in the commit", path)
		}
		if files[path] == nil {
			files[path] = lines.NewFile(r, path, diff.Split(r.Blob(entry.ID)))
		}
		c.tracer.Track(id, path, files[path].Find(spec))
	}
	c.walk.Order, c.walk.Trace = max(c.walk.Order, walk.Topological), c.tracer.Trace
}

// printEntry prints a commit without its changes. From is the parent that they will be from, if
// that needs saying.
func (c *log) printEntry(n *walk.Node, e *pretty.Entry, from repo.ID) {
	if c.checksSignatures && e.Header("gpgsig") != "" {
		repo.DieOfSetting("log.showSignature", "false")
	}
	b := c.buffer[:0]
	if c.printed && !c.Terminated {
		b = c.appendEnd(b)
	}
	b, c.text = c.graph.AppendCommit(b), c.text[:0]
	if c.Style != pretty.Custom {
		b = c.appendHeadline(b, n, e, from)
	}
	if e.Reflog != nil && c.Style == pretty.Oneline {
		c.text = append(c.text, e.Reflog.Selector+": "+e.Reflog.Message...)
	} else if c.text = c.Append(c.text, e); c.Style != pretty.Custom {
		c.text = c.appendNotes(c.text, e.ID)
	}
	c.printed, c.open = true, len(c.text) == 0 || c.text[len(c.text)-1] != '\n'
	if b = c.graph.AppendText(b, c.text); c.Terminated && !c.Empty() {
		b = c.appendEnd(b)
	}
	c.git.Out.Write(b)
	c.buffer = b
}

func (c *log) appendEnd(b []byte) []byte {
	if !c.open {
		b = c.graph.AppendPadding(b)
	}
	return append(b, c.lineEnd())
}

func (c *log) appendHeadline(b []byte, n *walk.Node, e *pretty.Entry, from repo.ID) []byte {
	if c.Style == pretty.Email {
		return c.graph.AppendRow(append(b, "From "+e.ID.String()+" Mon Sep 17 00:00:00 2001\n"...))
	}
	if c.Style != pretty.Oneline {
		b = append(b, "commit "...)
	}
	if mark := c.selection.mark(n); mark != 0 && c.graph == nil {
		b = append(b, mark, ' ')
	}
	if b = append(b, c.name(e.ID)...); c.withParent {
		for _, id := range e.Parents {
			b = append(append(b, ' '), c.name(id)...)
		}
	}
	if !from.IsZero() {
		b = append(b, " (from "+c.name(from)+")"...)
	}
	if c.withSource {
		b = append(b, "\t"+e.Source...)
	}
	if c.decoration != "" {
		b = c.Expand(b, "%d", e)
	}
	if c.Style == pretty.Oneline {
		return append(b, ' ')
	}
	if b = c.graph.AppendRow(append(b, '\n')); e.Reflog != nil {
		b = c.Expand(b, "Reflog: %gD (%gn <%ge>)%nReflog message: %gs%n", e)
	}
	return b
}
