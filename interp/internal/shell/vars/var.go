// Package vars stores the shell's variables: their attributes, bash's dynamic scopes, and the
// undo log that lets a subshell run in its parent's instance.
//
// It stands in for the Runner's own variables, which a handler cannot write, which lack the
// integer and case attributes, and which are all copied by each call of Run.
package vars

// Attrs is a set of a variable's attributes.
type Attrs uint16

// The attributes, in the order in which declare prints them.
const (
	Indexed Attrs = 1 << iota
	Associative
	Integer
	NameRef
	ReadOnly
	Traced
	Exported
	Lower
	Upper

	// AnyArray matches both kinds of array.
	AnyArray = Indexed | Associative
)

const attrLetters = "aAinrtxlu"

// AttrFor returns the attribute that a flag of declare stands for, or zero.
func AttrFor(letter byte) Attrs {
	for i := range len(attrLetters) {
		if attrLetters[i] == letter {
			return 1 << i
		}
	}
	return 0
}

// String returns the attributes as declare's flag letters.
func (a Attrs) String() string {
	var letters []byte
	for i := range len(attrLetters) {
		if a&(1<<i) != 0 {
			letters = append(letters, attrLetters[i])
		}
	}
	return string(letters)
}

// Var is a variable. One that came from [Store.Get] must not be changed.
type Var struct {
	Attrs Attrs
	Set   bool   // false if only declared
	Value string // of a scalar, or the target of a name reference
	Array *Array // with Indexed
	Table *Table // with Associative

	scope int  // 0 is global
	owner int  // the depth of the subshell that may change it in place
	outer *Var // the variable that it hides
	kept  bool // it is to outlast its temporary scope
}

// Scalar returns a variable that holds value.
func Scalar(value string) *Var { return &Var{Set: true, Value: value} }

// List returns an indexed array that holds values.
func List(values []string) *Var {
	return &Var{Attrs: Indexed, Set: true, Array: &Array{values: values}}
}

// Has reports whether v exists and has any of attrs.
func (v *Var) Has(attrs Attrs) bool { return v != nil && v.Attrs&attrs != 0 }

// First returns what $name gives: the value, or an array's element 0. v may be nil.
func (v *Var) First() (value string, set bool) {
	switch {
	case v == nil:
		return "", false
	case v.Array != nil:
		return v.Array.Get(0)
	case v.Table != nil:
		return v.Table.Get("0")
	}
	return v.Value, v.Set
}

// Values returns what ${name[@]} gives, which the caller must not change. v may be nil.
func (v *Var) Values() []string {
	switch {
	case v == nil || !v.Set:
		return nil
	case v.Array != nil:
		return v.Array.values
	case v.Table != nil:
		return v.Table.values()
	}
	return []string{v.Value}
}

// Keys returns what ${!name[@]} gives. v may be nil.
func (v *Var) Keys() []string {
	switch {
	case v == nil || !v.Set:
		return nil
	case v.Array != nil:
		return v.Array.keys()
	case v.Table != nil:
		return v.Table.keys()
	}
	return []string{"0"}
}

// Len returns what ${#name[@]} gives. v may be nil.
func (v *Var) Len() int {
	if v != nil && v.Table != nil {
		return len(v.Table.entries)
	}
	return len(v.Values())
}

// MakeArray turns a scalar into an array of the given kind, with its value as element 0.
func (v *Var) MakeArray(kind Attrs) {
	if v.Has(AnyArray) {
		return
	}
	v.Attrs = v.Attrs&^NameRef | kind
	v.Clear()
	if v.Set && kind == Indexed {
		v.Array.Put(0, v.Value)
	} else if v.Set {
		v.Table.Put("0", v.Value)
	}
	v.Value = ""
}

// Clear removes the elements of an array.
func (v *Var) Clear() {
	if v.Has(Indexed) {
		v.Array = &Array{}
	} else if v.Has(Associative) {
		v.Table = newTable()
	}
}

// CopyFrom gives v the value and attributes of from.
func (v *Var) CopyFrom(from *Var) {
	v.Attrs, v.Set, v.Value, v.Array, v.Table = from.Attrs, from.Set, from.Value, nil, nil
	if from.Array != nil {
		v.Array = from.Array.clone()
	}
	if from.Table != nil {
		v.Table = from.Table.clone()
	}
}

// NameLen returns the length of the identifier that text starts with.
func NameLen(text string) int {
	for i := range len(text) {
		c := text[i]
		if c != '_' && (c|0x20 < 'a' || c|0x20 > 'z') && (i == 0 || c < '0' || c > '9') {
			return i
		}
	}
	return len(text)
}

// IsName reports whether text is an identifier.
func IsName(text string) bool { return text != "" && NameLen(text) == len(text) }
