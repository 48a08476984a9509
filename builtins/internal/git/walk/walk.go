// Package walk lists commits as git's revision walk does: the same ones, in the same order, and
// with the same parents once history has been simplified.
package walk

import (
	"math"
	"slices"

	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
)

// DieOfCycle ends the command because a commit is its own ancestor, as grafts can make it.
func DieOfCycle() { repo.Dief("the history has a cycle") }

// Order is the order of the result.
type Order uint8

// The orders. All but the first put children before their parents, and so read the whole range.
const (
	Newest Order = iota
	Topological
	CommitDate
	AuthorDate
)

// Unlimited stands for no limit on a count.
const Unlimited = -1

// Options select commits. [NewOptions] gives the defaults.
type Options struct {
	Order          Order
	Reverse        bool
	MaxCount, Skip int
	// Since and Until bound the commit date. The walk does not go on past a commit older than Since.
	Since, Until           int64
	MinParents, MaxParents int
	FirstParent            bool
	// NoWalk lists only the commits that were added, and with Unsorted in that order.
	NoWalk, Unsorted    bool
	AncestryPath        bool
	LeftOnly, RightOnly bool
	WithBoundary        bool
	// Accept, unless it is nil, filters the result.
	Accept func(*Node) bool

	// PatchID, unless it is nil, serves to mark commits as Equivalent, or with CherryPick to drop them.
	PatchID    func(*Node) string
	CherryPick bool

	// Same, unless it is nil, simplifies history. It says whether child leaves all that is of
	// interest as it is in parent, which is nil for a root.
	Same                                func(parent, child *Node) bool
	FullHistory, Sparse, SimplifyMerges bool
	// Trace, unless it is nil, sees every candidate, children first, and says whether to keep it.
	Trace func(*Node) bool
	// RewriteParents makes edges skip the commits that simplification has left out.
	RewriteParents bool
}

// NewOptions returns the options that select every commit.
func NewOptions() Options {
	return Options{MaxCount: Unlimited, MaxParents: Unlimited, Since: math.MinInt64, Until: math.MaxInt64}
}

// Walk is one pass over the history.
type Walk struct {
	Options

	repo  *repo.Repo
	nodes map[repo.ID]*Node
	tips  []*Node
	queue Queue[*Node]

	started bool
	// indexed says that git would sort with the help of its commit-graph file, which changes the
	// order: commits after Until take part, and parents that are not followed do not.
	indexed bool
	// listed says that the candidates have been worked out ahead, and are in list.
	listed bool
	list   []*Node
	// edge holds the parents of the commits returned so far. Once those run out it is the boundary.
	edge       []*Node
	atBoundary bool
	reversed   []*Node
}

// New returns a walk with nothing to list. Its options may change until the first call of Next.
func New(r *repo.Repo, options Options) *Walk {
	return &Walk{Options: options, repo: r, nodes: map[repo.ID]*Node{}}
}

func (w *Walk) node(id repo.ID) *Node {
	n := w.nodes[id]
	if n == nil {
		n = &Node{ID: id}
		w.nodes[id] = n
	}
	return n
}

func (w *Walk) load(n *Node) {
	if n.Commit != nil {
		return
	}
	commit := w.repo.Commit(n.ID)
	n.Commit, n.Edges = commit, make([]Edge, len(commit.Parents))
	for i, id := range commit.Parents {
		n.Edges[i].Node = w.node(id)
	}
}

// Add adds a commit to start from, with Excluded or Left or neither. Under NoWalk it may be called
// again once Next has given nil.
func (w *Walk) Add(id repo.ID, flags Flags, source string) {
	n := w.node(id)
	if n.flags |= flags; flags&Excluded != 0 {
		n.flags |= bottom
		w.NoWalk = false
	}
	if n.Source == "" {
		n.Source = source
	}
	if w.load(n); !n.Is(queued) {
		n.flags |= queued
		if w.tips = append(w.tips, n); w.started {
			w.queue.Push(n, n.Time)
		}
	}
}

// Visit returns a commit that was found some other way, as in a reflog, if the options select it.
// Its date is not checked.
func (w *Walk) Visit(id repo.ID) *Node {
	n := w.node(id)
	w.load(n)
	if w.simplify(n); !w.fits(n) {
		return nil
	}
	return n
}

func (w *Walk) start() {
	w.started = true
	if w.NoWalk && w.Unsorted {
		w.listed, w.list = true, w.tips
		for _, n := range w.tips {
			w.simplify(n)
		}
		return
	}
	excluding := false
	for _, n := range w.tips {
		if w.queue.Push(n, n.Time); n.Is(Excluded) {
			excluding = true
			w.excludeAncestors(n)
		}
	}
	limited := excluding || w.AncestryPath || w.LeftOnly || w.RightOnly || w.SimplifyMerges
	if !w.NoWalk && (limited || w.Order != Newest) {
		w.indexed = !limited && hasCommitGraph(w.repo)
		w.listAhead()
	}
}

func hasCommitGraph(r *repo.Repo) bool {
	exists := func(name string) bool { return r.Proc().Access(r.GitPath("objects/info/"+name), 0) == nil }
	return (exists("commit-graph") || exists("commit-graphs/commit-graph-chain")) && !r.IsShallow() && r.Config.Bool("core.commitgraph", true)
}

// excludeAncestors passes the exclusion down as far as commits have been read, by whomever.
// How far that is decides which merges a simplified history keeps.
func (w *Walk) excludeAncestors(n *Node) {
	for stack := slices.Clone(n.Edges); len(stack) > 0; {
		top := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; !top.Is(Excluded) {
			if top.flags |= Excluded; w.repo.Parsed(top.ID) {
				w.load(top.Node)
			}
			stack = append(stack, top.Edges...)
		}
	}
}

// expand queues the parents of n.
func (w *Walk) expand(n *Node) {
	if n.Is(expanded) {
		return
	}
	n.flags |= expanded
	edges, inherited := n.Edges, Excluded
	if !n.Is(Excluded) {
		if w.simplify(n); w.NoWalk {
			return
		}
		edges, inherited = w.followed(n), n.flags&Left
	}
	for _, e := range edges {
		w.load(e.Node)
		if e.flags |= inherited; inherited == Excluded {
			w.excludeAncestors(e.Node)
		} else if e.Source == "" {
			e.Source = n.Source
		}
		if !e.Is(queued) {
			e.flags |= queued
			w.queue.Push(e.Node, e.Time)
		}
	}
}

func (w *Walk) followed(n *Node) []Edge {
	if w.FirstParent && len(n.Edges) > 1 {
		return n.Edges[:1]
	}
	return n.Edges
}

// Next returns the next commit, or nil.
func (w *Walk) Next() *Node {
	if !w.started {
		if w.start(); w.Reverse {
			for n := w.forward(); n != nil; n = w.forward() {
				w.reversed = append(w.reversed, n)
			}
		}
	}
	if !w.Reverse {
		return w.forward()
	}
	last := len(w.reversed) - 1
	if last < 0 {
		return nil
	}
	n := w.reversed[last]
	w.reversed = w.reversed[:last]
	return n
}

// Uncount keeps the commit last returned from counting towards MaxCount.
func (w *Walk) Uncount() {
	if w.MaxCount >= 0 && !w.atBoundary {
		w.MaxCount++
	}
}

func (w *Walk) forward() *Node {
	for w.MaxCount != 0 && !w.atBoundary {
		n := w.nextSelected()
		if n == nil {
			break
		}
		if w.Skip > 0 {
			w.Skip--
			continue
		}
		if n.flags |= dropped; w.MaxCount > 0 {
			w.MaxCount--
		}
		for _, e := range n.Edges {
			if w.WithBoundary && !e.Is(childShown|dropped) {
				e.flags |= childShown
				w.edge = append(w.edge, e.Node)
			}
		}
		return n
	}
	return w.nextBoundary()
}

func (w *Walk) nextBoundary() *Node {
	if !w.atBoundary && w.WithBoundary {
		w.atBoundary = true
		w.edge = slices.DeleteFunc(w.edge, func(n *Node) bool { return n.Is(dropped) })
		for _, n := range w.edge {
			w.load(n)
		}
		slices.Reverse(w.edge)
		w.edge = w.sorted(w.edge)
	}
	if len(w.edge) == 0 {
		return nil
	}
	n := w.edge[0]
	w.edge = w.edge[1:]
	n.flags |= Boundary | dropped
	return n
}

func (w *Walk) nextSelected() *Node {
	for {
		var n *Node
		switch {
		case w.listed && len(w.list) > 0:
			n, w.list = w.list[0], w.list[1:]
		case !w.listed && w.queue.Len() > 0:
			if n = w.queue.Pop(); n.Time < w.Since {
				continue
			}
			w.expand(n)
		default:
			return nil
		}
		if !w.selects(n) {
			continue
		}
		if w.prunes() && w.RewriteParents {
			w.rewriteParents(n)
		}
		return n
	}
}

func (w *Walk) prunes() bool { return w.Same != nil && !w.Sparse }

func (w *Walk) selects(n *Node) bool {
	w.load(n)
	return !n.Is(dropped|Excluded) && n.Time <= w.Until && w.fits(n)
}

func (w *Walk) fits(n *Node) bool {
	switch parents := len(n.Edges); {
	case parents < w.MinParents || w.MaxParents >= 0 && parents > w.MaxParents:
		return false
	case w.Accept != nil && !w.Accept(n):
		return false
	case w.prunes() && n.Is(unchanged):
		// A merge stays if it ties lines of the result together.
		return w.RewriteParents && len(relevantEdges(n)) > 1
	}
	return true
}

func relevantEdges(n *Node) []Edge {
	return slices.DeleteFunc(slices.Clone(n.Edges), func(e Edge) bool { return !e.relevant() })
}

// Drawn returns the parents of n that the walk is going to list.
func (w *Walk) Drawn(n *Node) []*Node {
	var parents []*Node
	for _, e := range w.followed(n) {
		if e.Is(childShown) || w.selects(e.Node) {
			parents = append(parents, e.Node)
		}
	}
	return parents
}
