package awk

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestSplittingAgreesWithPackageStrings(t *testing.T) {
	pieces := rapid.SampledFrom([]string{" ", "\t", "\n", "\r", "\x00", "\x01", "!", ",", "-", "\xa0", "\xac", "\xff", "a", "1234567"})
	rapid.Check(t, func(t *rapid.T) {
		text := "x" + strings.Join(rapid.SliceOfN(pieces, 0, 30).Draw(t, "text"), "")
		for _, c := range []struct {
			splitter
			want []string
		}{
			{new(atBlanks), strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || r == '\t' || r == '\n' })},
			{&atBytes{0xff, 0xff}, strings.Split(text, "\xff")},
			{&atBytes{',', '\n'}, strings.Split(strings.ReplaceAll(text, "\n", ","), ",")},
		} {
			spans, _ := c.split(nil, nil, text, 0, math.MaxInt)
			if !slices.EqualFunc(spans, c.want, func(s span, want string) bool { return s.of(text) == want }) {
				t.Fatalf("%T gave %v, want %q", c.splitter, spans, c.want)
			}
		}
	})
}
