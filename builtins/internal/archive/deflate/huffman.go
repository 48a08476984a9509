package deflate

import (
	"math/bits"
	"slices"
)

// symbol is a member of one of the alphabets, with its Huffman code.
type symbol struct{ count, length, code int }

// cost returns the bits that all uses of the symbols take.
func cost(symbols []symbol) (total int) {
	for _, s := range symbols {
		total += s.count * s.length
	}
	return total
}

// node is a leaf, which has its symbol's number, or a branch of a Huffman tree.
type node struct{ weight, height, parent, depth int }

// tree is a Huffman tree being built. Its heap, which starts at 1, holds the nodes without a parent.
type tree struct {
	nodes []node
	heap  []int
}

func (t *tree) precedes(i, j int) bool {
	a, b := &t.nodes[t.heap[i]], &t.nodes[t.heap[j]]
	return a.weight < b.weight || a.weight == b.weight && a.height <= b.height
}

func (t *tree) sink(i int) {
	for child := 2 * i; child < len(t.heap); i, child = child, 2*child {
		if child+1 < len(t.heap) && t.precedes(child+1, child) {
			child++
		}
		if t.precedes(i, child) {
			return
		}
		t.heap[i], t.heap[child] = t.heap[child], t.heap[i]
	}
}

// join pairs nodes until one is left, and returns the others, lightest first.
func (t *tree) join() (joined []int) {
	for i := len(t.heap) / 2; i >= 1; i-- {
		t.sink(i)
	}
	for last := len(t.heap) - 1; last > 1; last-- {
		first := t.heap[1]
		t.heap[1], t.heap = t.heap[last], t.heap[:last]
		t.sink(1)
		joined = append(joined, first, t.heap[1])
		a, b, parent := &t.nodes[first], &t.nodes[t.heap[1]], len(t.nodes)
		a.parent, b.parent, t.heap[1] = parent, parent, parent
		t.nodes = append(t.nodes, node{weight: a.weight + b.weight, height: max(a.height, b.height) + 1})
		t.sink(1)
	}
	return joined
}

// chooseLengths gives each symbol in use a length up to limit, and returns symbols as far as the
// last of them.
func chooseLengths(symbols []symbol, limit int) []symbol {
	t := tree{nodes: make([]node, len(symbols), 2*len(symbols)), heap: make([]int, 1, len(symbols)+1)}
	used := 0
	for i, s := range symbols {
		if t.nodes[i].weight = max(s.count, 1); s.count > 0 {
			t.heap, used = append(t.heap, i), i+1
		}
	}
	for len(t.heap) < 3 { // Some decoders want two codes at least.
		spare := 0
		if used < 3 {
			spare, used = used, used+1
		}
		t.heap = append(t.heap, spare)
	}
	joined := t.join()
	var perLength [longestCode + 1]int
	tooDeep := 0
	for _, i := range slices.Backward(joined) {
		n := &t.nodes[i]
		if n.depth = t.nodes[n.parent].depth + 1; n.depth > limit {
			n.depth = limit
			tooDeep++
		}
		if i < len(symbols) {
			symbols[i].length = n.depth
			perLength[n.depth]++
		}
	}
	if tooDeep > 0 {
		rebalance(symbols, joined, perLength[:limit+1], tooDeep)
	}
	return symbols[:used]
}

// rebalance makes room for the nodes that were cut short at the longest length, by moving shallower
// leaves down, and then deals out the lengths anew.
func rebalance(symbols []symbol, lightestFirst, perLength []int, tooDeep int) {
	length := len(perLength) - 1
	for ; tooDeep > 0; tooDeep -= 2 {
		shorter := length - 1
		for perLength[shorter] == 0 {
			shorter--
		}
		perLength[shorter]--
		perLength[shorter+1] += 2
		perLength[length]--
	}
	for _, i := range lightestFirst {
		if i < len(symbols) {
			for perLength[length] == 0 {
				length--
			}
			symbols[i].length = length
			perLength[length]--
		}
	}
}

// assignCodes gives the symbols the canonical codes for their lengths, with the first bit lowest.
func assignCodes(symbols []symbol) {
	var perLength, next [longestCode + 1]int
	for _, s := range symbols {
		perLength[s.length]++
	}
	for length := 2; length <= longestCode; length++ {
		next[length] = (next[length-1] + perLength[length-1]) << 1
	}
	for i := range symbols {
		if s := &symbols[i]; s.length > 0 {
			s.code = int(bits.Reverse16(uint16(next[s.length])) >> (16 - s.length))
			next[s.length]++
		}
	}
}
