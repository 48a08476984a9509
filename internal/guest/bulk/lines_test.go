//go:build !wasip1

package bulk

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestOrderAgreesWithAComparisonSort(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		// Few and long pieces make for equal lines and for prefixes that outlast a word.
		pieces := []string{"\x00", "a", "\xff", "1234567", "12345678", strings.Repeat("x", 40)}
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		var text []byte
		spans := make([]Span, rapid.IntRange(0, 1000).Draw(t, "lines"))
		for range spans {
			for range random.IntN(4) {
				text = append(text, pieces[random.IntN(len(pieces))]...)
			}
			text = append(text, '\n')
		}
		if n := Split(spans, text, '\n'); n != len(spans) {
			t.Fatalf("Split found %d lines of %d", n, len(spans))
		}
		line := func(s Span) []byte { return text[s.Start:s.End] }
		want := slices.Clone(spans)
		slices.SortStableFunc(want, func(a, b Span) int { return bytes.Compare(line(a), line(b)) })

		stable := rapid.Bool().Draw(t, "stable")
		Order(spans, text, stable)
		for i, s := range spans {
			if !bytes.Equal(line(s), line(want[i])) || stable && s.Start != want[i].Start {
				t.Fatalf("line %d is %q at %d, want %q at %d", i, line(s), s.Start, line(want[i]), want[i].Start)
			}
			if repeats := i > 0 && bytes.Equal(line(s), line(spans[i-1])); s.Repeats() != repeats {
				t.Fatalf("line %d: Repeats() = %v", i, !repeats)
			}
		}
	})
}

func TestGatherStopsBeforeALineThatDoesNotFit(t *testing.T) {
	dst := make([]byte, 7)
	count, size := Gather(dst, []byte("onetwo"), []Span{{Start: 3, End: 6}, {}, {End: 3}}, ';')
	if count != 2 || string(dst[:size]) != "two;;" {
		t.Errorf("got %d spans, %q", count, dst[:size])
	}
}

func TestSpansAreChecked(t *testing.T) {
	text := []byte("abc")
	for name, spans := range map[string][]byte{
		"past the end": spanBytes([]Span{{End: 4}}),
		"backwards":    spanBytes([]Span{{Start: 2, End: 1}}),
		"misaligned":   spanBytes(make([]Span, 2))[1:],
	} {
		for _, op := range []Op{opGather, opOrder} {
			if got := Serve(unlimited{}, op, 0, spans, text, make([]byte, 8)); got != Invalid {
				t.Errorf("%s: operation %d gave %d", name, op, got)
			}
		}
	}
}

func TestOrderKeepsItsSpansWhenTheyAreAlsoTheText(t *testing.T) {
	spans := make([]Span, 500)
	for i := range spans {
		spans[i] = Span{Start: uint32(i), End: uint32(len(spans) * spanSize)}
	}
	Order(spans, spanBytes(spans), true)
	slices.SortFunc(spans, func(a, b Span) int { return int(a.Start) - int(b.Start) })
	for i, s := range spans {
		if int(s.Start) != i {
			t.Fatalf("span %d is lost", i)
		}
	}
}
