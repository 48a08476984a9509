package awk

import (
	"maps"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

// TestArrayIsAMap checks that, whichever store a key lands in, its two spellings are one key.
func TestArrayIsAMap(t *testing.T) {
	integers := rapid.OneOf(rapid.Int32Range(-3, 40), rapid.Int32Range(0, 1<<21), rapid.Int32())
	keys := rapid.OneOf(
		rapid.Map(integers, func(n int32) key { return integerKey(int(n)) }),
		rapid.Map(integers, func(n int32) key { return key{s: strconv.Itoa(int(n))} }),
		rapid.Map(rapid.SampledFrom([]string{"", "a", "01", "-0", "-", "2147483648"}), func(s string) key { return key{s: s} }),
	)
	rapid.Check(t, func(t *rapid.T) {
		a, want := new(array), map[string]float64{}
		for _, k := range rapid.SliceOfN(keys, 0, 300).Draw(t, "keys") {
			switch op := rapid.IntRange(0, 40).Draw(t, "op"); {
			case op == 40:
				a.clear()
				clear(want)
			case op > 28:
				a.remove(k)
				delete(want, k.spelled().s)
			default:
				a.at(k).n++
				want[k.spelled().s]++
			}
		}
		got := map[string]float64{}
		for _, e := range a.elements() {
			got[e.key.spelled().s] = e.cell.n
		}
		if !maps.Equal(got, want) || a.length() != len(want) {
			t.Fatalf("got %v of length %d, want %v", got, a.length(), want)
		}
	})
}
