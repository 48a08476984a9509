// Package graph draws the lines to the left of a log, character for character as git does.
package graph

import (
	"bytes"
	"slices"
)

// phase is the kind of row that comes next.
type phase uint8

const (
	idle       phase = iota // the commit is done, and its lanes run straight on
	cut                     // the commit before was left unfinished
	widening                // room is being made for an octopus merge
	atCommit                // the row with the commit's mark
	forking                 // the edges of a merge leave it
	collapsing              // lanes move left to their places
)

// vacant marks a cell that no lane runs through.
const vacant = -1

// Graph is the state of a drawing. Commits, known by a C, must come children first. A nil Graph
// draws nothing, so that callers need not ask whether there is one.
type Graph[C comparable] struct {
	commit  C
	parents []C
	mark    byte

	// above and below are the commits that the lanes lead to, before and after this commit.
	above, below []C
	// cells gives, for each character of the row, the lane of below that its line is bound for.
	cells, cellsBefore []int
	width              int

	phase, phaseBefore phase
	lane, laneBefore   int
	// skew is 1 if a merge's first parent stays in its lane, and 0 if it lies to the left.
	skew int
	// pushed is how many lanes to the right a merge pushes its neighbours.
	pushed, pushedBefore int
	widened              int
}

// Advance moves to the next commit. Parents are those that will be drawn.
func (g *Graph[C]) Advance(commit C, parents []C, mark byte) {
	g.commit, g.parents, g.mark = commit, parents, mark
	g.laneBefore, g.widened = g.lane, 0
	g.route()
	if g.phase != idle {
		g.phase = cut
	} else {
		g.phase = g.firstPhase()
	}
}

// route works out the lanes below the commit, and where each line above is bound.
func (g *Graph[C]) route() {
	g.above, g.below = g.below, g.above[:0]
	g.cells = vacate(g.cells, 2*(len(g.above)+len(g.parents)))
	g.width, g.pushedBefore, g.pushed = 0, g.pushed, 0
	if g.lane = slices.Index(g.above, g.commit); g.lane < 0 {
		g.lane = len(g.above)
	}
	for i := range g.lanes() {
		if i != g.lane {
			g.connect(g.above[i])
			continue
		}
		for n, parent := range g.parents {
			if n == 0 && len(g.parents) > 1 {
				g.connectMerge(parent)
			} else {
				g.connect(parent)
			}
		}
		if len(g.parents) == 0 {
			g.width += 2
		}
	}
	for len(g.cells) > 1 && g.cells[len(g.cells)-1] == vacant {
		g.cells = g.cells[:len(g.cells)-1]
	}
}

func vacate(cells []int, n int) []int {
	cells = cells[:0]
	for range n {
		cells = append(cells, vacant)
	}
	return cells
}

// lanes counts the lanes of the commit's row: a commit without a drawn child opens a new one.
func (g *Graph[C]) lanes() int { return max(len(g.above), g.lane+1) }

func (g *Graph[C]) laneBelow(c C) int {
	if i := slices.Index(g.below, c); i >= 0 {
		return i
	}
	g.below = append(g.below, c)
	return len(g.below) - 1
}

func (g *Graph[C]) connect(c C) {
	target := g.laneBelow(c)
	if g.pushed > 0 && g.cells[g.width-2] == target {
		// The merge's last edge joins this line at once.
		g.pushed = -1
		return
	}
	g.cells[g.width] = target
	g.width += 2
}

func (g *Graph[C]) connectMerge(firstParent C) {
	target := g.laneBelow(firstParent)
	if distance := g.lane - target; distance > 0 {
		g.skew = 0
		g.cells[g.width-max(2*distance-3, 1)] = target
	} else {
		g.skew = 1
		g.cells[g.width] = target
		g.width += 2
	}
	g.pushed = len(g.parents) + g.skew - 2
}

// dashes counts the parents of an octopus merge that are reached by a horizontal line.
func (g *Graph[C]) dashes() int { return len(g.parents) + g.skew - 3 }

func (g *Graph[C]) firstPhase() phase {
	if len(g.parents) > 2 && g.lane < len(g.above)-1 && g.widened < 2*g.dashes() {
		return widening
	}
	return atCommit
}

// lastPhase is collapsing until every line is in its lane.
func (g *Graph[C]) lastPhase() phase {
	for i, target := range g.cells {
		if target != vacant && target != i/2 {
			return collapsing
		}
	}
	return idle
}

// Width returns the columns that the current commit's rows take.
func (g *Graph[C]) Width() int {
	if g == nil {
		return 0
	}
	return g.width
}

// AppendCommit appends the rows down to the one with the commit's mark, which it leaves open.
func (g *Graph[C]) AppendCommit(b []byte) []byte {
	if g == nil {
		return b
	}
	for g.phase == cut || g.phase == widening {
		b = append(g.AppendRow(b), '\n')
	}
	return g.AppendRow(b)
}

// AppendPadding appends a row that does not show the commit, for a line that comes before it.
func (g *Graph[C]) AppendPadding(b []byte) []byte {
	if g == nil || g.phase != atCommit {
		return g.AppendRow(b)
	}
	start := len(b)
	for i := range g.above {
		gap := 1
		if i == g.lane && len(g.parents) > 2 {
			gap = 2 * (len(g.parents) - 2)
		}
		b = appendSpaces(append(b, '|'), gap)
	}
	g.phaseBefore = idle
	return appendSpaces(b, start+g.width-len(b))
}

// AppendText appends text with a row before each line but the first, and then whatever rows the
// commit still needs. The result ends in a newline if text does.
func (g *Graph[C]) AppendText(b, text []byte) []byte {
	if g == nil {
		return append(b, text...)
	}
	first := true
	for line := range bytes.Lines(text) {
		if !first {
			b = g.AppendRow(b)
		}
		b, first = append(b, line...), false
	}
	terminated := bytes.HasSuffix(text, []byte{'\n'})
	for g.phase != idle {
		if terminated {
			b = append(g.AppendRow(b), '\n')
		} else {
			b = g.AppendRow(append(b, '\n'))
		}
	}
	return b
}

func appendSpaces(b []byte, n int) []byte {
	for range n {
		b = append(b, ' ')
	}
	return b
}
