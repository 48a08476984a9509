package syntax

import (
	"math"
	"strconv"
	"strings"
	"testing"
)

func parse(text string) (*Program, error) {
	return Parse([]Source{{Name: CommandLine, Text: text}}, func(Pos, string) {})
}

func TestDeepNestingIsRefused(t *testing.T) {
	for _, level := range []string{"(", "!", "$", "$++", "{", "a[", "1+", "2^", "x=", "1?1:", "if(1)", "getline<", "a[1]in "} {
		_, err := parse("{" + strings.Repeat(level, 2*maxDepth))
		if err == nil || !strings.Contains(err.Error(), "nested too deeply") {
			t.Errorf("%q repeated: %.80v", level, err)
		}
	}
}

// FuzzDecimal checks the shortcut for few digits against strconv.
func FuzzDecimal(f *testing.F) {
	for _, seed := range []string{"0.1", "123456789.012345", "9007199254740993", "1e400", "1e+", ".", "5.x"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, n := Decimal(text)
		if want, _ := strconv.ParseFloat(text[:n], 64); math.Float64bits(got) != math.Float64bits(want) {
			t.Errorf("Decimal(%q) = %v, %d; want %v", text, got, n, want)
		}
	})
}
