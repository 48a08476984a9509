package vars

import (
	"slices"
	"strconv"
)

// Array is an indexed array, which may have holes.
type Array struct {
	values  []string
	indexes []int64 // ascending; nil while values[i] has index i
}

// End returns one more than the highest index.
func (a *Array) End() int64 {
	if n := len(a.indexes); n > 0 {
		return a.indexes[n-1] + 1
	}
	return int64(len(a.values))
}

// Get returns an element.
func (a *Array) Get(index int64) (string, bool) {
	if at, found := a.find(index); found {
		return a.values[at], true
	}
	return "", false
}

// From returns the values whose index is at least index.
func (a *Array) From(index int64) []string {
	at, _ := a.find(index)
	return a.values[at:]
}

// Put sets an element. index must not be negative.
func (a *Array) Put(index int64, value string) {
	at, found := a.find(index)
	switch {
	case found:
		a.values[at] = value
	case a.indexes == nil && index == int64(at):
		a.values = append(a.values, value)
	default:
		a.indexes = slices.Insert(a.explicitIndexes(), at, index)
		a.values = slices.Insert(a.values, at, value)
	}
}

// Delete removes an element.
func (a *Array) Delete(index int64) {
	at, found := a.find(index)
	if !found {
		return
	}
	if a.indexes != nil || at < len(a.values)-1 {
		a.indexes = slices.Delete(a.explicitIndexes(), at, at+1)
	}
	a.values = slices.Delete(a.values, at, at+1)
}

func (a *Array) find(index int64) (at int, found bool) {
	if a.indexes != nil {
		return slices.BinarySearch(a.indexes, index)
	}
	size := int64(len(a.values))
	return int(max(0, min(index, size))), index >= 0 && index < size
}

func (a *Array) explicitIndexes() []int64 {
	if a.indexes != nil {
		return a.indexes
	}
	indexes := make([]int64, len(a.values))
	for i := range indexes {
		indexes[i] = int64(i)
	}
	return indexes
}

func (a *Array) keys() []string {
	keys := make([]string, len(a.values))
	for i, index := range a.explicitIndexes() {
		keys[i] = strconv.FormatInt(index, 10)
	}
	return keys
}

func (a *Array) clone() *Array {
	return &Array{values: slices.Clone(a.values), indexes: slices.Clone(a.indexes)}
}
