package ed

import (
	"strings"
	"unicode/utf8"

	"github.com/nacre-sh/nacre/internal/guest/regex"
)

// substitution is an s command, as a bare s repeats it.
type substitution struct {
	pattern     *regex.Regexp
	replacement string
	// nth is the match to replace, or 0 for all.
	nth int
	// after is how to print the last changed line, and toggled is what the p of a bare s turns on and off.
	after, toggled format
}

func (e *ed) substitute(s span) format {
	if strings.IndexByte("\ngpr123456789", e.text.peek()) >= 0 {
		e.readRepeat()
	} else {
		e.readSubstitution()
	}
	e.begin()
	changed := false
	for n := s.first; n <= s.last; n++ {
		text, ok := e.last.apply(e.lines[n-1].text)
		if !ok {
			continue
		}
		added := e.replace(n, text) - 1
		changed, n, s.last = true, n+added, s.last+added
	}
	if !changed && !e.inGlobal {
		panic(noMatch)
	}
	return e.last.after
}

// replace puts text in place of line n, and returns how many lines that makes.
func (e *ed) replace(n int, text string) int {
	first, rest, more := strings.Cut(text, "\n")
	old := e.lines[n-1]
	e.lines[n-1], e.cut, old.selected = &line{text: first}, []*line{old}, false
	e.current, e.modified, e.canUndo = n, true, true
	if !more {
		return 1
	}
	var lines []*line
	for part := range strings.SplitSeq(rest, "\n") {
		lines = append(lines, &line{text: part})
	}
	e.insert(n, lines)
	return 1 + len(lines)
}

// readRepeat reads the flags of an s that has no pattern.
func (e *ed) readRepeat() {
	sub := e.last
	for !e.text.accept('\n') {
		switch {
		case e.text.atDigit() && e.text.peek() != '0':
			sub.nth = e.text.number()
		case e.text.accept('g'):
			sub.nth = 1 - min(sub.nth, 1)
		case e.text.accept('p'):
			sub.after ^= sub.toggled
		case e.text.accept('r'):
			sub.pattern = e.searched
		default:
			panic(badSuffix)
		}
	}
	if e.last.pattern == nil {
		panic(fault("No previous substitution"))
	}
	e.last = sub
}

func (e *ed) readSubstitution() {
	delimiter := e.delimiter()
	source := e.text.pattern(delimiter)
	if !e.text.accept(delimiter) {
		panic(fault("Missing pattern delimiter"))
	}
	sub := substitution{replacement: e.readReplacement(delimiter), nth: 1}
	if sub.replacement == "%" {
		if sub.replacement = e.last.replacement; e.last.pattern == nil {
			panic(fault("No previous substitution"))
		}
	}
	if !e.text.accept(delimiter) {
		sub.after = plain
	}
	ignoreCase := e.readFlags(&sub)
	sub.pattern = e.compile(source, ignoreCase)
	if sub.toggled = sub.after; sub.after == 0 {
		sub.toggled = plain
	}
	e.last = sub
}

// readReplacement returns the text up to a delimiter, which it leaves unread, with its backslashes.
func (e *ed) readReplacement(delimiter byte) string {
	var text []byte
	for e.text.peek() != delimiter && (e.text.peek() != '\n' || len(e.text) > 1) {
		c := e.text.next()
		if text = append(text, c); c != '\\' {
			continue
		}
		if e.text == "\n" && !e.inGlobal {
			e.text = `\` + e.text
			e.continueLine("\\\n")
			e.text.next()
		}
		text = append(text, e.text.next())
	}
	return string(text)
}

func (e *ed) readFlags(sub *substitution) (ignoreCase bool) {
	for counted := false; !e.text.accept('\n'); {
		switch c := e.text.peek(); {
		case !counted && e.text.atDigit() && c != '0':
			sub.nth, counted = e.text.number(), true
		case !counted && e.text.accept('g'):
			sub.nth, counted = 0, true
		case !ignoreCase && (e.text.accept('i') || e.text.accept('I')):
			ignoreCase = true
		case formatOf(c)&^sub.after != 0:
			sub.after |= formatOf(e.text.next())
		default:
			panic(badSuffix)
		}
	}
	return ignoreCase
}

// apply returns text with the replacements made, and whether there were any. As in sed, an empty
// match does not count right after another match.
func (s *substitution) apply(text string) (string, bool) {
	var out []byte
	var room [20]int
	spans := room[:2*min(s.pattern.Groups()+1, 10)]
	copied, previous, matches := 0, -1, 0
	for at := 0; at <= len(text) && (s.nth == 0 || matches < s.nth) && s.pattern.SubmatchesString(text, at, spans); {
		if at = spans[1]; spans[0] == at {
			at += s.pattern.CharLen([]byte(text[at:min(at+utf8.UTFMax, len(text))]), 0)
		}
		if spans[1] == previous {
			continue
		}
		if previous, matches = spans[1], matches+1; s.nth == 0 || matches == s.nth {
			out, copied = s.expand(append(out, text[copied:spans[0]]...), text, spans), spans[1]
		}
	}
	if matches < max(s.nth, 1) {
		return text, false
	}
	return string(append(out, text[copied:]...)), true
}

func (s *substitution) expand(out []byte, text string, spans []int) []byte {
	for template := scanner(s.replacement); template != ""; {
		c, group := template.next(), -1
		switch c {
		case '&':
			group = 0
		case '\\':
			if c = template.next(); c >= '1' && c <= '9' && int(c-'0') <= s.pattern.Groups() {
				group = int(c - '0')
			}
		}
		if group < 0 {
			out = append(out, c)
		} else if spans[2*group] >= 0 {
			out = append(out, text[spans[2*group]:spans[2*group+1]]...)
		}
	}
	return out
}
