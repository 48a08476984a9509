package postlink

// What the meter charges, in units of fuel.
const (
	// instrsPerUnit instructions cost one unit, whether or not they are all run.
	instrsPerUnit = 8
	loopCost      = 4
	// callCost is high so that little stack is used between two yields.
	callCost = 32
	// maxCost leaves a loop some fuel straight after a yield.
	maxCost = Quantum / 4
	// A bulk instruction costs a unit for each 1<<bulkShift bytes or entries.
	bulkShift = 2
	// maxFreeLeaf is the size of the largest function that goes unmetered because it calls nothing.
	maxFreeLeaf = 128
)

// meter makes a module spend fuel, and call the host when it runs out. Code can run for long only
// by looping, by calling, or by a bulk instruction, and each of these pays before it starts.
type meter struct {
	m *module
	// firstMoved is the first function index that the import of yield displaces.
	firstMoved int64
	// The indexes of what the meter adds: a global, and a function.
	fuel, refuel int64
	// references lists the functions that code takes references to, each of which gets a global
	// after the fuel. wazero allocates for every ref.func that it runs, and never frees.
	references []int64
	globalOf   map[int64]int64
}

func (m *module) meter() {
	t := &meter{
		m:          m,
		firstMoved: int64(len(m.imports)),
		fuel:       int64(len(m.globals)),
		refuel:     int64(m.functionCount() + 1),
		globalOf:   map[int64]int64{},
	}
	for i, f := range m.functions {
		b := m.decodeBody(f)
		t.meterBody(b, t.moved(t.firstMoved+int64(i)))
		f.code = b.encode()
	}

	yield := t.firstMoved
	m.imports = append(m.imports, importedFunction{HostModule, YieldImport, m.typeOf(signature{})})
	m.addGlobal(global{typeI32, true, i32(Quantum)})
	for _, f := range t.references {
		m.addGlobal(global{typeFuncRef, false, op1(opRefFunc, f)})
	}
	t.moveReferences()
	m.addFunction("nacre.refuel", signature{}, &body{code: []instr{
		op1(opCall, yield), i32(Quantum), op1(opGlobalSet, t.fuel),
	}})
}

func (t *meter) moved(function int64) int64 {
	if function >= t.firstMoved {
		return function + 1
	}
	return function
}

// moveReferences renumbers the functions that are named outside code.
func (t *meter) moveReferences() {
	move := func(in *instr) {
		if in.op == opRefFunc {
			in.a = t.moved(in.a)
		}
	}
	for i := range t.m.globals {
		move(&t.m.globals[i].value)
	}
	for _, e := range t.m.elements {
		for i := range e.items {
			move(&e.items[i])
		}
	}
	for i, e := range t.m.exports {
		if e.kind == kindFunction {
			t.m.exports[i].index = t.moved(e.index)
		}
	}
}

// meterBody meters the function whose new index is self. When there is no fuel on entry, it refuels
// and calls itself, so that the usual path never joins one with a call, which spills registers.
func (t *meter) meterBody(b *body, self int64) {
	sizes, calls := measure(b)
	code := b.rewrite()
	if !calls && len(code) <= maxFreeLeaf {
		t.meterCode(b, code, sizes)
		return
	}
	empty := b.newLabel()
	b.emit(open(opBlock, empty))
	t.spend(b, i32(cost(callCost, len(code))))
	b.emit(op1(opBrIf, empty))
	t.meterCode(b, code, sizes)
	b.emit(op(opReturn), op(opEnd), op1(opCall, t.refuel))
	for param := range b.params {
		b.emit(get(int64(param)))
	}
	b.emit(op1(opCall, self))
}

func (t *meter) meterCode(b *body, code []instr, loopSizes []int) {
	length := int64(-1)   // a local, made on first use
	var closers [][]instr // what follows the end of each open block
	for _, in := range code {
		switch in.op {
		case opBlock, opIf:
			closers = append(closers, nil)
		case opLoop:
			closers = append(closers, t.openLoop(b, in, cost(loopCost, loopSizes[in.a])))
			continue
		case opEnd:
			last := len(closers) - 1
			b.emit(in)
			b.emit(closers[last]...)
			closers = closers[:last]
			continue
		case opCall:
			in.a = t.moved(in.a)
		case opRefFunc:
			in = op1(opGlobalGet, t.referenceTo(in.a))
		case opMemoryCopy, opMemoryFill, opMemoryInit, opTableCopy, opTableFill, opTableInit, opTableGrow:
			if length < 0 {
				length = b.newLocal(typeI32)
			}
			b.emit(tee(length))
			t.spend(b, get(length), i32(bulkShift), op(opI32ShrU))
			t.refuelIf(b)
		}
		b.emit(in)
	}
}

// measure returns the number of instructions in each loop, by label and without its inner loops,
// and whether the function calls any.
func measure(b *body) (sizes []int, calls bool) {
	sizes = make([]int, b.lastLabel+1)
	loops := []label{functionLabel} // the innermost loop, at each open block
	for _, in := range b.code {
		current := loops[len(loops)-1]
		sizes[current]++
		switch in.op {
		case opBlock, opIf:
			loops = append(loops, current)
		case opLoop:
			loops = append(loops, in.a)
		case opEnd:
			loops = loops[:len(loops)-1]
		case opCall, opCallIndirect:
			calls = true
		}
	}
	return sizes, calls
}

func cost(base, instrs int) int64 { return int64(min(base+instrs/instrsPerUnit, maxCost)) }

// spend takes amount from the fuel, and leaves on the stack whether it has run out.
func (t *meter) spend(b *body, amount ...instr) {
	b.emit(op1(opGlobalGet, t.fuel))
	b.emit(amount...)
	b.emit(op(opI32Sub), op1(opGlobalSet, t.fuel), op1(opGlobalGet, t.fuel), i32(0), op(opI32LtS))
}

func (t *meter) refuelIf(b *body) {
	b.emit(open(opIf, b.newLabel()), op1(opCall, t.refuel), op(opEnd))
}

// openLoop starts a metered loop, and returns the code that is to follow its end. Where it can, it
// keeps the call outside the loop, whose values then stay in registers:
//
//	block $done; loop $again; block $empty
//	    loop; spend; br_if $empty; ...; end
//	br $done; end; call refuel; br $again; end; end
func (t *meter) openLoop(b *body, loop instr, cost int64) []instr {
	if loop.b != blockVoid {
		b.emit(loop)
		t.spend(b, i32(cost))
		t.refuelIf(b)
		return nil
	}
	done, again, empty := b.newLabel(), b.newLabel(), b.newLabel()
	b.emit(open(opBlock, done), open(opLoop, again), open(opBlock, empty), loop)
	t.spend(b, i32(cost))
	b.emit(op1(opBrIf, empty))
	return []instr{op1(opBr, done), op(opEnd), op1(opCall, t.refuel), op1(opBr, again), op(opEnd), op(opEnd)}
}

func (t *meter) referenceTo(function int64) int64 {
	if _, ok := t.globalOf[function]; !ok {
		t.references = append(t.references, function)
		t.globalOf[function] = t.fuel + int64(len(t.references))
	}
	return t.globalOf[function]
}
