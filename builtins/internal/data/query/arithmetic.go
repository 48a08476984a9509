package query

import (
	"errors"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/itchyny/gojq"

	"github.com/nacre-sh/nacre/builtins/internal/data/value"
)

// both returns a and b as T, if they both are.
func both[T any](a, b value.Value) (x, y T, ok bool) {
	x, okA := a.(T)
	y, okB := b.(T)
	return x, y, okA && okB
}

func floats(a, b value.Value) (x, y float64, ok bool) {
	x, okA := value.Float(a)
	y, okB := value.Float(b)
	return x, y, okA && okB
}

// maxExact is where a float64 starts to lose integers, and maxBits where it overflows.
const (
	maxExact = 1 << 53
	maxBits  = 1024
)

func integer(v value.Value) (*big.Int, bool) {
	if n, ok := v.(int); ok {
		return big.NewInt(int64(n)), true
	}
	n, ok := v.(*big.Int)
	return n, ok
}

// refine returns the rounded result of an operation on a and b, or where they are integers that
// rounding may have harmed, the exact one. The exact operation gives nil if that is no integer.
func refine(rounded float64, a, b value.Value, exact func(z, x, y *big.Int) *big.Int) value.Value {
	x, y, _ := floats(a, b)
	if max(math.Abs(rounded), math.Abs(x), math.Abs(y)) < maxExact {
		if n := int(rounded); float64(n) == rounded && (n != 0 || !math.Signbit(rounded)) {
			return n
		}
		return rounded
	}
	i, okA := integer(a)
	j, okB := integer(b)
	if okA && okB {
		if z := exact(new(big.Int), i, j); z != nil && z.BitLen() <= max(maxBits, i.BitLen(), j.BitLen()) {
			return value.Integer(z)
		}
	}
	return rounded
}

func (m *machine) add(a, b value.Value) value.Value {
	if x, y, ok := floats(a, b); ok {
		return refine(x+y, a, b, (*big.Int).Add)
	}
	if x, y, ok := both[string](a, b); ok {
		return x + y
	}
	if x, y, ok := both[value.Array](a, b); ok {
		return append(append(make(value.Array, 0, len(x)+len(y)), x...), y...)
	}
	if x, y, ok := both[value.Object](a, b); ok {
		sum := m.Order.Copy(x)
		sum.Merge(y)
		return sum.Done()
	}
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	}
	return m.blameBoth(a, b, "cannot be added")
}

func (m *machine) subtract(a, b value.Value) value.Value {
	if x, y, ok := floats(a, b); ok {
		return refine(x-y, a, b, (*big.Int).Sub)
	}
	x, y, ok := both[value.Array](a, b)
	if !ok {
		return m.blameBoth(a, b, "cannot be subtracted")
	}
	y = slices.SortedFunc(slices.Values(y), gojq.Compare)
	return slices.DeleteFunc(slices.Clone(x), func(v value.Value) bool {
		_, found := slices.BinarySearchFunc(y, v, gojq.Compare)
		return found
	})
}

func (m *machine) multiply(a, b value.Value) value.Value {
	if x, y, ok := floats(a, b); ok {
		return refine(x*y, a, b, (*big.Int).Mul)
	}
	if x, y, ok := both[value.Object](a, b); ok {
		return m.mergeDeep(x, y)
	}
	for _, pair := range [...][2]value.Value{{a, b}, {b, a}} {
		text, isText := pair[0].(string)
		times, isNumber := value.Float(pair[1])
		switch {
		case !isText || !isNumber:
		case !(times > 0):
			return nil
		case times*float64(len(text)) > math.MaxInt32:
			return errors.New("Repeat string result too long")
		default:
			return strings.Repeat(text, max(int(min(times, math.MaxInt32)), 1))
		}
	}
	return m.blameBoth(a, b, "cannot be multiplied")
}

func (m *machine) mergeDeep(a, b value.Object) value.Object {
	merged := m.Order.Copy(a)
	for _, key := range m.Order.Keys(b) {
		if x, y, ok := both[value.Object](a[key], b[key]); ok {
			merged.Set(key, m.mergeDeep(x, y))
		} else {
			merged.Set(key, b[key])
		}
	}
	return merged.Done()
}

func (m *machine) divide(a, b value.Value) value.Value {
	if x, y, ok := both[string](a, b); ok {
		parts := value.Array{}
		for part := range strings.SplitSeq(x, y) {
			if x != "" {
				parts = append(parts, part)
			}
		}
		return parts
	}
	x, y, ok := floats(a, b)
	switch {
	case !ok:
		return m.blameBoth(a, b, "cannot be divided")
	case y == 0:
		return m.blameBoth(a, b, "cannot be divided because the divisor is zero")
	}
	return refine(x/y, a, b, func(z, x, y *big.Int) *big.Int {
		if _, rest := z.QuoRem(x, y, new(big.Int)); rest.Sign() != 0 {
			return nil
		}
		return z
	})
}

func (m *machine) remainder(a, b value.Value) value.Value {
	x, y, ok := floats(a, b)
	switch {
	case !ok:
		return m.blameBoth(a, b, "cannot be divided (remainder)")
	case math.Trunc(y) == 0:
		return m.blameBoth(a, b, "cannot be divided (remainder) because the divisor is zero")
	case max(math.Abs(x), math.Abs(y)) < maxExact:
		return int(x) % int(y)
	}
	return refine(math.Mod(math.Trunc(x), math.Trunc(y)), a, b, (*big.Int).Rem)
}

func (m *machine) negate(input value.Value, _ value.Array) value.Value {
	if f, ok := value.Float(input); ok {
		return refine(-f, 0, input, (*big.Int).Sub)
	}
	return m.blame(input, "cannot be negated")
}

// sum is add. It copies each item once, where adding one after another would copy the total each time.
func (m *machine) sum(input value.Value, _ value.Array) value.Value {
	items, err := m.values(input)
	if err != nil {
		return err
	}
	var total value.Value
	for len(items) > 0 {
		if total = m.add(total, items[0]); isError(total) {
			break
		}
		switch items = items[1:]; first := total.(type) {
		case string:
			text := []byte(first)
			items = takeWhile(items, func(more string) { text = append(text, more...) })
			total = string(text)
		case value.Array:
			first = slices.Clip(first)
			items = takeWhile(items, func(more value.Array) { first = append(first, more...) })
			total = first
		case value.Object:
			merged := m.Order.Copy(first)
			items = takeWhile(items, merged.Merge)
			total = merged.Done()
		}
	}
	return total
}

func isError(v value.Value) bool {
	_, ok := v.(error)
	return ok
}

// takeWhile hands over the leading items of type T, skipping nulls, and returns the rest.
func takeWhile[T any](items value.Array, take func(T)) value.Array {
	for ; len(items) > 0; items = items[1:] {
		if item, ok := items[0].(T); ok {
			take(item)
		} else if items[0] != nil {
			break
		}
	}
	return items
}
