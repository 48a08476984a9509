package postlink

import (
	"maps"

	"github.com/nacre-sh/nacre/internal/bundle"
)

// wazero checks the bounds of every load and store, unless it has checked the very same base value
// with at least as high an offset. Go's code defeats that: it computes a new base for each access.
// So the accesses are given common bases, and the first on each base is made to check for them all,
// by a load whose result is dropped. wazero keeps that load's check, and nothing else of it.
//
// The bases are the frame, which localSP holds for the whole call, a zero for the static data, and
// within a node each pointer that is used more than once.

// base is a local that addresses share, and the most that any of them reaches beyond it.
type base struct {
	local, reach int64
	uses         int
	checkedIn    *node
}

// holder is where a pointer is kept: an i64 local, or a word of the frame.
type holder struct {
	inFrame bool
	at      int64
}

// addresser lowers a graph's own instructions, and shares out its bases.
type addresser struct {
	m           *module
	body        *body
	frame, zero base
	bias        int64            // from localSP, which is below the frame and a return address, to the entry's
	shadows     map[holder]int64 // the i32 local for each
	// Whether the function takes the address of a variable, and of an argument.
	variablesEscape, argumentsEscape bool
}

// tidy simplifies the code within each node.
func (g *graph) tidy(m *module, b *body, r routines) {
	a := &addresser{
		m: m, body: b, bias: g.frameSize + addressSize, shadows: map[holder]int64{},
		frame: base{local: localSP}, zero: base{local: b.newLocal(typeI32)},
	}
	p := &peephole{body: b, routines: r}
	for _, n := range g.all() {
		p.code = make([]instr, 0, len(n.code))
		for _, in := range n.code {
			p.add(in)
		}
		n.code = p.code
		a.findEscapes(n.code)
	}
	bases := make([][]*base, len(g.nodes))
	for i, n := range g.all() {
		bases[i] = a.assignBases(n.code)
	}
	for i, n := range g.all() {
		n.code = a.lower(n, bases[i])
	}
	g.prologue = a.frame.check()
	if a.zero.uses > 1 {
		g.prologue = append(g.prologue, a.zero.check()...)
	}
}

func (a *addresser) findEscapes(code []instr) {
	for _, in := range code {
		if in.op == opFrame64 {
			a.variablesEscape = a.variablesEscape || in.a <= 0
			a.argumentsEscape = a.argumentsEscape || in.a >= 0 || in.a+a.bias <= addressSize // the stack pointer itself
		}
	}
}

// holderOf says where the pointer came from, if instruction i makes an address of one.
func holderOf(code []instr, i int) (holder, bool) {
	if code[i].op == opI32Wrap && i >= 2 && code[i-1].op == opI64Load && code[i-2].op == opFrame {
		return holder{inFrame: true, at: code[i-2].a + code[i-1].a}, true
	}
	return holder{at: code[i].a}, code[i].op == opPointer
}

// operand is a value on the stack: which instruction gave it, and its base if it is a pointer.
type operand struct {
	from    int
	pointer *base
}

// assignBases returns the base of each instruction that gives an address.
func (a *addresser) assignBases(code []instr) []*base {
	bases := make([]*base, len(code))
	pointers := map[holder]*base{} // since each last changed
	var stack []operand
	for i, in := range code {
		result := operand{from: i}
		if h, ok := holderOf(code, i); ok {
			if pointers[h] == nil {
				pointers[h] = new(base)
			}
			result.pointer = pointers[h]
		}
		pops, pushes := a.m.arity(in)
		if pops > len(stack) {
			refuse("an instruction lacks operands")
		}
		var address instr
		if in.op.accessSize() > 0 {
			first := stack[len(stack)-pops]
			address = code[first.from]
			bases[first.from] = a.share(address, first.pointer, in)
		}
		if pushes == 0 || in.op == opCall || in.op == opCallIndirect {
			maps.DeleteFunc(pointers, func(h holder, _ *base) bool { return a.mayChange(in, address, h) })
		}
		stack = stack[:len(stack)-pops]
		for range pushes {
			stack = append(stack, result)
		}
	}
	return bases
}

// mayChange reports whether a statement may change what h holds. A store comes with its address.
func (a *addresser) mayChange(in, address instr, h holder) bool {
	switch size := in.op.accessSize(); {
	case !h.inFrame:
		return in.op == opLocalSet && in.a == h.at
	case size == 0:
		return in.op == opCall || in.op == opCallIndirect || in.op == opMemoryFill
	case address.op == opFrame:
		return address.a+in.a < h.at+8 && h.at < address.a+in.a+size
	case address.op == opLocalGet: // the destination of an inlined copy, which can be anywhere
		return true
	case h.at < 0:
		return a.variablesEscape
	}
	return a.argumentsEscape
}

// displacement is how far an address lies from its base.
func (a *addresser) displacement(address instr) int64 {
	switch address.op {
	case opFrame:
		return address.a + a.bias
	case opI32Const:
		return address.a
	}
	return 0
}

func (a *addresser) share(address instr, pointer *base, access instr) *base {
	b, limit := pointer, int64(slack)
	switch address.op {
	case opFrame:
		b, limit = &a.frame, a.bias+slack
	case opI32Const:
		b, limit = &a.zero, a.m.memory.min*bundle.PageSize
	}
	reach := a.displacement(address) + access.a + access.op.accessSize()
	if b == nil || a.displacement(address) < 0 || reach > limit {
		return nil
	}
	b.uses++
	b.reach = max(b.reach, reach)
	return b
}

func (b *base) check() []instr {
	if b.reach == 0 {
		return nil
	}
	return []instr{get(b.local), op1(opI32Load8U, b.reach-1), op(opDrop)}
}

func (a *addresser) lower(n *node, bases []*base) []instr {
	code := make([]instr, 0, len(n.code)+len(n.code)/2)
	// Where paths meet, wazero gives a local's value a new name unless it is set to itself at once.
	for _, b := range []*base{&a.frame, &a.zero} {
		if b.uses > 1 {
			code = append(code, get(b.local), set(b.local))
		}
	}
	var displacements []int64 // of the operands on the stack
	for i, in := range n.code {
		pops, pushes := a.m.arity(in)
		if in.op.accessSize() > 0 {
			in.a += displacements[len(displacements)-pops]
		}
		var displacement int64
		switch b := bases[i]; {
		case b == &a.frame || b == &a.zero:
			displacement, code = a.displacement(in), b.use(code, n)
		case b != nil && b.uses > 1:
			code = b.use(a.loadPointer(code, n, i, b), n)
		default:
			code = a.appendValue(code, in)
		}
		displacements = displacements[:len(displacements)-pops]
		for range pushes {
			displacements = append(displacements, displacement)
		}
	}
	return code
}

// use appends the base as an address, after its check if that is the first in the node.
func (b *base) use(code []instr, n *node) []instr {
	if b.checkedIn != n {
		code, b.checkedIn = append(code, b.check()...), n
	}
	return append(code, get(b.local))
}

// loadPointer stands for instruction i, and leaves the address in b's local instead of on the stack.
func (a *addresser) loadPointer(code []instr, n *node, i int, b *base) []instr {
	h, _ := holderOf(n.code, i)
	if b.checkedIn == n {
		if h.inFrame {
			return append(code, op(opDrop))
		}
		return code
	}
	if _, ok := a.shadows[h]; !ok {
		a.shadows[h] = a.body.newLocal(typeI32)
	}
	b.local = a.shadows[h]
	return append(a.appendValue(code, n.code[i]), set(b.local))
}

// appendValue appends an instruction that gives no shared address.
func (a *addresser) appendValue(code []instr, in instr) []instr {
	switch {
	case in.op == opPointer:
		return append(code, get(in.a), op(opI32Wrap))
	case in.op == opFrame && in.a+a.bias == 0:
		return append(code, get(localSP))
	case in.op == opFrame:
		return append(code, get(localSP), i32(in.a+a.bias), op(opI32Add))
	case in.op == opFrame64:
		return append(code, get(localSP), op(opI64ExtendU), i64(in.a+a.bias), op(opI64Add))
	}
	return append(code, in)
}

// arity returns how many operands an instruction of a graph takes, and how many it leaves.
func (m *module) arity(in instr) (pops, pushes int) {
	switch in.op {
	case opBr, opUnreachable:
		return 0, 0
	case opLocalGet, opGlobalGet, opMemorySize, opI32Const, opI64Const, opF32Const, opF64Const, opV128Const,
		opFrame, opFrame64, opPointer:
		return 0, 1
	case opLocalSet, opGlobalSet, opDrop, opBrIf, opReturn:
		return 1, 0
	case opSelect:
		return 3, 1
	case opMemoryFill:
		return 3, 0
	case opCall:
		s := m.signatureOf(in.a)
		return len(s.params), len(s.results)
	case opCallIndirect:
		return len(m.types[in.a].params) + 1, len(m.types[in.a].results)
	}
	switch {
	case in.op.in(opI32Store, opI64Store32), in.op == opV128Store:
		return 2, 0
	case in.op.binary():
		return 2, 1
	}
	return 1, 1
}
