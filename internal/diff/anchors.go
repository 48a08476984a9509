package diff

import "slices"

// patience pairs the lines that occur once on each side, and compares what lies between the pairs.
func (c *gitComparison) patience(a, b *side) {
	pairs, related := c.uniquePairs(a, b)
	switch {
	case !related:
		a.markAll()
		b.markAll()
		return
	case len(pairs) == 0:
		c.myers(a, b)
		return
	}
	var gap box
	for _, p := range longestChain(pairs) {
		gap.x1, gap.y1 = p.x, p.y
		for gap.x1 > gap.x0 && gap.y1 > gap.y0 && a.classes[gap.x1-1] == b.classes[gap.y1-1] {
			gap.x1, gap.y1 = gap.x1-1, gap.y1-1
		}
		c.patienceGap(a, b, gap)
		gap.x0, gap.y0 = p.x+1, p.y+1
	}
	gap.x1, gap.y1 = len(a.classes), len(b.classes)
	c.patienceGap(a, b, gap)
}

func (c *gitComparison) patienceGap(a, b *side, r box) {
	for r.x0 < r.x1 && r.y0 < r.y1 && a.classes[r.x0] == b.classes[r.y0] {
		r.x0, r.y0 = r.x0+1, r.y0+1
	}
	if r.x0 < r.x1 || r.y0 < r.y1 {
		c.patience(a.part(Range{r.x0, r.x1}), b.part(Range{r.y0, r.y1}))
	}
}

// pair is a line of each side, and the index of the pair before it in a chain.
type pair struct{ x, y, previous int }

// uniquePairs lists the lines that occur once on each side, and says if the sides share any line.
func (c *gitComparison) uniquePairs(a, b *side) (pairs []pair, related bool) {
	defer c.inOld.add(a.classes).reset(a.classes)
	defer c.inNew.add(b.classes).reset(b.classes)
	for y, class := range b.classes {
		c.position[class] = int32(y)
	}
	for x, class := range a.classes {
		related = related || c.inNew[class] > 0
		if c.inOld[class] == 1 && c.inNew[class] == 1 {
			pairs = append(pairs, pair{x: x, y: int(c.position[class])})
		}
	}
	return pairs, related
}

// longestChain returns a longest subsequence of pairs in which y rises.
func longestChain(pairs []pair) []pair {
	var ends []int // by length less one: the pair that ends the best chain
	for i := range pairs {
		n, _ := slices.BinarySearchFunc(ends, pairs[i].y, func(end, y int) int { return pairs[end].y - y })
		if n > 0 {
			pairs[i].previous = ends[n-1]
		}
		if n == len(ends) {
			ends = append(ends, i)
		}
		ends[n] = i
	}
	chain := make([]pair, len(ends))
	for n, i := len(ends)-1, ends[len(ends)-1]; n >= 0; n, i = n-1, pairs[i].previous {
		chain[n] = pairs[i]
	}
	return chain
}

// tooCommon is the number of occurrences from which a line cannot anchor a histogram comparison.
const tooCommon = 65

// histogram matches the common run that holds the rarest line, and compares what lies on each side.
func (c *gitComparison) histogram(a, b *side) {
	for len(a.classes) > 0 && len(b.classes) > 0 {
		run, rarity, related := c.rarestRun(a.classes, b.classes)
		if !related {
			break
		}
		if rarity >= tooCommon {
			c.myers(a, b)
			return
		}
		c.histogram(a.part(Range{0, run.x0}), b.part(Range{0, run.y0}))
		a, b = a.part(Range{run.x1, len(a.classes)}), b.part(Range{run.y1, len(b.classes)})
	}
	a.markAll()
	b.markAll()
}

func (c *gitComparison) rarestRun(a, b []int32) (best box, rarity int32, related bool) {
	defer c.inOld.reset(a)
	next := make([]int32, len(a)) // the next line of the same class, or len(a)
	for x := len(a) - 1; x >= 0; x-- {
		next[x] = int32(len(a))
		if c.inOld[a[x]]++; c.inOld[a[x]] > 1 {
			next[x] = c.position[a[x]]
		}
		c.position[a[x]] = int32(x)
	}
	rarity = tooCommon
	for y, resume := 0, 1; y < len(b); y, resume = resume, resume+1 {
		count := c.inOld[b[y]]
		related = related || count > 0
		if count == 0 || count > rarity {
			continue
		}
		for x := int(c.position[b[y]]); x < len(a); {
			run, least := c.runAround(a, b, x, y)
			if run.x1-run.x0 > max(best.x1-best.x0, 1) || least < rarity {
				best, rarity = run, least
			}
			resume = max(resume, run.y1)
			for x < run.x1 {
				x = int(next[x])
			}
		}
	}
	return best, rarity, related
}

// runAround returns the common run through (x, y), and how often its rarest line occurs in a.
func (c *gitComparison) runAround(a, b []int32, x, y int) (r box, least int32) {
	r, least = box{x, y, x, y}, tooCommon
	for ; r.x0 > 0 && r.y0 > 0 && a[r.x0-1] == b[r.y0-1]; r.x0, r.y0 = r.x0-1, r.y0-1 {
		least = min(least, c.inOld[a[r.x0-1]])
	}
	for ; r.x1 < len(a) && r.y1 < len(b) && a[r.x1] == b[r.y1]; r.x1, r.y1 = r.x1+1, r.y1+1 {
		least = min(least, c.inOld[a[r.x1]])
	}
	return r, least
}
