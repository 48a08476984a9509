package postlink

import (
	"bytes"
	"slices"
)

const header = "\x00asm\x01\x00\x00\x00"

const (
	sectionCustom = iota
	sectionType
	sectionImport
	sectionFunction
	sectionTable
	sectionMemory
	sectionGlobal
	sectionExport
	sectionStart
	sectionElement
	sectionCode
	sectionData
	sectionDataCount
)

// The kinds of import and export.
const (
	kindFunction = 0
	kindGlobal   = 3
)

// module is a decoded module that imports only functions and has one memory.
type module struct {
	types     []signature
	imports   []importedFunction
	functions []*function // they are numbered after the imports
	tables    []table
	memory    limits
	globals   []global
	exports   []export
	start     []int64 // at most one
	elements  []element
	data      []segment
	// countsData says that there is a data count section, without which code cannot name a segment.
	countsData bool
}

type signature struct{ params, results []valueType }

type importedFunction struct {
	module, name string
	typ          int64
}

type function struct {
	name string
	typ  int64
	code []byte
}

type limits struct{ min, max int64 }

type table struct {
	typ valueType
	limits
}

type global struct {
	typ     valueType
	mutable bool
	value   instr
}

type export struct {
	name  string
	kind  byte
	index int64
}

// element is an element segment. Its flags say which of its fields are in use.
type element struct {
	flags, table int64
	offset       instr
	typ          byte
	items        []instr
}

const (
	elementInactive    = 1
	elementNamesTable  = 2 // or, if inactive, is only a declaration
	elementExpressions = 4
)

type segment struct {
	passive bool
	offset  instr
	data    []byte
}

func (m *module) functionCount() int { return len(m.imports) + len(m.functions) }

func (m *module) signatureOf(function int64) signature {
	if i := function - int64(len(m.imports)); i >= 0 {
		return m.types[m.functions[i].typ]
	}
	return m.types[m.imports[function].typ]
}

func (s signature) equal(t signature) bool {
	return bytes.Equal(s.params, t.params) && bytes.Equal(s.results, t.results)
}

// typeOf returns the index of a signature, which it adds if need be.
func (m *module) typeOf(s signature) int64 {
	i := slices.IndexFunc(m.types, s.equal)
	if i < 0 {
		i, m.types = len(m.types), append(m.types, s)
	}
	return int64(i)
}

func (m *module) addFunction(name string, s signature, b *body) int64 {
	m.functions = append(m.functions, &function{name: name, typ: m.typeOf(s), code: b.encode()})
	return int64(m.functionCount() - 1)
}

func (m *module) addGlobal(g global) int64 {
	m.globals = append(m.globals, g)
	return int64(len(m.globals) - 1)
}
