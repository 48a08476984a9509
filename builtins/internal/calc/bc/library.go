package bc

import "math/big"

// guardDigits are carried beyond the scale, to absorb the error of cutting each term of a series.
const guardDigits = 30

func (m *machine) loadLibrary() {
	m.scale = 20
	define := func(name string, f func(x number, scale int) number) {
		m.functions[name] = &function{name: name, params: []local{{name: "x"}}, body: func() flow {
			m.result = f(*m.variable("x"), m.scale).at(m.scale)
			return returning
		}}
	}
	define("s", sine)
	define("c", cosine)
	define("a", func(x number, scale int) number { return arctangent(x, scale+guardDigits) })
	define("e", func(x number, scale int) number { return exponential(x, scale+guardDigits) })
	define("l", func(x number, scale int) number {
		if x.units.Sign() <= 0 { // GNU's stand-in for minus infinity
			return integer(1).minus(integer(10).raised(scale))
		}
		return logarithm(x, scale+guardDigits)
	})
	define("j", func(x number, scale int) number {
		order, _ := m.variable("n").whole()
		return bessel(order, x, scale+guardDigits)
	})
	m.functions["j"].params = []local{{name: "n"}, {name: "x"}}
}

// series adds up terms, of which each is the last times factor over divisor(k), for k from 1.
func series(first, factor number, divisor func(k int) int, scale int) number {
	sum := first.at(scale)
	for k, term := 1, sum; !term.isZero(); k++ {
		term = term.times(factor).over(integer(divisor(k)), scale)
		sum = sum.plus(term)
	}
	return sum
}

// oddSeries is x + x*square/3 + x*square^2/5 + …, for a small x.
func oddSeries(x, square number, scale int) number {
	sum := x
	for k := 3; !x.isZero(); k += 2 {
		x = x.times(square).at(scale)
		sum = sum.plus(x.over(integer(k), scale))
	}
	return sum
}

func (x number) magnitude() number { return number{new(big.Int).Abs(x.units), x.scale} }

// growth bounds the number of digits in e^|x|.
func (x number) growth() int {
	n, _ := x.magnitude().whole()
	return n/2 + 1
}

func eighthTurn(scale int) number { return arctangent(integer(1), scale+guardDigits).at(scale) }

// sine carries only as many digits as GNU's does, whose error shows in the result at a small scale.
func sine(x number, scale int) number {
	if x.units.Sign() < 0 {
		return sine(x.negated(), scale).negated()
	}
	eighth := eighthTurn(scale*11/10 + 2)
	halves := x.over(eighth, 0).plus(integer(2)).over(integer(4), 0)
	if x = x.minus(halves.times(integer(4)).times(eighth)); halves.units.Bit(0) == 1 {
		x = x.negated()
	}
	sum, factor := x, x.times(x).negated().at(x.scale)
	for k, term := 3, x; !term.isZero(); k += 2 {
		term = term.times(factor.over(integer(k*(k-1)), scale+2)).at(x.scale)
		sum = sum.plus(term)
	}
	return sum.at(scale)
}

func cosine(x number, scale int) number {
	scale = scale * 12 / 10
	return sine(x.plus(eighthTurn(scale).times(integer(2))), scale)
}

func arctangent(x number, scale int) number {
	const halvings = 4
	one := integer(1)
	for range halvings {
		x = x.over(one.plus(one.plus(x.times(x)).root(scale)), scale)
	}
	return oddSeries(x, x.times(x).negated().at(scale), scale).times(integer(1 << halvings))
}

func exponential(x number, scale int) number {
	if x.units.Sign() < 0 {
		if x.compare(integer(-3*scale)) < 0 {
			return integer(0)
		}
		return integer(1).over(exponential(x.negated(), scale), scale)
	}
	halvings := x.at(0).units.BitLen()
	scale += x.growth() + halvings
	y := series(integer(1), x.over(integer(2).raised(halvings), scale), func(k int) int { return k }, scale)
	for range halvings {
		y = y.times(y).at(scale)
	}
	return y
}

func logarithm(x number, scale int) number {
	one, near, factor := integer(1), number{big.NewInt(1), 1}, 2
	scale += x.scale
	for ; x.minus(one).magnitude().compare(near) > 0; factor *= 2 {
		x = x.root(scale)
	}
	y := x.minus(one).over(x.plus(one), scale)
	return oddSeries(y, y.times(y).at(scale), scale).times(integer(factor))
}

func bessel(order int, x number, scale int) number {
	if order < 0 {
		order, x = -order, x.negated()
	}
	scale += x.growth()
	half := x.times(number{big.NewInt(5), 1})
	first := half.raised(order).over(number{units: new(big.Int).MulRange(1, int64(order))}, scale)
	return series(first, half.times(half).negated(), func(k int) int { return k * (k + order) }, scale)
}
