package bc

import (
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/guest/command"
)

// parser compiles a source, line by line.
type parser struct {
	lexer
	m        *machine
	at       site
	defining *function
	loops    int
	depth    int
}

// syntaxError is the panic that abandons the parsing of a line.
type syntaxError struct{}

const topLevel = "(main)"

func newParser(m *machine, in *command.Reader, source string) *parser {
	return &parser{m: m, lexer: lexer{p: m.p, in: in, source: source, lineNumber: 1}}
}

// emit moves the address on by the size of an instruction, and returns the site after it.
func (p *parser) emit(size int) site {
	p.at.address += size
	return p.at
}

func (p *parser) accept(tok token) bool {
	if p.tok != tok {
		return false
	}
	p.next()
	return true
}

// expect returns the text of the token.
func (p *parser) expect(tok token) string {
	text := p.text
	if !p.accept(tok) {
		panic(syntaxError{})
	}
	return text
}

// nest bounds the depth of the code, and so the stack that it needs. The caller restores p.depth.
func (p *parser) nest() {
	const maxDepth = 5000
	if p.depth++; p.depth > maxDepth {
		panic(syntaxError{})
	}
}

// line reads through a newline that no brace encloses. It returns nil after a fault.
func (p *parser) line() (code action) {
	defer func() {
		switch r := recover(); r {
		case nil:
		case syntaxError{}:
			p.report("syntax error")
			for p.tok != endOfInput && (p.tok != endOfLine || p.braces > 0) {
				p.next()
			}
		default:
			panic(r)
		}
		if p.failed {
			code = nil
		}
	}()
	p.at, p.defining, p.loops, p.depth, p.braces, p.failed = site{function: topLevel}, nil, 0, 0, 0, false
	if p.next(); p.tok == endOfInput {
		return nil
	}
	for p.accept("define") {
		p.definition()
	}
	return p.statements(endOfLine)
}

// statements reads up to the closer, which it leaves.
func (p *parser) statements(closer token) action {
	var list []action
	for p.tok != closer {
		if p.accept(";") || p.accept(endOfLine) {
			continue
		}
		if list = append(list, p.statement()); p.tok != closer && p.tok != endOfLine {
			p.expect(";")
		}
	}
	return sequence(list)
}

func sequence(list []action) action {
	return func() flow {
		for _, a := range list {
			if f := a(); f != onward {
				return f
			}
		}
		return onward
	}
}

func do(effect func()) action {
	return func() flow {
		effect()
		return onward
	}
}

func (p *parser) definition() {
	f := &function{void: p.accept("void"), name: p.expect(aName)}
	delete(p.m.functions, f.name)
	p.defining, p.at = f, site{function: f.name}
	if p.expect("("); p.tok != ")" {
		f.params = p.locals()
	}
	p.expect(")")
	p.accept(endOfLine)
	for p.expect("{"); p.tok == endOfLine; {
		p.next()
	}
	if p.accept("auto") {
		f.autos = p.locals()
	}
	f.body = p.statements("}")
	if p.next(); !p.failed {
		p.m.functions[f.name] = f
	}
	p.defining, p.at = nil, site{function: topLevel}
}

func (p *parser) locals() (list []local) {
	for more := true; more; more = p.accept(",") {
		l := local{byReference: p.accept("*"), name: p.expect(aName), isArray: p.accept("[")}
		if l.isArray || l.byReference {
			p.expect("]")
		}
		list = append(list, l)
	}
	return list
}

func (p *parser) statement() action {
	p.nest()
	defer func() { p.depth-- }()
	switch m, tok, text := p.m, p.tok, p.text; {
	case p.accept("{"):
		block := p.statements("}")
		p.next()
		return block
	case p.accept("if"):
		return p.ifStatement()
	case p.accept("while"):
		return p.loop(nil, p.condition(), nil)
	case p.accept("for"):
		return p.forStatement()
	case tok == "break" || tok == "continue":
		return p.jump()
	case p.accept("return"):
		return p.returnStatement()
	case p.accept("print"):
		return p.printStatement()
	case p.accept(aString):
		p.emit(len(text))
		return do(func() { m.write(text[1 : len(text)-1]) })
	case tok == "quit": // which acts when it is read, and not when it is reached
		m.p.Abort(0)
	case p.accept("halt"):
		return do(func() { m.p.Abort(0) })
	case p.accept("limits"):
		return do(m.printLimits)
	case tok == "warranty":
		m.p.Abort(m.p.Conclude(command.Unsupported("warranty", "see the licence of nacre")))
	}
	return p.expressionStatement()
}

func (m *machine) printLimits() {
	most := strconv.Itoa(largestSetting)
	m.write("BC_BASE_MAX     = " + most + "\nBC_DIM_MAX      = " + strconv.Itoa(largestIndex) + "\nBC_SCALE_MAX    = " + most + "\n")
}

func (p *parser) expressionStatement() action {
	m, x := p.m, p.binary(precOr)
	if p.emit(1); x.silent {
		return do(func() { x.value() })
	}
	return do(func() {
		m.print(x.value())
		m.write("\n")
	})
}

// jumpSize is that of an instruction with a label.
const jumpSize = 3

func (p *parser) condition() func() number {
	p.expect("(")
	test := p.expr()
	p.expect(")")
	p.emit(jumpSize)
	return test
}

func (p *parser) body() action {
	p.accept(endOfLine)
	return p.statement()
}

func (p *parser) ifStatement() action {
	test, then, otherwise := p.condition(), p.body(), sequence(nil)
	if p.accept("else") {
		p.emit(jumpSize)
		otherwise = p.body()
	}
	return func() flow {
		if test().isZero() {
			return otherwise()
		}
		return then()
	}
}

func (p *parser) forStatement() action {
	p.expect("(")
	var parts [3]func() number
	for i, closer := range [...]token{";", ";", ")"} {
		if p.tok != closer {
			parts[i] = p.expr()
		}
		p.expect(closer)
		p.emit([...]int{1, 2 * jumpSize, 1 + jumpSize}[i])
	}
	return p.loop(parts[0], parts[1], parts[2])
}

// loop reads the body for three expressions, any of which may be nil.
func (p *parser) loop(first, test, step func() number) action {
	p.loops++
	body := p.body()
	p.loops--
	p.emit(jumpSize)
	return func() flow {
		if first != nil {
			first()
		}
		for test == nil || !test().isZero() {
			switch body() {
			case breaking:
				return onward
			case returning:
				return returning
			}
			if step != nil {
				step()
			}
		}
		return onward
	}
}

func (p *parser) jump() action {
	f, fault := breaking, "Break outside a for/while"
	if p.tok == "continue" {
		f, fault = continuing, "Continue outside a for"
	}
	if p.loops == 0 {
		p.report(fault)
	}
	p.next()
	p.emit(jumpSize)
	return func() flow { return f }
}

func (p *parser) returnStatement() action {
	m, value := p.m, func() number { return integer(0) }
	if p.tok != endOfLine && p.tok != ";" && p.tok != "}" && p.tok != "else" {
		value = p.expr()
	}
	if p.emit(1); p.defining == nil {
		p.report("Return outside of a function.")
	}
	return func() flow {
		m.result = value()
		return returning
	}
}

func (p *parser) printStatement() action {
	m := p.m
	var items []action
	for more := true; more; more = p.accept(",") {
		if quoted := p.text; p.accept(aString) {
			text := unescape(quoted[1 : len(quoted)-1])
			items = append(items, do(func() { m.write(text) }))
			p.emit(len(quoted))
		} else {
			value := p.expr()
			items = append(items, do(func() { m.print(value()) }))
			p.emit(1)
		}
	}
	return sequence(items)
}

// unescape expands the escapes of print, and drops those that it does not know.
func unescape(s string) string {
	var b []byte
	for {
		before, rest, _ := strings.Cut(s, `\`)
		if b = append(b, before...); rest == "" {
			return string(b)
		}
		if i := strings.IndexByte(`abfnqrt\`, rest[0]); i >= 0 {
			b = append(b, "\a\b\f\n\"\r\t\\"[i])
		}
		s = rest[1:]
	}
}
