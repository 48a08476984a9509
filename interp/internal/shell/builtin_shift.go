package shell

import (
	"strconv"

	"github.com/nacre-sh/nacre/interp/internal/shell/option"
)

// builtinShift is shift, which in the Runner succeeds when there are too few parameters.
func builtinShift(c *call) int {
	switch n, ok := c.numericOperand(1); {
	case !ok:
		return 1
	case n < 0, n > int64(len(c.params)) && c.options.Has(option.ShiftVerbose):
		return c.fail(strconv.FormatInt(n, 10) + ": shift count out of range")
	case n > int64(len(c.params)):
		return 1
	default:
		c.params = c.params[n:]
		return 0
	}
}
