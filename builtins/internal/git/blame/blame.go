// Package blame holds git blame, which finds the commit that brought in each line of a file.
package blame

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/builtins/internal/git/gitdate"
	"github.com/nacre-sh/nacre/builtins/internal/git/lines"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/builtins/internal/git/walk"
	"github.com/nacre-sh/nacre/internal/diff"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// Commands lists the subcommands.
func Commands() []cli.Spec {
	return []cli.Spec{
		cli.Define[blame]("blame"),
		{Name: "annotate", New: func() cli.Command { return &blame{layout: layout{tabbed: true}} }},
	}
}

type blame struct {
	tracer
	layout
	ranges []string
	since  string
}

// The least scores that make lines a move within a file, and a copy from another.
const (
	moveScore = 20
	copyScore = 40
)

func (c *blame) Declare(d *command.Decl) {
	c.diff.Algorithm = diff.Git
	d.Usage("[OPTION]... [REVISION] [--] FILE", "Show the commit that last changed each line of FILE.")
	d.Flag("-L RANGE", "only START,END, START,+COUNT, /REGEX/,END or :FUNCTION").Strings(&c.ranges)
	d.Flag("-w", "disregard white space").On(&c.diff.Ignore.AllSpace)
	d.Flag("--minimal", "spend more time to find the smallest changes").On(&c.diff.Minimal)
	d.Flag("-M[NUM]", "follow lines that moved within the file").Func(func(text string) error {
		n, _ := strconv.Atoi(text)
		c.moves = cmp.Or(n, c.moves, moveScore)
		return nil
	})
	d.Flag("-C[NUM]", "follow lines from other changed files; repeat it to search all files").Func(func(text string) error {
		n, _ := strconv.Atoi(text)
		c.moves, c.copies, c.effort = cmp.Or(c.moves, moveScore), cmp.Or(n, c.copies, copyScore), c.effort+1
		return nil
	})
	d.Flag("--first-parent", "follow only first parents").On(&c.firstParent)
	d.Flag("--since=DATE, --after=DATE", "go back no further than DATE").String(&c.since)
	d.Flag("--follow, --no-progress", "do nothing: renames are always followed")
	d.Flag("--ignore-rev=COMMIT, --ignore-revs-file=FILE", "skip commits").Unsupported("blame COMMIT^ for the lines that it took")
	c.declare(d)
}

func (c *blame) Run(g *cli.Git) error {
	if len(g.Args) == 0 {
		return command.Usagef("a file is needed")
	}
	r := g.Repo()
	if r.Config.String("blame.ignorerevsfile") != "" {
		repo.DieOfSetting("blame.ignoreRevsFile", "")
	}
	c.diff.NoIndentHeuristic = !r.Config.Bool("diff.indentheuristic", true)
	c.repo, c.versions = r, map[versionKey]*version{}
	revisions, name := operands(g)
	final := c.start(g, revisions, r.FromCwd(name))
	c.path, c.lines = final.path, diff.Split(c.text)
	file := lines.NewFile(r, final.path, c.lines)
	if file.Singular = true; c.ranges == nil {
		c.ranges = []string{""}
	}
	var ranges []diff.Range
	for _, arg := range c.ranges {
		spec, rest := lines.Cut(arg)
		if rest != "" {
			return command.Usagef("-L takes START,END or :FUNCTION, not '%s'", arg)
		}
		ranges = append(ranges, file.Find(spec))
	}
	c.print(g, &c.tracer, c.trace(final, lines.Union(ranges)))
	return nil
}

// operands picks out the file, which may also come before a single revision.
func operands(g *cli.Git) (revisions []string, file string) {
	args, last := g.Args, len(g.Args)-1
	if last == 1 && g.DashDash <= 0 {
		if _, ok := g.Repo().Resolve(args[1]); ok {
			return args[1:], args[0]
		}
	}
	return args[:last], args[last]
}

// start reads the final text, and works out where the trace ends.
func (c *blame) start(g *cli.Git, revisions []string, path string) *version {
	r, w := c.repo, walk.New(c.repo, walk.NewOptions())
	var top *repo.Commit
	topName, bounded := "", false
	for _, arg := range revisions {
		tips, ok := r.ResolveRange(arg)
		if !ok {
			repo.Dief("bad revision '%s'", arg)
		}
		for _, tip := range tips {
			switch id, ok := r.Peel(tip.ID, repo.TypeCommit); {
			case !ok:
				repo.Dief("Non commit %s?", tip.Name)
			case tip.Excluded:
				w.Add(id, walk.Excluded, "")
				bounded = true
			case top != nil:
				repo.Dief("More than one commit to dig from %s and %s?", tip.Name, topName)
			default:
				top, topName = r.Commit(id), tip.Name
			}
		}
	}
	var final *version
	if top == nil {
		final = c.uncommitted(g, path)
		w.Add(final.commit.Parents[0], 0, "")
	} else {
		entry := r.Find(top.Tree, path)
		if entry.Mode == 0 || entry.Mode.Type() != repo.TypeBlob {
			repo.Dief("no such path %s in %s", path, topName)
		}
		final, c.text = c.version(top, path, entry), r.Blob(entry.ID)
		w.Add(top.ID, 0, "")
	}
	c.bound(g, w, bounded)
	return final
}

func (c *blame) bound(g *cli.Git, w *walk.Walk, bounded bool) {
	since, inside := int64(math.MinInt64), map[repo.ID]bool{{}: true}
	if c.since != "" {
		since, _ = gitdate.Parse(c.since, g.Now())
	}
	if bounded {
		for n := w.Next(); n != nil; n = w.Next() {
			inside[n.ID] = true
		}
	}
	c.outside = func(commit *repo.Commit) bool { return commit.Time < since || bounded && !inside[commit.ID] }
}

// uncommitted makes up a commit for the file in the work tree.
func (c *blame) uncommitted(g *cli.Git, path string) *version {
	r, now := c.repo, g.Now()
	r.NeedWorkTree()
	head, ok := r.Ref("HEAD")
	if !ok {
		repo.Dief("no such ref: HEAD")
	}
	who := "Not Committed Yet <not.committed.yet> " + string(gitdate.Format{Style: gitdate.Raw}.Append(nil, now.Unix(), gitdate.ZoneOf(now), now))
	commit := &repo.Commit{
		Parents: []repo.ID{head.ID}, Time: now.Unix(),
		Raw: "author " + who + "\ncommitter " + who + "\n", Message: "Version of " + path + " from " + path,
	}
	merging, _ := r.GitFile("MERGE_HEAD")
	for word := range strings.FieldsSeq(string(merging)) {
		if id, ok := repo.ParseID(word); ok {
			commit.Parents = append(commit.Parents, id)
		}
	}
	has := func(id repo.ID) bool {
		mode := r.Find(r.Commit(id).Tree, path).Mode
		return mode != 0 && mode.Type() == repo.TypeBlob
	}
	if r.Hidden(path) || !slices.ContainsFunc(commit.Parents, has) && len(r.Index().Stages(path)) == 0 {
		repo.Dief("no such path '%s' in HEAD", path)
	}
	mode := c.readFinal(g, path)
	return c.version(commit, path, repo.TreeEntry{Mode: mode, ID: repo.Hash(repo.TypeBlob, c.text)})
}

func (c *blame) readFinal(g *cli.Git, path string) repo.Mode {
	stat, err := g.Lstat(c.repo.Abs(path))
	switch {
	case err != nil:
		repo.Dief("Cannot lstat '%s': %v", path, err)
	case stat.Mode.IsSymlink():
		var target string
		target, err = g.Readlink(c.repo.Abs(path))
		c.text = []byte(target)
	case stat.Mode.IsRegular():
		c.text, err = repo.ReadFile(g, c.repo.Abs(path))
		c.text = c.repo.ToGit(path, c.text)
	default:
		repo.Dief("unsupported file type %s", path)
	}
	if err != nil {
		repo.Dief("cannot open or read '%s': %v", path, err)
	}
	return repo.CanonicalMode(stat.Mode)
}
