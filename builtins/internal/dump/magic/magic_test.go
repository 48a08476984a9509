package magic

import (
	"bytes"
	"testing"

	"pgregory.net/rapid"
)

func TestAnyBytesGetAGuess(t *testing.T) {
	var g Guesser
	starts := []string{"", "\x7fELF", "\xff\xd8\xff", "\x1f\x8b", "PK\x03\x04", "%PDF-", "#!", "#!/usr/bin/env", "\xff\xfe", "[]\n", "SQLite format 3\x00"}
	rapid.Check(t, func(t *rapid.T) {
		data := append([]byte(rapid.SampledFrom(starts).Draw(t, "start")), rapid.SliceOfN(rapid.Byte(), 0, 300).Draw(t, "rest")...)
		if kind := g.Guess(bytes.NewReader(data), int64(len(data))); kind.Description == "" || kind.MIME == "" || kind.Charset == "" {
			t.Fatalf("got %+v", kind)
		}
	})
}

func TestNoPatternMatchesProse(t *testing.T) {
	var g Guesser
	prose := []byte("Nothing but words.\n")
	g.Guess(bytes.NewReader(prose), int64(len(prose)))
	for _, s := range &signs {
		if s.pattern != "" && g.matches(s.pattern, prose) {
			t.Errorf("%s matches", s.pattern)
		}
	}
}
