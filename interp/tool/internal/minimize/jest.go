package minimize

import (
	"slices"
	"strings"
)

var (
	jest = filter{
		verbatim: []string{"--json", "--listTests", "--showConfig"},
		reduce:   reduceJest,
	}

	jestTotals = newPattern(`^Test Suites: .*\d+ total$`)
	jestFile   = newPattern(`^(PASS|FAIL| PASS | FAIL ) \S`)
	jestPass   = newPattern(`^ +✓ `)
)

// reduceJest drops passes from the tree of tests under each file's heading, and the heading of a
// file that passed with nothing else to show. The names of groups stay: they are free text, which
// cannot be told from a stray print.
func reduceJest(lines []string) ([]string, bool) {
	if !jestTotals.in(lines) {
		return nil, false
	}
	var kept []string
	for len(lines) > 0 {
		line := lines[0]
		lines = lines[1:]
		if !jestFile.matches(line) {
			kept = append(kept, line)
			continue
		}
		n := 0
		for n < len(lines) && indent(lines[n]) >= 2 && !isJestDetail(lines[n]) {
			n++
		}
		tree := without(lines[:n], jestPass.matches)
		lines = lines[n:]
		detailed := slices.ContainsFunc(lines[:min(2, len(lines))], isJestDetail)
		switch {
		case len(tree) > 0 || detailed || !strings.HasPrefix(strings.TrimSpace(line), "PASS"):
			kept = append(append(kept, line), tree...)
		case len(lines) > 0 && lines[0] == "":
			lines = lines[1:]
		}
	}
	return kept, true
}

// isJestDetail reports whether line heads a failure or a file's console output.
func isJestDetail(line string) bool { return strings.HasPrefix(line, "  ● ") }
