package shell

import (
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/interp/internal/shell/words"
)

// builtinTrap is trap. The Runner's takes only the names EXIT and ERR.
func builtinTrap(c *call) int {
	f, ok := c.parseFlags("lp")
	switch {
	case !ok:
		return 2
	case f.has('l'):
		c.listSignals()
		return 0
	case len(c.args) == 0:
		for _, id := range sortedKeys(c.traps.actions) {
			c.printTrap(id)
		}
		return 0
	case f.has('p'):
		return c.eachTrap(c.args, c.printTrap)
	}
	action, conditions := &c.args[0], c.args[1:]
	_, isCondition := parseTrap(*action)
	switch _, isNumber := parseFD(*action); {
	case isCondition && (isNumber || len(conditions) == 0):
		action, conditions = nil, c.args
	case len(conditions) == 0:
		return c.usage("")
	case *action == "-":
		action = nil
	}
	return c.eachTrap(conditions, func(id trapID) { c.setTrap(id, action) })
}

func (c *call) eachTrap(names []string, do func(trapID)) (status int) {
	for _, name := range names {
		if id, ok := parseTrap(name); ok {
			do(id)
		} else {
			status = c.fail(name + ": invalid signal specification")
		}
	}
	return status
}

func parseTrap(name string) (trapID, bool) {
	for id := debugTrap; id <= returnTrap; id++ {
		if strings.EqualFold(name, id.String()) {
			return id, true
		}
	}
	sig, ok := abi.ParseSignal(name)
	return trapID(sig), ok
}

func (id trapID) String() string {
	switch {
	case id == exitTrap:
		return "EXIT"
	case id.isSignal():
		return "SIG" + abi.Signal(id).String()
	}
	return [...]string{"DEBUG", "ERR", "RETURN"}[id-debugTrap]
}

func (c *call) printTrap(id trapID) {
	if action, set := c.traps.actions[id]; set {
		c.print("trap -- ", words.SingleQuote(action), " ", id.String(), "\n")
	}
}
