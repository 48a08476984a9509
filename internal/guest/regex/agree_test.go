package regex

import (
	"bytes"
	"math/rand/v2"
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

// checkGroups holds a leftmost-first pattern to the groups that Go's regexp finds.
func checkGroups(t rapid.TB, re *Regexp, want *regexp.Regexp, text []byte) {
	spans := make([]int, 2*want.NumSubexp()+2)
	if !re.Submatches(text, 0, spans) {
		spans = nil
	}
	if w := want.FindSubmatchIndex(text); !slices.Equal(spans, w) {
		t.Fatalf("%q in %q: got %v, want %v", want, text, spans, w)
	}
}

func TestFirstAgreesWithGo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pattern := rapid.SampledFrom([]string{"", "(?i)", "(?U)", "(?ms)"}).Draw(t, "flags") + drawPattern(t, 1)
		re, err := Compile(pattern, Options{Syntax: Rust})
		if err != nil {
			t.Fatal(pattern, err)
		}
		if re.root.repeatsEmpty() {
			return
		}
		want := regexp.MustCompile(pattern)
		for range 8 {
			text := drawText(t)
			checkGroups(t, re, want, text)
			checkLines(t, re, text)
		}
	})
}

// repeatsEmpty reports whether n repeats something that can be empty, on which engines differ.
func (n *node) repeatsEmpty() bool {
	if n.kind == nodeRepeat {
		if least, _ := n.subs[0].width(); least == 0 {
			return true
		}
	}
	return slices.ContainsFunc(n.subs, (*node).repeatsEmpty)
}

// FuzzSearch checks that any pattern in any syntax is safe on any bytes, and that a pattern which
// means the same to Go's regexp finds the same.
func FuzzSearch(f *testing.F) {
	f.Add(`(a|ab)(c|bcd)\b[^x]*?$`, "abcd e", uint8(Rust))
	f.Add(`\(a*\)\{1,2\}[[:alpha:]é]\<\x41`, "aa\xffé\n", uint8(SedBasic))
	f.Add(`(?<=a)(?<n>b)\K(?(1)c|\p{L})(?>d+)\Qe\E`, "abcde", uint8(Perl))
	f.Add(`[\]a-c]+\y|\057{2`, "]b", uint8(Awk))
	f.Fuzz(func(t *testing.T, pattern, text string, syntax uint8) {
		o := Options{Syntax: Syntax(syntax&15) % (Perl + 1), IgnoreCase: syntax&16 != 0, Bytes: syntax&32 != 0}
		re, err := Compile(pattern, o)
		if err != nil || re.root.size() > 1000 || re.irregular && len(text) > 8 {
			return
		}
		checkLines(t, re, []byte(text))
		spans := make([]int, 4)
		if found := re.SubmatchesString(text, 0, spans); found != re.MatchString(text) || spans[0] > spans[1] {
			t.Fatalf("%q in %q: found %v at %v", pattern, text, found, spans)
		}
		plain := func(s string) bool { return strings.Trim(s, "abcde ()|*+?.^$") == "" }
		if want, err := regexp.Compile(pattern); err == nil && o == (Options{Syntax: Rust}) && plain(pattern+text) && !re.root.repeatsEmpty() {
			checkGroups(t, re, want, []byte(text))
		}
	})
}

func TestSearchOutlivesItsCache(t *testing.T) {
	const pattern = `[ab]*a[ab]{17}[^ab]`
	random, text := rand.New(rand.NewPCG(1, 2)), make([]byte, 200_000)
	for i := range text {
		text[i] = "ab"[random.IntN(2)]
	}
	text = append(text, "abbbbbbbbbbbbbbbbbé"...)
	re, _ := Compile(pattern, Options{Syntax: Extended})
	if start, end := re.Find(text, 0); start != 0 || end != len(text) || re.automata[findEnd].epoch == 0 {
		t.Errorf("found %d to %d after %d restarts", start, end, re.automata[findEnd].epoch)
	}
}

func TestMatchingAllocatesNothing(t *testing.T) {
	re, _ := Compile(`([a-z]+)=([0-9]*)`, Options{Syntax: Extended})
	text, spans := []byte("first line\nthe key=42 é\n"), make([]int, 6)
	if n := testing.AllocsPerRun(10, func() { re.Submatches(text, 0, spans); re.NextLine(text, 0) }); n != 0 {
		t.Errorf("%v allocations a search", n)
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
