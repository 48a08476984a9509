package ignore

import (
	"strings"

	"github.com/nacre-sh/nacre/internal/guest/glob"
)

// Flags modify Wildmatch.
type Flags uint8

// The flags.
const (
	// Pathname keeps wildcards from matching a slash, but for a "**" that is a whole name.
	Pathname Flags = 1 << iota
	// CaseFold makes ASCII letters match in either case.
	CaseFold
)

// Wildmatch reports whether text matches pattern by git's rules: each byte is a character, and a
// malformed pattern matches nothing. The time taken is polynomial in the two lengths.
func Wildmatch(pattern, text string, flags Flags) bool {
	// Only the last star of each kind ever needs to take more: whatever an earlier one could
	// reach, it can too.
	var star, globstar retry
	p, t := 0, 0
	for p < len(pattern) || t < len(text) {
		if p < len(pattern) && pattern[p] == '*' {
			next := readStars(pattern, p, flags)
			next.text, p = t, next.pattern
			if star = next; next.reach != withinName {
				star, globstar = retry{}, next
			}
			continue
		}
		if p < len(pattern) && t < len(text) {
			if size := matchByte(pattern[p:], text[t], flags); size > 0 {
				p, t = p+size, t+1
				continue
			}
		}
		if !star.extend(text) {
			if !globstar.extend(text) {
				return false
			}
			star, p, t = retry{}, globstar.pattern, globstar.text
			continue
		}
		p, t = star.pattern, star.text
	}
	return true
}

// reach is what a run of stars can match.
type reach uint8

const (
	nothing    reach = iota
	withinName       // any bytes but a slash
	wholeNames       // any number of names, each with its slash
	anything
)

// retry is a run of stars, with the offsets at which matching goes on after it.
type retry struct {
	reach         reach
	pattern, text int
}

func readStars(pattern string, start int, flags Flags) retry {
	rest := strings.TrimLeft(pattern[start:], "*")
	end := len(pattern) - len(rest)
	double := end-start > 1 && (start == 0 || pattern[start-1] == '/')
	switch {
	case flags&Pathname == 0, double && (rest == "" || strings.HasPrefix(rest, `\/`)):
		return retry{reach: anything, pattern: end}
	case double && rest[0] == '/':
		return retry{reach: wholeNames, pattern: end + 1}
	}
	return retry{reach: withinName, pattern: end}
}

// extend makes the stars match a little more, if they can.
func (r *retry) extend(text string) bool {
	switch {
	case r.reach == nothing, r.text == len(text), r.reach == withinName && text[r.text] == '/':
		return false
	case r.reach == wholeNames:
		n := strings.IndexByte(text[r.text:], '/')
		r.text += n + 1
		return n >= 0
	}
	r.text++
	return true
}

// matchByte returns the length of the item that starts pattern if it matches c, and otherwise 0.
func matchByte(pattern string, c byte, flags Flags) int {
	size, fold := 1, flags&CaseFold != 0
	switch pattern[0] {
	case '?', '[':
		ok := true
		if pattern[0] == '[' {
			size, ok = matchBracket(pattern, c, fold)
		}
		if !ok || c == '/' && flags&Pathname != 0 {
			return 0
		}
		return size
	case '\\':
		if size++; len(pattern) < size {
			return 0
		}
	}
	if want := pattern[size-1]; want == c || fold && want == otherCase(c) {
		return size
	}
	return 0
}

func otherCase(c byte) byte {
	if lower := c | 0x20; 'a' <= lower && lower <= 'z' {
		return c ^ 0x20
	}
	return c
}

// matchBracket returns the length of the bracket expression that starts pattern, or 0 if it has no
// end, and whether it holds c.
func matchBracket(pattern string, c byte, fold bool) (size int, ok bool) {
	i, other := 1, c
	negated := strings.HasPrefix(pattern, "[!") || strings.HasPrefix(pattern, "[^")
	if negated {
		i++
	}
	if fold {
		other = otherCase(c)
	}
	for first := i; i < len(pattern); {
		if pattern[i] == ']' && i > first {
			return i + 1, ok != negated
		}
		if class := leadingClass(pattern[i:]); class != "" {
			ok = ok || inClass(class, c) || inClass(class, other)
			i += len(class)
			continue
		}
		var lo byte
		lo, i = bracketByte(pattern, i)
		hi := lo
		if i+1 < len(pattern) && pattern[i] == '-' && pattern[i+1] != ']' {
			hi, i = bracketByte(pattern, i+1)
		}
		ok = ok || c == lo || lo <= c && c <= hi || lo <= other && other <= hi
	}
	return 0, false
}

func bracketByte(pattern string, i int) (c byte, next int) {
	if pattern[i] == '\\' && i+1 < len(pattern) {
		i++
	}
	return pattern[i], i + 1
}

// leadingClass returns the "[:name:]" that starts s, or "".
func leadingClass(s string) string {
	if !strings.HasPrefix(s, "[:") {
		return ""
	}
	if end := strings.IndexByte(s, ']'); end > 2 && s[end-1] == ':' {
		return s[:end+1]
	}
	return ""
}

func inClass(class string, c byte) bool {
	return glob.Match("["+class+"]", string([]byte{c}), glob.Bytes)
}
