package postlink

import "slices"

// encode returns the module in the binary format. It must have no start function left.
func (m *module) encode() []byte {
	w := &writer{[]byte(header)}
	writeSection(w, sectionType, m.types, func(w *writer, s signature) {
		w.raw(0x60)
		w.bytes(s.params)
		w.bytes(s.results)
	})
	writeSection(w, sectionImport, m.imports, func(w *writer, f importedFunction) {
		w.bytes([]byte(f.module))
		w.bytes([]byte(f.name))
		w.raw(kindFunction)
		w.uint(f.typ)
	})
	writeSection(w, sectionFunction, m.functions, func(w *writer, f *function) { w.uint(f.typ) })
	writeSection(w, sectionTable, m.tables, func(w *writer, t table) {
		w.raw(t.typ)
		writeLimits(w, t.limits)
	})
	writeSection(w, sectionMemory, []limits{m.memory}, writeLimits)
	writeSection(w, sectionGlobal, m.globals, writeGlobal)
	writeSection(w, sectionExport, m.exports, func(w *writer, e export) {
		w.bytes([]byte(e.name))
		w.raw(e.kind)
		w.uint(e.index)
	})
	writeSection(w, sectionElement, m.elements, writeElement)
	if m.countsData {
		w.section(sectionDataCount, func(w *writer) { w.uint(int64(len(m.data))) })
	}
	writeSection(w, sectionCode, m.functions, func(w *writer, f *function) { w.bytes(f.code) })
	writeSection(w, sectionData, m.data, writeSegment)
	m.writeNames(w)
	return w.buf
}

func writeLimits(w *writer, l limits) {
	w.raw(1)
	w.uint(l.min)
	w.uint(l.max)
}

func writeConstant(w *writer, in instr) {
	writeInstr(w, in)
	w.raw(byte(opEnd))
}

func writeGlobal(w *writer, g global) {
	if g.mutable {
		w.raw(g.typ, 1)
	} else {
		w.raw(g.typ, 0)
	}
	writeConstant(w, g.value)
}

func writeElement(w *writer, e element) {
	w.uint(e.flags)
	if e.flags&elementInactive == 0 {
		if e.flags&elementNamesTable != 0 {
			w.uint(e.table)
		}
		writeConstant(w, e.offset)
	}
	if e.flags&(elementInactive|elementNamesTable) != 0 {
		w.raw(e.typ)
	}
	writeList(w, e.items, func(w *writer, item instr) {
		if e.flags&elementExpressions != 0 {
			writeConstant(w, item)
		} else {
			w.uint(item.a)
		}
	})
}

func writeSegment(w *writer, s segment) {
	if s.passive {
		w.raw(1)
	} else {
		w.raw(0)
		writeConstant(w, s.offset)
	}
	w.bytes(s.data)
}

func (m *module) writeNames(w *writer) {
	if !slices.ContainsFunc(m.functions, func(f *function) bool { return f.name != "" }) {
		return
	}
	w.section(sectionCustom, func(w *writer) {
		w.bytes([]byte("name"))
		index := int64(len(m.imports))
		writeSection(w, subsectionFunctionNames, m.functions, func(w *writer, f *function) {
			w.uint(index)
			w.bytes([]byte(f.name))
			index++
		})
	})
}
