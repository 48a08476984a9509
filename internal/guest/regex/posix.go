package regex

import (
	"strings"
	"unicode/utf8"
)

// glibc's messages.
const (
	errBadPattern    = "Invalid regular expression"
	errCollation     = "Invalid collation character"
	errClassName     = "Invalid character class name"
	errBackslash     = "Trailing backslash"
	errBackref       = "Invalid back reference"
	errOpenBracket   = "Unmatched [, [^, [:, [., or [="
	errOpenParen     = `Unmatched ( or \(`
	errCloseParen    = `Unmatched ) or \)`
	errOpenBrace     = `Unmatched \{`
	errInterval      = `Invalid content of \{\}`
	errRange         = "Invalid range end"
	errNothingBefore = "Invalid preceding regular expression"
	errTooBig        = "Regular expression too big"

	// ErrBareClass is the message for [:space:] outside brackets, which sed reports in its own way.
	ErrBareClass = "character class syntax is [[:space:]], not [:space:]"
)

const maxPOSIXCount = 32767

// posixParser reads the POSIX syntaxes and Emacs's.
type posixParser struct {
	scanner
	syntax   Syntax
	extended bool
	base     int    // the groups of earlier patterns
	closed   uint16 // the groups from 1 to 9 that a back-reference may name
}

func parsePOSIX(t *tree, pattern string, o *Options) (*node, *Error) {
	p := posixParser{scanner: scanner{tree: t, options: o, pattern: pattern}, syntax: o.Syntax, base: t.groups}
	p.extended = p.syntax == Extended || p.syntax == GrepExtended || p.syntax == SedExtended || p.syntax == Awk
	if p.isSed() || p.syntax == Awk {
		p.expandEscapes()
	}
	n := p.alternation()
	return n, p.err
}

func (p *posixParser) isSed() bool  { return p.syntax == SedBasic || p.syntax == SedExtended }
func (p *posixParser) isGrep() bool { return p.syntax == GrepBasic || p.syntax == GrepExtended }

// spell returns how the syntax writes an operator, given as a basic pattern has it.
func (p *posixParser) spell(operator string) string {
	if p.extended || p.syntax == Emacs && (operator == `\+` || operator == `\?`) {
		return operator[1:]
	}
	return operator
}

func (p *posixParser) alternation() *node {
	before, after := p.closed, p.closed
	var branches []*node
	for {
		p.closed = before
		branches = append(branches, p.branch())
		after |= p.closed
		if p.err != nil || !p.take(p.spell(`\|`)) {
			p.closed = after
			return alternate(branches)
		}
	}
}

func (p *posixParser) branch() *node {
	var seq sequence
	repeats := 0
	for !p.done() {
		if c := p.pattern[p.at]; strings.IndexByte(`\|()*+?{[.^$`, c) < 0 {
			seq.addChar(&p.tree.charset, p.char(), p.options.IgnoreCase)
			continue
		}
		switch {
		case p.sees(p.spell(`\|`)), p.depth > 0 && p.sees(p.spell(`\)`)):
			return seq.node()
		case !p.repetition(&seq):
			p.atom(&seq)
			repeats = 0
		case repeats+p.depth > maxDepth:
			p.fail(errTooBig)
		default:
			repeats++
		}
	}
	return seq.node()
}

// repetition applies a repetition operator, if one comes next, to the end of seq.
func (p *posixParser) repetition(seq *sequence) bool {
	start := p.at
	leading := len(seq.items) == 0 || seq.items[len(seq.items)-1].kind == nodeAssert
	if leading && !p.extended || leading && p.syntax == Awk {
		if p.sees(`\{`) && (p.syntax == Basic || p.syntax == SedBasic) {
			p.fail(errNothingBefore)
		}
		return false
	}
	least, most, ok := p.quantifier()
	switch {
	case !ok:
		return false
	case leading && p.syntax != GrepExtended:
		p.err = nil
		p.fail(errNothingBefore)
	case leading:
		p.warnOfLeading(seq, p.pattern[start:start+1])
	case (p.syntax == Basic || p.syntax == SedBasic) && p.repeatsTwice(seq, start):
		p.fail(errNothingBefore)
	}
	if len(seq.items) > 0 {
		seq.add(repeat(seq.pop(), least, most, false))
	}
	return true
}

func (p *posixParser) repeatsTwice(seq *sequence, operator int) bool {
	return seq.items[len(seq.items)-1].kind == nodeRepeat &&
		(p.pattern[operator] == '*' || p.pattern[operator+1] == '{')
}

func (p *posixParser) warnOfLeading(seq *sequence, operator string) {
	for _, item := range seq.items {
		if item.kind != nodeAssert {
			return
		}
	}
	if operator == "{" {
		operator = "{...}"
	}
	p.tree.warnings = append(p.tree.warnings, operator+" at start of expression")
}

func (p *posixParser) quantifier() (least, most int, ok bool) {
	switch {
	case p.take("*"):
		return 0, unbounded, true
	case p.take(p.spell(`\+`)):
		return 1, unbounded, true
	case p.take(p.spell(`\?`)):
		return 0, 1, true
	case p.syntax != Emacs && p.sees(p.spell(`\{`)):
		return p.interval()
	}
	return 0, 0, false
}

// interval reads {n,m}. For grep -E and awk, a brace that starts no interval is a character.
func (p *posixParser) interval() (least, most int, ok bool) {
	start, closer := p.at, p.spell(`\}`)
	p.take(p.spell(`\{`))
	least = p.decimal()
	most = least
	if p.take(",") {
		least, most = max(least, 0), p.decimal()
	}
	switch closed := p.take(closer); {
	case !closed && (p.syntax == GrepExtended || p.syntax == Awk) && !p.sees(","):
		p.at = start
		return 0, 0, false
	case !closed && !strings.Contains(p.rest(), closer) && !p.sees(","):
		p.fail(errOpenBrace)
	case !closed || least < 0 || most != unbounded && most < least:
		p.fail(errInterval)
	case max(least, most) > maxPOSIXCount:
		p.fail(errTooBig)
	}
	return least, most, true
}

func (p *posixParser) atom(seq *sequence) {
	o := p.options
	switch {
	case p.take(p.spell(`\(`)):
		seq.add(p.group())
	case p.sees(p.spell(`\)`)) && (!p.extended || p.isSed()):
		p.fail(errCloseParen)
	case p.take("["):
		seq.add(oneOf(p.bracket()))
	case p.take("."):
		set := anyChar(o.Bytes)
		if o.Multiline || p.syntax == Emacs && !o.DotAll {
			set.without('\n')
		}
		seq.add(oneOf(set))
	case (p.extended || len(seq.items) == 0) && p.take("^"):
		seq.add(assert(startAnchor(o.Multiline)))
	case p.sees("$") && (p.extended || p.rest() == "$" || p.sees(`$\)`) || p.sees(`$\|`)):
		p.at++
		seq.add(endAnchor(o.Multiline, false))
	case p.take(`\`):
		p.escape(seq)
	default:
		seq.addChar(&p.tree.charset, p.char(), o.IgnoreCase)
	}
}

func (p *posixParser) group() *node {
	if p.depth++; p.depth > maxDepth {
		p.fail(errTooBig)
	}
	p.tree.groups++
	n := &node{kind: nodeGroup, group: p.tree.groups}
	n.subs = []*node{p.alternation()}
	if !p.take(p.spell(`\)`)) {
		p.fail(errOpenParen)
	}
	p.depth--
	p.closed |= 1 << (n.group - p.base)
	return n
}

func (p *posixParser) escape(seq *sequence) {
	if p.done() {
		p.fail(errBackslash)
		return
	}
	r := p.char()
	if r == 'y' && p.syntax == Awk {
		r = 'b'
	}
	if i := strings.IndexRune("`'bB<>", r); i >= 0 {
		seq.add(assert([...]assertion{textStart, textEnd, wordBoundary, notWordBoundary, wordStart, wordEnd}[i]))
		return
	}
	switch r {
	case 'w', 'W', 's', 'S':
		seq.add(oneOf(p.shorthand(r)))
	case '1', '2', '3', '4', '5', '6', '7', '8', '9':
		if p.syntax != Awk {
			seq.add(p.backref(int(r - '0')))
			return
		}
		fallthrough
	default:
		seq.addChar(&p.tree.charset, r, p.options.IgnoreCase)
	}
}

func (p *posixParser) shorthand(letter rune) *charSet {
	set := namedSet("space", true)
	if letter|0x20 == 'w' {
		set = namedSet("alnum", true)
		set.narrow.add('_')
	}
	if letter < 'a' {
		return set.negated(p.options.Bytes)
	}
	return set
}

func (p *posixParser) backref(group int) *node {
	if p.closed&(1<<group) == 0 {
		p.fail(errBackref)
	}
	p.tree.irregular, p.tree.stateful = true, true
	return &node{kind: nodeBackref, group: p.base + group, fold: p.options.IgnoreCase}
}

// bracket reads a bracket expression, after its "[".
func (p *posixParser) bracket() *charSet {
	set := new(charSet)
	negated := p.take("^")
	start := p.at
	if p.done() {
		p.fail(errBadPattern)
	}
	for p.err == nil && (p.at == start || !p.take("]")) {
		p.bracketItem(set, p.at == start)
	}
	if p.err == nil && (p.isGrep() || p.isSed()) && isBareClass(p.pattern[start:p.at-1]) {
		p.fail(ErrBareClass)
	}
	if p.options.IgnoreCase {
		set = set.folded(&p.tree.charset)
	}
	if negated {
		set = set.negated(p.options.Bytes)
		if p.options.Multiline {
			set.without('\n')
		}
	}
	return set
}

func isBareClass(body string) bool {
	return strings.HasPrefix(body, ":") && strings.HasSuffix(body, ":") &&
		strings.Trim(body, ":") != "" && !strings.ContainsAny(body, "-[")
}

func (p *posixParser) bracketItem(set *charSet, first bool) {
	if p.syntax != Emacs && p.take("[:") {
		name := p.bracketName(":]")
		if p.options.IgnoreCase && (name == "upper" || name == "lower") {
			name = "alpha"
		}
		class := namedSet(name, true)
		if class == nil {
			p.fail(errClassName)
			return
		}
		set.addSet(class)
		return
	}
	if !first && p.sees("-") && !p.sees("-]") && p.rest() != "-" {
		p.fail(errRange)
	}
	lo := p.bracketChar()
	hi := lo
	if !p.sees("-]") && p.take("-") {
		if p.sees("[:") || p.sees("[=") {
			p.fail(errRange)
		}
		// C.UTF-8 gives no order to the characters beyond ASCII.
		if hi = p.bracketChar(); max(lo, hi) >= utf8.RuneSelf && !p.tree.bytes && p.syntax != Awk {
			p.fail(errCollation)
		}
	}
	switch {
	case lo <= hi:
		set.addRange(lo, hi)
	case p.syntax != Emacs:
		p.fail(errRange)
	}
}

func (p *posixParser) bracketChar() rune {
	var name string
	switch {
	case p.take("[."):
		name = p.bracketName(".]")
	case p.take("[="):
		name = p.bracketName("=]")
	default:
		if p.syntax == Awk {
			p.take(`\`)
		}
		if p.done() {
			p.fail(errOpenBracket)
			return 0
		}
		return p.char()
	}
	if len(name) != 1 {
		p.fail(errCollation)
		return 0
	}
	return byteChar(name[0])
}

func (p *posixParser) bracketName(closer string) string {
	name, _, found := strings.Cut(p.rest(), closer)
	if !found {
		p.fail(errOpenBracket)
		return ""
	}
	p.at += len(name) + len(closer)
	return name
}

// expandEscapes replaces the escapes by which sed and awk name bytes. That comes before parsing
// because several of them may make one character.
func (p *posixParser) expandEscapes() {
	if !strings.Contains(p.pattern, `\`) {
		return
	}
	out := make([]byte, 0, len(p.pattern))
	for p.at < len(p.pattern) {
		start := p.at
		p.at++
		if p.pattern[start] == '\\' && p.at < len(p.pattern) {
			if c := p.byteEscape(); c >= 0 {
				out = append(out, byte(c))
				continue
			}
			p.at = start + 2
		}
		out = append(out, p.pattern[start:p.at]...)
	}
	p.pattern, p.at = string(out), 0
}

// byteEscape reads what follows a backslash, and returns the byte that it names or -1.
func (p *posixParser) byteEscape() int {
	c := p.pattern[p.at]
	if p.syntax == Awk && '0' <= c && c <= '7' {
		return p.number(8, 3)
	}
	p.at++
	switch {
	case c == 'x':
		return p.number(16, 2)
	case c == 'b' && p.syntax == Awk:
		return '\b'
	case c == 'd' && p.isSed():
		return p.number(10, 3)
	case c == 'o' && p.isSed():
		return p.number(8, 3)
	case c == 'c' && p.isSed() && !p.done():
		if p.sees(`\\`) {
			p.at++
		}
		return int(p.tree.foldKey(p.char())&0xff) ^ 0x40
	}
	return int(controlEscape(rune(c)))
}
