package history

import (
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/builtins/internal/git/gitdate"
	"github.com/nacre-sh/nacre/builtins/internal/git/refs"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/builtins/internal/git/walk"
	"github.com/nacre-sh/nacre/builtins/internal/ignore"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/glob"
)

// selection is the options and operands that say which commits to list.
type selection struct {
	walk.Options
	search
	since, until                        string
	groups                              []group
	leftRight, cherryMark, byDecoration bool
	stdin                               bool

	// tips are the revisions as given. Given says that there were some, even if they name nothing.
	tips  []repo.Tip
	given bool
	paths []string

	negated  bool
	excludes []string
}

// group is an option, such as --all or --not, whose place among the revisions matters.
type group struct {
	position    int
	name, value string
}

func (s *selection) declare(d *command.Decl) {
	s.Options = walk.NewOptions()
	d.WholeNames()
	d.UsageStatus(cli.StatusFatal)
	count := func(f *command.Flag, n *int) *command.Flag {
		return f.Func(func(text string) (err error) {
			*n, err = cli.Count(text)
			return err
		})
	}
	count(d.Flag("-n, --max-count=NUM, -NUM", "stop after NUM commits"), &s.MaxCount).Off(&s.NoWalk)
	count(d.Flag("--skip=NUM", "leave out the first NUM commits"), &s.Skip)
	d.Flag("--since=DATE, --after=DATE", "go back no further than DATE").String(&s.since)
	d.Flag("--until=DATE, --before=DATE", "leave out commits after DATE").String(&s.until)
	command.Set(d.Flag("--merges", "list only merges"), &s.MinParents, 2)
	command.Set(d.Flag("--no-merges", "leave out merges"), &s.MaxParents, 1)
	count(d.Flag("--min-parents=NUM", "list only commits with at least NUM parents"), &s.MinParents)
	count(d.Flag("--max-parents=NUM", "list only commits with at most NUM parents"), &s.MaxParents)
	d.Flag("--first-parent", "follow only first parents").On(&s.FirstParent)
	command.Set(d.Flag("--topo-order", "put children first, and keep branches together"), &s.Order, walk.Topological)
	command.Set(d.Flag("--date-order", "put children first, else go by date"), &s.Order, walk.CommitDate)
	command.Set(d.Flag("--author-date-order", "put children first, else go by the author's date"), &s.Order, walk.AuthorDate)
	d.Flag("--reverse", "list the oldest first").Do(func() { s.Reverse = !s.Reverse })
	d.Flag("--no-walk[=unsorted]", "list only the given commits").On(&s.NoWalk).Func(func(how string) error {
		s.Unsorted = how == "unsorted"
		return nil
	})
	d.Flag("--stdin", "read more revisions from standard input").On(&s.stdin)
	s.search.declare(d)
	s.declareGroups(d)
	s.declareSimplification(d)
}

func (s *selection) declareGroups(d *command.Decl) {
	for _, f := range [...]struct{ spelling, name, help string }{
		{"--all", "all", "start from HEAD and every reference"},
		{"--branches[=PATTERN]", "refs/heads/", "start from branches"},
		{"--tags[=PATTERN]", "refs/tags/", "start from tags"},
		{"--remotes[=PATTERN]", "refs/remotes/", "start from remote-tracking branches"},
		{"--glob=PATTERN", "refs/", "start from the references that match"},
		{"--reflog", "reflog", "start from all that the reflogs mention"},
		{"--exclude=PATTERN", "exclude", "keep what matches out of the next such group"},
		{"--not", "not", "negate the revisions that follow"},
	} {
		d.Flag(f.spelling, f.help).Func(func(value string) error {
			s.groups = append(s.groups, group{d.Position(), f.name, value})
			return nil
		})
	}
}

func (s *selection) declareSimplification(d *command.Decl) {
	merges := func() {
		s.SimplifyMerges, s.FullHistory, s.RewriteParents, s.Order = true, true, true, max(s.Order, walk.Topological)
	}
	d.Flag("--left-right", "mark the side of A...B that a commit is on").On(&s.leftRight)
	d.Flag("--left-only", "list only the left side").On(&s.LeftOnly)
	d.Flag("--right-only", "list only the right side").On(&s.RightOnly)
	d.Flag("--cherry-pick", "leave out the changes that both sides have").On(&s.CherryPick)
	d.Flag("--cherry-mark", "mark them with =").On(&s.cherryMark)
	command.Set(d.Flag("--cherry", "as --right-only --cherry-mark --no-merges"), &s.MaxParents, 1).On(&s.cherryMark).On(&s.RightOnly)
	d.Flag("--boundary", "also list the parents that were left out").On(&s.WithBoundary)
	d.Flag("--ancestry-path", "list only descendants of the range's start").On(&s.AncestryPath).On(&s.FullHistory)
	d.Flag("--full-history", "with paths, follow every parent of a merge").On(&s.FullHistory)
	d.Flag("--sparse", "with paths, list every commit that is followed").On(&s.Sparse)
	d.Flag("--dense", "undo --sparse").Off(&s.Sparse)
	d.Flag("--simplify-merges", "as --full-history, less the merges that bring nothing in").Do(merges)
	d.Flag("--simplify-by-decoration", "list only commits that a reference names").On(&s.byDecoration).Do(merges)
}

// resolve reads the operands.
func (s *selection) resolve(g *cli.Git) {
	r, position := g.Repo(), 0
	addGroups := func(upTo int) {
		for ; len(s.groups) > 0 && s.groups[0].position <= upTo; s.groups = s.groups[1:] {
			s.addGroup(r, s.groups[0])
		}
	}
	s.paths = g.Revisions(func(arg string) bool {
		addGroups(position)
		position++
		return s.add(r, arg)
	})
	addGroups(len(g.Args))
	if s.stdin {
		for _, arg := range strings.Fields(readInput(g)) {
			if s.negated = false; !s.add(r, arg) {
				repo.Dief("bad revision '%s'", arg)
			}
		}
	}
	if s.since != "" {
		s.Since, _ = gitdate.Parse(s.since, g.Now())
	}
	if s.until != "" {
		s.Until, _ = gitdate.Parse(s.until, g.Now())
	}
}

func readInput(g *cli.Git) string {
	data, err := g.Stdin().ReadAll()
	if err != nil {
		repo.Dief("could not read from stdin: %v", err)
	}
	return string(data)
}

func (s *selection) add(r *repo.Repo, arg string) bool {
	tips, ok := r.ResolveRange(arg)
	if !ok {
		return false
	}
	for _, tip := range tips {
		if r.Lacks(tip.ID) {
			repo.Dief("bad object %s", tip.Name)
		}
		s.addTip(tip)
	}
	s.given = true
	return true
}

func (s *selection) addTip(tip repo.Tip) {
	tip.Excluded = tip.Excluded != s.negated
	s.tips = append(s.tips, tip)
}

func (s *selection) addGroup(r *repo.Repo, g group) {
	prefix, strip, pattern := g.name, g.name, g.value
	switch g.name {
	case "not":
		s.negated = !s.negated
		return
	case "exclude":
		s.excludes = append(s.excludes, g.value)
		return
	case "all", "reflog":
		prefix, strip = "refs/", ""
	case "refs/":
		strip, pattern = "", strings.TrimPrefix(pattern, prefix)
	}
	if pattern != "" && !glob.HasMeta(pattern) {
		pattern = strings.TrimSuffix(pattern, "/") + "/*"
	}
	members := r.Refs(prefix)
	if head, ok := r.Ref("HEAD"); ok && prefix != g.name {
		members = append(members, head)
	}
	for _, ref := range members {
		name := strings.TrimPrefix(ref.Name, strip)
		switch {
		case g.name == "reflog":
			s.addReflog(r, ref.Name)
		case pattern != "" && !ignore.Wildmatch(prefix+pattern, ref.Name, 0):
		case !slices.ContainsFunc(s.excludes, func(exclude string) bool { return ignore.Wildmatch(exclude, name, 0) }):
			s.addTip(repo.Tip{Named: repo.Named{ID: ref.ID}, Name: name})
		}
	}
	if g.name == "all" {
		for _, id := range refs.DetachedHeads(r) {
			s.addTip(repo.Tip{Named: repo.Named{ID: id}, Name: "HEAD"})
		}
	}
	s.given, s.excludes = true, nil
}

func (s *selection) addReflog(r *repo.Repo, name string) {
	for _, entry := range slices.Backward(r.Reflog(name)) {
		for _, id := range [...]repo.ID{entry.Old, entry.New} {
			if !id.IsZero() && r.Has(id) {
				s.addTip(repo.Tip{Named: repo.Named{ID: id}})
			}
		}
	}
}

// defaultToHead starts from HEAD if no revision was given.
func (s *selection) defaultToHead(r *repo.Repo) {
	if s.negated = false; !s.given && !s.add(r, "HEAD") {
		repo.Dief("your current branch '%s' does not have any commits yet", strings.TrimPrefix(r.Head().Target, "refs/heads/"))
	}
}

// newWalk returns a walk without commits. Paths limit it.
func (s *selection) newWalk(v *view, paths repo.Pathspec) *walk.Walk {
	r, w := v.repo, walk.New(v.repo, s.Options)
	w.Accept = s.compile(v)
	d := plainDiffer(r, paths)
	if s.CherryPick || s.cherryMark {
		w.PatchID = func(n *walk.Node) string { return patchID(d, r, n.Commit) }
	}
	if len(paths) == 0 && !s.byDecoration {
		return w
	}
	w.Same = func(parent, child *walk.Node) bool {
		switch {
		case parent == nil:
			return !d.Differs(repo.ID{}, child.Tree)
		case s.byDecoration && v.decorate(child.ID) != "":
			return false
		}
		return len(paths) == 0 || !d.Differs(parent.Tree, child.Tree)
	}
	return w
}

// start adds the tips that are commits.
func start(r *repo.Repo, w *walk.Walk, tips []repo.Tip) {
	for _, tip := range tips {
		var flags walk.Flags
		if tip.Excluded {
			flags = walk.Excluded
		} else if tip.Left {
			flags = walk.Left
		}
		if id, ok := r.Peel(tip.ID, repo.TypeCommit); ok {
			w.Add(id, flags, tip.Name)
		}
	}
}

// mark returns the character that tells a commit's place in the range, or 0.
func (s *selection) mark(n *walk.Node) byte {
	switch {
	case n.Is(walk.Boundary) || n.Is(walk.Equivalent) || s.leftRight:
		return side(n)
	case s.cherryMark:
		return '+'
	}
	return 0
}

func side(n *walk.Node) byte {
	switch {
	case n.Is(walk.Boundary):
		return '-'
	case n.Is(walk.Equivalent):
		return '='
	case n.Is(walk.Left):
		return '<'
	}
	return '>'
}
