package diff

import "math"

// search finds a short edit script by the linear-space method of Myers, "An O(ND) Difference
// Algorithm and Its Variations". A point (x, y) stands between lines, and its diagonal is x-y.
type search struct {
	a, b kept
	// forward and backward hold the furthest x reached on each diagonal, offset by zero.
	forward, backward []int32
	zero              int

	// maxCost is the cost at which the search settles for the best path so far.
	maxCost int
	// After shortcutCost, a path that has just followed a long snake is taken at once if merit
	// rates it above zero. With no merit, none is.
	shortcutCost int
	merit        func(progress, drift, cost int) int
}

// longSnake is the length of a run of equal lines that is unlikely to be chance.
const longSnake = 20

// kept is the lines of a side that take part in the search.
type kept struct {
	classes, lines []int32
	changed        []bool
}

// keep marks the dropped lines as changed, and returns the rest.
func keep(s *side, dropped func(i int) bool) kept {
	n := len(s.classes)
	k := kept{make([]int32, 0, n), make([]int32, 0, n), s.changed}
	for i, class := range s.classes {
		if dropped(i) {
			s.changed[i] = true
		} else {
			k.classes, k.lines = append(k.classes, class), append(k.lines, int32(i))
		}
	}
	return k
}

func (k *kept) mark(from, to int) {
	for _, line := range k.lines[from:to] {
		k.changed[line] = true
	}
}

// box is the part of the edit graph from (x0, y0) to (x1, y1).
type box struct{ x0, y0, x1, y1 int }

// split is a point that divides a box, with whether each half is cheap enough to search in full.
type split struct {
	x, y                    int
	exactBefore, exactAfter bool
}

// run marks the changed lines. It raises s.maxCost to about the square root of their number.
func (s *search) run(exact bool) {
	n, m := len(s.a.classes), len(s.b.classes)
	diagonals := n + m + 3
	reach := make([]int32, 2*diagonals)
	s.forward, s.backward, s.zero = reach[:diagonals], reach[diagonals:], m+1
	s.maxCost = max(s.maxCost, roughRoot(diagonals))
	s.divide(box{0, 0, n, m}, exact)
}

// roughRoot returns a power of two near the square root of n.
func roughRoot(n int) int {
	root := 1
	for ; n > 0; n >>= 2 {
		root <<= 1
	}
	return root
}

func (s *search) divide(r box, exact bool) {
	for {
		r = r.shrink(s.a.classes, s.b.classes)
		if r.x0 == r.x1 || r.y0 == r.y1 {
			s.a.mark(r.x0, r.x1)
			s.b.mark(r.y0, r.y1)
			return
		}
		mid := s.middle(r, exact)
		s.divide(box{r.x0, r.y0, mid.x, mid.y}, mid.exactBefore)
		r.x0, r.y0, exact = mid.x, mid.y, mid.exactAfter
	}
}

// shrink leaves out the equal lines at the start, and then those at the end.
func (r box) shrink(a, b []int32) box {
	for r.x0 < r.x1 && r.y0 < r.y1 && a[r.x0] == b[r.y0] {
		r.x0, r.y0 = r.x0+1, r.y0+1
	}
	for r.x0 < r.x1 && r.y0 < r.y1 && a[r.x1-1] == b[r.y1-1] {
		r.x1, r.y1 = r.x1-1, r.y1-1
	}
	return r
}

// front is the diagonals low, low+2, … high, which one direction of the search has reached.
type front struct{ low, high int }

// widen moves f on by one edit, and fences it with a value that no path will continue from.
func (s *search) widen(f front, r box, reach []int32, fence int32) front {
	if f.low > r.x0-r.y1 {
		f.low--
		reach[s.zero+f.low-1] = fence
	} else {
		f.low++
	}
	if f.high < r.x1-r.y0 {
		f.high++
		reach[s.zero+f.high+1] = fence
	} else {
		f.high--
	}
	return f
}

// middle searches from both corners of r until the paths meet, or that costs too much.
func (s *search) middle(r box, exact bool) split {
	start, end := r.x0-r.y0, r.x1-r.y1
	ahead, behind := front{start, start}, front{end, end}
	s.forward[s.zero+start], s.backward[s.zero+end] = int32(r.x0), int32(r.x1)
	odd := (start-end)&1 != 0 // only then can a forward step be the one that meets
	for cost := 1; ; cost++ {
		ahead = s.widen(ahead, r, s.forward, -1)
		mid, snakeAhead := s.stepForward(r, ahead, behind, odd)
		if mid.exactBefore {
			return mid
		}
		behind = s.widen(behind, r, s.backward, math.MaxInt32)
		mid, snakeBehind := s.stepBackward(r, behind, ahead, !odd)
		if mid.exactBefore {
			return mid
		}
		if exact {
			continue
		}
		if s.merit != nil && cost > s.shortcutCost && max(snakeAhead, snakeBehind) > longSnake {
			if mid, ok := s.shortcut(r, ahead, behind, cost); ok {
				return mid
			}
		}
		if cost >= s.maxCost {
			return s.settle(r, ahead, behind)
		}
	}
}

// stepForward extends each path of f by an edit and a snake. It returns the point where one meets
// the other front, which is zero if none does, and the longest snake.
func (s *search) stepForward(r box, f, other front, mayMeet bool) (mid split, longest int) {
	a, b, reach := s.a.classes[:r.x1], s.b.classes[:r.y1], s.forward
	for d := f.high; d >= f.low; d -= 2 {
		at := s.zero + d
		from := int(max(reach[at-1]+1, reach[at+1]))
		x, y := from, from-d
		for x < len(a) && y < len(b) && a[x] == b[y] {
			x, y = x+1, y+1
		}
		reach[at], longest = int32(x), max(longest, x-from)
		if mayMeet && other.low <= d && d <= other.high && int(s.backward[at]) <= x {
			return split{x, y, true, true}, longest
		}
	}
	return split{}, longest
}

// stepBackward is the mirror image of stepForward.
func (s *search) stepBackward(r box, f, other front, mayMeet bool) (mid split, longest int) {
	a, b, reach := s.a.classes, s.b.classes, s.backward
	for d := f.high; d >= f.low; d -= 2 {
		at := s.zero + d
		from := int(min(reach[at-1], reach[at+1]-1))
		x, y := from, from-d
		for x > r.x0 && y > r.y0 && a[x-1] == b[y-1] {
			x, y = x-1, y-1
		}
		reach[at], longest = int32(x), max(longest, from-x)
		if mayMeet && other.low <= d && d <= other.high && x <= int(s.forward[at]) {
			return split{x, y, true, true}, longest
		}
	}
	return split{}, longest
}

// shortcut picks the path of most merit among those that end in a long snake.
func (s *search) shortcut(r box, ahead, behind front, cost int) (mid split, ok bool) {
	best := 0
	for d := ahead.high; d >= ahead.low; d -= 2 {
		x := int(s.forward[s.zero+d])
		y := x - d
		merit := s.merit(x-r.x0+y-r.y0, abs(d-(r.x0-r.y0)), cost)
		if merit > best && x < r.x1 && y < r.y1 && s.longSnakeAt(r, x-longSnake, y-longSnake) {
			best, mid = merit, split{x: x, y: y, exactBefore: true}
		}
	}
	if best > 0 {
		return mid, true
	}
	for d := behind.high; d >= behind.low; d -= 2 {
		x := int(s.backward[s.zero+d])
		y := x - d
		merit := s.merit(r.x1-x+r.y1-y, abs(d-(r.x1-r.y1)), cost)
		if merit > best && x > r.x0 && y > r.y0 && s.longSnakeAt(r, x, y) {
			best, mid = merit, split{x: x, y: y, exactAfter: true}
		}
	}
	return mid, best > 0
}

func (s *search) longSnakeAt(r box, x, y int) bool {
	return x >= r.x0 && y >= r.y0 && x+longSnake <= r.x1 && y+longSnake <= r.y1 &&
		[longSnake]int32(s.a.classes[x:]) == [longSnake]int32(s.b.classes[y:])
}

// settle picks the path that has come furthest.
func (s *search) settle(r box, ahead, behind front) split {
	first, gained := split{exactBefore: true}, -1
	for d := ahead.high; d >= ahead.low; d -= 2 {
		x := min(int(s.forward[s.zero+d]), r.x1, r.y1+d)
		if progress := x - r.x0 + x - d - r.y0; progress > gained {
			first.x, first.y, gained = x, x-d, progress
		}
	}
	last, gainedBack := split{exactAfter: true}, -1
	for d := behind.high; d >= behind.low; d -= 2 {
		x := max(int(s.backward[s.zero+d]), r.x0, r.y0+d)
		if progress := r.x1 - x + r.y1 - (x - d); progress > gainedBack {
			last.x, last.y, gainedBack = x, x-d, progress
		}
	}
	if gained > gainedBack {
		return first
	}
	return last
}

func abs(n int) int { return max(n, -n) }
