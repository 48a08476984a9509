// Package arith evaluates the shell's integer arithmetic.
//
// Bash expands an expression as text and only then parses it, so that $((a $op b)) works and a
// malformed one is an error of its own command. The library parses expressions with the script.
package arith

import (
	"strings"

	"github.com/nacre-sh/nacre/interp/internal/shell/vars"
)

// Ref names a variable, or an element if Indexed.
type Ref struct {
	Name, Subscript string
	Indexed         bool
}

// Env holds the variables of an expression.
type Env interface {
	// Load returns a variable's text. It may replace the subscript with its value, so that a
	// later Store does not repeat its side effects.
	Load(ref Ref) (string, Ref, error)
	Store(ref Ref, value int64) error
}

// Error is a fault in an expression.
type Error struct{ Expression, Problem, Token string }

func (e *Error) Error() string {
	return e.Expression + ": " + e.Problem + ` (error token is "` + e.Token + `")`
}

const maxDepth = 1024

// Eval returns the value of text. An empty expression is 0.
func Eval(text string, env Env) (int64, error) { return eval(text, env, 0) }

func eval(text string, env Env, depth int) (int64, error) {
	if n, ok := plainDecimal(text); ok {
		return n, nil
	}
	p := parser{text: text, env: env, depth: depth}
	if depth >= maxDepth {
		p.fail("expression recursion level exceeded")
		return 0, p.err
	}
	p.next()
	if p.token == end {
		return 0, p.err
	}
	n := p.comma()
	if p.token != end {
		p.fail("syntax error in expression")
	}
	return n, p.err
}

// parser evaluates as it reads.
type parser struct {
	text  string
	env   Env
	depth int
	err   error
	// skipping is positive in a branch that is not taken.
	skipping int

	pos, tokenPos int
	token         token
	operator      token // of an assignment; end for a plain one
	number        int64
	ref           Ref
}

func (p *parser) fail(problem string) {
	p.abort(&Error{strings.TrimLeft(p.text, " \t\n"), problem, p.text[p.tokenPos:]})
}

func (p *parser) abort(err error) {
	if p.err == nil {
		p.err = err
	}
	p.pos, p.token = len(p.text), end
}

func (p *parser) comma() int64 {
	n := p.assignment()
	for p.token == comma {
		p.next()
		n = p.assignment()
	}
	return n
}

func (p *parser) assignment() int64 {
	if p.token != name || !p.assignmentFollows() {
		n := p.conditional()
		if p.token == assign {
			p.fail("attempted assignment to non-variable")
		}
		return n
	}
	ref := p.ref
	p.next()
	operator, old := p.operator, int64(0)
	if operator != end {
		old, ref = p.load(ref)
	}
	p.next()
	operandPos := p.tokenPos
	n := p.assignment()
	if operator != end {
		n = p.apply(operator, old, n, operandPos)
	}
	p.store(ref, n)
	return n
}

func (p *parser) conditional() int64 {
	condition := p.binary(1)
	if p.token != question {
		return condition
	}
	p.next()
	if p.token == end || p.token == colon {
		p.fail("expression expected")
	}
	p.skipping += truth(condition == 0)
	yes := p.comma()
	p.skipping -= truth(condition == 0)
	if p.token != colon {
		p.fail("`:' expected for conditional expression")
	}
	p.next()
	if p.token == end {
		p.fail("expression expected")
	}
	p.skipping += truth(condition != 0)
	no := p.conditional()
	p.skipping -= truth(condition != 0)
	if condition != 0 {
		return yes
	}
	return no
}

func (p *parser) binary(least uint8) int64 {
	left := p.unary()
	for precedence[p.token] >= least {
		operator := p.token
		p.next()
		operandPos := p.tokenPos
		skip := truth(operator == andAnd && left == 0 || operator == orOr && left != 0)
		p.skipping += skip
		right := p.binary(precedence[operator] + uint8(truth(operator != power)))
		p.skipping -= skip
		left = p.apply(operator, left, right, operandPos)
	}
	return left
}

func (p *parser) unary() int64 {
	operator := p.token
	switch operator {
	case number:
		n := p.number
		p.next()
		return n
	case name:
		return p.variable()
	case openParen:
		p.next()
		n := p.comma()
		if p.token != closeParen {
			p.fail("missing `)'")
		}
		p.next()
		return n
	case increment, decrement:
		p.next()
		n, ref := p.load(p.ref)
		p.store(ref, n+step(operator))
		p.next()
		return n + step(operator)
	case plus:
		p.next()
		return p.unary()
	case minus:
		p.next()
		return -p.unary()
	case not:
		p.next()
		return int64(truth(p.unary() == 0))
	case complement:
		p.next()
		return ^p.unary()
	}
	p.fail("syntax error: operand expected")
	return 0
}

func (p *parser) variable() int64 {
	n, ref := p.load(p.ref)
	if p.next(); p.token == increment || p.token == decrement {
		p.store(ref, n+step(p.token))
		p.token = number // what follows is an operator
		p.next()
	}
	return n
}

func (p *parser) load(ref Ref) (int64, Ref) {
	if p.skipping > 0 || p.err != nil {
		return 0, ref
	}
	text, ref, err := p.env.Load(ref)
	n, isPlain := plainDecimal(text)
	if err == nil && !isPlain {
		n, err = eval(text, p.env, p.depth+1)
	}
	if err != nil {
		p.abort(err)
	}
	return n, ref
}

func (p *parser) store(ref Ref, n int64) {
	if p.skipping > 0 || p.err != nil {
		return
	}
	if err := p.env.Store(ref, n); err != nil {
		p.abort(err)
	}
}

// readRef reads the variable at p.pos.
func (p *parser) readRef(size int) {
	p.token, p.ref = name, Ref{Name: p.text[p.pos : p.pos+size]}
	if p.pos += size; p.pos == len(p.text) || p.text[p.pos] != '[' {
		return
	}
	depth := 0
	for i := p.pos; i < len(p.text); i++ {
		switch p.text[i] {
		case '\\':
			i++
		case '[':
			depth++
		case ']':
			if depth--; depth == 0 {
				p.ref.Subscript, p.ref.Indexed, p.pos = p.text[p.pos+1:i], true, i+1
				return
			}
		}
	}
	p.fail("bad array subscript")
}

func (p *parser) nameAt(i int) int { return vars.NameLen(p.text[i:]) }

func step(t token) int64 {
	if t == increment {
		return 1
	}
	return -1
}

func truth(b bool) int {
	if b {
		return 1
	}
	return 0
}
