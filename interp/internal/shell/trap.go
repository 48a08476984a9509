package shell

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/wire"
	"github.com/nacre-sh/nacre/interp/internal/shell/option"
)

// trapID is a signal, or one of the shell's own conditions. The Runner knows only EXIT and ERR.
type trapID uint8

const (
	exitTrap  trapID = 0
	debugTrap        = trapID(abi.MaxSignal) + iota
	errTrap
	returnTrap
)

func (id trapID) isSignal() bool { return id > exitTrap && id < debugTrap }

// label names a trap in a syntax error.
func (id trapID) label() string {
	switch id {
	case exitTrap:
		return "exit trap: "
	case debugTrap:
		return "debug trap: "
	case errTrap:
		return "error trap: "
	case returnTrap:
		return "return trap: "
	}
	return "trap: "
}

type trapSet uint64

type trapTable struct {
	actions map[trapID]string // an empty one ignores the signal
	// inherited says that the actions are a parent's, which a subshell lists but does not run.
	inherited bool
}

// any reports whether a trap may still have to run.
func (t *trapTable) any() bool { return len(t.actions) > 0 && !t.inherited }

func (t *trapTable) has(id trapID) bool {
	if len(t.actions) == 0 { // without a call
		return false
	}
	_, set := t.actions[id]
	return set
}

func (t *trapTable) encode(e *wire.Encoder) {
	e.Bool(t.inherited)
	e.Len(len(t.actions))
	for _, id := range sortedKeys(t.actions) {
		e.Uint(uint64(id))
		e.String(t.actions[id])
	}
}

func (t *trapTable) decode(d *wire.Decoder) {
	t.inherited = d.Bool()
	for range d.Len() {
		id := d.Uint()
		if id > uint64(returnTrap) {
			d.Fail()
		}
		t.actions = with(t.actions, trapID(id), d.String())
	}
}

// passesDown reports whether functions and subshells run a trap.
func (sh *shell) passesDown(id trapID) bool {
	return id == errTrap && sh.options.Has(option.ErrTrace) ||
		(id == debugTrap || id == returnTrap) && sh.options.Has(option.FuncTrace)
}

// setTrap sets a trap, or with a nil action resets it.
func (sh *shell) setTrap(id trapID, action *string) {
	actions := without(sh.traps.actions, id)
	if sh.traps.inherited {
		maps.DeleteFunc(actions, func(id trapID, action string) bool { return action != "" && !sh.passesDown(id) })
	}
	if action != nil {
		actions[id] = *action
	}
	sh.traps = trapTable{actions: actions}
	sh.handleSignal(id)
}

// terminalSignals are the usual signals that end a shell, after its EXIT trap.
var terminalSignals = [...]abi.Signal{abi.SIGHUP, abi.SIGINT, abi.SIGTERM}

func (sh *shell) handleSignal(id trapID) {
	if id == exitTrap {
		for _, sig := range terminalSignals {
			sh.handleSignal(trapID(sig))
		}
	}
	if !id.isSignal() {
		return
	}
	how := abi.SignalDefault
	if action, trapped := sh.traps.actions[id]; action != "" {
		how, sh.catching = abi.SignalCatch, true
	} else if trapped {
		how = abi.SignalIgnore
	} else if sh.traps.actions[exitTrap] != "" && !sh.interactive() && slices.Contains(terminalSignals[:], abi.Signal(id)) {
		how, sh.catching = abi.SignalCatch, true
	}
	_ = sh.k.HandleSignal(abi.Signal(id), how) // like bash, accept a trap on KILL
}

func (sh *shell) catchTrappedSignals() {
	for id := range sh.traps.actions {
		sh.handleSignal(id)
	}
}

// restoreSignals undoes what a subshell's traps did to the process.
func (sh *shell) restoreSignals(subshell trapTable) {
	for id := range subshell.actions {
		sh.handleSignal(id)
	}
	sh.catchTrappedSignals()
}

// takeSignals notes the signals that have come, and exits on one that nothing traps.
func (sh *shell) takeSignals() {
	if sh.pending |= sh.k.TakeSignals(); sh.pending == 0 {
		return
	}
	for _, sig := range terminalSignals {
		trapped := sh.traps.actions[trapID(sig)] != ""
		for sub := sh.inner; sub != nil && !trapped; sub = sub.outer {
			trapped = sub.parent.traps.actions[trapID(sig)] != ""
		}
		if sh.pending.Has(sig) && !trapped {
			sh.pending, sh.killedBy, sh.flow = sh.pending.Without(sig), sig, exiting
		}
	}
}

// interrupted returns the status of a builtin that a signal cut short.
func (sh *shell) interrupted() int {
	sh.takeSignals()
	return 128 + bits.TrailingZeros32(uint32(sh.pending))
}

// runSignalTraps runs the traps of the signals that have come. Those of the parent of a subshell
// in this process wait until it ends.
func (sh *shell) runSignalTraps() {
	if sh.takeSignals(); sh.pending == 0 || sh.traps.inherited {
		return
	}
	for sig := abi.SIGHUP; sig <= abi.MaxSignal; sig++ {
		if sh.pending.Has(sig) && sh.traps.actions[trapID(sig)] != "" && sh.trapping&(1<<sig) == 0 {
			sh.pending = sh.pending.Without(sig)
			sh.runTrap(trapID(sig))
		}
	}
}

// runTrap runs a trap, if it is set and not already running. The status stays, unless it exits.
func (sh *shell) runTrap(id trapID) {
	action := sh.traps.actions[id]
	if action == "" || sh.traps.inherited && !sh.passesDown(id) || sh.trapping&(1<<id) != 0 {
		return
	}
	status, last, pipe, arg, tested := sh.status, sh.lastStatus, sh.pipeStatus, sh.lastArg, sh.tested
	flow, trapStatus, line := sh.flow, sh.trapStatus, sh.line
	if id < debugTrap {
		line = 1
	}
	sh.flow, sh.trapStatus, sh.tested = running, status, 0
	sh.trapping |= 1 << id
	if id == exitTrap {
		sh.nesting-- // set -x shows it at the outer level
		defer func() { sh.nesting++ }()
	}
	sh.evaluate(sh.parseCached(action, line), id.label())
	sh.trapping &^= 1 << id
	sh.lastStatus, sh.pipeStatus, sh.lastArg, sh.tested, sh.trapStatus = last, pipe, arg, tested, trapStatus
	if sh.flow == running {
		sh.status, sh.flow = status, flow
	}
}

func (sh *shell) runExitTrap() {
	if sig := sh.killedBy; sh.traps.any() {
		sh.killedBy = 0 // or the trap could wait for nothing
		sh.runTrap(exitTrap)
		sh.killedBy, sh.traps.actions = cmp.Or(sig, sh.killedBy), without(sh.traps.actions, exitTrap)
	}
}

// runExitTrapEarly is called before a function or a redirection is left. At an exit, and at any end
// of a subshell, bash runs the EXIT trap from where it is, so that it sees local variables.
func (sh *shell) runExitTrapEarly() {
	if sh.flow == exiting && (sh.exitCalled || sh.subshells > 0) {
		sh.runExitTrap()
	}
}

// hideTraps takes away the traps that a function does not inherit, and returns their restoring.
func (sh *shell) hideTraps() (restore func()) {
	outer := sh.traps.actions
	for id := debugTrap; id <= returnTrap; id++ {
		if _, set := outer[id]; set && !sh.passesDown(id) {
			sh.traps.actions = without(sh.traps.actions, id)
		}
	}
	return func() {
		for id := debugTrap; id <= returnTrap; id++ {
			action, was := outer[id]
			if _, is := sh.traps.actions[id]; was && !is && !sh.passesDown(id) {
				sh.traps.actions = with(sh.traps.actions, id, action)
			}
		}
	}
}
