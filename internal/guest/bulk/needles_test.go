//go:build !wasip1

package bulk

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestIndexAnyFindsTheFirstNeedle(t *testing.T) {
	letters := rapid.SampledFrom([]rune("abAB@`é"))
	rapid.Check(t, func(t *rapid.T) {
		haystack := strings.Repeat("-", rapid.SampledFrom([]int{0, 7, 40, 500, 2550}).Draw(t, "gap")) +
			rapid.StringOfN(letters, 0, 90, -1).Draw(t, "haystack")
		var needles Needles
		wantAt, wantWhich := -1, -1
		for i, text := range rapid.SliceOfN(rapid.StringOfN(letters, 1, 4, -1), 1, 4).Draw(t, "needles") {
			fold := rapid.Bool().Draw(t, "fold")
			needles = needles.With(text, fold)
			at := strings.Index(haystack, text)
			if fold {
				at = strings.Index(strings.ToLower(haystack), strings.ToLower(text))
			}
			if at >= 0 && (wantAt < 0 || at < wantAt) {
				wantAt, wantWhich = at, i
			}
		}
		if at, which := IndexAny([]byte(haystack), needles); at != wantAt || which != wantWhich {
			t.Fatalf("got %d, %d; want %d, %d", at, which, wantAt, wantWhich)
		}
	})
}

func TestFillNULsChangesNothingElse(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b := rapid.SliceOfN(rapid.SampledFrom([]byte{0, 1, 0x7f, 0x80, 0xff}), 0, 40).Draw(t, "bytes")
		want := strings.ReplaceAll(string(b), "\x00", "\n")
		if FillNULs(b, '\n'); string(b) != want {
			t.Fatalf("got %q, want %q", b, want)
		}
	})
}

func TestServeSurvivesAnyNeedles(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		small := rapid.SliceOf(rapid.ByteRange(0, 4))
		haystack := small.Draw(t, "haystack")
		found := Serve(unlimited{}, opIndexAny, 0, haystack, small.Draw(t, "needles"), nil)
		if found>>8 >= int64(len(haystack)) {
			t.Fatalf("found offset %d in %d bytes", found>>8, len(haystack))
		}
	})
}
