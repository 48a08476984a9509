package bc

import (
	"math/big"
	"strings"
)

// number is units / 10^scale. Its units never change once it is made.
type number struct {
	units *big.Int
	scale int
}

func integer(n int) number { return number{units: big.NewInt(int64(n))} }

func truth(b bool) number {
	if b {
		return integer(1)
	}
	return integer(0)
}

func powerOf(base, exponent int) *big.Int {
	return new(big.Int).Exp(big.NewInt(int64(base)), big.NewInt(int64(exponent)), nil)
}

func (x number) isZero() bool { return x.units.Sign() == 0 }

// at returns x with another scale, cut toward zero.
func (x number) at(scale int) number {
	switch {
	case scale > x.scale:
		shift := powerOf(10, scale-x.scale)
		return number{shift.Mul(shift, x.units), scale}
	case scale < x.scale:
		shift := powerOf(10, x.scale-scale)
		return number{shift.Quo(x.units, shift), scale}
	}
	return x
}

// whole returns the integer part of x, and whether that is of a size to count with.
func (x number) whole() (int, bool) {
	n := x.at(0).units
	return int(n.Int64()), n.BitLen() < 63
}

func (x number) negated() number { return number{new(big.Int).Neg(x.units), x.scale} }

func (x number) plus(y number) number {
	scale := max(x.scale, y.scale)
	return number{new(big.Int).Add(x.at(scale).units, y.at(scale).units), scale}
}

func (x number) minus(y number) number {
	scale := max(x.scale, y.scale)
	return number{new(big.Int).Sub(x.at(scale).units, y.at(scale).units), scale}
}

// times is exact.
func (x number) times(y number) number {
	return number{new(big.Int).Mul(x.units, y.units), x.scale + y.scale}
}

func (x number) over(y number, scale int) number {
	return number{new(big.Int).Quo(x.at(scale+y.scale).units, y.units), scale}
}

func (x number) compare(y number) int {
	scale := max(x.scale, y.scale)
	return x.at(scale).units.Cmp(y.at(scale).units)
}

// raised is exact, for an exponent that is not negative.
func (x number) raised(exponent int) number {
	return number{new(big.Int).Exp(x.units, big.NewInt(int64(exponent)), nil), x.scale * exponent}
}

func (x number) root(scale int) number {
	return number{new(big.Int).Sqrt(x.at(2 * scale).units), scale}
}

// length counts the significant digits.
func (x number) length() int { return max(len(strings.TrimPrefix(x.units.String(), "-")), x.scale) }

const digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"

// parseNumber reads digits with at most one point. A digit too large for the base counts as the
// largest, unless it stands alone, so that "ibase=A" always works.
func parseNumber(text string, base int) number {
	if len(text) == 1 {
		return integer(strings.IndexByte(digits, text[0]))
	}
	whole, fraction, _ := strings.Cut(text, ".")
	all := strings.Map(func(r rune) rune { return min(r, rune(digits[base-1])) }, whole+fraction)
	units, _ := new(big.Int).SetString(all, base)
	if base == 10 {
		return number{units, len(fraction)}
	}
	return number{units: units}.over(number{units: powerOf(base, len(fraction))}, len(fraction))
}

func (x number) format(base int) string {
	switch {
	case x.isZero():
		return "0"
	case x.units.Sign() < 0:
		return "-" + x.negated().format(base)
	}
	whole := x.at(0)
	text := formatDigits(whole.units, base, 0)
	if x.scale == 0 {
		return text
	}
	// The fraction gets as many places as tell apart 10^scale values.
	places := x.scale
	if base != 10 {
		limit, step := powerOf(10, x.scale), big.NewInt(int64(base))
		places = 0
		for reach := big.NewInt(1); reach.Cmp(limit) < 0; reach.Mul(reach, step) {
			places++
		}
	}
	fraction := x.minus(whole).times(number{units: powerOf(base, places)}).at(0)
	return text + "." + strings.TrimPrefix(formatDigits(fraction.units, base, places), " ")
}

// formatDigits gives at least width digits, and so none for a zero of no width. Above base 16, each
// is a space and a decimal number.
func formatDigits(n *big.Int, base, width int) string {
	if base <= 16 {
		text := strings.TrimPrefix(strings.ToUpper(n.Text(base)), "0")
		return strings.Repeat("0", max(width-len(text), 0)) + text
	}
	divisor, size := big.NewInt(int64(base)), integer(base-1).length()
	text := ""
	for rest, digit := new(big.Int).Set(n), new(big.Int); rest.Sign() > 0 || width > 0; width-- {
		rest.QuoRem(rest, divisor, digit)
		text = " " + formatDigits(digit, 10, size) + text
	}
	return text
}
