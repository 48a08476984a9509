package awk

import (
	"math"
	"math/bits"
	"strconv"

	"github.com/nacre-sh/nacre/builtins/internal/awk/syntax"
)

func (b builtinCall) mathFunction() func() float64 {
	m := b.m
	switch b.Name {
	case "rand":
		return m.rand
	case "srand":
		seed := b.numberOr(0, now)
		return func() float64 { return m.reseed(seed()) }
	case "strtonum":
		value := b.value(b.Args[0])
		return func() float64 { return anyBase(value()) }
	case "and", "or", "xor", "compl", "lshift", "rshift":
		return b.bitFunction()
	}
	x := b.number(b.Args[0])
	switch b.Name {
	case "int":
		return func() float64 { return math.Trunc(x()) }
	case "sin":
		return func() float64 { return likeC(math.Sin(x())) }
	case "cos":
		return func() float64 { return likeC(math.Cos(x())) }
	case "atan2":
		y := b.number(b.Args[1])
		return func() float64 { return math.Atan2(x(), y()) }
	case "exp":
		return b.exp(x)
	case "log":
		return b.ofPositive(math.Log, x)
	}
	return b.ofPositive(math.Sqrt, x)
}

func (b builtinCall) warn(message string) {
	b.m.at = b.Pos
	b.m.warn(b.Name + ": " + message)
}

func shortNumber(n float64) string { return strconv.FormatFloat(n, 'g', 6, 64) }

func (b builtinCall) exp(x func() float64) func() float64 {
	return func() float64 {
		n := x()
		result := math.Exp(n)
		if isFinite(n) && (result == 0 || !isFinite(result)) {
			b.warn("argument " + shortNumber(n) + " is out of range")
		}
		return result
	}
}

func (b builtinCall) ofPositive(f func(float64) float64, x func() float64) func() float64 {
	return func() float64 {
		n := x()
		if n < 0 {
			b.warn("received negative argument " + shortNumber(n))
		}
		return likeC(f(n))
	}
}

// anyBase is strtonum.
func anyBase(v value) float64 {
	if n, size := syntax.Constant(v.s); size > 0 {
		return n
	}
	return v.number()
}

func (b builtinCall) bitFunction() func() float64 {
	operands := make([]func() uint64, len(b.Args))
	for i := range operands {
		operands[i] = b.bits(i)
	}
	combine := bitOperation(b.Name)
	return func() float64 {
		result := operands[0]()
		if len(operands) == 1 {
			result = ^result
		}
		for _, operand := range operands[1:] {
			result = combine(result, operand())
		}
		// Bits that a number could not hold exactly are dropped from the top.
		zeros := bits.TrailingZeros64(result) % 64
		return float64(result >> zeros & (1<<53 - 1) << zeros)
	}
}

func bitOperation(name string) func(a, b uint64) uint64 {
	switch name {
	case "and":
		return func(a, b uint64) uint64 { return a & b }
	case "or":
		return func(a, b uint64) uint64 { return a | b }
	case "xor":
		return func(a, b uint64) uint64 { return a ^ b }
	case "lshift":
		return func(a, b uint64) uint64 { return a << (b % 64) }
	}
	return func(a, b uint64) uint64 { return a >> (b % 64) }
}

func (b builtinCall) bits(i int) func() uint64 {
	x := b.number(b.Args[i])
	return func() uint64 {
		n := x()
		if n < 0 {
			b.m.fatalAt(b.Pos, b.Name+": argument "+strconv.Itoa(i+1)+" negative value "+shortNumber(n)+" is not allowed")
		}
		if n < 1<<64 {
			return uint64(n)
		}
		return 0
	}
}
