// Package regex is the regular-expression engine of every guest: grep, rg, sed, awk, find, expr,
// git and the shell.
//
// A search has up to three stages, each built on first use. A prefilter looks for literals that
// every match must hold. A lazy DFA finds the match in linear time. A backtracker, confined to
// that match, fills in the groups. Only back-references, look-around and the like need the
// backtracker for the search itself.
//
// Text is UTF-8 unless Options.Bytes is set. A byte that is not part of a valid character matches
// only itself, as under glibc.
package regex

import (
	"unsafe"

	"github.com/nacre-sh/nacre/internal/guest/bulk"
)

// Syntax is the language of a pattern. All but Rust and Perl find the leftmost-longest match.
type Syntax uint8

// The syntaxes. The POSIX ones have GNU's extensions, and differ in what they forgive.
const (
	Basic        Syntax = iota // regcomp's, for expr and git
	Extended                   // regcomp's, for bash's =~ and git
	GrepBasic                  // grep -G
	GrepExtended               // grep -E
	SedBasic                   // with sed's \n, \t, \cX, \dNNN, \oNNN and \xHH
	SedExtended                // the same for sed -E
	Awk                        // gawk's: string escapes, also in brackets, and \y
	Emacs                      // find -regex
	Fixed                      // plain strings
	Rust                       // ripgrep's
	Perl                       // PCRE's, for grep -P and rg -P
)

// Options say how to read a pattern and where it may match.
type Options struct {
	Syntax     Syntax
	IgnoreCase bool
	// SmartCase ignores case if the patterns spell out letters, none of them upper-case.
	// It is for Rust and Perl.
	SmartCase bool
	// Bytes makes each byte a character, as LC_ALL=C does.
	Bytes bool
	// Multiline is sed's M: ^ and $ also match around each line terminator. In the POSIX
	// syntaxes it also keeps . and [^a] from matching a newline.
	Multiline bool
	// NulLines makes NUL the line terminator, for Multiline and NextLine.
	NulLines bool
	// Word forbids a word character on either side of the match.
	Word bool
	// Whole makes the match reach from ^ to $.
	Whole bool

	// The rest are for Rust and Perl.

	DotAll        bool // . matches a newline
	CRLF          bool // $ also matches before a carriage return that ends the line
	ASCIIClasses  bool // \w, \d, \s, \b and [:alpha:] know only ASCII
	RejectNewline bool // a literal newline is an error, since no line holds one
}

func (o *Options) terminator() byte {
	if o.NulLines {
		return 0
	}
	return '\n'
}

// Error is a fault in a pattern.
type Error struct {
	Message string // as glibc, Rust's regex or PCRE words it
	// Start and End are the offsets of the fault in Pattern. They are set for Rust and Perl.
	Pattern    string
	Start, End int
	// Unsupported marks a sound pattern that this engine cannot run. Message names the feature.
	Unsupported bool
}

func (e *Error) Error() string { return e.Message }

// Regexp is a compiled pattern. It holds the caches of its searches, so it is not safe for
// concurrent use.
type Regexp struct {
	tree
	options Options
	filter  prefilter

	forward, backward *program
	automata          [automatonKinds]*automaton
	backtracker       *backtracker
}

// Compile parses a pattern. Any error is an [*Error].
func Compile(pattern string, options Options) (*Regexp, error) {
	return CompileAny([]string{pattern}, options)
}

// CompileAny parses patterns as the alternatives of one. With no pattern, nothing matches.
func CompileAny(patterns []string, options Options) (*Regexp, error) {
	re := &Regexp{options: options}
	if err := re.parse(patterns, &re.options); err != nil {
		return nil, err
	}
	if options.SmartCase && !options.IgnoreCase && re.hasChars && !re.hasUpper {
		options.IgnoreCase = true
		return CompileAny(patterns, options)
	}
	re.filter = newPrefilter(&re.tree)
	return re, nil
}

// Groups returns the number of capturing groups.
func (re *Regexp) Groups() int { return re.groups }

// GroupIndex returns the number of the group with the given name, or -1.
func (re *Regexp) GroupIndex(name string) int { return re.groupIndex(name) }

// SpansLines reports whether a match can hold a line terminator, or depend on where one is.
func (re *Regexp) SpansLines() bool { return re.root.spansLines(rune(re.terminator)) }

// Needles returns literals of which every match holds one, or none if there are no such.
func (re *Regexp) Needles() bulk.Needles { return re.filter.needles }

// Warnings returns what GNU grep remarks on in the pattern.
func (re *Regexp) Warnings() []string { return re.warnings }

// Match reports whether b holds a match.
func (re *Regexp) Match(b []byte) bool {
	from, end := re.filter.skip(b, 0)
	return end >= 0 || from >= 0 && re.confirm(b, from)
}

// confirm reports whether a match starts at or after from, without the prefilter's help.
func (re *Regexp) confirm(b []byte, from int) bool {
	if re.automaton(findAny).scan(b, from) < 0 {
		return false
	}
	return !re.irregular || re.backtrack().search(b, from)
}

// Find returns the bounds of the first match that starts at or after from, or -1 and -1.
// Anchors and word boundaries see the text before from.
func (re *Regexp) Find(b []byte, from int) (start, end int) {
	from, end = re.filter.skip(b, from)
	switch {
	case from < 0 || end >= 0:
		return from, end
	case re.irregular:
		if !re.confirm(b, from) {
			return -1, -1
		}
		return re.backtracker.best[0], re.backtracker.best[1]
	}
	end = re.automaton(findEnd).scan(b, from)
	switch {
	case end < 0:
		return -1, -1
	case re.anchored:
		return 0, end
	}
	return re.automaton(findStart).scanBack(b, from, end), end
}

// Submatches is like Find, but stores the bounds of the match in spans[0:2] and those of group n
// in spans[2*n:2*n+2], as far as spans reaches. A group that took no part gets -1 and -1.
func (re *Regexp) Submatches(b []byte, from int, spans []int) bool {
	start, end := re.Find(b, from)
	if start < 0 {
		return false
	}
	n := copy(spans, []int{start, end})
	if len(spans) > 2 && re.groups > 0 {
		t := re.backtrack()
		if re.irregular || t.dissect(b, start, end) {
			n = copy(spans, t.best)
		}
	}
	for i := n; i < len(spans); i++ {
		spans[i] = -1
	}
	return true
}

// NextLine returns the bounds, without its terminator, of the first line of b[from:] that Match
// would accept, or -1 and -1. A line starts at from, and the last may lack its terminator.
// This is much faster than a call of Match for each line.
func (re *Regexp) NextLine(b []byte, from int) (start, end int) {
	terminator := re.options.terminator()
	for from < len(b) {
		at, sure := re.candidate(b, from)
		if at < 0 {
			break
		}
		for start = at; start > from && b[start-1] != terminator; {
			start--
		}
		end = len(b)
		if n := bulk.IndexByte(b[at:], terminator); n >= 0 {
			end = at + n
		}
		if sure <= end && sure >= 0 || re.confirm(b[start:end], 0) {
			return start, end
		}
		re.filter.spend(costOfCandidate + (at - start) + (end-start)/2)
		from = end + 1
	}
	return -1, -1
}

// candidate returns an offset in the first line that may match, or -1. If a match is certain,
// should the line reach to sure, that offset is not negative.
func (re *Regexp) candidate(b []byte, from int) (at, sure int) {
	if re.filter.worthwhile() {
		if at, sure = re.filter.find(b, from); at >= 0 {
			re.filter.spend(costOfCandidate - (at - from))
		}
		return at, sure
	}
	if at = re.automaton(findLine).scanLines(b, from); at < 0 {
		re.filter.rest -= len(b) - from
	} else {
		re.filter.rest -= at - from
	}
	if re.irregular {
		return at, -1
	}
	return at, at
}

// MatchString is Match for a string.
func (re *Regexp) MatchString(s string) bool { return re.Match(view(s)) }

// FindString is Find for a string.
func (re *Regexp) FindString(s string, from int) (start, end int) { return re.Find(view(s), from) }

// SubmatchesString is Submatches for a string.
func (re *Regexp) SubmatchesString(s string, from int, spans []int) bool {
	return re.Submatches(view(s), from, spans)
}

// CharLen returns the length of the character at b[at], which is how far to step after an empty
// match. At the end of b it is 1.
func (re *Regexp) CharLen(b []byte, at int) int {
	if at >= len(b) {
		return 1
	}
	_, n := re.decode(b[at:])
	return n
}

// view returns the bytes of s, which the engine only reads.
func view(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) } //nolint:gosec // Never written to.

func (re *Regexp) automaton(kind automatonKind) *automaton {
	if re.automata[kind] == nil {
		prog := &re.forward
		purpose := forScanning
		if kind == findStart {
			prog, purpose = &re.backward, forScanningBack
		}
		if *prog == nil {
			*prog = compile(&re.tree, purpose)
		}
		re.automata[kind] = newAutomaton(*prog, kind)
	}
	return re.automata[kind]
}

func (re *Regexp) backtrack() *backtracker {
	if re.backtracker == nil {
		re.backtracker = newBacktracker(compile(&re.tree, forBacktracking))
	}
	return re.backtracker
}
