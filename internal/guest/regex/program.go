package regex

import "slices"

type opcode uint8

const (
	// These three consume a character.

	opChar opcode = iota // arg
	opFold               // one whose fold key is arg
	opSet                // one in sets[arg]

	opSplit  // go to next, or else to alt; arg numbers the split for the backtracker's memo, or is -1
	opAssert // assertion arg holds
	opMatch
	opFail

	// The rest are only for the backtracker.

	opSave     // store the position in slot arg
	opClose    // end the group of nodes[arg]
	opProgress // go to alt if the position is still that of slot arg
	opSpecial  // do what the irregular nodes[arg] says; its own program starts at alt
	opReturn   // leave a called group
)

type instruction struct {
	op        opcode
	next, alt int32
	arg       int32
}

// program is an NFA over characters.
type program struct {
	*tree
	code  []instruction
	start int32
	sets  []*charSet
	nodes []*node
	// slots counts the backtracker's registers: the bounds of each group, where each open group
	// began, and where the turn of each loop began that might match nothing.
	slots      int
	splits     int
	assertions bool
	alphabet   *alphabet
}

// accepts reports whether an instruction that consumes a character takes r.
func (p *program) accepts(in *instruction, r rune) bool {
	switch in.op {
	case opChar:
		return r == in.arg
	case opFold:
		return p.foldKey(r) == in.arg
	default:
		return p.sets[in.arg].has(r)
	}
}

// openSlot returns the slot that holds the start of a group until it closes.
func (p *program) openSlot(group int) int32 { return int32(2*(p.groups+1) + group) }

// purpose is what a program is for. For scanning, the irregular parts of a pattern are replaced by
// regular ones that match at least as much.
type purpose uint8

const (
	forScanning purpose = iota
	forScanningBack
	forBacktracking
)

type compiler struct {
	*program
	purpose purpose
	nested  int     // the depth of look-around and atomic groups
	calls   []int32 // the instructions that call a group
}

func compile(t *tree, purpose purpose) *program {
	c := compiler{purpose: purpose, program: &program{
		tree: t, code: make([]instruction, 0, t.root.size()+4), slots: 3 * (t.groups + 1),
	}}
	c.start = c.node(t.root, c.emit(opMatch, 0, 0))
	c.linkCalls()
	return c.program
}

func (c *compiler) emit(op opcode, arg, next int32) int32 {
	c.code = append(c.code, instruction{op: op, arg: arg, next: next})
	return int32(len(c.code) - 1)
}

func (c *compiler) emitNode(op opcode, n *node, next int32) int32 {
	c.nodes = append(c.nodes, n)
	return c.emit(op, int32(len(c.nodes)-1), next)
}

func (c *compiler) split(first, second int32) int32 {
	pc := c.emit(opSplit, -1, first)
	c.code[pc].alt = second
	if c.nested == 0 && !c.stateful {
		c.code[pc].arg = int32(c.splits)
		c.splits++
	}
	return pc
}

// node compiles n to go on at next, and returns its entry.
func (c *compiler) node(n *node, next int32) int32 {
	switch n.kind {
	case nodeConcat:
		for i := range n.subs {
			next = c.node(n.subs[c.fromEnd(i, len(n.subs))], next)
		}
		return next
	case nodeAlternate:
		return c.alternate(factor(n.subs), next)
	case nodeLiteral:
		op := opChar
		if n.fold {
			op = opFold
		}
		for i := range n.text {
			next = c.emit(op, n.text[c.fromEnd(i, len(n.text))], next)
		}
		return next
	case nodeSet:
		if len(c.sets) == 0 || c.sets[len(c.sets)-1] != n.set {
			c.sets = append(c.sets, n.set)
		}
		return c.emit(opSet, int32(len(c.sets)-1), next)
	case nodeAssert:
		c.assertions = true
		return c.emit(opAssert, int32(n.assertion), next)
	case nodeRepeat:
		return c.repeat(n, next)
	default:
		if c.purpose == forBacktracking {
			return c.special(n, next)
		}
		return c.approximate(n, next)
	}
}

// fromEnd returns the index of the item, among n, that a scan meets i places before the last.
func (c *compiler) fromEnd(i, n int) int {
	if c.purpose == forScanningBack {
		return i
	}
	return n - 1 - i
}

func (c *compiler) alternate(subs []*node, next int32) int32 {
	if len(subs) == 0 {
		return c.emit(opFail, 0, 0)
	}
	entry := c.node(subs[len(subs)-1], next)
	for _, sub := range slices.Backward(subs[:len(subs)-1]) {
		entry = c.split(c.node(sub, next), entry)
	}
	return entry
}

func (c *compiler) repeat(n *node, next int32) int32 {
	entry, copies := next, n.min
	if n.max == unbounded {
		entry = c.loop(n, next)
		copies--
	}
	for range n.max - n.min {
		entry = c.choice(c.node(n.subs[0], entry), next, n.lazy)
	}
	for range copies {
		entry = c.node(n.subs[0], entry)
	}
	return entry
}

func (c *compiler) choice(more, enough int32, lazy bool) int32 {
	if lazy {
		return c.split(enough, more)
	}
	return c.split(more, enough)
}

// loop compiles x+, or x* if n.min is 0.
func (c *compiler) loop(n *node, next int32) int32 {
	again := c.choice(0, next, n.lazy)
	least, _ := n.subs[0].width()
	var body int32
	if least == 0 && c.irregular && c.purpose == forBacktracking {
		slot := int32(c.slots)
		c.slots++
		check := c.emit(opProgress, slot, again)
		c.code[check].alt = next
		body = c.emit(opSave, slot, c.node(n.subs[0], check))
	} else {
		body = c.node(n.subs[0], again)
	}
	if n.lazy {
		c.code[again].alt = body
	} else {
		c.code[again].next = body
	}
	switch {
	case n.min > 0:
		return body
	case least == 0: // As (x+)?, so that one empty turn is possible.
		return c.choice(body, next, n.lazy)
	}
	return again
}

func (c *compiler) approximate(n *node, next int32) int32 {
	switch n.kind {
	case nodeGroup, nodeAtomic:
		return c.node(n.subs[0], next)
	case nodeBackref, nodeCall:
		return c.node(repeat(oneOf(anyChar(true)), 0, unbounded, false), next)
	default:
		return next
	}
}

func (c *compiler) special(n *node, next int32) int32 {
	switch n.kind {
	case nodeGroup:
		return c.emit(opSave, c.openSlot(n.group), c.node(n.subs[0], c.emitNode(opClose, n, next)))
	case nodeKeep:
		return c.emit(opSave, 0, next)
	default:
	}
	pc := c.emitNode(opSpecial, n, next)
	if n.kind == nodeCall {
		c.calls = append(c.calls, pc)
	}
	if len(n.subs) > 0 {
		c.nested++
		entry := c.node(n.subs[0], c.emit(opMatch, 0, 0))
		c.code[pc].alt = entry
		c.nested--
	}
	return pc
}

// linkCalls compiles each called group once more, as a subroutine.
func (c *compiler) linkCalls() {
	if len(c.calls) == 0 {
		return
	}
	entries := make([]int32, c.groups+1)
	for len(c.calls) > 0 { // A subroutine may add calls.
		pc := c.calls[0]
		c.calls = c.calls[1:]
		group := c.nodes[c.code[pc].arg].group
		if entries[group] == 0 {
			entries[group] = c.node(c.root.findGroup(group), c.emit(opReturn, 0, 0))
		}
		c.code[pc].alt = entries[group]
	}
}

// findGroup returns the node of a group within n, or nil. Group 0 is n itself.
func (n *node) findGroup(group int) *node {
	if group == 0 || n.kind == nodeGroup && n.group == group {
		return n
	}
	for _, sub := range n.subs {
		if found := sub.findGroup(group); found != nil {
			return found
		}
	}
	return nil
}
