package shell

import (
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/interp/internal/shell/option"
	"github.com/nacre-sh/nacre/interp/internal/shell/script"
)

// program is a parsed text, whose lines are compiled as they are reached.
type program struct {
	source *script.Source
	lines  []*body
	// accepted says that extended patterns are allowed, whether or not extglob is still on.
	accepted bool
}

type textKey struct {
	text string
	line int
}

func (sh *shell) parse(text string, line int) *program {
	source := script.Parse(text, line)
	return &program{source: source, lines: make([]*body, len(source.Lines))}
}

// parseCached is parse for text that is likely to come again: that of $( ), eval or a trap.
func (sh *shell) parseCached(text string, line int) *program {
	const maxCached, maxCachedLength = 64, 4 << 10
	key := textKey{text, line}
	p := sh.compiled[key]
	if p != nil {
		return p
	}
	if p = sh.parse(text, line); len(text) <= maxCachedLength {
		if sh.compiled == nil || len(sh.compiled) == maxCached {
			sh.compiled = map[textKey]*program{}
		}
		sh.compiled[key] = p
	}
	return p
}

// runScript runs the text that the shell was started for. With last, its final command may
// replace the shell.
func (sh *shell) runScript(text string, line int, last bool) {
	label := ""
	if sh.invocation == 'c' {
		label = "-c: "
	}
	for text != "" {
		fault := sh.runLines(sh.parse(text, line), last)
		if fault == nil {
			return
		}
		sh.reportFault(fault, label)
		text, line = fault.Rest, fault.Line+1
	}
}

// runProgram is runScript for part of a text that the shell has already accepted.
func (sh *shell) runProgram(p *program, last bool) {
	p.accepted = true
	if fault := sh.runLines(p, last); fault != nil {
		sh.reportFault(fault, "")
	}
}

// runLines runs the lines before any syntax error, and returns that error if it gets so far.
func (sh *shell) runLines(p *program, last bool) *script.Fault {
	for i := range p.lines {
		if !p.accepted && !sh.options.Has(option.ExtGlob) {
			if fault := p.source.ExtendedPattern(i); fault != nil {
				return fault
			}
		}
		if sh.options.Has(option.Verbose) {
			text, _ := p.source.Extent(i)
			sh.write(abi.Stderr, strings.TrimSuffix(text, "\n")+"\n")
		}
		if expanded := sh.expandAliases(p.source, i); expanded != nil {
			for _, line := range expanded.Lines {
				sh.runLine(compile(expanded, line, place{}))
			}
		} else {
			if p.lines[i] == nil {
				p.lines[i] = compile(p.source, p.source.Lines[i], place{last: last && i == len(p.lines)-1 && p.source.Fault == nil})
			}
			sh.runLine(p.lines[i])
		}
		if sh.flow != running {
			return nil
		}
	}
	return p.source.Fault
}

// runLine runs a line. After an error that abandons it, only a subshell does not go on.
func (sh *shell) runLine(line *body) {
	if sh.flow == running && !sh.options.Has(option.NoExec) {
		sh.run(line)
	}
	if sh.flow != abandoning {
		return
	}
	if sh.flow = running; sh.subshells > 0 || sh.options.Has(option.ErrExit) && sh.tested == 0 && !sh.spared && !sh.interactive() {
		sh.flow = exiting
	}
}

func (sh *shell) reportFault(fault *script.Fault, label string) {
	for i, message := range fault.Messages {
		if !sh.interactive() {
			sh.write(abi.Stderr, sh.sourceName()+": "+label+"line "+strconv.Itoa(fault.Line)+": "+message+"\n")
		} else if i == 0 {
			sh.Warn(message)
		}
	}
	if sh.status = 2; fault.InList {
		sh.status = 1
	}
}

// evaluate runs the text of eval, source or a trap. label says which, in a syntax error.
func (sh *shell) evaluate(p *program, label string) {
	if sh.nesting >= maxCalls {
		sh.tooDeep("eval and source", maxCalls)
		return
	}
	if len(p.lines) == 0 {
		sh.status = 0
	}
	line := sh.line
	sh.nesting++
	if fault := sh.runLines(p, false); fault != nil {
		sh.reportFault(fault, label)
		sh.misused = true
	}
	sh.nesting--
	sh.line = line
}
