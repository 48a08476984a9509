package shell

import (
	"context"
	"strconv"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"

	"github.com/nacre-sh/nacre/internal/abi"
)

// action is the work of an op. It sets the status, and the flow if commands are to be skipped.
type action func(*shell)

// op is a command of a rewritten tree. Its name there is its index in the body.
type op struct {
	act action
	// tested says that the op is, or is part of, a condition.
	tested bool
	// follows says whether the op is performed along with the one before it.
	follows joint
	// endsIf marks the end of a condition whose failure ends an if, with a status of 0.
	endsIf bool
}

// joint is how an op is joined to the one before it. A command costs the Runner more than most
// builtins do, so ops with only ;, && or || between them are one command there.
type joint uint8

const (
	unjoined joint = iota
	afterAny
	afterSuccess
	afterFailure
)

// body is a rewritten list of statements.
type body struct {
	tree syntax.Command // nil if the ops are all joined, and need no Runner
	ops  []op
}

// runner is a Runner, and the body that it is running. An op that runs a body of its own takes
// the next runner, so none is entered twice.
type runner struct {
	*interp.Runner
	sh   *shell
	body *body
}

const (
	// keptRunners is how many outlast a process.
	keptRunners = 8
	// maxDepth bounds nested Runners, and so the stack.
	maxDepth = 5000
)

// run runs a body.
func (sh *shell) run(b *body) {
	if b.tree == nil {
		sh.performJoined(b.ops)
		return
	}
	if sh.depth == maxDepth {
		sh.tooDeep("commands", maxDepth)
		return
	}
	if sh.depth == len(sh.runners) {
		sh.runners = append(sh.runners, newRunner())
	}
	r := sh.runners[sh.depth]
	r.sh, r.body = sh, b
	sh.depth++
	_ = r.Run(context.Background(), b.tree) // the ops have set the status
	sh.depth--
	r.sh, r.body = nil, nil
}

func (sh *shell) tooDeep(what string, limit int) {
	sh.Warn("nesting limit: " + what + " are nested more than " + strconv.Itoa(limit) + " deep; use a loop instead of recursion")
	sh.exit(abi.ExitLimit)
}

func newRunner() *runner {
	r := new(runner)
	// The Runner would ask the host for any of these that it does not find.
	env := expand.ListEnviron("HOME=/", "TMPDIR=/", "UID=0", "EUID=0", "GID=0")
	inRoot := func(r *interp.Runner) error { r.Dir = "/"; return nil }
	handle := func(interp.ExecHandlerFunc) interp.ExecHandlerFunc { return r.exec }
	var err error
	if r.Runner, err = interp.New(interp.Env(env), inRoot, interp.ExecHandlers(handle)); err != nil {
		panic(err.Error())
	}
	return r
}

// errStop makes a Runner skip the rest of its body.
var errStop = interp.Exit(0)

// exec is the exec handler. The Runner needs only to know whether to go on, and which way.
func (r *runner) exec(_ context.Context, args []string) error {
	index, _ := strconv.Atoi(args[0])
	switch last := r.sh.performJoined(r.body.ops[index:]); {
	case r.sh.flow != running:
		return errStop
	case r.sh.status == 0:
		return nil
	case last.endsIf:
		r.sh.status = 0
	}
	return interp.ExitStatus(1)
}

// performJoined performs the first op, and those that are joined to it. It returns the last it came to.
func (sh *shell) performJoined(ops []op) (last *op) {
	last = &ops[0]
	sh.perform(last)
	for i := 1; i < len(ops) && ops[i].follows != unjoined && sh.flow == running; i++ {
		if last = &ops[i]; last.follows == afterAny || (last.follows == afterSuccess) == (sh.status == 0) {
			sh.perform(last)
		}
	}
	return last
}

func (sh *shell) perform(o *op) {
	if o.tested {
		sh.tested++
		o.act(sh)
		sh.tested--
	} else {
		o.act(sh)
	}
	if sh.catching {
		sh.runSignalTraps()
	}
}
