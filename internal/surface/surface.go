// Package surface is for tests. It lists what a release promises, one fact to a line, from the code
// itself, and holds the lists to those in the directory api.
package surface

import (
	"errors"
	"flag"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
)

var add = flag.Bool("add", false, "add what is new to the listings in api; nothing is ever removed")

// Check fails if a line of the listing is not among the facts, or a fact is not in the listing.
// The flag -add mends the second, and never the first.
func Check(t testing.TB, listing string, facts []string) {
	t.Helper()
	text, err := os.ReadFile(listing)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	promised := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	if gone := without(promised, facts); len(gone) > 0 {
		t.Errorf("%s promises what has changed or gone; put it back:\n%s", listing, strings.Join(gone, "\n"))
	}
	switch added := without(facts, promised); {
	case len(added) == 0:
	case *add:
		all := slices.Sorted(slices.Values(slices.Concat(promised, added)))
		if err := os.WriteFile(listing, []byte(strings.Join(all, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	default:
		t.Errorf("%s lacks these; to promise them for good, run this test with -add:\n%s", listing, strings.Join(added, "\n"))
	}
}

// without returns the lines that are not among others, in order and once each.
func without(lines, others []string) []string {
	lines = slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(others, line) })
	slices.Sort(lines)
	return slices.Compact(lines)
}
