package shell

import (
	"strings"

	"github.com/nacre-sh/nacre/interp/internal/shell/words"
)

// builtinAlias is alias, whose table the Runner keeps private.
func builtinAlias(c *call) int {
	f, ok := c.parseFlags("p")
	if !ok {
		return 2
	}
	if len(c.args) == 0 || f.has('p') {
		for _, name := range sortedKeys(c.aliases) {
			c.printAlias(name)
		}
	}
	status := 0
	for _, arg := range c.args {
		name, value, defines := strings.Cut(arg, "=")
		switch _, known := c.aliases[arg]; {
		case known:
			c.printAlias(arg)
		case !defines || name == "":
			status = c.fail(arg + ": not found")
		case strings.ContainsAny(name, " \t\n/$`'\"\\()<>;&|"):
			status = c.fail("`" + name + "': invalid alias name")
		default:
			c.aliases, c.changed = with(c.aliases, name, value), true
		}
	}
	return status
}

func (c *call) printAlias(name string) {
	c.print("alias ", name, "=", words.SingleQuote(c.aliases[name]), "\n")
}

func builtinUnalias(c *call) int {
	f, ok := c.parseFlags("a")
	switch {
	case !ok:
		return 2
	case f.has('a'):
		c.aliases, c.changed = nil, true
		return 0
	case len(c.args) == 0:
		return c.usage("")
	}
	status := 0
	for _, name := range c.args {
		if _, known := c.aliases[name]; !known {
			status = c.fail(name + ": not found")
		}
		c.aliases, c.changed = without(c.aliases, name), true
	}
	return status
}
