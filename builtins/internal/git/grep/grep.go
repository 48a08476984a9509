// Package grep holds git grep.
package grep

import (
	"cmp"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/changes"
	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/builtins/internal/search/lines"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/bulk"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/regex"
)

// Commands lists the subcommand.
func Commands() []cli.Spec { return []cli.Spec{cli.Define[grep]("grep")} }

// grep searches tracked files.
type grep struct {
	tokens                                  []token
	syntax                                  regex.Options
	patternType                             string
	cached, untracked, unignored, noIndex   bool
	invert, allMatch, text, skipBinary      bool
	numbers, columns, noName, fullName, nul bool
	only, heading, breaks, function, whole  bool
	summary                                 byte // the letter of -l, -L, -c or -q
	before, after, maxCount, maxDepth       int

	g       *cli.Git
	r       *repo.Repo
	differ  *changes.Differ
	expr    *expression
	any     *regex.Regexp // matches what any pattern does
	printed bool
}

func (c *grep) Declare(d *command.Decl) {
	c.maxCount, c.maxDepth = -1, -1
	d.Usage("[OPTION]... [-e] PATTERN [TREE]... [--] [PATH]...", "Search the tracked files.")
	d.Rewrite(spellParentheses)
	d.Flag("-e PATTERN", "search for PATTERN").Func(func(p string) error { c.add(p); return nil })
	d.Flag("-f FILE", "").Unsupported("give each pattern with -e")
	for _, operator := range [...]string{"--and", "--or", "--not", "--open", "--close"} {
		d.Flag(operator, "combine patterns; ( and ) are --open and --close").Do(func() { c.tokens = append(c.tokens, token{operator: operator}) })
	}
	command.Set(d.Flag("-G, --basic-regexp", "patterns are basic, as by default"), &c.patternType, "basic")
	command.Set(d.Flag("-E, --extended-regexp", "they are extended"), &c.patternType, "extended")
	command.Set(d.Flag("-F, --fixed-strings", "they are strings"), &c.patternType, "fixed")
	command.Set(d.Flag("-P, --perl-regexp", "they are Perl's"), &c.patternType, "perl")
	d.Flag("-i, --ignore-case", "ignore case").On(&c.syntax.IgnoreCase)
	d.Flag("-w, --word-regexp", "match whole words").On(&c.syntax.Word)
	d.Flag("-v, --invert-match", "select the other lines").On(&c.invert)
	d.Flag("--all-match", "keep to files that match every alternative").On(&c.allMatch)
	d.Flag("--cached", "search the index").On(&c.cached)
	d.Flag("--untracked", "search untracked files too").On(&c.untracked)
	d.Flag("--no-exclude-standard", "and ignored ones").On(&c.unignored)
	d.Flag("--no-index", "search all files, even outside a repository").On(&c.noIndex)
	d.Flag("--max-depth=N", "go at most N directories down").Int(&c.maxDepth, -1, "depth")
	d.Flag("-r, --recursive, --no-textconv", "do nothing: these are the defaults")
	d.Flag("-a, --text", "treat binary files as text").On(&c.text)
	d.Flag("-I", "skip binary files").On(&c.skipBinary)
	d.Flag("--recurse-submodules", "").Unsupported("run git grep in the submodule")
	c.declareOutput(d)
}

func (c *grep) declareOutput(d *command.Decl) {
	d.Flag("-n, --line-number", "print line numbers").On(&c.numbers)
	d.Flag("--column", "print the column of the first match").On(&c.columns)
	d.Flag("-h", "print no file names").On(&c.noName)
	d.Flag("-H", "print them").Off(&c.noName)
	d.Flag("--full-name", "name files from the top").On(&c.fullName)
	d.Flag("-z, --null", "end names with NUL").On(&c.nul)
	d.Flag("-o, --only-matching", "print only the matches").On(&c.only)
	d.Flag("--heading", "name each file once, above its lines").On(&c.heading)
	d.Flag("--break", "put a blank line between files").On(&c.breaks)
	d.Flag("-p, --show-function", "print the first line of the enclosing function").On(&c.function)
	d.Flag("-W, --function-context", "print all of that function").On(&c.function).On(&c.whole)
	command.Set(d.Flag("-l, --files-with-matches, --name-only", "name the files that match"), &c.summary, 'l')
	command.Set(d.Flag("-L, --files-without-match", "name the others"), &c.summary, 'L')
	command.Set(d.Flag("-c, --count", "count the lines"), &c.summary, 'c')
	command.Set(d.Flag("-q, --quiet", "print nothing"), &c.summary, 'q')
	d.Flag("-m, --max-count=N", "stop after N lines of a file").Int(&c.maxCount, -1, "count")
	d.Flag("-A, --after-context=N", "print N lines after each").Int(&c.after, 0, "context")
	d.Flag("-B, --before-context=N", "print N lines before each").Int(&c.before, 0, "context")
	d.Flag("-C, --context=N, -NUM", "both").Int(&c.after, 0, "context").Int(&c.before, 0, "context")
	cli.DeclareColor(d)
}

func spellParentheses(args []string) []string {
	args = slices.Clone(args)
	for i, arg := range args {
		if grouped := slices.Contains(args, "(") || slices.Contains(args, "--open"); grouped && slices.Contains(args, "-e") && (i == 0 || args[i-1] != "-e") {
			args[i] = cmp.Or(map[string]string{"(": "--open", ")": "--close"}[arg], arg)
		}
	}
	return args
}

func (c *grep) add(patterns string) {
	for pattern := range strings.SplitSeq(patterns, "\n") {
		c.tokens = append(c.tokens, token{pattern: pattern})
	}
}

func (c *grep) Run(g *cli.Git) error {
	if c.g = g; c.noIndex {
		c.r = repo.OpenNone(g.Proc, g.Options)
		c.r.WorkTree, c.untracked, c.unignored = g.Getwd(), true, true
	} else {
		c.r = g.Repo()
	}
	if len(c.tokens) == 0 {
		if len(g.Args) == 0 {
			repo.Dief("no pattern given")
		}
		c.add(g.Args[0])
		g.Args, g.DashDash = g.Args[1:], max(g.DashDash-1, -1)
	}
	c.configure(c.r.Config)
	c.compile()
	c.differ = changes.New(c.r, changes.Options{}, nil)
	var tips []repo.Tip
	args := g.Args
	if !c.noIndex {
		tips, args = g.Tips()
	}
	paths := c.r.PathspecOrCwd(args)
	g.Status = 1
	for _, tip := range tips {
		c.searchTree(tip, paths)
	}
	if len(tips) == 0 {
		c.searchFiles(paths)
	}
	return nil
}

func (c *grep) configure(config *repo.Config) {
	c.syntax.Syntax = cli.PatternSyntax(config, c.patternType)
	c.numbers = c.numbers || config.Bool("grep.linenumber", false)
	c.columns = c.columns || config.Bool("grep.column", false)
	c.fullName = c.fullName || config.Bool("grep.fullname", false)
}

// passSubmodule ends the command if the configuration would have git search the submodule at path.
func (c *grep) passSubmodule(paths repo.Pathspec, path string) {
	if c.r.Config.Bool("submodule.recurse", false) && paths.Enters(path+"/") && c.r.Submodule(path) != nil {
		repo.DieOfSetting("submodule.recurse", "false")
	}
}

func (c *grep) selects(paths repo.Pathspec, path string) bool {
	if !paths.Match(path, false) {
		return false
	}
	within := func(dir string) bool {
		rest, ok := strings.CutPrefix(path, dir)
		return ok && strings.Count(strings.TrimPrefix(rest, "/"), "/") <= c.maxDepth
	}
	return c.maxDepth < 0 || within("") || slices.ContainsFunc(paths, func(p repo.PathPattern) bool { return !p.IsLiteral() || within(p.Text) })
}

func (c *grep) shown(path string) string {
	if !c.fullName {
		path = c.r.Relative(path)
	}
	if c.nul {
		return path
	}
	return c.r.Quote(path)
}

func (c *grep) searchTree(tip repo.Tip, paths repo.Pathspec) {
	if t, data := c.r.Object(tip.ID); t == repo.TypeBlob {
		c.search(tip.Name, tip.Path, data)
		return
	}
	c.r.Walk(c.g.TreeOf(tip), func(path string, e repo.TreeEntry) bool {
		if e.Mode == repo.ModeSubmodule {
			c.passSubmodule(paths, path)
		} else if e.Mode.IsRegular() && c.selects(paths, path) {
			c.search(tip.Name+":"+c.shown(path), path, c.r.Blob(e.ID))
		}
		return e.Mode == repo.ModeTree && paths.Enters(path+"/")
	})
}

func (c *grep) searchFiles(paths repo.Pathspec) {
	entries := c.r.Index().Entries
	if !c.cached {
		c.r.NeedWorkTree()
	}
	if c.untracked {
		rules := c.r.Ignores()
		entries = slices.Clone(entries)
		for _, path := range c.r.Others(repo.Search{Paths: paths, Ignores: func(path string, isDir bool) bool {
			return !c.unignored && rules.Match(path, isDir).Ignores()
		}}).Untracked {
			entries = append(entries, repo.Entry{Path: path, Mode: repo.ModeFile})
		}
		slices.SortStableFunc(entries, func(a, b repo.Entry) int { return strings.Compare(a.Path, b.Path) })
	}
	var buffer []byte
	var needles bulk.Needles
	if !c.invert && c.summary != 'L' && c.expr.needsPattern() {
		needles = c.any.Needles()
	}
	top := c.r.Abs("")
	queue := lines.NewQueue(c.g.Proc, needles, func(name string) bool {
		path := name[len(top):]
		if data, ok := c.read(path, &buffer); ok {
			c.search(c.shown(path), path, data)
		}
		return true
	})
	for i := range entries {
		switch e := &entries[i]; {
		case e.Mode == repo.ModeSubmodule:
			c.passSubmodule(paths, e.Path)
		case !e.Mode.IsRegular() || i > 0 && entries[i-1].Path == e.Path || !c.selects(paths, e.Path):
		case c.cached || e.AssumeUnchanged:
			if queue.Flush(); e.Stage == 0 && !e.IntentToAdd && !c.r.Hidden(e.Path) {
				c.search(c.shown(e.Path), e.Path, c.r.Blob(e.ID))
			}
		default:
			queue.Add(top + e.Path)
		}
	}
	queue.Flush()
}

// read reads a regular file of the work tree into a buffer that the files share.
func (c *grep) read(path string, buffer *[]byte) ([]byte, bool) {
	name := c.r.Abs(path)
	stat, err := c.g.Lstat(name)
	if err != nil || !stat.Mode.IsRegular() {
		return nil, false
	}
	*buffer = slices.Grow(*buffer, int(stat.Size))
	n := 0
	fd, err := c.g.Open(name, abi.OpenRead, 0)
	if err == nil {
		n, err = c.g.ReadAt(fd, (*buffer)[:stat.Size], 0)
		c.g.Close(fd)
	}
	if err != nil {
		c.g.Error("'" + path + "': " + err.Error())
	}
	return (*buffer)[:n], err == nil
}
