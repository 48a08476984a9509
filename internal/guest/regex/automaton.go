package regex

import "slices"

// automatonKind is the question that an automaton answers.
type automatonKind uint8

const (
	findAny   automatonKind = iota // is there a match?
	findLine                       // which line is the first with a match?
	findEnd                        // where does the first match end?
	findStart                      // where does the match that ends here start?
	automatonKinds
)

// A link is a transition. A positive one is the offset of its target's row in the table. A
// negative one is that offset negated, and says that the target needs a look: it is dead, or a
// match ended just before the character that led to it.
type link = int32

const (
	unknown link = 0
	// newGroup separates, in a state of findEnd, threads that started at different places.
	newGroup = -1
	// endOfText is the character after the last.
	endOfText rune = -1
	// maxCacheWords bounds the memory of an automaton. At the bound it starts afresh.
	maxCacheWords = 2 << 20
)

// The flags of a state. The bits below them hold the side of the last character.
const (
	flagMatched   = 1 << (3 + iota) // a match ended before the last character
	flagSearching                   // a match may still start
	flagDead                        // no further match can end
	sideMask      = flagMatched - 1
)

// automaton is a DFA whose states are made as the text calls for them.
type automaton struct {
	prog     *program
	alphabet *alphabet
	kind     automatonKind

	// table has a row for each state: its links by column, then its flags, then its number.
	table   []link
	states  []state
	threads []int32 // those of all states
	buckets []int32 // a hash table of rows
	starts  [sides]link
	words   int
	epoch   int // how often the cache was dropped

	seen       []uint32 // for each instruction, the last step that visited it
	stepNumber uint32
	stack      []int32
	next       []int32
}

// state is a set of threads: instructions to go on from, best first.
type state struct {
	from, to int32  // in threads
	wide     []link // by wide class
}

func newAutomaton(p *program, kind automatonKind) *automaton {
	if p.alphabet == nil {
		p.alphabet = newAlphabet(p)
	}
	const rows = 16
	a := &automaton{prog: p, alphabet: p.alphabet, kind: kind, seen: make([]uint32, len(p.code))}
	scratch := make([]int32, 6*rows)
	a.buckets, a.threads = scratch[:2*rows:2*rows], scratch[2*rows:2*rows:4*rows]
	a.stack, a.next = scratch[4*rows:4*rows:5*rows], scratch[5*rows:5*rows]
	a.table, a.states = make([]link, 1, 1+rows*(a.alphabet.edge+3)), make([]state, 0, rows)
	return a
}

func (a *automaton) flags(row link) int32 { return a.table[int(row)+a.alphabet.edge+1] }

func (a *automaton) state(row link) *state { return &a.states[a.table[int(row)+a.alphabet.edge+2]] }

func (a *automaton) threadsOf(row link) []int32 {
	s := a.state(row)
	return a.threads[s.from:s.to]
}

// start returns the row at which a scan begins, given what lies behind it.
func (a *automaton) start(behind side) link {
	if a.starts[behind] == unknown {
		threads, flags := a.next[:0], int32(behind)
		if a.kind == findStart || a.prog.anchored {
			threads = append(threads, a.prog.start)
		} else {
			flags |= flagSearching
		}
		row := a.intern(threads, flags)
		a.starts[behind] = row
	}
	return a.starts[behind]
}

// follow returns the link from row for the character r, and remembers it.
func (a *automaton) follow(row link, r rune) link {
	if r >= 0x80 && !a.prog.bytes {
		return a.followWide(row, r)
	}
	column := a.alphabet.edge
	if r != endOfText {
		column = int(a.alphabet.columns[byte(r)])
	}
	next, epoch := a.table[int(row)+column], a.epoch
	if next == unknown {
		if next = a.step(row, r); a.epoch == epoch {
			a.table[int(row)+column] = next
		}
	}
	return next
}

func (a *automaton) followWide(row link, r rune) link {
	class, s := a.alphabet.wideClass(r), a.state(row)
	if missing := class + 1 - len(s.wide); missing > 0 {
		s.wide = append(s.wide, make([]link, missing)...)
		a.words += missing
	}
	links := s.wide // It outlives s, should the cache be dropped.
	if links[class] == unknown {
		links[class] = a.step(row, r)
	}
	return links[class]
}

// step works out the link from row for the character r.
func (a *automaton) step(row link, r rune) link {
	endsLine := a.kind == findLine && r == rune(a.prog.terminator)
	if endsLine {
		r = endOfText
	}
	flags := a.advance(row, r)
	if endsLine && flags&flagMatched == 0 {
		return a.start(a.tell(sideEdge))
	}
	if len(a.next) == 0 && flags&flagSearching == 0 {
		flags = flags&flagMatched | flagDead
	}
	next := a.intern(a.next, flags)
	if flags&(flagMatched|flagDead) != 0 {
		return -next
	}
	return next
}

// tell hides a side from a program that cannot use it, which saves states.
func (a *automaton) tell(s side) side {
	if a.prog.assertions {
		return s
	}
	return sideOther
}

// advance puts into a.next the threads of row that survive r, and returns their flags.
func (a *automaton) advance(row link, r rune) int32 {
	flags := a.flags(row)
	behind, ahead := side(flags&sideMask), sideOther
	if r == endOfText {
		ahead = sideEdge
	} else if a.prog.assertions {
		ahead = a.prog.sideOf(r)
	}
	before, after := behind, ahead
	if a.kind == findStart {
		before, after = ahead, behind
	}
	if a.stepNumber++; a.stepNumber == 0 {
		clear(a.seen)
		a.stepNumber++
	}
	a.next = a.next[:0]
	ordered := a.kind == findEnd && !a.prog.longest
	matched, group := false, 0
	for _, pc := range a.threadsOf(row) {
		if matched && (ordered || pc == newGroup) {
			break // What remains could only give a worse match.
		}
		if pc == newGroup {
			group = a.closeGroup(group)
		} else if a.run(pc, r, before, after, ordered) {
			matched = true
		}
	}
	if flags&flagSearching != 0 && !matched {
		if a.kind == findEnd && !ordered {
			group = a.closeGroup(group)
		}
		matched = a.run(a.prog.start, r, before, after, ordered)
	}
	if !ordered && a.closeGroup(group) > 0 {
		a.next = a.next[:len(a.next)-1]
	}
	if matched {
		return int32(ahead) | flagMatched
	}
	return int32(ahead) | flags&flagSearching
}

// closeGroup ends the group of threads that starts at a.next[start], unless it is empty, and
// returns the start of the next.
func (a *automaton) closeGroup(start int) int {
	if len(a.next) > start {
		slices.Sort(a.next[start:])
		a.next = append(a.next, newGroup)
	}
	return len(a.next)
}

// run takes one thread over r, and reports whether it can match before r. If ordered, the paths
// that rank below such a match are dropped.
func (a *automaton) run(pc int32, r rune, before, after side, ordered bool) (matched bool) {
	stack := a.stack[:0]
	stack = append(stack, pc)
	for len(stack) > 0 {
		pc, stack = stack[len(stack)-1], stack[:len(stack)-1]
		if a.seen[pc] == a.stepNumber {
			continue
		}
		a.seen[pc] = a.stepNumber
		switch in := &a.prog.code[pc]; in.op {
		case opSplit:
			stack = append(stack, in.alt, in.next)
		case opAssert:
			if assertion(in.arg).holds(before, after) {
				stack = append(stack, in.next)
			}
		case opMatch:
			if matched = true; ordered {
				stack = stack[:0]
			}
		case opFail:
		default:
			if r != endOfText && a.prog.accepts(in, r) {
				a.next = append(a.next, in.next)
			}
		}
	}
	a.stack = stack
	return matched
}

// intern returns the row of a state, which it makes if need be. That may drop all other states.
func (a *automaton) intern(threads []int32, flags int32) link {
	bucket := a.bucket(threads, flags)
	if *bucket != unknown {
		return *bucket
	}
	if a.words > maxCacheWords {
		a.table, a.states, a.threads = a.table[:1], a.states[:0], a.threads[:0]
		a.starts, a.words = [sides]link{}, 0
		a.epoch++
		clear(a.buckets)
		bucket = a.bucket(threads, flags)
	}
	row := link(len(a.table))
	*bucket = row
	a.table = append(a.table, make([]link, a.alphabet.edge+1)...)
	a.table = append(a.table, flags, int32(len(a.states)))
	a.states = append(a.states, state{from: int32(len(a.threads)), to: int32(len(a.threads) + len(threads))})
	a.threads = append(a.threads, threads...)
	a.words += a.alphabet.edge + len(threads) + 16
	if 2*len(a.states) > len(a.buckets) {
		a.rehash()
	}
	return row
}

// bucket returns the place in the hash table where a state is or belongs.
func (a *automaton) bucket(threads []int32, flags int32) *link {
	hash := uint32(flags)
	for _, pc := range threads {
		hash = (hash*31 + uint32(pc)) * 0x9e3779b1
	}
	for hash ^= hash >> 15; ; hash++ {
		bucket := &a.buckets[int(hash)&(len(a.buckets)-1)]
		if row := *bucket; row == unknown || a.flags(row) == flags && slices.Equal(a.threadsOf(row), threads) {
			return bucket
		}
	}
}

func (a *automaton) rehash() {
	old := a.buckets
	a.buckets = make([]link, 4*len(old))
	for _, row := range old {
		if row != unknown {
			*a.bucket(a.threadsOf(row), a.flags(row)) = row
		}
	}
}
