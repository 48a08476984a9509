package shell

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
)

// builtinUmask is umask. The Runner's mask is private, and no child would have it.
func builtinUmask(c *call) int {
	f, ok := c.parseFlags("pS")
	if !ok {
		return 2
	}
	if len(c.args) > 0 {
		mask, problem := parseUmask(c.args[0], c.umask)
		if problem != "" {
			return c.fail(problem)
		}
		c.umask, c.changed = mask, true
		if c.k.Umask(mask); !f.has('S') {
			return 0
		}
	} else if f.has('p') {
		if c.print("umask "); f.has('S') {
			c.print("-S ")
		}
	}
	if !f.has('S') {
		c.print(strconv.FormatUint(uint64(c.umask)|0o10000, 8)[1:], "\n")
		return 0
	}
	for i, class := range [...]string{"u=", ",g=", ",o="} {
		c.print(class, [...]string{"rwx", "rw", "rx", "r", "wx", "w", "x", ""}[c.umask>>(6-3*i)&7])
	}
	c.print("\n")
	return 0
}

func parseUmask(text string, mask abi.Mode) (_ abi.Mode, problem string) {
	if text != "" && text[0] >= '0' && text[0] <= '9' {
		n, err := strconv.ParseUint(text, 8, 12)
		if err != nil {
			return 0, text + ": octal number out of range"
		}
		return abi.Mode(n) & 0o777, ""
	}
	for clause := range strings.SplitSeq(text, ",") {
		who, rest := letterBits(clause, "ugoa", 0o700, 0o070, 0o007, 0o777)
		if rest == "" || strings.IndexByte("+-=", rest[0]) < 0 {
			return 0, "`" + rest[:min(1, len(rest))] + "': invalid symbolic mode operator"
		}
		granted, extra := letterBits(rest[1:], "rwx", 0o444, 0o222, 0o111)
		if extra != "" {
			return 0, "`" + extra[:1] + "': invalid symbolic mode character"
		}
		switch who = cmp.Or(who, 0o777); rest[0] {
		case '+':
			mask &^= who & granted
		case '-':
			mask |= who & granted
		default:
			mask = (mask | who) &^ (who & granted)
		}
	}
	return mask, ""
}

// letterBits combines the bits of the letters that text starts with.
func letterBits(text, letters string, values ...abi.Mode) (sum abi.Mode, rest string) {
	for ; text != "" && strings.IndexByte(letters, text[0]) >= 0; text = text[1:] {
		sum |= values[strings.IndexByte(letters, text[0])]
	}
	return sum, text
}
