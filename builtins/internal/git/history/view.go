package history

import (
	"cmp"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/builtins/internal/git/gitdate"
	"github.com/nacre-sh/nacre/builtins/internal/git/graph"
	"github.com/nacre-sh/nacre/builtins/internal/git/mailmap"
	"github.com/nacre-sh/nacre/builtins/internal/git/pretty"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/builtins/internal/git/walk"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// view is the options that say how a commit is printed.
type view struct {
	pretty.Printer
	format, date                  string
	formatGiven, tabsGiven        bool
	shortNames, drawn, withParent bool
	encodingGiven, noSignatures   bool
	abbrev                        cli.Abbrev

	git   *cli.Git
	repo  *repo.Repo
	graph *graph.Graph[*walk.Node]
	decorations
	notes notes
}

// spellOutPretty gives a bare --pretty its value, which is not the empty one.
func spellOutPretty(args []string) []string {
	if at := slices.Index(args, "--pretty"); at >= 0 && !slices.Contains(args[:at], "--") {
		return slices.Replace(slices.Clone(args), at, at+1, "--pretty=medium")
	}
	return args
}

func (v *view) declare(d *command.Decl) {
	d.Rewrite(spellOutPretty)
	d.Flag("--pretty=FORMAT, --format=FORMAT", "oneline, short, medium, full, fuller, reference, email, raw, or % placeholders").
		String(&v.format).On(&v.formatGiven)
	command.Set(d.Flag("--oneline", "as --pretty=oneline --abbrev-commit"), &v.format, "oneline").On(&v.formatGiven).On(&v.shortNames)
	d.Flag("--abbrev-commit", "abbreviate the names of commits").On(&v.shortNames)
	d.Flag("--no-abbrev-commit", "print them in full").Off(&v.shortNames)
	d.Flag("--date=FORMAT", "default, relative, human, short, iso, iso-strict, rfc, raw, unix or format:STRFTIME; -local may follow").String(&v.date)
	command.Set(d.Flag("--relative-date", "as --date=relative"), &v.date, "relative")
	d.Flag("--graph", "draw the history").On(&v.drawn)
	d.Flag("--no-graph", "do not draw it").Off(&v.drawn)
	d.Flag("--parents", "print each commit's parents").On(&v.withParent)
	d.Flag("--expand-tabs[=NUM]", "expand the tabs in messages").On(&v.tabsGiven).Func(func(text string) (err error) {
		v.TabWidth, err = cli.Count(cmp.Or(text, "8"))
		return err
	})
	command.Set(d.Flag("--no-expand-tabs", "keep them"), &v.TabWidth, 0).On(&v.tabsGiven)
	d.Flag("--encoding=NAME", "print messages in UTF-8, as always").Func(func(name string) error {
		if strings.EqualFold(strings.ReplaceAll(name, "-", ""), "utf8") {
			v.encodingGiven = true
			return nil
		}
		return command.Unsupported("--encoding="+name, "pipe the output through iconv")
	})
	d.Flag("--show-signature", "check signatures").Unsupported("git cat-file commit shows a signature")
	d.Flag("--no-show-signature", "check none, whatever log.showSignature says").On(&v.noSignatures)
}

// open applies the options, of which some also bear on the walk.
func (v *view) open(g *cli.Git, s *selection) {
	v.git, v.repo, v.Now = g, g.Repo(), g.Now()
	if v.formatGiven || v.format != "" {
		v.Format = v.parseFormat(v.format)
	}
	if strings.Contains(v.Template, "(trailers") {
		cli.NeedPlainTrailers(v.repo.Config)
	}
	if v.date != "" {
		v.Date = cli.DateFormat(v.date)
	} else if v.ShortDates {
		v.Date.Style = gitdate.Short
	}
	var people *mailmap.Map
	v.Mailmap = func() *mailmap.Map {
		if people == nil {
			people = g.Mailmap()
		}
		return people
	}
	v.Abbreviate, v.Decorate = func(id repo.ID) string { return v.abbrev.Of(v.repo, id) }, v.decorate
	switch s.RewriteParents = s.RewriteParents || v.drawn || v.withParent; {
	case !v.drawn:
	case s.Reverse:
		repo.Dief("options '--reverse' and '--graph' cannot be used together")
	case s.NoWalk:
		repo.Dief("options '--no-walk' and '--graph' cannot be used together")
	default:
		v.graph, s.Order = new(graph.Graph[*walk.Node]), max(s.Order, walk.Topological)
	}
}

func (v *view) parseFormat(text string) pretty.Format {
	format, err := pretty.ParseFormat(text, func(name string) (string, bool) {
		meaning := v.repo.Config.String("pretty." + strings.ToLower(name))
		return meaning, meaning != ""
	})
	if err != nil {
		repo.Dief("%v", err)
	}
	return format
}

// name returns a commit's name as its first line gives it.
func (v *view) name(id repo.ID) string {
	if v.shortNames {
		return v.Abbreviate(id)
	}
	return id.String()
}

// enter moves on to a commit.
func (v *view) enter(w *walk.Walk, s *selection, n *walk.Node) *pretty.Entry {
	if !v.encodingGiven {
		pretty.NeedUTF8Output(v.repo.Config, n.Commit)
	}
	if v.graph != nil {
		mark := cmp.Or(s.mark(n), '*')
		switch mark {
		case '-':
			mark = 'o'
		case '+':
			mark = '*'
		}
		v.graph.Advance(n, w.Drawn(n), mark)
	}
	return &pretty.Entry{Commit: pretty.InUTF8(n.Commit), Parents: n.ParentIDs(), Mark: side(n), Source: n.Source, Indent: v.graph.Width()}
}
