package shape

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func writeInPieces(t *rapid.T, w io.Writer, data []byte) {
	for piece := range slices.Chunk(data, rapid.IntRange(1, 40).Draw(t, "piece")) {
		_, _ = w.Write(piece)
	}
}

func TestWindowKeepsTrueEnds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		data := []byte(rapid.StringOf(rapid.RuneFrom([]rune("ab\né語😀"))).Draw(t, "data"))
		head, tail := rapid.IntRange(0, 20).Draw(t, "head"), rapid.IntRange(0, 20).Draw(t, "tail")
		w := NewWindow(head, tail)
		writeInPieces(t, w, data)
		for _, c := range []Cut{w.Bytes(), w.WholeLines(head, tail)} {
			if !bytes.HasPrefix(data, c.Head) || !bytes.HasSuffix(data, c.Tail) || !utf8.Valid(c.Head) || !utf8.Valid(c.Tail) ||
				c.Shown()+int(c.Omitted) != len(data) || c.Shown() > head+tail || (c.Omitted == 0) != (len(data) <= head+tail) {
				t.Fatalf("got %q, %d omitted, %q", c.Head, c.Omitted, c.Tail)
			}
		}
		if w.Lines() != CountLines(data) || len(w.tail) > 2*tail+2 {
			t.Fatalf("%d lines, and %d bytes held", w.Lines(), len(w.tail))
		}
	})
}

func TestLastLines(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		data, n := rapid.StringOf(rapid.RuneFrom([]rune("a\n"))).Draw(t, "data"), rapid.IntRange(1, 5).Draw(t, "lines")
		w := NewWindow(0, 8)
		writeInPieces(t, w, []byte(data))
		lines := slices.Collect(strings.Lines(data))
		want := strings.Join(lines[max(0, len(lines)-n):], "")
		c := w.LastLines(n, 8)
		if len(want) <= 8 && string(c.Head) != want || len(want) > 8 && (c.Omitted == 0 || !strings.HasPrefix(want, string(c.Head)) || !strings.HasSuffix(want, string(c.Tail))) {
			t.Fatalf("got %q, %d omitted, %q of %q", c.Head, c.Omitted, c.Tail, want)
		}
	})
}

func TestTextIsValidHoweverItArrives(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		data := rapid.SliceOf(rapid.SampledFrom([]byte("a\n\x00\xff語😀"))).Draw(t, "data")
		var whole, pieces bytes.Buffer
		a, b := Text{To: &whole, Columns: 5}, Text{To: &pieces, Columns: 5}
		_, _ = a.Write(data)
		writeInPieces(t, &b, data)
		a.Flush()
		b.Flush()
		if whole.String() != pieces.String() || !utf8.Valid(whole.Bytes()) {
			t.Fatalf("%q in one piece, %q in several", &whole, &pieces)
		}
	})
}
