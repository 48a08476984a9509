package sed

// selects reports whether the addresses of in, which has some, take in the current line. It opens
// and closes the range.
func (e *editor) selects(in *instruction) bool {
	switch {
	case in.to.kind == noAddress:
		return e.isAt(&in.from)
	case in.state != rangeOpen:
		return e.opens(in)
	case in.to.isCounted():
		if e.line >= in.lastLine {
			in.state = rangeClosed
		}
		// Other commands may have read past the end, unseen by this one.
		return e.line <= in.lastLine || in.to.kind != atLine
	case e.isAt(&in.to):
		in.state = rangeClosed
	}
	return true
}

// isCounted reports whether a range that ends at a knows its last line when it opens.
func (a *address) isCounted() bool {
	return a.kind == atLine || a.kind == afterCount || a.kind == atMultiple
}

func (e *editor) opens(in *instruction) bool {
	onStart := true
	if in.from.kind == atLine {
		// The range also opens late, if other commands read past its start.
		if in.state == rangeClosed || e.line < in.from.line {
			return false
		}
		onStart = e.line == in.from.line
	} else if !e.isAt(&in.from) {
		return false
	}
	in.state = rangeOpen
	switch in.to.kind {
	case atMatch:
		return true
	case atLine:
		in.lastLine = in.to.line
	case afterCount:
		in.lastLine = e.line + in.to.step
	case atMultiple:
		in.lastLine = e.line + in.to.step - e.line%in.to.step
	}
	return e.selects(in) || onStart
}

func (e *editor) isAt(a *address) bool {
	switch a.kind {
	case atLine:
		return e.line == a.line
	case atStep:
		return e.line >= a.line && (e.line-a.line)%a.step == 0
	case atLastLine:
		return e.atLastLine()
	}
	return e.use(a.pattern).Match(e.space.text)
}

// use returns the pattern that p stands for, and remembers it as the last used.
func (e *editor) use(p *pattern) *pattern {
	if p != nil {
		e.lastPattern = p
	} else if e.lastPattern == nil {
		e.warn(e.prog.end.place(0) + ": no previous regular expression")
		e.p.Abort(statusBadScript)
	}
	return e.lastPattern
}
