// Package pattern matches the shell's wildcard patterns against any bytes.
//
// The library turns each pattern into a regular expression, which is slow in a guest, stops at
// newlines in ${x%pattern}, cannot express !(…) and misreads bytes that are not UTF-8.
package pattern

import (
	"strings"
	"unicode/utf8"
)

// Flags change how a pattern is read.
type Flags uint8

// The flags.
const (
	Extended   Flags = 1 << iota // ?(…) *(…) +(…) @(…) !(…)
	IgnoreCase                   // letters match in either case
	Bytes                        // a character is a byte, as in the C locale
)

// Pattern is a compiled pattern. A backslash in its text quotes the next character.
type Pattern struct {
	nodes []node
	flags Flags
	// runs are the stretches between stars, each of a fixed number of characters. It is nil if
	// the pattern has a group, and only backtracking will do.
	runs [][]node
}

type kind uint8

const (
	literal kind = iota
	anyChar
	star
	bracket
	group
)

type node struct {
	kind    kind
	op      byte   // of a group
	text    string // of a literal, or between the brackets
	choices [][]node
}

// Compile never fails: what is malformed stands for itself.
func Compile(text string, flags Flags) *Pattern {
	p := &Pattern{flags: flags}
	p.nodes = p.parse(text)
	start := 0
	for i := range p.nodes {
		switch p.nodes[i].kind {
		case group:
			p.runs = nil
			return p
		case star:
			p.runs, start = append(p.runs, p.nodes[start:i]), i+1
		}
	}
	p.runs = append(p.runs, p.nodes[start:])
	return p
}

// Flags returns those that p was compiled with.
func (p *Pattern) Flags() Flags { return p.flags }

// Literal returns the only string that p matches, if it has no wildcard.
func (p *Pattern) Literal() (string, bool) {
	if len(p.nodes) == 0 {
		return "", true
	}
	return p.nodes[0].text, len(p.nodes) == 1 && p.nodes[0].kind == literal
}

// NamesDot reports whether p spells out a leading dot, as it must to match a hidden file.
func (p *Pattern) NamesDot() bool { return namesDot(p.nodes) }

func namesDot(nodes []node) bool {
	if len(nodes) == 0 {
		return false
	}
	first := &nodes[0]
	if first.kind != group {
		return first.kind == literal && first.text[0] == '.'
	}
	for _, choice := range first.choices {
		if first.op != '!' && namesDot(choice) {
			return true
		}
	}
	return (first.op == '?' || first.op == '*') && namesDot(nodes[1:])
}

func (p *Pattern) parse(text string) []node {
	var nodes []node
	var pending []byte
	flush := func() {
		if len(pending) > 0 {
			nodes, pending = append(nodes, node{text: string(pending)}), pending[:0]
		}
	}
	for i := 0; i < len(text); i++ {
		n, size := p.wildcard(text[i:])
		if size == 0 {
			if text[i] == '\\' && i+1 < len(text) {
				i++
			}
			pending = append(pending, text[i])
			continue
		}
		flush()
		if n.kind != star || len(nodes) == 0 || nodes[len(nodes)-1].kind != star {
			nodes = append(nodes, n)
		}
		i += size - 1
	}
	flush()
	return nodes
}

// wildcard reads the wildcard that text starts with. size is 0 if there is none.
func (p *Pattern) wildcard(text string) (n node, size int) {
	if len(text) > 2 && text[1] == '(' && p.flags&Extended != 0 && strings.IndexByte("?*+@!", text[0]) >= 0 {
		if n, size = p.parseGroup(text); size > 0 {
			return n, size
		}
	}
	switch text[0] {
	case '*':
		return node{kind: star}, 1
	case '?':
		return node{kind: anyChar}, 1
	case '[':
		if end := bracketEnd(text); end > 0 {
			return node{kind: bracket, text: text[1:end]}, end + 1
		}
	}
	return node{}, 0
}

func (p *Pattern) parseGroup(text string) (n node, size int) {
	var choices []string
	depth, start := 0, 2
	for i := 2; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '[':
			i += max(0, bracketEnd(text[i:]))
		case c == '(':
			depth++
		case c == ')' && depth > 0:
			depth--
		case c == '|' && depth == 0:
			choices, start = append(choices, text[start:i]), i+1
		case c == ')':
			n = node{kind: group, op: text[0]}
			for _, choice := range append(choices, text[start:i]) {
				n.choices = append(n.choices, p.parse(choice))
			}
			return n, i + 1
		}
	}
	return node{}, 0
}

// char returns the first character of s, which is not empty. A stray byte is beyond Unicode.
func (p *Pattern) char(s string) (r rune, size int) {
	if s[0] < utf8.RuneSelf {
		return rune(s[0]), 1
	}
	if r, size = utf8.DecodeRuneInString(s); size == 1 || p.flags&Bytes != 0 {
		return utf8.MaxRune + rune(s[0]), 1
	}
	return r, size
}

// after returns the offset of the character after the one at i, or len(s)+1 at the end.
func (p *Pattern) after(s string, i int) int {
	if i == len(s) {
		return i + 1
	}
	_, size := p.char(s[i:])
	return i + size
}

// before returns the offset of the character before i, or -1 at the start.
func (p *Pattern) before(s string, i int) int {
	if i == 0 || s[i-1] < utf8.RuneSelf || p.flags&Bytes != 0 {
		return i - 1
	}
	_, size := utf8.DecodeLastRuneInString(s[:i])
	return i - size
}
