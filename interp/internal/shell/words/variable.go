package words

import (
	"slices"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/interp/internal/shell/arith"
	"github.com/nacre-sh/nacre/interp/internal/shell/script"
	"github.com/nacre-sh/nacre/interp/internal/shell/vars"
)

// Ref names a variable or one of its elements.
type Ref struct {
	Name      string
	subscript *subscript
}

// subscript is the text between brackets, whose meaning depends on the kind of array.
type subscript struct {
	text       string
	key, index *Word // compiled on first use
}

func (s *subscript) isAll() bool { return s != nil && (s.text == "@" || s.text == "*") }

// ParseRef reads name or name[subscript].
func ParseRef(text string) (Ref, bool) {
	ref, n := leadingRef(text)
	return ref, n > 0 && n == len(text)
}

func leadingRef(text string) (ref Ref, size int) {
	size = vars.NameLen(text)
	ref.Name = text[:size]
	if size > 0 && size < len(text) && text[size] == '[' {
		if end := script.Close(text, size); end > 0 {
			ref.subscript, size = &subscript{text: text[size+1 : end]}, end+1
		}
	}
	return ref, size
}

// IsElement reports whether r has a subscript.
func (r Ref) IsElement() bool { return r.subscript != nil }

func (r Ref) String() string {
	if r.subscript == nil {
		return r.Name
	}
	return r.Name + "[" + r.subscript.text + "]"
}

// Lookup returns a variable without following a name reference, or nil.
func (x *Expander) Lookup(name string) *vars.Var {
	if v := x.Vars.Get(name); v != nil || name[0] > '_' {
		return v
	}
	return x.Host.Computed(name)
}

// Resolve follows name references. The variable is nil if there is none.
func (x *Expander) Resolve(ref Ref) (Ref, *vars.Var) {
	const maxHops = 8
	start := ref.Name
	v := x.Lookup(ref.Name)
	for hops := 0; v.Has(vars.NameRef) && v.Value != ""; hops++ {
		target, valid := ParseRef(v.Value)
		switch {
		case !valid:
			return ref, nil
		case target.Name == ref.Name && v != x.Vars.Global(ref.Name):
			return ref, x.Vars.Global(ref.Name)
		case hops == maxHops:
			x.Host.Warn("warning: " + start + ": circular name reference")
			return Ref{}, nil
		case target.subscript == nil:
			target.subscript = ref.subscript
		case ref.subscript != nil:
			x.Host.Warn("`" + v.Value + "': not a valid identifier")
			return Ref{}, nil
		}
		ref, v = target, x.Lookup(target.Name)
	}
	return ref, v
}

// Value returns $name.
func (x *Expander) Value(name string) (value string, set bool) {
	v := x.Lookup(name)
	if !v.Has(vars.NameRef) {
		return v.First()
	}
	found := x.fetchRef(Ref{Name: name})
	return x.text(&found), found.set
}

// IsSet answers test -v.
func (x *Expander) IsSet(text string) bool {
	if n, err := strconv.Atoi(text); err == nil {
		return n >= 0 && n <= len(x.Host.Params())
	}
	ref, valid := ParseRef(text)
	if !valid {
		return false
	}
	v := x.fetchRef(ref)
	if v.isList && v.variable.Has(vars.Associative) { // whose keys may be @ and *
		_, v.set = v.variable.Table.Get(v.ref.subscript.text)
	}
	return v.set
}

// position is a subscript that has been evaluated.
type position struct {
	key   string
	index int64 // negative if it lies before the first element
}

func (x *Expander) locate(v *vars.Var, s *subscript) position {
	if v.Has(vars.Associative) {
		if s.key == nil {
			s.key = new(compile(s.text, unquoted))
		}
		return position{key: x.String(s.key)}
	}
	if s.index == nil {
		s.index = new(compile(s.text, arithmetic))
	}
	index := x.Arithmetic(s.index)
	if x.FailedInArithmetic() {
		x.err = &Error{Message: x.err.Error(), Reach: Input}
	}
	return position{index: fromEnd(v, index)}
}

// fromEnd resolves a negative index.
func fromEnd(v *vars.Var, index int64) int64 {
	if index < 0 && v.Has(vars.Indexed) {
		return index + v.Array.End()
	}
	return index
}

func element(v *vars.Var, at position) (string, bool) {
	switch {
	case v.Has(vars.Associative):
		return v.Table.Get(at.key)
	case v.Has(vars.Indexed):
		return v.Array.Get(at.index)
	case at.index == 0:
		return v.First()
	}
	return "", false
}

// Arithmetic expands and evaluates a word from CompileArithmetic.
func (x *Expander) Arithmetic(w *Word) int64 { return x.Evaluate(x.String(w)) }

// Evaluate evaluates an expression that has been expanded.
func (x *Expander) Evaluate(expression string) int64 {
	if x.err != nil {
		return 0
	}
	n, err := arith.Eval(expression, (*arithmeticEnv)(x))
	if err != nil {
		x.abort(err)
	}
	return n
}

// arithmeticEnv lends the variables to package arith.
type arithmeticEnv Expander

func (e *arithmeticEnv) Load(from arith.Ref) (string, arith.Ref, error) {
	x := (*Expander)(e)
	if !from.Indexed {
		value, set := x.Value(from.Name)
		if !set {
			x.unbound(from.Name)
		}
		return value, from, x.err
	}
	_, v := x.Resolve(Ref{Name: from.Name})
	if v == nil {
		x.unbound(from.Name)
	}
	at := x.locate(v, &subscript{text: from.Subscript})
	if from.Subscript = strconv.FormatInt(at.index, 10); v.Has(vars.Associative) {
		from.Subscript = SingleQuote(at.key)
	} else if at.index < 0 {
		x.Host.Warn(from.Name + ": bad array subscript")
	}
	value, _ := element(v, at)
	return value, from, x.err
}

func (e *arithmeticEnv) Store(to arith.Ref, value int64) error {
	x, ref := (*Expander)(e), Ref{Name: to.Name}
	if to.Indexed {
		ref.subscript = &subscript{text: to.Subscript}
	}
	x.Set(ref, strconv.FormatInt(value, 10))
	return x.err
}

// Unset removes a variable or an element.
func (x *Expander) Unset(ref Ref) {
	ref, v := x.Resolve(ref)
	switch {
	case v == nil:
	case v.Has(vars.ReadOnly):
		x.fail(ref.Name + ": cannot unset: readonly variable")
	case ref.subscript == nil:
		x.unsetVariable(ref.Name)
	case ref.subscript.isAll() && v.Has(vars.Indexed):
		x.Vars.Edit(ref.Name).Clear()
	default:
		x.unsetElement(ref, v)
	}
}

// unsetVariable leaves a variable with no value in the way of a computed one, unless bash would set
// that again by itself.
func (x *Expander) unsetVariable(name string) {
	x.Vars.Unset(name)
	if x.Vars.Get(name) == nil && name != "_" {
		if computed := x.Lookup(name); computed != nil && !computed.Has(vars.AnyArray) {
			x.Vars.Edit(name)
		}
	}
}

// Names returns the name of every variable, stored or computed, in order.
func (x *Expander) Names() []string {
	computed := slices.DeleteFunc(x.Host.ComputedNames(), func(name string) bool {
		return x.Vars.Get(name) != nil || x.Host.Computed(name) == nil
	})
	names := append(x.Vars.Names(), computed...)
	slices.Sort(names)
	return names
}

func (x *Expander) unsetElement(ref Ref, v *vars.Var) {
	switch at := x.locate(v, ref.subscript); {
	case x.err != nil:
	case !v.Has(vars.AnyArray) && at.index == 0:
		x.Vars.Unset(ref.Name)
	case !v.Has(vars.AnyArray):
		x.fail(ref.Name + ": not an array variable")
	case at.index < 0:
		x.fail("[" + ref.subscript.text + "]: bad array subscript")
	case x.Vars.Get(ref.Name) != v:
	case v.Has(vars.Indexed):
		x.Vars.Edit(ref.Name).Array.Delete(at.index)
	default:
		x.Vars.Edit(ref.Name).Table.Delete(at.key)
	}
}

func (x *Expander) namesWithPrefix(prefix string) (names []string) {
	for _, name := range x.Names() {
		if strings.HasPrefix(name, prefix) && x.Lookup(name).Set {
			names = append(names, name)
		}
	}
	return names
}
