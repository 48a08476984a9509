package query

import (
	"errors"
	"math"
	"slices"

	"github.com/nacre-sh/nacre/builtins/internal/data/value"
)

// maxIndex keeps one assignment from asking for an array of any size.
const maxIndex = 1 << 29

// arrayIndex resolves a number, which may count from the end. The result may be out of range.
func arrayIndex(key value.Value, length int) (int, bool) {
	f, ok := value.Float(key)
	i := int(max(min(f, maxIndex), -maxIndex))
	if i < 0 {
		i += length
	}
	return i, ok && !math.IsNaN(f)
}

// sliceBounds resolves the {"start", "end"} that stands for a slice in a path.
func sliceBounds(key value.Value, length int) (start, end int, ok bool) {
	slice, ok := key.(value.Object)
	bound := func(name string, open int, round func(float64) float64) int {
		f, isNumber := value.Float(slice[name])
		if !isNumber || math.IsNaN(f) {
			ok = ok && slice[name] == nil
			return open
		}
		if f < 0 {
			f += float64(length)
		}
		return int(max(min(round(f), float64(length)), 0))
	}
	start, end = bound("start", 0, math.Floor), bound("end", length, math.Ceil)
	return start, max(start, end), ok
}

// child returns v[key].
func child(v, key value.Value) (value.Value, error) {
	object, isObject := v.(value.Object)
	if name, ok := key.(string); ok && (isObject || v == nil) {
		return object[name], nil
	}
	if array, ok := v.(value.Array); ok || v == nil {
		if i, ok := arrayIndex(key, len(array)); ok {
			if i < 0 || i >= len(array) {
				return nil, nil
			}
			return array[i], nil
		}
		if start, end, ok := sliceBounds(key, len(array)); ok {
			if v == nil {
				return nil, nil
			}
			return array[start:end:end], nil
		}
	}
	return nil, cannotIndex(v, key)
}

func descend(v value.Value, path value.Array) (_ value.Value, err error) {
	for _, key := range path {
		if v, err = child(v, key); err != nil {
			return nil, err
		}
	}
	return v, nil
}

// replace returns v with item at path. The first owned containers on the way are changed in place.
func (m *machine) replace(v value.Value, path value.Array, item value.Value, owned int) (value.Value, error) {
	if len(path) == 0 {
		return item, nil
	}
	old, err := child(v, path[0])
	if err == nil {
		item, err = m.replace(old, path[1:], item, owned-1)
	}
	if err != nil {
		return nil, err
	}
	name, ok := path[0].(string)
	if !ok {
		array, _ := v.(value.Array)
		return replaceInArray(array, path[0], item, owned > 0)
	}
	object, _ := v.(value.Object)
	open := m.Order.Copy
	if owned > 0 {
		open = m.Order.Reopen
	}
	b := open(object)
	b.Set(name, item)
	return b.Done(), nil
}

func replaceInArray(array value.Array, key, item value.Value, owned bool) (value.Value, error) {
	i, ok := arrayIndex(key, len(array))
	switch {
	case !ok:
		start, end, _ := sliceBounds(key, len(array))
		middle, ok := item.(value.Array)
		if !ok {
			return nil, errors.New("A slice of an array can only be assigned another array")
		}
		return slices.Replace(append(value.Array{}, array...), start, end, middle...), nil
	case i < 0:
		return nil, errors.New("Out of bounds negative array index")
	case i >= maxIndex:
		return nil, errors.New("Array index too large")
	case !owned:
		array = slices.Clone(array)
	}
	array = append(array, make(value.Array, max(i+1-len(array), 0))...)
	array[i] = item
	return array, nil
}

func (m *machine) setPath(input value.Value, args value.Array) value.Value {
	path, ok := args[0].(value.Array)
	if !ok {
		return errors.New("Path must be specified as an array")
	}
	return orError(m.replace(input, path, args[1], 0))
}

func (m *machine) deletePaths(input value.Value, args value.Array) value.Value {
	list, ok := args[0].(value.Array)
	if !ok {
		return errors.New("Paths must be specified as an array")
	}
	paths := make([]value.Array, len(list))
	for i, v := range list {
		if paths[i], ok = v.(value.Array); !ok {
			return errors.New("Path must be specified as array, not " + value.Type(v))
		}
	}
	return orError(m.without(input, paths))
}

func hasEmpty(paths []value.Array) bool {
	return slices.ContainsFunc(paths, func(path value.Array) bool { return len(path) == 0 })
}

// without returns v less all of paths at once, so that no deletion shifts the indices of another.
func (m *machine) without(v value.Value, paths []value.Array) (value.Value, error) {
	if len(paths) == 0 {
		return v, nil
	}
	if v == nil || hasEmpty(paths) {
		return nil, nil
	}
	switch v := v.(type) {
	case value.Object:
		return m.objectWithout(v, paths)
	case value.Array:
		return m.arrayWithout(v, paths)
	}
	return nil, errors.New("Cannot delete fields from " + value.Type(v))
}

func (m *machine) objectWithout(object value.Object, paths []value.Array) (value.Value, error) {
	below := map[string][]value.Array{}
	for _, path := range paths {
		name, ok := path[0].(string)
		if !ok {
			return nil, errors.New("Cannot delete " + value.Type(path[0]) + " field of object")
		}
		below[name] = append(below[name], path[1:])
	}
	b := m.Order.Copy(object)
	var gone []string
	for _, name := range m.Order.Keys(object) {
		if rest := below[name]; hasEmpty(rest) {
			gone = append(gone, name)
		} else if rest != nil {
			v, err := m.without(object[name], rest)
			if err != nil {
				return nil, err
			}
			b.Set(name, v)
		}
	}
	b.Delete(gone)
	return b.Done(), nil
}

func (m *machine) arrayWithout(array value.Array, paths []value.Array) (value.Value, error) {
	below := make([][]value.Array, len(array))
	for _, path := range paths {
		if err := distribute(below, path); err != nil {
			return nil, err
		}
	}
	kept := value.Array{}
	for i, rest := range below {
		if hasEmpty(rest) {
			continue
		}
		v, err := m.without(array[i], rest)
		if err != nil {
			return nil, err
		}
		kept = append(kept, v)
	}
	return kept, nil
}

// distribute adds the rest of path to the lists of the elements that its start selects.
func distribute(below [][]value.Array, path value.Array) error {
	if len(path) == 0 {
		for i := range below {
			below[i] = append(below[i], path)
		}
		return nil
	}
	if i, ok := arrayIndex(path[0], len(below)); ok {
		if i >= 0 && i < len(below) {
			below[i] = append(below[i], path[1:])
		}
		return nil
	}
	start, end, ok := sliceBounds(path[0], len(below))
	if !ok {
		return errors.New("Cannot delete " + value.Type(path[0]) + " element of array")
	}
	return distribute(below[start:end], path[1:])
}
