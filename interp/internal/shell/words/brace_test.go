package words

import (
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// searchEachBrace is the plain way to find braces, which takes quadratic time.
func searchEachBrace(text string) braces {
	for i := 0; i >= 0 && i < len(text); i = skipForBraces(text, i) {
		if text[i] != '{' || i == 0 && strings.HasPrefix(text, "{}") {
			continue
		}
		if b := matchBraces(text, i); b.close > 0 {
			if _, isSequence := parseSequence(text[i+1 : b.close]); isSequence || len(b.commas) > 0 {
				return b
			}
		}
	}
	return braces{}
}

func TestOnePassFindsWhatASearchFromEachBraceDoes(t *testing.T) {
	piece := rapid.SampledFrom([]string{"{", "{", "}", "}", ",", "..", ".", "1", "a", `\`, "'", "${x}"})
	rapid.Check(t, func(t *rapid.T) {
		for _, pieces := range rapid.SliceOfN(rapid.SliceOfN(piece, 3, 14), 100, 100).Draw(t, "words") {
			text := strings.Join(pieces, "")
			if got, want := findBraces(text, 0), searchEachBrace(text); !reflect.DeepEqual(got, want) {
				t.Fatalf("%s: got %v, want %v", text, got, want)
			}
		}
	})
}
