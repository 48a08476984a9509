package graph

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// Whatever the history, each commit gets one mark, and all its rows are as wide as Width says.
func TestRowsAreAligned(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const commits = 30
		var g Graph[int]
		for n := commits; n > 0; n-- {
			parents := rapid.SliceOfNDistinct(rapid.IntRange(0, n-1), 0, 5, rapid.ID).Draw(t, "parents")
			g.Advance(n, parents, '*')
			rows := string(g.AppendText(g.AppendCommit(nil), []byte("\n")))
			if strings.Count(rows, "*") != 1 {
				t.Fatalf("commit %d is drawn as\n%s", n, rows)
			}
			for row := range strings.Lines(rows) {
				if len(row) < g.Width()+1 {
					t.Fatalf("a row of commit %d is narrower than %d:\n%s", n, g.Width(), rows)
				}
			}
		}
	})
}
