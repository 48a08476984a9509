package layout

import (
	"errors"
	"math/big"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/ascii"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/printf"
)

const (
	unitLetters    = "KMGTPEZY"
	maxExactDigits = 18
	maxDigits      = 27
)

// unitSystem is none, auto, si, iec or iec-i.
type unitSystem string

func (u unitSystem) base() int64 {
	if u == "iec" || u == "iec-i" {
		return 1024
	}
	return 1000
}

// scaler is numfmt's arithmetic. Each step rounds to a long double, as the digits that GNU's prints
// depend on that.
type scaler struct {
	from, to             unitSystem
	fromUnit, toUnit     int64
	rounding             string
	precision, zeroWidth int // from the format
}

func long(n int64) *big.Float { return printf.NewLong().SetInt64(n) }

func power(base int64, exponent int) *big.Float {
	x, factor := long(1), long(base)
	for range exponent {
		x.Mul(x, factor)
	}
	return x
}

func atLeast(x *big.Float, bound int64) bool { return new(big.Float).Abs(x).Cmp(long(bound)) >= 0 }

// reduce divides x by base until it is smaller than that, and counts how often.
func reduce(x *big.Float, base int64) (reduced *big.Float, exponent int) {
	for reduced = long(0).Set(x); atLeast(reduced, base); exponent++ {
		reduced.Quo(reduced, long(base))
	}
	return reduced, exponent
}

func (s *scaler) convert(text string) (string, error) {
	x, places, rest, err := readNumber(text)
	if err != nil {
		return "", err
	}
	if rest != "" {
		places = 0
	}
	factor, err := s.readSuffix(text, rest)
	if err != nil {
		return "", err
	}
	x.Quo(x.Mul(x.Mul(x, factor), long(s.fromUnit)), long(s.toUnit))
	if s.precision >= 0 {
		places = s.precision
	}
	shown := string(printf.Spec{Verb: 'g', Precision: -1}.AppendLong(nil, printf.Long{Float: x}))
	switch _, magnitude := reduce(x, 10); {
	case s.to == "none" && magnitude+places > maxExactDigits && places > 0:
		return "", errors.New("value/precision too large to be printed: '" + shown + "/" + strconv.Itoa(places) + "' (consider using --to)")
	case s.to == "none" && magnitude > maxExactDigits:
		return "", errors.New("value too large to be printed: '" + shown + "' (consider using --to)")
	case magnitude >= maxDigits:
		return "", errors.New("value too large to be printed: '" + shown + "' (cannot handle values > 999Y)")
	case s.to == "none":
		return s.spell(s.round(x, places), places), nil
	}
	return s.spellWithUnit(x), nil
}

// readNumber reads the decimal number that begins text, and counts its decimal places.
func readNumber(text string) (x *big.Float, places int, rest string, err error) {
	rest, negative := strings.CutPrefix(text, "-")
	whole, rest := ascii.CutDigits(rest)
	rest, pointed := strings.CutPrefix(rest, ".")
	fraction := ""
	if pointed {
		fraction, rest = ascii.CutDigits(rest)
	}
	switch {
	case max(len(strings.TrimLeft(whole, "0")), len(strings.TrimLeft(fraction, "0"))) > maxDigits:
		return nil, 0, "", errors.New("value too large to be converted: " + command.QuoteValue(text))
	case pointed && fraction == "" && !strings.HasPrefix(rest, "."), !pointed && whole == "":
		return nil, 0, "", errors.New("invalid number: " + command.QuoteValue(text))
	}
	x, part := digitsValue(whole), digitsValue(fraction)
	if x.Add(x, part.Quo(part, power(10, len(fraction)))); negative {
		x.Neg(x)
	}
	return x, len(fraction), rest, nil
}

func digitsValue(digits string) *big.Float {
	head := min(len(digits), maxExactDigits)
	n, _ := strconv.ParseInt(digits[:head], 10, 64) // zero if there are none
	x := long(n)
	for _, digit := range digits[head:] {
		x.Add(x.Mul(x, long(10)), long(int64(digit-'0')))
	}
	return x
}

// readSuffix returns the factor that rest, the end of text, stands for.
func (s *scaler) readSuffix(text, rest string) (*big.Float, error) {
	exponent, base := 0, s.from.base()
	if rest = strings.TrimLeft(rest, " \t"); rest != "" {
		if exponent = 1 + strings.IndexByte(unitLetters, rest[0]); exponent == 0 {
			return nil, errors.New("invalid suffix in input: " + command.QuoteValue(text))
		}
		if rest = rest[1:]; s.from == "none" {
			return nil, errors.New("rejecting suffix in input: " + command.QuoteValue(text) + " (consider using --from)")
		}
	}
	if after, binary := strings.CutPrefix(rest, "i"); binary && (s.from == "auto" || s.from == "iec-i") {
		rest, base = after, 1024
	} else if s.from == "iec-i" {
		return nil, errors.New("missing 'i' suffix in input: " + command.QuoteValue(text) + " (e.g Ki/Mi/Gi)")
	}
	if rest != "" {
		return nil, errors.New("invalid suffix in input " + command.QuoteValue(text) + ": " + command.QuoteValue(rest))
	}
	return power(base, exponent), nil
}

// round rounds x to some decimal places.
func (s *scaler) round(x *big.Float, places int) *big.Float {
	scale, sign := power(10, places), x.Sign()
	x.Mul(x, scale)
	if s.rounding == "nearest" {
		x.Add(x, big.NewFloat(0.5*float64(sign)))
	}
	whole, accuracy := x.Int(nil)
	if accuracy != big.Exact && (s.rounding == "from-zero" || s.rounding == "up" && sign > 0 || s.rounding == "down" && sign < 0) {
		whole.Add(whole, big.NewInt(int64(sign)))
	}
	return x.Quo(x.SetInt(whole), scale)
}

func (s *scaler) spell(x *big.Float, places int) string {
	spec := printf.Spec{Verb: 'f', Precision: places, Zero: true, Width: s.zeroWidth}
	return string(spec.AppendLong(nil, printf.Long{Float: x}))
}

// spellWithUnit keeps one decimal place in a number under 10, unless the format says otherwise.
func (s *scaler) spellWithUnit(x *big.Float) string {
	base, places := s.to.base(), 0
	x, exponent := reduce(x, base)
	if s.precision >= 0 {
		places = min(3*exponent, s.precision)
	} else if !atLeast(x, 10) {
		places = 1
	}
	x, carried := reduce(s.round(x, places), base)
	exponent += carried
	if places = max(s.precision, 0); s.precision < 0 && exponent > 0 && !atLeast(x, 10) {
		places = 1
	}
	text := s.spell(x, places)
	if exponent > len(unitLetters) {
		return text + "(error)"
	}
	if exponent > 0 {
		if text += unitLetters[exponent-1 : exponent]; s.to == "iec-i" {
			text += "i"
		}
	}
	return text
}
