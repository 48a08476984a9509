// Package control lets nacre's own tools use a Shell in ways that package interp does not make public.
package control

import (
	"context"

	"github.com/nacre-sh/nacre/internal/fsys"
	"github.com/nacre-sh/nacre/internal/kernel"
	"github.com/nacre-sh/nacre/policy"
	"github.com/nacre-sh/nacre/vfs"
)

// Start is what a run begins from.
type Start uint8

// The ways to start. A run that is not in turn goes on beside the others, with the Shell's files
// and under its limits, and its variables and directory end with it.
const (
	InTurn   Start = iota // the Shell's state, as with Shell.Run
	FromCopy              // Options.Copy
	Afresh                // the state of a new Shell
)

// Options add to an interp.Request.
type Options struct {
	Start Start
	// Copy comes from Shell.CopyState. The caller takes it, so that no later run can get in between.
	Copy []byte
	// Fold, when it is closed, makes a run give up its turn and go on like one from a copy. It takes
	// along the open descriptors, and the right to wait for the background jobs of earlier runs.
	Fold <-chan struct{}
	// Operator frees the script from the policy's Allow, Deny and SingleCommand.
	Operator bool
	// EnvMode replaces the policy's for a run that starts afresh, unless the policy's is minimal.
	EnvMode policy.EnvMode
	// Untimed leaves the run without a time limit, unless the policy sets one.
	Untimed bool
	// QuietTimeout leaves the wording of a timeout to the caller.
	QuietTimeout bool
}

// Facts describe a Shell. The caller must not change them.
type Facts struct {
	Policy policy.Policy
	Dir    string // the first working directory
	Tree   fsys.Tree
	Mounts []vfs.Mount
	// Builtins are the names of the utilities, and Commands those of the embedder's own, in order.
	Builtins, Commands []string
}

// Shell is an interp.Shell. That package imports this one, so its types are parameters here.
type Shell[Request, Result any] struct {
	Facts
	Run func(context.Context, Request, Options) (Result, error)
	// CopyState returns the variables, functions and directory as the last run left them.
	CopyState func() []byte
	// Kernel and MeterFiles let a server share its machine among Shells. See [fsys.Store.Meter].
	Kernel     *kernel.Kernel
	MeterFiles func(fsys.Meter)
	// Journal and SetState let a server save a Shell bit by bit, and bring it back before its first run.
	Journal  func() fsys.Journal
	SetState func([]byte)
}

var provider any

// Provide is how package interp makes Of work.
func Provide[S, Request, Result any](of func(S) Shell[Request, Result]) { provider = of }

// Of returns the controls of an *interp.Shell. Call it as Of[interp.Request, interp.Result](shell).
func Of[Request, Result, S any](shell S) Shell[Request, Result] {
	return provider.(func(S) Shell[Request, Result])(shell)
}
