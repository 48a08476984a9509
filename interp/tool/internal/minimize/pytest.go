package minimize

import "strings"

var (
	pytest = filter{
		verbatim: []string{"--collect-only", "--collectonly", "--co", "--fixtures", "--setup-plan"},
		reduce:   reducePytest,
	}

	pytestTotals   = newPattern(`^(=+ )?\d+ (passed|failed|skipped|errors?|xfailed|xpassed|deselected)\b.* in [\d.]+s`)
	pytestBanner   = newPattern(`^=+ .+ =+$`)
	pytestStart    = newPattern(`^=+ test session starts =+$`)
	pytestSummary  = newPattern(`^=+ short test summary info =+$`)
	pytestProgress = newPattern(`^((\S+ )?[.sx]+|\S+::.+ PASSED) +\[ *\d+(%|/\d+)\]$`)
)

// reducePytest drops passes from the progress, which the first section ends, and from the summary
// if that is the last section. All that lies between may quote anything.
func reducePytest(lines []string) ([]string, bool) {
	if !pytestTotals.in(lines) {
		return nil, false
	}
	first, last := len(lines), len(lines)
	for i, line := range lines {
		if pytestBanner.matches(line) && !pytestStart.matches(line) && !pytestTotals.matches(line) {
			first, last = min(first, i), i
		}
	}
	kept := append(without(lines[:first], pytestProgress.matches), lines[first:last]...)
	summary := last < len(lines) && pytestSummary.matches(lines[last])
	return append(kept, without(lines[last:], func(line string) bool {
		return summary && strings.HasPrefix(line, "PASSED ")
	})...), true
}
