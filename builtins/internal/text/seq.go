package text

import (
	"errors"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/ascii"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/printf"
)

// seq prints a sequence of numbers.
type seq struct {
	format, separator     string
	formatted, equalWidth bool

	first, step, last seqOperand
	prefix, suffix    string
	spec              printf.Spec
}

// seqOperand is a number, and how it would print in plain decimal.
type seqOperand struct {
	text             string
	value            *big.Float
	width, precision int
}

// unknownPrecision is that of a hexadecimal fraction.
const unknownPrecision = math.MaxInt32

func (c *seq) Declare(d *command.Decl) {
	c.separator = "\n"
	d.Usage("[OPTION]... [FIRST [STEP]] LAST", "Print the numbers from FIRST to LAST, STEP apart. FIRST and STEP default to 1.")
	d.StopAtOperand()
	d.Rewrite(guardNegativeNumber)
	d.Flag("-f, --format=FORMAT", "print with FORMAT, which has one %e, %f, %g or %a").String(&c.format).On(&c.formatted)
	d.Flag("-s, --separator=STRING", "put STRING between numbers instead of a newline").String(&c.separator)
	d.Flag("-w, --equal-width", "pad with zeros to one width").On(&c.equalWidth)
}

// guardNegativeNumber puts "--" before a first operand that would read as an option.
func guardNegativeNumber(args []string) []string {
	for i := 0; i < len(args) && len(args[i]) > 1 && args[i][0] == '-' && args[i] != "--"; i++ {
		arg := args[i]
		if arg[1] == '.' || ascii.IsDigit(arg[1]) {
			return slices.Concat(args[:i], []string{"--"}, args[i:])
		}
		if short := strings.TrimLeft(arg[1:], "w"); short == "f" || short == "s" ||
			arg[1] == '-' && !strings.HasPrefix(arg, "--e") && !strings.Contains(arg, "=") {
			i++ // over the value
		}
	}
	return args
}

func (c *seq) Run(p *command.Proc) error {
	if err := c.prepare(p.Args); err != nil {
		return err
	}
	if first, step, last, ok := c.smallIntegers(); ok {
		c.printSmallIntegers(p.Out, first, step, last)
	} else if first, step, last, ok := c.largeIntegers(); ok {
		c.printLargeIntegers(p.Out, first, step, last)
	} else {
		c.printFloats(p.Out)
	}
	return nil
}

func (c *seq) prepare(args []string) (err error) {
	switch len(args) {
	case 0:
		return command.Usagef("missing operand")
	case 1:
		args = []string{"1", "1", args[0]}
	case 2:
		args = []string{args[0], "1", args[1]}
	case 3:
	default:
		return command.Usagef("extra operand %s", command.QuoteValue(args[3]))
	}
	if c.formatted {
		if err := c.parseFormat(); err != nil {
			return err
		}
		if c.equalWidth {
			return command.Usagef("format string may not be specified when printing equal width strings")
		}
	}
	for i, operand := range [...]*seqOperand{&c.first, &c.step, &c.last} {
		if *operand, err = parseSeqOperand(args[i]); err != nil {
			return err
		}
	}
	if c.step.value.Sign() == 0 {
		return command.Usagef("invalid Zero increment value: %s", command.QuoteValue(args[1]))
	}
	if !c.formatted {
		c.spec = c.defaultSpec()
	}
	return nil
}

func (c *seq) parseFormat() error {
	invalid := func(fault string) error { return errors.New("format " + command.QuoteValue(c.format) + " " + fault) }
	prefix, rest, found := cutAtDirective(c.format)
	if !found {
		return invalid("has no % directive")
	}
	spec, n := printf.ParseSpec(rest)
	if i := strings.IndexAny(rest[:n], "*hjltz"); i >= 0 {
		spec.Verb = rest[i]
	}
	if spec.Verb == 0 {
		return invalid("ends in %")
	}
	if strings.IndexByte("efgaEFGA", spec.Verb) < 0 {
		return invalid("has unknown %" + string([]byte{spec.Verb}) + " directive")
	}
	suffix, _, found := cutAtDirective(rest[n:])
	if found {
		return invalid("has too many % directives")
	}
	c.prefix, c.spec, c.suffix = prefix, spec, suffix
	return nil
}

// cutAtDirective returns the text that format prints before its first directive, and what follows
// that directive's "%".
func cutAtDirective(format string) (text, rest string, found bool) {
	for {
		before, after, found := strings.Cut(format, "%")
		if text += before; !strings.HasPrefix(after, "%") {
			return text, after, found
		}
		text, format = text+"%", after[1:]
	}
}

func parseSeqOperand(text string) (seqOperand, error) {
	x, n, inRange := printf.ParseLong(text)
	switch {
	case n == 0 || n < len(text) || !inRange && x.IsInf():
		return seqOperand{}, command.Usagef("invalid floating point argument: %s", command.QuoteValue(text))
	case x.NaN:
		return seqOperand{}, command.Usagef("invalid ‘not-a-number’ argument: %s", command.QuoteValue(text))
	}
	operand := seqOperand{text: text, value: x.Float}
	switch text = strings.ToLower(strings.TrimLeft(text, " \t\n\v\f\r+")); {
	case x.IsInf():
	case !strings.Contains(text, "x"):
		operand.measure(text)
	case strings.ContainsAny(text, ".p"):
		operand.precision = unknownPrecision
	}
	return operand, nil
}

// measure works out the width and the precision of a decimal number from its spelling.
func (o *seqOperand) measure(text string) {
	mantissa, exponentText, _ := strings.Cut(text, "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	exponent, _ := strconv.ParseInt(exponentText, 10, 24) // zero if there is none
	o.precision = max(len(fraction)-int(exponent), 0)
	o.width = len(whole) + max(int(exponent), 0)
	if fraction != "" && (whole == "" || whole == "-") {
		o.width++
	}
	if o.precision > 0 {
		o.width += 1 + o.precision
	}
}

// defaultSpec prints as many decimal places as FIRST and STEP have.
func (c *seq) defaultSpec() printf.Spec {
	precision := max(c.first.precision, c.step.precision)
	if precision == unknownPrecision || c.last.precision == unknownPrecision {
		return printf.Spec{Verb: 'g', Precision: -1}
	}
	spec := printf.Spec{Verb: 'f', Precision: precision, Zero: true}
	if c.equalWidth {
		spec.Width = max(c.first.wholeWidth(), c.last.wholeWidth())
		if precision > 0 {
			spec.Width += 1 + precision
		}
	}
	return spec
}

// wholeWidth is the width before the decimal point.
func (o *seqOperand) wholeWidth() int {
	if o.precision > 0 {
		return o.width - o.precision - 1
	}
	return o.width
}

// smallIntegers returns the operands if int64 can do the work.
func (c *seq) smallIntegers() (first, step, last int64, ok bool) {
	const bound = 1 << 61
	ok = !c.formatted && c.spec.Precision == 0 && !(c.first.value.Sign() == 0 && c.first.value.Signbit())
	small := func(x *big.Float) int64 {
		n, accuracy := x.Int64()
		ok = ok && accuracy == big.Exact && n > -bound && n < bound
		return n
	}
	first, step, last = small(c.first.value), small(c.step.value), bound
	if !c.last.value.IsInf() || c.last.value.Sign() < 0 || step != 1 {
		last = small(c.last.value)
	}
	return first, step, last, ok
}

func (c *seq) printSmallIntegers(out *command.Writer, first, step, last int64) {
	if step > 0 && first > last || step < 0 && first < last {
		return
	}
	number := newCounter(first, c.spec, c.separator)
	b := out.Reserve(1)
	for left := (last - first) / step; left > 0; left-- {
		if len(number.text) > cap(b)-len(b) {
			out.Commit(b)
			b = out.Reserve(command.BufferSize)
		}
		if b = append(b, number.text...); step == 1 {
			number.increment()
		} else {
			number.set(number.value + step)
		}
	}
	out.Commit(append(append(b, number.text[:len(number.text)-len(c.separator)]...), '\n'))
}

// largeIntegers returns the operands if they are whole numbers that count up, which are exact at
// any size.
func (c *seq) largeIntegers() (first, step, last *big.Int, ok bool) {
	ok = !c.formatted && !c.equalWidth && c.spec.Precision == 0
	large := func(o *seqOperand) (n *big.Int) {
		if _, rest := ascii.CutDigits(o.text); rest == "" {
			n, _ = new(big.Int).SetString(o.text, 10)
		} else if ok = ok && o.value.IsInt() && !o.value.Signbit(); ok {
			n, _ = o.value.Int(nil)
		}
		return n
	}
	first, step, last = large(&c.first), large(&c.step), large(&c.last)
	return first, step, last, ok
}

func (c *seq) printLargeIntegers(out *command.Writer, n, step, last *big.Int) {
	for n.Cmp(last) <= 0 {
		out.Commit(n.Append(out.Reserve(64), 10))
		if n.Add(n, step).Cmp(last) <= 0 {
			out.WriteString(c.separator)
		} else {
			out.WriteByte('\n')
		}
	}
}

func (c *seq) printFloats(out *command.Writer) {
	first, step, last := c.first.value, c.step.value, c.last.value
	beyond := func(x *big.Float) bool { return x.Cmp(last) == step.Sign() }
	if beyond(first) {
		return
	}
	x := printf.Long{Float: new(big.Float).Set(first)}
	text, next := c.spec.AppendLong(nil, x), []byte(nil)
	for i, final := int64(1), false; ; i++ {
		out.WriteString(c.prefix)
		out.Write(text)
		out.WriteString(c.suffix)
		if final {
			break
		}
		if !first.IsInf() {
			x.Add(x.Mul(x.SetInt64(i), step), first)
		}
		next = c.spec.AppendLong(next[:0], x)
		// Rounding may have carried a number past LAST that prints as LAST.
		if final = beyond(x.Float); final && (string(next) == string(text) || !spells(string(next), last)) {
			break
		}
		out.WriteString(c.separator)
		text, next = next, text
	}
	out.WriteByte('\n')
}

func spells(text string, x *big.Float) bool {
	value, n, _ := printf.ParseLong(text)
	return n == len(text) && value.Cmp(x) == 0
}
