package dd

import (
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/internal/guest/command"
)

// words is the list given to conv, iflag or oflag.
type words []string

func (w words) has(word string) bool { return slices.Contains(w, word) }

const (
	conversions = "block unblock lcase ucase swab sync excl nocreat notrunc noerror sparse fsync fdatasync"
	fileFlags   = "append fullblock nofollow count_bytes skip_bytes seek_bytes binary text direct dsync sync nocache noatime noctty"
)

func (w *words) add(list, known, what string) error {
	for word := range strings.SplitSeq(list, ",") {
		switch {
		case word == "ascii" || word == "ebcdic" || word == "ibm":
			return command.Unsupported("conv="+word, "use tr with a table of your own")
		case word == "nonblock" || word == "directory":
			return command.Unsupported("the flag "+word, "leave it out")
		case !slices.Contains(strings.Fields(known), word):
			return command.Usagef("invalid %s: %s", what, command.QuoteValue(word))
		}
		*w = append(*w, word)
	}
	return nil
}

// amount is a number of blocks, or of bytes.
type amount struct {
	n     int64
	bytes bool
}

func (a amount) inBytes(blockSize int64) int64 {
	if a.bytes {
		return a.n
	}
	return multiply(a.n, blockSize)
}

func multiply(a, b int64) int64 {
	if b != 0 && a > math.MaxInt64/b {
		return math.MaxInt64
	}
	return a * b
}

// parseAmount reads a product such as 2x80c or 1MiB. A B in it makes it count bytes.
func parseAmount(text string) (amount, error) {
	a := amount{n: 1, bytes: strings.Contains(text, "B")}
	for factor := range strings.SplitSeq(text, "x") {
		if digits := strings.TrimRight(factor, "cwB"); len(digits) == len(factor)-1 && strings.Trim(digits, "0123456789") == "" {
			if strings.HasSuffix(factor, "w") {
				a.n = multiply(a.n, 2)
			}
			factor = digits
		}
		n, err := command.ParseSize(factor, "")
		if err != nil {
			return a, invalidNumber(text)
		}
		a.n = multiply(a.n, n)
	}
	return a, nil
}

func invalidNumber(text string) error {
	return errors.New("invalid number: " + command.QuoteValue(text))
}

func parseSize(text string) (int64, error) {
	a, err := parseAmount(text)
	if err == nil && a.n == 0 {
		err = invalidNumber(text)
	}
	return a.n, err
}

func (c *dd) setOperand(operand string) (err error) {
	name, value, ok := strings.Cut(operand, "=")
	if !ok {
		name = ""
	}
	switch name {
	case "if":
		c.in.name, c.in.isFile = value, true
	case "of":
		c.out.name, c.out.isFile = value, true
	case "bs":
		c.bothSizes, err = parseSize(value)
	case "ibs":
		c.in.size, err = parseSize(value)
	case "obs":
		c.out.size, err = parseSize(value)
	case "cbs":
		c.recordSize, err = parseSize(value)
	case "count":
		c.count, err = parseAmount(value)
	case "skip", "iseek":
		c.in.skip, err = parseAmount(value)
	case "seek", "oseek":
		c.out.skip, err = parseAmount(value)
	case "conv":
		err = c.conv.add(value, conversions, "conversion")
	case "iflag":
		err = c.in.flags.add(value, fileFlags, "input flag")
	case "oflag":
		err = c.out.flags.add(value, fileFlags, "output flag")
	case "status":
		err = c.status.add(value, "none noxfer progress", "status level")
	default:
		err = command.Usagef("unrecognized operand %s", command.QuoteValue(operand))
	}
	return err
}

func (c *dd) readOperands(operands []string) error {
	c.in, c.out = side{name: "standard input", size: 512}, side{name: "standard output", size: 512, fd: 1}
	c.count = amount{n: math.MaxInt64}
	for _, operand := range operands {
		if err := c.setOperand(operand); err != nil {
			return err
		}
	}
	for _, pair := range [...][2]string{{"block", "unblock"}, {"lcase", "ucase"}, {"excl", "nocreat"}} {
		if c.conv.has(pair[0]) && c.conv.has(pair[1]) {
			return errors.New("cannot combine " + pair[0] + " and " + pair[1])
		}
	}
	if c.bothSizes > 0 {
		c.in.size, c.out.size = c.bothSizes, c.bothSizes
	}
	c.count.bytes = c.count.bytes || c.in.flags.has("count_bytes")
	c.in.skip.bytes = c.in.skip.bytes || c.in.flags.has("skip_bytes")
	c.out.skip.bytes = c.out.skip.bytes || c.out.flags.has("seek_bytes")
	return nil
}
