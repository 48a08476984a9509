package command

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
)

// ParseSize reads a count with one of GNU's suffixes: b for 512, K, M, G… or KiB… for powers of
// 1024, and kB, MB… for powers of 1000. A count beyond int64 becomes the largest one.
// The error reads "invalid WHAT: ‘TEXT’".
func ParseSize(text, what string) (int64, error) {
	number := strings.TrimPrefix(strings.TrimLeft(text, " \t"), "+")
	suffix := strings.TrimLeft(number, "0123456789")
	digits := number[:len(number)-len(suffix)]
	base, power, ok := readUnit(suffix)
	if !ok || number == "" {
		return 0, fmt.Errorf("invalid %s: %s", what, QuoteValue(text))
	}
	n := int64(1)
	if digits != "" {
		n, _ = strconv.ParseInt(digits, 10, 64) // out of range gives the largest
	}
	for range power {
		if n > math.MaxInt64/base {
			return math.MaxInt64, nil
		}
		n *= base
	}
	return n, nil
}

// ParseBounded reads a decimal number from least to most. The error reads as ParseSize's does, and
// adds the cause for a number out of range.
func ParseBounded(text string, least, most int64, what string) (int64, error) {
	var cause string
	switch n, err := strconv.ParseInt(strings.TrimLeft(text, " \t"), 10, 64); {
	case errors.Is(err, strconv.ErrRange), n > max(most, math.MaxInt32):
		cause = ": Value too large for defined data type"
	case err != nil, n < 0 && least == 0:
	case n < least || n > most:
		cause = ": " + abi.ERANGE.Error()
	default:
		return n, nil
	}
	return 0, fmt.Errorf("invalid %s: %s%s", what, QuoteValue(text), cause)
}

func readUnit(suffix string) (base int64, power int, ok bool) {
	switch suffix {
	case "":
		return 1, 0, true
	case "b":
		return 512, 1, true
	}
	power = 1 + max(strings.IndexByte("KMGTPEZY", suffix[0]), strings.IndexByte("km", suffix[0]))
	switch suffix[1:] {
	case "", "iB":
		return 1024, power, power > 0
	case "B":
		return 1000, power, power > 0
	}
	return 0, 0, false
}
