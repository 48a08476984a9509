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

func (c *call) setFlag(sign, letter byte) bool {
	o, known := option.ByLetter(letter)
	switch {
	case known:
	case letter != 'o':
		c.usage(string([]byte{sign, letter})+": invalid option", "[-abefhkmnptuvxBCEHPT] [-o option-name] [--] [-] [arg ...]")
		return false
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
		sh.options.Put(option.InheritErrExit, on)
		sh.options.Put(option.ExpandAliases, on)
	}
	return true
}

func (c *call) listVariables() {
	for _, name := range c.vars.Names() {
		switch v := c.vars.Get(name); {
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
