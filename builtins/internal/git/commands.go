// Package git holds the read-only git: the dispatcher here, and the subcommands in the packages below.
package git

import (
	"slices"

	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// Commands lists the family.
func Commands() []command.Spec {
	return []command.Spec{command.Define[git]("git")}
}

// subcommands lists what git can do. Each package of subcommands has a line.
func subcommands() []cli.Spec {
	return slices.Concat[[]cli.Spec](
		nil,
	)
}

// Real git's other subcommands, each with a space on either side.
const (
	// changing ones write to the repository or the work tree, or reach a remote.
	changing = " add am bisect checkout checkout-index cherry-pick clean clone commit commit-graph commit-tree" +
		" fast-import fetch filter-branch gc index-pack init maintenance merge mergetool mktag mktree mv notes" +
		" pack-refs prune prune-packed pull push read-tree rebase repack replace rerere reset restore revert rm" +
		" sparse-checkout stage submodule switch unpack-objects update-index update-ref worktree write-tree "
	lacking = " annotate archive blame branch bugreport bundle check-attr check-mailmap check-ref-format cherry column" +
		" config count-objects credential describe difftool fast-export for-each-ref format-patch fsck" +
		" interpret-trailers lfs log ls-remote merge-base merge-file merge-tree name-rev patch-id range-diff reflog" +
		" remote request-pull rev-list shortlog show show-branch show-index show-ref stash stripspace symbolic-ref" +
		" tag var verify-commit verify-pack verify-tag whatchanged "
)
