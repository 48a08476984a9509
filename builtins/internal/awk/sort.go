package awk

import (
	"cmp"
	"slices"
	"strings"
)

// ranked is an element with what it sorts by: class, then n, then s, then, as in gawk, its key
// unless that is an integer, and last its place.
type ranked struct {
	element
	class int
	n     float64
	s     string
	place int
}

// sorted lists the elements of a in an order such as "@val_num_desc", or by a function of the program.
func (m *machine) sorted(a *array, how string) []element {
	list := a.elements()
	if how == "" || how == "@unsorted" {
		return list
	}
	by, descending := strings.CutSuffix(how, "_desc")
	if !descending {
		by = strings.TrimSuffix(how, "_asc")
	}
	rank := m.ranking(by)
	if rank == nil || by == how {
		m.sortByFunction(list, how)
		return list
	}
	slab, ranks := make([]ranked, len(list)), make([]*ranked, len(list))
	for i, e := range list {
		ranks[i] = &slab[i]
		slab[i] = ranked{element: e, place: i}
		rank(ranks[i])
	}
	direction := 1
	if descending {
		direction = -1
	}
	slices.SortFunc(ranks, func(a, b *ranked) int { return cmp.Or(direction*m.compareRanks(a, b), a.place-b.place) })
	for i, r := range ranks {
		list[i] = r.element
	}
	return list
}

// The classes of values, in their order.
const (
	numberClass = iota
	textClass
	arrayClass
)

func (m *machine) ranking(by string) func(*ranked) {
	byValue := func(rank func(*ranked)) func(*ranked) {
		return func(r *ranked) {
			if r.isArray() {
				r.class = arrayClass
			} else {
				rank(r)
			}
		}
	}
	switch by {
	case "@ind_str":
		return func(r *ranked) { r.s = m.keyText(r.key) }
	case "@ind_num":
		return func(r *ranked) {
			r.s = m.keyText(r.key)
			r.n = toNumber(r.s)
		}
	case "@val_str":
		return byValue(func(r *ranked) { r.s = m.text(r.value) })
	case "@val_num":
		return byValue(func(r *ranked) { r.n, r.s = r.number(), m.text(r.value) })
	case "@val_type":
		return byValue(func(r *ranked) {
			if n, ok := r.numeric(); ok {
				r.n = n
			} else {
				r.class, r.s = textClass, r.cell.s
			}
		})
	}
	return nil
}

func (m *machine) compareRanks(a, b *ranked) int {
	switch {
	case a.class != b.class:
		return a.class - b.class
	case a.n < b.n:
		return -1
	case a.n > b.n:
		return 1
	}
	if c := m.compareTexts(a.s, b.s); c != 0 {
		return c
	}
	return m.compareTexts(a.key.s, b.key.s)
}

func (m *machine) sortByFunction(list []element, name string) {
	f := m.prog.functions[name]
	if f == nil {
		m.fatal("sort comparison function `" + name + "' is not defined")
	}
	slices.SortStableFunc(list, func(a, b element) int {
		frame := m.pushFrame(f)
		copy(frame, []cell{{value: textValue(m.keyText(a.key))}, *a.cell, {value: textValue(m.keyText(b.key))}, *b.cell})
		return cmp.Compare(m.invoke(f, frame).number(), 0)
	})
}

// loopOrder lists the elements for "for (k in a)".
func (m *machine) loopOrder(a *array) []element {
	if info := m.globals["PROCINFO"]; info != nil {
		if how := info.array.find(key{s: "sorted_in"}); how != nil {
			return m.sorted(a, m.text(how.value))
		}
	}
	return a.elements()
}

// sortInto fills to with the sorted values or indexes of from, which may be the same array.
func (m *machine) sortInto(to, from *array, how string, indexes bool) int {
	var cells []cell
	for _, e := range m.sorted(from, how) {
		if indexes {
			cells = append(cells, cell{value: textValue(m.keyText(e.key))})
		} else {
			cells = append(cells, copyOf(e.cell))
		}
	}
	to.clear()
	for i, c := range cells {
		*to.at(integerKey(i + 1)) = c
	}
	return len(cells)
}
