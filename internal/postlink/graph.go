package postlink

import (
	"iter"
	"slices"
)

// Instructions that exist only in a graph.
const (
	opFrame   opcode = 0xff00 + iota // the stack pointer at the function's entry, plus a
	opFrame64                        // the same as an i64
	opPointer                        // the i64 local a, as an i32
)

// graph is a Go function as its compiler saw it, before its jumps became a loop around a table.
type graph struct {
	nodes     []*node // the first is the entry; nil where one has been dropped
	frameSize int64
	// returnAddress is a local. A br_if whose b is not zero puts that in it, for a cold node's call.
	returnAddress int64
	// prologue runs before any node, once localSP is set.
	prologue []instr
}

// node is code without blocks, whose branches hold the indexes of nodes. It ends in a br, a return
// or an unreachable.
type node struct {
	code []instr
	// firstPC and lastPC are the range of Go's numbers for places in it.
	firstPC, lastPC int64
	// resumable says that the function can be entered here.
	resumable bool
	// recovers says that it is entered after a panic, even if nothing leads to it.
	recovers bool
	cold     bool
	// arrivals counts the branches that lead here.
	arrivals int
}

// branches yields the node's branches.
func (n *node) branches() iter.Seq[*instr] {
	return func(yield func(*instr) bool) {
		for i := range n.code {
			if in := &n.code[i]; (in.op == opBr || in.op == opBrIf) && !yield(in) {
				return
			}
		}
	}
}

// all yields the nodes that remain, and their indexes.
func (g *graph) all() iter.Seq2[int64, *node] {
	return func(yield func(int64, *node) bool) {
		for i, n := range g.nodes {
			if n != nil && !yield(int64(i), n) {
				return
			}
		}
	}
}

// simplify makes the nodes as long as it can, since it is within a node that checks are shared.
func (g *graph) simplify() {
	for _, n := range g.all() {
		for branch := range n.branches() {
			branch.a = g.skipEmpty(branch.a)
		}
	}
	g.dropUnreachable()
	for i, n := range g.all() {
		for {
			g.branchToCold(n)
			last := n.code[len(n.code)-1]
			if last.op != opBr || last.a == i || g.nodes[last.a].arrivals > 1 || g.nodes[last.a].resumable {
				break
			}
			next := g.nodes[last.a]
			n.code = append(n.code[:len(n.code)-1], next.code...)
			g.nodes[last.a] = nil
		}
	}
}

// skipEmpty follows nodes that only jump, though not for ever.
func (g *graph) skipEmpty(target int64) int64 {
	for range 8 {
		if n := g.nodes[target]; n.code[0].op == opBr && !n.resumable {
			target = n.code[0].a
		}
	}
	return target
}

// dropUnreachable counts the arrivals, and drops the nodes that have none.
func (g *graph) dropUnreachable() {
	var visit func(int64)
	visit = func(i int64) {
		n := g.nodes[i]
		if n.arrivals++; n.arrivals == 1 {
			for branch := range n.branches() {
				visit(branch.a)
			}
		}
	}
	for i, n := range g.all() {
		if i == 0 || n.recovers {
			visit(i)
		}
	}
	for i, n := range g.all() {
		if n.arrivals == 0 {
			g.nodes[i] = nil
		}
	}
}

// branchToCold swaps the two ways out of a node, if that makes the cold one the conditional one.
func (g *graph) branchToCold(n *node) {
	at := len(n.code) - 2
	if at < 0 || n.code[at].op != opBrIf || n.code[at+1].op != opBr {
		return
	}
	if taken, other := n.code[at].a, n.code[at+1].a; g.nodes[other].cold && !g.nodes[taken].cold {
		n.code = slices.Replace(n.code, at, at+2, op(opI32Eqz), op1(opBrIf, other), op1(opBr, taken))
	}
}
