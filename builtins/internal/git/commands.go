// Package git holds the read-only git: the dispatcher here, and the subcommands in the packages below.
package git

import (
	"slices"

	"github.com/nacre-sh/nacre/builtins/internal/git/apply"
	"github.com/nacre-sh/nacre/builtins/internal/git/blame"
	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/builtins/internal/git/grep"
	"github.com/nacre-sh/nacre/builtins/internal/git/history"
	"github.com/nacre-sh/nacre/builtins/internal/git/objects"
	"github.com/nacre-sh/nacre/builtins/internal/git/refs"
	"github.com/nacre-sh/nacre/builtins/internal/git/settings"
	"github.com/nacre-sh/nacre/builtins/internal/git/work"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// Commands lists the family.
func Commands() []command.Spec {
	return []command.Spec{command.Define[git]("git")}
}

// subcommands lists what git can do. Each package of subcommands has a line.
func subcommands() []cli.Spec {
	return slices.Concat(
		apply.Commands(),
		blame.Commands(),
		grep.Commands(),
		history.Commands(),
		objects.Commands(),
		refs.Commands(),
		settings.Commands(),
		work.Commands(),
	)
}

// Real git's other subcommands, each with a space on either side.
const (
	// changing ones write to the repository or the work tree, or reach a remote.
	changing = " add am bisect checkout checkout-index cherry-pick clone commit commit-graph commit-tree" +
		" fast-import fetch filter-branch gc index-pack init maintenance merge mergetool mktag mktree mv notes" +
		" pack-refs prune prune-packed pull push read-tree rebase repack replace rerere reset restore revert rm" +
		" sparse-checkout stage switch unpack-objects update-index update-ref write-tree "
	lacking = " archive bugreport bundle check-attr check-mailmap check-ref-format column" +
		" count-objects credential difftool fast-export fsck" +
		" interpret-trailers lfs ls-remote merge-file merge-tree patch-id range-diff" +
		" request-pull show-branch show-index stripspace" +
		" var verify-commit verify-pack verify-tag whatchanged "
)
