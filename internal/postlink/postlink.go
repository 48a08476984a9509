// Package postlink rewrites a linked WebAssembly module so that it is safe and quick to run in the
// host's process. docs/wasm.md explains each step.
//
// It checks only what its own soundness rests on. Whatever runs the result must still validate it.
package postlink

import (
	"crypto/sha256"
	"slices"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/bundle"
)

// What a rewritten module imports and exports.
const (
	HostModule = "nacre"
	// YieldImport is called each time the module has spent a Quantum of fuel.
	YieldImport = "yield"
	// StartExport is the module's start function, if it had one, which no longer runs by itself.
	StartExport = reserved + "start"
	// ProbeExport does nothing, except that in the outline it traps.
	ProbeExport = reserved + "probe"

	reserved = "nacre."
)

// GlobalExport is the name under which a guest exports the nth of its mutable globals.
func GlobalExport(n int) string { return reserved + "global" + strconv.Itoa(n) }

// GuestEnv is the environment that a guest's Go runtime needs. With it, a goroutine's stack moves
// only while none of its frames is active in WebAssembly.
const GuestEnv = "GODEBUG=gcshrinkstackoff=1"

// Quantum is the fuel between two yields: some tens of microseconds of work.
const Quantum = 1 << 18

const (
	// maxPages keeps every address below 2 GiB, where no compiler can mistake it for a negative one.
	maxPages = 1<<15 - 1
	// maxTableEntries bounds all tables together, which are host memory.
	maxTableEntries = 1 << 18
	// maxImage bounds the memory that gathering the data segments takes.
	maxImage = 64 << 20
)

// Foreign prepares any module of WebAssembly 2.0 that has one memory and imports only functions.
func Foreign(binary []byte) (b *bundle.Bundle, err error) {
	defer catch(&err)
	m := decode(binary)
	m.confine()
	return m.bundle(), nil
}

// Guest prepares a module that Go built, and makes it faster. Its instances can be reset: all that
// they can change is their memory and the globals that they export. They must run with [GuestEnv].
func Guest(binary []byte) (b *bundle.Bundle, err error) {
	defer catch(&err)
	m := decode(binary)
	m.optimizeGo()
	m.confine()
	m.exposeState()
	return m.bundle(), nil
}

// confine bounds what the module can do without the host's knowing.
func (m *module) confine() {
	for _, e := range m.exports {
		if strings.HasPrefix(e.name, reserved) {
			refuse("the name of the export %q is reserved", e.name)
		}
	}
	for _, f := range m.start {
		m.exports = append(m.exports, export{StartExport, kindFunction, f})
	}
	m.start = nil

	if m.memory.min > maxPages {
		refuse("the module needs 2 GiB of memory or more")
	}
	m.memory.max = min(m.memory.max, maxPages)
	for i, t := range m.tables {
		share := int64(maxTableEntries / len(m.tables))
		if t.min > share {
			refuse("a table has more than %d entries", share)
		}
		m.tables[i].max = min(t.max, share)
	}

	m.meter()
	m.exports = append(m.exports, export{ProbeExport, kindFunction, m.addFunction(ProbeExport, signature{}, &body{})})
}

// exposeState exports the mutable globals, and refuses a module that has any other state.
func (m *module) exposeState() {
	n := 0
	for i, g := range m.globals {
		if !g.mutable {
			continue
		}
		if g.typ != typeI32 && g.typ != typeI64 {
			refuse("global %d is not an integer, and cannot be reset", i)
		}
		m.exports = append(m.exports, export{GlobalExport(n), kindGlobal, int64(i)})
		n++
	}
	for _, f := range m.functions {
		for _, in := range m.decodeBody(f).code {
			switch in.op {
			case opTableSet, opTableInit, opTableCopy, opTableGrow, opTableFill, opElemDrop, opDataDrop:
				refuse("function %q changes a table or a segment, which cannot be reset", f.name)
			}
		}
	}
}

func (m *module) bundle() *bundle.Bundle {
	b := &bundle.Bundle{Image: bundle.Image{Size: m.memory.min * bundle.PageSize}}
	b.Image.Chunks = bundle.Chunks(m.takeData())
	b.Code = m.encode()
	b.ID = sha256.Sum256(b.Code)
	b.Outline = m.outline(b.ID[:])
	return b
}

// takeData removes the data segments and returns the memory that they make. It leaves them in
// place if code can name them, or if they lie far apart or out of bounds.
func (m *module) takeData() []byte {
	var size int64
	for _, s := range m.data {
		if s.passive || s.offset.op != opI32Const || s.offset.a < 0 || s.offset.a > maxImage {
			return nil
		}
		size = max(size, s.offset.a+int64(len(s.data)))
	}
	if m.countsData || size > m.memory.min*bundle.PageSize {
		return nil
	}
	memory := make([]byte, size)
	for _, s := range m.data {
		copy(memory[s.offset.a:], s.data)
	}
	m.data = nil
	return memory
}

// outline returns the module with a trap for each function's code, and with id to tell it apart.
func (m *module) outline(id []byte) []byte {
	hollow := *m
	hollow.functions = slices.Clone(m.functions)
	trap := (&body{code: []instr{op(opUnreachable)}}).encode()
	for i, f := range m.functions {
		hollow.functions[i] = &function{typ: f.typ, code: trap}
	}
	w := &writer{hollow.encode()}
	w.section(sectionCustom, func(w *writer) {
		w.bytes([]byte(reserved + "id"))
		w.raw(id...)
	})
	return w.buf
}
