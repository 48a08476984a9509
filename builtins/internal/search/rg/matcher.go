package rg

import (
	"bytes"
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/nacre-sh/nacre/builtins/internal/search/lines"
	"github.com/nacre-sh/nacre/internal/guest/bulk"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/regex"
)

// span is the bounds of a match.
type span struct{ start, end int }

// matcher finds and replaces the matches of the patterns.
type matcher struct {
	re         *regex.Regexp
	terminator byte
	// multiline says that the whole file is one text, in which matches may span lines.
	multiline        bool
	invert, replaces bool

	spans, replacedSpans []span
	groups               []int
	replaced             []byte
}

// newMatcher compiles the patterns, and takes the first operand for one if no option gave any.
func (c *rg) newMatcher(p *command.Proc) (*matcher, error) {
	patterns := c.patterns
	if !c.hasPatterns() {
		patterns, p.Args = []string{p.Args[0]}, p.Args[1:]
	}
	for _, name := range c.patternFiles {
		texts, err := lines.ReadAll(p, name)
		if err != nil {
			return nil, errors.New(describe(name, err))
		}
		for _, text := range texts {
			patterns = append(patterns, strings.TrimSuffix(text, "\r"))
		}
	}
	for i, pattern := range patterns {
		if !utf8.ValidString(pattern) {
			return nil, errors.New(`found invalid UTF-8 in pattern (disable Unicode mode and use hex escape sequences, as in '(?-u)\xFF')`)
		}
		if c.fixed {
			patterns[i] = quote(pattern)
		}
	}
	re, perl, err := c.compile(patterns)
	if err != nil {
		return nil, err
	}
	m := &matcher{re: re, terminator: '\n', invert: c.invert, replaces: c.replace, multiline: c.regex.Multiline && (perl || re.SpansLines())}
	if c.regex.NulLines {
		m.terminator = 0
	}
	return m, nil
}

func quote(text string) string {
	quoted := make([]byte, 0, 2*len(text))
	for _, c := range []byte(text) {
		if strings.IndexByte(`\.+*?()|[]{}^$`, c) >= 0 {
			quoted = append(quoted, '\\')
		}
		quoted = append(quoted, c)
	}
	return string(quoted)
}

func (c *rg) compile(patterns []string) (re *regex.Regexp, perl bool, err error) {
	o := c.regex
	o.DotAll = o.DotAll && o.Multiline
	if c.engine != enginePCRE {
		o.Syntax, o.RejectNewline = regex.Rust, !o.Multiline
		if re, err = regex.CompileAny(patterns, o); err == nil {
			return re, false, nil
		}
		if fault, ok := errors.AsType[*regex.Error](err); ok && c.engine == engineDefault {
			return nil, false, errors.New(explain(fault, patterns))
		}
	}
	o.Syntax, o.RejectNewline = regex.Perl, false
	re, err = regex.CompileAny(patterns, o)
	if fault, ok := errors.AsType[*regex.Error](err); ok && !fault.Unsupported {
		err = errors.New("PCRE2: error compiling pattern at offset " + strconv.Itoa(fault.Start) + ": " + fault.Message)
	}
	return re, true, err
}

// explain words a fault in Rust's syntax, and points to it among all the patterns.
func explain(fault *regex.Error, patterns []string) string {
	index := slices.Index(patterns, fault.Pattern)
	switch {
	case fault.Message == regex.ErrNewline:
		return `the literal '"\n"' is not allowed in a regex` + "\n\n" +
			"Consider enabling multiline mode with the --multiline flag (or -U for short).\n" +
			"When multiline mode is enabled, new line characters can be matched."
	case index < 0:
		return fault.Message
	}
	before := strings.Join(append(patterns[:index:index], fault.Pattern[:fault.Start]), "|")
	width := utf8.RuneCountInString(fault.Pattern[fault.Start:min(fault.End, len(fault.Pattern))])
	text := "regex parse error:\n    " + strings.Join(patterns, "|") + "\n    " +
		strings.Repeat(" ", utf8.RuneCountInString(before)) + strings.Repeat("^", max(width, 1)) + "\nerror: " + fault.Message
	if fault.Message == regex.ErrLookAround || fault.Message == regex.ErrBackrefs {
		text += "\n\nConsider enabling PCRE2 with the --pcre2 flag, which can handle backreferences\nand look-around."
	}
	return text
}

// NextLine implements lines.Matcher for a multiline search. It joins the lines of matches that
// touch, unless they are only to be left out.
func (m *matcher) NextLine(b []byte, from int) (start, end int) {
	start, end = -1, -1
	for at := from; at < len(b); {
		first, last := m.re.Find(b, at)
		if first < 0 || first == len(b) && b[first-1] == m.terminator {
			break
		}
		if start < 0 {
			start = from + bytes.LastIndexByte(b[from:first], m.terminator) + 1
		} else if first > end+1 && bytes.IndexByte(b[end+1:first], m.terminator) >= 0 {
			break
		}
		if inside := max(first, last-1); inside > end {
			if end = inside + bulk.IndexByte(b[inside:], m.terminator); end < inside {
				end = len(b)
			}
		}
		if at = max(last, first+1); m.invert {
			break
		}
	}
	return start, end
}

// whole returns the text of l with its terminator, if it has one.
func whole(l *lines.Line) []byte { return l.Block[l.Start:min(l.End+1, len(l.Block))] }

// subject returns the text in which to look for the matches of l, and where l starts in it.
func (m *matcher) subject(l *lines.Line) (text []byte, base int) {
	if m.multiline {
		return l.Block, l.Start
	}
	return l.Text(), 0
}

// matches returns the matches in l, as offsets from its start. They hold until the next call.
func (m *matcher) matches(l *lines.Line) []span {
	m.spans = m.spans[:0]
	text, base := m.subject(l)
	limit := base + len(whole(l))
	if m.replaces && !m.multiline {
		limit = len(text) + 1 // The end of a last line that lacks its terminator counts only here.
	}
	for at, previous := base, -1; at < limit; {
		start, end := m.re.Find(text, at)
		if start < 0 || start >= limit {
			break
		}
		if start < end || end != previous {
			m.spans = append(m.spans, span{start - base, min(end, limit) - base})
		}
		at, previous = max(end, start+1), end
	}
	return m.spans
}

// replace returns l with template in place of each of its matches, and where those now are.
func (m *matcher) replace(l *lines.Line, matches []span, template string) ([]byte, []span) {
	if m.groups == nil {
		m.groups = make([]int, 2*m.re.Groups()+2)
	}
	text, base := m.subject(l)
	out, spans, done := m.replaced[:0], m.replacedSpans[:0], 0
	for _, match := range matches {
		m.re.Submatches(text, base+done, m.groups)
		if m.groups[0] != base+match.start { // An empty match came first, and was passed over.
			m.re.Submatches(text, base+done+1, m.groups)
		}
		out = append(out, whole(l)[done:match.start]...)
		start := len(out)
		out = m.expand(out, template, text)
		spans, done = append(spans, span{start, len(out)}), match.end
	}
	out = append(out, whole(l)[done:]...)
	m.replaced, m.replacedSpans = out, spans
	return out, spans
}

// expand appends template, with the text of the groups for $1, $name and ${name}.
func (m *matcher) expand(out []byte, template string, text []byte) []byte {
	for {
		before, rest, found := strings.Cut(template, "$")
		if out = append(out, before...); !found {
			return out
		}
		name, after := cutGroupName(rest)
		if name == "" {
			out, template = append(out, '$'), strings.TrimPrefix(rest, "$")
			continue
		}
		group := m.re.GroupIndex(name)
		if name[0] <= '9' {
			if n, err := strconv.Atoi(name); err == nil && n <= m.re.Groups() {
				group = n
			}
		}
		if group >= 0 && m.groups[2*group] >= 0 {
			out = append(out, text[m.groups[2*group]:m.groups[2*group+1]]...)
		}
		template = after
	}
}

func cutGroupName(s string) (name, rest string) {
	s, braced := strings.CutPrefix(s, "{")
	rest = strings.TrimLeftFunc(s, func(r rune) bool {
		return r == '_' || '0' <= r && r <= '9' || 'a' <= r|0x20 && r|0x20 <= 'z'
	})
	name = s[:len(s)-len(rest)]
	if braced {
		if rest, braced = strings.CutPrefix(rest, "}"); !braced {
			return "", ""
		}
	}
	return name, rest
}
