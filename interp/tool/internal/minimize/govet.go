package minimize

var (
	goVet = filter{
		verbatim: []string{"-json", "--json", "-diff", "--diff", "-n", "-x"},
		reduce:   reduceGoVet,
	}

	goDownload   = newPattern(`^go: downloading \S+ v\S+$`)
	goDiagnostic = newPattern(`^(vet: )?\S+\.go:\d+:\d+: `)
)

func reduceGoVet(lines []string) ([]string, bool) {
	return without(lines, goDownload.matches), goDiagnostic.in(lines)
}
