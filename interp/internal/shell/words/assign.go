package words

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/interp/internal/shell/option"
	"github.com/nacre-sh/nacre/interp/internal/shell/script"
	"github.com/nacre-sh/nacre/interp/internal/shell/vars"
)

// Assignment is a compiled name=value, name[subscript]+=value or name=(list).
type Assignment struct {
	Ref    Ref
	Append bool
	Value  Word
	// IsList says that the value is in parentheses, and holds items.
	IsList bool
	items  []item
}

// item is a word of a list, which may be [subscript]=value.
type item struct {
	subscript *subscript
	append    bool
	value     Word
	// braced is the whole item, if it has braces. They make it plain words in an indexed array.
	braced *Word
}

// Element is an item after expansion.
type Element struct {
	Key, Value    string
	Keyed, Append bool
}

// SplitAssignment reads the left side of an assignment, and returns the text of the right.
func SplitAssignment(text string) (ref Ref, appends bool, value string, ok bool) {
	ref, n := leadingRef(text)
	appends, value, ok = cutOperator(text[n:])
	return ref, appends, value, ok && n > 0
}

func cutOperator(text string) (appends bool, value string, ok bool) {
	text, appends = strings.CutPrefix(text, "+")
	value, ok = strings.CutPrefix(text, "=")
	return appends, value, ok
}

// CompileAssignment returns nil if text is not an assignment.
func CompileAssignment(text string) *Assignment {
	ref, appends, value, ok := SplitAssignment(text)
	if !ok {
		return nil
	}
	a := &Assignment{Ref: ref, Append: appends, Value: Literal(value)}
	if !a.CompileList(value) && !isPlain(value) {
		a.Value = compile(value, assigned)
	}
	return a
}

// CompileList makes text the value of a, if it is a list in parentheses.
func (a *Assignment) CompileList(text string) bool {
	if len(text) < 2 || text[0] != '(' || text[len(text)-1] != ')' {
		return false
	}
	a.IsList = true
	for _, word := range script.Items(text[1 : len(text)-1]) {
		a.items = append(a.items, compileItem(word))
	}
	return true
}

func compileItem(text string) item {
	if text[0] == '[' {
		if end := script.Close(text, 0); end > 0 {
			if appends, value, ok := cutOperator(text[end+1:]); ok {
				it := item{subscript: &subscript{text: text[1:end]}, append: appends, value: compile(value, assigned)}
				if findBraces(text, 0).close > 0 {
					it.braced = new(Compile(text))
				}
				return it
			}
		}
	}
	return item{value: Compile(text)}
}

// Elements expands the list of a. The words for an associative array are not split.
func (x *Expander) Elements(a *Assignment, associative bool) []Element {
	elements := make([]Element, 0, len(a.items))
	var fields []string
	for i := range a.items {
		switch it := &a.items[i]; {
		case it.subscript != nil && (associative || it.braced == nil):
			key := compile(it.subscript.text, unquoted)
			elements = append(elements, Element{x.String(&key), x.String(&it.value), true, it.append})
		case associative:
			elements = append(elements, Element{Value: x.String(&it.value)})
		default:
			fields = x.Fields(fields[:0], cmp.Or(it.braced, &it.value))
			for _, field := range fields {
				elements = append(elements, Element{Value: field})
			}
		}
	}
	return elements
}

// AssignList expands and assigns name=(list).
func (x *Expander) AssignList(a *Assignment) {
	if a.Ref.IsElement() {
		x.fail(a.Ref.String() + ": cannot assign list to array member")
		return
	}
	_, v := x.Resolve(a.Ref)
	x.SetElements(a.Ref.Name, x.Elements(a, v.Has(vars.Associative)), a.Append)
}

// SetElements assigns or appends a list to the variable that name leads to.
func (x *Expander) SetElements(name string, elements []Element, appends bool) {
	ref, v := x.Resolve(Ref{Name: name})
	if x.writable(ref, v) {
		x.StoreElements(ref.Name, x.Vars.Edit(ref.Name), elements, appends)
	}
}

// StoreElements is SetElements for a variable that is being edited.
func (x *Expander) StoreElements(name string, v *vars.Var, elements []Element, appends bool) {
	if v.MakeArray(vars.Indexed); !appends {
		v.Clear()
	}
	if v.Set = true; v.Has(vars.Associative) {
		x.storePairs(name, v, elements)
		return
	}
	next := v.Array.End()
	for _, e := range elements {
		index := next
		if e.Keyed {
			index = fromEnd(v, x.Evaluate(e.Key))
		}
		if index < 0 {
			x.Host.Warn("[" + e.Key + "]=" + e.Value + ": bad array subscript")
			continue
		}
		x.storeElement(v, position{index: index}, e.Value, e.Append)
		next = index + 1
	}
}

// StoreAt sets an element of an indexed array that is being edited.
func (x *Expander) StoreAt(v *vars.Var, index int64, value string) {
	v.MakeArray(vars.Indexed)
	x.storeElement(v, position{index: index}, value, false)
}

func (x *Expander) storePairs(name string, v *vars.Var, elements []Element) {
	for i := 0; i < len(elements); i++ {
		e := elements[i]
		switch {
		case !elements[0].Keyed:
			if e.Key, e.Value = e.Value, ""; i+1 < len(elements) {
				i++
				e.Value = elements[i].Value
			}
		case !e.Keyed:
			x.Host.Warn(name + ": " + e.Value + ": must use subscript when assigning associative array")
			continue
		}
		if e.Key == "" {
			x.Host.Warn(`[""]=` + e.Value + ": bad array subscript")
			continue
		}
		x.storeElement(v, position{key: e.Key}, e.Value, e.Append)
	}
}

func (x *Expander) writable(ref Ref, v *vars.Var) bool {
	if ref.Name == "" {
		x.fail("")
	} else if v.Has(vars.ReadOnly) {
		x.fail(ref.Name + ": readonly variable")
	}
	return x.err == nil
}

// Set assigns value to the variable or element that ref leads to.
func (x *Expander) Set(ref Ref, value string) { x.Assign(ref, value, false) }

// Assign is Set, or with appends +=.
func (x *Expander) Assign(ref Ref, value string, appends bool) {
	if v := x.Vars.Get(ref.Name); !appends && x.err == nil && x.isOrdinary(ref, v) {
		v = x.Vars.EditFound(ref.Name, v)
		v.Value, v.Set = value, true
		return
	}
	ref, v := x.Resolve(ref)
	if !x.writable(ref, v) {
		return
	}
	if ref.Name[0] <= '_' && ref.subscript == nil && !x.Host.Assigning(ref.Name, value) {
		return
	}
	if v.Has(vars.NameRef) {
		if _, valid := ParseRef(value); !valid {
			x.fail("`" + value + "': not a valid identifier")
			return
		}
	}
	x.Store(ref, x.editResolved(ref.Name, v), value, appends)
}

// isOrdinary reports whether an assignment to ref, whose variable is v, does nothing but store a value.
func (x *Expander) isOrdinary(ref Ref, v *vars.Var) bool {
	return v != nil && v.Attrs == 0 && ref.subscript == nil && ref.Name[0] > '_' && !x.Options.Has(option.AllExport)
}

// editResolved is Edit, but for a local name reference to a global variable of the same name.
func (x *Expander) editResolved(name string, v *vars.Var) *vars.Var {
	visible := x.Vars.Get(name)
	if visible != v && visible.Has(vars.NameRef) {
		return x.Vars.EditGlobal(name)
	}
	return x.Vars.EditFound(name, visible)
}

// Store is Assign for a variable that is being edited.
func (x *Expander) Store(ref Ref, v *vars.Var, value string, appends bool) {
	if ref.subscript == nil && !v.Has(vars.AnyArray) {
		if value = x.convert(v, v.Value, value, appends); x.err == nil {
			v.Value, v.Set = value, true
			if x.Options.Has(option.AllExport) {
				x.Vars.SetAttrs(v, v.Attrs|vars.Exported)
			}
		}
		return
	}
	at := position{key: "0"}
	if ref.subscript.isAll() && !v.Has(vars.Associative) {
		at.index = -1
	} else if ref.subscript != nil {
		at = x.locate(v, ref.subscript)
	}
	if at.index < 0 || at.key == "" && (v.Has(vars.Associative) || ref.subscript.text == "") {
		x.fail(ref.String() + ": bad array subscript")
	}
	if x.err == nil {
		v.MakeArray(vars.Indexed)
		v.Set = true
		x.storeElement(v, at, value, appends)
	}
}

func (x *Expander) storeElement(v *vars.Var, at position, value string, appends bool) {
	var old string
	if appends {
		old, _ = element(v, at)
	}
	switch value = x.convert(v, old, value, appends); {
	case x.err != nil:
	case v.Table != nil:
		v.Table.Put(at.key, value)
	case v.Array != nil:
		v.Array.Put(at.index, value)
	}
}

// convert applies += and the attributes of v to a new value.
func (x *Expander) convert(v *vars.Var, old, value string, appends bool) string {
	if v.Attrs&vars.Integer != 0 {
		n := x.Evaluate(value)
		if appends {
			n += x.Evaluate(old)
		}
		if x.FailedInArithmetic() {
			x.err = &Error{Message: x.err.Error()} // a fault of the assignment, which set -e heeds
		}
		return strconv.FormatInt(n, 10)
	}
	if appends {
		value = old + value
	}
	if v.Attrs&(vars.Lower|vars.Upper) != 0 {
		return x.changeCase(value, caseChange{upper: v.Has(vars.Upper), all: true}, nil)
	}
	return value
}

// Left returns the assignment up to its value.
func (a *Assignment) Left() string {
	if a.Append {
		return a.Ref.String() + "+="
	}
	return a.Ref.String() + "="
}
