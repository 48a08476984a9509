// Package cond evaluates the expressions of test and [, and lends their primaries to [[ ]].
package cond

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// Tester evaluates conditions as bash does. An error is a message for exit status 2.
type Tester struct {
	Kernel abi.Kernel
	// Coreutils selects the grammar and the messages of the program, which needs none of the hooks.
	Coreutils bool

	// IsSet, IsOptionOn and IsNameRef answer -v, -o and -R.
	IsSet, IsOptionOn, IsNameRef func(name string) bool
}

// IsUnary reports whether op is a primary with one operand.
func (t *Tester) IsUnary(op string) bool {
	return len(op) == 2 && op[0] == '-' && (strings.IndexByte("nzefdrwxsLhbcpSgkuGONt", op[1]) >= 0 ||
		!t.Coreutils && strings.IndexByte("aovR", op[1]) >= 0)
}

// IsBinary reports whether op is a primary with two operands.
func (t *Tester) IsBinary(op string) bool {
	switch op {
	case "=", "==", "!=", "-eq", "-ne", "-lt", "-le", "-gt", "-ge", "-nt", "-ot", "-ef":
		return true
	case "<", ">":
		return !t.Coreutils
	}
	return false
}

// Unary applies an operator that IsUnary accepts.
func (t *Tester) Unary(op, operand string) bool {
	switch op[1] {
	case 'n':
		return operand != ""
	case 'z':
		return operand == ""
	case 'v':
		return t.IsSet(operand)
	case 'o':
		return t.IsOptionOn(operand)
	case 'R':
		return t.IsNameRef(operand)
	case 't':
		return false // no descriptor is a terminal
	case 'r':
		return t.Kernel.Access(operand, abi.AccessRead) == nil
	case 'w':
		return t.Kernel.Access(operand, abi.AccessWrite) == nil
	case 'x':
		return t.Kernel.Access(operand, abi.AccessExecute) == nil
	case 'h', 'L':
		stat, err := t.Kernel.Lstat(operand)
		return err == nil && stat.Mode.IsSymlink()
	}
	stat, err := t.Kernel.Stat(operand)
	return err == nil && hasProperty(&stat, op[1])
}

func hasProperty(stat *abi.Stat, letter byte) bool {
	switch letter {
	case 'f':
		return stat.Mode.IsRegular()
	case 'd':
		return stat.Mode.IsDir()
	case 'b':
		return stat.Mode.Type() == abi.ModeBlock
	case 'c':
		return stat.Mode.Type() == abi.ModeChar
	case 'p':
		return stat.Mode.Type() == abi.ModeFIFO
	case 'S':
		return stat.Mode.Type() == abi.ModeSocket
	case 'u':
		return stat.Mode&0o4000 != 0
	case 'g':
		return stat.Mode&0o2000 != 0
	case 'k':
		return stat.Mode&0o1000 != 0
	case 's':
		return stat.Size > 0
	case 'N':
		return stat.Mtime > stat.Atime
	}
	return true // -a and -e; also -O and -G, as every file is the user's
}

// Binary applies an operator that IsBinary accepts. Strings are compared as they stand, and
// integers are plain decimal: [[ ]] does its own matching and arithmetic.
func (t *Tester) Binary(op, left, right string) (bool, error) {
	switch op {
	case "=", "==":
		return left == right, nil
	case "!=":
		return left != right, nil
	case "<":
		return left < right, nil
	case ">":
		return left > right, nil
	case "-nt", "-ot", "-ef":
		return t.CompareFiles(op, left, right), nil
	}
	a, err := t.parseInteger(left)
	if err != nil {
		return false, err
	}
	b, err := t.parseInteger(right)
	return err == nil && Holds(op, a.compare(b)), err
}

// Holds reports whether -eq, -ne, -lt, -le, -gt or -ge is true of the result of a cmp.Compare.
func Holds(op string, order int) bool {
	switch op {
	case "-eq":
		return order == 0
	case "-ne":
		return order != 0
	case "-lt":
		return order < 0
	case "-le":
		return order <= 0
	case "-gt":
		return order > 0
	}
	return order >= 0
}

// CompareFiles applies -nt, -ot or -ef. A file that exists is newer than one that does not.
func (t *Tester) CompareFiles(op, left, right string) bool {
	if op == "-ot" {
		left, right = right, left
	}
	a, err := t.Kernel.Stat(left)
	if err != nil {
		return false
	}
	b, err := t.Kernel.Stat(right)
	if op == "-ef" {
		return err == nil && a.SameFile(&b)
	}
	return err != nil || a.Mtime > b.Mtime
}

// integer is a decimal number of any length.
type integer struct {
	sign   int
	digits string // without leading zeros
}

func (a integer) compare(b integer) int {
	return cmp.Or(a.sign-b.sign, a.sign*cmp.Or(len(a.digits)-len(b.digits), strings.Compare(a.digits, b.digits)))
}

func (t *Tester) parseInteger(text string) (integer, error) {
	number := strings.TrimRight(strings.TrimLeft(text, " \t\n\v\f\r"), " \t")
	n := integer{sign: 1, digits: strings.TrimPrefix(number, "+")}
	if digits, negative := strings.CutPrefix(number, "-"); negative {
		n = integer{sign: -1, digits: digits}
	}
	if t.Coreutils {
		if n.digits == "" || strings.Trim(n.digits, "0123456789") != "" {
			return n, errors.New("invalid integer " + command.QuoteValue(text))
		}
	} else if _, err := strconv.ParseInt(number, 10, 64); err != nil {
		return n, errors.New(text + ": integer expression expected")
	}
	if n.digits = strings.TrimLeft(n.digits, "0"); n.digits == "" {
		n.sign = 0
	}
	return n, nil
}
