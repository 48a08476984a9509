package minimize

var (
	cargoTest = filter{
		verbatim: []string{"--message-format", "--format", "--list"},
		reduce:   reduceCargoTest,
	}

	cargoProgress = newPattern(`^ +((Compiling|Downloaded|Fresh) \S+ v\d|Downloading crates |Updating \S+ index$|Finished .* in )`)
	cargoError    = newPattern("^error: could not compile `")
	cargoStart    = newPattern(`^running \d+ tests?$`)
	cargoPass     = newPattern(`^(test \S+( - [^.]+)? \.\.\. ok|[.i]+ \d+/\d+)$`)
	cargoTotals   = newPattern(`^test result: (ok|FAILED)\. \d+ passed; `)
)

// reduceCargoTest drops the build's progress between suites, and passes within them up to the
// captured output.
func reduceCargoTest(lines []string) ([]string, bool) {
	if !cargoStart.in(lines) && !cargoError.in(lines) {
		return nil, false
	}
	depth := 0 // suites begun and not ended: more than one if a test quotes another's output
	captured := false
	return without(lines, func(line string) bool {
		switch {
		case cargoStart.matches(line):
			depth++
		case depth == 0:
			return cargoProgress.matches(line)
		case cargoTotals.matches(line):
			depth--
			captured = captured && depth > 0
		case line == "failures:" || line == "successes:":
			captured = true
		}
		return depth == 1 && !captured && cargoPass.matches(line)
	}), true
}
