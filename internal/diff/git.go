package diff

import (
	"bytes"
	"slices"
)

// gitComparison holds the tables that git's algorithms use on one part of the texts after another.
// All are indexed by class, and the tallies are zero between uses.
type gitComparison struct {
	inOld, inNew tally
	position     []int32
	minimal      bool
}

func (s *Script) compareGit() (a, b *side) {
	tail := 0
	if s.options.Context == 0 {
		tail = s.blockTail()
	}
	a, b, classes := s.classify(Range{0, s.Old.Len() - tail}, Range{0, s.New.Len() - tail}, gitSpace)
	c := gitComparison{make(tally, classes), make(tally, classes), make([]int32, classes), s.options.Minimal}
	switch s.options.Algorithm {
	case Patience:
		c.patience(a, b)
	case Histogram:
		c.histogram(a, b)
	default:
		c.myers(a, b)
	}
	slide(a, b, !s.options.NoIndentHeuristic)
	slide(b, a, !s.options.NoIndentHeuristic)
	return a, b
}

// blockTail counts the lines that start inside the identical whole kilobytes at the end.
func (s *Script) blockTail() int {
	const block = 1024
	a, b := s.Old.data, s.New.data
	for min(len(a), len(b)) >= block && bytes.Equal(a[len(a)-block:], b[len(b)-block:]) {
		a, b = a[:len(a)-block], b[:len(b)-block]
	}
	first, _ := slices.BinarySearch(s.Old.bounds, len(a)+1)
	return max(s.Old.Len()-first, 0)
}

func (c *gitComparison) myers(a, b *side) {
	r := box{0, 0, len(a.classes), len(b.classes)}.shrink(a.classes, b.classes)
	m := search{
		a:       keepGit(a, Range{r.x0, r.x1}, c.inNew.add(b.classes)),
		b:       keepGit(b, Range{r.y0, r.y1}, c.inOld.add(a.classes)),
		maxCost: 256, shortcutCost: 256, merit: gitMerit,
	}
	c.inOld.reset(a.classes)
	c.inNew.reset(b.classes)
	m.run(c.minimal)
}

func gitMerit(progress, drift, cost int) int {
	if progress-drift > 4*cost {
		return progress - drift
	}
	return 0
}

// keepGit drops the lines of r without a match, and those with many that are surrounded by them.
func keepGit(s *side, r Range, others tally) kept {
	part := s.part(r)
	rating := rate(part.classes, others, min(roughRoot(len(s.classes)), 1024))
	return keep(part, func(i int) bool {
		if rating[i] != many {
			return rating[i] == none
		}
		noneBefore, manyBefore := scanRun(rating, i, -1)
		if noneBefore == 0 {
			return false
		}
		noneAfter, manyAfter := scanRun(rating, i, 1)
		return noneAfter > 0 && noneBefore+noneAfter > 3*(manyBefore+manyAfter+2)
	})
}

// scanRun counts the lines of each droppable kind that adjoin line at on one side.
func scanRun(rating []matches, at, step int) (unmatched, common int) {
	const window = 100
	for at += step; at >= 0 && at < len(rating) && rating[at] != few && unmatched+common < window; at += step {
		if rating[at] == none {
			unmatched++
		} else {
			common++
		}
	}
	return unmatched, common
}
