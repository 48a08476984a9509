package awk

import (
	"regexp"
	"strings"
	"testing"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/command/commandtest"
)

// unbounded finds what lets a short program take any time or memory, or differ from run to run:
// loops, calls, large numbers, the clock, and more input.
var unbounded = regexp.MustCompile(`while|for *\([^)]*;|for *\(.*\(|func|[0-9]{3}|[0-9.][eExX]|\^|\*\*|time|srand|ARG`)

// FuzzParse holds that any text is refused with a message, or compiles. A program that must end is
// also run, and must print the same however its input arrives.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		`NR == 1, /a[/]\/b/ { print $1, $(NF-1) > "out" }`,
		`function f(a, b) { return a ? b[1, 2]++ : -a^2 } END { printf("%d\n", f(1)) | "cat" }`,
		`{ while (("ls" | getline x) > 0) if ((1, 2) in a) delete a[x][1]; else next }`,
		`BEGIN { switch (x) { case -1: case /r/: break; default: do @f(@/x/); while (0) } }`,
		`BEGINFILE { for (k in a) for (;;) getline $1 < k } # end`,
		"{ x = \"\\101\\x41\\\n\" \\\n 0x1F 1e", `"\`, `/[[:`, `/\`, "{\n", `\`,
		`BEGIN { FS = ","; OFS = "-"; RS = "" } { $3 = NF; NF--; print; print length, toupper($1) }`,
		`/b/ { n = split($0, a, /[ ,]/, s); for (k in a) t = t k a[k]; asort(a); print n, t } END { print NR }`,
		`{ sub(/a|$/, "[&]"); gsub("b", "\\&", $2); print gensub(/(.)(.)/, "\\2\\1", "g"), match($0, /c+/, m), RSTART }`,
		`{ printf "%5s|%-3d|%.2f|%c|%*x\n", $1, $2, $2 / 3, 65, 4, 12; x[$1]++; y += substr($0, 2, 3) index($0, "b") }`,
		`BEGIN { RS = "b+"; FIELDWIDTHS = "1 2:1 *"; CONVFMT = "%.1g" } $1 ~ "a" && !z++ { print RT, $2; nextfile }`,
		`BEGIN { FPAT = "[a-z]+"; IGNORECASE = 1 } { getline v; print typeof(v), v < 1, and(3, 5), int(-1.5) % 2; exit 3 }`,
	} {
		f.Add(seed, "a,b 12\nb c,é\n\nccc 1.5")
	}
	main := command.Main(Commands())
	f.Fuzz(func(t *testing.T, program, input string) {
		world := commandtest.World{Files: map[string]string{"/program": program, "/in": input}}
		// Sources that come first run first, so this compiles all of the program and runs none.
		compiled := world.Run(main, "awk", "-e", `BEGIN { printf "compiled"; _ /= 0 }`, "-f", "program")
		if compiled.Crashed() || compiled.Status == 0 || compiled.Stderr == "" {
			t.Fatalf("compiling gave %#v", compiled)
		}
		if compiled.Stdout == "" || len(program) > 200 || len(input) > 40 || strings.Count(input, "\n") > 4 || unbounded.MatchString(program+" "+input) {
			return
		}
		whole := world.Run(main, "awk", "-f", "program", "in")
		world.ReadSize = 1
		if bytewise := world.Run(main, "awk", "-f", "program", "in"); whole.Crashed() || whole != bytewise && whole.Status != abi.ExitBrokenPipe {
			t.Errorf("read whole: %#v\nbyte by byte: %#v", whole, bytewise)
		}
	})
}
