package cli

import (
	"strconv"

	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// WritePath prints a path on a line, quoted if need be, or with nul as it is and ended by a NUL.
func (g *Git) WritePath(path string, nul bool) {
	end := byte(0)
	if !nul {
		path, end = g.Repo().Quote(path), '\n'
	}
	g.Out.WriteString(path)
	g.Out.WriteByte(end)
}

// DeclareAbbrev declares --abbrev, which stores a number of digits for [repo.Repo.Abbrev].
func DeclareAbbrev(d *command.Decl, digits *int) {
	d.Flag("--abbrev[=N]", "shorten IDs to N digits").Func(func(n string) error {
		if *digits, _ = strconv.Atoi(n); n != "" {
			*digits = max(*digits, repo.MinAbbrev)
		}
		return nil
	})
}
