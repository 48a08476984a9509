// Package work holds git's subcommands that look at the work tree and the index.
package work

import (
	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// Commands lists the subcommands.
func Commands() []cli.Spec {
	return []cli.Spec{
		cli.Define[checkIgnore]("check-ignore"),
		cli.Define[clean]("clean"),
		cli.Define[diff]("diff"),
		cli.Define[diffFiles]("diff-files"),
		cli.Define[diffIndex]("diff-index"),
		cli.Define[lsFiles]("ls-files"),
		cli.Define[status]("status"),
	}
}

// headTree returns the tree of HEAD, or the zero ID before the first commit.
func headTree(r *repo.Repo) repo.ID {
	id := r.Head().ID
	if id.IsZero() {
		return id
	}
	return r.Commit(id).Tree
}

// writeRecord writes text and a newline, or a NUL.
func writeRecord(out *command.Writer, text string, nul bool) {
	if out.WriteString(text); nul {
		out.WriteByte(0)
	} else {
		out.WriteByte('\n')
	}
}
