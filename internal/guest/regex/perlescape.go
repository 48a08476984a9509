package regex

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Messages after which ripgrep gives advice.
const (
	ErrNewline    = "a line cannot hold its terminator"
	ErrLookAround = "look-around, including look-ahead and look-behind, is not supported"
	ErrBackrefs   = "backreferences are not supported"
)

// escape reads what follows a backslash outside a class.
func (p *perlParser) escape(seq *sequence, start int) {
	if !p.rust && p.take("Q") {
		for !p.done() && !p.take(`\E`) {
			p.addChar(seq, p.char())
		}
		return
	}
	if !p.rust && p.take("E") {
		return
	}
	if n := p.escapedNode(); n != nil {
		seq.add(n)
	} else if set := p.escapedSet(start); set != nil {
		seq.add(oneOf(set))
	} else {
		p.addChar(seq, p.escapedChar(start))
	}
}

// escapedNode reads an escape that is neither a character nor a class, if one comes next.
func (p *perlParser) escapedNode() *node {
	var ascii assertion
	if p.ascii {
		ascii = asciiOnly
	}
	switch {
	case p.take("A"):
		return assert(textStart)
	case p.take("z"):
		return assert(textEnd)
	case p.take("b"):
		return assert(wordBoundary | ascii)
	case p.take("B"):
		return assert(notWordBoundary | ascii)
	case p.rust:
		return nil
	}
	return p.pcreEscape()
}

func (p *perlParser) pcreEscape() *node {
	literal := func(text ...rune) *node { return &node{kind: nodeLiteral, text: text} }
	switch {
	case p.take("K"):
		if p.looking > 0 {
			p.fail(`\K is not allowed in lookarounds (but see PCRE2_EXTRA_ALLOW_LOOKAROUND_BSK)`)
		}
		return p.irregular(&node{kind: nodeKeep})
	case p.take("G"):
		return p.irregular(&node{kind: nodeResumed})
	case p.take("Z"):
		return p.irregular(&node{kind: nodeAhead, subs: []*node{concat(repeat(literal('\n'), 0, 1, false), assert(textEnd))}})
	case p.take("N"):
		return p.dot(false)
	case p.take("R"):
		return p.irregular(&node{kind: nodeAtomic, subs: []*node{alternate([]*node{literal('\r', '\n'), oneOf(setOf(isVertical))})}})
	case p.take("g{") || p.take("k{"):
		return p.target(nodeBackref, "}")
	case p.take("g<"):
		return p.target(nodeCall, ">")
	case p.take("g'"):
		return p.target(nodeCall, "'")
	case p.take("k<"):
		return p.target(nodeBackref, ">")
	case p.take("k'"):
		return p.target(nodeBackref, "'")
	case p.take("g"):
		return p.target(nodeBackref, "")
	case p.sees("X") || p.sees("C"):
		p.unsupported(`\` + p.rest()[:1])
	}
	start := p.at
	if n := p.decimal(); n > 0 && p.pattern[start] != '0' && (n < 10 || n <= p.tree.groups) {
		return p.refer(nodeBackref, n, "")
	}
	p.at = start
	return nil
}

func isVertical(r rune) bool {
	return '\n' <= r && r <= '\r' || r == 0x85 || r == 0x2028 || r == 0x2029
}

// escapedSet reads an escape that is a class, if one comes next.
func (p *perlParser) escapedSet(start int) *charSet {
	if p.done() {
		return nil
	}
	letter := p.pattern[p.at]
	if strings.IndexByte("dDsSwWpP", letter) < 0 && (p.rust || strings.IndexByte("hHvV", letter) < 0) {
		return nil
	}
	p.at++
	var set *charSet
	switch letter | 0x20 {
	case 'd':
		set = p.widen(namedSet("digit", false), unicode.IsDigit)
	case 's':
		set = p.widen(namedSet("space", false), unicode.IsSpace)
	case 'w':
		set = p.widen(&charSet{narrow: wordBits()}, isUnicodeWord)
	case 'h':
		set = setOf(func(r rune) bool { return r == '\t' || unicode.Is(unicode.Zs, r) })
	case 'v':
		set = setOf(isVertical)
	default:
		set = p.property(start)
	}
	if letter < 'a' {
		return set.negated(p.raw)
	}
	return set
}

func (p *perlParser) widen(set *charSet, test func(rune) bool) *charSet {
	if !p.ascii {
		set.tests = append(set.tests, test)
	}
	return set
}

// property reads what follows \p.
func (p *perlParser) property(start int) *charSet {
	var name string
	switch {
	case p.take("{"):
		name, _, _ = strings.Cut(p.rest(), "}")
		if p.at += len(name); !p.take("}") {
			p.reject(p.at, p.at, errIncomplete, `malformed \P or \p sequence`)
		}
	case !p.done():
		name = string(p.char())
	}
	name, negated := strings.CutPrefix(name, "^")
	test := findProperty(name[strings.LastIndexAny(name, "=:")+1:])
	if test == nil {
		p.reject(start, p.at, "Unicode property not found", `unknown property after \P or \p`)
		return new(charSet)
	}
	set := setOf(test)
	if p.fold && p.rust {
		set = set.folded(&p.tree.charset)
	}
	if negated || strings.Contains(name, "!=") {
		return set.negated(false)
	}
	return set
}

// findProperty returns the test for a Unicode category, script or property, or nil.
func findProperty(name string) func(rune) bool {
	loose := strings.NewReplacer("_", "", " ", "", "-", "")
	name = strings.ToLower(loose.Replace(name))
	switch name {
	case "any":
		return func(rune) bool { return true }
	case "ascii":
		return func(r rune) bool { return r < utf8.RuneSelf }
	case "alphabetic", "alpha":
		return func(r rune) bool { return isAlpha(r) && !unicode.IsDigit(r) }
	case "uppercase", "upper":
		return isUpper
	case "lowercase", "lower":
		return isLower
	case "l&":
		name = "lc"
	}
	for alias, category := range unicode.CategoryAliases {
		if strings.EqualFold(loose.Replace(alias), name) {
			name = category
			break
		}
	}
	for _, tables := range []map[string]*unicode.RangeTable{unicode.Categories, unicode.Scripts, unicode.Properties} {
		for known, table := range tables {
			if strings.EqualFold(loose.Replace(known), name) {
				return func(r rune) bool { return unicode.Is(table, r) }
			}
		}
	}
	return nil
}

const errIncomplete = "incomplete escape sequence, reached end of pattern prematurely"

// escapedChar reads an escape that is a character.
func (p *perlParser) escapedChar(start int) rune {
	if p.done() {
		p.reject(start, p.at, errIncomplete, `\ at end of pattern`)
		return 0
	}
	r := p.char()
	switch {
	case controlEscape(r) >= 0:
		return controlEscape(r)
	case r == 'x':
		return p.codePoint(16, 2)
	case !p.rust:
		return p.pcreChar(r)
	case r == 'u':
		return p.codePoint(16, 4)
	case r == 'U':
		return p.codePoint(16, 8)
	case '0' <= r && r <= '9':
		p.failAt(start, p.at, ErrBackrefs)
	case !strings.ContainsRune(`\.+*?()|[]{}^$#&-~`, r) && (r != ' ' || !p.spaced):
		p.failAt(start, p.at, "unrecognized escape sequence")
	}
	return r
}

func (p *perlParser) pcreChar(r rune) rune {
	switch {
	case r == 'e':
		return '\x1b'
	case r == 'b':
		return '\b'
	case r == 'c' && !p.done():
		return unicode.ToUpper(p.char()) ^ 0x40
	case r == 'o' && p.sees("{"):
		return p.codePoint(8, 0)
	case '0' <= r && r <= '7':
		p.at--
		return p.codePoint(8, 3)
	case strings.ContainsRune("FLlUu", r):
		p.fail(`PCRE2 does not support \F, \L, \l, \N{name}, \U, or \u`)
	case 'a' <= r|0x20 && r|0x20 <= 'z':
		p.at--
		p.fail(`unrecognized character follows \`)
	}
	return r
}

// codePoint reads some digits, or any number of them in braces.
func (p *perlParser) codePoint(base, digits int) rune {
	start := p.at
	var n int
	if p.take("{") {
		if n = p.number(base, len(p.pattern)); n < 0 || !p.take("}") {
			p.reject(p.at, p.at+1, "invalid hexadecimal digit", `non-hex character in \x{} (closing brace missing?)`)
		}
	} else if n = max(p.number(base, digits), 0); p.rust && p.at < start+digits {
		p.failAt(p.at, p.at+1, "invalid hexadecimal digit")
	}
	switch r := rune(n); {
	case p.raw && r <= 0xff:
		return byteChar(byte(r))
	case utf8.ValidRune(r) && !p.tree.bytes:
		return r
	}
	p.reject(start, p.at, "hexadecimal literal is not a Unicode scalar value", `character code point value in \x{} or \o{} is too large`)
	return 0
}

// class reads what follows "[".
func (p *perlParser) class(open int) *charSet {
	if body, _, closed := strings.Cut(p.rest(), "]"); !p.rust && closed && isBareClass(body) {
		p.fail("POSIX named classes are supported only within a class")
	}
	if p.depth++; p.depth > maxDepth {
		p.fail(errTooBig)
	}
	negated := p.take("^")
	set := p.union(open, true)
	for p.err == nil && !p.take("]") {
		operator := p.pattern[p.at]
		p.at += 2
		set = combine(set, p.union(open, false), operator)
	}
	p.depth--
	if negated {
		return set.negated(p.raw)
	}
	return set
}

// combine applies one of Rust's operators on classes: &&, -- or ~~.
func combine(left, right *charSet, operator byte) *charSet {
	test := func(r rune) bool {
		switch operator {
		case '&':
			return left.has(r) && right.has(r)
		case '-':
			return left.has(r) && !right.has(r)
		}
		return left.has(r) != right.has(r)
	}
	return setOf(test)
}

func (p *perlParser) seesSetOperator() bool {
	return p.rust && (p.sees("&&") || p.sees("--") || p.sees("~~"))
}

// union reads the items of a class, up to its end or an operator.
func (p *perlParser) union(open int, first bool) *charSet {
	chars, classes := new(charSet), new(charSet)
	for ; p.err == nil; first = false {
		if p.rust {
			p.skipSpace()
		}
		if p.done() {
			p.reject(open, open+1, "unclosed character class", "missing terminating ] for character class")
		} else if !first && (p.sees("]") || p.seesSetOperator()) {
			break
		} else if class := p.innerClass(); class != nil {
			classes.addSet(class)
		} else {
			p.classRange(chars)
		}
	}
	if p.fold {
		chars = chars.folded(&p.tree.charset)
	}
	chars.addSet(classes)
	return chars
}

// innerClass reads a class within a class, if one comes next.
func (p *perlParser) innerClass() *charSet {
	start := p.at
	if p.take(`\`) {
		set := p.escapedSet(start)
		if set == nil {
			p.at = start
		} else if p.sees("-") && !p.sees("-]") && !p.seesSetOperator() {
			p.reject(start, p.at, errRangeBoundary, errPCRERange)
		}
		return set
	}
	if set := p.posixClass(); set != nil || !p.rust || !p.take("[") {
		return set
	}
	return p.class(start)
}

func (p *perlParser) posixClass() *charSet {
	if !p.sees("[:") {
		return nil
	}
	text, _, closed := strings.Cut(p.rest()[2:], ":]")
	if !closed || strings.Contains(text, "]") {
		return nil
	}
	name, negated := strings.CutPrefix(text, "^")
	set := namedSet(name, !p.rust && !p.ascii)
	switch {
	case name == "word":
		set = &charSet{narrow: wordBits()}
	case name == "ascii":
		set = &charSet{narrow: byteSet{1<<64 - 1, 1<<64 - 1}}
	case set == nil:
		if !p.rust {
			p.fail("unknown POSIX class name")
		}
		return nil
	}
	p.at += len("[::]") + len(text)
	if p.fold {
		set = set.folded(&p.tree.charset)
	}
	if negated {
		return set.negated(p.raw)
	}
	return set
}

const (
	errRangeBoundary = "invalid range boundary, must be a literal"
	errPCRERange     = "invalid range in character class"
)

func (p *perlParser) classRange(set *charSet) {
	start := p.at
	if !p.rust && p.take(`\Q`) {
		for !p.done() && !p.take(`\E`) {
			r := p.char()
			set.addRange(r, r)
		}
		return
	}
	lo := p.classChar()
	hi := lo
	if len(p.rest()) > 1 && !p.sees("-]") && !p.seesSetOperator() && p.take("-") {
		if hi = p.classChar(); hi < lo {
			p.reject(start, p.at, "invalid character class range, the start must be <= the end", "range out of order in character class")
		}
	}
	p.noteCase(lo)
	p.noteCase(hi)
	set.addRange(lo, hi)
}

func (p *perlParser) classChar() rune {
	start := p.at
	if !p.take(`\`) {
		return p.char()
	}
	if p.escapedSet(start) != nil {
		p.reject(start, p.at, errRangeBoundary, errPCRERange)
	}
	return p.escapedChar(start)
}
