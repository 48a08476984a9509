package shell

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/printf"
)

// call is a command whose words have been expanded.
type call struct {
	*shell
	name string
	args []string // those that options has not taken
	argv []string // with the name
	from *simple
	mark int // the length of saved before the command's redirections
}

// dispatch runs a function, a builtin or a program.
func (sh *shell) dispatch(c call) int {
	if sh.isSpecial(c.name) {
		return c.runSpecial()
	}
	if f := sh.functions[c.name]; f != nil {
		return sh.callFunction(c.name, f, c.args)
	}
	return c.runCommand()
}

// shifted returns the command that the arguments of c make up.
func (c *call) shifted() call {
	return call{shell: c.shell, name: c.args[0], args: c.args[1:], argv: c.args, from: c.from, mark: c.mark}
}

// runCommand runs a builtin or a program.
func (c call) runCommand() int {
	if run := builtinFor(c.name); run != nil {
		return c.shell.runBuiltin(run, c)
	}
	cmd := &abi.Command{Args: c.argv, SearchPath: c.hashedDirectory(c.name)}
	switch handler := c.functions[notFoundHandler]; {
	case handler != nil && !strings.Contains(c.name, "/") && len(c.meanings(c.name, false)) == 0:
		return c.inSubshell(nil, func() {
			c.setFunction(notFoundHandler, nil)
			c.callFunction(notFoundHandler, handler, c.argv)
		})
	case c.from.last && c.mayBeReplaced():
		return c.replaceWith(cmd)
	}
	return c.runChild(cmd)
}

const notFoundHandler = "command_not_found_handle"

// mayBeReplaced reports whether the shell has nothing to do after its last command.
func (sh *shell) mayBeReplaced() bool {
	return sh.inner == nil && !sh.traps.any() && len(sh.readers) == 0
}

func (sh *shell) runChild(cmd *abi.Command) int {
	cmd.Awaited = true
	started := sh.spawn(cmd)
	sh.await(&started)
	sh.reportSignal(started)
	return started.status.Code
}

// child is a process that the shell has started.
type child struct {
	pid    abi.PID // 0 if it could not start
	status abi.Status
	ended  bool
}

// noChild stands for a command that ended without a process.
func noChild(status int) child { return child{status: abi.Status{Code: status}, ended: true} }

func (sh *shell) spawn(cmd *abi.Command) child {
	sh.completeCommand(cmd)
	pid, err := sh.k.Spawn(cmd)
	if err != nil {
		return noChild(sh.cannotRun(cmd, err))
	}
	return child{pid: pid}
}

// replaceWith hands the process over to a program.
func (sh *shell) replaceWith(cmd *abi.Command) int {
	sh.completeCommand(cmd)
	if err := sh.k.Exec(cmd); err != nil {
		return sh.cannotRun(cmd, err)
	}
	sh.replaced, sh.traps = true, trapTable{}
	sh.exit(0)
	return 0
}

func (sh *shell) completeCommand(cmd *abi.Command) {
	if cmd.Env == nil {
		cmd.Env = append(sh.environment(), abi.ProgramEntry)
	}
	cmd.SearchPath, cmd.NewGroup = cmp.Or(cmd.SearchPath, sh.searchPath()), sh.newGroups
}

func (sh *shell) cannotRun(cmd *abi.Command, err error) int {
	name := cmp.Or(cmd.Name, cmd.Args[0])
	switch {
	case err == abi.ENOENT && !strings.Contains(name, "/"):
		sh.Warn(quoteUnprintable(name) + ": command not found")
	case err == abi.ENOENT && sh.k.Access(name, 0) == nil:
		sh.Warn(name + ": cannot execute: required file not found")
	case err == abi.ENOEXEC:
		sh.Warn(name + ": cannot execute binary file: " + err.Error())
	case err == abi.EACCES:
		sh.Warn(sh.findScript(name) + ": " + err.Error())
	case err == abi.EAGAIN:
		sh.Warn("fork: " + err.Error())
	default:
		sh.Warn(name + ": " + err.Error())
	}
	if err == abi.ENOENT {
		return abi.ExitNotFound
	}
	return abi.ExitRefused
}

func quoteUnprintable(text string) string {
	if printf.NeedsANSIQuotes(text, false) {
		return printf.QuoteANSI(text, false)
	}
	return text
}

// await waits for a child to end. Traps wait too, but a signal that ends the shell does not.
func (sh *shell) await(c *child) {
	for sh.killedBy == 0 && sh.collect(c, abi.WaitInterruptible) == abi.EINTR {
		sh.takeSignals()
	}
}

// collect waits for a child as flags say. It gives EINTR, or ECHILD for one that is not a child.
func (sh *shell) collect(c *child, flags abi.WaitFlags) error {
	if c.ended {
		return nil
	}
	if status, known := sh.ended[c.pid]; known {
		c.status, c.ended = status, true
		return nil
	}
	pid, status, err := sh.k.Wait(c.pid, flags)
	if err == abi.ECHILD {
		*c = child{pid: c.pid, status: abi.Status{Code: abi.ExitNotFound}, ended: true}
	} else if pid != 0 {
		c.status, c.ended = status, true
	}
	return err
}

// reportSignal says that a signal ended a command in the foreground.
func (sh *shell) reportSignal(c child) {
	sig := c.status.Signal
	if sig == 0 || sig == abi.SIGINT || sig == abi.SIGPIPE {
		return
	}
	switch sh.takeSignals(); {
	case sh.killedBy != 0: // along with its child
	case sig == abi.SIGTERM:
		sh.write(abi.Stderr, describeSignal(sig)+"\n")
	default:
		sh.Warn(padLeft(strconv.Itoa(int(c.pid)), 5) + " " + padRight(describeSignal(sig), 24) + sh.command.text())
	}
}

func padLeft(text string, width int) string {
	return strings.Repeat(" ", max(0, width-len(text))) + text
}

func padRight(text string, width int) string {
	return text + strings.Repeat(" ", max(0, width-len(text)))
}
