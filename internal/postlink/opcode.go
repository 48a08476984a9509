package postlink

// opcode is an instruction's byte, or its prefix in the high byte and its number in the low.
type opcode uint16

// The instructions that the passes look for or emit.
const (
	opUnreachable  opcode = 0x00
	opNop          opcode = 0x01
	opBlock        opcode = 0x02
	opLoop         opcode = 0x03
	opIf           opcode = 0x04
	opElse         opcode = 0x05
	opEnd          opcode = 0x0b
	opBr           opcode = 0x0c
	opBrIf         opcode = 0x0d
	opBrTable      opcode = 0x0e
	opReturn       opcode = 0x0f
	opCall         opcode = 0x10
	opCallIndirect opcode = 0x11
	opDrop         opcode = 0x1a
	opSelect       opcode = 0x1b
	opSelectTyped  opcode = 0x1c
	opLocalGet     opcode = 0x20
	opLocalSet     opcode = 0x21
	opLocalTee     opcode = 0x22
	opGlobalGet    opcode = 0x23
	opGlobalSet    opcode = 0x24
	opTableGet     opcode = 0x25
	opTableSet     opcode = 0x26
	opI32Load      opcode = 0x28
	opI64Load      opcode = 0x29
	opI32Load8U    opcode = 0x2d
	opI32Load16U   opcode = 0x2f
	opI64Load8U    opcode = 0x31
	opI64Load16U   opcode = 0x33
	opI64Load32U   opcode = 0x35
	opI32Store     opcode = 0x36
	opI64Store     opcode = 0x37
	opI32Store8    opcode = 0x3a
	opI32Store16   opcode = 0x3b
	opI64Store32   opcode = 0x3e
	opMemorySize   opcode = 0x3f
	opMemoryGrow   opcode = 0x40
	opI32Const     opcode = 0x41
	opI64Const     opcode = 0x42
	opF32Const     opcode = 0x43
	opF64Const     opcode = 0x44
	opI32Eqz       opcode = 0x45
	opI32LtS       opcode = 0x48
	opI32LtU       opcode = 0x49
	opI32GtU       opcode = 0x4b
	opI32LeU       opcode = 0x4d
	opI32GeU       opcode = 0x4f
	opI64Eqz       opcode = 0x50
	opI64Eq        opcode = 0x51
	opI64Ne        opcode = 0x52
	opI64LtS       opcode = 0x53
	opI64LtU       opcode = 0x54
	opI64GtS       opcode = 0x55
	opI64GtU       opcode = 0x56
	opI64LeS       opcode = 0x57
	opI64LeU       opcode = 0x58
	opI64GeS       opcode = 0x59
	opI64GeU       opcode = 0x5a
	opF64Ge        opcode = 0x66
	opI32Ctz       opcode = 0x68
	opI32Add       opcode = 0x6a
	opI32Sub       opcode = 0x6b
	opI32ShrU      opcode = 0x76
	opI64Add       opcode = 0x7c
	opI64And       opcode = 0x83
	opI64ShrU      opcode = 0x88
	opI32Wrap      opcode = 0xa7
	opI64ExtendU   opcode = 0xad
	opI64Extend8S  opcode = 0xc2
	opI64Extend16S opcode = 0xc3
	opI64Extend32S opcode = 0xc4
	opRefNull      opcode = 0xd0
	opRefIsNull    opcode = 0xd1
	opRefFunc      opcode = 0xd2

	prefixMisc          = 0xfc
	opMemoryInit opcode = 0xfc08
	opDataDrop   opcode = 0xfc09
	opMemoryCopy opcode = 0xfc0a
	opMemoryFill opcode = 0xfc0b
	opTableInit  opcode = 0xfc0c
	opElemDrop   opcode = 0xfc0d
	opTableCopy  opcode = 0xfc0e
	opTableGrow  opcode = 0xfc0f
	opTableSize  opcode = 0xfc10
	opTableFill  opcode = 0xfc11

	prefixVector          = 0xfd
	opV128Load     opcode = 0xfd00
	opV128Store    opcode = 0xfd0b
	opV128Const    opcode = 0xfd0c
	opI8x16Shuffle opcode = 0xfd0d
	opI8x16Splat   opcode = 0xfd0f
	opI8x16Eq      opcode = 0xfd23
	opI8x16Ne      opcode = 0xfd24
	opI8x16Bitmask opcode = 0xfd64
)

// immediates is the form of what follows an opcode, and says what an [instr]'s fields hold.
type immediates uint8

const (
	immUnknown    immediates = iota
	immNone                  //
	immBlock                 // a: the block's label, b: its type
	immLabel                 // a
	immLabels                // labels, the default last
	immIndex                 // a
	immTwoIndexes            // a, b
	immInt                   // a
	immFourBytes             // a
	immEightBytes            // a
	immVector                // a: the low half, b: the high
	immByte                  // a: a lane or a type
	immTypeList              // a: the one type
	immMemory                // a: the offset, b: the alignment
	immMemoryLane            // a: the offset, b: the alignment, plus the lane times 256
)

// immediates knows WebAssembly 2.0 and no more: threads, tail calls and exceptions would each be a
// way round the meter.
func (op opcode) immediates() immediates {
	switch op {
	case opUnreachable, opNop, opElse, opEnd, opReturn, opDrop, opSelect, opRefIsNull:
		return immNone
	case opBlock, opLoop, opIf:
		return immBlock
	case opBr, opBrIf:
		return immLabel
	case opBrTable:
		return immLabels
	case opCall, opLocalGet, opLocalSet, opLocalTee, opGlobalGet, opGlobalSet, opTableGet, opTableSet,
		opMemorySize, opMemoryGrow, opRefFunc, opDataDrop, opMemoryFill, opElemDrop, opTableGrow,
		opTableSize, opTableFill:
		return immIndex
	case opCallIndirect, opMemoryInit, opMemoryCopy, opTableInit, opTableCopy:
		return immTwoIndexes
	case opI32Const, opI64Const:
		return immInt
	case opF32Const:
		return immFourBytes
	case opF64Const:
		return immEightBytes
	case opV128Const, opI8x16Shuffle:
		return immVector
	case opRefNull:
		return immByte
	case opSelectTyped:
		return immTypeList
	}
	switch {
	case op.in(opI32Load, opI64Store32), op.in(opV128Load, opV128Store), op.in(0xfd5c, 0xfd5d):
		return immMemory
	case op.in(0xfd54, 0xfd5b):
		return immMemoryLane
	case op.in(0xfd15, 0xfd22):
		return immByte
	case op.in(opI32Eqz, opI64Extend32S), op.in(0xfc00, 0xfc07), op>>8 == prefixVector:
		return immNone
	}
	return immUnknown
}

func (op opcode) in(first, last opcode) bool { return first <= op && op <= last }

// valueType is the type of a local, a global or a parameter.
type valueType = byte

const (
	typeI32       valueType = 0x7f
	typeI64       valueType = 0x7e
	typeV128      valueType = 0x7b
	typeFuncRef   valueType = 0x70
	typeExternRef valueType = 0x6f
)

// blockVoid is the type of a block that takes and leaves nothing.
const blockVoid = -0x40

// accessSize returns how many bytes a load or store touches, or zero for another instruction.
func (op opcode) accessSize() int64 {
	switch {
	case op.in(opI32Load, opI64Store32):
		return int64([...]byte{4, 8, 4, 8, 1, 1, 2, 2, 1, 1, 2, 2, 4, 4, 4, 8, 4, 8, 1, 2, 1, 2, 4}[op-opI32Load])
	case op == opV128Load, op == opV128Store:
		return 16
	}
	return 0
}

// binary reports whether a numeric instruction takes two operands rather than one.
func (op opcode) binary() bool {
	return op.in(0x46, opF64Ge) && op != opI64Eqz ||
		op.in(opI32Add, 0x78) || op.in(opI64Add, 0x8a) || op.in(0x92, 0x98) || op.in(0xa0, 0xa6)
}

// compares reports whether the result is an i32 that is 0 or 1.
func (op opcode) compares() bool { return op.in(opI32Eqz, opF64Ge) }
