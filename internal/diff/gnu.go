package diff

import "bytes"

func (s *Script) compareGNU() (a, b *side) {
	head, tail := s.commonEnds(max(s.options.Horizon, s.options.Context))
	a, b, classes := s.classify(Range{head, s.Old.Len() - tail}, Range{head, s.New.Len() - tail}, cSpace)
	m := search{a: s.keepGNU(a, b, classes), b: s.keepGNU(b, a, classes), maxCost: 4096}
	if s.options.LargeFiles {
		m.shortcutCost, m.merit = 200, gnuMerit
	}
	m.run(s.options.Minimal)
	slide(a, b, false)
	slide(b, a, false)
	return a, b
}

func gnuMerit(progress, drift, cost int) int {
	if progress > 12*(cost+drift) {
		return progress
	}
	return 0
}

// commonEnds counts the identical lines at the start and at the end, less horizon of each.
func (s *Script) commonEnds(horizon int) (head, tail int) {
	n, m := s.Old.Len(), s.New.Len()
	for head < min(n, m) && s.identical(head, head) {
		head++
	}
	head = max(head-horizon, 0)
	for head+tail < min(n, m) && s.identical(n-1-tail, m-1-tail) {
		tail++
	}
	return head, max(tail-horizon, 0)
}

func (s *Script) identical(i, j int) bool {
	a, b := s.Old.Line(i), s.New.Line(j)
	if s.options.Ignore.FinalNewline {
		a, b = bytes.TrimSuffix(a, []byte("\n")), bytes.TrimSuffix(b, []byte("\n"))
	}
	return bytes.Equal(a, b)
}

// matches is how often a line occurs in the other text.
type matches uint8

const (
	few  matches = iota // the line is worth searching for
	none                // it is certainly changed
	many                // it would match by chance, as blank lines do
)

// rate finds how often each line occurs among the others, where limit times or more is many.
func rate(lines []int32, others tally, limit int) []matches {
	rating := make([]matches, len(lines))
	for i, class := range lines {
		if n := int(others[class]); n == 0 {
			rating[i] = none
		} else if n >= limit {
			rating[i] = many
		}
	}
	return rating
}

// keepGNU drops the lines without a match, and those with many that lie deep among them.
func (s *Script) keepGNU(this, other *side, classes int) kept {
	if s.options.Minimal {
		return keep(this, func(int) bool { return false })
	}
	rating := rate(this.classes, make(tally, classes).add(other.classes), 5*roughRoot(len(this.classes)>>8)+1)
	for i := 0; i < len(rating); {
		if rating[i] != none {
			rating[i] = few
			i++
			continue
		}
		end := i // of the run of droppable lines, cut back to its last certain one
		for j := i; j < len(rating) && rating[j] != few; j++ {
			if rating[j] == none {
				end = j + 1
			}
		}
		reprieve(rating[i:end])
		i = end
	}
	return keep(this, func(i int) bool { return rating[i] != few })
}

// reprieve keeps those lines of a droppable run that have many matches and might well be unchanged:
// all if they are over a quarter of it, else those in long stretches or near its ends.
func reprieve(run []matches) {
	doubtful := 0
	for _, m := range run {
		if m == many {
			doubtful++
		}
	}
	long := roughRoot(len(run)>>4) + 1
	if doubtful*4 > len(run) {
		long = 1
	}
	for i := 0; i < len(run); i++ {
		start := i
		for run[i] == many {
			i++
		}
		if i-start >= long {
			clear(run[start:i])
		}
	}
	reprieveEnd(run, 0, 1)
	reprieveEnd(run, len(run)-1, -1)
}

// reprieveEnd works inwards until three certain lines in a row, or one after the first eight lines.
func reprieveEnd(run []matches, at, step int) {
	for seen, certain := 0, 0; seen < len(run) && certain < 3; seen, at = seen+1, at+step {
		switch {
		case run[at] != none:
			run[at], certain = few, 0
		case seen >= 8:
			return
		default:
			certain++
		}
	}
}
