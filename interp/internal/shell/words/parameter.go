package words

import (
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/interp/internal/shell/option"
	"github.com/nacre-sh/nacre/interp/internal/shell/script"
	"github.com/nacre-sh/nacre/interp/internal/shell/vars"
)

// parameter is a compiled ${…}.
type parameter struct {
	ref   Ref // whose name may be a number or a special character
	form  form
	short bool // written without braces

	// operator is the first character after the name and any colon, or 0. A slice has ':'.
	operator byte
	colon    bool // as in ${x:-y}
	doubled  bool // as in ${x##y}
	// anchor is the # or % of ${x/#a/b}, or the letter of ${x@Q}.
	anchor        byte
	first, second *Word
}

type form uint8

const (
	plainForm    form = iota
	lengthForm        // ${#x}
	indirectForm      // ${!x}
	keysForm          // ${!x[@]}
	namesForm         // ${!x*}
	badForm
)

func parseParameter(text string, where context) *parameter {
	p := new(parameter)
	if len(text) > 1 && (text[0] == '#' || text[0] == '!') {
		ref, n := leadingParameter(text[1:])
		switch rest := text[1+n:]; {
		case n > 0 && text[0] == '#' && rest == "":
			p.ref, p.form = ref, lengthForm
			return p
		case n == 0 || text[0] == '#' || text[1] == '-' || text[1] == '?' && rest != "":
		case rest == "" && ref.subscript.isAll():
			p.ref, p.form = ref, keysForm
			return p
		case (rest == "*" || rest == "@") && vars.IsName(text[1:1+n]):
			p.ref, p.form, p.anchor = ref, namesForm, rest[0]
			return p
		default:
			p.form, text = indirectForm, text[1:]
		}
	}
	var n int
	if p.ref, n = leadingParameter(text); n == 0 || n < len(text) && !p.parseOperator(text[n:], where) {
		p.form = badForm
	}
	if p.ref.subscript != nil && p.ref.subscript.text == "" {
		p.form = badForm
	}
	return p
}

// isSeparateList reports whether p is $@, ${a[@]} or the like.
func (p *parameter) isSeparateList() bool {
	return p.form != lengthForm && (p.ref.Name == "@" || p.ref.subscript != nil && p.ref.subscript.text == "@")
}

// leadingParameter is leadingRef for a name that may also be a number or a special character.
func leadingParameter(text string) (Ref, int) {
	n := 0
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	if n == 0 && text != "" && isSpecialParameter(text[0]) {
		n = 1
	}
	if n > 0 {
		return Ref{Name: text[:n]}, n
	}
	return leadingRef(text)
}

func (p *parameter) parseOperator(text string, where context) bool {
	if len(text) > 1 && text[0] == ':' && strings.IndexByte("-=?+", text[1]) >= 0 {
		p.colon, text = true, text[1:]
	}
	p.operator, text = text[0], text[1:]
	switch p.operator {
	case '-', '=', '?', '+':
		if where >= doubleQuoted {
			p.first = new(compileOperand(text, quotedOperand))
		} else {
			p.first = new(compileOperand(text, where))
		}
	case '#', '%', '^', ',', '~':
		text, p.doubled = strings.CutPrefix(text, string(p.operator))
		p.first = new(compile(text, unquoted))
	case '/':
		p.parseReplacement(text)
	case ':':
		p.parseSlice(text)
		return text != ""
	case '@':
		if len(text) != 1 {
			return false
		}
		p.anchor = text[0]
		return strings.IndexByte("QEPAKakUuL", p.anchor) >= 0
	default:
		return false
	}
	return true
}

// compileOperand keeps the parts of a constant, since whether they are quoted still matters.
func compileOperand(text string, where context) Word {
	var l lexer
	l.scan(text, where)
	return Word{Text: text, parts: l.parts}
}

func (p *parameter) parseReplacement(text string) {
	text, p.doubled = strings.CutPrefix(text, "/")
	from := 0
	if p.doubled && strings.HasPrefix(text, "/") {
		from = 1
	} else if !p.doubled && text != "" && (text[0] == '#' || text[0] == '%') {
		p.anchor, text = text[0], text[1:]
	}
	replacement := ""
	if i := script.Index(text[from:], '/'); i >= 0 {
		text, replacement = text[:from+i], text[from+i+1:]
	}
	p.first, p.second = new(compile(text, unquoted)), new(compile(replacement, unquoted))
}

func (p *parameter) parseSlice(text string) {
	conditionals := 0
	for i := 0; i >= 0 && i < len(text); i = script.Skip(text, i) {
		switch {
		case text[i] == '?':
			conditionals++
		case text[i] == ':' && conditionals > 0:
			conditionals--
		case text[i] == ':':
			p.first, p.second = new(compile(text[:i], arithmetic)), new(compile(text[i+1:], arithmetic))
			return
		}
	}
	p.first = new(compile(text, arithmetic))
}

// value is what a parameter holds.
type value struct {
	ref      Ref
	variable *vars.Var
	set      bool
	scalar   string
	list     []string
	isList   bool
	star     bool // the list is of $* or ${a[*]}
}

func (x *Expander) text(v *value) string {
	if v.isList {
		return x.joinList(v.list, v.star)
	}
	return v.scalar
}

func (v *value) setList(list []string, star bool) {
	v.list, v.isList, v.star, v.set = list, true, star, len(list) > 0
}

func (x *Expander) fetch(ref Ref) value {
	v := value{ref: ref}
	switch c := ref.Name[0]; {
	case c == '@' || c == '*':
		v.setList(x.Host.Params(), c == '*')
	case c == '#':
		v.scalar, v.set = strconv.Itoa(len(x.Host.Params())), true
	case isDigit(c):
		params := x.Host.Params()
		if n, _ := strconv.Atoi(ref.Name); n == 0 {
			v.scalar, v.set = x.Host.Special('0')
		} else if n <= len(params) {
			v.scalar, v.set = params[n-1], true
		}
	case c < 'A':
		v.scalar, v.set = x.Host.Special(c)
	default:
		return x.fetchRef(ref)
	}
	return v
}

func (x *Expander) fetchRef(ref Ref) (v value) {
	v.ref, v.variable = x.Resolve(ref)
	switch s := v.ref.subscript; {
	case s == nil:
		v.scalar, v.set = v.variable.First()
	case s.isAll():
		v.setList(v.variable.Values(), s.text == "*")
	default:
		at := x.locate(v.variable, s)
		if at.index < 0 || at.key == "" && v.variable.Has(vars.Associative) {
			x.Host.Warn(v.ref.Name + ": bad array subscript")
		}
		v.scalar, v.set = element(v.variable, at)
	}
	return v
}

func (x *Expander) fetchIndirect(ref Ref) value {
	if vars.IsName(ref.Name) && ref.subscript == nil {
		if v := x.Lookup(ref.Name); v.Has(vars.NameRef) {
			return value{ref: ref, scalar: v.Value, set: v.Set}
		}
	}
	pointer := x.fetch(ref)
	text := x.text(&pointer)
	target, n := leadingParameter(text)
	switch {
	case !pointer.set && pointer.variable == nil && vars.IsName(ref.Name):
		x.fail(ref.String() + ": invalid indirect expansion")
	case !pointer.set:
	case n == 0 || n < len(text):
		x.fail(text + ": invalid variable name")
	default:
		return x.fetch(target)
	}
	return value{ref: ref}
}

// describe returns the parameter's name as messages give it.
func (p *parameter) describe() string {
	if p.form == indirectForm {
		return "!" + p.ref.String()
	}
	if p.short {
		return "$" + p.ref.Name
	}
	return p.ref.String()
}

func (x *Expander) parameter(b *builder, p *parameter, quoted bool) {
	var v value
	switch p.form {
	case lengthForm:
		b.add(strconv.Itoa(x.length(p)), quoted)
		return
	case keysForm:
		_, array := x.Resolve(Ref{Name: p.ref.Name})
		v.setList(array.Keys(), p.ref.subscript.text == "*")
	case namesForm:
		v.setList(x.namesWithPrefix(p.ref.Name), p.anchor == '*')
	case indirectForm:
		v = x.fetchIndirect(p.ref)
	default:
		v = x.fetch(p.ref)
	}
	switch p.operator {
	case '-', '=', '?', '+':
		if x.substitute(b, p, &v, quoted) {
			return
		}
	default:
		if !v.set && !v.isList {
			x.unbound(p.describe())
		}
		if p.operator != 0 && x.err == nil && (v.set || v.isList || p.operator == '@') {
			x.operate(p, &v)
		}
	}
	if v.isList {
		b.addList(v.list, v.star, quoted)
	} else {
		b.add(v.scalar, quoted)
	}
}

func (x *Expander) length(p *parameter) int {
	if p.ref.subscript.isAll() {
		_, v := x.Resolve(Ref{Name: p.ref.Name})
		if (v == nil || !v.Set) && x.Options.Has(option.NoUnset) {
			x.fail(p.ref.Name + ": unbound variable") // the one such fault that is not fatal
		}
		return v.Len()
	}
	v := x.fetch(p.ref)
	if v.isList {
		return len(v.list)
	}
	if !v.set && (v.variable == nil || v.ref.subscript == nil) {
		x.unbound(p.describe())
	}
	return x.countCharacters(v.scalar)
}

// substitute applies - = ? or +, and reports whether it has added the result to b.
func (x *Expander) substitute(b *builder, p *parameter, v *value, quoted bool) bool {
	missing := !v.set || p.colon && x.isNull(v, quoted)
	switch {
	case missing == (p.operator == '+'):
		if missing && !v.isList {
			v.scalar = ""
		}
		return false
	case p.operator == '?':
		x.abort(&Error{Message: p.describe() + ": " + x.complaint(p), Reach: Shell})
	case p.operator == '=' && !vars.IsName(v.ref.Name):
		x.fail("$" + v.ref.Name + ": cannot assign in this way")
	case p.operator == '=':
		x.Set(v.ref, x.String(p.first))
		*v = x.fetch(v.ref)
		return false
	default:
		if quoted {
			b.addQuoted("")
		}
		x.expand(b, p.first, true)
	}
	return true
}

func (x *Expander) isNull(v *value, quoted bool) bool {
	if v.isList && len(v.list) > 1 {
		return v.star && quoted && x.text(v) == ""
	}
	return x.text(v) == ""
}

func (x *Expander) complaint(p *parameter) string {
	switch {
	case p.first.Text != "":
		return x.String(p.first)
	case p.colon:
		return "parameter null or not set"
	}
	return "parameter not set"
}
