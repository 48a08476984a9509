package awk

import (
	"math"
	"strconv"
)

// array is an associative array. Scripts print "for (k in a)" unsorted, so it spreads its keys over
// three stores just as gawk does, and lists them in the same order.
type array struct {
	// A key goes to the first of these that takes it. Once a store is empty and a later one is
	// not, it takes no more.
	dense    dense
	integers table
	texts    table
	// mixed says that texts may hold integers.
	mixed bool
	// tentative marks the array of an untyped argument, until either side uses it as one.
	tentative bool
}

// key is a subscript: n if isInteger, and otherwise s, which may yet spell an integer.
type key struct {
	s         string
	n         int32
	isInteger bool
}

func integerKey(n int) key { return key{n: int32(n), isInteger: true} }

func (m *machine) numberKey(n float64) key {
	if n >= math.MinInt32 && n <= math.MaxInt32 && n == float64(int32(n)) {
		return key{n: int32(n), isInteger: true}
	}
	return key{s: m.numberText(n)}
}

func (m *machine) keyText(k key) string {
	if k.isInteger {
		return m.numberText(float64(k.n))
	}
	return k.s
}

// normal returns k as an integer if it is the usual spelling of one.
func (k key) normal() key {
	digits := k.s
	if len(digits) > 1 && digits[0] == '-' {
		digits = digits[1:]
	}
	if digits == "" || len(digits) > 10 || digits[0] == '0' && k.s != "0" {
		return k
	}
	n := 0
	for i := range len(digits) {
		if digits[i]-'0' > 9 {
			return k
		}
		n = n*10 + int(digits[i]-'0')
	}
	if len(digits) < len(k.s) {
		n = -n
	}
	if n != int(int32(n)) {
		return k
	}
	return integerKey(n)
}

func (k key) spelled() key {
	if k.isInteger {
		return key{s: strconv.Itoa(int(k.n))}
	}
	return k
}

func (a *array) length() int { return a.dense.count + a.integers.count + a.texts.count }

func (a *array) onlyTexts() bool { return a.dense.count+a.integers.count == 0 && a.texts.count > 0 }

// find returns nil if there is no such element.
func (a *array) find(k key) *cell {
	if !k.isInteger {
		if a.onlyTexts() {
			return a.texts.find(k)
		}
		if k = k.normal(); !k.isInteger {
			return a.texts.find(k)
		}
	}
	c := a.dense.find(k.n)
	if c == nil && a.integers.count > 0 {
		c = a.integers.find(k)
	}
	if c == nil && a.mixed {
		c = a.texts.find(k.spelled())
	}
	return c
}

// at returns an element, which it adds if need be. The pointer holds while the element does.
func (a *array) at(k key) *cell {
	if c := a.find(k); c != nil {
		return c
	}
	if !k.isInteger {
		if k = k.normal(); !k.isInteger {
			return a.texts.add(key{s: keep(k.s)})
		}
	}
	if k.n >= 0 && (a.dense.count > 0 || a.length() == 0) {
		if c := a.dense.add(k.n); c != nil {
			return c
		}
	}
	if a.integers.count > 0 || a.texts.count == 0 {
		return a.integers.add(k)
	}
	a.mixed = true
	return a.texts.add(k.spelled())
}

func (a *array) set(k key, v value) { *a.at(k) = cell{value: v} }

func (a *array) remove(k key) {
	if !k.isInteger {
		k = k.normal()
	}
	if !k.isInteger || !a.dense.remove(k.n) && !a.integers.remove(k) && a.mixed {
		a.texts.remove(k.spelled())
	}
}

func (a *array) clear() {
	a.dense.clear()
	a.integers, a.texts, a.mixed = table{}, table{}, false
}

// element is a key with its cell.
type element struct {
	key
	*cell
}

func (a *array) elements() []element {
	list := make([]element, 0, a.length())
	return a.dense.appendTo(a.integers.appendTo(a.texts.appendTo(list)))
}

// copyOf returns c with a copy of any array in it.
func copyOf(c *cell) cell {
	if !c.isArray() {
		return cell{value: c.value}
	}
	a := new(array)
	for _, e := range c.array.elements() {
		*a.at(e.key) = copyOf(e.cell)
	}
	return cell{array: a}
}
