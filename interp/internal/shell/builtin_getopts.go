package shell

import (
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
)

// builtinGetopts is getopts. The Runner's keeps its place privately, and misreads "--".
func builtinGetopts(c *call) int {
	if _, ok := c.parseFlags(""); !ok {
		return 2
	}
	if len(c.args) < 2 {
		return c.usage("")
	}
	g := optionScanner{call: c, list: c.params}
	if len(c.args) > 2 {
		g.list = c.args[2:]
	}
	g.spec, g.silent = strings.CutPrefix(c.args[0], ":")
	text, _ := c.x.Value("OPTIND")
	n, _ := parseInteger(text)
	g.index, g.offset = int(max(1, min(n, int64(len(g.list)+1)))), c.optionOffset
	letter, found := g.next()
	c.setVariable("OPTIND", strconv.Itoa(g.index))
	c.optionOffset = g.offset
	if g.argument != nil {
		c.setVariable("OPTARG", *g.argument)
	} else {
		c.vars.Unset("OPTARG")
	}
	return statusOf(c.setVariable(c.args[1], letter) && found)
}

type optionScanner struct {
	*call
	spec          string
	silent        bool
	list          []string
	index, offset int
	argument      *string
}

func (g *optionScanner) next() (result string, found bool) {
	if g.index > len(g.list) {
		return "?", false
	}
	arg := g.list[g.index-1]
	if g.offset == 0 || g.offset >= len(arg) {
		if g.offset = 0; arg == "--" {
			g.index++
		}
		if len(arg) < 2 || arg[0] != '-' || arg == "--" {
			return "?", false
		}
		g.offset = 1
	}
	letter, rest := arg[g.offset:g.offset+1], arg[g.offset+1:]
	at := strings.Index(g.spec, letter)
	takesValue := at >= 0 && strings.HasPrefix(g.spec[at+1:], ":")
	if g.offset++; rest == "" || takesValue {
		g.index, g.offset = g.index+1, 0
	}
	switch {
	case at < 0 || letter == ":":
		return g.reject("illegal option", letter, "?"), true
	case !takesValue:
	case rest != "":
		g.argument = &rest
	case g.index > len(g.list):
		return g.reject("option requires an argument", letter, ":"), true
	default:
		g.argument = &g.list[g.index-1]
		g.index++
	}
	return letter, true
}

func (g *optionScanner) reject(problem, letter, silentResult string) string {
	if g.silent {
		g.argument = &letter
		return silentResult
	}
	if report, _ := g.x.Value("OPTERR"); report != "0" {
		g.write(abi.Stderr, g.shell.name+": "+problem+" -- "+letter+"\n")
	}
	return "?"
}
