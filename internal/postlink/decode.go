package postlink

import (
	"bytes"
	"math"
	"slices"
)

var sectionOrder = []byte{
	sectionType, sectionImport, sectionFunction, sectionTable, sectionMemory, sectionGlobal,
	sectionExport, sectionStart, sectionElement, sectionDataCount, sectionCode, sectionData,
}

// decode reads all but the functions' code. Of the custom sections it keeps the functions' names.
func decode(binary []byte) *module {
	rest, ok := bytes.CutPrefix(binary, []byte(header))
	if !ok {
		refuse("not a WebAssembly core module")
	}
	m := &module{memory: limits{min: -1}}
	allowed := sectionOrder
	for r := (&reader{rest}); r.more(); {
		id, content := r.byte(), &reader{r.bytes()}
		if id == sectionCustom {
			if string(content.bytes()) == "name" {
				m.readNames(content)
			}
			continue
		}
		i := slices.Index(allowed, id)
		if i < 0 {
			refuse("section %d is unknown or out of order", id)
		}
		allowed = allowed[i+1:]
		if m.readSection(id, content); content.more() {
			refuse("section %d is longer than its content", id)
		}
	}
	if m.memory.min < 0 {
		refuse("the module has no memory")
	}
	return m
}

func (m *module) readSection(id byte, r *reader) {
	switch id {
	case sectionType:
		m.types = readList(r, readSignature)
	case sectionImport:
		m.imports = readList(r, m.readImport)
	case sectionFunction:
		m.functions = readList(r, func(r *reader) *function { return &function{typ: r.index(len(m.types), "type")} })
	case sectionTable:
		m.tables = readList(r, func(r *reader) table { return table{readValueType(r), readLimits(r)} })
	case sectionMemory:
		if r.uint() != 1 {
			refuse("the module must have one memory")
		}
		m.memory = readLimits(r)
	case sectionGlobal:
		m.globals = readList(r, func(r *reader) global {
			return global{readValueType(r), r.index(2, "mutability") == 1, m.readConstant(r)}
		})
	case sectionExport:
		m.exports = readList(r, m.readExport)
	case sectionStart:
		m.start = []int64{r.index(m.functionCount(), "function")}
	case sectionElement:
		m.elements = readList(r, m.readElement)
	case sectionDataCount:
		m.countsData = r.uint() > 0
	case sectionCode:
		if r.count() != len(m.functions) {
			refuse("the functions and their code differ in number")
		}
		for _, f := range m.functions {
			f.code = r.bytes()
		}
	case sectionData:
		m.data = readList(r, m.readSegment)
	}
}

func readSignature(r *reader) signature {
	if r.byte() != 0x60 {
		refuse("a type is not a function's")
	}
	return signature{readList(r, readValueType), readList(r, readValueType)}
}

func (m *module) readImport(r *reader) importedFunction {
	f := importedFunction{module: string(r.bytes()), name: string(r.bytes())}
	if r.byte() != kindFunction {
		refuse("the import %s.%s is not a function", f.module, f.name)
	}
	f.typ = r.index(len(m.types), "type")
	return f
}

func readLimits(r *reader) limits {
	switch r.byte() {
	case 0:
		return limits{r.uint(), math.MaxUint32}
	case 1:
		return limits{r.uint(), r.uint()}
	}
	refuse("shared and 64-bit memories are not supported")
	return limits{}
}

// readConstant reads a constant expression. With no imported global, that is a single literal.
func (m *module) readConstant(r *reader) instr {
	in := readInstr(r)
	literal := in.op.in(opI32Const, opF64Const) || in.op == opV128Const || in.op == opRefNull || in.op == opRefFunc
	if !literal || opcode(r.byte()) != opEnd {
		refuse("a constant expression is not a literal")
	}
	m.checkIndexes(in, 0)
	return in
}

func (m *module) readExport(r *reader) export {
	e := export{name: string(r.bytes()), kind: r.byte()}
	switch e.kind {
	case kindFunction:
		e.index = r.index(m.functionCount(), "function")
	case kindGlobal:
		e.index = r.index(len(m.globals), "global")
	default:
		e.index = r.uint()
	}
	return e
}

func (m *module) readElement(r *reader) element {
	e := element{flags: r.index(8, "kind of element segment")}
	if e.flags&elementInactive == 0 {
		if e.flags&elementNamesTable != 0 {
			e.table = r.uint()
		}
		e.offset = m.readConstant(r)
	}
	if e.flags&(elementInactive|elementNamesTable) != 0 {
		if e.typ = r.byte(); e.typ != 0 {
			checkValueType(e.typ)
		}
	}
	e.items = readList(r, func(r *reader) instr {
		if e.flags&elementExpressions != 0 {
			return m.readConstant(r)
		}
		return op1(opRefFunc, r.index(m.functionCount(), "function"))
	})
	return e
}

func (m *module) readSegment(r *reader) segment {
	switch r.index(3, "kind of data segment") {
	case 1:
		return segment{passive: true, data: r.bytes()}
	case 2:
		r.index(1, "memory")
	}
	return segment{offset: m.readConstant(r), data: r.bytes()}
}

const subsectionFunctionNames = 1

// readNames keeps what it can: the format says that a bad custom section does not spoil a module.
func (m *module) readNames(r *reader) {
	defer catch(new(error))
	for r.more() {
		id, names := r.byte(), &reader{r.bytes()}
		if id != subsectionFunctionNames {
			continue
		}
		for range names.count() {
			i, name := names.index(m.functionCount(), "function")-int64(len(m.imports)), names.bytes()
			if i >= 0 {
				m.functions[i].name = string(bytes.ToValidUTF8(name, nil))
			}
		}
	}
}
