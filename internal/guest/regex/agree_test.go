package regex

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// drawPattern draws a pattern that means the same to Go's regexp and in every extended syntax.
func drawPattern(t *rapid.T, depth int) string {
	var b strings.Builder
	for i := range rapid.IntRange(1, 4).Draw(t, "items") {
		if i > 0 && rapid.IntRange(0, 4).Draw(t, "bar") == 0 {
			b.WriteByte('|')
		}
		switch kind := rapid.IntRange(0, 9).Draw(t, "kind"); {
		case kind == 0:
			b.WriteString(rapid.SampledFrom([]string{"^", "$", `\b`, `\B`}).Draw(t, "assertion"))
			continue
		case kind < 3 && depth > 0:
			b.WriteString("(" + drawPattern(t, depth-1) + ")")
		default:
			b.WriteString(rapid.SampledFrom([]string{"a", "b", "ab", "ba", "A", "→", " ", ".", "[ab]", "[^a]", "[a-c→]"}).Draw(t, "atom"))
		}
		b.WriteString(rapid.SampledFrom([]string{"", "", "", "", "*", "+", "?", "{2}", "{1,2}"}).Draw(t, "repeat"))
	}
	return b.String()
}

func drawText(t *rapid.T) []byte {
	return []byte(rapid.StringOfN(rapid.SampledFrom([]rune("aaabbAc →\n")), 0, 14, -1).Draw(t, "text"))
}

// checkLines holds NextLine to its contract.
func checkLines(t rapid.TB, re *Regexp, text []byte) {
	wantStart, wantEnd, at := -1, -1, 0
	for line := range bytes.Lines(text) {
		if content := bytes.TrimSuffix(line, []byte("\n")); re.Match(content) {
			wantStart, wantEnd = at, at+len(content)
			break
		}
		at += len(line)
	}
	if start, end := re.NextLine(text, 0); start != wantStart || end != wantEnd {
		t.Fatalf("NextLine(%q) = %d, %d; want %d, %d", text, start, end, wantStart, wantEnd)
	}
}

func TestLongestAgreesWithGo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pattern, fold := drawPattern(t, 2), rapid.Bool().Draw(t, "fold")
		flags := "(?s)"
		if fold {
			flags = "(?si)"
		}
		want := regexp.MustCompile(flags + pattern)
		want.Longest()
		re, err := Compile(pattern, Options{Syntax: Extended, IgnoreCase: fold})
		if err != nil {
			t.Fatal(pattern, err)
		}
		for range 8 {
			text := drawText(t)
			spans := make([]int, 2*re.Groups()+2)
			if !re.Submatches(text, 0, spans) {
				spans = nil
			}
			if w := want.FindIndex(text); !slices.Equal(spans[:min(2, len(spans))], w) || re.Match(text) != (w != nil) {
				t.Fatalf("%q in %q: got %v, want %v", pattern, text, spans, w)
			}
			checkLines(t, re, text)
		}
	})
}
