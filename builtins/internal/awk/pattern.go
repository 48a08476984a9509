package awk

import (
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/awk/syntax"
	"github.com/nacre-sh/nacre/internal/guest/regex"
)

// pattern is a regular expression, compiled for each setting of IGNORECASE that it meets.
type pattern struct {
	source        string
	exact, folded *regex.Regexp
}

// regexp returns p as IGNORECASE now has it.
func (m *machine) regexp(p *pattern) *regex.Regexp {
	if m.ignoreCase {
		return m.folded(p)
	}
	return p.exact
}

func (m *machine) folded(p *pattern) *regex.Regexp {
	if p.folded == nil {
		// The same source has compiled before.
		p.folded, _ = regex.Compile(p.source, regex.Options{Syntax: regex.Awk, Bytes: m.bytewise, IgnoreCase: true})
	}
	return p.folded
}

func (m *machine) compilePattern(source string) (*pattern, error) {
	const mostCached = 256
	if p := m.patterns[source]; p != nil {
		return p, nil
	}
	m.checkEscapes(source)
	re, err := regex.Compile(source, regex.Options{Syntax: regex.Awk, Bytes: m.bytewise})
	if err != nil {
		return nil, err
	}
	if m.patterns == nil || len(m.patterns) == mostCached {
		m.patterns = map[string]*pattern{}
	}
	p := &pattern{source: source, exact: re}
	m.patterns[source] = p
	return p, nil
}

func (m *machine) checkEscapes(source string) {
	const known = "{}()|*+?.^$\\[]/-<>`'BywWsSabfnrtvx01234567"
	for {
		_, rest, _ := strings.Cut(source, `\`)
		if rest == "" {
			return
		}
		if c := rest[:1]; !strings.Contains(known, c) {
			m.warnOnce(m.at, "regexp escape sequence `\\"+c+"' is not a known regexp operator")
		}
		source = rest[1:]
	}
}

func (m *machine) dynamicPattern(source string) *pattern {
	p, err := m.compilePattern(source)
	if err != nil {
		m.fatal("invalid regexp: " + err.Error() + ": /" + source + "/")
	}
	return p
}

func (c *compiler) literalPattern(re *syntax.Regex) *pattern {
	m := c.m
	m.at = re.Pos
	p, err := m.compilePattern(re.Source)
	if err != nil {
		m.p.Warn(m.where() + "error: " + err.Error() + ": /" + re.Source + "/")
		m.p.Abort(statusBadProgram)
	}
	return p
}

// pattern compiles an operand that is used as a regular expression.
func (c *compiler) pattern(x syntax.Expr, pos syntax.Pos) func() *pattern {
	if re, ok := x.(*syntax.Regex); ok {
		p := c.literalPattern(re)
		return func() *pattern { return p }
	}
	m, source := c.m, c.text(x)
	var last *pattern
	return func() *pattern {
		if s := source(); last == nil || s != last.source {
			m.at = pos
			last = m.dynamicPattern(s)
		}
		return last
	}
}

func (m *machine) findNonEmpty(p *pattern, s string, from int) (start, end int) {
	re := m.regexp(p)
	for from < len(s) {
		if start, end = re.FindString(s, from); start < 0 || end > start {
			return start, end
		}
		from = m.skipCharacters(s, end, 1)
	}
	return -1, -1
}

// match sets RSTART and RLENGTH, and fills groups unless it is nil.
func (m *machine) match(s string, p *pattern, groups *array) int {
	re := m.regexp(p)
	var whole [2]int
	spans := whole[:]
	if groups != nil {
		groups.clear()
		spans = make([]int, 2*re.Groups()+2)
	}
	if !re.SubmatchesString(s, 0, spans) {
		m.matchStart.value, m.matchLength.value = numberValue(0), numberValue(-1)
		return 0
	}
	start := m.position(s, spans[0])
	m.matchStart.value, m.matchLength.value = numberValue(float64(start)), numberValue(float64(m.length(s[spans[0]:spans[1]])))
	for i := 0; groups != nil && 2*i < len(spans); i++ {
		if from, to := spans[2*i], spans[2*i+1]; from >= 0 {
			prefix := strconv.Itoa(i) + m.subscriptSeparator
			groups.set(integerKey(i), inputValue(s[from:to]))
			groups.set(key{s: prefix + "start"}, numberValue(float64(m.position(s, from))))
			groups.set(key{s: prefix + "length"}, numberValue(float64(m.length(s[from:to]))))
		}
	}
	return start
}

// everyMatch is the occurrence that stands for all.
const everyMatch = 0

// replace replaces one occurrence of p in s, counted from 1, and returns how many it replaced.
// With groups, the replacement follows the rules of gensub, and otherwise those of sub.
func (m *machine) replace(s string, p *pattern, replacement string, occurrence int, groups bool) (string, int) {
	re, spans := m.regexp(p), m.groupSpans[:2]
	if groups {
		spans = m.groupSpans[:2*min(re.Groups(), 9)+2]
	}
	b, mark := m.buf, len(m.buf)
	plain := strings.IndexByte(replacement, '&') < 0 && strings.IndexByte(replacement, '\\') < 0
	copied, lastEnd, seen, replaced := 0, -1, 0, 0
	for from := 0; from <= len(s) && re.SubmatchesString(s, from, spans); {
		start, end := spans[0], spans[1]
		if from = end; start == end {
			if from = max(m.skipCharacters(s, end, 1), end+1); end == lastEnd {
				continue // an empty match does not count straight after another match
			}
		}
		lastEnd = end
		if seen++; seen < occurrence {
			continue
		}
		switch b = append(b, s[copied:start]...); {
		case plain:
			b = append(b, replacement...)
		case groups:
			b = appendWithGroups(b, replacement, s, spans)
		default:
			b = appendWithMatch(b, replacement, s[start:end])
		}
		if copied, replaced = end, replaced+1; occurrence != everyMatch {
			break
		}
	}
	if replaced == 0 {
		return s, 0
	}
	b = append(b, s[copied:]...)
	m.buf = b
	return m.pop(mark), replaced
}

func appendWithMatch(b []byte, replacement, matched string) []byte {
	for rest := replacement; rest != ""; {
		size := 1
		switch {
		case rest[0] == '&':
			b = append(b, matched...)
		case rest[0] != '\\':
			b = append(b, rest[0])
		case strings.HasPrefix(rest, `\\\&`), strings.HasPrefix(rest, `\\\\`):
			b, size = append(b, rest[2:4]...), 4
		case strings.HasPrefix(rest, `\\&`), strings.HasPrefix(rest, `\&`):
			b, size = append(b, rest[1]), 2
		default:
			b = append(b, '\\')
		}
		rest = rest[size:]
	}
	return b
}

func appendWithGroups(b []byte, replacement, s string, spans []int) []byte {
	for i := 0; i < len(replacement); i++ {
		c, group := replacement[i], -1
		if c == '&' {
			group = 0
		} else if c == '\\' && i+1 < len(replacement) {
			i++
			if c = replacement[i]; c-'0' < 10 {
				group = int(c - '0')
			}
		}
		if group < 0 {
			b = append(b, c)
		} else if 2*group < len(spans) && spans[2*group] >= 0 {
			b = append(b, s[spans[2*group]:spans[2*group+1]]...)
		}
	}
	return b
}
