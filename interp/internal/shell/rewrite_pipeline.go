package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/interp/internal/shell/option"
	"github.com/nacre-sh/nacre/interp/internal/shell/script"
)

// pipeline is a pipeline. The Runner's needs os.Pipe and goroutines, keeps no PIPESTATUS, and
// never ends a stage whose reader has gone.
//
// A shell instance is dear, so a stage that calls a program is expanded here and spawned, a
// leading echo or printf runs before the rest, and one other stage runs in this process.
type pipeline struct {
	located
	stages []stage
}

type stage struct {
	located
	simple     *simple // nil for a compound command
	body       *body
	withStderr bool // |&
}

func compilePipeline(here located) *pipeline {
	p := &pipeline{located: here, stages: make([]stage, 0, 3)}
	p.add(here.stmt, true)
	return p
}

func (p *pipeline) add(stmt *syntax.Stmt, outermost bool) {
	if cmd, ok := stmt.Cmd.(*syntax.BinaryCmd); ok && (cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll) && !(outermost && stmt.Negated && stmt.Background) {
		p.add(cmd.X, false)
		if cmd.Op == syntax.PipeAll {
			p.stages[len(p.stages)-1].joinStderr()
		}
		p.add(cmd.Y, false)
		return
	}
	p.stages = append(p.stages, newStage(located{p.source, stmt}))
}

func newStage(here located) stage {
	s := stage{located: here}
	if script.IsSimple(here.stmt) && !here.stmt.Negated {
		s.simple = compileSimple(here, false)
	}
	return s
}

// joinStderr is |&, which takes effect after the stage's own redirections.
func (s *stage) joinStderr() {
	if len(s.stmt.Redirs) > 0 {
		if joined := script.Parse(s.source.StandaloneWith(s.stmt, " 2>&1"), s.line()); len(joined.Lines) == 1 {
			*s = newStage(located{joined, joined.Lines[0][0]})
		}
	}
	s.withStderr = true
}

// begin begins each stage that is a simple command, as bash does before it forks.
func (p *pipeline) begin(sh *shell) bool {
	sh.line = p.line()
	for i := range p.stages {
		if s := &p.stages[i]; s.simple != nil && !sh.begin(s.located, s.simple.line) {
			return false
		}
	}
	return sh.flow == running
}

func (p *pipeline) run(sh *shell) {
	if !p.begin(sh) {
		return
	}
	children := p.start(sh, abi.NoFD, p.innerStage(sh))
	statuses := make([]int, len(children))
	for i := range children {
		sh.await(&children[i])
		statuses[i] = children[i].status.Code
	}
	if sh.flow == running {
		sh.line, sh.pipeStatus, sh.status = p.line(), statuses, sh.pipelineStatus(children)
		sh.checkStatus()
	}
}

func (sh *shell) pipelineStatus(children []child) int {
	for _, c := range slices.Backward(children) {
		if c.status.Code != 0 || !sh.options.Has(option.PipeFail) {
			return c.status.Code
		}
	}
	return 0
}

// innerStage returns the index of the stage to run in this process, or -1. It runs after the
// others have started, so none that follows may have to read its output to expand.
func (p *pipeline) innerStage(sh *shell) int {
	if sh.options.Has(option.LastPipe) {
		return len(p.stages) - 1
	}
	for i := len(p.stages) - 1; i >= 0; i-- {
		s := &p.stages[i]
		switch program := s.callsProgram(sh); {
		case program && s.simple.runsCommands():
			return -1
		case !program && !(i == 0 && s.onlyPrints(sh)) && !needsOwnProcess(s.task().text):
			return i
		}
	}
	return -1
}

func (s *stage) callsProgram(sh *shell) bool { return s.simple != nil && s.simple.callsProgram(sh) }

func (s *stage) onlyPrints(sh *shell) bool {
	if s.simple == nil || len(s.simple.redirects) > 0 || s.withStderr {
		return false
	}
	name, _ := s.simple.name()
	return (name == "echo" || name == "printf") && sh.functions[name] == nil
}

// start starts every stage, and runs the one numbered inner. It closes input, the first stage's.
func (p *pipeline) start(sh *shell, input abi.FD, inner int) []child {
	children := make([]child, len(p.stages))
	var innerFiles []abi.Redirect
	for i := range p.stages {
		files, next, err := p.connect(sh, i, input)
		switch {
		case err != nil:
			sh.Warn("pipe error: " + err.Error())
			sh.closeFiles(files)
			sh.closeFiles(innerFiles)
			sh.abandon()
			return children[:i]
		case i == inner:
			innerFiles, children[i].ended = files, true
		default:
			children[i] = p.stages[i].start(sh, files, i == 0 && len(p.stages) > 1, p.stmt.Background)
			sh.closeFiles(files)
		}
		input = next
	}
	if inner >= 0 {
		children[inner].status.Code = p.stages[inner].runHere(sh, innerFiles, inner == len(p.stages)-1)
	}
	return children
}

// connect returns the descriptors of stage i, and the input of the next.
func (p *pipeline) connect(sh *shell, i int, input abi.FD) (files []abi.Redirect, next abi.FD, err error) {
	files = make([]abi.Redirect, 0, 2)
	if input != abi.NoFD {
		files = append(files, abi.Redirect{To: abi.Stdin, From: input})
	}
	if i == len(p.stages)-1 {
		return files, abi.NoFD, nil
	}
	next, w, err := sh.k.Pipe()
	if err != nil {
		return files, abi.NoFD, err
	}
	if files = append(files, abi.Redirect{To: abi.Stdout, From: w}); p.stages[i].withStderr {
		files = append(files, abi.Redirect{To: abi.Stderr, From: w})
	}
	return files, next, nil
}

func (sh *shell) closeFiles(files []abi.Redirect) {
	for _, f := range files {
		if f.To != abi.Stderr {
			sh.k.Close(f.From)
		}
	}
}

func (s *stage) start(sh *shell, files []abi.Redirect, leading, background bool) child {
	quick := s.simple != nil && !(background && s.simple.runsCommands())
	switch {
	case quick && s.simple.callsProgram(sh):
		return s.simple.start(sh, files, !background)
	case quick && leading && s.onlyPrints(sh):
		return s.printAhead(sh, files)
	}
	t := s.task()
	t.background = background
	return sh.forkChild(t, files...)
}

// printAhead runs echo or printf. Output that would not fit in the pipe goes by way of a process.
func (s *stage) printAhead(sh *shell, files []abi.Redirect) child {
	var output []byte
	status := sh.inSubshell(files, func() {
		sh.line = s.simple.line
		args := s.simple.expand(sh)
		if !sh.expanded() {
			return
		}
		if s.simple.prepare(sh, args) {
			sh.capturing = true
			sh.status = sh.dispatch(call{shell: sh, name: args[0], args: args[1:], argv: args})
			sh.capturing, output, sh.out = false, sh.out, sh.out[:0]
		}
		s.simple.cleanUp(sh)
	})
	if len(output) <= pipeCapacity {
		_, _ = sh.k.Write(files[len(files)-1].From, output) // its reader is still open
		return noChild(status)
	}
	var writer child
	sh.inSubshell(nil, func() {
		sh.params = []string{strings.ReplaceAll(strings.ReplaceAll(string(output), `\`, `\\`), "\x00", `\0000`)}
		sh.options = option.Defaults()
		writer = sh.forkChild(task{text: `builtin printf %b "$1"; builtin exit ` + strconv.Itoa(status), line: sh.line}, files...)
	})
	return writer
}

func (s *stage) runHere(sh *shell, files []abi.Redirect, isLast bool) int {
	if s.body == nil {
		s.body = compile(s.source, []*syntax.Stmt{s.stmt}, place{})
	}
	if !isLast || !sh.options.Has(option.LastPipe) {
		status := sh.inSubshell(files, func() { sh.run(s.body) })
		sh.closeFiles(files)
		return status
	}
	mark := len(sh.saved)
	if sh.applyFiles(files) {
		sh.run(s.body)
	}
	sh.restore(mark)
	sh.closeFiles(files)
	return sh.status
}
