package minimize

import "path"

// filtersFor returns the filters for what the command may print, or none if it is unknown.
func filtersFor(words []string) []filter {
	if len(words) < 2 {
		return nil
	}
	switch path.Base(words[0]) + " " + words[1] {
	case "go test":
		return []filter{goTest}
	case "go vet":
		return []filter{goVet}
	}
	return nil
}
