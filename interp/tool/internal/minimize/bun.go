package minimize

import (
	"slices"
	"strconv"
	"strings"
)

var (
	bunTest = filter{reduce: reduceBunTest}

	bunStart  = newPattern(`^bun test v\d`)
	bunFile   = newPattern(`^\S+\.[cm]?[jt]sx?:$`)
	bunResult = newPattern(`^(\((pass|fail|skip|todo)\)|[✓✗»]) `)
)

// reduceBunTest drops silent passes, and the headings of files that had nothing else. Bun does not
// set a test's own output apart, so a mark is believed only if it occurs as often as the totals say.
func reduceBunTest(lines []string) ([]string, bool) {
	if !bunStart.in(lines) {
		return nil, false
	}
	for _, mark := range []string{"(pass) ", "✓ "} {
		isPass := func(line string) bool { return strings.HasPrefix(line, mark) }
		total := strconv.Itoa(len(lines)-len(without(lines, isPass))) + " pass"
		if slices.ContainsFunc(lines, func(line string) bool { return strings.TrimSpace(line) == total }) {
			return dropBunPasses(lines, isPass), true
		}
	}
	return lines, true
}

func dropBunPasses(lines []string, isPass func(string) bool) []string {
	var kept []string
	var previous string
	for _, line := range lines {
		switch last := len(kept) - 1; {
		case isPass(line) && (bunFile.matches(previous) || bunResult.matches(previous)):
		case line == "" && isPass(previous) && last >= 0 && bunFile.matches(kept[last]):
			kept = kept[:last]
		default:
			kept = append(kept, line)
		}
		previous = line
	}
	return kept
}
