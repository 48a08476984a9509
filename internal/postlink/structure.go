package postlink

import (
	"cmp"
	"slices"
)

// part is a node, or a loop. The parts of a function or loop are in an order in which every branch
// goes forward, except those to the first part of a loop, which is a node and is called its head.
type part struct {
	nodes []int64 // all that it holds, in order of index; one, unless it is a loop
	head  int64
	parts []*part // nil unless it is a loop
	// before ends where the part begins, and again starts a loop over.
	before, again label
}

// structurer turns a graph into blocks and loops. WebAssembly cannot enter a loop in the middle,
// which resuming needs, and Go's goto too. So such an entry sets localPC and goes to the loop's
// start, which passes it on. Only loops that have such entries pay for the test.
type structurer struct {
	*graph
	body *body
	// entered says of each node whether it is reached other than by a direct branch.
	entered []bool
	// path has, for each node, the parts that hold it, from the outermost in.
	path [][]*part
}

func (g *graph) structure(b *body) {
	s := &structurer{graph: g, body: b, entered: make([]bool, len(g.nodes)), path: make([][]*part, len(g.nodes))}
	function := new(part)
	for i, n := range g.all() {
		function.nodes = append(function.nodes, i)
		s.entered[i] = n.resumable && i > 0
	}
	s.divide(function)

	b.rewrite()
	b.emit(op1(opGlobalGet, globalSP))
	starting := []instr{get(localPC), i32(g.nodes[0].lastPC), op(opI32LeU)}
	if s.dispatches(function) { // a resumed function has its frame already
		b.emit(i32(g.frameSize+addressSize), i32(addressSize))
		b.emit(starting...)
		b.emit(op(opSelect))
	} else {
		b.emit(i32(g.frameSize + addressSize))
	}
	b.emit(op(opI32Sub), set(localSP))
	b.emit(g.prologue...)
	s.emitParts(function, starting...)
	b.emit(op(opUnreachable))
}

// divide finds the parts of a function or loop whose nodes and head are known.
func (s *structurer) divide(whole *part) {
	whole.parts = s.components(whole)
	owner := map[int64]*part{}
	for _, p := range whole.parts {
		p.before, p.head = s.body.newLabel(), -1
		for _, i := range p.nodes {
			owner[i], s.path[i] = p, append(s.path[i], p)
		}
	}
	loops := map[*part]bool{}
	for _, i := range whole.nodes {
		for branch := range s.nodes[i].branches() {
			switch to := owner[branch.a]; {
			case to == nil || branch.a == whole.head:
			case to == owner[i]:
				loops[to] = true
			case to.head < 0:
				to.head = branch.a
			case to.head != branch.a:
				s.entered[branch.a] = true
			}
		}
	}
	for _, p := range whole.parts {
		if p.head < 0 {
			p.head = p.nodes[0]
		}
		if loops[p] {
			p.again = s.body.newLabel()
			s.divide(p)
		}
	}
}

// components returns the strongly connected components of whole, less the branches to its head,
// with the head first and each before all that it leads to. This is Tarjan's algorithm.
func (s *structurer) components(whole *part) []*part {
	const finished = 1 << 30
	order := make(map[int64]int, len(whole.nodes)) // zero until visited
	for _, i := range whole.nodes {
		order[i] = 0
	}
	var parts []*part
	var stack []int64
	var visit func(int64) int
	visit = func(i int64) int {
		if order[i] > 0 {
			return order[i]
		}
		stack = append(stack, i)
		height := len(stack)
		order[i] = height
		low := height
		for _, next := range s.successors(i) {
			if _, inside := order[next]; inside && next != whole.head {
				low = min(low, visit(next))
			}
		}
		if low < height {
			return low
		}
		parts, stack = append(parts, &part{nodes: slices.Sorted(slices.Values(stack[height-1:]))}), stack[:height-1]
		for _, member := range parts[len(parts)-1].nodes {
			order[member] = finished
		}
		return finished
	}
	visit(whole.head)
	head := parts[len(parts)-1]
	parts = parts[:len(parts)-1]
	for _, i := range whole.nodes { // those that only a recovered panic reaches
		visit(i)
	}
	parts = append(parts, head)
	slices.Reverse(parts)
	return parts
}

// successors lists first what is to be placed last: cold nodes, and then as Go placed them.
func (s *structurer) successors(i int64) []int64 {
	var next []int64
	for branch := range s.nodes[i].branches() {
		next = append(next, branch.a)
	}
	rank := func(i int64) int64 {
		if s.nodes[i].cold {
			return i + int64(len(s.nodes))
		}
		return i
	}
	slices.SortFunc(next, func(a, b int64) int { return cmp.Compare(rank(b), rank(a)) })
	return next
}

// dispatches reports whether a function or loop can be entered other than at its head.
func (s *structurer) dispatches(p *part) bool {
	return slices.ContainsFunc(p.nodes, func(i int64) bool { return s.entered[i] && i != p.head })
}

// emitParts emits a function's or loop's content. atHead tells that localPC names no other entry.
func (s *structurer) emitParts(whole *part, atHead ...instr) {
	b := s.body
	for _, p := range slices.Backward(whole.parts) {
		b.emit(open(opBlock, p.before))
	}
	if s.dispatches(whole) {
		b.emit(atHead...)
		b.emit(op1(opBrIf, whole.parts[0].before))
		s.emitDispatch(whole)
	}
	for _, p := range whole.parts {
		b.emit(op(opEnd))
		if p.parts == nil {
			s.emitNode(p.head)
			continue
		}
		b.emit(open(opLoop, p.again))
		s.emitParts(p, get(localPC), op(opI32Eqz))
		b.emit(op(opEnd))
	}
}

// emitDispatch goes to the part that holds the entry that localPC names.
func (s *structurer) emitDispatch(whole *part) {
	var previous *part
	var lastPC int64
	for _, i := range whole.nodes {
		if !s.entered[i] {
			continue
		}
		p := s.path[i][slices.Index(s.path[i], whole)+1]
		if previous != nil && p != previous {
			s.body.emit(get(localPC), i32(lastPC), op(opI32LeU), op1(opBrIf, previous.before))
		}
		previous, lastPC = p, s.nodes[i].lastPC
	}
	s.body.emit(op1(opBr, previous.before))
}

func (s *structurer) emitNode(i int64) {
	for _, in := range s.nodes[i].code {
		switch in.op {
		case opBr:
			s.emitJump(i, in)
		case opBrIf:
			s.emitBranch(i, in)
		default:
			s.body.emit(in)
		}
	}
}

// emitBranch emits a conditional branch. wazero does not fuse a comparison with a br_if to a place
// where paths meet, so that becomes an if, whose first arm is the one to be laid out in line.
func (s *structurer) emitBranch(from int64, in instr) {
	b, target := s.body, s.nodes[in.a]
	destination, _, setsPC := s.route(from, in.a)
	direct := s.path[in.a][len(s.path[in.a])-1].before == destination && target.arrivals == 1 && !s.entered[in.a]
	if !setsPC && in.b == 0 && (direct || !b.code[len(b.code)-1].op.compares()) {
		b.emit(op1(opBrIf, destination))
		return
	}
	if staysInLoop := len(s.path[from]) > 1 && s.path[from][len(s.path[from])-2].again == destination; staysInLoop {
		b.emit(open(opIf, b.newLabel()))
	} else {
		p := peephole{code: b.code}
		p.add(op(opI32Eqz))
		b.code = p.code
		b.emit(open(opIf, b.newLabel()), op(opElse))
	}
	s.emitJump(from, in)
	b.emit(op(opEnd))
}

func (s *structurer) emitJump(from int64, in instr) {
	destination, pc, setsPC := s.route(from, in.a)
	if setsPC {
		s.body.emit(i32(pc), set(localPC))
	}
	if in.b != 0 {
		s.body.emit(i64(in.b), set(s.returnAddress))
	}
	s.body.emit(op1(opBr, destination))
}

// route returns the label that leads from one node to another, and what localPC must then hold.
func (s *structurer) route(from, to int64) (destination label, pc int64, setsPC bool) {
	depth := 0
	for p := s.path[to][0]; p.parts != nil && p == s.path[from][depth] && p.head != to; p = s.path[to][depth] {
		depth++
	}
	p := s.path[to][depth]
	if p.head != to {
		pc = s.nodes[to].firstPC
	}
	if p == s.path[from][depth] {
		return p.again, pc, s.dispatches(p)
	}
	return p.before, pc, s.dispatches(p)
}
