package regex

import (
	"slices"
	"unicode/utf8"
)

// anywhere lets a run of the backtracker end at any position.
const anywhere = -1

// backtracker tries the paths of a program one by one, best first. Unless the pattern is stateful
// it never takes the same split twice at one position, which keeps it linear.
type backtracker struct {
	*program
	text []byte
	// limit is where the text ends for the purpose of consuming it.
	limit int
	regs  []int // the program's slots, then the current frame
	best  []int // the groups of the match
	jobs  []job

	// memo has a bit for each split at each position from base on.
	memo []uint64
	base int

	frames []frame
	resume int // where (*SKIP) wants the search to go on
}

// job is a path left to try: from pc, at each position from at down to at-more. With a negative pc
// it restores register ^pc to at instead.
type job struct {
	pc, more int32
	at       int
}

// frame is a call of a group.
type frame struct {
	entry, next int32
	at          int
	regs        []int
}

func newBacktracker(p *program) *backtracker {
	return &backtracker{program: p, regs: make([]int, p.slots+1), best: make([]int, 2*(p.groups+1))}
}

func (t *backtracker) reset(b []byte, from, limit int) {
	t.text, t.base, t.limit, t.memo = b, from, limit, t.memo[:0]
}

// dissect finds the groups of a match whose bounds are known.
func (t *backtracker) dissect(b []byte, start, end int) bool {
	t.reset(b, start, end)
	return t.attempt(start, end)
}

// search finds the first match that starts at or after from.
func (t *backtracker) search(b []byte, from int) bool {
	t.reset(b, from, len(b))
	for at := from; !t.attempt(at, anywhere); {
		if at == len(b) || t.anchored {
			return false
		}
		_, size := t.decode(b[at:])
		at = max(at+size, t.resume)
	}
	return true
}

func (t *backtracker) attempt(start, end int) bool {
	for i := range t.regs {
		t.regs[i] = -1
	}
	t.regs[0], t.best[1] = start, -1
	t.jobs, t.frames, t.resume = t.jobs[:0], t.frames[:0], -1
	// To find the longest match, all paths must be tried, unless one reaches the limit.
	for at := t.run(t.start, start, end, 0); at >= 0; at = t.run(-1, 0, end, 0) {
		if at > t.best[1] {
			copy(t.best, t.regs)
			t.best[1] = at
		}
		if !t.longest || at == t.limit {
			break
		}
	}
	return t.best[1] >= 0
}

// run follows the path from pc, if that is not negative, and then the jobs above floor, until one
// matches up to end. It returns the position of that, or -1.
func (t *backtracker) run(pc int32, at, end, floor int) int {
	for {
		if pc >= 0 {
			if at = t.follow(pc, at); at >= 0 && (end == anywhere || at == end) {
				return at
			}
		}
		if len(t.jobs) <= floor {
			return -1
		}
		top := &t.jobs[len(t.jobs)-1]
		pc, at = top.pc, top.at
		if top.more > 0 {
			top.more--
			top.at--
			continue
		}
		t.jobs = t.jobs[:len(t.jobs)-1]
		switch {
		case pc == skipJob:
			t.resume, t.jobs = at, t.jobs[:floor]
		case pc < 0:
			t.regs[^pc] = at
		}
	}
}

// skipJob is the pc of the job that (*SKIP) leaves: to come back to it ends the attempt.
const skipJob = -1 << 31

// follow takes one path to its end, and leaves jobs for the turnings. It returns the position at
// which it matched, or -1.
func (t *backtracker) follow(pc int32, at int) int {
	for at >= 0 {
		in := &t.code[pc]
		pc = in.next
		switch in.op {
		case opChar, opFold, opSet:
			at = t.consume(in, at)
		case opSplit:
			if in.arg >= 0 && t.revisits(in.arg, at) {
				return -1
			}
			t.postpone(in.alt, at)
			if body := &t.code[pc]; body.op == opSet && &t.code[body.next] == in {
				at = t.race(in, &t.sets[body.arg].narrow, at)
			}
		case opAssert:
			if !assertion(in.arg).holds(t.sideBefore(t.text, at), t.sideAfter(t.text, at)) {
				return -1
			}
		case opSave:
			t.set(int(in.arg), at)
		case opClose:
			group := t.nodes[in.arg].group
			t.set(2*group, t.regs[t.openSlot(group)])
			t.set(2*group+1, at)
		case opProgress:
			if t.regs[in.arg] == at {
				pc = in.alt
			}
		case opSpecial:
			pc, at = t.special(in, at)
		case opReturn:
			pc = t.leave()
		case opMatch:
			return at
		case opFail:
			return -1
		}
	}
	return -1
}

func (t *backtracker) consume(in *instruction, at int) int {
	if at >= t.limit {
		return -1
	}
	r, size := rune(t.text[at]), 1
	if r >= utf8.RuneSelf {
		r, size = t.decode(t.text[at:])
	}
	if !t.accepts(in, r) {
		return -1
	}
	return at + size
}

// race takes, without a call for each, the turns over ASCII of a greedy loop on one class, whose
// split has just been passed. It returns the position at which it last passed the split, or -1.
func (t *backtracker) race(split *instruction, set *byteSet, at int) int {
	start, repeated := at, false
	for text := t.text[:t.limit]; at < len(text) && text[at] < utf8.RuneSelf && set[text[at]>>6]>>(text[at]&63)&1 != 0; at++ {
		if repeated = split.arg >= 0 && t.revisits(split.arg, at+1); repeated {
			break
		}
	}
	top := &t.jobs[len(t.jobs)-1]
	top.at, top.more = at, top.more+int32(at-start)
	if repeated {
		return -1
	}
	return at
}

// revisits marks a split as taken at a position, and reports whether it already was.
func (t *backtracker) revisits(split int32, at int) bool {
	bit := uint((at-t.base)*t.splits + int(split))
	for int(bit/64) >= len(t.memo) {
		t.memo = append(t.memo, 0)
	}
	word := &t.memo[bit/64]
	old := *word
	*word |= 1 << (bit % 64)
	return *word == old
}

func (t *backtracker) postpone(pc int32, at int) {
	if n := len(t.jobs); n > 0 && t.jobs[n-1].pc == pc && t.jobs[n-1].at == at-1 {
		t.jobs[n-1].at++
		t.jobs[n-1].more++
		return
	}
	t.jobs = append(t.jobs, job{pc: pc, at: at})
}

// set changes a register until the path is given up.
func (t *backtracker) set(reg, value int) {
	t.jobs = append(t.jobs, job{pc: ^int32(reg), at: t.regs[reg]})
	t.regs[reg] = value
}

// special runs an irregular node. It returns where to go on, with a position of -1 on failure.
func (t *backtracker) special(in *instruction, at int) (pc int32, next int) {
	n := t.nodes[in.arg]
	holds := true
	switch n.kind {
	case nodeBackref:
		return in.next, t.backref(n, at)
	case nodeAtomic:
		return in.next, t.once(in.alt, at, anywhere)
	case nodeCall:
		if t.loops(in.alt, at) {
			return in.next, -1
		}
		t.frames = append(t.frames, frame{entry: in.alt, next: in.next, at: at, regs: slices.Clone(t.regs)})
		t.set(t.slots, len(t.frames)-1)
		return in.alt, at
	case nodeSkip:
		t.jobs = append(t.jobs, job{pc: skipJob, at: at})
	case nodeResumed:
		holds = at == t.base
	case nodeAhead:
		holds = t.once(in.alt, at, anywhere) >= 0
	case nodeBehind:
		holds = t.lookBehind(in.alt, n, at)
	default:
		holds = t.regs[2*n.group+1] >= 0
	}
	if holds == n.negated {
		return in.next, -1
	}
	return in.next, at
}

// loops reports whether a call of entry is already under way at this position, and so would never end.
func (t *backtracker) loops(entry int32, at int) bool {
	for i := t.regs[t.slots]; i >= 0 && t.frames[i].at == at; i = t.frames[i].regs[t.slots] {
		if t.frames[i].entry == entry {
			return true
		}
	}
	return false
}

// leave returns from a called group, which leaves no mark on the registers.
func (t *backtracker) leave() (pc int32) {
	f := t.frames[t.regs[t.slots]]
	for reg := 1; reg < len(f.regs); reg++ {
		if t.regs[reg] != f.regs[reg] {
			t.set(reg, f.regs[reg])
		}
	}
	return f.next
}

// once runs a program of its own to its first match, and forgets its other paths.
func (t *backtracker) once(pc int32, at, end int) int {
	// The job below the floor is one that postpone cannot extend.
	t.set(0, t.regs[0])
	floor := len(t.jobs)
	at = t.run(pc, at, end, floor)
	kept := slices.DeleteFunc(t.jobs[floor:], func(j job) bool { return j.pc >= 0 || j.pc == skipJob })
	t.jobs = t.jobs[:floor+len(kept)]
	return at
}

func (t *backtracker) lookBehind(pc int32, n *node, at int) bool {
	for start, chars := at, 0; chars <= n.max; chars++ {
		if chars >= n.min && t.once(pc, start, at) >= 0 {
			return true
		}
		if start == 0 {
			break
		}
		_, size := t.decodeLast(t.text[:start])
		start -= size
	}
	return false
}

func (t *backtracker) backref(n *node, at int) int {
	start, end := t.regs[2*n.group], t.regs[2*n.group+1]
	if end < 0 {
		return -1
	}
	for start < end && at >= 0 {
		r, size := t.decode(t.text[start:end])
		in := instruction{op: opChar, arg: r}
		if n.fold {
			in = instruction{op: opFold, arg: t.foldKey(r)}
		}
		start, at = start+size, t.consume(&in, at)
	}
	return at
}
