package awk

import (
	"cmp"
	"math"

	"github.com/nacre-sh/nacre/builtins/internal/awk/syntax"
)

// builtinCall is a call of a built-in function that is being compiled.
type builtinCall struct {
	*compiler
	*syntax.Builtin
}

// textOr compiles an argument that may be left out.
func (b builtinCall) textOr(i int, fallback string) func() string {
	if i < len(b.Args) {
		return b.text(b.Args[i])
	}
	return func() string { return fallback }
}

// numberOr compiles an argument that may be left out.
func (b builtinCall) numberOr(i int, fallback func() float64) func() float64 {
	if i < len(b.Args) {
		return b.number(b.Args[i])
	}
	return fallback
}

// subject compiles an argument that is $0 if it is left out.
func (b builtinCall) subject(i int) syntax.Expr {
	if i < len(b.Args) {
		return b.Args[i]
	}
	return &syntax.Field{Pos: b.Pos, Index: new(syntax.Number)}
}

// arrayArgument compiles an argument that must be an array. One that is left out gives nil.
func (b builtinCall) arrayArgument(i int) func() *array {
	if i >= len(b.Args) {
		return func() *array { return nil }
	}
	m, x := b.m, b.Args[i]
	holder := b.holder(x)
	return func() *array {
		c := holder()
		if c.kind != untyped {
			m.fatalAt(b.Pos, b.Name+": "+[]string{"first", "second", "third", "fourth"}[i]+" argument is not an array")
		}
		m.makeArray(c, x)
		return c.array
	}
}

// holder compiles an argument of any type, an array included.
func (b builtinCall) holder(x syntax.Expr) func() *cell {
	if hasCell(x) {
		return b.cell(x)
	}
	value, lent := b.value(x), new(cell)
	return func() *cell {
		lent.value = value()
		return lent
	}
}

func (c *compiler) builtin(x *syntax.Builtin) code {
	m, b := c.m, builtinCall{c, x}
	switch x.Name {
	case "length":
		return b.length()
	case "substr":
		return b.substr()
	case "index":
		s, part := c.text(x.Args[0]), c.text(x.Args[1])
		return numeric(func() float64 { return float64(m.index(s(), part())) })
	case "tolower", "toupper":
		s, toUpper := c.text(x.Args[0]), x.Name == "toupper"
		return textual(func() string { return m.changeCase(s(), toUpper) })
	case "sprintf":
		return b.sprintf()
	case "split", "patsplit":
		return b.split()
	case "sub", "gsub":
		return b.sub()
	case "gensub":
		return b.gensub()
	case "match":
		s, pattern, groups := c.text(x.Args[0]), c.pattern(x.Args[1], x.Pos), b.arrayArgument(2)
		return numeric(func() float64 { return float64(m.match(s(), pattern(), groups())) })
	case "asort", "asorti":
		return b.asort()
	case "isarray":
		holder := b.holder(x.Args[0])
		return boolean(func() bool { return holder().isArray() })
	case "typeof":
		return b.typeOf()
	case "mkbool":
		return boolean(c.test(x.Args[0]))
	case "system", "close", "fflush":
		return b.streamFunction()
	case "systime":
		return numeric(now)
	case "strftime":
		return b.strftime()
	case "mktime":
		return b.mktime()
	}
	return numeric(b.mathFunction())
}

func (b builtinCall) length() code {
	m, x := b.m, b.subject(0)
	if !hasCell(x) {
		s := b.text(x)
		return numeric(func() float64 { return float64(m.length(s())) })
	}
	holder := b.cell(x)
	return numeric(func() float64 {
		c := holder()
		if c.isArray() {
			return float64(c.array.length())
		}
		return float64(m.length(m.text(c.value)))
	})
}

func (b builtinCall) substr() code {
	m, s, start := b.m, b.text(b.Args[0]), b.number(b.Args[1])
	length := b.numberOr(2, func() float64 { return math.MaxFloat64 })
	return textual(func() string { return m.substring(s(), toInt(start()), toInt(length())) })
}

func (b builtinCall) sprintf() code {
	m, build := b.m, b.formatted(b.Name, b.Pos, b.Args)
	return textual(func() string {
		mark := len(m.buf)
		build()
		return m.pop(mark)
	})
}

func (b builtinCall) split() code {
	m, s, parts, splitter, separators := b.m, b.text(b.Args[0]), b.arrayArgument(1), b.splitter(), b.arrayArgument(3)
	return numeric(func() float64 {
		text, parts, splitter, separators := s(), parts(), splitter(), separators()
		if parts == separators {
			m.fatalAt(b.Pos, b.Name+": cannot use the same array for second and fourth args")
		}
		return float64(m.splitInto(parts, separators, text, splitter))
	})
}

// splitter compiles the third argument of split or patsplit.
func (b builtinCall) splitter() func() splitter {
	name := "FS"
	if b.Name == "patsplit" {
		name = "FPAT"
	}
	var x syntax.Expr = &syntax.Var{Pos: b.Pos, Name: name, Param: syntax.Global}
	if len(b.Args) > 2 {
		x = b.Args[2]
	}
	if re, ok := x.(*syntax.Regex); ok {
		x = &syntax.Regex{Pos: re.Pos, Source: re.Source, Typed: true}
	}
	m, separator := b.m, b.value(x)
	var last value
	var result splitter
	return func() splitter {
		v := separator()
		if result != nil && v == last {
			return result
		}
		last, m.at = v, b.Pos
		switch source := m.text(v); {
		case b.Name == "patsplit":
			result = byContent{m.dynamicPattern(source)}
		case v.kind == regexText && source != "":
			result = atPattern{m.dynamicPattern(source)}
		default:
			result = m.separatedBy(source, false)
		}
		return result
	}
}

func (b builtinCall) sub() code {
	m, pattern, replacement, target := b.m, b.pattern(b.Args[0], b.Pos), b.text(b.Args[1]), b.place(b.subject(2))
	occurrence := 1
	if b.Name == "gsub" {
		occurrence = everyMatch
	}
	return numeric(func() float64 {
		p, with, c := pattern(), replacement(), target.cell()
		if c.kind == untyped {
			m.makeScalar(c, target.expr)
		}
		result, count := m.replace(m.text(c.value), p, with, occurrence, false)
		if count > 0 {
			m.store(target, c, textValue(result))
		}
		return float64(count)
	})
}

func (b builtinCall) gensub() code {
	m, pattern, replacement := b.m, b.pattern(b.Args[0], b.Pos), b.text(b.Args[1])
	which, subject := b.value(b.Args[2]), b.text(b.subject(3))
	return textual(func() string {
		p, with, how, s := pattern(), replacement(), which(), subject()
		occurrence := toInt(how.number())
		if how.s != "" && how.s[0]|0x20 == 'g' {
			occurrence = everyMatch
		} else if occurrence < 1 {
			m.at, occurrence = b.Pos, 1
			m.warn("gensub: third argument `" + m.text(how) + "' treated as 1")
		}
		result, _ := m.replace(s, p, with, occurrence, true)
		return result
	})
}

func (b builtinCall) asort() code {
	m, source, target, order := b.m, b.arrayArgument(0), b.arrayArgument(1), b.textOr(2, "")
	indexes, usual := b.Name == "asorti", "@val_type_asc"
	if indexes {
		usual = "@ind_str_asc"
	}
	return numeric(func() float64 {
		from, to, how := source(), target(), order()
		m.at = b.Pos
		return float64(m.sortInto(cmp.Or(to, from), from, cmp.Or(how, usual), indexes))
	})
}

func (b builtinCall) typeOf() code {
	m := b.m
	if field, ok := b.Args[0].(*syntax.Field); ok {
		index := b.fieldIndex(field)
		return textual(func() string {
			if i := index(); i <= m.fieldCount() {
				return m.field(i).typeName()
			}
			return "unassigned"
		})
	}
	holder := b.holder(b.Args[0])
	return textual(func() string {
		if c := holder(); !c.isArray() {
			return c.typeName()
		}
		return "array"
	})
}

func (v value) typeName() string {
	if _, numeric := v.numeric(); v.kind == input && numeric {
		return "strnum"
	}
	return [...]string{
		untyped: "untyped", unassigned: "unassigned", number: "number", text: "string", input: "string", regexText: "regexp",
	}[v.kind]
}

func (b builtinCall) streamFunction() code {
	m, first, second := b.m, b.textOr(0, ""), b.textOr(1, "")
	return numeric(func() float64 {
		name, end := first(), second()
		switch m.at = b.Pos; b.Name {
		case "system":
			return float64(m.system(name))
		case "close":
			return float64(m.closeNamed(name, end))
		}
		return float64(m.flush(name))
	})
}
