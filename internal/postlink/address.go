package postlink

import "github.com/nacre-sh/nacre/internal/bundle"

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

// addresser lowers a graph's own instructions, and shares out its bases.
type addresser struct {
	m           *module
	body        *body
	frame, zero base
	bias        int64           // from localSP, which is below the frame and a return address, to the entry's
	shadows     map[int64]int64 // the i32 local for each i64 one
}

// tidy simplifies the code within each node.
func (g *graph) tidy(m *module, b *body) {
	a := &addresser{
		m: m, body: b, bias: g.frameSize + addressSize, shadows: map[int64]int64{},
		frame: base{local: localSP}, zero: base{local: b.newLocal(typeI32)},
	}
	p := &peephole{body: b}
	bases := make([][]*base, len(g.nodes))
	for i, n := range g.all() {
		p.code = make([]instr, 0, len(n.code))
		for _, in := range n.code {
			p.add(in)
		}
		n.code = p.code
		bases[i] = a.assignBases(n.code)
	}
	for i, n := range g.all() {
		n.code = a.lower(n, bases[i])
	}
	g.prologue = a.frame.check()
}

// assignBases returns the base of each instruction that gives an address, and moves what else
// there is in that address to the offset of its load or store.
func (a *addresser) assignBases(code []instr) []*base {
	bases := make([]*base, len(code))
	pointers := map[int64]*base{} // by local, since it was last set
	var stack []operand
	for i := range code {
		in, result := &code[i], operand{from: i}
		switch in.op {
		case opLocalSet:
			delete(pointers, in.a)
		case opPointer:
			if pointers[in.a] == nil {
				pointers[in.a] = new(base)
			}
			result.pointer = pointers[in.a]
		}
		pops, pushes := a.m.arity(*in)
		if pops > len(stack) {
			refuse("an instruction lacks operands")
		}
		if in.op.accessSize() > 0 {
			address := stack[len(stack)-pops]
			bases[address.from] = a.share(code[address.from], address.pointer, in)
		}
		stack = stack[:len(stack)-pops]
		for range pushes {
			stack = append(stack, result)
		}
	}
	return bases
}

// operand is a value on the stack: which instruction gave it, and its base if it is a pointer.
type operand struct {
	from    int
	pointer *base
}

func (a *addresser) share(address instr, pointer *base, access *instr) *base {
	b, size := pointer, access.op.accessSize()
	switch {
	case address.op == opFrame && address.a+a.bias >= 0 && address.a+access.a < slack:
		b = &a.frame
		access.a += address.a + a.bias
	case address.op == opI32Const && address.a >= 0 && address.a+access.a+size <= a.m.memory.min*bundle.PageSize:
		b = &a.zero
		access.a += address.a
	case address.op != opPointer || access.a+size > slack:
		return nil
	}
	b.uses++
	b.reach = max(b.reach, access.a+size)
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
	for i, in := range n.code {
		switch b := bases[i]; {
		case b != nil && (in.op != opPointer || b.uses > 1):
			if b.checkedIn != n {
				if in.op == opPointer {
					b.local = a.shadow(in.a)
					code = append(code, get(in.a), op(opI32Wrap), set(b.local))
				}
				code, b.checkedIn = append(code, b.check()...), n
			}
			code = append(code, get(b.local))
		case in.op == opPointer:
			code = append(code, get(in.a), op(opI32Wrap))
		case in.op == opFrame && in.a+a.bias == 0:
			code = append(code, get(localSP))
		case in.op == opFrame:
			code = append(code, get(localSP), i32(in.a+a.bias), op(opI32Add))
		case in.op == opFrame64:
			code = append(code, get(localSP), op(opI64ExtendU), i64(in.a+a.bias), op(opI64Add))
		default:
			code = append(code, in)
		}
	}
	return code
}

func (a *addresser) shadow(local int64) int64 {
	if _, ok := a.shadows[local]; !ok {
		a.shadows[local] = a.body.newLocal(typeI32)
	}
	return a.shadows[local]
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
	case opMemoryCopy, opMemoryFill:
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
