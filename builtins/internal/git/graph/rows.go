package graph

import "slices"

// AppendRow appends the next row, without a newline.
func (g *Graph[C]) AppendRow(b []byte) []byte {
	if g == nil {
		return b
	}
	start, next := len(b), idle
	switch g.phase {
	case idle:
		for range g.below {
			b = append(b, "| "...)
		}
		return appendSpaces(b, start+g.width-len(b))
	case cut:
		b, next = append(b, "..."...), g.firstPhase()
	case widening:
		b = g.appendWidening(b)
		if g.widened++; g.firstPhase() == widening {
			return appendSpaces(b, start+g.width-len(b))
		}
		next = atCommit
	case atCommit:
		b, next = g.appendMark(b), forking
		if len(g.parents) < 2 {
			next = g.lastPhase()
		}
	case forking:
		b, next = g.appendFork(b), g.lastPhase()
	case collapsing:
		if b = g.appendCollapse(b); g.lastPhase() == collapsing {
			return appendSpaces(b, start+g.width-len(b))
		}
	}
	g.phaseBefore, g.phase = g.phase, next
	return appendSpaces(b, start+g.width-len(b))
}

// leaning reports whether the fork in the row above left the line of lane i leaning right.
func (g *Graph[C]) leaning(i int) bool { return g.phaseBefore == forking && i > g.laneBefore }

func (g *Graph[C]) appendWidening(b []byte) []byte {
	for i := range g.above {
		switch {
		case i == g.lane:
			b = appendSpaces(append(b, '|'), g.widened)
		case i > g.lane && (g.widened > 0 || g.leaning(i)):
			b = append(b, '\\')
		default:
			b = append(b, '|')
		}
		b = append(b, ' ')
	}
	return b
}

func (g *Graph[C]) appendMark(b []byte) []byte {
	for i := range g.lanes() {
		switch {
		case i == g.lane:
			b = append(b, g.mark)
			if len(g.parents) > 2 && g.dashes() > 0 {
				for range 2*g.dashes() - 1 {
					b = append(b, '-')
				}
				b = append(b, '.')
			}
		case i > g.lane && g.pushed > 1:
			b = append(b, '\\')
		case i > g.lane && g.pushed == 1:
			if g.leaning(i) && g.pushedBefore > 0 {
				b = append(b, '\\')
			} else {
				b = append(b, '|')
			}
		case g.phaseBefore == collapsing && cell(g.cellsBefore, 2*i+1) == i && cell(g.cells, 2*i) < i:
			b = append(b, '/')
		default:
			b = append(b, '|')
		}
		b = append(b, ' ')
	}
	return b
}

func cell(cells []int, i int) int {
	if i < len(cells) {
		return cells[i]
	}
	return vacant
}

func (g *Graph[C]) appendFork(b []byte) []byte {
	gap := byte(' ')
	for i := range g.lanes() {
		switch {
		case i == g.lane:
			b = g.appendEdges(b)
		case i > g.lane && g.pushed > 0:
			b = append(b, `\ `...)
		case i > g.lane:
			b = append(b, "| "...)
		case g.skew == 0 && i == g.lane-1:
			b = append(b, '|')
		default:
			b = append(b, '|', gap)
			if g.above[i] == g.parents[0] {
				gap = '_'
			}
		}
	}
	return b
}

// appendEdges draws a line from a merge towards each parent.
func (g *Graph[C]) appendEdges(b []byte) []byte {
	for n := range g.parents {
		slope := min(g.skew+n, 2)
		b = append(b, `/|\`[slope])
		if slope == 2 && (g.pushed > 0 || n < len(g.parents)-1) {
			b = append(b, ' ')
		}
	}
	if g.pushed == 0 {
		b = append(b, ' ')
	}
	return b
}

// appendCollapse moves each misplaced line a step to the left. One line in a row may go further,
// by running horizontally under the others.
func (g *Graph[C]) appendCollapse(b []byte) []byte {
	runner, runnerTarget := g.stepLeft()
	if last := len(g.cells) - 1; g.cells[last] == vacant {
		g.cells = g.cells[:last]
	}
	running := false
	for i, target := range g.cells {
		switch {
		case target == vacant:
			b = append(b, ' ')
		case 2*target == i:
			b = append(b, '|')
		case target == runnerTarget && i != runner-1:
			// Only the left end of the run goes on into the next row.
			if i != 2*target+3 {
				g.cells[i] = vacant
			}
			b, running = append(b, '_'), true
		default:
			if running && i < runner {
				g.cells[i] = vacant
			}
			b = append(b, '/')
		}
	}
	return b
}

// stepLeft computes the next row's cells. It returns where the horizontal run starts and its lane.
func (g *Graph[C]) stepLeft() (runner, runnerTarget int) {
	from := g.cells
	to := vacate(g.cellsBefore, len(from))
	runner, runnerTarget = vacant, vacant
	for i, target := range from {
		start := i
		switch {
		case target == vacant:
			continue
		case 2*target == i:
			to[i] = target
			continue
		case to[i-1] == target:
			continue
		case to[i-1] == vacant:
			to[i-1] = target
		default: // It crosses the line to its left.
			to[i-2] = target
			start = i - 1
		}
		if runner == vacant {
			runner, runnerTarget = start, target
			for j := 2*target + 3; j < i-2; j += 2 {
				to[j] = target
			}
		}
	}
	g.cells, g.cellsBefore = to, slices.Clone(to)
	return runner, runnerTarget
}
