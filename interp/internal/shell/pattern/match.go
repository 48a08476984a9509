package pattern

import "strings"

// Match reports whether p matches all of s.
func (p *Pattern) Match(s string) bool {
	switch len(p.runs) {
	case 0:
		return p.backtrack(p.nodes, s)
	case 1:
		return p.runAt(p.runs[0], s, 0) == len(s)
	}
	tail := p.runEndingAt(p.runs[len(p.runs)-1], s)
	return tail >= 0 && p.leading(s[:tail]) >= 0
}

// Prefix returns the length of the shortest or longest prefix of s that p matches, or -1.
func (p *Pattern) Prefix(s string, longest bool) int {
	if len(p.runs) == 0 {
		return p.firstCut(s, longest, func(i int) bool { return p.backtrack(p.nodes, s[:i]) })
	}
	last := p.runs[len(p.runs)-1]
	if len(p.runs) == 1 {
		return p.runAt(last, s, 0)
	}
	from := p.leading(s)
	if from < 0 {
		return -1
	}
	if !longest {
		return p.search(last, s, from)
	}
	for i := len(s); i >= from; i = p.before(s, i) {
		if end := p.runAt(last, s, i); end >= 0 {
			return end
		}
	}
	return -1
}

// Suffix returns where the shortest or longest suffix of s that p matches starts, or -1.
func (p *Pattern) Suffix(s string, longest bool) int {
	if len(p.runs) == 1 {
		return p.runEndingAt(p.runs[0], s)
	}
	return p.firstCut(s, !longest, func(i int) bool {
		return (p.runs == nil || p.runAt(p.runs[0], s, i) >= 0) && p.Match(s[i:])
	})
}

// Find returns the leftmost longest match that starts before the end of s, or -1, -1.
func (p *Pattern) Find(s string) (start, end int) {
	if text, ok := p.Literal(); ok && p.flags&IgnoreCase == 0 {
		if start = strings.Index(s, text); start < 0 {
			return -1, -1
		}
		return start, start + len(text)
	}
	for i := 0; i < len(s); i = p.after(s, i) {
		if size := p.Prefix(s[i:], true); size >= 0 {
			return i, i + size
		}
		if len(p.runs) > 1 && p.runAt(p.runs[0], s, i) >= 0 {
			break // what follows the first star is missing, and a later start cannot help
		}
	}
	return -1, -1
}

// firstCut returns the first boundary between characters at which ok holds, or -1.
func (p *Pattern) firstCut(s string, fromEnd bool, ok func(int) bool) int {
	i := 0
	if fromEnd {
		i = len(s)
	}
	for i >= 0 && i <= len(s) {
		switch {
		case ok(i):
			return i
		case fromEnd:
			i = p.before(s, i)
		default:
			i = p.after(s, i)
		}
	}
	return -1
}

// leading places every run but the last as early as it can, and returns where they end, or -1.
func (p *Pattern) leading(s string) int {
	at := p.runAt(p.runs[0], s, 0)
	for _, run := range p.runs[1 : len(p.runs)-1] {
		if at < 0 {
			break
		}
		at = p.search(run, s, at)
	}
	return at
}

// search returns the end of the first match of run in s[from:], or -1.
func (p *Pattern) search(run []node, s string, from int) int {
	for i := from; i <= len(s); i = p.after(s, i) {
		if len(run) > 0 && run[0].kind == literal && p.flags&IgnoreCase == 0 {
			skip := strings.Index(s[i:], run[0].text)
			if skip < 0 {
				break
			}
			i += skip
		}
		if end := p.runAt(run, s, i); end >= 0 {
			return end
		}
	}
	return -1
}

// runEndingAt returns where run must start to match the end of s, or -1.
func (p *Pattern) runEndingAt(run []node, s string) int {
	start := len(s)
	for i := range run {
		if run[i].kind != literal && start >= 0 {
			start = p.before(s, start)
		}
		for at := 0; run[i].kind == literal && at < len(run[i].text) && start >= 0; at = p.after(run[i].text, at) {
			start = p.before(s, start)
		}
	}
	if start < 0 || p.runAt(run, s, start) != len(s) {
		return -1
	}
	return start
}

// runAt matches nodes of fixed length at s[at:], and returns where they end, or -1.
func (p *Pattern) runAt(run []node, s string, at int) int {
	for i := range run {
		n := &run[i]
		if at == len(s) {
			return -1
		}
		if n.kind == literal {
			if at = p.literalAt(n.text, s, at); at < 0 {
				return -1
			}
			continue
		}
		r, size := p.char(s[at:])
		if n.kind == bracket && !p.inBracket(n.text, r) {
			return -1
		}
		at += size
	}
	return at
}

func (p *Pattern) literalAt(text, s string, at int) int {
	if p.flags&IgnoreCase == 0 {
		if s[at] == text[0] && strings.HasPrefix(s[at:], text) {
			return at + len(text)
		}
		return -1
	}
	for text != "" {
		if at == len(s) {
			return -1
		}
		want, wantSize := p.char(text)
		got, gotSize := p.char(s[at:])
		if p.fold(want) != p.fold(got) {
			return -1
		}
		text, at = text[wantSize:], at+gotSize
	}
	return at
}

func (p *Pattern) backtrack(nodes []node, s string) bool {
	for ; len(nodes) > 0; nodes = nodes[1:] {
		switch nodes[0].kind {
		case star:
			return p.firstCut(s, true, func(i int) bool { return p.backtrack(nodes[1:], s[i:]) }) >= 0
		case group:
			return p.matchGroup(nodes, s)
		}
		end := p.runAt(nodes[:1], s, 0)
		if end < 0 {
			return false
		}
		s = s[end:]
	}
	return s == ""
}

// matchGroup matches nodes, of which the first is a group, against all of s.
func (p *Pattern) matchGroup(nodes []node, s string) bool {
	g, rest := &nodes[0], nodes[1:]
	if (g.op == '?' || g.op == '*') && p.backtrack(rest, s) {
		return true
	}
	repeats := g.op == '*' || g.op == '+'
	for i := 0; i <= len(s); i = p.after(s, i) {
		if p.matchChoice(g, s[:i]) == (g.op == '!') {
			continue
		}
		if p.backtrack(rest, s[i:]) || repeats && i > 0 && p.matchGroup(nodes, s[i:]) {
			return true
		}
	}
	return false
}

func (p *Pattern) matchChoice(g *node, s string) bool {
	for _, choice := range g.choices {
		if p.backtrack(choice, s) {
			return true
		}
	}
	return false
}
