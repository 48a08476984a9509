package sed

import (
	"bytes"
	"testing"

	"pgregory.net/rapid"
)

// FuzzParse checks that any script gives an error, or a program whose jumps stay within it.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		`1,/a/I!{s/\(a\)[/]/\U\1&\x26/2gpw out`, ":a;N;$!ba;y/é\\n/ab/", "0~3{2,+1{p}};\\,x,,~4l 5",
		"a\\\n text\\", `0r x`, `s/a/\c`, "$e ls\nv 4.2", `/[[:a`, "#n\nq5",
	} {
		f.Add(seed, "}", false)
		f.Add(seed, "", true)
	}
	f.Fuzz(func(t *testing.T, first, second string, posix bool) {
		p := newParser(&options{posix: posix, delimiter: '\n'})
		if p.parse(first, "") != nil || p.parse(second, "file") != nil {
			return
		}
		prog, err := p.finish()
		if err != nil {
			return
		}
		for i, in := range prog.code {
			jumps := in.name == '{' || in.name == 'b' || in.name == 't' || in.name == 'T'
			if jumps && in.number > len(prog.code) || in.name == '{' && in.number <= i {
				t.Errorf("instruction %d, %c, goes to %d of %d", i, in.name, in.number, len(prog.code))
			}
		}
	})
}

func TestFirstLines(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lengths := rapid.SliceOfN(rapid.IntRange(0, 700), 1, 200).Draw(t, "lengths")
		limit := rapid.IntRange(1, 220).Draw(t, "limit")
		var text []byte
		wantSize, wantLines := 0, min(limit, len(lengths))
		for i, n := range lengths {
			if text = append(append(text, bytes.Repeat([]byte("x"), n)...), '\n'); i < limit {
				wantSize = len(text)
			}
		}
		if size, lines := firstLines(text, '\n', int64(limit)); size != wantSize || lines != int64(wantLines) {
			t.Fatalf("got %d bytes in %d lines, want %d in %d", size, lines, wantSize, wantLines)
		}
	})
}
