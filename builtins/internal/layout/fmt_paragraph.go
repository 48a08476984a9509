package layout

import (
	"bytes"
	"math"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/ascii"
)

// The bounds and the costs decide where lines break, so they have the values that GNU's fmt uses.
const (
	maxParagraphWords = 998
	maxParagraphBytes = 5000

	lineCost         = 70 * 70
	sentenceBonus    = 50 * 50   // for a break after a sentence
	punctuationBonus = 40 * 40   // after other punctuation, or before an opening bracket
	abbreviationCost = 600 * 600 // after a period that ends no sentence
	widowCost        = 200 * 200 // after a sentence's first word, divided by its length
	orphanCost       = 150 * 150 // before its last word, likewise
)

// paragraph is the words that fmt has yet to print.
type paragraph struct {
	words []word
	text  []byte // of all the words, with nothing between

	prefixIndent, firstIndent, otherIndent int
	lastLength                             int // of the line printed last, if part has been
}

type word struct {
	length, space                    int
	opens, punctuated, period, final bool

	// The best layout of the words from this one on, if a line starts here.
	cost                 int64
	nextLine, lineLength int
}

func newWord(text []byte) word {
	last := text[len(text)-1]
	w := word{
		length:     len(text),
		opens:      strings.IndexByte("(['`\"\x00", text[0]) >= 0,
		punctuated: last > ' ' && last <= '~' && !ascii.IsDigit(last) && !ascii.IsLetter(last),
	}
	end := max(len(bytes.TrimRight(text, ")]'\"\x00")), 1)
	w.period = strings.IndexByte(".?!\x00", text[end-1]) >= 0
	return w
}

func (g *paragraph) start(prefixIndent, firstIndent int) {
	g.prefixIndent, g.firstIndent, g.lastLength = prefixIndent, firstIndent, 0
}

func (g *paragraph) costFrom(i int) int64 {
	if i == len(g.words) {
		return 0
	}
	return g.words[i].cost
}

// chooseBreaks finds the cheapest layout, from the last word back.
func (g *paragraph) chooseBreaks(width, goal int) {
	for start := len(g.words) - 1; start >= 0; start-- {
		first := &g.words[start]
		best, length := int64(math.MaxInt64), g.otherIndent+first.length
		if start == 0 {
			length = g.firstIndent + first.length
		}
		for next := start + 1; ; next++ {
			cost := g.costFrom(next) + g.lengthCost(length, goal, next)
			if start == 0 && g.lastLength > 0 {
				cost += missCost(length, g.lastLength) / 2
			}
			if cost < best {
				best, first.nextLine, first.lineLength = cost, next, length
			}
			if next == len(g.words) {
				break
			}
			if length += g.words[next-1].space + g.words[next].length; length >= width {
				break
			}
		}
		first.cost = best + g.breakCost(start)
	}
}

func missCost(length, wanted int) int64 { return 100 * int64(length-wanted) * int64(length-wanted) }

// lengthCost weighs a line against the goal, and against the line that starts at word next.
// The last line may be of any length.
func (g *paragraph) lengthCost(length, goal, next int) int64 {
	if next == len(g.words) {
		return 0
	}
	cost := missCost(length, goal)
	if w := &g.words[next]; w.nextLine < len(g.words) {
		cost += missCost(length, w.lineLength) / 2
	}
	return cost
}

// breakCost is the cost of starting a line at word i.
func (g *paragraph) breakCost(i int) int64 {
	cost := lineCost
	if i > 0 {
		switch before := &g.words[i-1]; {
		case before.period && before.final:
			cost -= sentenceBonus
		case before.period:
			cost += abbreviationCost
		case before.punctuated:
			cost -= punctuationBonus
		case i > 1 && g.words[i-2].final:
			cost += widowCost / (before.length + 2)
		}
	}
	if w := &g.words[i]; w.opens {
		cost -= punctuationBonus
	} else if w.final {
		cost += orphanCost / (w.length + 2)
	}
	return int64(cost)
}
