package shell

import (
	"github.com/nacre-sh/nacre/internal/guest/printf"
	"github.com/nacre-sh/nacre/interp/internal/shell/option"
)

// builtinEcho is echo. The Runner's takes neither -ne nor all of bash's escapes.
func builtinEcho(c *call) int {
	p := printf.Printer{Flavor: printf.Bash}
	c.out = p.AppendEcho(c.out, c.args, c.options.Has(option.XPGEcho))
	return 0
}
