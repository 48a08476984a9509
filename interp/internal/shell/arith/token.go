package arith

type token uint8

const (
	end token = iota
	number
	name
	openParen
	closeParen
	comma
	question
	colon
	assign
	increment
	decrement
	not
	complement
	orOr
	andAnd
	or
	xor
	and
	equal
	notEqual
	less
	lessEqual
	greater
	greaterEqual
	shiftLeft
	shiftRight
	plus
	minus
	times
	divide
	modulo
	power
)

// precedence is 0 for a token that is not a binary operator.
var precedence = [power + 1]uint8{
	orOr: 1, andAnd: 2, or: 3, xor: 4, and: 5, equal: 6, notEqual: 6,
	less: 7, lessEqual: 7, greater: 7, greaterEqual: 7, shiftLeft: 8, shiftRight: 8,
	plus: 9, minus: 9, times: 10, divide: 10, modulo: 10, power: 11,
}

// spellings gives the token of a character alone, doubled, and followed by "=".
var spellings = [128]struct{ single, double, withEqual token }{
	'(': {single: openParen}, ')': {single: closeParen}, ',': {single: comma},
	'?': {single: question}, ':': {single: colon}, '~': {single: complement},
	'=': {assign, equal, end}, '!': {not, end, notEqual},
	'<': {less, shiftLeft, lessEqual}, '>': {greater, shiftRight, greaterEqual},
	'|': {or, orOr, assign}, '&': {and, andAnd, assign}, '^': {xor, end, assign},
	'+': {plus, increment, assign}, '-': {minus, decrement, assign},
	'*': {times, power, assign}, '/': {divide, end, assign}, '%': {modulo, end, assign},
}

func (p *parser) next() {
	if p.pos = p.skipBlanks(p.pos); p.pos == len(p.text) {
		p.token = end
		return
	}
	p.tokenPos = p.pos
	c := p.text[p.pos]
	if c >= '0' && c <= '9' {
		p.readNumber()
		return
	}
	if c < 128 && spellings[c].single != end {
		var size int
		p.token, p.operator, size = p.operatorAt(p.pos)
		p.pos += size
		return
	}
	switch size := p.nameAt(p.pos); {
	case size > 0:
		p.readRef(size)
	case p.token == number || p.token == name:
		p.fail("syntax error: invalid arithmetic operator")
	default:
		p.fail("syntax error: operand expected")
	}
}

func (p *parser) skipBlanks(i int) int {
	for i < len(p.text) && (p.text[i] == ' ' || p.text[i] == '\t' || p.text[i] == '\n') {
		i++
	}
	return i
}

func (p *parser) byteAt(i int) byte {
	if i < len(p.text) {
		return p.text[i]
	}
	return 0
}

// operatorAt reads the operator at i. For an assignment, applied is the operator that it includes.
func (p *parser) operatorAt(i int) (t, applied token, size int) {
	c, following := p.text[i], p.byteAt(i+1)
	forms := &spellings[c&127]
	switch {
	case following == '=' && forms.withEqual != end:
		return forms.withEqual, forms.single, 2
	case following != c || forms.double == end:
		return forms.single, end, 1
	case (c == '<' || c == '>') && p.byteAt(i+2) == '=':
		return assign, forms.double, 3
	case (c == '+' || c == '-') && p.token != name && p.nameAt(p.skipBlanks(i+2)) == 0:
		return forms.single, end, 1
	}
	return forms.double, end, 2
}

func (p *parser) assignmentFollows() bool {
	i := p.skipBlanks(p.pos)
	if i == len(p.text) || p.text[i] >= 128 {
		return false
	}
	t, _, _ := p.operatorAt(i)
	return t == assign
}

// readNumber reads a decimal, octal, hexadecimal or BASE#DIGITS constant.
func (p *parser) readNumber() {
	start := p.pos
	for p.pos < len(p.text) && (digitValue(p.text[p.pos], 64) >= 0 || p.text[p.pos] == '#') {
		p.pos++
	}
	text := p.text[start:p.pos]
	n, problem := parseNumber(text)
	if p.token, p.number = number, n; problem != "" {
		p.text = p.text[:p.pos]
		p.fail(problem)
	}
}

func parseNumber(text string) (n int64, problem string) {
	base, baseGiven := int64(10), false
	if len(text) > 1 && text[0] == '0' {
		if base, baseGiven = 8, true; text[1]|0x20 == 'x' {
			base, text = 16, text[2:]
		}
	}
	for i := range len(text) {
		digit := digitValue(text[i], base)
		switch {
		case digit >= base:
			return 0, "value too great for base"
		case digit >= 0:
			n = n*base + digit
		case baseGiven:
			return 0, "invalid number"
		case n < 2 || n > 64:
			return 0, "invalid arithmetic base"
		case i == len(text)-1:
			return 0, "invalid integer constant"
		default:
			base, baseGiven, n = n, true, 0
		}
	}
	return n, ""
}

func digitValue(c byte, base int64) int64 {
	switch {
	case c >= '0' && c <= '9':
		return int64(c - '0')
	case c >= 'a' && c <= 'z':
		return int64(c-'a') + 10
	case c >= 'A' && c <= 'Z' && base <= 36:
		return int64(c-'A') + 10
	case c >= 'A' && c <= 'Z':
		return int64(c-'A') + 36
	case c == '@':
		return 62
	case c == '_':
		return 63
	}
	return -1
}

// plainDecimal reads the commonest expression of all.
func plainDecimal(text string) (n int64, ok bool) {
	if len(text) > 1 && text[0] == '0' {
		return 0, false
	}
	for i := range len(text) {
		digit := text[i] - '0'
		if digit > 9 {
			return 0, false
		}
		n = n*10 + int64(digit)
	}
	return n, true
}
