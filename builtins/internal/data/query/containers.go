package query

import (
	"errors"
	"math"

	"github.com/nacre-sh/nacre/builtins/internal/data/value"
)

// values returns what ".[]" would yield.
func (m *machine) values(v value.Value) (value.Array, error) {
	switch v := v.(type) {
	case value.Array:
		return v, nil
	case value.Object:
		items := make(value.Array, len(v))
		for i, key := range m.Order.Keys(v) {
			items[i] = v[key]
		}
		return items, nil
	}
	return nil, m.cannotIterate(v)
}

func (m *machine) listKeys(v value.Value, ofObject func(value.Object) []string) (value.Array, error) {
	keys := value.Array{}
	switch v := v.(type) {
	case value.Array:
		for i := range v {
			keys = append(keys, i)
		}
	case value.Object:
		keys = make(value.Array, len(v))
		for i, key := range ofObject(v) {
			keys[i] = key
		}
	default:
		return nil, m.blame(v, "has no keys")
	}
	return keys, nil
}

func (m *machine) keys(input value.Value, _ value.Array) value.Value {
	return orError(m.listKeys(input, m.Order.Keys))
}

func (m *machine) sortedKeys(input value.Value, _ value.Array) value.Value {
	return orError(m.listKeys(input, value.SortedKeys))
}

func (m *machine) has(input value.Value, args value.Array) value.Value {
	switch input := input.(type) {
	case nil:
		return false
	case value.Object:
		if key, ok := args[0].(string); ok {
			_, found := input[key]
			return found
		}
	case value.Array:
		if i, ok := value.Float(args[0]); ok {
			return i >= 0 && i < float64(len(input))
		}
	}
	return errors.New("Cannot check whether " + value.Type(input) + " has a " + value.Type(args[0]) + " key")
}

// fromPairs makes an object of an array in which keys and values alternate.
func (m *machine) fromPairs(input value.Value, _ value.Array) value.Value {
	object := m.Order.New()
	for pairs := input.(value.Array); len(pairs) > 0; pairs = pairs[2:] {
		key, ok := pairs[0].(string)
		if !ok {
			return m.cannotBeKey(pairs[0])
		}
		object.Set(key, pairs[1])
	}
	return object.Done()
}

func (m *machine) toEntries(input value.Value, _ value.Array) value.Value {
	entries, err := m.listKeys(input, m.Order.Keys)
	if err != nil {
		return err
	}
	values, err := m.values(input)
	shape := []string{"key", "value"}
	for i, v := range values {
		entries[i] = m.Order.Make(shape, entries[i], v)
	}
	return orError(entries, err)
}

func (m *machine) fromEntries(input value.Value, _ value.Array) value.Value {
	entries, err := m.values(input)
	if err != nil {
		return err
	}
	pairs := make(value.Array, 0, 2*len(entries))
	for _, v := range entries {
		entry, ok := v.(value.Object)
		if !ok && v != nil {
			return cannotIndex(v, "key")
		}
		val, ok := entry["value"]
		if !ok {
			val = entry["Value"]
		}
		key := alternative(alternative(entry["key"], entry["Key"]), alternative(entry["name"], entry["Name"]))
		pairs = append(pairs, key, val)
	}
	return m.fromPairs(pairs, nil)
}

// alternative is "a // b".
func alternative(a, b value.Value) value.Value {
	if value.IsTrue(a) {
		return a
	}
	return b
}

func (m *machine) flatten(input value.Value, args value.Array) value.Value {
	depth := math.Inf(1)
	if len(args) > 0 {
		var ok bool
		if depth, ok = value.Float(args[0]); !ok || depth < 0 {
			return errors.New("flatten depth must not be negative")
		}
	}
	items, err := m.values(input)
	return orError(appendFlat(value.Array{}, items, depth), err)
}

func appendFlat(flat, items value.Array, depth float64) value.Array {
	for _, item := range items {
		if inner, ok := item.(value.Array); ok && depth != 0 {
			flat = appendFlat(flat, inner, depth-1)
		} else {
			flat = append(flat, item)
		}
	}
	return flat
}
