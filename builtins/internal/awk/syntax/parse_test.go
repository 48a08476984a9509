package syntax

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"testing"
)

func parse(text string) (*Program, error) {
	return Parse([]Source{{Name: CommandLine, Text: text}}, func(Pos, string) {})
}

// FuzzParse checks that any text gives a program or a message, and never a panic.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		`NR == 1, /a[/]\/b/ { print $1, $(NF-1) > "out" }`,
		`function f(a, b) { return a ? b[1, 2]++ : -a^2 } END { printf("%d\n", f(1)) | "cat" }`,
		`{ while (("ls" | getline x) > 0) if ((1, 2) in a) delete a[x][1]; else next }`,
		`BEGIN { switch (x) { case -1: case /r/: break; default: do @f(@/x/); while (0) } }`,
		`BEGINFILE { for (k in a) for (;;) getline $1 < k } # end`,
		"{ x = \"\\101\\x41\\\n\" \\\n 0x1F 1e", `"\`, `/[[:`, `/\`, "{\n", `\`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		prog, err := parse(text)
		if fault, ok := errors.AsType[*Error](err); (prog != nil) == ok || ok && fault.Error() == "" {
			t.Errorf("Parse(%q) = %v, %v", text, prog, err)
		}
	})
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
