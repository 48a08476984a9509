package shell

import (
	"slices"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/interp/internal/shell/vars"
	"github.com/nacre-sh/nacre/interp/internal/shell/words"
)

// simple is a simple command. The Runner's own would expand its words wrongly (see package words),
// redirect before it expands, and trace in a form of its own.
type simple struct {
	located
	line        int
	assignments []*words.Assignment
	args        []words.Word
	// declared holds, for declare and its like, the assignment that each argument is, or nil.
	declared  []*words.Assignment
	redirects []redirect
	last      bool
}

func compileSimple(here located, last bool) *simple {
	c := &simple{located: here, line: here.source.CommandLine(here.stmt), redirects: compileRedirects(here), last: last}
	texts := here.source.Words(here.stmt)
	for ; len(texts) > 0; texts = texts[1:] {
		a := words.CompileAssignment(texts[0])
		if a == nil {
			break
		}
		c.assignments = append(c.assignments, a)
	}
	c.args = make([]words.Word, len(texts))
	if len(texts) > 0 && takesAssignments(texts[0]) {
		c.declared = make([]*words.Assignment, len(texts))
	}
	for i, text := range texts {
		if c.declared != nil {
			if c.declared[i] = words.CompileAssignment(text); c.declared[i] != nil {
				text = ""
			}
		}
		c.args[i] = words.Compile(text)
	}
	return c
}

func takesAssignments(name string) bool {
	switch name {
	case "declare", "typeset", "local", "export", "readonly", "alias":
		return true
	}
	return false
}

func (c *simple) run(sh *shell) {
	if !sh.begin(c.located, c.line) {
		return
	}
	mark := len(sh.saved)
	trapped := sh.traps.has(errTrap)
	status := 1
	if args := c.expand(sh); !sh.expanded() {
		status = sh.status
	} else if len(args) == 0 {
		status, sh.lastArg = c.assign(sh), ""
	} else {
		if c.prepare(sh, args) {
			status = sh.dispatch(call{shell: sh, name: args[0], args: args[1:], argv: args, from: c, mark: mark})
		}
		c.cleanUp(sh)
		sh.line, sh.lastArg = c.line, c.lastArgument(args)
	}
	sh.restore(mark)
	trapping := sh.trapping
	if !trapped {
		sh.trapping |= 1 << errTrap // one that the command itself has set does not fire for it
	}
	sh.conclude(status)
	sh.trapping = trapping
}

// lastArgument returns $_, which for a declared list is only the name.
func (c *simple) lastArgument(args []string) string {
	if n := len(c.declared); n > 0 && c.declared[n-1] != nil && c.declared[n-1].IsList {
		return c.declared[n-1].Ref.Name
	}
	return args[len(args)-1]
}

func (c *simple) expand(sh *shell) []string {
	sh.substituted = false
	args := make([]string, 0, len(c.args))
	for i := range c.args {
		if c.declared == nil || c.declared[i] == nil {
			args = sh.x.Fields(args, &c.args[i])
		} else {
			a := c.declared[i]
			args = append(args, a.Left()+sh.x.String(&a.Value))
		}
	}
	return args
}

// assign runs a command that has no name.
func (c *simple) assign(sh *shell) int {
	for _, a := range c.assignments {
		if a.IsList {
			sh.traceText(a.Left(), a.Value.Text)
			sh.x.AssignList(a)
		} else if value := sh.x.String(&a.Value); !sh.x.Failed() {
			sh.traceAssignment(a, value)
			sh.x.Assign(a.Ref, value, a.Append)
		}
		if !sh.expanded() {
			return sh.status
		}
	}
	switch {
	case !sh.redirect(c.redirects):
		return 1
	case sh.substituted:
		return sh.status
	}
	return 0
}

// prepare sets up the variables and descriptors of a command. cleanUp must follow in any case.
func (c *simple) prepare(sh *shell, args []string) bool {
	if len(c.assignments) > 0 {
		sh.vars.Push(true)
	}
	for _, a := range c.assignments {
		value := sh.x.String(&a.Value)
		if !sh.expanded() {
			return false
		}
		sh.traceAssignment(a, value)
		sh.assignTemporary(a, value)
	}
	sh.traceCommand(args)
	return sh.redirect(c.redirects)
}

func (c *simple) cleanUp(sh *shell) {
	if len(c.assignments) > 0 {
		sh.vars.Pop()
	}
}

func (sh *shell) assignTemporary(a *words.Assignment, value string) {
	ref, outer := sh.x.Resolve(a.Ref)
	switch {
	case ref.IsElement() || ref.Name == "":
		sh.Warn("`" + a.Ref.String() + "': not a valid identifier")
	case outer.Has(vars.ReadOnly):
		sh.Warn(ref.Name + ": readonly variable")
	default:
		if old, _ := outer.First(); a.Append {
			value = old + value
		}
		v := sh.vars.EditInnermost(ref.Name)
		v.Value, v.Set = value, true
		sh.vars.SetAttrs(v, vars.Exported)
	}
}

// name returns the command's name, if that needs no expansion.
func (c *simple) name() (string, bool) {
	if len(c.args) == 0 {
		return "", false
	}
	return c.args[0].Constant()
}

// callsProgram reports whether c is sure to be neither a function nor a builtin.
func (c *simple) callsProgram(sh *shell) bool {
	name, known := c.name()
	return known && sh.functions[name] == nil && builtinFor(name) == nil
}

// runsCommands reports whether expanding c may run other commands, and so take any time.
func (c *simple) runsCommands() bool {
	return slices.ContainsFunc(c.args, func(w words.Word) bool { return w.RunsCommands() }) ||
		slices.ContainsFunc(c.assignments, func(a *words.Assignment) bool { return a.Value.RunsCommands() }) ||
		slices.ContainsFunc(c.redirects, func(r redirect) bool { return r.word.RunsCommands() })
}

// isConstant reports whether c is only words that need no expansion.
func (c *simple) isConstant() bool {
	for i := range c.args {
		if _, constant := c.args[i].Constant(); !constant {
			return false
		}
	}
	return len(c.assignments) == 0 && len(c.redirects) == 0
}

// start spawns a command for which callsProgram holds, as a subshell would.
func (c *simple) start(sh *shell, files []abi.Redirect, awaited bool) (started child) {
	if sh.line = c.line; c.isConstant() {
		args := c.expand(sh)
		sh.traceCommand(args)
		return sh.spawn(&abi.Command{Args: args, Files: files, Awaited: awaited})
	}
	status := sh.inSubshell(files, func() {
		if args := c.expand(sh); sh.expanded() {
			if sh.status = 1; c.prepare(sh, args) {
				started = sh.spawn(&abi.Command{Args: args, Awaited: awaited})
				sh.status = started.status.Code
			}
			c.cleanUp(sh)
		}
	})
	started.status.Code = status
	return started
}
