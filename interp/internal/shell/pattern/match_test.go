package pattern

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// The placing of runs is a short cut, so it must agree with plain backtracking.
func TestShortCutsAgreeWithBacktracking(t *testing.T) {
	join := func(pieces ...string) *rapid.Generator[string] {
		return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 7), func(s []string) string { return strings.Join(s, "") })
	}
	patterns := join("a", "b", "ab", "é", "*", "*", "?", "[ab]", "[!a]", `\*`, "[", "A")
	texts := join("a", "b", "é", "*", "\n", "\xff", "A")
	rapid.Check(t, func(t *rapid.T) {
		flags := rapid.SampledFrom([]Flags{0, IgnoreCase, Bytes}).Draw(t, "flags")
		quick, s := Compile(patterns.Draw(t, "pattern"), flags), texts.Draw(t, "text")
		plain := &Pattern{nodes: quick.nodes, flags: flags}
		answers := func(p *Pattern) [7]int {
			start, end := p.Find(s)
			whole := 0
			if p.Match(s) {
				whole = 1
			}
			return [...]int{whole, p.Prefix(s, false), p.Prefix(s, true), p.Suffix(s, false), p.Suffix(s, true), start, end}
		}
		if want, got := answers(plain), answers(quick); got != want {
			t.Fatalf("want %v, got %v", want, got)
		}
	})
}
