package postlink

import "slices"

const vectorSize = 16

// routines are the indexes of the functions that stand for bulk instructions.
type routines struct{ copy, fill, clear int64 }

var i32s, i64s = []valueType{typeI32, typeI32, typeI32}, []valueType{typeI64, typeI64, typeI64}

func (m *module) addRoutines() (r routines) {
	r.copy = m.addFunction("nacre.copy", signature{params: i32s}, copyInPieces())
	r.fill = m.addFunction("nacre.fill", signature{params: i32s}, fillInPieces())
	r.clear = m.addFunction("nacre.clear", signature{i32s[:2], i32s[:1]}, memclr(&body{params: 2}, []int64{0, 1}, r))
	return r
}

// piece is the most that one bulk instruction takes on. While one runs, the process cannot be
// stopped, and the host's collector keeps every other goroutine waiting for it.
const piece = 256 << 10

// inPieces finishes a routine for a bulk instruction. While its length is more than a piece, it
// takes one off the length and runs step. The instruction then does the rest.
func inPieces(code opcode, step ...[]instr) *body {
	const n = 2
	b := &body{params: 3}
	long, again := []instr{get(n), i32(piece), op(opI32GtU)}, b.newLabel()
	b.emit(long...)
	b.emit(open(opIf, b.newLabel()), open(opLoop, again), get(n), i32(piece), op(opI32Sub), set(n))
	b.emit(slices.Concat(step...)...)
	b.emit(long...)
	b.emit(op1(opBrIf, again), op(opEnd), op(opEnd), get(0), get(1), get(n), op(code))
	return b
}

func fillInPieces() *body {
	const p, c = 0, 1
	return inPieces(opMemoryFill, []instr{get(p), get(c), i32(piece), op(opMemoryFill)}, append(sum(get(p), i32(piece)), set(p)))
}

// copyInPieces starts from the end if it copies upwards, since the places can overlap.
func copyInPieces() *body {
	const to, from, n = 0, 1, 2
	plus := func(p int64, upwards, downwards instr) []instr {
		return []instr{get(p), upwards, downwards, get(to), get(from), op(opI32GtU), op(opSelect), op(opI32Add)}
	}
	return inPieces(opMemoryCopy,
		plus(to, get(n), i32(0)), plus(from, get(n), i32(0)), []instr{i32(piece), op(opMemoryCopy)},
		plus(to, i32(0), i32(piece)), plus(from, i32(0), i32(piece)), []instr{set(from), set(to)})
}

// replaceRoutines gives new bodies to the routines on bytes that Go's runtime has in assembly.
// Go's own go a byte at a time, or through instructions that wazero makes into calls.
func (m *module) replaceRoutines(added routines) {
	goFunction := signature{i32s[:1], i32s[:1]}
	clearBody, clearArgs := goArguments(2)
	for _, r := range []struct {
		name string
		signature
		body *body
	}{
		{"memchr", signature{i32s, i32s[:1]}, memchr()},
		{"memcmp", signature{i32s, i32s[:1]}, memcmp()},
		{"memeqbody", signature{i64s, i64s[:1]}, memequal()},
		{"runtime.memmove", goFunction, memmove(added)},
		{"runtime.memclrNoHeapPointers", goFunction, memclr(clearBody, clearArgs, added)},
	} {
		i := slices.IndexFunc(m.functions, func(f *function) bool { return f.name == r.name })
		if i >= 0 && m.types[m.functions[i].typ].equal(r.signature) {
			m.functions[i].code = r.body.encode()
		}
	}
}

func sum(x, y instr) []instr { return []instr{x, y, op(opI32Add)} }

// scan emits a search for the first of n bytes at p that compares as op says with the vector that
// other gives for the offset. It returns the local with that byte's offset, or with n or more.
// It reads up to a vector too far, which the slack allows.
func scan(b *body, p, n int64, compare opcode, other func(offset int64) []instr) int64 {
	offset, mask, found, again := b.newLocal(typeI32), b.newLocal(typeI32), b.newLabel(), b.newLabel()
	b.emit(open(opBlock, found), open(opLoop, again))
	b.emit(vectorAt(p)(offset)...)
	b.emit(other(offset)...)
	b.emit(op(compare), op(opI8x16Bitmask), tee(mask), op1(opBrIf, found))
	b.emit(sum(get(offset), i32(vectorSize))...)
	b.emit(tee(offset), get(n), op(opI32LtU), op1(opBrIf, again), op(opEnd), op(opEnd))
	b.emit(get(offset), get(mask), op(opI32Ctz), op(opI32Add), set(offset))
	return offset
}

func vectorAt(p int64) func(offset int64) []instr {
	return func(offset int64) []instr { return append(sum(get(p), get(offset)), op(opV128Load)) }
}

// memchr(p, c, n) returns the address of the first c, or zero.
func memchr() *body {
	const p, c, n = 0, 1, 2
	b := &body{params: 3}
	wanted := b.newLocal(typeV128)
	b.emit(get(c), op(opI8x16Splat), set(wanted))
	offset := scan(b, p, n, opI8x16Eq, func(int64) []instr { return []instr{get(wanted)} })
	b.emit(sum(get(p), get(offset))...)
	b.emit(i32(0), get(offset), get(n), op(opI32LtU), op(opSelect))
	return b
}

// memcmp(p, q, n) returns the difference of the first bytes that differ, or zero.
func memcmp() *body {
	const p, q, n = 0, 1, 2
	b := &body{params: 3}
	offset := scan(b, p, n, opI8x16Ne, vectorAt(q))
	for _, side := range []int64{p, q} {
		b.emit(append(sum(get(side), get(offset)), op(opI32Load8U))...)
	}
	b.emit(op(opI32Sub), i32(0), get(offset), get(n), op(opI32LtU), op(opSelect))
	return b
}

// memequal(p, q, n), on i64s, returns whether no bytes differ.
func memequal() *body {
	b := &body{params: 3}
	p, q, n := b.newLocal(typeI32), b.newLocal(typeI32), b.newLocal(typeI32)
	for param, local := range []int64{p, q, n} {
		b.emit(get(int64(param)), op(opI32Wrap), set(local))
	}
	b.emit(get(0), get(1), op(opI64Eq), open(opIf, b.newLabel()), i64(1), op(opReturn), op(opEnd))
	offset := scan(b, p, n, opI8x16Ne, vectorAt(q))
	b.emit(get(offset), get(n), op(opI32GeU), op(opI64ExtendU))
	return b
}

// goArguments starts a function of Go's convention that has no results. It returns locals with the
// arguments as i32s.
func goArguments(count int) (*body, []int64) {
	b := &body{params: 1}
	sp := b.newLocal(typeI32)
	b.emit(op1(opGlobalGet, globalSP), tee(sp), i32(addressSize), op(opI32Add), op1(opGlobalSet, globalSP))
	locals := make([]int64, count)
	for i := count - 1; i >= 0; i-- {
		locals[i] = b.newLocal(typeI32)
		b.emit(get(sp), op1(opI32Load, addressSize+8*int64(i)), set(locals[i]))
	}
	return b, locals
}

// returnIfAbove emits code that runs, and returns, if the local n is above limit.
func returnIfAbove(b *body, n, limit int64, code ...instr) {
	b.emit(get(n), i32(limit), op(opI32GtU), open(opIf, b.newLabel()))
	b.emit(code...)
	b.emit(i32(0), op(opReturn), op(opEnd))
}

// widths serve for up to two vectors' worth of bytes: one access at each end covers them.
var widths = []struct {
	load, store opcode
	zero        instr
}{
	{opV128Load, opV128Store, op(opV128Const)},
	{opI64Load, opI64Store, i64(0)},
	{opI32Load, opI32Store, i32(0)},
	{opI32Load16U, opI32Store16, i32(0)},
	{opI32Load8U, opI32Store8, i32(0)},
}

// tail gives the address of the last access to n bytes at p.
func tail(p, n int64, access opcode) []instr {
	return append(sum(get(p), get(n)), i32(access.accessSize()), op(opI32Sub))
}

func memmove(r routines) *body {
	b, args := goArguments(3)
	to, from, n := args[0], args[1], args[2]
	returnIfAbove(b, n, 2*vectorSize, get(to), get(from), get(n), op1(opCall, r.copy))
	for _, w := range widths { // both loads come first, since the places can overlap
		returnIfAbove(b, n, w.load.accessSize()-1, slices.Concat(
			[]instr{get(to), get(from), op(w.load)},
			tail(to, n, w.store), tail(from, n, w.load),
			[]instr{op(w.load), op(w.store), op(w.store)},
		)...)
	}
	b.emit(i32(0))
	return b
}

// memclr finishes a body whose arguments are an address and a length.
func memclr(b *body, args []int64, r routines) *body {
	const step, long = 2 * vectorSize, 16 << 10
	p, n := args[0], args[1]
	returnIfAbove(b, n, long, get(p), i32(0), get(n), op1(opCall, r.fill))
	short, again := b.newLabel(), b.newLabel()
	b.emit(open(opBlock, short), get(n), i32(step), op(opI32LeU), op1(opBrIf, short), open(opLoop, again))
	b.emit(get(p), op(opV128Const), op1(opV128Store, vectorSize), get(p), op(opV128Const), op(opV128Store))
	b.emit(append(sum(get(p), i32(step)), set(p))...)
	b.emit(get(n), i32(step), op(opI32Sub), tee(n), i32(step), op(opI32GtU), op1(opBrIf, again), op(opEnd), op(opEnd))
	for _, w := range widths {
		returnIfAbove(b, n, w.store.accessSize()-1,
			append(tail(p, n, w.store), w.zero, op(w.store), get(p), w.zero, op(w.store))...)
	}
	b.emit(i32(0))
	return b
}
