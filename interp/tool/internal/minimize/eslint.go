package minimize

var (
	eslint = filter{
		verbatim: []string{"--print-config"},
		reduce:   reduceESLint,
	}

	eslintTotals = newPattern(`^✖ \d+ problems? \(\d+ errors?, \d+ warnings?\)$`)
)

// reduceESLint recognises the default format, which has neither passes nor progress to drop.
func reduceESLint(lines []string) ([]string, bool) {
	return lines, eslintTotals.in(lines)
}
