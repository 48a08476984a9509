package work

import (
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/builtins/internal/ignore"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// checkIgnore says which paths are ignored, and why.
type checkIgnore struct{ quiet, verbose, stdin, nul, all, noIndex bool }

func (c *checkIgnore) Declare(d *command.Decl) {
	d.Usage("[OPTION]... PATH...", "Print each PATH that is ignored.")
	d.Flag("-q, --quiet", "print nothing").On(&c.quiet)
	d.Flag("-v, --verbose", "print the rule that decides").On(&c.verbose)
	d.Flag("-n, --non-matching", "with -v, also print paths that no rule matches").On(&c.all)
	d.Flag("--stdin", "read the paths from standard input").On(&c.stdin)
	d.Flag("-z", "end paths and fields with NUL").On(&c.nul)
	d.Flag("--no-index", "judge tracked files too").On(&c.noIndex)
}

func (c *checkIgnore) Run(g *cli.Git) error {
	r := g.Repo()
	r.NeedWorkTree()
	delimiter := byte('\n')
	if c.nul {
		delimiter = 0
	}
	if c.stdin {
		for line, ok := g.Stdin().BareLine(delimiter); ok; line, ok = g.Stdin().BareLine(delimiter) {
			g.Args = append(g.Args, string(line))
		}
	} else if len(g.Args) == 0 {
		repo.Dief("no path specified")
	}
	if c.all && !c.verbose {
		repo.Dief("--non-matching is only valid with --verbose")
	}
	g.Status = 1
	rules := r.Ignores()
	for _, arg := range g.Args {
		path, isDir := strings.CutSuffix(r.FromCwd(arg), "/")
		var rule *ignore.Rule
		if path != "" && (c.noIndex || len(r.Index().Stages(path))+len(r.Index().Below(path+"/")) == 0) {
			stat, _ := g.Lstat(r.Abs(path))
			rule = rules.Match(path, isDir || stat.Mode.IsDir())
		}
		matched := rule != nil && (c.verbose || rule.Ignores())
		if matched {
			g.Status = 0
		}
		if !c.quiet && (matched || c.all) {
			g.Out.WriteString(c.describe(rule))
			g.WritePath(arg, c.nul)
		}
	}
	return nil
}

func (c *checkIgnore) describe(rule *ignore.Rule) string {
	fields := []string{"", "", ""}
	if rule != nil {
		fields = []string{rule.Source, strconv.Itoa(rule.Line), rule.Pattern}
	}
	switch {
	case !c.verbose:
		return ""
	case c.nul:
		return strings.Join(fields, "\x00") + "\x00"
	}
	return strings.Join(fields, ":") + "\t"
}
