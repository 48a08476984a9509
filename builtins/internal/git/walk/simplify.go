package walk

import "slices"

// simplify finds whether n is unchanged, and follows only the parent that explains it if so.
func (w *Walk) simplify(n *Node) {
	switch {
	case w.Same == nil || w.Sparse && len(n.Edges) == 1:
		return
	case len(n.Edges) == 0:
		if w.Same(nil, n) {
			n.flags |= unchanged
		}
		return
	}
	edges := w.followed(n)
	for i := range edges {
		e := &edges[i]
		w.load(e.Node)
		if e.same = w.Same(e.Node, n); e.same && !w.FullHistory && e.relevant() {
			n.Edges = edges[i : i+1]
			n.flags |= unchanged
			return
		}
	}
	n.judge(edges)
}

// soleParent returns the one parent through which n's history goes on, or nil.
func (w *Walk) soleParent(n *Node) *Node {
	edges := w.followed(n)
	if len(edges) > 1 {
		edges = relevantEdges(n)
	}
	if len(edges) != 1 {
		return nil
	}
	return edges[0].Node
}

// rewriteParents makes each edge of n lead to the nearest ancestor that is a change.
func (w *Walk) rewriteParents(n *Node) {
	var kept []Edge
	for _, e := range n.Edges {
		if e.Node = w.nearestChange(e.Node); e.Node != nil {
			kept = append(kept, e)
		}
	}
	n.Edges = kept
	n.dropDuplicateEdges()
}

func (w *Walk) nearestChange(n *Node) *Node {
	for steps := 0; ; steps++ {
		if !w.listed {
			w.load(n)
			w.expand(n)
		}
		if n.Is(Excluded) || !n.Is(unchanged) {
			return n
		}
		if len(n.Edges) == 0 {
			return nil
		}
		next := w.soleParent(n)
		if next == nil {
			return n
		}
		if n = next; steps > len(w.nodes) {
			DieOfCycle()
		}
	}
}

// simplifyMerges drops the merges that bring in no change. The list is sorted, so going through it
// backwards meets parents first.
func (w *Walk) simplifyMerges() {
	for _, n := range slices.Backward(w.list) {
		if n.simple = n; n.Is(Excluded) || len(n.Edges) == 0 {
			continue
		}
		for i, e := range w.followed(n) {
			if e.simple != nil {
				n.Edges[i].Node = e.simple
			}
		}
		if !w.FirstParent && len(n.Edges) > 1 {
			w.dropNeedlessEdges(n)
		}
		if parent := w.soleParent(n); parent != nil && n.Is(unchanged) {
			n.simple = parent
		}
	}
	w.list = slices.DeleteFunc(w.list, func(n *Node) bool { return n.simple != n })
}

// dropNeedlessEdges drops the parents that are ancestors of others or empty roots, unless n would
// lose the only one that it is the same as.
func (w *Walk) dropNeedlessEdges(n *Node) {
	n.dropDuplicateEdges()
	needless := make([]bool, len(n.Edges))
	firstSame, keepsSame := -1, false
	for i, e := range n.Edges {
		needless[i] = len(n.Edges) > 1 && (len(e.Edges) == 0 && e.Is(unchanged) ||
			slices.ContainsFunc(n.Edges, func(other Edge) bool { return other.Node != e.Node && w.reaches(other.Node, e.Node) }))
		if keepsSame = keepsSame || e.same && !needless[i]; e.same && firstSame < 0 {
			firstSame = i
		}
	}
	var kept []Edge
	for i, e := range n.Edges {
		if !needless[i] || !keepsSame && i == firstSame {
			kept = append(kept, e)
		}
	}
	if len(kept) == 1 || len(kept) < len(n.Edges) && !n.Is(unchanged) {
		n.judge(kept)
	}
	n.Edges = kept
}

// reaches reports whether the edges, as they now are, lead from one node to the other.
func (w *Walk) reaches(from, to *Node) bool {
	w.load(from)
	w.load(to)
	found := []*Node{from}
	for i := 0; i < len(found) && !to.Is(scratch); i++ {
		for _, e := range found[i].Edges {
			if found[i].Time >= to.Time { // Below the range, commits have yet to be read.
				w.load(e.Node)
			}
			if !e.Is(scratch) {
				e.flags |= scratch
				found = append(found, e.Node)
			}
		}
	}
	reached := to.Is(scratch)
	for _, n := range found {
		n.flags &^= scratch
	}
	return reached
}
