package regex

import (
	"slices"
	"strings"
	"unicode"
)

const maxPerlCount = 65535

// perlFlags are the settings that a pattern can change with (?i) and the like.
type perlFlags struct {
	fold, multiline, dotAll, spaced bool
	ungreedy, ascii, raw, noCapture bool
}

// perlParser reads PCRE's syntax, and Rust's, which is nearly a part of it.
type perlParser struct {
	scanner
	perlFlags
	rust    bool
	looking int // the depth of look-around
	// references are the nodes that name a group, which may come later in the pattern.
	references []reference
}

type reference struct {
	node *node
	name string
}

func parsePerl(t *tree, pattern string, o *Options) (*node, *Error) {
	p := perlParser{scanner: scanner{tree: t, options: o, pattern: pattern}, rust: o.Syntax == Rust}
	p.perlFlags = perlFlags{
		fold: o.IgnoreCase, multiline: o.Multiline, dotAll: o.DotAll, ascii: o.ASCIIClasses || t.bytes, raw: t.bytes,
	}
	for !p.rust && (p.take("(*UTF)") || p.take("(*UTF8)") || p.sees("(*UCP)")) {
		p.ascii = !p.take("(*UCP)") && p.ascii
	}
	n := alternate(p.branches(false))
	if !p.done() {
		p.reject(p.at, p.at+1, "unopened group", "unmatched closing parenthesis")
	}
	for _, ref := range p.references {
		if ref.name != "" {
			ref.node.group = t.groupIndex(ref.name)
		}
		if ref.node.group < 0 || ref.node.group > t.groups {
			p.fail("reference to non-existent subpattern")
		}
	}
	return n, p.err
}

// reject fails with the message of the syntax at hand.
func (p *perlParser) reject(start, end int, rust, pcre string) {
	if p.rust {
		p.failAt(start, end, rust)
	} else {
		p.fail(pcre)
	}
}

func (p *perlParser) unsupported(what string) {
	if p.err == nil {
		p.fail(what + " in a pattern")
		p.err.Unsupported = true
	}
}

// irregular returns n, and notes that the DFA cannot decide on the pattern.
func (p *perlParser) irregular(n *node) *node {
	p.tree.irregular = true
	return n
}

// refer returns a node that refers to a group by its number, or its name if that is not empty.
func (p *perlParser) refer(kind nodeKind, group int, name string) *node {
	n := p.irregular(&node{kind: kind, group: group, fold: p.fold})
	p.references = append(p.references, reference{n, name})
	p.tree.stateful = true
	return n
}

// branches reads alternatives. With renumber, the groups of each count from the same number.
func (p *perlParser) branches(renumber bool) (branches []*node) {
	first, most := p.tree.groups, p.tree.groups
	for {
		if renumber {
			p.tree.groups = first
		}
		branches = append(branches, p.branch())
		most = max(most, p.tree.groups)
		if p.err != nil || !p.take("|") {
			p.tree.groups = most
			return branches
		}
	}
}

func (p *perlParser) branch() *node {
	var seq sequence
	repeats := 0
	for p.skipSpace(); !p.done() && !p.sees("|") && !p.sees(")"); p.skipSpace() {
		start := p.at
		least, most, ok := p.quantifier(len(seq.items) > 0)
		switch {
		case !ok:
			p.atom(&seq)
			repeats = 0
		case len(seq.items) == 0, !p.rust && (repeats > 0 || seq.items[len(seq.items)-1].kind == nodeAssert):
			p.reject(start, start+1, "repetition operator missing expression", "quantifier does not follow a repeatable item")
		case repeats+p.depth > maxDepth:
			p.fail(errTooBig)
		default:
			n := repeat(seq.pop(), least, most, p.take("?") != p.ungreedy)
			if !p.rust && p.take("+") {
				n = p.irregular(&node{kind: nodeAtomic, subs: []*node{n}})
			}
			seq.add(n)
			repeats++
		}
	}
	return seq.node()
}

// skipSpace steps over the blanks and comments of (?x).
func (p *perlParser) skipSpace() {
	for p.spaced && !p.done() {
		switch {
		case p.take("#"):
			comment, _, _ := strings.Cut(p.rest(), "\n")
			p.at += len(comment)
		case strings.IndexByte(" \t\n\r\f\v", p.pattern[p.at]) >= 0:
			p.at++
		default:
			return
		}
	}
}

func (p *perlParser) quantifier(hasOperand bool) (least, most int, ok bool) {
	switch {
	case p.take("*"):
		return 0, unbounded, true
	case p.take("+"):
		return 1, unbounded, true
	case p.take("?"):
		return 0, 1, true
	case !p.sees("{"):
		return 0, 0, false
	case p.rust && !hasOperand:
		return 0, 0, true
	}
	return p.interval()
}

// interval reads {n,m}. For PCRE, a brace that starts no interval is a character.
func (p *perlParser) interval() (least, most int, ok bool) {
	start := p.at
	p.at++
	least = p.count(start)
	if most = least; p.take(",") {
		if most = unbounded; !p.sees("}") {
			most = p.count(start)
		}
	}
	switch closed := least >= 0 && p.take("}"); {
	case !closed && !p.rust:
		p.at = start
		return 0, 0, false
	case !closed:
		p.failAt(start, p.at, "unclosed counted repetition")
	case most != unbounded && most < least:
		p.reject(start, p.at, "invalid repetition count range, the start must be <= the end", "numbers out of order in {} quantifier")
	case !p.rust && max(least, most) > maxPerlCount:
		p.fail("number too big in {} quantifier")
	}
	return least, most, true
}

func (p *perlParser) count(brace int) int {
	if !p.rust {
		return p.decimal()
	}
	if p.done() {
		p.failAt(brace, p.at, "unclosed counted repetition")
	}
	p.at = len(p.pattern) - len(strings.TrimLeft(p.rest(), " \t"))
	n := p.decimal()
	if n < 0 {
		p.fail("repetition quantifier expects a valid decimal")
	}
	p.at = len(p.pattern) - len(strings.TrimLeft(p.rest(), " \t"))
	return n
}

func (p *perlParser) atom(seq *sequence) {
	start := p.at
	switch r := p.char(); r {
	case '(':
		if n := p.group(start); n != nil {
			seq.add(n)
		}
	case '[':
		seq.add(oneOf(p.class(start)))
	case '.':
		seq.add(p.dot(p.dotAll))
	case '^':
		seq.add(assert(startAnchor(p.multiline)))
	case '$':
		seq.add(endAnchor(p.multiline, p.options.CRLF))
	case '\\':
		p.escape(seq, start)
	default:
		p.addChar(seq, r)
	}
}

func (p *perlParser) dot(all bool) *node {
	set := anyChar(p.raw)
	if !all {
		set.without('\n')
	}
	if p.options.CRLF && p.options.RejectNewline {
		set.without('\r')
	}
	return oneOf(set)
}

func (p *perlParser) addChar(seq *sequence, r rune) {
	if r == rune(p.tree.terminator) && p.options.RejectNewline {
		p.fail(ErrNewline)
	}
	p.noteCase(r)
	seq.addChar(&p.tree.charset, r, p.fold)
}

func (p *perlParser) noteCase(r rune) {
	p.tree.hasChars = true
	p.tree.hasUpper = p.tree.hasUpper || p.options.SmartCase && unicode.IsUpper(r)
}

// group reads what follows "(". It returns nil for what matches nothing, such as (?i).
func (p *perlParser) group(open int) *node {
	if !p.rust {
		if n, ok := p.pcreGroup(open); ok {
			return n
		}
	}
	switch {
	case p.take("?=") || p.take("?!") || p.take("?<=") || p.take("?<!"):
		p.failAt(open, p.at, ErrLookAround)
		return nil
	case p.take("?P<"):
		return p.capture(open, p.name(">"))
	case p.take("?"):
		outer := p.perlFlags
		if p.setFlags(); p.take(")") {
			return nil
		}
		p.take(":")
		n := alternate(p.body(open, false))
		p.perlFlags = outer
		return &node{kind: nodeConcat, subs: []*node{n}}
	case p.noCapture:
		return alternate(p.body(open, false))
	}
	return p.capture(open, "")
}

// body reads the alternatives of a group, and its ")".
func (p *perlParser) body(open int, renumber bool) []*node {
	outer := p.perlFlags
	if p.depth++; p.depth > maxDepth/4 {
		p.reject(open, open+1, "exceed the maximum number of nested parentheses/brackets (250)", "parentheses are too deeply nested")
	}
	branches := p.branches(renumber)
	if !p.take(")") {
		p.reject(open, open+1, "unclosed group", "missing closing parenthesis")
	}
	p.depth--
	p.perlFlags = outer
	return branches
}

func (p *perlParser) capture(open int, name string) *node {
	p.tree.groups++
	n := &node{kind: nodeGroup, group: p.tree.groups}
	if name != "" {
		if earlier := p.tree.groupIndex(name); earlier >= 0 && earlier != n.group {
			p.reject(p.at-len(name)-1, p.at-1, "duplicate capture group name",
				"two named subpatterns have the same name (PCRE2_DUPNAMES not set)")
		}
		p.tree.names = append(p.tree.names, groupName{name, n.group})
	}
	n.subs = []*node{alternate(p.body(open, false))}
	return n
}

// name reads the name of a group, and the closer after it.
func (p *perlParser) name(closer string) string {
	start := p.at
	for !p.done() && wordBits().has(p.pattern[p.at]) {
		p.at++
	}
	name := p.pattern[start:p.at]
	switch {
	case !p.take(closer):
		p.reject(p.at, p.at+1, "invalid capture group character", "syntax error in subpattern name (missing terminator?)")
	case name == "":
		p.reject(start, start, "empty capture group name", "subpattern name expected")
	case name[0] <= '9':
		p.reject(start, start+1, "invalid capture group character", "subpattern name must start with a non-digit")
	}
	return name
}

func (p *perlParser) setFlags() {
	const pcreMessage = "unrecognized character after (? or (?-"
	for on := true; p.err == nil && !p.sees(":") && !p.sees(")"); {
		if p.done() {
			p.reject(p.at, p.at, "expected flag but got end of regex", "missing closing parenthesis")
			return
		}
		start := p.at
		switch r := p.char(); {
		case r == '-' && on:
			on = false
		case r == 'i':
			p.fold = on
		case r == 'm':
			p.multiline = on
		case r == 's':
			p.dotAll = on
		case r == 'x':
			p.spaced = on
		case r == 'U':
			p.ungreedy = on
		case r == 'u' && p.rust:
			p.ascii, p.raw = !on, !on
		case r == 'n' && !p.rust:
			p.noCapture = on
		case r == '^' && !p.rust:
			p.fold, p.multiline, p.dotAll, p.spaced, p.noCapture = false, false, false, false, false
		case r == 'J' && !p.rust:
			p.unsupported("(?J)")
		default:
			p.reject(start, p.at, "unrecognized flag", pcreMessage)
		}
	}
}

// pcreGroup reads the kinds of group that Rust lacks.
func (p *perlParser) pcreGroup(open int) (n *node, ok bool) {
	switch {
	case p.take("?#"):
		comment, _, closed := strings.Cut(p.rest(), ")")
		if p.at += len(comment); !closed || !p.take(")") {
			p.fail("missing ) after (?# comment")
		}
	case p.sees("?=") || p.sees("?!") || p.sees("?<=") || p.sees("?<!"):
		n = p.lookAround(open)
	case p.take("?>"):
		n = p.irregular(&node{kind: nodeAtomic, subs: []*node{alternate(p.body(open, false))}})
	case p.take("?|"):
		n = alternate(p.body(open, true))
	case p.take("?<"):
		n = p.capture(open, p.name(">"))
	case p.take("?'"):
		n = p.capture(open, p.name("'"))
	case p.take("?P="):
		n = p.refer(nodeBackref, 0, p.name(")"))
	case p.take("?P>") || p.take("?&"):
		n = p.refer(nodeCall, 0, p.name(")"))
	case p.take("?R)"):
		n = p.refer(nodeCall, 0, "")
	case p.take("?("):
		n = p.conditional(open)
	case p.take("*SKIP)"):
		p.tree.stateful = true
		n = p.irregular(&node{kind: nodeSkip})
	case p.take("*F)") || p.take("*FAIL)"):
		n = alternate(nil)
	case p.sees("*") && len(p.rest()) > 1 && unicode.IsLetter(rune(p.rest()[1])):
		verb, _, _ := strings.Cut(p.rest(), ")")
		p.unsupported("(" + verb + ")")
	case p.sees("?") && startsNumber(p.rest()[1:]):
		p.at++
		n = p.target(nodeCall, ")")
	default:
		return nil, false
	}
	return n, true
}

func startsNumber(s string) bool {
	s = strings.TrimLeft(s, "+-")
	return s != "" && '0' <= s[0] && s[0] <= '9'
}

// target reads a group's name or number, which may be relative, and the closer after it.
func (p *perlParser) target(kind nodeKind, closer string) *node {
	if !startsNumber(p.rest()) {
		return p.refer(kind, 0, p.name(closer))
	}
	var group int
	switch {
	case p.take("+"):
		group = p.tree.groups + p.decimal()
	case p.take("-"):
		group = p.tree.groups + 1 - p.decimal()
	default:
		group = p.decimal()
	}
	if !p.take(closer) {
		p.fail("missing closing parenthesis")
	}
	return p.refer(kind, group, "")
}

func (p *perlParser) lookAround(open int) *node {
	n := p.irregular(&node{kind: nodeAhead})
	if p.take("?"); p.take("<") {
		n.kind = nodeBehind
	}
	n.negated = p.char() == '!'
	p.looking++
	branches := p.body(open, false)
	p.looking--
	n.subs = []*node{alternate(branches)}
	if n.kind == nodeBehind {
		n.min, n.max = n.subs[0].width()
		if slices.ContainsFunc(branches, func(b *node) bool { least, most := b.width(); return least != most }) {
			p.fail("lookbehind assertion is not fixed length")
		}
	}
	return n
}

// conditional reads what follows "(?(", as a choice between the condition and its opposite.
func (p *perlParser) conditional(open int) *node {
	var condition *node
	switch {
	case p.take("DEFINE)"):
		return alternate([]*node{concat(alternate(nil), alternate(p.body(open, false))), concat()})
	case p.sees("?=") || p.sees("?!") || p.sees("?<=") || p.sees("?<!"):
		condition = p.lookAround(open)
	case p.take("<"):
		condition = p.target(nodeGroupUsed, ">)")
	default:
		condition = p.target(nodeGroupUsed, ")")
	}
	branches := append(p.body(open, false), concat())
	if len(branches) > 3 {
		p.fail("conditional subpattern contains more than two branches")
	}
	opposite := &node{kind: nodeAhead, negated: true, subs: []*node{condition}}
	return alternate([]*node{concat(condition, branches[0]), concat(opposite, branches[1])})
}
