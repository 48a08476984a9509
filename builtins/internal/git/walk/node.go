package walk

import (
	"slices"

	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
)

// Flags say what a walk knows of a commit.
type Flags uint16

// The flags that a caller may give to [Walk.Add], or read.
const (
	Excluded   Flags = 1 << iota // reachable from a negated revision
	Left                         // reachable from the left side of A...B
	Boundary                     // not in the result, but a parent of a commit that is
	Equivalent                   // the other side of A...B has the same change

	bottom    // negated by name
	queued    // has been in the queue
	expanded  // its parents have been queued
	unchanged // does not touch the paths
	dropped   // returned already, or ruled out
	childShown
	scratch
)

// Node is a commit in a walk. Its Commit is nil until it has been loaded.
type Node struct {
	*repo.Commit
	ID repo.ID
	// Edges lead to the parents, less those that simplification has dropped or replaced.
	Edges []Edge
	// Source is the revision by which the commit was reached.
	Source string

	flags Flags
	// children counts those not yet placed, during a sort.
	children int
	// simple is the commit that stands for this one once merges are simplified.
	simple *Node
}

// Edge leads to a parent.
type Edge struct {
	*Node
	// same says that the child leaves the paths as they are in this parent.
	same bool
}

// Is reports whether the node has any of the flags.
func (n *Node) Is(flags Flags) bool { return n.flags&flags != 0 }

// ParentIDs lists the commits that Edges lead to.
func (n *Node) ParentIDs() []repo.ID {
	ids := make([]repo.ID, len(n.Edges))
	for i, e := range n.Edges {
		ids[i] = e.ID
	}
	return ids
}

// relevant commits are those in the range, and those named as its ends.
func (n *Node) relevant() bool { return n.flags&(Excluded|bottom) != Excluded }

// judge decides whether n is unchanged. Irrelevant parents count only if there are no others.
func (n *Node) judge(edges []Edge) {
	anyRelevant := slices.ContainsFunc(edges, func(e Edge) bool { return e.relevant() })
	n.flags |= unchanged
	for _, e := range edges {
		if !e.same && (e.relevant() || !anyRelevant) {
			n.flags &^= unchanged
		}
	}
}

// dropDuplicateEdges keeps the first edge to each parent.
func (n *Node) dropDuplicateEdges() {
	kept := n.Edges[:0]
	for _, e := range n.Edges {
		if !slices.ContainsFunc(kept, func(k Edge) bool { return k.Node == e.Node }) {
			kept = append(kept, e)
		}
	}
	n.Edges = kept
}

// Queue gives up its items newest first, and those of one date in the order that they came.
type Queue[T comparable] struct {
	heap   []queueItem[T]
	serial int
}

type queueItem[T comparable] struct {
	value  T
	date   int64
	serial int
}

func (q *Queue[T]) before(i, j int) bool {
	a, b := &q.heap[i], &q.heap[j]
	return a.date > b.date || a.date == b.date && a.serial < b.serial
}

// Len returns the number of items.
func (q *Queue[T]) Len() int { return len(q.heap) }

// Push adds an item.
func (q *Queue[T]) Push(value T, date int64) {
	q.serial++
	q.heap = append(q.heap, queueItem[T]{value, date, q.serial})
	for i := len(q.heap) - 1; i > 0 && q.before(i, (i-1)/2); i = (i - 1) / 2 {
		q.heap[i], q.heap[(i-1)/2] = q.heap[(i-1)/2], q.heap[i]
	}
}

// Pop removes the first item, of which there must be one.
func (q *Queue[T]) Pop() T {
	value, last := q.heap[0].value, len(q.heap)-1
	q.heap[0], q.heap = q.heap[last], q.heap[:last]
	for i, child := 0, 1; child < last; i, child = child, 2*child+1 {
		if child+1 < last && q.before(child+1, child) {
			child++
		}
		if !q.before(child, i) {
			break
		}
		q.heap[i], q.heap[child] = q.heap[child], q.heap[i]
	}
	return value
}

// Any reports whether some item passes the test.
func (q *Queue[T]) Any(test func(T) bool) bool {
	return slices.ContainsFunc(q.heap, func(item queueItem[T]) bool { return test(item.value) })
}
