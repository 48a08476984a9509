package shell

import (
	"strings"

	"github.com/nacre-sh/nacre/interp/internal/shell/option"
	"github.com/nacre-sh/nacre/interp/internal/shell/script"
)

// The Runner's set -e exits inside $( ), if ( ) and ! { }, and its ERR trap fires once for each
// enclosing statement. So each op that can fail ends by applying bash's rules here.

// begin starts a command, and reports whether it is to run.
func (sh *shell) begin(command located, line int) bool {
	if sh.line = line; sh.trapping == 0 {
		sh.command = command
	}
	if len(sh.traps.actions) > 0 {
		sh.runTrap(debugTrap)
	}
	return sh.flow == running
}

// beginHead is begin for the head of a loop or a case, which only a trap can tell from no command.
func (sh *shell) beginHead(line int, pieces ...string) bool {
	if sh.line = line; len(sh.traps.actions) == 0 {
		return sh.flow == running
	}
	return sh.begin(located{source: &script.Source{Text: strings.Join(pieces, "")}}, line)
}

// conclude ends a command that is not a pipeline.
func (sh *shell) conclude(status int) {
	if sh.flow == exiting || sh.flow == abandoning {
		return
	}
	sh.status, sh.lastStatus, sh.pipeStatus = status, status, nil
	sh.checkStatus()
}

func (sh *shell) checkStatus() {
	if sh.status == 0 || sh.tested > 0 || sh.flow != running {
		return
	}
	if sh.runTrap(errTrap); sh.options.Has(option.ErrExit) {
		sh.flow = exiting
	}
}
