package plain

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestWords(t *testing.T) {
	for script, want := range map[string][]string{
		" git log HEAD~1 a#b\r\n":  {"git", "log", "HEAD~1", "a#b"},
		`grep 'a|$b\'"c ;*"d '' x`: {"grep", `a|$b\c ;*d`, "", "x"},
		"ls --a=~ '~' \xff":        {"ls", "--a=~", "~", "\xff"},
	} {
		if got, err := Words(script); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q: got %q, %v", script, got, err)
		}
	}
	for _, script := range []string{
		"", "a;b", "a|b", "a&", "a<b", "a>b", "(a)", "a\nb", "a $b", "a `b`", "a *", "a ?", "a [b]", "a {b,c}", `a \b`,
		"a ~", "a ~/b", "a b=~", "a b=c:~", "a #b", `a "$b"`, "a \"`b`\"", `a "\b"`, "a 'b", "a \x00",
	} {
		if got, err := Words(script); err == nil {
			t.Errorf("%q was accepted as %q", script, got)
		}
	}
}

func TestQuotedWordsComeBackUnchanged(t *testing.T) {
	word := rapid.StringOf(rapid.SampledFrom([]rune("a $'\"\\\n;~#é")))
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SliceOfN(word, 1, 4).Draw(t, "words")
		script := Quote(want...)
		if got, err := Words(script); err != nil || !slices.Equal(got, want) {
			t.Fatalf("%q: got %q, %v", script, got, err)
		}
	})
}
