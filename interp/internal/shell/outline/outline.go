// Package outline lists the commands of a script without running it, for the policy to judge.
package outline

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/interp/internal/shell/script"
	"github.com/nacre-sh/nacre/interp/internal/shell/words"
)

// maxNesting bounds the scripts within scripts, as of eval and bash -c, that are read too.
const maxNesting = 4

// Of returns the outline of text. isBuiltin tells the shell's own commands.
func Of(text string, isBuiltin func(name string) bool) abi.Outline {
	r := reader{isBuiltin: isBuiltin, functions: make(map[string]bool)}
	source := r.read(text, 1)
	outline := abi.Outline{Steps: slices.DeleteFunc(r.steps, func(s abi.Step) bool {
		return s.Kind <= abi.StepBuiltin && r.functions[s.Words[0]]
	})}
	if fault := source.Fault; fault != nil {
		outline.Fault, outline.FaultLine = fault.Messages[0], fault.Line
	}
	return outline
}

type reader struct {
	isBuiltin func(string) bool
	functions map[string]bool
	steps     []abi.Step
	nesting   int
}

func (r *reader) read(text string, line int) *script.Source {
	source := script.Parse(text, line)
	for _, stmt := range slices.Concat(source.Lines...) {
		syntax.Walk(stmt, func(node syntax.Node) bool {
			switch node := node.(type) {
			case *syntax.Stmt:
				r.statement(source, node)
			case *syntax.Redirect:
				if script.IsHereDocument(node) {
					r.readAll(source.DocumentSubstitutions(node))
				}
			case *syntax.Word:
				r.readAll(source.Substitutions(node))
				return false
			}
			return true
		})
	}
	return source
}

func (r *reader) readAll(substitutions []script.Substitution) {
	for _, s := range substitutions {
		r.read(s.Commands, s.Line)
	}
}

func (r *reader) statement(source *script.Source, stmt *syntax.Stmt) {
	line := source.LineOf(stmt.Pos())
	if script.IsSimple(stmt) {
		r.command(newStep(line, source.Words(stmt)))
	}
	if f, ok := stmt.Cmd.(*syntax.FuncDecl); ok {
		name := source.Of(f.Name)
		r.functions[name] = true
		if calls, concurrent := selfCalls(source, name, f.Body); calls > 1 && concurrent {
			r.steps = append(r.steps, abi.Step{Kind: abi.StepForkBomb, Line: line, Words: []string{name}, Known: 1})
		}
	}
	for _, redirect := range stmt.Redirs {
		if op := redirect.Op.String(); strings.Contains(op, ">") {
			step := abi.Step{Kind: abi.StepWrite, Line: line}
			addWord(&step, source.Of(redirect.Word))
			r.steps = append(r.steps, step)
		}
	}
}

func newStep(line int, texts []string) abi.Step {
	step := abi.Step{Line: line}
	for _, text := range texts {
		if a := words.CompileAssignment(text); a != nil && len(step.Words) == 0 {
			step.Assigned = append(step.Assigned, a.Ref.Name)
		} else {
			addWord(&step, text)
		}
	}
	return step
}

func addWord(step *abi.Step, text string) {
	word := words.Compile(text)
	if value, constant := word.Constant(); constant {
		if text = value; step.Known == len(step.Words) {
			step.Known++
		}
	}
	step.Words = append(step.Words, text)
}

// command adds a step, and then any command or script that it plainly runs in turn.
func (r *reader) command(step abi.Step) {
	if len(step.Words) == 0 {
		return
	}
	if step.Known > 0 && r.isBuiltin(step.Words[0]) {
		step.Kind = abi.StepBuiltin
	}
	r.steps = append(r.steps, step)
	if r.nesting == maxNesting || step.Known == 0 {
		return
	}
	r.nesting++
	defer func() { r.nesting-- }()
	known := step.Words[:step.Known]
	switch name := path.Base(known[0]); name {
	case "eval":
		if step.Known == len(step.Words) {
			r.read(strings.Join(known[1:], " "), step.Line)
		}
	case "bash", "sh":
		if len(known) > 2 && strings.HasPrefix(known[1], "-") && strings.HasSuffix(known[1], "c") {
			r.read(known[2], step.Line)
		}
	case "command", "exec", "env", "nohup", "setsid", "nice", "xargs", "timeout":
		r.wrapped(step, name)
	}
}

// wrapped adds the command that a wrapper runs, where no option stands in the way of finding it.
func (r *reader) wrapped(step abi.Step, wrapper string) {
	inner, skip := abi.Step{Line: step.Line, Assigned: step.Assigned}, 1
	if wrapper == "timeout" {
		skip++
	}
	for ; wrapper == "env" && skip < step.Known && strings.Contains(step.Words[skip], "="); skip++ {
		name, _, _ := strings.Cut(step.Words[skip], "=")
		inner.Assigned = append(slices.Clip(inner.Assigned), name)
	}
	isOption := func(word string) bool { return strings.HasPrefix(word, "-") }
	if skip < step.Known && !slices.ContainsFunc(step.Words[1:skip+1], isOption) {
		inner.Words, inner.Known = step.Words[skip:], step.Known-skip
		r.command(inner)
	}
}

// selfCalls counts the calls of name that stmt makes whatever happens, and reports whether any
// runs beside another.
func selfCalls(source *script.Source, name string, stmt *syntax.Stmt) (calls int, concurrent bool) {
	var parts []*syntax.Stmt
	piped := false
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		if word := source.CommandName(stmt); word != nil && source.Of(word) == name {
			calls = 1
		}
	case *syntax.Block:
		parts = cmd.Stmts
	case *syntax.Subshell:
		parts = cmd.Stmts
	case *syntax.BinaryCmd:
		if piped = cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll; piped {
			parts = []*syntax.Stmt{cmd.X, cmd.Y}
		}
	}
	for _, part := range parts {
		n, beside := selfCalls(source, name, part)
		if n == 0 && calls == 0 && !piped && !script.IsSimple(part) {
			return 0, false // it may be the test that ends the recursion
		}
		calls, concurrent = calls+n, concurrent || beside
	}
	return calls, calls > 0 && (concurrent || piped || stmt.Background)
}
