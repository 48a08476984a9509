package minimize

var (
	tsc = filter{
		verbatim: []string{"--showConfig", "--listFiles", "--listFilesOnly"},
		reduce:   reduceTSC,
	}

	tscError = newPattern(`^(\S.*(\(\d+,\d+\):|:\d+:\d+ -) )?error TS\d+: `)
)

// reduceTSC recognises plain and pretty diagnostics, which have neither passes nor progress to drop.
func reduceTSC(lines []string) ([]string, bool) {
	return lines, tscError.in(lines)
}
