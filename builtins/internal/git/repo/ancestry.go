package repo

import (
	"slices"
	"sort"
)

// paint says from which side of a comparison a commit can be reached.
type paint uint8

const (
	fromLeft paint = 1 << iota
	fromRight
	belowCommon // an ancestor of a commit that both reach
	fromBoth    = fromLeft | fromRight
)

// byDate is a queue that gives the newest commit first, and of equals the one that came first.
type byDate []*Commit

func (q *byDate) push(c *Commit) {
	*q = slices.Insert(*q, sort.Search(len(*q), func(i int) bool { return (*q)[i].Time >= c.Time }), c)
}

func (q *byDate) pop() *Commit {
	c := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return c
}

// paintDown marks the ancestors of both sides until only common ones are left to visit. It returns
// the marks, and the common commits that it met first.
func (r *Repo) paintDown(left ID, right []ID) (map[ID]paint, []ID) {
	marks := map[ID]paint{}
	var queue byDate
	mark := func(id ID, with paint) {
		if marks[id]&with != with {
			marks[id] |= with
			queue.push(r.Commit(id))
		}
	}
	mark(left, fromLeft)
	for _, id := range right {
		mark(id, fromRight)
	}
	var common []ID
	// A commit that only one side has reached may yet be reached by the other through one as old.
	oldest := int64(1<<63 - 1)
	for slices.ContainsFunc(queue, func(c *Commit) bool { return marks[c.ID]&belowCommon == 0 || c.Time >= oldest }) {
		c := queue.pop()
		with := marks[c.ID]
		if with == fromBoth {
			if !slices.Contains(common, c.ID) {
				common = append(common, c.ID)
			}
			with |= belowCommon
		} else if with&belowCommon == 0 {
			oldest = min(oldest, c.Time)
		}
		for _, parent := range c.Parents {
			mark(parent, with)
		}
	}
	return marks, slices.DeleteFunc(common, func(id ID) bool { return marks[id]&belowCommon != 0 })
}

// MergeBases returns the best common ancestors of one commit and any of some others, the newest first.
func (r *Repo) MergeBases(one ID, others ...ID) []ID {
	_, candidates := r.paintDown(one, others)
	var bases []ID
	for i, id := range candidates {
		if rest := slices.Delete(slices.Clone(candidates), i, i+1); len(rest) == 0 || !r.IsAncestor(id, rest...) {
			bases = append(bases, id)
		}
	}
	sort.SliceStable(bases, func(i, j int) bool { return r.Commit(bases[i]).Time > r.Commit(bases[j]).Time })
	return bases
}

// IsAncestor reports whether a commit is one of tips, or can be reached from one.
func (r *Repo) IsAncestor(id ID, tips ...ID) bool {
	marks, _ := r.paintDown(id, tips)
	return marks[id]&fromRight != 0
}

// AheadBehind counts the commits that only ours reaches, and those that only theirs does.
func (r *Repo) AheadBehind(ours, theirs ID) (ahead, behind int) {
	if ours == theirs {
		return 0, 0
	}
	marks, _ := r.paintDown(ours, []ID{theirs})
	for _, with := range marks {
		switch with {
		case fromLeft:
			ahead++
		case fromRight:
			behind++
		}
	}
	return ahead, behind
}
