package awk

import "math/bits"

// dense holds integer keys from 0 up, in order, in leaves of adjacent keys. Like gawk's, it refuses
// a key whose leaf would leave too many slots empty.
type dense struct {
	// trees[0] has the keys below 1<<smallBits, and each later one those of one more bit.
	trees           []*node
	count, capacity int
}

const (
	smallBits  = 10
	mostUnused = 2 << smallBits
)

// node covers an aligned range of keys. A branch has children, each for 1<<shift keys.
type node struct {
	children []*node
	shift    uint8

	cells []cell
	used  []bool
	count int
}

// treeOf returns the tree for k, and how many bits of a key vary within it.
func treeOf(k int32) (tree, width int) {
	if k < 1<<smallBits {
		return 0, smallBits
	}
	width = bits.Len32(uint32(k)) - 1
	return width - smallBits + 1, width
}

// leaf returns the link to the leaf for k, or nil if there is none.
func (d *dense) leaf(k int32) **node {
	tree, _ := treeOf(k)
	if k < 0 || tree >= len(d.trees) {
		return nil
	}
	for place := &d.trees[tree]; *place != nil; {
		n := *place
		if n.children == nil {
			return place
		}
		place = &n.children[int(k>>(n.shift&31))&(len(n.children)-1)]
	}
	return nil
}

func (d *dense) find(k int32) *cell {
	if place := d.leaf(k); place != nil {
		n := *place
		if i := int(k) & (len(n.cells) - 1); n.used[i] {
			return &n.cells[i]
		}
	}
	return nil
}

// add takes a key that is not there. It returns nil to refuse it.
func (d *dense) add(k int32) *cell {
	tree, width := treeOf(k)
	estimate := width
	for estimate >= smallBits {
		estimate = (estimate + 1) / 2
	}
	if d.capacity+1<<estimate-d.count > mostUnused {
		return nil
	}
	for len(d.trees) <= tree {
		d.trees = append(d.trees, nil)
	}
	place := &d.trees[tree]
	for branch := true; branch; branch = width > smallBits {
		shift := (width + 1) / 2
		if *place == nil {
			*place = &node{children: make([]*node, 1<<(width-shift)), shift: uint8(shift)}
		}
		children := (*place).children
		place, width = &children[int(k>>shift)&(len(children)-1)], shift
	}
	if *place == nil {
		*place = &node{cells: make([]cell, 1<<width), used: make([]bool, 1<<width)}
	}
	n, i := *place, int(k)&(1<<width-1)
	if n.count == 0 {
		d.capacity += len(n.cells)
	}
	n.used[i] = true
	n.count++
	d.count++
	return &n.cells[i]
}

func (d *dense) remove(k int32) bool {
	c := d.find(k)
	if c == nil {
		return false
	}
	place := d.leaf(k)
	n := *place
	*c, n.used[int(k)&(len(n.used)-1)] = cell{}, false
	d.count--
	if n.count--; n.count == 0 {
		d.capacity -= len(n.cells)
		if int(k) >= len(n.cells) { // the first leaf stays for reuse
			*place = nil
		}
	}
	return true
}

// clear keeps the first leaf if it holds everything, as it does after most calls of split.
func (d *dense) clear() {
	if place := d.leaf(0); place != nil && (*place).count == d.count {
		n := *place
		clear(n.cells)
		clear(n.used)
		n.count = 0
	} else {
		d.trees = nil
	}
	d.count, d.capacity = 0, 0
}

func (d *dense) appendTo(list []element) []element {
	for tree, n := range d.trees {
		first := 0
		if tree > 0 {
			first = 1 << (smallBits + tree - 1)
		}
		list = n.appendTo(list, first)
	}
	return list
}

func (n *node) appendTo(list []element, first int) []element {
	if n == nil {
		return list
	}
	for i, child := range n.children {
		list = child.appendTo(list, first+i<<n.shift)
	}
	for i, used := range n.used {
		if used {
			list = append(list, element{integerKey(first + i), &n.cells[i]})
		}
	}
	return list
}
