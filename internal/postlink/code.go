package postlink

import (
	"encoding/binary"
	"slices"
)

// instr is one instruction. See [immediates] for its fields.
type instr struct {
	op     opcode
	a, b   int64
	labels []label
}

// label names a block within its function. Branches hold labels and not depths, so that a pass
// can add and remove blocks freely.
type label = int64

// functionLabel is the label of the function's own block.
const functionLabel label = 0

func op(code opcode) instr           { return instr{op: code} }
func op1(code opcode, a int64) instr { return instr{op: code, a: a} }
func i32(v int64) instr              { return op1(opI32Const, int64(int32(v))) }
func i64(v int64) instr              { return op1(opI64Const, v) }
func get(local int64) instr          { return op1(opLocalGet, local) }
func set(local int64) instr          { return op1(opLocalSet, local) }
func tee(local int64) instr          { return op1(opLocalTee, local) }

// open starts a block, loop or if that takes and leaves nothing.
func open(code opcode, l label) instr { return instr{op: code, a: l, b: blockVoid} }

// body is a decoded function.
type body struct {
	params    int
	locals    []valueType // those after the parameters
	code      []instr     // without the last end
	lastLabel label
}

// maxLocals is the limit that browsers set.
const maxLocals = 50_000

func (b *body) newLabel() label {
	b.lastLabel++
	return b.lastLabel
}

func (b *body) newLocal(t valueType) int64 {
	b.locals = append(b.locals, t)
	return int64(b.params + len(b.locals) - 1)
}

func (b *body) emit(code ...instr) { b.code = append(b.code, code...) }

// rewrite empties the body and returns its code, for a pass that emits it anew.
func (b *body) rewrite() []instr {
	code := b.code
	b.code = make([]instr, 0, len(code)+len(code)/4)
	return code
}

// decodeBody decodes f. It refuses any index that is out of range, since that could come to name
// something that a pass adds, such as the fuel.
func (m *module) decodeBody(f *function) *body {
	r := &reader{f.code}
	b := &body{params: len(m.types[f.typ].params), code: make([]instr, 0, len(f.code)/2)}
	for range r.count() {
		n, t := r.uint(), readValueType(r)
		if n+int64(len(b.locals)) > maxLocals {
			refuse("a function has more than %d locals", maxLocals)
		}
		b.locals = append(b.locals, slices.Repeat([]valueType{t}, int(n))...)
	}
	for blocks := []label{functionLabel}; ; {
		in := readInstr(r)
		switch in.op {
		case opBlock, opLoop, opIf:
			in.a = b.newLabel()
			blocks = append(blocks, in.a)
		case opEnd:
			if blocks = blocks[:len(blocks)-1]; len(blocks) == 0 {
				if r.more() {
					refuse("a function goes on after its end")
				}
				return b
			}
		case opBr, opBrIf:
			in.a = labelAt(blocks, in.a)
		case opBrTable:
			for i, depth := range in.labels {
				in.labels[i] = labelAt(blocks, depth)
			}
		}
		m.checkIndexes(in, b.params+len(b.locals))
		b.emit(in)
	}
}

func labelAt(blocks []label, depth int64) label {
	if depth >= int64(len(blocks)) {
		refuse("a branch leaves its function")
	}
	return blocks[len(blocks)-1-int(depth)]
}

func (m *module) checkIndexes(in instr, locals int) {
	index := in.a
	var size int
	switch in.op {
	case opLocalGet, opLocalSet, opLocalTee:
		size = locals
	case opGlobalGet, opGlobalSet:
		size = len(m.globals)
	case opCall, opRefFunc:
		size = m.functionCount()
	case opCallIndirect:
		size = len(m.types)
	case opBlock, opLoop, opIf:
		index, size = in.b, len(m.types)
	default:
		return
	}
	if index >= int64(size) {
		refuse("instruction %#x has the index %d, which is out of range", in.op, index)
	}
}

// readInstr reads an instruction, whose branches hold depths.
func readInstr(r *reader) instr {
	in := instr{op: opcode(r.byte())}
	if in.op == prefixMisc || in.op == prefixVector {
		in.op = in.op<<8 | opcode(r.index(256, "prefixed instruction"))
	}
	switch in.op.immediates() {
	case immUnknown:
		refuse("instruction %#x is not in WebAssembly 2.0", in.op)
	case immBlock:
		if in.b = r.int(); in.b < 0 && in.b != blockVoid {
			checkValueType(byte(max(in.b+0x80, 0)))
		}
	case immLabels:
		in.labels = append(readList(r, (*reader).uint), r.uint())
	case immLabel, immIndex:
		in.a = r.uint()
	case immTwoIndexes:
		in.a, in.b = r.uint(), r.uint()
	case immInt:
		in.a = r.int()
	case immFourBytes:
		in.a = int64(binary.LittleEndian.Uint32(r.take(4)))
	case immEightBytes:
		in.a = int64(binary.LittleEndian.Uint64(r.take(8)))
	case immVector:
		in.a, in.b = int64(binary.LittleEndian.Uint64(r.take(8))), int64(binary.LittleEndian.Uint64(r.take(8)))
	case immByte:
		if in.a = int64(r.byte()); in.op == opRefNull {
			checkValueType(byte(in.a))
		}
	case immTypeList:
		if r.uint() != 1 {
			refuse("select takes one type")
		}
		in.a = int64(readValueType(r))
	case immMemory:
		in.b, in.a = r.index(8, "alignment"), r.uint()
	case immMemoryLane:
		in.b, in.a = r.index(8, "alignment"), r.uint()
		in.b |= int64(r.byte()) << 8
	}
	return in
}

func readValueType(r *reader) valueType { return checkValueType(r.byte()) }

func checkValueType(t byte) valueType {
	if (t < typeV128 || t > typeI32) && t != typeFuncRef && t != typeExternRef {
		refuse("type %#x is not in WebAssembly 2.0", t)
	}
	return t
}

// encode returns the body as the code section holds it.
func (b *body) encode() []byte {
	w := &writer{make([]byte, 0, 2*len(b.code)+16)}
	var runs [][]valueType
	for rest := b.locals; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n] == rest[0] {
			n++
		}
		runs, rest = append(runs, rest[:n]), rest[n:]
	}
	writeList(w, runs, func(w *writer, run []valueType) {
		w.uint(int64(len(run)))
		w.raw(run[0])
	})

	depth, openedAt := int64(0), make([]int64, b.lastLabel+1)
	for _, in := range b.code {
		switch in.op {
		case opBlock, opLoop, opIf:
			depth++
			openedAt[in.a] = depth
		case opEnd:
			depth--
		case opBr, opBrIf:
			in.a = depth - openedAt[in.a]
		case opBrTable:
			in.labels = slices.Clone(in.labels)
			for i, l := range in.labels {
				in.labels[i] = depth - openedAt[l]
			}
		}
		writeInstr(w, in)
	}
	w.raw(byte(opEnd))
	return w.buf
}

// writeInstr reverses readInstr.
func writeInstr(w *writer, in instr) {
	if in.op > 0xff {
		w.raw(byte(in.op >> 8))
		w.uint(int64(in.op & 0xff))
	} else {
		w.raw(byte(in.op))
	}
	switch in.op.immediates() {
	case immBlock:
		w.int(in.b)
	case immLabels:
		last := len(in.labels) - 1
		writeList(w, in.labels[:last], (*writer).uint)
		w.uint(in.labels[last])
	case immLabel, immIndex:
		w.uint(in.a)
	case immTwoIndexes:
		w.uint(in.a)
		w.uint(in.b)
	case immInt:
		w.int(in.a)
	case immFourBytes:
		w.buf = binary.LittleEndian.AppendUint32(w.buf, uint32(in.a))
	case immEightBytes:
		w.buf = binary.LittleEndian.AppendUint64(w.buf, uint64(in.a))
	case immVector:
		w.buf = binary.LittleEndian.AppendUint64(w.buf, uint64(in.a))
		w.buf = binary.LittleEndian.AppendUint64(w.buf, uint64(in.b))
	case immByte:
		w.raw(byte(in.a))
	case immTypeList:
		w.raw(1, byte(in.a))
	case immMemory:
		w.uint(in.b)
		w.uint(in.a)
	case immMemoryLane:
		w.uint(in.b & 0xff)
		w.uint(in.a)
		w.raw(byte(in.b >> 8))
	}
}
