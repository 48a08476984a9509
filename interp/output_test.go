package interp

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestCaptureKeepsBothEndsAndCutsBetweenCharacters(t *testing.T) {
	marker := regexp.MustCompile(`\n\[… (\d+) bytes omitted …\]\n`)
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOfN(rapid.SampledFrom([]rune("abé日🦀")), 0, 80, -1).Draw(t, "text")
		keep := rapid.IntRange(1, 60).Draw(t, "keep")
		out := newOutput(&Request{}, int64(keep), 1<<20)
		for chunk := range slices.Chunk([]byte(text), rapid.IntRange(1, 70).Draw(t, "chunk")) {
			if _, err := out.stdout.Write(chunk); err != nil {
				t.Fatal(err)
			}
		}
		var r Result
		out.finish(&r, "")
		if r.Truncated != (len(text) > keep) || !r.Truncated && !bytes.Equal(r.Stdout, []byte(text)) {
			t.Fatalf("truncated = %v, with %q", r.Truncated, r.Stdout)
		}
		if !r.Truncated {
			return
		}
		ends := marker.Split(string(r.Stdout), -1)
		kept := len(ends[0]) + len(ends[1])
		if !utf8.Valid(r.Stdout) || !strings.HasPrefix(text, ends[0]) || !strings.HasSuffix(text, ends[1]) ||
			kept > keep || kept < keep-2*(utf8.UTFMax-1) ||
			string(marker.FindSubmatch(r.Stdout)[1]) != fmt.Sprint(len(text)-kept) {
			t.Fatalf("got %q", r.Stdout)
		}
	})
}
