package refs

import (
	"cmp"
	"slices"
	"strings"
)

// compareVersions is strverscmp: runs of digits compare as numbers, or after a zero as fractions.
// Where the names first differ, one of the suffixes, such as "-rc", sorts by its place in the list
// and before any other text.
func compareVersions(a, b string, suffixes []string) int {
	const digits = "0123456789"
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	if order := cmp.Compare(suffixAround(a, same, suffixes), suffixAround(b, same, suffixes)); order != 0 {
		return order
	}
	start := len(strings.TrimRight(a[:same], digits))
	run := func(s string) string { return s[start : len(s)-len(strings.TrimLeft(s[start:], digits))] }
	switch x, y := run(a), run(b); {
	case x == "" || y == "":
	case x[0] != '0' && y[0] != '0' && len(x) != len(y):
		return cmp.Compare(len(x), len(y))
	case same > start && strings.Trim(a[start:same], "0") == "" && (len(x) == same-start) != (len(y) == same-start):
		return cmp.Compare(len(y), len(x))
	}
	return strings.Compare(a, b)
}

// suffixAround returns the index of the suffix that touches an offset of name, or len(suffixes). Of
// several it takes the one that starts first, and then the longest.
func suffixAround(name string, offset int, suffixes []string) int {
	for start := range offset + 1 {
		longest := ""
		for _, suffix := range suffixes {
			if len(suffix) > len(longest) && start+len(suffix) >= offset && strings.HasPrefix(name[start:], suffix) {
				longest = suffix
			}
		}
		if longest != "" {
			return slices.Index(suffixes, longest)
		}
	}
	return len(suffixes)
}
