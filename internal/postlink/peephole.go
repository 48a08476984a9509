package postlink

import "slices"

// The largest copy and clear that become loads and stores.
const (
	maxInlineCopy  = 256
	maxInlineClear = 512
	// Up to maxWordCopy the unit is a word: a vector cannot be loaded from two stores in flight.
	maxWordCopy = 64
)

var inverse = map[opcode]opcode{
	opI32LeU: opI32GtU, opI64Eq: opI64Ne, opI64Ne: opI64Eq,
	opI64LtS: opI64GeS, opI64GeS: opI64LtS, opI64LtU: opI64GeU, opI64GeU: opI64LtU,
	opI64GtS: opI64LeS, opI64LeS: opI64GtS, opI64GtU: opI64LeU, opI64LeU: opI64GtU,
}

// peephole builds code, and simplifies its end after each instruction. wazero folds nothing.
type peephole struct {
	body     *body
	routines routines
	code     []instr
	// to and from are locals for the addresses of a copy.
	to, from int64
}

// last returns the instruction n from the end, counting from 1.
func (p *peephole) last(n int) instr {
	if n > len(p.code) {
		return op(opNop)
	}
	return p.code[len(p.code)-n]
}

// replace drops the last n instructions and adds others.
func (p *peephole) replace(n int, with ...instr) {
	p.code = p.code[:len(p.code)-n]
	for _, in := range with {
		p.add(in)
	}
}

func (p *peephole) add(in instr) {
	if !p.foldAddress(in) && !p.foldCondition(in) && !p.foldWidth(in) && !p.inlineBulk(in) {
		p.code = append(p.code, in)
	}
}

func (p *peephole) foldAddress(in instr) bool {
	switch a, b := p.last(2), p.last(1); {
	case in.op == opI64ExtendU && b.op == opFrame:
		p.replace(1, op1(opFrame64, b.a))
	case in.op == opI64Add && a.op == opFrame64 && b.op == opI64Const:
		p.replace(2, op1(opFrame64, a.a+b.a))
	case in.op == opI32Wrap && b.op == opFrame64:
		p.replace(1, op1(opFrame, b.a))
	case in.op == opI32Wrap && b.op == opI64Const:
		p.replace(1, i32(b.a))
	case in.op == opI32Wrap && b.op == opLocalGet:
		p.replace(1, op1(opPointer, b.a))
	default:
		return false
	}
	return true
}

// foldCondition leaves a comparison right before its branch, where wazero fuses the two.
func (p *peephole) foldCondition(in instr) bool {
	switch a, b := p.last(2), p.last(1); {
	case in.op == opI32Wrap && b.op == opI64ExtendU:
		p.replace(1)
	case in.op == opI64Eqz && b.op == opI64ExtendU:
		p.replace(1, op(opI32Eqz))
	case in.op == opI32Eqz && inverse[b.op] != 0:
		p.replace(1, op(inverse[b.op]))
	case in.op == opI32Eqz && b.op == opI64Eqz:
		p.replace(1, i64(0), op(opI64Ne))
	case in.op == opI32Eqz && b.op == opI32Eqz && a.op.compares():
		p.replace(1)
	default:
		return false
	}
	return true
}

// foldWidth drops the masks and extensions that change nothing.
func (p *peephole) foldWidth(in instr) bool {
	switch a, b := p.last(2), p.last(1); {
	case in.op == opI64And && b.op == opI64Const && a.op == opI64Const:
		p.replace(2, i64(a.a&b.a))
	case in.op == opI64And && b.op == opI64Const && p.possibleBits(2)&^b.a == 0:
		p.replace(1)
	case in.op.in(opI64Extend8S, opI64Extend32S):
		shift := 64 - 8<<(in.op-opI64Extend8S)
		if b.op == opI64Const {
			p.replace(1, i64(b.a<<shift>>shift))
			return true
		}
		return uint64(p.possibleBits(1))>>(63-shift) == 0
	default:
		return false
	}
	return true
}

// possibleBits returns the bits that can be set in the i64 that ends n from the end.
func (p *peephole) possibleBits(n int) int64 {
	switch in, before := p.last(n), p.last(n+1); {
	case in.op == opI64Load8U, in.op == opI64Load16U, in.op == opI64Load32U:
		return 1<<(8*in.op.accessSize()) - 1
	case in.op == opI64ExtendU && before.op.compares():
		return 1
	case in.op == opI64And && before.op == opI64Const:
		return before.a
	}
	return -1
}

// inlineBulk expands a copy or clear of a small, fixed size. Go copies in this way only between
// places that are the same or apart. Larger ones become calls, because a function that has a bulk
// instruction saves every register on entry.
func (p *peephole) inlineBulk(in instr) bool {
	if in.op != opMemoryCopy && in.op != opMemoryFill {
		return false
	}
	size, value := p.last(1), p.last(2)
	small := func(limit int64) bool { return size.op == opI32Const && 8 <= size.a && size.a <= limit }
	clears := in.op == opMemoryFill && size.op == opI32Const && value.op == opI32Const && value.a == 0
	load, store, zero := opV128Load, opV128Store, op(opV128Const)
	if size.a < 16 || size.a <= maxWordCopy && in.op == opMemoryCopy {
		load, store, zero = opI64Load, opI64Store, i64(0)
	}
	switch {
	case in.op == opMemoryCopy && small(maxInlineCopy):
		p.replace(1)
		from := p.takeAddress(&p.from)
		to := p.takeAddress(&p.to)
		for _, offset := range tile(size.a, store.accessSize()) {
			p.code = append(p.code, to, from, op1(load, offset), op1(store, offset))
		}
	case in.op == opMemoryCopy:
		p.add(op1(opCall, p.routines.copy))
	case clears && !small(maxInlineClear):
		p.replace(2, size, op1(opCall, p.routines.clear), op(opDrop))
	case clears:
		p.replace(2)
		to := p.takeAddress(&p.to)
		for _, offset := range tile(size.a, store.accessSize()) {
			p.code = append(p.code, to, zero, op1(store, offset))
		}
	default:
		return false
	}
	return true
}

// takeAddress takes the address on top of the stack, and returns an instruction that gives it again.
func (p *peephole) takeAddress(local *int64) instr {
	if in := p.last(1); in.op == opFrame || in.op == opPointer || in.op == opI32Const {
		p.replace(1)
		return in
	}
	if *local == 0 {
		*local = p.body.newLocal(typeI32)
	}
	p.code = append(p.code, set(*local))
	return get(*local)
}

// tile returns offsets whose units cover size bytes. The highest is first, so that its bounds check
// serves for all.
func tile(size, unit int64) []int64 {
	var offsets []int64
	for offset := int64(0); offset < size; offset += unit {
		offsets = append(offsets, min(offset, size-unit))
	}
	slices.Reverse(offsets)
	return offsets
}
