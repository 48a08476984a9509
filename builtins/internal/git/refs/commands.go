// Package refs holds the subcommands that list references, and that name commits by them.
package refs

import "github.com/nacre-sh/nacre/builtins/internal/git/cli"

// Commands lists the subcommands.
func Commands() []cli.Spec {
	return []cli.Spec{
		cli.Define[branch]("branch"),
		cli.Define[describe]("describe"),
		cli.Define[forEachRef]("for-each-ref"),
		cli.Define[mergeBase]("merge-base"),
		cli.Define[nameRev]("name-rev"),
		cli.Define[showRef]("show-ref"),
		cli.Define[submodule]("submodule"),
		cli.Define[symbolicRef]("symbolic-ref"),
		cli.Define[tag]("tag"),
		cli.Define[worktree]("worktree"),
	}
}

// The namespaces of references.
const (
	headsPrefix   = "refs/heads/"
	remotesPrefix = "refs/remotes/"
	tagsPrefix    = "refs/tags/"
)
