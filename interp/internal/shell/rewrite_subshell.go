package shell

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/nacre-sh/nacre/internal/abi"
)

// subshell is a subshell that runs in its parent's process. The Runner's own would not undo
// changes to the directory, the descriptors or the traps, nor run its EXIT trap.
type subshell struct {
	parent state
	outer  *subshell
	mark   int       // the length of saved when it began
	kept   []savedFD // how to undo what exec did
	// writers are the jobs that may still write to the output of a $( ).
	writers *[]child
}

func rewriteSubshell(here located, cmd *syntax.Subshell, last bool) action {
	text, line := here.source.Inside(cmd), here.source.LineOf(cmd.Lparen)
	commands := compile(here.source, cmd.Stmts, place{last: last})
	return func(sh *shell) {
		sh.line = line
		var status int
		switch {
		case last && sh.subshells > 0 && sh.mayBeReplaced(): // the process is the subshell already
			sh.run(commands)
			return
		case needsOwnProcess(text):
			status = sh.runForked(task{text: text, line: line})
		default:
			status = sh.inSubshell(nil, func() { sh.run(commands) })
		}
		if sh.line = line; sh.trapping == 0 {
			sh.command = here
		}
		sh.conclude(status)
	}
}

// needsOwnProcess reports whether commands could tell that they share their parent's process.
func needsOwnProcess(commands string) bool { return strings.Contains(commands, "BASHPID") }

func (sh *shell) runForked(t task, files ...abi.Redirect) int {
	started := sh.forkChild(t, files...)
	sh.await(&started)
	return started.status.Code
}

func (sh *shell) forkChild(t task, files ...abi.Redirect) child {
	if pid := sh.fork(t, files...); pid != 0 {
		return child{pid: pid}
	}
	return noChild(abi.ExitRefused)
}

// becomeSubshell drops what a subshell does not inherit.
func (sh *shell) becomeSubshell() {
	sh.subshells++
	sh.loops, sh.random, sh.ownsFunctions = 0, 0, false
	sh.traps.inherited = true
	sh.jobs = inheritJobs(sh.jobs)
}

// inSubshell runs commands with the given descriptors, undoes all they changed, and returns their
// status.
func (sh *shell) inSubshell(files []abi.Redirect, commands func()) int {
	sub := &subshell{parent: sh.state, outer: sh.inner, mark: len(sh.saved)}
	if sub.outer != nil {
		sub.writers = sub.outer.writers
	}
	trapping, substituted, command, hashed := sh.trapping, sh.substituted, sh.command, sh.hashed
	sh.inner, sh.trapping = sub, 0
	sh.vars.Begin()
	sh.becomeSubshell()
	if sh.applyFiles(files) {
		commands()
		sh.runExitTrap()
	}
	status := sh.status
	sh.leaveSubshell(sub)
	sh.trapping, sh.substituted, sh.command, sh.hashed = trapping, substituted, command, hashed
	return status
}

func (sh *shell) applyFiles(files []abi.Redirect) bool {
	for _, f := range files {
		if err := sh.replaceFD(f.To, f.From); err != nil {
			sh.Warn(err.Error())
			sh.status = 1
			return false
		}
	}
	return true
}

func (sh *shell) leaveSubshell(sub *subshell) {
	sh.undoRedirects(sub.kept)
	sh.restore(sub.mark)
	sh.vars.Rollback()
	var lost error
	if sh.dir != sub.parent.dir {
		lost = sh.returnTo(sub.parent.dir)
	}
	if sh.umask != sub.parent.umask {
		sh.k.Umask(sub.parent.umask)
	}
	own := sh.traps
	sh.state, sh.inner, sh.flow = sub.parent, sub.outer, running
	if !own.inherited {
		sh.restoreSignals(own)
	}
	if sh.killedBy != 0 {
		sh.flow = exiting
	} else if lost != nil {
		sh.Warn("cannot return to " + sh.dir + ": " + lost.Error())
		sh.exit(1)
	}
}

// returnTo goes back to the parent's directory. If that has been removed, another removed one
// stands in for it, since relative names must not reach the subshell's directory.
func (sh *shell) returnTo(dir string) error {
	err := sh.k.Chdir(dir)
	if err == nil {
		return nil
	}
	standIn := abi.TempDir + "/.removed" + strconv.Itoa(int(sh.pid))
	if sh.k.Mkdir(standIn, 0o700) == nil && sh.k.Chdir(standIn) == nil && sh.k.Rmdir(standIn) == nil {
		return nil
	}
	return err
}
