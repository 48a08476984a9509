package regex

import (
	"cmp"
	"slices"
	"strings"
)

type nodeKind uint8

const (
	nodeConcat    nodeKind = iota // subs in turn; with none, the empty string
	nodeAlternate                 // one of subs; with none, no match
	nodeLiteral                   // text
	nodeSet                       // one character of set
	nodeAssert                    // assertion
	nodeGroup                     // subs[0], captured as group
	nodeRepeat                    // subs[0], min to max times

	// The rest are irregular: beyond a DFA.

	nodeBackref   // the text of group
	nodeAhead     // subs[0] matches from here
	nodeBehind    // subs[0], of min to max characters, matches up to here
	nodeAtomic    // subs[0], never re-entered
	nodeKeep      // \K
	nodeSkip      // (*SKIP)
	nodeResumed   // \G
	nodeCall      // the pattern of group
	nodeGroupUsed // group has matched
)

const (
	unbounded = -1
	// maxDepth bounds the nesting of a pattern, and with it all recursion over the tree.
	maxDepth = 1000
	// maxGrowth bounds the instructions that counted repetition may add to a program.
	maxGrowth = 1 << 21
)

type node struct {
	kind      nodeKind
	assertion assertion
	fold      bool // for a literal, whose text then holds fold keys, and a back-reference
	lazy      bool
	negated   bool // for look-around and nodeGroupUsed
	group     int
	min, max  int
	text      []rune
	set       *charSet
	subs      []*node
}

// tree is a parsed pattern.
type tree struct {
	charset
	root     *node
	groups   int
	names    []groupName
	warnings []string
	// hasChars and hasUpper say whether the pattern spells out any character, and any upper-case one.
	hasChars, hasUpper bool

	longest   bool // leftmost-longest, not leftmost-first
	irregular bool
	stateful  bool // whether the rest matches can depend on more than the position
	anchored  bool // every match starts at the start of the text
}

type groupName struct {
	name  string
	group int
}

func (t *tree) groupIndex(name string) int {
	for _, n := range t.names {
		if n.name == name {
			return n.group
		}
	}
	return -1
}

func (t *tree) parse(patterns []string, o *Options) error {
	t.longest = o.Syntax < Rust
	t.charset = charset{bytes: o.Bytes, terminator: o.terminator(), unicodeRules: !t.longest}
	if o.Syntax == Rust && len(patterns) == 1 && strings.HasPrefix(patterns[0], "(?-u") {
		t.bytes = true
	}
	branches := make([]*node, len(patterns))
	length := 0
	for i, pattern := range patterns {
		var err *Error
		if branches[i], err = t.parseOne(pattern, o); err != nil {
			return err
		}
		length += len(pattern)
	}
	t.root = confine(alternate(branches), o)
	if t.root.size() > maxGrowth+2*length {
		return &Error{Message: "Regular expression too big"}
	}
	t.anchored = t.root.anchored()
	return nil
}

func (t *tree) parseOne(pattern string, o *Options) (*node, *Error) {
	if o.Syntax >= Rust {
		return parsePerl(t, pattern, o)
	}
	if o.Syntax != Fixed {
		return parsePOSIX(t, pattern, o)
	}
	var seq sequence
	for rest := view(pattern); len(rest) > 0; {
		r, size := t.decode(rest)
		seq.addChar(&t.charset, r, o.IgnoreCase)
		rest = rest[size:]
	}
	return seq.node(), nil
}

// confine surrounds n with the assertions of Options.Word and Options.Whole.
func confine(n *node, o *Options) *node {
	switch {
	case o.Whole:
		return concat(assert(startAnchor(o.Multiline)), n, endAnchor(o.Multiline, o.CRLF))
	case o.Word && o.ASCIIClasses:
		return concat(assert(noWordBefore|asciiOnly), n, assert(noWordAfter|asciiOnly))
	case o.Word:
		return concat(assert(noWordBefore), n, assert(noWordAfter))
	}
	return n
}

func startAnchor(multiline bool) assertion {
	if multiline {
		return lineStart
	}
	return textStart
}

func endAnchor(multiline, crlf bool) *node {
	end := assert(textEnd)
	if multiline {
		end.assertion = lineEnd
	}
	if crlf {
		return concat(repeat(&node{kind: nodeLiteral, text: []rune{'\r'}}, 0, 1, true), end)
	}
	return end
}

func assert(a assertion) *node { return &node{kind: nodeAssert, assertion: a} }

func oneOf(s *charSet) *node { return &node{kind: nodeSet, set: s} }

func concat(subs ...*node) *node {
	if len(subs) == 1 {
		return subs[0]
	}
	return &node{kind: nodeConcat, subs: subs}
}

func alternate(subs []*node) *node {
	if len(subs) == 1 {
		return subs[0]
	}
	return &node{kind: nodeAlternate, subs: subs}
}

func repeat(sub *node, least, most int, lazy bool) *node {
	return &node{kind: nodeRepeat, subs: []*node{sub}, min: least, max: most, lazy: lazy}
}

// sequence builds a concatenation, and joins neighbouring characters into literals.
type sequence struct {
	items []*node
	open  bool // the last item is a literal that may grow
}

func (s *sequence) add(n *node) { s.items, s.open = append(s.items, n), false }

func (s *sequence) addChar(cs *charset, r rune, fold bool) {
	if !s.open || s.items[len(s.items)-1].fold != fold {
		s.add(&node{kind: nodeLiteral, fold: fold, text: make([]rune, 0, 16)})
		s.open = true
	}
	if fold {
		r = cs.foldKey(r)
	}
	last := s.items[len(s.items)-1]
	last.text = append(last.text, r)
}

// pop removes the operand of a repetition: the last item, or the last character of a literal.
func (s *sequence) pop() *node {
	last := s.items[len(s.items)-1]
	if n := len(last.text) - 1; s.open && n > 0 {
		char := &node{kind: nodeLiteral, fold: last.fold, text: last.text[n:]}
		last.text, s.open = last.text[:n], false
		return char
	}
	s.items, s.open = s.items[:len(s.items)-1], false
	return last
}

func (s *sequence) node() *node { return concat(s.items...) }

// size estimates the instructions that n compiles to. It stops counting far above any limit.
func (n *node) size() int {
	const ceiling = 1 << 40
	total := 1 + len(n.text)
	for _, sub := range n.subs {
		total = min(total+sub.size(), ceiling)
	}
	if n.kind == nodeRepeat {
		total = min(total*max(n.min, n.max, 1), ceiling)
	}
	return total
}

func (n *node) anchored() bool {
	switch n.kind {
	case nodeAssert:
		return n.assertion == textStart
	case nodeConcat, nodeGroup:
		return len(n.subs) > 0 && n.subs[0].anchored()
	case nodeAlternate:
		return !slices.ContainsFunc(n.subs, func(sub *node) bool { return !sub.anchored() })
	default:
		return false
	}
}

func (n *node) spansLines(terminator rune) bool {
	return n.kind == nodeAssert && n.assertion <= lineEnd || n.kind == nodeSet && n.set.has(terminator) ||
		slices.Contains(n.text, terminator) ||
		slices.ContainsFunc(n.subs, func(sub *node) bool { return sub.spansLines(terminator) })
}

// width returns the least and the most characters that n can match. The most may be unbounded.
func (n *node) width() (least, most int) {
	switch n.kind {
	case nodeLiteral:
		return len(n.text), len(n.text)
	case nodeSet:
		return 1, 1
	case nodeBackref, nodeCall:
		return 0, unbounded
	case nodeRepeat:
		least, most = n.subs[0].width()
		if most != 0 && (most == unbounded || n.max == unbounded) {
			return least * n.min, unbounded
		}
		return least * n.min, most * n.max
	case nodeConcat, nodeAlternate, nodeGroup, nodeAtomic:
		return n.widthOfSubs()
	default:
		return 0, 0
	}
}

func (n *node) widthOfSubs() (least, most int) {
	endless := false
	for i, sub := range n.subs {
		lo, hi := sub.width()
		endless = endless || hi == unbounded
		if n.kind == nodeAlternate && i > 0 {
			least, most = min(least, lo), max(most, hi)
		} else {
			least, most = least+lo, most+hi
		}
	}
	if endless {
		most = unbounded
	}
	return least, most
}

// factor returns alternatives equal to subs in which literals share their common beginnings, so
// that a state of the DFA stays small even for thousands of them.
func factor(subs []*node) []*node {
	var out []*node
	for len(subs) > 0 {
		n := 0
		for n < len(subs) && subs[n].kind == nodeLiteral && subs[n].fold == subs[0].fold {
			n++
		}
		if n < 2 {
			out, subs = append(out, subs[0]), subs[1:]
			continue
		}
		out, subs = appendFactored(out, slices.Clone(subs[:n])), subs[n:]
	}
	return out
}

// appendFactored may reorder literals that start differently, since at most one of them matches.
func appendFactored(out, literals []*node) []*node {
	slices.SortStableFunc(literals, func(a, b *node) int { return cmp.Compare(a.text[0], b.text[0]) })
	for len(literals) > 0 {
		prefix, n := literals[0].text, 1
		for ; n < len(literals) && literals[n].text[0] == prefix[0]; n++ {
			text, common := literals[n].text, 1
			for common < min(len(prefix), len(text)) && text[common] == prefix[common] {
				common++
			}
			prefix = prefix[:common]
		}
		out, literals = append(out, withPrefix(prefix, literals[:n])), literals[n:]
	}
	return out
}

func withPrefix(prefix []rune, literals []*node) *node {
	if len(literals) == 1 {
		return literals[0]
	}
	tails := make([]*node, len(literals))
	for i, literal := range literals {
		tails[i] = concat()
		if tail := literal.text[len(prefix):]; len(tail) > 0 {
			*tails[i] = node{kind: nodeLiteral, fold: literal.fold, text: tail}
		}
	}
	return concat(&node{kind: nodeLiteral, fold: literals[0].fold, text: prefix}, alternate(tails))
}
