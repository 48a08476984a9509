package syntax

func (p *parser) block() Stmt {
	p.expect(tOpenBrace)
	b := p.statements()
	p.expect(tCloseBrace)
	return b
}

// statements reads up to a closing brace or the next case.
func (p *parser) statements() *Block {
	b := new(Block)
	for p.skipTerminators(); p.tok != tCloseBrace && p.tok != kCase && p.tok != kDefault; p.skipTerminators() {
		b.Body = append(b.Body, p.statement())
	}
	return b
}

// statement reads a statement with its terminator.
func (p *parser) statement() (s Stmt) {
	p.nest()
	switch p.skipNewlines(); p.tok {
	case tOpenBrace:
		s = p.block()
	case tSemicolon:
		p.next()
		s = new(Block)
	case kIf:
		s = p.ifStatement()
	case kWhile:
		p.next()
		s = &Loop{Cond: p.condition(), Body: p.loopBody()}
	case kDo:
		s = p.doStatement()
	case kFor:
		s = p.forStatement()
	case kSwitch:
		s = p.switchStatement()
	case Break, Continue, Next, NextFile, Exit, Return:
		s = p.jump()
		p.terminator()
	default:
		s = p.simpleStatement()
		p.terminator()
	}
	p.skipNewlines()
	p.depth--
	return s
}

func (p *parser) atTerminator() bool {
	return p.tok == tSemicolon || p.tok == tNewline || p.tok == tCloseBrace || p.tok == tEnd
}

func (p *parser) terminator() {
	if !p.atTerminator() {
		p.unexpected()
	}
	p.accept(tSemicolon)
}

func (p *parser) condition() Expr {
	p.expect(tOpenParen)
	x := p.expr()
	p.expect(tCloseParen)
	return x
}

func (p *parser) ifStatement() Stmt {
	p.next()
	s := &If{Cond: p.condition(), Then: p.statement()}
	if p.accept(kElse) {
		s.Else = p.statement()
	}
	return s
}

func (p *parser) loopBody() Stmt {
	p.loops++
	s := p.statement()
	p.loops--
	return s
}

func (p *parser) doStatement() Stmt {
	p.next()
	s := &Loop{Body: p.loopBody(), BodyFirst: true}
	p.expect(kWhile)
	s.Cond = p.condition()
	p.accept(tSemicolon)
	return s
}

func (p *parser) forStatement() Stmt {
	p.next()
	p.expect(tOpenParen)
	s := new(Loop)
	if p.tok != tSemicolon {
		s.Init = p.simpleStatement()
	}
	if key, array := asForIn(s.Init); key != nil && p.accept(tCloseParen) {
		return &ForIn{Key: key, Array: array, Body: p.loopBody()}
	}
	p.expect(tSemicolon)
	if p.skipNewlines(); p.tok != tSemicolon {
		s.Cond = p.expr()
	}
	p.expect(tSemicolon)
	if p.skipNewlines(); p.tok != tCloseParen {
		s.Post = p.simpleStatement()
	}
	p.expect(tCloseParen)
	s.Body = p.loopBody()
	return s
}

// asForIn takes apart a statement of the form "key in array".
func asForIn(s Stmt) (key *Var, array Expr) {
	if effect, ok := s.(*Effect); ok {
		if in, ok := effect.X.(*In); ok && len(in.Subscripts) == 1 {
			key, _ = in.Subscripts[0].(*Var)
			return key, in.Array
		}
	}
	return nil, nil
}

func (p *parser) switchStatement() Stmt {
	p.next()
	s := &Switch{Subject: p.condition()}
	p.skipNewlines()
	p.expect(tOpenBrace)
	p.skipNewlines()
	p.switches++
	for seen := map[string]bool{}; !p.accept(tCloseBrace); {
		var label Expr
		fault := "duplicate `default' detected in switch body"
		if !p.accept(kDefault) {
			p.expect(kCase)
			start := p.start
			label = p.caseLabel()
			fault = "duplicate case values in switch body: " + p.src[start:p.start]
		}
		if seen[fault] {
			p.reject(p.pos, "error: "+fault)
		}
		seen[fault] = true
		p.expect(tColon)
		s.Cases = append(s.Cases, Case{label, p.statements()})
	}
	p.switches--
	return s
}

func (p *parser) caseLabel() Expr {
	first := p.lexer
	x := p.unary()
	switch x.(type) {
	case *Number, *String, *Regex:
	default:
		p.lexer = first
		p.unexpected()
	}
	return x
}

func (p *parser) jump() Stmt {
	s := &Jump{Pos: p.pos, Kind: p.tok}
	switch {
	case s.Kind == Break && p.loops+p.switches == 0:
		p.reject(s.Pos, "error: `break' is not allowed outside a loop or switch")
	case s.Kind == Continue && p.loops == 0:
		p.reject(s.Pos, "error: `continue' is not allowed outside a loop")
	case s.Kind == Return && p.function == nil:
		p.fault("`return' used outside function context")
	case p.special != "" && (s.Kind == Next || s.Kind == NextFile && p.special != "BEGINFILE"):
		p.reject(s.Pos, "error: `"+p.text()+"' used in "+p.special+" action")
	}
	if p.next(); (s.Kind == Exit || s.Kind == Return) && !p.atTerminator() {
		s.Value = p.expr()
	}
	return s
}

func (p *parser) simpleStatement() Stmt {
	switch p.tok {
	case kPrint, kPrintf:
		return p.print()
	case kDelete:
		p.next()
		parenthesized := p.accept(tOpenParen)
		s := &Delete{Array: p.variable()}
		if element, ok := s.Array.(*Element); ok {
			s.Array, s.Subscripts = element.Array, element.Subscripts
		}
		if parenthesized {
			p.expect(tCloseParen)
		}
		return s
	}
	return &Effect{X: p.expr()}
}

func (p *parser) atRedirect() bool {
	return p.tok == Greater || p.tok == Append || p.tok == Pipe || p.tok == TwoWay
}

func (p *parser) print() Stmt {
	s := &Print{Pos: p.pos, Formatted: p.tok == kPrintf}
	p.next()
	p.inPrint, p.printStart = true, p.start
	if !p.atTerminator() && !p.atRedirect() && p.tok != tCloseParen {
		s.Args = p.exprs()
		if l, ok := s.Args[0].(*list); ok {
			s.Args = l.items
		}
	}
	if p.atRedirect() {
		s.To.Op = p.tok
		p.next()
		s.To.Name = p.binary(precConcat)
	}
	p.inPrint = false
	return s
}
