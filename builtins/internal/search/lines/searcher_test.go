package lines

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/nacre-sh/nacre/internal/guest/regex"
)

type recorder []string

func (r *recorder) Print(l *Line) Verdict {
	*r = append(*r, fmt.Sprint(l.Number, l.Offset, l.Selected, l.Follows, string(l.Text())))
	return Printed
}

func TestBlocksDoNotChangeWhatIsPrinted(t *testing.T) {
	re, _ := regex.Compile("x", regex.Options{})
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.SliceOf(rapid.SampledFrom([]string{"x\n", "ab\n", "c\n", "\n"})).Draw(t, "lines")
		s := Searcher{
			Matcher: re, Terminator: '\n', Numbers: true, Invert: rapid.Bool().Draw(t, "invert"),
			Before: rapid.IntRange(0, 4).Draw(t, "before"), After: rapid.IntRange(0, 4).Draw(t, "after"),
			Limit: rapid.Int64Range(1, 20).Draw(t, "limit"),
		}
		var want, got recorder
		s.Printer = &want
		s.Feed([]byte(strings.Join(text, "")), true)
		s.Reset()
		s.Printer = &got
		for more := true; more; {
			n := rapid.IntRange(0, min(len(text), 4)).Draw(t, "block")
			more, text = s.Feed([]byte(strings.Join(text[:n], "")), n == len(text)), text[n:]
		}
		if !slices.Equal(got, want) {
			t.Fatalf("in blocks %q\nat once %q", got, want)
		}
	})
}
