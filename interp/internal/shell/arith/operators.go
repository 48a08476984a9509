package arith

// apply computes a binary operator, wrapping round as bash does.
func (p *parser) apply(operator token, a, b int64, operandPos int) int64 {
	switch operator {
	case plus:
		return a + b
	case minus:
		return a - b
	case times:
		return a * b
	case divide, modulo:
		return p.divide(operator, a, b, operandPos)
	case power:
		return p.power(a, b)
	case shiftLeft:
		return a << (b & 63)
	case shiftRight:
		return a >> (b & 63)
	case or:
		return a | b
	case xor:
		return a ^ b
	case and:
		return a & b
	}
	return int64(truth(compare(operator, a, b)))
}

func compare(operator token, a, b int64) bool {
	switch operator {
	case orOr:
		return a != 0 || b != 0
	case andAnd:
		return a != 0 && b != 0
	case equal:
		return a == b
	case notEqual:
		return a != b
	case less:
		return a < b
	case lessEqual:
		return a <= b
	case greater:
		return a > b
	}
	return a >= b
}

func (p *parser) divide(operator token, a, b int64, operandPos int) int64 {
	switch {
	case b != 0 && operator == divide:
		return a / b
	case b != 0:
		return a % b
	case p.skipping == 0:
		p.tokenPos = operandPos
		p.fail("division by 0")
	}
	return 0
}

func (p *parser) power(base, exponent int64) int64 {
	if exponent < 0 {
		p.fail("exponent less than 0")
	}
	n := int64(1)
	for ; exponent > 0; exponent >>= 1 {
		if exponent&1 != 0 {
			n *= base
		}
		base *= base
	}
	return n
}
