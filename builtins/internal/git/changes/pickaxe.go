package changes

import (
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/internal/diff"
	"github.com/nacre-sh/nacre/internal/guest/regex"
)

// pickaxe is -S or -G.
type pickaxe struct {
	text                        string
	inLines, isRegex, all, fold bool
	re                          *regex.Regexp
}

func (d *Differ) picks(c Change) bool {
	p := &d.pickaxe
	if p.re == nil {
		options := regex.Options{Syntax: regex.Fixed, IgnoreCase: p.fold}
		if p.inLines || p.isRegex {
			options.Syntax, options.Multiline = regex.Extended, true
		}
		p.re = compile(p.text, options)
	}
	before, after := d.content(&c.Old), d.content(&c.New)
	if !p.inLines {
		return p.count(before) != p.count(after)
	}
	if d.eitherBinary(&c, before, after) || !p.re.Match(before) && !p.re.Match(after) {
		return false
	}
	script := diff.Compare(before, after, diff.Options{Algorithm: diff.Git, Context: d.lines.Context})
	for _, edit := range script.Edits {
		for _, lines := range [...][]byte{script.Old.Lines(edit.Old), script.New.Lines(edit.New)} {
			if start, _ := p.re.NextLine(lines, 0); start >= 0 {
				return true
			}
		}
	}
	return false
}

func (p *pickaxe) count(data []byte) (n int) {
	for at := 0; at < len(data); n++ {
		start, end := p.re.Find(data, at)
		if start < 0 {
			break
		}
		at = max(end, start+1)
	}
	return n
}

func compile(pattern string, options regex.Options) *regex.Regexp {
	re, err := regex.Compile(pattern, options)
	if err != nil {
		repo.Dief("invalid regex: %v", err)
	}
	return re
}
