package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/nacre-sh/nacre/internal/wire"
	"github.com/nacre-sh/nacre/interp/internal/shell/option"
	"github.com/nacre-sh/nacre/interp/internal/shell/script"
)

// function is a shell function. Its text is what lasts: the Runner's trees cannot be saved, and
// its calls keep neither FUNCNAME nor the traps' rules.
type function struct {
	text               string // of the body
	line               int
	source             string
	exported, readOnly bool
	body               *body // compiled on first use
}

// maxCalls bounds recursion, where bash would overflow its stack.
const maxCalls = 1000

func (f *function) encode(e *wire.Encoder) {
	e.String(f.text)
	e.Int(int64(f.line))
	e.String(f.source)
	e.Bool(f.exported)
	e.Bool(f.readOnly)
}

func decodeFunction(d *wire.Decoder) *function {
	return &function{text: d.String(), line: decodeCount(d), source: d.String(), exported: d.Bool(), readOnly: d.Bool()}
}

func rewriteFunction(here located, decl *syntax.FuncDecl) action {
	definition := located{here.source, decl.Body}
	t := definition.task()
	name := here.source.Of(decl.Name)
	return func(sh *shell) {
		sh.line = here.line()
		old := sh.functions[name]
		switch {
		case strings.ContainsAny(name, "$'\"\\`"):
			sh.Warn("`" + name + "': not a valid identifier")
			sh.conclude(1)
		case old != nil && old.readOnly:
			sh.Warn(name + ": readonly function")
			sh.conclude(1)
		default:
			exported := old != nil && old.exported || sh.options.Has(option.AllExport)
			sh.setFunction(name, &function{text: t.text, line: t.line, source: sh.definingSource(), exported: exported})
			sh.status = 0
		}
	}
}

// definingSource returns what bash takes for the file of a function that is defined now.
func (sh *shell) definingSource() string {
	switch {
	case len(sh.frames) > 0:
		return sh.sourceName()
	case sh.invocation == 'c':
		return "environment"
	}
	return "main"
}

// setFunction defines a function, or removes it if f is nil.
func (sh *shell) setFunction(name string, f *function) {
	if !sh.ownsFunctions {
		sh.functions, sh.ownsFunctions = without(sh.functions, name), true
	}
	if sh.functions[name], sh.changed = f, true; f == nil {
		delete(sh.functions, name)
	}
}

func (sh *shell) callFunction(name string, f *function, args []string) int {
	if !sh.mayCall(name) {
		return sh.status
	}
	if f.body == nil {
		source := script.Parse(f.text, f.line)
		f.body = compile(source, slices.Concat(source.Lines...), place{})
	}
	params, loops := sh.params, sh.loops
	sh.params, sh.loops = args, 0
	sh.frames = append(sh.frames, frame{function: name, source: f.source, callLine: max(sh.line, 1)})
	sh.vars.Push(false)
	var restoreTraps func()
	if len(sh.traps.actions) > 0 {
		restoreTraps = sh.hideTraps()
		sh.begin(sh.command, f.line) // under set -T, the DEBUG trap fires again on entry
	}
	if sh.flow == running {
		sh.run(f.body)
	}
	sh.runExitTrapEarly()
	if sh.endCall(); restoreTraps != nil {
		restoreTraps()
	}
	sh.vars.Pop()
	sh.params, sh.loops = params, loops
	return sh.status
}

func (sh *shell) mayCall(name string) bool {
	if len(sh.frames) >= maxCalls {
		sh.tooDeep("functions", maxCalls)
		return false
	}
	text, _ := sh.vars.Get("FUNCNEST").First()
	if text == "" {
		return true
	}
	if limit, _ := strconv.Atoi(text); limit > 0 && len(sh.frames) >= limit {
		sh.Warn(name + ": maximum function nesting level exceeded (" + text + ")")
		sh.abandon()
	}
	return sh.flow == running
}

// endCall leaves a function or a sourced file.
func (sh *shell) endCall() {
	if sh.flow == returning {
		sh.flow = running
	}
	if len(sh.traps.actions) > 0 && sh.flow == running {
		sh.runTrap(returnTrap)
	}
	top := len(sh.frames) - 1
	if options := sh.frames[top].options; options != nil {
		sh.resetFlags(*options)
	}
	sh.frames = sh.frames[:top]
}

func (f frame) isFunction() bool { return f.callLine > 0 && f.function != "source" }

func (sh *shell) inFunction() bool { return slices.ContainsFunc(sh.frames, frame.isFunction) }
