package walk

import (
	"math"
	"slices"

	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
)

// patience is how many excluded commits the walk reads after it seems to be done, in case a clock
// was wrong. It is git's number, and decides the result when it is too small.
const patience = 5

// listAhead works out all the candidates, for the options that cannot judge a commit when it is met.
func (w *Walk) listAhead() {
	oldest, left := int64(math.MaxInt64), patience
	for w.queue.Len() > 0 && left > 0 {
		n := w.queue.Pop()
		if n.Time < w.Since {
			n.flags |= Excluded
		}
		switch w.expand(n); {
		case n.Is(Excluded):
			w.excludeAncestors(n)
			if left--; w.queue.Any(func(q *Node) bool { return !q.Is(Excluded) || q.Time >= oldest }) {
				left = patience
			}
		case n.Time <= w.Until || w.indexed:
			oldest, w.list = n.Time, append(w.list, n)
		}
	}
	w.listed = true
	w.markEquivalents()
	for _, n := range w.list {
		if w.LeftOnly && !n.Is(Left) || w.RightOnly && n.Is(Left) {
			n.flags |= dropped
		}
	}
	if w.AncestryPath {
		w.keepAncestryPath()
	}
	for _, n := range w.list {
		// Parents that have since been excluded no longer count against a merge.
		if w.prunes() && w.FullHistory && !w.FirstParent && len(n.Edges) > 1 && !n.Is(Excluded|unchanged) {
			n.judge(n.Edges)
		}
	}
	if w.Order != Newest {
		w.list = w.sorted(w.list)
	}
	if w.Trace != nil {
		w.list = slices.DeleteFunc(w.list, func(n *Node) bool { return !w.Trace(n) })
	}
	if w.SimplifyMerges && w.Same != nil {
		w.simplifyMerges()
	}
}

// markEquivalents finds the changes that both sides of A...B make.
func (w *Walk) markEquivalents() {
	onLeft := func(n *Node) bool { return n.Is(Left) }
	onRight := func(n *Node) bool { return !n.Is(Left) }
	if w.PatchID == nil || !slices.ContainsFunc(w.list, onLeft) || !slices.ContainsFunc(w.list, onRight) {
		return
	}
	byPatch := map[string][]*Node{}
	for _, n := range w.list {
		if len(n.Parents) < 2 {
			id := w.PatchID(n)
			byPatch[id] = append(byPatch[id], n)
		}
	}
	mark := Equivalent
	if w.CherryPick {
		mark = dropped
	}
	for _, twins := range byPatch {
		if slices.ContainsFunc(twins, onLeft) && slices.ContainsFunc(twins, onRight) {
			for _, n := range twins {
				n.flags |= mark
			}
		}
	}
}

// keepAncestryPath excludes the commits that do not descend from a negated one.
func (w *Walk) keepAncestryPath() {
	if !slices.ContainsFunc(w.tips, func(n *Node) bool { return n.Is(bottom) }) {
		repo.Dief("--ancestry-path given but there are no bottom commits")
	}
	onPath := func(e Edge) bool { return e.Is(scratch | bottom) }
	for grown := true; grown; {
		grown = false
		for _, n := range slices.Backward(w.list) {
			if !n.Is(scratch|Excluded) && slices.ContainsFunc(n.Edges, onPath) {
				n.flags |= scratch
				grown = true
			}
		}
	}
	for _, n := range w.list {
		if !n.Is(scratch) {
			n.flags |= Excluded
		}
		n.flags &^= scratch
	}
}

// sorted returns list with children before their parents.
func (w *Walk) sorted(list []*Node) []*Node {
	for _, n := range list {
		n.flags |= scratch
	}
	for _, n := range list {
		for _, e := range w.sortEdges(n) {
			if e.Is(scratch) {
				e.children++
			}
		}
	}
	var ready Queue[*Node]
	result := make([]*Node, 0, len(list))
	for _, n := range list {
		if n.children == 0 {
			ready.Push(n, w.rank(n, 0))
		}
	}
	for ready.Len() > 0 {
		n := ready.Pop()
		for _, e := range w.sortEdges(n) {
			if e.Is(scratch) {
				if e.children--; e.children == 0 {
					ready.Push(e.Node, w.rank(e.Node, ready.serial))
				}
			}
		}
		n.flags &^= scratch
		result = append(result, n)
	}
	if len(result) < len(list) {
		DieOfCycle()
	}
	return result
}

func (w *Walk) sortEdges(n *Node) []Edge {
	if w.indexed {
		return w.followed(n)
	}
	return n.Edges
}

// rank orders the commits that are ready. Without a date the latest to be freed goes first, which
// keeps a branch together.
func (w *Walk) rank(n *Node, freed int) int64 {
	switch w.Order {
	case CommitDate:
		return n.Time
	case AuthorDate:
		return n.Author().Time
	}
	return int64(freed)
}
