package syntax

import (
	"slices"
	"strconv"
	"strings"
)

// Error is a fault in a program.
type Error struct {
	// Lines are the lines of the message, each with its place.
	Lines []string
	// Feature and WayRound are set instead for a part of gawk's language that is left out.
	Feature, WayRound string
}

func (e *Error) Error() string { return e.Feature + strings.Join(e.Lines, "\n") }

// maxDepth bounds the nesting of a program, and so the stack that it needs.
const maxDepth = 2000

// parser builds a Program. A fault unwinds it with a panic of *Error.
type parser struct {
	lexer
	sources []Source
	warn    func(Pos, string)
	prog    *Program
	globals []*Var

	function *Function // that is being parsed
	special  string    // the name of the BEGIN, END or the like that is being parsed
	loops    int
	switches int
	depth    int
	// inPrint makes ">" and "|" end an expression, and printStart is where the arguments start.
	inPrint    bool
	printStart int
}

// Parse parses a program. Any error is an *Error.
func Parse(sources []Source, warn func(pos Pos, message string)) (prog *Program, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *Error:
			prog, err = nil, r
		default:
			panic(r)
		}
	}()
	p := &parser{sources: sources, warn: warn, prog: new(Program)}
	for i, source := range sources {
		p.lexer = lexer{src: source.Text, pos: Pos{int32(i), 1}}
		p.next()
		for p.skipTerminators(); p.tok != tEnd; p.skipTerminators() {
			p.item()
		}
	}
	for _, v := range p.globals {
		if p.prog.Functions[v.Name] != nil {
			p.reject(v.Pos, "error: function `"+v.Name+"' called with space between name and `(',\nor used as a variable or an array")
		}
	}
	return p.prog, nil
}

// fault reports a message under the line of the current token.
func (p *parser) fault(message string) {
	start := strings.LastIndexByte(p.src[:p.start], '\n') + 1
	line, _, _ := strings.Cut(p.src[start:], "\n")
	indent := []byte(p.src[start:p.start])
	for i, c := range indent {
		if c != '\t' {
			indent[i] = ' '
		}
	}
	prefix := p.pos.Prefix(p.sources)
	panic(&Error{Lines: []string{prefix + line, prefix + string(indent) + "^ " + message}})
}

func (p *parser) unexpected() {
	switch p.tok {
	case tNewline:
		p.pos.line++
	case tEnd:
		if strings.HasSuffix(p.src, "\n") {
			p.start--
			p.pos.line--
		}
	default:
		p.fault("syntax error")
	}
	p.fault("unexpected newline or end of string")
}

// reject reports a message without the line.
func (p *parser) reject(pos Pos, message string) {
	panic(&Error{Lines: []string{pos.Prefix(p.sources) + message}})
}

// nest counts a level of the tree. The caller restores p.depth.
func (p *parser) nest() {
	if p.depth++; p.depth > maxDepth {
		p.reject(p.pos, "error: program nested too deeply")
	}
}

func (p *parser) skipTerminators() {
	for p.tok == tNewline || p.tok == tSemicolon {
		p.next()
	}
}

func (p *parser) item() {
	switch p.tok {
	case kFunction:
		p.functionDefinition()
		return
	case kBegin:
		p.specialRule(&p.prog.Begin)
		return
	case kBeginFile:
		p.specialRule(&p.prog.BeginFile)
	case kEndFile:
		p.specialRule(&p.prog.EndFile)
	case kEnd:
		p.specialRule(&p.prog.End)
	default:
		p.prog.Rules = append(p.prog.Rules, p.rule())
	}
	p.prog.ReadsInput = true
}

func (p *parser) specialRule(list *[]Stmt) {
	p.special = p.text()
	if p.next(); p.tok == tEnd || p.tok == tNewline || p.tok == tSemicolon {
		if p.tok == tNewline {
			p.pos.line++
		}
		p.reject(p.pos, p.special+" blocks must have an action part")
	}
	*list = append(*list, p.block())
	p.special = ""
}

func (p *parser) rule() (r Rule) {
	if p.tok != tOpenBrace {
		if r.Pattern = p.expr(); p.accept(tComma) {
			p.skipNewlines()
			r.Until = p.expr()
		}
	}
	if p.tok == tEnd || p.tok == tNewline || p.tok == tSemicolon {
		r.Action = &Print{Pos: p.pos}
	} else {
		r.Action = p.block()
	}
	return r
}

func (p *parser) functionDefinition() {
	p.next()
	f := &Function{Name: p.text()}
	switch {
	case p.tok == tBuiltin:
		p.fault("`" + f.Name + "' is a built-in function, it cannot be redefined")
	case p.tok != tName && p.tok != tCallName:
		p.unexpected()
	case p.prog.Functions[f.Name] != nil || isSpecialVariable(f.Name):
		p.reject(p.pos, "error: function name `"+f.Name+"' previously defined")
	case p.prog.Functions == nil:
		p.prog.Functions = map[string]*Function{}
	}
	p.prog.Functions[f.Name] = f
	p.next()
	p.expect(tOpenParen)
	for !p.accept(tCloseParen) {
		if len(f.Params) > 0 {
			p.expect(tComma)
			p.skipNewlines()
		}
		p.parameter(f)
	}
	p.skipNewlines()
	p.function = f
	f.Body = p.block()
	p.function = nil
}

func (p *parser) parameter(f *Function) {
	name, prefix := p.text(), "error: function `"+f.Name+"': "
	switch earlier := slices.Index(f.Params, name); {
	case p.tok != tName && p.tok != tBuiltin:
		p.unexpected()
	case name == f.Name:
		p.reject(p.pos, prefix+"cannot use function name as parameter name")
	case isSpecialVariable(name):
		p.reject(p.pos, prefix+"cannot use special variable `"+name+"' as a function parameter")
	case earlier >= 0:
		p.reject(p.pos, prefix+"parameter #"+strconv.Itoa(len(f.Params)+1)+", `"+name+
			"', duplicates parameter #"+strconv.Itoa(earlier+1))
	}
	f.Params = append(f.Params, name)
	p.next()
}

// param resolves a name to a parameter of the current function, or to Global.
func (p *parser) param(name string) int {
	if p.function == nil {
		return Global
	}
	return slices.Index(p.function.Params, name)
}
