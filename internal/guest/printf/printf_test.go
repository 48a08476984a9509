package printf

import (
	"io"
	"math"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

// The commands' transcripts cover long doubles; awk alone formats doubles.
func TestAppendFloat(t *testing.T) {
	for _, c := range []struct {
		directive string
		x         float64
		want      string
	}{
		{".20f", 0.1, "0.10000000000000000555"},
		{"g", 1e6, "1e+06"},
		{"#g", 100, "100.000"},
		{"+08.1E", 12.5, "+1.2E+01"},
		{"a", 0.1, "0x1.999999999999ap-4"},
		{".0a", 1.5, "0x2p+0"},
		{"a", math.SmallestNonzeroFloat64, "0x0.0000000000001p-1022"},
		{"06F", math.Inf(-1), "  -INF"},
	} {
		spec, _ := ParseSpec(c.directive)
		if got := string(spec.AppendFloat([]byte("1e."), c.x)); got != "1e."+c.want {
			t.Errorf("%%%s of %v gave %q, want %q", c.directive, c.x, got, c.want)
		}
	}
}

func TestIntegersReadAsTheyAreWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.Uint64().Draw(t, "value")
		spec, _ := ParseSpec(rapid.SampledFrom([]string{"u", "#o", "#x", "#030X", "25u"}).Draw(t, "directive"))
		text := string(spec.AppendUint(nil, want))
		if got, n, inRange := parseInteger(text, false); got != want || n != len(text) || !inRange {
			t.Fatalf("%q read as %d, from %d bytes", text, got, n)
		}
	})
}

func TestAFailureAlwaysComesWithAMessage(t *testing.T) {
	formats := rapid.StringMatching(`([%\\]([-#0*.(]{0,2}[1-9]?[a-zA-Z)%]{0,2})?){0,4}`)
	args := rapid.SliceOfN(rapid.StringMatching(`['\-]?(0x|\\)?[0-9.]{0,2}([ep]-?9{0,22}x|inf|nan)?`), 0, 4)
	rapid.Check(t, func(t *rapid.T) {
		warned := false
		p := Printer{
			Flavor: rapid.SampledFrom([]Flavor{Bash, Coreutils}).Draw(t, "flavor"),
			Warn:   func(string) { warned = true },
			Time:   func(_ string, seconds int64) string { return strconv.FormatInt(seconds, 10) },
			Assign: func(string, int) bool { return false },
		}
		if ok, err := p.Printf(io.Discard, formats.Draw(t, "format"), args.Draw(t, "args")); err != nil || !ok && !warned {
			t.Fatalf("ok = %v, warned = %v, err = %v", ok, warned, err)
		}
	})
}
