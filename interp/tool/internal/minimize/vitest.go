package minimize

import "strings"

var (
	vitest = filter{
		verbatim: []string{"--json"},
		reduce:   reduceVitest,
	}

	vitestStart   = newPattern(`^ RUN  v\d`)
	vitestTotals  = newPattern(`^ Test Files  \d+ `)
	vitestConsole = newPattern(`^std(out|err) \| `)
	vitestPass    = newPattern(`^ +✓ .+ (\d+ms|\(\d+ tests?\))$`)
)

// reduceVitest drops passes from the start of a run up to its first ruled section, where the
// failures are told, but not from a paragraph of console output.
func reduceVitest(lines []string) ([]string, bool) {
	if !vitestTotals.in(lines) {
		return nil, false
	}
	var listing, console bool
	return without(lines, func(line string) bool {
		switch {
		case vitestStart.matches(line):
			listing = true
		case strings.HasPrefix(line, "⎯"), vitestTotals.matches(line):
			listing = false
		case vitestConsole.matches(line):
			console = true
		case line == "":
			console = false
		}
		return listing && !console && vitestPass.matches(line)
	}), true
}
