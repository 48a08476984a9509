package postlink

import (
	"math"
	"slices"
)

// maxFrame is far below the address of any stack, so that a frame's address is valid even before
// the function has checked that there is room for it.
const maxFrame = 256 << 10

// anything matches every immediate.
const anything = math.MinInt64

// The sequences that Go's assembler makes of its own instructions.
var (
	idiomReloadSP = []instr{op1(opGlobalGet, globalSP), set(localSP)}
	idiomLowerSP  = []instr{get(localSP), op1(opI32Const, anything), op(opI32Sub), tee(localSP), op1(opGlobalSet, globalSP)}
	idiomRaiseSP  = []instr{get(localSP), op1(opI32Const, anything), op(opI32Add), tee(localSP), op1(opGlobalSet, globalSP)}
	idiomJump     = []instr{op1(opI32Const, anything), set(localPC), op1(opBr, anything)}
	idiomJumpIf   = slices.Concat([]instr{op1(opIf, anything)}, idiomJump, []instr{op(opEnd)})
	idiomReturn   = []instr{i32(0), op(opReturn)}
	idiomTailCall = slices.Concat([]instr{i32(0), op1(opCall, anything)}, idiomReloadSP, []instr{op(opReturn)})

	idiomPush = []instr{
		get(localSP), i32(addressSize), op(opI32Sub), tee(localSP), op1(opGlobalSet, globalSP),
		get(localSP), i64(anything), op(opI64Store),
	}
	idiomUnwind       = append(slices.Clone(idiomReloadSP), op1(opBrIf, anything))
	idiomCall         = slices.Concat(idiomPush, []instr{i32(0), op1(opCall, anything)}, idiomUnwind)
	idiomCallIf       = slices.Concat([]instr{op1(opIf, anything)}, idiomCall, []instr{op(opEnd)})
	idiomIndirect     = []instr{i64(16), op(opI64ShrU), op(opI32Wrap), set(localPC), i32(0), get(localPC), op(opCallIndirect)}
	idiomCallIndirect = slices.Concat(idiomPush, idiomIndirect, idiomUnwind)
	idiomCallHelper   = append([]instr{op1(opCall, anything)}, idiomReloadSP...)
)

// lifter recovers the graph of a function. Go lays every function out in the same way, so that it
// can jump to any place, or resume at it:
//
//	block $unwind; loop $jump; block ... block
//	    local.get $pc; br_table ...
//	end; CODE; end; CODE; ... end; CODE
//	end; unreachable; end; i32.const 1
type lifter struct {
	*graph
	body    *body
	callees []callee
	rest    []instr
	matched []int64 // the immediates that the last idiom left open

	jumpLabel, unwindLabel label
	nodeAt                 []int64 // by Go's number for a place
	unwindNode             int64
	// coldCalls has a node for each function that a failed check calls.
	coldCalls map[int64]int64

	current int64
	sp      int64 // relative to the entry's
}

// lift returns nil, and leaves b's code alone, if that has an unknown shape.
func lift(b *body, callees []callee) *graph {
	l := &lifter{graph: new(graph), body: b, callees: callees, rest: b.code, jumpLabel: -1, unwindLabel: -1}
	if b.params != 1 || !l.accept(idiomReloadSP) || !l.readTable() {
		return nil
	}
	l.unwindNode = l.addCold(i32(1), op(opReturn))
	l.coldCalls, l.returnAddress = map[int64]int64{}, b.newLocal(typeI64)
	for ; l.current < l.unwindNode; l.current++ {
		if !l.readNode() {
			return nil
		}
	}
	if l.frameSize > maxFrame {
		return nil
	}
	return l.graph
}

func (l *lifter) accept(idiom []instr) bool {
	if len(l.rest) < len(idiom) {
		return false
	}
	l.matched = l.matched[:0]
	for i, want := range idiom {
		got := l.rest[i]
		if got.op != want.op || got.a != want.a && want.a != anything {
			return false
		}
		if want.a == anything {
			l.matched = append(l.matched, got.a)
		}
	}
	l.rest = l.rest[len(idiom):]
	return true
}

func (l *lifter) readTable() bool {
	n := slices.IndexFunc(l.rest, func(in instr) bool { return in.op != opBlock && in.op != opLoop })
	if n <= 0 {
		return false
	}
	opened := l.rest[:n]
	l.rest = l.rest[n:]
	table := l.rest
	if !l.accept([]instr{get(localPC), op(opBrTable), op(opEnd)}) {
		return false
	}
	// Labels are numbered as their blocks open, so the innermost, which ends first, has the highest.
	for pc, target := range table[1].labels {
		i := opened[n-1].a - target
		if i == int64(len(l.nodes)) {
			l.nodes = append(l.nodes, &node{firstPC: int64(pc)})
		} else if i < 0 || i != int64(len(l.nodes)-1) {
			return false
		}
		l.nodes[i].lastPC = int64(pc)
		l.nodeAt = append(l.nodeAt, i)
	}
	for _, in := range opened[:max(n-len(l.nodes), 0)] {
		if in.op == opLoop {
			l.jumpLabel = in.a
		} else {
			l.unwindLabel = in.a
		}
	}
	return len(l.nodes) <= n
}

func (l *lifter) addCold(code ...instr) int64 {
	l.nodes = append(l.nodes, &node{code: code, cold: true})
	return int64(len(l.nodes) - 1)
}

// emit adds to the current node, unless it has already ended.
func (l *lifter) emit(code ...instr) {
	if n := l.nodes[l.current]; !n.ended() {
		n.code = append(n.code, code...)
	}
}

func (n *node) ended() bool {
	if len(n.code) == 0 {
		return false
	}
	last := n.code[len(n.code)-1].op
	return last == opBr || last == opReturn || last == opUnreachable
}

func (l *lifter) readNode() bool {
	l.sp = -l.frameSize
	for len(l.rest) > 0 && !l.accept([]instr{op(opEnd)}) {
		if !l.readIdiom() {
			return false
		}
	}
	if l.current+1 == l.unwindNode {
		l.emit(op(opUnreachable))
	} else if !l.nodes[l.current].ended() && l.sp != -l.frameSize {
		return false
	}
	l.emit(op1(opBr, l.current+1))
	return true
}

func (l *lifter) readIdiom() bool {
	switch {
	case l.accept(idiomCall):
		return l.call(l.matched[0], l.callees[l.matched[1]], l.matched[2], i32(0), op1(opCall, l.matched[1]))
	case l.accept(idiomCallIndirect):
		return l.call(l.matched[0], mayUnwind, l.matched[1], idiomIndirect...)
	case l.accept(idiomCallIf):
		return l.matched[3] == l.unwindLabel && l.callIf(l.matched[1], l.matched[2])
	case l.accept(idiomJump):
		return l.jump(opBr, l.matched[0], l.matched[1])
	case l.accept(idiomJumpIf):
		return l.jump(opBrIf, l.matched[1], l.matched[2])
	case l.accept(idiomLowerSP):
		if l.current > 0 || l.frameSize != 0 || l.sp != 0 {
			return false
		}
		l.frameSize, l.sp = l.matched[0], -l.matched[0]
	case l.accept(idiomRaiseSP):
		l.sp += l.matched[0]
	case l.accept(idiomReturn):
		l.emit(publishSP(l.sp, idiomReturn...)...)
	case l.accept(idiomTailCall):
		l.emit(publishSP(l.sp, i32(0), op1(opCall, l.matched[0]), op(opReturn))...)
	case l.accept(idiomCallHelper):
		l.emit(publishSP(l.sp, op1(opCall, l.matched[0]))...)
	default:
		in := l.rest[0]
		l.rest = l.rest[1:]
		return l.plain(in)
	}
	return true
}

// publishSP sets the global stack pointer, which only code outside the function looks at, before next.
func publishSP(sp int64, next ...instr) []instr {
	return append([]instr{op1(opFrame, sp), op1(opGlobalSet, globalSP)}, next...)
}

func (l *lifter) push(returnAddress instr, next ...instr) []instr {
	sp := l.sp - addressSize
	return append([]instr{op1(opFrame, sp), returnAddress, op(opI64Store)}, publishSP(sp, next...)...)
}

func (l *lifter) call(returnAddress int64, kind callee, unwind label, call ...instr) bool {
	if unwind != l.unwindLabel || l.sp != -l.frameSize || kind == growsStack {
		return false
	}
	n := l.nodes[l.current]
	live := !n.ended()
	l.emit(l.push(i64(returnAddress), call...)...)
	switch kind {
	case neverUnwinds:
		l.emit(op(opDrop))
		return true
	case neverReturns:
		l.emit(op(opReturn))
		n.cold = true
		return true
	case finishesDefer:
		n.resumable, n.recovers = true, true
	}
	l.emit(op1(opBrIf, l.unwindNode))
	if next := l.nodes[l.current+1]; live {
		next.resumable = true
	}
	return l.current+1 < l.unwindNode && len(l.rest) > 0 && l.rest[0].op == opEnd
}

// callIf moves the call of a failed check for nil, or for room on the stack, out of the way.
func (l *lifter) callIf(returnAddress, function int64) bool {
	kind := l.callees[function]
	if !(kind == neverReturns && l.sp == -l.frameSize || kind == growsStack && l.current == 0 && l.sp == 0) {
		return false
	}
	if _, ok := l.coldCalls[function]; !ok {
		l.coldCalls[function] = l.addCold(l.push(get(l.returnAddress), i32(0), op1(opCall, function), op(opReturn))...)
	}
	l.emit(instr{op: opBrIf, a: l.coldCalls[function], b: returnAddress})
	return true
}

func (l *lifter) jump(branch opcode, pc int64, via label) bool {
	if via != l.jumpLabel || pc < 0 {
		return false
	}
	target := l.nodeAt[min(pc, int64(len(l.nodeAt)-1))]
	ok := target > 0 && (l.sp == -l.frameSize || l.nodes[l.current].ended())
	l.emit(op1(branch, target))
	return ok
}

// plain takes an instruction that is no part of an idiom.
func (l *lifter) plain(in instr) bool {
	switch in.op {
	case opNop:
		return true
	case opLocalGet:
		if in.a == localPC {
			return false
		}
		if in.a == localSP {
			in = op1(opFrame, l.sp)
		}
	case opLocalSet, opLocalTee:
		if in.a <= localSP {
			return false
		}
		if in.op == opLocalTee {
			l.emit(set(in.a))
			in = get(in.a)
		}
	case opGlobalGet, opGlobalSet:
		if in.a == globalSP {
			return false
		}
	case opUnreachable, opDrop, opSelect, opMemoryCopy, opMemoryFill:
	default:
		if !in.op.in(opI32Load, opI64Extend32S) && !in.op.in(0xfc00, 0xfc07) {
			return false
		}
	}
	l.emit(in)
	return true
}
