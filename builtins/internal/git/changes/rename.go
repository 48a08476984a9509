package changes

import (
	"cmp"
	"path"
	"slices"

	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
)

// maxScore is the similarity of equal files.
const maxScore = 60000

// candidate is a file that a new one may come from, or such a new one.
type candidate struct {
	side *Side
	// uses counts the files that come from a source, itself included if it stays.
	uses int
	// origin and score are a new file's.
	origin *candidate
	score  int

	measured bool
	size     int
	spans    []span
}

// span says how many bytes of a file lie in pieces with one hash.
type span struct{ hash, bytes uint32 }

// FindRenames turns additions into renames and copies where the options ask for that.
func (d *Differ) FindRenames(list []Change) []Change { return d.findRenames(list, "") }

// Origin returns the rename or copy that made a path between two trees, as log --follow finds it.
func (d *Differ) Origin(before, after repo.ID, path string) (Change, bool) {
	wide := *d
	wide.Paths, wide.Detect = nil, CopiesHarder
	return wide.originAmong(wide.Trees(before, after), path)
}

// RenamedTo is Origin for renames alone, as blame finds them.
func (d *Differ) RenamedTo(before, after repo.ID, path string) (Change, bool) {
	wide := *d
	wide.Paths, wide.Detect = nil, Renames
	return wide.originAmong(wide.Trees(before, after), path)
}

func (d *Differ) originAmong(list []Change, path string) (Change, bool) {
	for _, c := range d.findRenames(list, path) {
		if c.New.Path == path && c.moved() {
			return c, true
		}
	}
	return Change{}, false
}

func (c *Change) moved() bool { return c.Status == Renamed || c.Status == Copied }

func (d *Differ) findRenames(list []Change, only string) []Change {
	if d.Detect == NoRenames {
		return list
	}
	all := make([]candidate, len(list))
	var sources, targets []*candidate
	for i := range list {
		switch c := &list[i]; {
		case c.Status == Added && (only == "" || c.New.Path == only):
			all[i].side, targets = &c.New, append(targets, &all[i])
		case c.Status == Deleted:
			all[i].side, sources = &c.Old, append(sources, &all[i])
		case d.Detect >= Copies && c.Status != Added && c.Status != Unmerged:
			all[i], sources = candidate{side: &c.Old, uses: 1}, append(sources, &all[i])
		}
	}
	if len(sources) > 0 && len(targets) > 0 {
		d.matchEqual(sources, targets)
		if d.Detect == Renames {
			d.matchByName(d.open(sources), d.open(targets))
		}
		d.matchSimilar(d.open(sources), d.open(targets))
	}
	gone := make([]bool, len(list))
	for i, c := range list {
		gone[i] = c.Status == unchanged || c.Status == Deleted && all[i].uses > 0
	}
	var result []Change
	for i, c := range list {
		if origin := all[i].origin; origin != nil {
			c.Old, c.Status, c.Similarity = *origin.side, Renamed, all[i].score*100/maxScore
			if origin.uses--; origin.uses > 0 {
				c.Status = Copied
			}
		}
		if !gone[i] {
			result = append(result, c)
		}
	}
	return result
}

// open returns the candidates that can still be matched.
func (d *Differ) open(list []*candidate) []*candidate {
	return slices.DeleteFunc(slices.Clone(list), func(c *candidate) bool { return c.origin != nil || c.uses > 0 && d.Detect == Renames })
}

func (c *candidate) comesFrom(source *candidate, score int) {
	c.origin, c.score = source, score
	source.uses++
}

// sameName is 1 if two files have the same last name, and otherwise 0.
func sameName(a, b *candidate) int {
	if path.Base(a.side.Path) == path.Base(b.side.Path) {
		return 1
	}
	return 0
}

func (d *Differ) matchEqual(sources, targets []*candidate) {
	byID := map[repo.ID][]*candidate{}
	for _, s := range sources {
		s.side.hashShown = true
		byID[d.id(s.side)] = append(byID[d.id(s.side)], s)
	}
	for _, t := range targets {
		var best *candidate
		bestRank := -1
		t.side.hashShown = true
		for _, s := range byID[d.id(t.side)] {
			if !s.side.Mode.SameKind(t.side.Mode) || s.uses > 0 && d.Detect == Renames {
				continue
			}
			if rank := 1 - min(s.uses, 1) + sameName(s, t); rank > bestRank {
				best, bestRank = s, rank
			}
		}
		if best != nil {
			t.comesFrom(best, maxScore)
		}
	}
}

// matchByName pairs files that alone have some last name, if they are more alike than need be.
func (d *Differ) matchByName(sources, targets []*candidate) {
	unique := func(list []*candidate) map[string]*candidate {
		byName := map[string]*candidate{}
		for _, c := range list {
			name := path.Base(c.side.Path)
			if _, taken := byName[name]; taken {
				c = nil
			}
			byName[name] = c
		}
		return byName
	}
	targetsByName, least := unique(targets), (d.minScore+maxScore)/2
	for name, s := range unique(sources) {
		if t := targetsByName[name]; s != nil && t != nil {
			if score := d.similarity(s, t); score >= least {
				t.comesFrom(s, score)
			}
		}
	}
}

func (d *Differ) matchSimilar(sources, targets []*candidate) {
	if d.renameLimit > 0 && len(sources)*len(targets) > d.renameLimit*d.renameLimit {
		d.r.Warn("exhaustive rename detection was skipped due to too many files.")
		return
	}
	type pairing struct {
		source, target *candidate
		score, named   int
	}
	better := func(a, b pairing) int { return cmp.Or(b.score-a.score, b.named-a.named) }
	var pairings []pairing
	for _, t := range targets {
		best := [4]pairing{{score: -1}, {score: -1}, {score: -1}, {score: -1}}
		for _, s := range sources {
			worst := &best[0]
			for i := range best {
				if better(best[i], *worst) > 0 {
					worst = &best[i]
				}
			}
			if p := (pairing{s, t, d.similarity(s, t), sameName(s, t)}); better(*worst, p) > 0 {
				*worst = p
			}
		}
		pairings = append(pairings, best[:]...)
	}
	slices.SortStableFunc(pairings, better)
	for _, reuse := range [...]bool{false, d.Detect >= Copies} {
		for _, p := range pairings {
			if p.score >= d.minScore && p.target.origin == nil && (reuse || p.source.uses == 0) {
				p.target.comesFrom(p.source, p.score)
			}
		}
	}
}

// similarity is the share of the larger file that the other has too.
func (d *Differ) similarity(a, b *candidate) int {
	if !a.side.Mode.IsRegular() || !b.side.Mode.IsRegular() {
		return 0
	}
	d.measure(a)
	d.measure(b)
	larger := max(a.size, b.size)
	if larger == 0 || larger*(maxScore-d.minScore) < (larger-min(a.size, b.size))*maxScore {
		return 0
	}
	shared := 0
	for x, y := a.spans, b.spans; len(x) > 0 && len(y) > 0; {
		switch {
		case x[0].hash < y[0].hash:
			x = x[1:]
		case x[0].hash > y[0].hash:
			y = y[1:]
		default:
			shared += int(min(x[0].bytes, y[0].bytes))
			x, y = x[1:], y[1:]
		}
	}
	return shared * maxScore / larger
}

// measure cuts a file into lines of at most 64 bytes. The hash is git's, since collisions count
// towards the score, and as there an unfinished last piece is left out.
func (d *Differ) measure(c *candidate) {
	if c.measured {
		return
	}
	data := d.content(c.side)
	c.measured, c.size = true, len(data)
	text := !d.isBinary(c.side, data)
	var pieces []uint64
	var high, low, n uint32
	for i, b := range data {
		if b == '\r' && text && i+1 < len(data) && data[i+1] == '\n' {
			continue
		}
		low, high = (low<<7^high>>25)+uint32(b), high<<7^low>>25
		if n++; n == 64 || b == '\n' {
			pieces = append(pieces, uint64((low+high*0x61)%107927)<<32|uint64(n))
			high, low, n = 0, 0, 0
		}
	}
	slices.Sort(pieces)
	for _, piece := range pieces {
		if last := len(c.spans) - 1; last >= 0 && c.spans[last].hash == uint32(piece>>32) {
			c.spans[last].bytes += uint32(piece)
		} else {
			c.spans = append(c.spans, span{uint32(piece >> 32), uint32(piece)})
		}
	}
}
