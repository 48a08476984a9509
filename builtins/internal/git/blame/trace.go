package blame

import (
	"slices"

	"github.com/nacre-sh/nacre/builtins/internal/git/lines"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/builtins/internal/git/walk"
	"github.com/nacre-sh/nacre/internal/diff"
)

// version is a file as one commit has it. The work tree counts as a commit with the zero ID.
type version struct {
	commit *repo.Commit
	path   string
	entry  repo.TreeEntry
	// previous is the first version of a parent that this one was compared with.
	previous *version
	// suspects are the runs that have been traced back this far.
	suspects []run
	// depth is the most steps by which this version has been reached.
	depth int
}

// run is lines of the final text that stand together in some version too.
type run struct {
	diff.Range
	// final is where they start in the final text.
	final int
	in    *version
}

// part returns some of a run's lines.
func (r run) part(lines diff.Range) run { return run{lines, r.final + lines.Start - r.Start, r.in} }

type versionKey struct {
	commit repo.ID
	path   string
}

// tracer passes the blame for lines from each version to its parents, as long as they have them.
type tracer struct {
	repo        *repo.Repo
	diff        diff.Options
	firstParent bool
	// moves and copies are the least scores of -M and -C, or 0. Effort counts the times that -C was given.
	moves, copies, effort int
	// outside tells the commits beyond which the trace does not go.
	outside func(*repo.Commit) bool

	// path and text are those of the final version.
	path     string
	text     []byte
	lines    diff.Text
	versions map[versionKey]*version
	queue    walk.Queue[*version]
}

func (t *tracer) version(commit *repo.Commit, path string, entry repo.TreeEntry) *version {
	key := versionKey{commit.ID, path}
	if t.versions[key] == nil {
		t.versions[key] = &version{commit: commit, path: path, entry: entry}
	}
	return t.versions[key]
}

func (t *tracer) contents(v *version) []byte {
	if v.commit.ID.IsZero() {
		return t.text
	}
	return t.repo.Blob(v.entry.ID)
}

// trace returns the runs of some ranges, in order, each in the version that brought it in.
func (t *tracer) trace(final *version, ranges []diff.Range) []run {
	for _, r := range ranges {
		t.hand(run{r, r.Start, final}, final, r.Start)
	}
	var settled []run
	for t.queue.Len() > 0 {
		v := t.queue.Pop()
		runs := v.suspects
		if v.suspects = nil; !t.outside(v.commit) {
			runs = t.passOn(v, runs)
		}
		settled = append(settled, runs...)
	}
	slices.SortFunc(settled, func(a, b run) int { return a.final - b.final })
	joined := settled[:0]
	for _, r := range settled {
		if last := len(joined) - 1; last >= 0 && joined[last].in == r.in && joined[last].End == r.Start &&
			joined[last].final+joined[last].Len() == r.final {
			joined[last].End = r.End
		} else {
			joined = append(joined, r)
		}
	}
	return joined
}

// hand makes a version the suspect for a run, which starts there at the given line.
func (t *tracer) hand(r run, to *version, start int) {
	if to != r.in {
		to.depth = max(to.depth, r.in.depth+1)
	}
	if to.depth > len(t.versions) {
		walk.DieOfCycle()
	}
	if to.suspects == nil {
		t.queue.Push(to, to.commit.Time)
	}
	to.suspects = append(to.suspects, run{diff.Range{Start: start, End: start + r.Len()}, r.final, to})
}

// passOn hands the parents of v what they have of some runs, and returns the rest.
func (t *tracer) passOn(v *version, runs []run) []run {
	parents := v.commit.Parents
	if t.firstParent && len(parents) > 1 {
		parents = parents[:1]
	}
	if slices.Contains(parents, v.commit.ID) {
		walk.DieOfCycle()
	}
	sources, identical := t.sources(v, parents)
	if identical != nil {
		for _, r := range runs {
			t.hand(r, identical, r.Start)
		}
		return nil
	}
	for _, source := range sources {
		if source != nil && len(runs) > 0 {
			runs = t.passUnchanged(v, source, runs)
		}
	}
	for _, source := range sources {
		if source != nil && t.moves > 0 {
			runs = t.passFound([]*version{source}, runs, t.moves)
		}
	}
	for i, id := range parents {
		if t.copies > 0 && len(runs) > 0 {
			runs = t.passFound(t.otherFiles(v, t.repo.Commit(id), sources[i]), runs, t.copies)
		}
	}
	return runs
}

// sources returns each parent's version of the file, or nil, unless one has the very same contents.
func (t *tracer) sources(v *version, parents []repo.ID) (sources []*version, identical *version) {
	sources = make([]*version, len(parents))
	for _, renamed := range [...]bool{false, true} {
		for i, id := range parents {
			if sources[i] != nil {
				continue
			}
			parent, path := t.repo.Commit(id), v.path
			if renamed {
				path = lines.RenameSource(t.repo, parent, v.commit, path)
			}
			entry := t.repo.Find(parent.Tree, path)
			switch {
			case !entry.Mode.SameKind(v.entry.Mode):
			case entry.ID == v.entry.ID:
				return nil, t.version(parent, path, entry)
			case !slices.ContainsFunc(sources[:i], func(s *version) bool { return s != nil && s.entry.ID == entry.ID }):
				sources[i] = t.version(parent, path, entry)
			}
		}
	}
	return sources, nil
}

func (t *tracer) passUnchanged(v, source *version, runs []run) (rest []run) {
	if v.previous == nil {
		v.previous = source
	}
	edits := diff.Compare(t.contents(source), t.contents(v), t.diff).Edits
	for _, r := range runs {
		kept, added := lines.Split(r.Range, edits)
		for _, k := range kept {
			t.hand(r.part(k.New), source, k.Old)
		}
		for _, a := range added {
			rest = append(rest, r.part(a))
		}
	}
	return rest
}

func (t *tracer) textOf(r run) []byte {
	return t.lines.Lines(diff.Range{Start: r.final, End: r.final + r.Len()})
}

// score is how much evidence a run is of a move: one more than its letters and digits.
func (t *tracer) score(r run) int {
	score := 1
	for _, c := range t.textOf(r) {
		if c-'0' < 10 || (c|0x20)-'a' < 26 {
			score++
		}
	}
	return score
}

// passFound looks for each run anywhere in some versions, and hands over the parts that score enough.
func (t *tracer) passFound(candidates []*version, runs []run, least int) (rest []run) {
	for ; len(runs) > 0; runs = runs[1:] {
		r := runs[0]
		var best run
		var owner *version
		start, bestScore := 0, least+1
		for _, v := range candidates {
			if t.score(r) <= least {
				break
			}
			kept, _ := lines.Split(diff.Range{End: r.Len()}, diff.Compare(t.contents(v), t.textOf(r), t.diff).Edits)
			for _, k := range kept {
				part := r.part(diff.Range{Start: r.Start + k.New.Start, End: r.Start + k.New.End})
				if score := t.score(part); score >= bestScore {
					best, owner, start, bestScore = part, v, k.Old, score
				}
			}
		}
		if owner == nil {
			rest = append(rest, r)
			continue
		}
		t.hand(best, owner, start)
		for _, side := range [...]diff.Range{{Start: r.Start, End: best.Start}, {Start: best.End, End: r.End}} {
			if side.Len() > 0 {
				runs = append(runs, r.part(side))
			}
		}
	}
	return rest
}

// otherFiles returns the files of a parent from which v may have copied lines.
func (t *tracer) otherFiles(v *version, parent *repo.Commit, source *version) (files []*version) {
	all := t.effort > 2 || t.effort == 2 && (source == nil || source.path != v.path)
	t.repo.Walk(parent.Tree, func(path string, entry repo.TreeEntry) bool {
		now := t.repo.Find(v.commit.Tree, path).ID
		if e := t.repo.Index().Find(path, 0); v.commit.ID.IsZero() && e != nil {
			now = e.ID
		}
		if now == entry.ID && !all {
			return false
		}
		if entry.Mode.Type() == repo.TypeBlob && (source == nil || source.path != path) {
			files = append(files, t.version(parent, path, entry))
		}
		return true
	})
	return files
}
