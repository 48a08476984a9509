package syntax

import "strconv"

// The precedences of the binary operators.
const (
	precNone = iota
	precOr
	precAnd
	precIn
	precMatch
	precCompare
	precPipe
	precConcat
	precAdd
	precMultiply
)

func (p *parser) exprs() []Expr {
	list := []Expr{p.expr()}
	for p.accept(tComma) {
		p.skipNewlines()
		list = append(list, p.expr())
	}
	return list
}

// enclosed reads expressions from an opening bracket up to its closing one, which it leaves.
func (p *parser) enclosed(closer Token, mayBeEmpty bool) (list []Expr) {
	inPrint := p.inPrint
	p.inPrint = false
	if p.next(); p.tok != closer || !mayBeEmpty {
		list = p.exprs()
	}
	if p.tok != closer {
		p.unexpected()
	}
	p.inPrint = inPrint
	return list
}

func (p *parser) expr() Expr {
	p.nest()
	x := p.binary(precOr)
	if p.accept(tQuestion) {
		p.skipNewlines()
		then := p.expr()
		p.expect(tColon)
		p.skipNewlines()
		x = &Conditional{If: x, Then: then, Else: p.expr()}
	}
	p.depth--
	return x
}

// precedence returns that of the operator which the current token is, or implies.
func (p *parser) precedence() int {
	if p.inPrint && p.atRedirect() {
		return precNone
	}
	switch p.tok {
	case Or:
		return precOr
	case And:
		return precAnd
	case kIn:
		return precIn
	case Match, NoMatch:
		return precMatch
	case Less, LessOrEqual, Equal, NotEqual, GreaterOrEqual, Greater:
		return precCompare
	case Pipe, TwoWay:
		return precPipe
	case tNumber, tString, tName, tCallName, tBuiltin, tDollar, tAt, tOpenParen, Not, tIncrement, tDecrement, kGetline:
		return precConcat
	case Plus, Minus:
		return precAdd
	case Times, Divide, Modulo:
		return precMultiply
	}
	return precNone
}

// binary reads an expression whose operators have at least the given precedence.
func (p *parser) binary(least int) Expr {
	depth := p.depth
	x := p.unary()
	for prec := p.precedence(); prec >= least; prec = p.precedence() {
		p.nest()
		switch prec {
		case precConcat:
			x = p.concat(x)
		case precIn:
			p.next()
			x = &In{Subscripts: []Expr{x}, Array: p.variable()}
		case precPipe:
			from := Redirect{p.tok, x}
			p.next()
			x = p.getline(from)
		default:
			x = p.operation(x, prec)
		}
	}
	p.depth = depth
	return x
}

func (p *parser) concat(first Expr) Expr {
	x := &Concat{Parts: []Expr{first}}
	for p.precedence() == precConcat {
		x.Parts = append(x.Parts, p.binary(precAdd))
	}
	return x
}

func (p *parser) operation(left Expr, prec int) Expr {
	x := &Binary{Pos: p.pos, Op: p.tok, X: left}
	if p.next(); prec <= precAnd {
		p.skipNewlines()
	}
	x.Y = p.binary(prec + 1)
	if prec == precCompare && p.precedence() == precCompare {
		p.unexpected()
	}
	if divisor, ok := x.Y.(*Number); ok && divisor.Value == 0 {
		switch _, constant := left.(*Number); {
		case constant && x.Op == Divide:
			p.reject(x.Pos, "error: division by zero attempted")
		case constant && x.Op == Modulo:
			p.reject(x.Pos, "error: division by zero attempted in `%'")
		}
	}
	return x
}

func (p *parser) unary() Expr { return p.signed((*parser).power) }

// signed reads any number of unary operators, and then an operand.
func (p *parser) signed(operand func(*parser) Expr) Expr {
	op := p.tok
	if op != Not && op != Minus && op != Plus {
		return operand(p)
	}
	p.nest()
	p.next()
	x := p.signed(operand)
	p.depth--
	if n, ok := x.(*Number); ok && op != Not {
		if op == Minus {
			n.Value = -n.Value
		}
		return n
	}
	return &Unary{Op: op, X: x}
}

func (p *parser) power() Expr {
	x := p.postfix()
	if pos := p.pos; p.accept(Power) {
		p.nest()
		x = &Binary{Pos: pos, Op: Power, X: x, Y: p.unary()}
		p.depth--
	}
	return x
}

// postfix also reads assignments, which awk allows as the last operand of any operator.
func (p *parser) postfix() Expr {
	if p.tok != tName && p.tok != tDollar {
		return p.primary()
	}
	x := p.target()
	switch tok, op, pos := p.tok, p.op, p.pos; tok {
	case tIncrement, tDecrement:
		p.next()
		return &Step{Target: x, By: stepOf(tok), After: true}
	case Assign, tAssignOp:
		if p.next(); tok == Assign {
			op = Assign
		}
		return &Assignment{Pos: pos, Op: op, Target: x, Value: p.expr()}
	}
	return x
}

func stepOf(tok Token) float64 {
	if tok == tIncrement {
		return 1
	}
	return -1
}

// target reads what can be assigned to.
func (p *parser) target() Expr {
	pos := p.pos
	if !p.accept(tDollar) {
		return p.variable()
	}
	p.nest()
	x := &Field{Pos: pos, Index: p.signed((*parser).primary)}
	p.depth--
	return x
}

// variable reads a name with any subscripts.
func (p *parser) variable() Expr {
	if p.tok != tName {
		p.unexpected()
	}
	depth := p.depth
	var x Expr = p.name()
	for ; p.tok == tOpenBracket; p.next() {
		p.nest()
		x = &Element{Pos: p.pos, Array: x, Subscripts: p.enclosed(tCloseBracket, false)}
	}
	p.depth = depth
	return x
}

func (p *parser) name() *Var {
	v := &Var{Pos: p.pos, Name: p.text(), Param: p.param(p.text())}
	if v.Param == Global {
		if v.Name == "SYMTAB" || v.Name == "FUNCTAB" {
			panic(&Error{Feature: v.Name, WayRound: "keep such values in an array of your own"})
		}
		p.globals = append(p.globals, v)
	}
	p.next()
	return v
}

func (p *parser) primary() (x Expr) {
	switch tok, text, pos := p.tok, p.text(), p.pos; {
	case tok == tName || tok == tDollar:
		return p.target()
	case tok == tIncrement || tok == tDecrement:
		p.next()
		return &Step{Target: p.target(), By: stepOf(tok)}
	case p.atRegex():
		return p.regex(false)
	case tok == tOpenParen:
		return p.group()
	case tok == kGetline:
		return p.getline(Redirect{})
	case tok == tAt:
		return p.afterAt()
	case tok == tBuiltin:
		return p.builtin()
	case tok == tCallName:
		p.next()
		x = &Call{Pos: pos, Name: text, Args: p.enclosed(tCloseParen, true)}
	case tok == tNumber:
		value, _ := Constant(text)
		x = &Number{Value: value}
	case tok == tString:
		x = &String{Value: Unescape(text[1:len(text)-1], func(message string) { p.warn(pos, message) })}
	default:
		p.unexpected()
	}
	p.next()
	return x
}

func (p *parser) atRegex() bool { return p.tok == Divide || p.tok == tAssignOp && p.op == Divide }

func (p *parser) group() Expr {
	startsPrint := p.inPrint && p.start == p.printStart
	items := p.enclosed(tCloseParen, false)
	switch p.next(); {
	case len(items) == 1:
		return items[0]
	case startsPrint && (p.atTerminator() || p.atRedirect() || p.tok == tCloseParen):
		return &list{items: items}
	}
	p.expect(kIn)
	return &In{Subscripts: items, Array: p.variable()}
}

func (p *parser) getline(from Redirect) Expr {
	x := &Getline{Pos: p.pos, From: from}
	if p.expect(kGetline); p.tok == tName || p.tok == tDollar {
		x.Target = p.target()
	}
	switch {
	case from.Name != nil:
	case p.accept(Less):
		p.nest()
		x.From = Redirect{Less, p.binary(precAdd)}
		p.depth--
	case p.special == "BEGINFILE" || p.special == "ENDFILE":
		p.reject(x.Pos, "error: non-redirected `getline' invalid inside `"+p.special+"' rule")
	}
	return x
}

// afterAt reads a typed regular expression or an indirect call.
func (p *parser) afterAt() Expr {
	switch p.next(); {
	case p.atRegex():
		return p.regex(true)
	case p.tok == tCallName:
		x := &Call{Pos: p.pos, Indirect: p.name(), Args: p.enclosed(tCloseParen, true)}
		p.next()
		return x
	case p.text() == "include" || p.text() == "load" || p.text() == "namespace":
		panic(&Error{Feature: "@" + p.text(), WayRound: "give each file of plain awk with -f"})
	}
	p.unexpected()
	return nil
}

func (p *parser) builtin() Expr {
	x := &Builtin{Pos: p.pos, Name: p.text()}
	if p.next(); p.tok != tOpenParen {
		if x.Name != "length" {
			p.unexpected()
		}
		return x
	}
	x.Args = p.enclosed(tCloseParen, true)
	if least, most, _ := arity(x.Name); len(x.Args) < least || len(x.Args) > most {
		p.fault(strconv.Itoa(len(x.Args)) + " is invalid as number of arguments for " + x.Name)
	}
	if (x.Name == "sub" || x.Name == "gsub") && len(x.Args) == 3 {
		switch x.Args[2].(type) {
		case *Var, *Element, *Field, *String, *Number:
		default:
			p.fault(x.Name + " third parameter is not a changeable object")
		}
	}
	p.next()
	return x
}
