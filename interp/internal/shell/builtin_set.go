package shell

import (
	"strings"

	"github.com/nacre-sh/nacre/internal/guest/printf"
	"github.com/nacre-sh/nacre/interp/internal/shell/option"
	"github.com/nacre-sh/nacre/interp/internal/shell/vars"
	"github.com/nacre-sh/nacre/interp/internal/shell/words"
)

// builtinSet is set. The Runner's refuses -E and others, and then leaves -e off as well.
func builtinSet(c *call) int {
	if len(c.args) == 0 {
		c.listVariables()
		return 0
	}
	if flag := unknownFlag(c.args); flag != "" {
		return c.usage(flag + ": invalid option")
	}
	for len(c.args) > 0 && c.args[0] != "" && (c.args[0][0] == '-' || c.args[0][0] == '+') {
		arg := c.args[0]
		c.args = c.args[1:]
		if arg == "--" {
			c.params = c.args
			return 0
		}
		if arg == "-" {
			c.options.Put(option.XTrace, false)
			c.options.Put(option.Verbose, false)
			break
		}
		for _, letter := range []byte(arg[1:]) {
			if !c.setFlag(arg[0], letter) {
				return 2
			}
		}
	}
	if len(c.args) > 0 {
		c.params = c.args
	}
	return 0
}

// unknownFlag returns the first flag that set lacks. Bash looks for one before it applies any.
func unknownFlag(args []string) string {
	for i := 0; i < len(args) && len(args[i]) > 1 && args[i] != "--" && (args[i][0] == '-' || args[i][0] == '+'); i++ {
		arg := args[i]
		for _, letter := range []byte(arg[1:]) {
			if _, known := option.ByLetter(letter); !known && letter != 'o' {
				return string([]byte{arg[0], letter})
			}
			if letter == 'o' && i+1 < len(args) && strings.IndexAny(args[i+1], "-+") != 0 {
				i++
			}
		}
	}
	return ""
}

func (c *call) setFlag(sign, letter byte) bool {
	o, known := option.ByLetter(letter)
	switch {
	case known:
	case len(c.args) == 0 || strings.IndexAny(c.args[0], "-+") == 0:
		for o := range option.OfSet().All {
			c.printOption(o, true, sign == '+')
		}
		return true
	default:
		if o, known = option.OfSet().Find(c.args[0]); !known {
			c.fail(c.args[0] + ": invalid option name")
			return false
		}
		c.args = c.args[1:]
	}
	if o == option.NoExec && sign == '-' {
		if c.interactive() {
			return true
		}
		c.status, c.flow = 0, abandoning
	}
	return c.setOption(o, sign == '-')
}

func (sh *shell) setOption(o option.Option, on bool) bool {
	if !o.Supports(on) {
		sh.unsupported("the option "+o.String(), "write the script without it")
		return false
	}
	if on && (o == option.Emacs || o == option.Vi) {
		sh.options.Put(option.Emacs+option.Vi-o, false)
	}
	if sh.options.Put(o, on); o == option.POSIX {
		sh.setPOSIX(on)
	}
	sh.refreshOptionVariables()
	return true
}

func (c *call) listVariables() {
	for _, name := range c.x.Names() {
		switch v := c.x.Lookup(name); {
		case !v.Set:
		case v.Has(vars.AnyArray):
			c.print(name, "=", words.QuoteArray(v), "\n")
		case v.Value == "":
			c.print(name, "=\n")
		case printf.NeedsANSIQuotes(v.Value, false):
			c.print(name, "=", words.Quote(v.Value), "\n")
		default:
			c.print(name, "=", words.QuoteIfNeeded(v.Value), "\n")
		}
	}
	for _, name := range sortedKeys(c.functions) {
		c.printFunction(name)
	}
}
