package regex

import (
	"slices"
	"unicode/utf8"

	"github.com/nacre-sh/nacre/internal/guest/bulk"
)

const (
	maxNeedles = 12
	// maxVariants bounds the literals that classes and optional parts may multiply into.
	maxVariants  = 4
	maxNeedleLen = bulk.MaxNeedle
)

// prefilter finds the literals of which every match holds one.
type prefilter struct {
	needles bulk.Needles // empty if there are none
	// exact counts the needles, from the first, that are matches in themselves.
	exact  int
	prefix bool // every match starts with a needle
	whole  bool // the first needle found is the first match
	// loss is the work that candidates have cost NextLine, less the work saved. Once that is too much,
	// rest is how many bytes the DFA scans before the prefilter gets another chance.
	loss, rest int
}

func newPrefilter(t *tree) prefilter {
	a := analysis{charset: &t.charset}
	found := a.literals(t.root)
	if found.score() == 0 {
		return prefilter{}
	}
	f := prefilter{prefix: found.prefix && len(a.twins) == 0 && !a.raw}
	if found.complete && !a.loose && !a.raw && (!a.folded || !a.cased) {
		f.exact = len(found.texts)
		f.whole = f.prefix && !overlap(found.texts, a.folded)
	}
	for _, text := range append(found.texts, a.twins...) {
		f.needles = f.needles.With(text, a.folded)
	}
	return f
}

// overlap reports whether two of texts might match at one place.
func overlap(texts []string, folded bool) bool {
	for i, a := range texts {
		for _, b := range texts[:i] {
			if n := min(len(a), len(b)); folded || a[:n] == b[:n] {
				return true
			}
		}
	}
	return false
}

// find returns the offset of the first needle in b[from:], or -1, and its end if it is a match.
func (f *prefilter) find(b []byte, from int) (at, end int) {
	at, which := bulk.IndexAny(b[from:], f.needles)
	switch {
	case at < 0:
		return -1, -1
	case which < f.exact:
		return from + at, from + at + f.needles.Len(which)
	}
	return from + at, -1
}

// skip returns the offset from which to look for a match, or -1 if there can be none. If it is
// the start of the first match, end may be that match's; else end is -1.
func (f *prefilter) skip(b []byte, from int) (at, end int) {
	switch {
	case from > len(b):
		return -1, -1
	case len(f.needles) == 0:
		return from, -1
	}
	at, end = f.find(b, from)
	switch {
	case at < 0 || f.whole:
		return at, end
	case f.prefix:
		return at, -1
	}
	return from, -1
}

// These are in bytes that the DFA could have scanned. The prefilter is dropped at a loss of maxLoss.
const costOfCandidate, maxLoss = 32, 1 << 14

// spend notes what the search for a candidate has cost, less the bytes that it has skipped.
func (f *prefilter) spend(cost int) {
	if f.loss = max(f.loss+cost, -maxLoss); f.loss >= maxLoss {
		f.loss, f.rest = 0, 64*maxLoss
	}
}

// worthwhile reports whether the prefilter is faster than the DFA alone.
func (f *prefilter) worthwhile() bool { return len(f.needles) > 0 && f.rest <= 0 }

// literals are strings of which every match of a node holds one. With none, nothing is known.
type literals struct {
	texts    []string
	prefix   bool // every match starts with one
	complete bool // every match is one
}

// score rates literals as a prefilter. Zero is useless.
func (l literals) score() int {
	if len(l.texts) == 0 {
		return 0
	}
	shortest := 8
	for _, text := range l.texts {
		shortest = min(shortest, len(text))
	}
	if shortest == 0 {
		return 0
	}
	return 1 + shortest*shortest*16/(len(l.texts)+1)
}

// analysis finds the literals of a tree.
type analysis struct {
	*charset
	loose  bool // there are conditions besides the literals
	raw    bool // a literal might be found inside a character
	folded bool // some letters match in either case
	cased  bool // some do not
	// twins are the characters beyond ASCII that can stand for a folded letter.
	twins []string
}

func (a *analysis) literals(n *node) literals {
	switch n.kind {
	case nodeLiteral:
		return a.ofText(n)
	case nodeSet:
		return a.ofSet(n.set)
	case nodeConcat:
		return a.ofSequence(len(n.subs), func(i int) literals { return a.literals(n.subs[i]) })
	case nodeAlternate:
		return a.ofAlternatives(n.subs)
	case nodeGroup:
		return a.literals(n.subs[0])
	case nodeRepeat:
		return a.ofRepeat(n)
	case nodeAssert, nodeAhead, nodeBehind, nodeKeep:
		a.loose = true
		return complete("")
	default:
		return literals{}
	}
}

func complete(texts ...string) literals { return literals{texts: texts, prefix: true, complete: true} }

func (a *analysis) ofText(n *node) literals {
	text := make([]byte, 0, 32)
	for i, r := range n.text {
		if n.fold && r >= utf8.RuneSelf && a.anyCase(r, func(other rune) bool { return other != r }) {
			return a.ofWideFolded(n)
		}
		if len(text) > maxNeedleLen-utf8.UTFMax {
			return literals{texts: []string{string(text)}, prefix: true}
		}
		a.note(n.text[i], n.fold)
		text = appendChar(text, r)
	}
	return complete(string(text))
}

// ofWideFolded handles a literal with letters beyond ASCII, whose cases must be spelled out.
func (a *analysis) ofWideFolded(n *node) literals {
	return a.ofSequence(len(n.text), func(i int) literals {
		if n.text[i] < utf8.RuneSelf {
			a.note(n.text[i], true)
			return complete(string(n.text[i]))
		}
		if !a.unicodeRules {
			return literals{} // glibc's cases cannot all be found from the upper one.
		}
		var texts []string
		a.anyCase(n.text[i], func(r rune) bool {
			a.note(r, false)
			if text := string(appendChar(nil, r)); !slices.Contains(texts, text) {
				texts = append(texts, text)
			}
			return false
		})
		return complete(texts...)
	})
}

// note records what a character of a literal means for the prefilter as a whole.
func (a *analysis) note(r rune, fold bool) {
	switch {
	case r >= rawBase:
		a.raw = a.raw || !a.bytes
	case r|0x20 < 'a' || r|0x20 > 'z':
	case !fold:
		a.cased = true
	default:
		a.folded = true
		if twin := a.wideTwin(r); twin != 0 && !slices.Contains(a.twins, string(twin)) {
			a.twins = append(a.twins, string(twin))
		}
	}
}

func (a *analysis) ofSet(set *charSet) literals {
	if !set.isNarrow() || set.narrow.empty() || set.narrow.len() > maxVariants {
		return literals{}
	}
	var texts []string
	for c := range set.narrow.all() {
		a.note(byteChar(c), false)
		texts = append(texts, string([]byte{c}))
	}
	return complete(texts...)
}

// ofSequence joins the literals of neighbours as far as it can, and returns the best run.
func (a *analysis) ofSequence(count int, item func(int) literals) literals {
	var best literals
	consider := func(l literals) {
		if l.score() > best.score() {
			best = literals{texts: l.texts, prefix: l.prefix}
		}
	}
	run, unbroken := complete(""), true
	for i := range count {
		next := item(i)
		joined, ok := product(run, next)
		if ok && next.complete {
			run = joined
			continue
		}
		consider(run)
		if ok {
			consider(joined)
		}
		next.prefix, unbroken = false, false
		if run = next; !next.complete {
			consider(next)
			run = literals{texts: []string{""}}
		}
	}
	if unbroken {
		return run
	}
	consider(run)
	return best
}

// product returns each text of run followed by each of next, if that is possible and not too much.
func product(run, next literals) (joined literals, ok bool) {
	count := len(run.texts) * len(next.texts)
	if !next.prefix || count == 0 || count > max(maxVariants, len(run.texts), len(next.texts)) {
		return joined, false
	}
	joined = literals{texts: make([]string, 0, count), prefix: run.prefix, complete: run.complete}
	for _, head := range run.texts {
		for _, tail := range next.texts {
			if len(head)+len(tail) > maxNeedleLen {
				return joined, false
			}
			joined.texts = append(joined.texts, head+tail)
		}
	}
	return joined, true
}

func (a *analysis) ofAlternatives(subs []*node) literals {
	union := complete()
	for _, sub := range subs {
		l := a.literals(sub)
		if len(l.texts) == 0 || len(union.texts)+len(l.texts) > maxNeedles {
			return literals{}
		}
		union.texts = append(union.texts, l.texts...)
		union.prefix, union.complete = union.prefix && l.prefix, union.complete && l.complete
	}
	union.complete = union.complete && len(subs) > 0
	return union
}

func (a *analysis) ofRepeat(n *node) literals {
	if n.min == 0 {
		return literals{}
	}
	l := a.literals(n.subs[0])
	l.complete = false
	return l
}
