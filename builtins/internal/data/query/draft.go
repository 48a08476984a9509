package query

import (
	"slices"

	"github.com/nacre-sh/nacre/builtins/internal/data/value"
)

// draft is the result of an assignment to many paths, as it is being made. Copying the containers
// on the way for each path would take quadratic time, so it changes in place those that it copied
// for the path before, which nothing else can see.
//
// The prelude passes it around as if it were a value.
type draft struct {
	root value.Value
	// spine is the last path, cut short at any slice. The draft owns the container that each of its keys indexes.
	spine   value.Array
	dropped []value.Array
}

func (m *machine) newDraft(value.Value, value.Array) value.Value { return new(draft) }

// open starts an assignment to input. In a reduction that is the last one's result, and still owned.
func (d *draft) open(input value.Value) {
	if !sameContainer(input, d.root) {
		d.spine = nil
	}
	d.root, d.spine, d.dropped = input, d.spine[:min(len(d.spine), 1)], nil
}

func sameContainer(a, b value.Value) bool {
	if x, y, ok := both[value.Object](a, b); ok {
		return value.Address(x) == value.Address(y)
	}
	x, y, ok := both[value.Array](a, b)
	return ok && len(x) == len(y) && value.Address(x) == value.Address(y)
}

func isSlice(key value.Value) bool { return value.Type(key) == "object" }

// owned returns how many of the containers on the way to path the draft owns.
func (d *draft) owned(path value.Array) int {
	for i, key := range d.spine {
		if i >= len(path) || path[i] != key {
			return i + 1
		}
	}
	return len(d.spine)
}

func (m *machine) set(d *draft, path value.Array, item value.Value) (err error) {
	spine, owned := path, d.owned(path)
	if i := slices.IndexFunc(path, isSlice); i >= 0 {
		spine, owned = path[:i], min(owned, i)
	}
	d.root, err = m.replace(d.root, path, item, owned)
	d.spine = spine
	return err
}

// mayHold reports whether v may hold any of the root, unless a short search shows that it does not.
// Only objects are told apart: an array may share memory with the root without being it.
func (d *draft) mayHold(v value.Value, budget *int) bool {
	if *budget--; *budget < 0 {
		return true
	}
	switch v := v.(type) {
	case value.Array:
		return value.Type(d.root) == "array" || slices.ContainsFunc(v, func(item value.Value) bool { return d.mayHold(item, budget) })
	case value.Object:
		for _, item := range v {
			if d.mayHold(item, budget) {
				return true
			}
		}
		return sameContainer(v, d.root)
	}
	return false
}

// draftAssign takes a draft, paths, the operator before the equals sign, and its right operand.
func (m *machine) draftAssign(input value.Value, args value.Array) value.Value {
	d, paths, operator, operand := args[0].(*draft), args[1].(value.Array), args[2].(string), args[3]
	if d.open(input); len(d.spine) > 0 && d.mayHold(operand, new(256)) {
		d.spine = nil
	}
	for _, path := range paths {
		old, err := descend(d.root, path.(value.Array))
		if err != nil {
			return err
		}
		item := m.combine(operator, old, operand)
		if isError(item) {
			return item
		}
		if err := m.set(d, path.(value.Array), item); err != nil {
			return err
		}
	}
	return d.root
}

func (m *machine) combine(operator string, old, operand value.Value) value.Value {
	switch operator {
	case "+":
		return m.add(old, operand)
	case "-":
		return m.subtract(old, operand)
	case "*":
		return m.multiply(old, operand)
	case "/":
		return m.divide(old, operand)
	case "%":
		return m.remainder(old, operand)
	case "//":
		return alternative(old, operand)
	}
	return operand
}

func (m *machine) draftOpen(input value.Value, args value.Array) value.Value {
	args[0].(*draft).open(input)
	return nil
}

func (m *machine) draftGet(_ value.Value, args value.Array) value.Value {
	return orError(descend(args[0].(*draft).root, args[1].(value.Array)))
}

func (m *machine) draftSet(input value.Value, args value.Array) value.Value {
	return orError(input, m.set(args[0].(*draft), args[1].(value.Array), input))
}

// draftDrop marks a path for deletion once all the others are done.
func (m *machine) draftDrop(_ value.Value, args value.Array) value.Value {
	d := args[0].(*draft)
	d.dropped = append(d.dropped, args[1].(value.Array))
	return nil
}

func (m *machine) draftClose(_ value.Value, args value.Array) value.Value {
	d := args[0].(*draft)
	return orError(m.without(d.root, d.dropped))
}
