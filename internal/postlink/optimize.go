package postlink

import (
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/internal/bundle"
)

// Go's calling convention. A function takes the place to start at, which is zero unless it is being
// resumed, and returns whether its goroutine has been switched out and its callers must unwind.
// Arguments, results and return addresses are on a stack in memory.
const (
	globalSP = 0
	localPC  = 0
	localSP  = 1
	// addressSize is the size of a return address.
	addressSize = 8
)

// slack is memory beyond the end that Go knows of. Thanks to it, a read that starts at a valid
// address and runs a little too far cannot trap.
const slack = bundle.PageSize

// callee is what the optimizer knows of a function that Go code calls.
type callee uint8

const (
	mayUnwind     callee = iota
	neverUnwinds         // it needs no place to resume at
	neverReturns         // nor does this
	growsStack           // it has its caller start again
	finishesDefer        // a recovered panic resumes at the call
)

func classify(name string) callee {
	switch name {
	case "runtime.memmove", "runtime.memclrNoHeapPointers", "runtime.memequal", "runtime.cmpstring",
		"internal_bytealg.Compare", "internal_bytealg.IndexByte", "internal_bytealg.IndexByteString":
		return neverUnwinds
	case "runtime.sigpanic", "runtime.gopanic", "runtime.throw", "runtime.fatal", "runtime.panicdivide",
		"runtime.panicshift", "runtime.panicwrap", "runtime.panicdottypeE", "runtime.panicdottypeI":
		return neverReturns
	case "runtime.morestack", "runtime.morestack_noctxt":
		return growsStack
	case "runtime.deferreturn":
		return finishesDefer
	}
	if strings.HasPrefix(name, "runtime.goPanicIndex") || strings.HasPrefix(name, "runtime.goPanicSlice") {
		return neverReturns
	}
	return mayUnwind
}

// callees classifies every function, by index.
func (m *module) callees() []callee {
	callees := make([]callee, len(m.imports), m.functionCount())
	for _, f := range m.functions {
		callees = append(callees, classify(f.name))
	}
	return callees
}

// optimizeGo rewrites the code of Go's compiler into what wazero compiles well. A function that has
// any shape it does not know, as those in assembly do, stays as it is. Safety does not rest on this
// pass, because the meter comes after it.
func (m *module) optimizeGo() {
	added := m.addRoutines()
	callees := m.callees()
	for _, f := range m.functions {
		b := m.decodeBody(f)
		if g := lift(b, callees); g != nil {
			g.simplify()
			g.tidy(m, b, added)
			g.structure(b)
		}
		hideSlack(b)
		f.code = b.encode()
	}
	m.memory.min += slack / bundle.PageSize
	m.replaceRoutines(added)
}

// hideSlack makes the memory look smaller than it is. Go asks for its size only once, and from
// then on counts what it adds.
func hideSlack(b *body) {
	for i := len(b.code) - 1; i >= 0; i-- {
		if b.code[i].op == opMemorySize {
			b.code = slices.Insert(b.code, i+1, i32(slack/bundle.PageSize), op(opI32Sub))
		}
	}
}
