package order

import (
	"bytes"
	"cmp"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

func TestVersion(t *testing.T) {
	ascending := []string{"", ".", "..", ".a", "1~", "1", "1a", "1.2", "1.10", "A", "a.tar.gz", "a2", "a10", "a-1"}
	for i, a := range ascending {
		for j, b := range ascending {
			if got := Version(a, b); got != cmp.Compare(i, j) {
				t.Errorf("Version(%q, %q) = %d", a, b, got)
			}
		}
	}
}

// checkKeys fails unless the keys of a and b compare as want, and would whatever followed them.
func checkKeys(t *rapid.T, appendKey func(key, text []byte) []byte, a, b string, want int) {
	x, y := appendKey(nil, []byte(a)), appendKey(nil, []byte(b))
	if got := bytes.Compare(x, y); got != want {
		t.Fatalf("%q against %q gave %d, want %d", a, b, got, want)
	}
	if want != 0 && (bytes.HasPrefix(x, y) || bytes.HasPrefix(y, x)) {
		t.Fatalf("one of the keys of %q and %q begins the other", a, b)
	}
}

func TestKeysOfNumbersKeepTheirOrder(t *testing.T) {
	parse := func(text string) float64 {
		x, _ := strconv.ParseFloat(text, 64)
		return x
	}
	decimals := rapid.StringMatching(`-?[019]{1,3}(\.[019]{0,3})?`)
	floats := rapid.StringMatching(`-?[019]{1,3}(\.[019]{0,3})?(e-?[0-3])?`)
	rapid.Check(t, func(t *rapid.T) {
		a, b := decimals.Draw(t, "a"), decimals.Draw(t, "b")
		checkKeys(t, AppendDecimal, a, b, cmp.Compare(parse(a), parse(b)))
		a, b = floats.Draw(t, "c"), floats.Draw(t, "d")
		checkKeys(t, AppendFloat, a, b, cmp.Compare(parse(a), parse(b)))
	})
}

func TestKeysOfTextKeepItsOrder(t *testing.T) {
	texts := rapid.StringMatching(`[\x00\x01\x02a]{0,4}`)
	rapid.Check(t, func(t *rapid.T) {
		a, b := texts.Draw(t, "a"), texts.Draw(t, "b")
		checkKeys(t, AppendText, a, b, cmp.Compare(a, b))
	})
}
