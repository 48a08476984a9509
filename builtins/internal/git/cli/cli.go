// Package cli is what git's subcommands share: how one is declared, the value that it runs with,
// and the reading of revisions and paths from its arguments.
package cli

import (
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// Command is a subcommand. Each run gets a fresh value.
type Command interface {
	Declare(d *command.Decl)
	// Run does the work. It ends as git's "fatal:" does with [repo.Dief]. A returned error is the
	// framework's, such as command.Exit; errors in the arguments exit 129, and others 128.
	Run(g *Git) error
}

// Spec names a subcommand.
type Spec struct {
	Name string
	New  func() Command
}

// Define makes the Spec of a subcommand whose zero value is ready for Declare.
func Define[T any, P interface {
	*T
	Command
}](name string) Spec {
	return Spec{Name: name, New: func() Command { return P(new(T)) }}
}

// Git is a running subcommand's process and repository.
type Git struct {
	*command.Proc
	Options repo.Options

	repo    *repo.Repo
	missing error // why there is no repository
}

// The exit codes of git's own failures.
const (
	StatusFatal = 128
	StatusUsage = 129
)

// Invoke parses args for c and runs it. A subcommand with verbs, such as stash, calls it again.
func (g *Git) Invoke(c Command, args []string) error { return g.Proc.Invoke(bound{c, g}, args) }

// bound is a subcommand as the framework sees it.
type bound struct {
	c Command
	g *Git
}

func (b bound) Declare(d *command.Decl) {
	d.FailureStatus(StatusFatal)
	d.UsageStatus(StatusUsage)
	b.c.Declare(d)
}

func (b bound) Run(*command.Proc) error { return b.c.Run(b.g) }

// Repo returns the repository, and ends the command if there is none.
func (g *Git) Repo() *repo.Repo {
	r, found := g.OptionalRepo()
	if !found {
		repo.Dief("%v", g.missing)
	}
	return r
}

// OptionalRepo returns the repository, or outside one an empty one that has the user's settings.
func (g *Git) OptionalRepo() (r *repo.Repo, found bool) {
	if g.repo == nil {
		if g.repo, g.missing = repo.Open(g.Proc, g.Options); g.missing != nil {
			g.repo = repo.OpenNone(g.Proc, g.Options)
		}
	}
	return g.repo, g.missing == nil
}

// Error prints "error: MESSAGE".
func (g *Git) Error(message string) { g.WriteStderr("error: " + message + "\n") }

// Refuse is the end of a command that would change the repository. What is, for example, "git commit".
func (g *Git) Refuse(what string) error {
	message := what + " would change the repository, and nacre's git only reads; it needs a host rule for git in the policy"
	if wayRound := waysRound[what]; wayRound != "" {
		message += ", but " + wayRound
	}
	g.ReportUnsupported(message)
	g.WriteStderr("nacre: " + message + "\n")
	return command.Exit(abi.ExitRefused)
}

// waysRound has what the builtins can do of the work of a refused command.
var waysRound = map[string]string{
	"git checkout": undoEdits,
	"git restore":  undoEdits,
	"git clean":    "with -n it lists what it would remove",
	"git add":      "'git diff --no-index /dev/null FILE' shows a new file as a patch",
}

const undoEdits = "'git diff -- PATH | git apply -R' undoes the edits to a file"

// DeclareColor declares --color and --no-color. Output is never coloured.
func DeclareColor(d *command.Decl) {
	d.Flag("--no-color", "print no colours, as always")
	d.Flag("--color[=WHEN]", "never or auto, which print no colours").Func(func(when string) error {
		if when == "never" || when == "auto" || when == "false" {
			return nil
		}
		return command.Unsupported("coloured output", "use --color=never")
	})
}

// Revisions divides the operands into revisions, which it hands to take, and paths, which it
// returns. Take reports whether an operand is a revision. Without "--", an operand that is neither
// or both ends the command.
func (g *Git) Revisions(take func(arg string) bool) (paths []string) {
	if g.DashDash >= 0 {
		for _, arg := range g.Args[:g.DashDash] {
			if !take(arg) {
				repo.Dief("bad revision '%s'", arg)
			}
		}
		return g.Args[g.DashDash:]
	}
	for i, arg := range g.Args {
		if take(arg) {
			if g.Repo().WorkTree != "" && g.exists(arg) {
				repo.Dief("ambiguous argument '%s': both revision and filename\n%s", arg, separateHint)
			}
			continue
		}
		if strings.HasPrefix(arg, "^") {
			repo.Dief("bad revision '%s'", arg)
		}
		for j, path := range g.Args[i:] {
			g.VerifyPath(path, j == 0)
		}
		return g.Args[i:]
	}
	return nil
}

const separateHint = "Use '--' to separate paths from revisions, like this:\n'git <command> [<revision>...] -- [<file>...]'"

// VerifyPath ends the command unless an operand that no "--" precedes is plainly a path.
func (g *Git) VerifyPath(arg string, couldBeRevision bool) {
	if strings.ContainsAny(arg, "*?[") || strings.HasPrefix(arg, ":(") || g.exists(arg) {
		return
	}
	if !couldBeRevision {
		repo.Dief("%s: no such path in the working tree.\nUse 'git <command> -- <path>...' to specify paths that do not exist locally.", arg)
	}
	if !strings.HasPrefix(arg, ":!") && !strings.HasPrefix(arg, ":^") {
		g.Repo().DieOfPath(arg)
	}
	repo.Dief("ambiguous argument '%s': unknown revision or path not in the working tree.\n%s", arg, separateHint)
}

func (g *Git) exists(arg string) bool {
	if rest, ok := strings.CutPrefix(arg, ":/"); ok {
		arg = g.Repo().Abs(rest)
	} else if strings.HasPrefix(arg, ":!") || strings.HasPrefix(arg, ":^") {
		arg = "./" + arg[2:]
	}
	_, err := g.Lstat(arg)
	return err == nil
}

// Tips is Revisions for operands that can be ranges.
func (g *Git) Tips() (tips []repo.Tip, paths []string) {
	paths = g.Revisions(func(arg string) bool {
		more, ok := g.Repo().ResolveRange(arg)
		if ok {
			tips = append(tips, more...)
		}
		return ok
	})
	return tips, paths
}

// TreeOf returns the tree of a revision, and ends the command if it has none.
func (g *Git) TreeOf(tip repo.Tip) repo.ID {
	tree, ok := g.Repo().Peel(tip.ID, repo.TypeTree)
	if !ok {
		repo.Dief("bad tree object %s", tip.Name)
	}
	return tree
}
