package work

import (
	"cmp"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/changes"
	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

type statusFormat uint8

const (
	longFormat statusFormat = iota + 1
	shortFormat
	porcelainV1
	porcelainV2
)

// status shows what is staged, what is not, and what is untracked.
type status struct {
	options                      changes.Options
	format                       statusFormat
	branch, noBranch, stash, nul bool
	verbose, counts, countsGiven bool
	columns                      cli.Columns
	untrackedMode, ignoredMode   string

	r   *repo.Repo
	out *command.Writer
	// head is HEAD, and the rest is what was found.
	head             repo.Ref
	staged, unstaged []changes.Change
	conflicts        []string
	others           repo.Others
}

func (c *status) Declare(d *command.Decl) {
	d.Usage("[OPTION]... [PATH]...", "Show the state of the work tree.")
	command.Set(d.Flag("-s, --short", "print a line a file"), &c.format, shortFormat)
	command.Set(d.Flag("--long", "print sections, as by default"), &c.format, longFormat)
	d.Flag("--porcelain[=VERSION]", "print for scripts: v1 or v2").Func(func(version string) error {
		switch version {
		case "", "1", "v1":
			c.format = porcelainV1
		case "2", "v2":
			c.format = porcelainV2
		default:
			repo.Dief("unsupported porcelain version '%s'", version)
		}
		return nil
	})
	d.Flag("-b, --branch", "name the branch in the short formats").On(&c.branch)
	d.Flag("--no-branch", "do not").Off(&c.branch).On(&c.noBranch)
	d.Flag("--show-stash", "count the stashes").On(&c.stash)
	d.Flag("-z, --null", "end entries with NUL").On(&c.nul)
	d.Flag("-v, --verbose", "also print the staged changes").On(&c.verbose)
	d.Flag("-u[MODE], --untracked-files[=MODE]", "no, normal or all").Func(func(mode string) error {
		c.untrackedMode = cmp.Or(mode, "all")
		return nil
	})
	d.Flag("--ignored[=MODE]", "list ignored files: traditional, matching or no").Func(func(mode string) error {
		c.ignoredMode = cmp.Or(mode, "traditional")
		return nil
	})
	d.Flag("-M[N], --find-renames[=N], --renames", "find renames of files that are N alike").Func(c.options.SetRenames)
	command.Set(d.Flag("--no-renames", "find none"), &c.options.Detect, changes.NoRenames)
	d.Flag("--ahead-behind", "count the commits by which the upstream differs, as by default").On(&c.counts).On(&c.countsGiven)
	d.Flag("--no-ahead-behind", "only say whether it does").Off(&c.counts).On(&c.countsGiven)
	c.columns.Declare(d)
	c.options.DeclareSubmodules(d)
}

func (c *status) Run(g *cli.Git) error {
	c.r, c.out = g.Repo(), g.Out
	c.r.NeedWorkTree()
	c.configure(c.r.Config)
	c.collect(c.r.Pathspec(g.Args))
	if c.format == longFormat {
		c.printLong()
	} else {
		c.printShort()
	}
	return nil
}

func (c *status) configure(config *repo.Config) {
	switch {
	case c.format != 0:
	case c.nul:
		c.format = porcelainV1
	case config.Bool("status.short", false):
		c.format = shortFormat
	default:
		c.format = longFormat
	}
	c.branch = c.branch || c.format == shortFormat && !c.noBranch && config.Bool("status.branch", false)
	c.stash = c.stash || config.Bool("status.showstash", false)
	if !c.countsGiven {
		c.counts = c.format >= porcelainV1 || config.Bool("status.aheadbehind", true)
	}
	c.options.ConfigureStatus(config)
	c.untrackedMode = cmp.Or(c.untrackedMode, config.String("status.showuntrackedfiles"), "normal")
	if !slices.Contains([]string{"no", "normal", "all"}, c.untrackedMode) {
		repo.Dief("Invalid untracked files mode '%s'", c.untrackedMode)
	}
	if c.ignoredMode = cmp.Or(c.ignoredMode, "no"); !slices.Contains([]string{"no", "traditional", "matching"}, c.ignoredMode) {
		repo.Dief("Invalid ignored mode '%s'", c.ignoredMode)
	}
}

func (c *status) collect(paths repo.Pathspec) {
	c.head = c.r.Head()
	d := changes.New(c.r, c.options, paths)
	d.BySize, d.UntrackedSubmodules = true, c.untrackedMode != "no"
	d.AllSubmodules = !c.options.IgnoresSubmodules()
	for _, change := range d.FindRenames(d.Staged(headTree(c.r))) {
		if change.Status == changes.Unmerged {
			c.conflicts = append(c.conflicts, change.New.Path)
		} else {
			c.staged = append(c.staged, change)
		}
	}
	d.AllSubmodules = false
	c.unstaged = d.FindRenames(slices.DeleteFunc(d.Unstaged(), func(change changes.Change) bool {
		_, conflicted := slices.BinarySearch(c.conflicts, change.New.Path)
		return conflicted
	}))
	if c.untrackedMode != "no" {
		rules := c.r.Ignores()
		c.others = c.r.Others(repo.Search{
			Paths: paths, Collapse: c.untrackedMode == "normal", Ignored: c.ignoredMode != "no", Matching: c.ignoredMode == "matching",
			Ignores: func(path string, isDir bool) bool { return rules.Match(path, isDir).Ignores() },
		})
	}
}

// shown returns a path as the format has it, but for quoting.
func (c *status) shown(path string) string {
	if c.format == porcelainV1 || c.nul || !c.r.Config.Bool("status.relativepaths", true) {
		return path
	}
	return c.r.Relative(path)
}

// conflictKind returns the letters and the words for the stages that a path has.
func (c *status) conflictKind(path string) (letters, words string) {
	stages := 0
	for _, e := range c.r.Index().Stages(path) {
		stages |= 1 << e.Stage >> 1
	}
	kind := [...]string{1: "DDboth deleted", "AUadded by us", "UDdeleted by them", "UAadded by them", "DUdeleted by us", "AAboth added", "UUboth modified"}[stages]
	return kind[:2], kind[2:]
}

// tracking is how the current branch stands to the one that it follows.
type tracking struct {
	name          string // empty if it follows none
	gone          bool
	differs       bool // in place of the counts, if they are not wanted
	ahead, behind int
}

func (c *status) branchName() string { return strings.TrimPrefix(c.head.Target, "refs/heads/") }

func (c *status) tracking() (t tracking) {
	name := c.r.Upstream(c.branchName())
	if name == "" {
		return t
	}
	upstream, ok := c.r.Ref(name)
	if t.name, t.gone = c.r.ShortRef(name), !ok || c.head.ID.IsZero(); !t.gone && !c.counts {
		t.differs = c.head.ID != upstream.ID
	} else if !t.gone {
		t.ahead, t.behind = c.r.AheadBehind(c.head.ID, upstream.ID)
	}
	return t
}
