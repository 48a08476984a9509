package words

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/nacre-sh/nacre/interp/internal/shell/option"
	"github.com/nacre-sh/nacre/interp/internal/shell/pattern"
	"github.com/nacre-sh/nacre/interp/internal/shell/vars"
)

// operate applies an operator that changes a value.
func (x *Expander) operate(p *parameter, v *value) {
	switch p.operator {
	case ':':
		x.slice(p, v)
	case '@':
		x.transform(p.anchor, v)
	case '#', '%':
		pat := x.patternOf(p.first, x.patternFlags())
		v.each(func(text string) string { return trim(text, pat, p.operator == '#', p.doubled) })
	case '/':
		r := x.replacer(p)
		v.each(r.replace)
	default:
		var only *pattern.Pattern
		if p.first.Text != "" {
			only = x.patternOf(p.first, x.patternFlags())
		}
		change := caseChange{upper: p.operator == '^', toggle: p.operator == '~', all: p.doubled}
		v.each(func(text string) string { return x.changeCase(text, change, only) })
	}
}

// each changes a scalar that is set, or each element of a list.
func (v *value) each(change func(string) string) {
	if !v.isList {
		if v.set {
			v.scalar = change(v.scalar)
		}
		return
	}
	changed := make([]string, len(v.list))
	for i, text := range v.list {
		changed[i] = change(text)
	}
	v.list = changed
}

func trim(text string, p *pattern.Pattern, prefix, longest bool) string {
	if prefix {
		return text[max(0, p.Prefix(text, longest)):]
	}
	if start := p.Suffix(text, longest); start >= 0 {
		return text[:start]
	}
	return text
}

// replacer carries out ${x/pattern/with}.
type replacer struct {
	pattern *pattern.Pattern
	empty   bool // the pattern is
	anchor  byte
	all     bool
	// with holds the pieces of the replacement, between which the match goes.
	with []string
}

func (x *Expander) replacer(p *parameter) replacer {
	text := x.PatternText(p.first)
	r := replacer{anchor: p.anchor, all: p.doubled}
	if r.anchor == 0 && !r.all && text != "" && p.first.Text[0] == '$' && (text[0] == '#' || text[0] == '%') {
		r.anchor, text = text[0], text[1:]
	}
	r.pattern, r.empty = x.compilePattern(text, x.matchFlags(false)), text == ""
	if x.Options.Has(option.PatsubReplacement) {
		r.with = splitAtAmpersands(x.join(p.second, replacementEscaping))
	} else {
		r.with = []string{x.String(p.second)}
	}
	return r
}

func splitAtAmpersands(text string) []string {
	if !strings.ContainsAny(text, `&\`) {
		return []string{text}
	}
	var pieces []string
	var piece []byte
	for i := 0; i < len(text); i++ {
		if text[i] == '&' {
			pieces, piece = append(pieces, string(piece)), piece[:0]
			continue
		}
		if text[i] == '\\' && i+1 < len(text) && (text[i+1] == '&' || text[i+1] == '\\') {
			i++
		}
		piece = append(piece, text[i])
	}
	return append(pieces, string(piece))
}

func (r *replacer) replace(text string) string {
	switch {
	case r.anchor == '#':
		if end := r.pattern.Prefix(text, true); end >= 0 {
			return strings.Join(r.with, text[:end]) + text[end:]
		}
	case r.anchor == '%':
		if start := r.pattern.Suffix(text, true); start >= 0 {
			return text[:start] + strings.Join(r.with, text[start:])
		}
	case r.empty:
	case text == "" && r.pattern.Match(""):
		return strings.Join(r.with, "")
	default:
		return r.replaceWithin(text)
	}
	return text
}

func (r *replacer) replaceWithin(text string) string {
	var out []byte
	for more := true; more && text != ""; more = r.all {
		start, end := r.pattern.Find(text)
		if start < 0 {
			break
		}
		out = append(append(out, text[:start]...), strings.Join(r.with, text[start:end])...)
		if start == end {
			_, size := utf8.DecodeRuneInString(text[end:])
			out, end = append(out, text[end:end+size]...), end+size
		}
		text = text[end:]
	}
	return string(out) + text
}

type caseChange struct{ upper, toggle, all bool }

// changeCase converts the first character of text, or all, if only is nil or matches it.
func (x *Expander) changeCase(text string, change caseChange, only *pattern.Pattern) string {
	out := make([]byte, 0, len(text))
	for more := true; more && text != ""; more = change.all {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r >= utf8.RuneSelf && (size == 1 || x.IsByteLocale()), only != nil && !only.Match(text[:size]):
			out = append(out, text[:size]...)
		case change.upper || change.toggle && unicode.IsLower(r):
			out = utf8.AppendRune(out, unicode.ToUpper(r))
		default:
			out = utf8.AppendRune(out, unicode.ToLower(r))
		}
		text = text[size:]
	}
	return string(append(out, text...))
}

func (x *Expander) countCharacters(text string) int {
	if n := utf8.RuneCountInString(text); n == len(text) || !x.IsByteLocale() {
		return n
	}
	return len(text)
}

func (x *Expander) slice(p *parameter, v *value) {
	offset := x.Arithmetic(p.first)
	length, limited := int64(0), p.second != nil
	if limited {
		length = x.Arithmetic(p.second)
	}
	if v.isList && v.variable != nil && !v.variable.Has(vars.AnyArray) {
		v.isList, v.scalar = false, v.variable.Value
	}
	var ok bool
	if v.isList {
		v.list = x.listFrom(v, offset)
		if ok = length >= 0 || len(v.list) == 0; limited && length >= 0 {
			v.list = v.list[:min(length, int64(len(v.list)))]
		}
	} else {
		v.scalar, ok = x.substring(v.scalar, offset, length, limited)
	}
	if !ok {
		x.fail(p.second.Text + ": substring expression < 0")
	}
}

func (x *Expander) listFrom(v *value, offset int64) []string {
	list := v.list
	switch {
	case v.variable.Has(vars.Indexed):
		if offset = fromEnd(v.variable, offset); offset < 0 {
			return nil
		}
		return v.variable.Array.From(offset)
	case v.variable.Has(vars.Associative) && offset > 0:
		offset--
	case v.ref.subscript == nil:
		name, _ := x.Host.Special('0')
		list = append([]string{name}, list...)
	}
	if offset < 0 {
		offset += int64(len(list))
	}
	if offset < 0 || offset > int64(len(list)) {
		return nil
	}
	return list[offset:]
}

func (x *Expander) substring(text string, start, length int64, limited bool) (string, bool) {
	count := int64(x.countCharacters(text))
	if start < 0 {
		start += count
	}
	if start < 0 || start > count {
		return "", true
	}
	end := count
	if length < 0 {
		end += length
	} else if limited {
		end = start + min(length, count-start)
	}
	if end < start {
		return "", false
	}
	if count == int64(len(text)) {
		return text[start:end], true
	}
	text = text[characterOffset(text, start):]
	return text[:characterOffset(text, end-start)], true
}

func characterOffset(text string, n int64) int {
	for i := range text {
		if n--; n < 0 {
			return i
		}
	}
	return len(text)
}
